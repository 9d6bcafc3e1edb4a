//! What a module declares, against what it uses.

use crate::environment::{declared, for_each_need};
use serde::Serialize;
use spirula_ir::availability::{Need, Subject};
use spirula_ir::grammar::EnumKind;
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Body, Context, Op, Set};

#[derive(Serialize)]
pub struct Triple {
    pub version: String,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
}

#[derive(Serialize)]
pub struct Requirements {
    pub declared: Option<Triple>,
    pub needed: Triple,
    /// The capabilities and extensions that are needed and not declared.
    pub missing: Vec<String>,
    /// Those that are declared, and that no instruction, type or enumerant asks for.
    pub no_use_found: Vec<String>,
}

fn describe(capability: &u32) -> String {
    EnumKind::Capability.describe(*capability)
}

impl Triple {
    fn new(triple: &Vce) -> Self {
        let capabilities = triple.capabilities.iter().map(describe).collect();
        Self { version: triple.version.to_string(), capabilities, extensions: triple.extensions.clone() }
    }
}

/// What one triple lists and the other neither lists nor implies.
fn beyond(one: &Vce, other: &Vce) -> Vec<String> {
    let other = TargetEnv::new(other);
    let capabilities = one.capabilities.iter().filter(|&&value| !other.has_capability(value)).map(describe);
    capabilities.chain(one.extensions.iter().filter(|name| !other.has_extension(name)).cloned()).collect()
}

/// Meets a need, where there is a choice in the way that the module has chosen.
fn meet(needed: &mut Vce, own: &TargetEnv, need: &Need) {
    let so_far = TargetEnv::new(needed);
    if so_far.shortfall(need).is_none() {
        return;
    }
    let is_direct = own.shortfall(&Need { substitutes: None, ..*need }).is_none();
    if let Some(substitutes) = need.substitutes.filter(|_| !is_direct) {
        if let Some(&capability) = substitutes.capabilities.iter().find(|&&any| own.has_capability(any)) {
            needed.add_capability(capability);
            return;
        } else if let Some(name) = substitutes.extensions.iter().find(|name| own.has_extension(name)) {
            needed.add_extension(name);
            return;
        }
    }
    let wanted = need.availability;
    if !need.is_capability() && !wanted.capabilities.iter().any(|&any| so_far.has_capability(any)) {
        let chosen = wanted.capabilities.iter().find(|&&any| own.has_capability(any)).or(wanted.capabilities.first());
        chosen.into_iter().for_each(|&chosen| _ = needed.add_capability(chosen));
    }
    if matches!(need.subject, Subject::Instruction(_)) && !wanted.capabilities.is_empty() {
        return;
    }
    match (wanted.extensions.iter().find(|name| own.has_extension(name)), wanted.min_version, wanted.extensions) {
        (Some(name), ..) | (None, None, [name, ..]) => _ = needed.add_extension(name),
        (None, Some(first), [name, ..]) if first > own.version => _ = needed.add_extension(name),
        (None, Some(first), _) => needed.version = needed.version.max(first),
        (None, None, []) => {}
    }
}

pub fn requirements(context: &Context, parent: &Body, module: Op) -> Requirements {
    let triple = declared(context, parent, module);
    let listed = triple.clone().unwrap_or_default();
    let own = TargetEnv::new(&listed);
    let (mut needs, mut seen) = (Vec::new(), Set::default());
    for_each_need(context, parent, module, &mut |_, _, need| {
        let is_instruction = matches!(need.subject, Subject::Instruction(_));
        let key = (std::ptr::from_ref(need.availability), need.substitutes.map(std::ptr::from_ref), is_instruction);
        if !need.is_capability() && seen.insert(key) {
            needs.push(*need);
        }
    });
    // Needs that leave no choice come first: they may settle the others.
    needs.sort_by_key(|need| (need.substitutes.is_some(), need.availability.capabilities.len()));
    let mut needed = Vce::default();
    needs.iter().for_each(|need| meet(&mut needed, &own, need));
    for need in needed.capabilities.clone().into_iter().filter_map(Need::of_capability) {
        meet(&mut needed, &own, &need);
    }
    needed.capabilities.sort_unstable();
    needed.extensions.sort_unstable();
    Requirements {
        missing: beyond(&needed, &listed),
        no_use_found: beyond(&listed, &needed),
        declared: triple.as_ref().map(Triple::new),
        needed: Triple::new(&needed),
    }
}
