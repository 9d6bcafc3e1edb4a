//! Folds each op, and replaces it by an earlier one that gives the same.
//!
//! One walk visits the ops in an order in which each comes after all that may have run before it, loops aside. A clock
//! ticks at each op, and a log lists the writes to each kind of memory. An earlier load or store stands in for a load if
//! it dominates it, and no write since then may touch the same bytes. Entering a loop logs all that the loop writes.

use crate::fold;
use crate::function::Function;
use hashbrown::HashTable;
use smallvec::SmallVec;
use spirula_analysis::effects::{self, Effects, Memory};
use spirula_analysis::{ControlFlow, Dominators, Segment};
use spirula_ir::grammar::opcode;
use spirula_ir::{Block, Body, Map, NamedAttr, Op, Region, SideTable, Traits, TypeClass, Value, grow_stack, names, op};
use std::hash::{BuildHasher, Hash, Hasher};

/// How many writes a load looks past.
const WRITES: usize = 24;
/// How often an op, and what it turns into, may be rewritten in one walk.
const REWRITES: u32 = 16;

/// What to do besides folding.
#[derive(Clone, Copy)]
pub struct Options {
    pub folds: bool,
    pub shares: bool,
}

#[derive(Clone, Copy)]
struct Moment {
    segment: Segment,
    time: u32,
}

struct Numbering<'f, 'a> {
    function: &'f mut Function<'a>,
    options: Options,
    /// `None` in a function of one block.
    flow: Option<(ControlFlow, Dominators<Segment>)>,
    /// How many edges to each block the walk has yet to pass.
    edges_ahead: SideTable<Segment, u32>,
    now: Moment,
    /// The latest op of each form.
    known: HashTable<(u64, Op, Moment)>,
    /// What was last stored through each pointer.
    stored: Map<Value, (Value, Moment)>,
    /// For each kind of memory, when it was written, and through which pointer if that is known.
    writes: [Vec<(u32, Option<Value>)>; Memory::KINDS],
    /// When something last happened that may have changed which invocations run together.
    disturbed: u32,
    loop_writes: SideTable<Region, Option<Memory>>,
    /// The condition that must have a certain value for a block to be entered, and where each is known.
    entered_on: SideTable<Block, Option<(Value, bool)>>,
    conditions: Map<Value, (bool, Moment)>,
}

pub fn run(function: &mut Function, options: Options) {
    let flow = function.has_branches().then(|| ControlFlow::new(&function.body));
    let mut edges_ahead = SideTable::new(0);
    flow.iter().flat_map(ControlFlow::edges).for_each(|&(_, to)| edges_ahead[to] += 1);
    let mut numbering = Numbering {
        known: HashTable::with_capacity(function.body.op_count() / 2),
        function,
        options,
        flow: flow.map(|flow| (flow.dominators(), flow)).map(|(dominators, flow)| (flow, dominators)),
        edges_ahead,
        now: Moment { segment: Segment::ENTRY, time: 1 },
        stored: Map::default(),
        writes: Default::default(),
        disturbed: 0,
        loop_writes: SideTable::new(None),
        entered_on: SideTable::new(None),
        conditions: Map::default(),
    };
    numbering.region(Body::ROOT, false);
    function.commit();
}

/// The memory whose contents may be different after an op.
fn changed_by(effects: Effects) -> Memory {
    let shared = Memory::all().difference(Memory::FUNCTION | Memory::PRIVATE);
    if effects.is_barrier || effects.is_volatile { effects.writes | shared } else { effects.writes }
}

fn kinds(memory: Memory) -> impl Iterator<Item = usize> {
    (0..Memory::KINDS).filter(move |kind| memory.bits() >> kind & 1 != 0)
}

fn significant(body: &Body, op: Op) -> impl Iterator<Item = &NamedAttr> {
    body.attrs(op).iter().filter(|entry| entry.name != names::DEBUG_NAME)
}

/// The operands, those of a commutative op in a fixed order.
fn ordered(body: &Body, op: Op) -> SmallVec<[Value; 8]> {
    match *body.operands(op) {
        [x, y] if y < x && body.kind(op).twin().is(Traits::COMMUTATIVE) => SmallVec::from_slice(&[y, x]),
        ref operands => SmallVec::from_slice(operands),
    }
}

fn hash_of(body: &Body, op: Op) -> u64 {
    let state = foldhash::fast::FixedState::default();
    let mut hasher = state.build_hasher();
    let attrs = significant(body, op).fold(0u64, |sum, entry| sum.wrapping_add(state.hash_one(entry)));
    (body.kind(op), body.result_type(op), attrs).hash(&mut hasher);
    ordered(body, op).iter().for_each(|operand| operand.hash(&mut hasher));
    hasher.finish()
}

