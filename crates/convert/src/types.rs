//! The SPIR-V type of each source type, as MLIR chooses it.
//!
//! A number that the device lacks becomes one of 32 bits if it is narrower. A memref becomes a pointer to an array of
//! all its elements in a row, which in a shader lies inside a struct.

use crate::device::Device;
use spirula_ir::availability::NeedFinder;
use spirula_ir::builtin::shaped::MemRef;
use spirula_ir::gpu::{MatrixUse, MmaMatrix};
use spirula_ir::grammar::{EnumKind, dim, image_format, scope, storage_class};
use spirula_ir::{Container, Context, ImageType, Member, Signedness, StructBody, Type, TypeClass, TypeKind};
use spirula_rewrite::conversion::{Rewritten, refuse};

#[derive(Clone, Copy)]
pub struct TypeOptions {
    pub emulates_narrow_scalars: bool,
    /// An 8-bit float becomes an `i8` that holds its bits.
    pub emulates_small_floats: bool,
    /// `i32` or `i64`.
    pub index: Type,
    /// The width of an `i1` in memory.
    pub bool_bits: u32,
}

impl Default for TypeOptions {
    fn default() -> Self {
        Self { emulates_narrow_scalars: true, emulates_small_floats: true, index: Type::I32, bool_bits: 8 }
    }
}

#[derive(Clone, Copy)]
pub struct TypeConverter<'a> {
    pub context: &'a Context,
    pub device: &'a Device,
    pub options: TypeOptions,
}

/// The storage class of a memref whose memory space has been mapped.
pub fn storage_of(context: &Context, memref: Type) -> Rewritten<u32> {
    match context.memref(memref).and_then(|memref| memref.space?.as_enum(EnumKind::StorageClass)) {
        Some(storage) => Ok(storage),
        None => refuse("the memory space of {} is no #spirv.storage_class", &[memref]),
    }
}

/// A struct of one member. A buffer states where that lies.
pub fn wrapped(context: &Context, ty: Type, is_laid_out: bool) -> Type {
    let member = Member { ty, offset: is_laid_out.then_some(0), decorations: Box::new([]) };
    context.intern_type(TypeKind::Struct(StructBody { members: Box::new([member]), decorations: Box::new([]) }))
}

pub fn matrix_type(context: &Context, MmaMatrix { rows, columns, element, usage }: MmaMatrix) -> Type {
    let usage = [MatrixUse::A, MatrixUse::B, MatrixUse::C].iter().position(|&known| known == usage).unwrap_or(0) as u32;
    context.intern_type(TypeKind::CooperativeMatrix { element, rows, columns, scope: scope::Subgroup, usage })
}

/// Whether a type is a float of 8 bits. Those that SPIR-V lacks are known by their names alone.
fn is_small_float(context: &Context, ty: Type) -> bool {
    match context[ty] {
        TypeKind::Float(kind) => kind.width() == 8,
        TypeKind::Opaque(name) => context.bytes(name).starts_with(b"f8"),
        _ => false,
    }
}

fn has_no_counterpart<T>(ty: Type) -> Rewritten<T> {
    refuse("SPIR-V has no type for {}", &[ty])
}

