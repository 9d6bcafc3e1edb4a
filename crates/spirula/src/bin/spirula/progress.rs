//! A progress bar on standard error, if that is a terminal. It is erased when it is dropped.
//!
//! The crates for this estimate the time that is left with the C math library, and loading that would slow every start.

use std::io::{IsTerminal, Write, stderr};
use std::sync::{Mutex, PoisonError};

const WIDTH: u64 = 30;

#[derive(Default)]
pub struct Progress {
    /// The percentage that is on the screen.
    shown: Mutex<Option<u64>>,
}

impl Progress {
    /// Threads may report out of order, so the bar only grows.
    pub fn show(&self, done: u64, total: u64) {
        let percent = (u128::from(done.min(total)) * 100 / u128::from(total.max(1))) as u64;
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if *shown < Some(percent) && stderr().is_terminal() {
            let (bar, width) = ("=".repeat((percent * WIDTH / 100) as usize), WIDTH as usize);
            _ = stderr().write_all(format!("\r[{bar:width$}] {percent:3}%\r").as_bytes());
            *shown = Some(percent);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown.get_mut().is_ok_and(|shown| shown.is_some()) {
            _ = stderr().write_all(format!("\r{:1$}\r", "", WIDTH as usize + "[] 100%".len()).as_bytes());
        }
    }
}