fn are_alike(body: &Body, x: Op, y: Op) -> bool {
    body.kind(x) == body.kind(y)
        && body.result_type(x) == body.result_type(y)
        && ordered(body, x) == ordered(body, y)
        && significant(body, x).count() == significant(body, y).count()
        && significant(body, x).all(|entry| body.attrs(y).contains(entry))
}

impl Numbering<'_, '_> {
    fn region(&mut self, region: Region, is_loop: bool) {
        for index in 0..self.function.body.blocks(region).len() {
            let block = self.function.body.blocks(region)[index];
            self.now.segment = Segment::of_block(block);
            if index > 0 && self.edges_ahead[self.now.segment] > 0 {
                let written = if is_loop && index == 1 && !self.function.is_rigid {
                    self.written_in(region)
                } else {
                    Memory::all()
                };
                self.log(written, None);
            }
            self.conditions.extend(self.entered_on[block].map(|(condition, value)| (condition, (value, self.now))));
            self.block(block);
        }
    }

    fn block(&mut self, block: Block) {
        // What a fold builds is visited next, until the op after the folded one is reached.
        let (mut next, mut resume, mut rewrites) = (self.function.body.first_op(block), None, 0);
        let mut is_reached = self.is_reached();
        while let Some(op) = next {
            next = self.function.body.next_op(op);
            if resume.is_none_or(|resume| resume == op) {
                (resume, rewrites) = (next, 0);
            }
            self.now.time += 1;
            self.function.refresh(op);
            if let Some(inner) = self.function.construct(op) {
                grow_stack(|| self.region(inner, self.function.body.kind(op) == op::Loop));
                self.now.segment = Segment::after(&self.function.body, op).expect("a construct ends a segment");
                is_reached = self.is_reached();
            } else if next.is_none() {
                self.terminator(op);
            } else if is_reached && self.function.body.attr(op, names::DEBUG_ANCHOR).is_none() {
                let before = self.function.body.previous_op(op);
                self.use_known_condition(op);
                if self.options.folds && rewrites < REWRITES && fold::apply(self.function, op) {
                    next = before.map_or(self.function.body.first_op(block), |it| self.function.body.next_op(it));
                    rewrites += 1;
                } else if self.options.shares {
                    self.share(op);
                }
            } else {
                self.log(changed_by(self.function.effects(op)), None);
            }
        }
    }

    fn is_reached(&self) -> bool {
        self.flow.as_ref().is_none_or(|(_, dominators)| dominators.is_reachable(self.now.segment))
    }

    fn dominates(&self, earlier: Moment) -> bool {
        earlier.segment == self.now.segment
            || self.flow.as_ref().is_some_and(|(_, dominators)| dominators.dominates(earlier.segment, self.now.segment))
    }

    fn use_known_condition(&mut self, op: Op) {
        if matches!(self.function.body.kind(op), op::Select | op::BranchConditional)
            && let Some(&(value, since)) = self.conditions.get(&self.function.body.operands(op)[0])
            && self.dominates(since)
        {
            self.function.body.operands_mut(op)[0] = self.function.make_lanes(&[value.into()], spirula_ir::Type::I1);
        }
    }

    fn terminator(&mut self, op: Op) {
        if self.options.folds && !self.function.is_rigid && self.function.body.kind(op) == op::BranchConditional {
            fold::branch(self.function, op);
            self.use_known_condition(op);
            for (to, value) in self.function.body.successors(op).iter().zip([true, false]) {
                let is_only_way = self.edges_ahead[Segment::of_block(to.block)] == 1
                    && self.flow.as_ref().and_then(|it| it.1.immediate_dominator(Segment::of_block(to.block)))
                        == Some(self.now.segment)
                    && !self.function.is_end(to.block)
                    && self.function.body.parent(op).is_some();
                self.entered_on[to.block] = is_only_way.then_some((self.function.body.operands(op)[0], value));
            }
        }
        for to in ControlFlow::targets(&self.function.body, op, Default::default()) {
            self.edges_ahead[Segment::of_block(to)] -= 1;
        }
    }

