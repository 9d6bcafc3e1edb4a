//! Recursion whose depth the input decides.

use std::cell::Cell;

/// One step of a recursion must fit in this much.
const MARGIN: usize = 128 << 10;
const SEGMENT: usize = 2 << 20;
/// A program's main thread has a stack of 1 MB or more, so this much of it needs no asking.
const SURE_ON_MAIN_THREAD: usize = 256 << 10;

/// Whether the stack is near where it was at the first step. Asking where the main thread's ends makes the C library
/// parse the process's memory map, and most modules never go deep enough to need that.
#[inline]
fn is_surely_shallow() -> bool {
    thread_local! {
        /// The address of the first step, or 1 on a thread whose stack may be of any size.
        static FIRST_STEP: Cell<usize> = const { Cell::new(0) };
    }
    #[cold]
    fn note_first_step(here: usize) {
        FIRST_STEP.set(if std::thread::current().name() == Some("main") { here } else { 1 });
    }
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    let here = marker.as_ptr().addr();
    if FIRST_STEP.get() == 0 {
        note_first_step(here);
    }
    here.abs_diff(FIRST_STEP.get()) < SURE_ON_MAIN_THREAD
}

/// Runs one step, on a new stack segment if this one runs low.
#[inline]
pub fn grow_stack<T>(step: impl FnOnce() -> T) -> T {
    match is_surely_shallow() || stacker::remaining_stack().is_some_and(|left| left >= MARGIN) {
        true => step(),
        false => stacker::grow(SEGMENT, step),
    }
}
