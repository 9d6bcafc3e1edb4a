//! Finds the value that one variable has at each of its reads.
//!
//! The variable is *defined* in the segments that write it, and in their joins. At any other place it has the value of
//! the nearest definition that dominates the place, which a binary search finds. So the segments between a write and a
//! read cost nothing. A join gets a phi only when a read, or another phi, turns out to need it.

use super::joins::Joins;
use super::phis::Phis;
use spirula_analysis::Segment;
use spirula_ir::{Body, SideTable, Type, Value};

/// What a segment does to the variable.
#[derive(Clone, Copy, Default)]
struct Definition {
    is_listed: bool,
    is_join: bool,
    phi: Option<Value>,
    last_write: Option<Value>,
}

/// It serves one variable after another, and its tables are cleared in time proportional to what that variable set.
pub struct Reaching<'a> {
    joins: &'a Joins,
    definitions: SideTable<Segment, Definition>,
    /// The segments that have a definition.
    defining: Vec<Segment>,
    /// From each position in the dominator tree on, the nearest dominator that has a definition.
    nearest: Vec<(u32, Option<Segment>)>,
    /// The joins whose phis have no operands yet.
    unfinished: Vec<Segment>,
}

impl<'a> Reaching<'a> {
    pub fn new(joins: &'a Joins) -> Self {
        Self {
            joins,
            definitions: SideTable::default(),
            defining: Vec::new(),
            nearest: Vec::new(),
            unfinished: Vec::new(),
        }
    }

    /// Forgets the last variable.
    pub fn clear(&mut self) {
        debug_assert!(self.unfinished.is_empty());
        self.defining.drain(..).for_each(|segment| self.definitions[segment] = Definition::default());
        self.nearest.clear();
    }

    fn define(&mut self, segment: Segment) -> &mut Definition {
        debug_assert!(self.joins.dominators.is_reachable(segment));
        if !std::mem::replace(&mut self.definitions[segment].is_listed, true) {
            self.defining.push(segment);
        }
        &mut self.definitions[segment]
    }

    /// The writes of one segment must come in their order.
    pub fn write(&mut self, segment: Segment, value: Value) {
        self.define(segment).last_write = Some(value);
    }

    pub fn last_write(&self, segment: Segment) -> Option<Value> {
        self.definitions[segment].last_write
    }

    /// Adds the joins, once all writes are known, and sorts the definitions for searching.
    pub fn close(&mut self) {
        let (Joins { dominators, frontiers, .. }, mut next) = (self.joins, 0);
        while let Some(&segment) = self.defining.get(next) {
            next += 1;
            frontiers.successors(segment).iter().for_each(|&join| self.define(join).is_join = true);
        }
        self.defining.sort_unstable_by_key(|&segment| dominators.subtree(segment).start);
        let mut open: Vec<Segment> = Vec::new();
        for segment in self.defining.iter().copied().map(Some).chain([None]) {
            let start = segment.map_or(u32::MAX, |segment| dominators.subtree(segment).start);
            while let Some(ended) = open.pop_if(|outer| dominators.subtree(*outer).end <= start) {
                self.nearest.push((dominators.subtree(ended).end, open.last().copied()));
            }
            self.nearest.push((start, segment));
            open.extend(segment);
        }
        debug_assert!(self.nearest.is_sorted_by_key(|range| range.0));
    }

    /// The value at the start of a segment. It adds the phis that this takes.
    pub fn at_start(&mut self, body: &mut Body, phis: &mut Phis, segment: Segment, ty: Type) -> Value {
        let value = match self.joins.dominators.immediate_dominator(segment) {
            _ if self.definitions[segment].is_join => self.phi(body, segment, ty),
            Some(dominator) => self.at_end(body, phis, dominator, ty),
            None => phis.undefined(body, ty),
        };
        while let Some(join) = self.unfinished.pop() {
            let phi = self.phi(body, join, ty);
            phis.add(join, phi);
            for &from in self.joins.predecessors.successors(join) {
                let passed = self.at_end(body, phis, from, ty);
                phis.pass(from, join, passed);
            }
        }
        value
    }

    fn at_end(&mut self, body: &mut Body, phis: &mut Phis, segment: Segment, ty: Type) -> Value {
        let subtree = self.joins.dominators.subtree(segment);
        let before = &self.nearest[..self.nearest.partition_point(|range| range.0 <= subtree.start)];
        match before.last().and_then(|range| range.1).filter(|_| !subtree.is_empty()) {
            Some(defining) => self.last_write(defining).unwrap_or_else(|| self.phi(body, defining, ty)),
            None => phis.undefined(body, ty),
        }
    }

    /// A placeholder for the variable's phi at a join.
    fn phi(&mut self, body: &mut Body, join: Segment, ty: Type) -> Value {
        debug_assert!(self.definitions[join].is_join);
        *self.definitions[join].phi.get_or_insert_with(|| {
            self.unfinished.push(join);
            body.placeholder(ty)
        })
    }
}
