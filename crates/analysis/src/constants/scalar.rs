//! What an op computes on one component, as plain functions from bits to bits.
//!
//! A component is held zero-extended in a `u64`, whatever its type. Nothing here knows the IR or allocates, and all
//! of it is inlined, so a loop that calls it with a constant op and constant types compiles to that op's arithmetic.
//! Floats round to the nearest value, ties to even, and keep their denormals.

use half::{bf16, f16};
use spirula_ir::grammar::opcode;
use spirula_ir::{Context, FloatKind, OpKind, Type, TypeKind, op};

/// The type of a component. A boolean is an integer of one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u32),
    Float(FloatKind),
}

impl Scalar {
    /// Of a scalar type, or of the components of a vector.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        let scalar = context.scalar_of(ty);
        match context[scalar] {
            TypeKind::Float(kind) => Some(Self::Float(kind)),
            _ => context.bit_width(scalar).filter(|width| (1..=64).contains(width)).map(Self::Int),
        }
    }
}

/// Why an op gives no bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// SPIR-V leaves the result undefined for these operands, as in a division by zero.
    Undefined,
    /// This module does not compute the op, or not on these types.
    Unknown,
}

/// The mask of an integer's bits.
#[inline]
pub fn ones(width: u32) -> u64 {
    debug_assert!((1..=64).contains(&width));
    u64::MAX >> (64 - width)
}

#[inline]
pub fn signed(bits: u64, width: u32) -> i64 {
    debug_assert!((1..=64).contains(&width));
    (bits as i64) << (64 - width) >> (64 - width)
}

/// `None` for the 8-bit floats.
#[inline]
pub fn to_float(kind: FloatKind, bits: u64) -> Option<f64> {
    match kind {
        FloatKind::F64 => Some(f64::from_bits(bits)),
        FloatKind::F32 => Some(f32::from_bits(bits as u32).into()),
        FloatKind::F16 => Some(f16::from_bits(bits as u16).into()),
        FloatKind::BF16 => Some(bf16::from_bits(bits as u16).into()),
        FloatKind::F8E4M3FN | FloatKind::F8E5M2 => None,
    }
}

/// The nearest value of a float type. `None` for the 8-bit floats.
#[inline]
pub fn from_float(kind: FloatKind, value: f64) -> Option<u64> {
    match kind {
        FloatKind::F64 => Some(value.to_bits()),
        FloatKind::F32 => Some((value as f32).to_bits().into()),
        FloatKind::F16 => Some(f16::from_f32(round_to_odd(value)).to_bits().into()),
        FloatKind::BF16 => Some(bf16::from_f32(round_to_odd(value)).to_bits().into()),
        FloatKind::F8E4M3FN | FloatKind::F8E5M2 => None,
    }
}

/// Rounding twice can turn a value that is just past a tie into the tie. It cannot if the first step cuts the value
/// off, and sets the last bit when anything was lost.
#[inline]
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || value.is_nan() {
        return near;
    }
    f32::from_bits((near.to_bits() - u32::from(f64::from(near).abs() > value.abs())) | 1)
}

/// An integer's magnitude, ready to be rounded to a float type as if in one step.
#[inline]
fn magnitude_for(kind: FloatKind, magnitude: u64) -> f64 {
    const LOST: u64 = (1 << (64 - f64::MANTISSA_DIGITS)) - 1;
    let is_inexact = kind != FloatKind::F64 && magnitude >> f64::MANTISSA_DIGITS != 0 && magnitude & LOST != 0;
    (if is_inexact { magnitude & !LOST | (LOST + 1) } else { magnitude }) as f64
}

