//! Compares two modules as text.
//!
//! Names that mean nothing are *free*: values, blocks, aliases and made-up symbols. The declarations are sorted, the
//! lines are aligned with their free names blanked out, and the new module then takes over the old one's names
//! wherever lines are aligned. So one more op does not renumber all that follow. Sorting and one-to-one renaming
//! keep a module's meaning, and the verdict is whether the two whole texts are then equal: a poor alignment can
//! make a diff longer, but cannot hide a difference.

mod lines;
mod order;
mod prepare;

use crate::listing::{self, Kind, Listing, Token};
use prepare::Nameless;
use spirula_ir::{Diagnostic, Map, Module, names};
use spirula_text::Locations;

#[derive(Clone, Copy)]
pub struct Options {
    pub ignore_debug: bool,
    pub context_lines: usize,
}

struct Side<'a> {
    listing: Listing<'a>,
    is_free: Vec<bool>,
    /// The lines, in the order in which they are compared.
    order: Vec<usize>,
}

impl<'a> Side<'a> {
    fn new(text: &'a str, nameless: &Nameless, ignore_debug: bool) -> Self {
        let mut listing = Listing::new(text);
        let mut is_free = vec![false; listing.definitions.len()];
        for token in &listing.tokens {
            let Some(entity) = token.entity else { continue };
            is_free[entity] = match token.key() {
                (Kind::Symbol, name) => nameless.symbols.contains(name),
                (Kind::Struct, name) => {
                    ignore_debug
                        || names::is_made_up(name.as_bytes())
                        || nameless.structs.contains(name.trim_matches('"'))
                }
                _ => true,
            };
        }
        forget_identities(&mut listing, &is_free);
        let mut side = Self { listing, is_free, order: Vec::new() };
        side.order = order::order(&mut side);
        side
    }

    fn free(&self, token: &Token<'_>) -> Option<usize> {
        token.entity.filter(|&entity| self.is_free[entity])
    }

