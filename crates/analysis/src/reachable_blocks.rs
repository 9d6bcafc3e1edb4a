//! The blocks of one region that its branches lead to, in depth-first order.
//!
//! This walk stays in a region, and counts a merge block or a continue target that a header merely names as reached.
//! That is what decides which blocks a binary must have, and in which order. For the paths that control can take
//! through a whole function, see [`crate::ControlFlow`].

use smallvec::{SmallVec, smallvec};
use spirula_ir::{Block, Body, Successor};

/// The blocks that a block's terminator names.
#[inline]
pub fn successors(body: &Body, block: Block) -> &[Successor] {
    body.last_op(block).map_or(&[], |last| body.successors(last))
}

/// Offers `start` to `enter`, and then the successors of each block that it accepts, first to last. `enter` keeps the
/// record of what has been seen, and must accept no block twice.
#[inline]
pub fn depth_first(body: &Body, start: Block, mut enter: impl FnMut(Block) -> bool) {
    let mut pending: SmallVec<[Block; 8]> = smallvec![start];
    while let Some(block) = pending.pop() {
        if enter(block) {
            pending.extend(successors(body, block).iter().rev().map(|next| next.block));
        }
    }
}
