//! The real control flow of a function, which runs through its selections and loops.

use spirula_ir::structured::{self, ExitTargets};
use spirula_ir::{Body, Op, Region, grow_stack, op};

/// A run of ops that ends with a terminator or with an op that has regions: one block of the binary.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub first: Option<Op>,
    /// The number of its region, in the order in which regions open.
    pub region: u32,
}

/// Segment 0 is empty, and enters the function. Segment `n + 1` starts block `n`.
pub struct Flow {
    pub segments: Vec<Segment>,
    pub edges: Vec<(u32, u32)>,
    /// For each region number, the number after those of the regions inside it.
    region_ends: Vec<u32>,
}

impl Flow {
    pub fn new(body: &Body) -> Self {
        let segments = vec![Segment::default(); body.block_count() + 1];
        let mut flow = Self { segments, edges: Vec::new(), region_ends: Vec::new() };
        flow.add_region(body, Body::ROOT, ExitTargets::default(), 0);
        flow
    }

    /// Whether the values of one segment are in scope in another.
    pub fn is_visible(&self, definition: u32, user: u32) -> bool {
        let outer = self.segments[definition as usize].region;
        (outer..self.region_ends[outer as usize]).contains(&self.segments[user as usize].region)
    }

    pub fn ops<'a>(&self, body: &'a Body, segment: u32) -> impl Iterator<Item = Op> + use<'a> {
        std::iter::successors(self.segments[segment as usize].first, |&op| Self::next(body, op))
    }

    /// The next op of the same segment.
    #[inline]
    pub fn next(body: &Body, op: Op) -> Option<Op> {
        body.next_op(op).filter(|_| !Self::splits(body, op))
    }

    /// A specialization operation is a constant, whose region is no part of the flow.
    #[inline]
    fn splits(body: &Body, op: Op) -> bool {
        !body.regions(op).is_empty() && body.kind(op) != op::SpecConstantOperation
    }

    fn add_region(&mut self, body: &Body, region: Region, exits: ExitTargets, from: u32) {
        let (number, blocks) = (self.region_ends.len() as u32, body.blocks(region));
        let start_of = |block: &spirula_ir::Block| block.index() as u32 + 1;
        self.region_ends.push(0);
        self.edges.extend(blocks.first().map(|entry| (from, start_of(entry))));
        for block in blocks {
            let mut segment = start_of(block);
            self.segments[segment as usize] = Segment { first: body.first_op(*block), region: number };
            for op in body.ops(*block).filter(|&op| Self::splits(body, op)) {
                for &inner in body.regions(op) {
                    grow_stack(|| self.add_region(body, inner, exits.enter(body, op), segment));
                }
                let merge = body.blocks(body.regions(op)[0]).last().filter(|_| structured::is_construct(body.kind(op)));
                self.edges.push((merge.map_or(segment, start_of), self.segments.len() as u32));
                segment = self.segments.len() as u32;
                self.segments.push(Segment { first: body.next_op(op), region: number });
            }
            let Some(last) = body.last_op(*block) else { continue };
            let count = if matches!(body.kind(last), op::SelectionMerge | op::LoopMerge) { 1 } else { usize::MAX };
            let targets = body.successors(last).iter().take(count).map(|to| to.block).chain(exits.of(body.kind(last)));
            self.edges.extend(targets.map(|target| (segment, start_of(&target))));
        }
        self.region_ends[number as usize] = self.region_ends.len() as u32;
    }
}
