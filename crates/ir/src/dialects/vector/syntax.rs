//! The forms of transfers, contractions and outer products.

use super::attributes::{IN_BOUNDS, INDEXING_MAPS, ITERATOR_TYPES, KIND, PERMUTATION_MAP};
use super::memory::{Transfer, mask_type, moving_rank};
use super::ops::op;
use crate::syntax::{OpState, Parsed, Reader, Types, Uses, Writer, only_if, pieces};
use crate::{Attr, Container, Enumeration, NamedAttr, OpView, Type};

/// A read is `%base[%i], %padding, %mask {…} : base, vector`, and a write `%vector, %base[%i], %mask {…} : vector, base`.
pub(super) fn parse_transfer<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (context, is_read) = (reader.context(), state.kind == op::TransferRead);
    let written = if is_read { None } else { Some((reader.operand()?, reader.expect(b',')?).0) };
    let (base, indices) = (reader.operand()?, pieces::parse_operand_list(reader, b"[]")?);
    let padding = if is_read { Some((reader.expect(b',')?, reader.operand()?).1) } else { None };
    let mask = reader.eat(b',').then(|| reader.operand()).transpose()?;
    reader.optional_attrs(state)?;
    let (first, (), second) = (reader.colon_type()?, reader.expect(b',')?, reader.ty()?);
    let (base_type, vector) = if is_read { (first, second) } else { (second, first) };

    let map = NamedAttr::find(&state.attrs, PERMUTATION_MAP).unwrap_or_else(|| {
        let map = context.minor_identity_map(
            context.sizes_of(base_type).unwrap_or_default().len(),
            moving_rank(context, base_type, vector),
        );
        state.set(PERMUTATION_MAP, map);
        map
    });
    if NamedAttr::find(&state.attrs, IN_BOUNDS).is_none() {
        state.set(
            IN_BOUNDS,
            context.array(&vec![Attr::bool(false); context.affine_map(map).map_or(0, |map| map.results.len())]),
        );
    }
    pieces::add_operands_of(reader, state, written.as_slice(), vector)?;
    reader.add_operands(state, &[base], &[base_type])?;
    pieces::add_operands_of(reader, state, &indices, Type::INDEX)?;
    pieces::add_operands_of(reader, state, padding.as_slice(), context.scalar_of(base_type))?;
    if let Some(mask) = mask {
        let Some(ty) = mask_type(context, vector, map) else {
            return reader.fail_at(state.position, "the mask's type does not follow from this map and this vector");
        };
        reader.add_operands(state, &[mask], &[ty])?;
    }
    let masks = usize::from(mask.is_some());
    state.attrs.push(context.segment_sizes(if is_read {
        [1, indices.len(), 1, masks]
    } else {
        [1, 1, indices.len(), masks]
    }));
    let is_tensor = context.container_of(base_type) == Some(Container::Tensor);
    state.results.extend(if is_read { Some(vector) } else { is_tensor.then_some(base_type) });
    Ok(())
}

pub(super) fn has_default_map(op: &OpView<'_>) -> bool {
    let Some(transfer) = Transfer::of(op) else { return false };
    let rank = moving_rank(op.context, op.type_of(transfer.base), transfer.vector);
    op.attr(PERMUTATION_MAP) == Some(op.context.minor_identity_map(transfer.indices.len(), rank))
}

pub(super) fn print_transfer(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (Transfer { base, indices, value, mask, vector }, is_read) = (Transfer::of(op)?, op.kind == op::TransferRead);
    only_if(crate::rules::check_alone(op).is_ok())?;
    out.put(" ");
    if !is_read {
        out.value(value).put(", ");
    }
    out.value(base).put("[").values(indices).put("]");
    is_read.then_some(value).into_iter().chain(mask).for_each(|extra| _ = out.put(", ").value(extra));
    let is_unchecked = !op.items(IN_BOUNDS).contains(&Attr::bool(true));
    let hidden: Vec<_> =
        has_default_map(op).then_some(PERMUTATION_MAP).into_iter().chain(is_unchecked.then_some(IN_BOUNDS)).collect();
    let types = if is_read { [op.type_of(base), vector] } else { [vector, op.type_of(base)] };
    out.attrs_except(op.id, &hidden).put(" : ").types(types);
    Some(())
}

/// `{indexing_maps = […], iterator_types = ["parallel"]} %a, %b, %acc : a, b into acc`
pub(super) fn parse_contract<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (context, mut uses, mut types) = (reader.context(), Uses::new(), Types::new());
    let traits = reader.checked_attr("a dictionary", |context, attr| context.entries(attr).is_some())?;
    state.attrs.extend_from_slice(context.entries(traits).unwrap_or_default());
    for entry in state.attrs.iter_mut().filter(|entry| entry.name == ITERATOR_TYPES) {
        let case = |&item: &Attr| {
            let value = item.as_string().and_then(|name| Enumeration::Iterator.def().named(context.bytes(name)));
            value.map_or(item, |value| Attr::case(Enumeration::Iterator, value))
        };
        entry.value =
            context.array(&context.items(entry.value).unwrap_or_default().iter().map(case).collect::<Vec<_>>());
    }
    reader.operands(&mut uses)?;
    reader.optional_attrs(state)?;
    reader.expect(b':')?;
    reader.types(&mut types)?;
    reader.expect_token("into")?;
    state.results.push(reader.ty()?);
    types.push(state.results[0]);
    reader.add_operands(state, &uses, &types)
}

pub(super) fn print_contract(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (operands @ [left, right, sum], [ty]) = op.parts()?;
    only_if(op.type_of(sum) == ty)?;
    let name = |item: &Attr| {
        Some(op.context.string_attr(Enumeration::Iterator.def().name_of(item.as_case(Enumeration::Iterator)?)))
    };
    let iterators = op.context.array(&op.items(ITERATOR_TYPES).iter().map(name).collect::<Option<Vec<_>>>()?);
    let traits =
        [(INDEXING_MAPS, op.attr(INDEXING_MAPS)?), (ITERATOR_TYPES, iterators), (KIND, op.attr_or_default(KIND)?)];
    out.put(" ").dictionary(&traits.map(|(name, value)| NamedAttr::new(name, value))).put(" ").values(&operands);
    out.attrs_except(op.id, &traits.map(|(name, _)| name)).put(" : ").types_of(&[left, right]).put(" into ").ty(ty);
    Some(())
}

pub(super) fn parse_outer_product<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (context, mut uses) = (reader.context(), Uses::new());
    reader.operands(&mut uses)?;
    reader.optional_attrs(state)?;
    let (left, (), right) = (reader.colon_type()?, reader.expect(b',')?, reader.ty()?);
    let sizes = [left, right].map(|ty| context.vector_sizes(ty).unwrap_or_default()).concat();
    let ty = context.vector_with_sizes(context.scalar_of(left), &sizes);
    state.results.push(ty);
    reader.add_operands(state, &uses, &[left, right, ty][..uses.len().clamp(2, 3)])
}

pub(super) fn print_outer_product(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    only_if(crate::rules::check_alone(op).is_ok())?;
    out.put(" ").values(op.operands);
    // With a sum to add to, MLIR shows the kind even if it is the default.
    let implied = op.attr_or_default(KIND).filter(|_| op.operands.len() == 3 && op.attr(KIND).is_none());
    let attrs = op.body.attrs(op.id).iter().copied().chain(implied.map(|kind| NamedAttr::new(KIND, kind)));
    out.optional_dictionary(&attrs.collect::<Vec<_>>()).put(" : ").types_of(&op.operands[..2]);
    Some(())
}
