//! Work that follows the verifier through a large module, function by function.
//!
//! Writing a binary takes one core, and must not see a function that has not been verified. So the other cores verify the
//! functions in their order while it writes. Whenever it catches up with them, it verifies the next few itself.

use spirula_ir::Op;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// It is called once all of a `spirv.module` but its functions has passed, and is given a way to ask whether a function
/// passes. It may read the attributes of the others, and must rely on nothing else in them.
pub type Follower<'a> = &'a (dyn Fn(&dyn Fn(Op) -> bool) + Sync);

/// How many functions a thread takes at a time.
const BATCH: usize = 8;

/// Whether all `functions` pass, found while the follower runs. They are ops of a body that has `op_count`.
pub(crate) fn all_pass(
    functions: &[Op],
    op_count: usize,
    passes: impl Fn(Op) -> bool + Sync,
    follower: Follower<'_>,
) -> bool {
    // The IR does not change, so these tell the threads nothing but their own values, and need no ordering.
    let (next, passed) = (AtomicUsize::new(0), Vec::from_iter((0..op_count).map(|_| AtomicBool::new(false))));
    let has_passed = |function: Op| passed[function.index()].load(Ordering::Relaxed);
    let check = |function: Op| {
        let is_valid = passes(function);
        passed[function.index()].store(is_valid, Ordering::Relaxed);
        is_valid
    };
    let check_next_batch = || {
        let rest = functions.get(next.fetch_add(BATCH, Ordering::Relaxed)..).unwrap_or_default();
        !rest.is_empty() && rest.iter().take(BATCH).all(|&function| check(function))
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| while check_next_batch() {});
        }
        follower(&|function| {
            while !has_passed(function) && check_next_batch() {}
            // Another thread may be at it. Doing the same takes no longer than waiting, and cannot block.
            has_passed(function) || check(function)
        });
        while check_next_batch() {}
    });
    functions.iter().all(|&function| has_passed(function))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_follower_is_told_yes_only_of_what_has_passed() {
        let functions: Vec<Op> = (0..100).map(Op::from_index).collect();
        for faulty in [0, 7, 8, 50, 99, 100] {
            let checked = Vec::from_iter(functions.iter().map(|_| AtomicBool::new(false)));
            let passes = |function: Op| {
                checked[function.index()].store(true, Ordering::SeqCst);
                function.index() != faulty
            };
            let follower = |verifies: &dyn Fn(Op) -> bool| {
                for &function in &functions {
                    assert_eq!(verifies(function), function.index() != faulty);
                    assert!(checked[function.index()].load(Ordering::SeqCst));
                }
            };
            assert_eq!(all_pass(&functions, 100, passes, &follower), faulty == 100);
            assert_eq!(all_pass(&functions, 100, passes, &|_| ()), faulty == 100);
        }
    }
}
