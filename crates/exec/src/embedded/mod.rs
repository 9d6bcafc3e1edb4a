//! The embedded engine: an interpreter of the lane IR.
//!
//! It runs a *batch* at a time: one workgroup, or several if they are small and their invocations have nothing to do
//! with each other. Each step is a loop over all lanes of the batch, so the cost of finding out what to do is paid once
//! for hundreds of invocations. Threads take batches in the order of their workgroups.

mod compiled;
mod compute;
mod exchange;
mod images;
mod machine;
mod memory;
mod print;
pub mod registers;
mod shared;
mod state;

pub use compiled::{Compiled, Stretch};
pub use machine::Watcher;
pub use shared::TOO_MANY_ROUNDS;
pub use state::{Sharing, State, View};

use crate::data::{Binding, Bytes, Place};
use crate::lanes::{Definition, Input, Kind, Object, Program};
use crate::{Progress, Request, Result, failure};
use machine::{Machine, Step};
use registers::{CHUNK, Mask, Register};
use shared::Shared;
use spirula_ir::{Arena, limits, parallel};
use std::cell::OnceCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// More lanes spread the cost of a step further, but wait longer for each other in a loop.
const BATCH_LANES: u64 = 256;
/// How long the caller's thread works before it starts others. A small dispatch ends sooner than they would start.
const TIME_ALONE: Duration = Duration::from_micros(200);
/// How long a thread that has no more work waits before it asks again whether to stop.
const PAUSE: Duration = Duration::from_millis(20);

/// The text that each batch has printed, with the number of its first workgroup.
type Printed = Vec<(u64, Vec<u8>)>;

pub struct Plan<'a> {
    pub program: &'a Program,
    pub bindings: &'a Arena<Object, Binding>,
    pub groups: [u32; 3],
    /// The memory of each object that all workgroups share.
    pub memory: Arena<Object, Option<Bytes<'a>>>,
    /// How many lanes a register has room for.
    pub width: usize,
    groups_per_batch: u64,
    steps: Vec<Step>,
    shared: Shared<'a>,
    /// Once it is set, each batch that starts uses it.
    pub compiled: OnceLock<Compiled>,
}

/// The coordinates of the item with this number, of which x changes fastest.
pub fn coordinates(number: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [number % x, number / x % y, number / x / y].map(|coordinate| coordinate as u32)
}

impl<'a> Plan<'a> {
    pub fn new(
        program: &'a Program,
        bindings: &'a Arena<Object, Binding>,
        owned: &'a mut [Vec<u8>],
        groups: [u32; 3],
        request: &'a mut Request,
    ) -> Result<Self> {
        let shared = Shared {
            atomics: Mutex::new(()),
            is_stopped: false.into(),
            timeout: request.timeout.map(|limit| (Instant::now(), limit)),
            interrupt: request.interrupt,
            is_interrupted: false.into(),
            most_rounds: request.comparison.map(|comparison| comparison.rounds),
        };
        let resources: Vec<_> = request.resources.iter_mut().map(|resource| Bytes::new(resource.bytes)).collect();
        let (owned, mut memory): (Vec<_>, _) =
            (owned.iter_mut().map(|bytes| Bytes::new(bytes)).collect(), Arena::default());
        for binding in bindings.values() {
            memory.push(match binding.place {
                Place::Resource(index) => Some(resources[index]),
                Place::Owned(index) => Some(owned[index]),
                _ => None,
            });
        }
        let cooperates = |kind: &Kind| {
            matches!(kind, Kind::Atomic(..) | Kind::Exchange(..) | Kind::MatrixProduct(_) | Kind::Print(..))
                // To the checker a barrier orders accesses, and only those of one workgroup.
                || request.checks && matches!(kind, Kind::Barrier(..))
        };
        let is_alone = request.comparison.is_some()
            || program.is_volatile
            || program.code.iter().any(|instruction| cooperates(&instruction.kind))
            || bindings.values().iter().any(|binding| matches!(binding.place, Place::Workgroup(_)));
        let (invocations, total) = (u64::from(program.invocations()), groups.map(u64::from).iter().product());
        let groups_per_batch = if is_alone { 1 } else { (BATCH_LANES / invocations).min(total).max(1) };
        let width = ((groups_per_batch * invocations) as usize).next_multiple_of(CHUNK);
        let (steps, compiled) = (machine::steps(program), OnceLock::new());
        let plan = Self { program, bindings, groups, memory, width, groups_per_batch, steps, shared, compiled };
        if plan.local_bytes() + 8 * width * (program.values.len() + program.labels.len()) > limits::BATCH_BYTES {
            return Err(failure(format!(
                "the values and variables of a workgroup are past the limit of {} bytes",
                limits::BATCH_BYTES
            )));
        }
        Ok(plan)
    }

