//! GLSL.std.450, and the functions of OpenCL.std that have a twin there.

use super::build::{Access, Build};
use super::composite;
use super::memory::store_to;
use super::places::place_of;
use super::state::{Lowering, inherit};
use spirula_ir::grammar::cl;
use spirula_ir::grammar::gl::*;
use spirula_ir::llvm::{self, FloatPredicate, IntPredicate};
use spirula_ir::{Op, OpKind, Signedness, Type, Value};
use spirula_rewrite::conversion::Rewritten;

pub fn opencl_twin(number: u16) -> Option<u16> {
    #[rustfmt::skip]
    const TWINS: &[(u16, u16)] = &[
        (cl::acos, Acos), (cl::acosh, Acosh), (cl::asin, Asin), (cl::asinh, Asinh), (cl::atan, Atan), (cl::atanh, Atanh),
        (cl::atan2, Atan2), (cl::ceil, Ceil), (cl::cos, Cos), (cl::cosh, Cosh), (cl::exp, Exp), (cl::exp2, Exp2),
        (cl::fabs, FAbs), (cl::floor, Floor), (cl::fma, Fma), (cl::mad, Fma), (cl::fmax, FMax), (cl::fmin, FMin),
        (cl::log, Log), (cl::log2, Log2), (cl::mix, FMix), (cl::pow, Pow), (cl::rint, RoundEven), (cl::round, Round),
        (cl::rsqrt, InverseSqrt), (cl::sin, Sin), (cl::sinh, Sinh), (cl::sqrt, Sqrt), (cl::tan, Tan), (cl::tanh, Tanh),
        (cl::trunc, Trunc), (cl::s_abs, SAbs), (cl::s_max, SMax), (cl::s_min, SMin), (cl::u_max, UMax), (cl::u_min, UMin),
        (cl::fclamp, FClamp), (cl::s_clamp, SClamp), (cl::u_clamp, UClamp),
    ];
    TWINS.iter().find(|&&(own, _)| own == number).map(|&(_, twin)| twin)
}

fn intrinsic(number: u16) -> Option<OpKind> {
    Some(match number {
        Round => llvm::Round,
        RoundEven => llvm::RoundEven,
        Trunc => llvm::FTrunc,
        FAbs => llvm::FAbs,
        Floor => llvm::Floor,
        Ceil => llvm::Ceil,
        Sin => llvm::Sin,
        Cos => llvm::Cos,
        Tan => llvm::Tan,
        Asin => llvm::Asin,
        Acos => llvm::Acos,
        Atan => llvm::Atan,
        Sinh => llvm::Sinh,
        Cosh => llvm::Cosh,
        Tanh => llvm::Tanh,
        Atan2 => llvm::Atan2,
        Pow => llvm::Pow,
        Exp => llvm::Exp,
        Log => llvm::Log,
        Exp2 => llvm::Exp2,
        Log2 => llvm::Log2,
        Sqrt => llvm::Sqrt,
        FMin | NMin => llvm::MinNum,
        FMax | NMax => llvm::MaxNum,
        UMin => llvm::UMin,
        SMin => llvm::SMin,
        UMax => llvm::UMax,
        SMax => llvm::SMax,
        Fma => llvm::Fma,
        _ => return None,
    })
}

fn clamp(builder: &mut Lowering<'_>, [max, min]: [OpKind; 2], x: Value, low: Value, high: Value) -> Value {
    let raised = builder.apply(max, &[x, low]);
    builder.apply(min, &[raised, high])
}

fn clamp_to(builder: &mut Lowering<'_>, x: Value, low: f64) -> Value {
    let (low, high) = (builder.float(builder.ty(x), low), builder.float(builder.ty(x), 1.0));
    clamp(builder, [llvm::MaxNum, llvm::MinNum], x, low, high)
}

/// With a constant on the left.
fn from_float(builder: &mut Lowering<'_>, kind: OpKind, constant: f64, x: Value) -> Value {
    let constant = builder.float(builder.ty(x), constant);
    builder.binary(kind, constant, x)
}

fn length(builder: &mut Lowering<'_>, x: Value) -> Value {
    if builder.lanes(builder.ty(x)) == 1 {
        return builder.apply(llvm::FAbs, &[x]);
    }
    let square = builder.dot(x, x);
    builder.apply(llvm::Sqrt, &[square])
}

/// For a packing: the bits of a component, whether it is signed, and what 1.0 becomes.
fn normalization(builder: &Lowering<'_>, number: u16) -> (Type, bool, f64) {
    let (width, count) =
        if matches!(number, PackSnorm4x8 | PackUnorm4x8 | UnpackSnorm4x8 | UnpackUnorm4x8) { (8, 4) } else { (16, 2) };
    let is_signed = matches!(number, PackSnorm4x8 | PackSnorm2x16 | UnpackSnorm4x8 | UnpackSnorm2x16);
    let packed = builder.context.vector_type(builder.context.int_type(width, Signedness::Signless), count);
    (packed, is_signed, f64::from((1u32 << (width - u32::from(is_signed))) - 1))
}

