//! GLSL.std.450, and the functions of OpenCL.std that have a twin there.

use super::{Lowering, Result, composite};
use crate::dialect::{Access, Builder};
use spirula_ir::grammar::cl;
use spirula_ir::grammar::gl::*;
use spirula_ir::{Op, Signedness, Type, Value};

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

fn intrinsic_name(number: u16) -> Option<&'static str> {
    Some(match number {
        Round => "round",
        RoundEven => "roundeven",
        Trunc => "trunc",
        FAbs => "fabs",
        Floor => "floor",
        Ceil => "ceil",
        Sin => "sin",
        Cos => "cos",
        Tan => "tan",
        Asin => "asin",
        Acos => "acos",
        Atan => "atan",
        Sinh => "sinh",
        Cosh => "cosh",
        Tanh => "tanh",
        Atan2 => "atan2",
        Pow => "pow",
        Exp => "exp",
        Log => "log",
        Exp2 => "exp2",
        Log2 => "log2",
        Sqrt => "sqrt",
        FMin | NMin => "minnum",
        FMax | NMax => "maxnum",
        UMin => "umin",
        SMin => "smin",
        UMax => "umax",
        SMax => "smax",
        Fma => "fma",
        _ => return None,
    })
}

fn clamp(builder: &mut Builder<'_>, [max, min]: [&str; 2], x: Value, low: Value, high: Value) -> Value {
    let raised = builder.intrinsic(max, &[x, low]);
    builder.intrinsic(min, &[raised, high])
}

fn clamp_to(builder: &mut Builder<'_>, x: Value, low: f64) -> Value {
    let (low, high) = (builder.float(builder.ty(x), low), builder.float(builder.ty(x), 1.0));
    clamp(builder, ["maxnum", "minnum"], x, low, high)
}

/// `constant NAME x`.
fn from_float(builder: &mut Builder<'_>, name: &str, constant: f64, x: Value) -> Value {
    let constant = builder.float(builder.ty(x), constant);
    builder.binary(name, constant, x)
}

fn length(builder: &mut Builder<'_>, x: Value) -> Value {
    if builder.lanes(builder.ty(x)) == 1 {
        return builder.intrinsic("fabs", &[x]);
    }
    let square = builder.dot(x, x);
    builder.intrinsic("sqrt", &[square])
}

/// For a packing: the bits of a component, whether it is signed, and what 1.0 becomes.
fn normalization(builder: &Builder<'_>, number: u16) -> (Type, bool, f64) {
    let (width, count) =
        if matches!(number, PackSnorm4x8 | PackUnorm4x8 | UnpackSnorm4x8 | UnpackUnorm4x8) { (8, 4) } else { (16, 2) };
    let is_signed = matches!(number, PackSnorm4x8 | PackSnorm2x16 | UnpackSnorm4x8 | UnpackSnorm2x16);
    let packed = builder.context.vector_type(builder.context.int_type(width, Signedness::Signless), count);
    (packed, is_signed, f64::from((1u32 << (width - u32::from(is_signed))) - 1))
}

/// The significand and the exponent, worked out in 64 bits, where only that format's own subnormals need care.
fn frexp(builder: &mut Builder<'_>, x: Value, exponent_type: Type) -> [Value; 2] {
    let (floats, ints) = (builder.shaped(builder.ty(x), Type::F64), builder.shaped(builder.ty(x), Type::I64));
    let wide = builder.resize("fpext", x, floats);
    let (size, least) = (builder.intrinsic("fabs", &[wide]), builder.float(floats, f64::MIN_POSITIVE));
    let (is_tiny, scaled) = (builder.compare("olt", size, least), builder.with_float("fmul", wide, 2f64.powi(54)));
    let (normal, [tiny_bias, bias]) =
        (builder.select(is_tiny, scaled, wide), [1076, 1022].map(|bias| builder.int(ints, bias)));
    let (bits, bias) = (builder.cast("bitcast", normal, ints), builder.select(is_tiny, tiny_bias, bias));
    let (field, others) = (builder.with_int("lshr", bits, 52), builder.with_int("and", bits, !(0x7FF << 52)));
    let (field, significand) = (builder.with_int("and", field, 0x7FF), builder.with_int("or", others, 1022 << 52));
    let (exponent, significand) = (builder.binary("sub", field, bias), builder.cast("bitcast", significand, floats));
    let (exponent, significand) =
        (builder.resize("sext", exponent, exponent_type), builder.resize("fpext", significand, builder.ty(x)));
    let (is_zero, zero) = (builder.compare_zero("oeq", x), builder.int(exponent_type, 0));
    [builder.select(is_zero, x, significand), builder.select(is_zero, zero, exponent)]
}

