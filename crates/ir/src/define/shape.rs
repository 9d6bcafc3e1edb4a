//! What a family of ops shares: operands, attributes, results, regions and successors, and their syntax.
//!
//! An op keeps its operands in one list, and its shape divides that list into groups. With one optional or repeated
//! group, the length of the list tells the size of that group. With more, the op holds the size of every group in the
//! attribute `operandSegmentSizes`, as in MLIR.

use super::outline::Outline;
use super::{Arg, OpKind, Role};
use crate::{AttrKind, Context, NamedAttr, Type, names};
use smallvec::SmallVec;
use spirula_grammar::Quantifier;
use spirula_grammar::lookup::starts_with;
use spirula_grammar::packed::{Few, ShortText};

const LONGEST_FORMAT: usize = 191;

/// How an op is written.
///
/// In a format, text is printed as it stands, and spaces do not matter to the parser. The rest is:
/// - `$name`: the operands of that group with `, ` between them, or the attribute. An enum is written `<Name>` or as
///   its [`Spelling`](super::Spelling) says, an integer without its type, a dense array as `[1, 2]`, a type attribute
///   as the type, and a flag as nothing.
/// - `"$name"`: an enum attribute as a string.
/// - `@$name`: a string attribute as a symbol.
/// - `$*`: all operands. The shape may have one variable group, which is the last.
/// - `type($name)`, `type($*)`: their types, with `, ` between them.
/// - `mixed($operands $numbers)`: a dense array in which an operand stands for each [`Type::DYNAMIC`]: `1, %a, 3`.
/// - `signature($*)`: the types of all operands and results, as `(inputs) -> results`.
/// - `successor(0)`: that successor, with its arguments.
/// - `region(0)`: that region.
/// - `{}`: the attributes that the format does not mention, after a space; nothing if there are none.
/// - `attributes {}`: the same, after that word.
/// - `(? … ?)`: a part that is there only if the first attribute that it mentions outside of inner parts is, or
///   else the first group. It starts with text, with operands, or with a bare case of an enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// It has only the generic form.
    Generic,
    /// What follows the op's name.
    Format(ShortText<LONGEST_FORMAT>),
    /// Its dialect has code to read and print it.
    Custom,
}

/// Gives the types of an op's results from those of its operands and from its attributes, which have been checked
/// against nothing yet. `None` says that no results follow from them.
pub type InferResults = fn(&Context, &[Type], &[NamedAttr]) -> Option<SmallVec<[Type; 2]>>;

/// It holds its names and lists in place, because [pointers slow the start](spirula_grammar::packed).
#[derive(Debug)]
pub struct Shape<Args: ?Sized = [Arg]> {
    pub syntax: Syntax,
    /// How many regions it has, a nested body included. `None` for any number.
    pub regions: Option<usize>,
    /// How many successors it has. `None` for any number.
    pub successors: Option<usize>,
    /// The ops that may hold it directly. Empty for any.
    pub parents: Few<OpKind, 8>,
    /// For results whose types take more than one [`Derivation`](super::Derivation) to tell.
    pub infer_results: Option<InferResults>,
    /// How many groups of operands have exactly one, and how many are optional or repeated.
    pub fixed_operands: u8,
    pub variable_groups: u8,
    pub has_defaults: bool,
    pub(crate) outline: Option<Outline>,
    args: Args,
}

/// A shape while it is being built. A reference to it is a `&Shape`.
pub type ShapeOf<const ARGS: usize> = Shape<[Arg; ARGS]>;

pub const fn format<const ARGS: usize>(args: &[Arg; ARGS], text: &'static str) -> ShapeOf<ARGS> {
    Shape::new(*args, Syntax::Format(ShortText::new(text)))
}

pub const fn custom<const ARGS: usize>(args: &[Arg; ARGS]) -> ShapeOf<ARGS> {
    Shape::new(*args, Syntax::Custom)
}

pub const fn generic<const ARGS: usize>(args: &[Arg; ARGS]) -> ShapeOf<ARGS> {
    Shape::new(*args, Syntax::Generic)
}

