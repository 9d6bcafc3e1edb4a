//! `--strip-all`: drops the debug information, every name, and the instructions of all non-semantic sets.
//!
//! The names of entry points and of linkage are part of what a module means, and stay.

use crate::pass::{Outcome, Target};
use crate::remap::Remap;
use crate::strip_debuginfo::detach_unless_used;
use spirula_ir::operands::is_non_semantic;
use spirula_ir::target::Vce;
use spirula_ir::{Attr, Body, Context, Op, Traits, grow_stack, names, op};

pub fn run(target: &mut Target) -> Outcome {
    drop_non_semantic(target.context, target.body);
    crate::strip_debuginfo::run(target)?;
    unname(target)
}

fn drop_non_semantic(context: &Context, body: &mut Body) {
    let is_remark = |op: Op| body.kind(op) != op::ExtInstImport && is_non_semantic(context, body, op);
    let symbols: spirula_ir::Set<_> =
        body.top_ops().filter(|&op| is_remark(op)).filter_map(|op| body.symbol_name(op)).collect();
    drop_from(context, body, &symbols);
}

/// `gone` are the symbols of the non-semantic instructions at module scope. What a meaningful op uses stays, though
/// only an invalid module has that.
fn drop_from(context: &Context, body: &mut Body, gone: &spirula_ir::Set<spirula_ir::Str>) {
    let (ops, mut unwanted): (Vec<_>, _) = (body.walk(Body::ROOT).collect(), spirula_ir::Set::default());
    for &op in &ops {
        let (kind, named) = (body.kind(op), body.attr(op, names::SPEC_CONST).and_then(Attr::as_symbol));
        if is_non_semantic(context, body, op) || named.is_some_and(|name| gone.contains(&name)) {
            unwanted.insert(op);
        } else if let Some(nested) = body.nested_mut(op) {
            grow_stack(|| {
                if kind.is(Traits::SYMBOL_TABLE) {
                    drop_non_semantic(context, nested)
                } else {
                    drop_from(context, nested, gone)
                }
            });
        }
    }
    detach_unless_used(context, body, &ops, unwanted);
}

fn unname(target: &mut Target) -> Outcome {
    target.for_each_child(|kind| kind.is(Traits::SYMBOL_TABLE), |inner| grow_stack(|| unname(inner)))?;
    if target.kind != op::Module {
        return Ok(());
    }
    let context = target.context;
    for op in target.body.top_ops().collect::<Vec<_>>() {
        if target.body.symbol_name(op).is_some_and(|name| !names::is_made_up(context.bytes(name))) {
            target.body.set_attr(op, names::DEBUG_UNNAMED, Attr::UNIT);
        }
    }
    Remap::without_struct_names(context).body(target.body);
    if let Some(mut triple) = target.attr(names::VCE_TRIPLE).and_then(|triple| Vce::from_attr(context, triple)) {
        triple
            .extensions
            .retain(|name| !["SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"].contains(&&**name));
        target.set_attr(names::VCE_TRIPLE, triple.to_attr(context));
    }
    Ok(())
}
