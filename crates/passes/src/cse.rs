//! `--cse`: a pure op gives way to an equal one that dominates it. Unused pure ops go too.

use crate::pass::{Outcome, Pass, Reach, Target};
use hashbrown::HashTable;
use spirula_analysis::{ControlFlow, Segment};
use spirula_analysis::{effects, uses};
use spirula_ir::{Body, Diagnostic, Op, SideTable, Traits, Value, op};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Cse;

impl Pass for Cse {
    fn run(&self, target: &mut Target) -> Outcome {
        self.run_and_tell(target).map(drop)
    }

    fn run_and_tell(&self, target: &mut Target) -> Result<bool, Box<Diagnostic>> {
        let changed = AtomicBool::new(false);
        target.for_each_body(&|_, body| _ = changed.fetch_or(eliminate(body), Ordering::Relaxed))?;
        Ok(changed.into_inner())
    }

    fn reach(&self) -> Reach {
        Reach::Uses
    }
}

/// The op that says what `op` computes: for a specialization operation, the one that it wraps.
fn essence(body: &Body, op: Op) -> Op {
    let wrapped = body.regions(op).first().and_then(|&region| body.first_op(*body.blocks(region).first()?));
    wrapped.unwrap_or(op)
}

/// The two operands of a commutative op, in a fixed order.
fn unordered(body: &Body, op: Op) -> Option<(Value, Value)> {
    let &[x, y] = body.operands(op) else { return None };
    body.kind(op).is(Traits::COMMUTATIVE).then_some((x.min(y), x.max(y)))
}

fn hash_of(body: &Body, op: Op) -> u64 {
    let (state, op) = (foldhash::fast::FixedState::default(), essence(body, op));
    let mut hasher = state.build_hasher();
    let attrs = body.attrs(op).iter().fold(0u64, |sum, entry| sum.wrapping_add(state.hash_one(entry)));
    (body.kind(op), body.result_type(op), attrs).hash(&mut hasher);
    match unordered(body, op) {
        Some(pair) => pair.hash(&mut hasher),
        None => body.operands(op).iter().for_each(|operand| operand.hash(&mut hasher)),
    }
    hasher.finish()
}

fn are_equal(body: &Body, x: Op, y: Op) -> bool {
    let types = |op: Op| body.results(op).map(|result| body.type_of(result));
    body.kind(x) == body.kind(y)
        && (body.operands(x) == body.operands(y)
            || unordered(body, x).is_some_and(|pair| Some(pair) == unordered(body, y)))
        && types(x).eq(types(y))
        && body.attrs(x).len() == body.attrs(y).len()
        && body.attrs(x).iter().all(|entry| body.attrs(y).contains(entry))
        && (body.kind(x) != op::SpecConstantOperation || are_equal(body, essence(body, x), essence(body, y)))
}

/// Says whether any op has gone.
fn eliminate(body: &mut Body) -> bool {
    let is_candidate = |&op: &Op| body.block_of(op).is_some() && body.kind(op).is(Traits::PURE);
    let count = (0..body.op_count()).map(Op::from_index).filter(is_candidate).count();
    if count == 0 {
        return false;
    }
    let is_used = uses::used_values(body);
    let flow = ControlFlow::new(body);
    let tree = flow.dominators();
    let children = tree.children();
    let mut replacements = SideTable::sized(body.value_count(), None);
    // The latest op of each kind, and its segment. In a walk down the dominator tree, an op that does not
    // dominate this segment dominates no later one, and can be overwritten.
    let mut known: HashTable<(Op, Segment, u64)> = HashTable::with_capacity(count / 2);
    let (mut pending, mut changed) = (vec![Segment::ENTRY], false);
    while let Some(segment) = pending.pop() {
        pending.extend(children.successors(segment).iter().rev());
        let mut next = flow.first_op(segment);
        while let Some(op) = next {
            next = ControlFlow::next_op(body, op);
            if !effects::is_removable(body, op) {
                continue;
            }
            if body.results(op).all(|result| !is_used[result]) {
                erase(body, op);
                changed = true;
                continue;
            }
            body.operands_mut(essence(body, op))
                .iter_mut()
                .for_each(|operand| *operand = replacements[*operand].unwrap_or(*operand));
            let hash = hash_of(body, op);
            let is_same = |&(other, _, found): &(Op, Segment, u64)| found == hash && are_equal(body, op, other);
            let entry = known.entry(hash, is_same, |entry| entry.2).or_insert((op, segment, hash)).into_mut();
            let (earlier, home, _) = *entry;
            let is_available = home == segment
                || tree.dominates(home, segment)
                    && flow.is_visible(home, segment)
                    && !effects::is_convergent(body.kind(op));
            if earlier != op && is_available {
                body.results(op).zip(body.results(earlier)).for_each(|(old, new)| replacements[old] = Some(new));
                erase(body, op);
                changed = true;
            } else {
                *entry = (op, segment, hash);
            }
        }
    }
    if changed {
        body.map_operands(|operand| replacements[operand].unwrap_or(operand));
    }
    changed
}

fn erase(body: &mut Body, op: Op) {
    let inner: Vec<_> = body.regions(op).iter().flat_map(|&region| body.walk(region)).collect();
    inner.into_iter().chain([op]).for_each(|op| body.detach(op));
}
