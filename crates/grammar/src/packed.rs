//! Strings and lists for static tables that hold no pointers.
//!
//! The program is loaded at a random address, so the loader must correct each pointer in a table before the program
//! starts, and copy each page that has one. For the tables of ops that would take as long as a small shader does. A table
//! without pointers stays in the file until it is read. So a row keeps a short list in itself, or a `Span` of a pool.

use std::fmt::{self, Debug, Display, Formatter};
use std::ops::{Deref, Range};

/// A run of a pool that many rows share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    start: u32,
    length: u16,
}

pub(crate) const fn span(start: u32, length: u16) -> Span {
    Span { start, length }
}

impl Span {
    #[inline]
    const fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }

    #[inline]
    pub const fn of<T>(self, pool: &[T]) -> &[T] {
        pool.split_at(self.range().end).0.split_at(self.range().start).1
    }

    #[inline]
    pub const fn of_text(self, pool: &str) -> &str {
        pool.split_at(self.range().end).0.split_at(self.range().start).1
    }

    /// Whether it spells `text`. The pool is read only if the lengths agree.
    #[inline]
    pub fn is(self, pool: &str, text: &[u8]) -> bool {
        usize::from(self.length) == text.len() && self.of(pool.as_bytes()) == text
    }
}

/// A list of strings, laid end to end at compile time by [`texts!`](crate::texts).
pub struct Texts {
    pub joined: &'static str,
    /// Where each starts, and then where the last one ends.
    pub bounds: &'static [u32],
}

impl Texts {
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'static str> {
        self.joined.get(self.range(index)?)
    }

    /// The same, without the cost of checking that it lies between characters.
    #[inline]
    pub fn bytes(&self, index: usize) -> Option<&'static [u8]> {
        self.joined.as_bytes().get(self.range(index)?)
    }

    #[inline]
    fn range(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.bounds.get(index..)?.first_chunk()?;
        Some(start as usize..end as usize)
    }

    /// `N` is one more than the number of strings.
    pub const fn bounds_of<const N: usize>(list: &[&str]) -> [u32; N] {
        let (mut bounds, mut index) = ([0; N], 0);
        while index < list.len() {
            bounds[index + 1] = bounds[index] + list[index].len() as u32;
            index += 1;
        }
        bounds
    }

    pub const fn join<const BYTES: usize>(mut list: &[&str]) -> [u8; BYTES] {
        let mut joined = [0; BYTES];
        let mut free = joined.as_mut_slice();
        while let [first, rest @ ..] = list {
            let (own, after) = free.split_at_mut(first.len());
            own.copy_from_slice(first.as_bytes());
            (list, free) = (rest, after);
        }
        joined
    }
}

/// Makes [`Texts`] of a constant list of strings.
#[macro_export]
macro_rules! texts {
    ($list:expr) => {{
        use $crate::packed::Texts;
        const BOUNDS: &[u32] = &Texts::bounds_of::<{ $list.len() + 1 }>($list);
        const JOINED: &[u8] = &Texts::join::<{ BOUNDS[$list.len()] as usize }>($list);
        let Ok(joined) = str::from_utf8(JOINED) else { unreachable!() };
        Texts { joined, bounds: BOUNDS }
    }};
}

/// Up to `N` items, held in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Few<T, const N: usize> {
    length: u8,
    items: [T; N],
}

impl<T: Copy, const N: usize> Few<T, N> {
    /// `unused` fills the room that is left.
    pub const fn new(given: &[T], unused: T) -> Self {
        assert!(given.len() <= N && N <= u8::MAX as usize, "this list is too long to be held in place");
        let mut items = [unused; N];
        items.split_at_mut(given.len()).0.copy_from_slice(given);
        Self { length: given.len() as u8, items }
    }

    #[inline]
    pub const fn items(&self) -> &[T] {
        self.items.split_at(self.length as usize).0
    }
}

impl<T: Copy, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.items()
    }
}

/// A string of up to `N` bytes, held in place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ShortText<const N: usize>(Few<u8, N>);

impl<const N: usize> ShortText<N> {
    pub const fn new(text: &str) -> Self {
        Self(Few::new(text.as_bytes(), 0))
    }

    #[inline]
    pub const fn bytes(&self) -> &[u8] {
        self.0.items()
    }

    /// This reads it through, so a hot loop should take [`Self::bytes`].
    pub const fn text(&self) -> &str {
        let Ok(text) = str::from_utf8(self.bytes()) else { unreachable!() };
        text
    }
}

impl<const N: usize> PartialEq<&str> for ShortText<N> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.bytes() == other.as_bytes()
    }
}

impl<const N: usize> Display for ShortText<N> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(self.text())
    }
}

impl<const N: usize> Debug for ShortText<N> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.text(), out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_strings_come_back_as_they_were() {
        const LIST: &[&str] = &["one", "", "größer"];
        static TEXTS: Texts = texts!(LIST);
        assert_eq!([0, 1, 2, 3, 4].map(|index| TEXTS.get(index)), [Some("one"), Some(""), Some("größer"), None, None]);
        assert_eq!(ShortText::<8>::new("größer").text(), "größer");
        assert_eq!(span(1, 2).of_text("abcd"), "bc");
    }
}
