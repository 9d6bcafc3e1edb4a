//! The builtin dialect: the module that holds everything, and the cast that stands between two halves of a conversion.
//!
//! Its types and attributes are a part of MLIR's grammar, so the `text` crate reads and prints them itself.

pub mod affine;
mod attributes;
mod ops;
pub mod shaped;
pub mod type_tests;

pub use ops::op::*;

use super::Definition;
use crate::define::RecordDef;
use crate::rules::{Checked, Surroundings, require};
use crate::syntax::{OpState, Parsed, Reader, Writer, custom_forms, module, pieces};
use crate::{NamedAttr, OpDef, OpView, names};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const TYPE_TESTS: &[crate::define::TypeTestDef] = type_tests::TYPE_TESTS;
    const RECORDS: &[RecordDef] = attributes::RECORDS;
    const IS_COMPLETE: bool = true;

    fn check_in_place(op: &OpView<'_>, _: &mut Surroundings<'_>) -> Checked {
        let is_bare = |entry: &NamedAttr| {
            ![names::SYM_NAME, names::SYM_VISIBILITY].contains(&entry.name)
                && !op.context.bytes(entry.name).contains(&b'.')
        };
        let has_bare = op.kind == Module && op.body.attrs(op.id).iter().any(is_bare);
        require(!has_bare, "the name of each attribute needs the prefix of a dialect", &[])
    }

    custom_forms! {
        op::Module => parse_module, print_module;
    }
}

fn parse_module<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    module::parse_name(reader, state)?;
    pieces::parse_properties(reader, state)?;
    module::parse_attrs_and_body(reader, state)
}

fn print_module(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let mut placed = module::print_name(out, op)?;
    if out.is_mlir24() {
        pieces::print_properties(out, op, &[names::SYM_VISIBILITY]);
        placed.push(names::SYM_VISIBILITY);
    }
    module::print_attrs_and_body(out, op, &placed);
    Some(())
}
