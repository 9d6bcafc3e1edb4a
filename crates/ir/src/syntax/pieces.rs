//! Pieces of syntax that the ops of several dialects share.

use super::reader::Reader;
use super::state::{Argument, OpState, Parsed, Types, Use, Uses};
use super::writer::{RegionStyle, Writer};
use crate::{Attr, Body, NewOp, OpKind, OpView, Origin, Region, Str, Traits, Type, Value};

/// Gives the op operands that all have one type.
pub fn add_operands_of<'a>(reader: &mut impl Reader<'a>, state: &mut OpState, uses: &[Use], ty: Type) -> Parsed {
    uses.iter().try_for_each(|&operand| reader.resolve(operand, ty).map(|value| state.operands.push(value)))
}

/// Any number of operands in a pair of brackets.
pub fn parse_operand_list<'a>(reader: &mut impl Reader<'a>, brackets: &[u8; 2]) -> Parsed<Uses> {
    let mut uses = Uses::new();
    reader.within(brackets, |reader| reader.operands(&mut uses)).map(|()| uses)
}

/// The same; nothing if the bracket is not there.
pub fn parse_optional_operand_list<'a>(reader: &mut impl Reader<'a>, brackets: &[u8; 2]) -> Parsed<Uses> {
    if reader.peek() == brackets[0] { parse_operand_list(reader, brackets) } else { Ok(Uses::new()) }
}

/// `-> type` or `-> (type, type)`, if it is there.
pub fn parse_arrow_types<'a>(reader: &mut impl Reader<'a>, types: &mut Types) -> Parsed {
    match reader.eat_token("->") {
        false => Ok(()),
        true if reader.peek() == b'(' => reader.list(b"()", |reader| reader.ty().map(|ty| types.push(ty))),
        true => reader.ty().map(|ty| types.push(ty)),
    }
}

/// ` -> type` or ` -> (type, type)` with the op's results; nothing if it has none.
pub fn print_arrow_types(out: &mut impl Writer, op: &OpView<'_>) {
    match op.result_types().len() {
        0 => out,
        1 if op.context.signature(op.result).is_none() => out.put(" -> ").ty(op.result),
        _ => out.put(" -> (").types(op.result_types()).put(")"),
    };
}

/// `%name`, as a block argument of this type.
pub fn parse_argument_name<'a>(reader: &mut impl Reader<'a>, ty: Type) -> Parsed<Argument> {
    Ok(Argument { name: reader.value_name()?, ty, loc: None })
}

/// `(%argument = %operand, …)`. The arguments' types are for the caller to fill in.
pub fn parse_assignments<'a>(reader: &mut impl Reader<'a>, arguments: &mut Vec<Argument>, uses: &mut Uses) -> Parsed {
    reader.list(b"()", |reader| {
        arguments.push(parse_argument_name(reader, Type::NONE)?);
        reader.expect(b'=')?;
        reader.operand().map(|operand| uses.push(operand))
    })
}

pub fn print_assignments(out: &mut impl Writer, arguments: &[Value], operands: &[Value]) {
    let pairs = arguments.iter().zip(operands);
    out.put("(").list(pairs, |out, (&argument, &operand)| out.value(argument).put(" = ").value(operand)).put(")");
}

/// Reads a region of the op, whose last block may leave out a terminator of this kind without operands.
pub fn parse_region_with_terminator<'a>(
    reader: &mut impl Reader<'a>,
    state: &OpState,
    arguments: &[Argument],
    terminator: OpKind,
) -> Parsed<Region> {
    let (region, origin) = (reader.region(state.kind, arguments)?, reader.origin_at(state.position));
    ensure_terminator(reader.body(), region, terminator, origin);
    Ok(region)
}

fn ensure_terminator(body: &mut Body, region: Region, terminator: OpKind, origin: Origin) {
    let block = body.blocks(region).last().copied().unwrap_or_else(|| body.add_block(region));
    if body.last_op(block).is_none_or(|last| !body.kind(last).is(Traits::TERMINATOR)) {
        body.push(block, NewOp::new(terminator).at(origin));
    }
}

/// The style for a region whose first arguments need no header, and whose terminator is left out if the reader would
/// add the same again.
pub fn style_without_terminator(body: &Body, region: Region, terminator: OpKind) -> RegionStyle {
    let last = body.blocks(region).first().and_then(|&block| body.last_op(block));
    let is_plain =
        |last| body.kind(last) == terminator && body.operands(last).is_empty() && body.attrs(last).is_empty();
    RegionStyle {
        hides_arguments: true,
        hides_terminators: body.blocks(region).len() == 1 && last.is_some_and(is_plain),
    }
}

/// The arguments of the first block of one of an op's regions.
pub fn entry_arguments<'a>(op: &OpView<'a>, region: usize) -> Option<&'a [Value]> {
    Some(op.body.arguments(*op.body.blocks(*op.body.regions(op.id).get(region)?).first()?))
}

/// `<name = value, flag>`, if it is there: attributes of the op's own, as MLIR 24 writes them.
pub fn parse_properties<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if reader.peek() != b'<' {
        return Ok(());
    }
    reader.list(b"<>", |reader| {
        if reader.peek() == b'{' {
            return reader.optional_attrs(state);
        }
        let (position, name) = (reader.position(), reader.name("the name of a property")?);
        if !state.kind.def().is_inherent(name) {
            let (kind, name) = (state.kind.name(), reader.context().text(name));
            return reader.fail_at(position, format!("'{kind}' has no property '{name}'"));
        }
        state.set(name, if reader.eat(b'=') { reader.attr()? } else { Attr::UNIT });
        Ok(())
    })
}

/// ` <…>` with those of these attributes that the op has. Nothing if it has none.
pub fn print_properties(out: &mut impl Writer, op: &OpView<'_>, names: &[Str]) {
    let mut given = names.iter().filter_map(|&name| Some((name, op.attr(name)?))).peekable();
    if given.peek().is_some() {
        out.put(" <").list(given, |out, (name, value)| match value {
            Attr::UNIT => out.name(name),
            _ => out.name(name).put(" = ").attr(value),
        });
        out.put(">");
    }
}
