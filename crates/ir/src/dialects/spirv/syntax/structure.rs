//! Modules, functions, graphs, entry points and execution modes.

use crate::syntax::function::{self, PrintableFunction};
use crate::syntax::{OpState, Parsed, Reader, Writer, module};
use crate::{Attr, Context, OpView, Record, Str, TypeKind, names, op};
use spirula_grammar::EnumKind;

const MODELS: [(Str, EnumKind); 2] =
    [(names::ADDRESSING_MODEL, EnumKind::AddressingModel), (names::MEMORY_MODEL, EnumKind::MemoryModel)];

pub fn parse_module<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    function::parse_visibility(reader, state);
    module::parse_name(reader, state)?;
    for (name, kind) in MODELS {
        state.set(name, reader.bare_enum(kind)?);
    }
    if reader.eat_token("requires") {
        state.set(names::VCE_TRIPLE, reader.record_attr(Record::Vce)?);
    }
    module::parse_attrs_and_body(reader, state)
}

pub fn print_module(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let visibility = function::print_mlir24_visibility(out, op);
    let mut placed = module::print_name(out, op)?;
    placed.extend(visibility);
    for (name, kind) in MODELS {
        out.put(" ").enumerant(kind, op.enumerant(name, kind)?);
        placed.push(name);
    }
    if let Some(vce) = op.attr(names::VCE_TRIPLE).filter(|&vce| op.context.fields(vce, Record::Vce).is_some()) {
        out.put(" requires ").attr(vce);
        placed.push(names::VCE_TRIPLE);
    }
    module::print_attrs_and_body(out, op, &placed);
    Some(())
}

pub fn parse_function<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    function::parse_visibility(reader, state);
    let (context, signature) = (reader.context(), function::parse_signature(reader, state)?);
    let (inputs, results) = (signature.inputs.into(), signature.results.into());
    let is_graph = state.kind == op::GraphARM;
    let kind = if is_graph { TypeKind::Graph { inputs, results } } else { TypeKind::Function { inputs, results } };
    state.set(names::FUNCTION_TYPE, Attr::of_type(context.intern_type(kind)));
    if !is_graph {
        state.set(names::FUNCTION_CONTROL, reader.quoted_enum(EnumKind::FunctionControl)?);
    }
    function::parse_attrs_and_body(reader, state, &signature.arguments, true)
}

pub fn print_function(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let mut function = PrintableFunction::new(op, 0)?;
    if out.is_mlir24() {
        function.respell = crate::spirv::mlir24::respell_on_parameter;
    }
    let visibility = function::print_mlir24_visibility(out, op).unwrap_or(names::SYM_NAME);
    if op.kind == op::GraphARM {
        function.print(out, &[visibility], |_| {});
    } else {
        let control = op.enumerant(names::FUNCTION_CONTROL, EnumKind::FunctionControl)?;
        function.print(out, &[names::FUNCTION_CONTROL, visibility], |out| {
            _ = out.put(" ").quoted_enumerant(EnumKind::FunctionControl, control)
        });
    }
    Some(())
}

/// The generic form spells a graph's signature as a function type.
pub fn mark_graph_signature(context: &Context, state: &mut OpState) {
    for attr in state.attrs.iter_mut().filter(|attr| state.kind == op::GraphARM && attr.name == names::FUNCTION_TYPE) {
        if let Some((inputs, results)) = attr.value.as_type().and_then(|ty| context.signature(ty)) {
            let signature = TypeKind::Graph { inputs: inputs.into(), results: results.into() };
            attr.value = Attr::of_type(context.intern_type(signature));
        }
    }
}

/// Any number of items, each after a comma, as an array.
fn further_items<'a, R: Reader<'a>>(reader: &mut R, item: impl Fn(&mut R) -> Parsed<Attr>) -> Parsed<Attr> {
    let mut items = Vec::new();
    while reader.eat(b',') {
        items.push(item(reader)?);
    }
    Ok(reader.context().array(&items))
}

pub fn parse_entry_point<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if state.kind == op::EntryPoint {
        state.set(names::EXECUTION_MODEL, reader.quoted_enum(EnumKind::ExecutionModel)?);
    }
    state.set(names::FN, reader.symbol_attr()?);
    state.set(names::INTERFACE, further_items(reader, Reader::symbol_attr)?);
    Ok(())
}

pub fn parse_execution_mode<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    state.set(names::FN, reader.symbol_attr()?);
    state.set(names::EXECUTION_MODE, reader.quoted_enum(EnumKind::ExecutionMode)?);
    state.set(
        names::VALUES,
        further_items(reader, |reader| match reader.peek() {
            b'0'..=b'9' | b'-' => reader.i32_attr(),
            _ => Err(reader.missing("a number")),
        })?,
    );
    Ok(())
}

pub fn print_entry_point(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), function) = (op.parts()?, op.attr(names::FN)?.as_symbol()?);
    let (interface, has_model) =
        (op.items_that(names::INTERFACE, |item| item.as_symbol().is_some())?, op.kind == op::EntryPoint);
    op.has_only(&[names::FN, names::INTERFACE, names::EXECUTION_MODEL][..2 + usize::from(has_model)])?;
    if has_model {
        let model = op.enumerant(names::EXECUTION_MODEL, EnumKind::ExecutionModel)?;
        out.put(" ").quoted_enumerant(EnumKind::ExecutionModel, model);
    }
    interface.iter().fold(out.put(" ").symbol(function), |out, &variable| out.put(", ").attr(variable));
    Some(())
}

pub fn print_execution_mode(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), function) = (op.parts()?, op.attr(names::FN)?.as_symbol()?);
    let (mode, values) = (
        op.enumerant(names::EXECUTION_MODE, EnumKind::ExecutionMode)?,
        op.items_that(names::VALUES, |item| item.as_i32().is_some())?,
    );
    op.has_only(&[names::FN, names::EXECUTION_MODE, names::VALUES])?;
    out.put(" ").symbol(function).put(" ").quoted_enumerant(EnumKind::ExecutionMode, mode);
    values.iter().filter_map(|value| value.as_i32()).fold(out, |out, value| out.put(", ").number(value as i32));
    Some(())
}
