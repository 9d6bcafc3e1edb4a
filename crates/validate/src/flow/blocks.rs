//! The rules for the blocks of any function: nothing branches to the first, each comes after its dominators, each phi
//! has one value for each block that branches to its own, and a definition dominates its uses.
//!
//! The graph is built here from the labels and branches of the binary. `structure` takes it on for the rules that only
//! shaders have.

use crate::form::limits::SWITCH_CASES;
use crate::stages::RECONVERGES_MAXIMALLY;
use crate::validator::{Validator, operand, operands_from};
use spirula_analysis::{Dominators, Graph};
use spirula_decode::index::Inst;
use spirula_ir::Map;
use spirula_ir::grammar::capability::{BindlessTextureNV, Shader};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{loop_control, selection_control};

/// Blocks are numbered by their position in the function.
pub struct BinaryBlock<'a> {
    pub label: Inst<'a>,
    phis: Vec<Inst<'a>>,
    pub merge: Option<Inst<'a>>,
    pub last: Inst<'a>,
    /// In the order of its branch, with repeats.
    pub targets: Vec<u32>,
}

pub struct FunctionGraph<'a> {
    pub blocks: Vec<BinaryBlock<'a>>,
    by_label: Map<u32, u32>,
    /// Sorted, and without repeats.
    pub edges: Vec<(u32, u32)>,
    /// The offsets of the function's instructions.
    span: std::ops::Range<usize>,
}

impl FunctionGraph<'_> {
    /// The merge block that a block names, and for a loop's header the continue target too.
    pub fn named_by(&self, block: u32) -> [Option<u32>; 2] {
        let Some(merge) = self.blocks[block as usize].merge else { return [None; 2] };
        let target = |position| self.by_label.get(&operand(merge, position)).copied();
        [target(0), target(1).filter(|_| merge.opcode == LoopMerge)]
    }

    /// The block that holds the instruction at an offset in the function. A parameter is in none.
    fn block_at(&self, offset: usize) -> Option<u32> {
        (self.blocks.partition_point(|block| block.label.offset <= offset) as u32).checked_sub(1)
    }
}

impl<'a> Validator<'a> {
    pub(super) fn check_flow(&self, header: Inst<'a>, body: impl Iterator<Item = Inst<'a>>) {
        let cfg = self.cfg(header, body);
        let tree = Dominators::new(cfg.blocks.len(), &cfg.edges);
        let predecessors = Graph::new(cfg.blocks.len(), cfg.edges.iter().map(|&(from, to)| (to, from)));
        for (block, position) in cfg.blocks.iter().zip(0..) {
            let parents = predecessors.successors(position);
            for &parent in parents.iter().filter(|_| position == 0) {
                self.fail(cfg.blocks[parent as usize].last, "nothing may branch to a function's first block");
            }
            let is_in_order = tree.immediate_dominator(position).is_none_or(|dominator| dominator < position);
            self.require(is_in_order, block.label, "a block must come after those that dominate it");
            block.phis.iter().for_each(|&phi| self.check_phi(&cfg, phi, parents));
            block.merge.into_iter().for_each(|merge| self.check_merge(&cfg, merge));
        }
        self.check_uses(&cfg, &tree, header.words[1]);
        if self.has(Shader) && !cfg.edges.is_empty() {
            self.check_structure(&cfg);
        }
        if self.reached_from(header.words[1], RECONVERGES_MAXIMALLY).is_some() {
            self.check_reconvergence(&cfg, &predecessors);
        }
    }

    fn check_phi(&self, cfg: &FunctionGraph<'_>, phi: Inst<'_>, parents: &[u32]) {
        let mut named: Vec<_> =
            operands_from(phi, 1).iter().step_by(2).map(|id| cfg.by_label.get(id).copied()).collect();
        named.sort_unstable();
        let fits = named.into_iter().eq(parents.iter().copied().map(Some));
        require!(
            self,
            fits,
            phi,
            "it must have one value for each block that branches here, of which there are {}",
            parents.len()
        );
        let fit = phi.operands().iter().step_by(2).all(|&value| self.type_id(value) == phi.words[0]);
        require!(self, fit, phi, "each value must have its type, {}", self.type_name(phi.words[0]));
        match self.def(phi.words[0]) {
            Inst { opcode: TypeImage | TypeSampler | TypeSampledImage, .. } if self.has(Shader) => {
                self.require(self.has(BindlessTextureNV), phi, "it cannot choose among images or samplers");
            }
            ty => self.require(ty.opcode != TypeVoid, phi, "its result cannot be void"),
        }
    }

    fn check_merge(&self, cfg: &FunctionGraph<'_>, merge: Inst<'_>) {
        let labels = if merge.opcode == LoopMerge { 2 } else { 1 };
        let are_own = merge.operands().iter().take(labels).all(|label| cfg.by_label.contains_key(label));
        self.require(are_own, merge, "it must name blocks of its function");
        let has = |bits: u32| operand(merge, labels) & bits == bits;
        if merge.opcode == LoopMerge {
            use loop_control::{DependencyLength, DontUnroll, IterationMultiple, MaxIterations, MinIterations};
            use loop_control::{PartialCount, PeelCount, Unroll};
            let conflicts = [Unroll, PeelCount, PartialCount].iter().any(|&bit| has(bit | DontUnroll));
            self.require(!conflicts, merge, "DontUnroll excludes Unroll, PeelCount and PartialCount");
            let multiple =
                3 + (operand(merge, 2) & (DependencyLength | MinIterations | MaxIterations)).count_ones() as usize;
            self.require(
                !has(IterationMultiple) || operand(merge, multiple) > 0,
                merge,
                "IterationMultiple must be at least 1",
            );
            let is_apart = operand(merge, 0) != operand(merge, 1);
            self.require(is_apart, merge, "the merge block cannot be the continue target");
        } else {
            self.require(
                !has(selection_control::Flatten | selection_control::DontFlatten),
                merge,
                "Flatten and DontFlatten exclude each other",
            );
        }
    }

