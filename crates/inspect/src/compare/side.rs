//! One of the two modules of a comparison: its text as tokens, which of its names are free, and how to print it again
//! under other names.

use super::prepare::Nameless;
use crate::listing::{Listing, Token, TokenKind};
use spirula_ir::{Map, names};

pub struct Side<'a> {
    pub listing: Listing<'a>,
    pub is_free: Vec<bool>,
    /// The lines, in the order in which they are compared. Empty until they have been sorted.
    pub order: Vec<usize>,
}

impl<'a> Side<'a> {
    pub fn new(text: &'a str, nameless: &Nameless, ignore_debug: bool) -> Self {
        let mut listing = Listing::new(text);
        let mut is_free = vec![false; listing.definitions.len()];
        for token in &listing.tokens {
            let Some(entity) = token.entity else { continue };
            is_free[entity] = match token.key() {
                (TokenKind::Symbol, name) => nameless.symbols.contains(name),
                (TokenKind::Struct, name) => {
                    ignore_debug
                        || names::is_made_up(name.as_bytes())
                        || nameless.structs.contains(name.trim_matches('"'))
                }
                _ => true,
            };
        }
        forget_identities(&mut listing, &is_free);
        Self { listing, is_free, order: Vec::new() }
    }

    pub fn free(&self, token: &Token<'_>) -> Option<usize> {
        token.entity.filter(|&entity| self.is_free[entity])
    }

    /// The text of some tokens, without comments and with free names blanked out.
    pub fn outline(&self, tokens: &[Token<'_>]) -> String {
        let shown = tokens.iter().filter(|token| token.kind != TokenKind::Comment);
        let mut text: String = shown.map(|token| if self.free(token).is_some() { "\0" } else { token.text }).collect();
        text.truncate(text.trim_end().len());
        text
    }

    pub fn line(&self, place: usize) -> &[Token<'a>] {
        self.listing.line(self.order[place])
    }

    /// Gives a name to each free entity that has none. `counts` holds the numbers that are taken.
    pub fn name_the_rest(&self, names: &mut [Option<String>], counts: &mut Map<&'static str, usize>, is_old: bool) {
        for &line in &self.order {
            let tokens = self.listing.line(line);
            if is_old && tokens.iter().any(|token| token.defines && token.key().0 == TokenKind::Symbol) {
                counts.retain(|&prefix, _| prefix != "%" && prefix != "^bb");
            }
            for token in tokens {
                let is_due = |&entity: &usize| {
                    names[entity].is_none() && (token.defines || self.listing.definitions[entity].is_none())
                };
                let Some(entity) = self.free(token).filter(is_due) else { continue };
                let prefix = match token.kind {
                    TokenKind::Value if is_old => "%",
                    TokenKind::Value => "%new",
                    TokenKind::Block if is_old => "^bb",
                    TokenKind::Block => "^new",
                    TokenKind::Alias if token.text.starts_with('!') => "!type",
                    TokenKind::Alias => "#attr",
                    TokenKind::Struct => "spirv_struct_",
                    TokenKind::Anchor => "anchor",
                    _ => symbol_prefix(tokens),
                };
                let count = counts.entry(prefix).or_default();
                names[entity] = Some(format!("{prefix}{count}"));
                *count += 1;
            }
        }
    }

    pub fn text(&self, names: &[Option<String>]) -> String {
        let mut text = String::new();
        for place in 0..self.order.len() {
            for token in self.line(place) {
                match (token.kind, self.free(token).and_then(|entity| names[entity].as_deref())) {
                    (TokenKind::Comment, _) => text.truncate(text.trim_end_matches(' ').len()),
                    (TokenKind::Symbol, Some(name)) => text.extend(["@", name]),
                    (TokenKind::SymbolName | TokenKind::Anchor, Some(name)) => text.extend(["\"", name, "\""]),
                    (_, name) => text += name.unwrap_or(token.text),
                }
            }
            text.push('\n');
        }
        text
    }
}

/// Made-up names, which no symbol that keeps its name can have.
fn symbol_prefix(definition: &[Token<'_>]) -> &'static str {
    let op = definition.iter().find(|token| token.kind == TokenKind::Op).map_or("", |token| token.text);
    let kinds = [
        (".func", "spirv_fn_"),
        (".ARM.Graph", "spirv_graph_"),
        ("Debug", "spirv_ext_"),
        ("Variable", "spirv_var_"),
        ("SpecConstant", "spirv_spec_const_"),
        ("Constant", "spirv_const_"),
    ];
    kinds.into_iter().find(|(part, _)| op.contains(part)).map_or("spirv_ext_", |(_, prefix)| prefix)
}

/// Drops what only tells look-alike types apart, as their order decides which of them has it: `distinct` numbers,
/// and the free identifiers of structs that are always spelled out.
fn forget_identities(listing: &mut Listing<'_>, is_free: &[bool]) {
    let mut is_needed = vec![false; is_free.len()];
    for pair in listing.tokens.windows(2).filter(|pair| !pair[1].text.starts_with(", (")) {
        pair[0].entity.into_iter().for_each(|entity| is_needed[entity] = true);
    }
    let nothing = Token { text: "", kind: TokenKind::Other, entity: None, defines: false };
    for index in 0..listing.tokens.len() {
        match &mut listing.tokens[index..] {
            [name, after, ..]
                if name.kind == TokenKind::Struct
                    && name.entity.is_some_and(|entity| is_free[entity] && !is_needed[entity]) =>
            {
                (*name, after.text) = (nothing, &after.text[", ".len()..]);
            }
            [before, word, equals, number, colon, ty, after, ..]
                if word.text == "distinct" && after.text.starts_with("}>") =>
            {
                if let Some(kept) = before.text.strip_suffix(", {") {
                    (before.text, after.text) = (kept, &after.text[1..]);
                    [*word, *equals, *number, *colon, *ty] = [nothing; 5];
                }
            }
            _ => {}
        }
    }
}
