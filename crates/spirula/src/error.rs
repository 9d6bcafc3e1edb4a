//! Errors, and where they point.

use std::fmt;

/// What went wrong, and where in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    position: Option<Position>,
    pub(crate) message: String,
    details: Box<Details>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    location: Option<SourceLocation>,
    notes: Vec<Note>,
    others: Vec<Error>,
}

/// More about an error, such as where a name was first defined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The place that it is about.
    pub position: Option<Position>,
    /// What there is to say of that place.
    pub message: String,
}

/// A place in the source that a module was compiled from, as a `loc(...)` or an `OpLine` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLocation {
    /// As the module spells it.
    pub file: String,
    /// The first line is 1.
    pub line: u32,
    /// 0 if the compiler gave none.
    pub column: u32,
}

/// The step that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text cannot be parsed.
    Syntax,
    /// The binary is cut short or malformed.
    Malformed,
    /// The module does not verify.
    Invalid,
    /// The module verifies, but no binary can hold it.
    Unencodable,
    /// A pass does not exist, fails, or leaves a module that does not verify.
    Pass,
    /// Modules cannot be linked.
    Link,
    /// A file cannot be written.
    Io,
    /// An option, or data that was passed in, is wrong.
    Argument,
    /// The result would be past one of the limits of `docs/limits.md`.
    Limit,
    /// A kernel cannot be run, or fails while it runs.
    Run,
}

impl ErrorKind {
    /// Its name in lower case, such as `syntax`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Malformed => "malformed",
            Self::Invalid => "invalid",
            Self::Unencodable => "unencodable",
            Self::Pass => "pass",
            Self::Link => "link",
            Self::Io => "io",
            Self::Argument => "argument",
            Self::Limit => "limit",
            Self::Run => "run",
        }
    }
}

/// A place in the input that a module was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// In a text.
    Text {
        /// The first line is 1.
        line: usize,
        /// In bytes. The first column is 1.
        column: usize,
    },
    /// In a binary.
    Binary {
        /// The offset of the instruction, in 32-bit words.
        word: usize,
    },
    /// In the Rust code that called the builder.
    Code {
        /// As `file!()` gives it.
        file: &'static str,
        /// The first line is 1.
        line: u32,
        /// The first column is 1.
        column: u32,
    },
}

impl Error {
    /// An error of your own, to show in the same way as spirula's.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, position: None, message: message.into(), details: Box::default() }
    }

    /// The same error at another position.
    #[must_use]
    pub fn at(self, position: Option<Position>) -> Self {
        Self { position, ..self }
    }

    /// The first of some errors, which carries the rest.
    pub(crate) fn first_of(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut errors = errors.into_iter();
        errors.next().map(|first| first.with_others(errors.collect()))
    }

    pub(crate) fn with_location(mut self, location: Option<SourceLocation>) -> Self {
        self.details.location = location;
        self
    }

    pub(crate) fn with_notes(mut self, notes: Vec<Note>) -> Self {
        self.details.notes = notes;
        self
    }

    /// The same error, which now carries others that were found with it.
    #[must_use]
    pub fn with_others(mut self, others: Vec<Self>) -> Self {
        self.details.others = others;
        self
    }

    /// The step that failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the fault is, if it is in one place.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// What is wrong, without the position. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of a shader's source that the faulty op comes from, if the module says.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.details.location.as_ref()
    }

    /// Other places that have to do with the fault.
    pub fn notes(&self) -> &[Note] {
        &self.details.notes
    }

    /// This error, and then any others that the same step found.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.details.others)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(Position::Text { line, column }) => write!(out, "{line}:{column}: {}", self.message),
            Some(Position::Binary { word }) => write!(out, "word {word}: {}", self.message),
            Some(Position::Code { file, line, column }) => write!(out, "{file}:{line}:{column}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
