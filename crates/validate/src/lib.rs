//! Holds a binary to the rules of the SPIR-V specification and its extensions, and to those of Vulkan or OpenCL.
//!
//! The IR cannot show some faults, and a faulty module may have no IR at all, so this works on the words and needs
//! nothing else to have passed. It first gathers what rules ask about, in a `Validator`. Then each folder has its turn:
//!
//! | Folder | Checks |
//! |---|---|
//! | `form` | that instructions have their operands, stand in their section, and are declared for |
//! | `declarations` | types, constants, variables and decorations |
//! | `instructions` | the operands and results of what functions do |
//! | `flow` | blocks, dominance and structured control flow |
//! | `interfaces` | what the outside sees: entry points, built-ins, locations and the layout of blocks |
//!
//! A rule that `spirv-val` does not enforce is left out, since modules in use break it.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

#[macro_use]
mod faults;

mod contents;
mod declarations;
mod flow;
mod form;
mod instructions;
mod interfaces;
mod names;
mod numbers;
mod operands;
mod options;
mod source_lines;
mod stages;
mod tables;
mod validator;

pub use faults::Fault;
pub use options::{Api, Options, Relaxations, Target};
pub use source_lines::SourceLine;
use spirula_decode::index::Index;
use spirula_ir::grammar::opcode::{Function, FunctionEnd};
use validator::Validator;

/// The rules that a binary breaks, in the order of its instructions.
pub fn validate(words: &[u32], options: Options) -> Vec<Fault> {
    let index = match Index::new(words) {
        Ok(index) => index,
        Err(error) => return vec![(*error).into()],
    };
    let validator = match Validator::new(&index, options) {
        Ok(validator) => validator,
        Err(error) => return vec![(*error).into()],
    };
    validator.check_module_form();
    let mut function = None;
    for inst in validator.instructions() {
        match inst.opcode {
            Function => function = Some(inst),
            FunctionEnd => function = None,
            _ => {}
        }
        validator.check_form(inst);
        validator.check_declaration(inst);
        validator.check_instruction(inst, function);
    }
    validator.check_types_differ();
    validator.check_decorations();
    validator.check_pointers();
    validator.check_graphs();
    validator.check_functions();
    validator.check_interfaces();
    validator.into_faults()
}
