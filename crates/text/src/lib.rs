//! MLIR's text form of the IR, as MLIR 22 reads and prints it, with the extensions of `docs/text-format.md`.
//!
//! `parser` and `printer` hold what all ops share. An op's own syntax is a format string in the op table,
//! which `format` compiles, or else a pair of functions in `custom`.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod chars;
mod custom;
mod float;
mod format;
mod parser;
mod printer;
mod records;

pub use parser::{ParseOptions, parse, parse_part};
pub use printer::{Locations, PrintOptions, attr_to_string, print, print_to_string, type_to_string};

/// Runs one step of a recursion that is `depth` deep. Shallow input never pays for finding the stack's end.
#[inline]
fn descend<T>(depth: usize, step: impl FnOnce() -> T) -> T {
    if depth < 8 { step() } else { spirula_ir::grow_stack(step) }
}
