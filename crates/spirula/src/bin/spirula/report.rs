//! How a verb fails, and how errors are shown.

use crate::input::Input;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use spirula_inspect::printable;
use spirula_ir::{Context, Diagnostic, Origin};
use std::cell::RefCell;
use std::io::Write as _;
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub enum Failure {
    /// Faults at places in the input. [`Input::reporting`] shows them.
    Faults(Vec<Fault>),
    /// An error that has no place, and has not been shown.
    Message(String),
    /// The command line is wrong, in a way that clap cannot tell.
    Usage(String),
    /// The errors have been shown.
    Reported,
    /// Nobody reads the output any more.
    PipeClosed,
}

pub struct Fault {
    pub diagnostic: Diagnostic,
    /// The file, line and column that the op's `loc(...)` gives.
    pub source: Option<(String, u32, u32)>,
}

impl Failure {
    /// Errors about a module whose locations are in `context`.
    pub fn in_module(context: &Context, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let fault = |diagnostic: Diagnostic| {
            let position = diagnostic.origin.loc.and_then(|loc| context.file_position(loc));
            Fault {
                diagnostic,
                source: position
                    .map(|(file, line, column)| (printable(&context.text(file)).into_owned(), line, column)),
            }
        };
        Self::Faults(diagnostics.into_iter().map(fault).collect())
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, source: None }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Faults(vec![diagnostic.into()])
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        (*diagnostic).into()
    }
}

/// A path for a message.
pub fn quoted(path: impl AsRef<std::path::Path>) -> String {
    format!("'{}'", printable(&path.as_ref().to_string_lossy()))
}

/// Fails with the errors of a module that does not verify.
pub fn verify(module: &spirula_ir::Module) -> Result {
    let errors = spirula::internal::verify(module, false);
    if errors.is_empty() { Ok(()) } else { Err(Failure::in_module(&module.context, errors)) }
}

thread_local! {
    /// What [`show`] has been given within [`errors_of`].
    static HELD: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Writes to standard error, whether anyone reads it or not. Colour is for a terminal, unless `NO_COLOR` is set.
pub fn show(text: &str) {
    if HELD.with_borrow_mut(|held| held.as_mut().map(|held| held.push_str(text))).is_some() {
        return;
    }
    _ = match AutoStream::choice(&std::io::stderr()) {
        ColorChoice::Never => std::io::stderr().write_all(text.as_bytes()),
        _ => anstream::stderr().write_all(text.split_inclusive('\n').map(colour).collect::<String>().as_bytes()),
    };
}

/// Colours a line that starts with a severity, or with a place and a severity.
fn colour(line: &str) -> String {
    use AnsiColor::{Blue, Cyan, Red, Yellow};
    let severities = [("error:", Red), ("warning:", Yellow), ("note:", Cyan), ("remark:", Blue)].into_iter();
    let found = severities.filter_map(|(word, colour)| Some((line.split_once(word)?, word, colour)));
    match found.min_by_key(|((place, _), ..)| place.len()) {
        Some(((place, rest), word, colour)) if place.is_empty() || place.ends_with(": ") && !place.starts_with(' ') => {
            let (bold, coloured) = (Style::new().bold(), colour.on_default().bold());
            format!("{bold}{place}{bold:#}{coloured}{word}{coloured:#}{rest}")
        }
        _ => line.into(),
    }
}

/// Does a job, and if it fails gives what it would have shown.
pub fn errors_of(job: impl FnOnce() -> Result) -> Option<String> {
    // A thread that waits within one job may take up another.
    let outer = HELD.replace(Some(String::new()));
    let failed = exit_code(job()) != ExitCode::SUCCESS;
    HELD.replace(outer).filter(|_| failed)
}

fn show_error(message: &str) {
    show(&format!("error: {}\n", message.split('\n').map(printable).collect::<Vec<_>>().join("\n")));
}

pub fn exit_code(outcome: Result) -> ExitCode {
    match outcome {
        Ok(()) | Err(Failure::PipeClosed) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => {}
        Err(Failure::Usage(message)) => {
            show_error(&message);
            return ExitCode::from(2);
        }
        Err(Failure::Message(message)) => show_error(&message),
        Err(Failure::Faults(faults)) => {
            faults.iter().for_each(|fault| show_error(&printable(&fault.diagnostic.message)))
        }
    }
    ExitCode::FAILURE
}

/// Which place an error names first when its op has a `loc(...)`.
#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    /// The text that was read, which is what its reader can edit.
    Input,
    /// The location, as MLIR does.
    Location,
}

impl Input {
    /// Shows the faults that an outcome has, as places in this input.
    pub fn reporting<T>(&self, blame: Blame, outcome: Result<T>) -> Result<T> {
        const MOST: usize = 20;
        let Err(Failure::Faults(faults)) = outcome else { return outcome };
        faults.iter().take(MOST).for_each(|fault| show(&self.render_fault(blame, fault)));
        if faults.len() > MOST {
            show(&format!("{}: note: {} more errors are not shown\n", self.shown_name(), faults.len() - MOST));
        }
        Err(Failure::Reported)
    }

    fn render_fault(&self, blame: Blame, Fault { diagnostic, source }: &Fault) -> String {
        let Diagnostic { origin, message, notes } = diagnostic;
        let mut text = match source.as_ref().filter(|(file, ..)| *file != self.shown_name()) {
            Some((file, line, column)) if blame == Blame::Location && !self.is_binary() => {
                format!("{file}:{line}:{column}: error: {}\n", printable(message))
                    + &self.render("note", *origin, "the op is here")
            }
            Some((file, line, column)) => {
                self.render("error", *origin, message) + &format!("{file}:{line}:{column}: note: its source is here\n")
            }
            None => self.render("error", *origin, message),
        };
        text.extend(notes.iter().map(|(origin, note)| self.render("note", *origin, note)));
        text
    }

    /// `FILE:LINE:COLUMN: severity: message` and the line itself, or in a binary the word offset.
    pub fn render(&self, severity: &str, origin: Origin, message: &str) -> String {
        let (name, message) = (self.shown_name(), printable(message));
        match origin.offset() {
            Some(word) if self.is_binary() => format!("{name}: {severity}: word {word}: {message}\n"),
            None if self.is_binary() => format!("{name}: {severity}: {message}\n"),
            None => format!("{name}:1:1: {severity}: {message}\n"),
            Some(offset) => {
                let offset = offset.min(self.bytes().len());
                let (line, column) = self.line_and_column(offset);
                format!("{name}:{line}:{column}: {severity}: {message}\n{}", excerpt(self.bytes(), offset))
            }
        }
    }
}

/// The line around an offset, and a caret under it. Nothing if the line is empty or is not text.
fn excerpt(text: &[u8], offset: usize) -> String {
    const REACH: usize = 100;
    let (before, after) = text.split_at(offset);
    let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let (left, right) = (
        before.iter().rev().take(REACH).take_while(is_in_line).count(),
        after.iter().take(REACH).take_while(is_in_line).count(),
    );
    let (before, after) = (String::from_utf8_lossy(&before[offset - left..]), String::from_utf8_lossy(&after[..right]));
    if left + right == 0 || before.split('\t').chain(after.split('\t')).any(|piece| printable(piece) != piece) {
        return String::new();
    }
    let [open, close] = [left, right].map(|length| if length == REACH { "…" } else { "" });
    let mut shown = format!("{open}{before}{after}{close}\n");
    shown.extend(open.chars().chain(before.chars()).map(|letter| if letter == '\t' { '\t' } else { ' ' }));
    shown + "^\n"
}
