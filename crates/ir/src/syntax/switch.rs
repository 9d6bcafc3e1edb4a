//! The syntax of a switch, whose case values are a dense vector in the attribute `name`:
//!
//! ```text
//! %selector : i32, [default: ^a, 7: ^b(%x : f32)]
//! ```

use super::reader::Reader;
use super::state::{OpState, Parsed};
use super::writer::Writer;
use crate::{AttrKind, OpView, Str, TypeKind};

pub fn parse<'a>(reader: &mut impl Reader<'a>, state: &mut OpState, name: Str) -> Parsed {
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
        state.set(name, reader.context().dense_from_bits(vector, literals));
    }
    reader.optional_attrs(state)
}

pub fn print(out: &mut impl Writer, op: &OpView<'_>, name: Str) -> Option<()> {
    let (body, context, [selector]) = (op.body, op.context, op.parts::<1, 0>()?.0);
    let (element, mut edges) = (body.type_of(selector), body.edges(op.id));
    let default = edges.next().filter(|_| matches!(context[element], TypeKind::Int { .. }))?;
    let literals = match op.attr(name).map(|literals| context.attr(literals)) {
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
        out.put(",\n").start_line().put("  ");
        match context.bit_width(element).and_then(|width| 64u32.checked_sub(width)).filter(|_| out.is_mlir24()) {
            Some(spare @ ..64) => out.number((literal as i64) << spare >> spare),
            _ => out.number(literal),
        };
        out.put(": ").successor(edge);
    }
    if !literals.is_empty() {
        out.put("\n").start_line();
    }
    out.put("]").attrs_except(op.id, &[name]);
    Some(())
}
