//! The rules for the instructions that sample, read, write and query images.
//!
//! Most are about the image's type: its dimensions decide how many coordinates there are, and its sampled type what a
//! texel is made of. `image_operands` has the rules for the optional operands.

use super::signature::*;
use crate::stages::FRAGMENT;
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, capability, dim, image_format, storage_class};

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy, PartialEq)]
pub struct ImageType {
    pub texel: u32,
    pub dim: u32,
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// 1 if it is used with a sampler, 2 if without, and 0 if that is not known.
    pub sampled: u32,
    pub format: u32,
}

/// The numbers that a shader sees in an image of some format.
#[derive(Clone, Copy)]
pub struct FormatNumbers {
    pub form: u16,
    pub width: u32,
    /// `None` for floats.
    pub is_signed: Option<bool>,
}

impl ImageType {
    /// `None` if the format is not known.
    pub fn format_numbers(self) -> Option<FormatNumbers> {
        use image_format::{R8i, R8ui, R64i, R64ui, Rgba32i, Rgba32ui, Unknown};
        let (form, width, is_signed) = match self.format {
            Unknown => return None,
            Rgba32i..=R8i => (TypeInt, 32, Some(true)),
            Rgba32ui..=R8ui => (TypeInt, 32, Some(false)),
            R64i => (TypeInt, 64, Some(true)),
            R64ui => (TypeInt, 64, Some(false)),
            _ => (TypeFloat, 32, None),
        };
        Some(FormatNumbers { form, width, is_signed })
    }

