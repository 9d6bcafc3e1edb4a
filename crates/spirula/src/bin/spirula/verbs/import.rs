//! `spirula import`: a binary to lossless text.

use crate::io::batch::{Conversion, Files};
use crate::io::output::Output;
use crate::report::{Result, Shown};
use spirula::{Input, Module};
use std::path::Path;

fn convert(input: &Input, output: Option<&Path>) -> Result<Module> {
    let module = Module::decode(input, &Default::default()).shown_in(input)?;
    let mut output = Output::open(output)?;
    output.write_text(&module, &Default::default())?;
    output.commit().map(|()| module)
}

pub fn run(files: &Files) -> Result {
    Conversion { extensions: ["spv", "mlir"], convert }.run(files)
}
