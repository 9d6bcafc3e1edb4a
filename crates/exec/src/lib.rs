//! Runs compute shaders and OpenCL kernels, and finds their faults.
//!
//! [`run`] takes four steps. `lower` turns an entry point into the lane IR of `lanes`. `data` checks the caller's
//! buffers, images and values against it. `embedded` runs it on all cores, and `check` may watch it do so.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

mod check;
mod data;
mod embedded;
mod lanes;
mod lower;
mod request;

pub use check::{Finding, FindingKind};
pub use lanes::{Addressing, Key, Sampler};
pub use request::{Argument, Element, Engine, Number, Progress, Request, Resource};

use spirula_ir::{Diagnostic, Module, Origin};
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

fn failure(message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::new(Origin::NONE, message)
}

/// What a run has to tell, beside what it leaves in its resources.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Of the fastest repetition.
    pub time: Duration,
    pub printed: Vec<u8>,
    pub findings: Vec<Finding>,
}

/// Runs an entry point of a module that verifies. The module is cut down to it, and keeps only its debug information.
pub fn run(module: &mut Module, request: &mut Request) -> Result<Outcome> {
    if request.engine == Engine::Clang {
        return Err(failure("the clang engine cannot run this kernel"));
    }
    let values: Vec<_> = request.spec_constants.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
    let mut target = spirula_passes::frozen_module(module, &values)?;
    let mut kernel = lower::lower(&mut target, request)?;
    let (mut bound, repeat, checks) =
        (data::bind(&mut kernel.program, request)?, request.repeat.max(1), request.checks);
    let plan = embedded::Plan::new(&kernel.program, &bound.objects, &mut bound.owned, kernel.groups, request)?;
    let mut outcome = Outcome { time: Duration::MAX, ..Outcome::default() };
    for _ in 0..repeat {
        let start = std::time::Instant::now();
        let mut checker = checks.then(|| check::Checker::new(&plan));
        outcome.printed.extend(plan.dispatch(checker.as_mut().map(|checker| checker as _))?);
        outcome.time = outcome.time.min(start.elapsed());
        if let Some(checker) = checker.filter(|_| outcome.findings.is_empty()) {
            outcome.findings = checker.finish(target.context, target.body);
        }
    }
    Ok(outcome)
}
