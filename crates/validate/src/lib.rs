//! Holds a binary to the SPIR-V specification's logical layout and validation rules, and to those of the ARM
//! graph, ARM tensor and replicated-composite extensions.
//!
//! MLIR's verifier checks none of these, and the IR cannot even show some, so this works on the words. It leaves to
//! the reader and the verifier what they check. A rule that `spirv-val` does not enforce is left out, since
//! modules in use break it.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

mod constants;
mod contents;
mod control_flow;
mod decorations;
mod entry_points;
mod graphs;
mod ids;
mod layout;
mod limits;
mod memory;
mod pointers;
mod structure;
mod tensors;
mod types;
mod uses;
mod validator;

use spirula_decode::Error;
use spirula_decode::index::Index;
use validator::Validator;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Accept a module without an entry point, as one that is still being written.
    pub is_unfinished: bool,
}

/// The rules that a binary breaks, in the order of its instructions. An instruction gives one error at most.
pub fn validate(words: &[u32], options: Options) -> Vec<Error> {
    let index = match Index::new(words) {
        Ok(index) => index,
        Err(error) => return vec![*error],
    };
    let validator = match Validator::new(&index) {
        Ok(validator) => validator,
        Err(error) => return vec![*error],
    };
    validator.check_layout();
    for inst in validator.instructions() {
        validator.check_ids(inst);
        validator.check_type(inst);
        validator.check_constant(inst);
        validator.check_memory(inst);
        validator.check_tensor(inst);
    }
    validator.check_types_differ();
    validator.check_pointers();
    validator.check_uses();
    validator.check_limits();
    validator.check_decorations();
    validator.check_entry_points(options);
    validator.check_control_flow();
    validator.check_graphs();
    validator.into_errors()
}
