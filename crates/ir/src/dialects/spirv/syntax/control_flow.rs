//! Branches, switches, selections and loops.

use crate::syntax::{OpState, Parsed, Reader, RegionStyle, Writer, only_if, switch};
use crate::{Attr, Block, OpKind, OpView, Str, Type, names, op};
use spirula_grammar::EnumKind;

fn control_of(construct: OpKind) -> (Str, EnumKind) {
    match construct {
        op::Loop => (names::LOOP_CONTROL, EnumKind::LoopControl),
        _ => (names::SELECTION_CONTROL, EnumKind::SelectionControl),
    }
}

pub fn parse_branch_conditional<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let condition = reader.operand()?;
    state.operands.push(reader.resolve(condition, Type::I1)?);
    if reader.peek() == b'[' {
        let (yes, (), no) =
            reader.within(b"[]", |reader| Ok((reader.word32()?, reader.expect(b',')?, reader.word32()?)))?;
        state.set(names::BRANCH_WEIGHTS, reader.context().i32_array(&[yes, no]));
    }
    (0..2).try_for_each(|_| reader.expect(b',').and_then(|()| reader.successor(state)))
}

pub fn parse_switch<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    switch::parse(reader, state, names::LITERALS)
}

pub fn parse_construct<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (name, kind) = control_of(state.kind);
    let control = if reader.eat_token("control") { reader.within(b"()", |reader| reader.enumerant(kind))? } else { 0 };
    state.set(name, Attr::enumerant(kind, control));
    if reader.eat_token("->") {
        reader.types(&mut state.results)?;
    }
    state.regions.push(reader.region(state.kind, &[])?);
    Ok(())
}

pub fn print_branch_conditional(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (body, [condition]) = (op.body, op.parts::<1, 0>()?.0);
    op.has_only(&[names::BRANCH_WEIGHTS]).and(only_if(body.type_of(condition) == Type::I1))?;
    out.put(" ").value(condition);
    if !body.attrs(op.id).is_empty() {
        let [yes, no] = *op.items(names::BRANCH_WEIGHTS) else { return None };
        out.put(" [").number(yes.as_i32()? as i32).put(", ").number(no.as_i32()? as i32).put("]");
    }
    out.put(", ").list(body.edges(op.id), Writer::successor);
    Some(())
}

pub fn print_switch(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    switch::print(out, op, names::LITERALS)
}

pub fn print_construct(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (body, (name, kind)) = (op.body, control_of(op.kind));
    let (control, &region) = (op.enumerant(name, kind)?, body.regions(op.id).first()?);
    let is_plain = |&entry: &Block| body.arguments(entry).is_empty() && body.first_op(entry).is_some();
    op.has_only(&[name])
        .and(only_if(body.operands(op.id).is_empty() && body.blocks(region).first().is_none_or(is_plain)))?;
    if control != 0 {
        out.put(" control(").enumerant(kind, control).put(")");
    }
    if body.result(op.id).is_some() {
        out.put(" -> ").types(body.results(op.id).map(|result| body.type_of(result)));
    }
    out.put(" ").region(op.kind, region, RegionStyle::WITHOUT_ARGUMENTS);
    Some(())
}
