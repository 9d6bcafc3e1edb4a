//! Lays a graph out in layers, in O(n log n), so that no edge crosses a node or a label, or runs along another edge.
//!
//! Edges run only down, up and sideways. Each has a *port* of its own at both of its nodes, with room for its label
//! beside one of them. Above each layer, and below the last, is a *channel*, in which each edge that goes sideways has
//! a *track*. An edge that does not lead to the next layer takes a *lane* beside the nodes, on the right if it goes down
//! and on the left if it goes back up.

use super::graphs::{Diagram, Edge};
use super::skyline::Skyline;
use serde::Serialize;

pub const ROW: i64 = 15;
pub const PADDING: i64 = 7;
const LETTER: i64 = 7;
const GAP: i64 = 24;
/// Edges leave at multiples of this and arrive halfway between those, so that none ends in line with another's start.
const GRID: i64 = 12;
const TRACK: i64 = 8;
/// The room for an arrowhead, and before an edge's first turn.
const STUB: i64 = 10;

/// x, y, width and height.
pub type Frame = [i64; 4];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub from: usize,
    pub to: usize,
    pub points: Vec<[i64; 2]>,
    pub is_back: bool,
    pub label: Vec<String>,
    /// The label's upper left corner.
    pub label_at: [i64; 2],
}

pub struct Placement {
    pub bounds: Frame,
    pub frames: Vec<Frame>,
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

fn width_of(rows: &[String]) -> i64 {
    rows.iter().map(|row| row.chars().count()).max().unwrap_or(0) as i64 * LETTER
}

/// The edges between two nodes as one, with all their labels in short rows.
fn merged(edges: &[Edge]) -> Vec<Route> {
    const LETTERS: usize = 24;
    let mut edges: Vec<&Edge> = edges.iter().collect();
    edges.sort_by_key(|edge| (edge.from, edge.to));
    let route = |same: &[&Edge]| {
        let mut label: Vec<String> = Vec::new();
        for text in same.iter().map(|edge| &edge.label).filter(|text| !text.is_empty()) {
            match label.last_mut() {
                Some(row) if row.len() + text.len() < LETTERS => *row += &format!(", {text}"),
                _ => label.push(text.clone()),
            }
        }
        Route { from: same[0].from, to: same[0].to, points: Vec::new(), is_back: false, label, label_at: [0; 2] }
    };
    edges.chunk_by(|one, other| (one.from, one.to) == (other.from, other.to)).map(route).collect()
}

/// The two ends of an edge, as indices.
const START: usize = 0;
const END: usize = 1;

struct Layout {
    routes: Vec<Route>,
    /// For each node, the routes that start there and those that end there.
    attached: Vec<[Vec<usize>; 2]>,
    layer_of: Vec<usize>,
    members: Vec<Vec<usize>>,
    frames: Vec<Frame>,
}

impl Layout {
    fn new(graph: &Diagram) -> Self {
        let (count, routes) = (graph.nodes.len(), merged(&graph.edges));
        let (mut successors, mut attached) = (vec![Vec::new(); count], vec![[Vec::new(), Vec::new()]; count]);
        graph.edges.iter().for_each(|edge| successors[edge.from].push(edge.to));
        for (index, route) in routes.iter().enumerate() {
            attached[route.from][START].push(index);
            attached[route.to][END].push(index);
        }
        let layer_of = layers(graph, &successors);
        let mut members = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
        (0..count).for_each(|node| members[layer_of[node]].push(node));
        Self { routes, attached, layer_of, members, frames: vec![[0; 4]; count] }
    }

    /// How many layers a route goes down.
    fn descent(&self, route: usize) -> i64 {
        let Route { from, to, .. } = self.routes[route];
        self.layer_of[to] as i64 - self.layer_of[from] as i64
    }

    /// The cases of a large switch stand above their blocks, and any other label below its branch.
    fn labelled_end(&self, route: usize) -> usize {
        if self.attached[self.routes[route].from][START].len() > 2 { END } else { START }
    }

    fn label(&self, route: usize, end: usize) -> &[String] {
        if self.labelled_end(route) == end { &self.routes[route].label } else { &[] }
    }

    /// The width that one end of a route takes along its node. An end may move by half the grid, and its label with it.
    fn port_width(&self, route: usize, end: usize) -> i64 {
        match width_of(self.label(route, end)) {
            0 => GRID,
            width => (width / GRID + 3) * GRID,
        }
    }

    fn ports_width(&self, node: usize, end: usize) -> i64 {
        self.attached[node][end].iter().map(|&route| self.port_width(route, end)).sum()
    }

    fn middle(&self, node: usize) -> i64 {
        self.frames[node][0] + self.frames[node][2] / 2
    }

