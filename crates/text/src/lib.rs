//! MLIR's text form of the IR, as MLIR 22 and 24 read and print it, with the extensions of `docs/text-format.md`.
//!
//! `parser` and `printer` hold what all ops share. They know the builtin types and attributes, which are a part of
//! MLIR's grammar, and no other dialect by name. An op's own syntax is a format string in its dialect's table, which
//! `format` compiles, or else a pair of functions in the dialect's folder, which read through `parser::reader` and
//! print through `printer::writer`.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod chars;
mod float;
mod format;
mod parser;
mod printer;
mod recall;
mod segments;
mod snippet;

pub use parser::{ParseOptions, parse, parse_part};
pub use printer::{
    Locations, PrintOptions, SHALLOW_LEVELS, attr_to_string, into_string, print, print_to_string, type_to_string,
};

/// Runs one step of a recursion that is `depth` deep. Shallow input never pays for finding the stack's end.
#[inline]
fn descend<T>(depth: usize, step: impl FnOnce() -> T) -> T {
    if depth < 8 { step() } else { spirula_ir::grow_stack(step) }
}
