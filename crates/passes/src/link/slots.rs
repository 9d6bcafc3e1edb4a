//! What an entry point may have only one of: a block of push constants, each built-in, each location, and the like.
//!
//! When its own code and that of a library each declare one, the two become one if they are alike. Else the modules
//! cannot be linked. Nor can they if one specialization id would have to hold two kinds of number.

use super::classes::Classes;
use super::inputs::Inputs;
use super::{merge, types};
use crate::interface;
use crate::remap::Remap;
use spirula_analysis::entry_points::{self, InterfaceFinder};
use spirula_analysis::globals;
use spirula_ir::grammar::storage_class::*;
use spirula_ir::grammar::{EnumKind, Version, decoration};
use spirula_ir::symbols::{SymbolTable, value_type};
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, Op, Str, Type, TypeKind, names, op};

/// The input that each symbol comes from: its number, and its label.
pub struct Owners<'a>(Map<Str, (usize, &'a str)>);

impl<'a> Owners<'a> {
    pub fn new(parts: &Inputs<'a>) -> Self {
        let mut owners = Map::default();
        for (part, (body, &label)) in parts.bodies.iter().zip(&parts.labels).enumerate() {
            owners.extend(body.top_ops().filter_map(|op| Some((body.symbol_name(op)?, (part, label)))));
        }
        Self(owners)
    }

    /// The labels of two symbols, unless one input has both. That is no doing of the linker.
    fn of_both(&self, module: &Body, ops: [Op; 2]) -> Option<[&'a str; 2]> {
        let [one, other] = ops.map(|op| self.0.get(&module.symbol_name(op)?));
        Some([one?.1, other?.1]).filter(|_| one != other)
    }
}

/// The place that a variable takes in an entry point, in words, if no other may take it too.
fn slot(context: &Context, module: &Body, variable: Op) -> Option<String> {
    let storage = globals::storage_of(context, module, variable)?;
    let class = EnumKind::StorageClass.describe(storage);
    let given = |kind| globals::decoration(context, module, variable, kind);
    match storage {
        PushConstant => Some("the push constants".into()),
        TaskPayloadWorkgroupEXT | IncomingRayPayloadKHR | IncomingCallableDataKHR | HitAttributeKHR => {
            Some(format!("the {class} variable"))
        }
        Input | Output if let Some(built_in) = globals::built_in(context, module, variable) => {
            Some(format!("the {class} built-in {}", EnumKind::BuiltIn.describe(built_in)))
        }
        Input | Output => {
            let more = [("component", decoration::Component), ("index", decoration::Index)].map(|(word, kind)| {
                given(kind)
                    .and_then(Attr::as_u32)
                    .filter(|&number| number > 0)
                    .map(|number| format!(", {word} {number}"))
            });
            let patch = given(decoration::Patch).map_or("", |_| "patch ");
            let location = given(decoration::Location)?.as_u32()?;
            Some(format!("the {patch}{class} at location {location}{}", more.into_iter().flatten().collect::<String>()))
        }
        _ => None,
    }
}

fn decorations_of(module: &Body, variable: Op) -> impl Iterator<Item = &NamedAttr> {
    module.attrs(variable).iter().filter(|entry| entry.name != names::TYPE && !merge::is_name(entry.name))
}

/// The specialization constants that share their id with one that is another kind of number, with that id and kind.
fn mixed_constants(context: &Context, module: &Body) -> Vec<(Op, u32, (bool, Option<u32>))> {
    let describe = |op: Op| {
        let id = globals::decoration(context, module, op, decoration::SpecId)?.as_u32()?;
        let ty = value_type(context, module, op)?;
        Some((op, id, (matches!(context[ty], TypeKind::Float(_)), context.bit_width(ty))))
    };
    let (mut constants, mut kinds) = (module.top_ops().filter_map(describe).collect::<Vec<_>>(), Map::default());
    for &(_, id, kind) in &constants {
        kinds
            .entry(id)
            .and_modify(|only: &mut Option<_>| *only = only.filter(|&only| only == kind))
            .or_insert(Some(kind));
    }
    constants.retain(|(_, id, _)| kinds[id].is_none());
    constants
}

/// Makes one of the variables that take one place. Gives their types, which must become one too.
pub fn share(context: &Context, module: &mut Body, owners: &Owners, errors: &mut Vec<String>) -> Vec<[Type; 2]> {
    let (symbols, mixed) = (SymbolTable::new(module), mixed_constants(context, module));
    // From this version on, an interface has every variable.
    let mut finder = InterfaceFinder::new(context, module, Version::new(1, 4));
    let (mut classes, mut pairs) = (Classes::new(), Vec::new());
    for entry in module.top_ops().filter(|&op| module.kind(op) == op::EntryPoint) {
        let mut clash = |what: &str, [one, other]: [&str; 2]| {
            let name = entry_points::entry_name(module, entry).map(|name| context.text(name)).unwrap_or_default();
            errors.push(format!("{one} and {other} disagree on {what}, and the entry point '{name}' uses both"));
        };
        let listed = module.attr(entry, names::INTERFACE).and_then(|list| context.items(list)).unwrap_or_default();
        let names = listed.iter().filter_map(|name| name.as_symbol()).chain(finder.of_entry_point(module, entry));
        let (mut holders, mut seen) = (Map::default(), spirula_ir::Set::default());
        for variable in names.filter(|&name| seen.insert(name)).filter_map(|name| symbols.get(name)) {
            let Some(slot) = slot(context, module, variable) else { continue };
            let first = *holders.entry(slot.clone()).or_insert(variable);
            let Some(labels) = owners.of_both(module, [first, variable]) else { continue };
            let pair = [variable, first].map(|op| value_type(context, module, op).unwrap_or(Type::NONE));
            if types::are_alike(context, pair) && decorations_of(module, first).eq(decorations_of(module, variable)) {
                classes.join(variable, first);
                pairs.push(pair);
            } else {
                clash(&slot, labels);
            }
        }
        if mixed.is_empty() {
            continue;
        }
        let (is_used, mut firsts) = (globals::liveness(context, module, |op| op == entry), Map::default());
        for &(constant, id, kind) in mixed.iter().filter(|&&(constant, ..)| is_used[constant]) {
            let (first, first_kind) = *firsts.entry(id).or_insert((constant, kind));
            if let Some(labels) = owners.of_both(module, [first, constant]).filter(|_| kind != first_kind) {
                clash(&format!("the type of the specialization constant {id}"), labels);
            }
        }
    }
    let replacements = classes.replacements();
    let renamed =
        replacements.iter().filter_map(|&(old, new)| module.symbol_name(old).zip(module.symbol_name(new))).collect();
    replacements.into_iter().for_each(|(old, _)| module.detach(old));
    Remap::rename(context, module, renamed);
    interface::remove_repeats(context, module);
    pairs
}
