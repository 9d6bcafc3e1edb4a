//! The printer's output as lines of tokens, with each name tied to what it stands for.
//!
//! It relies on the printer's layout: an op to a line, a region opening at a line's end and closing at a line's start.

use spirula_ir::{Diagnostic, Map, Module, OpKind, Traits, limits};
use spirula_text::{Locations, PrintOptions};
use std::io;
use std::ops::Range;

/// Text up to [`limits::LISTED_TEXT`]. A long name that is used often makes far more text than its binary has bytes.
struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > limits::LISTED_TEXT { Ok(0) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The text to make a [`Listing`] of.
pub fn print(module: &Module, locations: Locations) -> Result<String, Box<Diagnostic>> {
    let mut text = Bounded(Vec::new());
    let options = PrintOptions { locations, lossless: true, is_shallow: true, ..Default::default() };
    match spirula_text::print(module, &options, &mut text) {
        Ok(()) => Ok(spirula_text::into_string(text.0)),
        Err(_) => Err(Diagnostic::new(
            module.top.origin(module.root()),
            format!("the module's text exceeds the limit of {} bytes", limits::LISTED_TEXT),
        )),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Value,
    Block,
    Symbol,
    /// The string after `sym_name =`.
    SymbolName,
    Alias,
    /// A struct's identifier.
    Struct,
    /// The string that names a value for debug instructions.
    Anchor,
    Op,
    /// A type or an attribute of a dialect.
    Dialect,
    Word,
    String,
    Number,
    Comment,
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    /// The same number for all tokens that name the same thing.
    pub entity: Option<usize>,
    pub defines: bool,
}

pub struct Line {
    pub tokens: Range<usize>,
    /// The line that closes the region that this one opens.
    pub closed_at: Option<usize>,
    /// The line that opens the region that this one is in.
    #[cfg(feature = "compare")]
    pub parent: Option<usize>,
}

pub struct Listing<'a> {
    pub tokens: Vec<Token<'a>>,
    pub lines: Vec<Line>,
    /// For each entity, the line that defines it. Structs and anchors have none.
    pub definitions: Vec<Option<usize>>,
}

impl<'a> Token<'a> {
    /// What tokens that name the same thing have in common.
    pub fn key(&self) -> (TokenKind, &'a str) {
        match self.kind {
            TokenKind::Symbol | TokenKind::SymbolName => {
                let name = self.text.strip_prefix('@').unwrap_or(self.text);
                (TokenKind::Symbol, name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name))
            }
            kind => (kind, self.text),
        }
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut end = 1;
    while let Some(&byte) = text.get(end) {
        end += if byte == b'\\' && text.get(end + 1).is_some_and(u8::is_ascii) { 2 } else { 1 };
        if byte == b'"' {
            break;
        }
    }
    end
}

/// The token at the start of `rest`, which follows `before` on its line.
fn next_token(before: &str, rest: &str) -> (TokenKind, usize) {
    let bytes = rest.as_bytes();
    let run = |more: &[u8]| {
        1 + bytes[1..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || more.contains(byte)).count()
    };
    let word = || run(b"_$.");
    let names_struct = before.ends_with("!spirv.struct<");
    match bytes {
        [b'/', b'/', ..] => (TokenKind::Comment, bytes.len()),
        [b'%', ..] => (TokenKind::Value, run(b"_$.-")),
        [b'^', ..] => (TokenKind::Block, word()),
        [b'@', b'"', ..] => (TokenKind::Symbol, 1 + string_length(&bytes[1..])),
        [b'@', ..] => (TokenKind::Symbol, word()),
        [b'!' | b'#', first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
            let is_dialect = rest[..word()].contains('.') || bytes.get(word()) == Some(&b'<');
            (if is_dialect { TokenKind::Dialect } else { TokenKind::Alias }, word())
        }
        [b'"', ..] if names_struct => (TokenKind::Struct, string_length(bytes)),
        [b'"', ..] if before.ends_with("{sym_name = ") || before.ends_with(" sym_name = ") => {
            (TokenKind::SymbolName, string_length(bytes))
        }
        [b'"', ..] if before.ends_with("debug.anchor = ") || before.ends_with("#spirv.anchor<") => {
            (TokenKind::Anchor, string_length(bytes))
        }
        [b'"', ..] => (TokenKind::String, string_length(bytes)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (if names_struct { TokenKind::Struct } else { TokenKind::Word }, word())
        }
        [b'0'..=b'9', ..] => (TokenKind::Number, run(b".+-")),
        _ => {
            let starts_token =
                |byte: &u8| *byte != b' ' && (byte.is_ascii_alphanumeric() || b"_/%^@!#\"".contains(byte));
            (TokenKind::Other, bytes[1..].iter().position(starts_token).map_or(rest.len(), |end| end + 1))
        }
    }
}

/// The tokens of a line, not yet tied to anything.
pub fn tokens_of(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (before, rest) = Some(line.split_at(at)).filter(|(_, rest)| !rest.is_empty())?;
        let (kind, length) = next_token(before, rest);
        at += length;
        Some(Token { text: &rest[..length], kind, entity: None, defines: false })
    })
}

