//! The dialects, a folder each.
//!
//! A folder holds all that is particular to its dialect: `ops.rs` is its op table, `attributes.rs` and `types.rs` list
//! what else it defines, `rules` checks what a row of the table cannot state, and `syntax` reads and prints what no
//! format can. Its `mod.rs` ties these together by implementing `Definition`.
//!
//! The parser, the printer and the verifier reach a dialect only through the methods of [`Dialect`]. Those that read
//! and print are generic, so a program without the `text` crate holds none of that code.

#[cfg(feature = "all-dialects")]
pub mod affine;
#[cfg(feature = "all-dialects")]
pub mod arith;
pub mod builtin;
#[cfg(feature = "all-dialects")]
pub mod cf;
#[cfg(feature = "all-dialects")]
pub mod complex;
#[cfg(feature = "all-dialects")]
pub mod func;
#[cfg(feature = "all-dialects")]
pub mod gpu;
#[cfg(feature = "all-dialects")]
pub mod index;
#[cfg(feature = "all-dialects")]
pub mod llvm;
#[cfg(feature = "all-dialects")]
pub mod math;
#[cfg(feature = "all-dialects")]
pub mod memref;
#[cfg(feature = "all-dialects")]
pub mod quant;
#[cfg(feature = "all-dialects")]
pub mod scf;
pub mod spirv;
#[cfg(feature = "all-dialects")]
pub mod tensor;
#[cfg(feature = "all-dialects")]
pub mod tosa;
#[cfg(feature = "all-dialects")]
pub mod ub;
#[cfg(feature = "all-dialects")]
pub mod vector;

mod definition;
mod dispatch;
mod list;
mod op_table;

use definition::Definition;
pub use list::Dialect;
