//! Ops, values, blocks and regions. Each handle is a key of one arena, together with that arena and its module.

use super::data::{Attribute, Type};
use crate::owners::Owners;
use crate::{Module, Position, SourceLocation};
use spirula_ir::{self as inner, Body, Context, ValueDef};
use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

/// One body of a module. Keys of different bodies mean different things.
#[derive(Clone, Copy)]
pub(super) struct Arena<'m> {
    module: &'m Module,
    pub body: &'m Body,
}

impl PartialEq for Arena<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.body, other.body)
    }
}

impl Eq for Arena<'_> {}

impl Hash for Arena<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.body, state);
    }
}

impl<'m> Arena<'m> {
    pub fn context(self) -> &'m Context {
        &self.module.ir.context
    }

    pub fn op(self, id: inner::Op) -> Op<'m> {
        Op { arena: self, id }
    }

    fn value(self, id: inner::Value) -> Value<'m> {
        Value { arena: self, id }
    }

    fn values(self, ids: &'m [inner::Value]) -> impl ExactSizeIterator<Item = Value<'m>> {
        ids.iter().map(move |&id| self.value(id))
    }

    fn block(self, id: inner::Block) -> Block<'m> {
        Block { arena: self, id }
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name<'m> {
            pub(super) arena: Arena<'m>,
            id: inner::$name,
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.id, out)
            }
        }
    )*};
}

handles! {
    /// An operation: an instruction, a declaration, a function or a whole module.
    Op,
    /// The result of an op, or the argument of a block.
    Value,
    /// A list of ops that run in order.
    Block,
    /// The blocks inside an op. Control enters at the first.
    Region,
}

impl Module {
    /// The top-level op, from which all of [the IR](crate::ir) can be reached.
    pub fn root(&self) -> Op<'_> {
        Arena { module: self, body: &self.ir.top }.op(self.ir.root())
    }
}

impl<'m> Op<'m> {
    /// Its name in the text, such as `spirv.IAdd`.
    pub fn name(self) -> Cow<'m, str> {
        self.arena.body.op_name(self.arena.context(), self.id)
    }

    /// The values that it takes. Those of a branch end with what it passes to its successors.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        self.arena.values(self.arena.body.operands(self.id))
    }

    /// The values that it gives.
    pub fn results(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        self.arena.body.results(self.id).map(move |id| self.arena.value(id))
    }

    /// The blocks that it branches to, each with the values that it passes.
    pub fn successors(self) -> impl ExactSizeIterator<Item = (Block<'m>, impl ExactSizeIterator<Item = Value<'m>>)> {
        let arena = self.arena;
        arena.body.edges(self.id).map(move |(block, arguments)| (arena.block(block), arena.values(arguments)))
    }

    /// Its attributes, under the names that the generic form gives them, in no fixed order.
    pub fn attributes(self) -> impl Iterator<Item = (Cow<'m, str>, Attribute<'m>)> {
        let context = self.arena.context();
        let given = self.arena.body.attrs(self.id).iter().filter(|entry| entry.name != inner::names::OP_NAME);
        given.map(move |entry| (context.text(entry.name), Attribute::new(context, entry.value)))
    }

    /// The attribute of this name, if it has one.
    pub fn attribute(self, name: &str) -> Option<Attribute<'m>> {
        self.attributes().find_map(|(found, value)| (found == name).then_some(value))
    }

    /// The symbol that it defines, without the `@`.
    pub fn symbol_name(self) -> Option<Cow<'m, str>> {
        self.arena.body.symbol_name(self.id).map(|name| self.arena.context().text(name))
    }

    /// The regions that it holds. A function or a module has one.
    pub fn regions(self) -> impl DoubleEndedIterator<Item = Region<'m>> {
        let arena = self.arena;
        let isolated = arena.body.nested(self.id).map(|body| Region { arena: Arena { body, ..arena }, id: Body::ROOT });
        arena.body.regions(self.id).iter().map(move |&id| Region { arena, id }).chain(isolated)
    }

    /// The ops directly inside it, in the order of the text.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.regions().flat_map(Region::blocks).flat_map(Block::ops)
    }

    /// This op and every op inside it, at any depth, in the order of the text.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let (op, height) = (pending.pop()?, pending.len());
            pending.extend(op.children());
            pending[height..].reverse();
            Some(op)
        })
    }

    /// The block that it is in. The top-level op is in none.
    pub fn block(self) -> Option<Block<'m>> {
        let id = self.arena.body.block_of(self.id).filter(|_| self != self.arena.module.root())?;
        Some(self.arena.block(id))
    }

    /// The op that it is directly inside.
    pub fn parent(self) -> Option<Self> {
        self.block()?.parent()
    }

    /// Where it stands in the input that the module was read from.
    pub fn position(self) -> Option<Position> {
        self.arena.module.source.position(self.arena.body.origin(self.id))
    }

    /// The place in a shader's source that its `loc(...)` or `OpLine` gives.
    pub fn location(self) -> Option<SourceLocation> {
        crate::source::location(self.arena.context(), self.arena.body.origin(self.id))
    }
}

impl<'m> Value<'m> {
    /// Its type.
    pub fn ty(self) -> Type<'m> {
        Type::new(self.arena.context(), self.arena.body.type_of(self.id))
    }

    /// The op that gives it; `None` for an argument.
    pub fn definition(self) -> Option<Op<'m>> {
        self.arena.body.defining_op(self.id).map(|id| self.arena.op(id))
    }

    /// The block that takes it as an argument; `None` for a result. A function's arguments are those of its first block.
    pub fn argument_of(self) -> Option<Block<'m>> {
        match self.arena.body.value_def(self.id) {
            ValueDef::Argument(id) => Some(self.arena.block(id)),
            _ => None,
        }
    }
}

impl<'m> Block<'m> {
    /// The values that it takes, which stand for SPIR-V's `OpPhi`.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        self.arena.values(self.arena.body.arguments(self.id))
    }

    /// Its ops, in order.
    pub fn ops(self) -> impl Iterator<Item = Op<'m>> {
        self.arena.body.ops(self.id).map(move |id| self.arena.op(id))
    }

    /// The op whose region it is in.
    pub fn parent(self) -> Option<Op<'m>> {
        let Arena { module, body } = self.arena;
        if let Some(owner) = body.owner(body.region_of(self.id)?) {
            return Some(self.arena.op(owner));
        }
        let top = &module.ir.top;
        let (body, owner) = module.known.owners.get_or_init(|| Owners::new(top)).of(top, body)?;
        Some(Arena { module, body }.op(owner))
    }
}

impl<'m> Region<'m> {
    /// Its blocks, in the order of the text. A declared function has none.
    pub fn blocks(self) -> impl ExactSizeIterator<Item = Block<'m>> {
        self.arena.body.blocks(self.id).iter().map(move |&id| self.arena.block(id))
    }
}
