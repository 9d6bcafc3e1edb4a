//! The special blocks of `spirv.mlir.selection` and `spirv.mlir.loop`, and where exits go.

use crate::{Block, Body, Op, OpKind, Region, op};

/// Whether an op is a selection or a loop.
#[inline]
pub fn is_construct(kind: OpKind) -> bool {
    kind == op::Selection || kind == op::Loop
}

/// Whether an op leaves its region for a block of an enclosing one, passing its operands as the arguments.
#[inline]
pub fn is_exit(kind: OpKind) -> bool {
    matches!(kind, op::Break | op::Continue | op::SwitchBreak)
}

/// A loop's continue target: the block that starts with `spirv.mlir.continue_target`, else the last but one.
pub fn continue_block(body: &Body, region: Region) -> Option<Block> {
    let blocks = body.blocks(region);
    let is_marked = |block: &&Block| body.first_op(**block).is_some_and(|first| body.kind(first) == op::ContinueTarget);
    blocks.iter().find(is_marked).or(blocks.iter().nth_back(1)).copied()
}

/// The blocks that exits lead to, at one place in a function. Start from the default, and
/// [`enter`](Self::enter) each construct on the way down.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExitTargets {
    loop_merge: Option<Block>,
    loop_continue: Option<Block>,
    switch_merge: Option<Block>,
}

impl ExitTargets {
    /// The targets inside the region of `construct`. Other ops with regions cannot be left by an exit.
    pub fn enter(self, body: &Body, construct: Op) -> Self {
        let &[region] = body.regions(construct) else { return Self::default() };
        let blocks = body.blocks(region);
        let branch = blocks.first().and_then(|&header| body.last_op(header));
        let merge = blocks.last().copied();
        match body.kind(construct) {
            op::Loop => Self { loop_merge: merge, loop_continue: continue_block(body, region), switch_merge: None },
            op::Selection if branch.is_some_and(|branch| body.kind(branch) == op::Switch) => {
                Self { switch_merge: merge, ..self }
            }
            op::Selection => self,
            _ => Self::default(),
        }
    }

    /// Where an exit of this kind goes; `None` if nothing encloses it that it could leave.
    pub fn of(self, exit: OpKind) -> Option<Block> {
        match exit {
            op::Break => self.loop_merge,
            op::Continue => self.loop_continue,
            op::SwitchBreak => self.switch_merge,
            _ => None,
        }
    }
}
