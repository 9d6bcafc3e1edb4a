//! Terminators, and the regions of selections, loops and specialization operations.

use crate::walk::{Checked, Verifier};
use spirula_ir::structured::{self, ExitTargets};
use spirula_ir::{Block, Op, OpKind, Traits, op};

impl Verifier<'_> {
    pub fn check_terminator(&mut self, op: Op, parent: OpKind, exits: ExitTargets) -> Checked {
        let (body, kind) = (self.body, self.body.kind(op));
        let operands = ("operand", self.types(body.operands(op)));
        let (function, results) = self.scope.function.unwrap_or((op::Unregistered, &[]));
        let signature = ("the signature", results.iter().copied());
        match kind {
            op::Return | op::ReturnValue if function == op::GraphARM => self.fail(op, "a graph cannot return"),
            op::Return | op::ReturnValue if function == op::Func => self.require_types(op, operands, signature),
            op::GraphOutputsARM => self.require_types(op, operands, signature),
            op::FuncReturn => {
                self.require(parent == op::FuncFunc, op, "it must stand directly in a func.func")?;
                self.require_types(op, operands, signature)
            }
            op::Merge => self.require(structured::is_construct(parent), op, "it must end a selection or a loop"),
            op::Yield => {
                self.require(parent == op::SpecConstantOperation, op, "it must end a specialization operation")
            }
            _ if structured::is_exit(kind) => match exits.of(kind) {
                Some(target) => self.require_types(op, operands, ("the target", self.types(body.arguments(target)))),
                None => self.fail(op, "no construct around it can be left this way"),
            },
            _ => Ok(()),
        }
    }

    /// Checks the regions of an op as a whole, after the ops in them.
    pub fn check_construct(&mut self, op: Op) -> Checked {
        let (body, kind) = (self.body, self.body.kind(op));
        let blocks = body.blocks(body.regions(op)[0]);
        if kind == op::SpecConstantOperation {
            return self.check_specialization(op, blocks);
        }
        let Some((&merge, others)) = blocks.split_last().filter(|_| structured::is_construct(kind)) else {
            return Ok(());
        };
        let first = body.ops(merge).find(|&inner| body.kind(inner) != op::Decorate);
        let Some(end) = first.filter(|&first| body.kind(first) == op::Merge) else {
            return self.fail(op, "its last block must hold a spirv.mlir.merge and nothing else");
        };
        let merges = |&block: &Block| body.last_op(block).is_some_and(|last| body.kind(last) == op::Merge);
        self.require(!others.iter().any(merges), op, "only its last block may end in spirv.mlir.merge")?;
        self.require(!others.is_empty(), op, "it needs a block before its merge block")?;
        if kind == op::Loop {
            self.check_loop(op, others)?;
        }
        self.require_types(end, ("operand", self.types(body.operands(end))), ("its construct", self.result_types(op)))
    }

    /// `blocks` are all but the merge block.
    fn check_loop(&mut self, op: Op, blocks: &[Block]) -> Checked {
        let body = self.body;
        let &[entry, header, ref rest @ ..] = blocks else { return self.fail(op, "it needs a header block") };
        let leads_to_header = |&block: &Block| {
            body.last_op(block).is_some_and(|last| body.successors(last).iter().any(|to| to.block == header))
        };
        let starts_with =
            |block: Block, kind: OpKind| body.first_op(block).is_some_and(|first| body.kind(first) == kind);
        let is_entry = starts_with(entry, op::Branch) && leads_to_header(&entry);
        self.require(is_entry, op, "its first block must do nothing but branch to the second, the header")?;
        match blocks.iter().filter(|&&block| starts_with(block, op::ContinueTarget)).count() {
            0 => {}
            count => return self.require(count == 1, op, "it has more than one continue target"),
        }
        let Some((latch, middle)) = rest.split_last() else { return self.fail(op, "it needs a continue block") };
        self.require(leads_to_header(latch), op, "the block before its merge block must branch back to the header")?;
        self.require(!middle.iter().any(leads_to_header), op, "only its continue block may branch back to the header")
    }

    fn check_specialization(&mut self, op: Op, blocks: &[Block]) -> Checked {
        let body = self.body;
        let ops: Vec<_> = blocks.iter().flat_map(|&block| body.ops(block)).take(3).collect();
        let &[wrapped, end] = &ops[..] else { return self.fail(op, "it must hold one op and a yield") };
        let yields_it = body.kind(end) == op::Yield && body.operands(end).iter().copied().eq(body.results(wrapped));
        self.require(yields_it, op, "it must yield the result of the op that it wraps")?;
        self.require(body.kind(wrapped).is(Traits::SPECIALIZABLE), op, "the op that it wraps cannot be specialized")?;
        let constants = [op::Constant, op::ReferenceOf, op::SpecConstantOperation, op::EXTConstantCompositeReplicate];
        let is_constant = |&value| body.defining_op(value).is_some_and(|found| constants.contains(&body.kind(found)));
        self.require(body.operands(wrapped).iter().all(is_constant), op, "each operand must be a constant")?;
        self.require_types(op, ("result", self.result_types(op)), ("the wrapped op", self.result_types(wrapped)))
    }
}
