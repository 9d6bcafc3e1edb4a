//! The names that `import --aliases` gives to types, so that a reader can tell what each is:
//!
//! ```text
//! !Light = !spirv.struct<Light, (vector<4xf32> [0], f32 [16])>
//! !Light_x8 = !spirv.array<8 x !Light, stride=32>
//! !Light_Uniform = !spirv.ptr<!Light, Uniform>
//! ```

use super::type_to_string;
use spirula_grammar::EnumKind;
use spirula_ir::{Context, Length, Map, Set, Type, TypeKind, names};

/// Each use of a type repeats its name, so the part that names what it holds is cut to this length.
const LONGEST_STEM: usize = 32;

#[derive(Default)]
pub struct AliasNames {
    of_types: Map<Type, String>,
    taken: Set<String>,
    /// For each name that was wanted more than once, the last number that made it unique.
    numbers: Map<String, usize>,
}

pub fn deserves_name(context: &Context, ty: Type) -> bool {
    use TypeKind::*;
    matches!(
        context[ty],
        Identified(_)
            | Struct(_)
            | Pointer { .. }
            | Array { .. }
            | RuntimeArray { .. }
            | Image(_)
            | SampledImage(_)
            | Vector { .. }
            | Matrix { .. }
            | CooperativeMatrix { .. }
    )
}

/// Some text as a part of a name. A dot would make it the type of a dialect.
fn as_word(text: &[u8]) -> String {
    let letter = |&byte: &u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
    let word: String = text.iter().take(LONGEST_STEM).map(letter).collect();
    if word.starts_with(|first: char| !first.is_ascii_digit()) { word } else { format!("_{word}") }
}

impl AliasNames {
    fn stem(&self, context: &Context, ty: Type) -> String {
        match (self.of_types.get(&ty), &context[ty]) {
            (Some(name), _) => as_word(name.as_bytes()),
            (_, &TypeKind::Vector { element, count }) => format!("v{count}{}", self.stem(context, element)),
            (_, &TypeKind::Identified(name)) => as_word(context.bytes(name)),
            (_, TypeKind::Int { .. } | TypeKind::Float(_)) => type_to_string(context, ty),
            (_, &TypeKind::Grammar { opcode, .. }) if let Some(found) = spirula_grammar::Instruction::core(opcode) => {
                found.name().trim_start_matches("Type").into()
            }
            _ => "type".into(),
        }
    }

    fn wanted(&self, context: &Context, ty: Type) -> String {
        let stem = |ty| self.stem(context, ty);
        match context[ty] {
            TypeKind::Identified(name) if !names::is_made_up(context.bytes(name)) => stem(ty),
            TypeKind::Identified(_) | TypeKind::Struct(_) => "struct".into(),
            TypeKind::Pointer { pointee, storage, .. } => {
                format!("{}_{}", stem(pointee), as_word(EnumKind::StorageClass.describe(storage).as_bytes()))
            }
            TypeKind::Array { element, length: Length::Fixed(length), .. } => format!("{}_x{length}", stem(element)),
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => {
                format!("{}_array", stem(element))
            }
            TypeKind::Matrix { column, count } => format!("mat{count}{}", stem(column)),
            TypeKind::CooperativeMatrix { element, rows, columns, .. } => {
                format!("coop{rows}x{columns}{}", stem(element))
            }
            TypeKind::Image(image) => {
                format!("image{}", EnumKind::Dim.describe(image.dim).trim_start_matches("Dim"))
            }
            TypeKind::SampledImage(image) => format!("sampled_{}", stem(image)),
            _ => stem(ty),
        }
    }

    /// A name that no other type has, with its `!`. The parts of the type must have been named before it.
    pub fn name(&mut self, context: &Context, ty: Type) -> String {
        let wanted = self.wanted(context, ty);
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(wanted.clone()).or_default();
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.of_types.insert(ty, name.clone());
        format!("!{name}")
    }
}
