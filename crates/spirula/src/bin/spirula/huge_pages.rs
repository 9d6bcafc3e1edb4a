//! Huge pages for large inputs, where page faults would take up to a third of the time.
//!
//! glibc's allocator asks for them only if its environment says so at start-up. Allocators that always ask cost
//! small inputs more time, and large ones half as much memory again.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

const VARIABLE: &str = "GLIBC_TUNABLES";
const SETTINGS: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000";
/// From this size of input on, the gain is larger than the cost of a second start.
const LARGE_BYTES: u64 = 1 << 20;

/// Starts the program anew if an argument names a large file. It returns if there is no need, or no way.
pub fn restart_if_worthwhile(words: &[OsString]) {
    let [name, arguments @ ..] = words else { return };
    let is_large = |word| std::fs::metadata(word).is_ok_and(|file| file.len() >= LARGE_BYTES);
    let inputs = arguments.iter().zip(words).filter(|(_, before)| *before != "-o");
    if std::env::var_os(VARIABLE).is_none()
        && inputs.map(|(word, _)| word).any(is_large)
        && let Ok(program) = std::env::current_exe()
    {
        _ = Command::new(program).arg0(name).args(arguments).env(VARIABLE, SETTINGS).exec();
    }
}
