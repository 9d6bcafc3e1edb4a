//! The linker: joins modules, and resolves Import linkage against Export.
//!
//! First each module is changed where it would mean something else among the others. Then imports are bound, symbols
//! that clash are renamed, and the bodies are joined. Last, what must be one thing becomes one: equal declarations, the
//! types of an import and its definition, and the variables of which an entry point may have only one.

#![allow(non_upper_case_globals, reason = "enumerants are matched by the grammar's names")]

mod buffer_blocks;
mod classes;
mod inputs;
pub(crate) mod merge;
mod private_layouts;
mod resolve;
mod slots;
mod types;
mod workgroup_sizes;

pub use inputs::LinkOptions;

use crate::interface;
use crate::remap::Remap;
use inputs::Inputs;
use resolve::ResolvedImport;
use spirula_analysis::entry_points;
use spirula_ir::grammar::{EnumKind, Version, capability};
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Context, Module, NamedAttr, NewOp, Op, Set, Traits, Type, names, op};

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

/// Rewrites what the parts say in ways that the version of the linked module no longer allows.
fn raise_versions(context: &Context, parts: &mut Inputs, version: Version, errors: &mut Vec<String>) {
    for ((body, header), label) in parts.bodies.iter_mut().zip(&parts.headers).zip(&parts.labels) {
        let own = NamedAttr::find(header, names::VCE_TRIPLE).and_then(|triple| Vce::from_attr(context, triple));
        let own = own.unwrap_or_default();
        let crosses = |minor: u8| own.version.minor < minor && minor <= version.minor;
        if crosses(4) {
            buffer_blocks::replace(context, body);
        }
        if crosses(5) && !own.capabilities.contains(&capability::Kernel) {
            errors.extend(private_layouts::remove(context, body, label).err());
        }
    }
}

/// Makes the symbols of all parts differ, and points the uses of each import at its definition. Gives the types of each
/// import and of its definition, as they are afterwards.
fn rename(context: &Context, parts: &mut [Body], imports: &[ResolvedImport]) -> Vec<[Type; 2]> {
    let renamings = merge::rename_clashes(context, parts);
    let (mut changes, mut declared) = (vec![(Vec::new(), Vec::new()); parts.len()], vec![Type::NONE; imports.len()]);
    renamings.iter().for_each(|renaming| changes[renaming.part].0.push(renaming));
    imports.iter().enumerate().for_each(|(index, import)| changes[import.part].1.push((index, import)));
    for (part, (own, imports)) in changes.into_iter().enumerate() {
        let mut remap = Remap::new(context, context);
        remap.symbols.extend(own.iter().map(|renaming| (renaming.old, renaming.new)));
        for &(_, &ResolvedImport { name, definition: (holder, definition), .. }) in &imports {
            remap.symbols.extend(parts[holder].symbol_name(definition).map(|new| (name, new)));
        }
        keep_names(context, &mut parts[part], &own);
        remap.body(&mut parts[part]);
        imports.into_iter().for_each(|(index, import)| declared[index] = remap.ty(import.declared_type));
    }
    let defined = imports.iter().map(|it| resolve::type_of(context, &parts[it.definition.0], it.definition.1));
    declared.into_iter().zip(defined).map(Into::into).collect()
}

/// Joins the parts. Debug instructions that stood before the functions of their own part come before all functions.
fn concatenate(parts: Vec<Body>) -> Body {
    let is_definition = |body: &Body, op: Op| body.nested(op).is_some_and(|inner| inner.entry().is_some());
    let mut is_early = Vec::new();
    for part in &parts {
        let count = part.top_ops().take_while(|&op| !is_definition(part, op)).count();
        is_early.extend(part.top_ops().enumerate().map(|(position, _)| position < count));
    }
    let mut whole = merge::concatenate(parts);
    let rest: Vec<_> = whole.top_ops().zip(is_early).skip_while(|&(op, _)| !is_definition(&whole, op)).collect();
    for &(op, is_early) in &rest {
        if is_early && (whole.kind(op) == op::ExtInst || whole.kind(op).extended().is_some()) {
            whole.detach(op);
            whole.insert_before(rest[0].0, op);
        }
    }
    whole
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
    let mut triple = parts.triple(&context);
    let version = triple.clone().unwrap_or_default().version;
    errors.extend(workgroup_sizes::keep_apart(&context, &mut parts, version).err());
    raise_versions(&context, &mut parts, version, &mut errors);
    let imports = resolve::bind(&context, &mut parts, options, &mut errors);
    let import_types = rename(&context, &mut parts.bodies, &imports);
    let owners = slots::Owners::new(&parts);
    let mut whole = concatenate(parts.bodies);

    // Only now can types be compared, since the length of an array may be a constant that each part has named itself.
    let mut merged = Remap::new(&context, &context);
    merged.symbols = merge::merge_equal_symbols(&context, &mut whole);
    let import_types: Vec<_> = import_types.into_iter().map(|pair| pair.map(|ty| merged.ty(ty))).collect();
    for (import, _) in imports.iter().zip(&import_types).filter(|(_, pair)| !types::are_alike(&context, **pair)) {
        let (name, [own, other]) =
            (context.text(import.linkage_name), [import.part, import.definition.0].map(|part| parts.labels[part]));
        errors.push(format!("'{name}' has one type in {own} and another in {other}"));
    }
    let variable_types = slots::share(&context, &mut whole, &owners, &mut errors);
    if !errors.is_empty() {
        return Err(errors);
    }
    types::unify(&context, &mut whole, [variable_types, import_types].concat());
    drop_repeated_notes(&context, &mut whole);
    if is_program && resolve::drop_exports(&context, &mut whole) {
        triple.iter_mut().for_each(resolve::drop_linkage_needs);
    }
    interface::complete(&context, &mut whole, version);
    attrs.extend(triple.map(|triple| NamedAttr::new(names::VCE_TRIPLE, triple.to_attr(&context))));
    let target_env = parts.headers.iter().find_map(|header| NamedAttr::find(header, names::SPIRV_TARGET_ENV));
    attrs.extend(target_env.map(|env| NamedAttr::new(names::SPIRV_TARGET_ENV, env)));
    Ok(Module::new(context, NewOp::new(op::Module).attrs(&attrs), whole))
}
