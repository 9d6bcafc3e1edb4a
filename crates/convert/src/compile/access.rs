//! Loads, stores and atomics on the elements of a memref.
//!
//! Where narrow scalars share a word, a store changes its bits with atomics. An atomic that the target lacks is a loop
//! around a compare and exchange. All atomics are relaxed: `memref` promises no order.

use super::lowering::{Buffer, Lowering, Parts};
use super::views::View;
use crate::emit::{Emit, enumerant};
use crate::patterns::memref::integer_atomic;
use smallvec::smallvec;
use spirula_ir::grammar::{EnumKind, capability, memory_access, scope, storage_class};
use spirula_ir::{NamedAttr, Str, Type, Value, names, op};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// Where one scalar lies.
pub struct Cell {
    pub number: usize,
    pub buffer: Buffer,
    pub pointer: Value,
    /// Its first bit and its width, if it shares its word.
    field: Option<(Value, u32)>,
}

type Update<'u, T> = &'u mut dyn FnMut(&mut T, Value) -> Rewritten<Value>;

impl Lowering<'_, '_> {
    /// Builds an access to the scalars of an element, for each buffer that the memref may lie in.
    pub fn with_cells(
        &mut self,
        view: &View,
        indices: &[Value],
        build: &mut dyn FnMut(&mut Self, Vec<Cell>) -> Rewritten<Parts>,
    ) -> Rewritten<Parts> {
        let (scalar, lanes) = self.lanes_of(view.element)?;
        let (place, lane_count) = (self.place_of(view, indices), self.index(lanes as i64));
        let first = self.multiply(place, lane_count);
        let fits = |buffer: &Buffer| buffer.scalar == scalar && (self.mixes_spaces || buffer.storage == view.storage);
        let numbers: Vec<_> = match spirula_rewrite::source_folds::integer_of(self.context, self.out.body, view.buffer)
        {
            Some(number) => vec![(number, number as usize)],
            None => (0..self.buffers.len())
                .filter(|&number| fits(&self.buffers[number]))
                .map(|number| (number as i64, number))
                .collect(),
        };
        if numbers.is_empty() {
            return refuse("its memref lies in no buffer", &[]);
        }
        self.spend(self.buffers.len() / 8)?;
        self.among(view.buffer, &numbers, &mut |this, number| {
            let cell = |lane: usize| {
                let lane = this.index(lane as i64);
                let index = this.add(first, lane);
                this.cell(number, index)
            };
            let cells = (0..lanes).map(cell).collect();
            build(this, cells)
        })
    }

    fn cell(&mut self, number: usize, mut index: Value) -> Cell {
        let (buffer, member) = (self.buffers[number], self.index(0));
        let field = buffer.packed_width.map(|width| {
            let [shift, mask, bits] =
                [(32 / width).ilog2(), 32 / width - 1, width].map(|number| self.index(number.into()));
            let place = self.folded(op::BitwiseAnd, index, mask);
            index = self.folded(op::ShiftRightLogical, index, shift);
            (self.multiply(place, bits), width)
        });
        let path = [member, index];
        Cell {
            number,
            buffer,
            field,
            pointer: self.access(buffer.pointer, &path[usize::from(buffer.storage != storage_class::StorageBuffer)..]),
        }
    }

    /// Under Vulkan's memory model, a barrier orders only the accesses that ask for it.
    pub fn access_attrs(&self, name: Str, cell: &Cell) -> Option<NamedAttr> {
        let is_shared = self.setting.has_vulkan_model && cell.buffer.storage != storage_class::Function;
        is_shared.then(|| enumerant(name, EnumKind::MemoryAccess, memory_access::NonPrivatePointer))
    }

    fn scope_of(&self, cell: &Cell) -> u32 {
        match cell.buffer.storage {
            storage_class::Workgroup => scope::Workgroup,
            _ if self.setting.has_vulkan_model => scope::QueueFamily,
            _ => scope::Device,
        }
    }

    fn relaxed(&mut self, kind: spirula_ir::OpKind, cell: &Cell, value: Value) -> Value {
        self.atomic(kind, cell.pointer, value, self.scope_of(cell), 0)
    }

    fn load_atomically(&mut self, cell: &Cell) -> Value {
        let zero = self.int(cell.buffer.stored, 0);
        self.relaxed(op::AtomicOr, cell, zero)
    }

    /// The scalar in what has been loaded from a cell.
    fn decode(&mut self, cell: &Cell, mut word: Value) -> Rewritten<Value> {
        let (Buffer { scalar, stored, .. }, native) = (cell.buffer, self.native(cell.buffer.scalar)?);
        if let Some((first, width)) = cell.field {
            let (lowered, mask) = (self.folded(op::ShiftRightLogical, word, first), self.mask(width));
            word = self.apply(op::BitwiseAnd, &[lowered, mask]);
        }
        Ok(match stored {
            _ if stored == native && (cell.field.is_none() || scalar != Type::I1) => word,
            Type::F16 => self.cast(op::FConvert, word, native),
            _ => {
                let bits = self.widened(word, stored, false);
                if scalar != Type::I1 {
                    return self.with_bits(bits, scalar);
                }
                let zero = self.index(0);
                self.test(op::INotEqual, &[bits, zero])
            }
        })
    }

