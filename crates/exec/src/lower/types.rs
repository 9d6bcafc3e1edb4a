//! Types as lists of scalars, and where those lie in memory.
//!
//! Offsets and strides come from decorations where there are any. Otherwise a type is laid out as in OpenCL C.

use super::state::{Extent, Lowering};
use crate::Result;
use crate::lanes::{BOOL, I32, Scalar, bits_of};
use spirula_analysis::globals::storage_of_pointer;
use spirula_analysis::layout::explicit::{MatrixLayout, Stored, member_offset};
use spirula_ir::grammar::{Instruction, decoration, opcode, scope};
use spirula_ir::{Container, Type, TypeKind, grow_stack, limits};
use std::rc::Rc;

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar(Scalar),
    /// With its storage class.
    Pointer(u32),
    /// So many objects, as an image is one, and a sampled image two.
    Handle(u32),
    /// A vector, a matrix, an array, or a lane's share of a cooperative matrix. A runtime array has no count.
    Sequence(Type, Option<u64>),
    Struct,
    Void,
}

/// A scalar or a pointer within a value in memory.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub offset: u32,
    /// `None` for a pointer.
    pub scalar: Option<Scalar>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cooperative {
    pub element: Type,
    pub rows: u32,
    pub columns: u32,
}

impl Lowering<'_> {
    pub fn cooperative(&self, ty: Type) -> Result<Option<Cooperative>> {
        let (element, numbers) = match &self.context[ty] {
            &TypeKind::CooperativeMatrix { element, rows, columns, scope, .. } => {
                (Some(element), [scope, rows, columns].map(Some))
            }
            TypeKind::Grammar { opcode: opcode::TypeCooperativeMatrixKHR, operands, .. } if operands.len() > 3 => {
                let number = |index: usize| self.constants.integer(operands[index])?.try_into().ok();
                (operands[0].as_type(), [1, 2, 3].map(number))
            }
            _ => return Ok(None),
        };
        match (element, numbers) {
            (Some(element), [Some(scope::Subgroup), Some(rows @ 1..), Some(columns @ 1..)]) => {
                Ok(Some(Cooperative { element, rows, columns }))
            }
            _ => self.refuse("a cooperative matrix that is empty, or whose scope is not Subgroup,"),
        }
    }

    pub fn shape(&self, ty: Type) -> Result<Shape> {
        let context = self.context;
        if let Some(storage) = storage_of_pointer(context, ty) {
            return Ok(Shape::Pointer(storage));
        }
        if let Some(Cooperative { element, rows, columns }) = self.cooperative(ty)? {
            let share = (u64::from(rows) * u64::from(columns)).div_ceil(self.build.program.subgroup_size.into());
            return Ok(Shape::Sequence(element, Some(share)));
        }
        Ok(match &context[ty] {
            TypeKind::None => Shape::Void,
            &TypeKind::Int { width: width @ (1 | 8 | 16 | 32 | 64), .. } => Shape::Scalar(Scalar::Int(width)),
            &TypeKind::Float(kind) => Shape::Scalar(Scalar::Float(kind)),
            &TypeKind::Vector { element, count } | &TypeKind::Matrix { column: element, count } => {
                Shape::Sequence(element, Some(count.into()))
            }
            &TypeKind::Array { element, length, .. } => match self.constants.length(length) {
                None => return self.refuse("an array whose length only a device knows"),
                count => Shape::Sequence(element, count),
            },
            &TypeKind::RuntimeArray { element, .. } => Shape::Sequence(element, None),
            TypeKind::Image(_) | TypeKind::Shaped { container: Container::ArmTensor, .. } => Shape::Handle(1),
            TypeKind::SampledImage(_) => Shape::Handle(2),
            TypeKind::Grammar { opcode: code, .. } => match *code {
                opcode::TypeVoid => Shape::Void,
                opcode::TypeImage | opcode::TypeSampler | opcode::TypeEvent => Shape::Handle(1),
                opcode::TypeSampledImage => Shape::Handle(2),
                code => {
                    return self
                        .refuse(format_args!("the type {}", Instruction::core(code).map_or("", |it| it.name())));
                }
            },
            _ if context.struct_body(ty).is_some() => Shape::Struct,
            TypeKind::Int { width, .. } => return self.refuse(format_args!("an integer of {width} bits")),
            _ => return self.refuse("a type that is not SPIR-V's"),
        })
    }

    /// The type of a scalar, or of the components of a vector or a matrix.
    pub fn component(&self, mut ty: Type) -> Result<Scalar> {
        loop {
            match self.shape(ty)? {
                Shape::Scalar(scalar) => return Ok(scalar),
                Shape::Sequence(element, _) => ty = element,
                _ => return self.refuse("arithmetic on what is no number"),
            }
        }
    }

    pub fn scalar_bytes(&self, scalar: Scalar) -> u32 {
        if scalar == BOOL && !self.is_kernel { 4 } else { bits_of(scalar).div_ceil(8) }
    }

    /// From one element of a sequence to the next.
    pub fn stride(&mut self, stored: Stored, element: Type) -> Result<u64> {
        if let TypeKind::Array { extra, .. } | TypeKind::RuntimeArray { extra, .. } = self.context[stored.ty] {
            self.check_decorations(
                extra.and_then(|extra| self.context.entries(extra)).unwrap_or_default().iter(),
                &[],
            )?;
        }
        match stored.stride(self.context) {
            Some(stride) => Ok(stride.into()),
            None => Ok(self.extent(Stored { ty: element, ..stored })?.bytes),
        }
    }

    pub fn extent(&mut self, stored: Stored) -> Result<Rc<Extent>> {
        let key = (stored.ty, stored.matrices);
        if let Some(known) = self.extents.get(&key) {
            return Ok(known.clone());
        }
        let plain = |bytes: u64, alignment: u64, leaves: u64| Extent { bytes, alignment, leaves, members: Vec::new() };
        let extent = match self.shape(stored.ty)? {
            Shape::Void => plain(0, 1, 0),
            Shape::Scalar(scalar) => plain(self.scalar_bytes(scalar).into(), self.scalar_bytes(scalar).into(), 1),
            Shape::Pointer(_) => plain(self.pointer_bytes.into(), self.pointer_bytes.into(), 2),
            Shape::Handle(count) => plain(4 * u64::from(count), 4, count.into()),
            Shape::Sequence(element, count) => {
                let inner = grow_stack(|| self.extent(Stored { ty: element, ..stored }))?;
                let (stride, count) = (self.stride(stored, element)?, count.unwrap_or(0));
                let leaves = inner.leaves.saturating_mul(count);
                match self.context[stored.ty] {
                    TypeKind::Vector { .. } if self.is_kernel => {
                        let bytes = stride * count.next_power_of_two();
                        plain(bytes, bytes, leaves)
                    }
                    _ if count == 0 => plain(0, inner.alignment, 0),
                    _ => plain(stride.saturating_mul(count - 1).saturating_add(inner.bytes), inner.alignment, leaves),
                }
            }
            Shape::Struct => grow_stack(|| self.struct_extent(stored.ty))?,
        };
        Ok(self.extents.entry(key).insert_entry(Rc::new(extent)).get().clone())
    }

    fn struct_extent(&mut self, ty: Type) -> Result<Extent> {
        let mut whole = Extent { bytes: 0, alignment: 1, leaves: 0, members: Vec::new() };
        let Some(body) = self.context.struct_body(ty) else { return Ok(whole) };
        for found in body.members.iter().flat_map(|member| &member.decorations).chain(&body.decorations) {
            self.check_decoration(found.kind, &[])?;
        }
        for member in &body.members {
            let inner = self.extent(Stored::of_member(member))?;
            let alignment = if body.has(decoration::CPacked) { 1 } else { inner.alignment };
            let next = whole.bytes.checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
            let offset = member_offset(member).map_or(next, u64::from);
            whole.members.push((offset, whole.leaves));
            whole.bytes = whole.bytes.max(offset.saturating_add(inner.bytes));
            (whole.alignment, whole.leaves) =
                (whole.alignment.max(alignment), whole.leaves.saturating_add(inner.leaves));
        }
        if body.members.iter().all(|member| member_offset(member).is_none()) {
            whole.bytes = whole.bytes.checked_next_multiple_of(whole.alignment).unwrap_or(u64::MAX);
        }
        Ok(whole)
    }

    /// A member of a struct, its offset, and its first leaf.
    pub fn member(&mut self, ty: Type, index: u64) -> Result<(Stored, u64, u64)> {
        let member = self.context.struct_body(ty).and_then(|body| body.members.get(usize::try_from(index).ok()?));
        let member = member.ok_or_else(|| self.error(format!("the struct has no member {index}")))?;
        let (offset, leaf) = self.extent(Stored::new(ty))?.members[index as usize];
        Ok((Stored::of_member(member), offset, leaf))
    }

    pub fn leaf_count(&mut self, ty: Type) -> Result<usize> {
        Ok(self.extent(Stored::new(ty))?.leaves.min(limits::LLVM_SCALARS + 1) as usize)
    }

    /// The scalars and pointers of a value, in the order of its leaves.
    pub fn parts(&mut self, stored: Stored) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        self.add_parts(stored, 0, &mut parts, &mut 0)?;
        Ok(parts)
    }

    fn add_parts(&mut self, stored: Stored, offset: u64, parts: &mut Vec<Part>, steps: &mut u64) -> Result<()> {
        *steps += 1;
        if parts.len() as u64 > limits::LLVM_SCALARS || *steps > 8 * limits::LLVM_SCALARS {
            return Err(self.error(format!("a value is past the limit of {} scalars", limits::LLVM_SCALARS)));
        }
        let at = |more: u32, scalar| Part { offset: offset.saturating_add(more.into()).min(1 << 31) as u32, scalar };
        match self.shape(stored.ty)? {
            Shape::Void => {}
            Shape::Scalar(scalar) => parts.push(at(0, Some(scalar))),
            Shape::Pointer(_) => parts.push(at(0, None)),
            Shape::Handle(count) => parts.extend((0..count).map(|index| at(4 * index, Some(I32)))),
            Shape::Sequence(_, None) => return self.refuse("a value that holds a runtime array"),
            Shape::Sequence(element, Some(count)) => {
                let (stride, inner) = (self.stride(stored, element)?, Stored { ty: element, ..stored });
                for index in 0..count {
                    grow_stack(|| {
                        self.add_parts(inner, offset.saturating_add(index.saturating_mul(stride)), parts, steps)
                    })?;
                }
            }
            Shape::Struct => {
                for index in 0..self.extent(Stored::new(stored.ty))?.members.len() {
                    let (inner, start, _) = self.member(stored.ty, index as u64)?;
                    grow_stack(|| self.add_parts(inner, offset.saturating_add(start), parts, steps))?;
                }
            }
        }
        Ok(())
    }

    /// The type of each leaf of a value.
    pub fn leaf_types(&mut self, ty: Type) -> Result<smallvec::SmallVec<[Scalar; 4]>> {
        let parts = self.parts(Stored { ty, matrices: MatrixLayout::default() })?.into_iter();
        Ok(parts
            .flat_map(|part| std::iter::repeat_n(part.scalar.unwrap_or(I32), 2 - part.scalar.iter().len()))
            .collect())
    }
}
