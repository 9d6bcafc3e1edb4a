//! `spirula._native`, the compiled part of the Python package.
//!
//! What users call is the Python in the folder `spirula`. It turns their arguments into strings, numbers and flat arrays
//! of bytes. This crate hands those to the library's public API, and releases the GIL while that works.
//! `spirula/_native.pyi` declares what is here.

#![cfg(feature = "extension")]

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter: build with `--profile library`");

mod errors;
mod graph;
mod interrupts;
mod kernel;
mod module;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use crate::errors::raise;
    use pyo3::prelude::*;
    use std::ffi::OsString;
    use std::io::Write;
    use std::process::ExitCode;

    #[pymodule_export]
    use crate::graph::TensorType;
    #[pymodule_export]
    use crate::module::Module;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn passes() -> Vec<(&'static str, &'static str)> {
        spirula::Passes::available().map(|pass| (pass.name, pass.summary)).collect()
    }

    #[pyfunction]
    fn devices(py: Python<'_>) -> PyResult<Vec<String>> {
        let devices = py.detach(spirula::run::devices).map_err(|error| raise(None, &error))?;
        Ok(devices.into_iter().map(|device| device.name).collect())
    }

    #[pyfunction]
    fn set_threads(count: usize) {
        spirula::set_threads(count);
    }

    #[pyfunction]
    fn run_program(py: Python<'_>, words: Vec<OsString>) -> u8 {
        let code = py.detach(|| spirula::run_program(words));
        // An executable would do this as it exits.
        _ = std::io::stdout().flush();
        (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(1)
    }
}
