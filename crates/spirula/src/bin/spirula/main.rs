//! The `spirula` program. Each verb is a file; all read through `input` and write through `output`.

mod arrays;
mod batch;
mod check;
mod diff;
mod expectations;
mod export;
mod files;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod huge_pages;
mod import;
mod info;
mod input;
mod link;
mod llvm;
mod manual;
mod mlir_flags;
mod opt;
mod opt_passes;
mod output;
mod report;
mod run;
mod split;
mod translate;
mod view;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use report::Result;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// MLIR's SPIR-V dialect without LLVM.
#[derive(Parser)]
#[command(name = "spirula", version, propagate_version = true)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    /// Use at most this many threads [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The same as --threads 1
    #[arg(long, global = true)]
    mlir_disable_threading: bool,
}

#[derive(Subcommand)]
enum Verb {
    /// Turn a SPIR-V binary into MLIR text, losing nothing
    Import(batch::Files),
    /// Verify MLIR text and turn it into a SPIR-V binary
    Export(batch::Files),
    /// Run passes, with the flags of mlir-opt
    #[command(args_override_self = true)]
    Opt(opt::Args),
    /// Convert between text and binary, with the flags of mlir-translate
    #[command(args_override_self = true)]
    Translate(translate::Args),
    /// Join modules into one, and bind their imports to their exports
    Link(link::Args),
    /// Lower a module to LLVM IR
    Llvm(llvm::Args),
    /// Run a compute shader on the CPU
    Run(run::Args),
    /// Verify files and folders, against a target environment if one is given
    Check(check::Args),
    /// List a module's entry points, bindings, constants and requirements
    Info(info::Args),
    /// Show what differs in meaning between two modules
    Diff(diff::Args),
    /// Make an HTML page of a module, with links, folding and drawn graphs
    View(view::Args),
    /// Print a script that completes commands, flags and passes in a shell
    Completions(manual::CompletionArgs),
    /// Print the manual page
    Man(manual::ManArgs),
}

fn program() -> clap::Command {
    Cli::command().mut_subcommands(manual::add_examples)
}

/// The verb that the program acts as when it is called through a link such as `mlir-opt` or `mlir-opt-22`.
fn verb_of_link(program: &Path) -> Option<&'static str> {
    let name = program.file_stem()?.to_str()?.strip_prefix("mlir-")?;
    ["opt", "translate"].into_iter().find(|verb| name.split('-').next() == Some(verb))
}

fn main() -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    huge_pages::restart_if_worthwhile(&words);
    if let Some(verb) = words.first().and_then(|program| verb_of_link(Path::new(program))) {
        words.insert(1, verb.into());
    }
    let mlir_verb = mlir_flags::find_verb(&words);
    let program = program();
    let pass_flags = mlir_verb.map_or_else(Vec::new, |index| mlir_flags::normalize(&mut words, index, &program));
    let cli = match program.try_get_matches_from(words).and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches))
    {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            _ = error.print();
            return ExitCode::from(2 - u8::from(mlir_verb.is_some()));
        }
        Err(help) => return report::exit_code(help.print().map_err(|error| output::failure(output::STANDARD, error))),
    };
    if let Some(count) = cli.mlir_disable_threading.then_some(1).or(cli.threads) {
        spirula::set_threads(count.into());
    }
    report::exit_code(run(cli.verb, &pass_flags))
}

fn run(verb: Verb, pass_flags: &[String]) -> Result {
    match verb {
        Verb::Import(args) => import::run(&args),
        Verb::Export(args) => export::run(&args),
        Verb::Opt(args) => opt::run(&args, pass_flags),
        Verb::Link(args) => link::run(&args),
        Verb::Llvm(args) => llvm::run(&args),
        Verb::Check(args) => check::run(&args),
        Verb::Info(args) => info::run(&args),
        Verb::Diff(args) => diff::run(&args),
        Verb::View(args) => view::run(&args),
        Verb::Run(args) => run::run(&args),
        Verb::Completions(args) => manual::completions(&args, program()),
        Verb::Man(args) => manual::man(&args, program()),
        Verb::Translate(args) => translate::run(&args),
    }
}

/// Lets go of a module without freeing it piece by piece, which takes long and is of no use just before exit.
fn abandon(module: spirula_ir::Module) {
    std::mem::forget(module);
}