    /// A scalar as its cell holds it, with zeros in the rest of a shared word.
    fn encode(&mut self, cell: &Cell, value: Value) -> Value {
        let Buffer { scalar, stored, .. } = cell.buffer;
        let word = match stored {
            _ if stored == self.value_type(value) => value,
            Type::F16 => self.cast(op::FConvert, value, stored),
            _ => {
                let bits = self.bits_of(value, scalar);
                self.cast(op::UConvert, bits, stored)
            }
        };
        cell.field.map_or(word, |(first, _)| self.folded(op::ShiftLeftLogical, word, first))
    }

    /// The mask of what else lies in a cell's word.
    fn neighbours(&mut self, (first, width): (Value, u32)) -> Value {
        let mask = self.mask(width);
        let own = self.folded(op::ShiftLeftLogical, mask, first);
        self.apply(op::Not, &[own])
    }

    fn load_cell(&mut self, cell: &Cell) -> Rewritten<Value> {
        let word = match self.setting.marks.contended.contains(&cell.number) {
            true => self.load_atomically(cell),
            false => self.load(cell.pointer, self.access_attrs(names::MEMORY_ACCESS, cell).as_slice()),
        };
        self.decode(cell, word)
    }

    fn note_write(&mut self, cell: &Cell) {
        self.buffers[cell.number].is_written = true;
        self.learnt.contended.extend(cell.field.map(|_| cell.number));
    }

    fn store_cell(&mut self, cell: &Cell, value: Value) {
        self.note_write(cell);
        let word = self.encode(cell, value);
        let Some(field) = cell.field else {
            return self.store(cell.pointer, word, self.access_attrs(names::MEMORY_ACCESS, cell).as_slice());
        };
        let neighbours = self.neighbours(field);
        self.relaxed(op::AtomicAnd, cell, neighbours);
        self.relaxed(op::AtomicOr, cell, word);
    }

    pub fn load_element(&mut self, view: &View, indices: &[Value]) -> Rewritten<Parts> {
        self.with_cells(view, indices, &mut |this, cells| cells.iter().map(|cell| this.load_cell(cell)).collect())
    }

    pub fn store_element(&mut self, view: &View, indices: &[Value], parts: &[Value]) -> Rewritten {
        let store = &mut |this: &mut Self, cells: Vec<Cell>| {
            cells.iter().zip(parts).for_each(|(cell, &part)| this.store_cell(cell, part));
            Ok(Parts::new())
        };
        self.with_cells(view, indices, store).map(drop)
    }

    /// Changes a scalar atomically, and gives its old value. `named` is the kind and the operand of a
    /// `memref.atomic_rmw`, which may be one instruction.
    pub fn update_element(
        &mut self,
        view: &View,
        indices: &[Value],
        named: Option<(&str, Value)>,
        update: Update<'_, Self>,
    ) -> Rewritten<Parts> {
        self.with_cells(view, indices, &mut |this, cells| Ok(smallvec![this.update_cell(&cells[0], named, update)?]))
    }

    fn update_cell(&mut self, cell: &Cell, named: Option<(&str, Value)>, update: Update<'_, Self>) -> Rewritten<Value> {
        let Buffer { scalar, stored, storage, .. } = cell.buffer;
        self.note_write(cell);
        let is_whole = self.width(scalar) == self.width(stored) && self.width(stored) >= 32;
        let is_word = matches!(stored, Type::I32 | Type::I64);
        match named {
            _ if storage == storage_class::Function => {
                let old = self.load_cell(cell)?;
                return update(self, old).map(|new| self.store_cell(cell, new)).map(|()| old);
            }
            _ if self.width(stored) > 32 && !self.has(capability::Int64Atomics) => {
                return refuse("an atomic on {} needs the capability Int64Atomics, which the target lacks", &[scalar]);
            }
            Some(("addf", value)) if is_whole && stored == Type::F32 && self.has(capability::AtomicFloat32AddEXT) => {
                return Ok(self.relaxed(op::EXTAtomicFAdd, cell, value));
            }
            Some((name, value))
                if is_whole
                    && is_word
                    && let Some(kind) = integer_atomic(name) =>
            {
                let word = self.encode(cell, value);
                let old = self.relaxed(kind, cell, word);
                return self.decode(cell, old);
            }
            // The kernel is lowered again.
            _ if !is_word => {
                self.learnt.in_words.insert(cell.number);
                return self.load_cell(cell);
            }
            _ => {}
        }
        let attempt = |this: &mut Self, expected: &[Value]| {
            let old = this.decode(cell, expected[0])?;
            let mut word = update(this, old).map(|new| this.encode(cell, new))?;
            if let Some(field) = cell.field {
                let neighbours = this.neighbours(field);
                let kept = this.apply(op::BitwiseAnd, &[expected[0], neighbours]);
                word = this.apply(op::BitwiseOr, &[kept, word]);
            }
            let [equal, unequal] = [names::EQUAL_SEMANTICS, names::UNEQUAL_SEMANTICS]
                .map(|name| enumerant(name, EnumKind::MemorySemantics, 0));
            let attrs = [enumerant(names::MEMORY_SCOPE, EnumKind::Scope, this.scope_of(cell)), equal, unequal];
            let found =
                this.out.build_with(op::AtomicCompareExchange, &[cell.pointer, word, expected[0]], &attrs, stored);
            Ok(smallvec![this.test(op::INotEqual, &[found, expected[0]]), found])
        };
        let first = self.load_atomically(cell);
        let old = self.repeat(&[first], attempt, |_, found| Ok(found.into()))?[0];
        self.decode(cell, old)
    }
}
