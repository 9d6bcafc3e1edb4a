//! The blocks of a function as the binary has them: their edges, and what their phis take on each edge.

use crate::Result;
use crate::index::{Inst, Routine};
use crate::reader::Reader;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Attr, Map, OpKind, Traits, Type, TypeKind, limits};
use std::ops::Range;

pub const NONE: u32 = u32::MAX;

/// Offsets are of instructions; blocks are indices into [`BinaryBlocks::blocks`].
#[derive(Clone)]
pub struct BinaryBlock {
    pub label: u32,
    /// 0 if it has no merge instruction.
    pub merge_instruction: u32,
    pub terminator: u32,
    pub merge: u32,
    /// `NONE` unless it is a loop's header.
    pub continue_target: u32,
    pub opcode: u16,
    phis: Range<u32>,
    successors: Range<u32>,
}

#[derive(Default)]
pub struct BinaryBlocks {
    pub parameters: Vec<u32>,
    pub blocks: Vec<BinaryBlock>,
    phis: Vec<u32>,
    successors: Vec<u32>,
    /// For an edge to a block with phis, where their incoming ids start in `incoming`.
    rows: Map<(u32, u32), u32>,
    incoming: Vec<u32>,
    /// By half the distance of a label from the function's start.
    by_label: Vec<u32>,
    start: usize,
}

fn slice<'a>(pool: &'a [u32], range: &Range<u32>) -> &'a [u32] {
    &pool[range.start as usize..range.end as usize]
}

/// The type of a switch's selector, and how many words each of its cases has.
pub fn selector(reader: &Reader<'_>, switch: Inst<'_>) -> Result<(Type, usize)> {
    let ty = reader.type_of(reader.index.definition(switch.split::<2>()?.0[0], switch)?)?;
    let width = match &reader.context[ty] {
        &TypeKind::Int { width, .. } => Some(width),
        TypeKind::Grammar { opcode: TypeInt, operands, .. } => operands.first().copied().and_then(Attr::as_u32),
        _ => None,
    };
    let width = width
        .filter(|width| (2..=64).contains(width))
        .ok_or_else(|| switch.error("its selector is not an integer of up to 64 bits"))?;
    Ok((ty, width.div_ceil(32) as usize))
}

impl BinaryBlocks {
    pub fn phis(&self, block: u32) -> &[u32] {
        slice(&self.phis, &self.blocks[block as usize].phis)
    }

    pub fn successors(&self, block: u32) -> &[u32] {
        slice(&self.successors, &self.blocks[block as usize].successors)
    }

    /// The id that a phi takes on an edge; 0 if it names none, which only an invalid module does.
    #[inline]
    pub fn incoming(&self, from: u32, to: u32) -> impl Fn(usize) -> u32 {
        let row = self.rows.get(&(from, to)).copied();
        move |phi| row.map_or(0, |row| self.incoming[row as usize + phi])
    }

    pub fn scan(&mut self, reader: &Reader<'_>, routine: Routine) -> Result<()> {
        self.parameters.clear();
        self.blocks.clear();
        self.phis.clear();
        self.successors.clear();
        self.rows = Map::default();
        self.incoming.clear();
        self.by_label.clear();
        self.by_label.resize((routine.end - routine.start) / 2 + 1, NONE);
        self.start = routine.start;
        self.find_blocks(reader, routine)?;
        for block in 0..self.blocks.len() {
            self.link(reader, block)?;
        }
        let mut allowance = 4 * (routine.end - routine.start) + limits::BRANCH_ARGUMENTS;
        for block in 0..self.blocks.len() as u32 {
            let parents = self.phis(block).first().map_or(0, |&phi| reader.index.at(phi as usize).words.len() / 2);
            let passed: usize = self.successors(block).iter().map(|&next| self.phis(next).len()).sum();
            allowance = allowance.checked_sub(passed + parents * self.phis(block).len()).ok_or_else(|| {
                let message =
                    format!("its phis expand past the limit of {} branch arguments", limits::BRANCH_ARGUMENTS);
                reader.index.at(routine.start).error(message)
            })?;
            self.tabulate_phis(reader, block)?;
        }
        Ok(())
    }

