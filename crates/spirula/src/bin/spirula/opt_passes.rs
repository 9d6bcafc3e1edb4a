//! The pass flags of `opt`.

use crate::output::Output;
use crate::report::{Failure, Result};
use spirula_ir::Module;

/// The passes that a command line asks for, in order.
pub struct Pipeline;

impl Pipeline {
    /// `flags` are those that `opt` does not know itself, each as `--name` or `--name=value`.
    pub fn new(flags: &[String]) -> Result<Self> {
        match flags.first() {
            Some(flag) => Err(Failure::Message(format!("unknown flag or pass '{flag}'"))),
            None => Ok(Self),
        }
    }

    /// Runs the passes on a module that verifies.
    pub fn run(&self, _module: &mut Module, _output: &mut Output) -> Result {
        Ok(())
    }
}
