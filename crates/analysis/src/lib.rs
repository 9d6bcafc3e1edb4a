//! Facts about the IR, each computed in one place.
//!
//! An analysis reads the IR and changes nothing. It holds for the IR as it was when the analysis was made.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod control_flow;
mod dominators;
pub mod effects;
mod graph;
pub mod reachable_blocks;

pub use control_flow::{ControlFlow, Segment};
pub use dominators::Dominators;
pub use graph::Graph;
