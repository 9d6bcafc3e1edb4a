//! Facts about the IR, each computed in one place.
//!
//! An analysis reads the IR and changes nothing. It holds for the IR as it was when the analysis was made.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

pub mod call_graph;
pub mod constants;
mod control_flow;
mod dominators;
pub mod effects;
pub mod entry_points;
pub mod globals;
mod graph;
mod incoming;
pub mod layout;
pub mod needs;
pub mod reachable_blocks;
pub mod sources;
pub mod uses;

pub use control_flow::{ControlFlow, Segment};
pub use dominators::Dominators;
pub use graph::Graph;
pub use incoming::Incoming;
