//! `spirula export`: text to a binary.

use super::rules::Checking;
use crate::io::batch::{Conversion, Files};
use crate::io::output::Output;
use crate::report::{Result, Shown};
use spirula::{Input, Module};
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    checking: Checking,
}

impl Args {
    pub fn plain(input: PathBuf, output: Option<PathBuf>) -> Self {
        Self { files: Files::one(input, output), checking: Checking::default() }
    }
}

fn convert(input: &Input, output: Option<&Path>, checking: &Checking) -> Result<Module> {
    let module = Module::parse(input, &Default::default()).shown_in(input)?;
    checking.check(&module, true).shown_in(input)?;
    let words = module.to_words(&Default::default()).shown_in(input)?;
    let mut output = Output::open(output)?;
    output.write_binary(&words)?;
    output.commit().map(|()| module)
}

pub fn run(args: &Args) -> Result {
    Conversion { extensions: ["mlir", "spv"], convert: &|input, output| convert(input, output, &args.checking) }
        .run(&args.files)
}
