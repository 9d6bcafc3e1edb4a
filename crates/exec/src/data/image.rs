//! The caller's image: its sizes, and how its elements become what a kernel sees.

use super::Bytes;
use crate::lanes::floats::{self, Rounding};
use crate::lanes::{ImageType, OUTSIDE, Scalar, bits_of};
use crate::{Element, Number};
use spirula_analysis::constants::scalar::{ones, signed};
use spirula_ir::FloatKind;
use spirula_ir::grammar::EnumKind;

#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The width, the height, and the depth or the number of layers.
    pub size: [u32; 3],
    pub channels: u32,
    pub element: Element,
}

impl Image {
    /// Says what is wrong with the data, if the kernel cannot take it.
    pub fn new(ty: ImageType, shape: &[usize], element: Element, bytes: usize) -> Result<Self, String> {
        let mut axes = ["W", "H", "D"][..ty.axes].to_vec();
        axes.extend(ty.is_arrayed.then_some("layers"));
        axes.reverse();
        // One channel needs no axis of its own.
        let (sizes, channels) = match shape.split_at_checked(axes.len()) {
            Some((sizes, [])) => (sizes, 1),
            Some((sizes, &[channels @ 1..=4])) => (sizes, channels as u32),
            _ => {
                return Err(format!(
                    "has the shape {shape:?}, and ({}, C) with 1 to 4 channels is expected",
                    axes.join(", ")
                ));
            }
        };
        if bytes == 0
            || shape.iter().try_fold(element.bytes as usize, |all, &size| all.checked_mul(size)) != Some(bytes)
        {
            return Err(format!("is empty, or its {bytes} bytes do not match its shape {shape:?}"));
        }
        let is_float = |element: Element| element.number == Number::Float;
        match ty.texel {
            Some(Scalar::Int(_)) if is_float(element) => {
                return Err(format!("holds {element}, and the kernel reads integers"));
            }
            Some(Scalar::Float(_)) if !is_float(element) && !Self::is_normalized(element) && !Self::is_scaled(ty) => {
                return Err(format!("holds {element}, and the kernel reads floats; give floats or u8"));
            }
            _ => {}
        }
        let mut size = [1; 3];
        for (axis, &extent) in sizes.iter().rev().enumerate() {
            size[if axis < ty.axes { axis } else { 2 }] = extent as u32;
        }
        Ok(Self { size, channels, element })
    }

    fn is_normalized(element: Element) -> bool {
        element == Element { number: Number::Unsigned, bytes: 1 }
    }

    /// Whether the kernel leaves the format open, so that integers can stand for themselves.
    fn is_scaled(ty: ImageType) -> bool {
        let name = EnumKind::ImageFormat.describe(ty.format);
        name == "Unknown" || name.ends_with('f')
    }

    pub fn texel_bytes(&self) -> u32 {
        self.channels * self.element.bytes
    }

    pub fn locate(&self, [x, y, z]: [u32; 3]) -> u32 {
        let [width, height, depth] = self.size;
        if x < width && y < height && z < depth { ((z * height + y) * width + x) * self.texel_bytes() } else { OUTSIDE }
    }

    fn float_kind(&self) -> FloatKind {
        match self.element.bytes {
            2 => FloatKind::F16,
            4 => FloatKind::F32,
            _ => FloatKind::F64,
        }
    }

    /// A channel of a texel that is inside, in the kernel's type. Those that the image lacks are 0, 0 and 1.
    pub fn read(&self, bytes: Bytes, offset: u32, channel: u32, to: Scalar) -> u64 {
        let size = self.element.bytes;
        let bits = bytes.read((offset + channel * size) as usize, size);
        let whole = if self.element.number == Number::Signed { signed(bits, 8 * size) as u64 } else { bits };
        match (to, self.element.number) {
            (Scalar::Int(_), _) if channel >= self.channels => (channel == 3).into(),
            (Scalar::Float(to), _) if channel >= self.channels => floats::nearest(to, (channel == 3).into()),
            (Scalar::Int(width), _) => whole & ones(width),
            (Scalar::Float(to), Number::Float) => floats::nearest(to, floats::decode(self.float_kind(), bits)),
            (Scalar::Float(to), _) if Self::is_normalized(self.element) => floats::nearest(to, bits as f64 / 255.0),
            (Scalar::Float(to), _) => floats::nearest(to, whole as i64 as f64),
        }
    }

    pub fn write(&self, bytes: Bytes, offset: u32, channel: u32, from: Scalar, bits: u64) {
        let stored = match (from, self.element.number) {
            (Scalar::Int(_), Number::Signed) => signed(bits, bits_of(from)) as u64,
            (Scalar::Int(_), _) => bits,
            (Scalar::Float(from), Number::Float) => floats::nearest(self.float_kind(), floats::decode(from, bits)),
            (Scalar::Float(from), _) if Self::is_normalized(self.element) => {
                Rounding::NearestEven.to_integer(floats::decode(from, bits).clamp(0.0, 1.0) * 255.0) as u64
            }
            (Scalar::Float(from), _) => floats::decode(from, bits).round_ties_even() as i64 as u64,
        };
        bytes.write((offset + channel * self.element.bytes) as usize, self.element.bytes, stored);
    }
}
