//! What arithmetic, the products of vectors and matrices, and the functions of GLSL give on constants.
//!
//! There is a result only where SPIR-V defines one. Floats are computed in 64 bits and rounded once, which is at least
//! as exact as a device has to be. A result that is not a number, or is infinite or denormal, is left to the device.

use super::lanes::{self, Lanes};
use super::scalar::{self, Scalar};
use super::value::Constant;
use smallvec::{SmallVec, smallvec};
use spirula_ir::grammar::{InstructionSet, gl, opcode};
use spirula_ir::{Context, FloatKind, OpKind, Type, TypeClass, op};

type Numbers = SmallVec<[f64; 4]>;

/// `kind` is MLIR's op, if the instruction has two.
pub fn compute(context: &Context, kind: OpKind, operands: &[Constant], ty: Type) -> Option<Constant> {
    let flat: SmallVec<[Lanes; 3]> =
        operands.iter().map(|&operand| flatten(context, operand)).collect::<Option<_>>()?;
    let (from, to) = (scalar_type(context, operands.first()?.ty)?, scalar_type(context, ty)?);
    let is_ordinary = |scalar: Scalar, bits: &Lanes| match scalar {
        Scalar::Float(kind) => bits.iter().all(|&bits| is_ordinary(kind, bits)),
        Scalar::Int(_) => true,
    };
    operands
        .iter()
        .zip(&flat)
        .all(|(it, bits)| scalar_type(context, it.ty).is_some_and(|own| is_ordinary(own, bits)))
        .then_some(())?;
    let each = |lane: &dyn Fn([u64; 4]) -> Option<u64>| -> Option<Lanes> {
        let at =
            |index: usize| std::array::from_fn(|operand| flat.get(operand).map_or(0, |bits| bits[index % bits.len()]));
        (0..flat.iter().map(Lanes::len).max()?).map(|index| lane(at(index))).collect()
    };
    let bits = match (from, to) {
        _ if kind.opcode() == Some(opcode::Any) => smallvec![flat[0].contains(&1).into()],
        _ if kind.opcode() == Some(opcode::All) => smallvec![(!flat[0].contains(&0)).into()],
        (Scalar::Int(width), Scalar::Int(result)) if let Some(bits) = each(&|all| integer(kind, all, width)) => {
            bits.into_iter().map(|bits| bits & scalar::ones(result)).collect()
        }
        (Scalar::Float(own), Scalar::Float(result))
            if let Some(numbers) = on_floats(context, kind, operands, &flat, own) =>
        {
            numbers.into_iter().map(|number| scalar::from_float(result, number)).collect::<Option<_>>()?
        }
        _ if flat.len() > 2 => return None,
        _ => each(&|[x, y, ..]| {
            fits(kind, x, from, to)
                .then(|| scalar::evaluate(kind, x, if flat.len() == 1 { x } else { y }, from, to).ok())?
        })?,
    };
    is_ordinary(to, &bits).then(|| assemble(context, &bits, ty))?
}

fn scalar_type(context: &Context, ty: Type) -> Option<Scalar> {
    let is_matrix = context.class_of(ty).contains(TypeClass::MATRIX);
    Scalar::of(context, if is_matrix { context.element_type(ty, 0)? } else { ty })
}

/// All components, those of a matrix column by column.
fn flatten(context: &Context, constant: Constant) -> Option<Lanes> {
    let (class, count) = (context.class_of(constant.ty), context.element_count(constant.ty).unwrap_or(1) as usize);
    if class.contains(TypeClass::MATRIX) {
        let columns: Option<Vec<_>> = (0..count).map(|at| flatten(context, constant.element(context, at)?)).collect();
        return Some(columns?.into_iter().flatten().collect());
    }
    let bits =
        lanes::of(context, constant.value).filter(|_| class.intersects(TypeClass::SCALAR | TypeClass::VECTOR))?;
    Some(bits.iter().copied().cycle().take(count).collect())
}

fn assemble(context: &Context, bits: &[u64], ty: Type) -> Option<Constant> {
    let count = context.element_count(ty).unwrap_or(1) as usize;
    if !context.class_of(ty).contains(TypeClass::MATRIX) {
        return (bits.len() == count).then(|| Constant { value: lanes::to_attr(context, ty, bits), ty });
    }
    let column = |bits: &[u64]| assemble(context, bits, context.element_type(ty, 0)?);
    let columns: Vec<_> = bits.chunks((bits.len() / count).max(1)).map(column).collect::<Option<_>>()?;
    Constant::compose(context, &columns, ty, false).filter(|_| columns.len() == count)
}

fn is_ordinary(kind: FloatKind, bits: u64) -> bool {
    let least = match kind {
        FloatKind::F16 => half::f16::MIN_POSITIVE.into(),
        FloatKind::F64 => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE.into(),
    };
    scalar::to_float(kind, bits).is_some_and(|number| number == 0.0 || number.is_finite() && number.abs() >= least)
}

/// Whether a float that is converted to an integer is in its range.
fn fits(kind: OpKind, bits: u64, from: Scalar, to: Scalar) -> bool {
    let (Scalar::Float(own), Scalar::Int(width)) = (from, to) else { return true };
    let (whole, size) = (scalar::to_float(own, bits).unwrap_or(f64::NAN).trunc(), libm::exp2(width.into()));
    match kind {
        op::ConvertFToS => (-size / 2.0..size / 2.0).contains(&whole),
        op::ConvertFToU => (0.0..size).contains(&whole),
        _ => true,
    }
}

