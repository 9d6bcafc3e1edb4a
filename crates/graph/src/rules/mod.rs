//! TOSA's rules, which hold for a `tosa` op and its `spirv.Tosa` twin alike.
//!
//! Each node is checked in three steps: its element [`types`], its [`shapes`], and the [`values`] of its settings and
//! zero points. What passes can be run without another test of a rank or a size.

mod shapes;
mod types;
mod values;
pub(crate) mod window;

pub(crate) use values::check_zero_points;

use crate::call::Call;
use crate::{Graph, Located, Outcome};
use spirula_ir::Diagnostic;

/// A fault for each node that breaks a rule, in their order.
pub fn faults<'g>(graph: &'g Graph<'g>) -> impl Iterator<Item = Box<Diagnostic>> {
    graph.nodes.iter().filter_map(move |node| {
        let call = Call { graph, node };
        let checked = types::check(call).and_then(|()| shapes::check(call)).and_then(|()| values::check(call));
        checked.err().map(|why| graph.fault(node, why))
    })
}

pub fn check(graph: &Graph<'_>) -> Located {
    faults(graph).next().map_or(Ok(()), Err)
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(why()) }
}
