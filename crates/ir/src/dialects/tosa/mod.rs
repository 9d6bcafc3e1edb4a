//! The tosa dialect: the operators of ML models, on whole tensors.
//!
//! Here an op is only held to its row. TOSA's rules for shapes and element types are in the `graph` crate, which states
//! them once for these ops and for their `spirv.Tosa` twins.

pub mod attributes;
mod control_flow;
mod ops;
mod syntax;

pub use ops::op::*;

use super::Definition;
use crate::define::{EnumerationDef, RecordDef, TypeDef, TypeName};
use crate::rules::{Checked, require};
use crate::syntax::{OpState, Parsed, Reader, Writer};
use crate::{Attr, Context, Key, OpDef, OpKind, OpView, Type, names, quant};
use ops::op;

/// The number of an op's instruction in SPIR-V's TOSA set, if it has one.
pub fn instruction_number(kind: OpKind) -> Option<u16> {
    (ArgMax.index()..=Rescale.index()).contains(&kind.index()).then(|| (kind.index() - ArgMax.index()) as u16)
}

/// The op for the instruction of this number.
pub fn of_instruction(number: u16) -> Option<OpKind> {
    Some(OpKind::from_index(ArgMax.index() + usize::from(number))).filter(|&kind| instruction_number(kind).is_some())
}

/// `!tosa.shape<LENGTH>`
pub fn shape_type(context: &Context, length: u32) -> Type {
    context.dialect_type(TypeName::TosaShape, &[Attr::i32(length)])
}

/// How many numbers a `!tosa.shape` has; `None` for any other type.
pub fn shape_length(context: &Context, ty: Type) -> Option<u32> {
    context.parameters(ty, TypeName::TosaShape)?[0].as_u32()
}

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const TYPE_TESTS: &[crate::define::TypeTestDef] = ops::TYPE_TESTS;
    const ATTRIBUTE_NAMES: &[&str] = attributes::ATTRIBUTE_NAMES;
    const ENUMERATIONS: &[EnumerationDef] = attributes::ENUMERATIONS;
    const RECORDS: &[RecordDef] = attributes::RECORDS;
    const TYPES: &[TypeDef] = attributes::TYPES;

    fn check_alone(op: &OpView<'_>) -> Checked {
        match op.kind {
            op::Const | op::ConstShape => check_constant(op),
            _ => Ok(()),
        }
    }

    fn parse_op<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
        match state.kind {
            op::CondIf => control_flow::parse_if(reader, state),
            op::WhileLoop => control_flow::parse_while(reader, state),
            _ => syntax::parse_operator(reader, state),
        }
    }

    fn print_op(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
        match op.kind {
            op::CondIf => control_flow::print_if(out, op),
            op::WhileLoop => control_flow::print_while(out, op),
            // MLIR 22 has no custom form for it.
            op::Const if !out.is_mlir24() => None,
            _ => syntax::print_operator(out, op),
        }
    }

    fn parse_type<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
        (mnemonic == b"shape").then(|| Ok(shape_type(reader.context(), reader.within(b"<>", Reader::word32)?)))
    }

    fn print_type(out: &mut impl Writer, context: &Context, ty: Type) {
        out.put("!tosa.shape<").number(shape_length(context, ty).unwrap_or(0)).put(">");
    }

    fn parse_attr<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        (mnemonic == b"target_env").then(|| reader.within(b"<>", syntax::parse_target))
    }

    fn print_attr(out: &mut impl Writer, context: &Context, attr: Attr) {
        syntax::print_target(out, context, attr);
    }
}

fn check_constant(op: &OpView<'_>) -> Checked {
    let context = op.context;
    let own = op.attr(names::VALUES).and_then(|values| context.type_of_attr(values)).unwrap_or(Type::NONE);
    let width = |ty| context.bit_width(quant::storage_type(context, context.scalar_of(ty)));
    let is_quantized = context.parameters(context.scalar_of(op.result), TypeName::QuantUniform).is_some();
    let fits = match (context.sizes_of(own), shape_length(context, op.result)) {
        (None, _) => false,
        (Some(sizes), Some(length)) => context.scalar_of(own) == Type::INDEX && sizes[..] == [i64::from(length)],
        (sizes, None) if is_quantized => sizes == context.sizes_of(op.result) && width(own) == width(op.result),
        _ => own == op.result,
    };
    require(fits, "'values' has the type {}, which does not fit the result's {}", &[own, op.result])
}
