//! The two verbs that stand in for MLIR's tools, `opt` and `translate`, and the flags that they share.
//! No other part of the program uses `spirula::internal`.

mod expectations;
pub mod flags;
pub mod opt;
mod passes;
mod split;
pub mod translate;
pub use passes::list_passes;
