//! ```text
//! llvm.getelementptr inbounds %base[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, f32)>
//! llvm.insertvalue %part, %whole[1, 0] : !llvm.struct<(i8, array<2 x f32>)>
//! llvm.switch %x : i32, ^default [1: ^one(%x : i32), 2: ^two]
//! ```

use super::keywords;
use crate::llvm::names::{CASE_VALUES, ELEM_TYPE, NO_WRAP_FLAGS, POSITION, RAW_CONSTANT_INDICES};
use crate::llvm::operands::{DYNAMIC_INDEX, Index, indices, switch_cases};
use crate::llvm::types::part_at;
use crate::syntax::{OpState, Parsed, Reader, Uses, Writer, only_if};
use crate::{Attr, OpView, Type};

pub(in crate::dialects::llvm) fn parse_address<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    keywords::parse(reader, state, &[NO_WRAP_FLAGS])?;
    let (mut uses, mut raw) = (Uses::from_slice(&[reader.operand()?]), Vec::new());
    reader.list(b"[]", |reader| {
        if reader.peek() == b'%' {
            uses.push(reader.operand()?);
            raw.push(DYNAMIC_INDEX.into());
            return Ok(());
        }
        let (position, index) = (reader.position(), reader.word64()? as i64);
        raw.push(index);
        let fits = i32::try_from(index).is_ok_and(|index| index != DYNAMIC_INDEX);
        if fits { Ok(()) } else { reader.fail_at(position, "a constant index must fit 31 bits and a sign") }
    })?;
    state.set(RAW_CONSTANT_INDICES, reader.context().integer_array(Type::I32, raw));
    reader.optional_attrs(state)?;
    reader.expect(b':')?;
    reader.functional_type(state, &uses)?;
    reader.expect(b',')?;
    state.set(ELEM_TYPE, Attr::of_type(reader.ty()?));
    Ok(())
}

pub(in crate::dialects::llvm) fn print_address(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (indices, element) = (indices(op)?, op.attr(ELEM_TYPE)?.as_type()?);
    keywords::can_print(op, &[NO_WRAP_FLAGS])?;
    keywords::print(out, op, &[NO_WRAP_FLAGS]);
    out.put(" ").value(op.operands[0]).put("[").list(indices, |out, index| match index {
        Index::Constant(number) => out.number(number),
        Index::Value(value) => out.value(value),
    });
    out.put("]").attrs_except(op.id, &[NO_WRAP_FLAGS, RAW_CONSTANT_INDICES, ELEM_TYPE]);
    out.put(" : ").functional_type(op.id).put(", ").ty(element);
    Some(())
}

pub(in crate::dialects::llvm) fn parse_insert_value<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (part, (), whole) = (reader.operand()?, reader.expect(b',')?, reader.operand()?);
    let (at, position) = (reader.position(), reader.integer_array(Type::I64)?);
    state.set(POSITION, position);
    reader.optional_attrs(state)?;
    let ty = reader.colon_type()?;
    let Some(part_type) = part_at(reader.context(), ty, position) else {
        return reader.fail_at(at, format!("this position leads to no part of '{}'", reader.describe(ty)));
    };
    state.results.push(ty);
    reader.add_operands(state, &[whole, part], &[ty, part_type])
}

pub(in crate::dialects::llvm) fn print_insert_value(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([whole, part], [ty]), position) = (op.parts()?, op.attr(POSITION)?);
    only_if(op.type_of(whole) == ty && part_at(op.context, ty, position)? == op.type_of(part))?;
    out.put(" ").values(&[part, whole]).put("[").list(op.context.integers(position)?, |out, index| out.number(index));
    out.put("]").attrs_except(op.id, &[POSITION]).put(" : ").ty(ty).put(" ");
    Some(())
}

pub(in crate::dialects::llvm) fn parse_switch<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (context, selector, ty, mut cases) = (reader.context(), reader.operand()?, reader.colon_type()?, Vec::new());
    reader.add_operands(state, &[selector], &[ty])?;
    let Some(width @ 1..=64) = context.bit_width(ty) else {
        return reader.fail_at(selector.position(), "the selector must be an integer of up to 64 bits");
    };
    reader.expect(b',')?;
    reader.successor(state)?;
    reader.list(b"[]", |reader| {
        let (position, bits) = (reader.position(), reader.word64()?);
        if bits.checked_shr(width).is_some_and(|above| above != 0) && (bits as i64) >> (width - 1) != -1 {
            return reader.fail_at(position, format!("this case does not fit '{}'", reader.describe(ty)));
        }
        cases.push(bits);
        reader.expect(b':')?;
        reader.successor(state)
    })?;
    if !cases.is_empty() {
        state.set(CASE_VALUES, context.dense_from_bits(context.vector_type(ty, cases.len() as u32), cases));
    }
    reader.optional_attrs(state)
}

pub(in crate::dialects::llvm) fn print_switch(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([selector], []), cases, mut edges) = (op.parts()?, switch_cases(op)?, op.body.edges(op.id));
    let (ty, default) = (op.type_of(selector), edges.next()?);
    let unused = 64u32.checked_sub(op.width(ty)).filter(|&unused| unused < 64)?;
    out.put(" ").value(selector).put(" : ").ty(ty).put(", ").successor(default).put(" [");
    for (index, (bits, edge)) in cases.into_iter().zip(edges).enumerate() {
        out.put(if index == 0 { "\n" } else { ",\n" }).start_line().put("  ");
        out.number((bits as i64) << unused >> unused).put(": ").successor(edge);
    }
    out.put("\n").start_line().put("]").attrs_except(op.id, &[CASE_VALUES]);
    Some(())
}
