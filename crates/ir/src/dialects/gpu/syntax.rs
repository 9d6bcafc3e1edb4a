//! The forms of modules, functions and binaries, and of the attributes that those hold.

use super::attributes::*;
use crate::syntax::function::{self, PrintableFunction};
use crate::syntax::{Argument, OpState, Parsed, Reader, Writer, module, only_if};
use crate::{Attr, AttrKind, Context, OpView, Record, Str, Value, names};

/// The two lists of buffers that a function or a launch may declare, with the attribute that holds their dictionaries.
const BUFFER_LISTS: [(&str, Str); 2] = [("workgroup", WORKGROUP_ATTRIB_ATTRS), ("private", PRIVATE_ATTRIB_ATTRS)];

/// `workgroup(%a : memref<…>) private(%b : memref<…>)`, each if it is there.
pub(super) fn parse_buffers<'a>(
    reader: &mut impl Reader<'a>,
    state: &mut OpState,
    arguments: &mut Vec<Argument>,
) -> Parsed {
    let (context, empty) = (reader.context(), reader.context().dictionary(&mut []));
    for (keyword, attrs_name) in BUFFER_LISTS {
        let mut dictionaries = Vec::new();
        if reader.eat_token(keyword) {
            reader.list(b"()", |reader| {
                let (name, ty) = (reader.value_name()?, reader.colon_type()?);
                dictionaries.push(if reader.peek() == b'{' { reader.dictionary()? } else { empty });
                reader.trailing_location().map(|loc| arguments.push(Argument { name, ty, loc }))
            })?;
        }
        if attrs_name == WORKGROUP_ATTRIB_ATTRS {
            state.set(WORKGROUP_ATTRIBUTIONS, Attr::i64(dictionaries.len() as u32));
        }
        if dictionaries.iter().any(|&dictionary| dictionary != empty) {
            state.set(attrs_name, context.array(&dictionaries));
        }
    }
    Ok(())
}

/// The buffers of a workgroup, and the private ones.
pub(super) fn split_buffers<'a>(op: &OpView<'_>, buffers: &'a [Value]) -> Option<[&'a [Value]; 2]> {
    buffers.split_at_checked(op.attr(WORKGROUP_ATTRIBUTIONS).map_or(Some(0), Attr::as_u32)? as usize).map(Into::into)
}

pub(super) fn print_buffers(out: &mut impl Writer, op: &OpView<'_>, lists: [&[Value]; 2]) {
    for ((keyword, attrs_name), buffers) in
        BUFFER_LISTS.into_iter().zip(lists).filter(|(_, buffers)| !buffers.is_empty())
    {
        out.put(" ").put(keyword).put("(").list(buffers.iter().enumerate(), |out, (index, &buffer)| {
            let attrs = op.items(attrs_name).get(index).and_then(|&attrs| op.context.entries(attrs));
            out.value(buffer).put(" : ").types_of(&[buffer]).optional_dictionary(attrs.unwrap_or_default())
        });
        out.put(")");
    }
}

pub(super) fn parse_function<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let signature = function::parse_signature(reader, state)?;
    if signature.arguments.len() != signature.inputs.len() {
        return reader.fail_at(state.position, "the arguments of a gpu.func need names");
    }
    state.set(
        names::FUNCTION_TYPE,
        Attr::of_type(reader.context().function_type(&signature.inputs, &signature.results)),
    );
    let mut arguments = signature.arguments.into_vec();
    parse_buffers(reader, state, &mut arguments)?;
    if reader.eat_token("kernel") {
        state.set(GPU_KERNEL, Attr::UNIT);
    }
    function::parse_attrs_and_body(reader, state, &arguments, false)
}

pub(super) fn print_function(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (body, (inputs, _)) = (op.body.nested(op.id)?, crate::symbols::signature(op.context, op.body, op.id)?);
    let buffers = body.arguments(body.entry()?).get(inputs.len()..)?;
    let (function, lists) = (PrintableFunction::new(op, buffers.len())?, split_buffers(op, buffers)?);
    function.print(out, &[GPU_KERNEL, WORKGROUP_ATTRIBUTIONS, WORKGROUP_ATTRIB_ATTRS, PRIVATE_ATTRIB_ATTRS], |out| {
        print_buffers(out, op, lists);
        out.put(if op.attr(GPU_KERNEL).is_some() { " kernel" } else { "" });
    });
    Some(())
}

