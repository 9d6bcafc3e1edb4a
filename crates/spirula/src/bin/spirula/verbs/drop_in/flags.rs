//! The flags that `opt` and `translate` share, and MLIR's way of spelling flags.

use clap::{ArgAction, Command};
use spirula::{ParseOptions, Passes, PrintOptions, internal};
use std::cell::LazyCell;
use std::ffi::OsString;
use std::path::PathBuf;

pub const SPLIT_MARKER: &str = "// -----";

#[derive(Debug, Default, clap::Args)]
pub struct Common {
    /// The file to read; - is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Do not wrap the top-level ops in a module
    #[arg(long)]
    pub no_implicit_module: bool,
    /// Take types, attributes and generic-form ops of other dialects
    #[arg(long)]
    pub allow_unregistered_dialect: bool,
    /// Treat each part of the input between markers as a file of its own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true, default_missing_value = SPLIT_MARKER)]
    pub split_input_file: Option<String>,
    /// The line to put between the outputs of the parts
    #[arg(long, value_name = "MARKER", allow_hyphen_values = true)]
    pub output_split_marker: Option<String>,
    /// Succeed if the errors are those that the expected-error comments announce
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub verify_diagnostics: Option<super::expectations::Mode>,
    /// Print every op in generic form
    #[arg(long)]
    pub mlir_print_op_generic: bool,
    /// Print the location of every op
    #[arg(long)]
    pub mlir_print_debuginfo: bool,
    /// Print locations in place, without aliases
    #[arg(long)]
    pub mlir_print_local_scope: bool,
}

impl Common {
    pub fn parse_options(&self) -> ParseOptions {
        let mut options = ParseOptions::default();
        options.implicit_module = !self.no_implicit_module;
        options.allow_unregistered_dialects = self.allow_unregistered_dialect;
        options
    }

    pub fn print_options(&self) -> PrintOptions {
        internal::mlir_printing(self.mlir_print_op_generic, self.mlir_print_debuginfo, self.mlir_print_local_scope)
    }
}

/// Where `opt` or `translate` stands among the words of a command line, if that is its verb.
pub fn find_verb(words: &[OsString]) -> Option<usize> {
    let is_verb = |&index: &usize| words[index].as_encoded_bytes().first().is_some_and(u8::is_ascii_alphabetic);
    (1..words.len()).find(is_verb).filter(|&index| words[index] == "opt" || words[index] == "translate")
}

/// Respells the flags after the verb for clap: MLIR's take one dash or two, and a switch takes `=true` or `=false`.
///
/// The flags that `opt` does not know itself are passes. They are taken out and returned in order, with two dashes.
pub fn normalize(words: &mut Vec<OsString>, verb: usize, program: fn() -> Command) -> Vec<String> {
    // Building the flags takes a tenth of a small shader's time, and a line of passes and `-o` can do without.
    let is_opt = words[verb] == "opt";
    let needs_no_flags =
        |name: &str| matches!(name, "" | "o") || is_opt && Passes::available().any(|pass| pass.name == name);
    let verb_name = words[verb].clone();
    let commands = LazyCell::new(|| {
        let program = program();
        let mut command = program.find_subcommand(verb_name).cloned().unwrap_or_default();
        command.build();
        [command, program]
    });
    let (mut rest, mut passes) = (words.split_off(verb + 1).into_iter(), Vec::new());
    while let Some(word) = rest.next() {
        let flag =
            word.to_str().and_then(|word| word.strip_prefix("--").or(word.strip_prefix('-'))).unwrap_or_default();
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let flags = || commands.iter().flat_map(Command::get_arguments);
        let known = if needs_no_flags(name) { None } else { flags().find(|arg| arg.get_long() == Some(name)) };
        match (name, known.map(|arg| (arg.get_action(), arg.is_require_equals_set()))) {
            _ if word == "--" => words.extend([word].into_iter().chain(&mut rest)),
            ("" | "h" | "V", _) => words.push(word),
            ("o", _) => {
                words.extend(["-o".into()].into_iter().chain(value.map(OsString::from).or_else(|| rest.next())))
            }
            (_, Some((ArgAction::SetTrue, _))) if matches!(value, Some("false" | "0")) => {}
            (_, Some((ArgAction::SetTrue, _))) if matches!(value, Some("true" | "1")) => {
                words.push(format!("--{name}").into())
            }
            (_, Some((ArgAction::Set, false))) if value.is_none() => {
                words.extend([format!("--{name}").into()].into_iter().chain(rest.next()))
            }
            (_, None) if is_opt && !matches!(name, "help" | "version") => {
                // The one pass flag whose value may be the next word.
                let pipeline = if flag == "pass-pipeline" || flag == "p" { rest.next() } else { None };
                passes.push(
                    pipeline.map_or(format!("--{flag}"), |pipeline| format!("--pass-pipeline={}", pipeline.display())),
                );
            }
            _ => words.push(format!("--{flag}").into()),
        }
    }
    passes
}
