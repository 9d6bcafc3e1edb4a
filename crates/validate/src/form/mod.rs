//! The form of a module, before any meaning: its instructions have their operands and stand in their sections, its ids
//! are defined, it declares what it uses, and it keeps to the universal limits.

mod ids;
pub mod limits;
mod needs;
pub mod sections;
mod target;

use crate::operands::Malformed;
use crate::validator::Validator;
use spirula_decode::index::Inst;
use spirula_ir::grammar::OperandKind;

impl Validator<'_> {
    pub fn check_module_form(&self) {
        self.check_sections();
        self.check_limits();
        self.check_target();
    }

    pub fn check_form(&self, inst: Inst<'_>) {
        self.check_result_type(inst);
        let walked = self.walk_operands(inst, &mut |word, operand| match operand.kind {
            OperandKind::Enum(kind) => self.check_enumerant_needs(inst, kind, word),
            _ => self.check_id(inst, word, operand),
        });
        match walked {
            Ok(()) => self.check_instruction_needs(inst),
            Err(Malformed::TooFew) => self.fail(inst, "it has too few operands"),
            Err(Malformed::TooMany) => self.fail(inst, "it has too many operands"),
            Err(Malformed::OpenString) => self.fail(inst, "a string does not end within the instruction"),
            Err(Malformed::UnknownEnumerant(kind, value)) => {
                self.fail(inst, format!("{value} is not a known {}", kind.info().name));
            }
            Err(Malformed::UnknownInstruction(number)) => self.fail(inst, format!("instruction {number} is not known")),
        }
    }
}
