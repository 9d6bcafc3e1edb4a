//! Builds a function anew, with the bodies of its callees in place of the calls.

use super::functions::Functions;
use super::legality::{self, Summary};
use smallvec::SmallVec;
use spirula_analysis::call_graph;
use spirula_analysis::effects;
use spirula_ir::{
    Block, Body, NewOp, Op, Origin, Region, SideTable, Successor, Type, Value, func, grow_stack, names, op, structured,
};

/// How deep control flow may nest in a binary.
const NESTING: usize = 1023;

/// How many more ops may be copied into the module.
pub struct OpBudget {
    pub left: usize,
    pub ran_out: bool,
}

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub functions: &'a Functions,
    /// The most ops that a callee may have, outright and in percent of the caller's.
    pub largest: usize,
    pub threshold: usize,
}

/// The new body, and the functions that went into it. `None` if no call can be inlined.
pub fn inline_calls(module: &Body, function: Op, plan: Policy, budget: &mut OpBudget) -> Option<(Body, Vec<Op>)> {
    let source = module.nested(function)?;
    let is_candidate = |callee: Op| plan.functions.summaries[callee].is_some_and(|summary| summary.ops <= plan.largest);
    call_graph::callees(&plan.functions.symbols, source).any(is_candidate).then_some(())?;
    let ops = source.walk(Body::ROOT).count();
    let plan = Policy {
        largest: plan.largest.min(ops.saturating_mul(plan.threshold.saturating_add(1)).saturating_sub(1) / 100),
        ..plan
    };
    let (body, is_flat) = (Body::new(), legality::is_flat(source));
    let mut splicer = Splicer { module, plan, budget, body, is_flat, inlined: Vec::new(), forwards: Vec::new() };
    let mut copy = Instance::of(source, false);
    splicer.copy_region(&mut copy, Body::ROOT, Body::ROOT, Destination::default());
    let Splicer { mut body, inlined, forwards, .. } = splicer;
    if !forwards.is_empty() {
        let (mut targets, longest) = (SideTable::sized(body.value_count(), None), forwards.len() + 1);
        forwards.into_iter().for_each(|(stand_in, value)| targets[stand_in] = Some(value));
        body.map_operands(|value| {
            // A stand-in may lead to another. In code that nothing reaches, they can form a circle.
            let end = std::iter::successors(Some(value), |&at| targets[at]).take(longest).last().unwrap_or(value);
            targets[value] = Some(end).filter(|&end| end != value);
            end
        });
    }
    spirula_rewrite::keep_sampled_images_local(&mut body);
    (!inlined.is_empty()).then_some((body, inlined))
}

/// One copy of one function.
struct Instance<'a> {
    source: &'a Body,
    is_callee: bool,
    values: SideTable<Value, Option<Value>>,
    blocks: SideTable<Block, Option<Block>>,
}

impl<'a> Instance<'a> {
    fn of(source: &'a Body, is_callee: bool) -> Self {
        Self {
            source,
            is_callee,
            values: SideTable::sized(source.value_count(), None),
            blocks: SideTable::sized(source.block_count(), None),
        }
    }
}

/// What is known about where ops are going.
#[derive(Clone, Copy, Default)]
struct Destination {
    depth: usize,
    /// Whether it may run more than once in a call of the function.
    repeats: bool,
    /// Whether it is the header of a selection, which must stay one block.
    is_header: bool,
    /// Whether it may be in a loop's continue construct.
    continues: bool,
}

/// Whether a branch goes to an earlier block, as one in any cycle must.
fn has_cycle(body: &Body, blocks: &[Block]) -> bool {
    let mut seen = spirula_ir::Set::default();
    blocks.len() > 1
        && blocks.iter().any(|&block| {
            seen.insert(block);
            body.last_op(block).is_some_and(|last| body.successors(last).iter().any(|to| seen.contains(&to.block)))
        })
}

struct Splicer<'a> {
    module: &'a Body,
    plan: Policy<'a>,
    budget: &'a mut OpBudget,
    body: Body,
    is_flat: bool,
    inlined: Vec<Op>,
    /// The stand-ins for values that were used before they were copied, and what they stand for.
    forwards: Vec<(Value, Value)>,
}

impl<'a> Splicer<'a> {
    fn value(&mut self, copy: &mut Instance, old: Value) -> Value {
        *copy.values[old].get_or_insert_with(|| self.body.placeholder(copy.source.type_of(old)))
    }

    fn values(&mut self, copy: &mut Instance, op: Op) -> SmallVec<[Value; 4]> {
        copy.source.operands(op).iter().map(|&old| self.value(copy, old)).collect()
    }

