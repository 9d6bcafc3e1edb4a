//! The checker. It watches the embedded engine, so it cannot disagree with it, and sees every access, branch and barrier.
//!
//! `order` knows which accesses happen before which, `races` remembers those that matter, and `taint` follows bad
//! values. `report` puts what they find into words.

mod findings;
mod order;
mod races;
mod report;
mod taint;

pub use findings::{Finding, FindingKind};

use crate::embedded::{Plan, Sharing, State, Watcher};
use crate::lanes::{Access, Atomic, ImageOp, Instruction, Kind, Object, Ordering, Program, Value};
use order::{Class, Event, Order};
use races::{Shadow, Use};
use report::{Reporter, Sink};
use spirula_ir::grammar::scope;
use spirula_ir::{Context, Map, SideTable, Str};
use taint::{Cause, Taint, Taints, Tracker};

pub struct Checker<'a> {
    plan: &'a Plan<'a>,
    order: Order,
    tracker: Tracker,
    reporter: Reporter<'a>,
    /// For each object, the first that has the same memory. `None` if nothing writes to that.
    owners: SideTable<Object, Option<Object>>,
    shadows: Map<Object, Shadow>,
    /// For each location of a variable, and in a private one for each lane.
    contents: SideTable<Object, Taints>,
    /// A location has 2 to this power of bytes: the size of the kernel's narrowest access, up to 4.
    grain: u32,
    blank: Taint,
}

/// How an instruction accesses memory, and what it stores. A texel's size is its image's.
fn access_of(instruction: &Instruction) -> Option<(Use, Option<&Access>, &[Value])> {
    let stored = instruction.inputs.get(2..).unwrap_or_default();
    Some(match &instruction.kind {
        Kind::Load(access) => (Use::Read, Some(access), stored),
        Kind::Store(access) => (Use::Write, Some(access), stored),
        Kind::Atomic(Atomic::Load, access, _) => (Use::AtomicRead, Some(access), stored),
        Kind::Atomic(_, access, _) => (Use::AtomicWrite, Some(access), stored),
        Kind::Image(ImageOp::Read(_)) => (Use::Read, None, stored),
        Kind::Image(ImageOp::Write(_)) => (Use::Write, None, stored),
        _ => return None,
    })
}

fn owners(plan: &Plan) -> SideTable<Object, Option<Object>> {
    let (program, mut first): (&Program, _) = (plan.program, Map::default());
    let writes = program.code.iter().filter(|it| matches!(access_of(it), Some((Use::Write | Use::AtomicWrite, ..))));
    let targets: spirula_ir::Set<_> = writes.map(|write| program.constant(write.inputs[0])).collect();
    let is_written = |object: Object| targets.contains(&None) || targets.contains(&Some(object.index() as u64));
    let mut owners = SideTable::new(None);
    for object in plan.bindings.keys().filter(|&object| is_written(object)) {
        owners[object] = Some(object);
        first.entry(plan.bindings[object].place).or_insert(object);
    }
    for object in plan.bindings.keys().filter(|&object| plan.memory[object].is_some()) {
        owners[object] = first.get(&plan.bindings[object].place).copied();
    }
    owners
}

