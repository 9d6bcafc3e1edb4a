//! The forms of calls, and of `func.func private @name(%a: i32) -> i32 attributes {…} { … }`

use crate::syntax::function::{self, PrintableFunction};
use crate::syntax::{OpState, Parsed, Reader, Writer, only_if, pieces};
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

/// MLIR 24's form: `@callee(%a) <no_inline> {…} : (i32) -> ()`.
pub(super) fn parse_call<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    state.set(names::CALLEE, reader.symbol_attr()?);
    let arguments = pieces::parse_operand_list(reader, b"()")?;
    pieces::parse_properties(reader, state)?;
    reader.optional_attrs(state)?;
    reader.expect(b':')?;
    reader.functional_type(state, &arguments)
}

pub(super) fn print_call(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let placed = [names::CALLEE, names::ARG_ATTRS, names::RES_ATTRS, names::NO_INLINE];
    out.put(" ").symbol(op.attr(names::CALLEE)?.as_symbol()?).put("(").values(op.operands).put(")");
    pieces::print_properties(out, op, &placed[1..]);
    out.attrs_except(op.id, &placed).put(" : ").functional_type(op.id);
    Some(())
}

pub(super) fn parse_indirect_call<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (callee, arguments) = (reader.operand()?, pieces::parse_operand_list(reader, b"()")?);
    reader.optional_attrs(state)?;
    let ty = reader.colon_type()?;
    let Some((inputs, results)) = reader.context().signature(ty) else {
        return reader.fail_at(state.position, "the callee must have a function type");
    };
    state.results.extend_from_slice(results);
    reader.add_operands(state, &[callee], &[ty])?;
    reader.add_operands(state, &arguments, inputs)
}

pub(super) fn print_indirect_call(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (&callee, arguments) = op.operands.split_first()?;
    let (inputs, results) = op.context.signature(op.type_of(callee))?;
    only_if(op.types_of(arguments).eq(inputs.iter().copied()) && op.result_types().eq(results.iter().copied()))?;
    out.put(" ")
        .value(callee)
        .put("(")
        .values(arguments)
        .put(")")
        .attrs_except(op.id, &[])
        .put(" : ")
        .types_of(&[callee]);
    Some(())
}
