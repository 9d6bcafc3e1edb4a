//! `spirula import`: a binary to lossless text.

use crate::batch::{Conversion, Files};
use crate::input::Input;
use crate::output::Output;
use crate::report::{Blame, Result};
use spirula_ir::Module;
use spirula_text::{Locations, PrintOptions};
use std::path::Path;

fn convert(input: &Input, output: Option<&Path>) -> Result<Module> {
    let module = input.reporting(Blame::Input, input.decode(&Default::default()))?;
    let mut output = Output::open(output)?;
    output
        .write_text(&module, &PrintOptions { locations: Locations::Explicit, lossless: true, ..Default::default() })?;
    output.commit().map(|()| module)
}

pub fn run(files: &Files) -> Result {
    Conversion { extensions: ["spv", "mlir"], convert }.run(files)
}
