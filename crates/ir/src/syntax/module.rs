//! The syntax that the modules of all dialects share: `@name … attributes {…} { … }`, where the name may be left out.

use super::reader::Reader;
use super::state::{OpState, Parsed};
use super::writer::{RegionStyle, Writer};
use crate::{Body, OpView, Str, names};
use smallvec::SmallVec;

pub fn parse_name<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if reader.peek() == b'@' { reader.symbol_name(state) } else { Ok(()) }
}

pub fn parse_attrs_and_body<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    reader.optional_attrs_with_keyword(state)?;
    let body = state.nested.insert(reader.isolated_region(state.kind, &[])?);
    if body.entry().is_none() {
        body.add_block(Body::ROOT);
    }
    Ok(())
}

/// Prints the name, if the custom form can hold the module, and gives the attributes that have been printed.
pub fn print_name(out: &mut impl Writer, op: &OpView<'_>) -> Option<SmallVec<[Str; 4]>> {
    let (nested, ([], [])) = (op.body.nested(op.id)?, op.parts()?);
    let [] = nested.arguments(nested.entry()?) else { return None };
    let Some(name) = op.symbol_name() else { return Some(SmallVec::new()) };
    out.put(" ").symbol(name);
    Some(smallvec::smallvec![names::SYM_NAME])
}

pub fn print_attrs_and_body(out: &mut impl Writer, op: &OpView<'_>, placed: &[Str]) {
    out.attrs_with_keyword_except(op.id, placed).put(" ");
    out.in_nested(op.id, |out| _ = out.region(op.kind, Body::ROOT, RegionStyle::WITHOUT_ARGUMENTS));
}
