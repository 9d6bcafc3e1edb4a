//! The names of one body's values and blocks, as MLIR makes them up.

use super::{PrintOptions, implied};
use crate::{chars, snippet};
use hashbrown::HashTable;
use spirula_ir::{
    Block, Body, Context, Map, NamedAttr, Op, OpKind, OpView, Region, Set, SideTable, Traits, Type, Value,
};
use std::hash::BuildHasher;
use std::sync::Arc;

const UNKNOWN: &[u8] = b"<<UNKNOWN SSA VALUE>>";

#[derive(Clone, Copy, Default)]
struct Counters {
    values: u32,
    arguments: u32,
    conflicts: u32,
}

/// What a nested body's names continue from.
#[derive(Clone, Default)]
pub struct Outer {
    counters: Counters,
    /// The hints that the bodies around it have used, if any.
    taken: Vec<Arc<Set<Box<[u8]>>>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Span(u32, u32);

impl Span {
    fn of<T>(self, pool: &[T]) -> &[T] {
        &pool[self.0 as usize..][..self.1 as usize]
    }
}

#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    values: SideTable<Value, Span>,
    /// Each block's number in its region, and its span of `predecessors`.
    blocks: SideTable<Block, (u32, Span)>,
    predecessors: Vec<u32>,
    nested: Map<Op, Outer>,
    /// The ops that are not printed, and so take no name.
    implied: Set<Op>,
}

enum Step {
    Region(Region, Counters, usize),
    /// Only in generic form, where no two values anywhere have the same name.
    Nested(Op),
}

/// An op with one attribute, one result and nothing else, as a constant is. Equal ones suggest the same name.
type Leaf = (OpKind, NamedAttr, Type);

/// How many leaves are remembered. Imported code repeats a few constants at each use.
const REMEMBERED: usize = 16;

struct Namer<'a> {
    context: &'a Context,
    body: &'a Body,
    options: &'a PrintOptions,
    is_generic: bool,
    names: Names,
    outer: Outer,
    /// The hints that are in use, as their places in a list in the order of their first use, which has their hashes too.
    taken: HashTable<usize>,
    taken_in_order: Vec<(u64, Span)>,
    /// The place of the hint that was given last, unless a body around this one has taken it.
    latest_hint: Option<usize>,
    hasher: foldhash::fast::RandomState,
    steps: Vec<Step>,
    /// Recent leaves, each with its hint and that hint's place in `taken_in_order`.
    leaves: [Option<(Leaf, Span, usize)>; REMEMBERED],
}

impl Names {
    pub fn of(context: &Context, body: &Body, options: &PrintOptions, outer: Outer) -> Self {
        body.fetch();
        let mut text = Vec::with_capacity(64 + 10 * body.value_count());
        text.extend_from_slice(UNKNOWN);
        let names = Self {
            text,
            values: SideTable::sized(body.value_count(), Span(0, UNKNOWN.len() as u32)),
            blocks: SideTable::sized(body.block_count(), (u32::MAX, Span(0, 0))),
            predecessors: Vec::with_capacity(2 * body.block_count()),
            nested: Map::default(),
            implied: implied::constants(context, body, options),
        };
        let steps = vec![Step::Region(Body::ROOT, outer.counters, 0)];
        let (taken, taken_in_order, latest_hint, hasher, leaves) = Default::default();
        let mut namer = Namer {
            context,
            body,
            options,
            is_generic: options.generic,
            names,
            outer,
            taken,
            taken_in_order,
            latest_hint,
            hasher,
            steps,
            leaves,
        };
        // The last region comes first, as in MLIR.
        while let Some(step) = namer.steps.pop() {
            namer.take(step);
        }
        namer.names.text.extend([0; snippet::PADDING]);
        namer.names
    }

    #[inline(always)]
    pub fn append_value(&self, value: Value, out: &mut Vec<u8>) {
        let Span(start, length) = self.values[value];
        snippet::append(out, &self.text[start as usize..], length as usize);
    }

    #[inline(always)]
    pub fn append_label(&self, block: Block, out: &mut Vec<u8>) {
        append_numbered_label(self.block(block), out);
    }

    /// Whether a value shares its name with the result before it, as `%3#1` does.
    pub fn continues_group(&self, value: Value) -> bool {
        let name = self.values[value].of(&self.text);
        name.contains(&b'#') && !name.ends_with(b"#0")
    }

    #[inline]
    pub fn is_implied(&self, op: Op) -> bool {
        !self.implied.is_empty() && self.implied.contains(&op)
    }

    pub fn block(&self, block: Block) -> u32 {
        self.blocks[block].0
    }

    /// The numbers of the blocks that branch to a block, in order.
    pub fn predecessors(&self, block: Block) -> &[u32] {
        self.blocks[block].1.of(&self.predecessors)
    }

