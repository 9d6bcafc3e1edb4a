//! `spirula diff`: what differs in meaning between two modules.

use crate::io::{input, output::Output};
use crate::report::{self, Failure, Result, Shown};
use spirula::messages::printable;
use spirula::run::{CompareOptions, Comparison};
use spirula::{DecodeOptions, DiffOptions, Input, Module};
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
    /// Run both modules on the same made-up inputs, and compare what they write
    #[arg(long, conflicts_with_all = ["ignore_debug", "unified"])]
    run: bool,
    /// How far two floats may be apart: absolute below 1, and relative above [default: 0.0001]
    #[arg(long, requires = "run", value_parser = tolerance)]
    tolerance: Option<f64>,
    /// Run on this seed alone
    #[arg(long, requires = "run", value_name = "N", conflicts_with = "seeds")]
    seed: Option<u32>,
    /// Run on so many seeds [default: 16]
    #[arg(long, requires = "run", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    seeds: Option<u32>,
}

fn tolerance(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| *number >= 0.0).ok_or("expected a number that is not negative")
}

fn runs_differ(args: &Args, old: &Input, new: &Input) -> Result<bool> {
    let mut options = CompareOptions::default();
    options.tolerance = args.tolerance.unwrap_or(options.tolerance);
    options.seeds.end = args.seeds.map_or(options.seeds.end, u64::from);
    options.seeds = args.seed.map(u64::from).map_or(options.seeds, |seed| seed..seed + 1);
    let read = |source: &Input| input::compiled(input::read(source)?, source);
    let comparisons = match read(old)?.compare_runs(&read(new)?, &options) {
        Ok(comparisons) => comparisons,
        Err(trouble) => return Err(trouble.error).shown_in(if trouble.is_about_other { new } else { old }),
    };
    let line = |found: &Comparison| {
        let verdict = match (&found.difference, found.agreed) {
            (Some(difference), _) => format!("differs: {difference}"),
            (None, 0) => "is not compared, since its stage cannot be run".into(),
            (None, seeds) => format!("agrees on {seeds} of {} seeds", options.seeds.clone().count()),
        };
        format!("{}\n", printable(&format!("{} '{}' {verdict}", found.stage, found.entry)))
    };
    Output::save(None, comparisons.iter().map(line).collect::<String>().as_bytes())?;
    Ok(comparisons.iter().any(|found| found.difference.is_some()))
}

fn differs(args: &Args) -> Result<bool> {
    if args.old == *"-" && args.new == *"-" {
        return Err(Failure::Message("only one of the modules can be standard input".into()));
    }
    let (old, new) = (input::open(&args.old)?, input::open(&args.new)?);
    if args.run {
        return runs_differ(args, &old, &new);
    }
    let (mut reading, mut options) = (DecodeOptions::default(), DiffOptions::default());
    (reading.debug_info, options.ignore_debug, options.context_lines) =
        (!args.ignore_debug, args.ignore_debug, args.unified);
    let read = |input| Module::read(input, &reading).shown_in(input);
    let first = read(&old)?;
    if old.bytes() == new.bytes() {
        return Ok(false);
    }
    let Some(hunks) = first.diff(&read(&new)?, &options)? else { return Ok(false) };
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
