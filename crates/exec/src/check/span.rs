//! A stretch of lanes and which of them are active, as plain slices. The checker asks most of its questions of a whole
//! span at once, in loops that become vector instructions, and goes lane by lane only if the answer is a bad one.

use crate::embedded::registers::{CHUNK, Mask, Register, vectorized};
use std::ops::Range;

/// In place of the offset of a lane that accesses nothing.
pub const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub first: usize,
    /// All ones for an active lane.
    pub mask: &'a [u32],
}

vectorized! {
    /// Moves each offset that is active and below `end`, and tells whether all active ones are.
    fn displace(offsets: &mut [u32], mask: &[u32], displacement: u32, end: u32) -> bool {
        let mut outside = 0;
        for (offset, &mask) in offsets.iter_mut().zip(mask) {
            let inside = u32::from(*offset < end).wrapping_neg();
            outside |= mask & !inside;
            *offset = offset.wrapping_add(displacement) | !(mask & inside);
        }
        outside == 0
    }
}

impl<'a> Span<'a> {
    #[inline]
    pub fn of(active: &'a Mask) -> Self {
        Self { first: active.chunks.start * CHUNK, mask: active.part().as_flattened() }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.first..self.first + self.mask.len()
    }

    #[inline]
    pub fn lanes(self) -> impl Iterator<Item = usize> + Clone {
        self.range().zip(self.mask).filter(|&(_, &mask)| mask != 0).map(|(lane, _)| lane)
    }

    #[inline]
    pub fn count(self) -> usize {
        self.mask.iter().map(|mask| mask & 1).sum::<u32>() as usize
    }

    /// Whether the low word of a register passes a test in any active lane.
    #[inline]
    pub fn any(self, register: &Register, test: impl Fn(u32) -> bool) -> bool {
        if let Some(bits) = register.uniform {
            return test(bits as u32);
        }
        let words = register.low.as_flattened()[self.range()].iter().zip(self.mask);
        words.fold(0, |any, (&word, mask)| any | mask & u32::from(test(word))) != 0
    }

    /// Takes the lanes from the first active one up to one that has another word in the register.
    pub fn split_off_run(&mut self, register: &Register) -> Option<Self> {
        let start = self.lanes().next()?;
        let word = register.word(start);
        let end = self.lanes().find(|&lane| register.word(lane) != word).unwrap_or(self.range().end);
        let (run, rest) = self.mask[start - self.first..].split_at(end - start);
        *self = Self { first: end, mask: rest };
        Some(Self { first: start, mask: run })
    }

    /// Lists where each lane accesses an object: at its offset plus the displacement if the offset is below `end`, and
    /// else [`NOWHERE`]. Tells whether every active lane is inside.
    #[inline]
    pub fn locate(self, offsets: &Register, displacement: u32, end: u32, list: &mut Vec<u32>) -> bool {
        list.clear();
        match offsets.uniform {
            Some(bits) => list.resize(self.mask.len(), bits as u32),
            None => list.extend_from_slice(&offsets.low.as_flattened()[self.range()]),
        }
        displace(list, self.mask, displacement, end)
    }
}
