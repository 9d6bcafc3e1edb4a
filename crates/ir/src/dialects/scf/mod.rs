//! The scf dialect: loops and branches as ops with regions, which pass values in and out as arguments and results.

pub mod attributes;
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
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;

    fn check_regions(op: &OpView<'_>) -> Checked {
        rules::check_regions(op)
    }

    custom_forms! {
        op::For => syntax::parse_for, syntax::print_for;
        op::If => syntax::parse_if, syntax::print_if;
        op::While => syntax::parse_while, syntax::print_while;
        op::IndexSwitch => syntax::parse_switch, syntax::print_switch;
        op::ExecuteRegion => syntax::parse_execute, syntax::print_execute;
        op::Parallel => syntax::parse_parallel, syntax::print_parallel;
        op::Reduce => syntax::parse_reduce, syntax::print_reduce;
    }
}
