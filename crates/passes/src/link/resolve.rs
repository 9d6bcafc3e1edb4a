//! Matches each import with the export of the same linkage name. The import's declaration is then erased.

use super::inputs::{Inputs, LinkOptions};
use spirula_analysis::globals::linkage;
use spirula_ir::grammar::{capability, linkage_type};
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Context, Map, Op, Str, Type, names, symbols};

/// A declaration that was erased, and the definition that takes its place.
pub struct ResolvedImport {
    pub part: usize,
    pub name: Str,
    /// Its part and its op.
    pub definition: (usize, Op),
    pub linkage_name: Str,
    pub declared_type: Type,
}

pub fn type_of(context: &Context, body: &Body, op: Op) -> Type {
    body.attr(op, names::FUNCTION_TYPE)
        .and_then(Attr::as_type)
        .or(symbols::value_type(context, body, op))
        .unwrap_or(Type::NONE)
}

/// Erases each import that has a definition, and each repeat of a definition that may be given more than once.
pub(super) fn bind(
    context: &Context,
    parts: &mut Inputs,
    options: LinkOptions,
    errors: &mut Vec<String>,
) -> Vec<ResolvedImport> {
    let mut linked = Vec::new();
    for (part, body) in parts.bodies.iter().enumerate() {
        linked.extend(
            body.top_ops().filter_map(|op| linkage(context, body.attrs(op)).map(|(name, kind)| (kind, name, part, op))),
        );
    }
    // An export is the best definition. Imports that have none share the first of them.
    linked.sort_by_key(|&(kind, ..)| (kind != linkage_type::Export, kind == linkage_type::Import));
    let (mut definitions, mut bindings) = (Map::default(), Vec::new());
    for (kind, name, part, op) in linked {
        let (body, label, text) = (&parts.bodies[part], parts.labels[part], context.text(name));
        let &mut (holder, definition) = definitions.entry(name).or_insert((part, op));
        if (holder, definition) == (part, op) {
            // The device provides a built-in.
            if kind == linkage_type::Import && !options.library && body.attr(op, names::BUILT_IN).is_none() {
                errors.push(format!("'{text}' is imported by {label}, and no input exports it"));
            }
        } else if kind == linkage_type::Export {
            errors.push(format!("'{text}' is exported by both {} and {label}", parts.labels[holder]));
        } else if let Some(symbol) = body.symbol_name(op) {
            let (definition, declared_type) = ((holder, definition), type_of(context, body, op));
            bindings.push(ResolvedImport { part, name: symbol, definition, linkage_name: name, declared_type });
            parts.bodies[part].detach(op);
        }
    }
    bindings
}

/// Makes the definitions internal. Says whether no linkage is left.
pub(super) fn drop_exports(context: &Context, module: &mut Body) -> bool {
    let linked: Vec<_> = module.top_ops().filter_map(|op| Some((op, linkage(context, module.attrs(op))?.1))).collect();
    let (imports, exports): (Vec<_>, Vec<_>) = linked.into_iter().partition(|&(_, kind)| kind == linkage_type::Import);
    exports.into_iter().for_each(|(op, _)| _ = module.remove_attr(op, names::LINKAGE_ATTRIBUTES));
    imports.is_empty()
}

/// Takes out what only linkage needs.
pub(super) fn drop_linkage_needs(triple: &mut Vce) {
    triple.capabilities.retain(|declared| ![capability::Linkage, capability::WeakLinkageAMD].contains(declared));
    triple.extensions.retain(|name| !["SPV_KHR_linkonce_odr", "SPV_AMD_weak_linkage"].contains(&name.as_str()));
}
