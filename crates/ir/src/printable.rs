//! Users' text, made safe to show.

use std::borrow::Cow;

/// Whether a character could move the cursor, start a line or reorder the text around it, or is barred from XML.
fn is_unsafe(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// The text on one line, with an escape such as `\n` or `\u{1b}` for each character that would act instead of show.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::new();
    for letter in text.chars() {
        if is_unsafe(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown.into()
}
