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
use spirula_ir::{Diagnostic, Map, Module, parallel};
use spirula_text::Locations;
use twins::Twins;

#[derive(Clone, Copy)]
pub struct Options {
    pub ignore_debug: bool,
    pub context_lines: usize,
}

/// Does the same work for both modules, at once if they have about so many ops that it pays.
pub fn for_both<T: Send, R: Send>([old, new]: [T; 2], ops: usize, work: impl Fn(T) -> R + Sync) -> [R; 2] {
    if parallel::is_worthwhile(ops) { rayon::join(|| work(old), || work(new)).into() } else { [old, new].map(work) }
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

/// The text of a module, and what is nameless in it.
fn printed(
    mut module: Module,
    options: Options,
    shares_constants: bool,
) -> Result<(String, Nameless), Box<Diagnostic>> {
    let nameless = prepare::prepare(&mut module, options.ignore_debug);
    if shares_constants {
        prepare::share_constants(&mut module.top);
    }
    let locations = if options.ignore_debug { Locations::None } else { Locations::Explicit };
    Ok((listing::print(&module, locations)?, nameless))
}

fn changed_lines(hunks: &str) -> impl Iterator<Item = &str> {
    hunks.lines().filter(|line| line.starts_with(['+', '-']))
}

/// The hunks of a unified diff, or `None` if the modules are the same. `make` gives the old module for 0 and the new
/// one for 1, so that only one of them is in memory at a time.
pub fn compare(make: impl Fn(usize) -> Module, options: Options) -> Result<Option<String>, Box<Diagnostic>> {
    let attempt = |shares_constants: bool| -> Result<_, Box<Diagnostic>> {
        let (old, new) = (printed(make(0), options, shares_constants)?, printed(make(1), options, shares_constants)?);
        Ok(hunks([&old.0, &new.0], &[old.1, new.1], options))
    };
    let Some(in_place) = attempt(false)? else { return Ok(None) };
    let count = changed_lines(&in_place).count();
    if count <= 2 || changed_lines(&in_place).filter(|line| line.contains("spirv.Constant")).count() < 2 {
        return Ok(Some(in_place));
    }
    // The text repeats a constant at each use. If they all changed, it is shorter to say so once.
    Ok(attempt(true)?.filter(|shared| changed_lines(shared).count() < count).or(Some(in_place)))
}

fn hunks(texts: [&str; 2], nameless: &[Nameless; 2], options: Options) -> Option<String> {
    if texts[0] == texts[1] && nameless[0] == nameless[1] {
        return None;
    }
    let mut twins = Twins::new(texts);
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
    (old != new).then(|| lines::unified(&twins.unfold(old), &twins.unfold(new), options.context_lines))
}

/// Both texts, sorted, and with the same names for what is aligned.
fn renamed(texts: [String; 2], nameless: &[Nameless; 2], options: Options) -> [String; 2] {
    let ops = parallel::ops_in_text(texts[0].len());
    let [old, new] = for_both([0, 1], ops, |side| sorted_side(&texts[side], &nameless[side], options.ignore_debug));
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
    for_both([(old, old_names), (new, new_names)], ops, |(side, names)| side.text(&names))
}

fn sorted_side<'a>(text: &'a str, nameless: &Nameless, ignore_debug: bool) -> Side<'a> {
    let mut side = Side::new(text, nameless, ignore_debug);
    side.order = order::order(&mut side);
    side
}
