//! Joins the bodies of modules that share a context: renames the symbols that clash, and merges those that are equal.

use crate::interface;
use crate::remap::Remap;
use spirula_analysis::entry_points;
use spirula_analysis::globals;
use spirula_ir::grammar::storage_class;
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, NewOp, Op, Set, Str, Traits, names, op};

/// A symbol that had to give way.
pub struct Renaming {
    /// Which of the bodies has it.
    pub part: usize,
    pub op: Op,
    pub old: Str,
    pub new: Str,
}

/// Makes the symbols of all parts differ. Of two with one name the earlier is renamed, unless it is a function.
/// Only the definitions change here.
pub fn rename_clashes(context: &Context, parts: &mut [Body]) -> Vec<Renaming> {
    let names_in = |part: &Body| part.top_ops().filter_map(|op| part.symbol_name(op)).collect::<Vec<_>>();
    let mut taken: Set<Str> = parts.iter().flat_map(names_in).collect();
    let (mut owners, mut renamings, mut counter) = (Map::<Str, (usize, usize, Op)>::default(), Vec::new(), 0usize);
    for part in 0..parts.len() {
        let (table, names) = (SymbolTable::new(&parts[part]), names_in(&parts[part]));
        let (mut earlier, mut later) = (Vec::new(), Vec::new());
        for (position, name) in names.into_iter().enumerate() {
            let Some(own) = table.get(name).map(|op| (part, position, op)) else { continue };
            match owners.get(&name).copied() {
                Some((holder, _, op)) if parts[holder].kind(op) == op::Func => later.push((own, name)),
                _ => earlier.extend(owners.insert(name, own).map(|loser| (loser, name))),
            }
        }
        earlier.sort_unstable_by_key(|&(place, _)| place);
        for ((part, _, op), old) in earlier.into_iter().chain(later) {
            let mut candidates = std::iter::repeat_with(|| {
                counter += 1;
                context.string([context.bytes(old), format!("_{counter}").as_bytes()].concat())
            });
            let new = candidates.find(|&name| taken.insert(name)).expect("some number is free");
            parts[part].set_attr(op, names::SYM_NAME, Attr::string(new));
            renamings.push(Renaming { part, op, old, new });
        }
    }
    renamings
}

/// One body with the ops of all parts, in order.
pub fn concatenate(parts: Vec<Body>) -> Body {
    let (mut whole, block) = Body::with_block();
    for mut part in parts {
        let mut values = Map::default();
        for op in part.top_ops().collect::<Vec<_>>() {
            let results: Vec<_> = part.results(op).map(|result| part.type_of(result)).collect();
            let operands: Vec<_> =
                part.operands(op).iter().filter_map(|operand| values.get(operand).copied()).collect();
            let new = NewOp::new(part.kind(op)).operands(&operands).results(&results).attrs(part.attrs(op));
            let new = whole.push(block, new.at(part.origin(op)));
            values.extend(part.results(op).zip(whole.results(new)));
            if let Some(nested) = part.nested_mut(op) {
                whole.set_nested(new, std::mem::take(nested));
            }
        }
    }
    whole
}

/// Whether two declarations that look alike are one thing. Two variables that each have memory of their own are not.
fn is_shared(context: &Context, module: &Body, op: Op) -> bool {
    use storage_class::{PushConstant, UniformConstant};
    let is_external = [names::BINDING, names::BUILT_IN, names::LINKAGE_ATTRIBUTES]
        .iter()
        .any(|&name| module.attr(op, name).is_some());
    match globals::storage_of(context, module, op) {
        Some(storage) if entry_points::is_stage_interface(storage) => {
            is_external || module.attr(op, names::LOCATION).is_some()
        }
        Some(storage) => {
            is_external
                || storage == PushConstant
                || storage == UniformConstant && module.attr(op, names::INITIALIZER).is_some()
        }
        None => module.kind(op).is(Traits::SYMBOL) && !module.kind(op).is(Traits::ISOLATED),
    }
}

pub fn is_name(attribute: Str) -> bool {
    [names::SYM_NAME, names::DEBUG_NAME, names::DEBUG_UNNAMED].contains(&attribute)
}

/// Keeps the first of the variables and constants that differ in name alone. Gives each that went, with the one kept.
pub fn merge_equal_symbols(context: &Context, module: &mut Body) -> Map<Str, Str> {
    let (mut first_of, mut replaced) = (Map::default(), Map::<Str, Str>::default());
    for op in module.top_ops().filter(|&op| is_shared(context, module, op)).collect::<Vec<_>>() {
        let Some(name) = module.symbol_name(op) else { continue };
        let current = |attr: Attr| {
            attr.as_symbol().and_then(|name| replaced.get(&name)).map_or(attr, |&first| Attr::symbol(first))
        };
        let updated = |entry: &NamedAttr| match context.items(entry.value).filter(|_| context.has_symbols(entry.value))
        {
            Some(items) => {
                NamedAttr::new(entry.name, context.array(&items.iter().copied().map(current).collect::<Vec<_>>()))
            }
            None => NamedAttr::new(entry.name, current(entry.value)),
        };
        let mut key: Vec<_> = module.attrs(op).iter().filter(|entry| !is_name(entry.name)).map(updated).collect();
        let first = *first_of.entry((module.kind(op), context.dictionary(&mut key))).or_insert(name);
        if first != name {
            replaced.insert(name, first);
            module.detach(op);
        }
    }
    Remap::rename(context, module, replaced.clone());
    interface::remove_repeats(context, module);
    replaced
}
