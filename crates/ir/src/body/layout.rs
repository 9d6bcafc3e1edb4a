//! Layout: which block holds which op, and which region which block.

use super::{ARGUMENT, Block, BlockData, Body, Op, Region, RegionData, Value};
use crate::Type;
use smallvec::SmallVec;

impl Body {
    /// A region that no op owns yet.
    pub fn create_region(&mut self) -> Region {
        self.regions.push(RegionData::default())
    }

    /// A block that is in no region yet.
    #[inline]
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Creates a block at the end of a region.
    pub fn add_block(&mut self, region: Region) -> Block {
        let block = self.create_block();
        self.append_block(region, block);
        block
    }

    #[inline]
    pub fn append_block(&mut self, region: Region, block: Block) {
        self.blocks[block].region = Some(region);
        self.regions[region].blocks.push(block);
    }

    /// Makes these the region's blocks. Those that it had before, and loses, are in no region.
    pub fn set_blocks(&mut self, region: Region, blocks: &[Block]) {
        for old in std::mem::take(&mut self.regions[region].blocks) {
            self.blocks[old].region.take_if(|held_by| *held_by == region);
        }
        blocks.iter().for_each(|&block| self.append_block(region, block));
    }

    #[inline]
    pub fn blocks(&self, region: Region) -> &[Block] {
        &self.regions[region].blocks
    }

    /// The first block of the root region.
    #[inline]
    pub fn entry(&self) -> Option<Block> {
        self.blocks(Self::ROOT).first().copied()
    }

    /// The op that owns a region; `None` for the root.
    #[inline]
    pub fn owner(&self, region: Region) -> Option<Op> {
        self.regions[region].owner
    }

    #[inline]
    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block].region
    }

    /// `None` for an op that is dead, or not placed yet.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.ops[op].block
    }

    /// The op of this body whose region holds `op`.
    #[inline]
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.owner(self.region_of(self.block_of(op)?)?)
    }

    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.value_pool[self.blocks[block].arguments.range()]
    }

    /// Appends an argument. Adding a block's arguments one after another takes constant time each.
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let value = Value::from_index(self.create_values(&[ty], block.index() as u32 | ARGUMENT).start as usize);
        let span = &mut self.blocks[block].arguments;
        if span.range().end != self.value_pool.len() {
            let start = self.value_pool.len() as u32;
            self.value_pool.extend_from_within(span.range());
            span.start = start;
        }
        self.value_pool.push(value);
        span.count += 1;
        value
    }

    /// Makes these values the block's arguments, whatever defined them before.
    pub fn set_arguments(&mut self, block: Block, arguments: &[Value]) {
        self.blocks[block].arguments.replace(&mut self.value_pool, arguments);
        arguments.iter().for_each(|&value| self.values[value].def = block.index() as u32 | ARGUMENT);
    }

    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first
    }

    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last
    }

    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.ops[op].next
    }

    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.ops[op].previous
    }

    /// The ops of a block, in order.
    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The ops of the entry block: all the ops of a module.
    pub fn top_ops(&self) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.entry().and_then(|block| self.first_op(block)), |&op| self.next_op(op))
    }

    /// Every op in a region, each before the ops in its own regions. It does not enter nested bodies.
    pub fn walk(&self, region: Region) -> impl Iterator<Item = Op> {
        let mut pending: SmallVec<[Op; 16]> =
            self.blocks(region).iter().rev().filter_map(|&block| self.first_op(block)).collect();
        let mut next = None;
        std::iter::from_fn(move || {
            let op = next.or_else(|| pending.pop())?;
            next = self.next_op(op);
            if !self.regions(op).is_empty() {
                self.enter_regions(op, next.take(), &mut pending);
            }
            Some(op)
        })
    }

    /// Notes where a walk goes on after an op with regions: at the start of each of their blocks, and last at `after`.
    fn enter_regions(&self, op: Op, after: Option<Op>, pending: &mut SmallVec<[Op; 16]>) {
        let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
        after.into_iter().chain(blocks.rev().filter_map(|&block| self.first_op(block))).for_each(|op| pending.push(op));
    }

    /// How many ops are in blocks, here and in the nested bodies.
    pub fn total_ops(&self) -> usize {
        let inside = |op: Op| self.nested(op).map_or(0, |nested| crate::grow_stack(|| nested.total_ops()));
        self.walk(Self::ROOT).map(|op| 1 + inside(op)).sum()
    }

    #[inline]
    fn link(&mut self, op: Op, block: Block, previous: Option<Op>, next: Option<Op>) {
        let data = &mut self.ops[op];
        debug_assert!(data.block.is_none(), "detach an op before placing it again");
        (data.block, data.previous, data.next) = (Some(block), previous, next);
        self.join(block, previous, Some(op));
        self.join(block, Some(op), next);
    }

    /// Makes two ops neighbours; `None` is the block's start or end.
    #[inline]
    fn join(&mut self, block: Block, left: Option<Op>, right: Option<Op>) {
        match left {
            Some(left) => self.ops[left].next = right,
            None => self.blocks[block].first = right,
        }
        match right {
            Some(right) => self.ops[right].previous = left,
            None => self.blocks[block].last = left,
        }
    }

    #[inline]
    pub fn append(&mut self, block: Block, op: Op) {
        self.link(op, block, self.last_op(block), None);
    }

    pub fn prepend(&mut self, block: Block, op: Op) {
        self.link(op, block, None, self.first_op(block));
    }

    /// Places `op` before `anchor`, which must be in a block.
    pub fn insert_before(&mut self, anchor: Op, op: Op) {
        let block = self.block_of(anchor).expect("the anchor is in a block");
        self.link(op, block, self.previous_op(anchor), Some(anchor));
    }

    /// Places `op` after `anchor`, which must be in a block.
    pub fn insert_after(&mut self, anchor: Op, op: Op) {
        let block = self.block_of(anchor).expect("the anchor is in a block");
        self.link(op, block, Some(anchor), self.next_op(anchor));
    }

    /// Takes an op out of its block, if it is in one. Unless it is placed again, that erases it.
    #[inline]
    pub fn detach(&mut self, op: Op) {
        let data = &mut self.ops[op];
        if let Some(block) = data.block.take() {
            let (previous, next) = (data.previous.take(), data.next.take());
            self.join(block, previous, next);
        }
    }
}
