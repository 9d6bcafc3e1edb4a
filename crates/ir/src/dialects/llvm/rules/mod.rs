//! The rules of llvm ops that their rows cannot state. They are LLVM's own, so that what passes can be written as LLVM IR.

mod constants;
mod memory;
mod symbols;
mod values;

use super::ops::op;
use crate::rules::{Checked, Surroundings};
use crate::{OpView, names};

pub(super) fn check_alone(op: &OpView<'_>) -> Checked {
    match op.kind {
        op::Trunc | op::ZExt | op::SExt | op::FPTrunc | op::FPExt => values::check_resize(op),
        op::FPToSI | op::FPToUI | op::SIToFP | op::UIToFP | op::PtrToInt | op::IntToPtr | op::AddrSpaceCast => {
            values::check_lanes(op, op.operand_type(0))
        }
        op::Bitcast => values::check_bitcast(op),
        op::Select if op.operand_type(0) != crate::Type::I1 => values::check_lanes(op, op.operand_type(0)),
        op::ShuffleVector => values::check_shuffle(op),
        op::ExtractValue | op::InsertValue => values::check_position(op),
        op::CondBr | op::Switch => values::check_branch(op),
        op::Constant => op.attr(names::VALUE).map_or(Ok(()), |value| constants::check(op.context, value, op.result)),
        op::Alloca => memory::check_alloca(op),
        op::GetElementPtr => memory::check_address(op),
        op::Load | op::Store => memory::check_access(op),
        op::AtomicRmw => memory::check_update(op),
        op::CmpXchg => memory::check_exchange(op),
        op::Global => memory::check_alignment(op).and_then(|()| symbols::check_global(op)),
        op::Func => symbols::check_function(op),
        _ => Ok(()),
    }
}

pub(super) fn check_in_place(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    match op.kind {
        op::AddressOf => symbols::check_address_of(op, around),
        op::Call => symbols::check_call(op, around),
        op::Return => symbols::check_return(op, around),
        _ => Ok(()),
    }
}
