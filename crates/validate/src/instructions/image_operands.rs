//! The rules for the optional operands of image instructions: which instruction and image each suits, and its type.

use super::images::{ImageType, has_implicit_lod, plain_form};
use super::signature::*;
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::image_operands::{self as operands, *};
use spirula_ir::grammar::{EnumKind, capability, dim, opcode as op};

const OFFSETS: u32 = ConstOffset | Offset | ConstOffsets | Offsets;

impl Validator<'_> {
    /// Integer texels are signed as the sampled type is, unless an operand says otherwise.
    fn check_signedness(&self, inst: Inst<'_>, image: ImageType, mask: u32) {
        let texel = self.numbers(image.texel);
        let is_signed = mask & SignExtend != 0 || mask & ZeroExtend == 0 && texel.variant == Some(1);
        let agrees =
            image.format_numbers().and_then(|wanted| wanted.is_signed).is_none_or(|wanted| wanted == is_signed);
        let format = || EnumKind::ImageFormat.describe(image.format);
        require_in_vulkan!(
            self,
            agrees,
            inst,
            "Image-04965",
            "its texel must be signed or unsigned as the format {} is",
            format()
        );
        if let Some(result) = inst.result_type().map(|ty| self.numbers(ty)).filter(|it| it.is_numeric()) {
            let extends = mask & (SignExtend | ZeroExtend) != 0;
            self.require(!extends || result.scalar == op::TypeInt, inst, "only integers can be extended");
            self.require(
                mask & ZeroExtend == 0 || result.variant != Some(1),
                inst,
                "with ZeroExtend, its result must be unsigned",
            );
        }
    }

    /// `position` is that of the mask.
    pub(super) fn check_image_operands(&self, inst: Inst<'_>, image: ImageType, position: usize, function: u32) {
        let (mask, plain) = (operand(inst, position), plain_form(inst.opcode));
        self.require(
            mask & Sample != 0 || !image.is_multisampled,
            inst,
            "a multisampled image needs the operand Sample",
        );
        self.require((mask & OFFSETS).count_ones() < 2, inst, "it can have only one kind of offset");
        self.require(mask & (Lod | Grad) != Lod | Grad, inst, "Lod and Grad exclude each other");
        let is_gather = matches!(plain, op::ImageGather | op::ImageDrefGather);
        let is_explicit = plain < op::ImageFetch && !has_implicit_lod(plain);
        if self.is_opencl() {
            self.require(mask & ConstOffset == 0, inst, "OpenCL has no ConstOffset");
            self.require(mask == 0 || plain != op::ImageWrite, inst, "for OpenCL, it cannot have image operands");
        }
        self.check_signedness(inst, image, mask);
        let gathers_by_level = plain == op::ImageGather && self.has(capability::ImageGatherBiasLodAMD);
        let is_direct = matches!(plain, op::ImageRead | op::ImageWrite);
        let mut values = operands_from(inst, position + 1).iter().copied();
        for it in EnumKind::ImageOperands.enumerants_of(mask).filter(|it| it.value != operands::None) {
            let (suits, rule) = match it.value {
                Bias => (has_implicit_lod(plain) || gathers_by_level, F32),
                Lod if is_explicit || gathers_by_level => (true, F32),
                Lod => (plain == op::ImageFetch || is_direct && self.has(capability::ImageReadWriteLodAMD), I32),
                Grad => (is_explicit, FLOATS.bits(&[32])),
                ConstOffset => (true, INTS.bits(&[32]).constant()),
                Offset => (true, INTS.bits(&[32])),
                ConstOffsets => (is_gather, I32.vector(&[2]).in_array(4).constant()),
                Sample => (is_direct || plain == op::ImageFetch, I32),
                MinLod => (has_implicit_lod(plain) || mask & Grad != 0, F32),
                MakeTexelAvailable => (plain == op::ImageWrite, ANY),
                MakeTexelVisible => (plain == op::ImageRead, ANY),
                _ => (true, ANY),
            };
            require!(self, suits, inst, "it cannot have the operand {}", it.name());
            let suits_image = match it.value {
                Bias | Lod | MinLod => image.has_levels() && !image.is_multisampled,
                ConstOffset | Offset | ConstOffsets => image.dim != dim::Cube,
                Sample => image.is_multisampled,
                _ => true,
            };
            require!(self, suits_image, inst, "the operand {} does not suit its image", it.name());
            for value in values.by_ref().take(it.parameters().len()) {
                self.require_fit(inst, it.name(), value, rule);
                match it.value {
                    Grad | ConstOffset | Offset => {
                        let axes = image.axes();
                        require!(
                            self,
                            self.numbers_of(value).may_count(axes),
                            inst,
                            "{} must have {axes} components for this image",
                            it.name()
                        );
                    }
                    MakeTexelAvailable | MakeTexelVisible => {
                        require!(self, mask & NonPrivateTexel != 0, inst, "{} needs NonPrivateTexel", it.name());
                        self.check_memory_scope(inst, value, function);
                    }
                    _ => {}
                }
            }
        }
        let is_allowed = mask & Offset == 0 || is_gather || self.options.relaxations.allow_offset_texture_operand;
        let message = "only a gather can have an Offset that is not constant, unless the device has maintenance8 (--allow-offset-texture-operand)";
        require_in_vulkan!(self, is_allowed, inst, "VUID-RuntimeSpirv-Offset-10213", "{message}");
    }
}
