//! The op table of the arith dialect.

use super::attributes::FAST_MATH;
use crate::builtin::type_tests::*;
use crate::define::prelude::*;
use crate::define::{Enumeration, ops};

const OVERFLOW: Arg = case("overflowFlags", Enumeration::Overflow).defaulting(Attr::case(Enumeration::Overflow, 0));
const GIVEN_FAST_MATH: Arg = case("fastmath", Enumeration::FastMath).optional();
const ROUNDING: Arg = case("roundingmode", Enumeration::Rounding).optional();
const LEFT: Arg = like_result("lhs");
const RIGHT: Arg = like_result("rhs");
const TRUTH: Arg = result(ALL).derived(Derivation::Boolean, "lhs");
const SAME_AS_LEFT: Arg = operand("rhs", ALL).same_as("lhs");

const INT: &Shape = &format(&[LEFT, RIGHT, giving(INTEGER_LIKE)], " $lhs, $rhs{} : type($result)");
const WRAPPING: &Shape =
    &format(&[LEFT, RIGHT, OVERFLOW, giving(INTEGER_LIKE)], " $lhs, $rhs(? overflow$overflowFlags?){} : type($result)");
const EXACT: &Shape =
    &format(&[LEFT, RIGHT, flag("isExact"), giving(INTEGER_LIKE)], " $lhs, $rhs(? exact$isExact?){} : type($result)");
const FLOAT: &Shape =
    &format(&[LEFT, RIGHT, FAST_MATH, giving(FLOAT_LIKE)], " $lhs, $rhs(? fastmath$fastmath?){} : type($result)");
const NEGATE: &Shape =
    &format(&[like_result("x"), FAST_MATH, giving(FLOAT_LIKE)], " $x(? fastmath$fastmath?){} : type($result)");

const WITH_CARRY: &Shape = &format(
    &[
        operand("lhs", ALL).same_as("sum"),
        operand("rhs", ALL).same_as("sum"),
        giving(INTEGER_LIKE).named("sum"),
        result(ALL).named("overflow").derived(Derivation::Boolean, "sum"),
    ],
    " $lhs, $rhs{} : type($sum), type($overflow)",
);
const WIDE_PRODUCT: &Shape = &format(
    &[
        typed("lhs", INTEGER_LIKE),
        SAME_AS_LEFT,
        result(ALL).named("low").same_as("lhs"),
        result(ALL).named("high").same_as("lhs"),
    ],
    " $lhs, $rhs{} : type($lhs)",
);

const COMPARE_INTS: &Shape = &format(
    &[case("predicate", Enumeration::IntegerPredicate), typed("lhs", INTEGER_LIKE), SAME_AS_LEFT, TRUTH],
    " $predicate, $lhs, $rhs{} : type($lhs)",
);
const COMPARE_FLOATS: &Shape = &format(
    &[case("predicate", Enumeration::FloatPredicate), typed("lhs", FLOAT_LIKE), SAME_AS_LEFT, FAST_MATH, TRUTH],
    " $predicate, $lhs, $rhs(? fastmath$fastmath?){} : type($lhs)",
);
const SELECT: &Shape =
    &custom(&[typed("condition", BOOL_LIKE), like_result("true"), like_result("false"), result(ALL)]);

const fn cast(from: TypeTest, to: TypeTest) -> ShapeOf<2> {
    format(&[typed("source", from), giving(to)], CAST_FORMAT)
}

const EXTEND_INT: &Shape = &cast(FIXED_INTEGER_LIKE, FIXED_INTEGER_LIKE);
const TO_FLOAT: &Shape = &cast(FIXED_INTEGER_LIKE, FLOAT_LIKE);
const FROM_FLOAT: &Shape = &cast(FLOAT_LIKE, FIXED_INTEGER_LIKE);
/// These take memrefs too. Their rules say the rest.
const ANY_CAST: &Shape = &format(&[operand("source", ALL), result(ALL)], CAST_FORMAT);

const TRUNCATE_INT: &Shape = &format(
    &[typed("source", FIXED_INTEGER_LIKE), OVERFLOW, giving(FIXED_INTEGER_LIKE)],
    " $source(? overflow$overflowFlags?){} : type($source) to type($result)",
);
const EXTEND_FLOAT: &Shape = &format(
    &[typed("source", FLOAT_LIKE), GIVEN_FAST_MATH, giving(FLOAT_LIKE)],
    " $source(? fastmath$fastmath?){} : type($source) to type($result)",
);
const TRUNCATE_FLOAT: &Shape = &format(
    &[typed("source", FLOAT_LIKE), ROUNDING, GIVEN_FAST_MATH, giving(FLOAT_LIKE)],
    " $source(? $roundingmode?)(? fastmath$fastmath?){} : type($source) to type($result)",
);
const SCALING_EXTEND: &Shape = &format(
    &[typed("source", FLOAT_LIKE), typed("scale", FLOAT_LIKE), GIVEN_FAST_MATH, giving(FLOAT_LIKE)],
    " $*(? fastmath$fastmath?){} : type($*) to type($result)",
);
const SCALING_TRUNCATE: &Shape = &format(
    &[typed("source", FLOAT_LIKE), typed("scale", FLOAT_LIKE), ROUNDING, GIVEN_FAST_MATH, giving(FLOAT_LIKE)],
    " $*(? $roundingmode?)(? fastmath$fastmath?){} : type($*) to type($result)",
);

