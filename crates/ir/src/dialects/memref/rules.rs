//! The rules of accesses, allocations and globals. Those of views are in `views`.

use super::attributes::KIND;
use super::ops::op;
use super::views;
use crate::builtin::type_tests::{is_float, is_signless};
use crate::rules::shaped::{
    self, only_block, require_dynamic_sizes, require_indices, require_same_element, terminator,
};
use crate::rules::{Checked, Surroundings, require, require_type, require_types};
use crate::{Attr, Container, Enumeration, OpView, Type, names};
use std::iter::{empty, once};

#[inline]
pub(super) fn check(op: &OpView<'_>) -> Checked {
    let (context, count) = (op.context, op.operands.len());
    match op.kind {
        op::Load | op::GenericAtomicRmw => require_indices(op, op.operand_type(0), count - 1),
        op::Store => require_indices(op, op.operand_type(1), count - 2),
        op::AtomicRmw => {
            require_indices(op, op.operand_type(1), count - 2)?;
            let fits = match op.case_name(KIND, Enumeration::AtomicKind) {
                "assign" => true,
                kind if kind.ends_with('f') => is_float(context, op.result),
                _ => is_signless(context, op.result),
            };
            require(fits, "its kind does not suit {}", &[op.result])
        }
        op::Copy => {
            require_same_element(op, op.operand_type(0), op.operand_type(1))?;
            shaped::require_same_sizes(op, op.operand_type(0), op.operand_type(1))
        }
        op::Alloc | op::Alloca => {
            let [sizes, symbols] = op.groups().unwrap_or_default();
            require_dynamic_sizes(op, op.result, sizes.len())?;
            require(
                symbols.len() == layout_symbols(op),
                "there must be an operand for each symbol of the layout of {}",
                &[op.result],
            )
        }
        op::Realloc => {
            let is_plain = |ty| context.memref(ty).is_some_and(|memref| memref.rank() == 1 && memref.layout.is_none());
            require(
                is_plain(op.operand_type(0)) && is_plain(op.result),
                "it takes and gives one dimension, without a layout",
                &[],
            )?;
            require_same_element(op, op.operand_type(0), op.result)?;
            require_dynamic_sizes(op, op.result, count - 1)
        }
        op::Global => check_global(op),
        op::Dim => {
            let has_sizes = context.sizes_of(op.operand_type(0)).is_none_or(|sizes| !sizes.is_empty());
            require(has_sizes, "{} has no dimensions", &[op.operand_type(0)])
        }
        op::ExtractStridedMetadata => {
            let rank = context.sizes_of(op.operand_type(0)).unwrap_or_default().len();
            require(
                op.result_types().len() == 2 + 2 * rank,
                "it must give a size and a stride for each dimension",
                &[],
            )?;
            require_same_element(op, op.operand_type(0), op.result)?;
            require_indices(op, op.result, 0)
        }
        _ => views::check(op),
    }
}

/// How many numbers in the layout of the result are not known until run time.
fn layout_symbols(op: &OpView<'_>) -> usize {
    let Some(layout) = op.context.memref(op.result).and_then(|memref| memref.layout) else { return 0 };
    match op.context.strided(layout) {
        Some(strided) => {
            strided.strides.into_iter().chain([strided.offset]).filter(|&number| number == Type::DYNAMIC).count()
        }
        None => op.context.affine_map(layout).map_or(0, |map| map.symbols as usize),
    }
}

fn check_global(op: &OpView<'_>) -> Checked {
    let ty = op.attr(names::TYPE).and_then(Attr::as_type).unwrap_or(Type::NONE);
    let memref = op.context.memref(ty).filter(|memref| memref.has_static_shape());
    require(memref.is_some(), "the type must be a memref of static sizes, not {}", &[ty])?;
    match op.attr(names::INITIAL_VALUE).filter(|&value| value != Attr::UNIT).zip(memref) {
        Some((value, memref)) => {
            let wanted = op.context.shaped_type(Container::Tensor, memref.element, memref.shape.unwrap_or_default());
            require_type("initial_value", op.context.type_of_attr(value).unwrap_or(Type::NONE), wanted)
        }
        None => Ok(()),
    }
}

#[inline]
pub(super) fn check_in_place(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    if op.kind != op::GetGlobal {
        return Ok(());
    }
    let global = around.resolve(op.attr(names::NAME), "a memref.global", |kind| kind == op::Global)?;
    require_type("result", op.result, global.attr(names::TYPE).and_then(Attr::as_type).unwrap_or(op.result))
}

pub(super) fn check_regions(op: &OpView<'_>) -> Checked {
    let block = only_block(op, 0)?;
    let end = if op.kind == op::GenericAtomicRmw {
        shaped::require_arguments(op, block, once(op.result))?;
        terminator(op, block, op::AtomicYield)?
    } else {
        shaped::require_arguments(op, block, empty())?;
        terminator(op, block, op::AllocaScopeReturn)?
    };
    require_types(("operand", end.operand_types()), ("the op around it", op.result_types()))
        .map_err(|fault| fault.blaming(&end))
}
