//! Erases all that no effect needs: ops, block arguments, variables, and whole selections and loops.
//!
//! It starts from the ops that something outside the function can observe. A live op needs its operands and the
//! construct around it; a live construct needs all its branches, and those that break out to it. A store to a variable
//! is needed only if the variable is read. Debug instructions keep nothing alive.

use crate::function::Function;
use spirula_analysis::{Graph, Incoming, effects};
use spirula_ir::{Block, Body, Op, Region, SideTable, Value, ValueDef, names, op};

struct Marker<'f, 'a> {
    function: &'f Function<'a>,
    incoming: Option<Incoming>,
    /// The position of each block argument.
    positions: SideTable<Value, u32>,
    /// The stores to each variable.
    stores: Graph<Value, Op>,
    is_live: SideTable<Op, bool>,
    is_needed: SideTable<Value, bool>,
    pending: Vec<Op>,
    pending_values: Vec<Value>,
}

/// Says whether a construct or a block argument has gone.
pub fn run(function: &mut Function) -> bool {
    function.commit();
    let ops = function.ops();
    let Marker { is_live, mut is_needed, .. } = Marker::mark(function, &ops);
    let (mut changed, entry) = (false, function.entry());
    let mut has_dead_arguments = false;
    for op in ops {
        let Some(block) = function.body.block_of(op) else { continue };
        if function.body.next_op(op).is_none() && block != entry {
            has_dead_arguments |= function.body.arguments(block).iter().any(|&argument| !is_needed[argument]);
        }
        let is_known = |&value: &Value| {
            is_needed[value]
                || function.is_everywhere(value) && !function.is_defined_by(value, op::Variable)
                || function.body.value_def(value) == ValueDef::Argument(entry)
        };
        let kind = function.body.kind(op);
        if effects::is_descriptive(kind) && function.body.operands(op).iter().all(is_known) {
            function.body.results(op).for_each(|result| is_needed[result] = true);
        } else if !is_live[op] && kind != op::ContinueTarget {
            changed |= function.construct(op).is_some();
            function.erase(op);
        }
    }
    if has_dead_arguments {
        function.body.arguments(entry).iter().for_each(|&parameter| is_needed[parameter] = true);
        spirula_rewrite::drop_arguments(&mut function.body, |argument| is_needed[argument]);
    }
    let body = &function.body;
    function
        .variables
        .retain(|&op| body.results(op).any(|it| is_needed[it]) || body.attr(op, names::DEBUG_ANCHOR).is_some());
    changed || has_dead_arguments
}

impl<'f, 'a> Marker<'f, 'a> {
    fn mark(function: &'f Function<'a>, ops: &[Op]) -> Self {
        let (body, mut stores, mut roots) = (&function.body, Vec::new(), Vec::new());
        let incoming = function.has_branches().then(|| Incoming::new(body));
        let mut positions = SideTable::new(0);
        for &op in ops {
            let (kind, is_last) = (function.kind(op), body.next_op(op).is_none());
            if let Some(block) = body.block_of(op).filter(|_| is_last) {
                (0..).zip(body.arguments(block)).for_each(|(position, &argument)| positions[argument] = position);
            }
            let is_root = match kind {
                _ if body.attr(op, names::DEBUG_ANCHOR).is_some() => true,
                op::Store
                    if !effects::is_marked_volatile(body, op)
                        && let Some(variable) = function.variable_under(body.operands(op)[0]) =>
                {
                    stores.push((variable, op));
                    false
                }
                // A construct that nothing leaves must stay, or the code after it would run.
                op::Selection | op::Loop => {
                    function.is_rigid
                        || incoming.as_ref().is_some_and(|incoming| {
                            incoming.edges(function.merge_block(body.regions(op)[0])).is_empty()
                        })
                }
                op::Merge | op::Unreachable | op::Branch | op::BranchConditional | op::Switch => {
                    body.parent(op).is_none()
                }
                _ => is_last || function.effects(op).is_observable(),
            };
            roots.extend(is_root.then_some(op));
        }
        let stores = Graph::new(if stores.is_empty() { 0 } else { body.value_count() }, stores.iter().copied());
        let (is_live, is_needed) =
            (SideTable::sized(body.op_count(), false), SideTable::sized(body.value_count(), false));
        let mut marker = Self {
            function,
            incoming,
            positions,
            stores,
            is_live,
            is_needed,
            pending: roots,
            pending_values: Vec::new(),
        };
        while let Some(op) = marker.pending.pop() {
            if !marker.is_live.replace(op, true) {
                marker.need_op(op);
            }
            while let Some(value) = marker.pending_values.pop() {
                if !marker.is_needed.replace(value, true) {
                    marker.need_value(value);
                }
            }
        }
        marker
    }

    fn need_op(&mut self, op: Op) {
        let body = &self.function.body;
        self.pending_values.extend(body.own_operands(op).iter().filter(|&&operand| !self.is_needed[operand]));
        if let Some(incoming) = &self.incoming {
            self.pending.extend(body.parent(op).filter(|&parent| !self.is_live[parent]));
            for &block in self.function.construct(op).map_or(&[][..], |region: Region| body.blocks(region)) {
                self.pending.extend(incoming.branches(block).chain(body.last_op(block)));
            }
        }
    }

    fn need_value(&mut self, value: Value) {
        let body = &self.function.body;
        match (body.value_def(value), &self.incoming) {
            (ValueDef::Result(op), _) => {
                self.pending.push(op);
                if value.index() < self.stores.node_count() {
                    self.pending.extend_from_slice(self.stores.successors(value));
                }
            }
            (ValueDef::Argument(block), Some(incoming)) if !is_first(body, block) => {
                self.pending.extend(body.last_op(block));
                self.pending_values.extend(incoming.values(body, block, self.positions[value] as usize));
            }
            _ => {}
        }
    }
}

fn is_first(body: &Body, block: Block) -> bool {
    body.entry() == Some(block)
}
