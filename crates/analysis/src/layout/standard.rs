//! Vulkan's layout rules: std140 for uniform buffers, and std430 for the rest.
//!
//! These are the rules for one level of a type, given the [`Footprint`] of its parts. The caller walks the type, so it
//! can choose offsets and strides on the way, or check those that are there.

use super::explicit::{MatrixLayout, scalar_size};
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Context, StructBody, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standard {
    /// Arrays, structs and the columns of matrices are aligned to at least 16 bytes.
    Std140,
    Std430,
}

/// The room that a type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// `None` if it is not known before run time, or does not fit a literal.
    pub size: Option<u32>,
    pub alignment: u32,
    /// The stride of the matrix that it is, or is an array of.
    pub matrix_stride: Option<u32>,
}

impl Standard {
    /// The rules for a block in a storage class.
    pub fn of(storage: u32, block: &StructBody) -> Self {
        if storage == storage_class::Uniform && !block.has(decoration::BufferBlock) {
            Self::Std140
        } else {
            Self::Std430
        }
    }

    fn least_alignment(self) -> u32 {
        if self == Self::Std140 { 16 } else { 1 }
    }

    /// Of a scalar, a vector, a matrix or a buffer's address. A matrix keeps the stride that it is given.
    pub fn simple(self, context: &Context, ty: Type, matrices: MatrixLayout) -> Option<Footprint> {
        let plain = |size: u32, alignment: u32| Footprint { size: Some(size), alignment, matrix_stride: None };
        Some(match context[ty] {
            TypeKind::Vector { element, count } => {
                let scalar = scalar_size(context, element)?;
                plain(scalar * count, scalar * count.next_power_of_two())
            }
            TypeKind::Matrix { column, count } => {
                let (scalar, rows) =
                    (scalar_size(context, context.scalar_of(column))?, context.element_count(column)? as u32);
                let (lines, length) = if matrices.is_row_major { (rows, count) } else { (count, rows) };
                let alignment = (scalar * length.next_power_of_two()).max(self.least_alignment());
                let stride = matrices.stride.unwrap_or(alignment);
                Footprint { size: stride.checked_mul(lines), alignment, matrix_stride: Some(stride) }
            }
            _ => scalar_size(context, ty).map(|size| plain(size, size))?,
        })
    }

    /// Of an array, with its stride: the given one, or else the least. `None` if neither is known.
    pub fn array(self, element: Footprint, count: Option<u64>, given: Option<u32>) -> Option<(Footprint, u32)> {
        let alignment = element.alignment.max(self.least_alignment());
        let stride = given.or_else(|| element.size?.checked_next_multiple_of(alignment))?;
        let size = count.and_then(|count| u32::try_from(count).ok()?.checked_mul(stride));
        Some((Footprint { size, alignment, ..element }, stride))
    }

    /// A struct that has no members yet.
    pub fn open_struct(self) -> OpenStruct {
        OpenStruct { end: Some(0), alignment: self.least_alignment() }
    }
}

/// A struct whose members are being placed, in order.
pub struct OpenStruct {
    end: Option<u32>,
    alignment: u32,
}

impl OpenStruct {
    /// Places a member at the given offset, or else at the first that suits it. `None` if neither is known.
    pub fn place(&mut self, member: Footprint, given: Option<u32>) -> Option<u32> {
        let offset = given.or_else(|| self.end?.checked_next_multiple_of(member.alignment))?;
        self.end = member.size.and_then(|size| Some(offset.checked_add(size)?.max(self.end?)));
        self.alignment = self.alignment.max(member.alignment);
        Some(offset)
    }

    pub fn close(self) -> Footprint {
        let size = self.end.and_then(|end| end.checked_next_multiple_of(self.alignment));
        Footprint { size, alignment: self.alignment, matrix_stride: None }
    }
}
