//! The constants that MLIR 24's text leaves out, because each op that uses one spells it as a part of itself.

use super::PrintOptions;
use spirula_ir::{Body, Context, MlirVersion, Op, OpView, Set};

pub fn constants(context: &Context, body: &Body, options: &PrintOptions) -> Set<Op> {
    if options.version != MlirVersion::V24 {
        return Set::default();
    }
    let hides_last = |op: Op| {
        body.def(op).mlir24.is_some() && body.kind(op).dialect().hides_last_operand(&OpView::new(context, body, op))
    };
    let hidden = body.walk(Body::ROOT).filter(|&op| hides_last(op)).filter_map(|op| body.operands(op).last());
    let mut implied: Set<Op> =
        hidden.filter_map(|&value| body.defining_op(value)).filter(|&op| body.attrs(op).len() == 1).collect();
    for op in body.walk(Body::ROOT) {
        if implied.is_empty() {
            break;
        }
        let shown = body.operands(op).iter().rev().skip(usize::from(hides_last(op)));
        shown.filter_map(|&value| body.defining_op(value)).for_each(|used| _ = implied.remove(&used));
    }
    implied
}
