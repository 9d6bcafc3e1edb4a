//! A set that threads fill at the same time, and read without a lock.

use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

const SHARDS: usize = 16;

/// Hands out one index per distinct value. Indices depend on thread timing, so they must never order output.
pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    /// Each entry is an index and half of its value's hash, so that growing a table reads no value.
    shards: [Mutex<HashTable<(u32, u32)>>; SHARDS],
    hasher: foldhash::fast::RandomState,
}

impl<T: Clone> Clone for Interner<T> {
    fn clone(&self) -> Self {
        // With every shard locked, no value is half added.
        let tables = self.shards.each_ref().map(|shard| shard.lock().unwrap_or_else(PoisonError::into_inner));
        let shards = tables.each_ref().map(|table| Mutex::new(HashTable::clone(table)));
        Self { values: self.values.clone(), shards, hasher: self.hasher.clone() }
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T> Interner<T> {
    pub fn new() -> Self {
        Self { values: boxcar::Vec::new(), shards: Default::default(), hasher: Default::default() }
    }

    #[inline]
    pub fn get(&self, index: u32) -> &T {
        &self.values[index as usize]
    }

    pub fn len(&self) -> usize {
        self.values.count()
    }

    /// The index of the value that `matches` the key, which `make` creates if there is none.
    #[inline]
    pub fn intern<K: Hash>(&self, key: K, matches: impl Fn(&T, &K) -> bool, make: impl FnOnce(K) -> T) -> u32 {
        let full = self.hasher.hash_one(&key);
        let hash = full as u32;
        let mut table = self.shards[(full >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(index, _)) =
            table.find(spread(hash), |&(index, other)| other == hash && matches(self.get(index), &key))
        {
            return index;
        }
        let index = self.values.push(make(key)) as u32;
        table.insert_unique(spread(hash), (index, hash), |&(_, hash)| spread(hash));
        index
    }
}
