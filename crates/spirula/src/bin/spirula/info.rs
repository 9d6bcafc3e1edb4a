//! `spirula info`: reflection.

use crate::input::Input;
use crate::output::Output;
use crate::report::{Blame, Failure, Result};
use std::path::PathBuf;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
}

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
    let input = Input::open(&args.input)?;
    let module = input.read_reporting(&Default::default())?;
    let reflection = input.reporting(Blame::Input, spirula::internal::reflect(&module).map_err(Failure::from))?;
    let text = match args.format {
        Format::Text => reflection.to_string(),
        Format::Json => {
            serde_json::to_string_pretty(&reflection).map_err(|error| Failure::Message(error.to_string()))? + "\n"
        }
    };
    Output::save(args.output.as_deref(), text.as_bytes())
}
