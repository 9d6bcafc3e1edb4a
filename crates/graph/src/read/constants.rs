//! The bytes of a constant tensor, from any of the attributes that can spell one.

use crate::element::little_endian;
use crate::{Element, Outcome, TensorType};
use spirula_ir::{Attr, AttrKind, Context, Record, grow_stack, limits};
use std::borrow::Cow;

const MISFIT: &str = "has a value that does not fit its type";

pub fn require_room(elements: usize) -> Outcome {
    let most = limits::CONSTANT_EXPANSION;
    if elements as u64 <= most { Ok(()) } else { Err(format!("expands constants past the limit of {most} elements")) }
}

/// Elements of `size` bytes each, in the room that a graph gives them.
fn widened(data: &[u8], size: usize, element: Element) -> Cow<'_, [u8]> {
    if !matches!(element, Element::I4 | Element::I48) {
        return data.into();
    }
    let widen = |bytes| element.wrap(little_endian(bytes) as i64).to_le_bytes().into_iter().take(element.bytes());
    data.chunks_exact(size).flat_map(widen).collect()
}

/// The bytes of `count` elements, or of one that stands for them all.
fn flatten(context: &Context, value: Attr, element: Element, count: usize) -> Outcome<Cow<'_, [u8]>> {
    let packed = |ty, data| {
        let (size, length) = (context.element_bytes(context.scalar_of(ty)), <[u8]>::len(data));
        let fits = size.next_power_of_two() == element.bytes() && (length == size || length == size * count);
        if fits { Ok(widened(data, size, element)) } else { Err(MISFIT.to_owned()) }
    };
    match context.attr(value) {
        AttrKind::Dense { ty, data } => packed(ty, data),
        AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => {
            Ok(widened(&bits.to_le_bytes()[..element.bytes()], element.bytes(), element).into_owned().into())
        }
        AttrKind::Record(Record::DenseResource, &[_, ty, data]) => {
            match (ty.and_then(Attr::as_type), data.map(|data| context.attr(data))) {
                // The data starts with its alignment.
                (Some(ty), Some(AttrKind::DenseArray { data: [_, _, _, _, data @ ..], .. })) => packed(ty, data),
                _ => Err("names a resource whose data is not in the file".into()),
            }
        }
        AttrKind::Record(Record::Null, _) => Ok(vec![0; element.bytes()].into()),
        AttrKind::Record(Record::Constant, &[Some(inner), _]) => grow_stack(|| flatten(context, inner, element, count)),
        AttrKind::Record(Record::Replicate, &[Some(inner)]) => repeated(context, inner, element, count),
        AttrKind::Array(rows) if !rows.is_empty() && count.is_multiple_of(rows.len()) => {
            let (share, mut all) = (count / rows.len(), Vec::new());
            require_room(count)?;
            for &row in rows {
                let row = grow_stack(|| flatten(context, row, element, share))?;
                all.extend(row.iter().cycle().take(share * element.bytes()));
            }
            Ok(all.into())
        }
        _ => Err("has a value that is not known before the graph is specialized".into()),
    }
}

/// How many elements a value spells out. One that is all the same element counts as one.
fn spelled_count(context: &Context, value: Attr) -> usize {
    match context.attr(value) {
        AttrKind::Dense { ty, data } => data.len() / context.element_bytes(context.scalar_of(ty)),
        AttrKind::Array(rows) => {
            let counts = rows.iter().map(|&row| match context.type_of_attr(row) {
                Some(ty) => context.element_count(ty).unwrap_or(1) as usize,
                None => 0,
            });
            counts.max().unwrap_or(0).saturating_mul(rows.len())
        }
        _ => 1,
    }
}

/// A scalar or a row, over and over.
fn repeated(context: &Context, part: Attr, element: Element, count: usize) -> Outcome<Cow<'_, [u8]>> {
    let share = spelled_count(context, part);
    if share == 0 || !count.is_multiple_of(share) {
        return Err("repeats a row whose length cannot be told".into());
    }
    let row = grow_stack(|| flatten(context, part, element, share))?;
    if row.len() == element.bytes() { Ok(row) } else { require_room(count).map(|()| row.repeat(count / share).into()) }
}

pub fn bytes_of<'a>(context: &'a Context, value: Attr, ty: &TensorType) -> Outcome<Cow<'a, [u8]>> {
    flatten(context, value, ty.element, ty.count())
}