/// The significand and the exponent, worked out in 64 bits, where only that format's own subnormals need care.
fn frexp(builder: &mut Lowering<'_>, x: Value, exponent_type: Type) -> [Value; 2] {
    let (floats, ints) = (builder.shaped(builder.ty(x), Type::F64), builder.shaped(builder.ty(x), Type::I64));
    let wide = builder.resize(llvm::FPExt, x, floats);
    let (size, least) = (builder.apply(llvm::FAbs, &[wide]), builder.float(floats, f64::MIN_POSITIVE));
    let (is_tiny, scaled) =
        (builder.compare(FloatPredicate::Olt, size, least), builder.with_float(llvm::FMul, wide, 2f64.powi(54)));
    let (normal, [tiny_bias, bias]) =
        (builder.select(is_tiny, scaled, wide), [1076, 1022].map(|bias| builder.int(ints, bias)));
    let (bits, bias) = (builder.convert(llvm::Bitcast, normal, ints), builder.select(is_tiny, tiny_bias, bias));
    let (field, others) = (builder.with_int(llvm::LShr, bits, 52), builder.with_int(llvm::And, bits, !(0x7FF << 52)));
    let (field, significand) =
        (builder.with_int(llvm::And, field, 0x7FF), builder.with_int(llvm::Or, others, 1022 << 52));
    let (exponent, significand) =
        (builder.binary(llvm::Sub, field, bias), builder.convert(llvm::Bitcast, significand, floats));
    let (exponent, significand) =
        (builder.resize(llvm::SExt, exponent, exponent_type), builder.resize(llvm::FPExt, significand, builder.ty(x)));
    let (is_zero, zero) = (builder.compare_zero(FloatPredicate::Oeq, x), builder.int(exponent_type, 0));
    [builder.select(is_zero, x, significand), builder.select(is_zero, zero, exponent)]
}

/// The two results of `Modf` or `Frexp`; `second` is the type of the second.
fn split(builder: &mut Lowering<'_>, number: u16, x: Value, second: Type) -> [Value; 2] {
    if matches!(number, Frexp | FrexpStruct) {
        return frexp(builder, x, second);
    }
    let whole = builder.apply(llvm::FTrunc, &[x]);
    [builder.binary(llvm::FSub, x, whole), whole]
}

/// The position of a bit, or -1. Both count the ones in a mask, which needs no case for zero at the top.
fn find_bit(builder: &mut Lowering<'_>, number: u16, x: Value) -> Value {
    let (ty, width) = (builder.ty(x), builder.width(builder.ty(x)));
    if number == FindILsb {
        let (below, inverse) = (builder.with_int(llvm::Sub, x, 1), builder.with_int(llvm::Xor, x, u64::MAX));
        let (mask, is_zero) = (builder.binary(llvm::And, below, inverse), builder.compare_zero(IntPredicate::Eq, x));
        let (position, none) = (builder.apply(llvm::CtPop, &[mask]), builder.int(ty, u64::MAX));
        return builder.select(is_zero, none, position);
    }
    let sign =
        if number == FindSMsb { builder.with_int(llvm::AShr, x, u64::from(width) - 1) } else { builder.int(ty, 0) };
    let mut mask = builder.binary(llvm::Xor, x, sign);
    for step in 0..width.ilog2() {
        let lower = builder.with_int(llvm::LShr, mask, 1 << step);
        mask = builder.binary(llvm::Or, mask, lower);
    }
    let count = builder.apply(llvm::CtPop, &[mask]);
    builder.with_int(llvm::Sub, count, 1)
}

fn inverse_hyperbolic(builder: &mut Lowering<'_>, number: u16, x: Value) -> Value {
    if number == Atanh {
        let (above, below) = (from_float(builder, llvm::FAdd, 1.0, x), from_float(builder, llvm::FSub, 1.0, x));
        let ratio = builder.binary(llvm::FDiv, above, below);
        let logarithm = builder.apply(llvm::Log, &[ratio]);
        return builder.with_float(llvm::FMul, logarithm, 0.5);
    }
    let (square, size) = (builder.binary(llvm::FMul, x, x), builder.apply(llvm::FAbs, &[x]));
    let shifted = builder.with_float(llvm::FAdd, square, if number == Asinh { 1.0 } else { -1.0 });
    let root = builder.apply(llvm::Sqrt, &[shifted]);
    let sum = builder.binary(llvm::FAdd, size, root);
    let logarithm = builder.apply(llvm::Log, &[sum]);
    builder.apply(llvm::CopySign, &[logarithm, x])
}

