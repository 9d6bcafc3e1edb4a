//! The func dialect: plain functions, which hold kernels before they are converted, and the host code around them.

mod ops;
mod syntax;

pub use ops::op::*;

use super::Definition;
use crate::rules::{Checked, Surroundings, function, require, require_type};
use crate::syntax::custom_forms;
use crate::{Attr, OpDef, OpView, names};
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
            op::Constant => {
                let function = around.resolve(op.attr(names::VALUE), "a function", |kind| kind == Func)?;
                require_type(
                    "f",
                    op.result,
                    function.attr(names::FUNCTION_TYPE).and_then(Attr::as_type).unwrap_or(op.result),
                )
            }
            op::CallIndirect => {
                let arguments: Vec<_> = op.operand_types().skip(1).collect();
                let called = op.context.function_type(&arguments, &op.result_types().collect::<Vec<_>>());
                require_type("callee", op.operand_type(0), called)
            }
            _ => Ok(()),
        }
    }

    custom_forms! {
        op::Func => syntax::parse_function, syntax::print_function;
        op::Call => syntax::parse_call, syntax::print_call;
        op::CallIndirect => syntax::parse_indirect_call, syntax::print_indirect_call;
    }
}

fn check_function(op: &OpView<'_>) -> Checked {
    function::check_header(op)?;
    let visibility = op.attr(names::SYM_VISIBILITY).and_then(|name| name.as_string());
    let is_public = visibility.is_none_or(|name| op.context.bytes(name) == b"public");
    let has_body = op.body.nested(op.id).is_some_and(|body| body.entry().is_some());
    require(has_body || !is_public, "a declaration cannot be public", &[])
}
