//! A set that threads fill at the same time, and read without a lock.

use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

const SHARDS: usize = 16;
/// How many values lie in a plain array. Those that come first are read most, and finding one there takes half the steps.
const HEAD: usize = 64;

/// Each entry is an index and half of its value's hash, so that growing the table reads no value.
type Shard = HashTable<(u32, u32)>;

/// A list that threads append to, whose items never move.
struct Values<T> {
    head: Box<[OnceLock<T>; HEAD]>,
    tail: Box<boxcar::Vec<T>>,
    count: AtomicUsize,
}

impl<T> Values<T> {
    fn push(&self, value: T) -> usize {
        let index = self.count.fetch_add(1, Ordering::Relaxed);
        match self.head.get(index) {
            Some(slot) => {
                slot.get_or_init(|| value);
                index
            }
            None => HEAD + self.tail.push(value),
        }
    }
}

/// Hands out one index per distinct value. Indices depend on thread timing, so they must never order output.
///
/// Its large parts are boxed, because a module holds three and is passed by value.
pub(crate) struct Interner<T> {
    values: Values<T>,
    shards: Box<[Mutex<Shard>; SHARDS]>,
    hasher: foldhash::fast::RandomState,
}

impl<T: Clone> Clone for Interner<T> {
    fn clone(&self) -> Self {
        // With every shard locked, no value is half added.
        let tables = self.shards.each_ref().map(|shard| shard.lock().unwrap_or_else(PoisonError::into_inner));
        let shards = Box::new(tables.each_ref().map(|table| Mutex::new(HashTable::clone(table))));
        let values =
            Values { head: self.values.head.clone(), tail: self.values.tail.clone(), count: self.len().into() };
        Self { values, shards, hasher: self.hasher.clone() }
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T> Interner<T> {
    pub fn new() -> Self {
        let head = Box::new([const { OnceLock::new() }; HEAD]);
        let values = Values { head, tail: Box::default(), count: AtomicUsize::new(0) };
        Self { values, shards: Default::default(), hasher: Default::default() }
    }

    #[inline]
    pub fn get(&self, index: u32) -> &T {
        match self.values.head.get(index as usize).and_then(OnceLock::get) {
            Some(value) => value,
            None => &self.values.tail[(index as usize).wrapping_sub(HEAD)],
        }
    }

    /// The values so far, with their indices.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        let head = (0..).zip(&*self.values.head).filter_map(|(index, slot)| Some((index, slot.get()?)));
        head.chain(self.values.tail.iter().map(|(index, value)| ((HEAD + index) as u32, value)))
    }

    pub fn len(&self) -> usize {
        self.values.count.load(Ordering::Relaxed)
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
