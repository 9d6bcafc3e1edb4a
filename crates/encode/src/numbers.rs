//! The ids of the constants that are one word long. A module with weights has millions, nearly all different.
//!
//! Their table outgrows the cache, so the time goes to waiting for memory. A general map waits once for each number. This
//! one has a number's word and id side by side, and can fetch the places of a whole list at once, so that the waits overlap.

use std::hash::BuildHasher;

#[derive(Clone, Copy, Default)]
struct Slot {
    word: u32,
    /// 0 in a free slot.
    id: u32,
}

/// The numbers of one type. Each lies in the first free slot from where its hash points.
#[derive(Default)]
pub struct Numbers {
    slots: Vec<Slot>,
    count: usize,
    hasher: foldhash::fast::RandomState,
}

impl Numbers {
    /// Makes room for so many more.
    #[inline]
    pub fn reserve(&mut self, more: usize) {
        if 3 * (self.count + more) > 2 * self.slots.len() {
            self.resize((3 * (self.count + more) / 2 + 8).max(2 * self.slots.len()));
        }
    }

    #[cold]
    fn resize(&mut self, length: usize) {
        let old = std::mem::replace(&mut self.slots, vec![Slot::default(); length]);
        old.into_iter().filter(|slot| slot.id != 0).for_each(|slot| *self.slot(slot.word) = slot);
    }

    #[inline(always)]
    fn home(&self, word: u32) -> usize {
        // The hash of a small key is weak in its high bits, which the place is taken from.
        let hash = self.hasher.hash_one(word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn slot(&mut self, word: u32) -> &mut Slot {
        let mut at = self.home(word);
        while self.slots[at].id != 0 && self.slots[at].word != word {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        &mut self.slots[at]
    }

    /// Gets ready to look for these numbers.
    pub fn fetch(&mut self, words: &[u32]) {
        self.reserve(words.len());
        std::hint::black_box(words.iter().fold(0, |any, &word| any | self.slots[self.home(word)].id));
    }

    /// The id of a number. If it has none, it gets `new`.
    #[inline(always)]
    pub fn id_or(&mut self, word: u32, new: u32) -> u32 {
        self.reserve(1);
        let slot = self.slot(word);
        if slot.id != 0 {
            return slot.id;
        }
        *slot = Slot { word, id: new };
        self.count += 1;
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_its_first_id_as_the_table_grows() {
        let (mut numbers, word) = (Numbers::default(), |id: u32| (id - 1) << 19);
        assert!((1..5000).all(|id| numbers.id_or(word(id), id) == id));
        numbers.fetch(&[7; 9000]);
        assert!((1..5000).all(|id| numbers.id_or(word(id), 9999) == id));
    }
}
