//! The ops that move vectors to and from memory: their parts, and their rules.

use super::attributes::{IN_BOUNDS, PERMUTATION_MAP};
use super::ops::op;
use crate::builtin::shaped::Sizes;
use crate::rules::shaped::{require_indices, require_same_sizes};
use crate::rules::{Checked, broken, require, require_type};
use crate::{Attr, Container, Context, OpView, Type, Value};

/// The parts of a `vector.transfer_read` or a `vector.transfer_write`.
pub struct Transfer<'a> {
    pub base: Value,
    pub indices: &'a [Value],
    /// For a read, what an element outside of the base is. For a write, the vector.
    pub value: Value,
    pub mask: Option<Value>,
    pub vector: Type,
}

impl<'a> Transfer<'a> {
    pub fn of(op: &OpView<'a>) -> Option<Self> {
        let (value, base, indices, mask) = match (op.kind, op.groups()?) {
            (op::TransferRead, [&[base], indices, &[padding], mask]) => (padding, base, indices, mask),
            (op::TransferWrite, [&[vector], &[base], indices, mask]) => (vector, base, indices, mask),
            _ => return None,
        };
        let vector = if op.kind == op::TransferRead { op.result } else { op.type_of(value) };
        Some(Self { base, indices, value, mask: mask.first().copied(), vector })
    }
}

/// The type of a transfer's mask, whose dimensions are in the order of the base's.
pub(super) fn mask_type(context: &Context, vector: Type, map: Attr) -> Option<Type> {
    let picks = context.affine_map(map)?.projection(context)?.into_iter().zip(context.vector_sizes(vector)?);
    let mut moved: Vec<(usize, i64)> = picks.filter_map(|(pick, size)| Some((pick?, size))).collect();
    moved.sort_unstable();
    let sizes: Sizes = moved.into_iter().map(|(_, size)| size).collect();
    Some(context.vector_with_sizes(Type::I1, if sizes.is_empty() { &[1] } else { &sizes }))
}

/// How many dimensions of a transfer's vector move through the base. The others lie within one of the base's elements.
pub(super) fn moving_rank(context: &Context, base: Type, vector: Type) -> usize {
    let rank = |ty| context.vector_sizes(ty).unwrap_or_default().len();
    rank(vector).saturating_sub(rank(context.scalar_of(base)))
}

pub(super) fn check(op: &OpView<'_>) -> Checked {
    let (count, last) = (op.operands.len(), op.operand_types().last().unwrap_or(Type::NONE));
    match op.kind {
        op::Load => check_access(op, op.operand_type(0), count - 1, op.result),
        op::Store => check_access(op, op.operand_type(1), count - 2, op.operand_type(0)),
        op::MaskedLoad | op::ExpandLoad | op::MaskedStore | op::CompressStore => {
            require_same_sizes(op, op.operand_type(count - 2), last)?;
            check_access(op, op.operand_type(0), count - 3, last)
        }
        op::Gather | op::Scatter => {
            (2..=3).try_for_each(|back| require_same_sizes(op, op.operand_type(count - back), last))?;
            require_type("base", op.context.scalar_of(op.operand_type(0)), op.context.scalar_of(last))?;
            require_indices(op, op.operand_type(0), count - 4)
        }
        _ => Transfer::of(op).map_or(Ok(()), |transfer| check_transfer(op, &transfer)),
    }
}

fn check_access(op: &OpView<'_>, base: Type, indices: usize, vector: Type) -> Checked {
    let (context, element) = (op.context, op.context.scalar_of(base));
    require(
        element == vector || element == context.scalar_of(vector),
        "the elements of {} do not make a {}",
        &[base, vector],
    )?;
    let last_stride =
        context.memref(base).and_then(|memref| memref.strides(context)).map(|layout| layout.strides.last().copied());
    let is_packed = matches!(last_stride, Some(None | Some(1))) || context.element_count(vector) == Some(1);
    require(is_packed, "the last stride of {} must be 1", &[base])?;
    require_indices(op, base, indices)
}

fn check_transfer(op: &OpView<'_>, transfer: &Transfer<'_>) -> Checked {
    let (context, base) = (op.context, op.type_of(transfer.base));
    let is_ranked = matches!(context.container_of(base), Some(Container::MemRef | Container::Tensor))
        && context.sizes_of(base).is_some();
    require(is_ranked, "the base must be a memref or a tensor whose rank is known, not {}", &[base])?;
    require_indices(op, base, transfer.indices.len())?;
    if op.kind == op::TransferRead {
        require_type("padding", op.type_of(transfer.value), context.scalar_of(base))?;
    }
    let (attr, rank) = (op.attr(PERMUTATION_MAP).unwrap_or(Attr::UNIT), moving_rank(context, base, transfer.vector));
    let map = context
        .affine_map(attr)
        .filter(|map| map.dimensions as usize == transfer.indices.len() && map.results.len() == rank);
    let wrong =
        || broken("permutation_map", "must pick a dimension of {}, or 0, for each of {}", &[base, transfer.vector]);
    let picks = map.and_then(|map| map.projection(context)).ok_or_else(wrong)?;
    require(op.kind == op::TransferRead || !picks.contains(&None), "a write cannot broadcast", &[])?;
    let bounds = op.items(IN_BOUNDS);
    let has_bounds = bounds.len() == rank && bounds.iter().all(|bound| bound.as_bool().is_some());
    require(has_bounds, "'in_bounds' must have true or false for each result of the map", &[])?;
    match transfer.mask.zip(mask_type(context, transfer.vector, attr)) {
        Some((mask, wanted)) => require_type("mask", op.type_of(mask), wanted),
        None => Ok(()),
    }
}
