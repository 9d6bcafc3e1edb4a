//! Follows bad values, which were never written or are undefined, through registers and variables. Making or copying
//! one is no fault, so each only carries its [`Cause`] until it reaches a place where it matters.

use super::span::Span;
use crate::embedded::State;
use crate::embedded::registers::vectorized;
use crate::lanes::{Exchange, Function, Instruction, Kind, Object, Operation, Value};
use spirula_ir::{Arena, Map, SideTable, keys, op};

keys! {
    pub Taint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// What a variable holds before it is written.
    Blank,
    /// The instruction at this position read it so.
    Unwritten(Option<Object>, usize),
    Undefined(usize),
}

/// The taint of many lanes or locations. Those that are all clean cost nothing.
#[derive(Clone, Default)]
pub struct Taints {
    all: Vec<Option<Taint>>,
    tainted: usize,
}

vectorized! {
    fn count(taints: &[Option<Taint>], mask: &[u32]) -> u32 {
        let mut count = 0;
        for (taint, mask) in taints.iter().zip(mask) {
            count += mask & u32::from(taint.is_some());
        }
        count
    }
}

vectorized! {
    fn set_masked(taints: &mut [Option<Taint>], mask: &[u32], new: Option<Taint>) {
        for (taint, &mask) in taints.iter_mut().zip(mask) {
            *taint = if mask != 0 { new } else { *taint };
        }
    }
}

impl Taints {
    #[inline]
    pub fn is_clean(&self) -> bool {
        self.tainted == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Taint> {
        self.all.get(index).copied().flatten()
    }

    #[inline]
    pub fn set(&mut self, index: usize, taint: Option<Taint>) {
        if taint.is_some() && index >= self.all.len() {
            self.all.resize(index + 1, None);
        }
        if let Some(old) = self.all.get_mut(index) {
            self.tainted = self.tainted + usize::from(taint.is_some()) - usize::from(old.is_some());
            *old = taint;
        }
    }

    /// Whether any of those that a mask selects is tainted. The mask begins at `start`.
    #[inline]
    pub fn has_any(&self, start: usize, mask: &[u32]) -> bool {
        !self.is_clean() && count(self.all.get(start..).unwrap_or_default(), mask) > 0
    }

    /// Sets those that a mask selects.
    #[inline]
    pub fn set_all(&mut self, start: usize, mask: &[u32], taint: Option<Taint>) {
        if taint.is_none() && !self.has_any(start, mask) {
            return;
        }
        self.all.resize(self.all.len().max(start + mask.len()), None);
        let part = &mut self.all[start..];
        self.tainted -= count(part, mask) as usize;
        set_masked(part, mask, taint);
        self.tainted += count(part, mask) as usize;
    }

    #[inline]
    pub fn clear(&mut self) {
        self.all.clear();
        self.tainted = 0;
    }

    pub fn fill(&mut self, count: usize, taint: Taint) {
        self.all.clear();
        self.all.resize(count, Some(taint));
        self.tainted = count;
    }
}

#[derive(Default)]
pub struct Tracker {
    pub causes: Arena<Taint, Cause>,
    known: Map<Cause, Taint>,
    pub registers: SideTable<Value, Taints>,
}

/// Whether the second operand could make the result undefined in an active lane.
#[inline]
fn is_risky(state: &State, instruction: &Instruction, operation: &Operation) -> bool {
    use op::{SDiv, SMod, SRem, ShiftLeftLogical, ShiftRightArithmetic, ShiftRightLogical, UDiv, UMod};
    let is_shift = match operation.function {
        Function::Core(ShiftLeftLogical | ShiftRightArithmetic | ShiftRightLogical) if operation.is_written => true,
        Function::Core(SDiv | SMod | SRem | UDiv | UMod) if operation.is_written => false,
        _ => return false,
    };
    let (second, width) = (&state.registers[instruction.inputs[1]], crate::lanes::bits_of(operation.from));
    let (span, minus_one) = (Span::of(&state.active), u32::MAX >> 32u32.saturating_sub(width));
    match second.uniform {
        Some(y) => operation.is_undefined(1 << (width - 1), y),
        None if is_shift => width > 32 || span.any(second, |y| y >= width),
        None => span.any(second, |y| (y == 0) | (y == minus_one)),
    }
}

impl Tracker {
    pub fn taint(&mut self, cause: Cause) -> Taint {
        *self.known.entry(cause).or_insert_with(|| self.causes.push(cause))
    }

    #[inline]
    pub fn are_clean(&self, values: &[Value], span: Span) -> bool {
        values.iter().all(|&value| !self.registers[value].has_any(span.first, span.mask))
    }

    pub fn any(&self, values: &[Value], lane: usize) -> Option<Taint> {
        values.iter().find_map(|&value| self.registers[value].get(lane))
    }

