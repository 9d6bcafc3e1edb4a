//! Takes out what the lowering made in excess: labels that only one branch leads to, and values that nothing uses.

use super::{ImageOp, Instruction, Kind, Label, Program, Value};
use spirula_ir::SideTable;

/// Joins each label to the code before it, if all of its lanes come from there.
pub fn merge_blocks(program: &mut Program) {
    let mut ways: SideTable<Label, u32> = SideTable::new(0);
    for instruction in &program.code {
        if let Kind::Leave { to, .. } = instruction.kind {
            ways[to] += 1;
        }
    }
    let mut same: SideTable<Value, Option<Value>> = SideTable::new(None);
    let mut code: Vec<Instruction> = Vec::with_capacity(program.code.len());
    for mut instruction in std::mem::take(&mut program.code) {
        instruction.inputs.iter_mut().for_each(|input| *input = same[*input].unwrap_or(*input));
        if let Kind::Label(to) = instruction.kind
            && let Some(leave) = code.pop_if(|last| ways[to] == 1 && last.kind == Kind::Leave { to, when: None })
        {
            leave.outputs.iter().zip(leave.inputs).for_each(|(&output, input)| same[output] = Some(input));
        } else {
            code.push(instruction);
        }
    }
    program.code = code;
}

pub fn remove_unused(program: &mut Program, keeps_accesses: bool) {
    let is_access = |kind: &Kind| matches!(kind, Kind::Load(_) | Kind::Image(ImageOp::Read(_)));
    let can_go = |kind: &Kind| kind.is_removable() && !(keeps_accesses && is_access(kind));
    let mut makers: SideTable<Value, Option<usize>> = SideTable::new(None);
    let mut carried: SideTable<Value, Vec<Value>> = SideTable::default();
    let mut pending: Vec<Value> = Vec::new();
    for (position, instruction) in program.code.iter().enumerate() {
        let Instruction { kind, inputs, outputs, .. } = instruction;
        if let Kind::Leave { when, .. } = kind {
            pending.extend(when.map(|_| inputs[0]));
            outputs.iter().zip(instruction.carried()).for_each(|(&output, &input)| carried[output].push(input));
        } else if can_go(kind) {
            outputs.iter().for_each(|&output| makers[output] = Some(position));
        } else {
            pending.extend(inputs);
        }
    }
    let (mut is_used, mut is_needed) = (SideTable::new(false), vec![false; program.code.len()]);
    while let Some(value) = pending.pop() {
        if !is_used.replace(value, true) {
            pending.append(&mut carried[value]);
            if let Some(maker) = makers[value].filter(|&maker| !std::mem::replace(&mut is_needed[maker], true)) {
                pending.extend(&program.code[maker].inputs);
            }
        }
    }
    let mut is_needed = is_needed.into_iter();
    program.code.retain_mut(|instruction| {
        if let Kind::Leave { when, .. } = instruction.kind {
            let condition = when.map(|_| true).into_iter();
            let mut stays = condition.chain(instruction.outputs.iter().map(|&output| is_used[output]));
            instruction.inputs.retain(|_| stays.next() == Some(true));
            instruction.outputs.retain(|output| is_used[*output]);
        }
        is_needed.next() == Some(true) || !can_go(&instruction.kind)
    });
}
