//! A body with use lists and a worklist, which each change keeps up to date.

use crate::environment::Environment;
use smallvec::SmallVec;
use spirula_analysis::effects;
use spirula_ir::{Attr, Body, Context, NamedAttr, NewOp, Op, OpKind, Type, Value, arith, names, op};

const END: u32 = u32::MAX;
const CHAIN_LINKS: usize = 32;

/// A link in a value's list of uses, newest first. It is left in place when the operand changes.
#[derive(Clone, Copy)]
struct Use {
    user: Op,
    position: u32,
    next: u32,
}

#[derive(Clone, Copy)]
struct Uses {
    count: u32,
    first: u32,
}

const UNUSED: Uses = Uses { count: 0, first: END };

pub struct Editor<'a> {
    pub context: &'a Context,
    pub around: Environment<'a>,
    /// Change it directly only where no operand is involved, or call [`Self::recount`] afterwards.
    pub body: &'a mut Body,
    values: Vec<Uses>,
    uses: Vec<Use>,
    pub(crate) worklist: Vec<Op>,
    is_queued: Vec<bool>,
    /// How many uses have moved to another value since the worklist was last put in order.
    moved: usize,
}

impl<'a> Editor<'a> {
    pub fn new(around: Environment<'a>, body: &'a mut Body) -> Self {
        let (uses, worklist) = (Vec::with_capacity(body.op_count() * 2), Vec::with_capacity(body.op_count()));
        let mut editor = Self {
            context: around.context,
            around,
            body,
            values: Vec::new(),
            uses,
            worklist,
            is_queued: Vec::new(),
            moved: 0,
        };
        editor.recount();
        editor
    }

    /// Builds the use lists anew.
    pub fn recount(&mut self) {
        self.uses.clear();
        self.values.clear();
        self.values.resize(self.body.value_count(), UNUSED);
        self.is_queued.resize(self.body.op_count(), false);
        for op in self.body.walk(Body::ROOT) {
            add_uses(&mut self.values, &mut self.uses, op, self.body.operands(op));
        }
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.values[value.index()].count != 0
    }

    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        self.body.results(op).all(|result| !self.is_used(result)) && effects::is_removable(self.body, op)
    }

    #[inline]
    fn is_current(&self, link: Use, value: Value) -> bool {
        self.body.operands(link.user).get(link.position as usize) == Some(&value)
            && self.body.block_of(link.user).is_some()
    }

    /// The ops that use a value. One may come more than once.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        let first = self.uses.get(self.values[value.index()].first as usize);
        let links = std::iter::successors(first, |link| self.uses.get(link.next as usize));
        links.filter(move |&&link| self.is_current(link, value)).map(|link| link.user)
    }

    /// The attribute of the constant op that defines a value.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        let op = self.body.defining_op(value)?;
        matches!(self.body.kind(op), op::Constant | arith::Constant).then(|| self.body.attr(op, names::VALUE))?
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
        if !std::mem::replace(&mut self.is_queued[op.index()], true) {
            self.worklist.push(op);
        }
    }

    /// A selection is the one op whose rewriting depends on what it holds.
    #[inline]
    pub(crate) fn enqueue(&mut self, op: Op) {
        self.enqueue_alone(op);
        if let Some(parent) = self.body.parent(op).filter(|&parent| self.body.kind(parent) == op::Selection) {
            self.enqueue_alone(parent);
        }
    }

    #[inline]
    pub(crate) fn dequeue(&mut self) -> Option<Op> {
        loop {
            let op = self.worklist.pop()?;
            self.is_queued[op.index()] = false;
            if self.body.block_of(op).is_some() {
                return Some(op);
            }
        }
    }

    /// Creates an op before `anchor`, with its origin.
    pub fn insert(&mut self, anchor: Op, new: NewOp) -> Op {
        let op = self.body.create(new.at(self.body.origin(anchor)));
        self.body.insert_before(anchor, op);
        self.values.resize(self.body.value_count(), UNUSED);
        self.is_queued.resize(self.body.op_count(), false);
        add_uses(&mut self.values, &mut self.uses, op, new.operands);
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
        self.build_constant(anchor, crate::lanes::splat(self.context, ty, bits), ty)
    }

    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.body.operands(op).iter().for_each(|old| self.values[old.index()].count -= 1);
        self.body.set_operands(op, operands);
        add_uses(&mut self.values, &mut self.uses, op, operands);
        self.enqueue(op);
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        let Uses { count, mut first } = std::mem::replace(&mut self.values[old.index()], UNUSED);
        self.values[new.index()].count += count;
        while let Some(&link) = self.uses.get(first as usize) {
            if self.is_current(link, old) {
                self.body.operands_mut(link.user)[link.position as usize] = new;
                self.uses[first as usize].next = std::mem::replace(&mut self.values[new.index()].first, first);
                self.enqueue(link.user);
            }
            first = link.next;
        }
        // Folding a chain from its end moves the same uses at every link. From its start, each moves once.
        self.moved += count as usize;
        if self.moved > 8 * self.uses.len() + 1024 {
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
            let count = &mut self.values[operand.index()].count;
            *count -= 1;
            if let (0 | 1, Some(definition)) = (*count, self.body.defining_op(operand)) {
                self.enqueue(definition);
            }
        }
        self.body.detach(op);
    }
}

#[inline]
fn add_uses(values: &mut [Uses], uses: &mut Vec<Use>, user: Op, operands: &[Value]) {
    for (position, operand) in (0..).zip(operands) {
        let list = &mut values[operand.index()];
        uses.push(Use { user, position, next: list.first });
        *list = Uses { count: list.count + 1, first: uses.len() as u32 - 1 };
    }
}
