//! From the IR to a [`Graph`]: a `func.func` of `tosa` ops, or a `spirv.ARM.Graph`.
//!
//! Reading refuses only what no graph can hold, such as a branch or an unknown size. TOSA's rules come afterwards.

mod constants;
mod spirv;
mod tosa;

use crate::{Graph, Located};
use spirula_ir::{Attr, Body, Context, Dialect, Map, Op, Traits, func, grow_stack, names, op};

/// A graph in a module, not yet read.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub context: &'a Context,
    /// The body that holds it, beside the symbols that it names.
    pub parent: &'a Body,
    pub op: Op,
    pub(crate) entry_point: Option<Op>,
}

impl<'a> Found<'a> {
    pub fn is_tosa(self) -> bool {
        self.parent.kind(self.op) == func::Func
    }

    /// The name of its entry point, or else its own.
    pub fn name(self) -> String {
        let named = self.entry_point.and_then(|entry| spirula_analysis::entry_points::entry_name(self.parent, entry));
        named.or(self.parent.symbol_name(self.op)).map(|name| self.context.text(name).into_owned()).unwrap_or_default()
    }

    /// A `tosa` function must have been verified.
    pub fn read(self) -> Located<Graph<'a>> {
        if self.is_tosa() { tosa::read(self) } else { spirv::read(self) }
    }
}

/// Whether a function has a `tosa` op, or only hands on tensors.
fn is_model(context: &Context, function: &Body) -> bool {
    let is_tensor = |&value| context.container_of(function.type_of(value)) == Some(spirula_ir::Container::Tensor);
    let only_returns = |op| function.kind(op) == func::Return && function.operands(op).first().is_some_and(is_tensor);
    function.top_ops().next().is_some_and(only_returns)
        || function.top_ops().any(|op| function.kind(op).dialect() == Dialect::Tosa)
}

/// The graphs in a body and in the modules in it.
pub fn find<'a>(context: &'a Context, parent: &'a Body) -> Vec<Found<'a>> {
    let entries = parent.top_ops().filter(|&op| parent.kind(op) == op::GraphEntryPointARM);
    let (mut found, mut entry_points) = (Vec::new(), Map::default());
    entries.for_each(|entry| _ = entry_points.entry(parent.attr(entry, names::FN)).or_insert(entry));
    for op in parent.top_ops() {
        let this = || {
            let entry_point = entry_points.get(&parent.symbol_name(op).map(Attr::symbol)).copied();
            Found { context, parent, op, entry_point }
        };
        match (parent.kind(op), parent.nested(op)) {
            (op::GraphARM, Some(body)) if body.entry().is_some() => found.push(this()),
            (func::Func, Some(body)) if is_model(context, body) => found.push(this()),
            (kind, Some(body)) if kind.is(Traits::SYMBOL_TABLE) => found.extend(grow_stack(|| find(context, body))),
            _ => {}
        }
    }
    found
}
