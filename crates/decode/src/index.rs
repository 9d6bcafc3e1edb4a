//! The first pass over a binary, which builds nothing and only finds things.
//!
//! It checks that the words divide into instructions, and notes where each id is defined and where the globals and each
//! function lie. With that index, the later passes can look up any id directly, and read functions in any order.

use crate::{Error, Result, error_at};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::{HEADER_WORDS, read_string, split_first_word};
use spirula_ir::grammar::{INSTRUCTIONS, Instruction, Version};
use spirula_ir::limits;
use std::borrow::Cow;

/// One instruction of the binary. Its opcode is known, and it has room for its result type and result.
#[derive(Clone, Copy)]
pub struct Inst<'a> {
    pub offset: usize,
    pub opcode: u16,
    /// The words after the first.
    pub words: &'a [u32],
}

/// A function or a graph.
#[derive(Clone, Copy)]
pub struct Routine {
    pub start: usize,
    /// The offset of its `OpFunctionEnd` or `OpGraphEndARM`.
    pub end: usize,
    /// The offset of the `OpLine` in effect where it starts.
    pub line: Option<usize>,
}

pub struct Index<'a> {
    pub words: &'a [u32],
    pub version: Version,
    /// The offset of each id's definition, or 0.
    definitions: Vec<u32>,
    /// The offsets of names, decorations and group applications.
    pub annotations: Vec<u32>,
    /// The offsets of all else at module scope, with the first instruction of each routine and every `OpUndef`.
    pub globals: Vec<u32>,
    pub routines: Vec<Routine>,
    pub instruction_count: usize,
    pub has_copy_logical: bool,
}

impl<'a> Inst<'a> {
    #[cold]
    pub fn error(self, message: impl Into<String>) -> Box<Error> {
        let instruction = Instruction::core(self.opcode).map(Instruction::name);
        Box::new(Error { word_offset: self.offset, instruction, message: message.into() })
    }

    /// Where it stands in `INSTRUCTIONS`.
    #[inline]
    pub fn row(self) -> usize {
        Instruction::core_index(self.opcode).unwrap_or_default()
    }

    #[inline]
    pub fn grammar(self) -> &'static Instruction {
        &INSTRUCTIONS[self.row()]
    }

    #[inline]
    pub fn end(self) -> usize {
        self.offset + 1 + self.words.len()
    }

    #[inline]
    pub fn result_type(self) -> Option<u32> {
        self.grammar().has_type.then(|| self.words[0])
    }

    #[inline]
    pub fn result(self) -> Option<u32> {
        let grammar = self.grammar();
        grammar.has_result.then(|| self.words[usize::from(grammar.has_type)])
    }

    /// The words after the result type and the result.
    #[inline]
    pub fn operands(self) -> &'a [u32] {
        let grammar = self.grammar();
        &self.words[usize::from(grammar.has_type) + usize::from(grammar.has_result)..]
    }

    /// The first operands, which must be there, and the rest.
    #[inline]
    pub fn split<const N: usize>(self) -> Result<([u32; N], &'a [u32])> {
        let (first, rest) = self.operands().split_first_chunk().ok_or_else(|| self.error("it has too few operands"))?;
        Ok((*first, rest))
    }

    /// All operands, which must be this many.
    #[inline]
    pub fn exactly<const N: usize>(self) -> Result<[u32; N]> {
        match self.split()? {
            (operands, []) => Ok(operands),
            _ => Err(self.error("it has too many operands")),
        }
    }

    /// The string that `words` starts with, and the words after it.
    pub fn string(self, words: &[u32]) -> Result<(Vec<u8>, &[u32])> {
        let mut text = Vec::new();
        let rest =
            read_string(words, &mut text).ok_or_else(|| self.error("a string does not end within the instruction"))?;
        Ok((text, rest))
    }
}

impl<'a> Index<'a> {
    pub fn new(words: &'a [u32]) -> Result<Self> {
        let &[_, version, _, bound, _] =
            words.first_chunk().ok_or_else(|| error_at(words.len(), "the header is cut short"))?;
        if Version::from_word(version).to_word() != version {
            return Err(error_at(1, format!("{version:#010x} is not a version")));
        }
        let version = Version::from_word(version);
        if !(Version::new(1, 0)..=Version::new(1, 6)).contains(&version) {
            return Err(error_at(1, format!("SPIR-V {version} is not supported; 1.0 to 1.6 are")));
        }
        if bound as usize > words.len().max(limits::ID_BOUND as usize) {
            return Err(error_at(3, format!("the id bound {bound} exceeds the limit of {}", limits::ID_BOUND)));
        }
        let mut index = Self {
            words,
            version,
            definitions: vec![0; bound as usize],
            annotations: Vec::new(),
            globals: Vec::new(),
            routines: Vec::new(),
            instruction_count: 0,
            has_copy_logical: false,
        };
        index.scan()?;
        Ok(index)
    }