/// The ops on integers that a specialization constant cannot compute.
fn integer(kind: OpKind, [x, y, z, w]: [u64; 4], width: u32) -> Option<u64> {
    let [a, b, c] = [x, y, z].map(|bits| scalar::signed(bits, width));
    let mask = |offset: u64, count: u64| {
        (offset.checked_add(count)? <= width.into())
            .then(|| if count == 0 { 0 } else { scalar::ones(count as u32) << offset })
    };
    let highest = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    Some(match kind {
        op::BitCount => x.count_ones().into(),
        op::BitReverse => x.reverse_bits() >> (64 - width),
        op::BitFieldInsert => x & !mask(z, w)? | y.wrapping_shl(z as u32) & mask(z, w)?,
        op::BitFieldUExtract | op::BitFieldSExtract if mask(y, z)? == 0 => 0,
        op::BitFieldUExtract => (x & mask(y, z)?) >> y,
        op::BitFieldSExtract => scalar::signed(x >> y, z as u32) as u64,
        op::GLSAbs => a.unsigned_abs(),
        op::GLSSign => a.signum() as u64,
        op::GLSMin | op::CLSMin => a.min(b) as u64,
        op::GLSMax | op::CLSMax => a.max(b) as u64,
        op::GLUMin | op::CLUMin => x.min(y),
        op::GLUMax | op::CLUMax => x.max(y),
        op::GLSClamp if b <= c => a.clamp(b, c) as u64,
        op::GLUClamp if y <= z => x.clamp(y, z),
        op::GLFindILsb => highest(x & x.wrapping_neg()),
        op::GLFindUMsb => highest(x),
        op::GLFindSMsb => highest(if a < 0 { !a } else { a } as u64),
        _ => return None,
    })
}

fn on_floats(
    context: &Context,
    kind: OpKind,
    operands: &[Constant],
    flat: &[Lanes],
    own: FloatKind,
) -> Option<Numbers> {
    operands.iter().all(|operand| scalar_type(context, operand.ty) == Some(Scalar::Float(own))).then_some(())?;
    let numbers = |bits: &Lanes| bits.iter().map(|&bits| scalar::to_float(own, bits)).collect::<Option<Numbers>>();
    let all: SmallVec<[Numbers; 3]> = flat.iter().map(numbers).collect::<Option<_>>()?;
    let (x, y) = (&all[0], &all[all.len().min(2) - 1]);
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let columns = context.element_count(operands[0].ty).unwrap_or(1) as usize;
    let rows = x.len() / columns;
    let row = |at: usize| x.iter().copied().skip(at).step_by(rows).collect::<Numbers>();
    Some(match kind {
        op::VectorTimesScalar | op::MatrixTimesScalar => x.iter().map(|x| x * y[0]).collect(),
        op::Dot | op::VectorTimesMatrix => y.chunks(x.len()).map(|column| dot(x, column)).collect(),
        op::MatrixTimesVector | op::MatrixTimesMatrix => {
            y.chunks(columns).flat_map(|column| (0..rows).map(|at| dot(&row(at), column))).collect()
        }
        op::Transpose => (0..rows).flat_map(row).collect(),
        op::GLLength => smallvec![dot(x, x).sqrt()],
        op::GLNormalize => x.iter().map(|part| part / dot(x, x).sqrt()).collect(),
        op::GLDistance => smallvec![x.iter().zip(y).map(|(x, y)| (x - y) * (x - y)).sum::<f64>().sqrt()],
        op::GLCross if x.len() == 3 && y.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| x[i] * y[j] - x[j] * y[i]).collect()
        }
        _ => {
            let (InstructionSet::GL, number) = kind.extended()? else { return None };
            let at =
                |index: usize| std::array::from_fn(|operand| all.get(operand).map_or(0.0, |it| it[index % it.len()]));
            (0..x.len()).map(|index| glsl(number, at(index))).collect::<Option<_>>()?
        }
    })
}

/// The functions that work on each component alone.
fn glsl(number: u16, [x, y, z]: [f64; 3]) -> Option<f64> {
    let (least, greatest) = (|x: f64, y: f64| if y < x { y } else { x }, |x: f64, y: f64| if x < y { y } else { x });
    Some(match number {
        gl::FAbs => x.abs(),
        gl::FSign if x != 0.0 => x.signum(),
        gl::Floor => x.floor(),
        gl::Ceil => x.ceil(),
        gl::Trunc => x.trunc(),
        gl::Fract => x - x.floor(),
        // A device may round a half either way.
        gl::Round if x.fract().abs() != 0.5 => x.round(),
        gl::RoundEven => x.round_ties_even(),
        gl::Radians => x.to_radians(),
        gl::Degrees => x.to_degrees(),
        gl::Sin => libm::sin(x),
        gl::Cos => libm::cos(x),
        gl::Tan => libm::tan(x),
        gl::Asin => libm::asin(x),
        gl::Acos => libm::acos(x),
        gl::Atan => libm::atan(x),
        gl::Atan2 if y != 0.0 => libm::atan2(x, y),
        gl::Sinh => libm::sinh(x),
        gl::Cosh => libm::cosh(x),
        gl::Tanh => libm::tanh(x),
        gl::Pow if x > 0.0 => libm::pow(x, y),
        gl::Exp => libm::exp(x),
        gl::Exp2 => libm::exp2(x),
        gl::Log => libm::log(x),
        gl::Log2 => libm::log2(x),
        gl::Sqrt => x.sqrt(),
        gl::InverseSqrt => 1.0 / x.sqrt(),
        gl::FMin | gl::NMin => least(x, y),
        gl::FMax | gl::NMax => greatest(x, y),
        gl::FClamp | gl::NClamp if y <= z => least(greatest(x, y), z),
        gl::FMix => x * (1.0 - z) + y * z,
        gl::Fma => x.mul_add(y, z),
        gl::Step => f64::from(u8::from(y >= x)),
        gl::SmoothStep if x < y => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        _ => return None,
    })
}
