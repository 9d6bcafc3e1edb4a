//! Runs one batch of lanes through a program, an instruction at a time.

use super::compiled::{Arguments, Compiled};
use super::compute::{self, Fast};
use super::registers::Mask;
use super::shared::Shared;
use super::state::State;
use crate::lanes::{Instruction, Kind, Label, Loops, Operation, Program, Value};
use crate::{Result, failure};
use spirula_ir::limits;
use std::sync::atomic::Ordering;

/// Sees each instruction just before it runs. A watched dispatch runs its batches one by one, in their order.
pub trait Watcher {
    fn start_batch(&mut self, first_group: u64);
    fn before(&mut self, state: &State, position: usize);
}

/// What is worked out once about an instruction.
#[derive(Clone, Copy)]
pub struct Step {
    fast: Option<Fast>,
    /// For a `Repeat`, where its label is. Otherwise, where to go on if no lane is active after the instruction.
    jump: usize,
    /// It is a `Leave` after which lanes that did not take it may still need the old values of its outputs.
    keeps_others: bool,
}

pub fn steps(program: &Program) -> Vec<Step> {
    let (code, loops) = (&program.code, Loops::new(&program.code));
    let mut next_block = code.len();
    let step = |(position, instruction): (usize, &Instruction)| {
        let mut step = Step { fast: None, jump: next_block, keeps_others: false };
        match instruction.kind {
            Kind::Compute(ref operation) => step.fast = compute::fast(operation),
            Kind::Repeat(label) => step.jump = loops.labels[label],
            Kind::Leave { to, when } if loops.labels[to] < position => {
                step.keeps_others = when.is_some() || code[position + 1].kind != Kind::Repeat(to);
            }
            _ => {}
        }
        if instruction.kind.starts_block() {
            next_block = position;
        }
        step
    };
    let mut steps: Vec<Step> = code.iter().enumerate().rev().map(step).collect();
    steps.reverse();
    steps
}

pub struct Machine<'a> {
    pub state: State<'a>,
    pub steps: &'a [Step],
    pub shared: &'a Shared<'a>,
    pub leaving: Mask,
    pub arguments: Arguments,
    /// How many times it has gone around a loop.
    pub rounds: u32,
}

impl State<'_> {
    #[inline]
    fn compute(&mut self, instruction: &Instruction, operation: &Operation, fast: Option<&Fast>) {
        let (given, output) = (&instruction.inputs[..], instruction.outputs[0]);
        let inputs = [given[0], given[1.min(given.len() - 1)], given[given.len() - 1]];
        let uniform = |index: usize| self.registers[inputs[index]].uniform;
        if let (Some(x), Some(y), Some(z)) = (uniform(0), uniform(1), uniform(2)) {
            let bits = fast.map_or_else(|| operation.evaluate([x, y, z]), |fast| (fast.one)(fast.numbers, [x, y, z]));
            return self.registers[output].set_uniform(bits);
        }
        given.iter().for_each(|&input| self.registers[input].spread());
        self.with_output(output, |this, out| {
            let inputs = [&this.registers[inputs[0]], &this.registers[inputs[1]], &this.registers[inputs[2]]];
            match fast {
                Some(fast) => (fast.all)(fast.numbers, inputs, out, this.active.chunks.clone()),
                None => this
                    .active
                    .lanes()
                    .for_each(|lane| out.set(lane, operation.evaluate(inputs.map(|input| input.get(lane))))),
            }
        });
    }

    /// Copies in the lanes of a mask, or else in the active ones.
    #[inline]
    fn copy(&mut self, from: Value, to: Value, mask: Option<&Mask>, keeps_others: bool) {
        if from != to {
            let mut register = std::mem::take(&mut self.registers[to]);
            register.assign(&mut self.registers[from], mask.unwrap_or(&self.active), keeps_others);
            self.registers[to] = register;
        }
    }
}

