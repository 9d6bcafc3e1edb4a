//! Printing the ops of a large body on all cores. The names are settled beforehand, so the text is the same.

use super::Printer;
use rayon::prelude::*;
use spirula_ir::{Block, Op, parallel};

/// About how many ops one thread prints at a time, and how many such batches each has in one round.
const BATCH: usize = 2000;
const BATCHES_PER_THREAD: usize = 4;
/// An op that weighs more is printed by the main thread, so that its text is never held whole.
const HEAVY: usize = 16 * BATCH;

impl Printer<'_> {
    /// About how many ops printing this one is worth. `average` stands for the content of its regions.
    fn weight(&self, op: Op, average: usize) -> usize {
        let constant = self.body.attr(op, spirula_ir::names::VALUE).map_or(0, |value| match self.context.attr(value) {
            spirula_ir::AttrKind::Array(items) => items.len() / 2,
            spirula_ir::AttrKind::Dense { data, .. } => data.len() / 32,
            _ => 0,
        });
        constant + self.body.nested(op).map_or(average, |nested| 1 + nested.op_count())
    }

    /// Prints the blocks of a body's root region, without the first one's header. False if that would not pay.
    pub(super) fn blocks_in_parallel(&mut self, blocks: &[Block]) -> bool {
        let body = self.body;
        if self.sink.is_none() || body.op_count() < 16 || blocks.iter().any(|&block| body.first_op(block).is_none()) {
            return false;
        }
        let ops: Vec<Op> = blocks.iter().flat_map(|&block| body.ops(block)).collect();
        let average = body.op_count() / ops.len().max(1);
        let weights: Vec<usize> = ops.iter().map(|&op| self.weight(op, average)).collect();
        if average > 100 || !parallel::is_worthwhile(weights.iter().filter(|&&weight| weight <= HEAVY).sum()) {
            return false;
        }
        let (mut batches, mut start, mut sum) = (Vec::new(), 0, 0);
        for (index, &weight) in weights.iter().enumerate() {
            if sum >= BATCH || weight > HEAVY {
                batches.push(&ops[start..index]);
                (start, sum) = (index, 0);
            }
            sum += weight;
            if weight > HEAVY {
                self.batches(&std::mem::take(&mut batches));
                self.lines(&ops[index..=index]);
                (start, sum) = (index + 1, 0);
            }
        }
        batches.push(&ops[start..]);
        self.batches(&batches);
        true
    }

    /// Prints ops, each after the header of the block that it opens.
    fn lines(&mut self, ops: &[Op]) {
        for &op in ops {
            let opened = self.body.block_of(op).filter(|_| self.body.previous_op(op).is_none());
            if let Some(block) = opened.filter(|&block| Some(block) != self.body.entry()) {
                self.block_header(block);
            }
            self.op_line(op);
        }
    }

    /// While the threads fill the buffers of one round, this one writes those of the round before.
    fn batches(&mut self, batches: &[&[Op]]) {
        let Self { shared, body, ref names, indent, default_dialect, sink: Some(sink), .. } = *self else { return };
        let names = names.clone();
        let fill = |(buffer, ops): (&mut Vec<u8>, &&[Op])| {
            let mut printer = Printer {
                out: std::mem::take(buffer),
                indent,
                default_dialect,
                ..Printer::new(shared, body, names.clone())
            };
            printer.lines(ops);
            *buffer = printer.out;
        };
        let width = rayon::current_num_threads() * BATCHES_PER_THREAD;
        let (mut filling, mut full) = (vec![Vec::new(); width], vec![Vec::new(); width]);
        self.flush();
        for round in batches.chunks(width).chain([&[][..]]) {
            if self.has_failed {
                return;
            }
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| filling.par_iter_mut().zip(round).with_max_len(1).for_each(fill));
                for buffer in full.iter_mut().filter(|buffer| !buffer.is_empty()) {
                    self.has_failed = !sink(buffer);
                    buffer.clear();
                }
            });
            std::mem::swap(&mut filling, &mut full);
        }
    }
}
