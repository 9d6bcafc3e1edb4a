//! The happens-before order of the Vulkan memory model, for accesses that are seen one workgroup after another.
//!
//! Time is a counter that each fence, barrier and atomic advances. An access is ordered before another invocation's in
//! two ways, each for one class of memory at a time:
//!
//! - A release fence follows it, and then a barrier that both invocations are in the scope of.
//! - A release follows it, on an atomic that the other has acquired since. Each such atomic has a *log* of what was
//!   released into it, and an acquire only notes how long that log was. So a counter that every workgroup increments
//!   costs the same for each.

use crate::lanes::Ordering;
use smallvec::SmallVec;
use spirula_ir::grammar::{memory_semantics as semantics, scope};
use spirula_ir::{Arena, Map, keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Buffer,
    Workgroup,
    Image,
}

const CLASSES: [(Class, u32); 3] = [
    (Class::Buffer, semantics::UniformMemory | semantics::CrossWorkgroupMemory),
    (Class::Workgroup, semantics::WorkgroupMemory),
    (Class::Image, semantics::ImageMemory),
];
const BOTH: u32 = semantics::AcquireRelease | semantics::SequentiallyConsistent;

/// An access by one invocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub group: u32,
    pub lane: u32,
    /// 0 for no access.
    pub time: u32,
    pub position: u32,
}

