//! Changing an op.

use super::{Body, Links, Op, Region, Span, Successor, Value};
use crate::{Attr, NamedAttr, OpKind, Origin, Str, Type};
use smallvec::SmallVec;

impl Body {
    #[inline]
    pub fn set_kind(&mut self, op: Op, kind: OpKind) {
        self.ops[op].kind = kind;
        self.highest_kind = self.highest_kind.max(kind.0);
    }

    #[inline]
    pub fn set_origin(&mut self, op: Op, origin: Origin) {
        self.ops[op].origin = origin;
    }

    pub fn set_argument_origin(&mut self, argument: Value, origin: Origin) {
        self.argument_origins.get_or_insert_default().insert(argument, origin);
    }

    #[inline]
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    /// Gives the op new results. The old ones must be unused, or be replaced by the caller.
    pub fn set_results(&mut self, op: Op, types: &[Type]) {
        self.ops[op].results = self.create_values(types, op.index() as u32);
    }

    #[inline]
    pub fn operands_mut(&mut self, op: Op) -> &mut [Value] {
        &mut self.value_pool[self.ops[op].operands.range()]
    }

    /// Replaces all operands. The caller keeps the successors' argument counts in step.
    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.ops[op].operands.replace(&mut self.value_pool, operands);
    }

    /// Rewrites every operand of every op, in one sweep.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        for data in self.ops.values() {
            self.value_pool[data.operands.range()].iter_mut().for_each(|operand| *operand = map(*operand));
        }
    }

    pub fn set_attrs(&mut self, op: Op, attrs: &[NamedAttr]) {
        debug_assert!(attrs.len() <= crate::limits::ATTRIBUTES_PER_OP);
        let data = &mut self.ops[op];
        let mut span = Span { start: data.attr_start, count: data.attr_count.into() };
        span.replace(&mut self.attr_pool, attrs);
        (data.attr_start, data.attr_count) = (span.start, span.count as u16);
    }

    /// Adds an attribute, or replaces the one of that name.
    pub fn set_attr(&mut self, op: Op, name: Str, value: Attr) {
        let mut attrs: SmallVec<[NamedAttr; 8]> = self.attrs(op).into();
        match attrs.iter_mut().find(|entry| entry.name == name) {
            Some(entry) => entry.value = value,
            None => attrs.push(NamedAttr { name, value }),
        }
        self.set_attrs(op, &attrs);
    }

    pub fn retain_attrs(&mut self, op: Op, keep: impl Fn(NamedAttr) -> bool) {
        let attrs: SmallVec<[NamedAttr; 8]> = self.attrs(op).iter().copied().filter(|&entry| keep(entry)).collect();
        self.set_attrs(op, &attrs);
    }

    pub fn remove_attr(&mut self, op: Op, name: Str) -> Option<Attr> {
        let value = self.attr(op, name)?;
        self.retain_attrs(op, |entry| entry.name != name);
        Some(value)
    }

    fn links_index(&mut self, op: Op) -> usize {
        let data = &mut self.ops[op];
        if data.links == 0 {
            self.links.push(Links::default());
            data.links = self.links.len() as u32;
        }
        data.links as usize - 1
    }

    /// Replaces the successors. The caller keeps the operands in step.
    pub fn set_successors(&mut self, op: Op, successors: &[Successor]) {
        let index = self.links_index(op);
        let links = &mut self.links[index];
        links.successors.replace(&mut self.successor_pool, successors);
        links.forwarded = successors.iter().map(|successor| successor.argument_count).sum();
    }

    /// Makes these the op's regions.
    pub fn set_regions(&mut self, op: Op, regions: &[Region]) {
        let index = self.links_index(op);
        self.links[index].regions.replace(&mut self.region_pool, regions);
        regions.iter().for_each(|&region| self.regions[region].owner = Some(op));
    }

    /// Gives an isolated op its body, or replaces the one it has.
    pub fn set_nested(&mut self, op: Op, body: Self) {
        if let Some(nested) = self.nested_mut(op) {
            *nested = body;
            return;
        }
        self.nested.push((op, body));
        let index = self.links_index(op);
        self.links[index].nested = self.nested.len() as u32;
    }

    /// Runs `work` on the nested bodies, while this body can still be read. That is how functions are changed
    /// in parallel. Meanwhile [`Self::nested`] finds none. The list includes the bodies of dead ops.
    pub fn with_nested<T>(&mut self, work: impl FnOnce(&Self, &mut [(Op, Self)]) -> T) -> T {
        let mut nested = std::mem::take(&mut self.nested);
        let result = work(self, &mut nested);
        self.nested = nested;
        result
    }
}
