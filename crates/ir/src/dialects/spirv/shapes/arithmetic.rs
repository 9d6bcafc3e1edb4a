//! Arithmetic, bits, comparisons, conversions, and the GLSL and OpenCL functions.

use super::*;

const INTS_OR_COOPERATIVE: TypeClass = INTS.union(TypeClass::COOPERATIVE);
const FLOATS_OR_COOPERATIVE: TypeClass = FLOATS.union(TypeClass::COOPERATIVE);
const CONVERTIBLE_FLOATS: TypeClass = FLOATS_OR_COOPERATIVE.union(class!(BF16 | F8));
const NARROW_FLOATS: TypeClass = class!(SCALAR_OR_VECTOR | F16 | F32);
const INT16S: TypeClass = class!(SCALAR_OR_VECTOR | I16 | SIGNED);
const FLOAT32S: TypeClass = class!(SCALAR_OR_VECTOR | F32);
pub const FLOAT_VECTOR: TypeClass = class!(ANY_VECTOR | FLOAT);
const MATRIX: TypeClass = class!(MATRIX | FLOAT | BF16);

const TYPE_LAST: &str = " $*{} : type($result)";
const FROM_AND_TO: &str = " $*{} : type($*) -> type($result)";

pub const fn like_result(name: &'static str, class: TypeClass) -> Arg {
    operand(name, class).same_as("result")
}

const fn negation(class: TypeClass) -> ShapeOf<2> {
    format(&[like_result("x", class), result(class)], TYPE_LAST)
}

const fn unary(class: TypeClass) -> ShapeOf<2> {
    format(&[like_result("x", class), result(class)], " $x : type($result){}")
}

pub const fn binary(class: TypeClass) -> ShapeOf<3> {
    format(&[like_result("x", class), like_result("y", class), result(class)], TYPE_LAST)
}

pub const fn ternary(class: TypeClass) -> ShapeOf<4> {
    format(&[like_result("x", class), like_result("y", class), like_result("z", class), result(class)], TYPE_LAST)
}

/// The syntax gives one type if all are the same, and a function type if not.
const fn loose_ternary(class: TypeClass) -> ShapeOf<4> {
    custom(&[operand("x", class), operand("y", class), operand("z", class), result(class)])
}

const fn predicate(class: TypeClass) -> ShapeOf<2> {
    format(&[operand("x", class), result(BOOLS).derived(Derivation::Boolean, "x")], " $x : type($x){}")
}

const fn comparison(class: TypeClass) -> ShapeOf<3> {
    let args = [operand("x", class), operand("y", class).same_as("x"), result(BOOLS).derived(Derivation::Boolean, "x")];
    format(&args, " $x, $y : type($x){}")
}

pub const fn cast(from: TypeClass, to: TypeClass) -> ShapeOf<2> {
    format(&[operand("x", from), result(to)], " $x{} : type($x) to type($result)")
}

pub const fn repack(from: TypeClass, to: TypeClass) -> ShapeOf<2> {
    format(&[operand("x", from), result(to)], "{} $x : type($x) -> type($result)")
}

pub const INT_NEGATION: &Shape = &negation(INTS_OR_COOPERATIVE);
pub const FLOAT_NEGATION: &Shape = &negation(FLOATS_OR_COOPERATIVE);
pub const INT_UNARY: &Shape = &unary(INTS);
pub const INT32_UNARY: &Shape = &unary(class!(SCALAR_OR_VECTOR | I32 | SIGNED));
pub const FLOAT_UNARY: &Shape = &unary(FLOATS);
pub const NARROW_FLOAT_UNARY: &Shape = &unary(NARROW_FLOATS);
pub const INT_ARITHMETIC: &Shape = &binary(INTS_OR_COOPERATIVE);
pub const FLOAT_ARITHMETIC: &Shape = &binary(FLOATS_OR_COOPERATIVE);
pub const INT_BINARY: &Shape = &binary(INTS);
pub const FLOAT_BINARY: &Shape = &binary(FLOATS);
pub const NARROW_FLOAT_BINARY: &Shape = &binary(NARROW_FLOATS);
pub const FLOAT_TERNARY: &Shape = &ternary(FLOATS);
pub const GL_INT_TERNARY: &Shape = &loose_ternary(INTS);
pub const GL_FLOAT_TERNARY: &Shape = &loose_ternary(FLOATS);
pub const BOOL_UNARY: &Shape = &predicate(BOOLS);
pub const FLOAT_PREDICATE: &Shape = &predicate(FLOATS);
pub const BOOL_BINARY: &Shape = &comparison(BOOLS);
pub const INT_COMPARISON: &Shape = &comparison(INTS);
pub const FLOAT_COMPARISON: &Shape = &comparison(FLOATS);

pub const FLOAT_TO_INT: &Shape = &cast(CONVERTIBLE_FLOATS, INTS_OR_COOPERATIVE);
pub const INT_TO_FLOAT: &Shape = &cast(INTS_OR_COOPERATIVE, CONVERTIBLE_FLOATS);
pub const INT_TO_INT: &Shape = &cast(INTS_OR_COOPERATIVE, INTS_OR_COOPERATIVE);
pub const FLOAT_TO_FLOAT: &Shape = &cast(CONVERTIBLE_FLOATS, CONVERTIBLE_FLOATS);
pub const BITCAST: &Shape = &cast(SCALARS.union(POINTER), SCALARS.union(POINTER));
pub const POINTER_TO_INT: &Shape = &cast(POINTER, INT);
pub const INT_TO_POINTER: &Shape = &cast(INT, POINTER);
pub const POINTER_TO_POINTER: &Shape = &cast(POINTER, POINTER);
pub const FROM_BF16: &Shape = &cast(INT16S, FLOAT32S);
pub const TO_BF16: &Shape = &cast(FLOAT32S, INT16S);
pub const TO_TF32: &Shape = &cast(FLOAT32S, FLOAT32S);

