//! An op together with the body and the context that give it meaning. Rules and syntax are written against this.

use crate::define::Enumeration;
use crate::{Attr, Body, Context, Op, OpKind, Str, Type, TypeClass, TypeKind, Value};
use spirula_grammar::EnumKind;

/// An op, for reading. Once its shape is checked, its required operands and attributes are known to be there.
#[derive(Clone, Copy)]
pub struct OpView<'a> {
    pub context: &'a Context,
    pub body: &'a Body,
    pub id: Op,
    pub kind: OpKind,
    /// Its own operands, without the arguments of its successors.
    pub operands: &'a [Value],
    /// The first result's type, or `none`.
    pub result: Type,
}

impl<'a> OpView<'a> {
    #[inline(always)]
    pub fn new(context: &'a Context, body: &'a Body, id: Op) -> Self {
        let result = body.result_type(id).unwrap_or(Type::NONE);
        Self { context, body, id, kind: body.kind(id), operands: body.own_operands(id), result }
    }

    /// Another op of the same body.
    #[inline]
    pub fn sibling(&self, id: Op) -> Self {
        Self::new(self.context, self.body, id)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    #[inline]
    pub fn types_of(&self, values: &'a [Value]) -> impl ExactSizeIterator<Item = Type> + Clone + use<'a> {
        let body = self.body;
        values.iter().map(move |&value| body.type_of(value))
    }

    #[inline]
    pub fn operand_type(&self, index: usize) -> Type {
        self.type_of(self.operands[index])
    }

    #[inline]
    pub fn operand_types(&self) -> impl ExactSizeIterator<Item = Type> + Clone + use<'a> {
        self.types_of(self.operands)
    }

    #[inline]
    pub fn result_types(&self) -> impl ExactSizeIterator<Item = Type> + Clone + use<'a> {
        let body = self.body;
        body.results(self.id).map(move |value| body.type_of(value))
    }

    /// The operands of each of the `GROUPS` groups of its shape, if they divide as the shape says.
    pub fn groups<const GROUPS: usize>(&self) -> Option<[&'a [Value]; GROUPS]> {
        let shape = self.kind.def().shape;
        let sizes = shape.group_sizes(self.context, self.body.attrs(self.id), self.operands.len())?;
        let (sizes, mut rest): ([usize; GROUPS], _) = (sizes[..].try_into().ok()?, self.operands);
        Some(sizes.map(|size| rest.split_off(..size).unwrap_or_default()))
    }

    /// The operands and the types of the results, if there are exactly so many.
    #[inline]
    pub fn parts<const OPERANDS: usize, const RESULTS: usize>(&self) -> Option<([Value; OPERANDS], [Type; RESULTS])> {
        let mut results = Some(self.result_types()).filter(|results| results.len() == RESULTS)?;
        Some((self.operands.try_into().ok()?, std::array::from_fn(|_| results.next().unwrap_or(Type::NONE))))
    }

    /// The attribute that the op holds. See [`Self::attr_or_default`].
    #[inline]
    pub fn attr(&self, name: Str) -> Option<Attr> {
        self.body.attr(self.id, name)
    }

    pub fn attr_or_default(&self, name: Str) -> Option<Attr> {
        self.attr(name).or_else(|| self.kind.def().shape.arg_of(name)?.default)
    }

    /// `Some` if the op has no attributes but these, as a form without a dictionary needs.
    #[inline]
    pub fn has_only(&self, names: &[Str]) -> Option<()> {
        self.body.attrs(self.id).iter().all(|attr| names.contains(&attr.name)).then_some(())
    }

    #[inline]
    pub fn symbol_name(&self) -> Option<Str> {
        self.body.symbol_name(self.id)
    }

    #[inline]
    pub fn enumerant(&self, name: Str, kind: EnumKind) -> Option<u32> {
        self.attr(name)?.as_enum(kind)
    }

    pub fn case(&self, name: Str, enumeration: Enumeration) -> Option<u32> {
        self.attr_or_default(name)?.as_case(enumeration)
    }

    /// The name of the case that an attribute is; empty if it is none.
    pub fn case_name(&self, name: Str, enumeration: Enumeration) -> &'static str {
        self.case(name, enumeration).map_or("", |value| enumeration.def().name_of(value))
    }

    /// The numbers in a dense array of integers; none if the op has no such array.
    pub fn integers(&self, name: Str) -> smallvec::SmallVec<[i64; 4]> {
        self.attr(name).and_then(|list| self.context.integers(list)).into_iter().flatten().collect()
    }

    /// The items of an array attribute; none if the op has no such array.
    #[inline]
    pub fn items(&self, name: Str) -> &'a [Attr] {
        self.attr(name).and_then(|list| self.context.items(list)).unwrap_or_default()
    }

    /// The items of an array attribute, if each passes a test.
    pub fn items_that(&self, name: Str, test: impl Fn(Attr) -> bool) -> Option<&'a [Attr]> {
        self.context.items(self.attr(name)?).filter(|items| items.iter().all(|&item| test(item)))
    }

    #[inline]
    pub fn has_any(&self, ty: Type, features: TypeClass) -> bool {
        self.context.class_of(ty).intersects(features)
    }

    /// The length of a vector; 1 for any other type.
    #[inline]
    pub fn components(&self, ty: Type) -> u32 {
        match self.context[ty] {
            TypeKind::Vector { count, .. } => count,
            _ => 1,
        }
    }

    /// The width of a type's scalar; 0 if that is no number.
    pub fn width(&self, ty: Type) -> u32 {
        self.context.bit_width(self.context.scalar_of(ty)).unwrap_or(0)
    }
}
