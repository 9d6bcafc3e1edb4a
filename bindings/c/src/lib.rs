//! The C library. `include/spirula.h` is made from this crate, comments included, and starts with the rules that hold
//! for every call.
//!
//! Each function checks its pointers with [`arguments`], and does its work inside [`errors::guarded`], which turns an
//! error or a panic into a `SpirulaError`.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the top of the header states the rules once")]

mod arguments;
mod errors;
mod module;
mod results;

use std::ffi::c_char;

/// The library's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn spirula_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Limits the threads that spirula itself uses in this process; 0 is one per core. Call it before any other work.
/// Only large modules use threads at all.
#[unsafe(no_mangle)]
pub extern "C" fn spirula_set_threads(count: usize) {
    _ = std::panic::catch_unwind(|| spirula::set_threads(count));
}
