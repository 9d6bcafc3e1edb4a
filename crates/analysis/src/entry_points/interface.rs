//! The interface of an entry point: the global variables that it must list.
//!
//! Those are the variables that its function names, directly, through its callees, or through the initializer of
//! another variable.

use crate::effects;
use crate::globals::storage_of;
use spirula_ir::grammar::{Version, storage_class};
use spirula_ir::symbols::{SymbolTable, UseFinder};
use spirula_ir::{Body, Context, Op, SideTable, Str, names, op};

/// Finds the variables that functions and their callees use. Each function is searched once.
pub struct InterfaceFinder<'a> {
    context: &'a Context,
    symbols: SymbolTable,
    version: Version,
    /// What each op names, once it has been searched.
    named: SideTable<Op, Option<Vec<Op>>>,
    /// The number of the last search that came by each op.
    last_search: SideTable<Op, usize>,
    searches: usize,
}

impl<'a> InterfaceFinder<'a> {
    pub fn new(context: &'a Context, module: &Body, version: Version) -> Self {
        let (named, last_search) = (SideTable::new(None), SideTable::sized(module.op_count(), 0));
        Self { context, symbols: SymbolTable::new(module), version, named, last_search, searches: 0 }
    }

    /// The variables that a `spirv.EntryPoint` must list.
    pub fn of_entry_point(&mut self, module: &Body, entry: Op) -> Vec<Str> {
        let function = self.symbols.resolve(module.attr(entry, names::FN));
        function.map(|function| self.variables(module, function)).unwrap_or_default()
    }

    fn named_by(&self, module: &Body, op: Op) -> Vec<Op> {
        let mut named = Vec::new();
        // Debug information and decorations name variables that the code does not use.
        if module.kind(op) == op::GlobalVariable {
            named.extend(self.symbols.resolve(module.attr(op, names::INITIALIZER)));
        } else if !effects::is_descriptive(module.kind(op)) {
            UseFinder::outside_types(self.context)
                .in_tree(module, op, &mut |name| named.extend(self.symbols.get(name)));
        }
        named
    }

    /// In the order of their uses. Before SPIR-V 1.4, inputs and outputs only.
    pub fn variables(&mut self, module: &Body, function: Op) -> Vec<Str> {
        self.searches += 1;
        self.last_search[function] = self.searches;
        let (mut reached, mut next) = (vec![function], 0);
        while let Some(&op) = reached.get(next) {
            next += 1;
            let named = self.named[op].take().unwrap_or_else(|| self.named_by(module, op));
            let is_new = |other: &&Op| self.last_search.replace(**other, self.searches) != self.searches;
            reached.extend(named.iter().filter(is_new));
            self.named[op] = Some(named);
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
