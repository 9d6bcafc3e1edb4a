//! ML graphs: dataflow graphs of TOSA operators on tensors whose shapes are known.
//!
//! A `func.func` of `tosa` ops and a `spirv.ARM.Graph` say the same thing in two ways. Both are [`read`] into one
//! [`Graph`], and all the rest works on that, so each rule and each operator is written once:
//!
//! ```text
//! .tosa ─▶ tosa ops ──┐             ┌─▶ rules: shapes, types and settings
//!          spirv ops ─┼─▶ Graph ────┼─▶ write: a spirv.module, or a .vgf
//!          .vgf ──────┘             └─▶ run: the results
//! ```
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "ops are matched by their names")]

mod call;
pub mod cost;
mod element;
mod flatbuffer;
mod graph;
mod pass;
pub mod read;
pub mod rules;
pub mod run;
pub mod tosa_file;
pub mod vgf;
pub mod write;

pub use element::Element;
pub use graph::{Graph, Node, TensorId, TensorType};
pub use pass::TOSA_TO_SPIRV_TOSA;

/// A failure that points at an op.
pub type Located<T = ()> = Result<T, Box<spirula_ir::Diagnostic>>;
/// A failure that its caller has yet to place.
pub type Outcome<T = ()> = Result<T, String>;
