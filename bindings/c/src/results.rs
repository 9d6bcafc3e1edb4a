//! The texts and binaries that calls give, and how a result reaches the caller.

use crate::arguments::required;
use crate::errors::{Failure, SpirulaError, guarded};
use std::ffi::c_char;
use std::mem::take;
use std::ptr::slice_from_raw_parts_mut;

/// A string that the library has made.
#[repr(C)]
#[derive(Default)]
pub struct SpirulaText {
    /// It ends with a zero byte.
    pub data: *mut c_char,
    /// In bytes, without that zero.
    pub size: usize,
}

/// A SPIR-V binary that the library has made, aligned as Vulkan needs it.
#[repr(C)]
#[derive(Default)]
pub struct SpirulaBinary {
    /// In the machine's order of bytes.
    pub words: *mut u32,
    /// The size in bytes is four times this.
    pub word_count: usize,
}

impl From<String> for SpirulaText {
    fn from(text: String) -> Self {
        Self { size: text.len(), data: Box::into_raw((text + "\0").into_bytes().into_boxed_slice()).cast() }
    }
}

impl From<Vec<u32>> for SpirulaBinary {
    fn from(words: Vec<u32>) -> Self {
        Self { word_count: words.len(), words: Box::into_raw(words.into_boxed_slice()).cast() }
    }
}

/// Does a job, and leaves its result in `out`, or else zeros. `out` must be NULL or have room for a result.
pub unsafe fn deliver<T: Default>(out: *mut T, job: impl FnOnce() -> Result<T, Failure>) -> *mut SpirulaError {
    guarded(|| {
        // SAFETY: the caller vouches for the room, which need not be initialized.
        let out = required(unsafe { out.cast::<std::mem::MaybeUninit<T>>().as_mut() }, "out")?.write(T::default());
        *out = job()?;
        Ok(())
    })
}

/// Frees the data of a text, and zeroes the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_text_free(text: Option<&mut SpirulaText>) {
    if let Some(SpirulaText { data, size }) = text.map(take).filter(|text| !text.data.is_null()) {
        // SAFETY: `from` has made it from a box of this length.
        drop(unsafe { Box::from_raw(slice_from_raw_parts_mut(data.cast::<u8>(), size + 1)) });
    }
}

/// Frees the words of a binary, and zeroes the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_binary_free(binary: Option<&mut SpirulaBinary>) {
    if let Some(SpirulaBinary { words, word_count }) = binary.map(take).filter(|binary| !binary.words.is_null()) {
        // SAFETY: `from` has made it from a box of this length.
        drop(unsafe { Box::from_raw(slice_from_raw_parts_mut(words, word_count)) });
    }
}
