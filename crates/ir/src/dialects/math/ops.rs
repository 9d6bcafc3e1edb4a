//! The op table of the math dialect.

use crate::arith::attributes::FAST_MATH;
use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;

const X: Arg = like_result("x");
const Y: Arg = like_result("y");
const Z: Arg = like_result("z");
const FLOAT_FORMAT: &str = " $*(? fastmath$fastmath?){} : type($result)";

const UNARY: &Shape = &format(&[X, FAST_MATH, giving(FLOAT_LIKE)], FLOAT_FORMAT);
const BINARY: &Shape = &format(&[X, Y, FAST_MATH, giving(FLOAT_LIKE)], FLOAT_FORMAT);
const TERNARY: &Shape = &format(&[X, Y, Z, FAST_MATH, giving(FLOAT_LIKE)], FLOAT_FORMAT);
const INT_UNARY: &Shape = &format(&[X, giving(INTEGER_LIKE)], " $x{} : type($result)");
const INT_BINARY: &Shape = &format(&[X, Y, giving(INTEGER_LIKE)], " $*{} : type($result)");
const CLAMP: &Shape =
    &format(&[X, Y, Z, FAST_MATH, giving(FLOAT_LIKE)], " $x to [$y, $z](? fastmath$fastmath?){} : type($result)");
const CLASSIFY: &Shape =
    &format(&[typed("x", FLOAT_LIKE), FAST_MATH, result(ALL).derived(Derivation::Boolean, "x")], " $x{} : type($x)");
const INT_POWER: &Shape = &format(
    &[typed("x", FLOAT_LIKE), typed("y", INTEGER_LIKE), FAST_MATH, result(ALL).same_as("x")],
    " $*(? fastmath$fastmath?){} : type($*)",
);
const SIN_AND_COS: &Shape = &format(
    &[typed("x", FLOAT_LIKE), FAST_MATH, result(ALL).named("sin").same_as("x"), result(ALL).named("cos").same_as("x")],
    " $x(? fastmath$fastmath?){} : type($x)",
);

ops! {
    dialect Math;
    AbsF = "math.absf", UNARY, [PURE];
    Acos = "math.acos", UNARY, [PURE];
    Acosh = "math.acosh", UNARY, [PURE];
    Asin = "math.asin", UNARY, [PURE];
    Asinh = "math.asinh", UNARY, [PURE];
    Atan = "math.atan", UNARY, [PURE];
    Atanh = "math.atanh", UNARY, [PURE];
    Cbrt = "math.cbrt", UNARY, [PURE];
    Ceil = "math.ceil", UNARY, [PURE];
    Cos = "math.cos", UNARY, [PURE];
    Cosh = "math.cosh", UNARY, [PURE];
    Erf = "math.erf", UNARY, [PURE];
    Erfc = "math.erfc", UNARY, [PURE];
    Exp = "math.exp", UNARY, [PURE];
    Exp2 = "math.exp2", UNARY, [PURE];
    ExpM1 = "math.expm1", UNARY, [PURE];
    Floor = "math.floor", UNARY, [PURE];
    Log = "math.log", UNARY, [PURE];
    Log10 = "math.log10", UNARY, [PURE];
    Log1p = "math.log1p", UNARY, [PURE];
    Log2 = "math.log2", UNARY, [PURE];
    Round = "math.round", UNARY, [PURE];
    RoundEven = "math.roundeven", UNARY, [PURE];
    Rsqrt = "math.rsqrt", UNARY, [PURE];
    Sin = "math.sin", UNARY, [PURE];
    Sinh = "math.sinh", UNARY, [PURE];
    Sqrt = "math.sqrt", UNARY, [PURE];
    Tan = "math.tan", UNARY, [PURE];
    Tanh = "math.tanh", UNARY, [PURE];
    Trunc = "math.trunc", UNARY, [PURE];
    Atan2 = "math.atan2", BINARY, [PURE];
    CopySign = "math.copysign", BINARY, [PURE];
    PowF = "math.powf", BINARY, [PURE];
    Fma = "math.fma", TERNARY, [PURE];
    ClampF = "math.clampf", CLAMP, [PURE];
    FPowI = "math.fpowi", INT_POWER, [PURE];
    SinCos = "math.sincos", SIN_AND_COS, [PURE NAMES_RESULTS];
    IsFinite = "math.isfinite", CLASSIFY, [PURE];
    IsInf = "math.isinf", CLASSIFY, [PURE];
    IsNaN = "math.isnan", CLASSIFY, [PURE];
    IsNormal = "math.isnormal", CLASSIFY, [PURE];
    AbsI = "math.absi", INT_UNARY, [PURE];
    CountLeadingZeros = "math.ctlz", INT_UNARY, [PURE];
    CountTrailingZeros = "math.cttz", INT_UNARY, [PURE];
    CtPop = "math.ctpop", INT_UNARY, [PURE];
    IPowI = "math.ipowi", INT_BINARY, [PURE];
}
