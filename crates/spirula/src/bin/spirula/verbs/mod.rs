//! The verbs. Each is a file or a folder here, with its flags and a `run` that calls the library.

mod check;
mod compile;
mod devices;
mod diff;
pub mod drop_in;
mod export;
mod import;
mod info;
mod link;
mod llvm;
pub mod manual;
pub mod plain;
mod rules;
mod run;
mod view;

use crate::report::Result;
use clap::{Command, Subcommand};
use drop_in::{opt, translate};

// Building the flags of every verb would take a tenth of a small shader's time.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Turn a SPIR-V binary into MLIR text, losing nothing
    Import(import::Args),
    /// Verify MLIR text and turn it into a SPIR-V binary
    Export(export::Args),
    /// Compile the kernels of a gpu.module into a binary for Vulkan
    Compile(compile::Args),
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
    /// Run a compute shader, an OpenCL kernel or a graph, and find a kernel's faults
    Run(Box<run::Args>),
    /// List the devices that a kernel can run on
    #[command(
        after_help = "Example:\n  spirula devices | grep vulkan\n  spirula run relu.spv --buffer 0.0=x.npy --device vulkan:0"
    )]
    Devices,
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

/// `program` describes the whole command line, for the verbs that print it.
pub fn run(verb: Verb, pass_flags: &[String], program: fn() -> Command) -> Result {
    match verb {
        Verb::Import(args) => import::run(&args),
        Verb::Export(args) => export::run(&args),
        Verb::Compile(args) => compile::run(&args),
        Verb::Opt(args) => opt::run(&args, pass_flags),
        Verb::Link(args) => link::run(&args),
        Verb::Llvm(args) => llvm::run(&args),
        Verb::Check(args) => check::run(&args),
        Verb::Info(args) => info::run(&args),
        Verb::Diff(args) => diff::run(&args),
        Verb::View(args) => view::run(&args),
        Verb::Devices => devices::run(),
        Verb::Run(args) => run::run(&args),
        Verb::Completions(args) => manual::completions(&args, <crate::Cli as clap::CommandFactory>::command()),
        Verb::Man(args) => manual::man(&args, program()),
        Verb::Translate(args) => translate::run(&args),
    }
}
