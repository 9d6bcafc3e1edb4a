//! Tables that are indexed by a handle and by nothing else, so that using the wrong kind of index does not compile.
//!
//! ```
//! use spirula_ir::{Block, SideTable};
//!
//! let mut depths: SideTable<Block, u32> = SideTable::new(0);
//! depths[Block::from_index(3)] = 7;
//! assert_eq!((depths[Block::from_index(3)], depths[Block::from_index(90)]), (7, 0));
//! ```

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A handle that is a small, dense number.
pub trait Key: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Defines types of handle. An `Option` of one takes no more room than the handle.
#[macro_export]
macro_rules! keys {
    ($($(#[$doc:meta])* $visibility:vis $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub const fn from_index(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl $crate::Key for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::from_index(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }
    )*};
}

impl Key for u32 {
    #[inline]
    fn from_index(index: usize) -> Self {
        index as Self
    }

    #[inline]
    fn index(self) -> usize {
        self as usize
    }
}

/// A value for every key of a kind, those that are made later included. A key that was never set has the default.
#[derive(Clone, Debug)]
pub struct SideTable<K, V> {
    values: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K: Key, V: Clone + Default> Default for SideTable<K, V> {
    fn default() -> Self {
        Self::new(V::default())
    }
}

impl<K: Key, V: Clone> SideTable<K, V> {
    pub const fn new(default: V) -> Self {
        Self { values: Vec::new(), default, key: PhantomData }
    }

    /// A table with room for `count` keys, so that setting those never grows it.
    #[inline]
    pub fn sized(count: usize, default: V) -> Self {
        Self { values: vec![default.clone(); count], default, key: PhantomData }
    }

    /// Gives every key the default again, and makes room for `count` of them.
    pub fn reset(&mut self, count: usize) {
        self.values.clear();
        self.values.resize(count, self.default.clone());
    }

    /// Sets a key, and gives what it had before.
    #[inline]
    pub fn replace(&mut self, key: K, value: V) -> V {
        std::mem::replace(&mut self[key], value)
    }

    /// The keys that there is room for, in order, with their values.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> + Clone {
        self.values.iter().enumerate().map(|(index, value)| (K::from_index(index), value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.values.iter_mut()
    }

    #[cold]
    fn grow_to(&mut self, index: usize) {
        self.values.resize(index + 1, self.default.clone());
    }
}

impl<K: Key, V> Index<K> for SideTable<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.values.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Key, V: Clone> IndexMut<K> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.values.len() {
            self.grow_to(key.index());
        }
        &mut self.values[key.index()]
    }
}

/// A list that hands out the keys of its items.
#[derive(Clone, Debug)]
pub struct Arena<K, V>(Vec<V>, PhantomData<K>);

impl<K, V> Default for Arena<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K: Key, V> Arena<K, V> {
    #[inline]
    pub fn push(&mut self, value: V) -> K {
        self.0.push(value);
        K::from_index(self.0.len() - 1)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + ExactSizeIterator + Clone + use<K, V> {
        (0..self.0.len()).map(K::from_index)
    }

    pub fn values(&self) -> &[V] {
        &self.0
    }

    pub fn extend(&mut self, values: impl Iterator<Item = V>) {
        self.0.extend(values);
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn copy_from(&mut self, other: &Self)
    where
        V: Clone,
    {
        self.0.clone_from(&other.0);
    }
}

impl<K: Key, V> Index<K> for Arena<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.0[key.index()]
    }
}

impl<K: Key, V> IndexMut<K> for Arena<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.0[key.index()]
    }
}