    /// The coordinates within one layer.
    pub fn axes(self) -> u32 {
        match self.dim {
            dim::Dim1D | dim::Buffer => 1,
            dim::Dim3D | dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn has_levels(self) -> bool {
        matches!(self.dim, dim::Dim1D | dim::Dim2D | dim::Dim3D | dim::Cube)
    }

    fn dim_name(self) -> String {
        EnumKind::Dim.describe(self.dim).trim_start_matches("Dim").into()
    }
}

/// The instruction that a sparse one is like, apart from its result.
pub fn plain_form(opcode: u16) -> u16 {
    match opcode {
        ImageSparseSampleImplicitLod..=ImageSparseDrefGather => {
            opcode - ImageSparseSampleImplicitLod + ImageSampleImplicitLod
        }
        ImageSparseRead => ImageRead,
        _ => opcode,
    }
}

pub fn has_implicit_lod(opcode: u16) -> bool {
    let plain = plain_form(opcode);
    matches!(
        plain,
        ImageSampleImplicitLod
            | ImageSampleDrefImplicitLod
            | ImageSampleProjImplicitLod
            | ImageSampleProjDrefImplicitLod
    )
}

impl Validator<'_> {
    /// Of an image type, or of the image in a sampled image type.
    pub fn image_type(&self, id: u32) -> Option<ImageType> {
        let outer = self.def(id);
        let ty = Some(if outer.opcode == TypeSampledImage { self.def(operand(outer, 0)) } else { outer });
        let &[texel, dim, depth, arrayed, multisampled, sampled, format] =
            ty.filter(|ty| ty.opcode == TypeImage)?.operands().first_chunk()?;
        Some(ImageType {
            texel,
            dim,
            depth,
            is_arrayed: arrayed != 0,
            is_multisampled: multisampled != 0,
            sampled,
            format,
        })
    }

    /// The image of the first operand, whose type this instruction must declare.
    fn image_operand(&self, inst: Inst<'_>, declaration: u16) -> Option<ImageType> {
        self.require_fit(inst, "its image", operand(inst, 0), declared_by(declaration));
        self.image_type(self.type_id(operand(inst, 0)))
    }

    pub(super) fn check_image(&self, inst: Inst<'_>, function: u32) {
        match plain_form(inst.opcode) {
            _ if matches!(inst.opcode, ImageSparseSampleProjImplicitLod..=ImageSparseSampleProjDrefExplicitLod) => {
                self.fail(inst, "it is reserved, and cannot be used");
            }
            SampledImage => self.check_sampled_image(inst),
            Image => {
                self.image_operand(inst, TypeSampledImage);
                self.require_type(inst, "its result", inst.words[1], operand(self.type_of(operand(inst, 0)), 0));
            }
            ImageSampleImplicitLod..=ImageSampleProjDrefExplicitLod | ImageGather | ImageDrefGather => {
                self.check_sampling(inst, function)
            }
            ImageFetch | ImageRead | ImageWrite => self.check_texel_access(inst, function),
            ImageQueryFormat..=ImageQuerySamples => self.check_query(inst),
            ImageTexelPointer => self.check_texel_pointer(inst),
            _ => {}
        }
    }

    fn check_sampled_image(&self, inst: Inst<'_>) {
        self.require_result(inst, declared_by(TypeSampledImage));
        self.require_fit(inst, "its sampler", operand(inst, 1), declared_by(TypeSampler));
        let Some((image, result)) = self.image_operand(inst, TypeImage).zip(self.image_type(inst.words[0])) else {
            return;
        };
        self.require(
            ImageType { depth: result.depth, ..image } == result,
            inst,
            "its image must have the type that its result names, apart from 'depth'",
        );
        self.require(
            image.sampled < 2 && image.dim != dim::SubpassData,
            inst,
            "a storage image or an attachment cannot be sampled",
        );
    }

    /// The type of the texel that an instruction gives. A sparse one gives it after a code.
    fn texel_result(&self, inst: Inst<'_>) -> u32 {
        let ty = self.def(inst.words[0]);
        match (ty.opcode, ty.operands()) {
            _ if plain_form(inst.opcode) == inst.opcode => inst.words[0],
            (TypeStruct, &[code, texel]) if self.def(code).opcode == TypeInt => texel,
            _ => {
                self.fail(inst, "its result must be a struct of an integer and a texel");
                0
            }
        }
    }

    fn require_texel(&self, inst: Inst<'_>, image: ImageType, ty: u32, rule: Rule) {
        require!(
            self,
            self.fit(&rule, ty).is_some(),
            inst,
            "its texel must be {}, but is {}",
            rule.describe(),
            self.type_name(ty)
        );
        let agrees = self.numbers(ty).component == image.texel || self.def(image.texel).opcode == TypeVoid;
        require!(
            self,
            agrees,
            inst,
            "its texel must be made of the image's sampled type, {}, but is {}",
            self.type_name(image.texel),
            self.type_name(ty)
        );
    }

    fn require_coordinates(&self, inst: Inst<'_>, image: ImageType, rule: Rule, least: u32) {
        self.require_fit(inst, "its coordinate", operand(inst, 1), rule);
        let given = self.numbers_of(operand(inst, 1)).count.unwrap_or(least);
        let layered = if image.is_arrayed { "an arrayed" } else { "a" };
        require!(
            self,
            given >= least,
            inst,
            "for {layered} {} image its coordinate needs {least} components, but has {given}",
            image.dim_name()
        );
    }

    fn check_sampling(&self, inst: Inst<'_>, function: u32) {
        let plain = plain_form(inst.opcode);
        let Some(image) = self.image_operand(inst, TypeSampledImage) else { return };
        let is_gather = matches!(plain, ImageGather | ImageDrefGather);
        let is_projected = matches!(plain, ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod);
        let compares = matches!(plain, ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageDrefGather)
            || matches!(plain, ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod);
        self.require_texel(
            inst,
            image,
            self.texel_result(inst),
            if compares && !is_gather { NUMBER } else { NUMBER.vector(&[4]) },
        );
        self.require(!compares || self.def(image.texel).opcode != TypeVoid, inst, "its image must have a sampled type");
        self.require(!image.is_multisampled, inst, "a multisampled image cannot be sampled; fetch from it");
        if is_projected {
            let fits = matches!(image.dim, dim::Dim1D | dim::Dim2D | dim::Dim3D | dim::Rect) && !image.is_arrayed;
            self.require(fits, inst, "its image must be 1D, 2D, 3D or Rect, and not arrayed");
        }
        let takes_integers = plain == ImageSampleExplicitLod;
        let coordinate = if takes_integers { NUMBERS } else { FLOATS }.bits(&[32]);
        self.require_coordinates(
            inst,
            image,
            coordinate,
            image.axes() + u32::from(image.is_arrayed) + u32::from(is_projected),
        );
        if compares {
            self.require_fit(inst, "its depth reference", operand(inst, 2), F32);
            require_in_vulkan!(
                self,
                image.dim != dim::Dim3D,
                inst,
                "OpImage-04777",
                "a 3D image has no depth to compare with"
            );
        }
        if is_gather {
            self.require(
                matches!(image.dim, dim::Dim2D | dim::Cube | dim::Rect),
                inst,
                "its image must be 2D, Cube or Rect",
            );
        }
        if plain == ImageGather {
            self.require_fit(inst, "its component", operand(inst, 2), I32);
            require_in_vulkan!(
                self,
                self.is_constant(operand(inst, 2)),
                inst,
                "OpImageGather-04664",
                "its component must be a constant"
            );
        }
        self.check_image_operands(inst, image, 2 + usize::from(compares || is_gather), function);
    }

    fn check_texel_access(&self, inst: Inst<'_>, function: u32) {
        let plain = plain_form(inst.opcode);
        let Some(image) = self.image_operand(inst, TypeImage) else { return };
        let texel = if plain == ImageWrite { self.type_id(operand(inst, 2)) } else { self.texel_result(inst) };
        self.require_texel(inst, image, texel, if plain == ImageFetch { NUMBER.vector(&[4]) } else { NUMBERS });
        // A cube's face and layer share the third coordinate.
        let least = image.axes() + u32::from(image.is_arrayed && image.dim != dim::Cube);
        self.require_coordinates(inst, image, if plain == ImageFetch { INTS } else { NUMBERS }.bits(&[32]), least);
        if plain == ImageFetch {
            self.require(image.dim != dim::Cube, inst, "it cannot fetch from a Cube image");
            self.require(
                image.sampled == 1,
                inst,
                "its image must be a sampled one, with 'sampled' 1; read a storage image with OpImageRead",
            );
        } else {
            self.check_storage_image(inst, image, function);
        }
        if plain == ImageRead {
            let count = self.numbers(texel).count;
            require_in_vulkan!(self, count == Some(4), inst, "Result-04780", "its texel must have four components");
            let fits = if image.depth == 1 { self.def(texel).opcode == TypeFloat } else { count == Some(4) };
            self.require(
                fits || !self.is_opencl(),
                inst,
                "for OpenCL, its texel must have four components, or be a float for a depth image",
            );
        }
        self.check_image_operands(inst, image, 2 + usize::from(plain == ImageWrite), function);
    }

    fn check_storage_image(&self, inst: Inst<'_>, image: ImageType, function: u32) {
        use capability::*;
        self.require(image.sampled != 1, inst, "its image must be a storage image, with 'sampled' 2");
        self.require(image.dim != dim::TileImageDataEXT, inst, "a tile image has instructions of its own");
        let needed = match image.dim {
            dim::Dim1D => Some(Image1D),
            dim::Rect => Some(ImageRect),
            dim::Buffer => Some(ImageBuffer),
            dim::Cube if image.is_arrayed => Some(ImageCubeArray),
            _ => (image.is_multisampled && image.is_arrayed).then_some(ImageMSArray),
        };
        needed
            .filter(|_| image.sampled == 2)
            .into_iter()
            .for_each(|needed| self.require_capability(inst, "this storage image", &[needed]));
        if image.dim == dim::SubpassData {
            self.require(inst.opcode == ImageRead, inst, "an attachment can only be read, with OpImageRead");
            self.require_stages(inst, function, FRAGMENT, "reading an attachment", "");
            let coordinate = self.def(operand(inst, 1));
            let is_origin = coordinate.opcode == ConstantNull
                || coordinate.opcode == ConstantComposite
                    && coordinate.operands().iter().all(|&part| self.integer(part) == Some(0));
            require_in_vulkan!(
                self,
                is_origin,
                inst,
                "SubpassData-04660",
                "the coordinate in an attachment must be the constant (0, 0)"
            );
        } else if image.format == image_format::Unknown && self.is_vulkan() {
            let needed =
                if inst.opcode == ImageWrite { StorageImageWriteWithoutFormat } else { StorageImageReadWithoutFormat };
            self.require_capability(inst, "a storage image without a format", &[needed]);
        }
    }

    fn check_query(&self, inst: Inst<'_>) {
        let Some(image) =
            self.image_operand(inst, if inst.opcode == ImageQueryLod { TypeSampledImage } else { TypeImage })
        else {
            return;
        };
        match inst.opcode {
            ImageQuerySize | ImageQuerySizeLod => {
                self.require_result(inst, INTS);
                let sizes = if image.dim == dim::Cube { 2 } else { image.axes() } + u32::from(image.is_arrayed);
                require!(
                    self,
                    self.numbers(inst.words[0]).may_count(sizes),
                    inst,
                    "its result must have {sizes} components for this image"
                );
            }
            ImageQueryLod => {
                self.require_result(inst, FLOAT.vector(&[2]));
                self.require_coordinates(
                    inst,
                    image,
                    if self.has(capability::Kernel) { NUMBERS } else { FLOATS }.bits(&[32]),
                    image.axes(),
                );
            }
            _ => self.require_result(inst, INT),
        }
        match inst.opcode {
            ImageQuerySizeLod | ImageQueryLod | ImageQueryLevels => {
                require!(self, image.has_levels(), inst, "a {} image has no levels", image.dim_name());
                require_in_vulkan!(
                    self,
                    image.sampled == 1,
                    inst,
                    "OpImageQuerySizeLod-04659",
                    "its image must be a sampled one, with 'sampled' 1"
                );
            }
            ImageQuerySize => {
                let is_one_level = matches!(image.dim, dim::Buffer | dim::Rect)
                    || image.has_levels() && (image.is_multisampled || image.sampled != 1);
                self.require(
                    is_one_level,
                    inst,
                    "its image must have one level; ask a sampled image with OpImageQuerySizeLod",
                );
            }
            ImageQuerySamples => self.require(
                image.dim == dim::Dim2D && image.is_multisampled,
                inst,
                "its image must be 2D and multisampled",
            ),
            _ => self.require(image.dim != dim::TileImageDataEXT, inst, "it does not apply to a tile image"),
        }
        if inst.opcode == ImageQuerySizeLod {
            self.require(!image.is_multisampled, inst, "a multisampled image has no levels");
            self.require_fit(inst, "its level", operand(inst, 1), I32);
        }
    }

    fn check_texel_pointer(&self, inst: Inst<'_>) {
        self.require_result(inst, ANY.behind_pointer(&[storage_class::Image]));
        self.require_fit(inst, "its image", operand(inst, 0), declared_by(TypeImage).behind_pointer(&[]));
        let Some(image) = self.pointee_of(operand(inst, 0)).and_then(|ty| self.image_type(ty)) else { return };
        let texel = self.pointee_of(inst.words[1]).unwrap_or(image.texel);
        let is_halves = self.has(capability::AtomicFloat16VectorNV) && self.numbers(texel).is_vector();
        require!(
            self,
            texel == image.texel || is_halves,
            inst,
            "its result must point at the image's sampled type, {}",
            self.type_name(image.texel)
        );
        let is_attachment = matches!(image.dim, dim::SubpassData | dim::TileImageDataEXT);
        let may_be_arrayed = matches!(image.dim, dim::Dim1D | dim::Dim2D | dim::Cube);
        self.require(
            !is_attachment && (may_be_arrayed || !image.is_arrayed),
            inst,
            "it cannot point into an image of this kind",
        );
        let count = image.axes() + u32::from(image.is_arrayed && image.dim != dim::Cube);
        self.require_fit(inst, "its coordinate", operand(inst, 1), INTS.bits(&[32]));
        require!(
            self,
            self.numbers_of(operand(inst, 1)).may_count(count),
            inst,
            "its coordinate must have {count} components"
        );
        self.require_fit(inst, "its sample", operand(inst, 2), INT);
        self.require(
            image.is_multisampled || self.integer(operand(inst, 2)) == Some(0),
            inst,
            "its sample must be 0, as the image is not multisampled",
        );
        use image_format::{R32f, R32i, R32ui, R64i, R64ui};
        let is_atomic = is_halves || matches!(image.format, R64i | R64ui | R32f | R32i | R32ui);
        require_in_vulkan!(
            self,
            is_atomic,
            inst,
            "OpImageTexelPointer-04658",
            "its image must have the format R32f, R32i, R32ui, R64i or R64ui"
        );
    }
}
