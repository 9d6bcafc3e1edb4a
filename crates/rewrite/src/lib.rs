//! The means of changing the IR, which passes and conversions share.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

pub mod conversion;
mod dead_code;
mod editor;
mod environment;
mod fold;
mod greedy;
pub mod indices;
pub mod lanes;
mod merge_blocks;
mod unreachable;

pub use editor::Editor;
pub use environment::Environment;
pub use fold::element_of;
pub use greedy::{Config, Patterns, Simplification, fold_once, greedily};
