//! Dominance in any directed graph, without recursion.
//!
//! The edges of structured code come in an order in which one pass finds the tree. Any other graph takes Lengauer and
//! Tarjan's algorithm.

use crate::graph::Graph;
use spirula_ir::Key;
use std::marker::PhantomData;

const NONE: u32 = u32::MAX;
/// How many steps up the tree the one pass may take for each edge, on average. It keeps the time linear.
const STEPS_PER_EDGE: usize = 8;

/// The dominator tree of a graph whose entry is node 0.
pub struct Dominators<Node = u32> {
    node: PhantomData<Node>,
    parents: Vec<u32>,
    /// Each node's preorder number in the dominator tree and the size of its subtree; size 0 if unreachable.
    intervals: Vec<(u32, u32)>,
}

/// The forest of the algorithm, over depth-first numbers.
struct Forest {
    ancestors: Vec<u32>,
    labels: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The node with the least semidominator on the path to the root, which is then compressed.
    fn evaluate(&mut self, node: usize) -> usize {
        let mut at = node;
        while self.ancestors[at] != NONE && self.ancestors[self.ancestors[at] as usize] != NONE {
            self.path.push(at);
            at = self.ancestors[at] as usize;
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.labels[at] as usize] < self.semi[self.labels[below] as usize] {
                self.labels[below] = self.labels[at];
            }
            self.ancestors[below] = self.ancestors[at];
            at = below;
        }
        self.labels[node] as usize
    }
}

impl<Node: Key> Dominators<Node> {
    pub fn new(nodes: usize, edges: &[(Node, Node)]) -> Self {
        Self::in_one_pass(nodes, edges).unwrap_or_else(|| Self::of_any_graph(nodes, edges))
    }

    /// Works if the edges into each node come before those out of it, but for edges that lead back to a dominator.
    /// Those change nothing, and the rest make a node's dominator the nearest one that its predecessors share.
    fn in_one_pass(nodes: usize, edges: &[(Node, Node)]) -> Option<Self> {
        // Nodes are numbered as they are reached, so a dominator has a lower number.
        let (mut numbers, mut is_left) = (vec![NONE; nodes], vec![false; nodes]);
        let (mut order, mut immediate) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        (*numbers.first_mut()?, is_left[0]) = (0, true);
        order.push(0);
        immediate.push(0);
        let (mut late_edges, mut steps) = (Vec::new(), STEPS_PER_EDGE * edges.len());
        for &(from, to) in edges {
            is_left[from.index()] = true;
            match (numbers[from.index()], numbers[to.index()]) {
                (NONE, _) => {}
                _ if is_left[to.index()] => late_edges.push((from, to)),
                (parent, NONE) => {
                    numbers[to.index()] = order.len() as u32;
                    order.push(to.index() as u32);
                    immediate.push(parent);
                }
                (mut one, number) => {
                    let mut other = immediate[number as usize];
                    while one != other {
                        (one, other) = (immediate[one.max(other) as usize], one.min(other));
                        steps = steps.checked_sub(1)?;
                    }
                    immediate[number as usize] = one;
                }
            }
        }
        let tree = Self::from_tree(nodes, &order, &immediate);
        late_edges.iter().all(|&(from, to)| tree.dominates(to, from)).then_some(tree)
    }

    fn of_any_graph(nodes: usize, edges: &[(Node, Node)]) -> Self {
        let edges = edges.iter().map(|&(from, to)| (from.index() as u32, to.index() as u32));
        let forward = Graph::new(nodes, edges.clone());
        let backward = Graph::new(nodes, edges.map(|(from, to)| (to, from)));
        let mut numbers = vec![NONE; nodes];
        let (mut order, mut search_parents) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        let mut pending = if nodes == 0 { Vec::new() } else { vec![(0u32, 0u32)] };
        while let Some((node, parent)) = pending.pop() {
            if numbers[node as usize] == NONE {
                let number = order.len() as u32;
                numbers[node as usize] = number;
                order.push(node);
                search_parents.push(parent);
                pending.extend(forward.successors(node).iter().map(|&next| (next, number)));
            }
        }

        let count = order.len();
        let identity: Vec<u32> = (0..count as u32).collect();
        let mut forest =
            Forest { ancestors: vec![NONE; count], labels: identity.clone(), semi: identity, path: Vec::new() };
        let (mut buckets, mut bucket_next, mut immediate) = (vec![NONE; count], vec![NONE; count], vec![0u32; count]);
        for at in (1..count).rev() {
            for &predecessor in backward.successors(order[at]) {
                if numbers[predecessor as usize] != NONE {
                    let least = forest.evaluate(numbers[predecessor as usize] as usize);
                    forest.semi[at] = forest.semi[at].min(forest.semi[least]);
                }
            }
            bucket_next[at] = std::mem::replace(&mut buckets[forest.semi[at] as usize], at as u32);
            let parent = search_parents[at];
            forest.ancestors[at] = parent;
            let mut waiting = std::mem::replace(&mut buckets[parent as usize], NONE);
            while waiting != NONE {
                let least = forest.evaluate(waiting as usize);
                let is_deferred = forest.semi[least] < forest.semi[waiting as usize];
                immediate[waiting as usize] = if is_deferred { least as u32 } else { parent };
                waiting = bucket_next[waiting as usize];
            }
        }
        for at in 1..count {
            if immediate[at] != forest.semi[at] {
                immediate[at] = immediate[immediate[at] as usize];
            }
        }
        Self::from_tree(nodes, &order, &immediate)
    }

