//! Types, constants and names in LLVM IR.

use crate::types::{Form, Types};
use spirula_ir::{Attr, AttrKind, Context, FloatKind, Record, Str, Type, TypeKind, grow_stack};

/// The layout that [`Types::extent`] follows.
pub const DATA_LAYOUT: &str = "target datalayout = \"e-i64:64\"\n";

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub context: &'a Context,
    pub types: &'a Types,
}

impl Syntax<'_> {
    pub fn ty(self, ty: Type) -> String {
        match (&*self.types.form(self.context, ty), &self.context[ty]) {
            (Form::Pointer(_), _) => "ptr".to_owned(),
            (Form::Vector(element, count), _) => format!("<{count} x {}>", self.ty(*element)),
            (Form::Array(element, count), _) => format!("[{count} x {}]", grow_stack(|| self.ty(*element))),
            (Form::Struct { members, is_packed }, _) => {
                braces(*is_packed, members.iter().map(|&member| grow_stack(|| self.ty(member))))
            }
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

    /// A constant that the lowering has spelled out, without its type.
    pub fn constant(self, value: Attr, ty: Type) -> String {
        let element = |index: u64| self.types.element(self.context, ty, index).0;
        match self.context.attr(value) {
            AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => self.scalar(ty, bits),
            AttrKind::Dense { data, .. } => {
                let (scalar, count) = (element(0), self.types.count(self.context, ty) as usize);
                let all = self.context.dense_bits(ty, data).cycle().take(count);
                format!("<{}>", list(all.map(|bits| format!("{} {}", self.ty(scalar), self.scalar(scalar, bits)))))
            }
            AttrKind::Array(items) => {
                // A part that repeats is worked out once.
                let (mut last, mut text) = (None, String::new());
                let parts = items.iter().zip(0..).map(|(&item, index)| {
                    let own = element(index);
                    if last.replace((item, own)) != last {
                        text = format!("{} {}", self.ty(own), grow_stack(|| self.constant(item, own)));
                    }
                    text.clone()
                });
                match *self.types.form(self.context, ty) {
                    Form::Struct { is_packed, .. } => braces(is_packed, parts),
                    _ => format!("[{}]", list(parts)),
                }
            }
            AttrKind::Symbol(name) => self.global(name, is_library_function(self.context.bytes(name))),
            AttrKind::Record(Record::Undef, _) => "undef".to_owned(),
            _ => "zeroinitializer".to_owned(),
        }
    }

    /// A global's name, quoted. LLVM allows no NUL in one and no empty one, keeps `llvm.` for itself, and reads a
    /// leading 1 as an order. Such a name, and one that `is_reserved`, goes behind `spirv.`.
    pub fn global(self, name: Str, is_reserved: bool) -> String {
        let bytes = self.context.bytes(name);
        let is_guarded = is_reserved
            || bytes.is_empty()
            || bytes.contains(&0)
            || [&b"llvm."[..], b"spirv.", b"\x01"].iter().any(|start| bytes.starts_with(start));
        let escaped = bytes.iter().map(|&byte| match byte {
            0 => "\\5C0".to_owned(),
            b'\\' if is_guarded => "\\5C\\5C".to_owned(),
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        });
        format!("@\"{}{}\"", if is_guarded { "spirv." } else { "" }, escaped.collect::<String>())
    }
}

/// Whether LLVM may turn the code that is written here into calls of a C function of this name.
pub fn is_library_function(name: &[u8]) -> bool {
    const MATH: &str = "acos asin atan atan2 ceil copysign cos cosh exp exp2 exp10 fabs floor fma fmax fmin fmod ldexp \
                        log log2 pow round roundeven sin sincos sinh sqrt tan tanh trunc";
    let is_math = |name: &[u8]| MATH.split(' ').any(|known| known.as_bytes() == name);
    matches!(name, b"memcpy" | b"memmove" | b"memset" | b"memcmp" | b"bcmp" | b"strlen")
        || is_math(name)
        || name.strip_suffix(b"f").is_some_and(is_math)
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn braces(is_packed: bool, items: impl Iterator<Item = String>) -> String {
    if is_packed { format!("<{{ {} }}>", list(items)) } else { format!("{{ {} }}", list(items)) }
}
