//! The forms of globals, transposes, and the two ops with a region.

use super::attributes::{CONSTANT, PERMUTATION};
use super::ops::op;
use crate::syntax::{OpState, Parsed, Reader, RegionStyle, Writer, only_if, pieces};
use crate::{Attr, AttrKind, Container, OpView, Type, names};

/// `"private" constant @name : memref<2xf32> = dense<[1.0, 2.0]>`
pub(super) fn parse_global<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if reader.peek() == b'"' {
        state.set(names::SYM_VISIBILITY, Attr::string(reader.interned_string()?));
    }
    if reader.eat_token("constant") {
        state.set(CONSTANT, Attr::UNIT);
    }
    reader.symbol_name(state)?;
    let (context, ty) = (reader.context(), reader.colon_type()?);
    let Some(memref) = context.memref(ty).filter(|memref| memref.has_static_shape()) else {
        return reader.fail_at(state.position, "a global is a memref of static sizes");
    };
    state.set(names::TYPE, Attr::of_type(ty));
    if reader.eat(b'=') {
        let tensor = context.shaped_type(Container::Tensor, memref.element, memref.shape.unwrap_or_default());
        state.set(
            names::INITIAL_VALUE,
            if reader.eat_token("uninitialized") { Attr::UNIT } else { reader.elements(tensor)? },
        );
    }
    reader.optional_attrs(state)
}

pub(super) fn print_global(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), name, ty) = (op.parts()?, op.symbol_name()?, op.attr(names::TYPE)?.as_type()?);
    let (context, value, memref) = (op.context, op.attr(names::INITIAL_VALUE), op.context.memref(ty)?);
    let tensor = context.shaped_type(Container::Tensor, memref.element, memref.shape?);
    let has_form = |value| matches!(context.attr(value), AttrKind::Unit) || context.type_of_attr(value) == Some(tensor);
    only_if(memref.has_static_shape() && value.is_none_or(has_form))?;
    if let Some(visibility) = op.attr(names::SYM_VISIBILITY) {
        out.put(" ").string(visibility.as_string()?);
    }
    out.put(if op.attr(CONSTANT).is_some() { " constant " } else { " " }).symbol(name).put(" : ").ty(ty);
    match value {
        None => &mut *out,
        Some(Attr::UNIT) => out.put(" = uninitialized"),
        Some(value) => out.put(" = ").elements(value),
    };
    out.attrs_except(op.id, &[names::SYM_NAME, names::SYM_VISIBILITY, names::TYPE, names::INITIAL_VALUE, CONSTANT]);
    Some(())
}

pub(super) fn parse_generic_atomic<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (memref, indices, ty) = (reader.operand()?, pieces::parse_operand_list(reader, b"[]")?, reader.colon_type()?);
    reader.add_operands(state, &[memref], &[ty])?;
    pieces::add_operands_of(reader, state, &indices, Type::INDEX)?;
    state.results.push(reader.context().scalar_of(ty));
    state.regions.push(reader.region(state.kind, &[])?);
    reader.optional_attrs(state)
}

pub(super) fn print_generic_atomic(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (&memref, indices) = op.operands.split_first()?;
    only_if(
        op.result_types().eq([op.context.scalar_of(op.type_of(memref))])
            && op.types_of(indices).all(|ty| ty == Type::INDEX),
    )?;
    out.put(" ").value(memref).put("[").values(indices).put("] : ").types_of(&[memref]).put(" ");
    out.region(op.kind, op.body.regions(op.id)[0], RegionStyle::IN_FULL).attrs_except(op.id, &[]);
    Some(())
}

pub(super) fn parse_scope<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    pieces::parse_arrow_types(reader, &mut state.results)?;
    state.regions.push(pieces::parse_region_with_terminator(reader, state, &[], op::AllocaScopeReturn)?);
    reader.optional_attrs(state)
}

pub(super) fn print_scope(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let region = op.body.regions(op.id)[0];
    only_if(op.operands.is_empty() && pieces::entry_arguments(op, 0)?.is_empty())?;
    out.put(" ");
    if op.result_types().len() > 0 {
        out.put(" -> (").types(op.result_types()).put(")");
    }
    let style = pieces::style_without_terminator(op.body, region, op::AllocaScopeReturn);
    out.put(" ").region(op.kind, region, style).attrs_except(op.id, &[]);
    Some(())
}

pub(super) fn parse_transpose<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let source = reader.operand()?;
    state.set(PERMUTATION, reader.bare_affine_map()?);
    reader.optional_attrs(state)?;
    let (from, (), to) = (reader.colon_type()?, reader.expect_token("to")?, reader.ty()?);
    state.results.push(to);
    reader.add_operands(state, &[source], &[from])
}

pub(super) fn print_transpose(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([source], [to]), map) = (op.parts()?, op.context.affine_map(op.attr(PERMUTATION)?)?);
    out.put(" ").value(source).put(" ").bare_affine_map(map).attrs_except(op.id, &[PERMUTATION]);
    out.put(" : ").types_of(&[source]).put(" to ").ty(to);
    Some(())
}
