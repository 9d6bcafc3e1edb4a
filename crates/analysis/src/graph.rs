//! A directed graph in two flat arrays. With items in place of target nodes, it also groups items by a key.

use spirula_ir::Key;
use std::marker::PhantomData;

/// The successors of each node.
pub struct Graph<Node = u32, Target = Node> {
    starts: Vec<u32>,
    targets: Vec<Target>,
    node: PhantomData<Node>,
}

impl<Node, Target> Default for Graph<Node, Target> {
    fn default() -> Self {
        Self { starts: Vec::new(), targets: Vec::new(), node: PhantomData }
    }
}

impl<Node: Key, Target: Copy> Graph<Node, Target> {
    /// Groups `(from, to)` edges by their source, keeping their order. Each source's index is below `nodes`.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (Node, Target)> + Clone) -> Self {
        let mut starts = vec![0u32; nodes + 2];
        edges.clone().for_each(|(from, _)| starts[from.index() + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut targets = edges.clone().next().map_or_else(Vec::new, |(_, any)| vec![any; starts[nodes + 1] as usize]);
        for (from, to) in edges {
            let cursor = &mut starts[from.index() + 1];
            targets[*cursor as usize] = to;
            *cursor += 1;
        }
        starts.pop();
        Self { starts, targets, node: PhantomData }
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn successors(&self, node: Node) -> &[Target] {
        &self.targets[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}
