//! Values that are used outside the construct that defines them.
//!
//! SPIR-V asks only that a definition dominate its uses, but a region hides its values. Such a value
//! leaves as a result of the construct. If it gets out only through a break or a continue, it also becomes
//! an argument of the block that those lead to; the writer drops such arguments again.

use super::blocks::NONE;
use super::{FunctionReader, Local, Site};
use crate::Result;
use spirula_analysis::{Dominators, Graph};
use spirula_ir::{Block, Map, Op, SideTable, Successor, Type, Value, grow_stack, limits};

/// A branch or an exit inside a construct.
#[derive(Clone, Copy)]
struct Arrival {
    target: Block,
    op: Op,
    /// `None` for an exit.
    successor: Option<u32>,
    from: Site,
}

#[derive(Default)]
pub struct Escapes {
    /// A placeholder, the offset of the definition that it stands for, and where it is used.
    uses: Vec<(Value, usize, Site)>,
    arrivals: Vec<Arrival>,
}

impl Escapes {
    pub(super) fn clear(&mut self) {
        self.uses.clear();
        self.arrivals.clear();
    }

    pub(super) fn note_use(&mut self, placeholder: Value, definition: usize, place: Site) {
        self.uses.push((placeholder, definition, place));
    }

    #[inline]
    pub(super) fn note_edge(&mut self, target: Block, op: Op, successor: Option<u32>, from: Site) {
        self.arrivals.push(Arrival { target, op, successor, from });
    }
}

/// A value and where it is defined.
#[derive(Clone, Copy)]
struct Defined(Value, Site);

/// Finds the way out for each value, and gathers what must be added. Every method gives `None` if there is none.
struct Router<'r, 'a> {
    function: &'r mut FunctionReader<'a>,
    dominators: Dominators,
    /// Indices into the arrivals, by target.
    arrivals: Graph<Block, u32>,
    /// What stands for a value after a construct, and as an argument of a block.
    results: Map<(u32, Value), Value>,
    arguments: Map<(Block, Value), Value>,
    /// The construct, its new result as a placeholder, and what it yields for that.
    added_results: Vec<(u32, Value, Value)>,
    /// The arrival, and what it passes.
    added_operands: Vec<(u32, Value)>,
    /// The block, and its new argument as a placeholder.
    added_arguments: Vec<(Block, Value)>,
    allowance: usize,
}

impl Router<'_, '_> {
    fn placeholder_like(&mut self, value: Value) -> Option<Value> {
        self.allowance = self.allowance.checked_sub(1)?;
        Some(self.function.body.placeholder(self.function.body.type_of(value)))
    }

    /// The value that stands for a definition at a place.
    fn at(&mut self, defined: Defined, place: Site) -> Option<Value> {
        let plan = &self.function.plan;
        if plan.encloses(defined.1.construct, place.construct) {
            return Some(defined.0);
        }
        let depth = plan.constructs[defined.1.construct as usize].depth;
        let mut shared = plan.ancestor_at(place.construct, depth);
        let mut outermost = plan.ancestor_at(defined.1.construct, plan.constructs[shared as usize].depth + 1);
        while plan.constructs[outermost as usize].parent != shared {
            let (around, here) = (plan.constructs[outermost as usize], plan.constructs[shared as usize]);
            if around.depth > here.depth { outermost = around.parent } else { shared = here.parent }
        }
        self.past(defined, outermost, place.block)
    }

    /// The value at a block that follows `left`, a construct that holds the definition, in the same region.
    fn past(&mut self, defined: Defined, left: u32, block: u32) -> Option<Value> {
        let construct = self.function.plan.constructs[left as usize];
        let around = self.function.plan.constructs[construct.parent as usize];
        let is_on_the_way =
            |stop: u32| self.dominators.dominates(defined.1.block, stop) && self.dominators.dominates(stop, block);
        if is_on_the_way(construct.merge) {
            return grow_stack(|| self.result(defined, left));
        }
        if around.continue_target != NONE
            && around.continue_target != around.header
            && is_on_the_way(around.continue_target)
        {
            return self.argument(defined, self.function.layout.starts[around.continue_target as usize]?);
        }
        None
    }

    fn result(&mut self, defined: Defined, construct: u32) -> Option<Value> {
        if let Some(&known) = self.results.get(&(construct, defined.0)) {
            return Some(known);
        }
        let plan = &self.function.plan;
        let own = plan.constructs[construct as usize];
        let yielded = if defined.1.construct == construct {
            defined.0
        } else {
            let inner = plan.ancestor_at(defined.1.construct, own.depth + 1);
            let merge = self.function.layout.built[construct as usize].merge;
            self.past(defined, inner, own.merge).or_else(|| self.argument(defined, merge))?
        };
        let result = self.placeholder_like(defined.0)?;
        self.results.insert((construct, defined.0), result);
        self.added_results.push((construct, result, yielded));
        Some(result)
    }

