//! Lines that repeat an earlier one in all but their names.
//!
//! The [likeness](crate::recall) of a line is its text, with the type of each value in the place of the name. The parser makes
//! the op of such a line without reading its syntax. Debug builds read that too, and compare.

use super::scope::Key;
use super::{Parser, Result, location};
use crate::chars;
use crate::recall::Recall;
use smallvec::SmallVec;
use spirula_ir::syntax::{OpState, Types};
use spirula_ir::{Block, Loc, NamedAttr, NewOp, Op, OpKind, Successor, Value, builtin};

const MOST_VALUES: usize = 8;
const MOST_LABELS: usize = 2;

/// An op without its operands and the blocks of its successors.
#[derive(PartialEq)]
struct Meaning {
    kind: OpKind,
    loc: Option<Loc>,
    results: Types,
    attrs: SmallVec<[NamedAttr; 1]>,
    argument_counts: SmallVec<[u32; MOST_LABELS]>,
}

impl Meaning {
    fn of(state: &OpState) -> Self {
        Self {
            kind: state.kind,
            loc: state.loc,
            results: state.results.clone(),
            attrs: state.attrs[..].into(),
            argument_counts: state.successors.iter().map(|successor| successor.argument_count).collect(),
        }
    }
}

/// The names in the line at hand, and the lines before it.
pub(super) struct Repeats {
    recall: Recall<Meaning>,
    values: [Value; MOST_VALUES],
    value_count: usize,
    /// Each with its offset.
    labels: [(Key, u32); MOST_LABELS],
    label_count: usize,
    /// The offset of the token after the line.
    end: usize,
}

impl Default for Repeats {
    fn default() -> Self {
        let (recall, values, labels) = (Recall::default(), [Value::from_index(0); MOST_VALUES], Default::default());
        Self { recall, values, value_count: 0, labels, label_count: 0, end: 0 }
    }
}

/// What the parser knows of the op that is next.
pub(super) enum Seen {
    /// It is made, and the parser is past it.
    Before(Op),
    /// Give it to [`Parser::remember_line`] once it is read.
    Never,
    /// It is not worth remembering, or has no likeness.
    Unsure,
}

/// The position of the first `%`, `^` or line feed, or 16.
#[inline(always)]
fn first_stop(bytes: &[u8; 16]) -> usize {
    let mut stops = [0; 16];
    for index in 0..16 {
        let byte = bytes[index];
        stops[index] = u8::from((byte == b'%') | (byte == b'^') | (byte == b'\n')).wrapping_neg();
    }
    // The compiler makes one vector operation of the loop only if it cannot see what becomes of the bytes.
    u128::from_le_bytes(std::hint::black_box(stops)).trailing_zeros() as usize / 8
}

/// For each position, the bits of a word's bytes up to and with that one.
static UP_TO: [u128; 17] = {
    let (mut masks, mut position) = ([u128::MAX; 17], 0);
    while position < 16 {
        masks[position] >>= 8 * (15 - position);
        position += 1;
    }
    masks
};

impl Parser<'_> {
    /// Notes the likeness and the names of the line that is next, from the op's name on. `None` if it is too long, opens a
    /// region, or uses a value that is defined later.
    #[inline(always)]
    fn scan_line(&mut self) -> Option<()> {
        self.repeats.recall.start()?;
        let (text, mut at, mut values, mut labels) = (self.text, self.position, 0, 0);
        loop {
            let bytes = text.get(at..)?.first_chunk()?;
            let stop = first_stop(bytes);
            self.repeats.recall.push(u128::from_le_bytes(*bytes) & UP_TO[stop])?;
            at += stop;
            match bytes.get(stop) {
                None => {}
                Some(b'%') => {
                    let (key, end) = self.key_at(at, b"")?;
                    let (value, line) = (self.defined(key.at(at))?, &mut self.repeats);
                    *line.values.get_mut(values)? = value;
                    line.recall.push_operand(&self.body, value, &line.values[..values])?;
                    (at, values) = (end, values + 1);
                }
                Some(b'^') => {
                    let (key, end) = self.key_at(at, b"bb")?;
                    *self.repeats.labels.get_mut(labels)? = (key, at as u32);
                    (at, labels) = (end, labels + 1);
                }
                _ if text[at - 1] == b'{' => return None,
                _ => break,
            }
        }
        let end = self.next_token(at);
        let (follower, line) = (self.sure_start(end)?, &mut self.repeats);
        (line.value_count, line.label_count, line.end) = (values, labels, end);
        line.recall.push(follower.into())
    }

    /// An op may go on in the next line, so what starts that line is a part of the likeness. This gives the first byte of a
    /// token, if that is all that an op's syntax could go by: a word with a dot is nobody's keyword.
    #[inline(always)]
    fn sure_start(&self, token: usize) -> Option<u8> {
        let first = self.byte_at(token);
        let has_dot = || self.byte_at(self.end_of(token, |byte| byte.is_ascii_lowercase())) == b'.';
        (matches!(first, b'%' | b'^' | b'}') || chars::starts_word(first) && has_dot()).then_some(first)
    }

    /// Makes the op that is next at the end of a block, if its line is like an earlier one.
    #[inline(always)]
    pub(super) fn repeat_line(&mut self, block: Block) -> Result<Seen> {
        if self.scan_line().is_none() {
            return Ok(Seen::Unsure);
        }
        let line = &mut self.repeats;
        let Some(meaning) = line.recall.find() else { return Ok(Seen::Never) };
        let mut successors = [Successor { block, argument_count: 0 }; MOST_LABELS];
        for (index, &argument_count) in meaning.argument_counts.iter().enumerate() {
            let (key, offset) = line.labels[index];
            successors[index] =
                Successor { block: self.scopes.block_named(key, offset, &mut self.body), argument_count };
        }
        let new = NewOp {
            kind: meaning.kind,
            operands: &line.values[..line.value_count],
            results: &meaning.results,
            attrs: &meaning.attrs,
            successors: &successors[..line.label_count],
            origin: location::origin(self.context, self.lines, self.position, meaning.loc),
        };
        let (op, end) = (self.body.create_in(Some(block), new), line.end);
        if cfg!(debug_assertions) {
            let mut state = OpState::new(builtin::Unregistered, self.position);
            self.read_op(&mut state)?;
            let is_as_remembered = self.repeats.recall.find() == Some(&Meaning::of(&state));
            assert!(is_as_remembered && self.is_whole_line(&state), "a line means what its like meant");
        }
        self.position = end;
        Ok(Seen::Before(op))
    }

    /// Whether the op that has just been read is all of the line, and has the line's values and blocks in their order.
    fn is_whole_line(&self, state: &OpState) -> bool {
        let line = &self.repeats;
        let blocks = line.labels[..line.label_count].iter().map(|&(key, _)| self.scopes.own_block(key));
        self.position == line.end
            && state.regions.is_empty()
            && state.nested.is_none()
            && state.operands[..] == line.values[..line.value_count]
            && state.successors.iter().map(|successor| Some(successor.block)).eq(blocks)
    }

    /// Remembers an op that has just been read from `start` on, if its likeness tells all about it.
    #[inline(never)]
    pub(super) fn remember_line(&mut self, start: usize, state: &OpState) {
        // What a name without its dialect means depends on the op around it.
        let is_named_in_full = self.text[start] == b'"' || self.text[start..].starts_with(state.kind.name().as_bytes());
        let has_block_twice = matches!(state.successors[..], [first, second] if first.block == second.block);
        if self.is_whole_line(state) && state.position == start && is_named_in_full && !has_block_twice {
            self.repeats.recall.remember(Meaning::of(state));
        }
    }
}
