//! The order in which a function's blocks run, and which of its values all lanes agree on.

use spirula_analysis::{Dominators, Graph};
use spirula_ir::llvm::names::{GLOBAL_NAME, ORDERING};
use spirula_ir::llvm::{self, Form};
use spirula_ir::{Attr, Block, Body, Context, Type, Value};

const NONE: u32 = u32::MAX;

/// Blocks run in one order: each after all that lead to it, and each loop in one piece. Lanes that take
/// different ways therefore meet again as early as they can.
pub struct Flow {
    pub order: Vec<Block>,
    /// By block.
    positions: Vec<u32>,
    /// The header of the innermost loop around a block, which may be the block itself.
    loops: Vec<u32>,
    /// For a header: the loop around its loop, and the position of its loop's last block.
    outer: Vec<u32>,
    ends: Vec<u32>,
    /// Whether only one edge at a time brings lanes to a block, so that its arguments need no blending.
    has_one_way_in: Vec<bool>,
}

fn reverse_postorder(successors: &Graph, count: usize) -> Vec<u32> {
    let (mut seen, mut order, mut stack) = (vec![false; count], Vec::new(), vec![(0u32, 0usize)]);
    seen[0] = true;
    while let Some((block, next)) = stack.pop() {
        match successors.successors(block).iter().rev().nth(next) {
            None => order.push(block),
            Some(&target) => {
                stack.push((block, next + 1));
                if !std::mem::replace(&mut seen[target as usize], true) {
                    stack.push((target, 0));
                }
            }
        }
    }
    order.reverse();
    order
}

pub fn is_pointer(context: &Context, ty: Type) -> bool {
    matches!(Form::of(context, ty), Form::Pointer(_))
}

impl Flow {
    /// `None` if a loop has more than one entry.
    pub fn new(body: &Body) -> Option<Self> {
        let count = body.block_count();
        let edges_of = |&block: &Block| {
            body.last_op(block)
                .into_iter()
                .flat_map(|last| body.successors(last))
                .map(move |next| (block.index() as u32, next.block.index() as u32))
        };
        let mut edges: Vec<(u32, u32)> = body.blocks(Body::ROOT).iter().flat_map(edges_of).collect();
        let dominators = Dominators::new(count, &edges);
        edges.retain(|&(from, _)| dominators.is_reachable(from));
        let predecessors = Graph::new(count, edges.iter().map(|&(from, to)| (to, from)));
        let order = reverse_postorder(&Graph::new(count, edges.iter().copied()), count);
        let mut flow = Self {
            order: Vec::new(),
            positions: vec![NONE; count],
            loops: vec![NONE; count],
            outer: vec![NONE; count],
            ends: vec![0; count],
            has_one_way_in: vec![false; count],
        };
        order.iter().zip(0..).for_each(|(&block, position)| flow.positions[block as usize] = position);
        for &header in order.iter().rev() {
            let is_back = |from: &u32| flow.positions[*from as usize] >= flow.positions[header as usize];
            let mut pending: Vec<u32> = predecessors.successors(header).iter().copied().filter(is_back).collect();
            pending.iter().all(|&from| dominators.dominates(header, from)).then_some(())?;
            flow.has_one_way_in[header as usize] =
                pending.len() <= 1 && predecessors.successors(header).len() == pending.len() + 1;
            flow.loops[header as usize] = if pending.is_empty() { NONE } else { header };
            while let Some(block) = pending.pop() {
                // A block of an inner loop stands for that whole loop.
                let outermost = flow.enclosing(block).last();
                match outermost {
                    Some(known) if known == header => continue,
                    Some(inner) => flow.outer[inner as usize] = header,
                    None => flow.loops[block as usize] = header,
                }
                pending.extend(predecessors.successors(outermost.unwrap_or(block)));
            }
        }
        let mut keyed: Vec<(Vec<u32>, u32)> = order
            .iter()
            .map(|&block| {
                let mut key: Vec<u32> = [block]
                    .into_iter()
                    .chain(flow.enclosing(block))
                    .map(|block| flow.positions[block as usize])
                    .collect();
                key.reverse();
                (key, block)
            })
            .collect();
        keyed.sort();
        for ((_, block), position) in keyed.into_iter().zip(0..) {
            flow.positions[block as usize] = position;
            flow.enclosing(block)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|header| flow.ends[header as usize] = position);
            flow.order.push(Block::from_index(block as usize));
        }
        Some(flow)
    }

    /// The headers of the loops around a block, innermost first.
    fn enclosing(&self, block: u32) -> impl Iterator<Item = u32> {
        let some = |header: u32| (header != NONE).then_some(header);
        std::iter::successors(some(self.loops[block as usize]), move |&header| some(self.outer[header as usize]))
    }

    /// The headers of the loops that end with a block, innermost first.
    pub fn loops_ending_at(&self, block: Block) -> impl Iterator<Item = Block> {
        let is_last = move |header: &u32| self.ends[*header as usize] == self.positions[block.index()];
        self.enclosing(block.index() as u32).take_while(is_last).map(|header| Block::from_index(header as usize))
    }

    pub fn has_one_way_in(&self, block: Block) -> bool {
        self.has_one_way_in[block.index()]
    }

    /// Whether a use is outside the loop that defines the value. Lanes leave a loop at different times, so each
    /// needs the value as it was when it left.
    pub fn is_after_loop(&self, body: &Body, value: Value, user: Block) -> bool {
        let header = body.defining_block(value).map_or(NONE, |block| self.loops[block.index()]);
        header != NONE
            && !(self.positions[header as usize]..=self.ends[header as usize]).contains(&self.positions[user.index()])
    }

    /// Marks each value that may differ between the lanes that run its block. `varying` starts with the
    /// parameters that do, and `is_private` tells the variables that each lane has its own of.
    pub fn mark_varying(
        &self,
        context: &Context,
        body: &Body,
        is_private: impl Fn(Attr) -> bool,
        varying: &mut [bool],
    ) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (block, op) in self.order.iter().flat_map(|&block| body.ops(block).map(move |op| (block, op))) {
                let differs =
                    |varying: &[bool], value: Value| varying[value.index()] || self.is_after_loop(body, value, block);
                if let Some(result) = body.result(op) {
                    varying[result.index()] |= body.operands(op).iter().any(|&operand| differs(varying, operand))
                        || match body.kind(op) {
                            llvm::AddressOf => body.attr(op, GLOBAL_NAME).is_some_and(&is_private),
                            llvm::GetElementPtr => false,
                            llvm::Load if body.attr(op, ORDERING).is_some() => true,
                            llvm::Call | llvm::AtomicRmw | llvm::CmpXchg => true,
                            _ => is_pointer(context, body.type_of(result)),
                        };
                }
                for (target, passed) in body.edges(op) {
                    for (&argument, &value) in body.arguments(target).iter().zip(passed) {
                        let is_varying = !self.has_one_way_in(target)
                            || is_pointer(context, body.type_of(argument))
                            || differs(varying, value);
                        changed |= is_varying && !std::mem::replace(&mut varying[argument.index()], true);
                    }
                }
            }
        }
    }
}
