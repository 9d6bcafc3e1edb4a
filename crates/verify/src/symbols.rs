//! A symbol table as a whole: each name is defined once, and each name inside a type is defined.

use crate::errors::{Errors, Options, Stopped};
use spirula_ir::rules::{Surroundings, fail};
use spirula_ir::symbols::UseFinder;
use spirula_ir::{OpView, Set};

/// `inside` is what surrounds the ops of `module`.
pub(crate) fn check_table(
    module: &OpView<'_>,
    inside: &Surroundings<'_>,
    errors: &mut Errors<'_>,
) -> Result<(), Stopped> {
    let (context, body) = (module.context, inside.scope.table);
    for op in body.top_ops() {
        if let Some(name) = body.symbol_name(op).filter(|&name| inside.scope.symbols.get(name) != Some(op)) {
            errors
                .note(&OpView::new(context, body, op), fail(format!("@{} is already defined", context.text(name))))?;
        }
    }
    if context.types_have_symbols() {
        check_symbols_in_types(inside, errors)?;
    }
    let violations = module.kind.dialect().check_module(module, inside);
    violations.into_iter().try_for_each(|violation| errors.note(module, Err(violation)))
}

pub(crate) fn is_sound(module: &OpView<'_>, inside: &Surroundings<'_>, options: &Options<'_>) -> bool {
    let mut errors = Errors { options, list: Vec::new() };
    check_table(module, inside, &mut errors).is_ok() && errors.list.is_empty()
}

fn check_symbols_in_types(inside: &Surroundings<'_>, errors: &mut Errors<'_>) -> Result<(), Stopped> {
    let (context, body, symbols) = (inside.context, inside.scope.table, inside.scope.symbols);
    // The second finder tells which names stand outside of types, where MLIR lets some go unresolved.
    let (mut everywhere, mut outside) = (UseFinder::new(context), UseFinder::outside_types(context));
    let mut loose = Set::default();
    for op in body.top_ops() {
        let mut missing = Vec::new();
        everywhere.in_tree(body, op, &mut |name| missing.extend(symbols.get(name).is_none().then_some(name)));
        if !missing.is_empty() {
            outside.in_tree(body, op, &mut |name| _ = loose.insert(name));
        }
        if let Some(&name) = missing.iter().find(|name| !loose.contains(name)) {
            let message = format!("a type names @{}, which is not defined", context.text(name));
            errors.note(&OpView::new(context, body, op), fail(message))?;
        }
    }
    Ok(())
}
