//! The form that nearly all tosa ops share, and `#tosa.target_env`.
//!
//! MLIR 22 puts an op's attributes in a dictionary, with enums bare. MLIR 24 writes them after the operands:
//!
//! ```text
//! tosa.argmax %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x5xf32>) -> tensor<2xi32>
//! tosa.argmax %x axis(1) nan_mode<IGNORE> : (tensor<2x5xf32>) -> tensor<2xi32>
//! ```

use crate::define::{AttrClass, Record, Role};
use crate::rules::is_of_class;
use crate::syntax::{OpState, Parsed, Reader, Uses, Writer};
use crate::{Attr, AttrKind, Context, NamedAttr, OpKind, OpView, Str, limits};

fn class_of(kind: OpKind, name: Str) -> Option<AttrClass> {
    match kind.def().shape.arg_of(name)?.role {
        Role::Attr(_, class) => Some(class),
        _ => None,
    }
}

/// Reads an attribute's name, and then its value by `value`.
fn parse_entry<'a, R: Reader<'a>>(
    reader: &mut R,
    state: &mut OpState,
    value: impl FnOnce(&mut R, Option<AttrClass>) -> Parsed<Attr>,
) -> Parsed {
    let (position, name) = (reader.position(), reader.name("the name of an attribute")?);
    if NamedAttr::find(&state.attrs, name).is_some() {
        return reader.fail_at(position, format!("'{}' is given twice", reader.context().text(name)));
    }
    if state.attrs.len() == limits::ATTRIBUTES_PER_OP {
        return reader.fail_at(position, format!("an op has at most {} attributes", limits::ATTRIBUTES_PER_OP));
    }
    state.set(name, value(reader, class_of(state.kind, name))?);
    Ok(())
}

fn parse_later_value<'a>(reader: &mut impl Reader<'a>, class: Option<AttrClass>) -> Parsed<Attr> {
    match class {
        Some(AttrClass::Case(enumeration)) => reader.within(b"<>", |reader| reader.case(enumeration)),
        Some(AttrClass::I32) => reader.within(b"()", Reader::i32_attr),
        Some(AttrClass::DenseArray(element)) => reader.within(b"()", |reader| reader.integer_array(element)),
        Some(_) => reader.within(b"()", Reader::attr),
        None => reader.fail("the op has no attribute of the name before this"),
    }
}

fn parse_dictionary_value<'a>(reader: &mut impl Reader<'a>, class: Option<AttrClass>) -> Parsed<Attr> {
    match (reader.eat(b'='), class) {
        (false, _) => Ok(Attr::UNIT),
        (true, Some(AttrClass::Case(enumeration))) if reader.peek() != b'#' => reader.case(enumeration),
        (true, _) => reader.attr(),
    }
}

pub(super) fn parse_operator<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let mut uses = Uses::new();
    reader.operands(&mut uses)?;
    while !reader.peek_word().is_empty() {
        parse_entry(reader, state, parse_later_value)?;
    }
    if reader.peek() == b'{' {
        reader.list(b"{}", |reader| parse_entry(reader, state, parse_dictionary_value))?;
    }
    reader.expect(b':')?;
    reader.functional_type(state, &uses)
}

fn print_mlir24_operator(out: &mut impl Writer, op: &OpView<'_>) {
    let mut placed = Vec::new();
    out.put(" ").values(op.operands);
    for arg in op.kind.def().shape.args() {
        let Role::Attr(name, class) = arg.role else { continue };
        let Some(value) = op.attr(name).filter(|&value| is_of_class(op.context, value, class)) else { continue };
        placed.push(name);
        match (class, op.context.attr(value)) {
            _ if arg.default == Some(value) => continue,
            (AttrClass::Case(_), AttrKind::Case(own, case)) => {
                out.put(" ").name(name).put("<").case(own, case).put(">")
            }
            (AttrClass::I32, AttrKind::Int { ty, bits }) => out.put(" ").name(name).put("(").integer(ty, bits).put(")"),
            (AttrClass::DenseArray(_), _) => {
                out.put(" ").name(name).put("([").list(op.integers(name), |out, number| out.number(number)).put("])")
            }
            _ => out.put(" ").name(name).put("(").attr(value).put(")"),
        };
    }
    out.attrs_except(op.id, &placed).put(" : ").functional_type(op.id);
}

pub(super) fn print_operator(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    if out.is_mlir24() {
        print_mlir24_operator(out, op);
        return Some(());
    }
    let default = |name| op.kind.def().shape.arg_of(name).and_then(|arg| arg.default);
    let mut shown: Vec<_> = op.body.attrs(op.id).iter().filter(|attr| default(attr.name) != Some(attr.value)).collect();
    shown.sort_unstable_by_key(|attr| op.context.bytes(attr.name));
    out.put(" ").values(op.operands);
    if !shown.is_empty() {
        out.put(" {").list(shown, |out, attr| match (op.context.attr(attr.value), class_of(op.kind, attr.name)) {
            (AttrKind::Unit, _) => out.name(attr.name),
            (AttrKind::Case(own, case), Some(AttrClass::Case(wanted))) if own == wanted => {
                out.name(attr.name).put(" = ").case(own, case)
            }
            _ => out.name(attr.name).put(" = ").attr(attr.value),
        });
        out.put("}");
    }
    out.put(" : ").functional_type(op.id);
    Some(())
}

pub(super) fn parse_target<'a>(reader: &mut impl Reader<'a>) -> Parsed<Attr> {
    let (context, mut fields) = (reader.context(), Vec::new());
    for (index, field) in Record::TosaTargetEnv.def().fields.iter().enumerate() {
        if index > 0 {
            reader.expect(b',')?;
        }
        reader.expect_token(field)?;
        reader.expect(b'=')?;
        fields.push(Some(if index < 2 {
            Attr::string(reader.name(field)?)
        } else {
            let mut names = Vec::new();
            reader.list(b"[]", |reader| reader.name("a name").map(|name| names.push(Attr::string(name))))?;
            context.array(&names)
        }));
    }
    Ok(context.record(Record::TosaTargetEnv, &fields))
}

pub(super) fn print_target(out: &mut impl Writer, context: &Context, attr: Attr) {
    let values = context.fields(attr, Record::TosaTargetEnv).unwrap_or_default().iter().flatten();
    out.put("#tosa.target_env<").list(Record::TosaTargetEnv.def().fields.iter().zip(values), |out, (field, &value)| {
        out.put(field).put(" = ");
        match (value.as_string(), context.items(value).unwrap_or_default()) {
            // A version or a level that starts with a digit needs its quotes.
            (Some(text), _) => out.name(text),
            (None, names) => out.put("[").list(names.iter().filter_map(|name| name.as_string()), Writer::name).put("]"),
        }
    });
    out.put(">");
}
