//! The linker: joins modules, and resolves Import linkage against Export.

mod inputs;
pub(crate) mod merge;
mod resolve;

pub use inputs::LinkOptions;

use crate::interface;
use crate::remap::Remap;
use inputs::Inputs;
use spirula_analysis::entry_points;
use spirula_ir::grammar::{EnumKind, capability};
use spirula_ir::{Attr, Body, Context, Module, NamedAttr, NewOp, Op, Set, Traits, names, op};

/// A renamed symbol keeps the name that it has in a binary, and so does an entry point.
fn keep_names(context: &Context, body: &mut Body, renamings: &[&merge::Renaming]) {
    for &&merge::Renaming { op, old, .. } in renamings {
        if body.attr(op, names::DEBUG_NAME).or(body.attr(op, names::DEBUG_UNNAMED)).is_none() {
            match context.bytes(old).starts_with(b"spirv_") {
                true => body.set_attr(op, names::DEBUG_UNNAMED, Attr::UNIT),
                false => body.set_attr(op, names::DEBUG_NAME, Attr::string(old)),
            }
        }
    }
    let renamed: Set<_> = renamings.iter().map(|renaming| renaming.old).collect();
    for entry in body.top_ops().filter(|&op| entry_points::is_entry_point(body, op)).collect::<Vec<_>>() {
        let is_renamed =
            body.attr(entry, names::FN).and_then(Attr::as_symbol).is_some_and(|name| renamed.contains(&name));
        if let Some(name) = entry_points::entry_name(body, entry).filter(|_| is_renamed) {
            body.set_attr(entry, names::NAME, Attr::string(name));
        }
    }
}

/// Drops the notes that several parts make alike, such as the source language and the names of shared types.
fn drop_repeated_notes(context: &Context, module: &mut Body) {
    let mut seen = Set::default();
    let is_note = |op: Op| {
        module.symbol_name(op).is_none() && module.kind(op).is(Traits::EXTENSION) && module.result(op).is_none()
    };
    let mut is_new = |op: Op| seen.insert((module.kind(op), context.dictionary(&mut module.attrs(op).to_vec())));
    let repeats: Vec<_> = module.top_ops().filter(|&op| is_note(op) && !is_new(op)).collect();
    repeats.into_iter().for_each(|op| module.detach(op));
}

/// Links modules that verify into one `spirv.module`. Each comes with what to call it in the errors.
pub fn link(inputs: Vec<(&str, Module)>, options: LinkOptions) -> Result<Module, Vec<String>> {
    let (context, mut parts) = (Context::new(), Inputs::default());
    for (label, mut module) in inputs {
        parts.add(&context, label, &module.context, &mut module.top).map_err(|error| vec![error])?;
    }
    if parts.bodies.is_empty() {
        return Err(vec!["the inputs hold no spirv.module".into()]);
    }
    let (mut attrs, mut errors) = (Vec::new(), Vec::new());
    for model in [
        parts.model(names::ADDRESSING_MODEL, EnumKind::AddressingModel),
        parts.model(names::MEMORY_MODEL, EnumKind::MemoryModel),
    ] {
        model.map_or_else(|error| errors.push(error), |model| attrs.push(model));
    }
    let is_program = parts.check_entry_points(&context, &mut errors) && !options.library;
    let bindings = resolve::bind(&context, &mut parts, options, &mut errors);
    if !errors.is_empty() {
        return Err(errors);
    }
    let renamings = merge::rename_clashes(&context, &mut parts.bodies);
    let mut changes = vec![(Vec::new(), Vec::new()); parts.bodies.len()];
    renamings.iter().for_each(|renaming| changes[renaming.part].0.push(renaming));
    bindings.iter().for_each(|binding| changes[binding.part].1.push(binding));
    for (part, (own, bindings)) in changes.into_iter().enumerate() {
        let mut remap = Remap::new(&context, &context);
        remap.symbols.extend(own.iter().map(|renaming| (renaming.old, renaming.new)));
        for binding in bindings {
            let (holder, definition) = binding.definition;
            remap.symbols.extend(parts.bodies[holder].symbol_name(definition).map(|name| (binding.name, name)));
            remap.types.extend(binding.types.iter().copied());
        }
        keep_names(&context, &mut parts.bodies[part], &own);
        remap.body(&mut parts.bodies[part]);
    }
    let mut triple = parts.triple(&context);
    let mut whole = merge::concatenate(parts.bodies);
    merge::merge_equal_symbols(&context, &mut whole);
    drop_repeated_notes(&context, &mut whole);
    if is_program && resolve::drop_exports(&context, &mut whole) {
        triple.iter_mut().for_each(|triple| triple.capabilities.retain(|&declared| declared != capability::Linkage));
    }
    interface::complete(&context, &mut whole, triple.clone().unwrap_or_default().version);
    attrs.extend(triple.map(|triple| NamedAttr::new(names::VCE_TRIPLE, triple.to_attr(&context))));
    let target_env = parts.headers.iter().find_map(|header| NamedAttr::find(header, names::SPIRV_TARGET_ENV));
    attrs.extend(target_env.map(|env| NamedAttr::new(names::SPIRV_TARGET_ENV, env)));
    Ok(Module::new(context, NewOp::new(op::Module).attrs(&attrs), whole))
}
