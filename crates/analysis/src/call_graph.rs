//! The call graph: which function calls which.
//!
//! Its edges are the call ops themselves, so nothing is stored, and a pass that changes calls has nothing to update.
//! [`callees_first`] gives the order in which to sum up facts about functions, or to inline them.

use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Body, Op, SideTable, Traits, grow_stack, names};

/// The function that an op calls, if it is a call.
#[inline]
pub fn callee(symbols: &SymbolTable, body: &Body, op: Op) -> Option<Op> {
    body.kind(op).is(Traits::CALL).then(|| symbols.resolve(body.attr(op, names::CALLEE)))?
}

/// The callee of each call in a function.
pub fn callees(symbols: &SymbolTable, body: &Body) -> impl Iterator<Item = Op> {
    body.walk(Body::ROOT).filter_map(|op| callee(symbols, body, op))
}

/// The functions of a module, each after those that it calls, and whether it takes part in a recursion.
pub fn callees_first(symbols: &SymbolTable, module: &Body) -> Vec<(Op, bool)> {
    let mut search = Search {
        symbols,
        module,
        lowest: SideTable::sized(module.op_count(), UNSEEN),
        open: Vec::new(),
        order: Vec::new(),
    };
    module.top_ops().filter(|&op| module.kind(op).is(Traits::FUNCTION)).for_each(|function| _ = search.visit(function));
    debug_assert!(search.open.is_empty(), "each function is in a finished component");
    search.order
}

const UNSEEN: usize = usize::MAX - 1;
const FINISHED: usize = usize::MAX;

/// Tarjan's search for strongly connected components.
struct Search<'a> {
    symbols: &'a SymbolTable,
    module: &'a Body,
    /// The lowest position in `open` that each function reaches.
    lowest: SideTable<Op, usize>,
    open: Vec<Op>,
    order: Vec<(Op, bool)>,
}

impl Search<'_> {
    fn visit(&mut self, function: Op) -> usize {
        if self.lowest[function] != UNSEEN {
            return self.lowest[function];
        }
        let position = self.open.len();
        self.lowest[function] = position;
        self.open.push(function);
        let called = self.module.nested(function).into_iter().flat_map(|body| callees(self.symbols, body));
        let reached = called.map(|callee| grow_stack(|| self.visit(callee))).min().unwrap_or(FINISHED);
        if reached < position {
            self.lowest[function] = reached;
            return reached;
        }
        for member in self.open.drain(position..) {
            self.lowest[member] = FINISHED;
            self.order.push((member, reached == position));
        }
        FINISHED
    }
}
