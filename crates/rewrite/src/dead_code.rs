//! Erases the block arguments, and the ops, that feed nothing but each other.
//!
//! Counting uses cannot find these: a counter that only a loop's next turn reads is used, by itself. So this starts
//! from the ops that have effects, marks all that they need, and erases the rest.

use crate::editor::Editor;
use spirula_analysis::Incoming;
use spirula_analysis::effects;
use spirula_ir::{Block, Body, SideTable, Successor, Value, ValueDef, builtin};

/// The arguments of the blocks that branches may lead to.
pub(crate) fn phis(body: &Body) -> impl Iterator<Item = Value> {
    let (blocks, entry) = ((0..body.block_count()).map(Block::from_index), body.entry());
    let joins = blocks.filter(move |&block| body.region_of(block).is_some() && Some(block) != entry);
    joins.flat_map(|block| body.arguments(block)).copied()
}

/// Takes the arguments that are not kept from their blocks, and from the branches that pass them.
pub fn drop_arguments(body: &mut Body, is_kept: impl Fn(Value) -> bool) {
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
}

/// `Some` if following the latest use of each value for a few steps leads to an op that must stay.
fn is_plainly_needed(editor: &Editor, mut value: Value) -> Option<()> {
    const STEPS: usize = 4;
    let body = &*editor.body;
    for _ in 0..STEPS {
        // What a branch passes on is needed only if the argument that takes it is.
        let user = editor.users(value).next().filter(|&user| body.successors(user).is_empty())?;
        if !effects::is_removable(body, user) || !body.regions(user).is_empty() {
            return Some(());
        }
        value = body.result(user)?;
    }
    None
}

/// Erases the ops without effects and the block arguments that nothing needs. It folds nothing.
pub fn erase_unneeded(editor: &mut Editor) {
    let ops: Vec<_> = editor.body.walk(Body::ROOT).collect();
    ops.into_iter().for_each(|op| editor.enqueue(op));
    while let Some(op) = editor.dequeue() {
        if editor.is_dead(op) {
            editor.erase(op);
        }
    }
    erase(editor);
}

pub(crate) fn erase(editor: &mut Editor) -> bool {
    // The driver has already erased all that is unused, so only phis can keep anything alive in vain.
    let body = &*editor.body;
    if phis(body).all(|phi| is_plainly_needed(editor, phi).is_some()) {
        return false;
    }
    let incoming = Incoming::new(body);
    let mut positions = SideTable::sized(body.value_count(), 0u32);
    let (mut pending, mut phis, mut removable) = (Vec::new(), Vec::new(), Vec::new());
    for block in (0..body.block_count()).map(Block::from_index).filter(|&block| body.last_op(block).is_some()) {
        let arguments = body.arguments(block);
        (0..).zip(arguments).for_each(|(position, &argument)| positions[argument] = position);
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
    let mut is_live = SideTable::sized(body.value_count(), false);
    while let Some(value) = pending.pop() {
        match body.value_def(value) {
            _ if is_live.replace(value, true) => {}
            ValueDef::Result(op) => pending.extend_from_slice(body.operands(op)),
            ValueDef::Argument(block) if !incoming.is_fixed(block) => {
                pending.extend(incoming.values(body, block, positions[value] as usize));
            }
            _ => {}
        }
    }
    if phis.iter().all(|phi| is_live[*phi]) {
        return false;
    }
    removable.retain(|&op| body.results(op).all(|result| !is_live[result]));
    removable.into_iter().for_each(|op| editor.body.detach(op));
    drop_arguments(editor.body, |argument| is_live[argument]);
    editor.recount();
    true
}