fn unary(builder: &mut Lowering<'_>, number: u16, x: Value, ty: Type) -> Option<Value> {
    Some(match number {
        SAbs => {
            let negated = builder.with_int(llvm::Mul, x, u64::MAX);
            builder.apply(llvm::SMax, &[x, negated])
        }
        SSign => {
            let (low, high) = (builder.int(ty, u64::MAX), builder.int(ty, 1));
            clamp(builder, [llvm::SMax, llvm::SMin], x, low, high)
        }
        FSign => {
            let (one, has_sign) = (builder.float(ty, 1.0), builder.compare_zero(FloatPredicate::One, x));
            let unit = builder.apply(llvm::CopySign, &[one, x]);
            builder.select(has_sign, unit, x)
        }
        Fract => {
            let whole = builder.apply(llvm::Floor, &[x]);
            builder.binary(llvm::FSub, x, whole)
        }
        Radians => builder.with_float(llvm::FMul, x, 1f64.to_radians()),
        Degrees => builder.with_float(llvm::FMul, x, 1f64.to_degrees()),
        Asinh | Acosh | Atanh => inverse_hyperbolic(builder, number, x),
        InverseSqrt => {
            let (one, root) = (builder.float(ty, 1.0), builder.apply(llvm::Sqrt, &[x]));
            builder.binary(llvm::FDiv, one, root)
        }
        Determinant | MatrixInverse => {
            let matrix = composite::scalars(builder, x);
            ((2..=4).contains(&matrix.len()) && matrix.iter().all(|column| column.len() == matrix.len()))
                .then_some(())?;
            let determinant = composite::determinant(builder, &matrix);
            if number == Determinant {
                return Some(determinant);
            }
            composite::from_scalars(builder, builder.ty(x), |builder, column, row| {
                let cofactor = composite::cofactor(builder, &matrix, row, column);
                Some(builder.binary(llvm::FDiv, cofactor, determinant))
            })?
        }
        ModfStruct | FrexpStruct => {
            let parts = split(builder, number, x, builder.element_type(ty, 1));
            builder.compose(ty, &parts)
        }
        PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 => {
            let (packed, is_signed, scale) = normalization(builder, number);
            let clamped = clamp_to(builder, x, if is_signed { -1.0 } else { 0.0 });
            let scaled = builder.with_float(llvm::FMul, clamped, scale);
            let rounded = builder.apply(llvm::RoundEven, &[scaled]);
            let parts = builder.convert(if is_signed { llvm::FPToSI } else { llvm::FPToUI }, rounded, packed);
            builder.convert(llvm::Bitcast, parts, ty)
        }
        UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16 => {
            let (packed, is_signed, scale) = normalization(builder, number);
            let parts = builder.convert(llvm::Bitcast, x, packed);
            let floats = builder.convert(if is_signed { llvm::SIToFP } else { llvm::UIToFP }, parts, ty);
            let scaled = builder.with_float(llvm::FDiv, floats, scale);
            clamp_to(builder, scaled, -1.0)
        }
        PackHalf2x16 => {
            let halves = builder.convert(llvm::FPTrunc, x, builder.context.vector_type(Type::F16, 2));
            builder.convert(llvm::Bitcast, halves, ty)
        }
        UnpackHalf2x16 => {
            let halves = builder.convert(llvm::Bitcast, x, builder.context.vector_type(Type::F16, 2));
            builder.convert(llvm::FPExt, halves, ty)
        }
        PackDouble2x32 | UnpackDouble2x32 => builder.convert(llvm::Bitcast, x, ty),
        Length => length(builder, x),
        Normalize => {
            let length = length(builder, x);
            let divisor = builder.broadcast(length, ty);
            builder.binary(llvm::FDiv, x, divisor)
        }
        FindILsb | FindSMsb | FindUMsb => {
            let position = find_bit(builder, number, x);
            builder.resize(llvm::SExt, position, ty)
        }
        _ => return None,
    })
}

