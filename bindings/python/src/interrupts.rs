//! Letting Ctrl-C stop a run.
//!
//! Python only notes a signal when it arrives. Its handler runs later, when the main thread asks while it holds the GIL.
//! So the thread that has called asks now and then, and an exception from a handler ends the run.

use pyo3::prelude::*;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// Taking the GIL may mean waiting 5 ms for another thread, so it must be rare.
const PAUSE: Duration = Duration::from_millis(50);

pub struct Interrupts {
    caller: ThreadId,
    last_asked: Mutex<Instant>,
    raised: OnceLock<PyErr>,
}

impl Interrupts {
    pub fn new() -> Self {
        Self { caller: thread::current().id(), last_asked: Mutex::new(Instant::now()), raised: OnceLock::new() }
    }

    /// Any thread may ask this.
    pub fn must_stop(&self) -> bool {
        if self.raised.get().is_none() && thread::current().id() == self.caller {
            let mut last_asked = self.last_asked.lock().unwrap_or_else(PoisonError::into_inner);
            if last_asked.elapsed() >= PAUSE {
                // There is nothing to attach to while the interpreter shuts down.
                if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                    _ = self.raised.set(raised);
                }
                *last_asked = Instant::now();
            }
        }
        self.raised.get().is_some()
    }

    /// Does a job on another thread, and keeps asking on this one. It is for jobs that might not ask here themselves.
    pub fn watch<T: Send>(&self, job: impl FnOnce() -> T + Send) -> std::io::Result<T> {
        // Nothing is sent: the channel closes when the job ends.
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job()
            })?;
            while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                self.must_stop();
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Fails with what a signal's handler has raised.
    pub fn finish(self) -> PyResult<()> {
        self.raised.into_inner().map_or(Ok(()), Err)
    }
}
