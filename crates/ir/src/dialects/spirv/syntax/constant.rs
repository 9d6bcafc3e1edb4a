//! Constants and specialization constants.

use crate::spirv::mlir24::matrices;
use crate::syntax::function::{parse_visibility, print_mlir24_visibility};
use crate::syntax::{OpState, Parsed, Reader, Writer, only_if};
use crate::{Attr, AttrKind, Container, Context, NewOp, OpView, Type, TypeKind, names, op};

fn container(kind: &TypeKind) -> Option<Container> {
    match *kind {
        TypeKind::Shaped { container, .. } => Some(container),
        _ => None,
    }
}

pub fn parse_constant<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let value = reader.attr()?;
    let ty = match reader.context().type_of_attr(value).map(|ty| (ty, container(&reader.context()[ty]))) {
        None | Some((_, Some(Container::Tensor))) => reader.colon_type()?,
        Some((_, Some(Container::ArmTensor))) if reader.peek() == b':' => reader.colon_type()?,
        Some((ty, _)) => ty,
    };
    state.set(names::VALUE, value);
    state.results.push(ty);
    list_matrix_columns(reader.context(), state);
    Ok(())
}

/// Turns MLIR 24's dense matrices in a constant that has been read into what the IR holds.
#[inline]
pub fn list_matrix_columns(context: &Context, state: &mut OpState) {
    if let (op::Constant, &[ty]) = (state.kind, &state.results[..]) {
        for attr in
            state.attrs.iter_mut().filter(|attr| attr.name == names::VALUE && attr.value.small_scalar().is_none())
        {
            attr.value = matrices::as_columns(context, attr.value, ty);
        }
    }
}

pub fn parse_spec_constant<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    parse_visibility(reader, state);
    reader.symbol_name(state)?;
    if reader.eat_token("spec_id") {
        let is_integer = |context: &Context, id| context.int_bits(id).is_some();
        state.set(names::SPEC_ID, reader.within(b"()", |reader| reader.checked_attr("an integer", is_integer))?);
    }
    reader.expect(b'=')?;
    state.set(names::DEFAULT_VALUE, reader.attr()?);
    Ok(())
}

pub fn parse_spec_composite<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    parse_visibility(reader, state);
    reader.symbol_name(state)?;
    if state.kind == op::SpecConstantComposite {
        let mut parts = Vec::new();
        reader.list(b"()", |reader| reader.symbol_attr().map(|part| parts.push(part)))?;
        state.set(names::CONSTITUENTS, reader.context().array(&parts));
    } else {
        state.set(names::CONSTITUENT, reader.within(b"()", Reader::symbol_attr)?);
    }
    state.set(names::TYPE, Attr::of_type(reader.colon_type()?));
    Ok(())
}

pub fn parse_spec_operation<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    reader.expect_token("wraps")?;
    let (block, wrapped) = reader.wrapped_op(state)?;
    let body = reader.body();
    let (Some(result), origin) = (body.result(wrapped), body.origin(wrapped)) else {
        return reader.fail_at(state.position, "the wrapped op needs a result");
    };
    body.push(block, NewOp::new(op::Yield).operands(&[result]).at(origin));
    state.results.push(body.type_of(result));
    reader.optional_attrs(state)
}

pub fn print_constant(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], [result]), value) = (op.parts()?, op.attr(names::VALUE)?);
    op.has_only(&[names::VALUE])?;
    let value = if out.is_mlir24() { matrices::as_dense(op.context, value, result) } else { value };
    let shows_type = match op.context.type_of_attr(value) {
        None => value.as_string().is_none(),
        Some(own) => match container(&op.context[own]) {
            Some(Container::Tensor) => true,
            Some(Container::ArmTensor) => own != result,
            _ => false,
        },
    };
    only_if(shows_type || op.context.type_of_attr(value) == Some(result))?;
    out.put(" ").attr(value);
    if shows_type {
        out.put(" : ").ty(result);
    }
    Some(())
}

pub fn print_spec_constant(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), name, value) = (op.parts()?, op.symbol_name()?, op.attr(names::DEFAULT_VALUE)?);
    let visibility = print_mlir24_visibility(out, op).unwrap_or(names::SYM_NAME);
    op.has_only(&[names::SYM_NAME, names::SPEC_ID, names::DEFAULT_VALUE, visibility])?;
    out.put(" ").symbol(name);
    match op.attr(names::SPEC_ID).map(|id| op.context.attr(id)) {
        None => &mut *out,
        // It reads back as an `i64`, so an id with its top bit set must not gain a sign.
        Some(AttrKind::Int { bits, .. }) => out.put(" spec_id(").integer(Type::I64, bits).put(")"),
        Some(_) => return None,
    };
    out.put(" = ").attr(value);
    Some(())
}

pub fn print_spec_composite(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), name, ty) = (op.parts()?, op.symbol_name()?, op.attr(names::TYPE)?.as_type()?);
    let only = op.attr(names::CONSTITUENT).filter(|part| part.as_symbol().is_some());
    let (key, parts) = match op.kind {
        op::SpecConstantComposite => {
            (names::CONSTITUENTS, op.items_that(names::CONSTITUENTS, |item| item.as_symbol().is_some())?)
        }
        _ => (names::CONSTITUENT, std::slice::from_ref(only.as_ref()?)),
    };
    let visibility = print_mlir24_visibility(out, op).unwrap_or(names::SYM_NAME);
    op.has_only(&[names::SYM_NAME, names::TYPE, key, visibility])?;
    out.put(" ").symbol(name).put(" (").list(parts.iter().copied(), Writer::attr).put(") : ").ty(ty);
    Some(())
}

pub fn print_spec_operation(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (body, ([], [result])) = (op.body, op.parts()?);
    let &[block] = body.blocks(*body.regions(op.id).first()?) else { return None };
    let (wrapped, last) = (body.first_op(block)?, body.last_op(block)?);
    let ([yielded], []) = op.sibling(last).parts()?;
    op.has_only(&[]).and(op.sibling(last).has_only(&[]))?;
    only_if(body.arguments(block).is_empty() && body.next_op(wrapped) == Some(last) && body.kind(last) == op::Yield)?;
    only_if(body.results(wrapped).eq([yielded]) && body.type_of(yielded) == result)?;
    out.put(" wraps ").generic_op(wrapped);
    Some(())
}
