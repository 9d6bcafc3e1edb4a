//! Types and attributes, which hold each other. A handle opens one level at a time, through its `kind`.

use spirula_ir::grammar::EnumKind;
use spirula_ir::{self as inner, AttrKind, Container, Context, Length, Signedness};
use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($inner:ident, $to_string:ident),)*) => {$(
        $(#[$doc])*
        ///
        /// Within one module, equal ones have equal handles. With the feature `text` it displays as in a message: as the
        /// text has it, but cut short if it is very long.
        #[derive(Clone, Copy)]
        pub struct $name<'m> {
            context: &'m Context,
            id: inner::$inner,
        }

        impl<'m> $name<'m> {
            pub(super) fn new(context: &'m Context, id: inner::$inner) -> Self {
                Self { context, id }
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.context, other.context) && self.id == other.id
            }
        }

        impl Eq for $name<'_> {}

        impl Hash for $name<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.id, out)
            }
        }

        #[cfg(feature = "text")]
        impl fmt::Display for $name<'_> {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(&spirula_text::$to_string(self.context, self.id))
            }
        }
    )*};
}

handles! {
    /// The type of a value.
    Type(Type, type_to_string),
    /// A constant that belongs to an op: a number, a name, a decoration's value.
    Attribute(Attr, attr_to_string),
}

