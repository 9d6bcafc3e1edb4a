//! The Vulkan format of the caller's image.

use super::device::Outcome;
use crate::Number;
use crate::data::Image;
use crate::lanes::{ImageType, Scalar};
use ash::vk::Format;
use spirula_ir::grammar::EnumKind;

/// By the ending of SPIR-V's name for them, with 1, 2 and 4 channels.
const FORMATS: [(&str, [Format; 3]); 9] = [
    ("8", [Format::R8_UNORM, Format::R8G8_UNORM, Format::R8G8B8A8_UNORM]),
    ("8ui", [Format::R8_UINT, Format::R8G8_UINT, Format::R8G8B8A8_UINT]),
    ("8i", [Format::R8_SINT, Format::R8G8_SINT, Format::R8G8B8A8_SINT]),
    ("16f", [Format::R16_SFLOAT, Format::R16G16_SFLOAT, Format::R16G16B16A16_SFLOAT]),
    ("16ui", [Format::R16_UINT, Format::R16G16_UINT, Format::R16G16B16A16_UINT]),
    ("16i", [Format::R16_SINT, Format::R16G16_SINT, Format::R16G16B16A16_SINT]),
    ("32f", [Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT]),
    ("32ui", [Format::R32_UINT, Format::R32G32_UINT, Format::R32G32B32A32_UINT]),
    ("32i", [Format::R32_SINT, Format::R32G32_SINT, Format::R32G32B32A32_SINT]),
];

/// A device does not convert, as the CPU does, so the data must have the format that the kernel declares.
pub fn of(ty: ImageType, image: Image) -> Outcome<Format> {
    let kind = match (image.element.number, ty.texel) {
        (Number::Float, _) => "f",
        (_, Some(Scalar::Float(_))) => "",
        (Number::Signed, _) => "i",
        (Number::Unsigned, _) => "ui",
    };
    let ending = format!("{}{kind}", 8 * image.element.bytes);
    let layout = [(1, "R"), (2, "Rg"), (4, "Rgba")].into_iter().enumerate().find(|(_, it)| it.0 == image.channels);
    let (Some((_, formats)), Some((column, (_, channels)))) = (FORMATS.iter().find(|row| row.0 == ending), layout)
    else {
        return Err(format!(
            "has {} channels of {}, which is no format of a Vulkan device",
            image.channels, image.element
        ));
    };
    match EnumKind::ImageFormat.describe(ty.format) {
        declared if declared == "Unknown" || declared == format!("{channels}{ending}") => Ok(formats[column]),
        declared => {
            Err(format!("is {channels}{ending}, and a Vulkan device needs the {declared} that the kernel declares"))
        }
    }
}
