//! The types of the llvm dialect: how to make each, and how to take one apart.

use crate::define::{TypeDef, TypeName, definitions};
use crate::{Attr, Context, Signedness, Type, TypeKind};

definitions! {
    Llvm, TYPES: [TypeDef] as TypeName;
    LlvmVoid = TypeDef { mnemonic: "void" };
    /// Its address space.
    LlvmPointer = TypeDef { mnemonic: "ptr" };
    /// Its length and its element.
    LlvmArray = TypeDef { mnemonic: "array" };
    /// Whether it is packed, and then its members.
    LlvmStruct = TypeDef { mnemonic: "struct" };
    /// A builtin function type with no result for `void`, and whether it takes further arguments.
    LlvmFunction = TypeDef { mnemonic: "func" };
}

/// What a type is to LLVM.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form<'a> {
    /// With its width.
    Int(u32),
    Float(u32),
    Vector(Type, u32),
    /// With its address space.
    Pointer(u32),
    Array(Type, u64),
    /// Each member is a type attribute; [`Form::element`] gives the type.
    Struct {
        members: &'a [Attr],
        is_packed: bool,
    },
    Function(Signature<'a>),
    Void,
    /// A type that passes as text, and so may be any of LLVM's.
    Unknown,
    /// A type that LLVM lacks, such as `index` or `si32`.
    Foreign,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature<'a> {
    pub inputs: &'a [Type],
    /// One, or none for `void`.
    pub results: &'a [Type],
    pub is_variadic: bool,
}

impl<'a> Form<'a> {
    #[inline]
    pub fn of(context: &'a Context, ty: Type) -> Self {
        match context[ty] {
            TypeKind::Int { width, signedness: Signedness::Signless } => Self::Int(width),
            TypeKind::Float(kind) if kind.width() > 8 => Self::Float(kind.width()),
            TypeKind::Vector { element, count } if Self::of(context, element) != Self::Foreign => {
                Self::Vector(element, count)
            }
            TypeKind::Dialect(name, ref parameters) => Self::of_own(context, name, parameters).unwrap_or(Self::Foreign),
            TypeKind::Opaque(_) => Self::Unknown,
            _ => Self::Foreign,
        }
    }

    fn of_own(context: &'a Context, name: TypeName, parameters: &'a [Attr]) -> Option<Self> {
        Some(match (name, parameters) {
            (TypeName::LlvmVoid, []) => Self::Void,
            (TypeName::LlvmPointer, [space]) => Self::Pointer(space.as_u32()?),
            (TypeName::LlvmArray, &[count, element]) => Self::Array(element.as_type()?, context.int_bits(count)?),
            (TypeName::LlvmStruct, [is_packed, members @ ..]) => {
                Self::Struct { members, is_packed: is_packed.as_bool()? }
            }
            (TypeName::LlvmFunction, [plain, is_variadic]) => {
                let (inputs, results) = context.signature(plain.as_type()?)?;
                Self::Function(Signature { inputs, results, is_variadic: is_variadic.as_bool()? })
            }
            _ => return None,
        })
    }

    /// The form of a vector's components, or of any other type itself.
    #[inline]
    pub fn of_scalar(context: &'a Context, ty: Type) -> Self {
        match Self::of(context, ty) {
            Self::Vector(element, _) => Self::of(context, element),
            form => form,
        }
    }

    /// How many elements a vector, an array or a struct has; 0 for the rest.
    pub fn count(self) -> u64 {
        match self {
            Self::Vector(_, count) => count.into(),
            Self::Array(_, count) => count,
            Self::Struct { members, .. } => members.len() as u64,
            _ => 0,
        }
    }

    /// The type at an index. Only a struct's index is checked, because an address may lie past an array's end.
    pub fn element(self, index: u64) -> Option<Type> {
        match self {
            Self::Vector(element, _) | Self::Array(element, _) => Some(element),
            Self::Struct { members, .. } => members.get(usize::try_from(index).ok()?)?.as_type(),
            _ => None,
        }
    }

    /// Whether it is an array or a struct.
    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct { .. })
    }

    /// Whether a value can have this type.
    pub fn is_value(self) -> bool {
        !matches!(self, Self::Function(_) | Self::Void | Self::Foreign)
    }
}

impl<'a> Signature<'a> {
    /// The signature in a type attribute, such as a function's `function_type`.
    pub fn of(context: &'a Context, attr: Option<Attr>) -> Option<Self> {
        match Form::of(context, attr?.as_type()?) {
            Form::Function(signature) => Some(signature),
            _ => None,
        }
    }
}

/// The type of the part of an array or a struct at a position, which is a dense array of indices.
pub(super) fn part_at(context: &Context, aggregate: Type, position: Attr) -> Option<Type> {
    context.integers(position)?.try_fold(aggregate, |ty, index| {
        let (form, index) = (Form::of(context, ty), u64::try_from(index).ok()?);
        form.element(index).filter(|_| form.is_aggregate() && index < form.count())
    })
}

pub fn pointer_type(context: &Context, address_space: u32) -> Type {
    context.dialect_type(TypeName::LlvmPointer, &[Attr::i32(address_space)])
}

pub fn array_type(context: &Context, element: Type, count: u64) -> Type {
    context.dialect_type(TypeName::LlvmArray, &[context.scalar(Type::I64, count), Attr::of_type(element)])
}

pub fn struct_type(context: &Context, members: impl IntoIterator<Item = Type>, is_packed: bool) -> Type {
    let parameters = [Attr::bool(is_packed)].into_iter().chain(members.into_iter().map(Attr::of_type));
    context.dialect_type(TypeName::LlvmStruct, &parameters.collect::<Vec<_>>())
}

pub fn function_type(context: &Context, Signature { inputs, results, is_variadic }: Signature<'_>) -> Type {
    debug_assert!(results.len() <= 1);
    let plain = Attr::of_type(context.function_type(inputs, results));
    context.dialect_type(TypeName::LlvmFunction, &[plain, Attr::bool(is_variadic)])
}