    pub fn total_groups(&self) -> u64 {
        self.groups.map(u64::from).iter().product()
    }

    /// How many lanes a full batch has.
    pub fn batch_lanes(&self) -> usize {
        self.groups_per_batch as usize * self.program.invocations() as usize
    }

    /// The room that a thread needs for an object.
    fn room(&self, place: Place) -> usize {
        match place {
            Place::Workgroup(bytes) => (bytes as usize).next_multiple_of(size_of::<registers::Chunk>()),
            Place::Private(bytes) => (bytes as usize).next_multiple_of(4) * self.width,
            _ => 0,
        }
    }

    fn local_bytes(&self) -> usize {
        self.bindings.values().iter().map(|binding| self.room(binding.place)).sum()
    }

    fn machine<'m>(&'m self, local: Bytes<'m>, is_watched: bool) -> Machine<'m> {
        let (program, chunks, invocations) = (self.program, self.width / CHUNK, self.program.invocations() as usize);
        let (mut registers, mut waiting, mut views, mut used) =
            (Arena::default(), Arena::default(), Arena::default(), 0);
        for info in program.values.values() {
            let mut register = Register::new(chunks, info.is_wide);
            match info.definition {
                Definition::Constant(bits) => register.set_uniform(bits),
                Definition::Input(input @ (Input::LocalIndex | Input::LocalId(_))) => {
                    register.set_varying();
                    for (lane, index) in (0..self.width).map(|lane| (lane, (lane % invocations) as u64)) {
                        let id = |axis: usize| coordinates(index, program.workgroup_size)[axis].into();
                        register.set(lane, if let Input::LocalId(axis) = input { id(axis) } else { index });
                    }
                }
                _ => {}
            }
            registers.push(register);
        }
        program.labels.keys().for_each(|_| _ = waiting.push(Mask::new(chunks)));
        for object in self.bindings.keys() {
            let Binding { place, image, sampler } = self.bindings[object];
            let own = local.part(used, self.room(place));
            used += own.len();
            let (bytes, size, sharing) = match (place, self.memory[object]) {
                (_, Some(bytes)) => (bytes, bytes.len(), Sharing::Dispatch),
                (Place::Workgroup(size), _) => (own.part(0, size as usize), size as usize, Sharing::Workgroup),
                (Place::Private(size), _) => (own, size as usize, Sharing::Lane),
                _ => (own, 0, Sharing::Missing),
            };
            views.push(View { bytes, size, sharing, image, sampler });
        }
        let state = State {
            program,
            registers,
            active: Mask::new(chunks),
            waiting,
            views,
            width: self.width,
            printed: Vec::new(),
            is_watched,
        };
        Machine {
            arguments: compiled::Arguments::new(&state),
            state,
            steps: &self.steps,
            shared: &self.shared,
            leaving: Mask::new(chunks),
            rounds: 0,
        }
    }

    fn set_group_ids(&self, register: &mut Register, axis: usize, groups: std::ops::Range<u64>) {
        let id = |group: u64| coordinates(group, self.groups)[axis];
        if groups.clone().all(|group| id(group) == id(groups.start)) {
            return register.set_uniform(id(groups.start).into());
        }
        register.set_varying();
        let lanes = register.low.as_flattened_mut().chunks_mut(self.program.invocations() as usize);
        lanes.zip(groups).for_each(|(lanes, group)| lanes.fill(id(group)));
    }

