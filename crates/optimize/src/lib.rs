//! The optimizer: `-O`, `-Os`, and each of their steps as a pass of its own. `docs/optimizing.md` describes them.
//!
//! A module's functions are taken to a form that is easy to change (see `function`), inlined into each other, and then
//! improved one by one, in rounds of the steps that `steps` lists. Last, what the module no longer uses is erased.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod dead_code;
mod debug;
mod facts;
mod flow;
mod fold;
mod function;
mod globals;
mod inline;
mod memory;
mod number_values;
mod program;
mod statistics;
mod steps;

use spirula_passes::{Pass, Registration, Target};
use steps::{Plan, Step};

fn pass(plan: Plan) -> Result<Box<dyn Pass>, String> {
    Ok(Box::new(move |target: &mut Target| plan.run(target)))
}

macro_rules! step {
    ($step:ident, $summary:literal) => {
        Registration { name: Step::$step.name(), summary: $summary, create: |_| pass(Plan::Only(Step::$step)) }
    };
}

pub const PASSES: &[Registration] = &[
    Registration { name: "O", summary: "Optimize for speed; also written -O", create: |_| pass(Plan::Speed) },
    Registration { name: "Os", summary: "Optimize for size; also written -Os", create: |_| pass(Plan::Size) },
    step!(Inline, "Inline calls, those with early returns too"),
    step!(Localize, "Move private variables into the entry points that use them"),
    step!(Scalarize, "Split structs and arrays, and turn variables into values"),
    step!(Fold, "Fold constants, and simplify arithmetic and vectors"),
    step!(NumberValues, "Share equal ops and loads, and erase overwritten stores"),
    step!(Propagate, "Find the values that stay constant around loops"),
    step!(SimplifyFlow, "Take constant branches, and merge blocks"),
    step!(Selects, "Turn small selections into selects"),
    step!(Hoist, "Move out of loops what does not change in them"),
    step!(Unroll, "Unroll the loops that ask for it or shrink by it"),
    step!(DeadCode, "Erase the code that has no effect"),
    step!(DeadMembers, "Erase the members of uniform blocks that nothing reads"),
    step!(DeadGlobals, "Erase unused functions, variables and constants"),
];
