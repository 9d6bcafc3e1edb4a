//! The spirv dialect, extended so that it holds any SPIR-V module.
//!
//! Its table has two parts. `ops` is written by hand: MLIR's ops, and spirula's structural ones. After them comes one
//! *grammar op* per instruction of the Khronos grammar, which takes whatever the grammar allows. An instruction that
//! does not fit MLIR's op of that name falls back to its grammar op.
//!
//! Its types are variants of [`crate::TypeKind`], because nearly every crate takes them apart.

mod attributes;
pub mod availability;
pub mod constants;
mod constructs;
pub mod decorations;
mod grammar_ops;
mod mlir24;
pub mod operands;
mod ops;
mod rules;
mod shapes;
mod syntax;
pub mod target;

pub use constants::is_module_level;
pub use constructs::continue_block;
pub use mlir24::ENUMERANTS as MLIR24_ENUMERANTS;
pub(super) use mlir24::forms::op_named as op_with_mlir24_name;
pub use ops::op;
pub use rules::check_constant;

use super::Definition;
use crate::define::{EnumerationDef, RecordDef};
use crate::rules::{Checked, Surroundings, Violation};
use crate::structured::ExitTargets;
use crate::syntax::{OpState, Parsed, Reader, Writer, custom_forms};
use crate::{Attr, Body, Context, NamedAttr, Op, OpDef, OpView, Type};
use syntax::{composite, constant, control_flow, memory, structure};

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = &grammar_ops::ALL_ROWS;
    const OP_COUNT: usize = grammar_ops::COUNT;
    const TYPE_TESTS: &[crate::define::TypeTestDef] = mlir24::forms::TYPE_TESTS;
    const RECORDS: &[RecordDef] = attributes::RECORDS;
    const ENUMERATIONS: &[EnumerationDef] = mlir24::ENUMERATIONS;
    const IS_COMPLETE: bool = true;

    #[inline]
    fn check_alone(op: &OpView<'_>) -> Checked {
        rules::check_alone(op)
    }

    #[inline]
    fn check_in_place(op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
        rules::in_place::check(op, around)
    }

    fn check_regions(op: &OpView<'_>) -> Checked {
        rules::regions::check(op)
    }

    fn check_module(module: &OpView<'_>, inside: &Surroundings<'_>) -> Vec<Violation> {
        rules::module::check(module, inside)
    }

    fn check_attribute(op: &OpView<'_>, entry: NamedAttr) -> Checked {
        rules::attributes::check_on_op(op, entry)
    }

    fn check_signature_attribute(function: &OpView<'_>, entry: NamedAttr, ty: Type, is_result: bool) -> Checked {
        rules::attributes::check_in_signature(function, entry, ty, is_result)
    }

    fn exit_targets(body: &Body, op: Op, outer: ExitTargets) -> ExitTargets {
        constructs::exit_targets(body, op, outer)
    }

    custom_forms! {
        else mlir24::syntax::parse_tosa, mlir24::syntax::print_tosa;
        op::GroupNonUniformQuadSwap => mlir24::syntax::parse_quad_swap, mlir24::syntax::print_quad_swap;
        op::ExecutionModeId => mlir24::syntax::parse_execution_mode, mlir24::syntax::print_execution_mode;

        op::CompositeExtract => composite::parse_extract, composite::print_extract;
        op::CompositeInsert => composite::parse_insert, composite::print_insert;
        op::IAddCarry | op::ISubBorrow | op::SMulExtended | op::UMulExtended
            => composite::parse_with_carry, composite::print_with_carry;
        op::GLFClamp | op::GLSClamp | op::GLUClamp | op::GLFma
            => composite::parse_loose_ternary, composite::print_loose_ternary;

        op::Constant => constant::parse_constant, constant::print_constant;
        op::SpecConstant => constant::parse_spec_constant, constant::print_spec_constant;
        op::SpecConstantComposite | op::EXTSpecConstantCompositeReplicate
            => constant::parse_spec_composite, constant::print_spec_composite;
        op::SpecConstantOperation => constant::parse_spec_operation, constant::print_spec_operation;

        op::BranchConditional => control_flow::parse_branch_conditional, control_flow::print_branch_conditional;
        op::Switch => control_flow::parse_switch, control_flow::print_switch;
        op::Selection | op::Loop => control_flow::parse_construct, control_flow::print_construct;

        op::Variable => memory::parse_variable, memory::print_variable;
        op::GlobalVariable => memory::parse_global_variable, memory::print_global_variable;
        op::Load => memory::parse_load, memory::print_load;
        op::Store => memory::parse_store, memory::print_store;
        op::CopyMemory => memory::parse_copy_memory, memory::print_copy_memory;
        op::INTELSubgroupBlockWrite => memory::parse_block_write, memory::print_block_write;

        op::Module => structure::parse_module, structure::print_module;
        op::Func | op::GraphARM => structure::parse_function, structure::print_function;
        op::EntryPoint | op::GraphEntryPointARM => structure::parse_entry_point, structure::print_entry_point;
        op::ExecutionMode => structure::parse_execution_mode, structure::print_execution_mode;
    }

    fn finish_generic_op(context: &Context, state: &mut OpState) {
        structure::mark_graph_signature(context, state);
        constant::list_matrix_columns(context, state);
    }

    fn adopt_mlir24_op(context: &Context, body: &mut Body, op: Op, is_custom_form: bool) -> Checked {
        mlir24::adopt(context, body, op, is_custom_form)
    }

    fn fits_mlir24(op: &OpView<'_>) -> bool {
        mlir24::rules::check(op).is_ok()
    }

    fn mlir24_properties(op: &OpView<'_>, properties: &mut impl Extend<NamedAttr>, held: &[NamedAttr]) {
        mlir24::respell(op, properties, held);
    }

    fn hides_last_operand(op: &OpView<'_>) -> bool {
        mlir24::direction(op).is_some()
    }

    #[inline]
    fn name_result(op: &OpView<'_>, _: usize, out: &mut Vec<u8>) -> Option<()> {
        syntax::result_names::name(op, out)
    }

    fn parse_type<'a>(reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
        syntax::parse_types::parse(reader, start, mnemonic)
    }

    fn print_type(out: &mut impl Writer, context: &Context, ty: Type) {
        syntax::print_types::print(out, context, ty);
    }

    fn parse_attr<'a>(reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        syntax::parse_attrs::parse(reader, start, mnemonic)
    }

    fn print_attr(out: &mut impl Writer, context: &Context, attr: Attr) {
        syntax::print_attrs::print(out, context, attr);
    }
}
