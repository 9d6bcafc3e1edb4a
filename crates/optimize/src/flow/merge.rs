//! Removes the constructs that choose nothing, skips empty blocks, and joins the blocks that follow each other.
//!
//! Inner regions come first, since a construct can only go once its own blocks are as simple as they get.

use super::prune::Predecessors;
use crate::function::Function;
use crate::function::edges::Edge;
use smallvec::SmallVec;
use spirula_ir::{Block, Body, Op, Region, grow_stack, op};

type Blocks = SmallVec<[Block; 8]>;

struct Merger<'f, 'a> {
    function: &'f mut Function<'a>,
    predecessors: Predecessors,
    changed: bool,
}

pub fn run(function: &mut Function, predecessors: Predecessors) -> bool {
    let mut merger = Merger { function, predecessors, changed: false };
    merger.region(Body::ROOT);
    merger.changed
}

impl Merger<'_, '_> {
    fn region(&mut self, region: Region) {
        let (old, mut blocks) = (Blocks::from(self.function.body.blocks(region)), Blocks::new());
        for &block in &old {
            // From the last construct to the first, so that no op moves twice.
            let (first, mut previous) = (blocks.len(), self.function.body.last_op(block));
            while let Some(op) = previous.filter(|_| self.function.body.region_count() > 1) {
                previous = self.function.body.previous_op(op);
                if let Some(inner) = self.function.construct(op) {
                    grow_stack(|| self.region(inner));
                    if self.chooses_nothing(op, inner) {
                        blocks.extend(self.dissolve(op, inner).into_iter().rev());
                    }
                }
            }
            blocks.push(block);
            blocks[first..].reverse();
        }
        if blocks.len() != old.len() {
            self.function.body.set_blocks(region, &blocks);
        }
        let count = blocks.len();
        self.join_blocks(region, &mut blocks);
        self.skip_empty_blocks(&mut blocks);
        if blocks.len() != count {
            self.function.body.set_blocks(region, &blocks);
            self.changed = true;
        }
    }

    /// Whether a construct's blocks would be as well structured in the region around it.
    fn chooses_nothing(&self, construct: Op, region: Region) -> bool {
        let (function, body) = (&*self.function, &self.function.body);
        let (merge, branch) = (function.merge_block(region), function.terminator(body.blocks(region)[0]));
        let leaves = |branch: Op| body.successors(branch).iter().any(|to| body.region_of(to.block) != Some(region));
        let goes_one_way = match (body.kind(construct), body.kind(branch)) {
            (op::Loop, _) => self.predecessors[function.continue_target(region)] == 0,
            (_, op::BranchConditional) => leaves(branch),
            (_, op::Switch) => body.successors(branch).len() == 1,
            _ => return true,
        };
        let is_plain_way_out = |&block: &Block| {
            let branch = function.terminator(block);
            body.successors(branch).iter().any(|to| to.block == merge)
                && (body.successors(branch).len() == 1 || leaves(branch))
        };
        goes_one_way
            && match self.predecessors[merge] {
                // A continue construct must lead on, if only in name.
                0 => body.next_op(construct).is_some_and(|next| body.kind(next) == op::Unreachable),
                1 => body.blocks(region).iter().any(is_plain_way_out),
                _ => false,
            }
    }

    /// Cuts the block of a construct in two, and gives the blocks that now follow its first half.
    fn dissolve(&mut self, construct: Op, region: Region) -> Blocks {
        let function = &mut *self.function;
        let (mut blocks, merge) = (Blocks::from(function.body.blocks(region)), function.merge_block(region));
        if function.body.kind(construct) == op::Loop {
            let idle = function.continue_target(region);
            function.erase_from(function.body.first_op(idle));
            blocks.retain(|block| *block != idle);
            self.predecessors[blocks[1]] -= 1;
        }
        let branch = function.terminator(blocks[0]);
        if function.body.kind(branch) == op::Switch {
            function.make_jump(branch, function.edges(branch).swap_remove(0));
        }
        let (before, origin) =
            (function.body.block_of(construct).expect("it is in a block"), function.body.origin(construct));
        function.erase_from(function.body.first_op(merge));
        function.move_tail(function.body.next_op(construct), merge);
        if self.predecessors[merge] == 0 {
            let branch = function.terminator(merge);
            function.body.successors(branch).iter().for_each(|to| self.predecessors[to.block] -= 1);
            function.erase_from(function.body.first_op(merge));
            blocks.pop();
        }
        function.body.set_blocks(region, &[]);
        function.body.detach(construct);
        function.push_jump(before, Edge::bare(blocks[0]), origin);
        (self.predecessors[blocks[0]], self.changed) = (1, true);
        blocks
    }

    /// Joins each block to the one after it, if that is the only way there.
    fn join_blocks(&mut self, region: Region, blocks: &mut Blocks) {
        let function = &mut *self.function;
        // A construct's first block holds only its branch.
        for &block in &blocks[usize::from(region != Body::ROOT)..] {
            while let Some(jump) = function.body.last_op(block).filter(|&last| function.body.kind(last) == op::Branch) {
                let next = function.body.successors(jump)[0].block;
                if self.predecessors[next] != 1 || next == block || function.is_end(next) {
                    break;
                }
                let passed = function.operands(jump);
                function.bind_arguments(next, &passed);
                function.body.detach(jump);
                function.move_tail(function.body.first_op(next), block);
            }
        }
        blocks.retain(|block| function.body.first_op(*block).is_some());
    }

    /// Sends the edges that lead to a lone branch out of a construct straight to where that goes.
    fn skip_empty_blocks(&mut self, blocks: &mut Blocks) {
        let function = &mut *self.function;
        let header = function.body.region_of(blocks[0]).and_then(|region| function.body.owner(region));
        let header = header.filter(|&owner| function.body.kind(owner) == op::Loop).map(|_| blocks[1]);
        for &block in blocks.iter() {
            let Some(branch) = function.body.last_op(block) else { continue };
            let onward = |function: &Function, block: Block| {
                let jump = function.body.first_op(block).filter(|&first| function.body.kind(first) == op::Branch)?;
                let is_free = function.body.arguments(block).is_empty() && Some(block) != header;
                (is_free && function.is_end(function.body.successors(jump)[0].block)).then_some(jump)
            };
            if !function.body.successors(branch).iter().any(|to| onward(function, to.block).is_some()) {
                continue;
            }
            let mut edges = function.edges(branch);
            for edge in &mut edges {
                let Some(jump) = onward(function, edge.to) else { continue };
                let skipped = std::mem::replace(edge, function.edges(jump).swap_remove(0)).to;
                self.predecessors[skipped] -= 1;
                match self.predecessors[skipped] {
                    0 => function.body.detach(jump),
                    _ => self.predecessors[edge.to] += 1,
                }
            }
            function.set_edges(branch, &edges);
            self.changed = true;
        }
        blocks.retain(|block| function.body.first_op(*block).is_some());
    }
}
