//! The forms of the llvm dialect that no format can state.

pub(super) mod instructions;
mod keywords;
pub(super) mod symbols;
pub(super) mod types;
