//! `spirula export`: text to a binary.

use crate::io::batch::{Conversion, Files};
use crate::io::output::Output;
use crate::report::{Result, Shown};
use spirula::{Input, Module};
use std::path::Path;

fn convert(input: &Input, output: Option<&Path>) -> Result<Module> {
    let module = Module::parse(input, &Default::default()).shown_in(input)?;
    let words = module.to_words(&Default::default()).shown_in(input)?;
    let mut output = Output::open(output)?;
    output.write_binary(&words)?;
    output.commit().map(|()| module)
}

pub fn run(files: &Files) -> Result {
    Conversion { extensions: ["mlir", "spv"], convert: &convert }.run(files)
}
