//! Erases the block arguments, and the ops, that feed nothing but each other.

use crate::editor::Editor;
use spirula_analysis::Graph;
use spirula_analysis::effects;
use spirula_ir::structured::{self, ExitTargets};
use spirula_ir::{Block, Body, Op, Region, Successor, Value, ValueDef, builtin, grow_stack, op};

/// The branches of a body, by the block that they lead to.
pub(crate) struct Incoming {
    /// Each branch, and where the arguments of one of its edges start among its operands.
    edges: Vec<(Op, u32)>,
    by_block: Graph,
    /// Whether a block's arguments must stay as they are: something other than a known branch passes them.
    is_fixed: Vec<bool>,
}

impl Incoming {
    pub fn new(body: &Body) -> Self {
        let mut incoming =
            Self { edges: Vec::new(), by_block: Graph::default(), is_fixed: vec![false; body.block_count()] };
        let mut targets = Vec::new();
        incoming.scan(body, Body::ROOT, ExitTargets::default(), &mut targets);
        incoming.by_block = Graph::new(body.block_count(), targets.iter().copied().zip(0..));
        incoming
    }

    fn scan(&mut self, body: &Body, region: Region, exits: ExitTargets, targets: &mut Vec<u32>) {
        for (index, &block) in body.blocks(region).iter().enumerate() {
            self.is_fixed[block.index()] |= index == 0;
            for op in body.ops(block) {
                for &inner in body.regions(op) {
                    grow_stack(|| self.scan(body, inner, exits.enter(body, op), targets));
                }
            }
            let Some(last) = body.last_op(block) else { continue };
            let kind = body.kind(last);
            if let Some(target) = exits.of(kind).filter(|_| structured::is_exit(kind)) {
                self.is_fixed[target.index()] = true;
            }
            let mut start = body.own_operands(last).len() as u32;
            for (index, to) in body.successors(last).iter().enumerate() {
                self.is_fixed[to.block.index()] |= kind == builtin::Unregistered;
                if index == 0 || !matches!(kind, op::SelectionMerge | op::LoopMerge) {
                    self.edges.push((last, start));
                    targets.push(to.block.index() as u32);
                }
                start += to.argument_count;
            }
        }
    }

    pub fn is_fixed(&self, block: Block) -> bool {
        self.is_fixed[block.index()]
    }

    /// What each branch passes to one argument of a block that is not fixed.
    pub fn values(&self, body: &Body, block: Block, position: usize) -> impl Iterator<Item = Value> {
        let edges = self.by_block.successors(block.index() as u32).iter().map(|&edge| self.edges[edge as usize]);
        edges.map(move |(branch, start)| body.operands(branch)[start as usize + position])
    }
}

/// Whether any block that branches lead to has arguments.
pub(crate) fn has_phis(body: &Body) -> bool {
    let has_arguments = |block: Block| !body.arguments(block).is_empty() && body.region_of(block).is_some();
    (0..body.block_count()).map(Block::from_index).any(|block| has_arguments(block) && Some(block) != body.entry())
}

/// Takes the arguments that are not kept from their blocks, and from the branches that pass them.
pub(crate) fn drop_arguments(editor: &mut Editor, is_kept: impl Fn(Value) -> bool) {
    let body = &mut *editor.body;
    let blocks = (0..body.block_count()).map(Block::from_index);
    for block in blocks.clone() {
        let Some(branch) = body.last_op(block).filter(|&last| body.kind(last) != builtin::Unregistered) else {
            continue;
        };
        let (mut operands, mut successors) = (body.own_operands(branch).to_vec(), Vec::new());
        for (block, passed) in body.edges(branch) {
            let before = operands.len();
            operands
                .extend(passed.iter().zip(body.arguments(block)).filter(|pair| is_kept(*pair.1)).map(|pair| pair.0));
            successors.push(Successor { block, argument_count: (operands.len() - before) as u32 });
        }
        if operands.len() != body.operands(branch).len() {
            body.set_operands(branch, &operands);
            body.set_successors(branch, &successors);
        }
    }
    for block in blocks {
        let kept: Vec<_> = body.arguments(block).iter().copied().filter(|&argument| is_kept(argument)).collect();
        body.set_arguments(block, &kept);
    }
    editor.recount();
}

pub(crate) fn erase(editor: &mut Editor) -> bool {
    // Without phis, the driver has already erased all that is unused.
    if !has_phis(editor.body) {
        return false;
    }
    let body = &*editor.body;
    let incoming = Incoming::new(body);
    let mut positions = vec![0u32; body.value_count()];
    let (mut pending, mut phis, mut removable) = (Vec::new(), Vec::new(), Vec::new());
    for block in (0..body.block_count()).map(Block::from_index).filter(|&block| body.last_op(block).is_some()) {
        let arguments = body.arguments(block);
        (0..).zip(arguments).for_each(|(position, argument)| positions[argument.index()] = position);
        if incoming.is_fixed(block) { &mut pending } else { &mut phis }.extend_from_slice(arguments);
        for op in body.ops(block) {
            match effects::is_removable(body, op) && body.regions(op).is_empty() {
                true => removable.push(op),
                false => pending.extend_from_slice(body.own_operands(op)),
            }
        }
        for (_, passed) in
            body.last_op(block).into_iter().flat_map(|last| body.edges(last)).filter(|edge| incoming.is_fixed(edge.0))
        {
            pending.extend_from_slice(passed);
        }
    }
    let mut is_live = vec![false; body.value_count()];
    while let Some(value) = pending.pop() {
        match body.value_def(value) {
            _ if std::mem::replace(&mut is_live[value.index()], true) => {}
            ValueDef::Result(op) => pending.extend_from_slice(body.operands(op)),
            ValueDef::Argument(block) if !incoming.is_fixed(block) => {
                pending.extend(incoming.values(body, block, positions[value.index()] as usize));
            }
            _ => {}
        }
    }
    if phis.iter().all(|phi| is_live[phi.index()]) {
        return false;
    }
    removable.retain(|&op| body.results(op).all(|result| !is_live[result.index()]));
    removable.into_iter().for_each(|op| editor.body.detach(op));
    drop_arguments(editor, |argument| is_live[argument.index()]);
    true
}
