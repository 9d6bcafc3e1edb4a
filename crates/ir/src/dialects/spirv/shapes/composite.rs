//! Building and taking apart vectors and other composites, and cooperative matrices.

use super::*;

const COMPOSITE: TypeClass = TypeClass::COMPOSITE;
const VECTOR: TypeClass = class!(ANY_VECTOR | ANY_ELEMENT);
const INDICES: Arg = attr("indices", AttrClass::I32Array);

pub const CONSTRUCT: &Shape = &format(
    &[operand("constituents", ANY).many(), result(COMPOSITE)],
    "(? $constituents?){} : (type($*)) -> type($result)",
);
pub const EXTRACT: &Shape = &custom(&[operand("composite", COMPOSITE), INDICES, result(ANY)]);
pub const INSERT: &Shape =
    &custom(&[operand("object", ANY), operand("composite", COMPOSITE), INDICES, result(COMPOSITE)]);

pub const EXTRACT_DYNAMIC: &Shape = &format(
    &[operand("vector", VECTOR), operand("index", INT), result(ANY).derived(Derivation::Scalar, "vector")],
    " $vector[$index]{} : type($*)",
);

pub const INSERT_DYNAMIC: &Shape = &format(
    &[
        operand("vector", VECTOR),
        operand("component", ANY).derived(Derivation::Scalar, "vector"),
        operand("index", INT),
        result(VECTOR).same_as("vector"),
    ],
    " $component, $vector[$index]{} : type($vector), type($index)",
);

pub const SHUFFLE: &Shape = &format(
    &[operand("x", VECTOR), operand("y", VECTOR), attr("components", AttrClass::I32Array), result(VECTOR)],
    "{} $components $x, $y : type($*) -> type($result)",
);

pub const COOPERATIVE_LENGTH: &Shape = &format(
    &[attr("cooperative_matrix_type", AttrClass::Type), result(INT32).fixed(Type::I32)],
    "{} : $cooperative_matrix_type",
);

const LAYOUT: Arg = enumerant("matrix_layout", EnumKind::CooperativeMatrixLayout);
const ACCESS: Arg = enumerant("memory_operand", EnumKind::MemoryAccess).optional();

pub const COOPERATIVE_LOAD: &Shape = &format(
    &[operand("pointer", POINTER), LAYOUT, operand("stride", INT), ACCESS, ALIGNMENT, result(COOPERATIVE)],
    " $*, $matrix_layout(?, $memory_operand?)(?, $alignment?){} : type($*) -> type($result)",
);

pub const COOPERATIVE_STORE: &Shape = &format(
    &[operand("pointer", POINTER), operand("object", COOPERATIVE), LAYOUT, operand("stride", INT), ACCESS, ALIGNMENT],
    " $*, $matrix_layout(?, $memory_operand?)(?, $alignment?){} : type($*)",
);

pub const COOPERATIVE_MUL_ADD: &Shape = &format(
    &[
        operand("a", COOPERATIVE),
        operand("b", COOPERATIVE),
        operand("c", COOPERATIVE),
        enumerant("matrix_operands", EnumKind::CooperativeMatrixOperands).optional(),
        result(COOPERATIVE).same_as("c"),
    ],
    " $*(?, $matrix_operands?){} : type($a), type($b) -> type($c)",
);