fn binary(builder: &mut Lowering<'_>, number: u16, x: Value, y: Value, ty: Type) -> Option<Value> {
    Some(match number {
        Step => {
            let is_reached = builder.compare(FloatPredicate::Uge, y, x);
            builder.convert(llvm::UIToFP, is_reached, ty)
        }
        // The LLVM dialect takes one exponent only.
        Ldexp if builder.lanes(ty) > 1 => {
            let pairs: Vec<_> = builder.elements(x).into_iter().zip(builder.elements(y)).collect();
            let scalar = builder.context.scalar_of(ty);
            let parts: Option<Vec<_>> = pairs.into_iter().map(|(x, y)| binary(builder, Ldexp, x, y, scalar)).collect();
            builder.compose(ty, &parts?)
        }
        Ldexp => {
            // An exponent that does not fit 32 bits gives an undefined result.
            let exponent = builder.resize(llvm::SExt, y, builder.shaped(ty, Type::I32));
            builder.apply(llvm::Ldexp, &[x, exponent])
        }
        Distance => {
            let difference = builder.binary(llvm::FSub, x, y);
            length(builder, difference)
        }
        Cross => {
            let [x, y] = [x, y].map(|vector| builder.elements(vector));
            let columns = [x.clone(), x, y];
            columns.iter().all(|column| column.len() == 3).then_some(())?;
            let components = [0, 1, 2].map(|row| composite::cofactor(builder, &columns, 0, row));
            builder.compose(ty, &components)
        }
        Reflect => {
            let cosine = builder.dot(y, x);
            let twice = builder.binary(llvm::FAdd, cosine, cosine);
            let along = builder.scale(y, twice);
            builder.binary(llvm::FSub, x, along)
        }
        _ => return None,
    })
}

fn refract(builder: &mut Lowering<'_>, incident: Value, normal: Value, eta: Value) -> Value {
    let cosine = builder.dot(normal, incident);
    let eta = builder.resize(llvm::FPExt, eta, builder.ty(cosine));
    let (cosine_squared, eta_squared) =
        (builder.binary(llvm::FMul, cosine, cosine), builder.binary(llvm::FMul, eta, eta));
    let sine_squared = from_float(builder, llvm::FSub, 1.0, cosine_squared);
    let bent = builder.binary(llvm::FMul, eta_squared, sine_squared);
    let k = from_float(builder, llvm::FSub, 1.0, bent);
    let (root, projected) = (builder.apply(llvm::Sqrt, &[k]), builder.binary(llvm::FMul, eta, cosine));
    let (factor, forward) = (builder.binary(llvm::FAdd, projected, root), builder.scale(incident, eta));
    let (back, is_reflected) = (builder.scale(normal, factor), builder.compare_zero(FloatPredicate::Olt, k));
    let (refracted, zero) = (builder.binary(llvm::FSub, forward, back), builder.int(builder.ty(incident), 0));
    builder.select(is_reflected, zero, refracted)
}

fn ternary(builder: &mut Lowering<'_>, number: u16, x: Value, y: Value, z: Value) -> Option<Value> {
    Some(match number {
        FClamp | NClamp => clamp(builder, [llvm::MaxNum, llvm::MinNum], x, y, z),
        UClamp => clamp(builder, [llvm::UMax, llvm::UMin], x, y, z),
        SClamp => clamp(builder, [llvm::SMax, llvm::SMin], x, y, z),
        FMix => {
            let rest = from_float(builder, llvm::FSub, 1.0, z);
            let (first, second) = (builder.binary(llvm::FMul, x, rest), builder.binary(llvm::FMul, y, z));
            builder.binary(llvm::FAdd, first, second)
        }
        SmoothStep => {
            let (past, span) = (builder.binary(llvm::FSub, z, x), builder.binary(llvm::FSub, y, x));
            let ratio = builder.binary(llvm::FDiv, past, span);
            let t = clamp_to(builder, ratio, 0.0);
            let (square, twice) = (builder.binary(llvm::FMul, t, t), builder.binary(llvm::FAdd, t, t));
            let falling = from_float(builder, llvm::FSub, 3.0, twice);
            builder.binary(llvm::FMul, square, falling)
        }
        FaceForward => {
            let (cosine, flipped) = (builder.dot(z, y), builder.negate(x));
            let faces = builder.compare_zero(FloatPredicate::Olt, cosine);
            builder.select(faces, x, flipped)
        }
        Refract => refract(builder, x, y, z),
        _ => return None,
    })
}

/// `number` is the instruction's in GLSL.std.450.
pub fn lower(
    builder: &mut Lowering<'_>,
    op: Op,
    number: u16,
    operands: &[Value],
    ty: Type,
) -> Rewritten<Option<Value>> {
    if let Some(kind) = intrinsic(number).filter(|_| !operands.is_empty()) {
        let value = builder.apply(kind, operands);
        inherit(builder, op, builder.body.defining_op(value).filter(|_| !matches!(number, Tan | Tanh)));
        return Ok(Some(value));
    }
    if let (Modf | Frexp, &[x, _], &[_, pointer]) = (number, operands, builder.body.operands(op)) {
        let second = builder.convert_type(place_of(builder, pointer)?.stored.ty)?;
        let [first, second] = split(builder, number, x, second);
        return store_to(builder, pointer, second, Access::default()).map(|()| Some(first));
    }
    Ok(match *operands {
        [x] => unary(builder, number, x, ty),
        [x, y] => binary(builder, number, x, y, ty),
        [x, y, z] => ternary(builder, number, x, y, z),
        _ => None,
    })
}