impl Machine<'_> {
    #[inline]
    fn leave(&mut self, instruction: &Instruction, to: Label, when: Option<bool>, step: &Step) {
        let state = &mut self.state;
        let mut is_split = false;
        if let Some(when) = when {
            let condition = &state.registers[instruction.inputs[0]];
            match state.active.agreement(condition) {
                Some(value) if value != when => return,
                Some(_) => {}
                None => {
                    state.active.split_off(&mut self.leaving, condition, when);
                    is_split = true;
                }
            }
        }
        let keeps_others = step.keeps_others || !state.waiting[to].is_empty();
        for (&from, &to) in instruction.carried().iter().zip(&instruction.outputs) {
            state.copy(from, to, is_split.then_some(&self.leaving), keeps_others);
        }
        state.waiting[to].absorb(if is_split { &mut self.leaving } else { &mut state.active });
    }

    /// The instructions that take long enough for a call not to matter.
    #[inline(never)]
    fn other(&mut self, instruction: &Instruction) -> Result<()> {
        let state = &mut self.state;
        match &instruction.kind {
            Kind::Atomic(atomic, access, _) => state.atomic(instruction, atomic, access, &self.shared.atomics)?,
            Kind::Size => state.for_each_lane(&instruction.outputs, |this, lane| {
                Ok([this.view(this.object(instruction.inputs[0], lane), instruction)?.size as u64])
            })?,
            Kind::Undefined => instruction.outputs.iter().for_each(|&output| state.registers[output].set_uniform(0)),
            Kind::Exchange(exchange, span) => state.exchange(instruction, exchange, *span),
            Kind::MatrixProduct(product) => state.matrix_product(instruction, product),
            Kind::Image(op) => state.image(instruction, op)?,
            Kind::Print(format, arguments) => {
                state.print(instruction, format.as_deref(), arguments)?;
                check_printed(state.printed.len())?;
            }
            // The lanes of a workgroup are in step already. This orders its accesses for other threads.
            Kind::Barrier(..) => std::sync::atomic::fence(Ordering::AcqRel),
            kind => debug_assert!(matches!(kind, Kind::Declare(_))),
        }
        Ok(())
    }

    /// `tick` is called now and then in a loop.
    pub fn run(
        &mut self,
        compiled: Option<&Compiled>,
        mut watcher: Option<&mut (dyn Watcher + '_)>,
        tick: &dyn Fn(),
    ) -> Result<()> {
        let (code, steps, mut position) = (&self.state.program.code[..], self.steps, 0);
        while let Some((instruction, step)) = code.get(position).zip(steps.get(position)) {
            if let Some(watcher) = &mut watcher {
                watcher.before(&self.state, position);
            }
            if let Some(function) = compiled.and_then(|compiled| compiled.functions[position].as_ref()) {
                position = function.call(&mut self.state, &mut self.arguments, self.shared);
                self.shared.may_go_on()?;
                continue;
            }
            position += 1;
            let state = &mut self.state;
            match &instruction.kind {
                Kind::Compute(operation) => state.compute(instruction, operation, step.fast.as_ref()),
                Kind::Keep => state.copy(instruction.inputs[0], instruction.outputs[0], None, true),
                Kind::Load(access) => state.load(instruction, access)?,
                Kind::Store(access) => state.store(instruction, access)?,
                &Kind::Label(label) => {
                    debug_assert!(state.active.is_empty(), "all lanes leave before a label");
                    state.active.absorb(&mut state.waiting[label]);
                    position = if state.active.is_empty() { step.jump } else { position };
                }
                &Kind::Leave { to, when } => {
                    self.leave(instruction, to, when, step);
                    position = if self.state.active.is_empty() { step.jump } else { position };
                }
                &Kind::Repeat(label) if state.waiting[label].is_empty() => {}
                Kind::Repeat(_) => {
                    (position, self.rounds) = (step.jump, self.rounds.wrapping_add(1));
                    if self.rounds.is_multiple_of(256) {
                        tick();
                        self.shared.may_go_on()?;
                        if self.shared.most_rounds.is_some_and(|most| self.rounds > most) {
                            return Err(failure(super::TOO_MANY_ROUNDS));
                        }
                    }
                }
                _ => self.other(instruction)?,
            }
        }
        self.state.active.chunks = 0..0;
        Ok(())
    }
}

pub fn check_printed(bytes: usize) -> Result<()> {
    match limits::PRINTED_BYTES {
        limit if bytes > limit => Err(failure(format!("what the kernel prints is past the limit of {limit} bytes"))),
        _ => Ok(()),
    }
}
