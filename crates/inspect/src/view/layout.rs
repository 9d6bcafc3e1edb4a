//! Lays a graph out in layers, in O(n log n).
//!
//! An edge to the next layer is a curve. Any other runs along a lane beside the nodes, on the right if it goes down
//! and on the left if it goes back up, so that no edge crosses a node and none needs dummy nodes.

use super::graphs::Diagram;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub const ROW: i64 = 15;
pub const PADDING: i64 = 7;
const LETTER: i64 = 7;
const GAP: i64 = 22;
const LAYER_GAP: i64 = 54;
const LANE: i64 = 9;

#[derive(Clone, Copy, Default)]
pub struct NodeBox {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

pub struct Route {
    /// As SVG's `d`.
    pub path: String,
    pub label_at: (i64, i64),
    pub is_back: bool,
}

pub struct Placement {
    pub bounds: NodeBox,
    pub frames: Vec<NodeBox>,
    pub routes: Vec<Route>,
}

/// Each node's layer: the longest path to it, leaving out the edges that close a cycle.
fn layers(graph: &Diagram, successors: &[Vec<usize>]) -> Vec<usize> {
    let count = graph.nodes.len();
    let (mut finished, mut is_seen, mut stack) = (Vec::new(), vec![false; count], Vec::new());
    for root in 0..count {
        stack.extend((!std::mem::replace(&mut is_seen[root], true)).then(|| (root, successors[root].iter())));
        while let Some((node, rest)) = stack.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
                Some(&next) => stack.push((next, successors[next].iter())),
                None => {
                    finished.push(*node);
                    stack.pop();
                }
            }
        }
    }
    let (mut layers, mut is_placed) = (vec![0usize; count], vec![false; count]);
    for &node in finished.iter().rev() {
        is_placed[node] = true;
        successors[node]
            .iter()
            .filter(|&&next| !is_placed[next])
            .for_each(|&next| layers[next] = layers[next].max(layers[node] + 1));
    }
    if graph.is_dataflow {
        // An input or a constant goes just above its first use.
        for &node in &finished {
            let nearest = successors[node].iter().map(|&next| layers[next]).min();
            layers[node] = nearest.map_or(layers[node], |nearest| layers[node].max(nearest.saturating_sub(1)));
        }
    }
    layers
}

/// Gives lanes to spans of layers so that those that overlap differ. Returns how many it took.
fn assign_lanes(mut spans: Vec<(usize, Reverse<usize>, usize)>, lanes: &mut [i64]) -> i64 {
    // From the bottom up, so that the inner of two nested edges tends to get the inner lane.
    spans.sort_unstable();
    let (mut busy, mut count) = (BinaryHeap::<Reverse<(usize, i64)>>::new(), 0);
    for (bottom, Reverse(top), edge) in spans {
        let is_free = busy.peek().is_some_and(|Reverse((end, _))| *end < top);
        lanes[edge] = busy.peek().filter(|_| is_free).map_or(count, |Reverse((_, lane))| *lane);
        if is_free {
            _ = busy.pop()
        } else {
            count += 1
        }
        busy.push(Reverse((bottom, lanes[edge])));
    }
    count
}

pub fn lay_out(graph: &Diagram) -> Placement {
    let count = graph.nodes.len();
    let (mut successors, mut predecessors, mut ports) = (vec![Vec::new(); count], vec![Vec::new(); count], Vec::new());
    for edge in &graph.edges {
        ports.push(successors[edge.from].len());
        successors[edge.from].push(edge.to);
        predecessors[edge.to].push(edge.from);
    }
    let layer_of = layers(graph, &successors);
    let mut members = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
    (0..count).for_each(|node| members[layer_of[node]].push(node));

    let (mut frames, mut bands, mut top, mut half) = (vec![NodeBox::default(); count], Vec::new(), 0, 0);
    for (layer, nodes) in members.iter_mut().enumerate() {
        nodes.sort_by_cached_key(|&node| {
            let above = predecessors[node].iter().filter(|&&from| layer_of[from] < layer);
            let (sum, number) =
                above.fold((0, 0), |(sum, number), &from| (sum + frames[from].x + frames[from].width / 2, number + 1));
            if number == 0 { i64::MAX } else { sum / number }
        });
        for &node in nodes.iter() {
            let rows = &graph.nodes[node].rows;
            let letters = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0) as i64;
            frames[node] = NodeBox {
                x: 0,
                y: top,
                width: letters * LETTER + 2 * PADDING,
                height: rows.len() as i64 * ROW + 2 * PADDING,
            };
        }
        let mut x = -(nodes.iter().map(|&node| frames[node].width + GAP).sum::<i64>() - GAP) / 2;
        half = half.max(-x);
        nodes.iter().for_each(|&node| (frames[node].x, x) = (x, x + frames[node].width + GAP));
        let bottom = top + nodes.iter().map(|&node| frames[node].height).max().unwrap_or(0);
        bands.push(bottom);
        top = bottom + LAYER_GAP;
    }

    let (mut lanes, mut down, mut up) = (vec![0; graph.edges.len()], Vec::new(), Vec::new());
    for (index, edge) in graph.edges.iter().enumerate() {
        match (layer_of[edge.from], layer_of[edge.to]) {
            (from, to) if to <= from => up.push((from + 1, Reverse(to), index)),
            (from, to) if to > from + 1 => down.push((to, Reverse(from + 1), index)),
            _ => {}
        }
    }
    let (left, right) = (assign_lanes(up, &mut lanes), assign_lanes(down, &mut lanes));
    let route = |(index, edge): (usize, &super::graphs::Edge)| {
        let (from, to, lane) = (frames[edge.from], frames[edge.to], lanes[index]);
        let x = from.x + from.width * (ports[index] as i64 + 1) / (successors[edge.from].len() as i64 + 1);
        let (y, band, end_x) = (from.y + from.height, bands[layer_of[edge.from]], to.x + to.width / 2);
        let is_back = layer_of[edge.to] <= layer_of[edge.from];
        let path = if layer_of[edge.to] == layer_of[edge.from] + 1 {
            let (middle, end_x) = (band + LAYER_GAP / 2, x.clamp(to.x + to.width / 4, to.x + to.width * 3 / 4));
            format!("M{x} {y}V{band}C{x} {middle} {end_x} {middle} {end_x} {}", to.y)
        } else {
            let (side, step) = (if is_back { -1 } else { 1 }, 3 * (lane % 3) + 2 * i64::from(is_back));
            let (lane_x, end_x) = (side * (half + GAP + lane * LANE), end_x + side * to.width * 3 / 8);
            format!("M{x} {y}V{}H{lane_x}V{}H{end_x}V{}", band + 17 + step, to.y - 14 - step, to.y)
        };
        Route { path, label_at: (x + 4, y + 12), is_back }
    };
    let routes = graph.edges.iter().enumerate().map(route).collect();
    let (x, width) = (-half - 2 * GAP - left * LANE, 2 * half + 4 * GAP + (left + right) * LANE);
    Placement { bounds: NodeBox { x, y: -LAYER_GAP / 2, width, height: top + GAP }, frames, routes }
}
