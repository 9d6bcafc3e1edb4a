//! Reading the functions of a large text on all cores.
//!
//! Each thread takes a stretch of the text, and reads what looks like a function: a line that starts with
//! the name of the first function's op. The main parser then goes through the text in order, and takes a function that has been read
//! only if it starts exactly where the main parser stands. A wrong guess is so never used.

use super::{LateLocations, Parser};
use rayon::prelude::*;
use spirula_ir::syntax::OpState;
use spirula_ir::{OpKind, parallel};
use std::ops::Range;

/// Short stretches let the threads end together, but each starts with empty tables.
const STRETCHES_PER_THREAD: usize = 16;

/// A function, and the offset after it.
type Function = (OpState, usize);

pub(super) struct Ahead {
    may_run: bool,
    /// Whether a large function may be read in pieces.
    pub may_cut: bool,
    /// No function's keyword stands from this offset on.
    pub functions_end: usize,
    has_run: bool,
    /// The depth of regions that the functions were read at.
    depth: usize,
    /// The last first.
    functions: Vec<Function>,
}

pub(super) fn keyword(kind: OpKind) -> Vec<u8> {
    [kind.name().as_bytes(), b" "].concat()
}

impl Ahead {
    pub fn new(may_run: bool) -> Self {
        Self { may_run, may_cut: may_run, functions_end: usize::MAX, has_run: false, depth: 0, functions: Vec::new() }
    }

    pub fn note_threads(&mut self) {
        self.has_run = true;
    }

    pub fn has_run(&self) -> bool {
        self.has_run
    }
}

impl<'a> Parser<'a> {
    /// Fills in the function that starts here and goes past it, if another thread has read it.
    pub(super) fn take_function_read_ahead(&mut self, state: &mut OpState) -> bool {
        if std::mem::take(&mut self.ahead.may_run) && self.is_worth_reading_ahead(state.kind) {
            self.read_ahead(state.kind);
        }
        let Ahead { functions, depth, .. } = &mut self.ahead;
        while let Some((function, end)) = functions.pop_if(|(function, _)| function.position <= self.position) {
            if function.position == self.position && self.region_depth <= *depth {
                (*state, self.position) = (function, end);
                return true;
            }
        }
        false
    }

    fn is_worth_reading_ahead(&mut self, kind: OpKind) -> bool {
        let rest = self.rest();
        if rest.len() <= 1 << 19 {
            return false;
        }
        // Looking for a second function costs less than starting threads that find none.
        if memchr::memmem::find(&rest[rest.len() / 16..], &keyword(kind)).is_none() {
            self.ahead.functions_end = self.position + rest.len() / 16;
            return false;
        }
        parallel::is_worthwhile(parallel::ops_in_text(rest.len()))
    }

    fn read_ahead(&mut self, kind: OpKind) {
        let count = rayon::current_num_threads() * STRETCHES_PER_THREAD;
        let (start, size) = (self.position, self.rest().len().div_ceil(count));
        let read = |index: usize| self.fork().functions_in(kind, start + index * size..start + (index + 1) * size);
        let stretches: Vec<_> = (0..count).into_par_iter().with_max_len(1).map(read).collect();
        let mut functions = Vec::with_capacity(stretches.iter().map(|(found, _)| found.len()).sum());
        for (found, late_locations) in stretches.into_iter().rev() {
            functions.extend(found.into_iter().rev());
            self.late_locations.extend(late_locations);
        }
        self.ahead = Ahead { may_cut: true, has_run: true, depth: self.region_depth, functions, ..Ahead::new(false) };
    }

    /// A parser that knows what this one knows of the file.
    pub(super) fn fork(&self) -> Self {
        Self {
            definitions: self.definitions.clone(),
            resources: self.resources.for_another_thread(),
            region_depth: self.region_depth,
            ..Self::new(self.text, self.context, self.options, self.lines)
        }
    }

    /// Reads the functions that start in a stretch, up to the first that has an error.
    fn functions_in(mut self, kind: OpKind, stretch: Range<usize>) -> (Vec<Function>, LateLocations<'a>) {
        let keyword = keyword(kind);
        let (finder, mut functions) = (memchr::memmem::Finder::new(&keyword), Vec::new());
        let text = &self.text[..self.text.len().min(stretch.end + keyword.len() - 1)];
        self.position = stretch.start;
        while let Some(distance) = text.get(self.position..).and_then(|rest| finder.find(rest)) {
            self.position += distance;
            if text[..self.position]
                .iter()
                .rev()
                .find(|byte| !matches!(byte, b' ' | b'\t'))
                .is_some_and(|&byte| byte != b'\n')
            {
                self.position += keyword.len();
                continue;
            }
            let mut function = OpState::new(kind, self.position);
            if self.op_after_results(&mut function).is_err() {
                break;
            }
            functions.push((function, self.position));
        }
        (functions, self.late_locations)
    }
}
