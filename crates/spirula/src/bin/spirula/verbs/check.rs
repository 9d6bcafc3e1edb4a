//! `spirula check`: verifies many files at once.

use super::rules::Rules;
use crate::io::files::{self, Found};
use crate::io::output::{self, Output};
use crate::report::{self, Failure, Format, Result};
use serde_json::{Value, json};
use spirula::{CheckOptions, Error, Input, Module, Position};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Binaries, texts, and folders to search for .spv, .mlir, .vgf and .tosa files
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    rules: Rules,
}

/// A file's errors, as text or as JSON objects.
#[derive(Default)]
struct Findings {
    count: usize,
    text: String,
    json: Vec<Value>,
}

/// The input and its errors. It fails if the file cannot be read at all.
fn examine(file: &Found, options: &CheckOptions) -> Result<(Input, Vec<Error>)> {
    let input = file.open()?;
    if input.is_binary() {
        let errors = input.check_binary(options);
        return Ok((input, errors));
    }
    // Whoever is given a .spv file expects a binary.
    let read = if output::is_named_as_binary(&file.path) { Module::decode } else { Module::read };
    let errors = read(&input, &Default::default()).map_or_else(|error| vec![error], |module| faults(&module, options));
    Ok((input, errors))
}

/// Kernels are checked by compiling them.
fn faults(module: &Module, options: &CheckOptions) -> Vec<Error> {
    let (faults, mut compiling) = (module.check(options), spirula::CompileOptions::default());
    if !faults.is_empty() || !module.is_source() {
        return faults;
    }
    compiling.target_env = options.target_env.clone();
    module.compile(&compiling).err().iter().flat_map(Error::all).cloned().collect()
}

fn located(position: Option<Position>, message: &str) -> Value {
    match position {
        Some(Position::Binary { word }) => json!({"word": word, "message": message}),
        Some(Position::Text { line, column }) => json!({"line": line, "column": column, "message": message}),
        _ => json!({"message": message}),
    }
}

fn to_json(error: &Error) -> Value {
    let mut object = located(error.position(), error.message());
    if !error.notes().is_empty() {
        object["notes"] = error.notes().iter().map(|note| located(note.position, &note.message)).collect();
    }
    object
}

fn check(file: &Found, options: &CheckOptions, format: Format) -> Findings {
    let (input, errors) = match examine(file, options) {
        Ok(examined) => examined,
        Err(failure) => {
            let message = if let Failure::Message(message) = failure { message } else { "cannot read it".into() };
            return Findings { count: 1, text: format!("error: {message}\n"), json: vec![json!({"message": message})] };
        }
    };
    let mut findings = Findings { count: errors.len(), ..Default::default() };
    match format {
        Format::Json => findings.json.extend(errors.iter().map(to_json)),
        Format::Text => findings.text.extend(errors.iter().map(|error| input.render(error))),
    }
    findings
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn run(args: &Args) -> Result {
    let found: Vec<_> =
        args.inputs.iter().flat_map(|path| files::search(path, &["spv", "mlir", "vgf", "tosa"])).collect();
    let options = args.rules.options();
    let findings = files::map(&found, |_, file| check(file, &options, args.format));
    let errors: usize = findings.iter().map(|file| file.count).sum();
    let failed = findings.iter().filter(|file| file.count > 0).count();
    let summary = if args.format == Format::Json {
        let file = |(file, findings): (&Found, Findings)| json!({"path": file.path.to_string_lossy(), "errors": findings.json});
        let files: Vec<_> = found.iter().zip(findings).map(file).collect();
        format!("{:#}\n", json!({"checked": found.len(), "failed": failed, "files": files}))
    } else {
        findings.iter().filter(|file| file.count > 0).for_each(|file| report::show(&file.text));
        let outcome = if errors == 0 {
            "no errors".into()
        } else {
            format!("{} in {}", counted(errors, "error"), counted(failed, "file"))
        };
        format!("{} checked: {outcome}\n", counted(found.len(), "file"))
    };
    Output::save(None, summary.as_bytes())?;
    if errors == 0 { Ok(()) } else { Err(Failure::Reported) }
}
