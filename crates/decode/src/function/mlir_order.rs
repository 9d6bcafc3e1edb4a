//! The order of the blocks in the text that MLIR makes of a binary. Tests that were written for MLIR expect it.
//!
//! A function lists its blocks as the binary first names them. A construct lists its own breadth first from its header,
//! and that search passes over an inner construct that has been made already. So the order in which constructs are
//! made counts too, and is followed here.

use super::FunctionReader;
use super::blocks::{BinaryBlocks, NONE};
use super::constructs::{Nesting, ROOT};
use spirula_ir::SideTable;
use std::collections::VecDeque;

/// A block of the binary, or the branch that was split from a selection's header.
#[derive(Clone, Copy)]
struct Node {
    block: u32,
    is_split_off: bool,
}

struct Search<'a> {
    cfg: &'a BinaryBlocks,
    plan: &'a Nesting,
    /// By block.
    is_split: &'a [bool],
    ranks: Vec<u32>,
    /// By block: the construct whose search last reached it.
    seen_by: Vec<u32>,
    /// By construct.
    is_made: Vec<bool>,
}

impl Search<'_> {
    /// Where a branch to a block goes. A construct that has been made stands in its merge block.
    fn target(&self, mut block: u32) -> u32 {
        loop {
            let heads = self.plan.roles[block as usize].heads;
            if heads == NONE || !self.is_made[heads as usize] || self.is_split[block as usize] {
                return block;
            }
            block = self.plan.constructs[heads as usize].merge;
        }
    }

    /// Ranks the blocks of a construct, and gives the constructs in it that are still to be made.
    fn make(&mut self, index: u32) -> Vec<u32> {
        let header = self.plan.constructs[index as usize].header;
        let (mut nodes, mut inner, mut next) = (vec![Node { block: header, is_split_off: true }], Vec::new(), 0);
        while let Some(&Node { block, is_split_off }) = nodes.get(next) {
            next += 1;
            let (heads, is_split) = (self.plan.roles[block as usize].heads, self.is_split[block as usize]);
            let mut targets = self.cfg.successors(block);
            if heads != NONE && heads != index {
                if self.is_made[heads as usize] {
                    targets = std::slice::from_ref(&self.plan.constructs[heads as usize].merge);
                } else if is_split && !is_split_off {
                    nodes.push(Node { block, is_split_off: true });
                    continue;
                } else {
                    inner.push(heads);
                }
            }
            for &target in targets {
                let block = self.target(target);
                let is_inside = self.plan.encloses(index, self.plan.roles[block as usize].owner);
                if is_inside && std::mem::replace(&mut self.seen_by[block as usize], index) != index {
                    self.ranks[block as usize] = nodes.len() as u32;
                    nodes.push(Node { block, is_split_off: false });
                }
            }
        }
        self.is_made[index as usize] = true;
        inner
    }

    fn make_all(&mut self) {
        let header = |index: u32| self.plan.constructs[index as usize].header;
        let mut first: Vec<u32> = (1..self.plan.constructs.len() as u32).collect();
        first.sort_by_key(|&index| (self.is_split[header(index) as usize], header(index)));
        // The making of a construct sends those in it to the back of the queue. Only its last entry counts.
        let (mut queue, mut entries) = (VecDeque::from(first), vec![1u32; self.plan.constructs.len()]);
        while let Some(index) = queue.pop_front() {
            entries[index as usize] -= 1;
            if entries[index as usize] == 0 {
                for inner in self.make(index) {
                    entries[inner as usize] += 1;
                    queue.push_back(inner);
                }
            }
        }
    }
}

impl FunctionReader<'_> {
    /// For each block of the function's own region, how many blocks the binary names before it.
    fn ranks_by_reference(&self) -> Vec<u32> {
        let (mut ranks, mut count) = (vec![NONE; self.cfg.blocks.len()], 0);
        for (block, index) in self.cfg.blocks.iter().zip(0..) {
            let pairs = self.phis(index).flat_map(|phi| phi.words[2..].chunks_exact(2));
            let parents = pairs.filter_map(|pair| self.cfg.block_with_id(self.reader, pair[1]));
            let ends = [block.merge, block.continue_target].into_iter().filter(|&named| named != NONE);
            for named in
                [index].into_iter().chain(parents).chain(ends).chain(self.cfg.successors(index).iter().copied())
            {
                if ranks[named as usize] == NONE && self.plan.roles[named as usize].owner == ROOT {
                    ranks[named as usize] = count;
                    count += 1;
                }
            }
        }
        ranks
    }

    /// Sorts the blocks of each region. Merge blocks are not in their regions yet.
    pub(super) fn order_as_mlir(&mut self) {
        let mut search = Search {
            cfg: &self.cfg,
            plan: &self.plan,
            is_split: &self.layout.is_split,
            ranks: self.ranks_by_reference(),
            seen_by: vec![ROOT; self.cfg.blocks.len()],
            is_made: vec![false; self.plan.constructs.len()],
        };
        search.make_all();
        // A block that holds a construct has the rank of that construct's merge block, which comes later in the binary.
        let mut ranks = SideTable::sized(self.body.block_count(), None);
        for (start, rank) in self.layout.starts.iter().zip(search.ranks) {
            start.inspect(|&start| ranks[start] = Some(rank));
        }
        for built in &self.layout.built {
            // One that the binary lacks stays behind the block before it.
            let (mut blocks, mut rank) = (self.body.blocks(built.region).to_vec(), 0);
            for &block in &blocks[1..] {
                rank = *ranks[block].get_or_insert(rank);
            }
            blocks[1..].sort_by_key(|&block| ranks[block]);
            self.body.set_blocks(built.region, &blocks);
        }
    }
}
