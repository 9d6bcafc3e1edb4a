//! Removing the casts that undo each other, and those that nothing uses.

use spirula_ir::{Body, Op, SideTable, Value, builtin};

/// How far back a chain of casts is followed. Conversions leave chains of two or three, and code that nothing reaches
/// may close one to a circle.
const CHAIN_LINKS: usize = 64;

/// The cast whose results are exactly the operands of this one.
fn feeder(body: &Body, cast: Op) -> Option<Op> {
    let operands = body.operands(cast);
    let source = body.defining_op(*operands.first()?).filter(|&source| body.kind(source) == builtin::UnrealizedCast)?;
    body.results(source).eq(operands.iter().copied()).then_some(source)
}

/// Looks at these casts. One whose results have the types that a chain of casts before it started from gives way to
/// the start of that chain. Then those that nothing uses are erased.
pub fn reconcile_casts(body: &mut Body, casts: &[Op]) {
    let mut heirs: SideTable<Value, Option<Value>> = SideTable::new(None);
    let mut is_candidate = SideTable::sized(body.op_count(), false);
    for &cast in casts {
        is_candidate[cast] = true;
        let restores = |&link: &Op| {
            let (inputs, results) = (body.operands(link).iter().copied(), body.results(cast));
            inputs.map(|input| body.type_of(input)).eq(results.map(|result| body.type_of(result)))
        };
        let chain = std::iter::successors(Some(cast), |&link| feeder(body, link)).take(CHAIN_LINKS);
        if let Some(start) = chain.filter(restores).last() {
            body.results(cast).zip(body.operands(start)).for_each(|(result, &input)| heirs[result] = Some(input));
        }
    }
    body.map_operands(|operand| {
        std::iter::successors(Some(operand), |&value| heirs[value]).take(CHAIN_LINKS).last().unwrap_or(operand)
    });

    // A cast is needed if something other than these casts uses it, or a cast that is needed does.
    let mut needed: Vec<Op> = body.walk(Body::ROOT).filter(|&op| !is_candidate[op]).collect();
    while let Some(user) = needed.pop() {
        let sources = body.operands(user).iter().filter_map(|&operand| body.defining_op(operand));
        needed.extend(sources.filter(|&source| is_candidate.replace(source, false)));
    }
    casts.iter().filter(|&&cast| is_candidate[cast]).for_each(|&cast| body.detach(cast));
}
