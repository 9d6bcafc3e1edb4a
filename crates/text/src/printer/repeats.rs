//! Ops that are printed as an earlier one was, but for the names of their operands and successors.
//!
//! The [likeness](crate::recall) of an op without regions is its kind, its attributes and its types. Debug builds print such
//! an op by its syntax too, and compare.

use super::Printer;
use crate::{chars, snippet};
use smallvec::SmallVec;
use spirula_ir::{MlirVersion, Op, Successor};

/// A longer text is not remembered.
const LONGEST: usize = u8::MAX as usize;

/// What follows a stretch of text. Each gap takes the next operand or the next successor.
#[derive(Clone, Copy)]
enum Gap {
    Operand,
    Successor,
    End,
}

/// The text of an op, with gaps for its names.
pub(super) struct Wording {
    padded: Vec<u8>,
    /// The length of each stretch.
    stretches: SmallVec<[(u8, Gap); 8]>,
}

impl Printer<'_> {
    #[inline(always)]
    fn note_likeness(&mut self, op: Op) -> Option<()> {
        let (body, is_mlir24, recall) = (self.body, self.shared.options.version == MlirVersion::V24, &mut self.recall);
        let (kind, operands, attrs) = (body.kind(op), body.operands(op), body.attrs(op));
        let (regions, successors) = body.region_and_successor_counts(op);
        // A form of MLIR 24 may spell out the constant that an operand is.
        if regions > 0 || body.nested(op).is_some() || is_mlir24 && kind.def().mlir24.is_some() {
            return None;
        }
        recall.start()?;
        // A list whose length wraps here is too long for a likeness.
        let counts = [body.results(op).len(), operands.len(), attrs.len(), successors].map(|count| count as u8);
        let dialect = self.default_dialect.map_or(0, |dialect| dialect as usize + 1);
        recall.push((((kind.index() << 8 | dialect) as u128) << 32) | u128::from(u32::from_le_bytes(counts)))?;
        for result in body.results(op) {
            recall.push(body.type_of(result).index() as u128)?;
        }
        for (index, &operand) in operands.iter().enumerate() {
            recall.push_operand(body, operand, &operands[..index])?;
        }
        for entry in attrs {
            recall.push((entry.name.index() as u128) << 64 | u128::from(entry.value.handle()))?;
        }
        body.successors(op).iter().try_for_each(|edge| recall.push(edge.argument_count.into()))
    }

    /// Prints an op from its name on, without its location.
    #[inline(always)]
    pub(super) fn op_after_results(&mut self, op: Op) {
        let (body, start) = (self.body, self.out.len());
        if self.note_likeness(op).is_none() {
            return self.op_by_its_syntax(op);
        }
        let Some(Wording { padded, stretches }) = self.recall.find() else { return self.new_wording(op) };
        let (mut rest, mut operands, mut successors) =
            (&padded[..], body.operands(op).iter(), body.successors(op).iter());
        for &(length, gap) in stretches {
            snippet::append(&mut self.out, rest, length.into());
            rest = &rest[length.into()..];
            match gap {
                Gap::Operand if let Some(&value) = operands.next() => self.names.append_value(value, &mut self.out),
                Gap::Successor if let Some(edge) = successors.next() => {
                    self.names.append_label(edge.block, &mut self.out)
                }
                _ => {}
            }
        }
        if cfg!(debug_assertions) {
            let (repeated, sink) = (self.out.split_off(start), self.sink.take());
            self.op_by_its_syntax(op);
            assert_eq!(self.out[start..], repeated, "an op is printed as its like was");
            self.sink = sink;
        }
    }

    #[inline(never)]
    fn new_wording(&mut self, op: Op) {
        let (start, flushes) = (self.out.len(), self.flushes);
        self.op_by_its_syntax(op);
        if self.flushes == flushes
            && let Some(wording) = self.wording_of(op, &self.out[start..])
        {
            self.recall.remember(wording);
        }
    }

    /// `None` unless the text is one line that names all operands and all successors, each in their order, and nothing else.
    fn wording_of(&self, op: Op, mut text: &[u8]) -> Option<Wording> {
        let (mut operands, mut successors) = (self.body.operands(op).iter(), self.body.successors(op).iter());
        // Two edges to one block would not show which is printed first.
        let has_block_twice =
            |edges: &[Successor]| (1..edges.len()).any(|at| edges[..at].iter().any(|it| it.block == edges[at].block));
        if text.len() > LONGEST || has_block_twice(successors.as_slice()) {
            return None;
        }
        let padded = Vec::with_capacity(text.len() + 2 * snippet::PADDING);
        let mut wording = Wording { padded, stretches: SmallVec::new() };
        while let Some(length) = memchr::memchr3(b'%', b'^', b'\n', text) {
            let padded = &mut wording.padded;
            padded.extend_from_slice(&text[..length]);
            // The name is put at the end only to be compared.
            let end = padded.len();
            let gap = match text[length] {
                b'%' => operands.next().map(|&value| self.names.append_value(value, padded)).and(Some(Gap::Operand))?,
                b'^' => successors
                    .next()
                    .map(|edge| self.names.append_label(edge.block, padded))
                    .and(Some(Gap::Successor))?,
                _ => return None,
            };
            let is_whole_name =
                |rest: &&[u8]| rest.first().is_none_or(|&next| next != b'#' && !chars::is_in_local_name(next));
            text = text[length..].strip_prefix(&padded[end..]).filter(is_whole_name)?;
            padded.truncate(end);
            wording.stretches.push((length as u8, gap));
        }
        wording.padded.extend_from_slice(text);
        wording.padded.extend([0; snippet::PADDING]);
        wording.stretches.push((text.len() as u8, Gap::End));
        (operands.len() + successors.len() == 0).then_some(wording)
    }
}
