//! Reading one large function on all cores.
//!
//! The function is cut at lines that are indented like its first op, which is a guess at where its own ops start. Other
//! threads take pieces from the end, and read each into a body of its own, taking every name that they lack for one that is
//! defined later. The main parser reads from the start until it meets them. It joins a piece only if it stands exactly at its
//! start, and every name in it means what it would have meant to the main parser. Otherwise it reads that text itself, so it
//! finds every error.

use super::{Parser, Result};
use spirula_ir::{Block, Body, OpKind, parallel};
use std::iter::{from_fn, once, repeat_n};
use std::sync::{Mutex, PoisonError};

/// Fewer bytes do not repay a thread.
const SHORTEST: usize = 1 << 18;
/// Joining is on one core, so more threads gain nothing.
const MOST_THREADS: usize = 8;
/// The start of a text stands for all of it: one part in so many.
const SAMPLE: usize = 32;

struct Cuts {
    /// Where each piece but the first starts, and then about where the last ends.
    offsets: Vec<usize>,
    threads: usize,
}

/// How long the pieces are, in proportion. Each thread starts with a long one, since each piece needs tables of its own.
/// The short ones between them go to whichever is done first.
fn shares(threads: usize) -> impl Iterator<Item = usize> + Clone {
    [5].into_iter().chain(repeat_n(1, 2 * threads)).chain(repeat_n(4, threads - 1))
}

impl<'a> Parser<'a> {
    /// Where to cut the function whose first op is next.
    fn cuts(&mut self, function: OpKind) -> Option<Cuts> {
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
        let threads = rayon::current_num_threads().min(rest.len() / SHORTEST).min(MOST_THREADS);
        let before = &self.text[..self.position];
        let indent = before.iter().rev().take_while(|&&byte| byte == b' ').count();
        let (unit, mut end) = (rest.len() / shares(threads).sum::<usize>(), 0);
        let cut = |share: usize| {
            let start = end;
            end += share * unit;
            (start > 0).then_some(())?;
            let mut lines = memchr::memchr_iter(b'\n', &rest[start..end]).map(|line_end| start + line_end + 1);
            let starts_op = |&line: &usize| {
                let spaces = rest[line..].iter().take(indent + 1).take_while(|&&byte| byte == b' ').count();
                spaces == indent && matches!(rest.get(line + indent), Some(b'%' | b'"' | b'a'..=b'z'))
            };
            lines.find(starts_op).map(|line| self.position + line + indent)
        };
        let mut offsets: Vec<_> = shares(threads).filter_map(cut).collect();
        offsets.push(self.position + rest.len());
        (offsets.len() > 1).then_some(Cuts { offsets, threads })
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
        let Some(Cuts { offsets, threads }) = self.cuts(function) else { return Ok(block) };
        self.ahead.note_threads();
        let unread = Mutex::new(offsets.windows(2));
        let unread = || unread.lock().unwrap_or_else(PoisonError::into_inner);
        let mut read: Vec<Vec<_>> = (1..threads).map(|_| Vec::new()).collect();
        block = rayon::in_place_scope(|scope| {
            for pieces in &mut read {
                let model = Self { default_dialect: self.default_dialect, ..self.fork() };
                scope.spawn(move |_| {
                    for bounds in from_fn(|| unread().next_back()) {
                        let helper = Self { default_dialect: model.default_dialect, ..model.fork() };
                        pieces.push((bounds[0], helper.read_piece(bounds[0], bounds[1])));
                    }
                });
            }
            let block = self.read_sample(offsets[offsets.len() - 1] - self.position, block)?;
            let mut ends = once(offsets[0]).chain(from_fn(|| unread().next()).map(|bounds| bounds[1]));
            ends.try_fold(block, |block, end| self.ops_before(end, Body::ROOT, block))
        })?;
        let mut pieces: Vec<_> = read.into_iter().flatten().collect();
        pieces.sort_by_key(|&(start, _)| start);
        for (start, piece) in pieces {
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
