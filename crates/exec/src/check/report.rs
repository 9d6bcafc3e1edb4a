//! Puts faults into words. Only the first time that one happens is described, and the others are counted.

use super::event::{Event, Use};
use super::findings::{Finding, FindingKind};
use super::taint::Cause;
use crate::embedded::{Plan, State, View, coordinates};
use crate::lanes::{Function, Kind, OUTSIDE, Object, Operation};
use spirula_ir::{Map, Set, op};

/// A place where a bad value matters.
#[derive(Clone, Copy)]
pub enum Sink {
    Branch,
    Address,
    Memory(Object),
}

/// What makes two faults the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fault {
    Race(Object, u32, u32),
    OutOfBounds(Object, usize),
    Unwritten(Object),
    /// By the position of the instruction that makes the value, or of the barrier.
    At(usize),
}

pub struct Reporter<'a> {
    plan: &'a Plan<'a>,
    /// The first workgroup of the batch.
    pub group: u64,
    /// Each with the load of the unwritten variable that it is about.
    findings: Vec<(Finding, Option<(Object, usize)>)>,
    indices: Map<(Fault, Option<(Object, usize)>), usize>,
    racing: Set<(Object, usize)>,
}

fn verb(how: Use) -> &'static str {
    match how {
        Use::Read => "reads",
        Use::Write => "writes",
        Use::AtomicRead => "atomically reads",
        Use::AtomicWrite => "atomically writes",
    }
}

fn named([x, y, z]: [u64; 3]) -> String {
    format!("invocation ({x}, {y}, {z})")
}

