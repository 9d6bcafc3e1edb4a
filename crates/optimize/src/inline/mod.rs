//! Puts the code of callees in place of their calls.
//!
//! A function that is called once is not worked on by itself: the function at the top of such a chain takes in all its
//! links, so that no op is copied twice. A function that is called more often is optimized first, and then copied.

mod returns;

use crate::debug::{Additions, Position};
use crate::function::Function;
use crate::function::copy::Copier;
use crate::program::Program;
use spirula_analysis::{call_graph, effects};
use spirula_ir::grammar::{EnumKind, function_control};
use spirula_ir::{Body, Op, Region, SideTable, Traits, grow_stack, limits, names, op, symbols};

/// How deep control flow may nest in a binary, less the constructs that a writer may add.
const NESTING: usize = 1000;

/// What the place of a call must allow.
#[derive(Clone, Copy)]
struct Callee {
    ops: usize,
    depth: usize,
    /// Whether it can end otherwise than by returning, which nothing in a continue construct may.
    has_dead_end: bool,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    repeats: bool,
    continues: bool,
}

struct Inliner<'p, 'a> {
    program: &'p mut Program<'a>,
    module: &'p Body,
    callees: SideTable<Op, Option<Callee>>,
    /// How many more ops may be copied.
    budget: usize,
    position: Position,
}

/// With `avoids_growth`, a function is copied only if that is likely to make the module no larger.
pub fn run<'a>(
    program: &mut Program<'a>,
    module: &Body,
    avoids_growth: bool,
    optimize: &mut dyn FnMut(&mut Function<'a>),
) {
    let size: usize = program.functions().map(|(_, function)| function.body.op_count()).sum();
    let (facts, budget) = (program.facts, limits::INLINING_OPS + limits::INLINING_FACTOR * size);
    let order = std::mem::take(&mut program.callees_first);
    let mut inliner = Inliner { program, module, callees: SideTable::new(None), budget, position: Position::default() };
    for (op, is_recursive) in order {
        let Some(mut function) = inliner.program.take(op) else { continue };
        let (calls, control) = (inliner.program.calls[op], module.attr(op, names::FUNCTION_CONTROL));
        let has = |flag: u32| control.and_then(|it| it.as_enum(EnumKind::FunctionControl)).unwrap_or(0) & flag != 0;
        let is_candidate = calls > 0
            && !is_recursive
            && !function.is_rigid
            && !has(function_control::DontInline)
            && !spirula_passes::has_special_parameter(facts.context, module, op);
        let (inputs, results) = symbols::signature(facts.context, module, op).unwrap_or_default();
        let is_link = is_candidate && inliner.program.is_link(op);
        crate::flow::tidy(&mut function);
        if !(is_link && inliner.prepare(op, &mut function, results)) {
            inliner.position = Position::default();
            if !function.is_rigid && inliner.region(&mut function, Body::ROOT, Place::default()) {
                crate::flow::tidy(&mut function);
            }
            if is_candidate && !is_link {
                optimize(&mut function);
                // Each argument usually takes a variable, a store and a load.
                let is_small = (calls - 1) * function.size() <= calls * (3 * inputs.len() + 2) + 6;
                if is_small || !avoids_growth || has(function_control::Inline) {
                    inliner.prepare(op, &mut function, results);
                }
            }
        }
        inliner.program.put(op, function);
    }
}

impl<'a> Inliner<'_, 'a> {
    fn prepare(&mut self, op: Op, function: &mut Function, results: &[spirula_ir::Type]) -> bool {
        if !returns::unify(function, results.first().copied()) {
            return false;
        }
        let (body, mut depths) = (&function.body, SideTable::new(0));
        let mut callee = Callee { ops: 0, depth: 0, has_dead_end: false };
        for op in body.walk(Body::ROOT) {
            let depth = body.block_of(op).and_then(|block| body.region_of(block)).map_or(0, |region| depths[region]);
            function.construct(op).into_iter().for_each(|inner| depths[inner] = depth + 1);
            let (kind, is_last) = (body.kind(op), body.next_op(op).is_none());
            callee.has_dead_end |=
                is_last && body.successors(op).is_empty() && kind != op::Merge && !kind.is(Traits::RETURN);
            (callee.ops, callee.depth) = (callee.ops + 1, callee.depth.max(depth));
        }
        self.callees[op] = Some(callee);
        true
    }

    /// Says whether it inlined anything.
    fn region(&mut self, function: &mut Function<'a>, region: Region, outer: Place) -> bool {
        let is_loop = function.body.owner(region).is_some_and(|owner| function.body.kind(owner) == op::Loop);
        // Plain blocks may form a loop too.
        let repeats = outer.repeats || is_loop || region == Body::ROOT && function.body.blocks(region).len() > 1;
        let (mut place, mut changed) = (Place { repeats, ..outer }, false);
        for index in 0..function.body.blocks(region).len() {
            let block = function.body.blocks(region)[index];
            place.continues |= function.is_continue_target(block);
            let mut next = function.body.first_op(block);
            while let Some(op) = next {
                next = function.body.next_op(op);
                self.position.pass(&function.body, op);
                if let Some(inner) = function.construct(op) {
                    changed |= grow_stack(|| self.region(function, inner, Place { depth: place.depth + 1, ..place }));
                } else if let Some(callee) = self.choose(function, op, place) {
                    let before = function.body.previous_op(op);
                    self.expand(function, op, callee, place);
                    // The copy may have calls of its own.
                    next = before.map_or(function.body.first_op(block), |before| function.body.next_op(before));
                    changed = true;
                }
            }
        }
        changed
    }

    fn choose(&mut self, function: &Function, call: Op, place: Place) -> Option<Op> {
        let op = call_graph::callee(&function.facts.symbols, &function.body, call)?;
        let callee = self.callees[op].filter(|_| !effects::is_pinned(&function.body, call))?;
        if place.depth + callee.depth > NESTING || place.continues && callee.has_dead_end {
            return None;
        }
        self.budget = self.budget.checked_sub(callee.ops)?;
        Some(op)
    }

    fn expand(&mut self, function: &mut Function<'a>, call: Op, callee: Op, place: Place) {
        let (source, additions): (&Function, &mut Additions) = self.program.with_additions(callee);
        let (mut copier, entry) = (Copier::new(Some(source)), source.entry());
        source
            .body
            .arguments(entry)
            .iter()
            .zip(function.operands(call))
            .for_each(|(&old, new)| copier.define(old, new));
        // Each call starts with fresh variables. Saying so keeps their values from being carried around the loop.
        for &variable in source.variables.iter().filter(|_| place.repeats) {
            if let Some(ty) = source.pointee(source.result(variable)).filter(|&ty| source.facts.is_plain_data(ty)) {
                let (variable, undefined) = (copier.value(function, source.result(variable)), function.undefined(ty));
                function.store(call, variable, undefined);
            }
        }
        let (end, first_copy) = (source.terminator(entry), function.body.op_count());
        for op in source.body.ops(entry).filter(|&op| op != end) {
            let copy = copier.op(function, op);
            function.body.insert_before(call, copy);
        }
        for (result, &returned) in function.body.results(call).zip(source.body.operands(end)) {
            let returned = copier.value(function, returned);
            function.replace(result, returned);
        }
        let copies = (first_copy..function.body.op_count()).map(Op::from_index);
        let described: Vec<_> = copies.filter(|&op| effects::is_descriptive(function.body.kind(op))).collect();
        if !described.is_empty() {
            additions.inlined(self.module, function, &described, self.position);
            self.position.restore(function, call);
        }
        function.body.detach(call);
    }
}
