//! `spirula info`: reflection.

use crate::io::{input, output::Output};
use crate::report::{Format, Result, Shown};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The module, as a binary or as text
    input: PathBuf,
    /// Tables, or JSON
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let input = input::open(&args.input)?;
    let info = input::compiled(input::read(&input)?, &input)?.info().shown_in(&input)?;
    let text = match args.format {
        Format::Text => info.to_string(),
        Format::Json => info.to_json() + "\n",
    };
    Output::save(args.output.as_deref(), text.as_bytes())
}
