//! Attributes that are written as a bare word, and left out if they have their default: `llvm.func internal fastcc @f`.

use crate::define::{AttrClass, Role};
use crate::syntax::{OpState, Parsed, Reader, Writer};
use crate::{Enumeration, OpKind, OpView, Str};

fn enumeration_of(kind: OpKind, name: Str) -> Option<Enumeration> {
    kind.def().shape.args().iter().find_map(|arg| match arg.role {
        Role::Attr(own, AttrClass::Case(enumeration)) if own == name => Some(enumeration),
        _ => None,
    })
}

/// Reads those of these attributes that are there, in this order.
pub(super) fn parse<'a>(reader: &mut impl Reader<'a>, state: &mut OpState, names: &[Str]) -> Parsed {
    for &name in names {
        if let Some(own) = enumeration_of(state.kind, name).filter(|own| own.def().named(reader.peek_word()).is_some())
        {
            state.set(name, reader.case(own)?);
        }
    }
    Ok(())
}

/// `Some` if each of these attributes that the op has is a case of its enum.
pub(super) fn can_print(op: &OpView<'_>, names: &[Str]) -> Option<()> {
    let has_word = |name| enumeration_of(op.kind, name).and_then(|own| own.def().names_of(op.case(name, own)?));
    names.iter().try_for_each(|&name| has_word(name).map(drop))
}

/// Prints those that the op holds, each after a space.
pub(super) fn print(out: &mut impl Writer, op: &OpView<'_>, names: &[Str]) {
    for &name in names {
        if let Some((own, value)) =
            enumeration_of(op.kind, name).and_then(|own| Some((own, op.attr(name)?.as_case(own)?)))
        {
            out.put(" ").case(own, value);
        }
    }
}
