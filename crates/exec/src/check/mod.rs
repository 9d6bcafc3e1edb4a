//! The checker. It watches the embedded engine, so it cannot disagree with it, and sees every access, branch and barrier.
//!
//! `order` knows which accesses happen before which, `races` remembers those that matter, and `taint` follows bad
//! values. `report` puts what they find into words. Each works on all lanes of an instruction at once where it can.

mod event;
mod findings;
mod order;
mod races;
mod releases;
mod report;
mod span;
mod taint;

pub use findings::{Finding, FindingKind};

use crate::data::Place;
use crate::embedded::{Plan, Sharing, State, Watcher};
use crate::lanes::{Access, Atomic, ImageOp, Instruction, Kind, Object, Ordering, Program, Value};
use event::{Class, Event, Use};
use order::Order;
use races::{Accesses, Shadow};
use report::{Reporter, Sink};
use span::{NOWHERE, Span};
use spirula_ir::grammar::scope;
use spirula_ir::{Context, Map, Set, SideTable, Str};
use std::ops::Range;
use taint::{Cause, Taint, Taints, Tracker};

pub struct Checker<'a> {
    plan: &'a Plan<'a>,
    order: Order,
    tracker: Tracker,
    reporter: Reporter<'a>,
    shadows: Vec<Shadow>,
    /// Objects that have the same memory have one shadow. `None` if nothing writes to it, or each lane has its own.
    shadow_of: SideTable<Object, Option<u32>>,
    variables: Vec<Object>,
    /// For each location of a variable, and in a private one for each lane.
    contents: SideTable<Object, Taints>,
    /// A location has 2 to this power of bytes: the size of the kernel's narrowest access, up to 4.
    grain: u32,
    blank: Taint,
    /// Room for the offsets of one instruction.
    offsets: Vec<u32>,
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

fn shadows(plan: &Plan, grain: u32) -> (Vec<Shadow>, SideTable<Object, Option<u32>>) {
    let program: &Program = plan.program;
    let writes = program.code.iter().filter(|it| matches!(access_of(it), Some((Use::Write | Use::AtomicWrite, ..))));
    let targets: Set<_> = writes.map(|write| program.constant(write.inputs[0])).collect();
    let is_written = |object: Object| targets.contains(&None) || targets.contains(&Some(object.index() as u64));
    let has_atomics = program.code.iter().any(|instruction| matches!(instruction.kind, Kind::Atomic(..)));
    let in_buffers = plan.bindings.keys().filter(|&object| plan.memory[object].is_some());
    let coherent = in_buffers.clone().filter(|&object| !program.objects[object].is_incoherent);
    let coherent: Set<Place> = coherent.map(|object| plan.bindings[object].place).collect();

    let (mut shadows, mut shadow_of, mut of_place) = (Vec::new(), SideTable::new(None), Map::default());
    let mut add = |class: Class, is_incoherent: bool| {
        shadows.push(Shadow::new(class, grain, is_incoherent, has_atomics));
        shadows.len() as u32 - 1
    };
    for object in plan.bindings.keys().filter(|&object| is_written(object)) {
        let binding = &plan.bindings[object];
        if let Place::Workgroup(_) = binding.place {
            shadow_of[object] = Some(add(Class::Workgroup, false));
        } else if plan.memory[object].is_some() {
            let class = if binding.image.is_some() { Class::Image } else { Class::Buffer };
            of_place.entry(binding.place).or_insert_with(|| add(class, !coherent.contains(&binding.place)));
        }
    }
    in_buffers.for_each(|object| shadow_of[object] = of_place.get(&plan.bindings[object].place).copied());
    (shadows, shadow_of)
}

