//! The rules of the ops that compute on vectors. Those that touch memory are in `memory`.

use super::attributes::{self as names, combines};
use super::memory;
use super::ops::op;
use crate::builtin::shaped::Sizes;
use crate::rules::shaped::{mixed_list, require_indices, require_same_element};
use crate::rules::{Checked, broken, require, require_type};
use crate::{Enumeration, OpView, Str, Type, TypeKind, Value};

pub(super) fn check(op: &OpView<'_>) -> Checked {
    // The sizes of a scalable vector are not known.
    if op.operand_types().chain([op.result]).any(|ty| matches!(op.context[ty], TypeKind::Opaque(_))) {
        return Ok(());
    }
    let (context, source) = (op.context, op.operand_types().next().unwrap_or(Type::NONE));
    let (from, to, types) = (sizes(op, source), sizes(op, op.result), [source, op.result]);
    match op.kind {
        op::BitCast => {
            let bits = |sizes: &Sizes, ty| i128::from(sizes.last().copied().unwrap_or(1)) * i128::from(op.width(ty));
            let has_same_rows = from.len() == to.len() && from.iter().rev().skip(1).eq(to.iter().rev().skip(1));
            require(
                has_same_rows && bits(&from, source) == bits(&to, op.result),
                "the rows of {} and {} must have as many bits",
                &types,
            )
        }
        op::ShapeCast => {
            require_same_element(op, source, op.result)?;
            require(
                context.element_count(source) == context.element_count(op.result),
                "{} and {} must have as many elements",
                &types,
            )
        }
        op::Broadcast => {
            require_same_element(op, source, op.result)?;
            let stretches = from.len() <= to.len()
                && from.iter().rev().zip(to.iter().rev()).all(|(from, to)| *from == 1 || from == to);
            require(stretches, "{} cannot be broadcast to {}", &types)
        }
        op::Extract => check_position(op, source, &op.operands[1..], op.result),
        op::Insert => check_position(op, op.result, &op.operands[2..], source),
        op::ExtractStridedSlice => {
            let [offsets, counts] = [names::OFFSETS, names::SIZES].map(|name| numbers(op, name));
            check_slice(op, &from, &offsets, &counts, counts.len())?;
            let wanted: Sizes = counts.iter().chain(&from[counts.len()..]).copied().collect();
            require_type("result", op.result, context.vector_with_sizes(context.scalar_of(source), &wanted))
        }
        op::InsertStridedSlice => {
            require_same_element(op, source, op.result)?;
            require(!from.is_empty() && from.len() <= to.len(), "the rank of {} must be from 1 to that of {}", &types)?;
            let counts: Sizes = std::iter::repeat_n(1, to.len() - from.len()).chain(from.iter().copied()).collect();
            check_slice(op, &to, &numbers(op, names::OFFSETS), &counts, from.len())
        }
        op::FromElements => {
            let is_whole = context.element_count(op.result) == Some(op.operands.len() as u64);
            require(is_whole, "there must be an operand for each element of {}", &[op.result])
        }
        op::Shuffle => {
            let (second, both) = (sizes(op, op.operand_type(1)), [source, op.operand_type(1)]);
            require_same_element(op, both[0], both[1])?;
            require(
                from.len() == second.len() && from.get(1..) == second.get(1..),
                "{} and {} may differ in their first size alone",
                &both,
            )?;
            let count = from.first().unwrap_or(&1).saturating_add(*second.first().unwrap_or(&1));
            require(
                op.integers(names::MASK).iter().all(|index| (POISON..count).contains(index)),
                "an index is past both operands",
                &[],
            )
        }
        op::Transpose => {
            require_same_element(op, source, op.result)?;
            let (order, mut sorted) = (op.integers(names::PERMUTATION), op.integers(names::PERMUTATION));
            sorted.sort_unstable();
            require(sorted.into_iter().eq(0..from.len() as i64), "it must permute the dimensions of {}", &[source])?;
            require(
                order.iter().map(|&dimension| from[dimension as usize]).eq(to),
                "transposing {} does not give {}",
                &types,
            )
        }
        op::Step => require(
            to.len() == 1 && context.scalar_of(op.result) == Type::INDEX,
            "{} must be a row of indices",
            &[op.result],
        ),
        op::CreateMask => {
            require_indices(op, op.result, if to.is_empty() { op.operands.len() ^ 1 } else { op.operands.len() })
        }
        op::ConstantMask => {
            let (bounds, limits) = (op.integers(names::MASK_DIM_SIZES), if to.is_empty() { &[1] } else { &to[..] });
            let fits = bounds.len() == limits.len()
                && bounds.iter().zip(limits).all(|(bound, &size)| (0..=size).contains(bound));
            require(fits, "there must be a bound within each size of {}", &[op.result])
        }
        op::Fma => require(context.vector_sizes(op.result).is_some(), "it takes vectors, not {}", &[op.result]),
        op::Reduction => {
            require(from.len() <= 1, "{} must have one dimension at most", &[source])?;
            check_kind(op)
        }
        op::MultiReduction => {
            let reduced = op.integers(names::REDUCTION_DIMS);
            let kept: Sizes =
                (0..).zip(from).filter(|(dimension, _)| !reduced.contains(dimension)).map(|(_, size)| size).collect();
            require_type("result", op.result, part_type(op, source, &kept))?;
            check_kind(op)
        }
        op::OuterProduct => {
            let right = op.operand_type(1);
            require_same_element(op, source, right)?;
            require(from.len() == 1 && sizes(op, right).len() <= 1, "its operands must have one dimension", &[])?;
            require_type("result", op.result, part_type(op, source, &[from, sizes(op, right)].concat()))?;
            check_kind(op)
        }
        op::Contract => check_contraction(op),
        _ => memory::check(op),
    }
}