    fn define(&mut self, copy: &mut Instance, old: Value, new: Value) {
        self.forwards.extend(copy.values[old].replace(new).map(|stand_in| (stand_in, new)));
    }

    fn block(&mut self, copy: &mut Instance, old: Block) -> Block {
        *copy.blocks[old].get_or_insert_with(|| self.body.create_block())
    }

    /// Places the copy of a block at the end of a region, and gives it its arguments.
    fn open(&mut self, copy: &mut Instance, old: Block, region: Region) -> Block {
        let new = self.block(copy, old);
        self.body.append_block(region, new);
        for &argument in copy.source.arguments(old) {
            let value = self.body.add_argument(new, copy.source.type_of(argument));
            if copy.source.argument_origin(argument) != Origin::NONE {
                self.body.set_argument_origin(value, copy.source.argument_origin(argument));
            }
            self.define(copy, argument, value);
        }
        new
    }

    fn copy_region(&mut self, copy: &mut Instance<'a>, from: Region, to: Region, place: Destination) {
        let (source, blocks) = (copy.source, copy.source.blocks(from));
        let owner = source.owner(from).map(|owner| source.kind(owner));
        let repeats = place.repeats || owner == Some(op::Loop) || has_cycle(source, blocks);
        let continues_at =
            owner.filter(|&owner| owner == op::Loop).and_then(|_| spirula_ir::spirv::continue_block(source, from));
        // A continue construct of several blocks has them in any order.
        let is_spread = continues_at.is_some_and(|target| Some(&target) != blocks.iter().nth_back(1));
        for (index, &old) in blocks.iter().enumerate() {
            let first = self.open(copy, old, to);
            let continues = place.continues || is_spread || continues_at == Some(old);
            let place =
                Destination { repeats, continues, is_header: index == 0 && owner == Some(op::Selection), ..place };
            let regions = self.body.region_count();
            let last = source.ops(old).fold(first, |block, op| self.copy_op(copy, op, block, place));
            if blocks.len() == 3 && continues_at == Some(old) && index == 1 {
                let gains_regions =
                    self.body.region_count() > regions && source.ops(old).all(|op| source.regions(op).is_empty());
                if last != first || gains_regions {
                    self.add_continue_block(to, first, last);
                }
            } else if last != first && continues_at == Some(old) && must_stay_continue_target(source, from, old) {
                let marker = self.body.create(NewOp::new(op::ContinueTarget));
                self.body.prepend(first, marker);
            }
        }
    }

    /// A header is its own continue target only in a loop of one block. Once that has grown, to end in `last`, the
    /// branch back gets a block of its own.
    fn add_continue_block(&mut self, region: Region, header: Block, last: Block) {
        let body = &mut self.body;
        if let Some(marker) = body.first_op(header).filter(|&first| body.kind(first) == op::ContinueTarget) {
            body.detach(marker);
        }
        let Some(branch) = body.last_op(last) else { return };
        let block = body.add_block(region);
        // Only a branch back would tell what an unmarked block is.
        if body.successors(branch).iter().all(|edge| edge.block != header) {
            body.push(block, NewOp::new(op::ContinueTarget));
        }
        body.detach(branch);
        body.append(block, branch);
        body.push(
            last,
            NewOp::new(op::Branch).successors(&[Successor { block, argument_count: 0 }]).at(body.origin(branch)),
        );
    }

    /// Gives the block in which the next op goes.
    fn copy_op(&mut self, copy: &mut Instance<'a>, op: Op, block: Block, place: Destination) -> Block {
        let (source, kind) = (copy.source, copy.source.kind(op));
        if let Some((callee, summary)) = self.choose(source, op, place) {
            return grow_stack(|| self.expand(copy, op, callee, summary, block, place));
        }
        // Debug information speaks of the callee's own frame, which a copy does not have.
        if copy.is_callee && effects::is_descriptive(kind) && source.result(op).is_none() {
            return block;
        }
        let operands = self.values(copy, op);
        let results: SmallVec<[Type; 2]> = source.results(op).map(|result| source.type_of(result)).collect();
        let successors: SmallVec<[_; 2]> =
            source.successors(op).iter().map(|&to| Successor { block: self.block(copy, to.block), ..to }).collect();
        // A variable is initialized when its function is entered. A copy that repeats must do so each time.
        let resets = kind == op::Variable && copy.is_callee && place.repeats && source.block_of(op) == source.entry();
        let (initial, operands) = if resets { (operands.first(), &[][..]) } else { (None, &operands[..]) };
        let parts = NewOp {
            kind,
            operands,
            results: &results,
            attrs: source.attrs(op),
            successors: &successors,
            origin: source.origin(op),
        };
        let new = self.body.push(block, parts);
        if copy.is_callee {
            self.body.remove_attr(new, names::DEBUG_ANCHOR);
        }
        if let (Some(&initial), Some(variable)) = (initial, self.body.result(new)) {
            self.body.push(block, NewOp::new(op::Store).operands(&[variable, initial]).at(parts.origin));
        }
        source.results(op).zip(self.body.results(new)).for_each(|(old, new)| self.define(copy, old, new));
        if let Some(nested) = source.nested(op) {
            self.body.set_nested(new, nested.clone());
        }
        if !source.regions(op).is_empty() {
            let regions: SmallVec<[_; 1]> = source.regions(op).iter().map(|_| self.body.create_region()).collect();
            self.body.set_regions(new, &regions);
            for (&from, to) in source.regions(op).iter().zip(regions) {
                grow_stack(|| self.copy_region(copy, from, to, Destination { depth: place.depth + 1, ..place }));
            }
        }
        block
    }

