//! The steps of the optimizer, and the order in which `-O` and `-Os` take them.

use crate::facts::Facts;
use crate::flow::{self, hoist, phis, propagate, selects, unroll};
use crate::function::Function;
use crate::globals::{members, unused};
use crate::memory::{copies, dead_stores, localize, scalarize};
use crate::program::Program;
use crate::statistics::Statistics;
use crate::{dead_code, debug, inline, number_values};
use spirula_ir::{Body, Dialect, Traits, builtin, grow_stack};
use spirula_passes::{Outcome, Target};

/// One step can open the way for another, so they are repeated. Few functions need more than three rounds.
const ROUNDS: usize = 8;
/// How many ops unrolling may add to a function, beyond a multiple of its size.
const UNROLLING_OPS: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Inline,
    Localize,
    Scalarize,
    Fold,
    NumberValues,
    Propagate,
    SimplifyFlow,
    Selects,
    Hoist,
    Unroll,
    DeadCode,
    DeadMembers,
    DeadGlobals,
}

impl Step {
    /// Its flag.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Inline => "spirv-inline",
            Self::Localize => "spirv-localize-private",
            Self::Scalarize => "spirv-scalarize",
            Self::Fold => "spirv-fold",
            Self::NumberValues => "spirv-number-values",
            Self::Propagate => "spirv-propagate-constants",
            Self::SimplifyFlow => "spirv-simplify-flow",
            Self::Selects => "spirv-branches-to-selects",
            Self::Hoist => "spirv-hoist-invariants",
            Self::Unroll => "spirv-unroll",
            Self::DeadCode => "spirv-dead-code",
            Self::DeadMembers => "spirv-dead-members",
            Self::DeadGlobals => "spirv-dead-globals",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Speed,
    Size,
    Only(Step),
}

impl Plan {
    fn has(self, step: Step) -> bool {
        match self {
            Self::Speed => step != Step::DeadMembers,
            Self::Size => true,
            Self::Only(only) => step == only || (only, step) == (Step::Inline, Step::DeadGlobals),
        }
    }

    pub fn run(self, target: &mut Target) -> Outcome {
        if !target.kind.is(Traits::SYMBOL_TABLE) {
            return Err(target.error("the optimizer runs on a module"));
        }
        let is_foreign = |kind: spirula_ir::OpKind| kind.dialect() != Dialect::Spirv && kind != builtin::Module;
        if let Some(op) = target.body.top_ops().find(|&op| is_foreign(target.body.kind(op)))
            && !has_spirv(target.body)
        {
            let message = format!(
                "the optimizer works on SPIR-V, and this is {}; use 'spirula compile -O'",
                target.body.op_name(target.context, op)
            );
            return Err(spirula_ir::Diagnostic::new(target.body.origin(op), message));
        }
        self.on_tables(target)
    }

    fn on_tables(self, target: &mut Target) -> Outcome {
        target.for_each_child(|kind| kind.is(Traits::SYMBOL_TABLE), |inner| grow_stack(|| self.on_tables(inner)))?;
        if target.body.top_ops().any(|op| !target.body.kind(op).is(Traits::SYMBOL_TABLE)) {
            self.on_module(target);
        }
        Ok(())
    }

    fn on_module(self, target: &mut Target) {
        let facts = Facts::new(target.around, &target.attrs, target.body);
        let (module, mut statistics) = (&mut *target.body, Statistics::new(target.around.wants_statistics));
        // Nothing outside a spirv.module says which symbols are needed.
        let has = |step: Step| self.has(step) && (target.kind == spirula_ir::op::Module || step != Step::DeadGlobals);
        let mut program = Program::open(&facts, module);
        if has(Step::Inline) {
            let mut within = statistics.fork();
            statistics.measure(Step::Inline.name(), &mut program, Program::size, |program| {
                inline::run(program, module, self == Self::Size, &mut |callee| {
                    within.join(self.on_function(callee, &within))
                });
                has(Step::DeadGlobals).then(|| program.drop_uncalled())
            });
            statistics.join_within(Step::Inline.name(), within);
        }
        if has(Step::Localize) {
            statistics.measure(Step::Localize.name(), &mut program, Program::size, |program| {
                let (mut functions, pinned) = program.functions_mut();
                localize::run(module, &mut functions, pinned);
            });
        }
        let of_functions = program.for_each(|function| self.on_function(function, &statistics));
        of_functions.into_iter().for_each(|own| statistics.join(own));
        if has(Step::DeadMembers) {
            statistics.measure(Step::DeadMembers.name(), &mut program, Program::size, |program| {
                members::run(program, module)
            });
        }
        program.close(module);
        if has(Step::DeadGlobals) {
            statistics.measure(Step::DeadGlobals.name(), module, Body::total_ops, |module| {
                unused::run(facts.context, module)
            });
        }
        target.messages.extend(statistics.into_messages());
    }

    fn on_function(self, function: &mut Function, outer: &Statistics) -> Statistics {
        let mut statistics = outer.fork();
        let mut step = |step: Step, function: &mut Function, work: &mut dyn FnMut(&mut Function) -> bool| {
            // The other steps rely on the order in which this one leaves the blocks.
            (self.has(step) || step == Step::SimplifyFlow)
                && statistics.measure(step.name(), function, Function::size, work)
        };
        let mut simplify_flow = |function: &mut Function| flow::tidy(function) | phis::run(function);
        let options = number_values::Options { folds: self.has(Step::Fold), shares: self.has(Step::NumberValues) };
        let mut budget =
            unroll::Budget { ops: UNROLLING_OPS + 4 * function.body.op_count(), obeys_requests: self != Self::Size };
        step(Step::SimplifyFlow, function, &mut flow::tidy);
        step(Step::Scalarize, function, &mut scalarize::run);
        for round in 0..ROUNDS {
            step(Step::SimplifyFlow, function, &mut phis::run);
            step(if options.shares { Step::NumberValues } else { Step::Fold }, function, &mut |function| {
                number_values::run(function, options);
                options.shares && dead_stores::run(function)
            });
            let mut changed = step(Step::SimplifyFlow, function, &mut simplify_flow);
            changed |= step(Step::DeadCode, function, &mut dead_code::run)
                && step(Step::SimplifyFlow, function, &mut flow::tidy);
            changed |=
                step(Step::Scalarize, function, &mut |function| scalarize::run(function) | copies::run(function));
            changed |= step(Step::Selects, function, &mut selects::run);
            changed |= step(Step::Unroll, function, &mut |function| unroll::run(function, &mut budget));
            changed |= round == 0 && step(Step::Propagate, function, &mut propagate::run);
            changed |= step(Step::Hoist, function, &mut hoist::run);
            if !changed {
                break;
            }
            step(Step::SimplifyFlow, function, &mut flow::tidy);
        }
        if self.has(Step::DeadCode) && function.facts.is_described {
            debug::drop_idle_positions(function);
        }
        statistics
    }
}

fn has_spirv(module: &Body) -> bool {
    module.top_ops().any(|op| {
        let inside = module.nested(op).filter(|_| module.kind(op).is(Traits::SYMBOL_TABLE));
        module.kind(op).dialect() == Dialect::Spirv || inside.is_some_and(|inner| grow_stack(|| has_spirv(inner)))
    })
}
