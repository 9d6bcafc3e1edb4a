//! The means of changing the IR, which passes and conversions share.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

pub mod conversion;
mod dead_code;
mod editor;
mod environment;
mod fold;
mod greedy;
pub mod identities;
pub mod indices;
mod merge_blocks;
mod sampled_images;
pub mod source_folds;
mod ssa;
mod unreachable;

pub use dead_code::{drop_arguments, erase_unneeded};
pub use editor::Editor;
pub use environment::Environment;
pub use greedy::{Config, Patterns, Simplification, fold_once, greedily};
pub use sampled_images::keep_sampled_images_local;
pub use spirula_analysis::constants::{element_of, lanes};
pub use ssa::{SsaBuilder, SsaVariable, resolve};
