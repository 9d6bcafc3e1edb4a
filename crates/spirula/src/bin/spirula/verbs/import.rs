//! `spirula import`: a binary to lossless text.

use crate::io::batch::{Conversion, Files};
use crate::io::output::Output;
use crate::report::{Result, Shown};
use spirula::{DecodeOptions, Input, Module, PrintOptions};
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Print shorter text: each type once, as an alias that is named after it, and each constant once per function
    #[arg(long)]
    aliases: bool,
}

impl Args {
    pub fn plain(input: PathBuf, output: Option<PathBuf>) -> Self {
        Self { files: Files::one(input, output), aliases: false }
    }
}

fn convert(input: &Input, output: Option<&Path>, printing: &PrintOptions) -> Result<Module> {
    let mut decoding = DecodeOptions::default();
    decoding.share_constants = printing.aliases;
    let module = Module::decode(input, &decoding).shown_in(input)?;
    let mut output = Output::open(output)?;
    output.write_text(&module, printing)?;
    output.commit().map(|()| module)
}

pub fn run(args: &Args) -> Result {
    let mut printing = PrintOptions::default();
    printing.aliases = args.aliases;
    let convert = move |input: &Input, output: Option<&Path>| convert(input, output, &printing);
    Conversion { extensions: ["spv", "mlir"], convert: &convert }.run(&args.files)
}
