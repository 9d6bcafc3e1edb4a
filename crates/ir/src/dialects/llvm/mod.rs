//! The llvm dialect: LLVM's instructions as ops, which SPIR-V is lowered to.
//!
//! It has the part of MLIR's dialect that a lowering of shaders and of the code that launches them needs. Integers,
//! floats and vectors are the builtin types, and [`Form`] tells the dialect's own. A type that it lacks, such as a named
//! struct, passes as text with `--allow-unregistered-dialect`, and no rule looks into it.

mod attributes;
pub mod names;
mod operands;
mod ops;
mod rules;
mod syntax;
mod types;

pub use attributes::{AtomicOperation, FloatPredicate, IntPredicate, Linkage, Ordering, convention};
pub use operands::{DYNAMIC_INDEX, Index, indices, switch_cases};
pub use ops::op::*;
pub use types::{Form, Signature, array_type, function_type, pointer_type, struct_type};

use super::Definition;
use crate::define::{EnumerationDef, RecordDef, TypeDef};
use crate::rules::{Checked, Surroundings};
use crate::syntax::{OpState, Parsed, Reader, Writer, custom_forms};
use crate::{Attr, Context, OpDef, OpView, Type};
use ops::op;
use syntax::{instructions, symbols};

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const TYPE_TESTS: &[crate::define::TypeTestDef] = ops::TYPE_TESTS;
    const ATTRIBUTE_NAMES: &[&str] = names::ATTRIBUTE_NAMES;
    const RECORDS: &[RecordDef] = attributes::RECORDS;
    const TYPES: &[TypeDef] = types::TYPES;
    const ENUMERATIONS: &[EnumerationDef] = attributes::ENUMERATIONS;

    fn check_alone(op: &OpView<'_>) -> Checked {
        rules::check_alone(op)
    }

    fn check_in_place(op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
        rules::check_in_place(op, around)
    }

    custom_forms! {
        op::Func => symbols::parse_function, symbols::print_function;
        op::Global => symbols::parse_global, symbols::print_global;
        op::Call => symbols::parse_call, symbols::print_call;
        op::GetElementPtr => instructions::parse_address, instructions::print_address;
        op::InsertValue => instructions::parse_insert_value, instructions::print_insert_value;
        op::Switch => instructions::parse_switch, instructions::print_switch;
    }

    fn finish_generic_op(context: &Context, state: &mut OpState) {
        symbols::add_implied_attrs(context, state);
    }

    fn parse_type<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
        syntax::types::parse(reader, mnemonic).transpose()
    }

    fn print_type(out: &mut impl Writer, context: &Context, ty: Type) {
        syntax::types::print(out.put("!llvm."), context, ty);
    }

    fn parse_attr<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        let record = attributes::FILLERS.into_iter().find(|record| record.def().mnemonic.as_bytes() == mnemonic)?;
        Some(Ok(reader.context().record(record, &[])))
    }

    fn print_attr(out: &mut impl Writer, context: &Context, attr: Attr) {
        if let crate::AttrKind::Record(record, _) = context.attr(attr) {
            out.put("#llvm.").put(record.def().mnemonic);
        }
    }
}
