//! Sets of types as bits, so that checking an operand's type is one mask test.

use crate::{Container, Context, FloatKind, Signedness, TypeKind};

bitflags::bitflags! {
    /// The features of one type, or the features that an operand may have: a form, and for numeric forms
    /// an element, a sign and a vector length.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TypeClass: u32 {
        const SCALAR = 1;
        const VECTOR = 1 << 1;
        const COOPERATIVE = 1 << 2;
        const MATRIX = 1 << 3;
        const POINTER = 1 << 4;
        const ARRAY = 1 << 5;
        const STRUCT = 1 << 6;
        const IMAGE = 1 << 7;
        const SAMPLED_IMAGE = 1 << 8;
        const TENSOR = 1 << 9;
        /// A SPIR-V type that MLIR lacks.
        const GRAMMAR = 1 << 10;
        const VOID = 1 << 11;
        /// Not a SPIR-V type.
        const FOREIGN = 1 << 12;
        const BOOL = 1 << 13;
        const I8 = 1 << 14;
        const I16 = 1 << 15;
        const I32 = 1 << 16;
        const I64 = 1 << 17;
        const F16 = 1 << 18;
        const F32 = 1 << 19;
        const F64 = 1 << 20;
        const BF16 = 1 << 21;
        const F8 = 1 << 22;
        const SIGNED = 1 << 23;
        const LENGTH_2 = 1 << 24;
        const LENGTH_3 = 1 << 25;
        const LENGTH_4 = 1 << 26;
        const LENGTH_8_OR_16 = 1 << 27;
    }
}

/// The union of classes, in a constant.
macro_rules! class {
    ($($part:ident)|+) => { $crate::TypeClass::from_bits_retain($($crate::TypeClass::$part.bits())|+) };
}
pub(crate) use class;

impl TypeClass {
    pub const UNSIGNED: Self = class!(I8 | I16 | I32 | I64);
    pub const INT: Self = class!(UNSIGNED | SIGNED);
    pub const FLOAT: Self = class!(F16 | F32 | F64);
    pub const ANY_ELEMENT: Self = class!(BOOL | INT | FLOAT | BF16 | F8);
    pub const ANY_VECTOR: Self = class!(VECTOR | LENGTH_2 | LENGTH_3 | LENGTH_4 | LENGTH_8_OR_16);
    pub const SCALAR_OR_VECTOR: Self = class!(SCALAR | ANY_VECTOR);
    pub const COMPOSITE: Self = class!(ANY_VECTOR | ANY_ELEMENT | COOPERATIVE | MATRIX | ARRAY | STRUCT | TENSOR);
    pub const SPIRV: Self = Self::FOREIGN.complement();

    fn of_scalar(kind: &TypeKind) -> Self {
        match *kind {
            TypeKind::Int { width: 1, signedness: Signedness::Signless } => Self::BOOL,
            TypeKind::Int { width, signedness } => {
                let sign = if signedness == Signedness::Signed { Self::SIGNED } else { Self::empty() };
                sign | match width {
                    8 => Self::I8,
                    16 => Self::I16,
                    32 => Self::I32,
                    64 => Self::I64,
                    _ => Self::FOREIGN,
                }
            }
            TypeKind::Float(FloatKind::F16) => Self::F16,
            TypeKind::Float(FloatKind::F32) => Self::F32,
            TypeKind::Float(FloatKind::F64) => Self::F64,
            TypeKind::Float(FloatKind::BF16) => Self::BF16,
            TypeKind::Float(FloatKind::F8E4M3FN | FloatKind::F8E5M2) => Self::F8,
            _ => Self::FOREIGN,
        }
    }

    pub(crate) fn of(context: &Context, kind: &TypeKind) -> Self {
        match *kind {
            TypeKind::Int { .. } | TypeKind::Float(_) => Self::SCALAR | Self::of_scalar(kind),
            TypeKind::Vector { element, count } => {
                let length = match count {
                    2 => Self::LENGTH_2,
                    3 => Self::LENGTH_3,
                    4 => Self::LENGTH_4,
                    8 | 16 => Self::LENGTH_8_OR_16,
                    _ => Self::FOREIGN,
                };
                Self::VECTOR | length | Self::of_scalar(&context[element])
            }
            TypeKind::CooperativeMatrix { element, .. } => Self::COOPERATIVE | Self::of_scalar(&context[element]),
            TypeKind::Matrix { column, .. } => Self::MATRIX | Self::of_scalar(&context[context.scalar_of(column)]),
            TypeKind::Pointer { .. } => Self::POINTER,
            TypeKind::Array { .. } | TypeKind::RuntimeArray { .. } => Self::ARRAY,
            TypeKind::Struct(_) | TypeKind::Identified(_) => Self::STRUCT,
            TypeKind::Image(_) => Self::IMAGE,
            TypeKind::SampledImage(_) => Self::SAMPLED_IMAGE,
            TypeKind::Shaped { container: Container::ArmTensor, .. } => Self::TENSOR,
            TypeKind::Grammar { .. } => Self::GRAMMAR,
            TypeKind::None => Self::VOID,
            _ => Self::FOREIGN,
        }
    }
}

/// The types that a class allows, for a message: `a scalar or a vector of f16, f32 or f64`.
impl std::fmt::Display for TypeClass {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.contains(Self::SPIRV) {
            return out.write_str("a SPIR-V type");
        }
        let list = |names: &[(Self, &str)]| {
            let names: Vec<_> = names.iter().filter(|name| self.contains(name.0)).map(|name| name.1).collect();
            match names.split_last() {
                Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
                _ => names.concat(),
            }
        };
        let lengths = list(&[
            (Self::LENGTH_2, "2"),
            (Self::LENGTH_3, "3"),
            (Self::LENGTH_4, "4"),
            (Self::LENGTH_8_OR_16, "8"),
            (Self::LENGTH_8_OR_16, "16"),
        ]);
        out.write_str(&list(&[
            (Self::POINTER, "a pointer"),
            (Self::ARRAY, "an array"),
            (Self::STRUCT, "a struct"),
            (Self::IMAGE, "an image"),
            (Self::SAMPLED_IMAGE, "a sampled image"),
            (Self::TENSOR, "a tensor"),
            (Self::SCALAR, "a scalar"),
            (Self::VECTOR, &format!("a vector (length {lengths})")),
            (Self::MATRIX, "a matrix"),
            (Self::COOPERATIVE, "a cooperative matrix"),
        ]))?;
        if self.contains(Self::ANY_ELEMENT) || !self.intersects(Self::ANY_ELEMENT) {
            return Ok(());
        }
        let elements = list(&[
            (Self::BOOL, "i1"),
            (Self::I8, "i8"),
            (Self::I16, "i16"),
            (Self::I32, "i32"),
            (Self::I64, "i64"),
            (Self::F16, "f16"),
            (Self::BF16, "bf16"),
            (Self::F32, "f32"),
            (Self::F64, "f64"),
        ]);
        let is_unsigned = self.intersects(Self::UNSIGNED) && !self.contains(Self::SIGNED);
        write!(out, " of {}{elements}", if is_unsigned { "unsigned " } else { "" })
    }
}