impl<'a> Checker<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let (program, mut tracker) = (plan.program, Tracker::default());
        let sizes = program.code.iter().filter_map(|instruction| Some(access_of(instruction)?.1?.bytes));
        let texels = plan.bindings.values().iter().filter_map(|binding| Some(binding.image?.texel_bytes()));
        Self {
            plan,
            order: Order::new(program.invocations() as usize, program.subgroup_size),
            blank: tracker.taint(Cause::Blank),
            tracker,
            reporter: Reporter::new(plan),
            owners: owners(plan),
            shadows: Map::default(),
            contents: SideTable::default(),
            grain: sizes.chain(texels).map(u32::trailing_zeros).fold(2, u32::min),
        }
    }

    pub fn finish(self, context: &Context, sources: &Map<Str, String>) -> Vec<Finding> {
        findings::finish(context, sources, self.reporter.finish())
    }

    fn forget(&mut self, object: Object) {
        use crate::data::Place;
        let locations = |bytes: u32| bytes.div_ceil(1 << self.grain) as usize;
        match self.plan.bindings[object].place {
            _ if self.plan.program.objects[object].is_zeroed => self.contents[object].clear(),
            Place::Private(bytes) => self.contents[object].fill(locations(bytes) * self.plan.width, self.blank),
            Place::Workgroup(bytes) => self.contents[object].fill(locations(bytes), self.blank),
            _ => {}
        }
    }

    /// Reports the lanes in which a bad value reaches a place where it matters.
    fn demand(&mut self, state: &State, position: usize, values: &[Value], sink: Sink) {
        if !self.tracker.are_clean(values) {
            for (lane, taint) in state.active.lanes().filter_map(|lane| Some((lane, self.tracker.any(values, lane)?))) {
                self.reporter.bad_value(self.tracker.causes[taint], position, lane, sink);
            }
        }
    }

    /// Moves taint between a variable and the registers of one lane.
    fn follow_variable(
        &mut self,
        position: usize,
        object: Object,
        locations: impl Iterator<Item = usize>,
        lane: usize,
    ) {
        let Instruction { kind, inputs, outputs, .. } = &self.plan.program.code[position];
        let stored = self.tracker.any(inputs.get(2..).unwrap_or_default(), lane);
        for location in locations {
            let mut old = self.contents[object].get(location);
            if old == Some(self.blank) && !matches!(kind, Kind::Store(_) | Kind::Atomic(Atomic::Store, ..)) {
                old = Some(self.tracker.taint(Cause::Unwritten(Some(object), position)));
            }
            if let Some(&output) = outputs.first().filter(|_| old.is_some()) {
                self.tracker.registers[output].set(lane, old);
            }
            match kind {
                Kind::Load(_) | Kind::Atomic(Atomic::Load, ..) => {}
                Kind::Store(_) | Kind::Atomic(Atomic::Store | Atomic::Exchange, ..) => {
                    self.contents[object].set(location, stored)
                }
                _ => self.contents[object].set(location, old.or(stored)),
            }
        }
    }

    /// The access of some lanes to one object.
    fn access(&mut self, state: &State, position: usize, object: Object, lanes: impl Iterator<Item = usize> + Clone) {
        let (instruction, view, grain) = (&state.program.code[position], &state.views[object], self.grain);
        let Some((how, access, stored)) = access_of(instruction) else { return };
        let size = access.map_or(view.image.map_or(1, |image| image.texel_bytes()), |access| access.bytes);
        let (offsets, displacement) =
            (&state.registers[instruction.inputs[1]], access.map_or(0, |access| access.displacement));
        let offset_of = |lane: usize| offsets.word(lane) as usize + displacement as usize;
        if offsets.uniform.is_none() || !view.holds(offset_of(0), size) {
            // A bad address is a fault of its own.
            let is_outside = |&lane: &usize| {
                !view.holds(offset_of(lane), size) && self.tracker.any(&instruction.inputs[..2], lane).is_none()
            };
            lanes
                .clone()
                .filter(is_outside)
                .for_each(|lane| self.reporter.out_of_bounds(position, object, view, offset_of(lane), how, lane));
        }
        let inside = lanes.map(|lane| (lane, offset_of(lane))).filter(|&(_, offset)| view.holds(offset, size));
        let locations = |offset: usize| offset >> grain..=(offset + size as usize - 1) >> grain;
        if view.sharing == Sharing::Dispatch {
            let stored = &stored[..view.image.map_or(stored.len(), |image| stored.len().min(image.channels as usize))];
            if !self.tracker.are_clean(stored) && !access.is_some_and(|access| access.is_raw) {
                for (lane, taint) in
                    inside.clone().filter_map(|(lane, _)| Some((lane, self.tracker.any(stored, lane)?)))
                {
                    self.reporter.bad_value(self.tracker.causes[taint], position, lane, Sink::Memory(object));
                }
            }
        } else if !self.contents[object].is_clean() || !self.tracker.are_clean(stored) {
            for (lane, offset) in inside.clone() {
                let own = |location: usize| {
                    if view.sharing == Sharing::Lane { location * state.width + lane } else { location }
                };
                self.follow_variable(position, object, locations(offset).map(own), lane);
            }
        }
        let Some(owner) = self.owners[object].filter(|_| view.sharing != Sharing::Lane) else { return };
        let class = match view.sharing {
            Sharing::Workgroup => Class::Workgroup,
            _ if view.image.is_some() => Class::Image,
            _ => Class::Buffer,
        };
        let shadow = self.shadows.entry(owner).or_insert_with(Shadow::new);
        for (lane, offset) in inside {
            let (order, place) = (&mut self.order, (owner.index(), offset));
            let ordering =
                if let Kind::Atomic(atomic, _, ordering) = instruction.kind { Some((atomic, ordering)) } else { None };
            match ordering {
                Some((Atomic::Store, _)) => order.overwrite(place),
                Some((_, ordering)) => order.acquire(lane, place, ordering),
                None if how == Use::Write => order.overwrite(place),
                None => {}
            }
            let now = Event { group: order.group, lane: lane as u32, time: order.time, position: position as u32 };
            for location in locations(offset) {
                shadow.access(order, class, location, now, how, |earlier, its_use| {
                    self.reporter.race(object, view, offset, [(now, how), (earlier, its_use)]);
                });
            }
            if let Some((_, ordering)) = ordering.filter(|_| how == Use::AtomicWrite) {
                order.release(lane, place, ordering);
            }
        }
    }

    fn barrier(&mut self, state: &State, position: usize, execution: Option<u32>, ordering: Ordering) {
        self.order.fence(state.active.lanes(), ordering);
        match execution {
            None | Some(scope::Invocation) => {}
            Some(scope::Subgroup) => {
                state
                    .spans(state.program.subgroup_size)
                    .for_each(|span| self.order.barrier(state.active.lanes_in(span), false));
            }
            Some(_) => {
                self.order.barrier(state.active.lanes(), true);
                if let Some(absent) = (0..state.program.invocations() as usize).find(|&lane| !state.active.has(lane)) {
                    self.reporter.divergent_barrier(position, state, absent);
                }
            }
        }
    }
}

