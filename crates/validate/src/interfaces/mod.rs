//! What the outside sees of a module: its entry points and their modes, and the variables through which they take
//! and give data. Most of Vulkan's rules are here.

mod block_layout;
mod built_in_table;
mod built_ins;
mod entry_points;
mod locations;
mod modes;
mod resources;

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;

/// The function or graph of an entry point, its name and its interface.
pub fn entry_point<'a>(inst: Inst<'a>) -> (u32, Vec<u8>, &'a [u32]) {
    let first = match inst.opcode {
        GraphEntryPointARM => 0,
        EntryPoint => 1,
        _ => 2,
    };
    let (name, interface) = inst.string(operands_from(inst, first + 1)).unwrap_or_default();
    (operand(inst, first), name, interface)
}

impl Validator<'_> {
    pub fn check_interfaces(&self) {
        self.check_entry_points();
        self.check_modes();
        self.check_workgroup_size();
        if self.is_vulkan() {
            self.check_resources();
            self.check_block_layouts();
            self.check_built_ins();
            self.check_locations();
        }
    }
}
