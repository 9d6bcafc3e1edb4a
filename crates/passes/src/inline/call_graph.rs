//! Who calls whom.

use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Body, Op, func, grow_stack, names, op};

/// The function that an op calls, if it is a call.
#[inline]
pub fn callee(symbols: &SymbolTable, body: &Body, op: Op) -> Option<Op> {
    matches!(body.kind(op), op::FunctionCall | func::Call).then(|| symbols.resolve(body.attr(op, names::CALLEE)))?
}

/// The callee of each call in a function.
pub fn callees(symbols: &SymbolTable, body: &Body) -> impl Iterator<Item = Op> {
    body.walk(Body::ROOT).filter_map(|op| callee(symbols, body, op))
}

/// The functions of a module, each after those that it calls, and whether it takes part in a recursion.
pub fn callees_first(symbols: &SymbolTable, module: &Body) -> Vec<(Op, bool)> {
    let mut search =
        Search { symbols, module, lowest: vec![UNSEEN; module.op_count()], open: Vec::new(), order: Vec::new() };
    module.top_ops().filter(|&op| super::is_function(module.kind(op))).for_each(|function| _ = search.visit(function));
    search.order
}

const UNSEEN: usize = usize::MAX - 1;
const FINISHED: usize = usize::MAX;

/// Tarjan's search for strongly connected components.
struct Search<'a> {
    symbols: &'a SymbolTable,
    module: &'a Body,
    /// The lowest position in `open` that each function reaches.
    lowest: Vec<usize>,
    open: Vec<Op>,
    order: Vec<(Op, bool)>,
}

impl Search<'_> {
    fn visit(&mut self, function: Op) -> usize {
        if self.lowest[function.index()] != UNSEEN {
            return self.lowest[function.index()];
        }
        let position = self.open.len();
        self.lowest[function.index()] = position;
        self.open.push(function);
        let called = self.module.nested(function).into_iter().flat_map(|body| callees(self.symbols, body));
        let reached = called.map(|callee| grow_stack(|| self.visit(callee))).min().unwrap_or(FINISHED);
        if reached < position {
            self.lowest[function.index()] = reached;
            return reached;
        }
        for member in self.open.drain(position..) {
            self.lowest[member.index()] = FINISHED;
            self.order.push((member, reached == position));
        }
        FINISHED
    }
}
