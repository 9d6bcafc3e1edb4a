//! Writes a `spirv.module` as a SPIR-V binary.
//!
//! It expects IR that has been verified, and refuses what verifies but has no binary form. Types,
//! constants and module-level ops are written when they are first needed, so their order in the text does not matter.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

mod anchors;
mod annotations;
mod constants;
mod function;
mod globals;
mod instruction;
mod numbers;
mod sections;
mod tables;
mod types;
mod writer;

use spirula_ir::{Body, Context, Diagnostic, Map, Op, Origin};
use writer::Writer;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Write `OpName` and `OpMemberName`.
    pub symbol_names: bool,
    /// Write an `OpLine` for each op that has a location.
    pub debug_info: bool,
    /// Do as MLIR's serializer does: write made-up names too, leave out a function's unreachable blocks, and
    /// give `Block` to the struct behind any buffer pointer.
    pub mlir_compatible: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { symbol_names: true, debug_info: true, mlir_compatible: false }
    }
}

/// The message for a name or another string that text can have, and a binary cannot.
pub const NUL_IN_STRING: &str = "a string in a binary cannot hold a NUL byte";

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// The words of the binary for `module`, a `spirv.module` op of `parent`.
pub fn encode(context: &Context, parent: &Body, module: Op, options: &Options) -> Result<Vec<u32>> {
    encode_each_if(context, parent, module, options, &|_| true)
}

/// The same, for a module whose functions may not be verified yet. It asks before it writes each, and stops at a no.
pub fn encode_each_if(
    context: &Context,
    parent: &Body,
    module: Op,
    options: &Options,
    verifies: &dyn Fn(Op) -> bool,
) -> Result<Vec<u32>> {
    write(context, parent, module, options, verifies, false)?.finish()
}

fn write<'a>(
    context: &'a Context,
    parent: &'a Body,
    module: Op,
    options: &Options,
    verifies: &dyn Fn(Op) -> bool,
    is_traced: bool,
) -> Result<Writer<'a>> {
    let run = |late_labels| -> Result<Writer<'a>> {
        let mut writer = Writer::new(context, parent, module, *options)?;
        writer.origins = is_traced.then(Origins::default);
        writer.anchors.late_labels = late_labels;
        writer.write_module(verifies)?;
        Ok(writer)
    };
    let first = run(Map::default())?;
    if first.anchors.late_labels.is_empty() { Ok(first) } else { run(first.anchors.late_labels) }
}

/// By an instruction's opcode and the words after its first, the origin of the first op that needed it.
pub type Origins = Map<(u16, Box<[u32]>), Origin>;

/// Where the instructions that [`encode`] gives come from, so that an error in them can point at the input.
pub fn origins(context: &Context, parent: &Body, module: Op, options: &Options) -> Result<Origins> {
    Ok(write(context, parent, module, options, &|_| true, true)?.origins.unwrap_or_default())
}
