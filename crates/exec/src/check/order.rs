//! The happens-before order of the Vulkan memory model, for accesses that are seen one workgroup after another.
//!
//! Time is a counter that each fence, barrier and release advances. An access is ordered before another invocation's in
//! two ways, each for one class of memory at a time:
//!
//! - A release fence follows it, and then a barrier that both invocations are in the scope of. Each invocation has a
//!   `Clock` for that.
//! - A release follows it, on an atomic that the other has acquired since, and each of the two is in the scope of the
//!   other's atomic and fence. `releases` keeps those.

use super::event::{Class, Event, Reach, Times};
use super::releases::{Agent, Audience, Known, Location, Logs, learn};
use super::span::Span;
use crate::lanes::{Kind, Ordering, Program};
use smallvec::SmallVec;
use spirula_ir::grammar::memory_semantics as semantics;

/// Which of an invocation's accesses are released.
#[derive(Clone, Copy, Default, PartialEq)]
struct Clock {
    /// For each reach, by a fence that has at least that.
    fenced: [Times; 3],
    /// By a fence and then a barrier.
    to_subgroup: Times,
    to_group: Times,
}

/// As a rule all invocations pass the same barriers, and then the first clock stands for all.
struct Clocks {
    all: Vec<Clock>,
    are_same: bool,
}

impl Clocks {
    #[inline]
    fn of(&self, lane: usize) -> &Clock {
        &self.all[if self.are_same { 0 } else { lane }]
    }

    fn distinct(&self) -> &[Clock] {
        if self.are_same { &self.all[..1] } else { &self.all }
    }

    fn update(&mut self, span: Span, change: impl Fn(&mut Clock)) {
        let is_all = span.count() == self.all.len();
        if self.are_same && is_all {
            return change(&mut self.all[0]);
        }
        if self.are_same {
            let same = self.all[0];
            self.all.fill(same);
        }
        span.lanes().for_each(|lane| change(&mut self.all[lane]));
        self.are_same = is_all && self.all.iter().all(|clock| *clock == self.all[0]);
    }
}

/// What an invocation has learned from atomics.
#[derive(Clone, Default)]
struct Learned {
    known: Vec<Known>,
    /// For each reach, what it has read, for a later fence to acquire.
    seen: [Vec<Known>; 3],
}

pub struct Order {
    pub group: u32,
    pub time: u32,
    /// Before these times, the accesses of every invocation of the workgroup are released to every other.
    pub settled: Times,
    /// The same for those of any one invocation.
    latest_to_group: Times,
    subgroup_shift: u32,
    clocks: Clocks,
    /// As far as the last invocation of the workgroup that has learned something.
    learned: Vec<Learned>,
    known_to_all: Vec<Known>,
    logs: Logs,
    /// Those that the kernel names. Two scopes meet in the narrower one, so no other matters.
    reaches: Vec<Reach>,
}

/// The classes of memory that an ordering releases, or acquires.
fn classes(ordering: Ordering, direction: u32) -> [bool; 3] {
    let directions = direction | semantics::AcquireRelease | semantics::SequentiallyConsistent;
    Class::ALL.map(|class| ordering.semantics & class.semantics() != 0 && ordering.semantics & directions != 0)
}

impl Order {
    pub fn new(program: &Program, lanes: usize) -> Self {
        let names = |reach: Reach| {
            program.code.iter().any(|instruction| match instruction.kind {
                Kind::Atomic(.., ordering) | Kind::Barrier(_, ordering) => Reach::of(ordering.scope) == Some(reach),
                _ => false,
            })
        };
        Self {
            group: 0,
            time: 1,
            settled: Times::default(),
            latest_to_group: Times::default(),
            subgroup_shift: program.subgroup_size.ilog2(),
            clocks: Clocks { all: vec![Clock::default(); lanes], are_same: true },
            learned: Vec::new(),
            known_to_all: Vec::new(),
            logs: Logs::default(),
            reaches: Reach::ALL.into_iter().filter(|&reach| names(reach)).collect(),
        }
    }

