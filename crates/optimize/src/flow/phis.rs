//! Replaces the block arguments that always have one value, and those that always equal another of their block.

use crate::function::{Function, Values};
use spirula_analysis::Incoming;
use spirula_ir::{Block, Map, Value};

/// A loop's argument may turn out to be needless only after one of an inner loop has.
const SWEEPS: usize = 4;

pub fn run(function: &mut Function) -> bool {
    if !function.has_branches() {
        return false;
    }
    let (body, entry) = (&function.body, function.entry());
    let starts = body.walk(spirula_ir::Body::ROOT).filter(|&op| body.previous_op(op).is_none());
    let has_phis = |&block: &Block| block != entry && !body.arguments(block).is_empty();
    let joins: Vec<_> = starts.filter_map(|op| body.block_of(op)).filter(has_phis).collect();
    if joins.is_empty() {
        return false;
    }
    let (incoming, mut changed) = (Incoming::new(body), false);
    for _ in 0..SWEEPS {
        match joins.iter().filter(|&&block| simplify(function, &incoming, block)).count() {
            0 => break,
            _ => changed = true,
        }
    }
    if changed {
        let stays: spirula_ir::Set<Value> = joins
            .iter()
            .chain([&entry])
            .flat_map(|&block| function.body.arguments(block))
            .copied()
            .filter(|&argument| function.resolve(argument) == argument)
            .collect();
        spirula_rewrite::drop_arguments(&mut function.body, |argument| stays.contains(&argument));
        function.commit();
    }
    changed
}

fn simplify(function: &mut Function, incoming: &Incoming, block: Block) -> bool {
    let (mut earlier, mut changed): (Map<Values, Value>, _) = (Map::default(), false);
    for position in 0..function.body.arguments(block).len() {
        let argument = function.body.arguments(block)[position];
        if function.resolve(argument) != argument || function.is_pinned_argument(argument) {
            continue;
        }
        let passed: Values = incoming.values(&function.body, block, position).map(|it| function.resolve(it)).collect();
        let mut others = passed.iter().copied().filter(|&value| value != argument);
        let Some(first) = others.next() else { continue };
        let same = match others.all(|other| other == first) {
            true => first,
            // Sharing one that has a lower precision would lose some.
            false if function.decorations.contains_key(&argument) => argument,
            false => *earlier.entry(passed).or_insert(argument),
        };
        changed |= same != argument;
        function.replace(argument, same);
    }
    changed
}
