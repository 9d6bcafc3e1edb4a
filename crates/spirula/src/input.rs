//! The content of a file under its name, and errors shown as places in it.

use crate::error::{Error, Position, SourceLocation};
use crate::lines::{Lines, without_byte_order_mark};
use spirula_ir::printable;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

/// A text or a binary, and the name that messages give it. A clone shares the content.
///
/// A module that is read from an input keeps it alive, and so finds an error's line only once there is an error.
///
/// ```
/// # #[cfg(feature = "text")] {
/// let input = spirula::Input::new("kernel.mlir", "spirv.Retrun");
/// let error = spirula::Module::parse(&input, &Default::default()).unwrap_err();
/// assert!(input.render(&error).starts_with("kernel.mlir:1:1: error: "));
/// # }
/// ```
#[derive(Clone)]
pub struct Input(Arc<Shared>);

struct Shared {
    name: String,
    content: Box<dyn AsRef<[u8]> + Send + Sync + RefUnwindSafe>,
    lines: OnceLock<Lines>,
}

impl std::fmt::Debug for Input {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Input").field("name", &self.name()).finish_non_exhaustive()
    }
}

impl Input {
    /// Takes anything that owns bytes, such as a `Vec<u8>`, a `String` or a mapped file, without a copy.
    pub fn new(name: impl Into<String>, content: impl AsRef<[u8]> + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Arc::new(Shared { name: name.into(), content: Box::new(content), lines: OnceLock::new() }))
    }

    /// The name as it was given. To show it, see [`crate::messages::printable`].
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The content, without the byte order mark of UTF-8.
    pub fn bytes(&self) -> &[u8] {
        without_byte_order_mark((*self.0.content).as_ref())
    }

    /// Whether it starts with SPIR-V's magic number, in either byte order.
    pub fn is_binary(&self) -> bool {
        spirula_grammar::words::is_binary(self.bytes())
    }

    fn is_model_file(&self) -> bool {
        #[cfg(feature = "graph")]
        return spirula_graph::vgf::is_vgf(self.bytes()) || spirula_graph::tosa_file::is_tosa_file(self.bytes());
        #[cfg(not(feature = "graph"))]
        false
    }

    fn lines(&self) -> &Lines {
        self.0.lines.get_or_init(|| Lines::new(self.bytes()))
    }

    /// The place at an offset, which counts the bytes of a text and the words of a binary.
    pub fn position(&self, offset: usize) -> Position {
        if self.is_binary() {
            return Position::Binary { word: offset };
        }
        let (line, column) = self.lines().line_and_column(offset.min(self.bytes().len()));
        Position::Text { line, column }
    }

    /// An error in this input and its notes, as the program shows them. [`Error::all`] gives the errors that came with it.
    pub fn render(&self, error: &Error) -> String {
        let mut text = self.render_message("error", error.position(), error.message());
        if let Some(SourceLocation { file, line, column }) = error.location().filter(|it| it.file != self.name()) {
            text += &format!("{}:{line}:{column}: note: its source is here\n", printable(file));
        }
        text.extend(error.notes().iter().map(|note| self.render_message("note", note.position, &note.message)));
        text
    }

    /// `NAME:LINE:COLUMN: severity: message` and that line of the text, or for a binary the word's offset.
    pub fn render_message(&self, severity: &str, position: Option<Position>, message: &str) -> String {
        let (name, message) = (printable(self.name()), printable(message));
        match position {
            Some(Position::Binary { word }) => format!("{name}: {severity}: word {word}: {message}\n"),
            Some(Position::Text { line, column }) => {
                let offset = self.lines().offset(line, column).filter(|&offset| offset <= self.bytes().len());
                let quoted = offset.map(|offset| excerpt(self.bytes(), offset)).unwrap_or_default();
                format!("{name}:{line}:{column}: {severity}: {message}\n{quoted}")
            }
            _ if self.is_binary() || self.is_model_file() => format!("{name}: {severity}: {message}\n"),
            _ => format!("{name}:1:1: {severity}: {message}\n"),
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
