//! Erases a store that a later one of the same block overwrites before anything could read it.

use crate::function::Function;
use smallvec::SmallVec;
use spirula_analysis::effects::Memory;
use spirula_ir::{Value, op};

/// How many later stores are kept in mind.
const STORES: usize = 16;

pub fn run(function: &mut Function) -> bool {
    let (mut overwritten, mut changed): (SmallVec<[(Value, Memory); STORES]>, _) = (SmallVec::new(), false);
    for op in function.ops().into_iter().rev() {
        let (kind, effects) = (function.kind(op), function.effects(op));
        let ends_run = function.body.next_op(op).is_none() || function.construct(op).is_some();
        if ends_run || effects.is_volatile || effects.is_barrier {
            overwritten.clear();
        } else if kind == op::Store {
            let pointer = function.operand(op, 0);
            let is_covered = |&(later, _): &(Value, Memory)| later == pointer || later == function.root(pointer);
            if overwritten.iter().any(is_covered) {
                function.body.detach(op);
                changed = true;
            } else if overwritten.len() < STORES {
                overwritten.push((pointer, effects.writes));
            }
        } else if !effects.reads.is_empty() {
            let source = (kind == op::Load).then(|| function.operand(op, 0));
            overwritten.retain(|&mut (pointer, memory)| {
                !memory.intersects(effects.reads) || source.is_some_and(|source| !function.may_overlap(source, pointer))
            });
        }
    }
    changed
}
