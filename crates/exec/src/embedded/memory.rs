//! Loads, stores and atomics. Outside its object, a load gives zero and a store is dropped.
//!
//! Words of one object have fast paths, above all for lanes that access neighbours. The rest goes lane by lane.

use super::registers::{CHUNK, Chunk, vectorized};
use super::state::{Sharing, State, View};
use crate::Result;
use crate::data::Bytes;
use crate::lanes::{Access, Atomic, Instruction};
use std::sync::{Mutex, PoisonError};

impl View<'_> {
    #[inline]
    pub fn holds(&self, offset: usize, size: u32) -> bool {
        offset + size as usize <= self.size
    }

    #[inline]
    fn private_position(offset: usize, lane: usize, width: usize) -> usize {
        (offset / 4 * width + lane) * 4 + offset % 4
    }

    #[inline]
    pub fn read(&self, offset: usize, size: u32, lane: usize, width: usize) -> u64 {
        let at = |offset: usize| Self::private_position(offset, lane, width);
        match self.sharing {
            Sharing::Lane if !self.holds(offset, size) => 0,
            Sharing::Lane if offset % 4 + size as usize <= 4 => self.bytes.read(at(offset), size),
            Sharing::Lane => {
                (0..size as usize).fold(0, |bits, byte| bits | self.bytes.read(at(offset + byte), 1) << (8 * byte))
            }
            _ => self.bytes.read(offset, size),
        }
    }

    #[inline]
    fn write(&self, offset: usize, size: u32, lane: usize, width: usize, bits: u64) {
        let at = |offset: usize| Self::private_position(offset, lane, width);
        match self.sharing {
            Sharing::Lane if !self.holds(offset, size) => {}
            Sharing::Lane if offset % 4 + size as usize <= 4 => self.bytes.write(at(offset), size, bits),
            Sharing::Lane => {
                (0..size as usize).for_each(|byte| self.bytes.write(at(offset + byte), 1, bits >> (8 * byte)))
            }
            _ => self.bytes.write(offset, size, bits),
        }
    }
}

/// Whether each offset is `step` more than the one before.
#[inline(always)]
fn is_run(offsets: &Chunk, step: u32) -> bool {
    let mut differs = 0;
    for (lane, offset) in offsets.iter().enumerate() {
        differs |= offset ^ offsets[0].wrapping_add(step * lane as u32);
    }
    differs == 0
}

vectorized! {
    fn gather(bytes: Bytes, offsets: &[Chunk], out: &mut [Chunk]) {
        for (offsets, out) in offsets.iter().zip(out) {
            if is_run(offsets, 0) {
                *out = [bytes.get(offsets[0] as usize).unwrap_or(0); CHUNK];
            } else if let Some(words) = is_run(offsets, 4).then(|| bytes.get(offsets[0] as usize)).flatten() {
                *out = words;
            } else {
                for lane in 0..CHUNK {
                    out[lane] = bytes.get(offsets[lane] as usize).unwrap_or(0);
                }
            }
        }
    }
}

vectorized! {
    fn scatter(bytes: Bytes, offsets: &[Chunk], values: &[Chunk], mask: &[Chunk]) {
        for ((offsets, values), mask) in offsets.iter().zip(values).zip(mask) {
            let is_whole = mask.iter().fold(u32::MAX, |all, word| all & word) != 0;
            if is_whole && is_run(offsets, 4) && offsets[0] as usize + size_of::<Chunk>() <= bytes.len() {
                bytes.set(offsets[0] as usize, *values);
                continue;
            }
            for lane in (0..CHUNK).filter(|&lane| mask[lane] != 0) {
                bytes.set(offsets[lane] as usize, values[lane]);
            }
        }
    }
}

vectorized! {
    fn load_row(row: Bytes, out: &mut [Chunk]) {
        for (index, out) in out.iter_mut().enumerate() {
            *out = row.get(index * size_of::<Chunk>()).unwrap_or_default();
        }
    }
}

vectorized! {
    fn store_row(row: Bytes, values: &[Chunk], mask: &[Chunk]) {
        for (index, (values, mask)) in values.iter().zip(mask).enumerate() {
            let mut words: Chunk = row.get(index * size_of::<Chunk>()).unwrap_or_default();
            for lane in 0..CHUNK {
                words[lane] = values[lane] & mask[lane] | words[lane] & !mask[lane];
            }
            row.set(index * size_of::<Chunk>(), words);
        }
    }
}

