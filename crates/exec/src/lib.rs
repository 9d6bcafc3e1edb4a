//! Runs compute shaders and OpenCL kernels, and finds their faults.
//!
//! [`run`] takes four steps. `lower` turns an entry point into the lane IR of `lanes`. `data` checks the caller's
//! buffers, images and values against it. `embedded` runs it on all cores. `clang` may compile parts of it,
//! or `check` may watch it run. `vulkan` takes the place of the last step on a real device. [`compare`] runs two
//! modules on made-up data, vertex and fragment shaders too.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

mod check;
mod clang;
pub mod compare;
mod data;
mod embedded;
mod lanes;
mod lower;
mod lowered;
mod request;
#[cfg(feature = "vulkan")]
mod vulkan;

pub use check::{Finding, FindingKind};
pub use lanes::{Addressing, Key, Sampler};
pub use lowered::Lowered;
pub use request::{Argument, Element, Engine, Number, Progress, Request, Resource};
#[cfg(feature = "vulkan")]
pub use vulkan::{DeviceInfo, devices};

use spirula_ir::{Context, Diagnostic, Module, Origin};
use std::borrow::Cow;
use std::time::{Duration, Instant};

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

/// Gives the specialization constants of a module their values.
pub fn freeze<'a>(module: &'a mut Module, request: &Request) -> Result<spirula_passes::Target<'a>> {
    let values: Vec<_> = request.spec_constants.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
    spirula_passes::frozen_module(module, &values)
}

/// Runs on one of [`devices`]. The module is frozen, and `binary` is the same module, valid for Vulkan 1.3.
#[cfg(feature = "vulkan")]
pub fn run_on_device(module: &mut Module, request: &mut Request, device: usize, binary: &[u32]) -> Result<Outcome> {
    if request.checks || request.engine != Engine::Auto {
        return Err(failure("the engines and the checker are for the CPU, and not for a Vulkan device"));
    }
    let mut kernel = lower::lower(&mut spirula_passes::frozen_module(module, &[])?, request)?;
    let bound = data::bind(&mut kernel.program, request)?;
    Ok(Outcome { time: vulkan::run(&kernel, &bound, request, device, binary).map_err(failure)?, ..Outcome::default() })
}

/// Runs an entry point of a module that verifies. The module is cut down to it, and keeps only its debug information.
pub fn run(module: &mut Module, request: &mut Request) -> Result<Outcome> {
    let lowered = Lowered::new(module, request)?;
    run_lowered(&module.context, &lowered, request)
}

/// Runs what was lowered for this request, or for one that it [suits](Lowered::suits).
pub fn run_lowered(context: &Context, lowered: &Lowered, request: &mut Request) -> Result<Outcome> {
    let mut program = Cow::Borrowed(&lowered.kernel.program);
    let mut bound = match request.resources.iter().any(|resource| matches!(resource.key, Key::Member(_))) {
        true => data::bind(program.to_mut(), request)?,
        false => data::bind_without_addresses(&program, request, request.members.clone())?,
    };
    let Request { repeat, checks, engine, progress, .. } = *request;
    if checks && engine == Engine::Clang {
        return Err(failure("only the embedded engine can check a kernel"));
    }
    let plan = embedded::Plan::new(&program, &bound.objects, &mut bound.owned, lowered.kernel.groups, request)?;
    if engine == Engine::Clang {
        _ = plan.compiled.set(clang::compile(&plan)?);
    }
    let (mut outcome, compiling) = (Outcome { time: Duration::MAX, ..Outcome::default() }, std::sync::Once::new());
    for _ in 0..repeat.max(1) {
        let start = Instant::now();
        // One thread compiles while the others go on. Without a clang, it goes on too.
        let on_progress = |started: u64, total: u64| {
            progress.iter().for_each(|progress| progress(started, total));
            if engine == Engine::Auto && !checks && repays_compiling(start.elapsed(), started, total) {
                compiling.call_once(|| _ = clang::compile(&plan).map(|compiled| plan.compiled.set(compiled)));
            }
        };
        let mut checker = checks.then(|| check::Checker::new(&plan));
        outcome.printed.extend(plan.dispatch(checker.as_mut().map(|checker| checker as _), &on_progress)?);
        outcome.time = outcome.time.min(start.elapsed());
        if let Some(checker) = checker.filter(|_| outcome.findings.is_empty()) {
            outcome.findings = checker.finish(context, &lowered.sources);
        }
    }
    Ok(outcome)
}

/// Whether so much work is left, at the speed so far, that a compiler's time is well spent.
fn repays_compiling(spent: Duration, started: u64, total: u64) -> bool {
    let seconds = spent.as_secs_f64();
    seconds > 0.2 && started > 0 && seconds * (total - started) as f64 / started as f64 > 2.0
}
