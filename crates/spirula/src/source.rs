//! What a module was read from. An op knows only its offset there, and this turns that into a position.

use crate::error::{Error, ErrorKind, Note, Position, SourceLocation};
use crate::input::Input;
use crate::lines::Lines;
use spirula_ir::{Context, Diagnostic, Origin};

#[derive(Clone)]
pub(crate) enum Source {
    Input(Input),
    /// A text that was only borrowed.
    Text(Lines),
    /// A binary that was only borrowed.
    Binary,
    /// The calls that built it.
    Code(Vec<&'static std::panic::Location<'static>>),
    /// Its ops come from several inputs.
    Mixed,
}

impl Source {
    pub fn position(&self, origin: Origin) -> Option<Position> {
        let offset = origin.offset()?;
        match self {
            Self::Input(input) => Some(input.position(offset)),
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
        }
    }

    pub fn error(&self, kind: ErrorKind, Diagnostic { origin, message, notes }: Diagnostic) -> Error {
        let note = |(origin, message)| Note { position: self.position(origin), message };
        Error::new(kind, message).at(self.position(origin)).with_notes(notes.into_iter().map(note).collect())
    }
}

/// The place in a shader's source that an op's `loc(...)` or `OpLine` gives.
pub(crate) fn location(context: &Context, origin: Origin) -> Option<SourceLocation> {
    let (file, line, column) = context.file_position(origin.loc?)?;
    Some(SourceLocation { file: context.text(file).into_owned(), line, column })
}
