//! That each value is defined on every path to its use.
//!
//! Most uses are in or inside the block of their definition, or use a value of the entry block, and the walk settles those
//! as it passes. The rest are kept as doubts. Most of those are settled by the blocks of the definition's region alone, and
//! only a function that has others pays for the graph of its whole flow.

use spirula_analysis::{ControlFlow, Segment};
use spirula_ir::{Block, Body, Op, Region, SideTable, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RegionState {
    /// The walk is not inside it, so its values are out of scope.
    Closed,
    /// The walk is in this block of it.
    OpenAt(Block),
    /// Its values may be used before they are defined.
    OpenUnordered,
}

pub(crate) struct Definitions {
    /// The segment of the entry block, whose values are good everywhere after them.
    entry: Option<Segment>,
    /// The segment that defines each value that the walk has passed.
    segments: SideTable<Value, Option<Segment>>,
    pub regions: SideTable<Region, RegionState>,
    doubts: Vec<Doubt>,
}

struct Doubt {
    op: Op,
    value: Value,
    segment: Segment,
    /// The block of the definition, and the one in the same region that the use is in or inside.
    blocks: [Block; 2],
}

impl Definitions {
    pub fn new(body: &Body) -> Self {
        Self {
            entry: body.entry().map(Segment::of_block),
            segments: SideTable::sized(body.value_count(), None),
            regions: SideTable::sized(body.region_count(), RegionState::Closed),
            doubts: Vec::new(),
        }
    }

    #[inline]
    pub fn define(&mut self, values: impl Iterator<Item = Value>, segment: Segment) {
        values.for_each(|value| self.segments[value] = Some(segment));
    }

    /// False if the value belongs to no region around the use.
    #[inline]
    pub fn note_use(&mut self, body: &Body, op: Op, value: Value, segment: Segment) -> bool {
        let definition = self.segments[value];
        if definition == Some(segment) || definition == self.entry {
            return true;
        }
        let Some((home, region)) = body.defining_block(value).and_then(|home| Some((home, body.region_of(home)?)))
        else {
            return false;
        };
        match self.regions[region] {
            RegionState::OpenAt(block) if block != home || definition.is_none() => {
                self.doubts.push(Doubt { op, value, segment, blocks: [home, block] });
                true
            }
            state => state != RegionState::Closed,
        }
    }

    /// A quick way to the answer for most functions. False decides nothing.
    fn are_settled_by_blocks(&self, body: &Body) -> bool {
        let regions = self.doubts.iter().filter_map(|doubt| body.region_of(doubt.blocks[0]));
        ControlFlow::block_dominators(body, regions).is_some_and(|tree| {
            self.doubts.iter().all(|doubt| {
                let [home, user] = doubt.blocks.map(Segment::of_block);
                home != user && tree.is_reachable(user) && tree.dominates(home, user)
            })
        })
    }

    /// The uses, in reachable code, that their definition does not dominate.
    pub fn undominated(&self, body: &Body) -> Vec<(Op, Value)> {
        if self.doubts.is_empty() || self.are_settled_by_blocks(body) {
            debug_assert!(self.undominated_in_flow(body).is_empty());
            return Vec::new();
        }
        self.undominated_in_flow(body)
    }

    fn undominated_in_flow(&self, body: &Body) -> Vec<(Op, Value)> {
        let tree = ControlFlow::new(body).dominators();
        let is_wrong = |&&Doubt { value, segment: user, .. }: &&Doubt| {
            // A doubt about the user's own segment is a use that came before the definition.
            let is_sound = |definition: Segment| definition != user && tree.dominates(definition, user);
            tree.is_reachable(user) && !self.segments[value].is_some_and(is_sound)
        };
        self.doubts.iter().filter(is_wrong).map(|doubt| (doubt.op, doubt.value)).collect()
    }
}
