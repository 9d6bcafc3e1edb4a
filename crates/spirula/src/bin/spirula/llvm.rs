//! `spirula llvm`: a module to LLVM IR.

use crate::input::Input;
use crate::output::Output;
use crate::report::{Blame, Failure, Result};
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

fn lower(input: &Input) -> Result<String> {
    let mut module = input.read_valid()?;
    spirula_llvm::to_llvm_ir(&mut module).map_err(|fault| Failure::in_module(&module.context, [*fault]))
}

pub fn run(args: &Args) -> Result {
    let input = Input::open(&args.input)?;
    let text = input.reporting(Blame::Input, lower(&input))?;
    Output::save(args.output.as_deref(), text.as_bytes())
}