    /// Numbers the tree. A dominator comes before the nodes that it dominates in `order`.
    fn from_tree(nodes: usize, order: &[u32], immediate: &[u32]) -> Self {
        let mut sizes = vec![1u32; order.len()];
        for at in (1..order.len()).rev() {
            sizes[immediate[at] as usize] += sizes[at];
        }
        let mut tree = Self { node: PhantomData, parents: vec![NONE; nodes], intervals: vec![(0, 0); nodes] };
        let mut next_free = vec![1u32; order.len()];
        for (at, &node) in order.iter().enumerate() {
            let mut start = 0;
            if at > 0 {
                let parent = immediate[at] as usize;
                start = next_free[parent];
                next_free[parent] += sizes[at];
                tree.parents[node as usize] = order[parent];
            }
            next_free[at] = start + 1;
            tree.intervals[node as usize] = (start, sizes[at]);
        }
        tree
    }

    #[inline]
    pub fn is_reachable(&self, node: Node) -> bool {
        self.intervals[node.index()].1 != 0
    }

    /// Whether every path from the entry to `node` passes `dominator`. False if either is unreachable.
    #[inline]
    pub fn dominates(&self, dominator: Node, node: Node) -> bool {
        let (start, size) = self.intervals[dominator.index()];
        self.is_reachable(node) && self.intervals[node.index()].0.wrapping_sub(start) < size
    }

    /// The positions of the nodes that a node dominates, its own first, in a walk down the tree. Empty if unreachable.
    #[inline]
    pub fn subtree(&self, node: Node) -> std::ops::Range<u32> {
        let (start, size) = self.intervals[node.index()];
        start..start + size
    }

    /// For each node, the nodes that it dominates immediately.
    pub fn children(&self) -> Graph<Node> {
        let nodes = (0..self.parents.len()).map(Node::from_index);
        Graph::new(nodes.len(), nodes.filter_map(|node| Some((self.immediate_dominator(node)?, node))))
    }

    pub fn immediate_dominator(&self, node: Node) -> Option<Node> {
        Some(self.parents[node.index()])
            .filter(|&parent| parent != NONE)
            .map(|parent| Node::from_index(parent as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(edges: &[(u32, u32)], target: u32, avoiding: Option<u32>) -> bool {
        let mut seen: Vec<u32> = [0].into_iter().filter(|&entry| Some(entry) != avoiding).collect();
        while let Some(&(_, to)) =
            edges.iter().find(|(from, to)| seen.contains(from) && !seen.contains(to) && Some(*to) != avoiding)
        {
            seen.push(to);
        }
        seen.contains(&target)
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        let mut state = 1u64;
        let mut random = |limit: u32| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as u32 % limit
        };
        let mut in_one_pass = 0;
        for round in 0..2000 {
            let nodes = 1 + random(10);
            let mut edges: Vec<_> = (0..random(20)).map(|_| (random(nodes), random(nodes))).collect();
            // Half of the graphs lead mostly forward, in order, as structured code does.
            if round % 2 == 0 {
                edges.iter_mut().skip(2).for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
                edges.sort_by_key(|edge| edge.0);
            }
            in_one_pass += usize::from(Dominators::in_one_pass(nodes as usize, &edges).is_some());
            let tree = Dominators::new(nodes as usize, &edges);
            for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
                let expected = reaches(&edges, b, None) && !reaches(&edges, b, Some(a));
                assert_eq!(tree.dominates(a, b), expected, "{a} over {b} in {edges:?}");
            }
        }
        assert!((500..1800).contains(&in_one_pass), "both ways must be tested, but one pass did {in_one_pass}");
    }
}
