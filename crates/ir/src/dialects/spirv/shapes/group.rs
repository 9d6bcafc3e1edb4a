//! Group and subgroup operations, and mesh output.

use super::*;

const SCOPE: Arg = enumerant("execution_scope", EnumKind::Scope);
const OPERATION: Arg = enumerant("group_operation", EnumKind::GroupOperation);
const BALLOT: TypeClass = class!(VECTOR | LENGTH_4 | UNSIGNED);
const BALLOT32: TypeClass = class!(VECTOR | LENGTH_4 | I32);
const PREDICATE: Arg = operand("predicate", BOOL).fixed(Type::I1);
const LIKE_VALUE: Arg = result(ANY).same_as("value");

const fn reduction(class: TypeClass) -> ShapeOf<4> {
    format(
        &[SCOPE, OPERATION, operand("value", class), LIKE_VALUE],
        " $execution_scope $group_operation $*{} : type($*)",
    )
}

const fn clustered(class: TypeClass) -> ShapeOf<5> {
    format(
        &[SCOPE, OPERATION, operand("value", class), operand("cluster", INT).optional(), result(class)],
        " $execution_scope $group_operation $value(? cluster_size($cluster)?){} : type($*) -> type($result)",
    )
}

const fn exchange(value: TypeClass, lane: TypeClass) -> ShapeOf<4> {
    format(&[SCOPE, operand("value", value), operand("lane", lane), LIKE_VALUE], " $execution_scope $*{} : type($*)")
}

const fn query(value: TypeClass, answer: TypeClass) -> ShapeOf<3> {
    format(
        &[SCOPE, operand("value", value), result(answer)],
        " $execution_scope $value{} : type($value), type($result)",
    )
}

const fn vote(answer: TypeClass) -> ShapeOf<3> {
    format(&[SCOPE, PREDICATE, result(answer)], " $execution_scope $predicate{} : type($result)")
}

pub const GROUP_INT: &Shape = &reduction(INTS);
pub const GROUP_FLOAT: &Shape = &reduction(FLOATS);
pub const SUBGROUP_INT: &Shape = &clustered(INTS);
pub const SUBGROUP_FLOAT: &Shape = &clustered(FLOATS);
pub const SUBGROUP_BOOL: &Shape = &clustered(BOOLS);
pub const GROUP_BROADCAST: &Shape = &exchange(ANY, INTS);
pub const SUBGROUP_BROADCAST: &Shape = &exchange(ANY, INT);
pub const SUBGROUP_SHUFFLE: &Shape = &exchange(SCALARS, INT);
pub const ALL_EQUAL: &Shape = &query(SCALARS, BOOL);
pub const BALLOT_FIND: &Shape = &query(BALLOT, UNSIGNED);
pub const VOTE: &Shape = &vote(BOOL);
pub const SUBGROUP_BALLOT: &Shape = &vote(BALLOT);
pub const KHR_BALLOT: &Shape = &format(&[PREDICATE, result(BALLOT32)], " $predicate{} : type($result)");
pub const ELECT: &Shape = &format(&[SCOPE, result(BOOL)], " $execution_scope{} : type($result)");

pub const BALLOT_COUNT: &Shape = &format(
    &[SCOPE, OPERATION, operand("value", BALLOT32), result(UNSIGNED)],
    " $execution_scope $group_operation $value{} : type($value) -> type($result)",
);

pub const QUAD_SWAP: &Shape = &format(
    &[SCOPE, operand("value", SCALARS), operand("direction", UNSIGNED), LIKE_VALUE],
    " $execution_scope $value $direction{} : type($*)",
);

pub const ROTATE: &Shape = &format(
    &[
        SCOPE,
        operand("value", SCALARS),
        operand("delta", UNSIGNED),
        operand("cluster", UNSIGNED).optional(),
        LIKE_VALUE,
    ],
    " $execution_scope $value, $delta(?, cluster_size($cluster)?){} : type($*) -> type($result)",
);

const fn count(name: &'static str) -> Arg {
    operand(name, class!(SCALAR | I32))
}

pub const MESH_OUTPUTS: &Shape = &format(&[count("vertices"), count("primitives")], " $*{} : type($*)");
pub const MESH_TASKS: &Shape =
    &format(&[count("x"), count("y"), count("z"), operand("payload", POINTER).optional()], " $*{} : type($*)");
