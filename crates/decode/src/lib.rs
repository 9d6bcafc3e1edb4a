//! Reads a SPIR-V binary into the IR.
//!
//! It checks only what it needs in order to read, so a module that is well formed but not valid still
//! opens. One pass indexes the words, one builds everything at module scope, and then the functions are
//! read independently, on all cores if the module is large.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

pub mod annotations;
mod constants;
mod function;
mod globals;
pub mod index;
mod instruction;
pub mod notes;
mod reader;
mod symbols;
mod types;

use spirula_ir::grammar::words::{MAGIC, is_binary};
use spirula_ir::{Context, Diagnostic, Module, NewOp, Origin, limits, op};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Give what MLIR's deserializer gives: made-up names hold ids, look-alike types merge, and debug
    /// information that MLIR cannot read is left out.
    pub mlir_compatible: bool,
    /// Keep names, source lines and debug instructions.
    pub debug_info: bool,
    /// Raise selections and loops to regions. Without it, as in MLIR, merge instructions are left out.
    pub structurize: bool,
    /// Give a function one op for each constant and global that it uses, and not one for each use.
    pub share_constants: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { mlir_compatible: false, debug_info: true, structurize: true, share_constants: false }
    }
}

impl Options {
    /// Whether to keep the debug information that only spirula's extensions can hold.
    fn all_debug_info(&self) -> bool {
        self.debug_info && !self.mlir_compatible
    }
}

/// Why a binary cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub word_offset: usize,
    /// The instruction there, without `Op`.
    pub instruction: Option<&'static str>,
    pub message: String,
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.instruction {
            Some(name) => write!(out, "word {} (Op{name}): {}", self.word_offset, self.message),
            None => write!(out, "word {}: {}", self.word_offset, self.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let instruction = error.instruction.map(|name| format!("Op{name}: ")).unwrap_or_default();
        *Self::new(Origin::at(error.word_offset), instruction + &error.message)
    }
}

type Result<T> = std::result::Result<T, Box<Error>>;

#[cold]
fn error_at(word_offset: usize, message: impl Into<String>) -> Box<Error> {
    Box::new(Error { word_offset, instruction: None, message: message.into() })
}

/// The words of a binary in either byte order, borrowed if they can be.
pub fn words(bytes: &[u8]) -> Result<Cow<'_, [u32]>> {
    if !is_binary(bytes) {
        return Err(error_at(0, "this is not a SPIR-V binary: it does not start with the magic number"));
    }
    if bytes.len() > limits::INPUT_BYTES {
        return Err(error_at(0, format!("the input exceeds the limit of {} bytes", limits::INPUT_BYTES)));
    }
    let (whole, rest) = bytes.as_chunks::<4>();
    if !rest.is_empty() {
        return Err(error_at(whole.len(), "the binary is cut short in the middle of a word"));
    }
    let is_swapped = whole[0] != MAGIC.to_ne_bytes();
    Ok(match bytemuck::try_cast_slice(bytes) {
        Ok(words) if !is_swapped => Cow::Borrowed(words),
        _ => whole
            .iter()
            .map(|&word| u32::from_ne_bytes(word))
            .map(|word| if is_swapped { word.swap_bytes() } else { word })
            .collect(),
    })
}

fn read(bytes: &[u8], options: Options) -> Result<Module> {
    let words = words(bytes)?;
    let index = index::Index::new(&words)?;
    let context = Context::new();
    let (attrs, body) = globals::read_module(&context, &index, options)?;
    Ok(Module::new(context, NewOp::new(op::Module).attrs(&attrs).at(Origin::at(0)), body))
}

/// The byte offset of a second header, which explains an error better than whatever it led to.
fn second_header(bytes: &[u8]) -> Option<usize> {
    let (magic, rest) = bytes.split_at_checked(4).filter(|_| is_binary(bytes))?;
    let is_version = |word: &[u8]| matches!(word, [0, 0..=6, 1, 0] | [0, 1, 0..=6, 0]);
    memchr::memmem::find_iter(rest, magic).find(|&at| rest.get(at + 4..at + 8).is_some_and(is_version)).map(|at| at + 4)
}

/// Reads a binary. The result's root is a `spirv.module`, and each op's origin is a word offset.
pub fn decode(bytes: &[u8], options: &Options) -> std::result::Result<Module, Error> {
    read(bytes, *options).map_err(|error| match second_header(bytes) {
        Some(at) => *error_at(at / 4, "several binaries are joined in this file; a second one starts here"),
        None => *error,
    })
}