    fn check_uses(&self, cfg: &FunctionGraph<'_>, tree: &Dominators, function: u32) {
        let (mut block, mut block_start) = (None::<u32>, cfg.span.start);
        for inst in self.index.between(cfg.span.start, cfg.span.end) {
            if inst.opcode == Label {
                (block, block_start) = (Some(block.map_or(0, |before| before + 1)), inst.offset);
            }
            inst.result_type().into_iter().for_each(|ty| self.check_storage_stage(inst, function, self.def(ty)));
            // A phi uses each value at the end of the block that it names after it.
            let mut parents = operands_from(inst, 1).iter().step_by(2).map(|label| cfg.by_label.get(label).copied());
            self.for_each_id(inst, &mut |id, _| {
                let definition = self.def(id);
                if definition.opcode == Label {
                    return;
                }
                self.check_use(inst, definition, function, block_start);
                let at = if inst.opcode == Phi { parents.next().flatten() } else { block };
                if !cfg.span.contains(&definition.offset) {
                    let is_visible = !definition.grammar().has_type
                        || definition.opcode == Function
                        || !self.is_in_routine(definition);
                    return require!(
                        self,
                        is_visible,
                        inst,
                        "it uses {}, which belongs to another function",
                        self.name(id)
                    );
                }
                if inst.opcode != Phi && definition.offset > block_start {
                    return;
                }
                let dominates = |(home, at): (u32, u32)| !tree.is_reachable(at) || tree.dominates(home, at);
                let is_checked = block.is_some_and(|block| tree.is_reachable(block));
                let fits = !is_checked || cfg.block_at(definition.offset).zip(at).is_none_or(dominates);
                require!(self, fits, inst, "it uses {}, which is not defined on every path to here", self.name(id));
            });
        }
    }

    fn is_in_routine(&self, inst: Inst<'_>) -> bool {
        self.index.routines.first().is_some_and(|first| first.start < inst.offset) && self.index.is_local(inst)
    }

    /// With maximal reconvergence, paths meet only where a construct says so.
    fn check_reconvergence(&self, cfg: &FunctionGraph<'_>, predecessors: &Graph) {
        let mut may_join = vec![false; cfg.blocks.len()];
        for (block, position) in cfg.blocks.iter().zip(0..) {
            let cases = block.targets.iter().copied().filter(|_| block.last.opcode == Switch);
            let own = cfg.named_by(position)[1].map(|_| position);
            cfg.named_by(position)
                .into_iter()
                .chain([own])
                .flatten()
                .chain(cases)
                .for_each(|it| may_join[it as usize] = true);
            let is_split = block.last.opcode != BranchConditional || operand(block.last, 1) != operand(block.last, 2);
            self.require(is_split, block.last, "with MaximallyReconvergesKHR, its two targets must differ");
        }
        for (block, position) in cfg.blocks.iter().zip(0..) {
            let fits = may_join[position as usize] || predecessors.successors(position).len() < 2;
            self.require(fits, block.label, "with MaximallyReconvergesKHR, paths can meet only in a header, a merge block, a continue target or a case");
        }
    }

    fn cfg(&self, header: Inst<'a>, body: impl Iterator<Item = Inst<'a>>) -> FunctionGraph<'a> {
        let (mut blocks, mut by_label) = (Vec::<BinaryBlock<'_>>::new(), Map::default());
        let mut span = header.end()..header.end();
        for inst in body {
            span.end = inst.end();
            match (inst.opcode, blocks.last_mut()) {
                (Label, _) => {
                    by_label.insert(inst.words[0], blocks.len() as u32);
                    blocks.push(BinaryBlock {
                        label: inst,
                        phis: Vec::new(),
                        merge: None,
                        last: inst,
                        targets: Vec::new(),
                    });
                }
                (Phi, Some(block)) => block.phis.push(inst),
                (SelectionMerge | LoopMerge, Some(block)) => block.merge = Some(inst),
                (Branch | BranchConditional | Switch, Some(block)) => block.last = inst,
                _ => {}
            }
        }
        let mut edges = Vec::new();
        for (block, from) in blocks.iter_mut().zip(0..) {
            let last = block.last;
            let (first, count, stride) = match last.opcode {
                Branch => (0, 1, 1),
                BranchConditional => (1, 2, 1),
                Switch => (1, usize::MAX, 1 + self.literal_words(operand(last, 0))),
                _ => continue,
            };
            let labels = operands_from(last, first).iter().step_by(stride).take(count);
            block.targets.extend(labels.clone().filter_map(|label| by_label.get(label)));
            self.require(block.targets.len() == labels.count(), last, "it must branch to blocks of its function");
            if last.opcode == BranchConditional {
                self.require(matches!(last.words.len(), 3 | 5), last, "it must have two weights, or none");
                let differ = !self.is_since(6) || operand(last, 1) != operand(last, 2);
                self.require(differ, last, "since SPIR-V 1.6, its two targets must differ");
            }
            edges.extend(block.targets.iter().map(|&to| (from, to)));
            self.require_at_most(SWITCH_CASES, block.targets.len().saturating_sub(1), last, "cases");
        }
        edges.sort_unstable();
        edges.dedup();
        FunctionGraph { blocks, by_label, edges, span }
    }
}
