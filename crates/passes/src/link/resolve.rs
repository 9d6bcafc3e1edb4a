//! Matches each import with the export of the same linkage name. The two come from different modules, so their types
//! are compared by structure, and the import's declaration is then erased.

use super::inputs::{Inputs, LinkOptions};
use spirula_analysis::globals::linkage;
use spirula_ir::grammar::linkage_type;
use spirula_ir::{Attr, Body, Context, Map, Op, Str, Type, TypeKind, grow_stack, names, symbols};

/// A declaration that was erased, and the definition that takes its place.
pub struct ResolvedImport {
    pub part: usize,
    pub name: Str,
    /// Its part and its op.
    pub definition: (usize, Op),
    /// The types of the declaration, each with its look-alike in the definition.
    pub types: Vec<(Type, Type)>,
}

fn type_of(context: &Context, body: &Body, op: Op) -> Type {
    body.attr(op, names::FUNCTION_TYPE)
        .and_then(Attr::as_type)
        .or(symbols::value_type(context, body, op))
        .unwrap_or(Type::NONE)
}

/// Whether two types differ in nothing but the identity of their structs. The pairs that it compares go in `assumed`.
fn are_alike(context: &Context, x: Type, y: Type, assumed: &mut Map<Type, Type>) -> bool {
    if x == y || assumed.insert(x, y) == Some(y) {
        return true;
    }
    let has_same_form = match (&context[x], &context[y]) {
        (TypeKind::Function { inputs: a, .. }, TypeKind::Function { inputs: b, .. }) => a.len() == b.len(),
        (TypeKind::Pointer { storage: a, stride: c, .. }, TypeKind::Pointer { storage: b, stride: d, .. }) => {
            (a, c) == (b, d)
        }
        (TypeKind::Array { length: a, stride: c, .. }, TypeKind::Array { length: b, stride: d, .. }) => {
            (a, c) == (b, d)
        }
        (TypeKind::RuntimeArray { stride: a, .. }, TypeKind::RuntimeArray { stride: b, .. }) => a == b,
        _ => context.struct_body(x).zip(context.struct_body(y)).is_some_and(|(a, b)| {
            let mut members = a.members.iter().zip(&b.members);
            a.decorations == b.decorations
                && members.all(|(a, b)| (a.offset, &a.decorations) == (b.offset, &b.decorations))
        }),
    };
    let [a, b] = [x, y].map(|ty| {
        let mut parts = Vec::new();
        context.for_each_type_part(ty, |part| parts.push(part), |_| {});
        parts
    });
    has_same_form
        && a.len() == b.len()
        && a.into_iter().zip(b).all(|(a, b)| grow_stack(|| are_alike(context, a, b, assumed)))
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
        let (other, mut types) = (&parts.bodies[holder], Map::default());
        if (holder, definition) == (part, op) {
            // The device provides a built-in.
            if kind == linkage_type::Import && !options.library && body.attr(op, names::BUILT_IN).is_none() {
                errors.push(format!("'{text}' is imported by {label}, and no input exports it"));
            }
        } else if kind == linkage_type::Export {
            errors.push(format!("'{text}' is exported by both {} and {label}", parts.labels[holder]));
        } else if !are_alike(context, type_of(context, body, op), type_of(context, other, definition), &mut types) {
            errors.push(format!("'{text}' has one type in {label} and another in {}", parts.labels[holder]));
        } else if let Some(name) = body.symbol_name(op) {
            bindings.push(ResolvedImport {
                part,
                name,
                definition: (holder, definition),
                types: types.into_iter().collect(),
            });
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
