//! Where the parts of a value lie in memory: as its decorations say in a buffer, and as LLVM says elsewhere.

use super::state::{Lowering, Place, stored_type};
use spirula_analysis::layout::explicit::{Stored, is_block, is_explicit};
use spirula_ir::grammar::storage_class;
use spirula_ir::{Context, Type, TypeKind, Value, grow_stack};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// What an old pointer points at.
pub fn place_of(lowering: &Lowering<'_>, pointer: Value) -> Rewritten<Place> {
    let Some((ty, storage)) = lowering.context.pointee(lowering.type_of(pointer)) else {
        return refuse("it goes through an untyped pointer", &[]);
    };
    let plain = Place { stored: Stored::new(ty), is_explicit: is_explicit(storage) };
    Ok(lowering.conversion.current.places.get(&pointer).copied().unwrap_or(plain))
}

/// Whether a pointer is to an array of buffers, which is lowered to an array of their addresses.
pub fn is_descriptor_array(context: &Context, pointer: Type) -> bool {
    let Some((ty, storage_class::Uniform | storage_class::StorageBuffer)) = context.pointee(pointer) else {
        return false;
    };
    let (TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. }) = context[ty] else { return false };
    context.struct_body(element).is_some_and(is_block)
}

/// The offset that LLVM gives an element of an old type.
fn natural_offset(lowering: &mut Lowering<'_>, ty: Type, index: u64) -> Rewritten<u64> {
    let stored = stored_type(lowering, ty)?;
    Ok(lowering.conversion.layouts.element(lowering.context, stored, index).1)
}

/// The element at an index, and its offset. The offset of element 1 of anything but a struct is the stride.
pub fn step(lowering: &mut Lowering<'_>, place: Place, index: u64) -> Rewritten<(Place, u64)> {
    let Some((stored, decorated)) = place.stored.element(lowering.context, index as usize) else {
        return refuse("an index goes past what it indexes", &[]);
    };
    let by_llvm = natural_offset(lowering, place.stored.ty, index)?;
    Ok((Place { stored, ..place }, decorated.filter(|_| place.is_explicit).unwrap_or(by_llvm)))
}

/// Whether LLVM lays the type out as the place does, so that its own addressing serves.
pub fn is_natural(lowering: &mut Lowering<'_>, place: Place) -> Rewritten<bool> {
    if !place.is_explicit || lowering.context.element_type(place.stored.ty, 0).is_none() {
        return Ok(true);
    }
    if let Some(&known) = lowering.conversion.natural.get(&place) {
        return Ok(known);
    }
    let mut agrees = true;
    for index in lowering.context.struct_body(place.stored.ty).map_or(1..2, |body| 0..body.members.len() as u64) {
        let (inner, offset) = step(lowering, place, index)?;
        agrees &=
            offset == natural_offset(lowering, place.stored.ty, index)? && grow_stack(|| is_natural(lowering, inner))?;
    }
    lowering.conversion.natural.insert(place, agrees);
    Ok(agrees)
}
