//! The linker: joins modules, and resolves Import linkage against Export.

pub(crate) mod merge;
mod resolve;

use crate::interface;
use crate::remap::Remap;
use spirula_analysis::entry_points;
use spirula_ir::grammar::{EnumKind, addressing_model, capability};
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Context, Map, Module, NamedAttr, NewOp, Op, Set, Traits, builtin, names, op};

#[derive(Clone, Copy, Debug, Default)]
pub struct LinkOptions {
    /// Keep the exports, and allow imports that no input exports, so that the result can be linked again.
    pub library: bool,
}

/// The `spirv.module`s of the inputs, in one context.
#[derive(Default)]
struct Parts<'a> {
    /// What each one's input is called in messages.
    labels: Vec<&'a str>,
    headers: Vec<Vec<NamedAttr>>,
    bodies: Vec<Body>,
}

impl<'a> Parts<'a> {
    fn add(&mut self, context: &Context, label: &'a str, from: &Context, outer: &mut Body) -> Result<(), String> {
        for op in outer.top_ops().collect::<Vec<_>>() {
            let (kind, mut body) = (outer.kind(op), outer.nested_mut(op).map(std::mem::take).unwrap_or_default());
            match kind {
                builtin::Module => spirula_ir::grow_stack(|| self.add(context, label, from, &mut body))?,
                op::Module => {
                    let mut remap = Remap::new(from, context);
                    remap.anchor_suffix = format!("_{}", self.bodies.len());
                    remap.body(&mut body);
                    self.headers.push(outer.attrs(op).iter().map(|&entry| remap.named(entry)).collect());
                    self.labels.push(label);
                    self.bodies.push(body);
                }
                _ => return Err(format!("{label}: only a spirv.module can be linked, and this has a {}", kind.name())),
            }
        }
        Ok(())
    }

    /// The model that all parts agree on.
    fn model(&self, name: spirula_ir::Str, kind: EnumKind) -> Result<NamedAttr, String> {
        let models: Vec<_> = self
            .headers
            .iter()
            .map(|header| NamedAttr::find(header, name).and_then(|model| model.as_enum(kind)).unwrap_or(0))
            .collect();
        // Logical addressing is a part of the model that adds physical buffers.
        let widest = addressing_model::PhysicalStorageBuffer64;
        let widens = kind == EnumKind::AddressingModel && models.contains(&widest);
        let model_of =
            |part: usize| if widens && models[part] == addressing_model::Logical { widest } else { models[part] };
        match (1..models.len()).find(|&part| model_of(part) != model_of(0)) {
            None => Ok(NamedAttr::new(name, Attr::enumerant(kind, model_of(0)))),
            Some(other) => {
                let [first, second] =
                    [0, other].map(|part| format!("{} in {}", kind.describe(models[part]), self.labels[part]));
                Err(format!("the {} is {first}, but {second}", kind.info().name))
            }
        }
    }

    /// All that any part requires. `None` if none says.
    fn triple(&self, context: &Context) -> Option<Vce> {
        let triples = self
            .headers
            .iter()
            .filter_map(|header| Vce::from_attr(context, NamedAttr::find(header, names::VCE_TRIPLE)?));
        triples.reduce(|mut all, next| {
            all.version = all.version.max(next.version);
            next.capabilities.into_iter().for_each(|capability| _ = all.add_capability(capability));
            next.extensions.iter().for_each(|name| _ = all.add_extension(name));
            all
        })
    }

    /// Reports the entry points that clash, and says whether there is any entry point.
    fn check_entry_points(&self, context: &Context, errors: &mut Vec<String>) -> bool {
        let mut seen = Map::default();
        for (body, label) in self.bodies.iter().zip(&self.labels) {
            for entry in body.top_ops().filter(|&op| entry_points::is_entry_point(body, op)) {
                let name = entry_points::entry_name(body, entry);
                if let (Some(first), Some(name)) =
                    (seen.insert((name, body.attr(entry, names::EXECUTION_MODEL)), label), name)
                {
                    errors.push(format!("the entry point '{}' is in both {first} and {label}", context.text(name)));
                }
            }
        }
        !seen.is_empty()
    }
}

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
    let (context, mut parts) = (Context::new(), Parts::default());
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
