//! The branches of `cf`, which may form any graph, as the nested loops and selections that Vulkan needs.
//!
//! A variable says which block an invocation runs next. The blocks follow each other in an order in which branches
//! lead forwards, each behind a test of that variable. The blocks of a cycle form a loop, which repeats while its first
//! block is next. So invocations meet again after every block, as a barrier or a subgroup op expects.

use super::lowering::{Lowering, Parts};
use crate::emit::Emit;
use spirula_ir::{AttrKind, Block, Body, Map, OpView, Region, Set, Type, Value, cf, grow_stack, op};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// How deep cycles may lie in each other. Each level searches its blocks again.
const CYCLE_DEPTH: usize = 64;

/// Finds the strongly connected components among some blocks, by Tarjan's method.
struct Components<'a> {
    body: &'a Body,
    members: Set<Block>,
    /// The lowest number that each block is known to reach; `usize::MAX` once its component is complete.
    reach: Map<Block, usize>,
    open: Vec<Block>,
    /// The last in the order of execution come first. A component starts with the block through which it was entered.
    found: Vec<Vec<Block>>,
}

fn successors(body: &Body, block: Block) -> impl DoubleEndedIterator<Item = Block> {
    body.last_op(block).into_iter().flat_map(|last| body.successors(last)).map(|successor| successor.block)
}

impl Components<'_> {
    /// Those that `start` leads to, in the order of execution. `start` is no member, so the edges back to it are cut.
    fn after(body: &Body, start: Block, members: &[Block]) -> Vec<Vec<Block>> {
        let members = members.iter().copied().filter(|&block| block != start).collect();
        let mut search = Components { body, members, reach: Map::default(), open: Vec::new(), found: Vec::new() };
        successors(body, start).rev().for_each(|block| _ = search.visit(block));
        search.found.reverse();
        search.found
    }

    fn visit(&mut self, block: Block) -> usize {
        if let Some(&known) = self.reach.get(&block).or((!self.members.contains(&block)).then_some(&usize::MAX)) {
            return known;
        }
        let (number, depth) = (self.reach.len(), self.open.len());
        self.reach.insert(block, number);
        self.open.push(block);
        let reach =
            successors(self.body, block).rev().fold(number, |reach, next| reach.min(grow_stack(|| self.visit(next))));
        if reach < number {
            self.reach.insert(block, reach);
            return reach;
        }
        let component = self.open.split_off(depth);
        self.reach.extend(component.iter().map(|&member| (member, usize::MAX)));
        self.found.push(component);
        usize::MAX
    }
}

/// One region while its blocks are lowered.
struct Graph {
    /// The variable with the index of the next block, or -1 once the region is left.
    next: Value,
    results: Parts,
    /// The variables that hold the parts of each block's arguments.
    arguments: Map<Block, Parts>,
    /// The values that each block takes from other blocks, and all of those.
    imports: Map<Block, Vec<Value>>,
    exported: Set<Value>,
    /// The parts of the exported values: a constant as it is, any other in a variable.
    kept: Map<Value, Parts>,
    outer_buffers: usize,
}

