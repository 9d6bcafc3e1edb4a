//! How a verb fails, and how errors are shown.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use spirula::messages::printable;
use spirula::{Error, Input};
use std::cell::RefCell;
use std::io::Write as _;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

pub enum Failure {
    /// An error that has no place, and has not been shown.
    Message(String),
    /// The command line is wrong, in a way that clap cannot tell.
    Usage(String),
    /// The errors have been shown.
    Reported,
}

/// The library's errors where they are in no input.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Message(error.message().lines().collect::<Vec<_>>().join("\nerror: "))
    }
}

/// A path for a message.
pub fn quoted(path: impl AsRef<std::path::Path>) -> String {
    format!("'{}'", printable(&path.as_ref().to_string_lossy()))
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

/// All that a job would have shown, and whether it failed.
pub fn held_back(job: impl FnOnce() -> Result) -> (String, bool) {
    // A thread that waits within one job may take up another.
    let outer = HELD.replace(Some(String::new()));
    let failed = exit_code(job()) != 0;
    (HELD.replace(outer).unwrap_or_default(), failed)
}

fn show_error(message: &str) {
    show(&format!("error: {}\n", message.split('\n').map(printable).collect::<Vec<_>>().join("\n")));
}

pub fn exit_code(outcome: Result) -> u8 {
    match outcome {
        Ok(()) => return 0,
        Err(Failure::Reported) => {}
        Err(Failure::Usage(message)) => {
            show_error(&message);
            return 2;
        }
        Err(Failure::Message(message)) => show_error(&message),
    }
    1
}

/// Shows errors in an input, each as `render` gives it, up to as many as anyone reads.
pub fn show_errors(input: &Input, errors: &[Error], render: impl Fn(&Error) -> String) {
    const MOST: usize = 20;
    errors.iter().take(MOST).for_each(|error| show(&render(error)));
    if errors.len() > MOST {
        show(&format!("{}: note: {} more errors are not shown\n", printable(input.name()), errors.len() - MOST));
    }
}

/// The outcome of a call of the library.
pub trait Shown<T> {
    /// Shows its errors as places in this input.
    fn shown_in(self, input: &Input) -> Result<T>;
}

impl<T> Shown<T> for Result<T, Error> {
    fn shown_in(self, input: &Input) -> Result<T> {
        self.map_err(|error| {
            show_errors(input, &error.all().cloned().collect::<Vec<_>>(), |error| input.render(error));
            Failure::Reported
        })
    }
}

/// How a verb that reports on modules prints.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    #[value(alias = "table")]
    Text,
    Json,
}
