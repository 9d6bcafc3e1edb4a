//! How the `spirula` executable starts. All that it does is in [`program`], which the Python package has too.

// Rust's own start parses the process's memory map and sets up a second stack, only to name a stack overflow. That takes a
// twentieth of a small shader's time, and all deep recursion here moves to a new stack before it could overflow.
#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

#[path = "program.rs"]
mod program;

use program::*;

fn start() -> u8 {
    spirula::note_start_of_main();
    run(std::env::args_os().collect())
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    start().into()
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "the C library calls this")]
mod with_glibc {
    use std::fs::File;
    use std::os::fd::AsRawFd;

    // A panic ends the program, so only a backtrace needs the unwinder. Linking it in saves loading a library at each start.
    #[cfg(panic = "abort")]
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
    unsafe extern "C" {}

    /// Does the rest of what Rust's start does. glibc gives `std` the arguments by itself.
    // SAFETY: with `no_main`, nothing else has this name.
    #[unsafe(no_mangle)]
    extern "C" fn main(_: libc::c_int, _: *const *const libc::c_char) -> libc::c_int {
        // A standard stream that is closed would give its number to the next file, and messages would go into that.
        while let Ok(nowhere) = File::options().read(true).write(true).open("/dev/null")
            && nowhere.as_raw_fd() <= libc::STDERR_FILENO
        {
            std::mem::forget(nowhere);
        }
        // SAFETY: ignoring a signal installs no code. A write to a closed pipe now fails instead of ending the program.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        std::process::exit(super::start().into())
    }
}
