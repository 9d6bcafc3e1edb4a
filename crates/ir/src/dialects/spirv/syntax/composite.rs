//! Extracts and inserts, and the arithmetic whose syntax shows only some of its types.

use crate::syntax::{OpState, Parsed, Reader, Types, Uses, Writer, only_if};
use crate::{Attr, Context, OpView, Type, names};

/// The type that a list of indices leads to, or what is wrong with them.
fn indexed_type(context: &Context, composite: Type, indices: Attr) -> Result<Type, &'static str> {
    let indices =
        context.items(indices).filter(|items| !items.is_empty()).ok_or("expected an array of at least one index")?;
    indices.iter().try_fold(composite, |ty, &index| {
        let index = context.int_value(index).ok_or("an index is an integer")?;
        let is_outside = index < 0 || context.element_count(ty).is_some_and(|count| index as u64 >= count);
        if is_outside {
            Err("an index is out of bounds")
        } else {
            context.element_type(ty, index as usize).ok_or("there are too many indices")
        }
    })
}

pub fn parse_extract<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (composite, position, indices, ty) =
        (reader.operand()?, reader.position(), reader.attr()?, reader.colon_type()?);
    state.operands.push(reader.resolve(composite, ty)?);
    state.set(names::INDICES, indices);
    match indexed_type(reader.context(), ty, indices) {
        Ok(element) => state.results.push(element),
        Err(fault) => return reader.fail_at(position, format!("{fault} for '{}'", reader.describe(ty))),
    }
    Ok(())
}

pub fn parse_insert<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (object, (), composite) = (reader.operand()?, reader.expect(b',')?, reader.operand()?);
    state.set(names::INDICES, reader.attr()?);
    let (object_type, (), ty) = (reader.colon_type()?, reader.expect_token("into")?, reader.ty()?);
    state.results.push(ty);
    reader.add_operands(state, &[object, composite], &[object_type, ty])
}

pub fn parse_with_carry<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let mut uses = Uses::new();
    reader.optional_attrs(state)?;
    reader.operands(&mut uses)?;
    reader.expect(b':')?;
    let (position, ty) = (reader.position(), reader.ty()?);
    let Some([first, _]) = reader.context().struct_body(ty).map(|body| &*body.members) else {
        return reader.fail_at(position, "expected a struct of two members");
    };
    state.results.push(ty);
    reader.add_operands(state, &uses, &[first.ty; 2])
}

pub fn parse_loose_ternary<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if reader.peek() == b'(' {
        return reader.generic_op_after_name(state);
    }
    let mut uses = Uses::new();
    reader.operands(&mut uses)?;
    reader.optional_attrs(state)?;
    let ty = reader.colon_type()?;
    state.results.push(ty);
    reader.add_operands(state, &uses, &Types::from_elem(ty, uses.len()))
}

pub fn print_extract(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([composite], [result]), indices) = (op.parts()?, op.attr(names::INDICES)?);
    let ty = op.type_of(composite);
    op.has_only(&[names::INDICES])?;
    only_if(indexed_type(op.context, ty, indices) == Ok(result))?;
    out.put(" ").value(composite).attr(indices).put(" : ").ty(ty);
    Some(())
}

pub fn print_insert(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([object, composite], [result]), indices) = (op.parts()?, op.attr(names::INDICES)?);
    op.has_only(&[names::INDICES])?;
    only_if(op.type_of(composite) == result && op.context.items(indices).is_some())?;
    out.put(" ").values(&[object, composite]).attr(indices).put(" : ").types_of(&[object]).put(" into ").ty(result);
    Some(())
}

pub fn print_with_carry(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (operands, [result]) = op.parts::<2, 1>()?;
    let [first, _] = &*op.context.struct_body(result)?.members else { return None };
    only_if(operands.iter().all(|&operand| op.type_of(operand) == first.ty))?;
    out.put(" ").attrs_except(op.id, &[]).values(&operands).put(" : ").ty(result);
    Some(())
}

pub fn print_loose_ternary(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (operands, [result]) = op.parts::<3, 1>()?;
    if operands.iter().all(|&operand| op.type_of(operand) == result) {
        out.put(" ").values(&operands).attrs_except(op.id, &[]).put(" : ").ty(result);
    } else {
        out.generic_op_after_name(op.id);
    }
    Some(())
}
