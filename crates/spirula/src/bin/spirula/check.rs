//! `spirula check`: verifies many files at once.

use crate::info::Format;
use crate::input::Input;
use crate::output::Output;
use crate::report::{self, Failure, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Value, json};
use spirula::internal;
use spirula_inspect::environment::{self, Environment};
use spirula_ir::{Diagnostic, Origin, names};
use std::path::{Path, PathBuf};

/// From this many files on, starting threads pays.
const PARALLEL_FROM: usize = 8;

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

/// A file to check, or a path that could not be searched and why.
type Job = (PathBuf, Option<String>);

fn files_in(path: &Path) -> Vec<Job> {
    if !path.is_dir() {
        return vec![(path.into(), None)];
    }
    let is_module = |path: &Path| path.extension().is_some_and(|end| end == "spv" || end == "mlir");
    let job = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => (!entry.file_type().is_dir() && is_module(entry.path())).then(|| (entry.into_path(), None)),
        Err(error) => Some((error.path().unwrap_or(path).into(), Some(error.to_string()))),
    };
    let mut found: Vec<_> = walkdir::WalkDir::new(path).into_iter().filter_map(job).collect();
    found.sort_unstable_by(|one, other| one.0.as_os_str().cmp(other.0.as_os_str()));
    if found.is_empty() {
        found.push((path.into(), Some("this folder has no .spv or .mlir file".into())));
    }
    found
}

fn errors_in(input: &Input, environment: Option<&Environment>) -> Vec<Diagnostic> {
    let bytes = input.bytes();
    let read = if input.is_binary() || input.name.ends_with(".spv") {
        spirula_decode::decode(bytes, &Default::default()).map_err(|fault| {
            let cause = internal::why_not_binary(bytes).map_or(fault.message, String::from);
            let instruction = fault.instruction.map(|name| format!("Op{name}: ")).unwrap_or_default();
            *Diagnostic::new(Origin::at(fault.word_offset), instruction + &cause)
        })
    } else {
        let options = spirula_text::ParseOptions { implicit_module: true, ..Default::default() };
        spirula_text::parse(bytes, &options).map_err(|fault| internal::explain_syntax_error(bytes, *fault))
    };
    let module = match read {
        Ok(module) => module,
        Err(error) => return vec![error],
    };
    let mut errors = internal::verify(&module, true);
    if errors.is_empty() && !input.is_binary() {
        // Some faults show only when a module is written. One without a version is not ready for that.
        spirula_inspect::for_each_module(&module.top, &mut |parent, root| {
            if parent.attr(root, names::VCE_TRIPLE).is_some() {
                errors.extend(
                    spirula_encode::encode(&module.context, parent, root, &Default::default())
                        .err()
                        .map(|fault| *fault),
                );
            }
        });
    }
    errors.extend(environment::check(&module, environment));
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

fn check((path, trouble): &Job, args: &Args) -> Findings {
    let input = match trouble.clone().map_or_else(|| Input::open(path), |why| Err(Failure::Message(why))) {
        Ok(input) => input,
        Err(failure) => {
            let message = if let Failure::Message(message) = failure { message } else { "cannot read it".into() };
            return Findings {
                count: 1,
                text: format!("{}: error: {message}\n", path.display()),
                json: vec![json!({"message": message})],
            };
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
    for Diagnostic { origin, message, notes } in errors_in(&input, args.target_env.as_ref()) {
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
    let jobs: Vec<_> = args.inputs.iter().flat_map(|path| files_in(path)).collect();
    let findings: Vec<_> = if jobs.len() < PARALLEL_FROM || spirula_ir::parallel::thread_count() == 1 {
        with_progress(jobs.len(), |bar| jobs.iter().map(|job| check(job, args)).inspect(|_| bar.inc(1)).collect())
    } else {
        with_progress(jobs.len(), |bar| jobs.par_iter().map(|job| check(job, args)).inspect(|_| bar.inc(1)).collect())
    };
    let errors: usize = findings.iter().map(|file| file.count).sum();
    let failed = findings.iter().filter(|file| file.count > 0).count();
    let mut output = Output::open(None)?;
    let written = if args.format == Format::Json {
        let file = |((path, _), found): (&Job, Findings)| json!({"path": path.to_string_lossy(), "errors": found.json});
        let files: Vec<_> = jobs.iter().zip(findings).map(file).collect();
        output.write(format!("{:#}\n", json!({"checked": jobs.len(), "failed": failed, "files": files})).as_bytes())
    } else {
        findings.iter().filter(|file| file.count > 0).for_each(|file| report::show(&file.text));
        let outcome = if errors == 0 {
            "no errors".into()
        } else {
            format!("{} in {}", counted(errors, "error"), counted(failed, "file"))
        };
        output.write(format!("{} checked: {outcome}\n", counted(jobs.len(), "file")).as_bytes())
    };
    if errors == 0 { written } else { Err(Failure::Reported) }
}

/// The bar is drawn only for several files, and only on a terminal.
fn with_progress<T>(count: usize, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = if count > 1 { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::default_bar().progress_chars("=> "));
    let outcome = work(&bar);
    bar.finish_and_clear();
    outcome
}
