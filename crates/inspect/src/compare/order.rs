//! Puts a module's declarations in an order that depends neither on their old order nor on made-up names.

use super::side::Side;
use crate::listing::{Token, TokenKind};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// How many steps away a declaration's references may be and still tell it from a look-alike.
const REFINEMENTS: usize = 6;

/// A declaration with its regions, or else one line that stays where it is.
struct Item<'a> {
    lines: Range<usize>,
    /// Items move only among those of their group.
    group: usize,
    section: u8,
    name: Option<&'a str>,
    /// The items that define what it refers to, in order.
    references: Vec<usize>,
    hash: u64,
}

const ENTRY_POINTS: u8 = 4;

fn op_name<'a>(tokens: &[Token<'a>]) -> &'a str {
    tokens.iter().find(|token| token.kind == TokenKind::Op).map_or("", |token| token.text.trim_matches('"'))
}

/// The positions of the variables that an entry point lists, whose order means nothing.
fn interface(tokens: &[Token<'_>]) -> Vec<usize> {
    let length = if op_name(tokens) == "spirv.EntryPoint" { tokens.len() } else { 0 };
    (0..length).filter(|&index| tokens[index].kind == TokenKind::Symbol).skip(1).collect()
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn split<'a>(side: &Side<'a>) -> Vec<Item<'a>> {
    let listing = &side.listing;
    let (mut items, mut start, mut module) = (Vec::<Item<'_>>::new(), 0, None);
    while let Some(line) = listing.lines.get(start) {
        let (tokens, mut end) = (listing.line(start), start);
        let is_declaration = line.parent.is_some() && line.parent == module;
        while let Some(closing) = listing.lines[end].closed_at.filter(|_| is_declaration) {
            end = closing;
        }
        let is_alias = tokens.first().is_some_and(|first| first.kind == TokenKind::Alias);
        let symbol = tokens.iter().find(|token| token.defines && token.key().0 == TokenKind::Symbol);
        let section = match op_name(tokens) {
            _ if is_alias => 0,
            "spirv.EntryPoint" | "spirv.ARM.GraphEntryPoint" => ENTRY_POINTS,
            "spirv.ExecutionMode" | "spirv.ExecutionModeId" => ENTRY_POINTS + 1,
            _ if end > start => 3,
            _ => 1 + u8::from(symbol.is_some()),
        };
        let group = match items.last() {
            Some(last) if is_alias && last.section == 0 => last.group,
            _ => module.filter(|_| is_declaration).map_or(2 * start, |module| 2 * module + 1),
        };
        if op_name(tokens) == "spirv.module" && !is_declaration {
            module = Some(start);
        }
        let name = symbol.filter(|token| side.free(token).is_none()).map(|token| token.key().1);
        items.push(Item { lines: start..end + 1, group, section, name, references: Vec::new(), hash: 0 });
        start = end + 1;
    }
    items
}

/// The numbers of the lines in their new order. It sorts the interfaces of entry points too.
pub fn order(side: &mut Side<'_>) -> Vec<usize> {
    let mut items = split(side);
    let item_of_line: Vec<usize> =
        items.iter().enumerate().flat_map(|(index, item)| item.lines.clone().map(move |_| index)).collect();
    let definitions = side.listing.definitions.clone();
    let home = |token: &Token<'_>| Some(item_of_line[definitions[token.entity?]?]);
    let mut headings = Vec::new();
    for (index, item) in items.iter_mut().enumerate() {
        let first = side.listing.line(item.lines.start);
        let tokens = &side.listing.tokens
            [side.listing.lines[item.lines.start].tokens.start..side.listing.lines[item.lines.end - 1].tokens.end];
        let end = interface(first).first().copied();
        let tokens = &tokens[..end.unwrap_or(tokens.len())];
        item.references = tokens.iter().filter_map(home).filter(|&other| other != index).collect();
        item.hash = hash_of(side.outline(tokens));
        // What follows an interface holds the entry point's name.
        let rest = interface(first).last().map_or(&[][..], |&last| &first[last + 1..]);
        headings.push(side.outline(&first[..end.unwrap_or(first.len())]) + &side.outline(rest));
    }
    for _ in 0..REFINEMENTS {
        let refine =
            |item: &Item<'_>| item.references.iter().fold(item.hash, |hash, &other| hash_of((hash, items[other].hash)));
        let hashes: Vec<_> = items.iter().map(refine).collect();
        items.iter_mut().zip(hashes).for_each(|(item, hash)| item.hash = hash);
    }

    // Look-alikes are ranked by their first use, starting from the entry points and then from what nothing uses.
    let mut is_used = vec![false; items.len()];
    items.iter().flat_map(|item| &item.references).for_each(|&used| is_used[used] = true);
    let mut roots: Vec<usize> = (0..items.len()).collect();
    roots.sort_by_key(|&index| {
        (items[index].section != ENTRY_POINTS, is_used[index], items[index].name, &headings[index], items[index].hash)
    });
    let (mut ranks, mut next, mut pending) = (vec![None; items.len()], 0, Vec::new());
    for root in roots {
        pending.push(root);
        while let Some(index) = pending.pop() {
            if ranks[index].is_none() {
                (ranks[index], next) = (Some(next), next + 1);
                pending.extend(items[index].references.iter().rev());
            }
        }
    }
    let mut sorted: Vec<usize> = (0..items.len()).collect();
    sorted.sort_by_cached_key(|&index| {
        let item = &items[index];
        let targets: Vec<_> =
            item.references.iter().filter(|_| !is_used[index]).map(|&other| ranks[other]).take(1).collect();
        (item.group, item.section, item.name, &headings[index], targets, ranks[index])
    });

    let mut places = vec![0; items.len()];
    sorted.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    for item in items.iter().filter(|item| item.section == ENTRY_POINTS) {
        let tokens = &mut side.listing.tokens[side.listing.lines[item.lines.start].tokens.clone()];
        let slots = interface(tokens);
        let mut variables: Vec<_> = slots.iter().map(|&slot| tokens[slot]).collect();
        variables.sort_by_key(|token| home(token).map(|index| places[index]));
        slots.into_iter().zip(variables).for_each(|(slot, variable)| tokens[slot] = variable);
    }
    sorted.into_iter().flat_map(|index| items[index].lines.clone()).collect()
}