impl Watcher for Checker<'_> {
    fn start_group(&mut self, number: u64) {
        self.order.start_group(number as u32);
        self.reporter.group = number;
        self.plan.bindings.keys().for_each(|object| self.forget(object));
        self.tracker.registers.values_mut().for_each(Taints::clear);
    }

    fn before(&mut self, state: &State, position: usize) {
        let instruction @ Instruction { kind, inputs, outputs, .. } = &state.program.code[position];
        match *kind {
            Kind::Label(_) | Kind::Repeat(_) | Kind::Print(..) => {}
            Kind::Keep => self.tracker.copy(inputs[0], outputs[0], state.active.lanes()),
            Kind::Leave { when, .. } => {
                self.demand(state, position, &inputs[..when.iter().len()], Sink::Branch);
                let leaves =
                    |&lane: &usize| when.is_none_or(|when| (state.registers[inputs[0]].word(lane) != 0) == when);
                for (&from, &to) in instruction.carried().iter().zip(outputs) {
                    self.tracker.copy(from, to, state.active.lanes().filter(leaves));
                }
            }
            Kind::Declare(object) if state.active.lanes().count() == state.program.invocations() as usize => {
                self.forget(object)
            }
            Kind::Declare(object) => {
                let rows =
                    (0..state.views[object].size.div_ceil(1 << self.grain)).map(|location| location * state.width);
                rows.for_each(|row| {
                    state.active.lanes().for_each(|lane| self.contents[object].set(row + lane, Some(self.blank)))
                });
            }
            Kind::Barrier(execution, ordering) => self.barrier(state, position, execution, ordering),
            Kind::Image(ImageOp::Locate) if !self.tracker.are_clean(inputs) => {
                self.tracker.clear(outputs);
                for lane in state.active.lanes() {
                    let taint = self.tracker.any(inputs, lane);
                    self.tracker.registers[outputs[0]].set(lane, taint);
                }
            }
            Kind::Image(ImageOp::Sample(_)) => {
                self.demand(state, position, inputs, Sink::Address);
                self.tracker.clear(outputs);
            }
            Kind::Load(_) | Kind::Store(_) | Kind::Atomic(..) | Kind::Image(ImageOp::Read(_) | ImageOp::Write(_)) => {
                self.demand(state, position, &inputs[..2], Sink::Address);
                self.tracker.clear(outputs);
                if state.registers[inputs[0]].uniform.is_some() {
                    return self.access(state, position, state.object(inputs[0], 0), state.active.lanes());
                }
                state
                    .active
                    .lanes()
                    .for_each(|lane| self.access(state, position, state.object(inputs[0], lane), lane..lane + 1));
            }
            _ => self.tracker.follow(state, position),
        }
    }
}
