//! Errors, and where they point.

use crate::internal::Lines;
use spirula_ir::Diagnostic;
use std::fmt;

/// What went wrong, and where in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) position: Option<Position>,
    pub(crate) message: String,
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

/// What the offsets in a module's origins count.
#[allow(dead_code, reason = "each feature uses a part")]
pub(crate) enum Source {
    Text(Lines),
    Binary,
    /// The calls that built it.
    Code(Vec<&'static std::panic::Location<'static>>),
    /// Its ops come from several inputs.
    Mixed,
}

impl Source {
    #[allow(dead_code, reason = "not every feature has diagnostics")]
    pub fn error(&self, kind: ErrorKind, diagnostic: Diagnostic) -> Error {
        let position = diagnostic.origin.offset().and_then(|offset| match self {
            Self::Text(lines) => {
                let (line, column) = lines.line_and_column(offset);
                Some(Position::Text { line, column })
            }
            Self::Binary => Some(Position::Binary { word: offset }),
            Self::Code(calls) => calls.get(offset).map(|call| Position::Code {
                file: call.file(),
                line: call.line(),
                column: call.column(),
            }),
            Self::Mixed => None,
        });
        Error { kind, position, message: diagnostic.message }
    }
}