/// The index that stands for a value which may be anything.
const POISON: i64 = -1;

fn sizes(op: &OpView<'_>, ty: Type) -> Sizes {
    op.context.vector_sizes(ty).unwrap_or_default()
}

/// The integers in an array attribute. Anything else counts as one that no rule accepts.
fn numbers(op: &OpView<'_>, name: Str) -> Sizes {
    op.items(name).iter().map(|&item| op.context.int_value(item).unwrap_or(i64::MIN)).collect()
}

/// The vector of these sizes with the elements of `like`; without sizes, that element.
fn part_type(op: &OpView<'_>, like: Type, sizes: &[i64]) -> Type {
    let element = op.context.scalar_of(like);
    if sizes.is_empty() { element } else { op.context.vector_with_sizes(element, sizes) }
}

fn check_kind(op: &OpView<'_>) -> Checked {
    let element = op.context.scalar_of(op.result);
    require(
        combines(op.context, op.case_name(names::KIND, Enumeration::Combining), element),
        "its kind does not suit {}",
        &[element],
    )
}

fn check_position(op: &OpView<'_>, whole: Type, dynamic: &[Value], part: Type) -> Checked {
    let (position, limits) = (mixed_list(op, names::STATIC_POSITION, dynamic)?, sizes(op, whole));
    let rest = limits
        .get(position.len()..)
        .ok_or_else(|| broken("", "there are more indices than {} has dimensions", &[whole]))?;
    let is_inside = |(&index, &size): (&i64, &i64)| index == Type::DYNAMIC || (POISON..size).contains(&index);
    require(position.iter().zip(&limits).all(is_inside), "an index is outside of {}", &[whole])?;
    // A vector of one element may stand for that element.
    let is_single =
        rest.is_empty() && sizes(op, part)[..] == [1] && op.context.scalar_of(part) == op.context.scalar_of(whole);
    if is_single { Ok(()) } else { require_type("", part, part_type(op, whole, rest)) }
}

fn check_slice(op: &OpView<'_>, limits: &[i64], offsets: &[i64], counts: &[i64], strides: usize) -> Checked {
    require(
        offsets.len() == counts.len() && counts.len() <= limits.len(),
        "it needs an offset for each dimension that it cuts",
        &[],
    )?;
    require(
        numbers(op, names::STRIDES) == Sizes::from_elem(1, strides),
        "it needs a stride of 1 for each dimension of the slice",
        &[],
    )?;
    let is_inside = |((&offset, &count), &size): ((&i64, &i64), &i64)| {
        offset >= 0 && count > 0 && offset.saturating_add(count) <= size
    };
    require(offsets.iter().zip(counts).zip(limits).all(is_inside), "the slice reaches outside of the vector", &[])
}

/// Each map must pick, for each dimension of its operand, a loop, and all that pick one loop must agree on its length.
fn check_contraction(op: &OpView<'_>) -> Checked {
    let (context, maps, loops) = (op.context, op.items(names::INDEXING_MAPS), op.items(names::ITERATOR_TYPES));
    require(maps.len() == 3, "it needs an indexing map for each of its three operands", &[])?;
    require(
        loops.iter().all(|kind| kind.as_case(Enumeration::Iterator).is_some()),
        "each iterator must be parallel or reduction",
        &[],
    )?;
    let mut lengths = vec![None; loops.len()];
    for (operand, &map) in maps.iter().enumerate() {
        let (ty, map) =
            (op.operand_type(operand), context.affine_map(map).filter(|map| map.dimensions as usize == loops.len()));
        let picks: Option<Vec<usize>> = map.and_then(|map| map.projection(context)?.into_iter().collect());
        let picks = picks.filter(|picks| picks.len() == sizes(op, ty).len());
        let picks = picks.ok_or_else(|| broken("", "a map must pick one iterator for each dimension of {}", &[ty]))?;
        for (pick, size) in picks.into_iter().zip(sizes(op, ty)) {
            let is_reduced = loops[pick].as_case(Enumeration::Iterator) == Some(1);
            require(
                operand < 2 || lengths[pick].is_some() && !is_reduced,
                "the result may use the operands' parallel iterators only",
                &[],
            )?;
            require(
                *lengths[pick].get_or_insert(size) == size,
                "a size of {} differs from that of another operand",
                &[ty],
            )?;
        }
    }
    require(
        loops.iter().any(|kind| kind.as_case(Enumeration::Iterator) == Some(1)),
        "it needs a reduction iterator",
        &[],
    )?;
    require(!lengths.contains(&None), "each iterator must be used by an operand", &[])?;
    check_kind(op)
}
