//! Finds the block arguments that are constant because of the branches that they themselves decide.
//!
//! Folding cannot see that `x` stays 1 in `x = 1; loop { if (x != 1) x = 2; }`. This step starts from the hope that no
//! edge is taken and every value is constant, and gives up only what it must.

use super::prune::taken_edge;
use crate::fold::constants;
use crate::function::Function;
use smallvec::SmallVec;
use spirula_analysis::constants::Constant;
use spirula_ir::{Block, Op, SideTable, Value, op};

/// Each sweep carries what is known once around the loops. Without an answer after so many, nothing is changed.
const SWEEPS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    Unseen,
    Constant(Constant),
    Varying,
}

struct Propagation<'f, 'a> {
    function: &'f Function<'a>,
    arguments: SideTable<Value, Knowledge>,
    results: SideTable<Value, Option<Constant>>,
    is_reached: SideTable<Block, bool>,
    /// Whether this sweep has passed the start of each block.
    is_passed: SideTable<Block, bool>,
    must_repeat: bool,
}

pub fn run(function: &mut Function) -> bool {
    if function.is_rigid || !function.has_branches() {
        return false;
    }
    let ops = function.ops();
    let passes_constant = |&op: &Op| {
        let is_loop_entry = || function.body.parent(op).is_some_and(|parent| function.body.kind(parent) == op::Loop);
        function.body.kind(op) == op::Branch
            && is_loop_entry()
            && function.body.operands(op).iter().any(|&passed| function.is_defined_by(passed, op::Constant))
    };
    let Some(arguments) = ops.iter().any(passes_constant).then(|| solve(function, &ops)).flatten() else {
        return false;
    };
    let constant = |(argument, knowledge): (Value, &Knowledge)| match *knowledge {
        Knowledge::Constant(constant) if !function.is_pinned_argument(argument) => Some((argument, constant)),
        _ => None,
    };
    let found: Vec<_> = arguments.iter().filter_map(constant).collect();
    for &(argument, constant) in &found {
        let constant = function.make_constant(constant);
        function.replace(argument, constant);
    }
    function.commit();
    !found.is_empty()
}

fn solve(function: &Function, ops: &[Op]) -> Option<SideTable<Value, Knowledge>> {
    let mut state = Propagation {
        function,
        arguments: SideTable::new(Knowledge::Unseen),
        results: SideTable::sized(function.body.value_count(), None),
        is_reached: SideTable::new(false),
        is_passed: SideTable::new(false),
        must_repeat: false,
    };
    state.is_reached[function.entry()] = true;
    for _ in 0..SWEEPS {
        state.is_passed.reset(function.body.block_count());
        ops.iter().for_each(|&op| state.visit(op));
        if !std::mem::take(&mut state.must_repeat) {
            return Some(state.arguments);
        }
    }
    None
}

impl Propagation<'_, '_> {
    fn constant(&self, value: Value) -> Option<Constant> {
        match self.arguments[value] {
            Knowledge::Constant(constant) => Some(constant),
            _ => self.results[value].or_else(|| self.function.constant(value)),
        }
    }

    fn visit(&mut self, op: Op) {
        let (function, body) = (self.function, &self.function.body);
        let block = body.block_of(op).expect("it was found in a block");
        self.is_passed[block] = true;
        if !self.is_reached[block] {
            return;
        }
        if let Some(region) = function.construct(op) {
            self.is_reached[body.blocks(region)[0]] = true;
        } else if let Some(result) = body.result(op) {
            let operands: Option<SmallVec<[_; 3]>> = body.operands(op).iter().map(|&it| self.constant(it)).collect();
            self.results[result] = operands.and_then(|operands| constants::evaluate(function, op, &operands));
        } else if !body.successors(op).is_empty() {
            let choice = body.own_operands(op).first().and_then(|&choice| self.constant(choice));
            let taken = choice.and_then(|it| taken_edge(function, op, function.context.int_bits(it.value)?));
            for (_, (to, passed)) in body.edges(op).enumerate().filter(|edge| taken.is_none_or(|it| it == edge.0)) {
                let mut changed = !self.is_reached.replace(to, true);
                for (&argument, &value) in body.arguments(to).iter().zip(passed) {
                    let new = match (self.arguments[argument], self.constant(value)) {
                        (Knowledge::Unseen, Some(constant)) => Knowledge::Constant(constant),
                        (Knowledge::Constant(old), Some(constant)) if old == constant => Knowledge::Constant(old),
                        _ => Knowledge::Varying,
                    };
                    changed |= self.arguments.replace(argument, new) != new;
                }
                self.must_repeat |= changed && self.is_passed[to];
            }
        }
    }
}
