//! The order in which the segments of a function run.
//!
//! Lanes reconverge at a segment only if all that lead to it come first. So the order is a reverse postorder in which
//! the whole of a construct comes before its merge block, the body of a loop before its continue target, and, where
//! the control flow is not structured, all that can go around a loop before what leaves it.

use spirula_analysis::{ControlFlow, Graph, Segment};
use spirula_ir::{Body, Set, SideTable, Traits, op, spirv::continue_block};

type Pairs = Vec<(Segment, Segment)>;

/// The edges from each header to its merge block and its continue target, and each such target with its merge block.
fn structure(body: &Body, flow: &ControlFlow) -> (Pairs, Pairs) {
    let (mut edges, mut loops) = (Vec::new(), Vec::new());
    for segment in flow.segments(body) {
        let Some(last) = flow.ops(body, segment).last() else { continue };
        let (merge, target) = if body.kind(last).is(Traits::CONSTRUCT) {
            let region = body.regions(last)[0];
            (body.blocks(region).last().copied(), continue_block(body, region).filter(|_| body.kind(last) == op::Loop))
        } else if body.kind(last).is(Traits::ONE_EDGE) {
            let successor = |index: usize| body.successors(last).get(index).map(|to| to.block);
            (successor(1), successor(2))
        } else {
            continue;
        };
        // The first block of a loop's region only leads to its header.
        let entry = body.regions(last).first().and_then(|&region| body.last_op(*body.blocks(region).first()?));
        let header = entry.filter(|_| target.is_some()).and_then(|branch| body.successors(branch).first());
        let header = header.map_or(segment, |header| Segment::of_block(header.block));
        edges.extend(merge.into_iter().chain(target).map(|block| (header, Segment::of_block(block))));
        loops.extend(target.zip(merge).map(|(target, merge)| (Segment::of_block(target), Segment::of_block(merge))));
    }
    (edges, loops)
}

fn reverse_postorder(graph: &Graph<Segment>) -> Vec<Segment> {
    let (mut order, mut is_seen) = (Vec::new(), SideTable::new(false));
    let mut path = vec![(Segment::ENTRY, graph.successors(Segment::ENTRY).iter())];
    while let Some((segment, successors)) = path.last_mut() {
        match successors.find(|&&next| !is_seen.replace(next, true)) {
            Some(&next) => path.push((next, graph.successors(next).iter())),
            None => {
                order.push(*segment);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The segments that can be reached, without the entry.
pub fn of_segments(body: &Body, flow: &ControlFlow) -> Vec<Segment> {
    let (bound, real) = (Segment::bound(body), flow.edges().iter().copied());
    let (structural, loops) = structure(body, flow);
    // What the search visits first comes last.
    let mut order = reverse_postorder(&Graph::new(bound, structural.iter().copied().chain(real.clone().rev())));
    let reachable: Set<Segment> = reverse_postorder(&Graph::new(bound, real.clone())).into_iter().collect();
    let mut positions: SideTable<Segment, usize> = SideTable::new(0);
    order.iter().enumerate().for_each(|(position, &segment)| positions[segment] = position);

    // A structured loop keeps the blocks that break out of it.
    let mut is_in_continue = vec![false; order.len()];
    for (target, merge) in loops {
        is_in_continue.get_mut(positions[target]..positions[merge]).unwrap_or_default().fill(true);
    }
    let is_structured: Set<Segment> = order.iter().copied().filter(|&it| is_in_continue[positions[it]]).collect();
    let predecessors = Graph::new(bound, real.filter(|edge| reachable.contains(&edge.0)).map(|(from, to)| (to, from)));
    for start in 0..order.len() {
        let ways_in = predecessors.successors(order[start]).iter().copied();
        let mut pending: Vec<_> =
            ways_in.filter(|from| positions[*from] > start && !is_structured.contains(from)).collect();
        let mut members = Set::default();
        while let Some(segment) = pending.pop() {
            if positions[segment] > start && members.insert(segment) {
                pending.extend(predecessors.successors(segment));
            }
        }
        if let Some(end) = members.iter().map(|&member| positions[member]).max() {
            order[start + 1..=end].sort_by_key(|segment| !members.contains(segment));
            (start..=end).for_each(|position| positions[order[position]] = position);
        }
    }
    order.retain(|segment| *segment != Segment::ENTRY && reachable.contains(segment));
    order
}
