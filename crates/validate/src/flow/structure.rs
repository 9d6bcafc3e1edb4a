//! The structured control flow that shaders must have.
//!
//! Each selection and loop has a header that names its merge block. A branch may enter such a construct only at its
//! header, and leave it only for its merge block, or by a break or a continue. Which construct a block is in follows
//! from the dominators, in a graph where a header also leads to the blocks that it names.

use super::blocks::{BinaryBlock, FunctionGraph};
use crate::form::limits::CONTROL_FLOW_DEPTH;
use crate::validator::Validator;
use spirula_analysis::{Dominators, Graph};
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Map, Set};

/// The headers of the constructs around a place.
#[derive(Clone, Copy, Default)]
struct Nest {
    innermost: Option<u32>,
    innermost_loop: Option<u32>,
    /// Within that loop.
    innermost_switch: Option<u32>,
    /// The first block of the innermost case.
    case: u32,
    /// Whether it is in the continue construct of any loop.
    is_continuing: bool,
    depth: usize,
}

impl Nest {
    /// The constructs around the branch of a block that starts here.
    fn after(self, cfg: &FunctionGraph<'_>, block: u32) -> Self {
        let (header, BinaryBlock { merge, last, .. }) = (Some(block), &cfg.blocks[block as usize]);
        let inside = Self { innermost: header, depth: self.depth + 1, ..self };
        match merge.map(|merge| (merge.opcode, last.opcode)) {
            None => self,
            Some((LoopMerge, _)) => Self { innermost_loop: header, innermost_switch: None, ..inside },
            Some((_, Switch)) => Self { innermost_switch: header, ..inside },
            Some(_) => inside,
        }
    }

    /// The constructs around a block whose immediate dominator starts here.
    fn below(self, cfg: &FunctionGraph<'_>, dominator: u32, block: u32) -> Self {
        let inside = self.after(cfg, dominator);
        match cfg.named_by(dominator) {
            [merge, _] if merge == Some(block) => self,
            [_, continue_target] if continue_target == Some(block) => Self { is_continuing: true, ..inside },
            _ if inside.innermost_switch == Some(dominator) => Self { case: block, ..inside },
            _ => inside,
        }
    }

    /// The blocks that a branch from here may leave for.
    fn exits(self, cfg: &FunctionGraph<'_>) -> [Option<u32>; 5] {
        let named = |header: Option<u32>| header.map_or([None; 2], |header| cfg.named_by(header));
        let [loop_merge, continue_target] = named(self.innermost_loop);
        [named(self.innermost)[0], named(self.innermost_switch)[0], loop_merge, continue_target, self.innermost_loop]
    }
}

