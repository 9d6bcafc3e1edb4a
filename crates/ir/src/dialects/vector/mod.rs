//! The vector dialect: vectors of any rank, moves of their elements, reductions, and transfers to and from memory.

pub mod attributes;
mod memory;
mod ops;
mod rules;
mod syntax;

pub use memory::Transfer;
pub use ops::op::*;

use super::Definition;
use crate::define::EnumerationDef;
use crate::rules::Checked;
use crate::syntax::custom_forms;
use crate::{OpDef, OpView, Str};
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

    fn hides_attr(op: &OpView<'_>, name: Str) -> bool {
        name == attributes::PERMUTATION_MAP && syntax::has_default_map(op)
    }

    custom_forms! {
        op::TransferRead | op::TransferWrite => syntax::parse_transfer, syntax::print_transfer;
        op::Contract => syntax::parse_contract, syntax::print_contract;
        op::OuterProduct => syntax::parse_outer_product, syntax::print_outer_product;
    }
}
