//! `spirula llvm`: a module to LLVM IR.

use crate::io::{input, output::Output};
use crate::report::{Result, Shown};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  spirula llvm kernel.spv -o kernel.ll")]
pub struct Args {
    /// The module, as a binary or as text; - is standard input
    input: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let input = input::open(&args.input)?;
    let text = input::read_valid(&input)?.into_llvm_ir().shown_in(&input)?;
    Output::save(args.output.as_deref(), text.as_bytes())
}
