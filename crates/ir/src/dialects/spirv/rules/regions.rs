//! The regions of selections, loops and specialization operations, each as a whole.

use super::constant::is_constant;
use crate::rules::{Checked, fail, require, require_types};
use crate::{Block, Body, OpKind, OpView, Traits, op};

pub fn check(op: &OpView<'_>) -> Checked {
    let (body, blocks) = (op.body, op.body.blocks(op.body.regions(op.id)[0]));
    if op.kind == op::SpecConstantOperation {
        return check_specialization(op, blocks);
    }
    let Some((&merge, others)) = blocks.split_last().filter(|_| op.kind.is(Traits::CONSTRUCT)) else { return Ok(()) };
    let first = body.ops(merge).find(|&inner| body.kind(inner) != op::Decorate);
    let Some(end) = first.map(|first| op.sibling(first)).filter(|first| first.kind == op::Merge) else {
        return fail("its last block must hold a spirv.mlir.merge and nothing else");
    };
    let merges = |&block: &Block| body.last_op(block).is_some_and(|last| body.kind(last) == op::Merge);
    require(!others.iter().any(merges), "only its last block may end in spirv.mlir.merge", &[])?;
    require(!others.is_empty(), "it needs a block before its merge block", &[])?;
    if op.kind == op::Loop {
        check_loop(body, others)?;
    }
    require_types(("operand", end.operand_types()), ("its construct", op.result_types()))
        .map_err(|violation| violation.blaming(&end))
}

/// `blocks` are all but the merge block.
fn check_loop(body: &Body, blocks: &[Block]) -> Checked {
    let &[entry, header, ref rest @ ..] = blocks else { return fail("it needs a header block") };
    let leads_to_header = |&block: &Block| {
        body.last_op(block).is_some_and(|last| body.successors(last).iter().any(|to| to.block == header))
    };
    let starts_with = |block: Block, kind: OpKind| body.first_op(block).is_some_and(|first| body.kind(first) == kind);
    let is_entry = starts_with(entry, op::Branch) && leads_to_header(&entry);
    require(is_entry, "its first block must do nothing but branch to the second, the header", &[])?;
    match blocks.iter().filter(|&&block| starts_with(block, op::ContinueTarget)).count() {
        0 => {}
        count => return require(count == 1, "it has more than one continue target", &[]),
    }
    let Some((latch, middle)) = rest.split_last() else { return fail("it needs a continue block") };
    require(leads_to_header(latch), "the block before its merge block must branch back to the header", &[])?;
    require(!middle.iter().any(leads_to_header), "only its continue block may branch back to the header", &[])
}

fn check_specialization(op: &OpView<'_>, blocks: &[Block]) -> Checked {
    let body = op.body;
    let ops: Vec<_> = blocks.iter().flat_map(|&block| body.ops(block)).take(3).map(|inner| op.sibling(inner)).collect();
    let [wrapped, end] = &ops[..] else { return fail("it must hold one op and a yield") };
    let yields_it = end.kind == op::Yield && end.operands.iter().copied().eq(body.results(wrapped.id));
    require(yields_it, "it must yield the result of the op that it wraps", &[])?;
    require(wrapped.kind.is(Traits::SPECIALIZABLE), "the op that it wraps cannot be specialized", &[])?;
    require(wrapped.operands.iter().all(|&value| is_constant(body, value)), "each operand must be a constant", &[])?;
    require_types(("result", op.result_types()), ("the wrapped op", wrapped.result_types()))
}
