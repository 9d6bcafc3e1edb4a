//! The loops of a program. A loop is the stretch from a label to its `Repeat`, and loops nest.
//!
//! Lanes leave a loop at different times, while the others overwrite its values. So a value that is used after its
//! loop is copied, in the active lanes only, as soon as it is made.

use super::{Definition, Instruction, Kind, Label, Program, Value};
use spirula_ir::{Origin, SideTable};
use std::ops::RangeInclusive;

pub struct Loops {
    pub labels: SideTable<Label, usize>,
    /// For each instruction, where the innermost loop around it starts.
    starts: Vec<Option<usize>>,
    /// For the first instruction of a loop, where that ends.
    ends: Vec<usize>,
    outer: Vec<Option<usize>>,
}

fn label_positions(code: &[Instruction]) -> SideTable<Label, usize> {
    let mut positions = SideTable::new(usize::MAX);
    for (position, instruction) in code.iter().enumerate() {
        if let Kind::Label(label) = instruction.kind {
            positions[label] = position;
        }
    }
    positions
}

impl Loops {
    pub fn new(code: &[Instruction]) -> Self {
        let (starts, ends, outer) = (vec![None; code.len()], vec![0; code.len()], vec![None; code.len()]);
        let mut loops = Self { labels: label_positions(code), starts, ends, outer };
        let mut open = None;
        for (position, instruction) in code.iter().enumerate().rev() {
            if let Kind::Repeat(label) = instruction.kind {
                let start = loops.labels[label];
                debug_assert!(open.is_none_or(|outer| outer < start), "loops nest");
                (loops.ends[start], loops.outer[start], open) = (position, open, Some(start));
            }
            loops.starts[position] = open;
            if open == Some(position) {
                open = loops.outer[position];
            }
        }
        loops
    }

    /// The loops around an instruction, from the innermost on.
    pub fn around(&self, position: usize) -> impl Iterator<Item = RangeInclusive<usize>> {
        std::iter::successors(self.starts[position], |&start| self.outer[start]).map(|start| start..=self.ends[start])
    }
}

/// Adds a `Repeat` for each label that lanes go back to. It stands after the last way back, and after the loops inside.
pub fn close(program: &mut Program) {
    let positions = label_positions(&program.code);
    let mut last_way_back: SideTable<Label, Option<usize>> = SideTable::new(None);
    for (position, instruction) in program.code.iter().enumerate() {
        match instruction.kind {
            Kind::Leave { to, .. } if positions[to] < position => last_way_back[to] = Some(position),
            _ => {}
        }
    }
    let (mut code, mut open) = (Vec::with_capacity(program.code.len()), Vec::new());
    for (position, instruction) in std::mem::take(&mut program.code).into_iter().enumerate() {
        if let Kind::Label(label) = instruction.kind {
            while let Some((header, _)) = open.pop_if(|&mut (_, end)| end < position) {
                code.push(Instruction::new(Kind::Repeat(header), &[], &[], Origin::NONE));
            }
            open.extend(last_way_back[label].map(|end| (label, end)));
        }
        code.push(instruction);
    }
    debug_assert!(open.is_empty(), "a program ends with a label");
    program.code = code;
}

pub fn keep_escaping(program: &mut Program) {
    let loops = Loops::new(&program.code);
    let mut made_at: SideTable<Value, Option<usize>> = SideTable::new(None);
    let mut kept: SideTable<Value, Option<Value>> = SideTable::new(None);
    let mut copies = Vec::new();
    for (position, instruction) in program.code.iter_mut().enumerate() {
        for input in &mut instruction.inputs {
            let Some(made) = made_at[*input] else { continue };
            if loops.around(made).next().is_some_and(|inner| *inner.end() < position) {
                debug_assert_eq!(program.values[*input].definition, Definition::Computed);
                *input = *kept[*input].get_or_insert_with(|| {
                    let copy = program.values.push(program.values[*input]);
                    copies.push((made, Instruction::new(Kind::Keep, &[*input], &[copy], Origin::NONE)));
                    copy
                });
            }
        }
        let made = if let Kind::Leave { to, .. } = instruction.kind { loops.labels[to] } else { position };
        instruction.outputs.iter().for_each(|&output| made_at[output] = Some(made));
    }
    let mut all: Vec<_> = std::mem::take(&mut program.code).into_iter().enumerate().chain(copies).collect();
    all.sort_by_key(|&(position, _)| position);
    program.code = all.into_iter().map(|(_, instruction)| instruction).collect();
}
