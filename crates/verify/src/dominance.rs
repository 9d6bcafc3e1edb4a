//! Dominance in the real control flow of a function, which runs through its selections and loops.
//!
//! A block is cut into one node before each op with regions, and one after. Node 0 enters the function.

use spirula_ir::{Block, Body, Dominators, Op, Region, Value};

const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy, Default, PartialEq)]
enum RegionState {
    #[default]
    Closed,
    Open,
    /// Its values may be used before they are defined.
    OpenGraph,
}

#[derive(Default)]
pub(crate) struct Flow {
    node_count: u32,
    /// The node of the entry block, whose values are good everywhere after them.
    entry: u32,
    edges: Vec<(u32, u32)>,
    /// The node that defines each value.
    definitions: Vec<u32>,
    regions: Vec<RegionState>,
    /// The uses that only the dominator tree can judge.
    doubts: Vec<(Op, Value, u32)>,
}

impl Flow {
    pub fn new(body: &Body) -> Self {
        Self {
            node_count: body.block_count() as u32 + 1,
            entry: body.entry().map_or(0, Self::node_of),
            definitions: vec![UNSEEN; body.value_count()],
            regions: vec![RegionState::Closed; body.region_count()],
            ..Self::default()
        }
    }

    #[inline]
    pub fn node_of(block: Block) -> u32 {
        block.index() as u32 + 1
    }

    pub fn enter(&mut self, region: Region, first: Option<Block>, from: u32, is_graph: bool) {
        self.regions[region.index()] = if is_graph { RegionState::OpenGraph } else { RegionState::Open };
        self.edges.extend(first.map(|first| (from, Self::node_of(first))));
    }

    pub fn leave(&mut self, region: Region) {
        self.regions[region.index()] = RegionState::Closed;
    }

    pub fn connect(&mut self, from: u32, to: Block) {
        self.edges.push((from, Self::node_of(to)));
    }

    /// A new node that follows `from`.
    pub fn split(&mut self, from: u32) -> u32 {
        self.edges.push((from, self.node_count));
        self.node_count += 1;
        self.node_count - 1
    }

    #[inline]
    pub fn define(&mut self, values: impl Iterator<Item = Value>, node: u32) {
        values.for_each(|value| self.definitions[value.index()] = node);
    }

    /// False if the value belongs to no region around the use.
    #[inline]
    pub fn note_use(&mut self, body: &Body, op: Op, value: Value, node: u32) -> bool {
        let definition = self.definitions[value.index()];
        if definition == node || definition == self.entry {
            return true;
        }
        let region = body.defining_block(value).and_then(|block| body.region_of(block));
        let state = region.map_or(RegionState::Closed, |region| self.regions[region.index()]);
        if state == RegionState::Open {
            self.doubts.push((op, value, node));
        }
        state != RegionState::Closed
    }

    /// The uses, in reachable code, that their definition does not dominate.
    pub fn undominated(&self) -> Vec<(Op, Value)> {
        if self.doubts.is_empty() {
            return Vec::new();
        }
        let tree = Dominators::new(self.node_count as usize, &self.edges);
        let is_wrong = |&&(_, value, node): &&(Op, Value, u32)| {
            let definition = self.definitions[value.index()];
            tree.is_reachable(node) && (definition == node || definition == UNSEEN || !tree.dominates(definition, node))
        };
        self.doubts.iter().filter(is_wrong).map(|&(op, value, _)| (op, value)).collect()
    }
}