    /// Runs batches until none is left. `next` is the first workgroup that no thread has taken.
    /// `tick` is called before each batch, and now and then within one.
    fn work(
        &self,
        next: &AtomicU64,
        share: u64,
        mut watcher: Option<&mut (dyn Watcher + '_)>,
        progress: Option<Progress>,
        tick: &dyn Fn(),
    ) -> Result<Printed> {
        let (total, mut local, mut printed, mut bytes) =
            (self.total_groups(), vec![0; self.local_bytes()], Vec::new(), 0);
        let local = Bytes::new(&mut local);
        let mut machine = self.machine(local, watcher.is_some());
        let values = &self.program.values;
        let axis_of = |value| {
            if let Definition::Input(Input::GroupId(axis)) = values[value].definition {
                Some((value, axis))
            } else {
                None
            }
        };
        let group_ids: Vec<_> = values.keys().filter_map(axis_of).collect();
        let starts =
            std::iter::repeat_with(|| next.fetch_add(share, Ordering::Relaxed)).take_while(|&start| start < total);
        for start in starts {
            progress.iter().for_each(|progress| progress(start, total));
            for first in (start..total.min(start + share)).step_by(self.groups_per_batch as usize) {
                tick();
                self.shared.may_go_on()?;
                let (end, state) = (total.min(first + self.groups_per_batch), &mut machine.state);
                group_ids
                    .iter()
                    .for_each(|&(value, axis)| self.set_group_ids(&mut state.registers[value], axis, first..end));
                state.active.set_first((end - first) as usize * self.program.invocations() as usize);
                local.clear();
                watcher.iter_mut().for_each(|watcher| watcher.start_batch(first));
                machine.run(self.compiled.get(), watcher.as_deref_mut(), tick)?;
                if !machine.state.printed.is_empty() {
                    bytes += machine.state.printed.len();
                    machine::check_printed(bytes)?;
                    printed.push((first, std::mem::take(&mut machine.state.printed)));
                }
            }
        }
        Ok(printed)
    }

    /// Runs every workgroup, and gives what they print, in their order.
    pub fn dispatch(&self, watcher: Option<&mut dyn Watcher>, progress: Progress) -> Result<Vec<u8>> {
        let batches = self.total_groups().div_ceil(self.groups_per_batch);
        let threads = if watcher.is_some() || self.shared.most_rounds.is_some() {
            1
        } else {
            batches.clamp(1, parallel::thread_count() as u64)
        };
        let (next, share) = (AtomicU64::new(0), (batches / threads / 256).clamp(1, 64) * self.groups_per_batch);
        let work = |watcher: Option<&mut dyn Watcher>, progress, tick: &dyn Fn()| {
            self.work(&next, share, watcher, progress, tick)
                .inspect_err(|_| self.shared.is_stopped.store(true, Ordering::Relaxed))
        };
        let mut outcomes = std::thread::scope(|scope| {
            // Nothing is sent: the channel closes when the last of the other threads ends.
            let (running, all_ended) = mpsc::channel::<()>();
            let spawn = |_| {
                let running = running.clone();
                let job = move || {
                    let _running = running;
                    work(None, None, &|| ())
                };
                std::thread::Builder::new().spawn_scoped(scope, job).ok()
            };
            let (start, others) = (Instant::now(), OnceCell::<Vec<_>>::new());
            // A loop in compiled code never ticks.
            let start_others = || {
                if others.get().is_none() && (self.compiled.get().is_some() || start.elapsed() > TIME_ALONE) {
                    _ = others.set((1..threads).filter_map(spawn).collect());
                }
            };
            let own = work(watcher, Some(progress), &start_others);
            drop(running);
            // Perhaps only the caller's thread can learn of an interruption, as in Python, so it keeps asking.
            while self.shared.interrupt.is_some() && all_ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                _ = self.shared.may_go_on();
            }
            let others = others
                .into_inner()
                .into_iter()
                .flatten()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(own).chain(others).collect::<Vec<_>>()
        });
        // A thread that was stopped by another has nothing to say.
        outcomes.sort_by_key(|outcome| outcome.as_ref().is_err_and(|fault| fault.message.is_empty()));
        let mut printed = outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat();
        printed.sort_unstable_by_key(|&(group, _)| group);
        Ok(printed.into_iter().flat_map(|(_, text)| text).collect())
    }
}
