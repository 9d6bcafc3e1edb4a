//! Getting the allocator ready for a large input.
//!
//! A large module fills tens of megabytes, and taking those from the kernel 4 KB at a time costs a tenth of the run or more. So
//! glibc is told to keep what it has been given, and the kernel that the heap may have huge pages. Both are only advice.
//! An allocator that always works so costs a small shader a quarter more time, and a large one up to twice the memory.

#![allow(unsafe_code, reason = "these settings are only in the C library")]

/// The other threads have heaps of their own, which repay a huge page only if each has about this much of the module.
const SHARE_BYTES: usize = 3 << 19;
/// The most that glibc agrees to take from a heap, rather than map apart.
const LARGEST_BLOCK: i32 = 32 << 20;

/// Grows this thread's heap without touching it, and advises huge pages for the new part.
fn grow() {
    // A multiple of every size of page.
    const ALIGNMENT: usize = 1 << 16;
    const SIZE: usize = LARGEST_BLOCK as usize - (2 << 20);
    let mut blocks = [(); 2].map(|()| Vec::<u8>::new());
    for block in &mut blocks {
        if block.try_reserve_exact(SIZE).is_ok() {
            let start = block.as_mut_ptr().map_addr(|address| address.next_multiple_of(ALIGNMENT));
            // SAFETY: the range is within the block's capacity, and this advice changes no content.
            unsafe { libc::madvise(start.cast(), SIZE - ALIGNMENT, libc::MADV_HUGEPAGE) };
        }
    }
}

/// For the one large input of a run, before any other thread is at work.
pub fn expect_input(input: &spirula::Input) {
    // SAFETY: both are documented settings with values in their range, and no other thread is allocating.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * LARGEST_BLOCK);
    }
    grow();
    let module_bytes = input.bytes().len().saturating_mul(if input.is_binary() { 8 } else { 2 });
    if spirula::thread_count() > 1 && module_bytes / spirula::thread_count() >= SHARE_BYTES {
        let main = std::thread::current().id();
        rayon::spawn_broadcast(move |_| _ = (std::thread::current().id() != main).then(grow));
    }
}
