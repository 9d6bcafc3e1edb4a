//! Comparing what two modules compute, as `spirula diff --run` does.

use crate::{Error, ErrorKind, Module};
use spirula_exec::compare::{self, Outcome};
use std::ops::Range;

/// How to compare two modules by running them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Floats may differ by this much, times the larger of 1 and the first module's value. The default is 0.0001.
    pub tolerance: f64,
    /// Each seed gives one set of inputs. The default is `0..16`.
    pub seeds: Range<u64>,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self { tolerance: 1e-4, seeds: 0..16 }
    }
}

/// What the runs of one entry point have shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The entry point's name.
    pub entry: String,
    /// Its execution model, as SPIR-V names it.
    pub stage: String,
    /// On how many seeds both modules ended and agreed. It is 0 if they differ, and for a stage that cannot be run.
    pub agreed: u64,
    /// The first value that differs, with the seed that shows it.
    pub difference: Option<String>,
}

/// Why two modules cannot be compared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompareError {
    /// Its position is one in the module that it is about.
    pub error: Error,
    /// Whether it is about the second module.
    pub is_about_other: bool,
}

impl From<CompareError> for Error {
    fn from(trouble: CompareError) -> Self {
        trouble.error
    }
}

impl Module {
    /// Runs each compute, vertex and fragment entry point of this module and another on the same made-up inputs, and
    /// compares what they write. It is an error if they cannot be run.
    pub fn compare_runs(&self, other: &Self, options: &CompareOptions) -> Result<Vec<Comparison>, CompareError> {
        self.verify().map_err(|error| CompareError { error, is_about_other: false })?;
        other.verify().map_err(|error| CompareError { error, is_about_other: true })?;
        let options = compare::Options { tolerance: options.tolerance, seeds: options.seeds.clone() };
        let verdicts =
            compare::compare([&self.ir, &other.ir], &options).map_err(|(is_about_other, fault)| CompareError {
                error: if is_about_other { other } else { self }.error(ErrorKind::Run, *fault),
                is_about_other,
            })?;
        let describe = |verdict: compare::Verdict| {
            let (agreed, difference) = match verdict.outcome {
                Outcome::Same(seeds) => (seeds, None),
                Outcome::Different(how) => (0, Some(how)),
                Outcome::Skipped => (0, None),
            };
            Comparison { entry: verdict.name, stage: verdict.stage, agreed, difference }
        };
        Ok(verdicts.into_iter().map(describe).collect())
    }
}
