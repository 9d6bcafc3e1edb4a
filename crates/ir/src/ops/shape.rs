//! What a family of ops shares: operands, attributes and results, their types, and their syntax.

use crate::{Context, Record, Str, Type, TypeClass, TypeKind, names};
use spirula_grammar::lookup::starts_with;
use spirula_grammar::{EnumKind, Quantifier};

/// The attributes that may stand in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrClass {
    Any,
    Bool,
    I32,
    /// An `i32` that is a power of two.
    Alignment,
    String,
    Symbol,
    Type,
    Enum(EnumKind),
    Record(Record),
    Array,
    I32Array,
    SymbolArray,
    DictionaryArray,
    /// Dense integers.
    Dense,
}

/// How a type follows from another. The parser infers it so, and the verifier checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derivation {
    Same,
    Pointee,
    /// The scalar of a vector or a matrix.
    Scalar,
    /// `i1`, or a vector of as many.
    Boolean,
    /// The image in a sampled image.
    Image,
    /// This type, whatever the other is.
    Fixed(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Operand(TypeClass),
    Result(TypeClass),
    Attr(Str, AttrClass),
}

/// An operand, a result or an attribute of an op.
#[derive(Clone, Copy, Debug)]
pub struct Arg {
    pub name: &'static str,
    pub role: Role,
    pub quantifier: Quantifier,
    /// How its type follows from that of the arg at an index, which has no derivation itself.
    pub derived: Option<(Derivation, usize)>,
    /// It holds the parameters of the mask before it, and is no operand of the instruction by itself.
    pub is_parameter: bool,
    source: &'static str,
}

/// How an op is written.
///
/// In a format, text is printed as it stands, and spaces do not matter to the parser. The rest is:
/// - `$name`: the operands of that arg with `, ` between them, or the attribute. An enum is written
///   `<Name>`, an `i32` without its type, and a type attribute as the type.
/// - `"$name"`: an enum attribute as a string.
/// - `$*`: all operands.
/// - `type($name)`, `type($*)`: their types, with `, ` between them.
/// - `{}`: the attributes that the format does not mention, after a space; nothing if there are none.
/// - `(? … ?)`: a part that is there only if the first arg that it mentions is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// It has only the generic form.
    Generic,
    /// What follows the op's name.
    Format(&'static str),
    /// The parser and the printer have code for it.
    Custom,
}

const MAX_ARGS: usize = 8;

#[derive(Debug)]
pub struct Shape {
    args: [Arg; MAX_ARGS],
    arg_count: usize,
    pub syntax: Syntax,
    /// How many regions it has, a nested body included. `None` for any number.
    pub regions: Option<usize>,
    /// How many successors it has. `None` for any number.
    pub successors: Option<usize>,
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
            Self::Boolean => Some(match context[source] {
                TypeKind::Vector { count, .. } => context.vector_type(Type::I1, count),
                _ => Type::I1,
            }),
            Self::Image => match context[source] {
                TypeKind::SampledImage(image) => Some(image),
                _ => None,
            },
        }
    }
}

impl Arg {
    const fn new(name: &'static str, role: Role) -> Self {
        Self { name, role, quantifier: Quantifier::One, derived: None, is_parameter: false, source: "" }
    }

    pub const fn operand(name: &'static str, class: TypeClass) -> Self {
        Self::new(name, Role::Operand(class))
    }

    /// The result, which formats call `result`.
    pub const fn result(class: TypeClass) -> Self {
        Self::new("result", Role::Result(class))
    }

    pub const fn attr(name: &'static str, class: AttrClass) -> Self {
        Self::new(name, Role::Attr(names::name(name), class))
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

    pub const fn derived(self, derivation: Derivation, source: &'static str) -> Self {
        Self { derived: Some((derivation, 0)), source, ..self }
    }

    pub const fn same_as(self, source: &'static str) -> Self {
        self.derived(Derivation::Same, source)
    }

    pub const fn fixed(self, ty: Type) -> Self {
        self.derived(Derivation::Fixed(ty), self.name)
    }
}

impl Shape {
    /// Operands and attributes go in the order of the instruction's operands, and the result last.
    /// At most one operand is optional or repeated, and it is the last operand.
    pub const fn new(given: &[Arg], syntax: Syntax) -> Self {
        let mut args = [Arg::result(TypeClass::all()); MAX_ARGS];
        let mut index = 0;
        while index < given.len() {
            args[index] = given[index];
            if let Some((derivation, _)) = given[index].derived {
                let (wanted, mut source) = (given[index].source, 0);
                while given[source].name.len() != wanted.len() || !starts_with(given[source].name, wanted) {
                    source += 1;
                }
                args[index].derived = Some((derivation, source));
            }
            index += 1;
        }
        Self { args, arg_count: given.len(), syntax, regions: Some(0), successors: Some(0) }
    }

    pub const fn with_regions(self, regions: Option<usize>) -> Self {
        Self { regions, ..self }
    }

    pub const fn with_successors(self, successors: Option<usize>) -> Self {
        Self { successors, ..self }
    }

    #[inline]
    pub const fn args(&self) -> &[Arg] {
        self.args.split_at(self.arg_count).0
    }
}
