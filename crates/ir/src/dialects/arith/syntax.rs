//! The forms of `%c4_i32 = arith.constant 4 : i32`, and of a select, which shows its condition's type unless that is `i1`.

use crate::syntax::{OpState, Parsed, Reader, Uses, Writer, only_if, result_names};
use crate::{OpView, Type, names};

pub(super) fn parse_constant<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    reader.optional_attrs(state)?;
    let value = reader.checked_attr("a value with a type", |context, value| context.type_of_attr(value).is_some())?;
    state.set(names::VALUE, value);
    state.results.extend(reader.context().type_of_attr(value));
    Ok(())
}

pub(super) fn print_constant(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], [result]), value) = (op.parts()?, op.attr(names::VALUE)?);
    only_if(op.context.type_of_attr(value) == Some(result))?;
    out.attrs_except(op.id, &[names::VALUE]).put(" ").attr(value);
    Some(())
}

pub(super) fn name_constant(op: &OpView<'_>, out: &mut Vec<u8>) -> Option<()> {
    if result_names::push_integer_constant(out, b"c", op).is_none() {
        out.extend_from_slice(b"cst");
    }
    Some(())
}

pub(super) fn parse_select<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let mut uses = Uses::new();
    reader.operands(&mut uses)?;
    reader.optional_attrs(state)?;
    let first = reader.colon_type()?;
    let (condition, ty) = if reader.eat(b',') { (first, reader.ty()?) } else { (Type::I1, first) };
    state.results.push(ty);
    reader.add_operands(state, &uses, &[condition, ty, ty])
}

pub(super) fn print_select(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (operands @ [condition, yes, no], [ty]) = op.parts()?;
    only_if(op.type_of(yes) == ty && op.type_of(no) == ty)?;
    out.put(" ").values(&operands).attrs_except(op.id, &[]).put(" : ");
    if op.type_of(condition) != Type::I1 {
        out.types_of(&[condition]).put(", ");
    }
    out.ty(ty);
    Some(())
}