    fn argument(&mut self, defined: Defined, block: Block) -> Option<Value> {
        if let Some(&known) = self.arguments.get(&(block, defined.0)) {
            return Some(known);
        }
        let argument = self.placeholder_like(defined.0)?;
        let mut passed = Vec::new();
        for position in 0..self.arrivals.successors(block).len() {
            let arrival = self.arrivals.successors(block)[position];
            let from = self.function.escapes.arrivals[arrival as usize].from;
            self.allowance = self.allowance.checked_sub(1)?;
            // An edge that is never taken passes the argument itself, which adds no value to the phi.
            let is_taken = self.dominators.is_reachable(from.block);
            passed.push((arrival, if is_taken { grow_stack(|| self.at(defined, from))? } else { argument }));
        }
        self.arguments.insert((block, defined.0), argument);
        self.added_arguments.push((block, argument));
        self.added_operands.extend(passed);
        Some(argument)
    }

    /// Adds the results, arguments and operands, and notes in `replaced` what each placeholder has become.
    fn apply(mut self, replaced: &mut Vec<(Value, Value)>) {
        let FunctionReader { body, layout, escapes, .. } = self.function;
        self.added_arguments.sort_by_key(|&(block, _)| block);
        for &(block, placeholder) in &self.added_arguments {
            replaced.push((placeholder, body.add_argument(block, body.type_of(placeholder))));
        }
        self.added_results.sort_by_key(|&(construct, ..)| construct);
        for added in self.added_results.chunk_by(|a, b| a.0 == b.0) {
            let built = layout.built[added[0].0 as usize];
            let Some((op, merge)) = built.op.zip(body.last_op(built.merge)) else { continue };
            let old: Vec<Value> = body.results(op).chain(added.iter().map(|&(_, result, _)| result)).collect();
            body.set_results(op, &old.iter().map(|&value| body.type_of(value)).collect::<Vec<Type>>());
            replaced.extend(old.into_iter().zip(body.results(op)));
            let yielded: Vec<Value> =
                body.operands(merge).iter().copied().chain(added.iter().map(|&(.., value)| value)).collect();
            body.set_operands(merge, &yielded);
        }
        // The arrivals of one op are consecutive.
        self.added_operands.sort_by_key(|&(arrival, _)| arrival);
        let arrival = |added: &(u32, Value)| escapes.arrivals[added.0 as usize];
        for added in self.added_operands.chunk_by(|a, b| arrival(a).op == arrival(b).op) {
            let op = arrival(&added[0]).op;
            let mut added = added.iter().peekable();
            let mut take = |successor: Option<u32>, operands: &mut Vec<Value>| {
                operands.extend(std::iter::from_fn(|| {
                    added.next_if(|next| arrival(next).successor == successor).map(|next| next.1)
                }));
            };
            let (mut operands, mut successors) = (body.own_operands(op).to_vec(), Vec::new());
            take(None, &mut operands);
            for ((block, arguments), position) in body.edges(op).zip(0..) {
                let before = operands.len();
                operands.extend_from_slice(arguments);
                take(Some(position), &mut operands);
                successors.push(Successor { block, argument_count: (operands.len() - before) as u32 });
            }
            body.set_operands(op, &operands);
            body.set_successors(op, &successors);
        }
    }
}

impl FunctionReader<'_> {
    fn defined_at(&mut self, offset: usize) -> Result<Defined> {
        let slot = &mut self.locals[(offset - self.routine.start) / 3];
        if let Local::Void(op, place) = *slot {
            self.body.set_results(op, &[Type::VOID]);
            *slot = self.body.result(op).map_or(Local::Pending, |value| Local::Value(value, place));
        }
        match *slot {
            Local::Value(value, place) => Ok(Defined(value, place)),
            _ => Err(self
                .reader
                .index
                .at(offset)
                .error("it is debug information that is left out, and something uses it")),
        }
    }

    /// Replaces every placeholder. False if one has no way out of its construct.
    pub(super) fn resolve_escapes(&mut self) -> Result<bool> {
        let (mut replaced, mut escaping) = (Vec::new(), Vec::new());
        for (placeholder, offset, place) in std::mem::take(&mut self.escapes.uses) {
            let defined = self.defined_at(offset)?;
            match self.plan.encloses(defined.1.construct, place.construct) {
                true => replaced.push((placeholder, defined.0)),
                false => escaping.push((placeholder, defined, place)),
            }
        }
        if !escaping.is_empty() {
            let blocks = 0..self.cfg.blocks.len() as u32;
            let edges: Vec<_> =
                blocks.flat_map(|from| self.cfg.successors(from).iter().map(move |&to| (from, to))).collect();
            let targets = self.escapes.arrivals.iter().map(|arrival| arrival.target);
            let mut router = Router {
                dominators: Dominators::new(self.cfg.blocks.len(), &edges),
                arrivals: Graph::new(self.body.block_count(), targets.zip(0..)),
                results: Map::default(),
                arguments: Map::default(),
                added_results: Vec::new(),
                added_operands: Vec::new(),
                added_arguments: Vec::new(),
                allowance: 4 * (self.routine.end - self.routine.start) + limits::BRANCH_ARGUMENTS / 16,
                function: self,
            };
            for (placeholder, defined, place) in escaping {
                let Some(value) = router.at(defined, place) else { return Ok(false) };
                replaced.push((placeholder, value));
            }
            router.apply(&mut replaced);
        }
        if !replaced.is_empty() {
            let mut table = SideTable::sized(self.body.value_count(), None);
            replaced.into_iter().for_each(|(old, new)| table[old] = Some(new));
            self.body.map_operands(|value| {
                std::iter::successors(Some(value), |&value| table[value]).last().unwrap_or(value)
            });
        }
        Ok(true)
    }
}