    fn checked_at(&self, offset: usize) -> Result<Inst<'a>> {
        let (opcode, count) = split_first_word(self.words[offset]);
        let empty = Inst { offset, opcode, words: &[] };
        if count == 0 {
            return Err(empty.error("an instruction has a word count of zero"));
        }
        let words = self.words.get(offset + 1..offset + count).ok_or_else(|| {
            empty.error(format!(
                "the binary is cut short: the instruction has {count} words, and {} are left",
                self.words.len() - offset
            ))
        })?;
        let grammar = Instruction::core(opcode).ok_or_else(|| empty.error(format!("opcode {opcode} is not known")))?;
        if words.len() < usize::from(grammar.has_type) + usize::from(grammar.has_result) {
            return Err(empty.error("it has too few operands"));
        }
        Ok(Inst { offset, opcode, words })
    }

    fn define(&mut self, inst: Inst<'_>, id: u32) -> Result<()> {
        let bound = self.definitions.len();
        match self.definitions.get_mut(id as usize).filter(|_| id != 0) {
            None => Err(inst.error(format!("the id {id} is not between 0 and the bound, {bound}"))),
            Some(&mut earlier) if earlier != 0 => {
                Err(inst.error(format!("the id {id} is already defined, at word {earlier}")))
            }
            Some(slot) => {
                *slot = inst.offset as u32;
                Ok(())
            }
        }
    }

    fn scan(&mut self) -> Result<()> {
        let (mut offset, mut line) = (HEADER_WORDS, None);
        let mut open: Option<Inst<'_>> = None;
        while offset < self.words.len() {
            let inst = self.checked_at(offset)?;
            if let Some(id) = inst.result() {
                self.define(inst, id)?;
            }
            self.instruction_count += 1;
            match (inst.opcode, open) {
                (Function | GraphARM, Some(_)) => return Err(inst.error("the function before it has no end")),
                (FunctionEnd, Some(Inst { opcode: Function, offset: start, .. }))
                | (GraphEndARM, Some(Inst { opcode: GraphARM, offset: start, .. })) => {
                    self.routines.push(Routine { start, end: offset, line: line.take() });
                    open = None;
                }
                (FunctionEnd | GraphEndARM, _) => return Err(inst.error("it ends nothing that is open")),
                (
                    Name | MemberName | Decorate | DecorateId | DecorateString | GroupDecorate | GroupMemberDecorate,
                    _,
                )
                | (MemberDecorate | MemberDecorateString | MemberDecorateIdEXT, _) => {
                    self.annotations.push(offset as u32)
                }
                (Undef, _) => self.globals.push(offset as u32),
                (opcode, Some(_)) => self.has_copy_logical |= opcode == CopyLogical,
                (opcode, None) => {
                    self.globals.push(offset as u32);
                    match opcode {
                        Function | GraphARM => open = Some(inst),
                        Line => line = Some(offset),
                        NoLine => line = None,
                        _ => {}
                    }
                }
            }
            offset = inst.end();
        }
        match open {
            Some(inst) => Err(error_at(
                offset,
                format!("the binary is cut short: the function at word {} has no end", inst.offset),
            )),
            None => Ok(()),
        }
    }

    pub fn bound(&self) -> usize {
        self.definitions.len()
    }

    /// The instruction at an offset that the scan has passed.
    #[inline]
    pub fn at(&self, offset: usize) -> Inst<'a> {
        let (opcode, count) = split_first_word(self.words[offset]);
        Inst { offset, opcode, words: &self.words[offset + 1..offset + count] }
    }

    /// The instructions from one offset up to another.
    #[inline]
    pub fn between(&self, mut offset: usize, end: usize) -> impl Iterator<Item = Inst<'a>> {
        std::iter::from_fn(move || {
            let inst = (offset < end).then(|| self.at(offset))?;
            offset = inst.end();
            Some(inst)
        })
    }

    /// The offset of an id's definition, or 0.
    #[inline]
    pub fn offset_of(&self, id: u32) -> usize {
        self.definitions.get(id as usize).map_or(0, |&offset| offset as usize)
    }

    /// The definition of an id that `user` uses.
    #[inline]
    pub fn definition(&self, id: u32, user: Inst<'_>) -> Result<Inst<'a>> {
        match self.offset_of(id) {
            0 => Err(user.error(format!("it uses the id {id}, which nothing defines"))),
            offset => Ok(self.at(offset)),
        }
    }

    /// Whether an instruction stands inside a function or a graph.
    pub fn is_local(&self, inst: Inst<'_>) -> bool {
        let after = self.routines.partition_point(|routine| routine.start < inst.offset);
        inst.opcode != Undef && self.routines[..after].last().is_some_and(|routine| inst.offset < routine.end)
    }

    /// Whether the next instruction continues a struct or a composite constant.
    pub fn is_continued(&self, inst: Inst<'_>) -> bool {
        self.between(inst.end(), self.words.len()).next().is_some_and(|next| is_continuation(next.opcode))
    }

    /// The operands of a struct or a composite constant, with those of the instructions that continue it.
    pub fn continued_operands(&self, inst: Inst<'a>) -> Cow<'a, [u32]> {
        let mut operands = Cow::Borrowed(inst.operands());
        for next in self.between(inst.end(), self.words.len()).take_while(|next| is_continuation(next.opcode)) {
            operands.to_mut().extend_from_slice(next.words);
        }
        operands
    }
}

pub fn is_continuation(opcode: u16) -> bool {
    matches!(opcode, TypeStructContinuedINTEL | ConstantCompositeContinuedINTEL | SpecConstantCompositeContinuedINTEL)
}
