//! A module as the text that is compared, and the names in it that are of no account.

use spirula_analysis::sources::is_debug;
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Context, Map, Module, Op, Set, Str, TypeKind, grow_stack, names, op};

/// The symbols and struct identifiers that stand for no name of their own, as the text spells them.
#[derive(Default, PartialEq)]
pub struct Nameless {
    pub symbols: Set<String>,
    pub structs: Set<String>,
}

fn spelled(context: &Context, name: Str) -> String {
    let quoted = spirula_text::attr_to_string(context, Attr::string(name));
    quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&quoted).into()
}

/// Of several things with one name, reading gives it to the first and a suffix to the others. Here all of them
/// carry it as an attribute instead, so that their order does not matter.
fn settle_shared_names(context: &Context, body: &mut Body, ignore_debug: bool, nameless: &mut Nameless) {
    let ops: Vec<Op> = body.top_ops().collect();
    let entries: Vec<Op> =
        ops.iter().copied().filter(|&op| matches!(body.kind(op), op::EntryPoint | op::GraphEntryPointARM)).collect();
    let function_of = |body: &Body, entry: Op| body.attr(entry, names::FN).and_then(Attr::as_symbol);
    let entry_functions: Set<_> = entries.iter().filter_map(|&entry| function_of(body, entry)).collect();
    let has_renamed_entry = entries.iter().any(|&entry| body.attr(entry, names::NAME).is_some());
    for &entry in entries.iter().filter(|_| has_renamed_entry) {
        if let Some(function) = function_of(body, entry).filter(|_| body.attr(entry, names::NAME).is_none()) {
            body.set_attr(entry, names::NAME, Attr::string(function));
        }
    }
    let shared: Set<_> = ops.iter().filter_map(|&op| body.attr(op, names::DEBUG_NAME)?.as_string()).collect();
    for &op in &ops {
        if let (op::Name, Some(given)) = (body.kind(op), body.attr(op, names::NAME).and_then(Attr::as_string))
            && let Some(TypeKind::Identified(own)) =
                body.attr(op, names::TARGET).and_then(Attr::as_type).map(|ty| &context[ty])
            && *own != given
        {
            nameless.structs.extend([spelled(context, *own), spelled(context, given)]);
        }
        let Some(symbol) = body.symbol_name(op) else { continue };
        let is_unnamed = body.attr(op, names::DEBUG_UNNAMED).is_some();
        if shared.contains(&symbol) && !is_unnamed && body.attr(op, names::DEBUG_NAME).is_none() {
            body.set_attr(op, names::DEBUG_NAME, Attr::string(symbol));
        }
        let has_abi = body.attr(op, names::SPIRV_ENTRY_POINT_ABI).is_some()
            || body.attr(op, names::ENTRY_POINT) == Some(Attr::bool(true));
        let is_entry_name = if entry_functions.contains(&symbol) { !has_renamed_entry } else { has_abi };
        let is_no_name = ignore_debug
            || is_unnamed
            || body.attr(op, names::DEBUG_NAME).is_some()
            || names::is_made_up(context.bytes(symbol));
        if is_no_name && !is_entry_name {
            nameless.symbols.insert(spelled(context, symbol));
        }
    }
}

/// Removes what reading a binary without debug information leaves, or what text that cannot be written has.
fn strip(context: &Context, body: &mut Body) {
    let is_kept =
        |name: Str| ![names::DEBUG_NAME, names::DEBUG_BLOCK, names::DEBUG_UNNAMED, names::DEBUG_ANCHOR].contains(&name);
    for op in body.walk(Body::ROOT).collect::<Vec<_>>() {
        body.retain_attrs(op, |entry| is_kept(entry.name));
        let is_unused = body.result(op).is_none() || body.kind(op) == op::ExtInst;
        if is_debug(context, body, op) && is_unused || body.kind(op) == op::Decorate && body.attrs(op).is_empty() {
            body.detach(op);
        }
    }
}

fn visit(context: &Context, body: &mut Body, ignore_debug: bool, nameless: &mut Nameless) {
    if ignore_debug {
        strip(context, body);
    }
    for op in body.top_ops().collect::<Vec<_>>() {
        let is_module = body.kind(op) == op::Module;
        if let Some(mut triple) =
            body.attr(op, names::VCE_TRIPLE).and_then(|attr| Vce::from_attr(context, attr)).filter(|_| is_module)
        {
            // This extension only allows instructions that mean nothing.
            triple.extensions.retain(|name| !ignore_debug || name != "SPV_KHR_non_semantic_info");
            triple.capabilities.sort_unstable();
            triple.capabilities.dedup();
            triple.extensions.sort_unstable();
            triple.extensions.dedup();
            body.set_attr(op, names::VCE_TRIPLE, triple.to_attr(context));
        }
        let Some(inner) = body.nested_mut(op) else { continue };
        grow_stack(|| visit(context, inner, ignore_debug, nameless));
        if is_module {
            settle_shared_names(context, inner, ignore_debug, nameless);
        }
    }
}

/// Leaves each function one of each constant, at its start, in place of one at each use.
pub fn share_constants(body: &mut Body) {
    let Some(entry) = body.entry() else { return };
    let (mut shared, mut replacements, mut kept) = (Map::default(), Map::default(), Vec::new());
    for op in body.walk(Body::ROOT).collect::<Vec<_>>() {
        if let Some(inner) = body.nested_mut(op) {
            grow_stack(|| share_constants(inner));
        } else if let (op::Constant, Some(value)) = (body.kind(op), body.result(op)) {
            let first = *shared.entry((body.attrs(op).to_vec(), body.type_of(value))).or_insert(value);
            replacements.insert(value, first);
            kept.extend((first == value).then_some(op));
            body.detach(op);
        }
    }
    kept.into_iter().rev().for_each(|op| body.prepend(entry, op));
    body.map_operands(|value| replacements.get(&value).copied().unwrap_or(value));
}

pub fn prepare(module: &mut Module, ignore_debug: bool) -> Nameless {
    let mut nameless = Nameless::default();
    visit(&module.context, &mut module.top, ignore_debug, &mut nameless);
    nameless
}
