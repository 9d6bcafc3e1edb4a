//! What passes may do with an op, from the op table and the op's attributes.

use spirula_ir::grammar::{Class, EnumKind, linkage_type};
use spirula_ir::{Body, Context, NamedAttr, Op, OpKind, Record, Str, Traits, names};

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

/// Whether nothing outside of its module can name a symbol: neither other text, nor a binary that is linked with it.
pub fn is_private(context: &Context, attrs: &[NamedAttr]) -> bool {
    let visibility = NamedAttr::find(attrs, names::SYM_VISIBILITY).and_then(|name| name.as_string());
    visibility.is_some_and(|name| context.bytes(name) == b"private")
        && linkage(context, attrs).is_none_or(|(_, kind)| kind == linkage_type::Import)
}

/// The name that a symbol is imported or exported under, and its linkage type.
pub fn linkage(context: &Context, attrs: &[NamedAttr]) -> Option<(Str, u32)> {
    let fields = context.fields(NamedAttr::find(attrs, names::LINKAGE_ATTRIBUTES)?, Record::Linkage)?;
    Some((fields[0]?.as_string()?, fields[1]?.as_enum(EnumKind::LinkageType)?))
}
