//! `--strip-debuginfo`: drops locations, source text, debug instructions, and the names that are not symbols.

use crate::pass::{Outcome, Target};
use crate::remap::retain_argument_attrs;
use spirula_analysis::sources::is_debug;
use spirula_ir::symbols::UseFinder;
use spirula_ir::{Body, Context, Loc, Map, Op, Record, Set, Str, grow_stack, names, op};

pub fn run(target: &mut Target) -> Outcome {
    let unknown = target.context.as_loc(target.context.record(Record::UnknownLoc, &[]));
    target.origin.loc = unknown;
    strip(target.context, target.body, unknown, &Set::default());
    Ok(())
}

/// Detaches the `unwanted` among all `ops` of a body, but for what the others need, as an instruction of another
/// non-semantic set may.
pub(crate) fn detach_unless_used(context: &Context, body: &mut Body, ops: &[Op], mut unwanted: Set<Op>) {
    if unwanted.is_empty() {
        return;
    }
    let symbols: Map<Str, Op> = unwanted.iter().filter_map(|&op| Some((body.symbol_name(op)?, op))).collect();
    let mut pending: Vec<Op> = ops.iter().copied().filter(|op| !unwanted.contains(op)).collect();
    let mut finder = UseFinder::new(context);
    while let Some(op) = pending.pop() {
        let mut spare = |used: Option<Op>| pending.extend(used.filter(|used| unwanted.remove(used)));
        body.operands(op).iter().for_each(|&value| spare(body.defining_op(value)));
        if !symbols.is_empty() && body.regions(op).is_empty() {
            finder.in_tree(body, op, &mut |name| spare(symbols.get(&name).copied()));
        }
    }
    ops.iter().filter(|op| unwanted.contains(op)).for_each(|&op| body.detach(op));
}

/// `outer` are the debug symbols of the module around.
fn strip(context: &Context, body: &mut Body, unknown: Option<Loc>, outer: &Set<Str>) {
    let is_kept = |name: Str| ![names::DEBUG_NAME, names::DEBUG_BLOCK, names::DEBUG_ANCHOR].contains(&name);
    let own: Set<_> =
        body.top_ops().filter(|&op| is_debug(context, body, op)).filter_map(|op| body.symbol_name(op)).collect();
    let (ops, mut unwanted): (Vec<_>, _) = (body.walk(Body::ROOT).collect(), Set::default());
    for &op in &ops {
        // Without its real name, a symbol would be written out as one.
        let was_renamed = body.attr(op, names::DEBUG_NAME).is_some() && body.symbol_name(op).is_some();
        body.retain_attrs(op, |entry| is_kept(entry.name));
        if was_renamed {
            body.set_attr(op, names::DEBUG_UNNAMED, spirula_ir::Attr::UNIT);
        }
        let named = body.attr(op, names::SPEC_CONST).and_then(|name| name.as_symbol());
        let is_empty = body.kind(op) == op::Decorate && body.attrs(op).is_empty();
        if is_debug(context, body, op) || named.is_some_and(|name| outer.contains(&name)) || is_empty {
            unwanted.insert(op);
        }
        body.set_origin(op, body.origin(op).with_loc(unknown));
        retain_argument_attrs(context, body, op, names::ARG_ATTRS, is_kept);
        if let Some(nested) = body.nested_mut(op) {
            grow_stack(|| strip(context, nested, unknown, &own));
        }
    }
    detach_unless_used(context, body, &ops, unwanted);
    for block in (0..body.block_count()).map(spirula_ir::Block::from_index) {
        for argument in body.arguments(block).to_vec() {
            body.set_argument_origin(argument, body.argument_origin(argument).with_loc(unknown));
        }
    }
}
