//! `spirula link`: several modules to one.

use super::rules::Checking;
use crate::io::input;
use crate::io::output::{self, Output};
use crate::report::{Failure, Result};
use spirula::messages::printable;
use spirula::{Error, LinkOptions, Module, PrintOptions};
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
    #[command(flatten)]
    checking: Checking,
}

pub fn run(args: &Args) -> Result {
    let inputs: Vec<_> = args.inputs.iter().map(|path| input::open(path)).collect::<Result<_>>()?;
    let (mut linking, mut printing) = (LinkOptions::default(), PrintOptions::default());
    (linking.library, printing.locations) = (args.library, false);
    let linked = Module::link(inputs.iter().map(input::read_valid).collect::<Result<_>>()?, &linking)?;
    let unwritable = |faults: Error| {
        let lines: Vec<_> =
            faults.all().map(|it| format!("in the linked module: {}", printable(it.message()))).collect();
        Failure::Message(lines.join("\nerror: "))
    };
    let is_binary = args.output.as_deref().is_some_and(output::is_named_as_binary);
    args.checking.check(&linked, is_binary).map_err(unwritable)?;
    let mut output = Output::open(args.output.as_deref())?;
    match is_binary {
        true => output.write_binary(&linked.to_words(&Default::default()).map_err(unwritable)?)?,
        false => output.write_text(&linked, &printing)?,
    }
    output.commit()
}
