//! The op table of the complex dialect.

use crate::arith::attributes::FAST_MATH;
use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;
use crate::{Context, TypeKind};

/// The type of the real and the imaginary part.
pub(super) fn part_of(context: &Context, ty: Type) -> Option<Type> {
    if let TypeKind::Complex(part) = context[ty] { Some(part) } else { None }
}

type_tests! {
    Complex;
    COMPLEX = "a complex number of floats",
        |context, ty| part_of(context, ty).is_some_and(|part| is_float(context, part));
    ANY_COMPLEX = "a complex number", |context, ty| part_of(context, ty).is_some();
}

const PART: Derivation = Derivation::By(part_of);
const FORMAT: &str = " $*(? fastmath$fastmath?){} : type($result)";

const UNARY: &Shape = &format(&[like_result("x"), FAST_MATH, giving(COMPLEX)], FORMAT);
const BINARY: &Shape = &format(&[like_result("x"), like_result("y"), FAST_MATH, giving(COMPLEX)], FORMAT);
const TO_REAL: &Shape = &format(
    &[typed("x", COMPLEX), FAST_MATH, result(ALL).derived(PART, "x")],
    " $x(? fastmath$fastmath?){} : type($x)",
);
const COMPARE: &Shape =
    &format(&[typed("x", COMPLEX), operand("y", ALL).same_as("x"), result(ALL).fixed(Type::I1)], " $*{} : type($x)");
const CREATE: &Shape = &format(
    &[operand("real", ALL).derived(PART, "result"), operand("imaginary", ALL).derived(PART, "result"), giving(COMPLEX)],
    " $*{} : type($result)",
);
const CONSTANT: &Shape = &format(&[attr("value", AttrClass::Array), giving(ANY_COMPLEX)], " $value{} : type($result)");
const INT_POWER: &Shape = &format(
    &[
        like_result("x"),
        typed("y", INTEGER),
        case("fastmath", crate::Enumeration::FastMath).optional(),
        giving(COMPLEX),
    ],
    " $*(? fastmath$fastmath?){} : type($result), type($y)",
);

ops! {
    dialect Complex;
    Constant = "complex.constant", CONSTANT, [PURE CONSTANT NAMES_RESULTS];
    Create = "complex.create", CREATE, [PURE];
    Bitcast = "complex.bitcast", &format(&[operand("source", ALL), result(ALL)], CAST_FORMAT), [PURE];
    PowI = "complex.powi", INT_POWER, [PURE];
    Re = "complex.re", TO_REAL, [PURE];
    Im = "complex.im", TO_REAL, [PURE];
    Abs = "complex.abs", TO_REAL, [PURE];
    Angle = "complex.angle", TO_REAL, [PURE];
    Equal = "complex.eq", COMPARE, [PURE];
    NotEqual = "complex.neq", COMPARE, [PURE];
    Add = "complex.add", BINARY, [PURE];
    Sub = "complex.sub", BINARY, [PURE];
    Mul = "complex.mul", BINARY, [PURE];
    Div = "complex.div", BINARY, [PURE];
    Atan2 = "complex.atan2", BINARY, [PURE];
    Pow = "complex.pow", BINARY, [PURE];
    Conj = "complex.conj", UNARY, [PURE];
    Cos = "complex.cos", UNARY, [PURE];
    Exp = "complex.exp", UNARY, [PURE];
    Expm1 = "complex.expm1", UNARY, [PURE];
    Log = "complex.log", UNARY, [PURE];
    Log1p = "complex.log1p", UNARY, [PURE];
    Neg = "complex.neg", UNARY, [PURE];
    Rsqrt = "complex.rsqrt", UNARY, [PURE];
    Sign = "complex.sign", UNARY, [PURE];
    Sin = "complex.sin", UNARY, [PURE];
    Sqrt = "complex.sqrt", UNARY, [PURE];
    Tan = "complex.tan", UNARY, [PURE];
    Tanh = "complex.tanh", UNARY, [PURE];
}
