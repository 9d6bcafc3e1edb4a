//! The values of a batch of lanes, and sets of lanes.
//!
//! A register that all lanes agree on holds one scalar, and an instruction on such registers is computed once. That is
//! found out as the kernel runs, so a loop's counter costs next to nothing in any control flow.

use std::ops::Range;

/// The lanes that a loop handles at once. A chunk without an active lane is skipped if it is at either end.
pub const CHUNK: usize = 16;
pub type Chunk = [u32; CHUNK];

/// Defines a function that is compiled once more for AVX2, and chooses when it is called.
macro_rules! vectorized {
    ($(#[$meta:meta])* $visibility:vis fn $name:ident($($argument:ident: $ty:ty),* $(,)?) $(-> $result:ty)? $body:block) => {
        $(#[$meta])*
        #[allow(unsafe_code, reason = "vector units make the engine several times as fast")]
        $visibility fn $name($($argument: $ty),*) $(-> $result)? {
            #[inline(always)]
            fn plain($($argument: $ty),*) $(-> $result)? $body

            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx2,fma")]
                fn wide($($argument: $ty),*) $(-> $result)? {
                    plain($($argument),*)
                }

                if $crate::embedded::registers::has_avx2() {
                    // SAFETY: the processor has the features.
                    return unsafe { wide($($argument),*) };
                }
            }
            plain($($argument),*)
        }
    };
}
pub(crate) use vectorized;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

#[derive(Clone, Default)]
pub struct Register {
    pub low: Box<[Chunk]>,
    /// Empty unless the values have 64 bits.
    pub high: Box<[Chunk]>,
    /// What all lanes have, if they agree.
    pub uniform: Option<u64>,
    /// `low` and `high` do not hold the uniform value yet.
    is_stale: bool,
}

vectorized! {
    fn fill(plane: &mut [Chunk], word: u32) {
        for lane in plane.as_flattened_mut() {
 *lane = word;
}
    }
}

vectorized! {
    pub fn blend(plane: &mut [Chunk], new: &[Chunk], mask: &[Chunk]) {
        let lanes = plane.as_flattened_mut().iter_mut().zip(new.as_flattened()).zip(mask.as_flattened());
        lanes.for_each(|((old, new), mask)| *old = new & mask | *old & !mask);
    }
}

vectorized! {
    fn are_all(plane: &[Chunk], mask: &[Chunk], word: u32) -> bool {
        let lanes = plane.as_flattened().iter().zip(mask.as_flattened());
        lanes.fold(0, |differs, (own, mask)| differs | (own ^ word) & mask) == 0
    }
}

impl Register {
    pub fn new(chunks: usize, is_wide: bool) -> Self {
        let plane = |chunks| vec![[0; CHUNK]; chunks].into_boxed_slice();
        Self { low: plane(chunks), high: plane(if is_wide { chunks } else { 0 }), uniform: Some(0), is_stale: false }
    }

    #[inline]
    pub fn set_uniform(&mut self, bits: u64) {
        self.is_stale |= self.uniform != Some(bits);
        self.uniform = Some(bits);
    }

    /// Says that the lanes are about to be set one by one.
    #[inline]
    pub fn set_varying(&mut self) {
        (self.uniform, self.is_stale) = (None, false);
    }

    /// Makes a register of 32 bits uniform if the lanes of a mask agree.
    pub fn notice_agreement(&mut self, mask: &Mask) {
        let word = mask.lanes().next().map(|lane| self.word(lane));
        if let Some(word) = word.filter(|&word| are_all(&self.low[mask.chunks.clone()], mask.part(), word)) {
            self.set_uniform(word.into());
        }
    }

    /// Makes `low` and `high` right.
    #[inline]
    pub fn spread(&mut self) {
        if let (true, Some(bits)) = (self.is_stale, self.uniform) {
            fill(&mut self.low, bits as u32);
            if !self.high.is_empty() {
                fill(&mut self.high, (bits >> 32) as u32);
            }
            self.is_stale = false;
        }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> u64 {
        let high = || self.high.as_flattened().get(lane).map_or(0, |&high| u64::from(high) << 32);
        self.uniform.unwrap_or_else(|| u64::from(self.low.as_flattened()[lane]) | high())
    }

    #[inline]
    pub fn word(&self, lane: usize) -> u32 {
        self.uniform.map_or_else(|| self.low.as_flattened()[lane], |bits| bits as u32)
    }

    #[inline]
    pub fn set(&mut self, lane: usize, bits: u64) {
        debug_assert!(self.uniform.is_none());
        self.low.as_flattened_mut()[lane] = bits as u32;
        if let Some(high) = self.high.as_flattened_mut().get_mut(lane) {
            *high = (bits >> 32) as u32;
        }
    }

    /// Copies the lanes of a mask. The other lanes keep their values only if `keeps_others`.
    #[inline]
    pub fn assign(&mut self, from: &mut Self, mask: &Mask, keeps_others: bool) {
        let chunks = mask.chunks.clone();
        match from.uniform {
            Some(bits) if !keeps_others || self.uniform == from.uniform => return self.set_uniform(bits),
            _ if keeps_others => {
                self.spread();
                from.spread();
            }
            _ => {}
        }
        self.set_varying();
        for (to, from) in [(&mut self.low, &from.low), (&mut self.high, &from.high)] {
            match to.get_mut(chunks.clone()) {
                Some(to) if keeps_others => blend(to, &from[chunks.clone()], mask.part()),
                Some(to) => to.copy_from_slice(&from[chunks.clone()]),
                None => {}
            }
        }
    }
}

/// A set of lanes.
#[derive(Clone, Default)]
pub struct Mask {
    /// All ones for a lane in the set. What is outside `chunks` means nothing.
    words: Box<[Chunk]>,
    /// The first and the last of these have a lane in the set.
    pub chunks: Range<usize>,
}

vectorized! {
    /// How many of the lanes have a condition that is true, and how many there are.
    fn count(mask: &[Chunk], condition: &[Chunk]) -> (u32, u32) {
        let (mut true_ones, mut all) = (0, 0);
        for (&mask, &condition) in mask.as_flattened().iter().zip(condition.as_flattened()) {
            (true_ones, all) = (true_ones + (mask & condition & 1), all + (mask & 1));
        }
        (true_ones, all)
    }
}

vectorized! {
    fn split(staying: &mut [Chunk], leaving: &mut [Chunk], condition: &[Chunk], flip: u32) {
        let lanes = staying.as_flattened_mut().iter_mut().zip(leaving.as_flattened_mut()).zip(condition.as_flattened());
        for ((staying, leaving), condition) in lanes {
            *leaving = *staying & ((condition ^ flip) & 1).wrapping_neg();
            *staying &= !*leaving;
        }
    }
}

vectorized! {
    fn unite(all: &mut [Chunk], more: &[Chunk]) {
        all.as_flattened_mut().iter_mut().zip(more.as_flattened()).for_each(|(all, more)| *all |= more);
    }
}

impl Mask {
    pub fn new(chunks: usize) -> Self {
        Self { words: vec![[0; CHUNK]; chunks].into(), chunks: 0..0 }
    }

    pub fn set_first(&mut self, lanes: usize) {
        self.chunks = 0..lanes.div_ceil(CHUNK);
        let (set, rest) = self.words.as_flattened_mut().split_at_mut(lanes);
        set.fill(u32::MAX);
        rest.fill(0);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The words of `chunks`.
    #[inline]
    pub fn part(&self) -> &[Chunk] {
        &self.words[self.chunks.clone()]
    }

    #[inline]
    pub fn has(&self, lane: usize) -> bool {
        self.chunks.contains(&(lane / CHUNK)) && self.words.as_flattened()[lane] != 0
    }

    #[inline]
    pub fn lanes(&self) -> impl Iterator<Item = usize> + Clone {
        self.lanes_in(0..usize::MAX)
    }

    #[inline]
    pub fn lanes_in(&self, span: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        let words = self.words.as_flattened();
        (span.start.max(self.chunks.start * CHUNK)..span.end.min(self.chunks.end * CHUNK))
            .filter(|&lane| words[lane] != 0)
    }

    /// The value of a condition, if all of the lanes agree on it.
    #[inline]
    pub fn agreement(&self, condition: &Register) -> Option<bool> {
        if let Some(bits) = condition.uniform {
            return Some(bits != 0);
        }
        let (true_ones, all) = count(self.part(), &condition.low[self.chunks.clone()]);
        (true_ones == 0 || true_ones == all).then_some(true_ones != 0)
    }

    /// Moves the lanes whose condition is `when` to another set. Some must go, and some stay.
    pub fn split_off(&mut self, leaving: &mut Self, condition: &Register, when: bool) {
        let chunks = self.chunks.clone();
        split(
            &mut self.words[chunks.clone()],
            &mut leaving.words[chunks.clone()],
            &condition.low[chunks.clone()],
            (!when).into(),
        );
        leaving.chunks = chunks;
        self.trim();
        leaving.trim();
    }

    fn trim(&mut self) {
        let has_lane = |chunk: &Chunk| chunk.iter().fold(0, |any, word| any | word) != 0;
        let (first, last) = (self.part().iter().position(has_lane), self.part().iter().rposition(has_lane));
        self.chunks =
            first.zip(last).map_or(0..0, |(first, last)| self.chunks.start + first..self.chunks.start + last + 1);
    }

    /// Takes all lanes of another set.
    #[inline]
    pub fn absorb(&mut self, other: &mut Self) {
        if self.is_empty() {
            std::mem::swap(self, other);
        } else if !other.is_empty() {
            let all = self.chunks.start.min(other.chunks.start)..self.chunks.end.max(other.chunks.end);
            self.words[all.start..self.chunks.start].fill([0; CHUNK]);
            self.words[self.chunks.end..all.end].fill([0; CHUNK]);
            unite(&mut self.words[other.chunks.clone()], other.part());
            self.chunks = all;
        }
        other.chunks = 0..0;
    }
}
