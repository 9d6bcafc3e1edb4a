//! What the threads of a dispatch have in common, and when they must stop.

use crate::request::Interrupt;
use crate::{Result, failure};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub const TOO_MANY_ROUNDS: &str = "the kernel was stopped in a loop that does not seem to end";

pub struct Shared<'a> {
    pub atomics: Mutex<()>,
    /// One of them has failed.
    pub is_stopped: AtomicBool,
    pub timeout: Option<(Instant, Duration)>,
    pub interrupt: Option<Interrupt<'a>>,
    pub is_interrupted: AtomicBool,
    /// How often a thread may go around loops.
    pub most_rounds: Option<u32>,
}

impl Shared<'_> {
    pub fn may_go_on(&self) -> Result<()> {
        if self.is_interrupted.load(Ordering::Relaxed) || self.interrupt.is_some_and(|must_stop| must_stop()) {
            self.is_interrupted.store(true, Ordering::Relaxed);
            return Err(failure("the kernel was interrupted"));
        }
        match self.timeout {
            Some((start, limit)) if start.elapsed() > limit => {
                Err(failure(format!("the time ran out: the kernel was stopped after {} s", limit.as_secs_f64())))
            }
            _ if self.is_stopped.load(Ordering::Relaxed) => Err(failure("")),
            _ => Ok(()),
        }
    }
}