    /// Sizes the nodes, and centres each layer on 0, with each node near those that lead to it. Gives half of each width.
    fn place_across(&mut self, graph: &Diagram) -> Vec<i64> {
        let mut halves = Vec::new();
        for mut nodes in self.members.clone() {
            nodes.sort_by_cached_key(|&node| {
                let above = self.attached[node][END].iter().filter(|&&route| self.descent(route) > 0);
                let middles: Vec<_> = above.map(|&route| self.middle(self.routes[route].from)).collect();
                middles.iter().sum::<i64>().checked_div(middles.len() as i64).unwrap_or(i64::MAX)
            });
            for &node in &nodes {
                let (rows, ports) =
                    (&graph.nodes[node].rows, self.ports_width(node, START).max(self.ports_width(node, END)));
                let width = (width_of(rows) + 2 * PADDING).max(ports + 2 * GRID);
                self.frames[node] = [0, 0, width, rows.len() as i64 * ROW + 2 * PADDING];
            }
            let mut x = -(nodes.iter().map(|&node| self.frames[node][2] + GAP).sum::<i64>() - GAP) / 2;
            halves.push(1 - x);
            nodes.iter().for_each(|&node| (self.frames[node][0], x) = (x, x + self.frames[node][2] + GAP));
        }
        halves
    }

    /// The x of both ends of each route. A node's ports are in the order in which their routes cross least.
    fn ports(&self) -> Vec<[i64; 2]> {
        let mut ports = vec![[0; 2]; self.routes.len()];
        for (node, end) in (0..self.frames.len()).flat_map(|node| [(node, START), (node, END)]) {
            let mut routes = self.attached[node][end].clone();
            routes.sort_by_key(|&route| match self.descent(route) {
                descent @ ..=0 => (0, -descent),
                1 => (1, self.middle(if end == START { self.routes[route].to } else { self.routes[route].from })),
                descent => (2, descent),
            });
            let [left, _, width, _] = self.frames[node];
            let (spare, mut x) = (width - 2 * GRID - self.ports_width(node, end), left + GRID * 3 / 2);
            for (position, &route) in (1..).zip(&routes) {
                let spread = x + spare * position / (routes.len() as i64 + 1);
                ports[route][end] = spread.div_euclid(GRID) * GRID + end as i64 * GRID / 2;
                x += self.port_width(route, end);
            }
        }
        // An edge that is nearly straight is made so.
        for (route, [start, end]) in ports.iter_mut().enumerate() {
            if self.descent(route) == 1 && start.abs_diff(*end) < GRID as u64 {
                *end = *start;
            }
        }
        ports
    }

    /// The channels in which a route starts and ends.
    fn channels(&self, route: usize) -> [usize; 2] {
        [self.layer_of[self.routes[route].from] + 1, self.layer_of[self.routes[route].to]]
    }

    /// The x of the lane of each route that has one. Short ones are nearest to the nodes.
    fn lanes(&self, halves: &[i64]) -> Vec<Option<i64>> {
        let half = |layer: usize| halves.get(layer).copied().unwrap_or(0);
        let around =
            Skyline::of((0..=halves.len()).map(|channel| half(channel).max(half(channel.wrapping_sub(1))) + GRID));
        let (mut sides, mut lanes) = ([around.clone(), around], vec![None; self.routes.len()]);
        let mut routes: Vec<_> = (0..self.routes.len()).filter(|&route| self.descent(route) != 1).collect();
        routes.sort_by_key(|&route| self.descent(route).abs());
        for route in routes {
            let ([start, end], goes_down) = (self.channels(route), self.descent(route) > 0);
            let distance = sides[usize::from(goes_down)].stack(start as i64, end as i64, GRID);
            lanes[route] = Some(if goes_down { distance } else { -distance });
        }
        lanes
    }

    /// How far below the top of its channel each end of a route goes sideways, and the height of each channel.
    fn tracks(&self, ports: &[[i64; 2]], lanes: &[Option<i64>]) -> (Vec<[i64; 2]>, Vec<i64>) {
        let mut runs = Vec::new();
        for (route, (&[start, end], lane)) in ports.iter().zip(lanes).enumerate() {
            // Of the runs that go one way, that which starts furthest that way is on top, and so they do not cross.
            let order = |from: i64, to: i64| if from < to { (1, -from) } else { (0, from) };
            match *lane {
                None if start == end => {}
                None => runs.push((order(start, end), route, START, start, end)),
                Some(lane) => runs.extend([
                    (order(start, lane), route, START, start, lane),
                    (if lane < 0 { (2, -end) } else { order(lane, end) }, route, END, lane, end),
                ]),
            }
        }
        runs.sort_unstable();
        let (mut tracks, mut heights) = (vec![[0; 2]; ports.len()], vec![TRACK; self.members.len() + 1]);
        let mut skylines = vec![Skyline::default(); heights.len()];
        for (_, route, end, from, to) in runs {
            let channel = self.channels(route)[end];
            let below = skylines[channel].stack(from.min(to) - TRACK / 2, from.max(to) + TRACK / 2, TRACK);
            (tracks[route][end], heights[channel]) = (below - TRACK / 2, heights[channel].max(below));
        }
        (tracks, heights)
    }

