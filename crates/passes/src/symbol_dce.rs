//! `--symbol-dce`: erases the private symbols that nothing live names.

use crate::pass::{Outcome, Target};
use spirula_analysis::globals;
use spirula_ir::symbols::UseFinder;
use spirula_ir::{AttrKind, Body, Context, Op, Record, Set, Str, Traits, grow_stack};

pub fn run(target: &mut Target) -> Outcome {
    if !target.kind.is(Traits::SYMBOL_TABLE) {
        return Err(target.error("symbol-dce runs on a module"));
    }
    let mut in_paths = Set::default();
    find_paths(target.context, target.body, &mut in_paths);
    sweep(target.context, target.body, false, &in_paths);
    Ok(())
}

/// The names in references such as `@module::@function`, which reach into other tables.
fn find_paths(context: &Context, body: &Body, found: &mut Set<Str>) {
    for op in body.walk(Body::ROOT) {
        for entry in body.attrs(op).iter().filter(|entry| context.has_symbols(entry.value)) {
            let mut values = context.items(entry.value).unwrap_or(std::slice::from_ref(&entry.value)).iter();
            if values.any(|&value| matches!(context.attr(value), AttrKind::Record(Record::NestedSymbol, _))) {
                UseFinder::outside_types(context).in_attr(entry.value, &mut |name| _ = found.insert(name));
            }
        }
        if let Some(nested) = body.nested(op) {
            grow_stack(|| find_paths(context, nested, found));
        }
    }
}

/// `is_hidden` says that the table itself is private.
fn sweep(context: &Context, module: &mut Body, is_hidden: bool, in_paths: &Set<Str>) {
    let is_root = |op: Op| {
        let is_discardable = is_hidden || globals::is_private(context, module.attrs(op));
        module
            .symbol_name(op)
            .is_none_or(|name| !is_discardable || in_paths.contains(&name) || globals::acts_by_itself(module, op))
    };
    let is_live = globals::liveness(context, module, is_root);
    for op in module.top_ops().collect::<Vec<_>>() {
        let is_hidden = is_hidden || globals::is_private(context, module.attrs(op));
        if !is_live[op] {
            module.detach(op);
        } else if module.kind(op).is(Traits::SYMBOL_TABLE)
            && let Some(nested) = module.nested_mut(op)
        {
            grow_stack(|| sweep(context, nested, is_hidden, in_paths));
        }
    }
}
