//! `spirula link`: several modules to one.

use crate::input::Input;
use crate::output::Output;
use crate::report::{self, Blame, Failure, Result};
use spirula_ir::Module;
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

pub fn read(input: &Input) -> Result<Module> {
    let module =
        if input.is_binary() { input.decode(&Default::default())? } else { input.parse(&Default::default())? };
    report::verify(&module).map(|()| module)
}

pub fn run(args: &Args) -> Result {
    let inputs: Vec<_> = args.inputs.iter().map(|path| Input::open(path)).collect::<Result<_>>()?;
    let modules = inputs.iter().map(|input| Ok((&*input.name, input.reporting(Blame::Input, read(input))?)));
    let options = spirula_passes::LinkOptions { library: args.library };
    let fail = |errors: Vec<String>| Failure::Message(errors.join("\nerror: "));
    let linked = spirula_passes::link(modules.collect::<Result<_>>()?, options).map_err(fail)?;
    let invalid = |fault: &spirula_ir::Diagnostic| Failure::Message(format!("in the linked module: {fault}"));
    if let Some(first) = spirula::internal::verify(&linked, false).first() {
        return Err(invalid(first));
    }
    let mut output = Output::open(args.output.as_deref())?;
    match args.output.as_ref().is_some_and(|path| path.extension().is_some_and(|end| end == "spv")) {
        true => output
            .write_binary(&spirula::internal::encode(&linked, &Default::default()).map_err(|fault| invalid(&fault))?)?,
        false => output.write_text(&linked, &Default::default())?,
    }
    output.commit()
}
