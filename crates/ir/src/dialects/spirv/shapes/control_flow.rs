//! Branches, calls, returns, and structured control flow. The operands of a shape are the op's own:
//! the arguments of successors are not among them.

use super::*;
use crate::syntax::function::CALL_FORMAT;

const SELECTION_CONTROL: Arg = enumerant("selection_control", EnumKind::SelectionControl);
const LOOP_CONTROL: Arg = enumerant("loop_control", EnumKind::LoopControl);

pub const BRANCH_CONDITIONAL: &Shape =
    &custom(&[operand("condition", BOOL), attr("branch_weights", AttrClass::I32Array).optional()])
        .with_successors(Some(2));

/// The default is the first successor. The literals are a dense vector with an element for each of the others.
pub const SWITCH: &Shape =
    &custom(&[operand("selector", INT.union(TypeClass::GRAMMAR)), attr("literals", AttrClass::Dense).optional()])
        .with_successors(None);

pub const RETURN_VALUE: &Shape = &format(&[operand("value", ANY)], " $value{} : type($value)");

pub const CALL: &Shape = &format(
    &[
        attr("callee", AttrClass::Symbol),
        operand("arguments", ANY).many(),
        ARG_ATTRS,
        RES_ATTRS,
        result(ANY).optional(),
    ],
    CALL_FORMAT,
);

pub const SELECTION: &Shape = &custom(&[SELECTION_CONTROL, result(ALL).many()]).with_regions(Some(1));
pub const LOOP: &Shape = &custom(&[LOOP_CONTROL, result(ALL).many()]).with_regions(Some(1));
pub const YIELD: &Shape = &format(&[operand("value", ALL)], "{} $value : type($value)");

/// The operands become the arguments of the block that the exit leads to.
pub const EXIT: &Shape = &generic(&[VALUES]);
pub const MARKER: &Shape = &generic(&[]);
/// Its attributes name and decorate the block argument that is its operand.
pub const DECORATE: &Shape = &generic(&[operand("argument", ANY)]);

/// Control passes to the first successor. The second names the merge block, and is no edge.
pub const SELECTION_MERGE: &Shape = &generic(&[SELECTION_CONTROL]).with_successors(Some(2));
/// As above; the third successor names the continue target.
pub const LOOP_MERGE: &Shape = &generic(&[LOOP_CONTROL]).with_successors(Some(3));
