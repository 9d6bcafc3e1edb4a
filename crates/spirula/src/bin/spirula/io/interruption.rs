//! Cleaning up when a signal stops the program: Ctrl-C, a time limit, or a terminal that is closed.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::ffi::c_int;

/// A signal that `nohup` or a shell has turned off must stay so.
#[allow(unsafe_code, reason = "only the C library can tell")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. Without a new action, the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on, such a signal first calls `clean_up` on another thread. The program then dies of the signal as it
/// would have, while it still holds what `clean_up` gave.
pub fn before_stopping<Guard: 'static>(clean_up: fn() -> Guard) -> std::io::Result<()> {
    let mut signals = Signals::new::<_, c_int>([])?;
    let handle = signals.handle();
    std::thread::Builder::new().stack_size(1 << 16).spawn(move || {
        for signal in signals.forever() {
            let _guard = clean_up();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    let mut wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    wanted.try_for_each(|signal| handle.add_signal(signal))
}
