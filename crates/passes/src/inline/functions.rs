//! What the inliner knows about the functions of a module: how often each is called, and whether it may be copied or
//! erased. The counts are kept up to date as calls are inlined.

use super::legality::Summary;
use crate::pass::Target;
use spirula_analysis::{call_graph, globals};
use spirula_ir::symbols::{SymbolTable, UseFinder};
use spirula_ir::{Body, Op, OpKind, SideTable, func, op};

pub fn is_function(kind: OpKind) -> bool {
    matches!(kind, op::Func | func::Func | op::GraphARM)
}

pub struct Functions {
    pub symbols: SymbolTable,
    /// Of those that are finished and may be inlined.
    pub summaries: SideTable<Op, Option<Summary>>,
    /// How many calls there are to each.
    pub calls: SideTable<Op, usize>,
    /// Whether it goes with its last call.
    pub is_discardable: SideTable<Op, bool>,
}

impl Functions {
    pub fn new(target: &Target) -> Self {
        let (module, size) = (&*target.body, target.body.op_count());
        let symbols = SymbolTable::new(module);
        let (mut calls, mut is_discardable) = (SideTable::sized(size, 0), SideTable::sized(size, false));
        for op in module.top_ops().filter(|&op| module.nested(op).is_some_and(|body| body.entry().is_some())) {
            is_discardable[op] = is_function(module.kind(op)) && globals::is_private(target.context, module.attrs(op));
        }
        let mut finder = UseFinder::outside_types(target.context);
        let mut pin = |name| symbols.get(name).into_iter().for_each(|named| is_discardable[named] = false);
        for op in module.top_ops() {
            let Some(body) = module.nested(op).filter(|_| is_function(module.kind(op))) else {
                finder.in_tree(module, op, &mut pin);
                continue;
            };
            finder.in_op(module, op, &mut pin);
            for inner in body.walk(Body::ROOT) {
                match call_graph::callee(&symbols, body, inner) {
                    Some(callee) => calls[callee] += 1,
                    None => finder.in_op(body, inner, &mut pin),
                }
            }
        }
        Self { symbols, summaries: SideTable::sized(size, None), calls, is_discardable }
    }

    pub fn is_dead(&self, function: Op) -> bool {
        self.is_discardable[function] && self.calls[function] == 0
    }

    pub fn count_calls(&mut self, body: &Body, change: isize) {
        for callee in call_graph::callees(&self.symbols, body) {
            self.calls[callee] = self.calls[callee].saturating_add_signed(change);
        }
    }

    /// Erases a function, and frees its body.
    pub fn erase(&mut self, module: &mut Body, function: Op) {
        let body = module.nested_mut(function).map(std::mem::take).unwrap_or_default();
        self.count_calls(&body, -1);
        module.detach(function);
    }
}
