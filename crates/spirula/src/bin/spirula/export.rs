//! `spirula export`: text to a binary.

use crate::batch::{Conversion, Files};
use crate::input::Input;
use crate::output::Output;
use crate::report::{self, Blame, Failure, Result};
use spirula_ir::Module;
use std::path::Path;

/// The binary of a module that has been verified.
pub fn encode(module: &Module, options: &spirula_encode::Options) -> Result<Vec<u32>> {
    spirula::internal::encode(module, options).map_err(|fault| Failure::in_module(&module.context, [*fault]))
}

fn to_words(input: &Input) -> Result<(Vec<u32>, Module)> {
    let module = input.parse(&Default::default())?;
    report::verify(&module)?;
    Ok((encode(&module, &Default::default())?, module))
}

fn convert(input: &Input, output: Option<&Path>) -> Result<Module> {
    let (words, module) = input.reporting(Blame::Input, to_words(input))?;
    let mut output = Output::open(output)?;
    output.write_binary(&words)?;
    output.commit().map(|()| module)
}

pub fn run(files: &Files) -> Result {
    Conversion { extensions: ["mlir", "spv"], convert }.run(files)
}
