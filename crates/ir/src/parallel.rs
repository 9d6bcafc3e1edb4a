//! When to use threads. Starting them costs more than a small module takes in all.

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The number of ops, or of instructions, from which spreading functions over threads pays.
const WORTHWHILE_OPS: usize = 20_000;

/// Roughly how much text an op takes.
const BYTES_PER_OP: usize = 50;

/// 0 for as many as there are cores.
static THREADS: AtomicUsize = AtomicUsize::new(0);

/// Limits the threads that spirula uses, for the whole process. Call it before any work.
pub fn set_threads(count: usize) {
    THREADS.store(count, Ordering::Relaxed);
    if count > 1 {
        // This fails only if the embedding program has set up the pool, whose size then holds.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(count).build_global();
    }
}

/// How many threads to use, without starting any.
pub fn thread_count() -> usize {
    // Counting the cores reads several files, which takes longer than a small kernel runs.
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    match THREADS.load(Ordering::Relaxed) {
        0 => *CORES,
        count => count,
    }
}

/// About how many ops a text of this length has.
pub fn ops_in_text(bytes: usize) -> usize {
    bytes / BYTES_PER_OP
}

/// The items for all threads, in batches so small that a slow core does not keep the others waiting at the end.
pub fn in_batches<Items: IntoParallelIterator<Iter: IndexedParallelIterator>>(
    items: Items,
) -> impl IndexedParallelIterator<Item = Items::Item> {
    const BATCHES_PER_THREAD: usize = 32;
    let items = items.into_par_iter();
    let length = items.len().div_ceil(BATCHES_PER_THREAD * rayon::current_num_threads());
    items.with_min_len(length.div_ceil(2)).with_max_len(length)
}

/// Whether to spread work on about this many ops over rayon's threads.
pub fn is_worthwhile(ops: usize) -> bool {
    ops >= WORTHWHILE_OPS && THREADS.load(Ordering::Relaxed) != 1 && rayon::current_num_threads() > 1
}
