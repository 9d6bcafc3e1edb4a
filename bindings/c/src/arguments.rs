//! C's pointers as references. A NULL where there must be an object is an error.

use spirula::{Error, ErrorKind};
use std::ffi::{CStr, c_char};

pub fn wrong(message: String) -> Error {
    Error::new(ErrorKind::Argument, message)
}

pub fn required<T>(argument: Option<T>, name: &str) -> Result<T, Error> {
    argument.ok_or_else(|| wrong(format!("`{name}` is NULL")))
}

/// The pointer must be NULL, or to a string that outlives the call.
pub unsafe fn c_string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller vouches for it.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// The same, for a string that must be UTF-8.
pub unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>, Error> {
    // SAFETY: the caller vouches for it.
    unsafe { c_string(text) }.map(CStr::to_str).transpose().map_err(|_| wrong(format!("`{name}` is not UTF-8")))
}

/// The pointer must be NULL, or to so many items that outlive the call.
pub unsafe fn slice<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T], Error> {
    if count == 0 {
        return Ok(&[]);
    }
    required((!start.is_null()).then_some(()), name)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}
