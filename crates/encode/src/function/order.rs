//! The order in which a region's blocks are written.
//!
//! SPIR-V wants a block after those that dominate it, and the text need not have them so. The order of the text is kept
//! wherever it will do, so that a round trip moves nothing. Otherwise the blocks go depth first.

use super::FunctionWriter;
use smallvec::SmallVec;
use spirula_analysis::ControlFlow;
use spirula_analysis::reachable_blocks::{depth_first, successors};
use spirula_ir::structured::ExitTargets;
use spirula_ir::{Block, Body, Region};

pub type Blocks = SmallVec<[Block; 8]>;

impl FunctionWriter<'_, '_> {
    /// Appends in depth-first order the blocks that `start` reaches and that are not placed yet.
    fn place_reachable(&mut self, start: Block, order: &mut Blocks) {
        depth_first(self.body, start, |block| {
            let is_new = !std::mem::replace(&mut self.scratch.blocks[block].is_placed, true);
            order.extend(is_new.then_some(block));
            is_new
        });
    }

    /// Whether each block that the first reaches has a predecessor before it. Blocks that are placed do not count.
    fn is_in_order(&mut self, blocks: &[Block]) -> bool {
        let states = &mut self.scratch.blocks;
        for (position, &block) in blocks.iter().enumerate() {
            states[block].is_passed = true;
            if position > 0 && !states[block].is_reached {
                continue;
            }
            states[block].is_reached = true;
            let Some(last) = self.body.last_op(block) else { continue };
            for next in ControlFlow::targets(self.body, last, ExitTargets::default()) {
                let state = &mut states[next];
                if state.is_passed && !state.is_reached {
                    return false;
                }
                state.is_reached = true;
            }
        }
        true
    }

    /// Whether each of a few blocks branches only to those after it.
    fn leads_forward(&self, blocks: &[Block]) -> bool {
        let is_forward = |(position, &block): (usize, &Block)| {
            successors(self.body, block).iter().all(|next| blocks[position + 1..].contains(&next.block))
        };
        blocks.len() <= 8 && blocks.iter().enumerate().all(is_forward)
    }

    /// Appends a list of blocks as it stands if that will do, and otherwise depth first, with unreachable blocks last.
    fn place_all(&mut self, blocks: &[Block], order: &mut Blocks) {
        let Some(&first) = blocks.first() else { return };
        if !self.is_in_order(blocks) {
            self.place_reachable(first, order);
        }
        order.extend(
            blocks.iter().copied().filter(|block| !std::mem::replace(&mut self.scratch.blocks[*block].is_placed, true)),
        );
    }

    /// The blocks of a region. A loop's continue construct follows its body, and a merge block is last, so that
    /// every edge to either is known by then.
    pub(super) fn block_order(&mut self, region: Region, continue_target: Option<Block>) -> Blocks {
        let (all, mut order) = (self.body.blocks(region), Blocks::new());
        for &block in all {
            successors(self.body, block).iter().for_each(|next| self.scratch.blocks[next.block].predecessors += 1);
        }
        // Where every branch leads forward, as in most selections, the order of the text will do.
        if continue_target.is_none() && region != Body::ROOT && self.leads_forward(all) {
            return Blocks::from_slice(all);
        }
        let Some((&merge, inner)) = all.split_last().filter(|_| region != Body::ROOT) else {
            match all.first() {
                Some(&entry) if self.writer.options.mlir_compatible => self.place_reachable(entry, &mut order),
                _ => self.place_all(all, &mut order),
            }
            return order;
        };
        self.scratch.blocks[merge].is_placed = true;
        let mut continuing = Blocks::new();
        if let Some((target, &header)) = continue_target.zip(inner.get(1)).filter(|&(target, &header)| target != header)
        {
            self.scratch.blocks[header].is_placed = true;
            self.place_reachable(target, &mut continuing);
            self.scratch.blocks[header].is_placed = false;
        }
        let rest: Blocks = inner.iter().copied().filter(|block| !self.scratch.blocks[*block].is_placed).collect();
        self.place_all(&rest, &mut order);
        order.extend(continuing);
        order.push(merge);
        order
    }
}