impl Validator<'_> {
    /// Here a header also leads to its merge block and its continue target, whether or not a branch does.
    pub(super) fn check_structure(&self, cfg: &FunctionGraph<'_>) {
        let count = cfg.blocks.len();
        let named =
            (0..count as u32).flat_map(|from| cfg.named_by(from).into_iter().flatten().map(move |to| (from, to)));
        let tree = Dominators::new(count, &cfg.edges.iter().copied().chain(named).collect::<Vec<_>>());
        let dominated = (0..count as u32).filter_map(|block| Some((tree.immediate_dominator(block)?, block)));
        let children = Graph::new(count, dominated);
        let (mut nests, mut pending) = (vec![Nest::default(); count], vec![0]);
        while let Some(block) = pending.pop() {
            for &child in children.successors(block) {
                nests[child as usize] = nests[block as usize].below(cfg, block, child);
                pending.push(child);
            }
        }
        let (mut merges, mut back_edges) = (Set::default(), vec![0u32; count]);
        let mut falls = Map::default();
        let successors = Graph::new(count, cfg.edges.iter().copied());

        for (block, from) in cfg.blocks.iter().zip(0..).filter(|&(_, from)| tree.is_reachable(from)) {
            if let (Some(inst), [Some(merge), continue_target]) = (block.merge, cfg.named_by(from)) {
                self.require(merges.insert(merge), inst, "another header has the same merge block");
                self.require(continue_target != Some(merge), inst, "the merge block cannot be the continue target");
                let dominates = merge != from && tree.dominates(from, merge);
                self.require(dominates, inst, "the header must come before its merge block on every path");
                let dominates = continue_target.is_none_or(|target| tree.dominates(from, target));
                self.require(dominates, inst, "the header must come before its continue target on every path");
                let depth = nests[from as usize].depth + 1;
                self.require_not_crossed(CONTROL_FLOW_DEPTH, depth, inst, "levels of control flow");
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
                let switch =
                    inside.innermost_switch.filter(|&switch| Some(switch) == inside.innermost && switch != from);
                if !is_exit && switch.is_some() && tree.immediate_dominator(to) == switch {
                    let is_only = *falls.entry(inside.case).or_insert(to) == to;
                    self.require(is_only, block.last, "a case can fall through to only one other");
                }
                let stays = nests[to as usize].innermost == inside.innermost;
                self.require(is_exit || stays, block.last, "it leaves or enters a construct other than by its ends");
                // A block that an earlier header leads to, as a switch does to its next case, is no new choice.
                choices += usize::from(!is_exit && tree.immediate_dominator(to) == Some(from));
            }
            self.check_continue_construct(cfg, &tree, from, inside);
            let is_headed = block.merge.is_some_and(|merge| merge.opcode == SelectionMerge);
            let is_structured = is_headed || block.last.opcode != Switch && choices < 2;
            self.require(is_structured, block.last, "in a shader it needs an OpSelectionMerge");
        }
        for (block, header) in cfg.blocks.iter().zip(0..).filter(|&(_, header)| tree.is_reachable(header)) {
            if block.last.opcode == Switch && block.merge.is_some() {
                self.check_cases(cfg, &tree, header, &falls);
            }
            if let Some(inst) = block.merge.filter(|merge| merge.opcode == LoopMerge) {
                self.require(
                    back_edges[header as usize] == 1,
                    inst,
                    "exactly one block must branch back to a loop's header",
                );
            }
        }
    }

    /// The way back to a loop's header starts at its continue target, and nothing else leads away from there.
    fn check_continue_construct(&self, cfg: &FunctionGraph<'_>, tree: &Dominators, from: u32, inside: Nest) {
        let block = &cfg.blocks[from as usize];
        let ends = block.targets.is_empty() && inside.is_continuing;
        self.require(!ends, block.label, "a block of a continue construct must end in a branch");
        let Some(header) = inside.innermost_loop else { return };
        let [Some(merge), Some(target)] = cfg.named_by(header) else { return };
        let (is_within, is_latch) = (tree.dominates(target, from), block.targets.contains(&header));
        self.require(is_within || !is_latch, block.last, "it must reach the loop's header through the continue target");
        self.require(
            target != header || !is_latch || from == header,
            block.last,
            "a loop that is its own continue target must be one block",
        );
        let breaks = is_within && target != header && !is_latch && block.targets.contains(&merge);
        self.require(!breaks, block.last, "only the block that branches back can leave a continue construct");
    }

    /// `falls` has the block that each case falls through to.
    fn check_cases(&self, cfg: &FunctionGraph<'_>, tree: &Dominators, header: u32, falls: &Map<u32, u32>) {
        let BinaryBlock { last: switch, targets, .. } = &cfg.blocks[header as usize];
        let Some((&default, listed)) = targets.split_first() else { return };
        let cases: Set<u32> = targets.iter().copied().filter(|&to| Some(to) != cfg.named_by(header)[0]).collect();
        let are_own = cases.iter().all(|&case| tree.dominates(header, case));
        self.require(are_own, *switch, "each target must be its merge block or a case of its own");
        let entered: Vec<u32> = cases.iter().filter_map(|case| falls.get(case).copied()).collect();
        let are_cases = entered.iter().all(|to| cases.contains(to));
        self.require(are_cases, *switch, "its cases meet in a block that is neither a case nor its merge block");
        let are_apart = entered.iter().collect::<Set<_>>().len() == entered.len();
        self.require(are_apart, *switch, "two of its cases fall through to the same one");
        // A default that is not listed has no place in the order, so a case falls on through it.
        let skipped = Some(default).filter(|default| !listed.contains(default));
        let onward = |&to: &u32| if Some(to) == skipped { falls.get(&to).copied() } else { Some(to) };
        for (position, case) in listed.iter().enumerate().filter(|(_, case)| cases.contains(case)) {
            let next = listed.get(position + 1).copied();
            let is_in_order = next == Some(*case) || falls.get(case).and_then(onward).is_none_or(|to| next == Some(to));
            self.require(is_in_order, *switch, "a case that falls through must be listed just before the next");
        }
    }
}
