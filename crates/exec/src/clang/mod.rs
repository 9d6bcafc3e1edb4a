//! The clang engine. It prints *stretches* of the lane IR as C with vectors, has clang compile them, and hands them to
//! the embedded engine, which calls one in place of its instructions.
//!
//! A stretch is as long as can be, whole loops included, and ends at what involves other lanes or an image. It runs 16
//! lanes at a time from its start to its end, so their values stay in the processor's registers.

mod compiler;
mod formulas;
mod source;
mod stretches;

use crate::embedded::{Compiled, Plan};
use crate::{Result, failure};

pub fn compile(plan: &Plan) -> Result<Compiled> {
    let clang = compiler::Clang::find().map_err(failure)?;
    let stretches = stretches::find(plan);
    let library = clang.load(&source::write(plan, &stretches)).map_err(failure)?;
    Compiled::new(library, stretches, plan.program.code.len()).map_err(failure)
}
