//! `spirula diff`: what differs in meaning between two modules.

use crate::input::Input;
use crate::output::Output;
use crate::report::{self, Failure, Result};
use spirula::internal;
use spirula_ir::Module;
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

/// The module as it reads back from a binary, which settles what a text may say in several ways.
fn rewritten(module: &Module, debug_info: bool) -> Option<Module> {
    internal::verify(module, false).is_empty().then_some(())?;
    let words = internal::encode(module, &spirula_encode::Options { debug_info, ..Default::default() }).ok()?;
    spirula_decode::decode(
        &internal::little_endian(&words),
        &spirula_decode::Options { debug_info, ..Default::default() },
    )
    .ok()
}

fn read(input: &Input, debug_info: bool) -> Result<Module> {
    let mut module = input.read_reporting(&spirula_decode::Options { debug_info, ..Default::default() })?;
    // Writing may add a block, which reading then places: text takes two rounds to settle, and a binary has had one.
    for _ in 0..if input.is_binary() { 1 } else { 2 } {
        let Some(again) = rewritten(&module, debug_info) else { break };
        module = again;
    }
    Ok(module)
}

fn differs(args: &Args) -> Result<bool> {
    if args.old == *"-" && args.new == *"-" {
        return Err(Failure::Message("only one of the modules can be standard input".into()));
    }
    let (old, new) = (Input::open(&args.old)?, Input::open(&args.new)?);
    let modules = [read(&old, !args.ignore_debug)?, read(&new, !args.ignore_debug)?];
    let options =
        spirula_inspect::compare::Options { ignore_debug: args.ignore_debug, context_lines: args.unified.into() };
    let Some(hunks) = spirula_inspect::compare::compare(modules, options)? else { return Ok(false) };
    match Output::save(None, format!("--- {}\n+++ {}\n{hunks}", old.shown_name(), new.shown_name()).as_bytes()) {
        Ok(()) | Err(Failure::PipeClosed) => Ok(true),
        Err(failure) => Err(failure),
    }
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
