//! Tables that answer what an op does not know of itself: which op has a symbol, and which ops use a value.
//! Each takes one pass to build, so keep it for as long as you have questions.

use super::data::{Attribute, AttributeKind};
use super::structure::{Op, Value};
use spirula_ir::Map;
use std::borrow::Cow;

/// The symbols that the ops directly inside a module define. See [`Op::symbols`].
#[derive(Clone, Debug)]
pub struct Symbols<'m>(Map<Cow<'m, str>, Op<'m>>);

impl<'m> Symbols<'m> {
    /// The op that defines a symbol, which is given without the `@`. Of two, it is the first.
    pub fn get(&self, name: &str) -> Option<Op<'m>> {
        self.0.get(name).copied()
    }

    /// The op that an attribute names, such as a call's `callee`.
    pub fn resolve(&self, reference: Attribute<'_>) -> Option<Op<'m>> {
        match reference.kind() {
            AttributeKind::Symbol(name) => self.get(&name),
            _ => None,
        }
    }
}

/// One operand of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Use<'m> {
    /// The op that takes the value.
    pub op: Op<'m>,
    /// The value's place among [`Op::operands`].
    pub operand: usize,
}

/// The uses of values within an op. See [`Op::uses`].
#[derive(Clone, Debug)]
pub struct Uses<'m>(Map<Value<'m>, Vec<Use<'m>>>);

impl<'m> Uses<'m> {
    /// Where a value is used, in the order of the text.
    pub fn of(&self, value: Value<'m>) -> &[Use<'m>] {
        self.0.get(&value).map_or(&[], Vec::as_slice)
    }
}

impl<'m> Op<'m> {
    /// Indexes the symbols of this module.
    pub fn symbols(self) -> Symbols<'m> {
        let mut table = Map::default();
        for (name, op) in self.children().filter_map(|op| Some((op.symbol_name()?, op))) {
            table.entry(name).or_insert(op);
        }
        Symbols(table)
    }

    /// Indexes the operands of this op and of all ops inside it.
    #[allow(clippy::mutable_key_type, reason = "a handle hashes by its key and its arena's address")]
    pub fn uses(self) -> Uses<'m> {
        let mut table = Map::<_, Vec<_>>::default();
        for op in self.walk() {
            op.operands()
                .enumerate()
                .for_each(|(operand, value)| table.entry(value).or_default().push(Use { op, operand }));
        }
        Uses(table)
    }
}