ops! {
    dialect Arith;
    Constant = "arith.constant", &custom(&[VALUE, result(ALL)]), [PURE CONSTANT NAMES_RESULTS];
    Select = "arith.select", SELECT, [PURE];

    AddI = "arith.addi", WRAPPING, [PURE COMMUTATIVE];
    SubI = "arith.subi", WRAPPING, [PURE];
    MulI = "arith.muli", WRAPPING, [PURE COMMUTATIVE];
    ShLI = "arith.shli", WRAPPING, [PURE];
    DivSI = "arith.divsi", EXACT, [PURE];
    DivUI = "arith.divui", EXACT, [PURE];
    ShRSI = "arith.shrsi", EXACT, [PURE];
    ShRUI = "arith.shrui", EXACT, [PURE];
    CeilDivSI = "arith.ceildivsi", INT, [PURE];
    CeilDivUI = "arith.ceildivui", INT, [PURE];
    FloorDivSI = "arith.floordivsi", INT, [PURE];
    RemSI = "arith.remsi", INT, [PURE];
    RemUI = "arith.remui", INT, [PURE];
    AndI = "arith.andi", INT, [PURE COMMUTATIVE];
    OrI = "arith.ori", INT, [PURE COMMUTATIVE];
    XOrI = "arith.xori", INT, [PURE COMMUTATIVE];
    MaxSI = "arith.maxsi", INT, [PURE COMMUTATIVE];
    MaxUI = "arith.maxui", INT, [PURE COMMUTATIVE];
    MinSI = "arith.minsi", INT, [PURE COMMUTATIVE];
    MinUI = "arith.minui", INT, [PURE COMMUTATIVE];
    AddUIExtended = "arith.addui_extended", WITH_CARRY, [PURE COMMUTATIVE NAMES_RESULTS];
    MulSIExtended = "arith.mulsi_extended", WIDE_PRODUCT, [PURE COMMUTATIVE NAMES_RESULTS];
    MulUIExtended = "arith.mului_extended", WIDE_PRODUCT, [PURE COMMUTATIVE NAMES_RESULTS];
    CmpI = "arith.cmpi", COMPARE_INTS, [PURE];

    AddF = "arith.addf", FLOAT, [PURE COMMUTATIVE];
    SubF = "arith.subf", FLOAT, [PURE];
    MulF = "arith.mulf", FLOAT, [PURE COMMUTATIVE];
    DivF = "arith.divf", FLOAT, [PURE];
    RemF = "arith.remf", FLOAT, [PURE];
    MaximumF = "arith.maximumf", FLOAT, [PURE COMMUTATIVE];
    MinimumF = "arith.minimumf", FLOAT, [PURE COMMUTATIVE];
    MaxNumF = "arith.maxnumf", FLOAT, [PURE COMMUTATIVE];
    MinNumF = "arith.minnumf", FLOAT, [PURE COMMUTATIVE];
    NegF = "arith.negf", NEGATE, [PURE];
    CmpF = "arith.cmpf", COMPARE_FLOATS, [PURE];

    ExtSI = "arith.extsi", EXTEND_INT, [PURE];
    ExtUI = "arith.extui", EXTEND_INT, [PURE];
    TruncI = "arith.trunci", TRUNCATE_INT, [PURE];
    ExtF = "arith.extf", EXTEND_FLOAT, [PURE];
    TruncF = "arith.truncf", TRUNCATE_FLOAT, [PURE];
    ScalingExtF = "arith.scaling_extf", SCALING_EXTEND, [PURE];
    ScalingTruncF = "arith.scaling_truncf", SCALING_TRUNCATE, [PURE];
    SIToFP = "arith.sitofp", TO_FLOAT, [PURE];
    UIToFP = "arith.uitofp", TO_FLOAT, [PURE];
    FPToSI = "arith.fptosi", FROM_FLOAT, [PURE];
    FPToUI = "arith.fptoui", FROM_FLOAT, [PURE];
    IndexCast = "arith.index_cast", ANY_CAST, [PURE];
    IndexCastUI = "arith.index_castui", ANY_CAST, [PURE];
    Bitcast = "arith.bitcast", ANY_CAST, [PURE];
}
