//! Chooses the stretches to compile. No branch leads into or out of one, so the lanes that enter it also leave it.

use super::formulas;
use crate::data::Place;
use crate::embedded::{Plan, Stretch};
use crate::lanes::{Instruction, Kind, Loops, Object, Value};
use std::collections::BTreeSet;

/// Clang's time grows faster than a function, and a call costs as much as a few instructions of the embedded engine.
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=1000;
/// Past this many instructions, only those in loops are compiled, and past twice as many, none.
const BUDGET: usize = 4000;

/// The object of an access, if it is the same in every run.
pub fn object_of(plan: &Plan, instruction: &Instruction) -> Option<Object> {
    let number = plan.program.constant(instruction.inputs[0]).filter(|&number| number < plan.bindings.len() as u64)?;
    Some(Object::from_index(number as usize)).filter(|&object| plan.bindings[object].place != Place::Missing)
}

fn can_compile(plan: &Plan, instruction: &Instruction) -> bool {
    match &instruction.kind {
        Kind::Compute(operation) => formulas::of(operation).is_some(),
        // Lanes that wait for each other through memory must stay in step.
        Kind::Load(_) | Kind::Store(_) => !plan.program.is_volatile && object_of(plan, instruction).is_some(),
        Kind::Keep | Kind::Label(_) | Kind::Leave { .. } | Kind::Repeat(_) => true,
        _ => false,
    }
}

pub fn find(plan: &Plan) -> Vec<Stretch> {
    let (program, code) = (plan.program, &plan.program.code);
    let loops = Loops::new(code);
    // For each instruction, the first and the last that a branch ties it to.
    let mut ties: Vec<(usize, usize)> = (0..code.len()).map(|position| (position, position)).collect();
    for (position, instruction) in code.iter().enumerate() {
        if let Kind::Leave { to, .. } | Kind::Repeat(to) = instruction.kind {
            for (one, other) in [(position, loops.labels[to]), (loops.labels[to], position)] {
                ties[one] = (ties[one].0.min(other), ties[one].1.max(other));
            }
        }
    }
    let fits: Vec<bool> = code.iter().map(|instruction| can_compile(plan, instruction)).collect();
    let (mut stretches, mut start, mut spent) = (Vec::new(), 0, 0);
    while start < code.len() && spent < 2 * BUDGET {
        let (mut end, mut reach) = (start, start);
        for position in (start..code.len()).take(*LENGTHS.end()).take_while(|&at| fits[at] && ties[at].0 >= start) {
            reach = reach.max(ties[position].1);
            end = if reach == position { position + 1 } else { end };
        }
        let is_worthwhile = spent < BUDGET || (start..end).any(|position| loops.around(position).next().is_some());
        if LENGTHS.contains(&(end - start)) && is_worthwhile && !code[start].kind.starts_block() {
            let named =
                code[start..end].iter().flat_map(|instruction| instruction.inputs.iter().chain(&instruction.outputs));
            let registers: BTreeSet<Value> =
                named.copied().filter(|&value| program.constant(value).is_none()).collect();
            let made = (start..end).flat_map(|position| code[position].outputs.iter().zip(&program.lives[position]));
            let results: BTreeSet<Value> =
                made.filter(|(_, life)| life.start < start || life.end > end).map(|(&value, _)| value).collect();
            stretches.push(Stretch {
                code: start..end,
                registers: registers.into_iter().collect(),
                results: results.into_iter().collect(),
            });
            spent += end - start;
        }
        start = end.max(start + 1);
    }
    stretches
}
