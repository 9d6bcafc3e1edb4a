//! The interface of an entry point: the global variables that it must list.

use spirula_ir::grammar::{Version, opcode, storage_class};
use spirula_ir::symbols::{self, SymbolTable, UseFinder};
use spirula_ir::{Attr, AttrKind, Body, Context, Op, Set, Str, Type, TypeKind, names, op};

/// The storage class of a module-level op that is a variable.
pub fn storage_of(context: &Context, module: &Body, op: Op) -> Option<u32> {
    module.kind(op).opcode().filter(|&code| code == opcode::Variable || code == opcode::UntypedVariableKHR)?;
    match &context[symbols::value_type(context, module, op).unwrap_or(Type::NONE)] {
        TypeKind::Pointer { storage, .. } => Some(*storage),
        TypeKind::Grammar { operands, .. } => match context.attr(*operands.first()?) {
            AttrKind::Enum(_, storage) => Some(storage),
            _ => None,
        },
        _ => None,
    }
}

/// The variables that a function and its callees use, in order. Before SPIR-V 1.4, inputs and outputs only.
pub fn variables(context: &Context, module: &Body, symbols: &SymbolTable, function: Op, version: Version) -> Vec<Str> {
    let (mut reached, mut seen, mut finder) =
        (vec![function], Set::from_iter([function]), UseFinder::outside_types(context));
    let mut next = 0;
    while let Some(&op) = reached.get(next) {
        next += 1;
        // Debug information and decorations name variables that the code does not use.
        if module.kind(op) == op::GlobalVariable {
            reached.extend(symbols.resolve(module.attr(op, names::INITIALIZER)).filter(|&named| seen.insert(named)));
        } else if !crate::effects::is_descriptive(module.kind(op)) {
            finder
                .in_tree(module, op, &mut |name| reached.extend(symbols.get(name).filter(|&named| seen.insert(named))));
        }
    }
    let is_listed =
        |storage: u32| version.minor >= 4 || storage == storage_class::Input || storage == storage_class::Output;
    reached.retain(|&op| storage_of(context, module, op).is_some_and(is_listed));
    reached.into_iter().filter_map(|op| module.symbol_name(op)).collect()
}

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
    let symbols = SymbolTable::new(module);
    extend_interfaces(context, module, |module, entry| {
        let function = symbols.resolve(module.attr(entry, names::FN));
        function.map(|function| variables(context, module, &symbols, function, version)).unwrap_or_default()
    })
}

/// The name that an entry point has in the binary.
pub fn entry_name(module: &Body, entry: Op) -> Option<Str> {
    module.attr(entry, names::NAME).and_then(Attr::as_string).or_else(|| module.attr(entry, names::FN)?.as_symbol())
}

pub fn is_entry_point(module: &Body, op: Op) -> bool {
    matches!(module.kind(op), op::EntryPoint | op::GraphEntryPointARM)
}
