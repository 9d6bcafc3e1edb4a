//! The rules for the types of images and of sampled images.

use crate::Api;
use crate::instructions::ImageType;
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, capability, dim, image_format};

impl Validator<'_> {
    pub(super) fn check_image_type(&self, inst: Inst<'_>) {
        let Some(image) = self.image_type(inst.words[0]) else { return };
        let texel = self.numbers(image.texel);
        self.require(
            matches!(texel.form, TypeVoid | TypeInt | TypeFloat),
            inst,
            "its sampled type must be void, an integer or a float",
        );
        if texel.form == TypeInt && texel.width == 64 {
            self.require_capability(inst, "an image of 64-bit integers", &[capability::Int64ImageEXT]);
        }
        for (position, most, what) in [(2, 2, "depth"), (3, 1, "arrayed"), (4, 1, "MS"), (5, 2, "sampled")] {
            require!(self, operand(inst, position) <= most, inst, "its operand '{what}' must be from 0 to {most}");
        }
        if matches!(image.dim, dim::SubpassData | dim::TileImageDataEXT) {
            let fits = image.sampled == 2 && image.format == image_format::Unknown;
            self.require(fits, inst, "an attachment must have 'sampled' 2 and the format Unknown");
            let fits = image.dim == dim::SubpassData || texel.form != TypeVoid && image.depth == 0 && !image.is_arrayed;
            self.require(fits, inst, "a tile image must have a sampled type, and be neither depth nor arrayed");
        } else if image.is_multisampled && image.sampled == 2 {
            self.require_capability(inst, "a multisampled storage image", &[capability::StorageImageMultisample]);
        }
        match self.options.target.api {
            Api::Vulkan(_) => self.check_vulkan_image_type(inst, image),
            Api::OpenCl { .. } => {
                self.require(texel.form == TypeVoid, inst, "for OpenCL, its sampled type must be void");
                let may_be_arrayed = matches!(image.dim, dim::Dim1D | dim::Dim2D);
                self.require(
                    may_be_arrayed || !image.is_arrayed,
                    inst,
                    "for OpenCL, only a 1D or a 2D image can be arrayed",
                );
                self.require(
                    !image.is_multisampled && image.sampled == 0,
                    inst,
                    "for OpenCL, 'MS' and 'sampled' must be 0",
                );
                self.require(inst.operands().len() > 7, inst, "for OpenCL, it must have an access qualifier");
            }
            _ => {}
        }
    }

    fn check_vulkan_image_type(&self, inst: Inst<'_>, image: ImageType) {
        let (texel, name) = (self.numbers(image.texel), || self.type_name(image.texel));
        let is_texel = matches!((texel.form, texel.width), (TypeFloat, 32) | (TypeInt, 32 | 64));
        require_in_vulkan!(
            self,
            is_texel,
            inst,
            "OpTypeImage-04656",
            "its sampled type must be f32 or an integer of 32 or 64 bits, but is {}",
            name()
        );
        require_in_vulkan!(
            self,
            image.sampled != 0,
            inst,
            "OpTypeImage-04657",
            "its operand 'sampled' must be 1, or 2 for a storage image"
        );
        let is_layered = image.dim == dim::SubpassData && image.is_arrayed;
        require_in_vulkan!(self, !is_layered, inst, "OpTypeImage-06214", "a SubpassData image cannot be arrayed");
        require_in_vulkan!(self, image.dim != dim::Rect, inst, "OpTypeImage-09638", "Vulkan has no Rect images");
        let agrees =
            image.format_numbers().is_none_or(|wanted| (wanted.form, wanted.width) == (texel.form, texel.width));
        let format = || EnumKind::ImageFormat.describe(image.format);
        require_in_vulkan!(
            self,
            agrees,
            inst,
            "Image-04965",
            "the format {} does not suit the sampled type {}",
            format(),
            name()
        );
    }

    pub(super) fn check_sampled_image_type(&self, inst: Inst<'_>) {
        let is_image = self.def(operand(inst, 0)).opcode == TypeImage;
        let Some(image) = self.image_type(operand(inst, 0)).filter(|_| is_image) else {
            return self.fail(inst, "its operand must be an image type");
        };
        self.require(image.sampled < 2, inst, "its image cannot be a storage image, with 'sampled' 2");
        self.require(
            image.dim != dim::Buffer || !self.is_since(6),
            inst,
            "since SPIR-V 1.6, its image cannot be a Buffer",
        );
    }
}