    /// The callee, if the op is a call that is to be inlined here.
    fn choose(&mut self, source: &Body, call: Op, place: Destination) -> Option<(Op, Summary)> {
        let callee = call_graph::callee(&self.plan.functions.symbols, source, call)?;
        let summary = self.plan.functions.summaries[callee]?;
        let is_barred = summary.ops > self.plan.largest
            || effects::is_pinned(source, call)
            || source.parent(call).is_some_and(|parent| !structured::is_construct(source.kind(parent)))
            || place.depth + summary.depth > NESTING
            || place.is_header && summary.splits
            || place.continues && summary.has_dead_end
            || place.repeats && summary.initializes_late
            || self.is_flat && (summary.splits || summary.depth > 0);
        if is_barred {
            return None;
        }
        // The only call to a function that then goes makes the module no larger.
        let moves = self.plan.functions.is_discardable[callee] && self.plan.functions.calls[callee] == 1;
        let left = self.budget.left.checked_sub(if moves { 1 } else { summary.ops });
        self.budget.ran_out |= left.is_none();
        self.budget.left = left?;
        self.inlined.push(callee);
        Some((callee, summary))
    }

    fn expand(
        &mut self,
        caller: &mut Instance,
        call: Op,
        callee: Op,
        summary: Summary,
        mut block: Block,
        place: Destination,
    ) -> Block {
        let source = self.module.nested(callee).expect("a function with a summary has a body");
        let (mut copy, blocks) = (Instance::of(source, true), source.blocks(Body::ROOT));
        for (&parameter, argument) in source.arguments(blocks[0]).iter().zip(self.values(caller, call)) {
            self.define(&mut copy, parameter, argument);
        }
        let region = self.body.region_of(block).expect("the block is being filled");
        let after = summary.splits.then(|| self.body.create_block());
        let repeats = place.repeats || has_cycle(source, blocks);
        let mut results = SmallVec::new();
        for (index, &old) in blocks.iter().enumerate() {
            let place = if index == 0 { place } else { Destination { repeats, ..place } };
            block = if index == 0 { block } else { self.open(&mut copy, old, region) };
            for op in source.ops(old) {
                match (source.kind(op), after) {
                    (op::Return | op::ReturnValue | func::Return, Some(after)) => {
                        let operands = self.values(&mut copy, op);
                        let to = [Successor { block: after, argument_count: operands.len() as u32 }];
                        self.body.push(
                            block,
                            NewOp::new(op::Branch).operands(&operands).successors(&to).at(source.origin(op)),
                        );
                    }
                    (op::Return | op::ReturnValue | func::Return | op::Unreachable, None) => {
                        results = self.values(&mut copy, op)
                    }
                    (op::Decorate, _) if index == 0 => {}
                    _ => block = self.copy_op(&mut copy, op, block, place),
                }
            }
        }
        if let Some(after) = after {
            self.body.append_block(region, after);
            results = caller
                .source
                .results(call)
                .map(|old| self.body.add_argument(after, caller.source.type_of(old)))
                .collect();
        }
        caller.source.results(call).zip(results).for_each(|(old, new)| self.define(caller, old, new));
        after.unwrap_or(block)
    }
}

/// When a continue block is split, its last part takes over that role unless the first is marked. That is
/// harmless only if one plain branch leads there.
fn must_stay_continue_target(body: &Body, region: Region, target: Block) -> bool {
    let leads_there = |op: Op| body.kind(op) == op::Continue || body.successors(op).iter().any(|to| to.block == target);
    let is_marked = body.first_op(target).is_some_and(|first| body.kind(first) == op::ContinueTarget);
    let ways: SmallVec<[Op; 2]> = body.walk(region).filter(|&op| leads_there(op)).take(2).collect();
    !is_marked && !matches!(ways[..], [only] if body.kind(only) != op::Continue)
}