    #[inline]
    pub fn clear(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.registers[value].clear());
    }

    #[inline]
    pub fn copy(&mut self, from: Value, to: Value, span: Span, is_copied: impl Fn(usize) -> bool) {
        if !self.are_clean(&[from, to], span) {
            for lane in span.lanes().filter(|&lane| is_copied(lane)) {
                let taint = self.registers[from].get(lane);
                self.registers[to].set(lane, taint);
            }
        }
    }

    #[inline(never)]
    fn computed(&mut self, state: &State, position: usize, operation: &Operation, lane: usize) -> Option<Taint> {
        let inputs = &state.program.code[position].inputs[..];
        let (bits, taint) = (
            |index: usize| state.registers[inputs[index]].get(lane),
            |index: usize| self.registers[inputs[index]].get(lane),
        );
        // One good operand can settle the result.
        let settles = |value: u64| (0..2).any(|index| taint(index).is_none() && bits(index) == value);
        match operation.function {
            Function::Select => taint(2).or(taint(usize::from(bits(2) == 0))),
            Function::Core(op::LogicalAnd | op::BitwiseAnd | op::IMul) if settles(0) => None,
            Function::Core(op::LogicalOr | op::BitwiseOr)
                if settles(u64::MAX >> (64 - crate::lanes::bits_of(operation.from))) =>
            {
                None
            }
            _ => self.any(inputs, lane).or_else(|| {
                let is_undefined =
                    operation.is_written && inputs.len() == 2 && operation.is_undefined(bits(0), bits(1));
                is_undefined.then(|| self.taint(Cause::Undefined(position)))
            }),
        }
    }

    fn exchange(&mut self, state: &State, position: usize, exchange: &Exchange, size: u32) {
        let Instruction { inputs, outputs, .. } = &state.program.code[position];
        for span in state.spans(size) {
            let lanes = state.active.lanes_in(span.clone());
            let mut taints = lanes.clone().map(|lane| self.registers[inputs[0]].get(lane));
            let mut so_far = match exchange {
                Exchange::First => taints.next().flatten(),
                Exchange::Ballot | Exchange::Reduce(_) => taints.flatten().next(),
                _ => None,
            };
            for lane in lanes {
                let (before, own) = (so_far, self.registers[inputs[0]].get(lane));
                let taint = match exchange {
                    Exchange::Shuffle => {
                        self.registers[inputs[1]].get(lane).or(match state.shuffled(inputs[1], &span, lane) {
                            Some(from) => self.registers[inputs[0]].get(from),
                            None => Some(self.taint(Cause::Undefined(position))),
                        })
                    }
                    Exchange::Inclusive(_) | Exchange::Exclusive(..) => {
                        so_far = so_far.or(own);
                        if matches!(exchange, Exchange::Inclusive(_)) { so_far } else { before }
                    }
                    _ => so_far,
                };
                outputs.iter().for_each(|&output| self.registers[output].set(lane, taint));
            }
        }
    }

    /// Gives the outputs of an instruction that accesses no memory their taint.
    pub fn follow(&mut self, state: &State, position: usize) {
        let instruction @ Instruction { kind, inputs, outputs, .. } = &state.program.code[position];
        let is_clean = self.are_clean(inputs, Span::of(&state.active));
        self.clear(outputs);
        match kind {
            Kind::Undefined => {
                let taint = self.taint(Cause::Unwritten(None, position));
                outputs.iter().for_each(|&output| self.registers[output].fill(state.width, taint));
            }
            Kind::Exchange(exchange, size) if *exchange == Exchange::Shuffle || !is_clean => {
                self.exchange(state, position, exchange, *size);
            }
            Kind::Compute(operation) if !is_clean || is_risky(state, instruction, operation) => {
                for lane in state.active.lanes() {
                    let taint = self.computed(state, position, operation, lane);
                    self.registers[outputs[0]].set(lane, taint);
                }
            }
            Kind::MatrixProduct(product) if inputs.iter().any(|&input| !self.registers[input].is_clean()) => {
                let size = state.program.subgroup_size as usize;
                let [rows, inner, columns] = [product.rows, product.inner, product.columns].map(|count| count as usize);
                let (b, c) = ((rows * inner).div_ceil(size), inputs.len() - outputs.len());
                for (span, index) in
                    state.spans(size as u32).flat_map(|span| (0..rows * columns).map(move |index| (span.start, index)))
                {
                    let of = |first: usize, element: usize| {
                        self.registers[inputs[first + element / size]].get(span + element % size)
                    };
                    let term = |k: usize| of(0, index / columns * inner + k).or(of(b, k * columns + index % columns));
                    let taint = of(c, index).or_else(|| (0..inner).find_map(term));
                    self.registers[outputs[index / size]].set(span + index % size, taint);
                }
            }
            _ => {}
        }
    }
}