    pub fn outer_of(&self, op: Op) -> Outer {
        self.nested.get(&op).cloned().unwrap_or_default()
    }
}

#[inline(always)]
pub fn append_numbered_label(number: u32, out: &mut Vec<u8>) {
    out.extend_from_slice(b"^bb");
    snippet::append_number(out, number);
}

/// Adds the names that a body takes in generic form.
fn count_names(context: &Context, body: &Body, options: &PrintOptions, counters: &mut Counters) {
    let count_arguments = |region: Region, counters: &mut Counters| {
        for (index, &block) in body.blocks(region).iter().enumerate() {
            *if index == 0 { &mut counters.arguments } else { &mut counters.values } +=
                body.arguments(block).len() as u32;
        }
    };
    count_arguments(Body::ROOT, counters);
    for op in body.walk(Body::ROOT) {
        counters.values += u32::from(body.result(op).is_some());
        body.regions(op).iter().for_each(|&region| count_arguments(region, counters));
        if let Some(nested) = body.nested(op) {
            spirula_ir::grow_stack(|| count_names(context, nested, options, counters));
        }
    }
    counters.values -= implied::constants(context, body, options).len() as u32;
}

impl Namer<'_> {
    fn take(&mut self, step: Step) {
        match step {
            Step::Nested(op) => {
                self.names.nested.insert(op, self.outer.clone());
                if let Some(nested) = self.body.nested(op).filter(|_| !self.steps.is_empty()) {
                    count_names(self.context, nested, self.options, &mut self.outer.counters);
                }
            }
            Step::Region(region, counters, taken) => {
                if !self.is_generic {
                    self.outer.counters = counters;
                }
                for (place, (hash, _)) in (taken..).zip(self.taken_in_order.drain(taken..)) {
                    if let Ok(entry) = self.taken.find_entry(hash, |&other| other == place) {
                        entry.remove();
                    }
                }
                self.number_blocks(region);
                self.name_values(region);
            }
        }
    }

    fn number_blocks(&mut self, region: Region) {
        let (body, Names { blocks: table, predecessors, .. }) = (self.body, &mut self.names);
        let blocks = body.blocks(region);
        let targets = |block: Block| {
            let successors = body.last_op(block).map_or(&[][..], |last| body.successors(last));
            successors.iter().map(|edge| edge.block).filter(|&target| body.region_of(target) == Some(region))
        };
        blocks.iter().flat_map(|&block| targets(block)).for_each(|target| table[target].1.1 += 1);
        let mut end = predecessors.len() as u32;
        for (number, &block) in blocks.iter().enumerate() {
            let entry = &mut table[block];
            (*entry, end) = ((number as u32, Span(end, 0)), end + entry.1.1);
        }
        predecessors.resize(end as usize, 0);
        for (number, &block) in blocks.iter().enumerate() {
            for target in targets(block) {
                let Span(start, count) = &mut table[target].1;
                predecessors[(*start + *count) as usize] = number as u32;
                *count += 1;
            }
        }
    }

    fn name_values(&mut self, region: Region) {
        let (body, first_step) = (self.body, self.steps.len());
        let mut isolated = Vec::new();
        for (index, &block) in body.blocks(region).iter().enumerate() {
            for &argument in body.arguments(block) {
                let (start, counters) = (self.names.text.len(), &mut self.outer.counters);
                match index {
                    0 => push_next(&mut self.names.text, b"%arg", &mut counters.arguments),
                    _ => push_next(&mut self.names.text, b"%", &mut counters.values),
                }
                self.assign(argument, start);
            }
            for op in body.ops(block) {
                if !self.names.is_implied(op) {
                    self.name_results(op);
                }
                self.steps.extend(body.regions(op).iter().map(|&inner| Step::Region(inner, Counters::default(), 0)));
                if body.kind(op).is(Traits::ISOLATED) {
                    if self.is_generic { self.steps.push(Step::Nested(op)) } else { isolated.push(op) }
                }
            }
        }
        for step in &mut self.steps[first_step..] {
            if let Step::Region(_, counters, taken) = step {
                (*counters, *taken) = (self.outer.counters, self.taken_in_order.len());
            }
        }
        if !isolated.is_empty() && self.names.text.len() > UNKNOWN.len() || !self.outer.is_empty() {
            let mut outer = self.outer.clone();
            if !isolated.is_empty() && !self.taken.is_empty() {
                outer.taken.push(Arc::new(
                    self.taken_in_order.iter().map(|(_, span)| span.of(&self.names.text).into()).collect(),
                ));
            }
            self.names.nested.extend(isolated.into_iter().map(|op| (op, outer.clone())));
        }
    }

    #[inline]
    fn assign(&mut self, value: Value, start: usize) {
        self.names.values[value] = Span(start as u32, (self.names.text.len() - start) as u32);
    }

    #[inline]
    fn name_results(&mut self, op: Op) {
        let (mut results, start) = (self.body.results(op), self.names.text.len());
        if !self.is_generic && self.body.kind(op).is(Traits::NAMES_RESULTS) && self.take_suggested_names(op) {
            return;
        }
        if results.len() > 1 {
            for (mut index, result) in (0..).zip(results) {
                let start = self.names.text.len();
                push_next(&mut self.names.text, b"%", &mut self.outer.counters.values.clone());
                push_next(&mut self.names.text, b"#", &mut index);
                self.assign(result, start);
            }
            self.outer.counters.values += 1;
        } else if let Some(only) = results.next() {
            push_next(&mut self.names.text, b"%", &mut self.outer.counters.values);
            self.assign(only, start);
        }
    }

    /// Gives each result the name that the op's dialect suggests. False if it has none for the first.
    #[inline]
    fn take_suggested_names(&mut self, op: Op) -> bool {
        let view = OpView::new(self.context, self.body, op);
        let (&[attr], [], Some(result), 1) =
            (self.body.attrs(op), view.operands, self.body.result(op), view.result_types().len())
        else {
            return self.ask_dialect(&view);
        };
        let (leaf, start) = ((view.kind, attr, view.result), self.names.text.len());
        let slot = self.hasher.hash_one(attr.value) as usize % REMEMBERED;
        match self.leaves[slot] {
            // The hint is taken for as long as it keeps its place.
            Some((known, hint, place))
                if known == leaf && self.taken_in_order.get(place).is_some_and(|taken| taken.1 == hint) =>
            {
                self.names.text.extend_from_within(hint.0 as usize..(hint.0 + hint.1) as usize);
                push_next(&mut self.names.text, b"_", &mut self.outer.counters.conflicts);
                self.assign(result, start);
                true
            }
            _ => {
                let is_named = self.ask_dialect(&view);
                self.leaves[slot] =
                    self.latest_hint.filter(|_| is_named).map(|place| (leaf, self.taken_in_order[place].1, place));
                is_named
            }
        }
    }

    fn ask_dialect(&mut self, view: &OpView<'_>) -> bool {
        let op = view.id;
        // The first result of the group at hand, its name, and how many results the group has so far.
        let mut group = None;
        for (index, result) in self.body.results(op).enumerate() {
            let start = self.names.text.len();
            self.names.text.push(b'%');
            if view.kind.dialect().name_result(view, index, &mut self.names.text).is_some() {
                self.make_unique(start);
                self.assign(result, start);
                group = Some((result, self.names.values[result], 1));
                continue;
            }
            self.names.text.truncate(start);
            let Some((first, name, count)) = &mut group else { return false };
            for (value, mut number) in [(*first, 0), (result, *count)] {
                let start = self.names.text.len();
                self.names.text.extend_from_within(name.0 as usize..(name.0 + name.1) as usize);
                push_next(&mut self.names.text, b"#", &mut number);
                self.assign(value, start);
            }
            *count += 1;
        }
        true
    }

    /// No hint ends in `_` and digits, so a name with such a suffix is unique by its number alone.
    fn make_unique(&mut self, start: usize) {
        let text = &mut self.names.text;
        if text[start + 1].is_ascii_digit() || !text[start + 1..].iter().all(|&byte| chars::is_in_local_name(byte)) {
            let hint = text.split_off(start + 1);
            if hint[0].is_ascii_digit() || hint[0] != b' ' && !chars::is_in_local_name(hint[0]) {
                text.push(b'_');
            }
            for byte in hint {
                match byte {
                    _ if chars::is_in_local_name(byte) => text.push(byte),
                    b' ' => text.push(b'_'),
                    _ => text.extend(&chars::to_hex(byte)[usize::from(byte < 16)..]),
                }
            }
        }
        let (hint, span) = (&text[start..], Span(start as u32, (text.len() - start) as u32));
        let hash = self.hasher.hash_one(hint);
        self.latest_hint = self.taken.find(hash, |&other| self.taken_in_order[other].1.of(text) == hint).copied();
        if self.latest_hint.is_some() || self.outer.taken.iter().any(|set| set.contains(hint)) {
            return push_next(text, b"_", &mut self.outer.counters.conflicts);
        }
        let place = *self.latest_hint.insert(self.taken_in_order.len());
        self.taken.insert_unique(hash, place, |&other| self.taken_in_order[other].0);
        self.taken_in_order.push((hash, span));
    }
}

impl Outer {
    fn is_empty(&self) -> bool {
        self.counters.values == 0 && self.counters.arguments == 0 && self.taken.is_empty()
    }
}

#[inline(always)]
fn push_next(text: &mut Vec<u8>, prefix: &[u8], counter: &mut u32) {
    text.extend_from_slice(prefix);
    snippet::append_number(text, *counter);
    *counter += 1;
}
