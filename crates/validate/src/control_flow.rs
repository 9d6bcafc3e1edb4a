//! The control-flow graph of each function: the order of blocks, phis, and the structure that shaders must have.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::Shader;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Dominators, Graph, Map, Set};

/// Blocks are numbered by their position in the function.
struct Block<'a> {
    label: Inst<'a>,
    phis: Vec<Inst<'a>>,
    merge: Option<Inst<'a>>,
    last: Inst<'a>,
}

struct Cfg<'a> {
    blocks: Vec<Block<'a>>,
    by_label: Map<u32, u32>,
    /// Sorted, and without repeats.
    edges: Vec<(u32, u32)>,
}

impl Cfg<'_> {
    /// The merge block that a block names, and for a loop's header the continue target too.
    fn named_by(&self, block: u32) -> [Option<u32>; 2] {
        let Some(merge) = self.blocks[block as usize].merge else { return [None; 2] };
        let target = |position| self.by_label.get(&operand(merge, position)).copied();
        [target(0), target(1).filter(|_| merge.opcode == LoopMerge)]
    }
}

/// The headers of the constructs around a place.
#[derive(Clone, Copy, Default, PartialEq)]
struct Nest {
    innermost: Option<u32>,
    innermost_loop: Option<u32>,
    /// Within that loop.
    innermost_switch: Option<u32>,
}

impl Nest {
    /// The constructs around the branch of a block that starts here.
    fn after(self, cfg: &Cfg<'_>, block: u32) -> Self {
        let (header, Block { merge, last, .. }) = (Some(block), &cfg.blocks[block as usize]);
        match merge.map(|merge| (merge.opcode, last.opcode)) {
            None => self,
            Some((LoopMerge, _)) => Self { innermost: header, innermost_loop: header, innermost_switch: None },
            Some((_, Switch)) => Self { innermost: header, innermost_switch: header, ..self },
            Some(_) => Self { innermost: header, ..self },
        }
    }

    /// The blocks that a branch from here may leave for.
    fn exits(self, cfg: &Cfg<'_>) -> [Option<u32>; 5] {
        let named = |header: Option<u32>| header.map_or([None; 2], |header| cfg.named_by(header));
        let [loop_merge, continue_target] = named(self.innermost_loop);
        [named(self.innermost)[0], named(self.innermost_switch)[0], loop_merge, continue_target, self.innermost_loop]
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

    fn cfg(&self, body: impl Iterator<Item = Inst<'a>>) -> Cfg<'a> {
        let (mut blocks, mut by_label) = (Vec::<Block<'_>>::new(), Map::default());
        for inst in body {
            match (inst.opcode, blocks.last_mut()) {
                (Label, _) => {
                    by_label.insert(inst.words[0], blocks.len() as u32);
                    blocks.push(Block { label: inst, phis: Vec::new(), merge: None, last: inst });
                }
                (Phi, Some(block)) => block.phis.push(inst),
                (SelectionMerge | LoopMerge, Some(block)) => block.merge = Some(inst),
                (Branch | BranchConditional | Switch, Some(block)) => block.last = inst,
                _ => {}
            }
        }
        let mut edges = Vec::new();
        for (&Block { last, .. }, from) in blocks.iter().zip(0..) {
            let (first, count, stride) = match last.opcode {
                Branch => (0, 1, 1),
                BranchConditional => (1, 2, 1),
                Switch => (1, usize::MAX, if operand(self.type_of(operand(last, 0)), 0) > 32 { 3 } else { 2 }),
                _ => continue,
            };
            let labels = operands_from(last, first).iter().step_by(stride).take(count);
            edges.extend(labels.filter_map(|label| Some((from, *by_label.get(label)?))));
        }
        edges.sort_unstable();
        edges.dedup();
        Cfg { blocks, by_label, edges }
    }

    /// Here a header also leads to its merge block and its continue target, whether or not a branch does.
    fn check_structure(&self, cfg: &Cfg<'_>) {
        let count = cfg.blocks.len();
        let named =
            (0..count as u32).flat_map(|from| cfg.named_by(from).into_iter().flatten().map(move |to| (from, to)));
        let tree = Dominators::new(count, &cfg.edges.iter().copied().chain(named).collect::<Vec<_>>());
        let dominated = (0..count as u32).filter_map(|block| Some((tree.immediate_dominator(block)?, block)));
        let children = Graph::new(count, dominated);
        let (mut nests, mut pending) = (vec![Nest::default(); count], vec![0]);
        while let Some(block) = pending.pop() {
            for &child in children.successors(block) {
                let (outside, is_merge) = (nests[block as usize], cfg.named_by(block)[0] == Some(child));
                nests[child as usize] = if is_merge { outside } else { outside.after(cfg, block) };
                pending.push(child);
            }
        }
        let (mut merges, mut back_edges) = (Set::default(), vec![0u32; count]);
        let successors = Graph::new(count, cfg.edges.iter().copied());

        for (block, from) in cfg.blocks.iter().zip(0..).filter(|&(_, from)| tree.is_reachable(from)) {
            if let (Some(inst), [Some(merge), continue_target]) = (block.merge, cfg.named_by(from)) {
                self.require(merges.insert(merge), inst, "another header has the same merge block");
                self.require(continue_target != Some(merge), inst, "the merge block cannot be the continue target");
                let dominates = merge != from && tree.dominates(from, merge);
                self.require(dominates, inst, "the header must come before its merge block on every path");
            }
            let (inside, mut choices) = (nests[from as usize].after(cfg, from), 0);
            for &to in successors.successors(from) {
                let is_exit = inside.exits(cfg).contains(&Some(to));
                if tree.dominates(to, from) {
                    back_edges[to as usize] += 1;
                    self.require(
                        cfg.named_by(to)[1].is_some(),
                        block.last,
                        "it branches back to what is no loop's header",
                    );
                }
                let stays = nests[to as usize].innermost == inside.innermost;
                self.require(is_exit || stays, block.last, "it leaves or enters a construct other than by its ends");
                // A block that an earlier header leads to, as a switch does to its next case, is no new choice.
                choices += usize::from(!is_exit && tree.immediate_dominator(to) == Some(from));
            }
            let is_headed = block.merge.is_some_and(|merge| merge.opcode == SelectionMerge);
            let is_structured = is_headed || block.last.opcode != Switch && choices < 2;
            self.require(is_structured, block.last, "in a shader it needs an OpSelectionMerge");
        }
        for (block, header) in cfg.blocks.iter().zip(0..).filter(|&(_, header)| tree.is_reachable(header)) {
            if let Some(inst) = block.merge.filter(|merge| merge.opcode == LoopMerge) {
                self.require(
                    back_edges[header as usize] == 1,
                    inst,
                    "exactly one block must branch back to a loop's header",
                );
            }
        }
    }
}
