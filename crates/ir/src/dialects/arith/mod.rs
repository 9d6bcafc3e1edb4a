//! The arith dialect: arithmetic on builtin scalars, and on vectors and tensors element by element.

pub mod attributes;
mod ops;
mod rules;
mod syntax;

pub use ops::op::*;

use super::Definition;
use crate::define::EnumerationDef;
use crate::rules::Checked;
use crate::syntax::{custom_forms, result_names};
use crate::{OpDef, OpView};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;
    const ENUMERATIONS: &[EnumerationDef] = attributes::ENUMERATIONS;

    #[inline]
    fn check_alone(op: &OpView<'_>) -> Checked {
        rules::check(op)
    }

    fn name_result(op: &OpView<'_>, index: usize, out: &mut Vec<u8>) -> Option<()> {
        if op.kind == op::Constant {
            syntax::name_constant(op, out)
        } else {
            result_names::push_declared(op, index, out)
        }
    }

    custom_forms! {
        op::Constant => syntax::parse_constant, syntax::print_constant;
        op::Select => syntax::parse_select, syntax::print_select;
    }
}
