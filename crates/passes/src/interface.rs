//! The interface of an entry point: the global variables that it must list.

use spirula_ir::grammar::{Version, opcode, storage_class};
use spirula_ir::symbols::{self, SymbolTable, UseFinder};
use spirula_ir::{Attr, AttrKind, Body, Context, Op, Set, Str, Type, TypeKind, names, op};

/// The storage class of a module-level op that is a variable.
pub fn storage_of(context: &Context, module: &Body, op: Op) -> Option<u32> {
    module.kind(op).opcode().filter(|&code| code == opcode::Variable || code == opcode::UntypedVariableKHR)?;
    storage_of_pointer(context, symbols::value_type(context, module, op)?)
}

/// The storage class of a pointer, typed or not.
pub fn storage_of_pointer(context: &Context, ty: Type) -> Option<u32> {
    match &context[ty] {
        TypeKind::Pointer { storage, .. } => Some(*storage),
        TypeKind::Grammar { opcode: opcode::TypeUntypedPointerKHR, operands, .. } => {
            match context.attr(*operands.first()?) {
                AttrKind::Enum(_, storage) => Some(storage),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Finds the variables that functions and their callees use. Each function is searched once.
pub struct Reach<'a> {
    context: &'a Context,
    symbols: SymbolTable,
    version: Version,
    /// What each op names, and the last search that came by it.
    named: Vec<(Option<Vec<Op>>, usize)>,
    searches: usize,
}

impl<'a> Reach<'a> {
    pub fn new(context: &'a Context, module: &Body, version: Version) -> Self {
        let named = vec![(None, 0); module.op_count()];
        Self { context, symbols: SymbolTable::new(module), version, named, searches: 0 }
    }

    fn named_by(&self, module: &Body, op: Op) -> Vec<Op> {
        let mut named = Vec::new();
        // Debug information and decorations name variables that the code does not use.
        if module.kind(op) == op::GlobalVariable {
            named.extend(self.symbols.resolve(module.attr(op, names::INITIALIZER)));
        } else if !spirula_analysis::effects::is_descriptive(module.kind(op)) {
            UseFinder::outside_types(self.context)
                .in_tree(module, op, &mut |name| named.extend(self.symbols.get(name)));
        }
        named
    }

    /// In the order of their uses. Before SPIR-V 1.4, inputs and outputs only.
    pub fn variables(&mut self, module: &Body, function: Op) -> Vec<Str> {
        self.searches += 1;
        self.named[function.index()].1 = self.searches;
        let (mut reached, mut next) = (vec![function], 0);
        while let Some(&op) = reached.get(next) {
            next += 1;
            let named = self.named[op.index()].0.take().unwrap_or_else(|| self.named_by(module, op));
            let is_new =
                |other: &&Op| std::mem::replace(&mut self.named[other.index()].1, self.searches) != self.searches;
            reached.extend(named.iter().filter(is_new));
            self.named[op.index()].0 = Some(named);
        }
        let is_listed = |storage: u32| self.version.minor >= 4 || is_stage_interface(storage);
        reached.retain(|&op| storage_of(self.context, module, op).is_some_and(is_listed));
        reached.into_iter().filter_map(|op| module.symbol_name(op)).collect()
    }
}

/// Whether variables of a storage class pass between stages.
pub fn is_stage_interface(storage: u32) -> bool {
    storage == storage_class::Input || storage == storage_class::Output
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
    let mut reach = Reach::new(context, module, version);
    extend_interfaces(context, module, |module, entry| {
        let function = reach.symbols.resolve(module.attr(entry, names::FN));
        function.map(|function| reach.variables(module, function)).unwrap_or_default()
    })
}

/// The name that an entry point has in the binary.
pub fn entry_name(module: &Body, entry: Op) -> Option<Str> {
    module.attr(entry, names::NAME).and_then(Attr::as_string).or_else(|| module.attr(entry, names::FN)?.as_symbol())
}

pub fn is_entry_point(module: &Body, op: Op) -> bool {
    matches!(module.kind(op), op::EntryPoint | op::GraphEntryPointARM)
}
