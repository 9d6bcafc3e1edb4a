//! Recursion whose depth the input decides.

use std::cell::Cell;

/// One step of a recursion must fit in this much.
const MARGIN: usize = 128 << 10;
const SEGMENT: usize = 2 << 20;
/// A program's main thread has a stack of 1 MB or more, so this much of it needs no asking.
const SURE_ON_MAIN_THREAD: usize = 256 << 10;

thread_local! {
    /// Where the stack starts, or 0 on a thread whose stack may be of any size.
    static START: Cell<usize> = const { Cell::new(0) };
}

#[inline(always)]
fn here() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

/// For the start of a program's `main`. Asking where that thread's stack ends makes the C library parse the process's
/// memory map, and most modules never go deep enough to need that.
pub fn note_start_of_main() {
    START.set(here());
}

/// Runs one step, on a new stack segment if this one runs low.
#[inline]
pub fn grow_stack<T>(step: impl FnOnce() -> T) -> T {
    let is_shallow = here().abs_diff(START.get()) < SURE_ON_MAIN_THREAD;
    if is_shallow || stacker::remaining_stack().is_some_and(|left| left >= MARGIN) {
        step()
    } else {
        stacker::grow(SEGMENT, step)
    }
}
