//! What has been released into atomics.
//!
//! A location has a *log* for each audience: the device, the workgroup, and each subgroup. A release is entered in the
//! logs of all audiences within its scope, and an acquire notes how long each log within its own scope is. So the two
//! meet only if each is in the scope of the other, and a counter that every workgroup increments costs the same for each.

use super::event::{Class, Event, Reach};
use smallvec::SmallVec;
use spirula_ir::{Arena, Map, keys};

keys! {
    pub Log,
}

/// The number of a memory, and an offset into it.
pub type Location = (u32, u32);

/// Those of a workgroup whose accesses a release is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Agent {
    Invocation(u16),
    Subgroup(u16),
    Group,
}

/// Those who can acquire a release. The subgroup and the workgroup are of the one that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Subgroup(u32),
    Workgroup,
    Device,
}

impl Audience {
    pub fn reach(self) -> Reach {
        match self {
            Self::Subgroup(_) => Reach::Subgroup,
            Self::Workgroup => Reach::Workgroup,
            Self::Device => Reach::Device,
        }
    }
}

/// The first entries of a log.
#[derive(Clone, Copy, PartialEq)]
pub struct Known {
    pub log: Log,
    pub length: u32,
    /// The classes of memory for which they are acquired.
    pub classes: [bool; 3],
}

pub fn learn(all: &mut Vec<Known>, new: Known) {
    match all.iter_mut().rfind(|old| (old.log, old.classes) == (new.log, new.classes)) {
        Some(old) => old.length = old.length.max(new.length),
        None => all.push(new),
    }
}

/// The accesses that some entries of a log release.
type Subject = (Log, Agent, Class);

/// An entry releases the accesses before a time. Among those of one subject, the times and the numbers both rise.
#[derive(Clone, Copy)]
struct Entry {
    time: u32,
    number: u32,
}

#[derive(Default)]
struct Releases {
    location: Location,
    is_for_device: bool,
    /// It holds something that the device's log of its location does not.
    has_more: bool,
    length: u32,
    /// What the releasing invocations had acquired from other logs, with the entry's number.
    links: Vec<(u32, Known)>,
    /// The greatest length of each log among the links.
    linked: Map<(Log, [bool; 3]), u32>,
}

#[derive(Default)]
pub struct Logs {
    all: Arena<Log, Releases>,
    /// The workgroup that is running, and its entries.
    group: u32,
    entries: Map<Subject, SmallVec<[Entry; 2]>>,
    /// Those of the workgroups before it, sorted.
    past: Vec<(u32, Subject, Entry)>,
    /// The least and the greatest location that has had a log.
    bounds: Option<(Location, Location)>,
    of_device: Map<Location, Log>,
    of_group: Map<Location, SmallVec<[(Audience, Log); 1]>>,
    /// The logs of this workgroup and its subgroups. They are used again, unless one of the device links to them.
    narrow: Vec<Log>,
    are_narrow_linked: bool,
    free: Vec<Log>,
}

