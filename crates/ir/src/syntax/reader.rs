//! What a dialect can ask of the parser.

use super::state::{Argument, OpState, Parsed, Types, Use, Uses};
use crate::define::{Enumeration, Record};
use crate::{
    Attr, Block, Body, Context, Diagnostic, Loc, Op, OpKind, Origin, Region, Str, Successor, Type, Value, names,
};
use spirula_grammar::EnumKind;
use std::borrow::Cow;

/// A parser of a text that lives for `'a`. Whatever reads a token also skips the space after it, so the position is
/// always that of the next token.
pub trait Reader<'a>: Sized {
    fn context(&self) -> &'a Context;
    /// The innermost isolated region, as far as it has been read. An op without regions may take only its operands' types
    /// from there, since the parser makes the same op of the next line that has the same text and types.
    fn body(&mut self) -> &mut Body;
    fn position(&self) -> usize;
    /// Goes to the first token at or after an offset.
    fn seek(&mut self, position: usize);
    /// The origin for an op that the text implies at an offset.
    fn origin_at(&self, position: usize) -> Origin;
    /// A type as text, for a message.
    fn describe(&self, ty: Type) -> String;
    /// An error right after the previous token, where `what` should have followed.
    fn missing(&self, what: &str) -> Box<Diagnostic>;

    // Tokens

    /// The next byte; 0 at the end.
    fn peek(&self) -> u8;
    /// The word that is next; empty if there is none.
    fn peek_word(&self) -> &'a [u8];
    /// Whether a word, or punctuation of any length, is next.
    fn is_at(&self, token: &str) -> bool;
    fn eat(&mut self, punctuation: u8) -> bool;
    fn eat_token(&mut self, token: &str) -> bool;
    fn expect(&mut self, punctuation: u8) -> Parsed;
    fn expect_token(&mut self, token: &str) -> Parsed;
    fn word(&mut self, what: &str) -> Parsed<&'a [u8]>;
    /// A string in quotes, with its escapes replaced.
    fn string(&mut self) -> Parsed<Cow<'a, [u8]>>;
    /// A word, or any name in quotes.
    fn name(&mut self, what: &str) -> Parsed<Str>;
    /// `@name` or `@"name"`.
    fn symbol(&mut self) -> Parsed<Str>;
    /// An integer that fits 32 bits, with or without a sign.
    fn word32(&mut self) -> Parsed<u32>;
    fn word64(&mut self) -> Parsed<u64>;
    /// A value of an enum of the SPIR-V grammar: `Name`, and for a mask also `Name|Name`.
    fn enumerant(&mut self, kind: EnumKind) -> Parsed<u32>;
    /// The same, in quotes.
    fn quoted_enumerant(&mut self, kind: EnumKind) -> Parsed<u32>;
    /// A case of a dialect's enum, bare or in quotes. A mask may have several.
    fn case(&mut self, enumeration: Enumeration) -> Parsed<Attr>;

    // Types and attributes

    fn ty(&mut self) -> Parsed<Type>;
    fn attr(&mut self) -> Parsed<Attr>;
    fn dictionary(&mut self) -> Parsed<Attr>;
    /// `dense<…>` or `dense_resource<…>` without its type, which is given.
    fn elements(&mut self, ty: Type) -> Parsed<Attr>;
    /// `(d0) -> (d0)`, without `affine_map<…>` around it.
    fn bare_affine_map(&mut self) -> Parsed<Attr>;
    /// `2x?x`: any number of sizes, each with its `x`.
    fn dimensions(&mut self, may_be_dynamic: bool) -> Parsed<Vec<i64>>;
    /// `*x`, which gives `None`, or sizes.
    fn shape(&mut self) -> Parsed<Option<Box<[i64]>>>;
    /// The `x` after a size, which may be the start of a longer word.
    fn times(&mut self) -> Parsed;
    /// Reads a part of a type or an attribute, one level down. Only a form that does not go through `ty` or `attr`
    /// for its parts needs this, to keep its depth within the limit.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T>;
    /// Whether the parts of this named type are being read, so that its name alone stands for it.
    fn is_open(&self, ty: Type) -> bool;
    /// Reads the parts of a named type.
    fn with_open<T>(&mut self, ty: Type, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T>;
    /// Notes that a named type is used before its parts are given. False if that is not allowed here.
    fn refer_ahead(&mut self, ty: Type, position: usize) -> bool;

    // Ops

    /// `%name` or `%name#1`.
    fn operand(&mut self) -> Parsed<Use>;
    /// Appends any number of operands with commas between them. It leaves a comma that something else follows.
    fn operands(&mut self, uses: &mut Uses) -> Parsed;
    /// `%name`, where a value is defined.
    fn value_name(&mut self) -> Parsed<Use>;
    /// The value that an operand names, if it is defined by now.
    fn defined(&self, operand: Use) -> Option<Value>;
    /// The value that an operand names, which must have this type.
    fn resolve(&mut self, operand: Use, ty: Type) -> Parsed<Value>;
    /// `^name`
    fn label(&mut self) -> Parsed<Block>;
    /// `{name = value, …}`, if it is there.
    fn optional_attrs(&mut self, state: &mut OpState) -> Parsed;
    /// `attributes {name = value, …}`, if it is there.
    fn optional_attrs_with_keyword(&mut self, state: &mut OpState) -> Parsed;
    /// `(inputs) -> results`, as the types of these operands and of the op's results.
    fn functional_type(&mut self, state: &mut OpState, uses: &[Use]) -> Parsed;
    /// `loc(…)`, if it is there.
    fn trailing_location(&mut self) -> Parsed<Option<Loc>>;
    /// A region of an op of this kind. `arguments` are those of its first block, if the op's syntax has named them.
    fn region(&mut self, owner: OpKind, arguments: &[Argument]) -> Parsed<Region>;
    /// The same, for an isolated op.
    fn isolated_region(&mut self, owner: OpKind, arguments: &[Argument]) -> Parsed<Box<Body>>;
    /// What follows an op's name in generic form.
    fn generic_op_after_name(&mut self, state: &mut OpState) -> Parsed;
    /// An op in generic form, without names for its results, as the first of a new region. The op that is being read
    /// takes its position and its location.
    fn wrapped_op(&mut self, state: &mut OpState) -> Parsed<(Block, Op)>;

    // The rest is made of the above.

    #[cold]
    fn fail_at<T>(&self, position: usize, message: impl Into<String>) -> Parsed<T> {
        Err(Diagnostic::new(Origin::at(position), message))
    }

    /// An error at the next token.
    #[cold]
    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        self.fail_at(self.position(), message)
    }

    /// Reads items with commas between them: at least one.
    #[inline]
    fn comma_separated(&mut self, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        loop {
            item(self)?;
            if !self.eat(b',') {
                return Ok(());
            }
        }
    }

    /// Reads any number of items, with commas between them, in a pair of brackets.
    #[inline]
    fn list(&mut self, &[open, close]: &[u8; 2], item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.expect(open)?;
        if self.peek() != close {
            self.comma_separated(item)?;
        }
        self.expect(close)
    }

    /// Reads one item in a pair of brackets.
    #[inline]
    fn within<T>(&mut self, &[open, close]: &[u8; 2], item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(open)?;
        let item = item(self)?;
        self.expect(close)?;
        Ok(item)
    }

    fn interned_string(&mut self) -> Parsed<Str> {
        let text = self.string()?;
        Ok(self.context().string(text))
    }

    /// Appends one or more types with commas between them.
    #[inline]
    fn types(&mut self, types: &mut Types) -> Parsed {
        self.comma_separated(|reader| reader.ty().map(|ty| types.push(ty)))
    }

    /// `: type`
    #[inline]
    fn colon_type(&mut self) -> Parsed<Type> {
        self.expect(b':')?;
        self.ty()
    }

    /// Any attribute that passes a test.
    fn checked_attr(&mut self, what: &str, test: impl Fn(&Context, Attr) -> bool) -> Parsed<Attr> {
        let (position, attr) = (self.position(), self.attr()?);
        if test(self.context(), attr) { Ok(attr) } else { self.fail_at(position, format!("expected {what}")) }
    }

    /// An integer without its type, as an `i32`.
    fn i32_attr(&mut self) -> Parsed<Attr> {
        self.word32().map(Attr::i32)
    }

    /// `[1, 2]`, as a dense array of `i32` or `i64`.
    fn integer_array(&mut self, element: Type) -> Parsed<Attr> {
        let mut values = smallvec::SmallVec::<[i64; 8]>::new();
        self.list(b"[]", |reader| {
            values.push(if element == Type::I32 { reader.word32()?.into() } else { reader.word64()? as i64 });
            Ok(())
        })?;
        Ok(self.context().integer_array(element, values))
    }

    /// A symbol that is not nested.
    fn symbol_attr(&mut self) -> Parsed<Attr> {
        match self.peek() {
            b'@' => self.symbol().map(Attr::symbol),
            _ => self.checked_attr("a symbol", |_, attr| attr.as_symbol().is_some()),
        }
    }

    /// `@name`, as the symbol that the op defines.
    fn symbol_name(&mut self, state: &mut OpState) -> Parsed {
        state.set(names::SYM_NAME, Attr::string(self.symbol()?));
        Ok(())
    }

    fn record_attr(&mut self, record: Record) -> Parsed<Attr> {
        let what = format!("a '#{}.{}'", record.dialect.name(), record.def().mnemonic);
        self.checked_attr(&what, |context, attr| context.fields(attr, record).is_some())
    }

    fn quoted_enum(&mut self, kind: EnumKind) -> Parsed<Attr> {
        Ok(Attr::enumerant(kind, self.quoted_enumerant(kind)?))
    }

    fn bare_enum(&mut self, kind: EnumKind) -> Parsed<Attr> {
        Ok(Attr::enumerant(kind, self.enumerant(kind)?))
    }

    fn bare_or_quoted_enum(&mut self, kind: EnumKind) -> Parsed<Attr> {
        if self.peek() == b'"' { self.quoted_enum(kind) } else { self.bare_enum(kind) }
    }

    /// `<Name>`, or the attribute in full.
    fn bracketed_enum(&mut self, kind: EnumKind) -> Parsed<Attr> {
        match self.peek() {
            b'#' => self.checked_attr(kind.info().name, |_, attr| attr.as_enum(kind).is_some()),
            _ => self.within(b"<>", |reader| reader.bare_or_quoted_enum(kind)),
        }
    }

    /// Gives the op these operands, one type for each.
    #[inline]
    fn add_operands(&mut self, state: &mut OpState, uses: &[Use], types: &[Type]) -> Parsed {
        if uses.len() != types.len() {
            let position = uses.first().map_or(state.position, |first| first.position());
            return self.fail_at(position, format!("there are {} operands, but {} types", uses.len(), types.len()));
        }
        for (&operand, &ty) in uses.iter().zip(types) {
            state.operands.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// `^block` or `^block(%a, %b : type, type)`. The op's own operands must have been added before.
    fn successor(&mut self, state: &mut OpState) -> Parsed {
        let (block, mut uses, mut types) = (self.label()?, Uses::new(), Types::new());
        if self.eat(b'(') {
            self.operands(&mut uses)?;
            if !uses.is_empty() {
                self.expect(b':')?;
                self.types(&mut types)?;
            }
            self.expect(b')')?;
        }
        state.successors.push(Successor { block, argument_count: uses.len() as u32 });
        self.add_operands(state, &uses, &types)
    }
}
