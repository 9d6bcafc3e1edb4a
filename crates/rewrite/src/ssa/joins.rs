//! Where a value that a segment gives to a variable needs a new name.
//!
//! In a flat function that is the segment's dominance frontier: the places where its value meets another. With regions
//! there is a second reason, since a value cannot be used outside the region that defines it. One rule covers both.
//! Call a segment's *provider* its nearest dominator whose values are in scope there. For each edge, every segment on
//! the chain of providers from the edge's source, up to but without the target's provider, has the target as a join.

use spirula_analysis::{ControlFlow, Dominators, Graph, Segment};
use spirula_ir::SideTable;

pub struct Joins {
    pub dominators: Dominators<Segment>,
    /// Without repeats.
    pub predecessors: Graph<Segment>,
    /// For each segment, its joins.
    pub frontiers: Graph<Segment>,
}

impl Joins {
    /// `bound` is [`Segment::bound`] of the body.
    pub fn new(flow: &ControlFlow, bound: usize, ignores_regions: bool) -> Self {
        let dominators = flow.dominators();
        // The edges of one branch are consecutive.
        let mut latest_source = SideTable::sized(bound, None);
        let is_new = |&(to, from): &(Segment, Segment)| latest_source.replace(to, Some(from)) != Some(from);
        let backward: Vec<_> = flow.edges().iter().map(|&(from, to)| (to, from)).filter(is_new).collect();
        let predecessors = Graph::new(bound, backward.iter().copied());

        let (children, mut pending) = (dominators.children(), vec![Segment::ENTRY]);
        let mut providers: SideTable<Segment, Option<Segment>> = SideTable::sized(bound, None);
        while let Some(parent) = pending.pop() {
            for &child in children.successors(parent) {
                let mut chain = std::iter::successors(Some(parent), |&at| providers[at]);
                providers[child] = chain.find(|&at| ignores_regions || flow.is_visible(at, child));
                debug_assert!(providers[child].is_some(), "the entry's values are in scope everywhere");
                pending.push(child);
            }
        }

        let (mut pairs, mut latest_join) = (Vec::new(), SideTable::sized(bound, None));
        for join in (0..bound).map(Segment::from_index) {
            for &from in predecessors.successors(join).iter().filter(|&&from| dominators.is_reachable(from)) {
                let chain = std::iter::successors(Some(from), |&at| providers[at]);
                // Past a segment that another edge came by, the chain has been done.
                let is_open =
                    |&at: &Segment| Some(at) != providers[join] && latest_join.replace(at, Some(join)) != Some(join);
                pairs.extend(chain.take_while(is_open).map(|at| (at, join)));
            }
        }
        Self { dominators, predecessors, frontiers: Graph::new(bound, pairs.iter().copied()) }
    }
}