impl Logs {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.of_device.is_empty() && self.of_group.is_empty()
    }

    pub fn start_group(&mut self, group: u32) {
        let (start, keeps_narrow) = (self.past.len(), std::mem::take(&mut self.are_narrow_linked));
        for (subject, entries) in self.entries.drain().filter(|(it, _)| keeps_narrow || self.all[it.0].is_for_device) {
            self.past.extend(entries.into_iter().map(|entry| (self.group, subject, entry)));
        }
        self.past[start..].sort_unstable_by_key(|&(_, subject, entry)| (subject, entry.time));
        if !keeps_narrow {
            self.free.append(&mut self.narrow);
        }
        self.narrow.clear();
        self.of_group.clear();
        self.group = group;
    }

    /// Later acquires of a location get nothing of what was released into it so far.
    #[inline]
    pub fn end(&mut self, location: Location) {
        if self.bounds.is_some_and(|(least, greatest)| least <= location && location <= greatest) {
            self.of_device.remove(&location);
            self.of_group.remove(&location);
        }
    }

    fn find(&self, location: Location, audience: Audience) -> Option<Log> {
        match audience {
            Audience::Device => self.of_device.get(&location).copied(),
            _ => self.of_group.get(&location)?.iter().find(|(its, _)| *its == audience).map(|&(_, log)| log),
        }
    }

    pub fn so_far(&self, location: Location, audience: Audience) -> Option<Known> {
        self.find(location, audience).map(|log| Known { log, length: self.all[log].length, classes: [false; 3] })
    }

    fn start(&mut self, location: Location, audience: Audience) -> Log {
        let log = self.free.pop().unwrap_or_else(|| self.all.push(Releases::default()));
        self.all[log] = Releases { location, is_for_device: audience == Audience::Device, ..Releases::default() };
        let (least, greatest) = self.bounds.unwrap_or((location, location));
        self.bounds = Some((least.min(location), greatest.max(location)));
        if audience == Audience::Device {
            self.of_device.insert(location, log);
        } else {
            self.of_group.entry(location).or_default().push((audience, log));
            self.narrow.push(log);
        }
        log
    }

    /// Enters one release: of the agents' accesses before some times, and of what the invocation has acquired.
    /// `is_for_all` says that the device's log gets the same.
    pub fn add(
        &mut self,
        location: Location,
        audience: Audience,
        is_for_all: bool,
        released: impl Iterator<Item = (Agent, Class, u32)>,
        acquired: &[Known],
    ) {
        let id = self.find(location, audience).unwrap_or_else(|| self.start(location, audience));
        let (number, is_for_device) = (self.all[id].length, audience == Audience::Device);
        for (agent, class, time) in released {
            let entries = self.entries.entry((id, agent, class)).or_default();
            if entries.last().is_none_or(|last| last.time < time) {
                entries.push(Entry { time, number });
            }
        }
        for &known in acquired.iter().filter(|known| known.log != id) {
            let other = &self.all[known.log];
            let is_narrow_in_wide = is_for_device && !other.is_for_device;
            if is_narrow_in_wide && other.location == location && !other.has_more {
                continue;
            }
            let log = &mut self.all[id];
            let longest = log.linked.entry((known.log, known.classes)).or_insert(0);
            if *longest < known.length {
                *longest = known.length;
                log.links.push((number, known));
                self.are_narrow_linked |= is_narrow_in_wide;
            }
        }
        self.all[id].has_more |= !is_for_all;
        self.all[id].length = number.saturating_add(1);
    }

    /// The first entry that releases an access of a workgroup that was made at a time.
    fn first_after(&self, group: u32, subject: Subject, time: u32) -> Option<Entry> {
        if group == self.group {
            let entries = self.entries.get(&subject)?;
            return entries.get(entries.partition_point(|entry| entry.time <= time)).copied();
        }
        let later =
            self.past.partition_point(|&(its, about, entry)| (its, about, entry.time) <= (group, subject, time));
        self.past.get(later).filter(|found| (found.0, found.1) == (group, subject)).map(|found| found.2)
    }

    /// Whether what is known releases an access, which is one of each of the agents.
    pub fn hold(&self, known: impl Iterator<Item = Known>, access: &Event, agents: [Agent; 3], class: Class) -> bool {
        let (mut pending, mut searched): (SmallVec<[Known; 8]>, _) = (known.collect(), Map::default());
        let mut next = 0;
        // The nearest logs come first, since one of them holds it as a rule.
        while let Some(&known) = pending.get(next) {
            next += 1;
            if !known.classes[class as usize] {
                continue;
            }
            let log = &self.all[known.log];
            let first = |&agent: &Agent| self.first_after(access.group, (known.log, agent, class), access.time);
            if agents.iter().filter_map(first).any(|entry| entry.number < known.length) {
                return true;
            }
            if !log.links.is_empty() {
                let before = searched.entry(known.log).or_insert(0);
                let [start, end] =
                    [*before, known.length].map(|length| log.links.partition_point(|link| link.0 < length));
                *before = known.length.max(*before);
                pending.extend(log.links.get(start..end).unwrap_or_default().iter().map(|link| link.1));
            }
        }
        false
    }
}