    fn written_in(&mut self, region: Region) -> Memory {
        if let Some(written) = self.loop_writes[region] {
            return written;
        }
        let mut written = Memory::empty();
        for index in 0..self.function.body.blocks(region).len() {
            let mut next = self.function.body.first_op(self.function.body.blocks(region)[index]);
            // What ends the invocation changes nothing for a later turn.
            while let Some(op) = next.filter(|&op| self.function.body.next_op(op).is_some()) {
                next = self.function.body.next_op(op);
                written |= match self.function.construct(op) {
                    Some(inner) => grow_stack(|| self.written_in(inner)),
                    None => changed_by(self.function.effects(op)),
                };
            }
        }
        self.loop_writes[region] = Some(written);
        written
    }

    fn log(&mut self, memory: Memory, pointer: Option<Value>) {
        self.now.time += 1;
        kinds(memory).for_each(|kind| self.writes[kind].push((self.now.time, pointer)));
    }

    /// Whether memory, or the part of it at a pointer, is as it was.
    fn is_unchanged(&self, since: Moment, memory: Memory, pointer: Option<Value>) -> bool {
        let misses =
            |written: Option<Value>| written.zip(pointer).is_some_and(|(x, y)| !self.function.may_overlap(x, y));
        kinds(memory).all(|kind| {
            let later = self.writes[kind].iter().rev().take_while(|&&(time, _)| time > since.time);
            later.enumerate().all(|(count, &(_, written))| count < WRITES && misses(written))
        })
    }

    /// What a store has left at a pointer.
    fn contents(&self, pointer: Value, memory: Memory) -> Option<Value> {
        let &(value, since) = self.stored.get(&pointer)?;
        (self.dominates(since) && self.is_unchanged(since, memory, Some(pointer))).then_some(value)
    }

    fn share(&mut self, op: Op) {
        let (kind, effects) = (self.function.kind(op), self.function.effects(op));
        if kind == op::Store && !effects.is_volatile {
            return self.store(op, effects.writes);
        }
        if effects.is_observable() {
            self.disturbed = if effects.is_volatile { self.now.time } else { self.disturbed };
            return self.log(changed_by(effects), None);
        }
        let body = &self.function.body;
        let Some(result) = body
            .result(op)
            .filter(|_| !effects::is_descriptive(kind) && kind.opcode() != Some(opcode::UntypedVariableKHR))
        else {
            return;
        };
        let pointer = (kind == op::Load).then(|| body.operands(op)[0]);
        if let Some(value) = pointer.and_then(|pointer| self.contents(pointer, effects.reads))
            && !effects::is_pinned(body, op)
        {
            return self.function.replace_op(op, value);
        }
        let hash = hash_of(body, op);
        let is_same = |&(found, other, _): &(u64, Op, Moment)| found == hash && are_alike(body, op, other);
        if let Some(&(_, earlier, since)) = self.known.find(hash, is_same)
            && self.is_available(result, kind.opcode(), effects, since)
            && self.is_unchanged(since, effects.reads, pointer)
        {
            return self.function.replace_op(op, self.function.result(earlier));
        }
        self.known.entry(hash, is_same, |entry| entry.0).insert((hash, op, self.now));
    }

    /// Whether an earlier op is in a place from which it can stand in for the one that gives `result`.
    fn is_available(&self, result: Value, opcode: Option<u16>, effects: Effects, earlier: Moment) -> bool {
        if effects.is_convergent || opcode == Some(opcode::SampledImage) {
            return earlier.segment == self.now.segment && earlier.time > self.disturbed;
        }
        // To leave a construct a value may need a phi, which cannot hold a pointer or an image.
        let ty = self.function.type_of(result);
        let can_leave = || {
            !self.function.context.class_of(ty).contains(TypeClass::POINTER) && self.function.facts.is_plain_data(ty)
        };
        self.dominates(earlier)
            && self
                .flow
                .as_ref()
                .is_none_or(|(flow, _)| flow.is_visible(earlier.segment, self.now.segment) || can_leave())
    }

    fn store(&mut self, store: Op, memory: Memory) {
        let &[pointer, value] = self.function.body.operands(store) else { return self.log(memory, None) };
        let is_own = (Memory::FUNCTION | Memory::PRIVATE).contains(memory);
        if is_own && (self.function.is_defined_by(value, op::Undef) || self.contents(pointer, memory) == Some(value)) {
            return self.function.body.detach(store);
        }
        self.log(memory, Some(pointer));
        // A conversion with a rounding mode may have no use but a store.
        let is_plain = self.function.body.defining_op(value).is_none_or(|op| self.function.is_plain(op));
        if is_plain
            && self.function.is_in_bounds(pointer)
            && self.function.facts.is_plain_data(self.function.type_of(value))
        {
            self.stored.insert(pointer, (value, self.now));
        }
    }
}
