//! The kernel that a module has run last, ready to run again.

use crate::{Error, ErrorKind, Module};
use spirula_exec::{Lowered, Request};
use std::sync::{Arc, Mutex, PoisonError};

/// Lowering cuts a module down to the entry point, so it works on a copy, to which errors and findings then refer.
type Kernel = Arc<(Module, Lowered)>;

#[derive(Default)]
pub struct LastKernel(Mutex<Option<Kernel>>);

impl LastKernel {
    /// The kernel that is kept, if it suits the request. Else a new one takes its place.
    pub fn for_request(&self, module: &Module, request: &Request<'_>) -> Result<Kernel, Error> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = kept().clone().filter(|kernel| kernel.1.suits(request)) {
            return Ok(kernel);
        }
        let mut copy = module.clone();
        let lowered = Lowered::new(copy.ir_mut(), request).map_err(|fault| copy.error(ErrorKind::Run, *fault))?;
        Ok(kept().insert(Arc::new((copy, lowered))).clone())
    }
}
