//! A bound on the size of a reflection. Types, names and modes are shared in a module and repeated in its reflection,
//! which can therefore be quadratic in size.

use spirula_ir::{Context, Str, limits};
use std::cell::Cell;

/// What a string costs beyond its bytes.
const OVERHEAD: usize = 24;

#[derive(Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.0.get() > limits::REFLECTED_BYTES
    }

    /// Charges for a list or a string of this many bytes, and says whether it may still be made.
    pub fn allows(&self, bytes: usize) -> bool {
        self.0.set(self.0.get().saturating_add(bytes + OVERHEAD));
        !self.is_spent()
    }

    /// Once the budget is spent it is empty, and the reflection will be thrown away.
    pub fn copy(&self, text: &str) -> String {
        if self.allows(text.len()) { text.into() } else { String::new() }
    }

    pub fn text(&self, context: &Context, text: Str) -> String {
        if self.allows(context.bytes(text).len()) { context.text(text).into() } else { String::new() }
    }
}
