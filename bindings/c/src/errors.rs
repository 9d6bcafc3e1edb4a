//! Errors and panics as a list that C can read.

use spirula::{Error, ErrorKind, Input, Position};
use std::any::Any;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null, null_mut};

/// The step that failed. Later releases may add more.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpirulaErrorKind {
    /// A fault of spirula itself. Please report it.
    Internal,
    /// An argument is wrong, such as a NULL or an unknown target.
    Argument,
    /// The text cannot be parsed.
    Syntax,
    /// The binary is cut short or malformed.
    Malformed,
    /// The module breaks a rule.
    Invalid,
    /// No binary can hold the module.
    Unencodable,
    /// A pass does not exist or fails, or a kernel cannot be compiled.
    Pass,
    /// The modules cannot be linked.
    Link,
    /// The input or the result is past one of spirula's limits.
    Limit,
}

/// What went wrong, and where. Only the library makes one, and you only read it. Later releases may add fields.
#[repr(C)]
pub struct SpirulaError {
    /// The step that failed.
    pub kind: SpirulaErrorKind,
    /// What is wrong, without the place.
    pub message: *const c_char,
    /// All of it for a reader, with the line quoted. It ends with a newline.
    pub text: *const c_char,
    /// The name of the input, or NULL if the error is in none.
    pub file: *const c_char,
    /// In a text, from 1. Else 0.
    pub line: usize,
    /// In a text, in bytes from 1. Else 0.
    pub column: usize,
    /// In a binary, the offset of the instruction in words. Else 0.
    pub word: usize,
    /// The next error of the same call, or NULL.
    pub next: *const SpirulaError,
}

/// Errors, and the input that they are in.
pub struct Failure(pub Option<Input>, pub Vec<Error>);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::within(None, error)
    }
}

impl Failure {
    pub fn within(input: Option<&Input>, error: Error) -> Self {
        Self(input.cloned(), error.all().cloned().collect())
    }
}

fn owned(text: &str) -> *const c_char {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default().into_raw()
}

fn kind_of(error: &Error) -> SpirulaErrorKind {
    match error.kind() {
        ErrorKind::Argument => SpirulaErrorKind::Argument,
        ErrorKind::Syntax => SpirulaErrorKind::Syntax,
        ErrorKind::Malformed => SpirulaErrorKind::Malformed,
        ErrorKind::Invalid => SpirulaErrorKind::Invalid,
        ErrorKind::Unencodable => SpirulaErrorKind::Unencodable,
        ErrorKind::Pass => SpirulaErrorKind::Pass,
        ErrorKind::Link => SpirulaErrorKind::Link,
        ErrorKind::Limit => SpirulaErrorKind::Limit,
        _ => SpirulaErrorKind::Internal,
    }
}

fn node(kind: SpirulaErrorKind, input: Option<&Input>, error: &Error, next: *mut SpirulaError) -> *mut SpirulaError {
    let (line, column, word) = match error.position() {
        Some(Position::Text { line, column }) => (line, column, 0),
        Some(Position::Binary { word }) => (0, 0, word),
        _ => (0, 0, 0),
    };
    let text = match input {
        Some(input) if error.position().is_some() => input.render(error),
        _ => format!("error: {error}\n"),
    };
    let (message, text, file) = (owned(error.message()), owned(&text), input.map_or(null(), |it| owned(it.name())));
    Box::into_raw(Box::new(SpirulaError { kind, message, text, file, line, column, word, next }))
}

fn after_panic(payload: Box<dyn Any + Send>) -> *mut SpirulaError {
    let why = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    let error = Error::new(ErrorKind::Run, format!("internal error: {}", why.unwrap_or("a panic")));
    node(SpirulaErrorKind::Internal, None, &error, null_mut())
}

/// Does the work of a call, and gives NULL or its errors. No panic gets past it.
pub fn guarded(job: impl FnOnce() -> Result<(), Failure>) -> *mut SpirulaError {
    let listed = || match job() {
        Ok(()) => null_mut(),
        Err(Failure(input, errors)) => {
            errors.iter().rfold(null_mut(), |next, error| node(kind_of(error), input.as_ref(), error, next))
        }
    };
    // A job changes only what it has made itself, so a panic leaves nothing half changed.
    catch_unwind(AssertUnwindSafe(listed)).unwrap_or_else(after_panic)
}

/// Frees an error that a call has returned, with its strings and all errors after it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_error_free(mut error: *mut SpirulaError) {
    while !error.is_null() {
        // SAFETY: `node` has made the error and its strings in these ways, and the caller frees them only once.
        unsafe {
            let SpirulaError { message, text, file, next, .. } = *Box::from_raw(error);
            for string in [message, text, file].into_iter().filter(|string| !string.is_null()) {
                drop(CString::from_raw(string.cast_mut()));
            }
            error = next.cast_mut();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = guarded(|| panic!("zero\0byte"));
        // SAFETY: it is a live error, which is freed once.
        unsafe {
            assert_eq!((*error).kind, SpirulaErrorKind::Internal);
            assert_eq!(CStr::from_ptr((*error).message), c"internal error: zero\\00byte");
            spirula_error_free(error);
        }
    }
}
