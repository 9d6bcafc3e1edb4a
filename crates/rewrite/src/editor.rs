//! A body with use lists and a worklist, which each change keeps up to date.
//!
//! Patterns change the IR only through an [`Editor`]. It can say who uses a value, and it queues each op that a change
//! may have made simpler, so that the greedy driver looks at that op again.

use crate::environment::Environment;
use smallvec::SmallVec;
use spirula_analysis::constants::lanes;
use spirula_analysis::effects;
use spirula_analysis::uses::UseLists;
use spirula_ir::{Attr, Body, Context, NamedAttr, NewOp, Op, OpKind, SideTable, Type, Value, names, op};

const CHAIN_LINKS: usize = 32;

pub struct Editor<'a> {
    pub context: &'a Context,
    pub around: Environment<'a>,
    /// Change it directly only where no operand is involved, or call [`Self::recount`] afterwards.
    pub body: &'a mut Body,
    uses: UseLists,
    pub(crate) worklist: Vec<Op>,
    is_queued: SideTable<Op, bool>,
    /// How many uses have moved to another value since the worklist was last put in order.
    moved: usize,
}

impl<'a> Editor<'a> {
    pub fn new(around: Environment<'a>, body: &'a mut Body) -> Self {
        let (uses, worklist) = (UseLists::new(body), Vec::with_capacity(body.op_count()));
        let is_queued = SideTable::sized(body.op_count(), false);
        Self { context: around.context, around, body, uses, worklist, is_queued, moved: 0 }
    }

    /// Builds the use lists anew.
    pub fn recount(&mut self) {
        self.uses.recount(self.body);
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.uses.count(value) != 0
    }

    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        self.body.results(op).all(|result| !self.is_used(result)) && effects::is_removable(self.body, op)
    }

    /// The ops that use a value. One may come more than once.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        self.uses.of(self.body, value).map(|operand| operand.user)
    }

    /// The attribute of the constant op that defines a value.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        crate::source_folds::constant_of(self.body, value)
    }

    /// The op that defines a value, if it is of this kind and may be looked through.
    #[inline]
    pub fn defined_by(&self, value: Value, kind: OpKind) -> Option<Op> {
        self.body.defining_op(value).filter(|&op| self.body.kind(op) == kind && !effects::is_pinned(self.body, op))
    }

    /// The operands of [`Self::defined_by`].
    #[inline]
    pub fn operands_of<const N: usize>(&self, value: Value, kind: OpKind) -> Option<[Value; N]> {
        self.body.operands(self.defined_by(value, kind)?).try_into().ok()
    }

    /// The link before `op` in a chain of ops of its kind through their first operands. Code that nothing reaches
    /// may close a chain to a circle, so a long one is left until its start has been shortened.
    pub fn previous_link(&self, op: Op) -> Option<Op> {
        let previous = |&link: &Op| self.defined_by(*self.body.operands(link).first()?, self.body.kind(op));
        previous(&op).filter(|&link| std::iter::successors(Some(link), previous).nth(CHAIN_LINKS).is_none())
    }

    #[inline]
    pub(crate) fn enqueue_alone(&mut self, op: Op) {
        if !self.is_queued.replace(op, true) {
            self.worklist.push(op);
        }
    }

    #[inline]
    pub(crate) fn enqueue(&mut self, op: Op) {
        enqueue(&mut self.worklist, &mut self.is_queued, self.body, op);
    }

    #[inline]
    pub(crate) fn dequeue(&mut self) -> Option<Op> {
        loop {
            let op = self.worklist.pop()?;
            self.is_queued[op] = false;
            if self.body.block_of(op).is_some() {
                return Some(op);
            }
        }
    }

    /// Creates an op before `anchor`, with its origin.
    pub fn insert(&mut self, anchor: Op, new: NewOp) -> Op {
        let op = self.body.create(new.at(self.body.origin(anchor)));
        self.body.insert_before(anchor, op);
        self.uses.add(op, new.operands);
        self.enqueue(op);
        op
    }

    pub fn build_with(&mut self, anchor: Op, kind: OpKind, operands: &[Value], attrs: &[NamedAttr], ty: Type) -> Value {
        let op = self.insert(anchor, NewOp::new(kind).operands(operands).attrs(attrs).results(&[ty]));
        self.body.result(op).expect("it was given a result")
    }

    /// Creates an op with one result before `anchor`.
    pub fn build(&mut self, anchor: Op, kind: OpKind, operands: &[Value], ty: Type) -> Value {
        self.build_with(anchor, kind, operands, &[], ty)
    }

    pub fn build_constant(&mut self, anchor: Op, value: Attr, ty: Type) -> Value {
        self.build_with(anchor, op::Constant, &[], &[NamedAttr::new(names::VALUE, value)], ty)
    }

    /// A scalar constant, or a vector of one value.
    pub fn build_splat(&mut self, anchor: Op, bits: u64, ty: Type) -> Value {
        self.build_constant(anchor, lanes::splat(self.context, ty, bits), ty)
    }

    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.body.operands(op).iter().for_each(|&old| _ = self.uses.remove(old));
        self.body.set_operands(op, operands);
        self.uses.add(op, operands);
        self.enqueue(op);
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        let count = self.uses.count(old);
        let (worklist, is_queued) = (&mut self.worklist, &mut self.is_queued);
        self.uses.transfer(self.body, old, new, |body, operand| {
            body.operands_mut(operand.user)[operand.position as usize] = new;
            enqueue(worklist, is_queued, body, operand.user);
        });
        // Folding a chain from its end moves the same uses at every link. From its start, each moves once.
        self.moved += count as usize;
        if self.moved > 8 * self.uses.link_count() + 1024 {
            self.worklist.sort_unstable_by(|x, y| y.cmp(x));
            self.moved = 0;
        }
    }

    /// Replaces an op that has one result.
    pub fn replace(&mut self, op: Op, new: Value) {
        if let Some(old) = self.body.result(op) {
            self.replace_uses(old, new);
        }
        self.erase(op);
    }

    /// Erases an op and all that it holds.
    pub fn erase(&mut self, op: Op) {
        if !self.body.regions(op).is_empty() {
            let inner: SmallVec<[Op; 8]> =
                self.body.regions(op).iter().flat_map(|&region| self.body.walk(region)).collect();
            inner.into_iter().rev().for_each(|inner| self.erase_alone(inner));
        }
        self.erase_alone(op);
    }

    #[inline]
    fn erase_alone(&mut self, op: Op) {
        for position in 0..self.body.operands(op).len() {
            let operand = self.body.operands(op)[position];
            if let (0 | 1, Some(definition)) = (self.uses.remove(operand), self.body.defining_op(operand)) {
                self.enqueue(definition);
            }
        }
        self.body.detach(op);
    }
}

/// Queues an op, and the selection around it: that is the one op whose rewriting depends on what it holds.
#[inline]
fn enqueue(worklist: &mut Vec<Op>, is_queued: &mut SideTable<Op, bool>, body: &Body, op: Op) {
    let mut push = |op: Op| worklist.extend((!is_queued.replace(op, true)).then_some(op));
    push(op);
    body.parent(op).filter(|&parent| body.kind(parent) == op::Selection).into_iter().for_each(push);
}
