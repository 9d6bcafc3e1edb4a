//! The math dialect: the functions of a mathematical library, on scalars, and on vectors and tensors element by element.

mod ops;

pub use ops::op::*;

use super::Definition;
use crate::rules::Checked;
use crate::rules::shaped::require_same_sizes;
use crate::{OpDef, OpView};

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;

    fn check_alone(op: &OpView<'_>) -> Checked {
        if op.kind == FPowI { require_same_sizes(op, op.result, op.operand_type(1)) } else { Ok(()) }
    }
}
