//! Images and samplers. An image has one level of detail and one sample, and three coordinates of which the last may
//! be the layer.

use super::builder::{Leaf, Leaves};
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::*;
use smallvec::smallvec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{
    EnumKind, dim, image_operands as flags, sampler_addressing_mode as mode, sampler_filter_mode,
};
use spirula_ir::operands::Word;
use spirula_ir::{AttrKind, Type, TypeKind, op};

/// The value of `Sampled` for a storage image.
pub const STORAGE: u32 = 2;

/// What the optional operands of an op ask for.
#[derive(Default)]
struct Extras {
    level: Option<Leaf>,
    offset: Leaves,
    /// For each of the four texels of a gather.
    offsets: Leaves,
}

impl Lowering<'_> {
    /// `None` for a type that is no image, and holds none.
    pub fn image_type(&self, ty: Type) -> Result<Option<ImageType>> {
        let with_sampler = |image: Type| Ok(self.image_type(image)?.map(|it| ImageType { has_sampler: true, ..it }));
        let (element, [dimensions, arrayed, multisampled, sampled, format]) = match &self.context[ty] {
            TypeKind::SampledImage(image) => return with_sampler(*image),
            TypeKind::Image(image) => {
                (image.element, [image.dim, image.arrayed, image.multisampled, image.sampled, image.format])
            }
            TypeKind::Grammar { opcode: TypeSampledImage, operands, .. } => {
                return with_sampler(operands.first().and_then(|image| image.as_type()).unwrap_or(Type::NONE));
            }
            TypeKind::Grammar { opcode: TypeImage, operands, .. } if operands.len() >= 7 => {
                let number = |index: usize| match self.context.attr(operands[index]) {
                    AttrKind::Enum(_, number) => number,
                    _ => operands[index].as_u32().unwrap_or(0),
                };
                (operands[0].as_type().unwrap_or(Type::NONE), [1, 3, 4, 5, 6].map(number))
            }
            _ => return Ok(None),
        };
        let axes = match dimensions {
            _ if multisampled != 0 => return self.refuse("a multisampled image"),
            dim::Dim1D | dim::Buffer => 1,
            dim::Dim2D => 2,
            dim::Dim3D if arrayed == 0 => 3,
            other => return self.refuse(format_args!("an image of the dimension {}", EnumKind::Dim.describe(other))),
        };
        let (texel, is_storage, is_buffer) =
            (Scalar::of(self.context, element), sampled == STORAGE, dimensions == dim::Buffer);
        Ok(Some(ImageType { axes, is_arrayed: arrayed != 0, texel, format, is_storage, is_buffer, has_sampler: false }))
    }

    pub fn constant_sampler(&mut self, words: &[Word]) -> Result<Leaves> {
        let &[Word::Enum(_, addressing), Word::Literal(normalized), Word::Enum(_, filter)] = words else {
            return self.refuse("a sampler of this form");
        };
        let addressing = match addressing {
            mode::None | mode::ClampToEdge => Addressing::Clamp,
            mode::Clamp => Addressing::Border,
            mode::Repeat => Addressing::Repeat,
            mode::RepeatMirrored => Addressing::Mirror,
            other => return self.refuse(format_args!("the addressing mode {other}")),
        };
        let sampler =
            Sampler { is_linear: filter == sampler_filter_mode::Linear, addressing, counts_texels: normalized == 0 };
        Ok(smallvec![self.add_object(ObjectInfo::new(Source::Sampler(sampler), None))[0]])
    }

    /// `first` is the position of the mask among the operands.
    fn extras(&self, call: &Call, first: usize) -> Result<Extras> {
        let (mask, mut next, mut extras) = (self.number_or(call, first, 0)?, first + 1, Extras::default());
        for flag in (0..32).map(|bit| 1 << bit).filter(|flag| mask & flag != 0) {
            match flag {
                flags::Lod => extras.level = Some(self.scalar(call, next)?),
                flags::ConstOffset | flags::Offset => extras.offset = self.leaves(call, next)?.into(),
                flags::ConstOffsets | flags::Offsets => extras.offsets = self.exactly::<8>(call, next)?[..].into(),
                // With one level and one filter, these choose nothing.
                flags::Grad => next += 1,
                flags::Bias | flags::MinLod | flags::MakeTexelAvailable | flags::MakeTexelVisible => {}
                flags::NonPrivateTexel
                | flags::VolatileTexel
                | flags::SignExtend
                | flags::ZeroExtend
                | flags::Nontemporal => continue,
                _ => return self.refuse(format_args!("the image operand {}", EnumKind::ImageOperands.describe(flag))),
            }
            next += 1;
        }
        Ok(extras)
    }

    /// Three coordinates of a type, with the layer last.
    fn coordinates(&mut self, image: ImageType, given: &[Leaf], ty: Scalar) -> [Leaf; 3] {
        [0, 1, 2].map(|axis| {
            let index =
                if axis < image.axes { Some(axis) } else { (axis == 2 && image.is_arrayed).then_some(image.axes) };
            match index.and_then(|index| given.get(index)) {
                Some(&leaf) => self.build.convert(leaf, ty, true),
                None => self.build.constant(ty, 0),
            }
        })
    }

    /// The image and the offset of the texel that the first two operands name.
    fn locate(&mut self, call: &Call, image: ImageType, extras: &Extras) -> Result<[Leaf; 2]> {
        let (object, at) = (self.leaves(call, 0)?[0], self.coordinates(image, self.leaves(call, 1)?, I32));
        let by = self.coordinates(image, &extras.offset, I32);
        let [x, y, z] = [0, 1, 2].map(|axis| self.build.binary(op::IAdd, at[axis], by[axis]));
        let offset = self.build.emit(Kind::Image(ImageOp::Locate), &[object, x, y, z], &[I32])[0];
        let Some(level) = extras.level else { return Ok([object, offset]) };
        let is_missing = self.build.compare_with(op::INotEqual, level.bits(), 0);
        Ok([object, self.build.select_number(is_missing, OUTSIDE.into(), offset)])
    }

    fn sample(&mut self, call: &Call, image: ImageType, gathered: Option<usize>) -> Result<Leaves> {
        let (texel, objects) = (self.component(call.op.result)?, self.exactly::<2>(call, 0)?);
        let extras = self.extras(call, 2 + usize::from(gathered.is_some()))?;
        let mut at = self.coordinates(image, self.leaves(call, 1)?, F32);
        // OpenCL's integer coordinates name a texel, and so its centre.
        if matches!(self.leaves(call, 1)?[0].ty, Scalar::Int(_)) {
            at[..image.axes].iter_mut().for_each(|leaf| *leaf = self.build.with(op::FAdd, *leaf, 0.5));
        }
        let sample = |this: &mut Self, offset: &[Leaf]| {
            let inputs = [&objects[..], &at, &this.coordinates(image, offset, I32)].concat();
            this.build.emit(
                Kind::Image(ImageOp::Sample(Sampling { texel, axes: image.axes, gathered })),
                &inputs,
                &[texel; 4],
            )
        };
        Ok(match &extras.offsets[..] {
            [] => sample(self, &extras.offset),
            offsets => offsets.chunks(2).map(|offset| sample(self, offset)[3]).collect(),
        })
    }

    pub fn image_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let ty = if code == ImageTexelPointer { self.pointee(call, 0)? } else { self.operand(call, 0)?.ty };
        let Some(image) = self.image_type(ty)? else { return self.refuse_op(call) };
        let object = self.leaves(call, 0)?[0];
        let mut result = match code {
            SampledImage => smallvec![object, self.scalar(call, 1)?],
            Image => smallvec![object],
            ImageTexelPointer => self.locate(call, image, &Extras::default())?[..].into(),
            ImageRead | ImageFetch => {
                let (texel, pointer) =
                    (self.component(call.op.result)?, self.locate(call, image, &self.extras(call, 2)?)?);
                self.build.emit(Kind::Image(ImageOp::Read(texel)), &pointer, &[texel; 4])
            }
            ImageWrite => {
                let (given, pointer) = (self.leaves(call, 2)?, self.locate(call, image, &self.extras(call, 3)?)?);
                let mut inputs: Leaves = pointer.iter().chain(given).copied().collect();
                inputs.resize(6, self.build.constant(given[0].ty, 0));
                self.build.emit(Kind::Image(ImageOp::Write(given[0].ty)), &inputs, &[])
            }
            ImageSampleExplicitLod | ImageSampleImplicitLod => self.sample(call, image, None)?,
            ImageGather if image.axes == 2 => self.sample(call, image, Some(self.number(call, 2)?.min(3) as usize))?,
            ImageQuerySize | ImageQuerySizeLod => {
                let (size, to) = (
                    self.build.emit(Kind::Image(ImageOp::Size), &[object], &[I32; 3]),
                    self.component(call.op.result)?,
                );
                let axes = (0..image.axes).chain(image.is_arrayed.then_some(2));
                axes.map(|axis| self.build.convert(size[axis], to, false)).collect()
            }
            ImageQueryLevels => smallvec![self.build.constant(self.component(call.op.result)?, 1)],
            _ => return self.refuse_op(call),
        };
        result.truncate(self.leaf_count(call.op.result)?);
        Ok(result)
    }
}
