//! The flat control-flow graph of a function: the blocks and branches that its binary would have.
//!
//! In the IR, a selection or a loop is an op in the middle of a block, with blocks of its own inside. Here a block is
//! cut into *segments* at each such op, and edges lead into the op's region and out of it again:
//!
//! ```text
//! ^entry:  a; selection { ^header: b  ^merge: c }; d        [a, selection] → [b] → [c] → [d]
//! ```
//!
//! A segment's number follows from the IR alone, so [`Segment::of_block`] and [`Segment::after`] need no graph.

use crate::dominators::Dominators;
use spirula_ir::structured::ExitTargets;
use spirula_ir::{Block, Body, Op, Region, SideTable, Traits, grow_stack, keys};
use std::cell::LazyCell;

keys! {
    /// A run of ops that ends with a terminator, or with an op that has regions.
    pub Segment,
}

impl Segment {
    /// The empty segment that leads to the function's first block.
    pub const ENTRY: Self = Self::from_index(0);

    /// The first segment of a block.
    #[inline]
    pub fn of_block(block: Block) -> Self {
        Self::from_index(1 + block.index())
    }

    /// The segment that starts after an op, if the op ends one without ending its block.
    #[inline]
    pub fn after(body: &Body, op: Op) -> Option<Self> {
        let region = body.regions(op).first().filter(|_| !body.kind(op).is(Traits::CONSTANT_REGION))?;
        Some(Self::from_index(1 + body.block_count() + region.index()))
    }

    /// One more than the largest index that a segment of this body can have. Not every index is in use.
    pub fn bound(body: &Body) -> usize {
        1 + body.block_count() + body.region_count()
    }
}

pub struct ControlFlow {
    first_ops: SideTable<Segment, Option<Op>>,
    /// The number of each segment's region, in the order in which regions open.
    regions: SideTable<Segment, u32>,
    /// For each such number, the number after those of the regions inside that region.
    region_ends: Vec<u32>,
    edges: Vec<(Segment, Segment)>,
    bound: usize,
}

impl ControlFlow {
    /// The body need not have been verified.
    pub fn new(body: &Body) -> Self {
        let bound = Segment::bound(body);
        let mut flow = Self {
            first_ops: SideTable::sized(bound, None),
            regions: SideTable::sized(bound, 0),
            region_ends: Vec::new(),
            edges: Vec::with_capacity(bound + bound / 2),
            bound,
        };
        flow.add_region(body, Body::ROOT, ExitTargets::default(), Segment::ENTRY);
        flow
    }

    /// In the order of the text.
    pub fn edges(&self) -> &[(Segment, Segment)] {
        &self.edges
    }

    /// The segments that have ops, in the order of the text.
    pub fn segments(&self, body: &Body) -> impl Iterator<Item = Segment> {
        body.walk(Body::ROOT).filter_map(move |op| {
            let segment = match body.previous_op(op) {
                Some(previous) => Segment::after(body, previous)?,
                None => Segment::of_block(body.block_of(op)?),
            };
            (self.first_op(segment) == Some(op)).then_some(segment)
        })
    }

    pub fn dominators(&self) -> Dominators<Segment> {
        Dominators::new(self.bound, &self.edges)
    }

    /// Dominance among the blocks of each of some regions, each block standing as its first segment. It takes no walk over
    /// the ops. `None` if an exit may leave one of those blocks before its end.
    pub fn block_dominators(body: &Body, regions: impl Iterator<Item = Region>) -> Option<Dominators<Segment>> {
        let (mut is_added, mut edges) = (SideTable::sized(body.region_count(), false), Vec::new());
        let ends_in_exit = |block| body.last_op(block).is_some_and(|last| body.kind(last).is(Traits::EXIT));
        let has_exits = LazyCell::new(|| (0..body.block_count()).map(Block::from_index).any(ends_in_exit));
        for region in regions.filter(|&region| !is_added.replace(region, true)) {
            // No exit leads to a block of the root.
            if region != Body::ROOT && *has_exits {
                return None;
            }
            edges.push((Segment::ENTRY, Segment::of_block(*body.blocks(region).first()?)));
            for (block, last) in body.blocks(region).iter().filter_map(|&block| Some((block, body.last_op(block)?))) {
                let targets = Self::targets(body, last, ExitTargets::default());
                targets.for_each(|to| edges.push((Segment::of_block(block), Segment::of_block(to))));
            }
        }
        Some(Dominators::new(1 + body.block_count(), &edges))
    }

    /// Whether the values of one segment are in scope in another: those of a region cannot be used outside of it.
    pub fn is_visible(&self, definition: Segment, user: Segment) -> bool {
        let outer = self.regions[definition];
        (outer..self.region_ends[outer as usize]).contains(&self.regions[user])
    }

    #[inline]
    pub fn first_op(&self, segment: Segment) -> Option<Op> {
        self.first_ops[segment]
    }

    /// The next op of the same segment.
    #[inline]
    pub fn next_op(body: &Body, op: Op) -> Option<Op> {
        body.next_op(op).filter(|_| Segment::after(body, op).is_none())
    }

    pub fn ops<'a>(&self, body: &'a Body, segment: Segment) -> impl Iterator<Item = Op> + use<'a> {
        std::iter::successors(self.first_op(segment), |&op| Self::next_op(body, op))
    }

    /// The blocks that control can pass to from a terminator, where these exits are in reach.
    #[inline(always)]
    pub fn targets(body: &Body, terminator: Op, exits: ExitTargets) -> impl Iterator<Item = Block> {
        let kind = body.kind(terminator);
        let count = if kind.is(Traits::ONE_EDGE) { 1 } else { usize::MAX };
        body.successors(terminator)
            .iter()
            .take(count)
            .map(|to| to.block)
            .chain(kind.is(Traits::EXIT).then(|| exits.of(kind)).flatten())
    }

    fn add_region(&mut self, body: &Body, region: Region, exits: ExitTargets, from: Segment) {
        let (number, blocks) = (self.region_ends.len() as u32, body.blocks(region));
        self.region_ends.push(0);
        self.edges.extend(blocks.first().map(|&entry| (from, Segment::of_block(entry))));
        for &block in blocks {
            let mut segment = Segment::of_block(block);
            (self.first_ops[segment], self.regions[segment]) = (body.first_op(block), number);
            // A body with one region has no op that could cut a block, so its ops need not be looked at.
            for op in body.ops(block).take_while(|_| body.region_count() > 1) {
                let Some(after) = Segment::after(body, op) else { continue };
                let inside = exits.enter(body, op);
                for &inner in body.regions(op) {
                    grow_stack(|| self.add_region(body, inner, inside, segment));
                }
                // Any other op with regions may run them any number of times, or not at all.
                let merge = body.blocks(body.regions(op)[0]).last().filter(|_| body.kind(op).is(Traits::CONSTRUCT));
                self.edges.push((merge.map_or(segment, |&merge| Segment::of_block(merge)), after));
                segment = after;
                (self.first_ops[segment], self.regions[segment]) = (body.next_op(op), number);
            }
            if let Some(last) = body.last_op(block) {
                Self::targets(body, last, exits).for_each(|to| self.edges.push((segment, Segment::of_block(to))));
            }
        }
        self.region_ends[number as usize] = self.region_ends.len() as u32;
    }
}