    /// The text of some tokens, without comments and with free names blanked out.
    fn outline(&self, tokens: &[Token<'_>]) -> String {
        let shown = tokens.iter().filter(|token| token.kind != Kind::Comment);
        let mut text: String = shown.map(|token| if self.free(token).is_some() { "\0" } else { token.text }).collect();
        text.truncate(text.trim_end().len());
        text
    }

    fn line(&self, place: usize) -> &[Token<'a>] {
        self.listing.line(self.order[place])
    }

    /// Gives a name to each free entity that has none. `counts` holds the numbers that are taken.
    fn name_the_rest(&self, names: &mut [Option<String>], counts: &mut Map<&'static str, usize>, is_old: bool) {
        for &line in &self.order {
            let tokens = self.listing.line(line);
            if is_old && tokens.iter().any(|token| token.defines && token.key().0 == Kind::Symbol) {
                counts.retain(|&prefix, _| prefix != "%" && prefix != "^bb");
            }
            for token in tokens {
                let is_due = |&entity: &usize| {
                    names[entity].is_none() && (token.defines || self.listing.definitions[entity].is_none())
                };
                let Some(entity) = self.free(token).filter(is_due) else { continue };
                let prefix = match token.kind {
                    Kind::Value if is_old => "%",
                    Kind::Value => "%new",
                    Kind::Block if is_old => "^bb",
                    Kind::Block => "^new",
                    Kind::Alias if token.text.starts_with('!') => "!type",
                    Kind::Alias => "#attr",
                    Kind::Struct => "spirv_struct_",
                    Kind::Anchor => "anchor",
                    _ => symbol_prefix(tokens),
                };
                let count = counts.entry(prefix).or_default();
                names[entity] = Some(format!("{prefix}{count}"));
                *count += 1;
            }
        }
    }

    fn text(&self, names: &[Option<String>]) -> String {
        let mut text = String::new();
        for place in 0..self.order.len() {
            for token in self.line(place) {
                match (token.kind, self.free(token).and_then(|entity| names[entity].as_deref())) {
                    (Kind::Comment, _) => text.truncate(text.trim_end_matches(' ').len()),
                    (Kind::Symbol, Some(name)) => text.extend(["@", name]),
                    (Kind::SymbolName | Kind::Anchor, Some(name)) => text.extend(["\"", name, "\""]),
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
    let op = definition.iter().find(|token| token.kind == Kind::Op).map_or("", |token| token.text);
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
    let nothing = Token { text: "", kind: Kind::Other, entity: None, defines: false };
    for index in 0..listing.tokens.len() {
        match &mut listing.tokens[index..] {
            [name, after, ..]
                if name.kind == Kind::Struct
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

/// The places of lines that stand for each other: those with the same outline, and those that replace one another.
fn align<'a>(old: &Side<'a>, new: &Side<'a>) -> Vec<(usize, usize)> {
    let mut numbers: Map<String, usize> = Map::default();
    let [one, other] = [old, new].map(|side| {
        let number = |place| {
            let next = numbers.len();
            *numbers.entry(side.outline(side.line(place))).or_insert(next)
        };
        (0..side.order.len()).map(number).collect::<Vec<_>>()
    });
    // Where few lines differ in place, that is the change, even if repeated lines allow another reading.
    let changed = one.iter().zip(&other).filter(|(one, other)| one != other).count();
    let replaced = lines::changes(&one, &other);
    if one.len() == other.len() && changed <= replaced.iter().map(|[removed, _]| removed.len()).sum() {
        return (0..one.len()).map(|place| (place, place)).collect();
    }
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for [removed, added] in &replaced {
        pairs.extend((next.0..removed.start).zip(next.1..));
        pairs.extend(removed.clone().zip(added.clone()));
        next = (removed.end, added.end);
    }
    pairs.extend((next.0..one.len()).zip(next.1..));
    pairs
}

/// The pairs of entities that stand in the same places of aligned lines, the most frequent first. A value or a block
/// goes by its definition alone, but declarations look alike, and are told apart by their uses.
fn counterparts<'a>(old: &Side<'a>, new: &Side<'a>) -> Vec<(usize, usize)> {
    let telling = |side: &Side<'_>, place: usize| -> Vec<_> {
        let tokens =
            side.line(place).iter().filter(|token| token.defines || !matches!(token.kind, Kind::Value | Kind::Block));
        tokens.filter_map(|token| Some((token.key().0, token.defines, side.free(token)?))).collect()
    };
    let mut votes: Map<(usize, usize), usize> = Map::default();
    for (old_place, new_place) in align(old, new) {
        for ((kind, defines, from), (new_kind, _, to)) in
            telling(old, old_place).into_iter().zip(telling(new, new_place))
        {
            if kind == new_kind {
                *votes.entry((from, to)).or_default() += if defines { 1 } else { 2 };
            }
        }
    }
    let mut pairs: Vec<_> = votes.keys().copied().collect();
    pairs.sort_by_cached_key(|pair| (std::cmp::Reverse(votes[pair]), *pair));
    pairs
}

/// The hunks of a unified diff, or `None` if the modules are the same.
pub fn compare(mut modules: [Module; 2], options: Options) -> Result<Option<String>, Box<Diagnostic>> {
    let nameless = modules.each_mut().map(|module| prepare::prepare(module, options.ignore_debug));
    let changes = |hunks: &String| hunks.lines().filter(|line| line.starts_with(['+', '-'])).count();
    let Some(in_place) = hunks(&modules, &nameless, options)? else { return Ok(None) };
    if changes(&in_place) <= 2 {
        return Ok(Some(in_place));
    }
    // The text repeats a constant at each use. If they all changed, it is shorter to say so once.
    modules.iter_mut().for_each(|module| prepare::share_constants(&mut module.top));
    let shared = hunks(&modules, &nameless, options)?;
    Ok(shared.filter(|shared| changes(shared) < changes(&in_place)).or(Some(in_place)))
}

fn hunks(modules: &[Module; 2], nameless: &[Nameless; 2], options: Options) -> Result<Option<String>, Box<Diagnostic>> {
    let locations = if options.ignore_debug { Locations::None } else { Locations::Explicit };
    let texts = [listing::print(&modules[0], locations)?, listing::print(&modules[1], locations)?];
    let [old, new] = [0, 1].map(|side| Side::new(&texts[side], &nameless[side], options.ignore_debug));
    let (mut old_names, mut new_names, mut counts) =
        (vec![None; old.is_free.len()], vec![None; new.is_free.len()], Map::default());
    old.name_the_rest(&mut old_names, &mut counts, true);

    let mut unclaimed = old_names.clone();
    for (from, to) in counterparts(&old, &new) {
        if new_names[to].is_none() {
            new_names[to] = unclaimed[from].take();
        }
    }
    new.name_the_rest(&mut new_names, &mut counts, false);

    let (old, new) = (old.text(&old_names), new.text(&new_names));
    Ok((old != new).then(|| lines::unified(&old, &new, options.context_lines)))
}
