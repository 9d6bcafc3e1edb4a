//! The rules of arith ops that their rows cannot state.

use super::ops::op;
use crate::builtin::type_tests::{is_float, is_signless};
use crate::rules::shaped::require_same_sizes;
use crate::rules::{Checked, require};
use crate::{OpView, Signedness, Type, TypeKind, names};

#[inline]
pub(super) fn check(op: &OpView<'_>) -> Checked {
    match op.kind {
        op::Constant => check_constant(op),
        op::Select => {
            let condition = op.operand_type(0);
            let fits = condition == Type::I1
                || condition == op.context.with_scalar(op.result, Type::I1)
                || matches!(op.context[condition], TypeKind::Opaque(_));
            require(fits, "the condition must be i1, or have the shape of {}", &[op.result])
        }
        op::ExtSI | op::ExtUI | op::ExtF | op::ScalingExtF => check_cast(
            op,
            |from, to| widths(op, from, to).is_none_or(|(from, to)| from < to),
            "{} must be narrower than {}",
        ),
        op::TruncI | op::TruncF | op::ScalingTruncF => check_cast(
            op,
            |from, to| widths(op, from, to).is_none_or(|(from, to)| from > to),
            "{} must be wider than {}",
        ),
        op::SIToFP | op::UIToFP | op::FPToSI | op::FPToUI => require_same_sizes(op, op.operand_type(0), op.result),
        op::IndexCast | op::IndexCastUI => {
            let goes = |index, integer| index == Type::INDEX && is_signless(op.context, integer);
            check_cast(
                op,
                |from, to| goes(from, to) || goes(to, from),
                "one of {} and {} must be of indices, and one of integers",
            )
        }
        op::Bitcast => {
            let has_bits = |ty| is_signless(op.context, ty) || is_float(op.context, ty);
            let fits =
                |from, to| has_bits(from) && has_bits(to) && widths(op, from, to).is_none_or(|(from, to)| from == to);
            check_cast(op, fits, "{} and {} must be of numbers of one width")
        }
        _ => Ok(()),
    }
}

fn widths(op: &OpView<'_>, from: Type, to: Type) -> Option<(u32, u32)> {
    op.context.bit_width(from).zip(op.context.bit_width(to))
}

fn check_cast(op: &OpView<'_>, scalars_fit: impl Fn(Type, Type) -> bool, message: &'static str) -> Checked {
    let (from, to) = (op.operand_type(0), op.result);
    require_same_sizes(op, from, to)?;
    // The scalar of a scalable vector is not known.
    let is_unknown = from != to && [from, to].iter().all(|&ty| matches!(op.context[ty], TypeKind::Opaque(_)));
    require(is_unknown || scalars_fit(op.context.scalar_of(from), op.context.scalar_of(to)), message, &[from, to])
}

fn check_constant(op: &OpView<'_>) -> Checked {
    let own_type = op.attr(names::VALUE).and_then(|value| op.context.type_of_attr(value));
    require(own_type == Some(op.result), "the value is not a {}", &[op.result])?;
    let has_sign =
        matches!(op.context[op.result], TypeKind::Int { signedness: Signedness::Signed | Signedness::Unsigned, .. });
    require(!has_sign, "the integer must be signless, not {}", &[op.result])
}