/// What a type is. Match its variants with `..`: they may gain fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum TypeKind<'m> {
    /// `i1`.
    Bool,
    /// An integer of `width` bits. `is_signed` is `None` for a signless one, such as `i32`.
    #[non_exhaustive]
    Int { width: u32, is_signed: Option<bool> },
    /// A float of `width` bits, whose `name` is `f32`, `bf16` or the like.
    #[non_exhaustive]
    Float { width: u32, name: &'static str },
    /// `count` scalars.
    #[non_exhaustive]
    Vector { element: Type<'m>, count: u32 },
    /// `count` columns, each a vector.
    #[non_exhaustive]
    Matrix { column: Type<'m>, count: u32 },
    /// `length` is `None` unless it is a plain 32-bit constant. `stride` is in bytes.
    #[non_exhaustive]
    Array { element: Type<'m>, length: Option<u32>, stride: Option<u32> },
    /// An array that is as long as its buffer. `stride` is in bytes.
    #[non_exhaustive]
    RuntimeArray { element: Type<'m>, stride: Option<u32> },
    /// Only an identified struct has a `name`. Such a struct may point at itself.
    #[non_exhaustive]
    Struct { name: Option<Cow<'m, str>>, members: Vec<Member<'m>> },
    /// `storage_class` is as the specification names it: `Function`, `StorageBuffer`.
    #[non_exhaustive]
    Pointer { pointee: Type<'m>, storage_class: String },
    /// The signature of a function or a graph.
    #[non_exhaustive]
    Function { inputs: Vec<Type<'m>>, results: Vec<Type<'m>> },
    /// A builtin or an ARM tensor. `None` is a rank or a size that is not known.
    #[non_exhaustive]
    Tensor { element: Type<'m>, shape: Option<Vec<Option<u64>>> },
    /// Any other type; display it to tell which. A later release may give it a variant of its own.
    Other,
}

/// A member of a struct.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member<'m> {
    /// Its type.
    pub ty: Type<'m>,
    /// In bytes, if the layout is explicit.
    pub offset: Option<u32>,
}

impl<'m> Type<'m> {
    /// What it is, and the types directly inside.
    pub fn kind(self) -> TypeKind<'m> {
        use inner::TypeKind as Inner;
        let context = self.context;
        let ty = |id| Self::new(context, id);
        let types = |ids: &[inner::Type]| ids.iter().copied().map(ty).collect();
        let given = |stride: u32| (stride != 0).then_some(stride);
        let members = || {
            let members = context.struct_body(self.id).into_iter().flat_map(|body| &body.members);
            members.map(|member| Member { ty: ty(member.ty), offset: member.offset }).collect()
        };
        match context[self.id] {
            _ if self.id == inner::Type::I1 => TypeKind::Bool,
            Inner::Int { width, signedness } => {
                let is_signed = (signedness != Signedness::Signless).then_some(signedness == Signedness::Signed);
                TypeKind::Int { width, is_signed }
            }
            Inner::Float(kind) => TypeKind::Float { width: kind.width(), name: kind.name() },
            Inner::Vector { element, count } => TypeKind::Vector { element: ty(element), count },
            Inner::Matrix { column, count } => TypeKind::Matrix { column: ty(column), count },
            Inner::Array { element, length, stride, .. } => {
                let length = if let Length::Fixed(length) = length { Some(length) } else { None };
                TypeKind::Array { element: ty(element), length, stride: given(stride) }
            }
            Inner::RuntimeArray { element, stride, .. } => {
                TypeKind::RuntimeArray { element: ty(element), stride: given(stride) }
            }
            Inner::Struct(_) => TypeKind::Struct { name: None, members: members() },
            Inner::Identified(name) => TypeKind::Struct { name: Some(context.text(name)), members: members() },
            Inner::Pointer { pointee, storage, .. } => {
                TypeKind::Pointer { pointee: ty(pointee), storage_class: EnumKind::StorageClass.describe(storage) }
            }
            Inner::Function { ref inputs, ref results } | Inner::Graph { ref inputs, ref results } => {
                TypeKind::Function { inputs: types(inputs), results: types(results) }
            }
            Inner::Shaped { container: Container::Tensor | Container::ArmTensor, element, ref shape, .. } => {
                let shape = shape.as_ref().map(|sizes| sizes.iter().map(|&size| size.try_into().ok()).collect());
                TypeKind::Tensor { element: ty(element), shape }
            }
            _ => TypeKind::Other,
        }
    }
}

/// What an attribute is. Match its variants with `..`: they may gain fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum AttributeKind<'m> {
    /// It has no value, as a decoration without parameters has none.
    Unit,
    /// `true` or `false`.
    Bool(bool),
    /// An integer. The `bits` above its type's width are zero.
    #[non_exhaustive]
    Int { ty: Type<'m>, bits: u64 },
    /// A float, whose `bits` are in its type's format.
    #[non_exhaustive]
    Float { ty: Type<'m>, bits: u64 },
    /// A string, which need not be UTF-8.
    String(&'m [u8]),
    /// A reference to a symbol, without the `@`. See [`Symbols`](super::Symbols).
    Symbol(Cow<'m, str>),
    /// A type.
    Type(Type<'m>),
    /// An enumerant or a mask of SPIR-V, with the `name` and the `value` that the specification gives it.
    #[non_exhaustive]
    Enumerant { kind: &'static str, name: String, value: u32 },
    /// A list.
    Array(Vec<Attribute<'m>>),
    /// Attributes by name, in the order of the names.
    Dictionary(Vec<(Cow<'m, str>, Attribute<'m>)>),
    /// The little-endian elements of a vector or a tensor. If they are all the same, `data` holds only one.
    #[non_exhaustive]
    Dense { ty: Type<'m>, data: &'m [u8] },
    /// The little-endian elements of an `array<…>`.
    #[non_exhaustive]
    DenseArray { element: Type<'m>, data: &'m [u8] },
    /// Any other attribute; display it to tell which. A later release may give it a variant of its own.
    Other,
}

impl<'m> Attribute<'m> {
    /// What it is, and the attributes directly inside.
    pub fn kind(self) -> AttributeKind<'m> {
        let context = self.context;
        let (type_of, attribute) = (|id| Type::new(context, id), |id| Self::new(context, id));
        match context.attr(self.id) {
            AttrKind::Unit => AttributeKind::Unit,
            AttrKind::Int { ty: inner::Type::I1, bits } => AttributeKind::Bool(bits != 0),
            AttrKind::Int { ty, bits } => AttributeKind::Int { ty: type_of(ty), bits },
            AttrKind::Float { ty, bits } => AttributeKind::Float { ty: type_of(ty), bits },
            AttrKind::String(text) => AttributeKind::String(context.bytes(text)),
            AttrKind::Symbol(name) => AttributeKind::Symbol(context.text(name)),
            AttrKind::Type(ty) => AttributeKind::Type(type_of(ty)),
            AttrKind::Enum(kind, value) => {
                AttributeKind::Enumerant { kind: kind.info().name, name: kind.describe(value), value }
            }
            AttrKind::Array(items) => AttributeKind::Array(items.iter().copied().map(attribute).collect()),
            AttrKind::Dictionary(entries) => AttributeKind::Dictionary(
                entries.iter().map(|entry| (context.text(entry.name), attribute(entry.value))).collect(),
            ),
            AttrKind::Dense { ty, data } => AttributeKind::Dense { ty: type_of(ty), data },
            AttrKind::DenseArray { element, data } => AttributeKind::DenseArray { element: type_of(element), data },
            _ => AttributeKind::Other,
        }
    }

    /// The value of an integer. A signless one counts as signed.
    pub fn as_integer(self) -> Option<i64> {
        self.context.int_value(self.id)
    }
}
