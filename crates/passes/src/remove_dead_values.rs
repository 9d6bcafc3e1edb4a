//! `--remove-dead-values`: erases the ops without effects, the block arguments and the parameters that nothing needs.
//!
//! Only a private function loses parameters, and only if nothing but calls names it.

use crate::pass::{Outcome, Target};
use spirula_analysis::globals;
use spirula_ir::symbols::UseFinder;
use spirula_ir::{Attr, Body, Context, Map, Op, Str, Traits, TypeKind, func, grow_stack, names, op};
use spirula_rewrite::{Editor, erase_unneeded};

/// A round takes a parameter from one more function in a chain of calls. The limit keeps long chains linear.
const ROUNDS: usize = 8;

/// For each function that loses parameters, which of them stay.
type Kept = Map<Str, Vec<bool>>;

pub fn run(target: &mut Target) -> Outcome {
    for _ in 0..ROUNDS {
        target.for_each_body(&|around, body| erase_unneeded(&mut Editor::new(around, body)))?;
        if !target.kind.is(Traits::SYMBOL_TABLE) || !drop_parameters(target.context, target.body) {
            return Ok(());
        }
    }
    target.for_each_body(&|around, body| erase_unneeded(&mut Editor::new(around, body)))
}

fn callee(body: &Body, call: Op) -> Option<Str> {
    matches!(body.kind(call), op::FunctionCall | func::Call).then(|| body.attr(call, names::CALLEE)?.as_symbol())?
}

/// Which parameters of a private function are used. `None` if all are.
fn used_parameters(context: &Context, module: &Body, function: Op) -> Option<Vec<bool>> {
    let is_private = globals::is_private(context, module.attrs(function)) && !globals::acts_by_itself(module, function);
    let body =
        module.nested(function).filter(|_| is_private && matches!(module.kind(function), op::Func | func::Func))?;
    let uses = spirula_analysis::uses::UseLists::new(body);
    let used: Vec<bool> = body.arguments(body.entry()?).iter().map(|&parameter| uses.count(parameter) != 0).collect();
    used.contains(&false).then_some(used)
}

/// Forgets the functions that anything but a call in their own module names.
fn spare_named(context: &Context, body: &Body, is_own_module: bool, kept: &mut Kept) {
    for op in body.walk(Body::ROOT) {
        let is_call = is_own_module && callee(body, op).is_some();
        for entry in body.attrs(op).iter().filter(|entry| !(is_call && entry.name == names::CALLEE)) {
            UseFinder::outside_types(context).in_attr(entry.value, &mut |name| _ = kept.remove(&name));
        }
        if let Some(nested) = body.nested(op) {
            grow_stack(|| spare_named(context, nested, is_own_module && !body.kind(op).is(Traits::SYMBOL_TABLE), kept));
        }
    }
}

fn retained<T: Copy>(items: &[T], kept: &[bool]) -> Vec<T> {
    items.iter().zip(kept).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
}

fn drop_arguments_of_calls(context: &Context, body: &mut Body, kept: &Kept) {
    for op in body.walk(Body::ROOT).collect::<Vec<_>>() {
        if let Some(kept) = callee(body, op).and_then(|name| kept.get(&name)) {
            body.set_operands(op, &retained(body.operands(op), kept));
            drop_argument_attrs(context, body, op, kept);
        } else if !body.kind(op).is(Traits::SYMBOL_TABLE)
            && let Some(nested) = body.nested_mut(op)
        {
            grow_stack(|| drop_arguments_of_calls(context, nested, kept));
        }
    }
}

fn drop_argument_attrs(context: &Context, body: &mut Body, op: Op, kept: &[bool]) {
    let Some(all) = body.remove_attr(op, names::ARG_ATTRS).and_then(|list| context.items(list)) else { return };
    let left = retained(all, kept);
    if left.iter().any(|&attrs| context.entries(attrs) != Some(&[])) {
        body.set_attr(op, names::ARG_ATTRS, context.array(&left));
    }
}

/// Says whether any function, in this module or in one inside it, has lost a parameter.
fn drop_parameters(context: &Context, module: &mut Body) -> bool {
    let ops: Vec<_> = module.top_ops().collect();
    let unused = |&op: &Op| Some((module.symbol_name(op)?, used_parameters(context, module, op)?));
    let mut kept: Kept = ops.iter().filter_map(unused).collect();
    if !kept.is_empty() {
        spare_named(context, module, true, &mut kept);
        drop_arguments_of_calls(context, module, &kept);
    }
    let mut has_changed = !kept.is_empty();
    for op in ops {
        let signature = module.attr(op, names::FUNCTION_TYPE).and_then(|ty| context.signature(ty.as_type()?));
        let (kept, is_module) =
            (module.symbol_name(op).and_then(|name| kept.get(&name)), module.kind(op).is(Traits::SYMBOL_TABLE));
        let Some(body) = module.nested_mut(op) else { continue };
        if is_module {
            has_changed |= grow_stack(|| drop_parameters(context, body));
        } else if let (Some(kept), Some((inputs, results)), Some(entry)) = (kept, signature, body.entry()) {
            body.set_arguments(entry, &retained(body.arguments(entry), kept));
            let ty = TypeKind::Function { inputs: retained(inputs, kept).into(), results: results.into() };
            module.set_attr(op, names::FUNCTION_TYPE, Attr::of_type(context.intern_type(ty)));
            drop_argument_attrs(context, module, op, kept);
        }
    }
    has_changed
}
