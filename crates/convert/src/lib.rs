//! The way into SPIR-V from `gpu`, `arith`, `scf`, `memref` and the other source dialects.
//!
//! There are two. The [`PASSES`] are MLIR's conversions, which give MLIR's results and stop where it stops.
//! [`compile`] takes whole kernels to a valid module. It first breaks what the patterns cannot take into plain ops on
//! scalars, and then runs the same patterns. `docs/compiling.md` is the manual of both.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod bodies;
mod compile;
mod device;
mod emit;
mod globals;
mod passes;
mod patterns;
mod row_major;
mod state;
mod types;

pub use compile::{CompileOptions, Platform, compile, has_kernels};
pub use passes::PASSES;
