//! The order in which a region's blocks are written. SPIR-V wants a block after those that dominate it.

use super::FunctionWriter;
use smallvec::SmallVec;
use spirula_ir::{Block, Body, Region, Successor, op};

pub type Blocks = SmallVec<[Block; 8]>;

fn successors(body: &Body, block: Block) -> &[Successor] {
    body.last_op(block).map_or(&[], |last| body.successors(last))
}

impl FunctionWriter<'_, '_> {
    /// Appends in depth-first order the blocks that `start` reaches and that are not placed yet.
    fn place_reachable(&mut self, start: Block, order: &mut Blocks) {
        let mut pending: Blocks = smallvec::smallvec![start];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut self.scratch.blocks[block.index()].is_placed, true) {
                order.push(block);
                pending.extend(successors(self.body, block).iter().rev().map(|next| next.block));
            }
        }
    }

    /// Whether each block that the first reaches has a predecessor before it. Blocks that are placed do not count.
    fn is_in_order(&mut self, blocks: &[Block]) -> bool {
        let states = &mut self.scratch.blocks;
        for (position, &block) in blocks.iter().enumerate() {
            states[block.index()].is_passed = true;
            if position > 0 && !states[block.index()].is_reached {
                continue;
            }
            states[block.index()].is_reached = true;
            let is_header = self
                .body
                .last_op(block)
                .is_some_and(|last| matches!(self.body.kind(last), op::SelectionMerge | op::LoopMerge));
            for next in successors(self.body, block).iter().take(if is_header { 1 } else { usize::MAX }) {
                let state = &mut states[next.block.index()];
                if state.is_passed && !state.is_reached {
                    return false;
                }
                state.is_reached = true;
            }
        }
        true
    }

    /// Appends a list of blocks as it stands if that will do, and otherwise depth first, with unreachable blocks last.
    fn place_all(&mut self, blocks: &[Block], order: &mut Blocks) {
        let Some(&first) = blocks.first() else { return };
        if !self.is_in_order(blocks) {
            self.place_reachable(first, order);
        }
        order.extend(
            blocks
                .iter()
                .copied()
                .filter(|block| !std::mem::replace(&mut self.scratch.blocks[block.index()].is_placed, true)),
        );
    }

    /// The blocks of a region. A loop's continue construct follows its body, and a merge block is last, so that
    /// every edge to either is known by then.
    pub(super) fn block_order(&mut self, region: Region, continue_target: Option<Block>) -> Blocks {
        let (all, mut order) = (self.body.blocks(region), Blocks::new());
        for &block in all {
            successors(self.body, block)
                .iter()
                .for_each(|next| self.scratch.blocks[next.block.index()].predecessors += 1);
        }
        let Some((&merge, inner)) = all.split_last().filter(|_| region != Body::ROOT) else {
            match all.first() {
                Some(&entry) if self.writer.options.mlir_compatible => self.place_reachable(entry, &mut order),
                _ => self.place_all(all, &mut order),
            }
            return order;
        };
        self.scratch.blocks[merge.index()].is_placed = true;
        let mut continuing = Blocks::new();
        if let Some((target, &header)) = continue_target.zip(inner.get(1)).filter(|&(target, &header)| target != header)
        {
            self.scratch.blocks[header.index()].is_placed = true;
            self.place_reachable(target, &mut continuing);
            self.scratch.blocks[header.index()].is_placed = false;
        }
        let rest: Blocks =
            inner.iter().copied().filter(|block| !self.scratch.blocks[block.index()].is_placed).collect();
        self.place_all(&rest, &mut order);
        order.extend(continuing);
        order.push(merge);
        order
    }
}