pub const PACK_2: &Shape = &repack(class!(VECTOR | LENGTH_2 | F32), INT32);
pub const PACK_4: &Shape = &repack(class!(VECTOR | LENGTH_4 | F32), INT32);
pub const UNPACK_2: &Shape = &repack(INT32, class!(VECTOR | LENGTH_2 | F32));
pub const UNPACK_4: &Shape = &repack(INT32, class!(VECTOR | LENGTH_4 | F32));
pub const FREXP: &Shape = &repack(FLOATS, TypeClass::STRUCT);

pub const WITH_CARRY: &Shape = &custom(&[operand("x", INTS), operand("y", INTS), result(TypeClass::STRUCT)]);

pub const SHIFT: &Shape =
    &format(&[operand("x", INTS), operand("y", INTS), result(INTS).same_as("x")], " $*{} : type($*)");

pub const BIT_FIELD_INSERT: &Shape = &format(
    &[
        like_result("base", INTS),
        like_result("insert", INTS),
        operand("offset", INT),
        operand("count", INT),
        result(INTS),
    ],
    " $*{} : type($result), type($offset), type($count)",
);

pub const BIT_FIELD_EXTRACT: &Shape = &format(
    &[operand("base", INTS), operand("offset", INT), operand("count", INT), result(INTS).same_as("base")],
    " $*{} : type($*)",
);

pub const SELECT: &Shape = &format(
    &[operand("condition", BOOLS), like_result("x", ANY), like_result("y", ANY), result(ANY)],
    " $*{} : type($condition), type($result)",
);

pub const DOT: &Shape = &format(
    &[
        operand("x", FLOAT_VECTOR.union(TypeClass::BF16)),
        operand("y", ANY).same_as("x"),
        result(FLOAT.union(TypeClass::BF16)),
    ],
    " $*{} : type($x) -> type($result)",
);

const PACKED: Arg = enumerant("format", EnumKind::PackedVectorFormat).optional();
const INT_DOT_FORMAT: &str = " $*(?, $format?){} : type($x) -> type($result)";

pub const INT_DOT: &Shape =
    &format(&[operand("x", INTS), operand("y", INTS).same_as("x"), PACKED, result(INT)], INT_DOT_FORMAT);

pub const INT_DOT_ACCUMULATE: &Shape = &format(
    &[operand("x", INTS), operand("y", INTS).same_as("x"), like_result("accumulator", INT), PACKED, result(INT)],
    INT_DOT_FORMAT,
);

const SHORT_VECTOR: TypeClass = FLOAT_VECTOR.difference(TypeClass::LENGTH_8_OR_16);

pub const VECTOR_TIMES_SCALAR: &Shape = &format(
    &[operand("vector", SHORT_VECTOR), operand("scalar", FLOAT), result(SHORT_VECTOR)],
    " $*{} : (type($*)) -> type($result)",
);

pub const MATRIX_TIMES_SCALAR: &Shape = &format(
    &[operand("matrix", MATRIX.union(TypeClass::COOPERATIVE)), operand("scalar", FLOAT), result(ANY).same_as("matrix")],
    " $*{} : type($*)",
);

pub const MATRIX_TIMES_VECTOR: &Shape =
    &format(&[operand("matrix", MATRIX), operand("vector", FLOAT_VECTOR), result(FLOAT_VECTOR)], FROM_AND_TO);
pub const VECTOR_TIMES_MATRIX: &Shape =
    &format(&[operand("vector", FLOAT_VECTOR), operand("matrix", MATRIX), result(FLOAT_VECTOR)], FROM_AND_TO);
pub const MATRIX_TIMES_MATRIX: &Shape =
    &format(&[operand("x", MATRIX), operand("y", MATRIX), result(MATRIX)], FROM_AND_TO);
pub const TRANSPOSE: &Shape = &format(&[operand("matrix", MATRIX), result(MATRIX)], FROM_AND_TO);

const SCALAR_OF_X: Arg = result(FLOAT).derived(Derivation::Scalar, "x");

pub const LENGTH: &Shape = &format(&[operand("x", FLOATS), SCALAR_OF_X], FROM_AND_TO);
pub const DISTANCE: &Shape =
    &format(&[operand("x", FLOATS), operand("y", FLOATS).same_as("x"), SCALAR_OF_X], FROM_AND_TO);

pub const MIX: &Shape = &format(
    &[like_result("x", FLOATS), like_result("y", FLOATS), like_result("a", FLOATS), result(FLOATS)],
    "{} $x : type($x), $y : type($y), $a : type($a) -> type($result)",
);

pub const LDEXP: &Shape = &format(
    &[like_result("x", FLOATS), operand("exp", INTS), result(FLOATS)],
    "{} $x : type($x), $exp : type($exp) -> type($result)",
);

pub const PRINTF: &Shape = &format(
    &[operand("text", POINTER), operand("arguments", ANY).many(), result(INT)],
    " $text(? $arguments?){} : type($*) -> type($result)",
);

pub const ASSUME: &Shape = &format(&[operand("condition", BOOL).fixed(Type::I1)], " $condition{}");
