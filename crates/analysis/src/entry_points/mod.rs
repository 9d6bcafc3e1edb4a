//! What a host must know of an entry point: its name, the variables of its interface, and its workgroup size.

mod interface;
mod workgroup_size;

pub use interface::{InterfaceFinder, is_stage_interface};
pub use workgroup_size::{WorkgroupSize, WorkgroupSizes, has_workgroups, workgroup_size_constants};

use spirula_ir::{Attr, Body, Op, Str, names, op};

/// The name that an entry point has in the binary.
pub fn entry_name(module: &Body, entry: Op) -> Option<Str> {
    module.attr(entry, names::NAME).and_then(Attr::as_string).or_else(|| module.attr(entry, names::FN)?.as_symbol())
}

pub fn is_entry_point(module: &Body, op: Op) -> bool {
    matches!(module.kind(op), op::EntryPoint | op::GraphEntryPointARM)
}
