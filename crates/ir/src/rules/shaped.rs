//! Rules about vectors, tensors, memrefs and regions that the ops of several dialects share.

use super::violation::{Checked, broken, fail, require, require_types};
use crate::builtin::shaped::{Sizes, may_be_equal};
use crate::{Block, OpKind, OpView, Str, Type, Value};

/// Two types must be both scalars, or both the same kind of container with sizes that can be equal.
pub fn require_same_sizes(op: &OpView<'_>, left: Type, right: Type) -> Checked {
    let sizes_fit = match (op.context.sizes_of(left), op.context.sizes_of(right)) {
        (Some(left), Some(right)) => {
            left.len() == right.len() && left.into_iter().zip(right).all(|(l, r)| may_be_equal(l, r))
        }
        _ => true,
    };
    let is_alike = op.context.container_of(left) == op.context.container_of(right);
    require(is_alike && sizes_fit, "{} and {} must have the same shape", &[left, right])
}

pub fn require_same_element(op: &OpView<'_>, left: Type, right: Type) -> Checked {
    let is_same = op.context.scalar_of(left) == op.context.scalar_of(right);
    require(is_same, "{} and {} must have the same type of element", &[left, right])
}

/// There must be one index for each dimension of a type.
#[inline]
pub fn require_indices(op: &OpView<'_>, shaped: Type, indices: usize) -> Checked {
    match op.context.sizes_of(shaped).map_or(0, |sizes| sizes.len()) {
        rank if rank == indices => Ok(()),
        rank => Err(broken("", format!("{{}} takes {rank} indices, not {indices}"), &[shaped])),
    }
}

/// There must be one operand for each dynamic size of a type.
pub fn require_dynamic_sizes(op: &OpView<'_>, shaped: Type, given: usize) -> Checked {
    match op.context.sizes_of(shaped).unwrap_or_default().iter().filter(|&&size| size == Type::DYNAMIC).count() {
        wanted if wanted == given => Ok(()),
        wanted => Err(broken("", format!("{{}} has {wanted} dynamic sizes, but {given} are given"), &[shaped])),
    }
}

/// The numbers of an `array<i64: …>`, which must have [`Type::DYNAMIC`] once for each of the operands.
pub fn mixed_list(op: &OpView<'_>, name: Str, operands: &[Value]) -> Checked<Sizes> {
    let numbers = op.integers(name);
    if numbers.iter().filter(|&&number| number == Type::DYNAMIC).count() != operands.len() {
        return fail(format!("'{}' must have a dynamic entry for each of its operands", op.context.text(name)));
    }
    Ok(numbers)
}

/// The only block of one of an op's regions.
pub fn only_block(op: &OpView<'_>, region: usize) -> Checked<Block> {
    match op.body.regions(op.id).get(region).map(|&region| op.body.blocks(region)) {
        Some(&[block]) => Ok(block),
        _ => fail(format!("its region {region} must have exactly one block")),
    }
}

/// The op that ends a block, which must be of this kind.
pub fn terminator<'a>(op: &OpView<'a>, block: Block, kind: OpKind) -> Checked<OpView<'a>> {
    let last = op.body.last_op(block).map(|last| op.sibling(last)).filter(|last| last.kind == kind);
    last.map_or_else(|| fail(format!("its block must end in a {}", kind.name())), Ok)
}

pub fn require_arguments(op: &OpView<'_>, block: Block, wanted: impl ExactSizeIterator<Item = Type>) -> Checked {
    require_types(("block argument", op.types_of(op.body.arguments(block))), ("the op", wanted))
}
