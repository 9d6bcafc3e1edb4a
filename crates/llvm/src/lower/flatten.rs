//! Turns selections and loops into plain blocks and branches, before any op is lowered.
//!
//! The first block of a construct joins the block that holds it, and its other blocks follow. What comes after the
//! construct moves to a new block, which the merge block jumps to. Doing this in one sweep moves each op once.

use spirula_ir::structured::ExitTargets;
use spirula_ir::{Block, Body, NewOp, Op, Region, Successor, Traits, Value, grow_stack, names, op};

/// Gives each result of a construct with the value that it stands for. The caller replaces them.
pub fn flatten(body: &mut Body) -> Vec<(Value, Value)> {
    let mut flattener = Flattener { body, yielded: Vec::new() };
    flattener.region(Body::ROOT, ExitTargets::default());
    flattener.yielded
}

struct Flattener<'a> {
    body: &'a mut Body,
    yielded: Vec<(Value, Value)>,
}

impl Flattener<'_> {
    fn region(&mut self, region: Region, exits: ExitTargets) {
        let (blocks, mut order) = (self.body.blocks(region).to_vec(), Vec::new());
        self.blocks(&blocks, &mut order, exits);
        if order.len() != blocks.len() {
            self.body.set_blocks(region, &order);
        }
    }

    fn blocks(&mut self, blocks: &[Block], order: &mut Vec<Block>, exits: ExitTargets) {
        for &block in blocks {
            order.push(block);
            self.ops(block, order, exits);
        }
    }

    /// Moves the ops of a block to the end of whichever block is the last in `order` by then.
    fn ops(&mut self, from: Block, order: &mut Vec<Block>, exits: ExitTargets) {
        for op in self.body.ops(from).collect::<Vec<_>>() {
            let (kind, current) = (self.body.kind(op), order[order.len() - 1]);
            if matches!(kind, op::Selection | op::Loop) {
                grow_stack(|| self.construct(op, order, exits));
                continue;
            }
            if current != from {
                self.body.detach(op);
                self.body.append(current, op);
            }
            if let Some(block) = exits.of(kind) {
                self.body.set_kind(op, op::Branch);
                self.body
                    .set_successors(op, &[Successor { block, argument_count: self.body.operands(op).len() as u32 }]);
            }
            for region in self.body.regions(op).to_vec() {
                grow_stack(|| self.region(region, exits));
            }
        }
    }

    /// Whether a selection does nothing: its header goes straight to its merge block.
    fn is_idle(&self, op: Op, blocks: &[Block]) -> bool {
        let body = &*self.body;
        let is_idle = |op: Op| body.kind(op).is(Traits::PURE) && !matches!(body.kind(op), op::Return | op::ReturnValue);
        blocks.len() <= 2 && body.result(op).is_none() && blocks.iter().all(|&block| body.ops(block).all(is_idle))
    }

    fn construct(&mut self, op: Op, order: &mut Vec<Block>, outside: ExitTargets) {
        let Some(&region) = self.body.regions(op).first() else { return };
        let (blocks, exits) = (self.body.blocks(region).to_vec(), outside.enter(self.body, op));
        self.body.detach(op);
        let Some((&first, rest)) = blocks.split_first().filter(|_| !self.is_idle(op, &blocks)) else { return };
        // MLIR leaves out the weights of a selection's header.
        if let Some(header) = self.body.first_op(first).filter(|_| self.body.kind(op) == op::Selection) {
            self.body.remove_attr(header, names::BRANCH_WEIGHTS);
        }
        let merge = self.body.last_op(blocks[blocks.len() - 1]).filter(|&last| self.body.kind(last) == op::Merge);
        self.ops(first, order, exits);
        self.blocks(rest, order, exits);
        let after = self.body.create_block();
        if let Some(merge) = merge {
            self.yielded.extend(self.body.results(op).zip(self.body.operands(merge).iter().copied()));
            let edge = [Successor { block: after, argument_count: 0 }];
            let jump = self.body.create(NewOp::new(op::Branch).successors(&edge).at(self.body.origin(merge)));
            self.body.insert_before(merge, jump);
            self.body.detach(merge);
        }
        order.push(after);
    }
}

/// Moves each variable to the first block, with a copy of its initializer. A variable has one place for all of its
/// function, wherever it is declared, and an `alloca` in a loop would not.
pub fn hoist_variables(body: &mut Body) {
    let Some(first) = body.entry().and_then(|entry| body.first_op(entry)) else { return };
    let constant = |body: &Body, value: Value| {
        body.defining_op(value).filter(|&source| matches!(body.kind(source), op::Constant | op::AddressOf))
    };
    let is_late = |&op: &Op| {
        body.kind(op) == op::Variable
            && body.block_of(op) != body.entry()
            && body.operands(op).iter().all(|&value| constant(body, value).is_some())
    };
    for variable in body.walk(Body::ROOT).filter(is_late).collect::<Vec<_>>() {
        if let Some(source) = body.operands(variable).first().and_then(|&value| constant(body, value)) {
            let (attrs, ty) = (body.attrs(source).to_vec(), body.result_type(source));
            let copy =
                body.create(NewOp::new(body.kind(source)).attrs(&attrs).results(ty.as_slice()).at(body.origin(source)));
            body.insert_before(first, copy);
            body.set_operands(variable, body.result(copy).as_slice());
        }
        body.detach(variable);
        body.insert_before(first, variable);
    }
}
