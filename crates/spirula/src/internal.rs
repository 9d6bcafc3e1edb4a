//! What only the drop-in flags of `spirula opt` and `spirula translate` need: MLIR's ways, where they lose information
//! or serve its test suites. It is no part of the API, and may change in any release.

use crate::source::Source;
use crate::{DecodeOptions, EncodeOptions, Error, Input, Module, ParseOptions, PrintOptions};
use spirula_ir::{NewOp, builtin};

/// Reads one part of a split input. With `locate`, an op without a `loc(...)` is given its place in the input.
pub fn parse_part(
    input: &Input,
    part: std::ops::Range<usize>,
    options: &ParseOptions,
    locate: bool,
) -> Result<Module, Error> {
    let options = ParseOptions { as_mlir: true, ..*options };
    crate::text::parse(input.bytes(), part, &options, locate.then(|| input.name()), Source::Input(input.clone()))
}

/// Puts a `builtin.module` around a module, as `mlir-opt` does.
pub fn wrapped(Module { ir, source, .. }: Module) -> Module {
    Module::new(spirula_ir::Module::new(ir.context, NewOp::new(builtin::Module), ir.top), source)
}

/// Prints as MLIR does under `--mlir-print-op-generic`, `--mlir-print-debuginfo` and `--mlir-print-local-scope`.
pub fn mlir_printing(generic: bool, locations: bool, local_scope: bool) -> PrintOptions {
    PrintOptions { generic, locations, as_mlir: true, local_scope, ..Default::default() }
}

/// Reads a binary as MLIR's deserializer does.
pub fn mlir_decoding(structurize: bool) -> DecodeOptions {
    DecodeOptions { as_mlir: true, structurize, ..Default::default() }
}

/// Writes a binary as MLIR's serializer does.
pub fn mlir_encoding() -> EncodeOptions {
    EncodeOptions { as_mlir: true, ..Default::default() }
}
