//! That each value is defined on every path to its use.
//!
//! Most uses are in the segment of their definition, or use a value of the entry block, and the walk settles those as it
//! passes. The rest are kept as doubts, and only a function that has some pays for a dominator tree.

use spirula_analysis::{ControlFlow, Segment};
use spirula_ir::{Body, Op, Region, SideTable, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RegionState {
    /// The walk is not inside it, so its values are out of scope.
    Closed,
    Open,
    /// Its values may be used before they are defined.
    OpenUnordered,
}

pub(crate) struct Definitions {
    /// The segment of the entry block, whose values are good everywhere after them.
    entry: Option<Segment>,
    /// The segment that defines each value that the walk has passed.
    segments: SideTable<Value, Option<Segment>>,
    pub regions: SideTable<Region, RegionState>,
    doubts: Vec<(Op, Value, Segment)>,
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
        let region = body.defining_block(value).and_then(|block| body.region_of(block));
        let state = region.map_or(RegionState::Closed, |region| self.regions[region]);
        if state == RegionState::Open {
            self.doubts.push((op, value, segment));
        }
        state != RegionState::Closed
    }

    /// The uses, in reachable code, that their definition does not dominate.
    pub fn undominated(&self, body: &Body) -> Vec<(Op, Value)> {
        if self.doubts.is_empty() {
            return Vec::new();
        }
        let tree = ControlFlow::new(body).dominators();
        let is_wrong = |&&(_, value, user): &&(Op, Value, Segment)| {
            // A doubt about the user's own segment is a use that came before the definition.
            let is_sound = |definition: Segment| definition != user && tree.dominates(definition, user);
            tree.is_reachable(user) && !self.segments[value].is_some_and(is_sound)
        };
        self.doubts.iter().filter(is_wrong).map(|&(op, value, _)| (op, value)).collect()
    }
}