/// How all lanes of an access lie.
enum Pattern<'a> {
    /// Each has its offset into these bytes, which start at the displacement.
    Offsets(Bytes<'a>),
    /// They are the words of a private variable, from the first active chunk on.
    Row(Bytes<'a>),
    Other,
}

impl<'a> State<'a> {
    #[inline]
    pub fn offset(&self, instruction: &Instruction, access: &Access, lane: usize) -> usize {
        self.registers[instruction.inputs[1]].word(lane) as usize + access.displacement as usize
    }

    fn pattern(&self, instruction: &Instruction, access: &Access) -> Result<Pattern<'a>> {
        if access.bytes != 4 || self.registers[instruction.inputs[0]].uniform.is_none() {
            return Ok(Pattern::Other);
        }
        let (view, displacement) =
            (self.view(self.object(instruction.inputs[0], 0), instruction)?, access.displacement as usize);
        let same = self.registers[instruction.inputs[1]].uniform.map(|offset| offset as usize + displacement);
        Ok(match (view.sharing, same) {
            (Sharing::Lane, Some(offset)) if offset % 4 == 0 && view.holds(offset, 4) => {
                let chunks = &self.active.chunks;
                Pattern::Row(view.bytes.part(offset * self.width + 4 * CHUNK * chunks.start, 4 * CHUNK * chunks.len()))
            }
            (Sharing::Lane, _) => Pattern::Other,
            _ if displacement > view.size => Pattern::Other,
            _ => Pattern::Offsets(view.bytes.part(displacement, view.size - displacement)),
        })
    }

    fn read_lane(&self, instruction: &Instruction, access: &Access, lane: usize) -> Result<u64> {
        let view = self.view(self.object(instruction.inputs[0], lane), instruction)?;
        Ok(view.read(self.offset(instruction, access, lane), access.bytes, lane, self.width))
    }

    pub fn load(&mut self, instruction: &Instruction, access: &Access) -> Result<()> {
        let ([object, offset], output) = ([instruction.inputs[0], instruction.inputs[1]], instruction.outputs[0]);
        let is_same = self.registers[object].uniform.is_some() && self.registers[offset].uniform.is_some();
        if is_same && self.views[self.object(object, 0)].sharing != Sharing::Lane {
            let bits = self.read_lane(instruction, access, 0)?;
            self.registers[output].set_uniform(bits);
            return Ok(());
        }
        let chunks = self.active.chunks.clone();
        match self.pattern(instruction, access)? {
            Pattern::Offsets(bytes) => self.with_output(output, |this, out| {
                gather(bytes, &this.registers[offset].low[chunks.clone()], &mut out.low[chunks]);
            }),
            Pattern::Row(row) => {
                self.with_output(output, |_, out| load_row(row, &mut out.low[chunks]));
                // For the checker every variable stays in memory, a loop's counter too.
                if self.is_watched {
                    self.registers[output].notice_agreement(&self.active);
                }
            }
            Pattern::Other => {
                self.for_each_lane(&[output], |this, lane| Ok([this.read_lane(instruction, access, lane)?]))?
            }
        }
        Ok(())
    }

    pub fn store(&mut self, instruction: &Instruction, access: &Access) -> Result<()> {
        let [object, offset, value] = [0, 1, 2].map(|index| instruction.inputs[index]);
        let (chunks, pattern) = (self.active.chunks.clone(), self.pattern(instruction, access)?);
        self.registers[value].spread();
        if let Pattern::Offsets(_) = pattern {
            self.registers[offset].spread();
        }
        let values = &self.registers[value].low[chunks.clone()];
        match pattern {
            Pattern::Offsets(bytes) => scatter(bytes, &self.registers[offset].low[chunks], values, self.active.part()),
            Pattern::Row(row) => store_row(row, values, self.active.part()),
            Pattern::Other => {
                for lane in self.active.lanes() {
                    let (view, bits) =
                        (self.view(self.object(object, lane), instruction)?, self.registers[value].get(lane));
                    view.write(self.offset(instruction, access, lane), access.bytes, lane, self.width, bits);
                }
            }
        }
        Ok(())
    }

    /// One lock serves all lanes, so it costs less than an atomic instruction for each, and any alignment will do.
    pub fn atomic(
        &mut self,
        instruction: &Instruction,
        atomic: &Atomic,
        access: &Access,
        lock: &Mutex<()>,
    ) -> Result<()> {
        let [object, value, expected] = [0, 2, 3].map(|index| instruction.inputs[index]);
        let mut guard = None;
        self.for_each_lane(&instruction.outputs, |this, lane| {
            let (view, offset) =
                (this.view(this.object(object, lane), instruction)?, this.offset(instruction, access, lane));
            if view.sharing == Sharing::Dispatch && guard.is_none() {
                guard = Some(lock.lock().unwrap_or_else(PoisonError::into_inner));
            }
            if let Some(image) = view.image.filter(|image| image.element.bytes != access.bytes) {
                let what = this.program.objects[this.object(object, lane)].describe();
                let message = format!(
                    "the image of {what} holds {}, and an atomic on it has {} bits",
                    image.element,
                    8 * access.bytes
                );
                return Err(spirula_ir::Diagnostic::new(instruction.origin, message));
            }
            let (old, given) = (view.read(offset, access.bytes, lane, this.width), this.registers[value].get(lane));
            let new = match atomic {
                Atomic::Load => None,
                Atomic::Store | Atomic::Exchange => Some(given),
                Atomic::CompareExchange => (old == this.registers[expected].get(lane)).then_some(given),
                Atomic::Update(operation) => Some(operation.evaluate([old, given, 0])),
            };
            new.into_iter().for_each(|new| view.write(offset, access.bytes, lane, this.width, new));
            Ok([old])
        })
    }
}
