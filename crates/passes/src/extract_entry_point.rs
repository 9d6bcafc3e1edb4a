//! `--spirv-extract-entry-point=NAME`: keeps one entry point, and what it needs.

use crate::options::PassOptions;
use crate::pass::{OnModule, Outcome, Pass, Target};
use spirula_analysis::entry_points::{entry_name, is_entry_point};
use spirula_analysis::globals;
use spirula_ir::symbols::{SymbolTable, UseFinder};
use spirula_ir::{Op, Set, names, op};

pub fn create(options: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let name = options.text("name").map_or_else(|| options.rest().join(" "), str::to_owned);
    if name.is_empty() {
        return Err("give the name of the entry point".into());
    }
    Ok(Box::new(OnModule(move |target: &mut Target| run(target, &name))))
}

fn run(target: &mut Target, name: &str) -> Outcome {
    let (context, module) = (target.context, &*target.body);
    let entries = || module.top_ops().filter(|&op| is_entry_point(module, op));
    let is_chosen = |op: Op| entry_name(module, op).is_some_and(|own| context.bytes(own) == name.as_bytes());
    let functions: Set<_> = entries().filter(|&op| is_chosen(op)).map(|op| module.attr(op, names::FN)).collect();
    if functions.is_empty() {
        let known: Vec<_> =
            entries().filter_map(|op| Some(format!("'{}'", context.text(entry_name(module, op)?)))).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        return Err(target.error(format!("there is no entry point '{name}'; the module has {known}")));
    }
    let is_mode = |op: Op| matches!(module.kind(op), op::ExecutionMode | op::ExecutionModeId);
    let is_root = |op: Op| match is_entry_point(module, op) {
        true => is_chosen(op),
        false => is_mode(op) && functions.contains(&module.attr(op, names::FN)) || globals::acts_by_itself(module, op),
    };
    let (is_live, symbols) = (globals::liveness(context, module, is_root), SymbolTable::new(module));
    // Names and other notes stay if all that they speak of does.
    let is_note = |op: Op| {
        let mut is_whole = module.symbol_name(op).is_none() && !is_entry_point(module, op) && !is_mode(op);
        if is_whole {
            let mut check = |name| is_whole &= symbols.get(name).is_some_and(|named| is_live[named]);
            UseFinder::new(context).in_op(module, op, &mut check);
        }
        is_whole
    };
    let dead: Vec<_> = module.top_ops().filter(|&op| !is_live[op] && !is_note(op)).collect();
    dead.into_iter().for_each(|op| target.body.detach(op));
    Ok(())
}
