//! The gpu dialect: modules of kernels, the ops that only a device has, and the host code that launches them.

pub mod attributes;
mod host_syntax;
mod ops;
mod rules;
mod syntax;
mod types;

pub use ops::op::*;
pub use types::{MatrixUse, MmaMatrix};

use super::Definition;
use crate::define::{EnumerationDef, RecordDef, TypeDef};
use crate::rules::{Checked, Surroundings};
use crate::syntax::{Parsed, Reader, Writer, custom_forms, result_names};
use crate::{Attr, Context, Enumeration, NamedAttr, OpDef, OpView, Type};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const TYPE_TESTS: &[crate::define::TypeTestDef] = ops::TYPE_TESTS;
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;
    const ENUMERATIONS: &[EnumerationDef] = attributes::ENUMERATIONS;
    const RECORDS: &[RecordDef] = attributes::RECORDS;
    const TYPES: &[TypeDef] = types::TYPES;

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

    fn check_attribute(op: &OpView<'_>, entry: NamedAttr) -> Checked {
        rules::check_attribute(op, entry)
    }

    fn name_result(op: &OpView<'_>, index: usize, out: &mut Vec<u8>) -> Option<()> {
        if op.attr(attributes::DIMENSION).is_none() {
            return result_names::push_declared(op, index, out);
        }
        let axis = op.case_name(attributes::DIMENSION, Enumeration::Dimension);
        out.extend([op.kind.name().strip_prefix("gpu.")?, "_", axis].into_iter().flat_map(str::bytes));
        Some(())
    }

    custom_forms! {
        op::Module => syntax::parse_module, syntax::print_module;
        op::Func => syntax::parse_function, syntax::print_function;
        op::Binary => syntax::parse_binary, syntax::print_binary;
        op::Wait | op::Alloc | op::Dealloc | op::Memcpy | op::Memset => host_syntax::parse_async, host_syntax::print_async;
        op::LaunchFunc => host_syntax::parse_launch_func, host_syntax::print_launch_func;
        op::Launch => host_syntax::parse_launch, host_syntax::print_launch;
    }

    fn parse_type<'a>(reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
        types::parse(reader, start, mnemonic)
    }

    fn print_type(out: &mut impl Writer, context: &Context, ty: Type) {
        types::print(out, context, ty);
    }

    fn parse_attr<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        syntax::parse_attr(reader, mnemonic)
    }

    fn print_attr(out: &mut impl Writer, context: &Context, attr: Attr) {
        syntax::print_attr(out, context, attr);
    }
}
