//! A small memory of recent lines, for the parser and the printer.
//!
//! Compilers write the same few lines over and over, with other names in them: `spirv.FMul %a, %b : f32`. Taking a line's op
//! or an op's line from an earlier one costs less than following the syntax. The two are matched by their *likeness*:
//! a few words that hold all that decides the result.

use smallvec::SmallVec;
use spirula_ir::{Body, Value};

const MOST_WORDS: usize = 20;
/// A likeness has one place in a table of this size, and puts out the one that was there. So whatever the input, a clash
/// of hashes costs no more than a line that is new.
const PLACES: usize = 1 << 9;
/// After so many new lines in a row, only one in so many is looked up, until one is known.
const PATIENCE: usize = 32;

struct Entry<T> {
    likeness: SmallVec<[u128; 8]>,
    outcome: T,
}

pub struct Recall<T> {
    /// Empty until something is remembered.
    table: Vec<Option<Box<Entry<T>>>>,
    /// The likeness of the line at hand.
    words: [u128; MOST_WORDS],
    length: usize,
    hash: u64,
    new_in_a_row: usize,
}

impl<T> Default for Recall<T> {
    fn default() -> Self {
        Self { table: Vec::new(), words: [0; MOST_WORDS], length: 0, hash: 0, new_in_a_row: 0 }
    }
}

impl<T> Recall<T> {
    /// Starts on the likeness of the next line. `None` if lines repeat so rarely here that this one is not worth it.
    #[inline(always)]
    pub fn start(&mut self) -> Option<()> {
        (self.length, self.hash, self.new_in_a_row) = (0, 0, self.new_in_a_row + 1);
        (self.new_in_a_row < PATIENCE || self.new_in_a_row.is_multiple_of(PATIENCE)).then_some(())
    }

    /// `None` if the likeness is too long.
    #[inline(always)]
    pub fn push(&mut self, word: u128) -> Option<()> {
        *self.words.get_mut(self.length)? = word;
        let mixed = self.hash.rotate_left(29) ^ word as u64 ^ ((word >> 64) as u64).rotate_left(5);
        (self.length, self.hash) = (self.length + 1, mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        Some(())
    }

    /// Adds an operand: its type, and which of the `earlier` ones it is again. With one value in two places, a line does not
    /// show which is which operand, so it can stand only for lines that repeat a value in the same way.
    #[inline(always)]
    pub fn push_operand(&mut self, body: &Body, value: Value, earlier: &[Value]) -> Option<()> {
        let first_place = earlier.iter().take_while(|&&other| other != value).count();
        self.push((body.type_of(value).index() as u128) << 32 | first_place as u128)
    }

    #[inline(always)]
    fn place(&self) -> usize {
        (self.hash >> (u64::BITS - PLACES.ilog2())) as usize
    }

    /// What was remembered for a line like the one at hand.
    #[inline(always)]
    pub fn find(&mut self) -> Option<&T> {
        let entry =
            self.table.get(self.place())?.as_deref().filter(|entry| entry.likeness[..] == self.words[..self.length])?;
        self.new_in_a_row = 0;
        Some(&entry.outcome)
    }

    pub fn remember(&mut self, outcome: T) {
        let place = self.place();
        self.table.resize_with(PLACES, || None);
        self.table[place] =
            Some(Box::new(Entry { likeness: SmallVec::from_slice(&self.words[..self.length]), outcome }));
    }
}
