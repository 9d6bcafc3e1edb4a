//! The rules of ops that give another view of a memref's elements: the result's sizes and strides must be those that
//! follow from the source.

use super::attributes::{
    PERMUTATION, REASSOCIATION, STATIC_OFFSETS, STATIC_OUTPUT_SHAPE, STATIC_SIZES, STATIC_STRIDES,
};
use super::ops::op;
use crate::builtin::shaped::{MemRef, Sizes, Strides, dynamic_product, dynamic_sum, may_be_equal};
use crate::rules::shaped::{mixed_list, require_dynamic_sizes, require_same_element, require_same_sizes};
use crate::rules::{Checked, broken, require};
use crate::{OpView, Type};

pub(super) fn check(op: &OpView<'_>) -> Checked {
    let memrefs = op.operand_types().next().and_then(|from| op.context.memref(from)).zip(op.context.memref(op.result));
    let Some((source, view)) = memrefs else { return Ok(()) };
    let types = [op.operand_type(0), op.result];
    require(
        op.kind == op::MemorySpaceCast || source.space == view.space,
        "{} and {} must be in the same memory space",
        &types,
    )?;
    if op.kind != op::View {
        require_same_element(op, types[0], types[1])?;
    }
    match op.kind {
        op::Cast => {
            require_same_sizes(op, types[0], types[1])?;
            require(
                source.shape.is_some() || view.shape.is_some(),
                "the rank of one of the two types must be known",
                &[],
            )?;
            let agree = |(from, to): (Strides, Strides)| {
                let strides = from.strides.into_iter().zip(to.strides).zip(source.shape.unwrap_or_default());
                may_be_equal(from.offset, to.offset)
                    && strides.into_iter().all(|((from, to), &size)| size == 1 || may_be_equal(from, to))
            };
            let is_alike = source.layout == view.layout || source.shape.is_none() || view.shape.is_none();
            let fits = is_alike || source.strides(op.context).zip(view.strides(op.context)).is_some_and(agree);
            require(fits, "the layouts of {} and {} cannot be the same", &types)
        }
        op::MemorySpaceCast => require(
            source.shape == view.shape && source.layout == view.layout,
            "{} and {} may differ in their space alone",
            &types,
        ),
        op::SubView => check_subview(op, source, view),
        op::ReinterpretCast => {
            let ([offsets, sizes, steps], layout) = (lists(op)?, strides_of(op, view)?);
            let has_all = offsets.len() == 1 && sizes.len() == view.rank() && steps.len() == view.rank();
            require(has_all, "it needs one offset, and a size and a stride for each dimension of {}", &[op.result])?;
            let given = offsets.into_iter().chain(sizes).chain(steps);
            let declared =
                [layout.offset].into_iter().chain(view.shape.unwrap_or_default().iter().copied()).chain(layout.strides);
            let fits = given.zip(declared).all(|(given, declared)| declared == Type::DYNAMIC || given == declared);
            require(fits, "{} must have the offset, sizes and strides that are given", &[op.result])
        }
        op::CollapseShape => check_groups(op, source, view),
        op::ExpandShape => {
            let sizes = mixed_list(op, STATIC_OUTPUT_SHAPE, &op.operands[1..])?;
            let shape = view.shape.unwrap_or_default();
            let fits = sizes.len() == shape.len()
                && sizes.iter().zip(shape).all(|(&given, &size)| size == Type::DYNAMIC || given == size);
            require(fits, "the output shape must be that of {}", &[op.result])?;
            check_groups(op, view, source)
        }
        op::View => {
            require(source.element == Type::I8 && source.rank() == 1, "the source must be one dimension of i8", &[])?;
            require(source.layout.is_none() && view.layout.is_none(), "neither {} nor {} may have a layout", &types)?;
            require_dynamic_sizes(op, op.result, op.operands.len() - 2)
        }
        op::Reshape => {
            require(source.layout.is_none() && view.layout.is_none(), "neither {} nor {} may have a layout", &types)
        }
        op::Transpose => {
            let map = op.attr(PERMUTATION).and_then(|map| op.context.affine_map(map));
            let order =
                map.filter(|map| map.dimensions as usize == source.rank()).and_then(|map| map.projection(op.context));
            let order: Vec<usize> = order.into_iter().flatten().flatten().collect();
            require(order.len() == source.rank(), "the map must permute the dimensions of {}", &types[..1])?;
            let (from, to) = (strides_of(op, source)?, strides_of(op, view)?);
            let permuted = |numbers: &[i64]| order.iter().map(|&dimension| numbers[dimension]).collect::<Sizes>();
            let has_sizes = view.shape == Some(&permuted(source.shape.unwrap_or_default()));
            require(
                has_sizes && to == Strides { strides: permuted(&from.strides), ..from },
                "transposing {} does not give {}",
                &types,
            )
        }
        _ => Ok(()),
    }
}

