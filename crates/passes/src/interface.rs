//! Keeps the list of variables in each `spirv.EntryPoint` right, after a pass has merged variables, added code, or
//! raised the version.

use spirula_analysis::entry_points::InterfaceFinder;
use spirula_ir::grammar::Version;
use spirula_ir::{Attr, Body, Context, Op, Set, Str, names, op};

/// Rewrites each entry point's interface: no name twice, then the names that `more` gives for its function.
fn extend_interfaces(
    context: &Context,
    module: &mut Body,
    mut more: impl FnMut(&Body, Op) -> Vec<Str>,
) -> Vec<(Op, Str)> {
    let mut added = Vec::new();
    for entry in module.top_ops().filter(|&op| module.kind(op) == op::EntryPoint).collect::<Vec<_>>() {
        let mut list =
            module.attr(entry, names::INTERFACE).and_then(|list| context.items(list)).unwrap_or_default().to_vec();
        let mut seen = Set::default();
        list.retain(|&variable| seen.insert(variable));
        for name in more(module, entry).into_iter().filter(|&name| seen.insert(Attr::symbol(name))) {
            list.push(Attr::symbol(name));
            added.push((entry, name));
        }
        module.set_attr(entry, names::INTERFACE, context.array(&list));
    }
    added
}

/// After variables were merged, lists each one once.
pub fn remove_repeats(context: &Context, module: &mut Body) {
    extend_interfaces(context, module, |_, _| Vec::new());
}

/// Adds the variables that each entry point lacks, and lists what it added.
pub fn complete(context: &Context, module: &mut Body, version: Version) -> Vec<(Op, Str)> {
    let mut finder = InterfaceFinder::new(context, module, version);
    extend_interfaces(context, module, |module, entry| finder.of_entry_point(module, entry))
}
