//! `spirula view`: a module as a page, or its graphs for Graphviz.

use crate::io::{input, output::Output};
use crate::report::{Failure, Result, quoted};
use spirula::messages::printable;
use std::path::PathBuf;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Html,
    Dot,
}

#[derive(clap::Args)]
pub struct Args {
    /// The module, as a binary or as text
    input: PathBuf,
    /// A page that needs no other file, or the graphs alone for Graphviz
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let input = input::open(&args.input)?;
    let view = input::compiled(input::read(&input)?, &input)?.view().map_err(|fault| {
        Failure::Message(format!("cannot show {}: {}", quoted(input.name()), printable(fault.message())))
    })?;
    let file_name = args.input.file_name().filter(|&name| name != "-");
    let title = file_name.map_or(input.name().into(), |name| name.to_string_lossy());
    let mut output = Output::open(args.output.as_deref())?;
    match args.format {
        Format::Html => output.write_displayed(view.html(&title))?,
        Format::Dot => output.write(view.dot().as_bytes())?,
    }
    output.commit()
}
