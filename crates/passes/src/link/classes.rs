//! Things that the linker has found to be one, such as two types, and which of them stands for all.

use spirula_ir::Map;
use std::hash::Hash;

pub struct Classes<T> {
    parents: Map<T, T>,
    /// Those that no longer stand for themselves, in the order in which they gave way.
    joined: Vec<T>,
}

impl<T: Copy + Eq + Hash> Classes<T> {
    pub fn new() -> Self {
        Self { parents: Map::default(), joined: Vec::new() }
    }

    pub fn leader(&mut self, mut item: T) -> T {
        while let Some(&parent) = self.parents.get(&item) {
            let above = self.parents.get(&parent).copied().unwrap_or(parent);
            self.parents.insert(item, above);
            item = above;
        }
        item
    }

    /// What stands for the second will stand for both.
    pub fn join(&mut self, giving_way: T, kept: T) {
        let (giving_way, kept) = (self.leader(giving_way), self.leader(kept));
        if giving_way != kept {
            self.parents.insert(giving_way, kept);
            self.joined.push(giving_way);
        }
    }

    /// Each that has given way, with what stands for it.
    pub fn replacements(mut self) -> Vec<(T, T)> {
        std::mem::take(&mut self.joined).into_iter().map(|item| (item, self.leader(item))).collect()
    }
}
