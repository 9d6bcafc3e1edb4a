//! Replaces a loop by a copy of its body for each turn, where the source asks for that or the result is no larger.
//!
//! The loop must have one test, and no other way out or on. The number of turns comes from running that part of it
//! which depends on constants alone. The same run counts the ops that would be left.

use crate::fold::constants;
use crate::function::copy::Copier;
use crate::function::{Function, Values};
use smallvec::SmallVec;
use spirula_analysis::constants::Constant;
use spirula_ir::grammar::{EnumKind, loop_control};
use spirula_ir::{Block, Map, Op, Set, Value, names, op};

/// The most ops that one loop may become, before they are folded.
const OPS: usize = 1 << 12;
/// The labels, branches and merge instruction of a loop.
const LOOP_OVERHEAD: usize = 10;

/// How much a function may still grow.
pub struct Budget {
    pub ops: usize,
    pub obeys_requests: bool,
}

pub fn run(function: &mut Function, budget: &mut Budget) -> bool {
    if function.is_rigid || function.body.region_count() == 1 {
        return false;
    }
    let mut changed = false;
    // Inner loops come first.
    for op in function.ops().into_iter().rev() {
        if function.body.kind(op) == op::Loop
            && let Some(cycle) = Cycle::of(function, op)
            && let Some(turns) = cycle.worthwhile_turns(function, budget)
        {
            cycle.unroll(function, turns);
            changed = true;
        }
    }
    function.commit();
    changed
}

/// A loop whose blocks follow each other in a circle.
struct Cycle {
    construct: Op,
    /// Each block from the header on, and which of its edges stays in the loop.
    blocks: SmallVec<[(Block, usize); 4]>,
    size: usize,
}

impl Cycle {
    fn of(function: &Function, construct: Op) -> Option<Self> {
        let (body, region) = (&function.body, function.body.regions(construct)[0]);
        let (header, merge) = (body.blocks(region)[1], function.merge_block(region));
        let (mut blocks, mut block, mut tests) = (SmallVec::new(), header, 0);
        while blocks.is_empty() || block != header {
            let branch = function.terminator(block);
            let onward = match (body.kind(branch), body.successors(branch)) {
                (op::Branch, _) => 0,
                (op::BranchConditional, [yes, no]) if (yes.block == merge) != (no.block == merge) => {
                    tests += 1;
                    usize::from(yes.block == merge)
                }
                _ => return None,
            };
            blocks.push((block, onward));
            block = body.successors(branch)[onward].block;
            (blocks.len() < body.blocks(region).len() && block != merge).then_some(())?;
        }
        let leaves = |op: Op| {
            body.parent(op) != Some(construct)
                && body.successors(op).iter().any(|to| body.region_of(to.block) == Some(region))
        };
        let mut size = 0;
        for op in body.walk(region) {
            size += 1;
            (size <= OPS && !leaves(op)).then_some(())?;
        }
        (tests == 1).then_some(Self { construct, blocks, size })
    }

    fn entry_values(&self, function: &Function) -> Values {
        function.operands(function.terminator(function.body.blocks(function.body.regions(self.construct)[0])[0]))
    }

    /// How often the loop goes back to its header, if that is known and it should be unrolled.
    fn worthwhile_turns(&self, function: &Function, budget: &mut Budget) -> Option<usize> {
        let body = &function.body;
        let control = body.attr(self.construct, names::LOOP_CONTROL).and_then(|it| it.as_enum(EnumKind::LoopControl));
        let has = |flag: u32| control.unwrap_or(0) & flag != 0;
        let is_requested = has(loop_control::Unroll) && budget.obeys_requests;
        let allowed = if is_requested { OPS } else { self.size + LOOP_OVERHEAD };
        let (mut known, mut cells): (Map<Value, Option<Constant>>, Set<Value>) = Default::default();
        let constant = |known: &Map<Value, Option<Constant>>, value: Value| {
            let value = function.resolve(value);
            known.get(&value).copied().unwrap_or_else(|| function.constant(value))
        };
        let (mut passed, mut ops_left_over) = (self.entry_values(function), 0);
        for turn in (0..OPS.min(budget.ops) / self.size).filter(|_| !has(loop_control::DontUnroll)) {
            for &(block, onward) in &self.blocks {
                let values: SmallVec<[_; 4]> = passed.iter().map(|&value| constant(&known, value)).collect();
                known.extend(body.arguments(block).iter().copied().zip(values));
                let branch = function.terminator(block);
                for op in body.ops(block).filter(|&op| op != branch && body.kind(op) != op::ContinueTarget) {
                    let operands: Option<SmallVec<[_; 3]>> =
                        body.operands(op).iter().map(|&it| constant(&known, it)).collect();
                    let value = operands.and_then(|operands| constants::evaluate(function, op, &operands));
                    known.extend(body.result(op).map(|result| (result, value)));
                    // An element of a variable at a constant index will become a plain value.
                    let is_free = match (body.kind(op), body.operands(op)) {
                        (op::AccessChain, [base, indices @ ..]) if function.is_defined_by(*base, op::Variable) => {
                            let is_cell = indices.iter().all(|&index| constant(&known, index).is_some());
                            _ = if is_cell {
                                cells.insert(function.result(op))
                            } else {
                                cells.remove(&function.result(op))
                            };
                            is_cell
                        }
                        (op::Load | op::Store, [pointer, ..]) => cells.contains(pointer),
                        _ => value.is_some(),
                    };
                    let inside = function.construct(op).map_or(0, |region| 2 * body.walk(region).count());
                    ops_left_over += usize::from(!is_free) + inside;
                }
                (ops_left_over <= allowed).then_some(())?;
                if let &[condition] = body.own_operands(branch)
                    && usize::from(function.context.int_bits(constant(&known, condition)?.value)? == 0) != onward
                {
                    budget.ops -= (turn + 1) * self.size;
                    return Some(turn);
                }
                passed = function.edges(branch).swap_remove(onward).passed;
            }
        }
        None
    }

    fn unroll(&self, function: &mut Function, turns: usize) {
        let (mut copier, mut passed) = (Copier::new(None), self.entry_values(function));
        for (turn, &(block, onward)) in (0..=turns).flat_map(|turn| self.blocks.iter().map(move |it| (turn, it))) {
            function.body.arguments(block).iter().zip(&passed).for_each(|(&old, &new)| copier.define(old, new));
            let branch = function.terminator(block);
            let mut op = function.first_plain_op(block);
            while op != branch {
                let copy = copier.op(function, op);
                function.body.insert_before(self.construct, copy);
                op = function.body.next_op(op).expect("the branch comes later");
            }
            let is_last = turn == turns && function.body.kind(branch) == op::BranchConditional;
            let edge = function.edges(branch).swap_remove(if is_last { 1 - onward } else { onward });
            passed = edge.passed.iter().map(|&value| copier.value(function, value)).collect();
            if is_last {
                function.body.arguments(edge.to).iter().zip(&passed).for_each(|(&old, &new)| copier.define(old, new));
                break;
            }
        }
        copier.copied_values().into_iter().for_each(|(old, new)| function.replace(old, new));
        function.erase(self.construct);
    }
}
