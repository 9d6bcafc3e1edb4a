//! `spirula check`: verifies many files at once.

use crate::files::{self, Found};
use crate::info::Format;
use crate::input::Input;
use crate::output::{self, Output};
use crate::report::{self, Failure, Result};
use serde_json::{Value, json};
use spirula::internal;
use spirula_inspect::environment::{self, Environment};
use spirula_ir::grammar::words::split_first_word;
use spirula_ir::{Body, Context, Diagnostic, Module, Op, Origin, names};
use std::cell::LazyCell;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Binaries, texts, and folders to search for .spv and .mlir files
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// vulkan1.0 to vulkan1.4, spv1.0 to spv1.6, or a #spirv.target_env
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The faults that show only in a module's binary, each at the op that it comes from.
fn errors_in_binary_of(context: &Context, parent: &Body, root: Op) -> Vec<Diagnostic> {
    let options = Default::default();
    let words = match spirula_encode::encode(context, parent, root, &options) {
        Ok(words) => words,
        Err(fault) => return vec![*fault],
    };
    let faults = spirula_validate::validate(&words, spirula_validate::Options { is_unfinished: true });
    let origins = LazyCell::new(|| spirula_encode::origins(context, parent, root, &options).unwrap_or_default());
    let locate = |fault: spirula_decode::Error| {
        let (opcode, count) = split_first_word(words[fault.word_offset]);
        let origin = origins.get(&(opcode, words[fault.word_offset..].iter().take(count).skip(1).copied().collect()));
        Diagnostic { origin: origin.copied().unwrap_or(parent.origin(root)), ..fault.into() }
    };
    faults.into_iter().map(locate).collect()
}

fn errors_in(module: &Module, input: &Input, environment: Option<&Environment>) -> Vec<Diagnostic> {
    let mut errors = internal::verify(module, true);
    match spirula_decode::words(input.bytes()) {
        _ if !errors.is_empty() => {}
        Ok(words) => errors.extend(spirula_validate::validate(&words, Default::default()).into_iter().map(Into::into)),
        // A module without a version is not ready to be written.
        Err(_) => spirula_inspect::for_each_module(&module.top, &mut |parent, root| {
            if parent.attr(root, names::VCE_TRIPLE).is_some() {
                errors.extend(errors_in_binary_of(&module.context, parent, root));
            }
        }),
    }
    errors.extend(environment::check(module, environment));
    errors.sort_by_key(|error| error.origin.offset());
    errors
}

/// A file's errors, as text or as JSON objects.
#[derive(Default)]
struct Findings {
    count: usize,
    text: String,
    json: Vec<Value>,
}

/// The input and its errors. It fails if the file cannot be read at all.
fn examine(file: &Found, environment: Option<&Environment>) -> Result<(Input, Vec<Diagnostic>)> {
    let (input, options) = (file.open()?, Default::default());
    // Whoever is given a .spv file expects a binary.
    let read = if output::is_named_as_binary(&file.path) { input.decode(&options) } else { input.read(&options) };
    let errors = match read {
        Ok(module) => errors_in(&module, &input, environment),
        Err(Failure::Faults(faults)) => faults.into_iter().map(|fault| fault.diagnostic).collect(),
        Err(other) => return Err(other),
    };
    Ok((input, errors))
}

fn check(file: &Found, args: &Args) -> Findings {
    let (input, errors) = match examine(file, args.target_env.as_ref()) {
        Ok(examined) => examined,
        Err(failure) => {
            let message = if let Failure::Message(message) = failure { message } else { "cannot read it".into() };
            return Findings { count: 1, text: format!("error: {message}\n"), json: vec![json!({"message": message})] };
        }
    };
    let located = |origin: Origin, message: &str| match origin.offset() {
        Some(word) if input.is_binary() => json!({"word": word, "message": message}),
        Some(offset) => {
            let (line, column) = input.line_and_column(offset.min(input.bytes().len()));
            json!({"line": line, "column": column, "message": message})
        }
        None => json!({"message": message}),
    };
    let mut findings = Findings::default();
    for Diagnostic { origin, message, notes } in errors {
        findings.count += 1;
        if args.format == Format::Json {
            let mut error = located(origin, &message);
            if !notes.is_empty() {
                error["notes"] = notes.iter().map(|(origin, note)| located(*origin, note)).collect();
            }
            findings.json.push(error);
        } else {
            findings.text += &input.render("error", origin, &message);
            findings.text.extend(notes.iter().map(|(origin, note)| input.render("note", *origin, note)));
        }
    }
    findings
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn run(args: &Args) -> Result {
    let found: Vec<_> = args.inputs.iter().flat_map(|path| files::search(path, &["spv", "mlir"])).collect();
    let findings = files::map(&found, |_, file| check(file, args));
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
    match Output::save(None, summary.as_bytes()) {
        Ok(()) | Err(Failure::PipeClosed) if errors > 0 => Err(Failure::Reported),
        written => written,
    }
}
