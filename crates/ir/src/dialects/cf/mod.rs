//! The cf dialect: branches between blocks, with no structure.

pub mod attributes;
mod ops;

pub use ops::op::*;

use super::Definition;
use crate::rules::{Checked, require};
use crate::syntax::{OpState, Parsed, Reader, Writer, custom_forms, switch};
use crate::{OpDef, OpView, names};
use attributes::CASE_VALUES;
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;

    fn check_alone(op: &OpView<'_>) -> Checked {
        match op.kind {
            op::CondBranch if op.attr(names::BRANCH_WEIGHTS).is_some() => {
                let weights = op.integers(names::BRANCH_WEIGHTS);
                require(weights.len() == 2, "there must be a weight for each of the two targets", &[])?;
                require(weights[..] != [0, 0], "one of the weights must be above zero", &[])
            }
            op::Switch => {
                let values = op.attr(CASE_VALUES).and_then(|values| op.context.type_of_attr(values));
                let is_typed = values.is_none_or(|values| op.context.scalar_of(values) == op.operand_type(0));
                require(is_typed, "the cases must be of {}", &[op.operand_type(0)])?;
                let cases = values.and_then(|values| op.context.element_count(values)).unwrap_or(0);
                let is_whole = op.body.successors(op.id).len() as u64 == 1 + cases;
                require(is_whole, "there must be a default, and a target for each case", &[])
            }
            _ => Ok(()),
        }
    }

    custom_forms! {
        op::Switch => parse_switch, print_switch;
    }
}

fn parse_switch<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    switch::parse(reader, state, CASE_VALUES)
}

fn print_switch(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    switch::print(out, op, CASE_VALUES)
}