impl<'a> Checker<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let (program, mut tracker) = (plan.program, Tracker::default());
        let sizes = program.code.iter().filter_map(|instruction| Some(access_of(instruction)?.1?.bytes));
        let texels = plan.bindings.values().iter().filter_map(|binding| Some(binding.image?.texel_bytes()));
        let grain = sizes.chain(texels).map(u32::trailing_zeros).fold(2, u32::min);
        let (shadows, shadow_of) = shadows(plan, grain);
        let is_variable =
            |&object: &Object| matches!(plan.bindings[object].place, Place::Private(_) | Place::Workgroup(_));
        Self {
            plan,
            order: Order::new(program, plan.batch_lanes()),
            blank: tracker.taint(Cause::Blank),
            tracker,
            reporter: Reporter::new(plan),
            shadows,
            shadow_of,
            variables: plan.bindings.keys().filter(is_variable).collect(),
            contents: SideTable::default(),
            grain,
            offsets: Vec::new(),
        }
    }

    pub fn finish(self, context: &Context, sources: &Map<Str, String>) -> Vec<Finding> {
        findings::finish(context, sources, self.reporter.finish())
    }

    fn forget(&mut self, object: Object) {
        let locations = |bytes: u32| bytes.div_ceil(1 << self.grain) as usize;
        match self.plan.bindings[object].place {
            _ if self.plan.program.objects[object].is_zeroed => self.contents[object].clear(),
            Place::Private(bytes) => self.contents[object].fill(locations(bytes) * self.plan.width, self.blank),
            Place::Workgroup(bytes) => self.contents[object].fill(locations(bytes), self.blank),
            _ => {}
        }
    }

    /// Reports the lanes in which a bad value reaches a place where it matters.
    #[inline]
    fn demand(&mut self, span: Span, position: usize, values: &[Value], sink: Sink) {
        if !self.tracker.are_clean(values, span) {
            for (lane, taint) in span.lanes().filter_map(|lane| Some((lane, self.tracker.any(values, lane)?))) {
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

    /// Does all that an access of some lanes to the same locations of their own variable needs, unless it reads a bad
    /// value. It stores none.
    fn follow_rows(&mut self, object: Object, span: Span, locations: Range<usize>, how: Use) -> bool {
        let (contents, width) = (&mut self.contents[object], self.plan.width);
        let mut starts = locations.map(|location| location * width + span.first);
        if how != Use::Write {
            return starts.all(|start| !contents.has_any(start, span.mask));
        }
        starts.for_each(|start| contents.set_all(start, span.mask, None));
        true
    }

    /// The access of some lanes to one object.
    fn access(&mut self, state: &State, position: usize, object: Object, span: Span) {
        let (instruction, view, grain) = (&state.program.code[position], &state.views[object], self.grain);
        let Some((how, access, stored)) = access_of(instruction) else { return };
        let bytes = access.map_or(view.image.map_or(1, |image| image.texel_bytes()), |access| access.bytes);
        let (given, displacement) =
            (&state.registers[instruction.inputs[1]], access.map_or(0, |access| access.displacement));
        let offset_of = |lane: usize| given.word(lane) as usize + displacement as usize;
        let locations = |offset: usize| offset >> grain..((offset + bytes as usize - 1) >> grain) + 1;
        let stored = &stored[..view.image.map_or(stored.len(), |image| stored.len().min(image.channels as usize))];
        let stores_clean = self.tracker.are_clean(stored, span);
        if given.uniform.is_some() && view.holds(offset_of(0), bytes) && stores_clean {
            let is_done = match view.sharing {
                Sharing::Lane => self.follow_rows(object, span, locations(offset_of(0)), how),
                Sharing::Dispatch => self.shadow_of[object].is_none(),
                _ => false,
            };
            if is_done {
                return;
            }
        }

        let mut offsets = std::mem::take(&mut self.offsets);
        let end = (view.size + 1).saturating_sub(displacement as usize + bytes as usize);
        if !span.locate(given, displacement, end.try_into().unwrap_or(NOWHERE), &mut offsets) {
            for lane in span.lanes().filter(|&lane| offsets[lane - span.first] == NOWHERE) {
                // A bad address is a fault of its own.
                if self.tracker.any(&instruction.inputs[..2], lane).is_none() {
                    self.reporter.out_of_bounds(position, object, view, offset_of(lane), how, lane);
                }
            }
        }
        let (group, time) = (self.order.group, self.order.time);
        let first = Event { group, lane: span.first as u32, time, position: position as u32 };
        let accesses = Accesses { how, first, bytes, offsets: &offsets };
        let inside = || accesses.each().map(|(event, offset)| (event.lane as usize, offset as usize));
        if view.sharing == Sharing::Dispatch {
            if !stores_clean && !access.is_some_and(|access| access.is_raw) {
                for (lane, taint) in inside().filter_map(|(lane, _)| Some((lane, self.tracker.any(stored, lane)?))) {
                    self.reporter.bad_value(self.tracker.causes[taint], position, lane, Sink::Memory(object));
                }
            }
        } else if !self.contents[object].is_clean() || !stores_clean {
            let (scale, is_private) = if view.sharing == Sharing::Lane { (state.width, 1) } else { (1, 0) };
            let own = |lane: usize, offset| locations(offset).map(move |location| location * scale + lane * is_private);
            let contents = &self.contents[object];
            if !stores_clean || inside().any(|(lane, offset)| own(lane, offset).any(|at| contents.get(at).is_some())) {
                inside().for_each(|(lane, offset)| self.follow_variable(position, object, own(lane, offset), lane));
            }
        }
        if let Some(shadow) = self.shadow_of[object] {
            self.find_races(state, object, shadow, accesses);
        }
        self.offsets = offsets;
    }

    fn find_races(&mut self, state: &State, object: Object, memory: u32, accesses: Accesses) {
        let Self { order, reporter, .. } = self;
        let (shadow, view) = (&mut self.shadows[memory as usize], &state.views[object]);
        let (instruction, how, class) =
            (&state.program.code[accesses.first.position as usize], accesses.how, shadow.class);
        let mut record = |order: &Order, accesses: Accesses, is_together: bool| {
            let report = &mut |offset: u32, now: Event, earlier: (Event, Use)| {
                let is_ordered = order.precedes(&earlier.0, &now, class);
                reporter.race(object, view, offset as usize, [(now, how), earlier], is_ordered);
            };
            if is_together {
                shadow.read_together(order, accesses, report)
            } else {
                shadow.access(order, accesses, report)
            }
        };
        let Kind::Atomic(atomic, _, ordering) = instruction.kind else {
            if how == Use::Write {
                order.overwrite(accesses.each().map(|(_, offset)| (memory, offset)));
            }
            let is_together = how == Use::Read && state.registers[instruction.inputs[1]].uniform.is_some();
            return record(order, accesses, is_together);
        };
        // Each lane may acquire what the one before has released.
        for (Event { lane, .. }, offset) in accesses.each() {
            let (own, location) = (accesses.only((lane - accesses.first.lane) as usize), (memory, offset));
            match atomic {
                Atomic::Store => order.overwrite(std::iter::once(location)),
                _ => order.acquire(lane as usize, location, class, ordering),
            }
            record(order, Accesses { first: Event { time: order.time, ..own.first }, ..own }, false);
            if how == Use::AtomicWrite {
                order.release(lane as usize, location, class, ordering);
            }
        }
    }

    fn declare(&mut self, state: &State, object: Object, span: Span) {
        if span.count() == self.plan.batch_lanes() {
            return self.forget(object);
        }
        for location in 0..state.views[object].size.div_ceil(1 << self.grain) {
            self.contents[object].set_all(location * state.width + span.first, span.mask, Some(self.blank));
        }
    }

    fn barrier(&mut self, state: &State, position: usize, execution: Option<u32>, ordering: Ordering) {
        let (span, invocations) = (Span::of(&state.active), state.program.invocations() as usize);
        self.order.fence(span, ordering);
        match execution {
            None | Some(scope::Invocation) => {}
            Some(scope::Subgroup) => self.order.barrier(span, false),
            Some(_) => {
                self.order.barrier(span, true);
                if span.count() < invocations
                    && let Some(absent) = (0..invocations).find(|&lane| !state.active.has(lane))
                {
                    self.reporter.divergent_barrier(position, state, absent);
                }
            }
        }
    }
}

impl Watcher for Checker<'_> {
    fn start_batch(&mut self, first_group: u64) {
        self.order.start_group(first_group as u32);
        self.reporter.group = first_group;
        (0..self.variables.len()).for_each(|index| self.forget(self.variables[index]));
        self.tracker.registers.values_mut().for_each(Taints::clear);
    }

    fn before(&mut self, state: &State, position: usize) {
        let instruction @ Instruction { kind, inputs, outputs, .. } = &state.program.code[position];
        let span = Span::of(&state.active);
        match *kind {
            Kind::Label(_) | Kind::Repeat(_) | Kind::Print(..) => {}
            Kind::Keep => self.tracker.copy(inputs[0], outputs[0], span, |_| true),
            Kind::Leave { when, .. } => {
                self.demand(span, position, &inputs[..when.iter().len()], Sink::Branch);
                let leaves = |lane| when.is_none_or(|when| (state.registers[inputs[0]].word(lane) != 0) == when);
                for (&from, &to) in instruction.carried().iter().zip(outputs) {
                    self.tracker.copy(from, to, span, leaves);
                }
            }
            Kind::Declare(object) => self.declare(state, object, span),
            Kind::Barrier(execution, ordering) => self.barrier(state, position, execution, ordering),
            Kind::Image(ImageOp::Locate) if !self.tracker.are_clean(inputs, span) => {
                self.tracker.clear(outputs);
                for lane in span.lanes() {
                    let taint = self.tracker.any(inputs, lane);
                    self.tracker.registers[outputs[0]].set(lane, taint);
                }
            }
            Kind::Image(ImageOp::Sample(_)) => {
                self.demand(span, position, inputs, Sink::Address);
                self.tracker.clear(outputs);
            }
            Kind::Load(_) | Kind::Store(_) | Kind::Atomic(..) | Kind::Image(ImageOp::Read(_) | ImageOp::Write(_)) => {
                self.demand(span, position, &inputs[..2], Sink::Address);
                self.tracker.clear(outputs);
                let (objects, mut rest) = (&state.registers[inputs[0]], span);
                if objects.uniform.is_some() {
                    return self.access(state, position, state.object(inputs[0], 0), span);
                }
                while let Some(run) = rest.split_off_run(objects) {
                    self.access(state, position, state.object(inputs[0], run.first), run);
                }
            }
            _ => self.tracker.follow(state, position),
        }
    }
}
