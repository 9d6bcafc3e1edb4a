//! What a module declares: types, constants, variables, and the decorations on them.

mod constants;
mod decoration_table;
mod decorations;
mod image_types;
mod types;
mod variables;

use crate::validator::Validator;
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;

impl Validator<'_> {
    pub fn check_declaration(&self, inst: Inst<'_>) {
        match inst.opcode {
            Variable | UntypedVariableKHR => self.check_variable(inst),
            TypeImage => self.check_image_type(inst),
            TypeSampledImage => self.check_sampled_image_type(inst),
            _ if inst.grammar().has_type => self.check_constant(inst),
            _ => self.check_type(inst),
        }
    }
}
