//! The rules for the blocks of any function: nothing branches to the first, each comes after its dominators, and each
//! phi has one value for each block that branches to its own.
//!
//! The graph is built here from the labels and branches of the binary. `structure` takes it on for the rules that only
//! shaders have.

use crate::limits::SWITCH_CASES;
use crate::validator::{Validator, operand, operands_from};
use spirula_analysis::{Dominators, Graph};
use spirula_decode::index::Inst;
use spirula_ir::Map;
use spirula_ir::grammar::capability::Shader;
use spirula_ir::grammar::opcode::*;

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
}

impl FunctionGraph<'_> {
    /// The merge block that a block names, and for a loop's header the continue target too.
    pub fn named_by(&self, block: u32) -> [Option<u32>; 2] {
        let Some(merge) = self.blocks[block as usize].merge else { return [None; 2] };
        let target = |position| self.by_label.get(&operand(merge, position)).copied();
        [target(0), target(1).filter(|_| merge.opcode == LoopMerge)]
    }
}

impl<'a> Validator<'a> {
    pub fn check_control_flow(&self) {
        for (_, body) in self.routines(Function) {
            let cfg = self.cfg(body);
            let tree = Dominators::new(cfg.blocks.len(), &cfg.edges);
            let predecessors = Graph::new(cfg.blocks.len(), cfg.edges.iter().map(|&(from, to)| (to, from)));
            for (block, position) in cfg.blocks.iter().zip(0..) {
                let parents = predecessors.successors(position);
                for &parent in parents.iter().filter(|_| position == 0) {
                    self.fail(cfg.blocks[parent as usize].last, "nothing may branch to a function's first block");
                }
                let is_in_order = tree.immediate_dominator(position).is_none_or(|dominator| dominator < position);
                self.require(is_in_order, block.label, "a block must come after those that dominate it");
                for &phi in &block.phis {
                    let named = operands_from(phi, 1).iter().step_by(2).map(|id| cfg.by_label.get(id).copied());
                    let mut named: Vec<_> = named.collect();
                    named.sort_unstable();
                    let fits = named.into_iter().eq(parents.iter().copied().map(Some));
                    self.require(fits, phi, "it must have one value for each block that branches here");
                    let fit = phi.operands().iter().step_by(2).all(|&value| self.type_id(value) == phi.words[0]);
                    self.require(fit, phi, "each value must have its type");
                }
            }
            if self.has_any(&[Shader]) && cfg.blocks.len() > 1 {
                self.check_structure(&cfg);
            }
        }
    }

    fn cfg(&self, body: impl Iterator<Item = Inst<'a>>) -> FunctionGraph<'a> {
        let (mut blocks, mut by_label) = (Vec::<BinaryBlock<'_>>::new(), Map::default());
        for inst in body {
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
                Switch => (1, usize::MAX, if operand(self.type_of(operand(last, 0)), 0) > 32 { 3 } else { 2 }),
                _ => continue,
            };
            let labels = operands_from(last, first).iter().step_by(stride).take(count);
            block.targets.extend(labels.filter_map(|label| by_label.get(label)));
            edges.extend(block.targets.iter().map(|&to| (from, to)));
            self.require_at_most(SWITCH_CASES, block.targets.len().saturating_sub(1), last, "cases");
        }
        edges.sort_unstable();
        edges.dedup();
        FunctionGraph { blocks, by_label, edges }
    }
}