/// The two results of `Modf` or `Frexp`; `second` is the type of the second.
fn split(builder: &mut Builder<'_>, number: u16, x: Value, second: Type) -> [Value; 2] {
    if matches!(number, Frexp | FrexpStruct) {
        return frexp(builder, x, second);
    }
    let whole = builder.intrinsic("trunc", &[x]);
    [builder.binary("fsub", x, whole), whole]
}

/// The position of a bit, or -1. Both count the ones in a mask, which needs no case for zero at the top.
fn find_bit(builder: &mut Builder<'_>, number: u16, x: Value) -> Value {
    let (ty, width) = (builder.ty(x), builder.width(builder.ty(x)));
    if number == FindILsb {
        let (below, inverse) = (builder.with_int("sub", x, 1), builder.with_int("xor", x, u64::MAX));
        let (mask, is_zero) = (builder.binary("and", below, inverse), builder.compare_zero("eq", x));
        let (position, none) = (builder.intrinsic("ctpop", &[mask]), builder.int(ty, u64::MAX));
        return builder.select(is_zero, none, position);
    }
    let sign = if number == FindSMsb { builder.with_int("ashr", x, u64::from(width) - 1) } else { builder.int(ty, 0) };
    let mut mask = builder.binary("xor", x, sign);
    for step in 0..width.ilog2() {
        let lower = builder.with_int("lshr", mask, 1 << step);
        mask = builder.binary("or", mask, lower);
    }
    let count = builder.intrinsic("ctpop", &[mask]);
    builder.with_int("sub", count, 1)
}

fn inverse_hyperbolic(builder: &mut Builder<'_>, number: u16, x: Value) -> Value {
    if number == Atanh {
        let (above, below) = (from_float(builder, "fadd", 1.0, x), from_float(builder, "fsub", 1.0, x));
        let ratio = builder.binary("fdiv", above, below);
        let logarithm = builder.intrinsic("log", &[ratio]);
        return builder.with_float("fmul", logarithm, 0.5);
    }
    let (square, size) = (builder.binary("fmul", x, x), builder.intrinsic("fabs", &[x]));
    let shifted = builder.with_float("fadd", square, if number == Asinh { 1.0 } else { -1.0 });
    let root = builder.intrinsic("sqrt", &[shifted]);
    let sum = builder.binary("fadd", size, root);
    let logarithm = builder.intrinsic("log", &[sum]);
    builder.intrinsic("copysign", &[logarithm, x])
}

fn unary(builder: &mut Builder<'_>, number: u16, x: Value, ty: Type) -> Option<Value> {
    Some(match number {
        SAbs => {
            let negated = builder.with_int("mul", x, u64::MAX);
            builder.intrinsic("smax", &[x, negated])
        }
        SSign => {
            let (low, high) = (builder.int(ty, u64::MAX), builder.int(ty, 1));
            clamp(builder, ["smax", "smin"], x, low, high)
        }
        FSign => {
            let (one, has_sign) = (builder.float(ty, 1.0), builder.compare_zero("one", x));
            let unit = builder.intrinsic("copysign", &[one, x]);
            builder.select(has_sign, unit, x)
        }
        Fract => {
            let whole = builder.intrinsic("floor", &[x]);
            builder.binary("fsub", x, whole)
        }
        Radians => builder.with_float("fmul", x, 1f64.to_radians()),
        Degrees => builder.with_float("fmul", x, 1f64.to_degrees()),
        Asinh | Acosh | Atanh => inverse_hyperbolic(builder, number, x),
        InverseSqrt => {
            let (one, root) = (builder.float(ty, 1.0), builder.intrinsic("sqrt", &[x]));
            builder.binary("fdiv", one, root)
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
                Some(builder.binary("fdiv", cofactor, determinant))
            })?
        }
        ModfStruct | FrexpStruct => {
            let parts = split(builder, number, x, builder.types.element(builder.context, ty, 1).0);
            builder.compose(ty, &parts)
        }
        PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 => {
            let (packed, is_signed, scale) = normalization(builder, number);
            let clamped = clamp_to(builder, x, if is_signed { -1.0 } else { 0.0 });
            let scaled = builder.with_float("fmul", clamped, scale);
            let rounded = builder.intrinsic("roundeven", &[scaled]);
            let parts = builder.cast(if is_signed { "fptosi" } else { "fptoui" }, rounded, packed);
            builder.cast("bitcast", parts, ty)
        }
        UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16 => {
            let (packed, is_signed, scale) = normalization(builder, number);
            let parts = builder.cast("bitcast", x, packed);
            let floats = builder.cast(if is_signed { "sitofp" } else { "uitofp" }, parts, ty);
            let scaled = builder.with_float("fdiv", floats, scale);
            clamp_to(builder, scaled, -1.0)
        }
        PackHalf2x16 => {
            let halves = builder.cast("fptrunc", x, builder.context.vector_type(Type::F16, 2));
            builder.cast("bitcast", halves, ty)
        }
        UnpackHalf2x16 => {
            let halves = builder.cast("bitcast", x, builder.context.vector_type(Type::F16, 2));
            builder.cast("fpext", halves, ty)
        }
        PackDouble2x32 | UnpackDouble2x32 => builder.cast("bitcast", x, ty),
        Length => length(builder, x),
        Normalize => {
            let length = length(builder, x);
            let divisor = builder.broadcast(length, ty);
            builder.binary("fdiv", x, divisor)
        }
        FindILsb | FindSMsb | FindUMsb => {
            let position = find_bit(builder, number, x);
            builder.resize("sext", position, ty)
        }
        _ => return None,
    })
}

