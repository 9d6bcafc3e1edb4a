//! What lanes compute together: the ops of subgroups, and products of cooperative matrices.
//!
//! A sum goes through the lanes in their order, so its rounding is the same in every run.

use super::compute;
use super::registers::{CHUNK, Register};
use super::state::State;
use crate::lanes::{Exchange, Instruction, Operation, Product, Value};
use std::ops::Range;

/// The operation on two scalars, by its loop's formula if it has one.
fn combiner(operation: Operation) -> impl Fn(u64, u64) -> u64 {
    let fast = compute::fast(&operation);
    move |x, y| fast.map_or_else(|| operation.evaluate([x, y, 0]), |fast| (fast.one)(fast.numbers, [x, y, 0]))
}

impl State<'_> {
    /// The stretches of so many lanes that may have an active one.
    pub fn spans(&self, size: u32) -> impl Iterator<Item = Range<usize>> + use<> {
        let (size, chunks) = (size as usize, &self.active.chunks);
        (chunks.start * CHUNK / size * size..chunks.end * CHUNK).step_by(size).map(move |start| start..start + size)
    }

    /// The lane that a shuffle reads, if that is active.
    pub fn shuffled(&self, source: Value, span: &Range<usize>, lane: usize) -> Option<usize> {
        Some(span.start + self.registers[source].word(lane) as usize)
            .filter(|from| span.contains(from) && self.active.has(*from))
    }

    fn exchange_in(
        &self,
        instruction: &Instruction,
        exchange: &Exchange,
        span: Range<usize>,
        word: usize,
        out: &mut Register,
    ) {
        let (input, lanes) = (&self.registers[instruction.inputs[0]], self.active.lanes_in(span.clone()));
        let mut values = lanes.clone().map(|lane| input.get(lane));
        let same = match *exchange {
            Exchange::First => values.next(),
            Exchange::Reduce(operation) => values.reduce(combiner(operation)),
            Exchange::Ballot => {
                let own = lanes.clone().filter(|lane| (lane - span.start) / 32 == word);
                Some(own.fold(0, |bits, lane| bits | input.get(lane) << ((lane - span.start) % 32)))
            }
            Exchange::Shuffle => {
                let value = |lane| self.shuffled(instruction.inputs[1], &span, lane).map_or(0, |from| input.get(from));
                return lanes.for_each(|lane| out.set(lane, value(lane)));
            }
            Exchange::Inclusive(operation) | Exchange::Exclusive(operation, _) => {
                let (combine, mut total) = (combiner(operation), None);
                return lanes.clone().zip(values).for_each(|(lane, value)| {
                    let after = total.map_or(value, |total| combine(total, value));
                    let before = total.replace(after);
                    out.set(
                        lane,
                        if let Exchange::Exclusive(_, neutral) = *exchange { before.unwrap_or(neutral) } else { after },
                    );
                });
            }
        };
        lanes.for_each(|lane| out.set(lane, same.unwrap_or(0)));
    }

    pub fn exchange(&mut self, instruction: &Instruction, exchange: &Exchange, size: u32) {
        for (word, &output) in instruction.outputs.iter().enumerate() {
            self.with_output(output, |this, out| {
                this.spans(size).for_each(|span| this.exchange_in(instruction, exchange, span, word, out));
            });
        }
    }

    pub fn matrix_product(&mut self, instruction: &Instruction, product: &Product) {
        let (size, multiply, add) =
            (self.program.subgroup_size as usize, combiner(product.multiply), combiner(product.add));
        let [rows, inner, columns] = [product.rows, product.inner, product.columns].map(|count| count as usize);
        instruction.outputs.iter().for_each(|&output| self.registers[output].set_varying());
        for span in self.spans(size as u32) {
            if self.active.lanes_in(span.clone()).next().is_none() {
                continue;
            }
            let mut inputs = &instruction.inputs[..];
            let [a, b, mut sums] = [rows * inner, inner * columns, rows * columns].map(|count| {
                let own = inputs.split_off(..count.div_ceil(size)).unwrap_or_default();
                let element = |index: usize| self.registers[own[index / size]].get(span.start + index % size);
                (0..count).map(element).collect::<Vec<u64>>()
            });
            for (index, sum) in sums.iter_mut().enumerate() {
                let terms =
                    a[index / columns * inner..][..inner].iter().zip(b[index % columns..].iter().step_by(columns));
                *sum = terms.fold(*sum, |sum, (&x, &y)| add(sum, multiply(x, y)));
                self.registers[instruction.outputs[index / size]].set(span.start + index % size, *sum);
            }
        }
    }
}