    fn find_blocks(&mut self, reader: &Reader<'_>, routine: Routine) -> Result<()> {
        let index = reader.index;
        for inst in index.between(index.at(routine.start).end(), routine.end) {
            let offset = inst.offset as u32;
            let has_blocks = !self.blocks.is_empty();
            match (inst.opcode, self.blocks.last_mut().filter(|block| block.terminator == 0)) {
                (Line | NoLine, _) | (ExtInst, None) => {}
                (FunctionParameter, None) if !has_blocks => self.parameters.push(offset),
                (FunctionParameter, _) => return Err(inst.error("it must come before the function's blocks")),
                (Label, Some(_)) => return Err(inst.error("the block before it has no terminator")),
                (Label, None) => {
                    self.by_label[(inst.offset - self.start) / 2] = self.blocks.len() as u32;
                    let phis = self.phis.len() as u32..self.phis.len() as u32;
                    let (merge, continue_target) = (NONE, NONE);
                    let block = BinaryBlock {
                        label: offset,
                        merge_instruction: 0,
                        terminator: 0,
                        merge,
                        continue_target,
                        opcode: Nop,
                        phis,
                        successors: 0..0,
                    };
                    self.blocks.push(block);
                }
                (_, None) => return Err(inst.error("it is in a function, but in none of its blocks")),
                (Phi, Some(block)) => {
                    self.phis.push(offset);
                    block.phis.end += 1;
                }
                (SelectionMerge | LoopMerge, Some(block)) if block.merge_instruction != 0 => {
                    return Err(inst.error("its block already has a merge instruction"));
                }
                (SelectionMerge | LoopMerge, Some(block)) => block.merge_instruction = offset,
                (opcode, Some(block)) => {
                    if OpKind::preferred(inst.row()).is(Traits::TERMINATOR) {
                        (block.terminator, block.opcode) = (offset, opcode);
                    }
                }
            }
        }
        match self.blocks.last() {
            Some(last) if last.terminator == 0 => {
                Err(index.at(routine.end).error("the block before it has no terminator"))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn block_with_id(&self, reader: &Reader<'_>, id: u32) -> Option<u32> {
        let offset = reader.index.offset_of(id);
        let block = *self.by_label.get(offset.checked_sub(self.start)? / 2)?;
        self.blocks.get(block as usize).filter(|found| found.label as usize == offset).map(|_| block)
    }

    fn target(&self, reader: &Reader<'_>, id: u32, user: Inst<'_>) -> Result<u32> {
        self.block_with_id(reader, id).ok_or_else(|| user.error(format!("the id {id} is not a block of this function")))
    }

    fn link(&mut self, reader: &Reader<'_>, block: usize) -> Result<()> {
        let inst = reader.index.at(self.blocks[block].terminator as usize);
        let (first, cases, stride) = match inst.opcode {
            Branch => (inst.exactly::<1>().map(|_| inst.words)?, &[][..], 1),
            BranchConditional => (inst.split::<3>().map(|_| &inst.words[1..3])?, &[][..], 1),
            Switch => selector(reader, inst).map(|(_, words)| (&inst.words[1..2], &inst.words[2..], words + 1))?,
            _ => (&[][..], &[][..], 1),
        };
        if cases.len() % stride != 0 {
            return Err(inst.error("its last case is cut short"));
        }
        let start = self.successors.len() as u32;
        for &id in first.iter().chain(cases.iter().skip(stride - 1).step_by(stride)) {
            self.successors.push(self.target(reader, id, inst)?);
        }
        self.blocks[block].successors = start..self.successors.len() as u32;
        if self.blocks[block].merge_instruction != 0 {
            let merge = reader.index.at(self.blocks[block].merge_instruction as usize);
            let continue_target = match merge.opcode {
                LoopMerge => self.target(reader, merge.split::<3>()?.0[1], merge)?,
                _ => merge.exactly::<2>().map(|_| NONE)?,
            };
            (self.blocks[block].merge, self.blocks[block].continue_target) =
                (self.target(reader, merge.words[0], merge)?, continue_target);
        }
        Ok(())
    }

    /// Lays out a block's phis as a row per parent, so that reading an edge does not search each phi.
    fn tabulate_phis(&mut self, reader: &Reader<'_>, block: u32) -> Result<()> {
        let count = self.phis(block).len();
        for position in 0..count {
            let phi = reader.index.at(self.phis(block)[position] as usize);
            let (pairs, []) = phi.operands().as_chunks::<2>() else {
                return Err(phi.error("its last value has no parent"));
            };
            if block == 0 {
                return Err(phi.error("it cannot stand in a function's first block"));
            }
            for &[value, parent] in pairs {
                let key = (self.target(reader, parent, phi)?, block);
                if position == 0 {
                    self.rows.insert(key, self.incoming.len() as u32);
                    self.incoming.push(value);
                    self.incoming.resize(self.incoming.len() + count - 1, 0);
                } else if let Some(&row) = self.rows.get(&key) {
                    self.incoming[row as usize + position] = value;
                } else {
                    return Err(phi.error("its parents are not those of the phi before it"));
                }
            }
        }
        Ok(())
    }
}
