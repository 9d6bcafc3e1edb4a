//! The shadow of memory that invocations share: for each location, the few accesses that a later one could race with.
//!
//! It keeps the last write, and two of the reads and two of the atomics since. Of those that are not ordered it keeps
//! two that lie far apart, since a barrier that orders one of them is then least likely to order the other.

use super::order::{Class, Event, Order};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

/// Locations, in pages that are made when they are first accessed.
struct Pages<T>(Vec<Option<Box<[T; PAGE]>>>);

const PAGE: usize = 256;

impl<T: Copy + Default> Pages<T> {
    #[inline]
    fn at(&mut self, index: usize) -> &mut T {
        if index / PAGE >= self.0.len() {
            self.0.resize_with(index / PAGE + 1, || None);
        }
        &mut self.0[index / PAGE].get_or_insert_with(|| Box::new([T::default(); PAGE]))[index % PAGE]
    }

    #[inline]
    fn get(&self, index: usize) -> Option<&T> {
        Some(&self.0.get(index / PAGE)?.as_ref()?[index % PAGE])
    }
}

pub struct Shadow {
    writes: Pages<Event>,
    /// For each use but `Write`.
    others: [Pages<[Event; 2]>; 3],
}

const OTHERS: [Use; 3] = [Use::Read, Use::AtomicRead, Use::AtomicWrite];

impl Shadow {
    pub fn new() -> Self {
        Self { writes: Pages(Vec::new()), others: [0; 3].map(|_| Pages(Vec::new())) }
    }

    /// Records an access, and tells `report` of each earlier one that it races with.
    #[inline]
    pub fn access(
        &mut self,
        order: &Order,
        class: Class,
        location: usize,
        now: Event,
        how: Use,
        mut report: impl FnMut(Event, Use),
    ) {
        // Each workgroup has new workgroup memory.
        let is_open = |earlier: &Event| {
            earlier.time != 0
                && (class != Class::Workgroup || earlier.group == now.group)
                && !order.precedes(earlier, &now, class)
        };
        if let Some(&write) = self.writes.get(location).filter(|write| is_open(write)) {
            report(write, Use::Write);
        }
        let conflicts = match how {
            Use::Write => 0..3,
            Use::Read => 2..3,
            Use::AtomicWrite => 0..1,
            Use::AtomicRead => 0..0,
        };
        for kind in conflicts {
            self.others[kind]
                .get(location)
                .into_iter()
                .flatten()
                .filter(|other| is_open(other))
                .for_each(|&other| report(other, OTHERS[kind]));
        }
        let Some(kind) = OTHERS.iter().position(|&other| other == how) else { return *self.writes.at(location) = now };
        let [first, second] = self.others[kind].at(location);
        if !is_open(first) {
            *first = now;
        } else if order.is_same_subgroup(first, second) || !order.is_same_subgroup(first, &now) || !is_open(second) {
            *second = now;
        }
    }
}
