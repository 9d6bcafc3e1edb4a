//! The memref dialect: buffers with a shape and a layout, views of them, and loads, stores and atomics.

pub mod attributes;
mod ops;
mod rules;
mod syntax;
mod views;

pub use ops::op::*;
pub use views::dropped_dimensions;

use super::Definition;
use crate::rules::{Checked, Surroundings};
use crate::syntax::{custom_forms, result_names};
use crate::{OpDef, OpView, Str};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;

    #[inline]
    fn check_alone(op: &OpView<'_>) -> Checked {
        rules::check(op)
    }

    fn check_in_place(op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
        rules::check_in_place(op, around)
    }

    fn check_regions(op: &OpView<'_>) -> Checked {
        rules::check_regions(op)
    }

    fn name_result(op: &OpView<'_>, index: usize, out: &mut Vec<u8>) -> Option<()> {
        // The sizes and the strides are one group of results in the table, and two in the text.
        if op.kind == op::ExtractStridedMetadata && index == 1 + op.result_types().len() / 2 && index > 2 {
            out.extend_from_slice(b"strides");
            return Some(());
        }
        result_names::push_declared(op, index, out)
    }

    fn hides_attr(op: &OpView<'_>, name: Str) -> bool {
        op.kind == op::Transpose && name == attributes::PERMUTATION
    }

    custom_forms! {
        op::Global => syntax::parse_global, syntax::print_global;
        op::GenericAtomicRmw => syntax::parse_generic_atomic, syntax::print_generic_atomic;
        op::AllocaScope => syntax::parse_scope, syntax::print_scope;
        op::Transpose => syntax::parse_transpose, syntax::print_transpose;
    }
}
