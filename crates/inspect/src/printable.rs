//! Users' text, made safe to show. A module's names may hold any bytes, including those that a terminal would take for
//! commands, and may be of any length.

pub use spirula_ir::printable;

/// At most this many characters of a text, and an ellipsis if there are more.
#[cfg(feature = "view")]
pub(crate) fn shortened(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
