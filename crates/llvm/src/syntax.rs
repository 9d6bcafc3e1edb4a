//! Scalars and vectors in LLVM IR: their types and their constants.

use spirula_ir::llvm::Form;
use spirula_ir::{Context, FloatKind, Type, TypeKind};

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub context: &'a Context,
}

impl Syntax<'_> {
    /// An integer, a float, a pointer, or a vector of one of them.
    pub fn ty(self, ty: Type) -> String {
        match (Form::of(self.context, ty), &self.context[ty]) {
            (Form::Pointer(space), _) => format!("ptr{}", address_space(space)),
            (Form::Vector(element, count), _) => format!("<{count} x {}>", self.ty(element)),
            (_, TypeKind::Float(FloatKind::F16)) => "half".to_owned(),
            (_, TypeKind::Float(FloatKind::BF16)) => "bfloat".to_owned(),
            (_, TypeKind::Float(FloatKind::F32)) => "float".to_owned(),
            (_, TypeKind::Float(_)) => "double".to_owned(),
            _ => self.suffix(ty),
        }
    }

    /// A scalar or a vector type in the name of an intrinsic.
    pub fn suffix(self, ty: Type) -> String {
        match self.context[ty] {
            TypeKind::Vector { element, count } => format!("v{count}{}", self.suffix(element)),
            TypeKind::Float(kind) => format!("{kind:?}").to_lowercase(),
            _ if let Form::Pointer(space) = Form::of(self.context, ty) => format!("p{space}"),
            _ => format!("i{}", self.context.bit_width(ty).unwrap_or(0)),
        }
    }

    /// A scalar constant, without its type.
    pub fn scalar(self, ty: Type, bits: u64) -> String {
        match self.context[ty] {
            TypeKind::Float(FloatKind::F16) => format!("0xH{bits:04X}"),
            TypeKind::Float(FloatKind::BF16) => format!("0xR{bits:04X}"),
            // A float is written as the double of equal value. Converting a NaN could change its payload.
            TypeKind::Float(FloatKind::F32) if f32::from_bits(bits as u32).is_nan() => {
                format!("0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
            }
            TypeKind::Float(FloatKind::F32) => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
            TypeKind::Float(_) => format!("0x{bits:016X}"),
            TypeKind::Int { width: 1, .. } => (bits != 0).to_string(),
            _ => self.context.int_value(self.context.scalar(ty, bits)).unwrap_or(0).to_string(),
        }
    }
}

/// ` addrspace(3)`, or nothing for the default.
pub fn address_space(space: u32) -> String {
    if space == 0 { String::new() } else { format!(" addrspace({space})") }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
