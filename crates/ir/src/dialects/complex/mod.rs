//! The complex dialect: arithmetic on `complex<…>`.

mod ops;

pub use ops::op::*;

use super::Definition;
use crate::rules::{Checked, require};
use crate::{OpDef, OpView, names};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const TYPE_TESTS: &[crate::define::TypeTestDef] = ops::TYPE_TESTS;

    fn check_alone(op: &OpView<'_>) -> Checked {
        let (context, part) = (op.context, ops::part_of(op.context, op.result));
        match op.kind {
            op::Constant => {
                let fits = matches!(op.items(names::VALUE), parts @ [_, _] if parts.iter().all(|&one| context.type_of_attr(one) == part));
                require(fits, "the value must be the two parts of a {}", &[op.result])
            }
            op::Bitcast => {
                let bits = |ty| {
                    ops::part_of(context, ty).map_or(context.bit_width(ty), |part| Some(2 * context.bit_width(part)?))
                };
                let (from, to) = (op.operand_type(0), op.result);
                let is_one_complex = ops::part_of(context, from).is_some() != part.is_some();
                let fits = from == to || is_one_complex && bits(from).is_some() && bits(from) == bits(to);
                require(fits, "one of {} and {} must be complex, and the other a number of its width", &[from, to])
            }
            _ => Ok(()),
        }
    }

    fn name_result(_: &OpView<'_>, _: usize, out: &mut Vec<u8>) -> Option<()> {
        out.extend_from_slice(b"cst");
        Some(())
    }
}