fn strides_of(op: &OpView<'_>, memref: MemRef<'_>) -> Checked<Strides> {
    memref.strides(op.context).ok_or_else(|| broken("", "{} must have strides", &[op.context.memref_type(memref)]))
}

/// The offsets, sizes and strides that an op is given.
fn lists(op: &OpView<'_>) -> Checked<[Sizes; 3]> {
    let [_, offsets, sizes, strides] = op.groups().unwrap_or_default();
    Ok([
        mixed_list(op, STATIC_OFFSETS, offsets)?,
        mixed_list(op, STATIC_SIZES, sizes)?,
        mixed_list(op, STATIC_STRIDES, strides)?,
    ])
}

/// For each dimension of a subview's source, whether the result leaves it out. Only a size of 1 can go, and of several
/// the ones go whose strides the result lacks. `None` if no choice gives the result's sizes and strides.
pub fn dropped_dimensions(subview: &OpView<'_>) -> Option<Vec<bool>> {
    let (context, view) = (subview.context, subview.context.memref(subview.result)?);
    let source = context.memref(subview.operand_type(0))?.strides(context)?;
    let mut kept = view.shape?.iter().copied().zip(view.strides(context)?.strides).peekable();
    let steps = subview
        .integers(STATIC_STRIDES)
        .into_iter()
        .zip(source.strides)
        .map(|(step, stride)| dynamic_product(step, stride));
    let is_dropped = |dimension: (i64, i64)| match kept.next_if_eq(&dimension) {
        Some(_) => Some(false),
        None => (dimension.0 == 1).then_some(true),
    };
    let dropped = subview.integers(STATIC_SIZES).into_iter().zip(steps).map(is_dropped).collect::<Option<_>>()?;
    kept.next().is_none().then_some(dropped)
}

fn check_subview(op: &OpView<'_>, source: MemRef<'_>, view: MemRef<'_>) -> Checked {
    let ([offsets, sizes, steps], from, shape) =
        (lists(op)?, strides_of(op, source)?, source.shape.unwrap_or_default());
    let has_all = [&offsets, &sizes, &steps].iter().all(|list| list.len() == shape.len());
    require(has_all, "it needs an offset, a size and a stride for each dimension of {}", &[op.operand_type(0)])?;
    require(
        offsets.iter().chain(&sizes).all(|&number| number >= 0 || number == Type::DYNAMIC),
        "an offset or a size is negative",
        &[],
    )?;
    let offset = offsets
        .iter()
        .zip(&from.strides)
        .fold(from.offset, |sum, (&at, &stride)| dynamic_sum(sum, dynamic_product(at, stride)));
    let fits = strides_of(op, view)?.offset == offset && dropped_dimensions(op).is_some();
    require(fits, "these offsets, sizes and strides of {} do not give {}", &[op.operand_type(0), op.result])?;
    let is_inside = |dimension: usize| {
        let last =
            dynamic_sum(offsets[dimension], dynamic_product(dynamic_sum(sizes[dimension], -1), steps[dimension]));
        let reaches = |index: i64| index == Type::DYNAMIC || index < shape[dimension];
        shape[dimension] == Type::DYNAMIC || reaches(offsets[dimension]) && reaches(last)
    };
    require((0..shape.len()).all(is_inside), "the view reaches past the end of {}", &[op.operand_type(0)])
}

/// Each dimension of `collapsed` must be the product of a run of those of `expanded`.
fn check_groups(op: &OpView<'_>, expanded: MemRef<'_>, collapsed: MemRef<'_>) -> Checked {
    let (sizes, products) = (expanded.shape.unwrap_or_default(), collapsed.shape.unwrap_or_default());
    let (groups, mut next) = (op.items(REASSOCIATION), 0);
    require(groups.len() == products.len(), "there must be a group for each dimension of the collapsed type", &[])?;
    for (&group, &product) in groups.iter().zip(products) {
        let members = op.context.items(group).unwrap_or_default();
        let is_next =
            members.iter().zip(next..).all(|(&member, wanted)| op.context.int_value(member) == Some(wanted as i64));
        let run = sizes.get(next..next + members.len()).filter(|run| is_next && !run.is_empty());
        require(run.is_some(), "the groups must list the dimensions in order", &[])?;
        let is_product = run.is_some_and(|run| run.iter().copied().fold(1, dynamic_product) == product);
        require(is_product, "the sizes of {} and {} do not agree", &[op.operand_type(0), op.result])?;
        next += members.len();
    }
    require(
        sizes[next..].iter().all(|&size| groups.is_empty() && size == 1),
        "the groups must list every dimension",
        &[],
    )
}