impl<const ARGS: usize> ShapeOf<ARGS> {
    /// The operands and attributes of a SPIR-V op go in the order of its instruction's operands.
    const fn new(mut args: [Arg; ARGS], syntax: Syntax) -> Self {
        let (mut fixed_operands, mut variable_groups, mut has_defaults, mut has_variable_results) =
            (0, 0, false, false);
        let mut index = 0;
        while index < ARGS {
            let arg = args[index];
            if let Some((derivation, _)) = arg.derived {
                let mut source = 0;
                let wanted = arg.source.text();
                while args[source].name.bytes().len() != wanted.len() || !starts_with(args[source].name.text(), wanted)
                {
                    source += 1;
                }
                args[index].derived = Some((derivation, source));
            }
            match arg.role {
                Role::Operand(_) if arg.is_variable() => variable_groups += 1,
                Role::Operand(_) => fixed_operands += 1,
                Role::Result(_) => {
                    assert!(!has_variable_results, "only the last group of results may be optional or repeated");
                    has_variable_results = arg.is_variable();
                }
                Role::Attr(..) => has_defaults |= arg.default.is_some(),
            }
            index += 1;
        }
        let (regions, successors, parents, infer_results) = (Some(0), Some(0), Few::new(&[], OpKind(0)), None);
        Self {
            syntax,
            regions,
            successors,
            parents,
            infer_results,
            fixed_operands,
            variable_groups,
            has_defaults,
            outline: Outline::of(&args),
            args,
        }
    }

    pub const fn with_regions(self, regions: Option<usize>) -> Self {
        Self { regions, ..self }
    }

    pub const fn with_successors(self, successors: Option<usize>) -> Self {
        Self { successors, ..self }
    }

    pub const fn inside(self, parents: &[OpKind]) -> Self {
        Self { parents: Few::new(parents, OpKind(0)), ..self }
    }

    pub const fn inferring(self, infer_results: InferResults) -> Self {
        Self { infer_results: Some(infer_results), ..self }
    }
}

impl Shape {
    #[inline]
    pub const fn args(&self) -> &[Arg] {
        &self.args
    }

    pub fn operand_groups(&self) -> impl Iterator<Item = &Arg> + Clone {
        self.args.iter().filter(|arg| arg.is_operand())
    }

    /// Whether its ops hold `operandSegmentSizes`.
    #[inline]
    pub const fn has_segments(&self) -> bool {
        self.variable_groups > 1
    }

    /// The size of each group of operands, in an op with these attributes and `total` operands of its own. `None` if
    /// the groups cannot have so many.
    pub fn group_sizes(&self, context: &Context, attrs: &[NamedAttr], total: usize) -> Option<SmallVec<[usize; 8]>> {
        let sizes: SmallVec<[usize; 8]> = if self.has_segments() {
            match context.attr(NamedAttr::find(attrs, names::OPERAND_SEGMENT_SIZES)?) {
                AttrKind::DenseArray { element: Type::I32, data } => {
                    context.dense_bits(Type::I32, data).map(|size| size as usize).collect()
                }
                _ => return None,
            }
        } else {
            let rest = total.checked_sub(self.fixed_operands.into())?;
            self.operand_groups().map(|group| if group.is_variable() { rest } else { 1 }).collect()
        };
        let fits = |(group, &size): (&Arg, &usize)| match group.quantifier {
            Quantifier::One => size == 1,
            Quantifier::Optional => size <= 1,
            Quantifier::Many => true,
        };
        let is_whole = sizes.len() == self.operand_groups().count() && sizes.iter().sum::<usize>() == total;
        (is_whole && self.operand_groups().zip(&sizes).all(fits)).then_some(sizes)
    }

    /// The arg of an attribute.
    pub fn arg_of(&self, name: crate::Str) -> Option<&Arg> {
        self.args.iter().find(|arg| matches!(arg.role, Role::Attr(own, _) if own == name))
    }
}

impl Context {
    /// The attribute `operandSegmentSizes`, for an op whose groups of operands have these sizes.
    pub fn segment_sizes(&self, sizes: impl IntoIterator<Item = usize>) -> NamedAttr {
        let sizes = sizes.into_iter().map(|size| size as i64);
        NamedAttr::new(names::OPERAND_SEGMENT_SIZES, self.integer_array(Type::I32, sizes))
    }
}
