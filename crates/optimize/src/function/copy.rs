//! Copies of ops, from another function or within one.

use super::open::is_shareable;
use super::{Function, Values};
use smallvec::SmallVec;
use spirula_ir::{Block, Body, Map, NamedAttr, NewOp, Op, Successor, Type, Value, ValueDef, grow_stack, op};

/// One copy of some code. Ops must be copied in an order in which each comes after those that it uses, which is their
/// order after [`crate::flow::tidy`].
pub struct Copier<'s, 'a> {
    /// `None` if the code is copied within its function. What it uses from elsewhere then stays as it is.
    source: Option<&'s Function<'a>>,
    values: Map<Value, Value>,
    blocks: Map<Block, Block>,
}

impl<'s, 'a> Copier<'s, 'a> {
    pub fn new(source: Option<&'s Function<'a>>) -> Self {
        Self { source, values: Map::default(), blocks: Map::default() }
    }

    /// Says what stands for a value in the copy.
    pub fn define(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// Each value that was copied, with its latest copy, in order.
    pub fn copied_values(&self) -> Vec<(Value, Value)> {
        let mut pairs: Vec<_> = self.values.iter().map(|(&old, &new)| (old, new)).collect();
        pairs.sort_unstable();
        pairs
    }

    pub fn value(&mut self, into: &mut Function<'a>, old: Value) -> Value {
        let old = self.source.unwrap_or(into).resolve(old);
        if let Some(&new) = self.values.get(&old) {
            return new;
        }
        let Some(source) = self.source else { return old };
        let (body, ty) = (&source.body, source.type_of(old));
        let new = match body.value_def(old) {
            ValueDef::Result(op)
                if source.is_everywhere(old) && is_shareable(body, op) && body.kind(op) != op::Variable =>
            {
                into.intern(body.kind(op), body.attrs(op), ty)
            }
            ValueDef::Result(op) if source.is_everywhere(old) => {
                let copy = grow_stack(|| self.op(into, op));
                if body.kind(op) == op::Variable { &mut into.variables } else { &mut into.pool }.push(copy);
                into.result(copy)
            }
            // Only code that never runs can use a value that comes later.
            _ => return into.undefined(ty),
        };
        self.define(old, new);
        new
    }

    fn body<'x>(&self, into: &'x Function<'a>) -> &'x Body
    where
        's: 'x,
    {
        &self.source.unwrap_or(into).body
    }

    /// Makes an empty copy of each block, with its arguments.
    pub fn declare_blocks(&mut self, into: &mut Function<'a>, blocks: &[Block]) -> SmallVec<[Block; 6]> {
        let declare = |&old: &Block| {
            let new = into.body.create_block();
            self.blocks.insert(old, new);
            for argument in Values::from(self.body(into).arguments(old)) {
                let copy = into.body.add_argument(new, self.body(into).type_of(argument));
                self.define(argument, copy);
                if let Some(&decoration) = self.source.unwrap_or(into).decorations.get(&argument) {
                    let decoration = self.op(into, decoration);
                    into.decorations.insert(copy, decoration);
                }
            }
            new
        };
        blocks.iter().map(declare).collect()
    }

    pub fn fill_block(&mut self, into: &mut Function<'a>, old: Block, new: Block) {
        let mut next = self.body(into).first_op(old);
        while let Some(op) = next {
            next = self.body(into).next_op(op);
            let copy = self.op(into, op);
            into.body.append(new, copy);
        }
    }

    /// A copy of an op and all that it holds, in no block yet.
    pub fn op(&mut self, into: &mut Function<'a>, op: Op) -> Op {
        let body = self.body(into);
        let (kind, origin, region) = (body.kind(op), body.origin(op), body.regions(op).first().copied());
        let attrs: SmallVec<[NamedAttr; 4]> = body.attrs(op).into();
        let results: SmallVec<[Type; 1]> = body.results(op).map(|result| body.type_of(result)).collect();
        let edge = |to: &Successor| Successor { block: self.blocks.get(&to.block).copied().unwrap_or(to.block), ..*to };
        let successors: SmallVec<[_; 2]> = body.successors(op).iter().map(edge).collect();
        let (old_results, mut operands) = (body.results(op), Values::from(body.operands(op)));
        operands.iter_mut().for_each(|operand| *operand = self.value(into, *operand));
        let parts =
            NewOp { kind, operands: &operands, results: &results, attrs: &attrs, successors: &successors, origin };
        let copy = into.body.create(parts);
        if let Some(region) = region {
            let (old, new_region) = (self.body(into).blocks(region).to_vec(), into.body.create_region());
            let new = self.declare_blocks(into, &old);
            into.body.set_blocks(new_region, &new);
            into.body.set_regions(copy, &[new_region]);
            old.into_iter().zip(new).for_each(|(old, new)| grow_stack(|| self.fill_block(into, old, new)));
        }
        old_results.zip(into.body.results(copy)).for_each(|(old, new)| self.define(old, new));
        copy
    }
}
