//! The rules for the ids among an instruction's operands. Each must be defined, before its use unless the instruction
//! may refer ahead, and as the sort of thing that the operand is for, such as a type or a value.

use crate::layout::{is_preamble, needs_block};
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{INSTRUCTIONS, Instruction, InstructionSet, NAMES, Operand, OperandKind, Quantifier};

/// Visits the ids among words that are laid out as these operands. False from where the grammar cannot tell.
fn walk(operands: &'static [Operand], words: &mut &[u32], visit: &mut dyn FnMut(u32, &'static Operand)) -> bool {
    for operand in operands {
        while let Some(&word) = words.split_off_first() {
            match operand.kind {
                OperandKind::Id | OperandKind::EnumId(_) => visit(word, operand),
                OperandKind::Integer | OperandKind::Float => {}
                OperandKind::Special => return false,
                OperandKind::String => {
                    let mut last = word;
                    while last >> 24 != 0 {
                        last = words.split_off_first().copied().unwrap_or(0);
                    }
                }
                OperandKind::Enum(kind) => {
                    if !kind.is_known(word) || !kind.enumerants_of(word).all(|it| walk(it.parameters, words, visit)) {
                        return false;
                    }
                }
            }
            if operand.quantifier != Quantifier::Many {
                break;
            }
        }
    }
    true
}

impl Validator<'_> {
    /// Visits the ids that an instruction uses, its result type aside, each with the operand that it is.
    pub fn for_each_id(&self, inst: Inst<'_>, visit: &mut dyn FnMut(u32, &'static Operand)) {
        let (grammar, skipped) = match inst.opcode {
            SpecConstantOp => (u16::try_from(operand(inst, 0)).ok().and_then(Instruction::core), 1),
            ExtInst | ExtInstWithForwardRefsKHR => {
                let name = self.set_name(operand(inst, 0));
                match InstructionSet::imported_as(&name) {
                    _ if InstructionSet::is_non_semantic(&name) => (Some(inst.grammar()), 0),
                    set => (set.and_then(|set| set.index_of(operand(inst, 1))).map(|row| &INSTRUCTIONS[row]), 2),
                }
            }
            _ => (Some(inst.grammar()), 0),
        };
        walk(grammar.map_or(&[], |grammar| grammar.operands), &mut operands_from(inst, skipped), visit);
    }

    pub fn check_ids(&self, inst: Inst<'_>) {
        let may_look_ahead = || {
            self.index.is_local(inst)
                || is_preamble(inst) && inst.opcode != Source
                || matches!(inst.opcode, ExtInst | ExtInstWithForwardRefsKHR | TypeForwardPointer | GraphEntryPointARM)
        };
        let check_order = |id: u32| {
            let definition = self.def(id);
            if definition.offset == 0 {
                self.fail(inst, format!("it uses the id {id}, which nothing defines"));
            } else if definition.offset >= inst.offset
                && !(may_look_ahead() || definition.opcode == Function || self.forward_pointers.contains(&id))
            {
                self.fail(inst, format!("it uses the id {id} before its definition"));
            }
        };
        if let Some(ty) = inst.result_type() {
            check_order(ty);
            self.require(self.def(ty).grammar().declares_type(), inst, "its result type is not a type");
        }
        self.for_each_id(inst, &mut |id, operand| {
            check_order(id);
            let is_type =
                needs_block(inst) && inst.opcode != UntypedArrayLengthKHR && self.def(id).grammar().declares_type();
            if is_type && !NAMES[usize::from(operand.name)].contains("type") {
                self.fail(inst, format!("the id {id} is a type, where a value is needed"));
            }
        });
    }
}