keys! {
    Log,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Agent {
    Invocation(u32, u32),
    Subgroup(u32, u32),
    Group(u32),
}

type Entries = SmallVec<[(u32, u32, bool); 1]>;

#[derive(Default)]
struct Releases {
    length: u32,
    /// The entries that release an agent's accesses: their number, the time before which they do, and whether they
    /// reach other workgroups. The numbers and the times rise.
    agents: Map<(Agent, Class), Entries>,
    /// What the releasing invocations had acquired from other logs, with the entry's number.
    links: Vec<(u32, Known)>,
}

/// The first entries of a log.
#[derive(Clone, Copy, PartialEq)]
struct Known {
    log: Log,
    length: u32,
    /// The acquire reaches other workgroups.
    is_wide: bool,
    classes: [bool; 3],
}

fn learn(all: &mut Vec<Known>, new: Known) {
    match all.iter_mut().find(|old| Known { length: new.length, ..**old } == new) {
        Some(old) => old.length = old.length.max(new.length),
        None => all.push(new),
    }
}

/// For each class of memory, the time before which an invocation's accesses are released.
type Times = [u32; 3];

#[derive(Clone, Default)]
struct Lane {
    /// By a fence of any scope.
    fenced: Times,
    /// By a fence for the workgroup or more, and by one for the device.
    fenced_for: [Times; 2],
    to_subgroup: Times,
    to_group: Times,
    known: Vec<Known>,
    /// What it has read with relaxed atomics, for a later fence to acquire.
    seen: Vec<Known>,
}

pub struct Order {
    pub group: u32,
    pub time: u32,
    subgroup_shift: u32,
    lanes: Vec<Lane>,
    logs: Arena<Log, Releases>,
    /// By memory and offset.
    log_of: Map<(usize, usize), Log>,
}

fn classes(ordering: Ordering, direction: u32) -> [bool; 3] {
    CLASSES.map(|(_, bits)| ordering.semantics & bits != 0 && ordering.semantics & (direction | BOTH) != 0)
}

fn is_wide(scope: u32) -> bool {
    !matches!(scope, scope::Workgroup | scope::Subgroup | scope::Invocation)
}

impl Order {
    pub fn new(invocations: usize, subgroup_size: u32) -> Self {
        let (lanes, logs, log_of) = (vec![Lane::default(); invocations], Arena::default(), Map::default());
        Self { group: 0, time: 1, subgroup_shift: subgroup_size.ilog2(), lanes, logs, log_of }
    }

    pub fn start_group(&mut self, group: u32) {
        (self.group, self.time) = (group, 1);
        self.lanes.fill(Lane::default());
    }

    #[inline]
    pub fn is_same_subgroup(&self, first: &Event, second: &Event) -> bool {
        first.group == second.group && (first.lane ^ second.lane) >> self.subgroup_shift == 0
    }

    /// Whether an earlier access happens before one that is made now.
    #[inline]
    pub fn precedes(&self, earlier: &Event, now: &Event, class: Class) -> bool {
        if earlier.group == now.group {
            let lane = &self.lanes[earlier.lane as usize];
            let released = if self.is_same_subgroup(earlier, now) { &lane.to_subgroup } else { &lane.to_group };
            if earlier.lane == now.lane || earlier.time < released[class as usize] {
                return true;
            }
        }
        let known = &self.lanes[now.lane as usize].known;
        !known.is_empty() && self.is_acquired(earlier, known, class)
    }

    fn is_acquired(&self, earlier: &Event, known: &[Known], class: Class) -> bool {
        let &Event { group, lane, time, .. } = earlier;
        let agents =
            [Agent::Invocation(group, lane), Agent::Subgroup(group, lane >> self.subgroup_shift), Agent::Group(group)];
        let (mut pending, mut searched) = (known.to_vec(), Map::default());
        while let Some(known) = pending.pop() {
            let (log, is_near) = (&self.logs[known.log], group == self.group);
            if !known.classes[class as usize] || !(known.is_wide || is_near) {
                continue;
            }
            let covers = |entries: &Entries| {
                let later = entries[entries.partition_point(|entry| entry.1 <= time)..].iter();
                later.take_while(|entry| entry.0 < known.length).any(|entry| entry.2 || is_near)
            };
            if agents.iter().filter_map(|&agent| log.agents.get(&(agent, class))).any(covers) {
                return true;
            }
            let before = searched.entry(known.log).or_insert(0);
            let [start, end] = [*before, known.length].map(|length| log.links.partition_point(|link| link.0 < length));
            *before = known.length.max(*before);
            pending.extend(log.links.get(start..end).unwrap_or_default().iter().map(|link| link.1));
        }
        false
    }

    fn tick(&mut self) -> u32 {
        self.time = self.time.saturating_add(1);
        self.time
    }

    pub fn fence(&mut self, lanes: impl Iterator<Item = usize>, ordering: Ordering) {
        let (now, released, acquired) =
            (self.tick(), classes(ordering, semantics::Release), classes(ordering, semantics::Acquire));
        for lane in lanes.filter(|_| ordering.scope != scope::Invocation) {
            let lane = &mut self.lanes[lane];
            for class in (0..3).filter(|&class| released[class]) {
                lane.fenced[class] = now;
                let reach = usize::from(ordering.scope != scope::Subgroup) + usize::from(is_wide(ordering.scope));
                lane.fenced_for[..reach].iter_mut().for_each(|times| times[class] = now);
            }
            for seen in lane.seen.iter().filter(|_| acquired.contains(&true)) {
                learn(&mut lane.known, Known { is_wide: is_wide(ordering.scope), classes: acquired, ..*seen });
            }
        }
    }

    /// These lanes have waited for each other.
    pub fn barrier(&mut self, lanes: impl Iterator<Item = usize> + Clone, is_for_group: bool) {
        let mut known = Vec::new();
        lanes.clone().flat_map(|lane| &self.lanes[lane].known).for_each(|&one| learn(&mut known, one));
        for lane in lanes {
            let lane = &mut self.lanes[lane];
            lane.to_subgroup = lane.fenced;
            if is_for_group {
                lane.to_group = lane.fenced_for[0];
            }
            lane.known.clone_from(&known);
        }
    }

    /// A plain store ends what was released into a location.
    pub fn overwrite(&mut self, location: (usize, usize)) {
        if !self.log_of.is_empty() {
            self.log_of.remove(&location);
        }
    }

    pub fn acquire(&mut self, lane: usize, location: (usize, usize), ordering: Ordering) {
        let Some(&log) = self.log_of.get(&location) else { return };
        let (lane, classes) = (&mut self.lanes[lane], classes(ordering, semantics::Acquire));
        let known = Known { log, length: self.logs[log].length, is_wide: is_wide(ordering.scope), classes };
        learn(if classes.contains(&true) { &mut lane.known } else { &mut lane.seen }, known);
    }

    pub fn release(&mut self, index: usize, location: (usize, usize), ordering: Ordering) {
        let (own, now, group) = (classes(ordering, semantics::Release), self.tick(), self.group);
        let lane = &self.lanes[index];
        if !own.contains(&true) && lane.fenced == [0; 3] {
            return;
        }
        let id = *self.log_of.entry(location).or_insert_with(|| self.logs.push(Releases::default()));
        let log = &mut self.logs[id];
        for (number, (class, _)) in CLASSES.into_iter().enumerate() {
            let device = lane.fenced_for[1][number];
            let (time, is_wide) = match own[number] {
                true => (now, is_wide(ordering.scope)),
                false if device > 0 => (device, true),
                false => (lane.fenced[number], false),
            };
            // It passes on what barriers have given it of the others' accesses.
            let times = [
                (Agent::Invocation(group, index as u32), time),
                (Agent::Subgroup(group, index as u32 >> self.subgroup_shift), lane.to_subgroup[number].min(time)),
                (Agent::Group(group), lane.to_group[number].min(time)),
            ];
            for (agent, time) in times.into_iter().filter(|&(_, time)| time > 0) {
                let entries = log.agents.entry((agent, class)).or_default();
                if entries.last().is_none_or(|last| (last.1, last.2) < (time, is_wide)) {
                    entries.push((log.length, time, is_wide));
                }
            }
        }
        log.links.extend(lane.known.iter().filter(|known| known.log != id).map(|&known| (log.length, known)));
        log.length = log.length.saturating_add(1);
    }
}