/// Any op on components of the type `from`, with a result of the type `to`. A unary op ignores `y`.
#[inline(always)]
pub fn evaluate(kind: OpKind, x: u64, y: u64, from: Scalar, to: Scalar) -> Result<u64, NoValue> {
    let read = |own: FloatKind| to_float(own, x).zip(to_float(own, y)).ok_or(NoValue::Unknown);
    let write = |own: FloatKind, value: f64| from_float(own, value).ok_or(NoValue::Unknown);
    match (from, to) {
        (Scalar::Int(width), Scalar::Int(result)) => Ok(integer(kind, x, y, width)? & ones(result)),
        (Scalar::Int(width), Scalar::Float(result)) => match (kind, signed(x, width)) {
            (op::ConvertUToF, _) => write(result, magnitude_for(result, x)),
            (op::ConvertSToF, a) => write(result, magnitude_for(result, a.unsigned_abs()).copysign(a as f64)),
            _ => Err(NoValue::Unknown),
        },
        (Scalar::Float(own), Scalar::Float(result)) => {
            let (a, b) = read(own)?;
            write(result, float(kind, a, b).ok_or(NoValue::Unknown)?)
        }
        (Scalar::Float(own), Scalar::Int(result)) => {
            let (a, b) = read(own)?;
            let bits = match kind {
                op::ConvertFToS => a as i64 as u64,
                op::ConvertFToU => a as u64,
                _ => float_test(kind, a, b).ok_or(NoValue::Unknown)?.into(),
            };
            Ok(bits & ones(result))
        }
    }
}

/// An op on integers or booleans of this width, before its result is cut to the result's width.
#[inline(always)]
pub fn integer(kind: OpKind, x: u64, y: u64, width: u32) -> Result<u64, NoValue> {
    let (a, b) = (signed(x, width), signed(y, width));
    let is_divisible = b != 0 && (b != -1 || a != signed(1 << (width - 1), width));
    let shift = u32::try_from(y).ok().filter(|&shift| shift < width).ok_or(NoValue::Undefined);
    Ok(match kind {
        op::IAdd => x.wrapping_add(y),
        op::ISub => x.wrapping_sub(y),
        op::IMul => x.wrapping_mul(y),
        op::UDiv => x.checked_div(y).ok_or(NoValue::Undefined)?,
        op::UMod => x.checked_rem(y).ok_or(NoValue::Undefined)?,
        op::SDiv | op::SRem | op::SMod if !is_divisible => return Err(NoValue::Undefined),
        op::SDiv => (a / b) as u64,
        op::SRem => (a % b) as u64,
        op::SMod => (if a % b != 0 && (a < 0) != (b < 0) { a % b + b } else { a % b }) as u64,
        op::SNegate => x.wrapping_neg(),
        op::UConvert => x,
        op::SConvert => a as u64,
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
        _ => return Err(NoValue::Unknown),
    })
}

/// The low and the high half of an op whose result is twice as wide as its operands.
#[inline(always)]
pub fn extended(kind: OpKind, x: u64, y: u64, width: u32) -> Option<[u64; 2]> {
    let whole = match kind {
        op::IAddCarry => u128::from(x) + u128::from(y),
        op::ISubBorrow => u128::from(x.wrapping_sub(y) & ones(width)) | u128::from(x < y) << width,
        op::UMulExtended => u128::from(x) * u128::from(y),
        op::SMulExtended => (i128::from(signed(x, width)) * i128::from(signed(y, width))) as u128,
        _ => return None,
    };
    Some([whole, whole >> width].map(|half| half as u64 & ones(width)))
}

/// An op from floats to a float. For these ops, working in 64 bits and rounding again gives the exact result.
#[inline(always)]
fn float(kind: OpKind, a: f64, b: f64) -> Option<f64> {
    Some(match kind {
        op::FConvert => a,
        op::FNegate => -a,
        op::FAdd => a + b,
        op::FSub => a - b,
        op::FMul => a * b,
        op::FDiv => a / b,
        op::FMod if a % b != 0.0 && (a < 0.0) != (b < 0.0) => a % b + b,
        op::FRem | op::FMod => a % b,
        _ if kind.opcode() != Some(opcode::QuantizeToF16) => return None,
        _ if a.abs() < f16::MIN_POSITIVE.into() => 0f64.copysign(a),
        _ => f16::from_f32(round_to_odd(a)).into(),
    })
}

