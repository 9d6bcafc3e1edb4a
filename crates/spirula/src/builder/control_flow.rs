//! Branches and loops. Each closure runs once, to build its part of the kernel.

use super::draft::enumerant;
use super::{Kernel, Operand, Value};
use spirula_ir::grammar::EnumKind;
use spirula_ir::{Block, NamedAttr, NewOp, OpKind, Successor, names, op};

impl Kernel {
    /// Does what `then` builds if the condition holds.
    pub fn if_then(&self, condition: Value<'_, bool>, then: impl FnOnce()) {
        self.if_else(condition, then, || {});
    }

    /// Does what `then` builds if the condition holds, and else what `otherwise` builds.
    pub fn if_else(&self, condition: Value<'_, bool>, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let control = enumerant(names::SELECTION_CONTROL, EnumKind::SelectionControl, 0);
        self.construct(op::Selection, control, |[_, yes, no, merge]| {
            self.branch(Some(condition), &[yes, no]);
            then();
            self.jump(merge, no);
            otherwise();
            self.branch(None, &[merge]);
        });
    }

    /// Repeats what `body` builds for as long as what `condition` builds is true.
    pub fn while_loop<'k>(&'k self, condition: impl FnOnce() -> Value<'k, bool>, body: impl FnOnce()) {
        let control = enumerant(names::LOOP_CONTROL, EnumKind::LoopControl, 0);
        self.construct(op::Loop, control, |[_, header, test, work, next, merge]| {
            self.branch(None, &[header]);
            self.branch(None, &[test]);
            self.branch(Some(condition()), &[work, merge]);
            body();
            self.branch(None, &[next]);
            self.jump(header, merge);
        });
    }

    /// Does what `body` builds for each number from `start` up to, but not including, `end`.
    pub fn for_range<'k>(
        &'k self,
        start: impl Operand<u32>,
        end: impl Operand<u32>,
        body: impl FnOnce(Value<'k, u32>),
    ) {
        let counter = self.variable(start);
        let step = || {
            let index = counter.load();
            body(index);
            counter.store(index + 1);
        };
        self.while_loop(|| counter.load().lt(end), step);
    }

    /// Appends a selection or a loop. `fill` starts in the first block, and must end all but the last, which merges.
    fn construct<const N: usize>(&self, kind: OpKind, control: NamedAttr, fill: impl FnOnce([Block; N])) {
        let (outer, blocks) = {
            let draft = &mut *self.draft.borrow_mut();
            let (construct, region) =
                (draft.append(NewOp::new(kind).attrs(&[control])), draft.function.create_region());
            draft.function.set_regions(construct, &[region]);
            let blocks = [(); N].map(|()| draft.function.add_block(region));
            draft.function.push(blocks[N - 1], NewOp::new(op::Merge));
            (std::mem::replace(&mut draft.block, blocks[0]), blocks)
        };
        fill(blocks);
        self.draft.borrow_mut().block = outer;
    }

    /// Ends the current block, and goes on in the first target.
    fn branch(&self, condition: Option<Value<'_, bool>>, targets: &[Block]) {
        let condition = condition.map(|condition| self.take(condition));
        let kind = if condition.is_some() { op::BranchConditional } else { op::Branch };
        let successors: Vec<_> = targets.iter().map(|&block| Successor { block, argument_count: 0 }).collect();
        let mut draft = self.draft.borrow_mut();
        draft.append(NewOp::new(kind).operands(condition.as_slice()).successors(&successors));
        draft.block = targets[0];
    }

    /// Ends the current block with a branch to `target`, and goes on in `next`.
    fn jump(&self, target: Block, next: Block) {
        self.branch(None, &[target]);
        self.draft.borrow_mut().block = next;
    }
}
