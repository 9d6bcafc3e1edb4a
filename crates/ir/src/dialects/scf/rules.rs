//! That the values which enter and leave the regions of an scf op agree with its operands and results.

use super::attributes::CASES;
use super::ops::op;
use crate::rules::shaped::{only_block, require_arguments, terminator};
use crate::rules::{Checked, require, require_types};
use crate::{OpView, Set, Type};
use std::iter::{empty, repeat_n};

pub(super) fn check_regions(op: &OpView<'_>) -> Checked {
    let regions = op.body.regions(op.id);
    match op.kind {
        op::For => {
            let block = only_block(op, 0)?;
            require_types(("initial value", op.operand_types().skip(3)), ("the loop", op.result_types()))?;
            require_arguments(op, block, op.operand_types().skip(2))?;
            require_yield(op, 0)
        }
        op::If => {
            let has_else = !op.body.blocks(regions[1]).is_empty();
            require(has_else || op.result_types().len() == 0, "it must have an else, since it has results", &[])?;
            (0..1 + usize::from(has_else)).try_for_each(|region| check_branch(op, region))
        }
        op::IndexSwitch => {
            let (cases, mut seen) = (op.integers(CASES), Set::default());
            require(cases.len() + 1 == regions.len(), "there must be a default, and a region for each case", &[])?;
            require(cases.iter().all(|&case| seen.insert(case)), "a case is given twice", &[])?;
            (0..regions.len()).try_for_each(|region| check_branch(op, region))
        }
        op::While => check_while(op),
        op::ExecuteRegion => {
            let blocks = op.body.blocks(regions[0]);
            require(
                blocks.first().is_some_and(|&first| op.body.arguments(first).is_empty()),
                "it needs a first block, without arguments",
                &[],
            )?;
            let mut yields = blocks.iter().filter_map(|&block| terminator(op, block, op::Yield).ok());
            yields.try_for_each(|end| {
                require_types(("yielded value", end.operand_types()), ("the op", op.result_types()))
            })
        }
        op::Parallel => {
            let (block, [lower, upper, steps, initial]) = (only_block(op, 0)?, op.groups().unwrap_or_default());
            let is_even = !lower.is_empty() && lower.len() == upper.len() && lower.len() == steps.len();
            require(is_even, "it needs a lower bound, an upper bound and a step for each of one or more indices", &[])?;
            require_arguments(op, block, repeat_n(Type::INDEX, lower.len()))?;
            require_types(("initial value", op.types_of(initial)), ("the loop", op.result_types()))?;
            require_types(
                ("reduced value", terminator(op, block, op::Reduce)?.operand_types()),
                ("the loop", op.result_types()),
            )
        }
        op::Reduce => {
            require(regions.len() == op.operands.len(), "it needs a region for each operand", &[])?;
            op.operand_types().enumerate().try_for_each(|(region, ty)| {
                let block = only_block(op, region)?;
                require_arguments(op, block, repeat_n(ty, 2))?;
                let end = terminator(op, block, op::ReduceReturn)?;
                require_types(("operand", end.operand_types()), ("the reduction", repeat_n(ty, 1)))
                    .map_err(|fault| fault.blaming(&end))
            })
        }
        _ => Ok(()),
    }
}

fn require_yield(op: &OpView<'_>, region: usize) -> Checked {
    let end = terminator(op, only_block(op, region)?, op::Yield)?;
    require_types(("yielded value", end.operand_types()), ("the op", op.result_types()))
}

fn check_branch(op: &OpView<'_>, region: usize) -> Checked {
    require_arguments(op, only_block(op, region)?, empty())?;
    require_yield(op, region)
}

fn check_while(op: &OpView<'_>) -> Checked {
    let (before, after) = (only_block(op, 0)?, only_block(op, 1)?);
    let (condition, end) = (terminator(op, before, op::Condition)?, terminator(op, after, op::Yield)?);
    require_arguments(op, before, op.operand_types())?;
    require_arguments(op, after, op.result_types())?;
    require_types(("forwarded value", condition.operand_types().skip(1)), ("the loop", op.result_types()))?;
    require_types(("yielded value", end.operand_types()), ("the loop", op.operand_types()))
}
