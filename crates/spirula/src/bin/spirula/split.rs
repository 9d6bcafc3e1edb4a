//! Running `opt` or `translate` on each part of an input.

use crate::expectations;
use crate::input::Input;
use crate::mlir_flags::Common;
use crate::output::Output;
use crate::report::{Blame, Failure, Result};
use spirula_ir::Module;
use std::ops::Range;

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
    mut convert: impl FnMut(&Input, Range<usize>, &mut Output) -> Result<Module>,
) -> Result {
    let (input, mut output) = (Input::open(&flags.input)?, Output::open(flags.output.as_deref())?);
    let (mut has_failed, mut last_module) = (false, None);
    for (index, part) in parts(&input, flags.split_input_file.as_deref()).into_iter().enumerate() {
        let marker = flags.output_split_marker.as_deref().unwrap_or(default_marker);
        let separated = if index > 0 { output.write(format!("{marker}\n").as_bytes()) } else { Ok(()) };
        drop(last_module.take());
        let mut outcome = separated
            .and_then(|()| convert(&input, part.clone(), &mut output))
            .map(|module| last_module = Some(module));
        if let Some(mode) = flags.verify_diagnostics.filter(|_| !input.is_binary()) {
            outcome = expectations::check(&input, part, mode, outcome);
        }
        match input.reporting(Blame::Location, outcome) {
            Err(Failure::Reported) => has_failed = true,
            Err(Failure::PipeClosed) if has_failed => break,
            outcome => outcome?,
        }
    }
    last_module.into_iter().for_each(crate::abandon);
    if has_failed { Err(Failure::Reported) } else { output.commit() }
}
