//! What a module needs of a device: a version of SPIR-V, capabilities and extensions, together called its *triple*.
//!
//! [`spirula_ir::availability`] is the table of what each instruction, type and enumerant needs. [`needs_of`]
//! applies it to a module, and adds the needs that no table can state. [`Requirements`] sums them up.

mod find;
mod requirements;
mod usage;

pub use find::needs_of;
pub use requirements::Requirements;
