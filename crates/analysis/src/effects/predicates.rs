//! Quick questions about one op, which its row and its attributes answer.
//!
//! They are what the passes that must give MLIR's results ask, and so they claim no more than MLIR knows: an unused
//! load is not removable here. [`super::EffectFinder`] knows more.

use spirula_ir::grammar::{Class, EnumKind, image_operands, memory_access, memory_semantics};
use spirula_ir::{Body, Op, OpKind, Str, Traits, names};

const NON_UNIFORM: Str = names::name("non_uniform");

/// Whether the op can go if its results are unused. Debug information can refer to an op without using its result,
/// and a symbol is used by its name, so such ops must stay.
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

/// Whether the op's own memory operands, image operands or memory semantics say that it is volatile.
pub fn is_marked_volatile(body: &Body, op: Op) -> bool {
    let marks = [
        (EnumKind::MemoryAccess, memory_access::Volatile),
        (EnumKind::ImageOperands, image_operands::VolatileTexel),
        (EnumKind::MemorySemantics, memory_semantics::Volatile),
    ];
    body.attrs(op)
        .iter()
        .any(|entry| marks.iter().any(|&(kind, bit)| entry.value.as_enum(kind).is_some_and(|mask| mask & bit != 0)))
}
