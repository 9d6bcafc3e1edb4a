//! Constants as lanes of bits, and the arithmetic on one lane.

use smallvec::{SmallVec, smallvec};
use spirula_ir::{Attr, AttrKind, Context, FloatKind, OpKind, Type, TypeKind, op};

/// The zero-extended bits of each component. One lane stands for a scalar or a splat.
pub type Lanes = SmallVec<[u64; 4]>;

pub fn of(context: &Context, constant: Attr) -> Option<Lanes> {
    match context.attr(constant) {
        AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => Some(smallvec![bits]),
        AttrKind::Dense { ty, data } => {
            let lanes = context.dense_bits(ty, data);
            (1..=16).contains(&lanes.len()).then(|| lanes.collect())
        }
        _ => None,
    }
}

pub fn to_attr(context: &Context, ty: Type, lanes: &[u64]) -> Attr {
    match context[ty] {
        TypeKind::Int { .. } | TypeKind::Float(_) => context.scalar(ty, lanes[0]),
        _ => context.dense_from_bits(ty, lanes.iter().copied()),
    }
}

pub fn splat(context: &Context, ty: Type, bits: u64) -> Attr {
    to_attr(context, ty, &[bits])
}

/// The lanes of two constants of one shape, side by side.
pub fn pairs<'a>(x: &'a [u64], y: &'a [u64]) -> impl Iterator<Item = (u64, u64)> + Clone + 'a {
    x.iter().copied().cycle().zip(y.iter().copied().cycle()).take(x.len().max(y.len()))
}

pub fn width(context: &Context, ty: Type) -> u32 {
    context.bit_width(context.scalar_of(ty)).unwrap_or(64).clamp(1, 64)
}

pub fn ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

pub fn signed(bits: u64, width: u32) -> i64 {
    (bits as i64) << (64 - width) >> (64 - width)
}

pub fn select(choices: &[u64], x: &[u64], y: &[u64]) -> Lanes {
    choices.iter().zip(pairs(x, y).cycle()).map(|(&choice, (x, y))| if choice != 0 { x } else { y }).collect()
}

/// The value of a lane of a float type. `None` for the 8-bit floats.
pub fn to_float(context: &Context, ty: Type, bits: u64) -> Option<f64> {
    match context[context.scalar_of(ty)] {
        TypeKind::Float(FloatKind::F64) => Some(f64::from_bits(bits)),
        TypeKind::Float(FloatKind::F32) => Some(f32::from_bits(bits as u32).into()),
        TypeKind::Float(FloatKind::F16) => Some(half::f16::from_bits(bits as u16).into()),
        TypeKind::Float(FloatKind::BF16) => Some(half::bf16::from_bits(bits as u16).into()),
        _ => None,
    }
}

pub fn from_float(context: &Context, ty: Type, value: f64) -> Option<u64> {
    match context[context.scalar_of(ty)] {
        TypeKind::Float(FloatKind::F64) => Some(value.to_bits()),
        TypeKind::Float(FloatKind::F32) => Some((value as f32).to_bits().into()),
        TypeKind::Float(FloatKind::F16) => Some(half::f16::from_f64(value).to_bits().into()),
        TypeKind::Float(FloatKind::BF16) => Some(half::bf16::from_f64(value).to_bits().into()),
        _ => None,
    }
}

/// One lane of an integer or boolean op on operands of this width, before it is cut to the result's width.
/// `None` where SPIR-V leaves the result undefined. A unary op ignores `y`.
pub fn evaluate(kind: OpKind, x: u64, y: u64, width: u32) -> Option<u64> {
    let (a, b) = (signed(x, width), signed(y, width));
    let is_divisible = b != 0 && (b != -1 || a != signed(1 << (width - 1), width));
    let shift = u32::try_from(y).ok().filter(|&shift| shift < width);
    Some(match kind {
        op::IAdd => x.wrapping_add(y),
        op::ISub => x.wrapping_sub(y),
        op::IMul => x.wrapping_mul(y),
        op::UDiv => x.checked_div(y)?,
        op::UMod => x.checked_rem(y)?,
        op::SDiv if is_divisible => (a / b) as u64,
        op::SRem if is_divisible => (a % b) as u64,
        op::SMod if is_divisible => (if a % b != 0 && (a < 0) != (b < 0) { a % b + b } else { a % b }) as u64,
        op::SNegate => x.wrapping_neg(),
        op::Not | op::LogicalNot => !x,
        op::BitwiseAnd | op::LogicalAnd => x & y,
        op::BitwiseOr | op::LogicalOr => x | y,
        op::BitwiseXor => x ^ y,
        op::ShiftLeftLogical => x << shift?,
        op::ShiftRightLogical => x >> shift?,
        op::ShiftRightArithmetic => (a >> shift?) as u64,
        op::IEqual | op::LogicalEqual => (x == y).into(),
        op::INotEqual | op::LogicalNotEqual => (x != y).into(),
        op::ULessThan => (x < y).into(),
        op::ULessThanEqual => (x <= y).into(),
        op::UGreaterThan => (x > y).into(),
        op::UGreaterThanEqual => (x >= y).into(),
        op::SLessThan => (a < b).into(),
        op::SLessThanEqual => (a <= b).into(),
        op::SGreaterThan => (a > b).into(),
        op::SGreaterThanEqual => (a >= b).into(),
        _ => return None,
    })
}