    pub fn start_group(&mut self, group: u32) {
        (self.group, self.time, self.settled, self.latest_to_group) = (group, 1, Times::default(), Times::default());
        (self.clocks.all[0], self.clocks.are_same) = (Clock::default(), true);
        self.learned.clear();
        self.known_to_all.clear();
        self.logs.start_group(group);
    }

    #[inline]
    pub fn is_same_subgroup(&self, first: &Event, second: &Event) -> bool {
        first.group == second.group && (first.lane ^ second.lane) >> self.subgroup_shift == 0
    }

    fn known(&self, lane: usize) -> impl Iterator<Item = Known> {
        self.learned.get(lane).into_iter().flat_map(|learned| &learned.known).chain(&self.known_to_all).copied()
    }

    /// An invocation and the groups that it is in.
    fn agents(&self, lane: u32) -> [Agent; 3] {
        [Agent::Group, Agent::Subgroup((lane >> self.subgroup_shift) as u16), Agent::Invocation(lane as u16)]
    }

    /// Whether an earlier access happens before one that is made now.
    #[inline(always)]
    pub fn precedes(&self, earlier: &Event, now: &Event, class: Class) -> bool {
        if earlier.group == now.group {
            if earlier.lane == now.lane {
                return true;
            }
            let clock = self.clocks.of(earlier.lane as usize);
            let released = if self.is_same_subgroup(earlier, now) { &clock.to_subgroup } else { &clock.to_group };
            if earlier.time < released[class as usize] {
                return true;
            }
        }
        !self.learned.is_empty() && self.is_acquired(*earlier, now.lane as usize, class)
    }

    #[inline(never)]
    fn is_acquired(&self, earlier: Event, lane: usize, class: Class) -> bool {
        self.logs.hold(self.known(lane), &earlier, self.agents(earlier.lane), class)
    }

    fn tick(&mut self) -> u32 {
        self.time = self.time.saturating_add(1);
        self.time
    }

    pub fn fence(&mut self, span: Span, ordering: Ordering) {
        let Some(reach) = Reach::of(ordering.scope) else { return };
        let (now, released, acquired) =
            (self.tick(), classes(ordering, semantics::Release), classes(ordering, semantics::Acquire));
        self.clocks.update(span, |clock| {
            for class in (0..3).filter(|&class| released[class]) {
                clock.fenced[..=reach as usize].iter_mut().for_each(|times| times[class] = now);
            }
        });
        let learners = if acquired.contains(&true) { self.learned.len() } else { 0 };
        for lane in (span.first..learners).zip(span.mask).filter(|&(_, &mask)| mask != 0).map(|(lane, _)| lane) {
            let Learned { known, seen } = &mut self.learned[lane];
            let within = seen[..=reach as usize].iter().flatten();
            within.for_each(|seen| learn(known, Known { classes: acquired, ..*seen }));
        }
    }

    /// The active lanes have waited for each other: all of them, or those of each subgroup.
    pub fn barrier(&mut self, span: Span, is_for_group: bool) {
        self.clocks.update(span, |clock| {
            clock.to_subgroup = clock.fenced[Reach::Subgroup as usize];
            if is_for_group {
                clock.to_group = clock.fenced[Reach::Workgroup as usize];
            }
        });
        for class in (0..3).filter(|_| is_for_group) {
            let times = self.clocks.distinct().iter().map(|clock| clock.to_group[class]);
            self.settled[class] = times.clone().min().unwrap_or(0);
            self.latest_to_group[class] = times.max().unwrap_or(0);
        }
        if !self.learned.is_empty() {
            self.share_knowledge(span, is_for_group);
        }
    }

    fn share_knowledge(&mut self, span: Span, is_for_group: bool) {
        if is_for_group && span.count() == self.clocks.all.len() {
            let all = self.learned.iter_mut().flat_map(|learned| learned.known.drain(..));
            return all.for_each(|one| learn(&mut self.known_to_all, one));
        }
        self.learned.resize_with(self.clocks.all.len(), Learned::default);
        let lanes: Vec<usize> = span.lanes().collect();
        for together in lanes.chunk_by(|first, second| is_for_group || (first ^ second) >> self.subgroup_shift == 0) {
            let mut known = Vec::new();
            together.iter().flat_map(|&lane| &self.learned[lane].known).for_each(|&one| learn(&mut known, one));
            together.iter().for_each(|&lane| self.learned[lane].known.clone_from(&known));
        }
    }

