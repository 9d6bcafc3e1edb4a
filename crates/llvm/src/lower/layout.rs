//! Where the parts of a value lie in memory: as its decorations say in a buffer, and as LLVM says elsewhere.

use super::{Lowering, Result};
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Type, TypeKind, Value, grow_stack};

/// What a pointer points at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub ty: Type,
    /// Offsets and strides hold here.
    is_explicit: bool,
    /// The `MatrixStride` of the member that this is in, or 0.
    matrix_stride: u32,
    is_row_major: bool,
}

impl Lowering<'_> {
    pub(super) fn place_of(&self, pointer: Value) -> Result<Place> {
        use storage_class::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
        let (ty, storage) = self
            .context
            .pointee(self.old.type_of(pointer))
            .ok_or_else(|| self.error("an untyped pointer has no lowering to LLVM"))?;
        let is_explicit = [PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform].contains(&storage);
        Ok(self.places.get(&pointer).copied().unwrap_or(Place {
            ty,
            is_explicit,
            matrix_stride: 0,
            is_row_major: false,
        }))
    }

    /// Whether a pointer is to an array of buffers, which is lowered to an array of their addresses.
    pub(super) fn is_descriptor_array(&self, pointer: Type) -> bool {
        let is_buffer =
            |&(_, storage): &(Type, u32)| storage == storage_class::Uniform || storage == storage_class::StorageBuffer;
        let Some((ty, _)) = self.context.pointee(pointer).filter(is_buffer) else { return false };
        let is_block = |element| {
            self.context
                .struct_body(element)
                .is_some_and(|body| body.has(decoration::Block) || body.has(decoration::BufferBlock))
        };
        matches!(self.context[ty], TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } if is_block(element))
    }

    /// The element at an index, and its offset. The offset of element 1 of anything but a struct is the stride.
    pub(super) fn step(&mut self, place: Place, index: u64) -> Result<(Place, u64)> {
        let context = self.context;
        let ty = context
            .element_type(place.ty, index as usize)
            .ok_or_else(|| self.error("an index goes past what it indexes"))?;
        let stored = self.stored(place.ty)?;
        let (mut inner, by_llvm) = (Place { ty, ..place }, self.shared.types.element(context, stored, index).1);
        let scalar_size = context.element_bytes(context.scalar_of(ty)) as u32;
        let stride = match context[place.ty] {
            _ if !place.is_explicit => 0,
            TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } => stride,
            TypeKind::Matrix { .. } if place.is_row_major => scalar_size,
            TypeKind::Matrix { .. } => place.matrix_stride,
            TypeKind::Vector { .. } if place.is_row_major => place.matrix_stride,
            _ => match context.struct_body(place.ty).map(|body| &body.members[index as usize]) {
                None => 0,
                Some(member) => {
                    let find = |kind: u32| member.decorations.iter().find(|found| found.kind == kind);
                    inner.matrix_stride =
                        find(decoration::MatrixStride).and_then(|found| found.value?.as_u32()).unwrap_or(0);
                    inner.is_row_major = inner.matrix_stride != 0 && find(decoration::RowMajor).is_some();
                    return Ok((inner, member.offset.map_or(by_llvm, u64::from)));
                }
            },
        };
        Ok((inner, if stride == 0 { by_llvm } else { u64::from(stride).wrapping_mul(index) }))
    }

    /// Whether LLVM lays the type out as the place does, so that its own addressing serves.
    pub(super) fn is_natural(&mut self, place: Place) -> Result<bool> {
        if !place.is_explicit || self.context.element_type(place.ty, 0).is_none() {
            return Ok(true);
        }
        if let Some(&known) = self.shared.natural.get(&place) {
            return Ok(known);
        }
        let (stored, mut is_natural) = (self.stored(place.ty)?, true);
        for index in self.context.struct_body(place.ty).map_or(1..2, |body| 0..body.members.len() as u64) {
            let (inner, offset) = self.step(place, index)?;
            is_natural &= offset == self.shared.types.element(self.context, stored, index).1
                && grow_stack(|| self.is_natural(inner))?;
        }
        self.shared.natural.insert(place, is_natural);
        Ok(is_natural)
    }
}
