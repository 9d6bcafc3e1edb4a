//! What a dialect can ask of the printer.

use crate::builtin::affine::AffineMap;
use crate::define::Enumeration;
use crate::{Attr, Block, NamedAttr, Op, OpKind, Region, Str, Type, Value};
use spirula_grammar::EnumKind;

/// The release of MLIR whose text is printed. That of either is always read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MlirVersion {
    /// MLIR 22. An op that it lacks is printed in generic form.
    #[default]
    V22,
    /// MLIR 24, which has more ops, and spells a few in another way.
    V24,
}

/// What the syntax of an op leaves out of its region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RegionStyle {
    /// The op's syntax has named the arguments of the first block, or there are none.
    pub hides_arguments: bool,
    /// The op's reader adds the terminator of each block again.
    pub hides_terminators: bool,
}

impl RegionStyle {
    pub const IN_FULL: Self = Self { hides_arguments: false, hides_terminators: false };
    pub const WITHOUT_ARGUMENTS: Self = Self { hides_arguments: true, hides_terminators: false };
}

/// A printer. Each method appends text and gives the printer back, so that calls can be chained. Ops, values and
/// blocks are those of the body that is being printed. The text of an op without regions is used again for the next of its
/// kind with the same types and attributes, so only a form of MLIR 24 may depend on more.
pub trait Writer: Sized {
    /// Whether the text is for people to keep and edit, and so need not repeat a quirk of MLIR's that loses something.
    fn is_lossless(&self) -> bool;
    /// Whether the text is to be MLIR 24's.
    fn is_mlir24(&self) -> bool;

    // Tokens

    fn put(&mut self, text: &str) -> &mut Self;
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self;
    /// The indentation of the op that is being printed.
    fn start_line(&mut self) -> &mut Self;
    /// A string in quotes, with escapes.
    fn string(&mut self, text: Str) -> &mut Self;
    /// A word as it is, and any other name in quotes.
    fn name(&mut self, name: Str) -> &mut Self;
    /// An integer without its type.
    fn integer(&mut self, ty: Type, bits: u64) -> &mut Self;
    /// A value of an enum of the SPIR-V grammar: `Name`, and for a mask also `Name|Name`. What has no name is a number.
    fn enumerant(&mut self, kind: EnumKind, value: u32) -> &mut Self;
    /// A case of a dialect's enum, bare.
    fn case(&mut self, enumeration: Enumeration, value: u32) -> &mut Self;

    // Types and attributes

    fn ty(&mut self, ty: Type) -> &mut Self;
    fn attr(&mut self, attr: Attr) -> &mut Self;
    /// An attribute as in an array, where `i64` and `f64` go without saying.
    fn item(&mut self, attr: Attr) -> &mut Self;
    /// `dense<…>` or `dense_resource<…>` without its type.
    fn elements(&mut self, attr: Attr) -> &mut Self;
    fn bare_affine_map(&mut self, map: AffineMap<'_>) -> &mut Self;
    /// `{name = value, flag}`, in the order given.
    fn dictionary(&mut self, entries: &[NamedAttr]) -> &mut Self;
    /// ` {…}` with all of these, sorted. Nothing if there are none.
    fn optional_dictionary(&mut self, entries: &[NamedAttr]) -> &mut Self;
    /// The same, for attributes of an op of this kind, whose own come last in MLIR 24.
    fn op_dictionary(&mut self, kind: OpKind, entries: &[NamedAttr]) -> &mut Self;
    /// Whether a type is printed as an alias. A form that spells its parts out without `ty` must respect that.
    fn has_alias(&self, ty: Type) -> bool;
    /// Prints a part of a type or an attribute, one level down. Only a form that does not go through `ty` or `attr`
    /// for its parts needs this.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self;
    /// Prints the parts of a named type, unless its name alone has to stand for it, as it does inside itself.
    fn unless_open(&mut self, ty: Type, write: impl FnOnce(&mut Self)) -> &mut Self;

    // Ops

    fn value(&mut self, value: Value) -> &mut Self;
    fn types_of(&mut self, values: &[Value]) -> &mut Self;
    fn label(&mut self, block: Block) -> &mut Self;
    /// `%name: type {attributes} loc(…)`
    fn argument(&mut self, argument: Value, attrs: &[NamedAttr]) -> &mut Self;
    /// ` {…}` with the op's attributes but these and its segment sizes. Nothing if there are no others.
    fn attrs_except(&mut self, op: Op, placed: &[Str]) -> &mut Self;
    /// The same, after the word `attributes`.
    fn attrs_with_keyword_except(&mut self, op: Op, placed: &[Str]) -> &mut Self;
    /// The types of an op's operands and results, as a function type.
    fn functional_type(&mut self, op: Op) -> &mut Self;
    /// A region of an op of this kind, in braces.
    fn region(&mut self, owner: OpKind, region: Region, style: RegionStyle) -> &mut Self;
    /// Runs `write` with the nested body of an isolated op as the body that is being printed.
    fn in_nested(&mut self, op: Op, write: impl FnOnce(&mut Self)) -> &mut Self;
    /// An op in generic form, without the names of its results.
    fn generic_op(&mut self, op: Op) -> &mut Self;
    fn generic_op_after_name(&mut self, op: Op) -> &mut Self;

    // The rest is made of the above.

    /// Prints items with commas between them.
    #[inline]
    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            each(self, item);
        }
        self
    }

    /// Calls a function in the middle of a chain.
    #[inline]
    fn then(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        write(self);
        self
    }

    #[inline]
    fn values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::value)
    }

    fn types(&mut self, types: impl IntoIterator<Item = Type>) -> &mut Self {
        self.list(types, Self::ty)
    }

    fn symbol(&mut self, name: Str) -> &mut Self {
        self.put("@").name(name)
    }

    fn quoted_enumerant(&mut self, kind: EnumKind, value: u32) -> &mut Self {
        self.put("\"").enumerant(kind, value).put("\"")
    }

    /// `*x`, or each size with its `x`.
    fn shape(&mut self, shape: Option<&[i64]>) -> &mut Self {
        let Some(sizes) = shape else { return self.put("*x") };
        sizes
            .iter()
            .fold(self, |out, &size| if size == Type::DYNAMIC { out.put("?") } else { out.number(size) }.put("x"))
    }

    /// `^block` or `^block(%a, %b : type, type)`.
    fn successor(&mut self, (block, arguments): (Block, &[Value])) -> &mut Self {
        match arguments {
            [] => self.label(block),
            _ => self.label(block).put("(").values(arguments).put(" : ").types_of(arguments).put(")"),
        }
    }
}
