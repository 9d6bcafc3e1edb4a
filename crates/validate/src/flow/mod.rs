//! How control flows through a function, and that each value is defined on every way to its uses.

mod blocks;
mod structure;

use crate::validator::Validator;
use spirula_ir::grammar::opcode::Function;

impl Validator<'_> {
    pub fn check_functions(&self) {
        self.routines(Function).for_each(|(header, body)| self.check_flow(header, body));
    }
}
