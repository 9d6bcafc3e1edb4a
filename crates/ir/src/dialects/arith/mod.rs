//! The arith dialect: arithmetic on builtin scalars, vectors and tensors.

mod ops;
mod rules;
mod syntax;

pub use ops::op::*;

use super::Definition;
use crate::rules::Checked;
use crate::syntax::custom_forms;
use crate::{OpDef, OpView};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;

    fn check_alone(op: &OpView<'_>) -> Checked {
        rules::check(op)
    }

    fn name_result(op: &OpView<'_>, _: usize, out: &mut Vec<u8>) -> Option<()> {
        syntax::name_constant(op, out)
    }

    custom_forms! {
        op::Constant => syntax::parse_constant, syntax::print_constant;
    }
}
