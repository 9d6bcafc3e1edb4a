//! The format strings of the op table, compiled on first use for the parser and the printer.

use crate::chars;
use crate::printer::Snippet;
use spirula_grammar::Quantifier;
use spirula_ir::ops::{AttrClass, Derivation, Role, Shape, Syntax};
use spirula_ir::{OpKind, Str};
use std::sync::OnceLock;

/// Some of an op's operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    One(usize),
    /// Those after the ones that every op of the kind has.
    Rest,
    All,
}

/// What has a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Operand(usize),
    Result,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Rest,
    Attr(Str),
}

pub enum Directive {
    /// Text as it is printed, and as the tokens that are read.
    Literal(Snippet, Box<[&'static str]>),
    Operands(Operands),
    Types(Operands),
    ResultTypes,
    Attr(Str, AttrClass),
    QuotedEnum(Str, AttrClass),
    Dictionary,
    /// The next `length` directives are there only if the anchor is.
    Optional {
        anchor: Anchor,
        length: usize,
    },
}

pub struct Format {
    pub directives: Vec<Directive>,
    /// How many operands every op of the kind has.
    pub fixed_operands: usize,
    /// How many operands the format can show. A list of types that is always there cannot be empty.
    pub fewest_operands: usize,
    pub most_operands: usize,
    /// How many results it has; `None` for one or more.
    pub results: Option<usize>,
    /// The types that are not written, and where each comes from.
    pub inferred: Vec<(Slot, Derivation, Slot)>,
    /// The attributes that have a place of their own.
    pub mentioned: Vec<Str>,
}

/// The format of an op that has one.
#[inline]
pub fn of(kind: OpKind) -> Option<&'static Format> {
    static FORMATS: [OnceLock<Box<Format>>; OpKind::COUNT] = [const { OnceLock::new() }; OpKind::COUNT];
    let shape = kind.def().shape;
    let Syntax::Format(text) = shape.syntax else { return None };
    Some(FORMATS[kind.index()].get_or_init(|| Box::new(Compiler { shape, rest: text }.compile())))
}

fn tokens(mut text: &'static str) -> Box<[&'static str]> {
    let next = || {
        text = text.trim_start();
        let word = text.bytes().take_while(|&byte| chars::is_in_word(byte)).count();
        let token;
        (token, text) = text.split_at_checked(if text.starts_with("->") { 2 } else { word.max(1) })?;
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

fn attr_name(directive: &Directive) -> Option<Str> {
    match *directive {
        Directive::Attr(name, _) | Directive::QuotedEnum(name, _) => Some(name),
        _ => None,
    }
}

struct Compiler {
    shape: &'static Shape,
    rest: &'static str,
}

impl Compiler {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The index of the arg that is named next, or `None` for `*`.
    fn arg(&mut self) -> Option<usize> {
        if self.eat("*") {
            return None;
        }
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.bytes().take_while(|&byte| chars::is_in_word(byte)).count());
        Some(self.shape.args().iter().position(|arg| arg.name == name).expect("a format names the args of its shape"))
    }

    fn slot(&self, arg: usize) -> Slot {
        let args = self.shape.args();
        match args[arg].role {
            Role::Operand(_) => {
                Slot::Operand(args[..arg].iter().filter(|arg| matches!(arg.role, Role::Operand(_))).count())
            }
            _ => Slot::Result,
        }
    }

    fn operands(&self, arg: Option<usize>) -> Operands {
        match arg.map(|arg| (self.shape.args()[arg].quantifier, self.slot(arg))) {
            None => Operands::All,
            Some((Quantifier::One, Slot::Operand(index))) => Operands::One(index),
            Some(_) => Operands::Rest,
        }
    }

    fn directive(&mut self) -> Directive {
        let role = |this: &Self, arg: Option<usize>| arg.map(|arg| this.shape.args()[arg].role);
        if self.eat("{}") {
            return Directive::Dictionary;
        }
        if self.eat("type($") {
            let arg = self.arg();
            self.eat(")");
            return match role(self, arg) {
                Some(Role::Result(_)) => Directive::ResultTypes,
                _ => Directive::Types(self.operands(arg)),
            };
        }
        let is_quoted = self.eat("\"$");
        if is_quoted || self.eat("$") {
            let arg = self.arg();
            return match role(self, arg) {
                Some(Role::Attr(name, class)) if is_quoted && self.eat("\"") => Directive::QuotedEnum(name, class),
                Some(Role::Attr(name, class)) => Directive::Attr(name, class),
                _ => Directive::Operands(self.operands(arg)),
            };
        }
        let ends = ["{}", "type($", "\"$", "$", "(?", "?)"].into_iter().filter_map(|marker| self.rest.find(marker));
        let text;
        (text, self.rest) = self.rest.split_at(ends.min().unwrap_or(self.rest.len()));
        Directive::Literal(Snippet::new(text.into()), tokens(text))
    }

    fn directives(&mut self) -> Vec<Directive> {
        let mut list = Vec::new();
        while !self.rest.is_empty() && !self.eat("?)") {
            if !self.eat("(?") {
                list.push(self.directive());
                continue;
            }
            let group = self.directives();
            let anchor = group.iter().find_map(attr_name).map_or(Anchor::Rest, Anchor::Attr);
            list.push(Directive::Optional { anchor, length: group.len() });
            list.extend(group);
        }
        list
    }

    fn compile(mut self) -> Format {
        let directives = self.directives();
        let is_written = |slot: Slot| {
            directives.iter().any(|directive| match *directive {
                Directive::Types(Operands::One(index)) => slot == Slot::Operand(index),
                Directive::Types(Operands::All) => slot != Slot::Result,
                Directive::ResultTypes => slot == Slot::Result,
                _ => false,
            })
        };
        let (mut fixed_operands, mut most_operands, mut results, mut inferred) = (0, 0, Some(0), Vec::new());
        for (index, arg) in self.shape.args().iter().enumerate() {
            match (arg.role, arg.quantifier) {
                (Role::Attr(..), _) => {}
                (Role::Result(_), quantifier) => results = (quantifier == Quantifier::One).then_some(1),
                (_, Quantifier::One) => (fixed_operands, most_operands) = (fixed_operands + 1, most_operands + 1),
                (_, Quantifier::Optional) => most_operands += 1,
                (_, Quantifier::Many) => most_operands = usize::MAX,
            }
            if let Some((derivation, source)) = arg.derived.filter(|_| !is_written(self.slot(index))) {
                inferred.push((self.slot(index), derivation, self.slot(source)));
            }
        }
        let mentioned = directives.iter().filter_map(attr_name).collect();
        let mut always = directives.iter().take_while(|directive| !matches!(directive, Directive::Optional { .. }));
        let lists_rest = always.any(|directive| matches!(directive, Directive::Types(Operands::Rest)));
        let lists_all = directives.iter().any(|directive| matches!(directive, Directive::Types(Operands::All)));
        let fewest_operands = (fixed_operands + usize::from(lists_rest)).max(lists_all.into());
        Format { mentioned, directives, fixed_operands, fewest_operands, most_operands, results, inferred }
    }
}
