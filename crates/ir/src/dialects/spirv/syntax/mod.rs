//! The syntax of the spirv dialect that no format can state: its types, its attributes, and a file per family of ops,
//! with each op's parser beside its printer.

pub(super) mod composite;
pub(super) mod constant;
pub(super) mod control_flow;
mod fields;
pub(super) mod memory;
pub(super) mod parse_attrs;
pub(super) mod parse_types;
pub(super) mod print_attrs;
pub(super) mod print_types;
pub(super) mod result_names;
pub(super) mod structure;