    /// Stacks the channels and the layers, with room for labels between them. Gives the top of each channel.
    fn place_down(&mut self, channel_heights: &[i64]) -> Vec<i64> {
        let mut tops = vec![0];
        for (layer, nodes) in self.members.iter().enumerate() {
            let label_height = |node: usize, end: usize| {
                let rows = self.attached[node][end].iter().map(|&route| self.label(route, end).len());
                (rows.max().unwrap_or(0) as i64 * ROW + 2).max(STUB)
            };
            let above = nodes.iter().map(|&node| label_height(node, END)).max().unwrap_or(0);
            let own = nodes.iter().map(|&node| self.frames[node][3] + label_height(node, START)).max().unwrap_or(0);
            let y = tops[layer] + channel_heights[layer] + above;
            nodes.iter().for_each(|&node| self.frames[node][1] = y);
            tops.push(y + own);
        }
        tops
    }
}

pub fn lay_out(graph: &Diagram) -> Placement {
    let mut layout = Layout::new(graph);
    let halves = layout.place_across(graph);
    let (ports, lanes) = (layout.ports(), layout.lanes(&halves));
    let (tracks, heights) = layout.tracks(&ports, &lanes);
    let tops = layout.place_down(&heights);
    for (index, &[start_x, end_x]) in ports.iter().enumerate() {
        let (channels, labelled_end) = (layout.channels(index), layout.labelled_end(index));
        let [first_y, last_y] = [START, END].map(|end| tops[channels[end]] + tracks[index][end]);
        let route = &mut layout.routes[index];
        let ([_, top, _, height], [_, end_y, ..]) = (layout.frames[route.from], layout.frames[route.to]);
        let turns = match lanes[index] {
            None if start_x == end_x => vec![],
            None => vec![[start_x, first_y], [end_x, first_y]],
            Some(lane) => vec![[start_x, first_y], [lane, first_y], [lane, last_y], [end_x, last_y]],
        };
        route.points = [&[[start_x, top + height]], &turns[..], &[[end_x, end_y]]].concat();
        route.is_back = channels[END] < channels[START];
        route.label_at = match labelled_end {
            START => [start_x + 5, top + height + 1],
            _ => [end_x + 5, end_y - 1 - route.label.len() as i64 * ROW],
        };
    }
    let xs = halves.iter().flat_map(|&half| [-half, half]).chain(lanes.into_iter().flatten());
    let (left, right) = xs.fold((0, 0), |(left, right), x| (x.min(left), x.max(right)));
    let bottom = tops[halves.len()] + heights[halves.len()];
    let bounds = [left - GRID, -GRID, right - left + 2 * GRID, bottom + 2 * GRID];
    Placement { bounds, frames: layout.frames, routes: layout.routes }
}

#[cfg(test)]
mod tests {
    use super::super::graphs::Node;
    use super::*;

    fn random_graph(seed: u64) -> Diagram {
        let mut state = seed;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % bound
        };
        let count = 1 + below(25);
        let nodes = (0..count).map(|line| Node { line, rows: vec!["x".repeat(below(40)); 1 + below(6)] }).collect();
        let edge = |_| {
            // A third leave the first node, as the cases of a switch do.
            let from = if below(3) == 0 { 0 } else { below(count) };
            Edge { from, to: below(count), label: "9".repeat(below(9)) }
        };
        let edges = (0..seed % 60).map(edge).collect();
        Diagram { name: String::new(), line: 0, is_dataflow: seed.is_multiple_of(5), nodes, edges, runs: Vec::new() }
    }

    /// Whether two frames are nearer than a margin. With 0, they may touch.
    fn are_near(one: Frame, other: Frame, margin: i64) -> bool {
        (0..2).all(|axis| {
            one[axis] < other[axis] + other[axis + 2] + margin && other[axis] < one[axis] + one[axis + 2] + margin
        })
    }

    #[test]
    fn nothing_covers_anything_else() {
        for seed in 0..300 {
            let Placement { bounds, frames, routes } = lay_out(&random_graph(seed));
            let label = |it: &Route| [it.label_at[0], it.label_at[1], width_of(&it.label), it.label.len() as i64 * ROW];
            let boxes: Vec<_> = frames.iter().copied().chain(routes.iter().map(label).filter(|it| it[3] > 0)).collect();
            let piece = |ends: &[[i64; 2]]| {
                let ([x, y], [to_x, to_y]) = (ends[0], ends[1]);
                [x.min(to_x), y.min(to_y), (x - to_x).abs(), (y - to_y).abs()]
            };
            let pieces: Vec<_> = routes.iter().flat_map(|route| route.points.windows(2).map(piece)).collect();
            for (index, &one) in boxes.iter().enumerate() {
                assert!(boxes[..index].iter().chain(&pieces).all(|&other| !are_near(one, other, 0)), "seed {seed}");
            }
            for (index, &one) in pieces.iter().enumerate() {
                assert!(are_near(one, bounds, 0) && (one[2] == 0) != (one[3] == 0), "seed {seed}");
                let mut parallel = pieces[..index].iter().filter(|other| (other[2] == 0) == (one[2] == 0));
                assert!(parallel.all(|&other| !are_near(one, other, GRID / 2)), "seed {seed}");
            }
            for Route { from, to, points, .. } in &routes {
                for (node, [x, y]) in [(from, points[0]), (to, points[points.len() - 1])] {
                    assert!(are_near(frames[*node], [x, y, 0, 0], 1), "seed {seed}");
                }
            }
        }
    }
}
