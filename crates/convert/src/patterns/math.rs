//! The ops of `math`, as instructions of GLSL.std.450 or OpenCL.std.

use crate::emit::Emit;
use crate::state::Converter;
use spirula_analysis::constants::lanes;
use spirula_ir::{Op, OpKind, Signedness, Type, TypeKind, Value, math, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

/// The instruction for a shader, and that for OpenCL.
fn instructions(kind: OpKind) -> (Option<OpKind>, OpKind) {
    let (glsl, opencl) = match kind {
        math::AbsF => (op::GLFAbs, op::CLFAbs),
        math::AbsI => (op::GLSAbs, op::CLSAbs),
        math::Acos => (op::GLAcos, op::CLAcos),
        math::Acosh => (op::GLAcosh, op::CLAcosh),
        math::Asin => (op::GLAsin, op::CLAsin),
        math::Asinh => (op::GLAsinh, op::CLAsinh),
        math::Atan => (op::GLAtan, op::CLAtan),
        math::Atanh => (op::GLAtanh, op::CLAtanh),
        math::Ceil => (op::GLCeil, op::CLCeil),
        math::Cos => (op::GLCos, op::CLCos),
        math::Cosh => (op::GLCosh, op::CLCosh),
        math::Exp | math::ExpM1 => (op::GLExp, op::CLExp),
        math::Floor => (op::GLFloor, op::CLFloor),
        math::Fma => (op::GLFma, op::CLFma),
        math::Log | math::Log1p | math::Log2 | math::Log10 => (op::GLLog, op::CLLog),
        math::RoundEven => (op::GLRoundEven, op::CLRint),
        math::Rsqrt => (op::GLInverseSqrt, op::CLRsqrt),
        math::Sin => (op::GLSin, op::CLSin),
        math::Sinh => (op::GLSinh, op::CLSinh),
        math::Sqrt => (op::GLSqrt, op::CLSqrt),
        math::Tan => (op::GLTan, op::CLTan),
        math::Tanh => (op::GLTanh, op::CLTanh),
        math::IsFinite => (op::IsFinite, op::IsFinite),
        math::IsInf => (op::IsInf, op::IsInf),
        math::IsNaN => (op::IsNan, op::IsNan),
        math::Atan2 => return (None, op::CLAtan2),
        math::Erf => return (None, op::CLErf),
        math::PowF => return (None, op::CLPow),
        math::Round => return (None, op::CLRound),
        _ => return (None, kind),
    };
    (Some(glsl), opencl)
}

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let (kind, operands, ty) = (converter.body.kind(op), converter.operands(op)?, converter.result_type(op)?);
    if matches!(converter.context[ty], TypeKind::Array { .. }) {
        return refuse("SPIR-V does not compute with tensors", &[]);
    }
    let ((glsl, opencl), x) = (instructions(kind), operands[0]);
    let own = if converter.conversion.types.device.is_opencl() { Some(opencl).filter(|&it| it != kind) } else { glsl };
    Ok(match (kind, own) {
        (math::ExpM1, Some(exp)) => {
            let (power, one) = (converter.apply(exp, &[x]), converter.float(ty, 1.0));
            converter.apply(op::FSub, &[power, one])
        }
        (math::Log1p, Some(log)) => {
            let one = converter.float(ty, 1.0);
            let sum = converter.apply(op::FAdd, &[one, x]);
            converter.apply(log, &[sum])
        }
        (math::Log2 | math::Log10, Some(log)) => {
            let factor = converter
                .float(ty, if kind == math::Log2 { std::f64::consts::LOG2_E } else { std::f64::consts::LOG10_E });
            let natural = converter.apply(log, &[x]);
            converter.apply(op::FMul, &[natural, factor])
        }
        (_, Some(instruction)) => converter.build(instruction, &operands, ty),
        (math::CopySign | math::Round, None)
            if converter.context.scalar_of(ty) != converter.context.scalar_of(converter.view(op).result) =>
        {
            return refuse("the target lacks its type, whose sign bit it needs", &[]);
        }
        (math::CopySign, None) => copy_sign(converter, x, operands[1]),
        (math::PowF, None) => power(converter, x, operands[1]),
        (math::Round, None) => round(converter, x),
        (math::CountLeadingZeros, None) if converter.view(op).width(converter.view(op).result) == 32 => {
            leading_zeros(converter, x)
        }
        _ => return Err(Refusal::NoPattern),
    })
}

