//! LLVM's types, and how they lie in memory.
//!
//! Integers, floats and vectors are the IR's own. Pointers, arrays and structs are opaque to the IR, which
//! knows only how they are printed; this table knows what they are.

use spirula_ir::{Context, Map, Type, TypeKind};

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Scalar,
    Vector(Type, u32),
    /// With its address space.
    Pointer(u32),
    Array(Type, u64),
    Struct {
        members: Box<[Type]>,
        is_packed: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Extent {
    /// With the padding that an array puts after it.
    pub size: u64,
    pub alignment: u64,
    /// How many scalars it holds. A pointer counts as two.
    pub leaves: u64,
    /// The same, but that an empty struct or array counts as one: it too takes work to copy.
    pub parts: u64,
}

const POINTER: Extent = Extent { size: 8, alignment: 8, leaves: 2, parts: 2 };

struct Entry {
    form: Form,
    extent: Extent,
    offsets: Box<[u64]>,
}

#[derive(Default)]
pub struct Types(Map<Type, Entry>);

impl Types {
    fn nested_text(&self, context: &Context, ty: Type) -> String {
        match context[ty] {
            TypeKind::Opaque(text) => context.text(text).trim_start_matches("!llvm.").to_owned(),
            TypeKind::Vector { element, count } => format!("vector<{count}x{}>", self.nested_text(context, element)),
            TypeKind::Float(kind) => format!("{kind:?}").to_lowercase(),
            _ => format!("i{}", context.bit_width(ty).unwrap_or(0)),
        }
    }

    /// The type for a pointer, an array or a struct.
    pub fn intern(&mut self, context: &Context, form: Form) -> Type {
        let mut offsets = Vec::new();
        let (text, extent) = match &form {
            Form::Array(element, count) => {
                let inner = self.extent(context, *element);
                let extent = Extent {
                    size: inner.size.saturating_mul(*count),
                    leaves: inner.leaves.saturating_mul(*count),
                    parts: inner.parts.saturating_mul(*count).max(1),
                    ..inner
                };
                (format!("array<{count} x {}>", self.nested_text(context, *element)), extent)
            }
            Form::Struct { members, is_packed } => {
                let mut extent = Extent { size: 0, alignment: 1, leaves: 0, parts: members.is_empty().into() };
                for member in members.iter().map(|&member| self.extent(context, member)) {
                    let alignment = if *is_packed { 1 } else { member.alignment };
                    offsets.push(extent.size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX));
                    extent.size = offsets[offsets.len() - 1].saturating_add(member.size);
                    extent.alignment = extent.alignment.max(alignment);
                    extent.leaves = extent.leaves.saturating_add(member.leaves);
                    extent.parts = extent.parts.saturating_add(member.parts);
                }
                extent.size = extent.size.checked_next_multiple_of(extent.alignment).unwrap_or(u64::MAX);
                let members: Vec<String> = members.iter().map(|&member| self.nested_text(context, member)).collect();
                (format!("struct<{}({})>", if *is_packed { "packed " } else { "" }, members.join(", ")), extent)
            }
            Form::Pointer(space @ 1..) => (format!("ptr<{space}>"), POINTER),
            _ => ("ptr".to_owned(), POINTER),
        };
        let ty = context.intern_type(TypeKind::Opaque(context.string(format!("!llvm.{text}"))));
        self.0.insert(ty, Entry { form, extent, offsets: offsets.into() });
        ty
    }

    /// How long a type is when it is printed.
    pub fn text_length(context: &Context, ty: Type) -> usize {
        match context[ty] {
            TypeKind::Opaque(text) => context.bytes(text).len(),
            _ => 16,
        }
    }

    pub fn form(&self, context: &Context, ty: Type) -> std::borrow::Cow<'_, Form> {
        match (self.0.get(&ty), &context[ty]) {
            (Some(entry), _) => std::borrow::Cow::Borrowed(&entry.form),
            (_, &TypeKind::Vector { element, count }) => std::borrow::Cow::Owned(Form::Vector(element, count)),
            _ => std::borrow::Cow::Owned(Form::Scalar),
        }
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.0.get(&ty), Some(Entry { form: Form::Pointer(_), .. }))
    }

    /// As on the 64-bit targets that LLVM has.
    pub fn extent(&self, context: &Context, ty: Type) -> Extent {
        self.0.get(&ty).map(|entry| entry.extent).unwrap_or_else(|| {
            let leaves = context.element_count(ty).unwrap_or(1);
            let size = (context.element_bytes(context.scalar_of(ty)) as u64 * leaves).next_power_of_two();
            Extent { size, alignment: size, leaves, parts: leaves }
        })
    }

    /// How many elements a vector, an array or a struct has.
    pub fn count(&self, context: &Context, ty: Type) -> u64 {
        match &*self.form(context, ty) {
            Form::Scalar | Form::Pointer(_) => 0,
            Form::Vector(_, count) => (*count).into(),
            Form::Array(_, count) => *count,
            Form::Struct { members, .. } => members.len() as u64,
        }
    }

    /// The type of an element, and its offset. A scalar is its own element.
    pub fn element(&self, context: &Context, ty: Type, index: u64) -> (Type, u64) {
        match &*self.form(context, ty) {
            Form::Vector(element, _) | Form::Array(element, _) => {
                (*element, self.extent(context, *element).size.wrapping_mul(index))
            }
            Form::Struct { members, .. } if index < members.len() as u64 => {
                (members[index as usize], self.0[&ty].offsets[index as usize])
            }
            _ => (ty, 0),
        }
    }
}
