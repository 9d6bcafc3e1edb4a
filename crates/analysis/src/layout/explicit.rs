//! The offsets and sizes that a type's decorations give it.
//!
//! A matrix type does not say how it is stored: the struct member around it does. So the unit here is a [`Stored`]
//! type, which carries that member's decorations down through arrays, matrices and their columns.

use crate::constants::GlobalConstants;
use spirula_ir::grammar::{decoration, storage_class};
use spirula_ir::{Context, Map, Member, StructBody, Type, TypeKind, grow_stack};

/// Whether offsets and strides hold in a storage class. Elsewhere the device lays values out as it likes.
pub fn is_explicit(storage: u32) -> bool {
    use storage_class::{PhysicalStorageBuffer, PushConstant, ShaderRecordBufferKHR, StorageBuffer, Uniform};
    [PhysicalStorageBuffer, PushConstant, ShaderRecordBufferKHR, StorageBuffer, Uniform].contains(&storage)
}

/// Whether a struct is a whole buffer. An array of such structs is an array of descriptors, and has no layout.
pub fn is_block(body: &StructBody) -> bool {
    body.has(decoration::Block) || body.has(decoration::BufferBlock)
}

/// The number that a decoration of a member gives.
pub fn member_parameter(member: &Member, kind: u32) -> Option<u32> {
    member.decorations.iter().find(|found| found.kind == kind)?.value?.as_u32()
}

pub fn member_offset(member: &Member) -> Option<u32> {
    member.offset.or_else(|| member_parameter(member, decoration::Offset))
}

/// The size of an integer or a float, or of a pointer that a buffer can hold.
pub fn scalar_size(context: &Context, ty: Type) -> Option<u32> {
    match context[ty] {
        TypeKind::Int { .. } | TypeKind::Float(_) => context.bit_width(ty).map(|width| width.div_ceil(8)),
        TypeKind::Pointer { storage: storage_class::PhysicalStorageBuffer, .. } => Some(8),
        _ => None,
    }
}

/// How the matrices in a member are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    /// From one column to the next, or from one row to the next if it is row-major.
    pub stride: Option<u32>,
    pub is_row_major: bool,
}

impl MatrixLayout {
    pub fn of(member: &Member) -> Self {
        let is_row_major = member.decorations.iter().any(|found| found.kind == decoration::RowMajor);
        Self { stride: member_parameter(member, decoration::MatrixStride), is_row_major }
    }
}

/// A type as it lies in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stored {
    pub ty: Type,
    /// Of the innermost member that it is in.
    pub matrices: MatrixLayout,
}

impl Stored {
    /// A type that is in no struct.
    pub fn new(ty: Type) -> Self {
        Self { ty, matrices: MatrixLayout::default() }
    }

    pub fn of_member(member: &Member) -> Self {
        Self { ty: member.ty, matrices: MatrixLayout::of(member) }
    }

    /// From one element of an array, a matrix or a vector to the next. `None` if no decoration says.
    pub fn stride(self, context: &Context) -> Option<u32> {
        let MatrixLayout { stride, is_row_major } = self.matrices;
        match context[self.ty] {
            TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } => (stride != 0).then_some(stride),
            TypeKind::Matrix { column, .. } if is_row_major => {
                stride.and(scalar_size(context, context.scalar_of(column)))
            }
            TypeKind::Matrix { .. } => stride,
            TypeKind::Vector { element, .. } => stride.filter(|_| is_row_major).or(scalar_size(context, element)),
            _ => None,
        }
    }

    /// The part at an index, and its offset if the decorations give one. An array's length is not checked.
    pub fn element(self, context: &Context, index: usize) -> Option<(Self, Option<u64>)> {
        if let Some(body) = context.struct_body(self.ty) {
            let member = body.members.get(index)?;
            return Some((Self::of_member(member), member_offset(member).map(u64::from)));
        }
        let offset = self.stride(context).and_then(|stride| u64::from(stride).checked_mul(index as u64));
        Some((Self { ty: context.element_type(self.ty, index)?, ..self }, offset))
    }
}

/// The sizes of types, with specialization constants at their defaults. Each struct is measured once.
pub struct Sizes<'a> {
    constants: &'a GlobalConstants<'a>,
    of_structs: Map<Type, Option<u64>>,
}

impl<'a> Sizes<'a> {
    pub fn new(constants: &'a GlobalConstants<'a>) -> Self {
        Self { constants, of_structs: Map::default() }
    }

    /// A runtime array counts as empty, and a struct ends with its last member. `None` if a decoration is missing.
    pub fn of(&mut self, stored: Stored) -> Option<u64> {
        let (context, Stored { ty, matrices }) = (self.constants.context, stored);
        match context[ty] {
            TypeKind::Int { width: 1, .. } => None,
            TypeKind::Vector { element, count } => self.of(Stored::new(element))?.checked_mul(count.into()),
            TypeKind::Array { length, .. } => {
                self.constants.length(length)?.checked_mul(stored.stride(context)?.into())
            }
            TypeKind::RuntimeArray { .. } => Some(0),
            TypeKind::Matrix { column, count } => {
                let vectors = if matrices.is_row_major { context.element_count(column)? } else { count.into() };
                vectors.checked_mul(matrices.stride?.into())
            }
            _ => scalar_size(context, ty).map(u64::from).or_else(|| self.of_struct(ty, context.struct_body(ty)?)),
        }
    }

    fn of_struct(&mut self, ty: Type, body: &StructBody) -> Option<u64> {
        if let Some(&known) = self.of_structs.get(&ty) {
            return known;
        }
        // A struct that holds itself has no size.
        self.of_structs.insert(ty, None);
        let size = body.members.iter().try_fold(0, |end: u64, member| {
            let size = grow_stack(|| self.of(Stored::of_member(member)))?;
            Some(end.max(size.checked_add(member_offset(member)?.into())?))
        });
        self.of_structs.insert(ty, size);
        size
    }
}
