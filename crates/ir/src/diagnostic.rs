//! Where an op came from, and errors that point there.

use crate::Attr;
use std::num::NonZeroU32;

/// A location attribute, in half the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loc(NonZeroU32);

impl Loc {
    pub(crate) const fn from_index(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    pub const fn attr(self) -> Attr {
        Attr::stored(self.0.get() - 1)
    }
}

/// Where an op stands in its input, and the `loc(...)` or `OpLine` that it was given.
///
/// The two are kept apart so that an ordinary op needs no location attribute, and so that an error can
/// point at the text being edited even when the op carries the line of a shader's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    position: Option<NonZeroU32>,
    pub loc: Option<Loc>,
}

impl Origin {
    pub const NONE: Self = Self { position: None, loc: None };

    /// At a byte offset of a text, or a word offset of a binary.
    #[inline]
    pub const fn at(offset: usize) -> Self {
        Self { position: NonZeroU32::new((offset as u32).wrapping_add(1)), loc: None }
    }

    #[inline]
    pub const fn with_loc(self, loc: Option<Loc>) -> Self {
        Self { position: self.position, loc }
    }

    #[inline]
    pub fn offset(self) -> Option<usize> {
        self.position.map(|position| position.get() as usize - 1)
    }
}

/// An error in the input. Whoever holds the input turns the origin into a line and a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub origin: Origin,
    pub message: String,
    pub notes: Vec<(Origin, String)>,
}

impl Diagnostic {
    /// Boxed, so that a `Result` on a hot path stays small.
    #[cold]
    pub fn new(origin: Origin, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { origin, message: message.into(), notes: Vec::new() })
    }

    #[cold]
    pub fn with_note(mut self: Box<Self>, origin: Origin, note: impl Into<String>) -> Box<Self> {
        self.notes.push((origin, note.into()));
        self
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
