//! VGF, Arm's container for a graph and its weights.
//!
//! A header gives the places of four sections. *Modules* holds SPIR-V binaries. *Resources* gives the type of each
//! tensor outside of them. *Sequence* lists the segments to run, each a module with a resource for each binding, and
//! the model's own inputs and outputs. *Constants* holds the weights.

mod read;
mod schema;
mod write;

pub use read::{binaries, read};
pub use write::write;

/// Whether a file starts as a VGF does.
pub fn is_vgf(file: &[u8]) -> bool {
    file.starts_with(schema::MAGIC)
}