impl TypeConverter<'_> {
    pub fn convert(self, ty: Type) -> Rewritten<Type> {
        let context = self.context;
        match context[ty] {
            TypeKind::Shaped { container: Container::MemRef, .. } => self.memref(ty),
            TypeKind::Shaped { container: Container::Tensor, element, .. } => {
                let is_packed = matches!(context[element], TypeKind::Int { width: ..8, .. });
                let element = self.lane(element, None)?;
                match context.element_count(ty).and_then(|count| u32::try_from(count).ok()) {
                    Some(count @ 1..) if !is_packed => Ok(context.array_type(element, count, 0)),
                    _ => has_no_counterpart(ty),
                }
            }
            TypeKind::Index
            | TypeKind::Int { .. }
            | TypeKind::Float(_)
            | TypeKind::Complex(_)
            | TypeKind::Vector { .. }
            | TypeKind::Shaped { container: Container::Vector, .. } => self.element(ty, None),
            _ if is_small_float(context, ty) => self.element(ty, None),
            _ if let Some(matrix) = MmaMatrix::of(context, ty) => Ok(matrix_type(context, matrix)),
            _ if context.class_of(ty).intersects(TypeClass::FOREIGN) => has_no_counterpart(ty),
            _ => Ok(ty),
        }
    }

    /// Fails if the device cannot hold values of a SPIR-V type, in this storage class if one is given.
    pub fn require(self, ty: Type, storage: Option<u32>) -> Rewritten {
        self.device.require(NeedFinder::new(self.context).of_type(ty, storage))
    }

    /// A number, or a vector of numbers.
    fn element(self, ty: Type, storage: Option<u32>) -> Rewritten<Type> {
        let context = self.context;
        match context[ty] {
            TypeKind::Index => Ok(self.options.index),
            _ if is_small_float(context, ty) && self.options.emulates_small_floats => Ok(Type::I8),
            TypeKind::Float(kind) if kind.width() > 8 => self.scalar(ty, storage),
            TypeKind::Int { width: 1 | 8 | 16 | 32 | 64, .. } => self.scalar(ty, storage),
            TypeKind::Int { width: 2 | 4, signedness } => Ok(context.int_type(32, signedness)),
            TypeKind::Complex(part) if self.element(part, storage)? == part => Ok(context.vector_type(part, 2)),
            _ => match context.vector_sizes(ty).as_deref() {
                Some([] | [1]) => self.element(context.scalar_of(ty), storage),
                Some(&[count @ (2 | 3 | 4 | 8 | 16)]) => {
                    Ok(context.vector_type(self.lane(context.scalar_of(ty), storage)?, count as u32))
                }
                _ => has_no_counterpart(ty),
            },
        }
    }

    /// An element of a vector or a tensor. There, the `i8` that an 8-bit float becomes may be emulated in turn.
    fn lane(self, ty: Type, storage: Option<u32>) -> Rewritten<Type> {
        self.element(self.element(ty, storage)?, storage)
    }

    fn scalar(self, ty: Type, storage: Option<u32>) -> Rewritten<Type> {
        let Err(lack) = self.require(ty, storage) else { return Ok(ty) };
        match self.context[ty] {
            _ if !self.options.emulates_narrow_scalars || self.context.bit_width(ty) > Some(32) => Err(lack),
            TypeKind::Int { signedness, .. } => Ok(self.context.int_type(32, signedness)),
            _ => Ok(Type::F32),
        }
    }

    /// The bits that an element takes in memory.
    fn bits_of(self, ty: Type) -> Option<u64> {
        let context = self.context;
        match context[ty] {
            _ if ty == Type::I1 => None,
            _ if is_small_float(context, ty) => Some(8),
            TypeKind::Index => self.bits_of(self.options.index),
            TypeKind::Complex(part) => Some(2 * self.bits_of(part)?),
            TypeKind::Int { .. } | TypeKind::Float(_) => context.bit_width(ty).map(u64::from),
            _ => {
                let element = Some(context.scalar_of(ty)).filter(|&element| element != ty)?;
                context.element_count(ty)?.checked_mul(self.bits_of(element)?)
            }
        }
    }

    fn memref(self, ty: Type) -> Rewritten<Type> {
        let (context, storage) = (self.context, storage_of(self.context, ty)?);
        let Some(memref) = context.memref(ty) else { return has_no_counterpart(ty) };
        if storage == storage_class::Image {
            return self.image(memref).map_or_else(|| has_no_counterpart(ty), Ok);
        }
        let element = match memref.element {
            Type::I1 if self.options.bool_bits == 8 => Type::I8,
            element => element,
        };
        let stored = self.element(element, Some(storage))?;
        let (Some(bits), Some(stored_bits)) = (self.bits_of(element), self.bits_of(stored)) else {
            return has_no_counterpart(ty);
        };
        let is_laid_out = matches!(
            storage,
            storage_class::StorageBuffer
                | storage_class::Uniform
                | storage_class::PushConstant
                | storage_class::PhysicalStorageBuffer
        );
        let stride = if is_laid_out { stored_bits as u32 / 8 } else { 0 };
        let array = if memref.has_static_shape() {
            let is_packed = memref.element == Type::I1 || bits < 8;
            let count = if is_packed { context.element_count(ty) } else { self.extent(memref) };
            match count.and_then(|count| u32::try_from(count.checked_mul(bits)?.div_ceil(stored_bits)).ok()) {
                Some(length @ 1..) => context.array_type(stored, length, stride),
                _ => return has_no_counterpart(ty),
            }
        } else if self.device.is_opencl() {
            stored
        } else {
            context.intern_type(TypeKind::RuntimeArray { element: stored, stride, extra: None })
        };
        Ok(context
            .pointer_type(if self.device.is_opencl() { array } else { wrapped(context, array, is_laid_out) }, storage))
    }

    /// How many elements lie from the start of the buffer to the end of a memref of static shape.
    fn extent(self, memref: MemRef<'_>) -> Option<u64> {
        let layout = memref.strides(self.context)?;
        let known = |number: i64| u64::try_from(number).ok();
        let mut spans =
            memref.shape?.iter().zip(layout.strides).map(|(&size, stride)| known(size)?.checked_mul(known(stride)?));
        let longest = spans.try_fold(u64::from(memref.rank() == 0), |longest, span| Some(longest.max(span?)))?;
        longest.checked_add(known(layout.offset)?)
    }

    fn image(self, memref: MemRef<'_>) -> Option<Type> {
        let context = self.context;
        let format = match context[memref.element] {
            _ if memref.element == Type::F32 => image_format::R32f,
            _ if memref.element == Type::F16 => image_format::R16f,
            TypeKind::Int { width: 32, signedness: Signedness::Unsigned } => image_format::R32ui,
            TypeKind::Int { width: 16, signedness: Signedness::Unsigned } => image_format::R16ui,
            TypeKind::Int { width: 32, .. } => image_format::R32i,
            TypeKind::Int { width: 16, .. } => image_format::R16i,
            _ => return None,
        };
        let dim = *[dim::Dim1D, dim::Dim2D, dim::Dim3D].get(memref.rank().checked_sub(1)?)?;
        // Whether it holds depths is unknown, and it is read through a sampler.
        let image =
            ImageType { element: memref.element, dim, depth: 2, arrayed: 0, multisampled: 0, sampled: 1, format };
        let sampled = context.intern_type(TypeKind::SampledImage(context.intern_type(TypeKind::Image(image))));
        Some(context.pointer_type(sampled, storage_class::UniformConstant))
    }
}