/// An op from floats to a boolean.
#[inline(always)]
fn float_test(kind: OpKind, a: f64, b: f64) -> Option<bool> {
    let is_unordered = a.is_nan() || b.is_nan();
    Some(match kind {
        op::IsNan => a.is_nan(),
        op::IsInf => a.is_infinite(),
        op::IsFinite => a.is_finite(),
        op::Ordered => !is_unordered,
        op::Unordered => is_unordered,
        op::FOrdEqual => a == b,
        op::FOrdNotEqual => !is_unordered && a != b,
        op::FOrdLessThan => a < b,
        op::FOrdLessThanEqual => a <= b,
        op::FOrdGreaterThan => a > b,
        op::FOrdGreaterThanEqual => a >= b,
        op::FUnordEqual => is_unordered || a == b,
        op::FUnordNotEqual => a != b,
        op::FUnordLessThan => is_unordered || a < b,
        op::FUnordLessThanEqual => is_unordered || a <= b,
        op::FUnordGreaterThan => is_unordered || a > b,
        op::FUnordGreaterThanEqual => is_unordered || a >= b,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use FloatKind::{BF16, F16, F32, F64};
    use Scalar::{Float, Int};

    #[test]
    fn conversions_round_once() {
        let narrow = |value: f64, to| evaluate(op::FConvert, value.to_bits(), 0, Float(F64), Float(to));
        let tiny = 2f64.powi(-40);
        assert_eq!(narrow(1.0 + 2f64.powi(-11), F16), Ok(0x3c00));
        assert_eq!(narrow(1.0 + 2f64.powi(-11) + tiny, F16), Ok(0x3c01));
        assert_eq!(narrow(-1.0 - 2f64.powi(-8) - tiny, BF16), Ok(0xbf81));
        assert_eq!([narrow(1e300, BF16), narrow(-1e-300, F16)], [Ok(0x7f80), Ok(0x8000)]);
        for x in [0, 5, (1 << 60) + (1 << 36), (1 << 60) + (1 << 36) + 1, 1 << 63, u64::MAX] {
            let convert = |kind| evaluate(kind, x, 0, Int(64), Float(F32));
            assert_eq!(convert(op::ConvertUToF), Ok((x as f32).to_bits().into()));
            assert_eq!(convert(op::ConvertSToF), Ok((x as i64 as f32).to_bits().into()));
        }
    }

    #[test]
    fn an_undefined_result_is_told_from_an_unknown_op() {
        let on_bytes = |kind, x, y| evaluate(kind, x, y, Int(8), Int(8));
        assert_eq!(on_bytes(op::SDiv, 0xfa, 2), Ok(0xfd));
        assert_eq!(on_bytes(op::SDiv, 0x80, 0xff), Err(NoValue::Undefined));
        assert_eq!(on_bytes(op::ShiftLeftLogical, 1, 8), Err(NoValue::Undefined));
        assert_eq!(on_bytes(op::FAdd, 1, 1), Err(NoValue::Unknown));
    }

    #[test]
    fn comparisons_with_nan_follow_their_ordering() {
        let test = |kind| evaluate(kind, f32::NAN.to_bits().into(), 0, Float(F32), Int(1));
        for kind in [op::FOrdEqual, op::FOrdNotEqual, op::FOrdLessThan, op::FOrdGreaterThanEqual, op::Ordered] {
            assert_eq!(test(kind), Ok(0), "{kind:?}");
        }
        for kind in [op::FUnordEqual, op::FUnordNotEqual, op::FUnordLessThan, op::FUnordGreaterThanEqual, op::IsNan] {
            assert_eq!(test(kind), Ok(1), "{kind:?}");
        }
    }

    #[test]
    fn extended_results_have_two_halves() {
        assert_eq!(extended(op::IAddCarry, u64::MAX, 2, 64), Some([1, 1]));
        assert_eq!(extended(op::ISubBorrow, 1, 2, 8), Some([0xff, 1]));
        assert_eq!(extended(op::SMulExtended, 0xff, 2, 8), Some([0xfe, 0xff]));
        assert_eq!(extended(op::UMulExtended, 0xff, 2, 8), Some([0xfe, 1]));
    }
}
