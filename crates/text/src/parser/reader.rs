//! The parser as the dialects see it.

use super::{Parser, Result};
use spirula_grammar::EnumKind;
use spirula_ir::syntax::{Argument, OpState, Reader, Use, Uses};
use spirula_ir::{Attr, Block, Body, Context, Diagnostic, Enumeration, Loc, Op, OpKind, Region, Str, Type, Value};
use std::borrow::Cow;

/// Implements methods by the parser's own of the same names.
macro_rules! own_methods {
    ($(fn $name:ident(&$($mutable:ident)? _ $(, $argument:ident: $ty:ty)*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&$($mutable)? self $(, $argument: $ty)*) -> $result {
            Parser::$name(self $(, $argument)*)
        }
    )*};
}

impl<'a> Reader<'a> for Parser<'a> {
    own_methods! {
        fn seek(&mut _, position: usize) -> ();
        fn missing(& _, what: &str) -> Box<Diagnostic>;
        fn peek(& _) -> u8;
        fn peek_word(& _) -> &'a [u8];
        fn is_at(& _, token: &str) -> bool;
        fn eat(&mut _, punctuation: u8) -> bool;
        fn eat_token(&mut _, token: &str) -> bool;
        fn expect(&mut _, punctuation: u8) -> Result;
        fn expect_token(&mut _, token: &str) -> Result;
        fn word(&mut _, what: &str) -> Result<&'a [u8]>;
        fn string(&mut _) -> Result<Cow<'a, [u8]>>;
        fn name(&mut _, what: &str) -> Result<Str>;
        fn symbol(&mut _) -> Result<Str>;
        fn word32(&mut _) -> Result<u32>;
        fn word64(&mut _) -> Result<u64>;
        fn enumerant(&mut _, kind: EnumKind) -> Result<u32>;
        fn quoted_enumerant(&mut _, kind: EnumKind) -> Result<u32>;
        fn case(&mut _, enumeration: Enumeration) -> Result<Attr>;
        fn ty(&mut _) -> Result<Type>;
        fn attr(&mut _) -> Result<Attr>;
        fn dictionary(&mut _) -> Result<Attr>;
        fn bare_affine_map(&mut _) -> Result<Attr>;
        fn dimensions(&mut _, may_be_dynamic: bool) -> Result<Vec<i64>>;
        fn shape(&mut _) -> Result<Option<Box<[i64]>>>;
        fn times(&mut _) -> Result;
        fn operand(&mut _) -> Result<Use>;
        fn operands(&mut _, uses: &mut Uses) -> Result;
        fn value_name(&mut _) -> Result<Use>;
        fn defined(& _, operand: Use) -> Option<Value>;
        fn resolve(&mut _, operand: Use, ty: Type) -> Result<Value>;
        fn label(&mut _) -> Result<Block>;
        fn optional_attrs(&mut _, state: &mut OpState) -> Result;
        fn optional_attrs_with_keyword(&mut _, state: &mut OpState) -> Result;
        fn functional_type(&mut _, state: &mut OpState, uses: &[Use]) -> Result;
        fn trailing_location(&mut _) -> Result<Option<Loc>>;
        fn region(&mut _, owner: OpKind, arguments: &[Argument]) -> Result<Region>;
        fn isolated_region(&mut _, owner: OpKind, arguments: &[Argument]) -> Result<Box<Body>>;
        fn generic_op_after_name(&mut _, state: &mut OpState) -> Result;
        fn wrapped_op(&mut _, state: &mut OpState) -> Result<(Block, Op)>;
    }

    #[inline(always)]
    fn context(&self) -> &'a Context {
        self.context
    }

    #[inline(always)]
    fn body(&mut self) -> &mut Body {
        &mut self.body
    }

    #[inline(always)]
    fn position(&self) -> usize {
        self.position
    }

    fn origin_at(&self, position: usize) -> spirula_ir::Origin {
        self.origin(position, None)
    }

    fn elements(&mut self, ty: Type) -> Result<Attr> {
        match self.peek_word() {
            b"dense" => self.dense_attr(Some(ty)),
            b"dense_resource" => self.dense_resource_attr(Some(ty)),
            _ => Err(self.missing("dense elements")),
        }
    }

    fn describe(&self, ty: Type) -> String {
        crate::printer::type_to_string(self.context, ty)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_nesting(self.position, self.nesting)?;
        self.nesting += 1;
        let part = crate::descend(self.nesting, || read(self));
        self.nesting -= 1;
        part
    }

    fn is_open(&self, ty: Type) -> bool {
        self.open_types.contains(&ty)
    }

    fn with_open<T>(&mut self, ty: Type, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.open_types.push(ty);
        let parts = read(self);
        self.open_types.pop();
        parts
    }

    fn refer_ahead(&mut self, ty: Type, position: usize) -> bool {
        self.references_ahead.extend(self.is_in_alias.then_some((ty, position)));
        self.is_in_alias
    }
}
