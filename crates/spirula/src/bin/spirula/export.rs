//! `spirula export`: text to a binary.

use crate::input::Input;
use crate::output::Output;
use crate::report::{self, Blame, Failure, Result};
use spirula_ir::Module;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The MLIR text; - is standard input
    input: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The binary of a module that has been verified.
pub fn encode(module: &Module, options: &spirula_encode::Options) -> Result<Vec<u32>> {
    spirula::internal::encode(module, options).map_err(|fault| Failure::in_module(&module.context, [*fault]))
}

fn convert(input: &Input) -> Result<Vec<u32>> {
    let module = input.parse(&Default::default())?;
    report::verify(&module)?;
    let words = encode(&module, &Default::default());
    crate::abandon(module);
    words
}

pub fn run(args: &Args) -> Result {
    let input = Input::open(&args.input)?;
    let words = input.reporting(Blame::Input, convert(&input))?;
    let mut output = Output::open(args.output.as_deref())?;
    output.write_binary(&words)?;
    output.commit()
}
