//! The types of a tensor's elements, and how each lies in bytes.

use half::{bf16, f16};
use spirula_ir::{Context, FloatKind, Signedness, Type, TypeKind};
use std::fmt;

/// An element type of TOSA. Integers have no sign of their own: an operator says how it reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element {
    Bool,
    /// SPIR-V holds it as an `i8`.
    I4,
    I8,
    I16,
    I32,
    /// SPIR-V holds it as an `i64`.
    I48,
    F8E4M3,
    F8E5M2,
    F16,
    BF16,
    F32,
}

impl Element {
    /// The element that a scalar type is. `widest` is the width that stands for `I48`.
    pub(crate) fn of(context: &Context, ty: Type, widest: u32) -> Option<Self> {
        Some(match context[ty] {
            TypeKind::Int { width: 1, .. } => Self::Bool,
            TypeKind::Int { width: 4, .. } => Self::I4,
            TypeKind::Int { width: 8, .. } => Self::I8,
            TypeKind::Int { width: 16, .. } => Self::I16,
            TypeKind::Int { width: 32, .. } => Self::I32,
            TypeKind::Int { width, .. } if width == widest => Self::I48,
            TypeKind::Float(FloatKind::F8E4M3FN) => Self::F8E4M3,
            TypeKind::Float(FloatKind::F8E5M2) => Self::F8E5M2,
            TypeKind::Float(FloatKind::F16) => Self::F16,
            TypeKind::Float(FloatKind::BF16) => Self::BF16,
            TypeKind::Float(FloatKind::F32) => Self::F32,
            _ => return None,
        })
    }

    fn float_kind(self) -> Option<FloatKind> {
        match self {
            Self::F8E4M3 => Some(FloatKind::F8E4M3FN),
            Self::F8E5M2 => Some(FloatKind::F8E5M2),
            Self::F16 => Some(FloatKind::F16),
            Self::BF16 => Some(FloatKind::BF16),
            Self::F32 => Some(FloatKind::F32),
            _ => None,
        }
    }

    pub(crate) fn tosa_type(self, context: &Context) -> Type {
        match self.float_kind() {
            Some(kind) => context.intern_type(TypeKind::Float(kind)),
            None => context.int_type(self.bits(), Signedness::Signless),
        }
    }

    pub(crate) fn spirv_type(self, context: &Context) -> Type {
        match self {
            Self::I4 => Type::I8,
            Self::I48 => Type::I64,
            _ => self.tosa_type(context),
        }
    }

    /// Whether it is a float, and no integer or boolean.
    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    /// Its width.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I4 => 4,
            Self::I8 | Self::F8E4M3 | Self::F8E5M2 => 8,
            Self::I16 | Self::F16 | Self::BF16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I48 => 48,
        }
    }

    /// The room that one takes in a file or in SPIR-V.
    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8).next_power_of_two() as usize
    }

    /// The least and the greatest signed integer of its width.
    pub(crate) fn range(self) -> (i64, i64) {
        (-1 << (self.bits() - 1), (1 << (self.bits() - 1)) - 1)
    }

    /// The signed integer, or the 0 or 1, that has the low bits of this one.
    #[inline]
    pub(crate) fn wrap(self, value: i64) -> i64 {
        if self == Self::Bool { value & 1 } else { value << (64 - self.bits()) >> (64 - self.bits()) }
    }

    /// The float that has these bits.
    pub fn float_from_bits(self, bits: u32) -> f32 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f32(),
            Self::BF16 => bf16::from_bits(bits as u16).to_f32(),
            Self::F8E5M2 => f16::from_bits((bits as u16) << 8).to_f32(),
            Self::F8E4M3 if bits & 0x7F == 0x7F => f32::NAN,
            // An f16 with the same fields has a bias that is greater by 8.
            Self::F8E4M3 => f16::from_bits(((bits & 0x80) << 8 | (bits & 0x7F) << 7) as u16).to_f32() * 256.0,
            _ => f32::from_bits(bits),
        }
    }

    /// The bits of the nearest float, or of the even one of two. What is too large gives an infinity, or else a NaN.
    pub fn float_to_bits(self, value: f32) -> u32 {
        let (fraction_bits, bias, first_not_finite) = match self {
            Self::F16 => return f16::from_f32(value).to_bits().into(),
            Self::BF16 => return bf16::from_f32(value).to_bits().into(),
            Self::F8E4M3 => (3, 7, 0x7F),
            Self::F8E5M2 => (2, 15, 0x7C),
            _ => return value.to_bits(),
        };
        let sign = value.to_bits() >> 31 << 7;
        if !value.is_finite() {
            return sign | if value.is_nan() { 0x7F } else { first_not_finite };
        }
        let exponent = ((value.to_bits() >> 23 & 0xFF) as i32 - 127).max(1 - bias);
        let steps = (f64::from(value.abs()) * 2f64.powi(fraction_bits - exponent)).round_ties_even() as u32;
        sign | ((((exponent + bias - 1) as u32) << fraction_bits) + steps).min(first_not_finite)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.float_kind() {
            Some(kind) => out.write_str(kind.name()),
            None => write!(out, "i{}", self.bits()),
        }
    }
}

/// The number in up to eight little-endian bytes.
#[inline]
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::Element::{F8E4M3, F8E5M2};

    #[test]
    fn bytes_round_to_the_nearest_even() {
        for (element, finite, greatest) in [(F8E4M3, 0x7F, 448.0), (F8E5M2, 0x7C, 57344.0)] {
            assert_eq!(element.float_from_bits(finite - 1), greatest);
            assert_eq!(element.float_to_bits(greatest * 2.0), finite);
            for bits in 0..finite - 1 {
                let (low, high) = (element.float_from_bits(bits), element.float_from_bits(bits + 1));
                let middle = (low + high) / 2.0;
                let rounded = [-low, middle.next_down(), middle, middle.next_up()].map(|x| element.float_to_bits(x));
                assert_eq!(rounded, [bits | 0x80, bits, (bits + 1) & !1, bits + 1]);
            }
        }
    }
}
