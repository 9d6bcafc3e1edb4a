//! The memory of a body as a whole: making room, using it again for another body, and bringing it into the cache.

use super::{Body, RegionData};

/// A body with more ops is not worth copying.
const SMALL: usize = 1 << 14;
/// A body with more ops does not stay in the cache from when it is fetched until it is walked.
const FITS_CACHE: usize = 1 << 10;

impl Body {
    /// Takes what was built, in arenas of the exact size, and leaves an empty body that keeps its capacity.
    /// Building many functions in one scratch body so avoids regrowing each one's arenas.
    pub fn take_compact(&mut self) -> Self {
        if self.ops.len() > SMALL || self.has_nested() {
            return std::mem::take(self);
        }
        let built = self.clone();
        self.clear();
        built
    }

    /// Empties the body and keeps its capacity.
    pub fn clear(&mut self) {
        self.ops.clear();
        self.values.clear();
        self.blocks.clear();
        self.regions.clear();
        self.regions.push(RegionData::default());
        self.links.clear();
        self.value_pool.clear();
        self.attr_pool.clear();
        self.successor_pool.clear();
        self.region_pool.clear();
        self.nested.clear();
        self.argument_origins = None;
        self.highest_kind = 0;
    }

    /// Makes room for about this many more ops.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.value_pool.reserve(ops * 2);
        self.attr_pool.reserve(ops / 2);
    }

    /// Makes room for the body to become so many times as large, with more of what it has.
    pub fn reserve_times(&mut self, times: usize) {
        let more = |length: usize| length * times.saturating_sub(1);
        self.ops.reserve(more(self.ops.len()));
        self.values.reserve(more(self.values.len()));
        self.blocks.reserve(more(self.blocks.len()));
        self.regions.reserve(more(self.regions.len()));
        self.links.reserve(more(self.links.len()));
        self.value_pool.reserve(more(self.value_pool.len()));
        self.attr_pool.reserve(more(self.attr_pool.len()));
        self.successor_pool.reserve(more(self.successor_pool.len()));
    }

    /// Lets `work` change a small body in `scratch`, whose arenas have grown for earlier ones. Growing each body's own would
    /// move them several times, and lock the heap of the thread that made them.
    pub fn change_in<T>(&mut self, scratch: &mut Self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.ops.len() > SMALL || self.has_nested() {
            return work(self);
        }
        scratch.ops.copy_from(&self.ops);
        scratch.values.copy_from(&self.values);
        scratch.blocks.copy_from(&self.blocks);
        scratch.regions.copy_from(&self.regions);
        scratch.links.clone_from(&self.links);
        scratch.value_pool.clone_from(&self.value_pool);
        scratch.attr_pool.clone_from(&self.attr_pool);
        scratch.successor_pool.clone_from(&self.successor_pool);
        scratch.region_pool.clone_from(&self.region_pool);
        (scratch.argument_origins, scratch.highest_kind) = (self.argument_origins.take(), self.highest_kind);
        let outcome = work(scratch);
        *self = scratch.take_compact();
        outcome
    }

    /// Brings a small body into the cache before a walk. A walk finds each op through the one before it, and so would
    /// wait for them one by one.
    pub fn fetch(&self) {
        fn touch<T>(arena: &[T], word: impl Fn(&T) -> usize) -> usize {
            const CACHE_LINE: usize = 64;
            arena.iter().step_by(CACHE_LINE / size_of::<T>()).fold(0, |all, item| all | word(item))
        }
        if self.ops.len() <= FITS_CACHE {
            std::hint::black_box(
                touch(self.ops.values(), |op| op.links as usize)
                    | touch(self.values.values(), |value| value.def as usize)
                    | touch(self.blocks.values(), |block| block.arguments.count as usize)
                    | touch(self.regions.values(), |region| region.blocks.len())
                    | touch(&self.links, |links| links.nested as usize)
                    | touch(&self.value_pool, |value| value.index())
                    | touch(&self.attr_pool, |entry| entry.name.index()),
            );
        }
    }
}
