//! The `spirula` program: a client of the library's public API. [`verbs`] has a file for each verb, [`io`] reads and
//! writes their files, and [`report`] shows their errors.

pub(crate) mod io;
pub(crate) mod progress;
pub(crate) mod report;
pub(crate) mod verbs;

use clap::{CommandFactory, FromArgMatches, Parser};
use std::ffi::OsString;
use std::path::Path;
use verbs::drop_in::flags;
use verbs::{Verb, manual, plain};

/// Compiles, optimizes, validates and runs SPIR-V, with MLIR's text and without LLVM.
#[derive(Parser)]
#[command(name = "spirula", version, propagate_version = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    verb: Verb,
    /// Use at most this many threads [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The same as --threads 1
    #[arg(long, global = true)]
    mlir_disable_threading: bool,
    /// Print the text of this release of MLIR; that of either is always read [default: 22]
    #[arg(long, global = true, value_name = "22|24", value_parser = ["22", "24"], hide_possible_values = true)]
    mlir_version: Option<String>,
}

/// The whole command line, with all that its help says.
fn program() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    command.mut_subcommands(manual::add_examples)
}

/// The verb that the program acts as when it is called through a link such as `mlir-opt` or `mlir-opt-22`.
fn verb_of_link(program: &Path) -> Option<&'static str> {
    let name = program.file_stem()?.to_str()?.strip_prefix("mlir-")?;
    ["opt", "translate"].into_iter().find(|verb| name.split('-').next() == Some(verb))
}

/// The first word is the program's name. It gives the exit code.
pub(crate) fn run(mut words: Vec<OsString>) -> u8 {
    if let Some(verb) = words.first().and_then(|program| verb_of_link(Path::new(program))) {
        words.insert(1, verb.into());
    }
    let mlir_verb = flags::find_verb(&words);
    let pass_flags = mlir_verb.map_or_else(Vec::new, |index| flags::normalize(&mut words, index, Cli::command));
    if let Some(verb) = plain::verb(&words) {
        debug_assert!(Cli::try_parse_from(&words).is_ok_and(|parsed| plain::is_same(&verb, &parsed.verb)));
        return report::exit_code(verbs::run(verb, &pass_flags, program));
    }
    // Help and mistakes are rare, and only they need the examples.
    let matches = Cli::command().try_get_matches_from(&words).or_else(|_| program().try_get_matches_from(&words));
    let cli = match matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            _ = error.print();
            return 2 - u8::from(mlir_verb.is_some());
        }
        Err(help) => return report::exit_code(io::output::print_with(|| help.print())),
    };
    if let Some(count) = cli.mlir_disable_threading.then_some(1).or(cli.threads) {
        spirula::set_threads(count.into());
    }
    if cli.mlir_version.as_deref() == Some("24") {
        io::output::set_mlir_version(spirula::MlirVersion::V24);
    }
    report::exit_code(verbs::run(cli.verb, &pass_flags, program))
}
