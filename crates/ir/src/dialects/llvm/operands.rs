//! The operands that an op keeps in an attribute because they are constant: indices of an address, and cases of a switch.

use super::names::{CASE_VALUES, RAW_CONSTANT_INDICES};
use crate::{AttrKind, OpView, Value};

/// In `rawConstantIndices`, this stands for the next operand.
pub const DYNAMIC_INDEX: i32 = i32::MIN;

/// An index of `llvm.getelementptr`.
#[derive(Clone, Copy)]
pub enum Index {
    Constant(i32),
    Value(Value),
}

/// The indices of an `llvm.getelementptr`. `None` if its attribute does not call for just the operands that it has.
pub fn indices(op: &OpView<'_>) -> Option<Vec<Index>> {
    let mut dynamic = op.operands.get(1..)?.iter().copied();
    let index = |raw: i64| match raw as i32 {
        DYNAMIC_INDEX => dynamic.next().map(Index::Value),
        constant => Some(Index::Constant(constant)),
    };
    let all: Option<Vec<Index>> = op.context.integers(op.attr(RAW_CONSTANT_INDICES)?)?.map(index).collect();
    all.filter(|_| dynamic.len() == 0)
}

/// The bits of each case of an `llvm.switch`. `None` unless there is one of the selector's type for each successor
/// after the first.
pub fn switch_cases(op: &OpView<'_>) -> Option<Vec<u64>> {
    let (context, count) = (op.context, op.body.successors(op.id).len().checked_sub(1)?);
    let Some(values) = op.attr(CASE_VALUES) else { return (count == 0).then(Vec::new) };
    let AttrKind::Dense { ty, data } = context.attr(values) else { return None };
    let fits =
        context.element_count(ty) == Some(count as u64) && context.scalar_of(ty) == op.type_of(*op.operands.first()?);
    fits.then(|| context.dense_bits(ty, data).cycle().take(count).collect())
}
