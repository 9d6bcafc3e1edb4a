//! `spirula diff`: what differs in meaning between two modules.

use crate::io::{input, output::Output};
use crate::report::{self, Failure, Result, Shown};
use spirula::messages::printable;
use spirula::{DecodeOptions, DiffOptions, Module};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if the modules are the same, 1 if they differ, and 2 on trouble.")]
pub struct Args {
    /// The old module, as a binary or as text
    old: PathBuf,
    /// The new one
    new: PathBuf,
    /// Ignore names, source text, source lines and debug instructions
    #[arg(long)]
    ignore_debug: bool,
    /// How many lines to show around each change
    #[arg(short = 'U', long, value_name = "N", default_value_t = 3)]
    unified: u16,
}

fn differs(args: &Args) -> Result<bool> {
    if args.old == *"-" && args.new == *"-" {
        return Err(Failure::Message("only one of the modules can be standard input".into()));
    }
    let (old, new) = (input::open(&args.old)?, input::open(&args.new)?);
    let (mut reading, mut options) = (DecodeOptions::default(), DiffOptions::default());
    (reading.debug_info, options.ignore_debug, options.context_lines) =
        (!args.ignore_debug, args.ignore_debug, args.unified);
    let read = |input| Module::read(input, &reading).shown_in(input);
    let Some(hunks) = read(&old)?.diff(&read(&new)?, &options)? else { return Ok(false) };
    Output::save(None, format!("--- {}\n+++ {}\n{hunks}", printable(old.name()), printable(new.name())).as_bytes())?;
    Ok(true)
}

pub fn run(args: &Args) -> Result {
    match differs(args) {
        Ok(false) => Ok(()),
        Ok(true) => Err(Failure::Reported),
        Err(trouble) => {
            report::exit_code(Err(trouble));
            // 1 is taken: it means that the modules differ.
            std::process::exit(2)
        }
    }
}
