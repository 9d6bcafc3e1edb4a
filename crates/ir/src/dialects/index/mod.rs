//! The index dialect: arithmetic on `index`, whose width the target decides.

pub mod attributes;
mod ops;

pub use ops::op::*;

use super::Definition;
use crate::define::EnumerationDef;
use crate::rules::{Checked, require};
use crate::syntax::result_names::push_number;
use crate::{OpDef, OpView, Type, TypeKind, names};

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;
    const ENUMERATIONS: &[EnumerationDef] = attributes::ENUMERATIONS;

    fn check_alone(op: &OpView<'_>) -> Checked {
        if op.kind != CastS && op.kind != CastU {
            return Ok(());
        }
        let (from, to) = (op.operand_type(0), op.result);
        let goes = |index, integer| index == Type::INDEX && matches!(op.context[integer], TypeKind::Int { .. });
        require(
            goes(from, to) || goes(to, from),
            "one of {} and {} must be index, and the other an integer",
            &[from, to],
        )
    }

    fn name_result(op: &OpView<'_>, _: usize, out: &mut Vec<u8>) -> Option<()> {
        let value = op.attr(names::VALUE)?;
        match (value.as_bool(), op.context.int_value(value)?) {
            (Some(truth), _) => out.extend_from_slice(if truth { b"true" } else { b"false" }),
            (None, number) => {
                out.extend_from_slice(b"idx");
                push_number(out, number);
            }
        }
        Some(())
    }
}
