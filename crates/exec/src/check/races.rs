//! The shadow of memory that invocations share: for each location, the few accesses that a later one could race with.
//!
//! It keeps the last write, and two of the reads and two of the atomics since. Of those that are not ordered it keeps
//! two that lie far apart, since a barrier that orders one of them is then least likely to order the other.
//!
//! Most accesses are reads of workgroup memory between two barriers, with no write among them. They can race with
//! nothing, so they only wait in a short queue. A write enters them in the shadow, and the next barrier drops them.

use super::event::{Class, Event, Use};
use super::order::Order;
use super::span::NOWHERE;
use smallvec::SmallVec;
use std::ops::Range;

/// One event for each location, in pages that are made when they are first set.
#[derive(Default)]
struct Plane(Vec<Option<Box<[Event; PAGE]>>>);

const PAGE: usize = 256;
/// How many reads may wait. No more than fit in the cache.
const QUEUE: usize = 1 << 16;

impl Plane {
    #[inline(always)]
    fn at(&mut self, location: usize) -> &mut Event {
        #[cold]
        fn new_page() -> Box<[Event; PAGE]> {
            Box::new([Event::default(); PAGE])
        }
        if location / PAGE >= self.0.len() {
            self.0.resize_with(location / PAGE + 1, || None);
        }
        &mut self.0[location / PAGE].get_or_insert_with(new_page)[location % PAGE]
    }

    #[inline(always)]
    fn get(&self, location: usize) -> Option<&Event> {
        Some(&self.0.get(location / PAGE)?.as_ref()?[location % PAGE])
    }
}

impl Use {
    /// Where its events are kept.
    fn planes(self) -> Range<usize> {
        match self {
            Self::Write => 0..1,
            Self::Read => 1..3,
            Self::AtomicRead => 3..5,
            Self::AtomicWrite => 5..7,
        }
    }

    fn conflicts(self) -> &'static [Self] {
        match self {
            Self::Write => &[Self::Write, Self::Read, Self::AtomicRead, Self::AtomicWrite],
            Self::Read => &[Self::Write, Self::AtomicWrite],
            Self::AtomicRead => &[Self::Write],
            Self::AtomicWrite => &[Self::Write, Self::Read],
        }
    }
}

/// What one instruction does in a span of lanes.
#[derive(Clone, Copy)]
pub struct Accesses<'a> {
    pub how: Use,
    /// That of the first lane.
    pub first: Event,
    pub bytes: u32,
    /// For each lane, or [`NOWHERE`].
    pub offsets: &'a [u32],
}

impl Accesses<'_> {
    #[inline(always)]
    pub fn each(self) -> impl Iterator<Item = (Event, u32)> {
        let lanes = self.offsets.iter().enumerate().filter(|&(_, &offset)| offset != NOWHERE);
        lanes.map(move |(index, &offset)| (Event { lane: self.first.lane + index as u32, ..self.first }, offset))
    }

    /// That of one lane, by its place in the span.
    pub fn only(self, index: usize) -> Self {
        let first = Event { lane: self.first.lane + index as u32, ..self.first };
        Self { first, offsets: &self.offsets[index..=index], ..self }
    }
}

/// Is told of each race: the offset, the access that is made now, and the earlier one with its use.
pub type Report<'a> = &'a mut dyn FnMut(u32, Event, (Event, Use));

pub struct Shadow {
    pub class: Class,
    /// A location has 2 to this power of bytes.
    grain: u32,
    /// What is written may stay in a workgroup's cache, so no other workgroup can rely on reading it.
    is_incoherent: bool,
    planes: [Plane; 7],
    /// For each use, the last access to any location.
    latest: [Event; 4],
    /// `None` if reads may not wait.
    queue: Option<Queue>,
}

#[derive(Default)]
struct Queue {
    /// The first lane's event, the size, and the part of `offsets`.
    reads: Vec<(Event, u32, Range<usize>)>,
    offsets: Vec<u32>,
}

/// Whether there is no access, or one that every access from now on is known to follow.
#[inline(always)]
fn is_settled(order: &Order, class: Class, earlier: &Event) -> bool {
    match earlier.group == order.group {
        true => earlier.time < order.settled[class as usize].max(1),
        // Each workgroup has new workgroup memory.
        false => earlier.time == 0 || class == Class::Workgroup,
    }
}

#[inline(always)]
fn is_open(order: &Order, class: Class, earlier: &Event, now: &Event) -> bool {
    !is_settled(order, class, earlier) && !order.precedes(earlier, now, class)
}

