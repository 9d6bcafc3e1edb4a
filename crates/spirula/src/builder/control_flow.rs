//! Branches and loops. Each closure runs once, to build its part of the kernel.

use super::draft::enumerant;
use super::{Kernel, Operand, Value};
use spirula_ir::grammar::EnumKind;
use spirula_ir::{Block, NamedAttr, NewOp, OpKind, Successor, names, op};

const DEEPEST: usize = 1023;

/// The blocks of a loop that is being built, and the one around it.
struct Loop {
    outer: Block,
    header: Block,
    work: Block,
    next: Block,
    merge: Block,
}

impl Kernel {
    /// Does what `then` builds if the condition holds.
    #[track_caller]
    pub fn if_then(&self, condition: Value<'_, bool>, then: impl FnOnce()) {
        self.if_else(condition, then, || {});
    }

    /// Does what `then` builds if the condition holds, and else what `otherwise` builds.
    #[track_caller]
    pub fn if_else(&self, condition: Value<'_, bool>, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let control = enumerant(names::SELECTION_CONTROL, EnumKind::SelectionControl, 0);
        let (outer, [_, yes, no, merge]) = self.open(op::Selection, control);
        self.branch(Some(self.take(condition)), &[yes, no]);
        then();
        self.jump(merge, no);
        otherwise();
        self.branch(None, &[merge]);
        self.close(outer);
    }

    /// Repeats what `body` builds for as long as what `condition` builds is true.
    #[track_caller]
    pub fn while_loop<'k>(&'k self, condition: impl FnOnce() -> Value<'k, bool>, body: impl FnOnce()) {
        let open = self.open_loop();
        self.branch(Some(self.take(condition())), &[open.work, open.merge]);
        body();
        self.close_loop(open);
    }

    /// Does what `body` builds for each number from `start` up to, but not including, `end`.
    #[track_caller]
    pub fn for_range<'k>(
        &'k self,
        start: impl Operand<u32>,
        end: impl Operand<u32>,
        body: impl FnOnce(Value<'k, u32>),
    ) {
        let counter = self.variable(start);
        let open = self.open_loop();
        self.branch(Some(self.take(counter.load().lt(end))), &[open.work, open.merge]);
        let index = counter.load();
        body(index);
        counter.store(index + 1);
        self.close_loop(open);
    }

    /// Appends a loop, and goes on in the block that tests its condition.
    #[track_caller]
    fn open_loop(&self) -> Loop {
        let control = enumerant(names::LOOP_CONTROL, EnumKind::LoopControl, 0);
        let (outer, [_, header, test, work, next, merge]) = self.open(op::Loop, control);
        self.branch(None, &[header]);
        self.branch(None, &[test]);
        Loop { outer, header, work, next, merge }
    }

    #[track_caller]
    fn close_loop(&self, Loop { outer, header, next, .. }: Loop) {
        self.branch(None, &[next]);
        self.branch(None, &[header]);
        self.close(outer);
    }

    /// Appends a selection or a loop, and goes on in its first block. Gives the block around it, and its own, of which
    /// the last merges.
    #[track_caller]
    fn open<const N: usize>(&self, kind: OpKind, control: NamedAttr) -> (Block, [Block; N]) {
        let draft = &mut *self.draft();
        draft.depth += 1;
        if draft.depth > DEEPEST {
            draft.fail(&format!("branches and loops nest deeper than SPIR-V's limit of {DEEPEST}"));
        }
        let (construct, region) = (draft.append(NewOp::new(kind).attrs(&[control])), draft.function.create_region());
        draft.function.set_regions(construct, &[region]);
        let blocks = [(); N].map(|()| draft.function.add_block(region));
        draft.function.push(blocks[N - 1], NewOp::new(op::Merge));
        (std::mem::replace(&mut draft.block, blocks[0]), blocks)
    }

    #[track_caller]
    fn close(&self, outer: Block) {
        let mut draft = self.draft();
        (draft.block, draft.depth) = (outer, draft.depth - 1);
    }

    /// Ends the current block, and goes on in the first target.
    #[track_caller]
    fn branch(&self, condition: Option<spirula_ir::Value>, targets: &[Block]) {
        let kind = if condition.is_some() { op::BranchConditional } else { op::Branch };
        let successors: Vec<_> = targets.iter().map(|&block| Successor { block, argument_count: 0 }).collect();
        let mut draft = self.draft();
        draft.append(NewOp::new(kind).operands(condition.as_slice()).successors(&successors));
        draft.block = targets[0];
    }

    /// Ends the current block with a branch to `target`, and goes on in `next`.
    #[track_caller]
    fn jump(&self, target: Block, next: Block) {
        self.branch(None, &[target]);
        self.draft().block = next;
    }
}