impl<'a> Reporter<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan, group: 0, findings: Vec::new(), indices: Map::default(), racing: Set::default() }
    }

    /// A read that races is not also uninitialized, and a variable that is not written is one fault.
    pub fn finish(self) -> impl Iterator<Item = Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut of_variable = Map::default();
        for (finding, load) in
            self.findings.into_iter().filter(|(_, load)| load.is_none_or(|load| !self.racing.contains(&load)))
        {
            let index = load.map_or(findings.len(), |(object, _)| *of_variable.entry(object).or_insert(findings.len()));
            match findings.get_mut(index) {
                Some(first) => first.count += finding.count,
                None => findings.push(finding),
            }
        }
        findings.into_iter()
    }

    fn global_id(&self, group: u64, lane: usize) -> [u64; 3] {
        let (size, invocations) = (self.plan.program.workgroup_size, u64::from(self.plan.program.invocations()));
        let (group, index) = (group + lane as u64 / invocations, lane as u64 % invocations);
        let (group, local) = (coordinates(group, self.plan.groups), coordinates(index, size));
        [0, 1, 2].map(|axis| u64::from(group[axis]) * u64::from(size[axis]) + u64::from(local[axis]))
    }

    /// The variable at an offset, or in a block without a name its member. Then how messages call it.
    fn resource(&self, object: Object, offset: usize) -> (Option<String>, String) {
        let info = &self.plan.program.objects[object];
        let is_it = |member: &&crate::lanes::Member| {
            member.offset as usize <= offset && (offset < OUTSIDE as usize || info.members.len() == 1)
        };
        let member = info.members.iter().filter(is_it).max_by_key(|member| member.offset).filter(|_| info.is_anonymous);
        let name = member.and_then(|member| member.name.clone()).or(info.name.clone());
        (name.clone(), name.map_or_else(|| info.describe(), |name| format!("'{name}'")))
    }

    fn element(&self, object: Object, view: &View, offset: usize) -> String {
        let info = &self.plan.program.objects[object];
        let start = info.members.last().map_or(0, |member| member.offset as usize);
        match (view.image, info.stride) {
            (Some(image), _) => {
                let [x, y, z] = coordinates((offset / image.texel_bytes() as usize) as u64, image.size);
                if image.size[2] == 1 { format!("texel ({x}, {y}) of ") } else { format!("texel ({x}, {y}, {z}) of ") }
            }
            (_, Some(stride)) if offset >= start => format!("element {} of ", (offset - start) / stride as usize),
            _ if view.size <= 8 && offset == 0 => String::new(),
            _ => format!("byte {offset} of "),
        }
    }

    fn add(&mut self, fault: Fault, load: Option<(Object, usize)>, describe: impl FnOnce(&Self) -> Finding) {
        let index = *self.indices.entry((fault, load)).or_insert(self.findings.len());
        if index == self.findings.len() {
            self.findings.push((describe(self), load));
        }
        self.findings[index].0.count += 1;
    }

    fn finding(&self, kind: FindingKind, position: usize, message: String, invocations: &[[u64; 3]]) -> Finding {
        let (origin, invocations) = (self.plan.program.code[position].origin, invocations.to_vec());
        Finding { kind, message, resource: None, origin, related: None, invocations, count: 0, quotes: [None, None] }
    }

    /// If the accesses are ordered, the fault is that the memory is not coherent.
    #[cold]
    pub fn race(
        &mut self,
        object: Object,
        view: &View,
        offset: usize,
        [(now, how), (earlier, its_use)]: [(Event, Use); 2],
        is_ordered: bool,
    ) {
        self.add(Fault::Race(object, now.position, earlier.position), None, |this| {
            let ids = [now, earlier].map(|event| this.global_id(event.group.into(), event.lane as usize));
            let ((resource, name), element) = (this.resource(object, offset), this.element(object, view, offset));
            let other = format!("{} {} it", named(ids[1]), verb(its_use));
            let why = match is_ordered {
                true => " in another workgroup, but the memory is not coherent",
                false => ", with nothing to order them",
            };
            let message = format!("{} {} {element}{name}, and {other}{why}", named(ids[0]), verb(how));
            let related = Some((this.plan.program.code[earlier.position as usize].origin, format!("{other} here")));
            Finding { resource, related, ..this.finding(FindingKind::DataRace, now.position as usize, message, &ids) }
        });
        self.racing.extend([now, earlier].map(|event| (object, event.position as usize)));
    }

    #[cold]
    pub fn out_of_bounds(
        &mut self,
        position: usize,
        object: Object,
        view: &View,
        offset: usize,
        how: Use,
        lane: usize,
    ) {
        self.add(Fault::OutOfBounds(object, position), None, |this| {
            let (id, (resource, name)) = (this.global_id(this.group, lane), this.resource(object, offset));
            let place = match view.image {
                _ if object == Object::NULL => "through a null pointer, or an address that is in no buffer".to_owned(),
                Some(image) => {
                    format!("outside {name}, whose size is {:?}", &image.size[..2 + usize::from(image.size[2] > 1)])
                }
                None if offset >= OUTSIDE as usize => format!("{name} with an index that is outside its array"),
                None => format!("{}{name}, which ends after {} bytes", this.element(object, view, offset), view.size),
            };
            let message = format!("{} {} {place}", named(id), verb(how));
            Finding { resource, ..this.finding(FindingKind::OutOfBounds, position, message, &[id]) }
        });
    }

    #[cold]
    pub fn divergent_barrier(&mut self, position: usize, state: &State, absent: usize) {
        self.add(Fault::At(position), None, |this| {
            let ids = [state.active.lanes().next().unwrap_or(0), absent].map(|lane| this.global_id(this.group, lane));
            let (count, all) = (state.active.lanes().count(), state.program.invocations());
            let message = format!(
                "only {count} of {all} invocations reach this barrier: {} does, and {} does not",
                named(ids[0]),
                named(ids[1])
            );
            this.finding(FindingKind::DivergentBarrier, position, message, &ids)
        });
    }

    #[cold]
    pub fn bad_value(&mut self, cause: Cause, position: usize, lane: usize, sink: Sink) {
        let (fault, variable, made) = match cause {
            Cause::Unwritten(Some(object), made) => (Fault::Unwritten(object), Some(object), made),
            Cause::Unwritten(None, made) | Cause::Undefined(made) => (Fault::At(made), None, made),
            Cause::Blank => return debug_assert!(false, "a load names the variable that it finds blank"),
        };
        self.add(fault, variable.map(|object| (object, made)), |this| {
            let (id, code) = (this.global_id(this.group, lane), &this.plan.program.code);
            let sink = match sink {
                Sink::Branch => "a branch".to_owned(),
                Sink::Address => "an address".to_owned(),
                Sink::Memory(object) => this.resource(object, usize::MAX).1,
            };
            if let Cause::Unwritten(..) = cause {
                let (resource, name) =
                    variable.map_or((None, "a variable".to_owned()), |object| this.resource(object, 0));
                let message = format!("in {}, a value of {name} that was never written reaches {sink}", named(id));
                let related = Some((code[made].origin, "it is read here".to_owned()));
                return Finding {
                    resource,
                    related,
                    ..this.finding(FindingKind::Uninitialized, position, message, &[id])
                };
            }
            let what = match code[made].kind {
                Kind::Compute(Operation { function: Function::Core(op::UDiv | op::UMod), .. }) => "divides by zero",
                Kind::Compute(Operation { function: Function::Core(op::SDiv | op::SRem | op::SMod), .. }) => {
                    "divides by zero, or the least integer by -1"
                }
                Kind::Compute(_) => "shifts by the width of the type or more",
                _ => "reads a lane that is not active",
            };
            let message = format!("{} {what}, and the result reaches {sink}", named(id));
            let related = Some((code[position].origin, "it is used here".to_owned()));
            Finding { related, ..this.finding(FindingKind::Undefined, made, message, &[id]) }
        });
    }
}
