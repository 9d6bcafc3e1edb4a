//! The special blocks of `spirv.mlir.selection` and `spirv.mlir.loop`, and where each kind of exit goes.

use super::ops::op;
use crate::structured::ExitTargets;
use crate::{Block, Body, Op, Region};

/// A loop's continue target: the block that starts with `spirv.mlir.continue_target`, else the last but one.
pub fn continue_block(body: &Body, region: Region) -> Option<Block> {
    let blocks = body.blocks(region);
    let is_marked = |block: &&Block| body.first_op(**block).is_some_and(|first| body.kind(first) == op::ContinueTarget);
    blocks.iter().find(is_marked).or(blocks.iter().nth_back(1)).copied()
}

pub(super) fn exit_targets(body: &Body, construct: Op, outer: ExitTargets) -> ExitTargets {
    let &[region] = body.regions(construct) else { return ExitTargets::default() };
    let blocks = body.blocks(region);
    let branch = blocks.first().and_then(|&header| body.last_op(header));
    let merge = blocks.last().copied();
    match body.kind(construct) {
        op::Loop => {
            ExitTargets([Some(op::Break).zip(merge), Some(op::Continue).zip(continue_block(body, region)), None])
        }
        op::Selection if branch.is_some_and(|branch| body.kind(branch) == op::Switch) => {
            ExitTargets([outer.0[0], outer.0[1], Some(op::SwitchBreak).zip(merge)])
        }
        op::Selection => outer,
        _ => ExitTargets::default(),
    }
}
