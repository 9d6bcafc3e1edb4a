//! Branches, switches, selections and loops.

use crate::syntax::{OpState, Parsed, Reader, RegionStyle, Writer, only_if};
use crate::{Attr, AttrKind, Block, OpKind, OpView, Str, Type, TypeKind, names, op};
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
    let (selector, (), position, ty) = (reader.operand()?, reader.expect(b':')?, reader.position(), reader.ty()?);
    if !matches!(reader.context()[ty], TypeKind::Int { .. }) {
        return reader.fail_at(position, format!("a selector is an integer, not '{}'", reader.describe(ty)));
    }
    state.operands.push(reader.resolve(selector, ty)?);
    [",", "[", "default", ":"].into_iter().try_for_each(|token| reader.expect_token(token))?;
    reader.successor(state)?;
    let mut literals = Vec::new();
    while reader.eat(b',') {
        literals.push(reader.word64()?);
        reader.expect(b':')?;
        reader.successor(state)?;
    }
    reader.expect(b']')?;
    if !literals.is_empty() {
        let vector = reader.context().vector_type(ty, literals.len() as u32);
        state.set(names::LITERALS, reader.context().dense_from_bits(vector, literals));
    }
    reader.optional_attrs(state)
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
    let (body, context, [selector]) = (op.body, op.context, op.parts::<1, 0>()?.0);
    let (element, mut edges) = (body.type_of(selector), body.edges(op.id));
    let default = edges.next().filter(|_| matches!(context[element], TypeKind::Int { .. }))?;
    let literals = match op.attr(names::LITERALS).map(|literals| context.attr(literals)) {
        None if edges.len() == 0 => &[],
        Some(AttrKind::Dense { ty, data })
            if context[ty] == (TypeKind::Vector { element, count: edges.len() as u32 }) =>
        {
            data
        }
        _ => return None,
    };
    out.put(" ").value(selector).put(" : ").ty(element).put(", [\n");
    out.start_line().put("  default: ").successor(default);
    for (edge, literal) in edges.zip(context.dense_bits(element, literals).cycle()) {
        out.put(",\n").start_line().put("  ").number(literal).put(": ").successor(edge);
    }
    if !literals.is_empty() {
        out.put("\n").start_line();
    }
    out.put("]").attrs_except(op.id, &[names::LITERALS]);
    Some(())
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