impl<'a> Lowering<'a, '_> {
    fn variables_for(&mut self, types: impl IntoIterator<Item = Type>) -> Rewritten<Parts> {
        let mut variables = Parts::new();
        for ty in types {
            variables.extend(self.part_types(ty)?.into_iter().map(|ty| self.hoisted(|this| this.variable(ty))));
        }
        Ok(variables)
    }

    /// Lowers the rest of a region, whose first block ends in `first_branch`.
    pub fn lower_branches(&mut self, region: Region, first_branch: OpView<'a>, results: &[Type]) -> Rewritten<Parts> {
        let (body, blocks) = (self.frame.body, self.frame.body.blocks(region));
        let (mut arguments, mut imports, mut exported) = (Map::default(), Map::default(), Set::default());
        for &block in &blocks[1..] {
            arguments.insert(
                block,
                self.variables_for(body.arguments(block).iter().map(|&argument| body.type_of(argument)))?,
            );
            let ops =
                body.ops(block).flat_map(|op| body.regions(op).iter().flat_map(|&inner| body.walk(inner)).chain([op]));
            let is_foreign = |home: Block| home != block && home != blocks[0] && body.region_of(home) == Some(region);
            let mut foreign: Vec<_> = ops
                .flat_map(|op| body.operands(op))
                .copied()
                .filter(|&it| body.defining_block(it).is_some_and(is_foreign))
                .collect();
            foreign.sort_unstable();
            foreign.dedup();
            exported.extend(&foreign);
            imports.insert(block, foreign);
        }
        let (next, results) = (self.variables_for([Type::I32])?[0], self.variables_for(results.iter().copied())?);
        let mut graph = Graph {
            next,
            results,
            arguments,
            imports,
            exported,
            kept: Map::default(),
            outer_buffers: self.buffers.len(),
        };
        self.lower_terminator(&graph, &first_branch)?;
        self.lower_components(&mut graph, blocks[0], blocks, 0)?;
        Ok(graph.results.iter().map(|&variable| self.load(variable, &[])).collect())
    }

    fn is_next(&mut self, graph: &Graph, block: Block) -> Value {
        let (next, own) = (self.load(graph.next, &[]), self.index(block.index() as i64));
        self.test(op::IEqual, &[next, own])
    }

    fn lower_components(&mut self, graph: &mut Graph, start: Block, members: &[Block], depth: usize) -> Rewritten {
        if depth > CYCLE_DEPTH {
            return refuse(format!("the cycles of branches may nest {CYCLE_DEPTH} deep at most"), &[]);
        }
        for component in Components::after(self.frame.body, start, members) {
            let head = component[0];
            if component.len() == 1 && successors(self.frame.body, head).all(|next| next != head) {
                self.lower_guarded(graph, head)?;
                continue;
            }
            let round = |this: &mut Self, _: &[Value]| {
                this.lower_guarded(graph, head)?;
                this.lower_components(graph, head, &component, depth + 1)?;
                Ok([this.is_next(graph, head)][..].into())
            };
            self.repeat(&[], round, |_, _| Ok(Parts::new()))?;
        }
        Ok(())
    }

    fn lower_guarded(&mut self, graph: &mut Graph, block: Block) -> Rewritten {
        let (body, is_next) = (self.frame.body, self.is_next(graph, block));
        self.only_if(is_next, |this| {
            for &value in &graph.imports[&block] {
                let restore = |&kept: &Value| {
                    if this.context.pointee(this.out.type_of(kept)).is_some() { this.load(kept, &[]) } else { kept }
                };
                let parts = graph
                    .kept
                    .get(&value)
                    .expect("a definition comes before the blocks that it dominates")
                    .iter()
                    .map(restore)
                    .collect();
                this.frame.values[value] = parts;
            }
            let loaded: Parts = graph.arguments[&block].iter().map(|&variable| this.load(variable, &[])).collect();
            for (&argument, parts) in
                body.arguments(block).iter().zip(this.divide(body.arguments(block).iter().copied(), &loaded)?)
            {
                this.frame.values[argument] = parts;
            }
            let terminator = this.lower_block(block)?;
            let defined = body.arguments(block).iter().copied().chain(body.ops(block).flat_map(|op| body.results(op)));
            for value in defined.filter(|value| graph.exported.contains(value)) {
                let kept = this.parts(value).into_iter().map(|part| this.keep(part)).collect();
                graph.kept.insert(value, kept);
            }
            this.lower_terminator(graph, &terminator)
        })
    }

    fn keep(&mut self, part: Value) -> Value {
        if spirula_rewrite::source_folds::constant_of(self.out.body, part).is_some() {
            return part;
        }
        let ty = self.value_type(part);
        let variable = self.hoisted(|this| this.variable(ty));
        self.store(variable, part, &[]);
        variable
    }

    fn go_to(&mut self, graph: &Graph, target: Option<Block>, values: &[Value]) -> Rewritten<Parts> {
        if target.is_some() {
            self.require_older(values, graph.outer_buffers)?;
        }
        let variables = target.map_or(&graph.results, |target| &graph.arguments[&target]);
        variables.iter().zip(self.all_parts(values)).for_each(|(&variable, part)| self.store(variable, part, &[]));
        let next = self.index(target.map_or(-1, |target| target.index() as i64));
        self.store(graph.next, next, &[]);
        Ok(Parts::new())
    }

    fn lower_terminator(&mut self, graph: &Graph, op: &OpView<'a>) -> Rewritten {
        let edges: Vec<_> = op.body.edges(op.id).collect();
        let mut follow = |this: &mut Self, edge: Option<usize>| {
            this.go_to(graph, Some(edges[edge.unwrap_or(0)].0), edges[edge.unwrap_or(0)].1)
        };
        match op.kind {
            cf::Branch => follow(self, None),
            cf::CondBranch => {
                self.either(self.part(op.operands[0]), |this, holds| follow(this, Some(usize::from(!holds))))
            }
            cf::Switch => {
                let (ty, width) = (op.operand_type(0), op.width(op.operand_type(0)));
                let values: Vec<u64> =
                    match op.attr(cf::attributes::CASE_VALUES).map(|values| self.context.attr(values)) {
                        Some(AttrKind::Dense { ty, data }) => {
                            self.context.dense_bits(ty, data).cycle().take(edges.len() - 1).collect()
                        }
                        _ => Vec::new(),
                    };
                let mut cases: Vec<_> = values
                    .into_iter()
                    .map(|bits| spirula_analysis::constants::lanes::signed(bits, width))
                    .zip(1..)
                    .collect();
                cases.sort_unstable();
                cases.dedup_by_key(|case| case.0);
                let selector = self.widened(self.part(op.operands[0]), ty, true);
                self.switch(selector, cases, &mut follow)
            }
            _ => self.go_to(graph, None, op.operands),
        }
        .map(drop)
    }
}
