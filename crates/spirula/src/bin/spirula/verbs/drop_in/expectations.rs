//! `--verify-diagnostics`: comparing errors and warnings with the `expected-…` comments of the input.

use crate::report;
use regex_lite::Regex;
use spirula::{Error, ErrorKind, Input, Position};
use std::ops::Range;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mode {
    /// Each error and warning must be expected on its line. Other wording is only a warning, since MLIR's differs
    All,
    /// The same, but those that are not expected are ignored
    OnlyExpected,
    /// The wording must match too, and so must the notes
    Strict,
}

/// What a pass has warned of.
pub struct Warning {
    pub position: Option<Position>,
    pub message: String,
}

struct Expectation {
    severity: String,
    /// `None` for a diagnostic that has no place.
    line: Option<usize>,
    wording: Regex,
    position: Position,
    is_met: bool,
}

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$")
        .expect("the pattern is valid")
});

/// In the `-re` form, what stands between `{{` and `}}` is a regular expression.
fn wording(mut text: &str, has_patterns: bool) -> Option<Regex> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{").filter(|_| has_patterns) {
        let inner;
        (inner, text) = rest.split_once("}}")?;
        pattern += &format!("{}({inner})", regex_lite::escape(plain));
    }
    Regex::new(&(pattern + &regex_lite::escape(text))).ok()
}

fn line_of(position: Position) -> Option<usize> {
    if let Position::Text { line, .. } = position { Some(line) } else { None }
}

fn fault(position: Option<Position>, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message).at(position)
}

fn expectations(input: &Input, part: Range<usize>) -> Result<Vec<Expectation>, Error> {
    let (mut all, mut offset, first_line) =
        (Vec::<Expectation>::new(), part.start, line_of(input.position(part.start)).unwrap_or(1));
    let (mut last_plain_line, mut waiting) = (first_line, Vec::<usize>::new());
    for (number, bytes) in (first_line..).zip(input.bytes()[part].split_inclusive(|&byte| byte == b'\n')) {
        let (text, start) = (String::from_utf8_lossy(bytes), offset);
        offset += bytes.len();
        let Some(found) = text.contains("expected-").then(|| COMMENT.captures(&text)).flatten() else {
            waiting.drain(..).for_each(|index| all[index].line = Some(number));
            last_plain_line = number;
            continue;
        };
        let line = match found.get(3).map(|place| place.as_str()) {
            None => Some(number),
            Some("unknown") => None,
            Some("above") => Some(last_plain_line),
            Some("below") => {
                waiting.push(all.len());
                Some(usize::MAX)
            }
            Some(distance) => Some(number.saturating_add_signed(distance.parse().unwrap_or(isize::MAX))),
        };
        let position = input.position(start + found.get(0).map_or(0, |whole| whole.start()));
        let wording = wording(&found[4], found.get(2).is_some())
            .ok_or_else(|| fault(Some(position), "this is not a valid regular expression"))?;
        all.push(Expectation { severity: found[1].into(), line, wording, position, is_met: false });
    }
    Ok(all)
}

/// Where the errors and warnings of a part differ from what its comments expect.
pub fn differences(
    input: &Input,
    part: Range<usize>,
    mode: Mode,
    errors: &[Error],
    warnings: &[Warning],
) -> Vec<Error> {
    let (mut expected, mut differences) = match expectations(input, part) {
        Ok(expected) => (expected, Vec::new()),
        Err(error) => return vec![error],
    };
    let warned = warnings.iter().map(|warning| ("warning", warning.position, &*warning.message));
    let failed = errors.iter().flat_map(|error| {
        let notes =
            error.notes().iter().filter(|_| mode == Mode::Strict).map(|note| ("note", note.position, &*note.message));
        [("error", error.position(), error.message())].into_iter().chain(notes)
    });
    for (severity, position, message) in warned.chain(failed) {
        let line = position.and_then(line_of);
        let (mut is_expected, mut has_wording) = (false, false);
        for candidate in
            expected.iter_mut().filter(|candidate| candidate.line == line && candidate.severity == severity)
        {
            let is_same = candidate.wording.is_match(message);
            candidate.is_met |= is_same || mode != Mode::Strict;
            (is_expected, has_wording) = (true, has_wording || is_same);
        }
        if is_expected && !has_wording && mode != Mode::Strict {
            report::show(&input.render_message(
                "warning",
                position,
                &format!("the expected {severity} is worded otherwise: {message}"),
            ));
        } else if !has_wording && mode != Mode::OnlyExpected {
            differences.push(fault(position, format!("unexpected {severity}: {message}")));
        }
    }
    // A note belongs to MLIR's wording of an error, so it counts as met when an error is.
    let excuses_notes = mode != Mode::Strict && expected.iter().any(|candidate| candidate.is_met);
    for missed in
        expected.iter().filter(|candidate| !(candidate.is_met || excuses_notes && candidate.severity == "note"))
    {
        differences.push(fault(Some(missed.position), format!("this expected {} was not produced", missed.severity)));
    }
    differences
}
