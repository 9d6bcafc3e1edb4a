//! The branches that lead to each block, and the values that they pass to its arguments.
//!
//! This is a phi's view of a function: for one argument of a block, it lists every value that may arrive there.

use crate::control_flow::ControlFlow;
use crate::graph::Graph;
use spirula_ir::structured::ExitTargets;
use spirula_ir::{Block, Body, Op, Region, SideTable, Value, builtin, grow_stack};

/// A branch, and where the arguments of one of its edges start among its operands.
type Arguments = (Op, u32);

pub struct Incoming {
    by_block: Graph<Block, Arguments>,
    is_fixed: SideTable<Block, bool>,
}

impl Incoming {
    pub fn new(body: &Body) -> Self {
        let mut incoming = Self { by_block: Graph::default(), is_fixed: SideTable::sized(body.block_count(), false) };
        let mut edges = Vec::new();
        incoming.scan(body, Body::ROOT, ExitTargets::default(), &mut edges);
        incoming.by_block = Graph::new(body.block_count(), edges.iter().copied());
        incoming
    }

    fn scan(&mut self, body: &Body, region: Region, exits: ExitTargets, edges: &mut Vec<(Block, Arguments)>) {
        for (position, &block) in body.blocks(region).iter().enumerate() {
            self.is_fixed[block] |= position == 0;
            for op in body.ops(block) {
                for &inner in body.regions(op) {
                    grow_stack(|| self.scan(body, inner, exits.enter(body, op), edges));
                }
            }
            let Some(last) = body.last_op(block) else { continue };
            let (mut start, mut successors) = (body.own_operands(last).len() as u32, body.successors(last).iter());
            for target in ControlFlow::targets(body, last, exits) {
                let successor = successors.next();
                self.is_fixed[target] |= successor.is_none() || body.kind(last) == builtin::Unregistered;
                edges.extend(successor.map(|_| (target, (last, start))));
                start += successor.map_or(0, |to| to.argument_count);
            }
        }
    }

    /// Whether a block's arguments must stay as they are, because something other than a known branch passes them: the
    /// op around its region, an exit, or an op of an unknown dialect.
    pub fn is_fixed(&self, block: Block) -> bool {
        self.is_fixed[block]
    }

    /// The branch of each edge to a block, exits aside.
    pub fn branches(&self, block: Block) -> impl Iterator<Item = Op> {
        self.edges(block).iter().map(|&(branch, _)| branch)
    }

    /// The same, each with the position among its operands where the block's arguments start.
    pub fn edges(&self, block: Block) -> &[(Op, u32)] {
        self.by_block.successors(block)
    }

    /// What each branch passes to one argument of a block that is not fixed.
    pub fn values(&self, body: &Body, block: Block, position: usize) -> impl Iterator<Item = Value> {
        debug_assert!(!self.is_fixed(block));
        self.by_block
            .successors(block)
            .iter()
            .map(move |&(branch, start)| body.operands(branch)[start as usize + position])
    }
}
