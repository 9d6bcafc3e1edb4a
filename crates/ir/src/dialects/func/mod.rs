//! The func dialect: plain functions, which hold kernels before they are converted, and the host code around them.

mod ops;
mod syntax;

pub use ops::op::*;

use super::Definition;
use crate::rules::{Checked, Surroundings, function, require};
use crate::syntax::custom_forms;
use crate::{OpDef, OpView, names};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;

    fn check_in_place(op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
        match op.kind {
            op::Func => check_function(op),
            op::Call => function::check_call(op, around, Func),
            op::Return => function::check_return(op, around),
            _ => Ok(()),
        }
    }

    custom_forms! {
        op::Func => syntax::parse_function, syntax::print_function;
    }
}

fn check_function(op: &OpView<'_>) -> Checked {
    function::check_header(op)?;
    let visibility = op.attr(names::SYM_VISIBILITY).and_then(|name| name.as_string());
    let is_public = visibility.is_none_or(|name| op.context.bytes(name) == b"public");
    let has_body = op.body.nested(op.id).is_some_and(|body| body.entry().is_some());
    require(has_body || !is_public, "a declaration cannot be public", &[])
}
