//! `func.func private @name(%a: i32) -> i32 attributes {…} { … }`

use crate::syntax::function::{self, PrintableFunction};
use crate::syntax::{OpState, Parsed, Reader, Writer};
use crate::{Attr, OpView, names};

pub(super) fn parse_function<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    function::parse_visibility(reader, state);
    let signature = function::parse_signature(reader, state)?;
    let ty = reader.context().function_type(&signature.inputs, &signature.results);
    state.set(names::FUNCTION_TYPE, Attr::of_type(ty));
    function::parse_attrs_and_body(reader, state, &signature.arguments, false)
}

pub(super) fn print_function(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let function = PrintableFunction::new(op, 0)?;
    let visibility = function::print_visibility(out, op);
    function.print(out, visibility.as_slice(), |_| {});
    Some(())
}
