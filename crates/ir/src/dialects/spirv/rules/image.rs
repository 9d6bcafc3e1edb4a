//! Sampling, reading and writing images.

use crate::rules::{Checked, broken, require, require_type};
use crate::{ImageType, OpKind, OpView, Type, TypeClass, TypeKind, names, op};
use spirula_grammar::image_sampler_use_info::NeedSampler;
use spirula_grammar::{EnumKind, dim, image_operands as mask};

fn has_levels(image: &ImageType) -> bool {
    [dim::Dim1D, dim::Dim2D, dim::Dim3D, dim::Cube].contains(&image.dim) && image.multisampled == 0
}

pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let &OpView { context, result, .. } = subject;
    let ty = subject.operand_type(0);
    let unsampled = if let TypeKind::SampledImage(image) = context[ty] { image } else { ty };
    let TypeKind::Image(image) = &context[unsampled] else {
        return require(kind == op::Image, "this op cannot use {}", &[ty]);
    };
    let is_usable = match kind {
        op::Image => return Ok(()),
        op::ImageQuerySize => return check_size_query(subject, image),
        op::ImageDrefGather => [dim::Dim2D, dim::Cube, dim::Rect].contains(&image.dim) && image.multisampled == 0,
        op::ImageFetch => image.dim != dim::Cube && image.sampled == NeedSampler,
        op::ImageRead => image.sampled != NeedSampler,
        op::ImageWrite => image.sampled != NeedSampler && image.dim != dim::SubpassData,
        _ => image.dim != dim::Buffer && image.multisampled == 0,
    };
    require(is_usable, "the dimension or sampling of {} does not suit this op", &[ty])?;
    let texel = if kind == op::ImageWrite { subject.operand_type(2) } else { result };
    if image.element != Type::NONE || kind == op::ImageSampleProjDrefImplicitLod {
        require_type("texel", context.scalar_of(texel), image.element)?;
    }
    check_image_operands(subject, kind, image)
}

fn check_size_query(subject: &OpView<'_>, image: &ImageType) -> Checked {
    let ty = subject.operand_type(0);
    require(!has_levels(image) || image.sampled != NeedSampler, "the size of {} depends on the level", &[ty])?;
    let axes = match image.dim {
        dim::Dim1D | dim::Buffer => 1,
        dim::Dim2D | dim::Cube | dim::Rect => 2,
        dim::Dim3D => 3,
        _ => return require(false, "{} has no size to query", &[ty]),
    };
    let fits = subject.components(subject.result) == axes + u32::from(image.arrayed != 0);
    require(fits, "{} does not have a component for each axis of {}", &[subject.result, ty])
}

fn check_image_operands(subject: &OpView<'_>, kind: OpKind, image: &ImageType) -> Checked {
    let bits = subject.enumerant(names::IMAGE_OPERANDS, EnumKind::ImageOperands).unwrap_or(0);
    let is_explicit = kind == op::ImageSampleExplicitLod;
    let is_implicit = matches!(kind, op::ImageSampleImplicitLod | op::ImageSampleProjDrefImplicitLod);
    let level = bits & (mask::Lod | mask::Grad);
    require(level != mask::Lod | mask::Grad, "Lod and Grad exclude each other", &[])?;
    require(level != 0 || !is_explicit, "explicit sampling needs Lod or Grad", &[])?;
    let has_third = matches!(kind, op::ImageWrite | op::ImageDrefGather | op::ImageSampleProjDrefImplicitLod);
    let mut next = if has_third { 3 } else { 2 };
    let is_complete = next + EnumKind::ImageOperands.parameters_of(bits).count() == subject.operands.len();
    require(is_complete, "the arguments are not those that the image operands call for", &[])?;
    let (floats, integers) = (TypeClass::FLOAT, TypeClass::INT);
    for operand in EnumKind::ImageOperands.enumerants_of(bits) {
        let (is_allowed, elements, components) = match operand.value {
            mask::Bias => (is_implicit && has_levels(image), floats, Some(1)),
            mask::Lod if kind == op::ImageFetch => (has_levels(image), integers, Some(1)),
            mask::Lod => (is_explicit && has_levels(image), floats, Some(1)),
            mask::Grad => {
                let axes = subject.components(subject.operand_type(1)).saturating_sub(image.arrayed).max(1);
                (is_explicit, floats, Some(axes))
            }
            mask::ConstOffset | mask::Offset => (image.dim != dim::Cube, integers, None),
            mask::Sample => (image.multisampled != 0, integers, Some(1)),
            mask::MinLod => (is_implicit || level == mask::Grad, floats, Some(1)),
            _ => (true, TypeClass::SPIRV, None),
        };
        if !is_allowed {
            let message = format!("{} does not go with this op on {{}}", operand.name());
            return Err(broken("", message, &[subject.operand_type(0)]));
        }
        for ty in (next..).take(operand.parameters().len()).map(|index| subject.operand_type(index)) {
            let fits = (elements | TypeClass::SCALAR_OR_VECTOR).contains(subject.context.class_of(ty))
                && components.is_none_or(|count| count == subject.components(ty));
            if !fits {
                return Err(broken(operand.name(), "cannot take {}", &[ty]));
            }
        }
        next += operand.parameters().len();
    }
    Ok(())
}
