//! Casts, the parts of vectors and aggregates, and the lists that branches have.

use crate::llvm::names::{MASK, POSITION};
use crate::llvm::operands::switch_cases;
use crate::llvm::ops::op;
use crate::llvm::types::{Form, part_at};
use crate::names::BRANCH_WEIGHTS;
use crate::rules::{Checked, broken, require, require_type};
use crate::{OpView, Type};

/// Whether one of the op's types passes as text, so that nothing can be said of how they fit.
fn has_unknown(op: &OpView<'_>) -> bool {
    op.operand_types().chain(op.result_types()).any(|ty| Form::of_scalar(op.context, ty) == Form::Unknown)
}

/// Requires that a type and the result are both scalars, or vectors of one length.
pub(super) fn check_lanes(op: &OpView<'_>, ty: Type) -> Checked {
    let lanes = |ty| match Form::of(op.context, ty) {
        Form::Vector(_, count) => Some(count),
        _ => None,
    };
    require(lanes(ty) == lanes(op.result) || has_unknown(op), "{} and {} must have the same shape", &[ty, op.result])
}

pub(super) fn check_resize(op: &OpView<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result);
    check_lanes(op, from)?;
    match op.kind {
        _ if has_unknown(op) => Ok(()),
        op::Trunc | op::FPTrunc => require(op.width(to) < op.width(from), "{} must be narrower than {}", &[to, from]),
        _ => require(op.width(to) > op.width(from), "{} must be wider than {}", &[to, from]),
    }
}

pub(super) fn check_bitcast(op: &OpView<'_>) -> Checked {
    let types @ [from, to] = [op.operand_type(0), op.result];
    let bits = |ty| u64::from(op.width(ty)) * u64::from(op.components(ty));
    match types.map(|ty| Form::of_scalar(op.context, ty)) {
        _ if has_unknown(op) => Ok(()),
        [Form::Pointer(_), _] | [_, Form::Pointer(_)] => {
            require(from == to, "it cannot change a pointer's type, as from {} to {}", &types)
        }
        _ => require(bits(from) == bits(to), "{} and {} must have as many bits", &types),
    }
}

pub(super) fn check_shuffle(op: &OpView<'_>) -> Checked {
    let lanes = 2 * i64::from(op.components(op.operand_type(0)));
    let mut mask = op.attr(MASK).and_then(|mask| op.context.integers(mask)).into_iter().flatten();
    let is_within = has_unknown(op) || mask.all(|lane| (-1..lanes).contains(&lane));
    require(is_within, "each number in the mask must be -1, or a component of one of the vectors", &[])
}

pub(super) fn check_position(op: &OpView<'_>) -> Checked {
    let (Some(position), aggregate) = (op.attr(POSITION), op.operand_type(0)) else { return Ok(()) };
    let is_empty = op.context.integers(position).is_none_or(|indices| indices.len() == 0);
    require(!is_empty, "the position needs at least one index", &[])?;
    match part_at(op.context, aggregate, position) {
        _ if op.kind == op::ExtractValue => Ok(()),
        Some(part) => require_type("value", op.operand_type(1), part),
        None if Form::of(op.context, aggregate) == Form::Unknown => Ok(()),
        None => Err(broken("position", "leads to no part of {}", &[aggregate])),
    }
}

pub(super) fn check_branch(op: &OpView<'_>) -> Checked {
    let weights = op.attr(BRANCH_WEIGHTS).and_then(|weights| op.context.integers(weights));
    let has_all = weights.is_none_or(|weights| weights.len() == op.body.successors(op.id).len());
    require(has_all, "there must be one weight for each successor", &[])?;
    let has_cases = op.kind != op::Switch || switch_cases(op).is_some();
    require(has_cases, "it needs a default, and a case of the type {} for each other successor", &[op.operand_type(0)])
}
