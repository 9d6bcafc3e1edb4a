//! Where the parts of a value lie in memory: as its decorations say in a buffer, and as LLVM says elsewhere.

use super::state::{Lowering, Place, stored_type};
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Context, Type, TypeKind, Value, grow_stack};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// What an old pointer points at.
pub fn place_of(lowering: &Lowering<'_>, pointer: Value) -> Rewritten<Place> {
    use storage_class::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
    let Some((ty, storage)) = lowering.context.pointee(lowering.type_of(pointer)) else {
        return refuse("it goes through an untyped pointer", &[]);
    };
    let is_explicit = [PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform].contains(&storage);
    let plain = Place { ty, is_explicit, matrix_stride: 0, is_row_major: false };
    Ok(lowering.conversion.current.places.get(&pointer).copied().unwrap_or(plain))
}

/// Whether a pointer is to an array of buffers, which is lowered to an array of their addresses.
pub fn is_descriptor_array(context: &Context, pointer: Type) -> bool {
    let Some((ty, storage_class::Uniform | storage_class::StorageBuffer)) = context.pointee(pointer) else {
        return false;
    };
    let (TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. }) = context[ty] else { return false };
    context.struct_body(element).is_some_and(|body| body.has(decoration::Block) || body.has(decoration::BufferBlock))
}

/// The offset that LLVM gives an element of an old type.
fn natural_offset(lowering: &mut Lowering<'_>, ty: Type, index: u64) -> Rewritten<u64> {
    let stored = stored_type(lowering, ty)?;
    Ok(lowering.conversion.layouts.element(lowering.context, stored, index).1)
}

/// The element at an index, and its offset. The offset of element 1 of anything but a struct is the stride.
pub fn step(lowering: &mut Lowering<'_>, place: Place, index: u64) -> Rewritten<(Place, u64)> {
    let context = lowering.context;
    let Some(ty) = context.element_type(place.ty, index as usize) else {
        return refuse("an index goes past what it indexes", &[]);
    };
    let (mut inner, by_llvm) = (Place { ty, ..place }, natural_offset(lowering, place.ty, index)?);
    let stride = match context[place.ty] {
        _ if !place.is_explicit => 0,
        TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } => stride,
        TypeKind::Matrix { .. } if place.is_row_major => context.element_bytes(context.scalar_of(ty)) as u32,
        TypeKind::Matrix { .. } => place.matrix_stride,
        TypeKind::Vector { .. } if place.is_row_major => place.matrix_stride,
        _ if let Some(body) = context.struct_body(place.ty) => {
            let member = &body.members[index as usize];
            let find = |kind: u32| member.decorations.iter().find(|found| found.kind == kind);
            inner.matrix_stride = find(decoration::MatrixStride).and_then(|found| found.value?.as_u32()).unwrap_or(0);
            inner.is_row_major = inner.matrix_stride != 0 && find(decoration::RowMajor).is_some();
            return Ok((inner, member.offset.map_or(by_llvm, u64::from)));
        }
        _ => 0,
    };
    Ok((inner, if stride == 0 { by_llvm } else { u64::from(stride).wrapping_mul(index) }))
}

/// Whether LLVM lays the type out as the place does, so that its own addressing serves.
pub fn is_natural(lowering: &mut Lowering<'_>, place: Place) -> Rewritten<bool> {
    if !place.is_explicit || lowering.context.element_type(place.ty, 0).is_none() {
        return Ok(true);
    }
    if let Some(&known) = lowering.conversion.natural.get(&place) {
        return Ok(known);
    }
    let mut agrees = true;
    for index in lowering.context.struct_body(place.ty).map_or(1..2, |body| 0..body.members.len() as u64) {
        let (inner, offset) = step(lowering, place, index)?;
        agrees &= offset == natural_offset(lowering, place.ty, index)? && grow_stack(|| is_natural(lowering, inner))?;
    }
    lowering.conversion.natural.insert(place, agrees);
    Ok(agrees)
}
