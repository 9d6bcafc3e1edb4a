//! `spirula import`: a binary to lossless text.

use crate::input::Input;
use crate::output::Output;
use crate::report::Result;
use spirula_text::{Locations, PrintOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The SPIR-V binary; - is standard input
    input: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let module = Input::open(&args.input)?.decode(&Default::default())?;
    let mut output = Output::open(args.output.as_deref())?;
    output
        .write_text(&module, &PrintOptions { locations: Locations::Explicit, lossless: true, ..Default::default() })?;
    crate::abandon(module);
    output.commit()
}
