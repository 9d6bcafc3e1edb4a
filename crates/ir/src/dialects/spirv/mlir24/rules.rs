//! The rules of the ops that are new in MLIR 24, beyond what their shapes there state.

#![allow(non_upper_case_globals)]

use crate::dialects::spirv::rules::{arithmetic, memory};
use crate::rules::{Checked, check_shape, require, require_type};
use crate::{OpView, Traits, Type, TypeKind, names, op};
use spirula_grammar::opcode::*;
use spirula_grammar::{EnumKind, InstructionSet, OperandKind, cl, scope, storage_class};

/// Whether MLIR 24's form of an op can hold it.
pub fn check(op: &OpView<'_>) -> Checked {
    let def = op.kind.def();
    // The verifier checks the ops that MLIR 22 has too.
    let Some(form) = def.mlir24.filter(|_| def.traits.contains(Traits::EXTENSION)) else { return Ok(()) };
    check_shape(op, form.shape)?;
    if super::is_tosa(op.kind) {
        return super::tosa_rules::check(op);
    }
    let is_extra = |name| def.is_inherent(name) && form.shape.arg_of(name).is_none();
    require(!op.body.attrs(op.id).iter().any(|attr| is_extra(attr.name)), "an operand is given as an attribute", &[])?;
    match (op.kind.opcode(), op.kind.extended()) {
        (Some(opcode), _) => check_core(op, opcode),
        (_, Some((InstructionSet::CL, cl::ldexp | cl::pown | cl::rootn))) => {
            arithmetic::check_exponent(op, op.operand_type(1))
        }
        (_, Some((InstructionSet::CL, cl::ilogb))) => arithmetic::check_exponent(op, op.result),
        (_, Some((InstructionSet::CL, cl::sincos))) => {
            require_type("pointee", op.context.pointee(op.operand_type(1)).map_or(Type::NONE, |it| it.0), op.result)
        }
        _ => Ok(()),
    }
}

fn check_core(op: &OpView<'_>, opcode: u16) -> Checked {
    let context = op.context;
    match opcode {
        AtomicLoad | AtomicStore | MemoryNamedBarrier => memory::check_ordering(op, names::SEMANTICS),
        InBoundsAccessChain => memory::check(op, op::AccessChain),
        ExecutionModeId => {
            let mode = op.enumerant(names::EXECUTION_MODE, EnumKind::ExecutionMode).unwrap_or(0);
            let ids = EnumKind::ExecutionMode.parameters_of(mode).filter(|it| it.kind == OperandKind::Id).count();
            require(ids > 0, "this mode takes no ids, and needs a spirv.ExecutionMode", &[])?;
            require(ids == op.items(names::VALUES).len(), "the mode takes another number of values", &[])
        }
        GroupNonUniformBroadcastFirst => {
            let scope = op.enumerant(names::EXECUTION, EnumKind::Scope);
            require(scope == Some(scope::Subgroup), "the scope must be Subgroup", &[])
        }
        LifetimeStart | LifetimeStop => {
            let storage = context.pointee(op.operand_type(0)).unzip().1;
            require(storage == Some(storage_class::Function), "the pointer must be in Function storage", &[])?;
            require(
                op.attr(const { names::name("size") }).and_then(|size| size.as_i32()) == Some(0),
                "the size must be 0",
                &[],
            )
        }
        OuterProduct => {
            let (column, row) = (op.operand_type(0), op.operand_type(1));
            let fits = context[op.result] == TypeKind::Matrix { column, count: op.components(row) }
                && context.scalar_of(column) == context.scalar_of(row);
            require(fits, "the product of {} and {} is not a {}", &[column, row, op.result])
        }
        SampledImage => {
            let fits = context[op.result] == TypeKind::SampledImage(op.operand_type(0));
            require(fits, "sampling {} does not give {}", &[op.operand_type(0), op.result])
        }
        SatConvertSToU | SatConvertUToS => {
            let from = op.operand_type(0);
            let fits = op.components(from) == op.components(op.result);
            require(fits, "{} and {} must have the same shape", &[from, op.result])
        }
        _ => Ok(()),
    }
}