fn binary(builder: &mut Builder<'_>, number: u16, x: Value, y: Value, ty: Type) -> Option<Value> {
    Some(match number {
        Step => {
            let is_reached = builder.compare("uge", y, x);
            builder.cast("uitofp", is_reached, ty)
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
            let exponent = builder.resize("sext", y, builder.shaped(ty, Type::I32));
            builder.intrinsic("ldexp", &[x, exponent])
        }
        Distance => {
            let difference = builder.binary("fsub", x, y);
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
            let twice = builder.binary("fadd", cosine, cosine);
            let along = builder.scale(y, twice);
            builder.binary("fsub", x, along)
        }
        _ => return None,
    })
}

fn refract(builder: &mut Builder<'_>, incident: Value, normal: Value, eta: Value) -> Value {
    let cosine = builder.dot(normal, incident);
    let eta = builder.resize("fpext", eta, builder.ty(cosine));
    let (cosine_squared, eta_squared) = (builder.binary("fmul", cosine, cosine), builder.binary("fmul", eta, eta));
    let sine_squared = from_float(builder, "fsub", 1.0, cosine_squared);
    let bent = builder.binary("fmul", eta_squared, sine_squared);
    let k = from_float(builder, "fsub", 1.0, bent);
    let (root, projected) = (builder.intrinsic("sqrt", &[k]), builder.binary("fmul", eta, cosine));
    let (factor, forward) = (builder.binary("fadd", projected, root), builder.scale(incident, eta));
    let (back, is_reflected) = (builder.scale(normal, factor), builder.compare_zero("olt", k));
    let (refracted, zero) = (builder.binary("fsub", forward, back), builder.int(builder.ty(incident), 0));
    builder.select(is_reflected, zero, refracted)
}

fn ternary(builder: &mut Builder<'_>, number: u16, x: Value, y: Value, z: Value) -> Option<Value> {
    Some(match number {
        FClamp | NClamp => clamp(builder, ["maxnum", "minnum"], x, y, z),
        UClamp => clamp(builder, ["umax", "umin"], x, y, z),
        SClamp => clamp(builder, ["smax", "smin"], x, y, z),
        FMix => {
            let rest = from_float(builder, "fsub", 1.0, z);
            let (first, second) = (builder.binary("fmul", x, rest), builder.binary("fmul", y, z));
            builder.binary("fadd", first, second)
        }
        SmoothStep => {
            let (past, span) = (builder.binary("fsub", z, x), builder.binary("fsub", y, x));
            let ratio = builder.binary("fdiv", past, span);
            let t = clamp_to(builder, ratio, 0.0);
            let (square, twice) = (builder.binary("fmul", t, t), builder.binary("fadd", t, t));
            let falling = from_float(builder, "fsub", 3.0, twice);
            builder.binary("fmul", square, falling)
        }
        FaceForward => {
            let (cosine, flipped) = (builder.dot(z, y), builder.negate(x));
            let faces = builder.compare_zero("olt", cosine);
            builder.select(faces, x, flipped)
        }
        Refract => refract(builder, x, y, z),
        _ => return None,
    })
}

impl Lowering<'_> {
    pub(super) fn glsl(&mut self, op: Op, number: u16, operands: &[Value], ty: Type) -> Result<Option<Value>> {
        if let Some(name) = intrinsic_name(number).filter(|_| !operands.is_empty()) {
            let value = self.build(|builder| builder.intrinsic(name, operands));
            self.inherit(op, self.new.defining_op(value).filter(|_| !matches!(number, Tan | Tanh)));
            return Ok(Some(value));
        }
        if let (Modf | Frexp, &[x, _], &[_, pointer]) = (number, operands, self.old.operands(op)) {
            let second = self.convert(self.place_of(pointer)?.ty)?;
            let [first, second] = self.build(|builder| split(builder, number, x, second));
            return self.store_to(pointer, second, Access::default()).map(|()| Some(first));
        }
        Ok(self.build(|builder| match *operands {
            [x] => unary(builder, number, x, ty),
            [x, y] => binary(builder, number, x, y, ty),
            [x, y, z] => ternary(builder, number, x, y, z),
            _ => None,
        }))
    }
}