/// Marks a line's op, and the names that it defines. Returns how many tokens come before the op.
fn mark(tokens: &mut [Token<'_>]) -> usize {
    let Some(first) = tokens.iter().position(|token| !token.text.trim_start().is_empty()) else { return 0 };
    let assigns = matches!(tokens[first].kind, TokenKind::Value | TokenKind::Alias);
    let equals =
        tokens.iter().position(|token| token.kind == TokenKind::Other && token.text.contains('=')).filter(|_| assigns);
    let start = equals.map_or(first, |equals| equals + 1);
    let is_definition = equals.is_some() || tokens[first].kind == TokenKind::Block;
    tokens[first].defines = is_definition;
    let mut wants_symbol = false;
    let is_op =
        tokens[first].kind != TokenKind::Alias && tokens.get(start + 1).is_none_or(|next| !next.text.starts_with(':'));
    if let Some(name) =
        tokens.get_mut(start).filter(|token| is_op && matches!(token.kind, TokenKind::Word | TokenKind::String))
    {
        let has_symbol = |kind: OpKind| kind.is(Traits::SYMBOL) || kind.is(Traits::SYMBOL_TABLE);
        wants_symbol = name.kind == TokenKind::Word && OpKind::named(name.text.as_bytes()).is_some_and(has_symbol);
        name.kind = TokenKind::Op;
    }
    for index in start..tokens.len() {
        let is_argument = tokens.get(index + 1).is_some_and(|next| next.text.starts_with(':'));
        tokens[index].defines |= match tokens[index].kind {
            TokenKind::Value => is_argument,
            TokenKind::Symbol => std::mem::take(&mut wants_symbol),
            kind => kind == TokenKind::SymbolName,
        };
    }
    start
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut listing = Self { tokens: Vec::new(), lines: Vec::new(), definitions: Vec::new() };
        let mut open: Vec<usize> = Vec::new();
        // The tokens that define names, by the line that opens their region.
        let mut defined: Map<Option<usize>, Vec<usize>> = Map::default();
        for (number, line) in text.split_terminator('\n').enumerate() {
            let first = listing.tokens.len();
            listing.tokens.extend(tokens_of(line));
            let tokens = &mut listing.tokens[first..];
            let before_op = mark(tokens);
            if line.trim_start().starts_with('}')
                && let Some(opener) = open.pop()
            {
                listing.lines[opener].closed_at = Some(number);
            }
            let (parent, opens) = (
                open.last().copied(),
                tokens.last().is_some_and(|last| last.kind == TokenKind::Other && last.text.ends_with('{')),
            );
            for (index, token) in tokens.iter_mut().enumerate().filter(|(_, token)| token.defines) {
                let is_inner = opens && token.kind == TokenKind::Value && index >= before_op;
                defined.entry(if is_inner { Some(number) } else { parent }).or_default().push(first + index);
                token.entity = Some(listing.definitions.len());
                listing.definitions.push(Some(number));
            }
            open.extend(opens.then_some(number));
            listing.lines.push(Line {
                tokens: first..listing.tokens.len(),
                closed_at: None,
                #[cfg(feature = "compare")]
                parent,
            });
        }
        listing.tokens.shrink_to_fit();
        listing.resolve(&defined);
        listing
    }

    fn resolve(&mut self, defined: &Map<Option<usize>, Vec<usize>>) {
        let mut visible: Map<(TokenKind, &str), Vec<usize>> = Map::default();
        let in_region = |region: Option<usize>| defined.get(&region).into_iter().flatten().copied();
        let (mut entered, mut open) = (Some(None), Vec::new());
        for (number, line) in self.lines.iter().enumerate() {
            for token in entered.take().into_iter().flat_map(in_region).map(|index| self.tokens[index]) {
                visible.entry(token.key()).or_default().extend(token.entity);
            }
            if let Some(opener) = open.pop_if(|opener: &mut usize| self.lines[*opener].closed_at == Some(number)) {
                in_region(Some(opener))
                    .for_each(|index| _ = visible.entry(self.tokens[index].key()).or_default().pop());
            }
            for token in self.tokens[line.tokens.clone()].iter_mut().filter(|token| !token.defines) {
                match token.kind {
                    TokenKind::Value | TokenKind::Block | TokenKind::Symbol | TokenKind::Alias => {
                        token.entity = visible.get(&token.key()).and_then(|stack| stack.last().copied());
                    }
                    TokenKind::Struct | TokenKind::Anchor => {
                        let known = visible.entry(token.key()).or_insert_with(|| {
                            self.definitions.push(None);
                            vec![self.definitions.len() - 1]
                        });
                        token.entity = known.last().copied();
                    }
                    _ => {}
                }
            }
            if line.closed_at.is_some() {
                open.push(number);
                entered = Some(Some(number));
            }
        }
    }

    pub fn line(&self, number: usize) -> &[Token<'a>] {
        &self.tokens[self.lines[number].tokens.clone()]
    }
}
