//! `spirula link`: several modules to one.

use crate::input::Input;
use crate::output::{self, Output};
use crate::report::{Blame, Failure, Result};
use spirula_ir::{Diagnostic, Origin};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The modules, as binaries or as text
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The file to write: a binary if its name ends in .spv, else text [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the exports, and allow imports that no input exports
    #[arg(long)]
    library: bool,
}

pub fn run(args: &Args) -> Result {
    let inputs: Vec<_> = args.inputs.iter().map(|path| Input::open(path)).collect::<Result<_>>()?;
    let modules = inputs.iter().map(|input| Ok((&*input.name, input.reporting(Blame::Input, input.read_valid())?)));
    let options = spirula_passes::LinkOptions { library: args.library };
    let fail = |errors: Vec<String>| {
        Failure::Faults(errors.into_iter().map(|error| (*Diagnostic::new(Origin::NONE, error)).into()).collect())
    };
    let linked = spirula_passes::link(modules.collect::<Result<_>>()?, options).map_err(fail)?;
    let invalid = |fault: &Diagnostic| {
        Failure::Message(format!("in the linked module: {}", spirula_inspect::printable(&fault.message)))
    };
    if let Some(first) = spirula::internal::verify(&linked, false).first() {
        return Err(invalid(first));
    }
    let mut output = Output::open(args.output.as_deref())?;
    match args.output.as_deref().is_some_and(output::is_named_as_binary) {
        true => output
            .write_binary(&spirula::internal::encode(&linked, &Default::default()).map_err(|fault| invalid(&fault))?)?,
        false => output.write_text(&linked, &Default::default())?,
    }
    output.commit()
}
