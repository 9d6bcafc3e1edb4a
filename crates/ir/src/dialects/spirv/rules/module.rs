//! A `spirv.module` as a whole: the ops that it may hold, its functions' linkage, and its entry points.

use crate::rules::{Checked, Surroundings, Violation, require};
use crate::{Attr, Body, Dialect, OpView, Record, Set, Traits, names, op};
use spirula_grammar::{EnumKind, linkage_type};

pub fn check(module: &OpView<'_>, inside: &Surroundings<'_>) -> Vec<Violation> {
    let (body, mut entry_points) = (inside.scope.table, Set::default());
    let mut check_one = |op: &OpView<'_>| {
        require_spirv(op.body, op.id)?;
        match op.kind {
            op::Func => check_function(op),
            op::EntryPoint => {
                check_entry_point(op, inside)?;
                let function = op.attr(names::FN).and_then(Attr::as_symbol);
                let name = op.attr(names::NAME).and_then(Attr::as_string).or(function);
                let is_new = entry_points.insert((function, name, op.attr(names::EXECUTION_MODEL)));
                require(is_new, "an earlier entry point has the same function, name and execution model", &[])
            }
            _ => Ok(()),
        }
    };
    let ops = body.top_ops().map(|op| OpView::new(module.context, body, op));
    ops.filter_map(|op| Some(check_one(&op).err()?.blaming(&op))).collect()
}

#[inline]
fn require_spirv(body: &Body, op: crate::Op) -> Checked {
    require(body.kind(op).dialect() == Dialect::Spirv, "a spirv.module holds ops of the spirv dialect only", &[])
}

fn check_function(op: &OpView<'_>) -> Checked {
    let Some(function) = op.body.nested(op.id) else { return Ok(()) };
    let linkage =
        op.attr(names::LINKAGE_ATTRIBUTES).and_then(|linkage| op.context.fields(linkage, Record::Linkage)?[1]);
    let is_imported = linkage == Some(Attr::enumerant(EnumKind::LinkageType, linkage_type::Import));
    require(is_imported || function.entry().is_some(), "a function without a body needs Import linkage", &[])?;
    // The ops of this dialect come first.
    if function.highest_kind() < crate::spirv::grammar_ops::COUNT {
        return Ok(());
    }
    function.blocks(Body::ROOT).iter().flat_map(|&block| function.ops(block)).try_for_each(|inner| {
        require_spirv(function, inner).map_err(|violation| violation.blaming(&OpView::new(op.context, function, inner)))
    })
}

fn check_entry_point(op: &OpView<'_>, inside: &Surroundings<'_>) -> Checked {
    inside.resolve(op.attr(names::FN), "a spirv.func", |kind| kind == op::Func)?;
    op.items(names::INTERFACE).iter().try_for_each(|&variable| {
        let is_variable = |kind: crate::OpKind| kind == op::GlobalVariable || kind.is(Traits::GRAMMAR);
        inside.resolve(Some(variable), "a global variable", is_variable).map(drop)
    })
}