fn copy_sign(converter: &mut Converter<'_, '_>, magnitude: Value, sign: Value) -> Value {
    let (context, ty) = (converter.context, converter.type_of(magnitude));
    let width = lanes::width(context, ty);
    let (integer, sign_bit) = (context.int_type(width, Signedness::Signless), 1u64 << (width - 1));
    let (integers, mut masks) =
        (context.with_scalar(ty, integer), [sign_bit, sign_bit - 1].map(|bits| converter.int(integer, bits as i64)));
    if let Some(count) = context.element_count(ty) {
        masks = masks.map(|mask| converter.build(op::CompositeConstruct, &vec![mask; count as usize], integers));
    }
    let [magnitude, sign] = [magnitude, sign].map(|value| converter.cast(op::Bitcast, value, integers));
    let parts = [[magnitude, masks[1]], [sign, masks[0]]].map(|operands| converter.apply(op::BitwiseAnd, &operands));
    let joined = converter.apply(op::BitwiseOr, &parts);
    converter.cast(op::Bitcast, joined, ty)
}

/// GLSL's power is undefined for a negative base.
fn power(converter: &mut Converter<'_, '_>, base: Value, exponent: Value) -> Value {
    let ty = converter.type_of(base);
    let zero = converter.float(ty, 0.0);
    let is_negative = converter.test(op::FOrdLessThan, &[base, zero]);
    let one = converter.float(ty, 1.0);
    let fraction = converter.apply(op::FRem, &[exponent, one]);
    let has_fraction = converter.test(op::FOrdNotEqual, &[fraction, zero]);
    let is_complex = converter.apply(op::LogicalAnd, &[has_fraction, is_negative]);
    let nan = converter.float(ty, f64::NAN);
    let base = converter.select(is_complex, nan, base);
    let magnitude = converter.apply(op::GLFAbs, &[base]);
    let integers = converter.context.with_scalar(ty, Type::I32);
    let (whole, one) = (converter.cast(op::ConvertFToS, exponent, integers), converter.int(integers, 1));
    let low_bit = converter.apply(op::BitwiseAnd, &[whole, one]);
    let is_odd = converter.test(op::IEqual, &[low_bit, one]);
    let power = converter.apply(op::GLPow, &[magnitude, exponent]);
    let negated = converter.apply(op::FNegate, &[power]);
    let keeps_sign = converter.apply(op::LogicalAnd, &[is_negative, is_odd]);
    converter.select(keeps_sign, negated, power)
}

/// GLSL may round a half either way.
fn round(converter: &mut Converter<'_, '_>, x: Value) -> Value {
    let ty = converter.type_of(x);
    let [zero, one, half] = [0.0, 1.0, 0.5].map(|value| converter.float(ty, value));
    let magnitude = converter.apply(op::GLFAbs, &[x]);
    let whole = converter.apply(op::GLFloor, &[magnitude]);
    let fraction = converter.apply(op::FSub, &[magnitude, whole]);
    let rounds_up = converter.test(op::FOrdGreaterThanEqual, &[fraction, half]);
    let step = converter.select(rounds_up, one, zero);
    let rounded = converter.apply(op::FAdd, &[whole, step]);
    copy_sign(converter, rounded, x)
}

/// Some drivers get the highest bit of 0 wrong, so 0 and 1 go another way.
fn leading_zeros(converter: &mut Converter<'_, '_>, x: Value) -> Value {
    let ty = converter.type_of(x);
    let [one, last, width] = [1, 31, 32].map(|value| converter.int(ty, value));
    let highest = converter.apply(op::GLFindUMsb, &[x]);
    let count = converter.apply(op::ISub, &[last, highest]);
    let if_small = converter.apply(op::ISub, &[width, x]);
    let is_small = converter.test(op::ULessThanEqual, &[x, one]);
    converter.select(is_small, if_small, count)
}