fn parse_handler<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Attr>> {
    (reader.peek() == b'<').then(|| reader.within(b"<>", Reader::attr)).transpose()
}

/// `@name<handler> [targets] attributes {…} { … }`
pub(super) fn parse_module<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    reader.symbol_name(state)?;
    if let Some(handler) = parse_handler(reader)? {
        state.set(OFFLOADING_HANDLER, handler);
    }
    if reader.peek() == b'[' {
        state.set(TARGETS, reader.attr()?);
    }
    module::parse_attrs_and_body(reader, state)
}

pub(super) fn print_module(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    only_if(op.symbol_name().is_some() && op.attr(TARGETS).is_none_or(|targets| op.context.items(targets).is_some()))?;
    module::print_name(out, op)?;
    if let Some(handler) = op.attr(OFFLOADING_HANDLER) {
        out.put("<").attr(handler).put(">");
    }
    if let Some(targets) = op.attr(TARGETS) {
        out.put(" ").attr(targets);
    }
    module::print_attrs_and_body(out, op, &[names::SYM_NAME, OFFLOADING_HANDLER, TARGETS]);
    Some(())
}

pub(super) fn parse_binary<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    reader.symbol_name(state)?;
    state.set(
        OFFLOADING_HANDLER,
        parse_handler(reader)?.unwrap_or(reader.context().record(Record::GpuSelectObject, &[None])),
    );
    reader.optional_attrs(state)?;
    state.set(OBJECTS, reader.attr()?);
    Ok(())
}

pub(super) fn print_binary(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), name, objects) = (op.parts()?, op.symbol_name()?, op.attr(OBJECTS)?);
    out.put(" ").symbol(name).put(" ");
    let is_default = |&handler: &Attr| op.context.fields(handler, Record::GpuSelectObject) == Some(&[None]);
    if let Some(handler) = op.attr(OFFLOADING_HANDLER).filter(|handler| !is_default(handler)) {
        out.put("<").attr(handler).put(">");
    }
    out.attrs_except(op.id, &[names::SYM_NAME, OFFLOADING_HANDLER, OBJECTS]).put(" ").attr(objects);
    Some(())
}

pub(super) fn parse_attr<'a>(reader: &mut impl Reader<'a>, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
    let context = reader.context();
    match mnemonic {
        b"object" => Some(reader.within(b"<>", parse_object)),
        b"select_object" => {
            Some(parse_handler(reader).map(|target| context.record(Record::GpuSelectObject, &[target])))
        }
        _ => None,
    }
}

/// `#target, properties = {…}, bin = "…"`
fn parse_object<'a>(reader: &mut impl Reader<'a>) -> Parsed<Attr> {
    let (context, target, (), mut properties) = (reader.context(), reader.attr()?, reader.expect(b',')?, None);
    if reader.eat_token("properties") {
        properties = Some((reader.expect(b'=')?, reader.dictionary()?, reader.expect(b',')?).1);
    }
    let format = ["offload", "assembly", "bin", "fatbin"].into_iter().find(|format| reader.eat_token(format));
    format.map_or(Ok(()), |_| reader.expect(b'='))?;
    let format = format.filter(|&format| format != "fatbin").map(|format| context.string_attr(format));
    Ok(context
        .record(Record::GpuObject, &[Some(target), properties, format, Some(Attr::string(reader.interned_string()?))]))
}

pub(super) fn print_attr(out: &mut impl Writer, context: &Context, attr: Attr) {
    match context.attr(attr) {
        AttrKind::Record(_, &[Some(target), properties, format, Some(object)]) => {
            out.put("#gpu.object<").attr(target).put(", ");
            if let Some(properties) = properties {
                out.put("properties = ").attr(properties).put(", ");
            }
            if let Some(format) = format.and_then(Attr::as_string) {
                out.name(format).put(" = ");
            }
            out.attr(object).put(">")
        }
        AttrKind::Record(_, &[Some(target)]) => out.put("#gpu.select_object<").attr(target).put(">"),
        _ => out.put("#gpu.select_object"),
    };
}
