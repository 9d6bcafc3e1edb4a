//! Running `opt` or `translate` on each part of an input.

use super::expectations::{self, Warning};
use super::flags::Common;
use crate::io::{input, output::Output};
use crate::report::{self, Failure, Result};
use spirula::messages::printable;
use spirula::{Error, Input, Module, SourceLocation};
use std::ops::Range;

/// Why a part has no result.
pub enum Stop {
    /// The part is wrong, which its comments may expect.
    Fault(Error),
    /// The verb cannot go on.
    Failure(Failure),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error.kind() {
            spirula::ErrorKind::Io => Self::Failure(error.into()),
            _ => Self::Fault(error),
        }
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

/// As in MLIR, an error names its op's `loc(...)` first, and the place in the text second.
fn render(input: &Input, error: &Error) -> String {
    let elsewhere = error.location().filter(|location| location.file != input.name() && !input.is_binary());
    let Some(SourceLocation { file, line, column, .. }) = elsewhere else { return input.render(error) };
    let mut text = format!("{}:{line}:{column}: error: {}\n", printable(file), printable(error.message()));
    text += &input.render_message("note", error.position(), "the op is here");
    text.extend(error.notes().iter().map(|note| input.render_message("note", note.position, &note.message)));
    text
}

fn parts(input: &Input, marker: Option<&str>) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    if let Some(marker) = marker.filter(|marker| !marker.is_empty() && !input.is_binary()) {
        for end in memchr::memmem::find_iter(input.bytes(), marker) {
            parts.push(start..end);
            start = end + marker.len();
        }
    }
    parts.push(start..input.bytes().len());
    parts
}

/// Runs `convert` on each part. After a part with errors the others still run, but no file is kept.
pub fn run(
    flags: &Common,
    default_marker: &str,
    convert: impl FnMut(&Input, Range<usize>, &mut Output, &mut Vec<Warning>) -> Result<Module, Stop>,
) -> Result {
    let (input, output) = (input::open(&flags.input)?, Output::open(flags.output.as_deref())?);
    run_on(&input, output, flags, default_marker, convert, input::abandon)
}

/// The same for one of several inputs. `finish` is given the last module.
pub fn run_on(
    input: &Input,
    mut output: Output,
    flags: &Common,
    default_marker: &str,
    mut convert: impl FnMut(&Input, Range<usize>, &mut Output, &mut Vec<Warning>) -> Result<Module, Stop>,
    finish: fn(Module),
) -> Result {
    let (mut has_failed, mut last_module) = (false, None);
    for (index, part) in parts(input, flags.split_input_file.as_deref()).into_iter().enumerate() {
        let marker = flags.output_split_marker.as_deref().unwrap_or(default_marker);
        if index > 0 {
            output.write(format!("{marker}\n").as_bytes())?;
        }
        drop(last_module.take());
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        match convert(input, part.clone(), &mut output, &mut warnings) {
            Ok(module) => last_module = Some(module),
            Err(Stop::Fault(error)) => errors.extend(error.all().cloned()),
            Err(Stop::Failure(failure)) => return Err(failure),
        }
        if let Some(mode) = flags.verify_diagnostics.filter(|_| !input.is_binary()) {
            errors = expectations::differences(input, part, mode, &errors, &warnings);
        } else {
            for Warning { position, message } in warnings {
                report::show(&input.render_message("warning", position, &message));
            }
        }
        report::show_errors(input, &errors, |error| render(input, error));
        has_failed |= !errors.is_empty();
    }
    last_module.into_iter().for_each(finish);
    if has_failed { Err(Failure::Reported) } else { output.commit() }
}
