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
mod side;
mod twins;

use crate::listing::{self, TokenKind};
use prepare::Nameless;
use side::Side;
use spirula_ir::{Diagnostic, Map, Module};
use spirula_text::Locations;
use twins::Twins;

#[derive(Clone, Copy)]
pub struct Options {
    pub ignore_debug: bool,
    pub context_lines: usize,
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
        let tokens = side
            .line(place)
            .iter()
            .filter(|token| token.defines || !matches!(token.kind, TokenKind::Value | TokenKind::Block));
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
    if texts[0] == texts[1] && nameless[0] == nameless[1] {
        return Ok(None);
    }
    let mut twins = Twins::new([&texts[0], &texts[1]]);
    let rename = |twins: &Twins| renamed([twins.fold(0), twins.fold(1)], nameless, options);
    let mut renamed = rename(&twins);
    if twins.open_changed(&renamed[0], &renamed[1]) {
        renamed = rename(&twins);
        if twins.open_changed(&renamed[0], &renamed[1]) {
            twins.open_all();
            renamed = rename(&twins);
        }
    }
    let [old, new] = &renamed;
    Ok((old != new).then(|| lines::unified(&twins.unfold(old), &twins.unfold(new), options.context_lines)))
}

/// Both texts, sorted, and with the same names for what is aligned.
fn renamed(texts: [String; 2], nameless: &[Nameless; 2], options: Options) -> [String; 2] {
    let [old, new] = [0, 1].map(|side| sorted_side(&texts[side], &nameless[side], options.ignore_debug));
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
    [old.text(&old_names), new.text(&new_names)]
}

fn sorted_side<'a>(text: &'a str, nameless: &Nameless, ignore_debug: bool) -> Side<'a> {
    let mut side = Side::new(text, nameless, ignore_debug);
    side.order = order::order(&mut side);
    side
}
