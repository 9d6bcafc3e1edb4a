//! Deletes unfinished files when a signal stops the program: Ctrl-C, a time limit, or a terminal that is closed.
//!
//! The handler does that itself, since starting a thread for it would take a tenth of a small shader's time. It cannot
//! wait for the list of files, so if another part of the program holds that, the holder deletes them when it lets go.

#![allow(unsafe_code, reason = "signals are a C interface")]

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::ffi::{CString, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering, fence};
use std::sync::{Mutex, Once, PoisonError};

static UNFINISHED: Mutex<Vec<CString>> = Mutex::new(Vec::new());
/// The signal that has come, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// A signal that `nohup` or a shell has turned off must stay so.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. Without a new action, the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

/// If a signal has come, deletes the files and dies of it, with the list in hand so that no other file is begun.
fn stop_if_asked() {
    // Of a handler and a holder that race, at least one sees what the other has done.
    fence(Ordering::SeqCst);
    let signal = SIGNAL.load(Ordering::SeqCst);
    if signal != 0
        && let Ok(paths) = UNFINISHED.try_lock()
    {
        // SAFETY: each is a C string.
        paths.iter().for_each(|path| _ = unsafe { libc::unlink(path.as_ptr()) });
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

fn with_list<T>(work: impl FnOnce(&mut Vec<CString>) -> T) -> T {
    let outcome = work(&mut UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner));
    stop_if_asked();
    outcome
}

/// Makes a file that a signal will delete, until it is given to [`forget`]. No signal can come between the two steps.
pub fn create_listed(path: &Path) -> std::io::Result<std::fs::File> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            let handler = move || {
                SIGNAL.store(signal, Ordering::SeqCst);
                stop_if_asked();
            };
            // SAFETY: the handler neither allocates nor waits. Trying a lock is one atomic operation, and `unlink` and
            // the default action may be called from a handler.
            _ = unsafe { signal_hook::low_level::register(signal, handler) };
        }
    });
    let name = CString::new(path.as_os_str().as_bytes())?;
    with_list(|paths| std::fs::File::create_new(path).inspect(|_| paths.push(name)))
}

pub fn forget(path: &Path) {
    with_list(|paths| paths.retain(|listed| listed.as_bytes() != path.as_os_str().as_bytes()));
}