impl Shadow {
    /// A read that waits is entered with what its lane knows by then. That must be no more than barriers have told all
    /// lanes, so in a kernel that `has_atomics` none waits.
    pub fn new(class: Class, grain: u32, is_incoherent: bool, has_atomics: bool) -> Self {
        let queue = (class == Class::Workgroup && !has_atomics).then(Queue::default);
        Self { class, grain, is_incoherent, planes: Default::default(), latest: Default::default(), queue }
    }

    #[inline(always)]
    fn locations(&self, offset: u32, bytes: u32) -> Range<usize> {
        (offset >> self.grain) as usize..((offset + bytes - 1) >> self.grain) as usize + 1
    }

    /// Whether any access of a use may be one that a later access does not follow.
    fn has_unsettled(&self, order: &Order, how: Use) -> bool {
        let latest = &self.latest[how as usize];
        if self.class == Class::Workgroup { !is_settled(order, self.class, latest) } else { latest.time != 0 }
    }

    /// Records reads in which all lanes have the same offset.
    pub fn read_together(&mut self, order: &Order, reads: Accesses, report: Report) {
        let is_inside = |&offset: &u32| offset != NOWHERE;
        let ends = reads.offsets.iter().position(is_inside).zip(reads.offsets.iter().rposition(is_inside));
        let Some((first, last)) = ends else { return };
        let planes = Use::Read.conflicts().iter().flat_map(|how| &self.planes[how.planes()]);
        let locations = self.locations(reads.offsets[first], reads.bytes);
        let mut writes = planes.flat_map(|plane| locations.clone().filter_map(|location| plane.get(location)));
        if !writes.all(|write| is_settled(order, self.class, write)) {
            return self.access(order, reads, report);
        }
        // None races, and the shadow would keep these two.
        self.access(order, reads.only(first), report);
        self.access(order, reads.only(last), report);
    }

    /// Records accesses, and reports each earlier one that they race with.
    pub fn access(&mut self, order: &Order, accesses: Accesses, report: Report) {
        let has_reads = self.has_unsettled(order, Use::Read);
        self.latest[accesses.how as usize] = accesses.first;
        let mut rivals: SmallVec<[(usize, Use); 8]> = SmallVec::new();
        for &how in accesses.how.conflicts().iter().filter(|&&how| self.has_unsettled(order, how)) {
            rivals.extend(how.planes().map(|plane| (plane, how)));
        }
        if let Some(mut queue) = self.queue.take() {
            let waits = accesses.how == Use::Read && rivals.is_empty();
            if !(has_reads && waits && queue.offsets.len() < QUEUE) {
                for (first, bytes, part) in queue.reads.drain(..).filter(|_| has_reads) {
                    let reads = Accesses { how: Use::Read, first, bytes, offsets: &queue.offsets[part] };
                    self.enter(order, reads, &[], report);
                }
                queue.offsets.clear();
            }
            let queue = self.queue.insert(queue);
            if waits {
                let start = queue.offsets.len();
                queue.offsets.extend_from_slice(accesses.offsets);
                return queue.reads.push((accesses.first, accesses.bytes, start..queue.offsets.len()));
            }
        }
        self.enter(order, accesses, &rivals, report);
    }

    /// `rivals` are the planes that may hold an access to race with.
    fn enter(&mut self, order: &Order, accesses: Accesses, rivals: &[(usize, Use)], report: Report) {
        let (class, own) = (self.class, accesses.how.planes().start);
        let misses_writes = self.is_incoherent && accesses.how == Use::Read;
        for (now, offset) in accesses.each() {
            for location in self.locations(offset, accesses.bytes) {
                for &(plane, how) in rivals {
                    if let Some(earlier) = self.planes[plane].get(location)
                        && !is_settled(order, class, earlier)
                        && (!order.precedes(earlier, &now, class)
                            || misses_writes && how == Use::Write && earlier.group != now.group)
                    {
                        report(offset, now, (*earlier, how));
                    }
                }
                let first = self.planes[own].at(location);
                if accesses.how == Use::Write || !is_open(order, class, first, &now) {
                    *first = now;
                    continue;
                }
                let (first, second) = (*first, self.planes[own + 1].at(location));
                if !order.is_same_subgroup(&first, &now)
                    || order.is_same_subgroup(&first, second)
                    || !is_open(order, class, second, &now)
                {
                    *second = now;
                }
            }
        }
    }
}
