//! What passes may do with an op, from the op table and the op's attributes.

use spirula_ir::grammar::Class;
use spirula_ir::{Body, Op, OpKind, Str, Traits, names};

const NON_UNIFORM: Str = names::name("non_uniform");

/// Whether the op can go if its results are unused. An anchor or a symbol is a use that no operand shows.
#[inline]
pub fn is_removable(body: &Body, op: Op) -> bool {
    let traits = body.def(op).traits & (Traits::PURE | Traits::TERMINATOR);
    traits == Traits::PURE && body.result(op).is_some() && body.attr(op, names::DEBUG_ANCHOR).is_none()
}

/// Whether the op has an attribute that no other value could stand in for.
#[inline]
pub fn is_pinned(body: &Body, op: Op) -> bool {
    body.attrs(op).iter().any(|entry| entry.name == NON_UNIFORM || entry.name == names::DEBUG_ANCHOR)
}

/// Whether the result depends on which invocations reach the op together.
#[inline]
pub fn is_convergent(kind: OpKind) -> bool {
    kind.def().instruction.is_some_and(|instruction| matches!(instruction.class, Class::Group | Class::NonUniform))
}

/// Whether the op only describes the source: a debugger needs it, and the program does not.
pub fn is_descriptive(kind: OpKind) -> bool {
    kind.extended().is_some_and(|(set, _)| set.is_descriptive())
}
