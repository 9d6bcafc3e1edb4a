//! The ops of the tensor dialect that make, change and read a tensor element by element.

mod ops;

pub use ops::op::*;

use super::Definition;
use crate::rules::shaped::{require_dynamic_sizes, require_indices, require_same_element, require_same_sizes};
use crate::rules::{Checked, require};
use crate::{OpDef, OpView};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;

    fn check_alone(op: &OpView<'_>) -> Checked {
        let count = op.operands.len();
        match op.kind {
            op::Extract => require_indices(op, op.operand_type(0), count - 1),
            op::Insert => require_indices(op, op.result, count - 2),
            op::Empty => require_dynamic_sizes(op, op.result, count),
            op::Splat => require_dynamic_sizes(op, op.result, count - 1),
            op::FromElements => {
                let is_whole = op.context.element_count(op.result) == Some(count as u64);
                require(is_whole, "there must be an operand for each element of {}", &[op.result])
            }
            op::Cast => {
                require_same_element(op, op.operand_type(0), op.result)?;
                require_same_sizes(op, op.operand_type(0), op.result)
            }
            _ => Ok(()),
        }
    }
}