    /// A plain store ends what was released into a location.
    #[inline]
    pub fn overwrite(&mut self, locations: impl Iterator<Item = Location>) {
        if !self.logs.is_empty() {
            locations.for_each(|location| self.logs.end(location));
        }
    }

    /// The scopes in which an atomic of a lane can meet another, from the narrowest.
    fn audiences(
        &self,
        lane: usize,
        class: Class,
        ordering: Ordering,
    ) -> impl Iterator<Item = Audience> + Clone + use<> {
        let mut widest = self.reaches.iter().copied().rfind(|&reach| Some(reach) <= Reach::of(ordering.scope));
        let mut is_named = Reach::ALL.map(|reach| self.reaches.contains(&reach));
        if class == Class::Workgroup && widest == Some(Reach::Device) {
            (widest, is_named[Reach::Workgroup as usize]) = (Some(Reach::Workgroup), true);
        }
        let all = [Audience::Subgroup(lane as u32 >> self.subgroup_shift), Audience::Workgroup, Audience::Device];
        all.into_iter().filter(move |audience| is_named[audience.reach() as usize] && Some(audience.reach()) <= widest)
    }

    /// A lane reads a location in memory of this class with an atomic.
    pub fn acquire(&mut self, lane: usize, location: Location, class: Class, ordering: Ordering) {
        if self.logs.is_empty() {
            return;
        }
        let classes = classes(ordering, semantics::Acquire);
        for audience in self.audiences(lane, class, ordering) {
            let Some(so_far) = self.logs.so_far(location, audience) else { continue };
            self.learned.resize_with(self.learned.len().max(lane + 1), Learned::default);
            let Learned { known, seen } = &mut self.learned[lane];
            learn(&mut seen[audience.reach() as usize], so_far);
            if classes.contains(&true) {
                learn(known, Known { classes, ..so_far });
            }
        }
    }

    /// A lane writes a location in memory of this class with an atomic.
    pub fn release(&mut self, lane: usize, location: Location, class: Class, ordering: Ordering) {
        let own = classes(ordering, semantics::Release);
        let (now, clock) = (if own.contains(&true) { self.tick() } else { 0 }, *self.clocks.of(lane));
        let known: SmallVec<[Known; 4]> = self.known(lane).collect();
        // Most atomics are relaxed, and follow no fence but those of barriers, which have done all that they could.
        let is_news = |class: usize| {
            let [for_subgroup, for_group, for_device] = clock.fenced.map(|times| times[class]);
            let leaves_group = for_device > 0 && class != Class::Workgroup as usize;
            leaves_group || for_subgroup > clock.to_subgroup[class] || for_group > clock.to_group[class]
        };
        if now == 0 && known.is_empty() && !(0..3).any(is_news) {
            return;
        }
        let times = |reach: Reach| -> Times {
            std::array::from_fn(|class| match own[class] {
                _ if reach == Reach::Device && class == Class::Workgroup as usize => 0,
                true => now,
                false => clock.fenced[reach as usize][class],
            })
        };
        let audiences = self.audiences(lane, class, ordering);
        let (reaches_device, to_device) = (audiences.clone().any(|it| it == Audience::Device), times(Reach::Device));
        let agents = self.agents(lane as u32);
        for audience in audiences {
            let released = times(audience.reach());
            if released == Times::default() {
                continue;
            }
            let is_as_far = |class: Class| released[class as usize] == to_device[class as usize];
            let is_for_all = reaches_device && is_as_far(Class::Buffer) && is_as_far(Class::Image);
            let entries = Class::ALL.into_iter().flat_map(|class| {
                // It passes on what barriers have given it of the others' accesses.
                let passed = [self.latest_to_group, clock.to_subgroup, released].map(|times| times[class as usize]);
                let mut covered = 0;
                agents.into_iter().zip(passed).filter_map(move |(agent, time)| {
                    let time = time.min(released[class as usize]);
                    (time > covered).then(|| covered = time).map(|()| (agent, class, time))
                })
            });
            self.logs.add(location, audience, is_for_all, entries, &known);
        }
    }
}
