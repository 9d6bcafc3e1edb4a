//! Lets values whose lives do not overlap share a register, so that a kernel's registers stay in the cache.
//!
//! A life is the stretch from the first instruction that names a value to the last, and all of any loop that it is
//! partly in. No output shares a register with an input of its instruction, unless a `Leave` carries it to itself.

use super::{Definition, Kind, Loops, Program, Value};
use spirula_ir::{Arena, SideTable};

pub fn share_registers(program: &mut Program) {
    let loops = Loops::new(&program.code);
    let mut lives: SideTable<Value, Option<(usize, usize)>> = SideTable::new(None);
    let mut mention = |value: Value, at: usize| {
        lives[value] = Some(lives[value].map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
    };
    for (position, instruction) in program.code.iter().enumerate() {
        instruction.inputs.iter().chain(&instruction.outputs).for_each(|&value| mention(value, position));
        if let Kind::Leave { to, .. } = instruction.kind {
            instruction.outputs.iter().for_each(|&value| mention(value, loops.labels[to]));
        }
    }
    let (mut registers, mut assigned) = (Arena::default(), SideTable::new(None));
    let (mut events, mut stretches) = (Vec::new(), SideTable::new(0..0));
    for (value, first, last) in lives.iter().filter_map(|(value, life)| life.map(|life| (value, life.0, life.1))) {
        if program.values[value].definition != Definition::Computed {
            assigned[value] = Some(registers.push(program.values[value]));
            continue;
        }
        let left = loops.around(first).take_while(|around| !around.contains(&last)).last();
        let entered = loops.around(last).take_while(|around| !around.contains(&first)).last();
        let (first, last) =
            (left.map_or(first, |around| *around.start()), entered.map_or(last, |around| *around.end()));
        events.extend([(first, false, value), (last, true, value)]);
        stretches[value] = first..last + 1;
    }
    events.sort_unstable();
    let mut free: [Vec<Value>; 2] = Default::default();
    for (_, is_end, value) in events {
        let info = program.values[value];
        let free = &mut free[usize::from(info.is_wide)];
        if is_end {
            free.extend(assigned[value]);
        } else {
            assigned[value] = Some(free.pop().unwrap_or_else(|| registers.push(info)));
        }
    }
    for instruction in &mut program.code {
        program.lives.push(instruction.outputs.iter().map(|&output| stretches[output].clone()).collect());
        for value in instruction.inputs.iter_mut().chain(&mut instruction.outputs) {
            *value = assigned[*value].expect("each value that is named has a life");
        }
    }
    program.values = registers;
}
