//! The rules of arith ops that their rows cannot state.

use super::ops::op;
use crate::rules::{Checked, require};
use crate::{OpView, Signedness, TypeKind, names};

pub(super) fn check(op: &OpView<'_>) -> Checked {
    match op.kind {
        op::Constant => check_constant(op),
        _ => Ok(()),
    }
}

fn check_constant(op: &OpView<'_>) -> Checked {
    let own_type = op.attr(names::VALUE).and_then(|value| op.context.type_of_attr(value));
    require(own_type == Some(op.result), "the value is not a {}", &[op.result])?;
    let has_sign =
        matches!(op.context[op.result], TypeKind::Int { signedness: Signedness::Signed | Signedness::Unsigned, .. });
    require(!has_sign, "the integer must be signless, not {}", &[op.result])
}
