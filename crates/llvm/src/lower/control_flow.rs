//! Blocks and branches. The blocks of a selection or a loop join those of the region around it.

use super::{Lowering, Result};
use spirula_ir::structured::is_exit;
use spirula_ir::{AttrKind, Block, Body, Op, Region, Traits, Value, builtin, names, op};

impl Lowering<'_> {
    pub(super) fn block_for(&mut self, old: Block, converts_arguments: bool) -> Result<Block> {
        if let Some(known) = self.blocks[old.index()] {
            return Ok(known);
        }
        let block = self.new.create_block();
        for &argument in self.old.arguments(old) {
            let ty = self.old.type_of(argument);
            let ty = if converts_arguments { self.convert(ty)? } else { ty };
            let new = self.new.add_argument(block, ty);
            self.define(argument, new);
        }
        self.blocks[old.index()] = Some(block);
        Ok(block)
    }

    /// Lowers blocks into the end of a new region.
    fn blocks_into(&mut self, blocks: &[Block], region: Region, converts_arguments: bool) -> Result<()> {
        for &block in blocks {
            self.block = self.block_for(block, converts_arguments)?;
            self.new.append_block(region, self.block);
            if Some(block) == self.old.entry() && self.is_exact() {
                self.hoist_variables()?;
            }
            self.old.ops(block).try_for_each(|op| self.op(op))?;
        }
        Ok(())
    }

    pub(super) fn region(&mut self, old: Region, new: Region, converts_arguments: bool) -> Result<()> {
        let blocks = self.old.blocks(old);
        // In a region that stays, a block that only SPIR-V's branches lead to takes LLVM's types all the same.
        let branches = blocks.iter().filter_map(|&block| self.old.last_op(block)).filter(|_| !converts_arguments);
        let (foreign, own): (Vec<_>, Vec<_>) =
            branches.partition(|&branch| self.old.kind(branch) == builtin::Unregistered);
        for (branch, converts) in foreign.into_iter().map(|op| (op, false)).chain(own.into_iter().map(|op| (op, true)))
        {
            self.old.successors(branch).iter().try_for_each(|to| self.block_for(to.block, converts).map(drop))?;
        }
        blocks.iter().try_for_each(|&block| self.block_for(block, converts_arguments).map(drop))?;
        self.blocks_into(blocks, new, converts_arguments)
    }

    /// Whether a selection does nothing: its header goes straight to its merge block.
    fn is_idle(&self, op: Op, blocks: &[Block]) -> bool {
        let old = self.old;
        let is_idle =
            |inner: Op| old.kind(inner).is(Traits::PURE) && !matches!(old.kind(inner), op::Return | op::ReturnValue);
        blocks.len() <= 2 && old.result(op).is_none() && blocks.iter().all(|&block| old.ops(block).all(is_idle))
    }

    pub(super) fn construct(&mut self, op: Op) -> Result<()> {
        let old = self.old;
        let blocks = old.regions(op).first().map_or(&[][..], |&region| old.blocks(region));
        let Some((&first, rest)) = blocks.split_first().filter(|_| !self.is_idle(op, blocks)) else { return Ok(()) };
        let (region, outside) = (self.new.region_of(self.block).unwrap_or(Body::ROOT), self.exits);
        self.exits = outside.enter(old, op);
        rest.iter().try_for_each(|&block| self.block_for(block, true).map(drop))?;
        old.ops(first).try_for_each(|inner| self.op(inner))?;
        self.blocks_into(rest, region, true)?;
        self.exits = outside;
        let yielded = self
            .values(blocks.last().and_then(|&merge| old.last_op(merge)).map_or(&[][..], |merge| old.operands(merge)))?;
        old.results(op).zip(yielded).for_each(|(result, value)| self.define(result, value));
        let after = self.new.add_block(region);
        self.build(|builder| builder.jump(after, Vec::new()));
        self.block = after;
        Ok(())
    }

    fn edge(&mut self, target: Block, arguments: &[Value]) -> Result<(Block, Vec<Value>)> {
        let block = self.block_for(target, true)?;
        let types: Vec<_> = self.new.arguments(block).iter().map(|&argument| self.new.type_of(argument)).collect();
        Ok((block, arguments.iter().zip(types).map(|(&argument, ty)| self.value_as(argument, ty)).collect()))
    }

    pub(super) fn terminator(&mut self, op: Op) -> Result<()> {
        let (context, old, kind) = (self.context, self.old, self.old.kind(op));
        let own = if is_exit(kind) || kind == op::Merge { Vec::new() } else { self.values(old.own_operands(op))? };
        let edges = old.edges(op).take(if matches!(kind, op::SelectionMerge | op::LoopMerge) { 1 } else { usize::MAX });
        let edges = edges.chain(self.exits.of(kind).map(|target| (target, old.operands(op))));
        let edges: Vec<_> = edges.map(|(target, arguments)| self.edge(target, arguments)).collect::<Result<_>>()?;
        match kind {
            op::Merge => {}
            op::Return | op::ReturnValue => self.build(|builder| builder.ret(own.first().copied())),
            op::Unreachable => drop(self.build(|builder| builder.effect("unreachable", "", &[], &[]))),
            op::BranchConditional => {
                // MLIR leaves out the weights of a selection's header.
                let is_header = old.parent(op).is_some_and(|parent| {
                    old.kind(parent) == op::Selection && old.walk(old.regions(parent)[0]).next() == Some(op)
                });
                let weights = old
                    .attr(op, names::BRANCH_WEIGHTS)
                    .and_then(|weights| context.items(weights))
                    .filter(|_| !is_header);
                let weights: Option<Vec<i64>> =
                    weights.map(|weights| weights.iter().filter_map(|&weight| context.int_value(weight)).collect());
                let weights = weights.map_or(String::new(), |weights| format!(" weights({weights:?})"));
                self.build(|builder| builder.branch("cond_br", &format!(" $0{weights}, ^0, ^1"), &[], &own, &edges));
            }
            op::Switch => self.switch(op, &own, &edges),
            _ if edges.len() == 1 => self.build(|builder| builder.branch("br", " ^0", &[], &[], &edges)),
            _ => return Err(self.unsupported(op)),
        }
        Ok(())
    }

    /// `llvm.switch`. Its data is the value of each case.
    fn switch(&mut self, op: Op, selector: &[Value], edges: &[(Block, Vec<Value>)]) {
        let (context, ty) = (self.context, self.new.type_of(selector[0]));
        let cases: Vec<_> = match self.old.attr(op, names::LITERALS).map(|literals| context.attr(literals)) {
            Some(AttrKind::Dense { ty: own, data }) => context
                .dense_bits(own, data)
                .cycle()
                .take(edges.len() - 1)
                .map(|bits| context.scalar(ty, bits))
                .collect(),
            _ => Vec::new(),
        };
        let lines: Vec<String> = cases
            .iter()
            .zip(1..)
            .map(|(&case, edge)| format!("\n  {}: ^{edge}", context.int_value(case).unwrap_or(0)))
            .collect();
        self.build(|builder| {
            builder.branch("switch", &format!(" $0 : #0, ^0 [{}\n]", lines.join(",")), &cases, selector, edges)
        });
    }
}
