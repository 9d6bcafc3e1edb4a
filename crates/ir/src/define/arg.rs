//! One operand, result or attribute of an op: what it may be, how often it occurs, and where its type comes from.

use super::{Enumeration, Record, TypeTest};
use crate::{Attr, Context, Str, Type, TypeClass, TypeKind, names};
use spirula_grammar::packed::ShortText;
use spirula_grammar::{EnumKind, Quantifier};

/// A set of types that no [`TypeClass`] describes.
#[derive(Debug)]
pub struct TypeTestDef {
    /// Completes "must be …".
    pub description: &'static str,
    pub holds: fn(&Context, Type) -> bool,
}

/// A set of attributes that no other [`AttrClass`] describes.
#[derive(Debug)]
pub struct AttrTest {
    /// Completes "must be …".
    pub description: &'static str,
    pub holds: fn(&Context, Attr) -> bool,
}

/// The attributes that may stand in one place.
#[derive(Clone, Copy, Debug)]
pub enum AttrClass {
    Any,
    /// A flag, which is either there or not.
    Unit,
    Bool,
    I32,
    I64,
    Index,
    /// An `i32` that is a power of two.
    Alignment,
    String,
    Symbol,
    Type,
    /// An enumerant of the SPIR-V grammar.
    Enum(EnumKind),
    /// A case of another dialect's enum.
    Case(Enumeration),
    Record(Record),
    Array,
    I32Array,
    SymbolArray,
    DictionaryArray,
    /// Dense integers.
    Dense,
    /// `array<i32: …>` or its like, with elements of this type.
    DenseArray(Type),
    Test(&'static AttrTest),
}

/// How a type follows from another. The parser infers it so, and the verifier checks it.
#[derive(Clone, Copy, Debug)]
pub enum Derivation {
    Same,
    Pointee,
    /// The scalar of a vector, a matrix or a shaped type.
    Scalar,
    /// `i1`, or a vector or a tensor of as many.
    Boolean,
    /// This type, whatever the other is.
    Fixed(Type),
    /// What a function gives. `None` says that nothing follows from such a type.
    By(fn(&Context, Type) -> Option<Type>),
}

#[derive(Clone, Copy, Debug)]
pub enum Role {
    Operand(TypeClass),
    Result(TypeClass),
    Attr(Str, AttrClass),
}

pub type ArgName = ShortText<23>;

/// A group of operands, a group of results, or an attribute of an op.
#[derive(Clone, Copy, Debug)]
pub struct Arg {
    pub name: ArgName,
    pub role: Role,
    pub quantifier: Quantifier,
    /// How the type of each of its values follows from that of the first value of the arg at an index.
    pub derived: Option<(Derivation, usize)>,
    /// What its types must pass beside their class.
    pub test: Option<TypeTest>,
    /// The value of an attribute that an op does not hold. An op never holds this value: only the generic form shows it.
    pub default: Option<Attr>,
    /// An op may hold the default or not, as its text did. Only the generic form shows the difference.
    pub is_quiet: bool,
    /// It holds the parameters of the mask before it, and is no operand of the SPIR-V instruction by itself.
    pub is_parameter: bool,
    /// The name of the arg that `derived` refers to, until the shape has looked it up.
    pub(super) source: ArgName,
}

impl Derivation {
    /// `None` if `source` is not the kind of type that this derives from.
    #[inline]
    pub fn apply(self, context: &Context, source: Type) -> Option<Type> {
        match self {
            Self::Same => Some(source),
            Self::Fixed(ty) => Some(ty),
            Self::Pointee => Some(context.pointee(source)?.0),
            Self::Scalar => Some(context.scalar_of(source)),
            Self::Boolean => Some(context.with_scalar(source, Type::I1)),
            Self::By(derive) => derive(context, source),
        }
    }

    /// Whether `ty` is what follows from `source`.
    #[inline]
    pub fn gives(self, context: &Context, source: Type, ty: Type) -> bool {
        match (self, source == ty) {
            (Self::Same, is_same) => is_same,
            // Making the vector type would take the lock of the type table.
            (Self::Boolean, _) if let TypeKind::Vector { count, .. } = context[source] => {
                context[ty] == TypeKind::Vector { element: Type::I1, count }
            }
            _ => self.apply(context, source) == Some(ty),
        }
    }
}

const fn arg(name: &'static str, role: Role) -> Arg {
    let quantifier = Quantifier::One;
    Arg {
        name: ArgName::new(name),
        role,
        quantifier,
        derived: None,
        test: None,
        default: None,
        is_quiet: false,
        is_parameter: false,
        source: ArgName::new(""),
    }
}

pub const fn operand(name: &'static str, class: TypeClass) -> Arg {
    arg(name, Role::Operand(class))
}

/// A result. Formats call the first `result`, and any by the name that it is [`Arg::named`].
pub const fn result(class: TypeClass) -> Arg {
    arg("result", Role::Result(class))
}

/// An attribute. Its name must be in a list of `attribute_names!`.
pub const fn attr(name: &'static str, class: AttrClass) -> Arg {
    arg(name, Role::Attr(names::name(name), class))
}

/// An attribute that is a case of an enum.
pub const fn case(name: &'static str, enumeration: Enumeration) -> Arg {
    attr(name, AttrClass::Case(enumeration))
}

/// An attribute that says something by being there.
pub const fn flag(name: &'static str) -> Arg {
    attr(name, AttrClass::Unit).optional()
}

impl Arg {
    pub const fn named(self, name: &'static str) -> Self {
        Self { name: ArgName::new(name), ..self }
    }

    pub const fn optional(self) -> Self {
        Self { quantifier: Quantifier::Optional, ..self }
    }

    pub const fn many(self) -> Self {
        Self { quantifier: Quantifier::Many, ..self }
    }

    pub const fn parameter(self) -> Self {
        Self { is_parameter: true, ..self }
    }

    pub const fn passing(self, test: TypeTest) -> Self {
        Self { test: Some(test), ..self }
    }

    pub const fn defaulting(self, default: Attr) -> Self {
        Self { default: Some(default), ..self.optional() }
    }

    pub const fn quietly_defaulting(self, default: Attr) -> Self {
        Self { is_quiet: true, ..self.defaulting(default) }
    }

    pub const fn derived(self, derivation: Derivation, source: &str) -> Self {
        Self { derived: Some((derivation, 0)), source: ArgName::new(source), ..self }
    }

    pub const fn same_as(self, source: &'static str) -> Self {
        self.derived(Derivation::Same, source)
    }

    pub const fn fixed(self, ty: Type) -> Self {
        self.derived(Derivation::Fixed(ty), self.name.text())
    }

    #[inline]
    pub const fn is_operand(&self) -> bool {
        matches!(self.role, Role::Operand(_))
    }

    /// Whether it may occur another number of times than once.
    #[inline]
    pub const fn is_variable(&self) -> bool {
        !matches!(self.quantifier, Quantifier::One)
    }
}
