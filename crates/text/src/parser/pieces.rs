//! Reading one large function on all cores.
//!
//! The function is cut at lines that are indented like its first op, which is a guess at where its own ops start. Other
//! threads each read a piece into a body of its own, taking every name that they lack for one that is defined later. The
//! main parser reads the first piece, and joins the next only if it then stands exactly at its start, and every name in
//! it means what it would have meant to the main parser. Otherwise it reads that text itself, so it finds every error.

use super::{Parser, Result};
use spirula_ir::{Block, Body, OpKind, parallel};

/// A piece of fewer bytes does not repay a thread.
const SHORTEST: usize = 1 << 18;
/// Joining is on one core, so more pieces gain nothing.
const MOST: usize = 8;

/// The start of a text stands for all of it: one part in so many.
const SAMPLE: usize = 32;

impl<'a> Parser<'a> {
    /// Where the pieces of the function whose first op is next start, the first piece aside, and about where the last ends.
    fn cuts(&mut self, function: OpKind) -> Option<(Vec<usize>, usize)> {
        let rest = self.rest();
        if rest.len() < 2 * SHORTEST || !self.ahead.may_cut {
            return None;
        }
        let searched = &rest[..self.ahead.functions_end.saturating_sub(self.position).min(rest.len())];
        let rest = &rest[..memchr::memmem::find(searched, &super::parallel::keyword(function)).unwrap_or(rest.len())];
        if rest.len() < 2 * SHORTEST {
            return None;
        }
        // Until a piece has been joined: wrong guesses for each of many functions would take quadratic time.
        self.ahead.may_cut = false;
        if !parallel::is_worthwhile(usize::MAX) {
            return None;
        }
        let count = rayon::current_num_threads().min(rest.len() / SHORTEST).min(MOST);
        let before = &self.text[..self.position];
        let indent = before.iter().rev().take_while(|&&byte| byte == b' ').count();
        let cut = |index: usize| {
            // The other threads start later, so each piece is a little shorter than the first.
            let share = (rest.len() - rest.len() / 16) / count;
            let start = rest.len() - share * (count - index);
            let end = start + share;
            let mut lines = memchr::memchr_iter(b'\n', &rest[start..end]).map(|line_end| start + line_end + 1);
            let starts_op = |&line: &usize| {
                let spaces = rest[line..].iter().take(indent + 1).take_while(|&&byte| byte == b' ').count();
                spaces == indent && matches!(rest.get(line + indent), Some(b'%' | b'"' | b'a'..=b'z'))
            };
            lines.find(starts_op).map(|line| self.position + line + indent)
        };
        Some(((1..count).filter_map(cut).collect(), self.position + rest.len()))
    }

    /// Reads the start of so many bytes, and makes room for the ops of all: arenas that double leave holes in the heap as
    /// large as themselves.
    fn read_sample(&mut self, length: usize, block: Block) -> Result<Block> {
        let start = self.position;
        let block = self.ops_before(start + length / SAMPLE, Body::ROOT, block)?;
        // With a little to spare.
        self.body.reserve_times((length + length / 8) / (self.position - start).max(length / SAMPLE).max(1));
        Ok(block)
    }

    /// Reads a piece into a new parser, whose first block stands for the one that the piece starts in.
    fn read_piece(mut self, start: usize, end: usize) -> Option<(Self, Block)> {
        let first = self.body.add_block(Body::ROOT);
        self.scopes.start_piece();
        self.position = start;
        let last =
            self.read_sample(end - start, first).and_then(|block| self.ops_before(end, Body::ROOT, block)).ok()?;
        Some((self, last))
    }

    /// Reads as much of a function as threads can help with. Gives the block that the rest continues.
    pub(super) fn read_in_pieces(&mut self, function: OpKind, mut block: Block) -> Result<Block> {
        let Some((cuts, end)) = self.cuts(function) else { return Ok(block) };
        let Some(&first_cut) = cuts.first() else { return Ok(block) };
        self.ahead.note_threads();
        let mut pieces: Vec<_> = cuts.iter().map(|_| None).collect();
        block = rayon::in_place_scope(|scope| {
            let ends = cuts[1..].iter().copied().chain([end]);
            for ((piece, &start), end) in pieces.iter_mut().zip(&cuts).zip(ends) {
                let helper = Self { default_dialect: self.default_dialect, ..self.fork() };
                scope.spawn(move |_| *piece = helper.read_piece(start, end));
            }
            let block = self.read_sample(end - self.position, block)?;
            self.ops_before(first_cut, Body::ROOT, block)
        })?;
        for (piece, start) in pieces.into_iter().zip(cuts) {
            block = self.ops_before(start, Body::ROOT, block)?;
            if let Some((piece, last)) = piece.filter(|_| self.position == start) {
                block = self.join(piece, block, last).unwrap_or(block);
            }
        }
        Ok(block)
    }

    /// Takes over a piece that continues `block`, and gives what its `last` block is here. `None` if it does not fit.
    fn join(&mut self, mut piece: Self, block: Block, last: Block) -> Option<Block> {
        let mut shared = self.shared_with(&mut piece)?;
        shared.blocks.push((piece.body.entry()?, block));
        let appended = self.body.append_piece(piece.body, &shared.blocks, &shared.values);
        self.scopes.take_over(&piece.scopes, &shared, &appended);
        self.late_locations.extend(piece.late_locations);
        (self.position, self.ahead.may_cut) = (piece.position, true);
        Some(appended.block(last))
    }
}
