//! `--test-spirv-module-combiner`: the `spirv.module`s in a module become one.

use crate::link::merge;
use crate::pass::{Message, Outcome, Target};
use crate::remap::Remap;
use spirula_ir::{Diagnostic, Map, NamedAttr, NewOp, Op, names, op};

pub fn run(target: &mut Target) -> Outcome {
    let (context, outer) = (target.context, &mut *target.body);
    let modules: Vec<_> = outer.top_ops().filter(|&op| outer.kind(op) == op::Module).collect();
    let (Some(&first), Some(block)) = (modules.first(), outer.entry()) else { return Ok(()) };
    let header = |module: Op| -> Vec<_> {
        let names = [names::ADDRESSING_MODEL, names::MEMORY_MODEL, names::VCE_TRIPLE];
        names.into_iter().filter_map(|name| Some(NamedAttr::new(name, outer.attr(module, name)?))).collect()
    };
    let attrs = header(first);
    if let Some(&other) = modules.iter().find(|&&module| header(module) != attrs) {
        let message = "this module's addressing model, memory model or requirements are not those of the first";
        return Err(Diagnostic::new(outer.origin(other), message));
    }
    let mut parts: Vec<_> =
        modules.iter().map(|&module| outer.nested_mut(module).map(std::mem::take).unwrap_or_default()).collect();
    let renamings = merge::rename_clashes(context, &mut parts);
    let mut renamed = vec![Map::default(); parts.len()];
    renamings.iter().for_each(|renaming| _ = renamed[renaming.part].insert(renaming.old, renaming.new));
    parts.iter_mut().zip(renamed).for_each(|(part, names)| Remap::rename(context, part, names));
    target.messages.extend(renamings.iter().map(|renaming| {
        let module = outer.symbol_name(modules[renaming.part]).map_or("None".into(), |name| context.text(name));
        Message::Output(format!("[{module}] {} -> {}", context.text(renaming.old), context.text(renaming.new)))
    }));
    let mut whole = merge::concatenate(parts);
    merge::merge_equal_symbols(context, &mut whole);
    let combined = outer.create(NewOp::new(op::Module).attrs(&attrs).at(outer.origin(first)));
    outer.set_nested(combined, whole);
    outer.prepend(block, combined);
    modules.into_iter().for_each(|module| outer.detach(module));
    Ok(())
}
