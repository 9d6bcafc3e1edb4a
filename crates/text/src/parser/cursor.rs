//! Tokens. Whatever reads a token also skips the space after it, so the position is always at the next one.

use super::{Parser, Result};
use crate::chars;
use spirula_ir::syntax::Reader;
use spirula_ir::{Diagnostic, Origin, Str};
use std::borrow::Cow;

impl<'a> Parser<'a> {
    /// The byte at an offset; 0 past the end.
    #[inline(always)]
    pub(super) fn byte_at(&self, position: usize) -> u8 {
        self.text.get(position).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.position)
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.text.get(self.position..).unwrap_or_default()
    }

    /// The offset of the first byte from `start` on that is not in a class.
    #[inline(always)]
    pub(super) fn end_of(&self, start: usize, class: impl Fn(u8) -> bool) -> usize {
        let mut end = start;
        while self.text.get(end).is_some_and(|&byte| class(byte)) {
            end += 1;
        }
        end
    }

    /// Goes to the first token at or after an offset.
    #[inline(always)]
    pub(super) fn seek(&mut self, position: usize) {
        self.position = position + usize::from(self.byte_at(position) == b' ');
        if matches!(self.peek(), 0..=b' ' | b'/') {
            self.skip();
        }
    }

    /// Skips space and comments.
    #[inline(never)]
    pub(super) fn skip(&mut self) {
        self.position = self.next_token(self.position);
    }

    /// The offset of the first token at or after an offset.
    #[inline(always)]
    pub(super) fn next_token(&self, mut at: usize) -> usize {
        const SPACES: u128 = u128::from_le_bytes([b' '; 16]);
        let text = self.text;
        loop {
            match text.get(at) {
                Some(b' ' | b'\n' | b'\t' | b'\r' | 0) => at += 1,
                Some(b'/') if text.get(at + 1) == Some(&b'/') => {
                    at = memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length + 1);
                }
                _ => break,
            }
            while let Some(&chunk) = text[at..].first_chunk() {
                let others = u128::from_le_bytes(chunk) ^ SPACES;
                if others != 0 {
                    at += others.trailing_zeros() as usize / 8;
                    break;
                }
                at += 16;
            }
        }
        at
    }

    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let is_there = self.peek() == punctuation;
        if is_there {
            self.seek(self.position + 1);
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8) -> Result {
        if self.eat(punctuation) { Ok(()) } else { Err(self.missing_punctuation(punctuation)) }
    }

    #[cold]
    fn missing_punctuation(&self, punctuation: u8) -> Box<Diagnostic> {
        self.missing(&format!("'{}'", punctuation as char))
    }

    /// Whether a word, or punctuation of any length, is next.
    #[inline(always)]
    pub fn is_at(&self, token: &str) -> bool {
        let token = token.as_bytes();
        self.peek() == token[0]
            && self.rest().starts_with(token)
            && !(chars::starts_word(token[0]) && chars::is_in_word(self.byte_at(self.position + token.len())))
    }

    #[inline(always)]
    pub fn eat_token(&mut self, token: &str) -> bool {
        let is_there = self.is_at(token);
        if is_there {
            self.seek(self.position + token.len());
        }
        is_there
    }

    #[inline]
    pub fn expect_token(&mut self, token: &str) -> Result {
        match self.eat_token(token) {
            true => Ok(()),
            // MLIR blames a missing word on what stands in its place, and missing punctuation on what it should follow.
            false if chars::is_word(token.as_bytes()) => self.fail(format!("expected '{token}'")),
            false => Err(self.missing(&format!("'{token}'"))),
        }
    }

    /// The text up to the next space or control character. Empty if that is far away, or near the end of the text.
    #[inline(always)]
    pub(super) fn before_space(&self) -> &'a [u8] {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let Some(ahead) = self.rest().first_chunk::<32>() else { return &[] };
        for (index, &chunk) in ahead.as_chunks().0.iter().enumerate() {
            // The lowest top bit that is left marks the first byte below 0x21.
            let bytes = u64::from_le_bytes(chunk);
            let spaces = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
            if spaces != 0 {
                return &ahead[..index * 8 + spaces.trailing_zeros() as usize / 8];
            }
        }
        &[]
    }

    /// The word that is next; empty if there is none.
    #[inline(always)]
    pub(super) fn peek_word(&self) -> &'a [u8] {
        if !chars::starts_word(self.peek()) {
            return &[];
        }
        &self.text[self.position..self.end_of(self.position + 1, chars::is_in_word)]
    }

    #[inline]
    pub(super) fn word(&mut self, what: &str) -> Result<&'a [u8]> {
        let word = self.peek_word();
        if word.is_empty() {
            return self.fail(format!("expected {what}"));
        }
        self.seek(self.position + word.len());
        Ok(word)
    }

    /// The name after the `%`, `^`, `#` or `!` at an offset; empty if there is none.
    #[inline(always)]
    pub(super) fn name_after(&self, prefix: usize) -> &'a [u8] {
        let rest = &self.text[prefix + 1..];
        // Most names are short, and a loop of a known length needs no other test than that of the byte.
        let short =
            rest.first_chunk::<24>().and_then(|ahead| ahead.iter().position(|&it| !chars::is_in_local_name(it)));
        let length = match rest.first() {
            Some(b'0'..=b'9') => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            _ => short.unwrap_or_else(|| rest.iter().take_while(|&&byte| chars::is_in_local_name(byte)).count()),
        };
        &rest[..length]
    }

    #[cold]
    pub(super) fn missing_name<T>(&self) -> Result<T> {
        self.fail(format!("expected a name after '{}'", self.peek() as char))
    }

    /// The name after the prefix that is next. It leaves the position right after the name.
    pub(super) fn prefixed_name(&mut self) -> Result<&'a [u8]> {
        let name = self.name_after(self.position);
        if name.is_empty() {
            return self.missing_name();
        }
        self.position += 1 + name.len();
        Ok(name)
    }

    /// A string in quotes, with its escapes replaced.
    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.peek() != b'"' {
            return self.fail("expected a string");
        }
        let (mut at, mut unescaped) = (self.position + 1, Vec::new());
        loop {
            let rest = &self.text[at..];
            let (plain, rest) = rest.split_at(memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len()));
            at += plain.len();
            let (byte, length) = match rest {
                [b'"', ..] => {
                    self.seek(at + 1);
                    if unescaped.is_empty() {
                        return Ok(plain.into());
                    }
                    unescaped.extend_from_slice(plain);
                    return Ok(unescaped.into());
                }
                [b'\\', byte @ (b'"' | b'\\'), ..] => (*byte, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', digits @ ..] => match digits.get(..2).and_then(chars::from_hex) {
                    Some(byte) => (byte[0], 3),
                    None => {
                        return self
                            .fail_at(at, "unknown escape; a byte is written as '\\' and two hexadecimal digits");
                    }
                },
                _ => return self.fail_at(at, "the string has no closing '\"' on its line"),
            };
            unescaped.extend_from_slice(plain);
            unescaped.push(byte);
            at += length;
        }
    }

    /// A word, or any name in quotes.
    pub(super) fn name(&mut self, what: &str) -> Result<Str> {
        if self.peek() == b'"' {
            return self.interned_string();
        }
        let word = self.word(what)?;
        Ok(self.context.string(word))
    }

    /// `@name` or `@"name"`.
    pub fn symbol(&mut self) -> Result<Str> {
        if self.peek() != b'@' {
            return self.fail("expected a symbol, which starts with '@'");
        }
        self.position += 1;
        self.name("a name after '@'")
    }

    /// Passes over the brackets that open next without interpreting them, and gives the offset after them.
    pub(super) fn skip_brackets(&mut self) -> Result<usize> {
        let (start, mut closers) = (self.position, Vec::new());
        loop {
            match self.rest() {
                [b'"', ..] => {
                    self.string()?;
                    continue;
                }
                [b'-', b'>', ..] => self.position += 1,
                [b'>' | b'<', b'=', ..] if closers.last() == Some(&b')') => self.position += 1,
                [b'(', ..] => closers.push(b')'),
                [open @ (b'<' | b'[' | b'{'), ..] => closers.push(open + 2),
                [close @ (b'>' | b']' | b'}' | b')'), ..] if closers.pop() == Some(*close) => {}
                [] | [b'>' | b']' | b'}' | b')', ..] => {
                    self.check_nesting(start, closers.len())?;
                    return self.fail_at(start, "this bracket, or one inside it, is not closed");
                }
                _ => {}
            }
            self.position += 1;
            if closers.is_empty() {
                let end = self.position;
                self.skip();
                return Ok(end);
            }
        }
    }

    /// An error right after the previous token, where something should have followed.
    #[cold]
    pub fn missing(&self, what: &str) -> Box<Diagnostic> {
        let mut before = &self.text[..self.position.min(self.text.len())];
        // A character that starts no token is the fault itself.
        let is_stray = matches!(self.peek(), b'$' | b'&' | b'\'' | b';' | b'\\' | b'`' | b'~' | 0x80..);
        loop {
            let trimmed = before.trim_ascii_end();
            if is_stray || trimmed.len() <= self.start {
                break Diagnostic::new(Origin::at(self.position), format!("expected {what}"));
            }
            let line = memchr::memrchr(b'\n', trimmed).map_or(0, |end| end + 1);
            let ends_line = before[trimmed.len()..].contains(&b'\n') || before.len() == self.text.len();
            before = match memchr::memmem::find(&trimmed[line..], b"//").filter(|_| ends_line) {
                Some(comment) => &trimmed[..line + comment],
                None => break Diagnostic::new(Origin::at(trimmed.len()), format!("expected {what}")),
            };
        }
    }
}
