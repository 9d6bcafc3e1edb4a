//! Lines the words of an instruction up with the operands that the grammar gives it.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, INSTRUCTIONS, Instruction, Operand, OperandKind, Quantifier};

/// Why the words are not the operands of their instruction.
pub enum Malformed {
    TooFew,
    TooMany,
    OpenString,
    UnknownEnumerant(EnumKind, u32),
    UnknownInstruction(u32),
}

/// Is given each word that is an id or an enumerant, with the operand that it is.
type Visit<'v> = &'v mut dyn FnMut(u32, &'static Operand);

fn walk(operands: &'static [Operand], words: &mut &[u32], visit: Visit<'_>) -> Result<(), Malformed> {
    for operand in operands {
        if words.is_empty() && operand.quantifier == Quantifier::One {
            return Err(Malformed::TooFew);
        }
        while let Some(&word) = words.split_off_first() {
            match operand.kind {
                OperandKind::Id | OperandKind::EnumId(_) => visit(word, operand),
                OperandKind::Integer | OperandKind::Float => {}
                OperandKind::Special => *words = &[],
                OperandKind::String => {
                    let mut last = word;
                    while !last.to_le_bytes().contains(&0) {
                        last = *words.split_off_first().ok_or(Malformed::OpenString)?;
                    }
                }
                OperandKind::Enum(kind) if !kind.is_known(word) => return Err(Malformed::UnknownEnumerant(kind, word)),
                OperandKind::Enum(kind) => {
                    visit(word, operand);
                    kind.enumerants_of(word).try_for_each(|it| walk(it.parameters(), words, visit))?;
                }
            }
            if operand.quantifier != Quantifier::Many {
                break;
            }
        }
    }
    Ok(())
}

impl Validator<'_> {
    /// The grammar of an extended instruction, if its set and its number are known.
    pub fn extended_grammar(&self, inst: Inst<'_>) -> Option<&'static Instruction> {
        self.import_of(inst)?.known?.index_of(operand(inst, 1)).map(|row| &INSTRUCTIONS[row])
    }

    /// The words that a literal takes if it has the type of this value.
    pub fn literal_words(&self, value: u32) -> usize {
        (self.numbers_of(value).width.div_ceil(32) as usize).max(1)
    }

    /// Visits the ids and the enumerants of an instruction, its result type aside.
    pub fn walk_operands(&self, inst: Inst<'_>, visit: Visit<'_>) -> Result<(), Malformed> {
        let (own, mut words) = (inst.grammar().operands(), inst.operands());
        match inst.opcode {
            SpecConstantOp | ExtInst | ExtInstWithForwardRefsKHR => return self.walk_inner_operands(inst, visit),
            Constant | SpecConstant if self.numbers(inst.words[0]).is_numeric() => {
                words = words.get(self.literal_words(inst.words[1])..).ok_or(Malformed::TooFew)?;
            }
            Switch | GroupMemberDecorate => {
                let fixed = &own[..own.len() - 1];
                walk(fixed, &mut words, visit)?;
                let literal = if inst.opcode == Switch { self.literal_words(operand(inst, 0)) } else { 1 };
                for pair in words.chunks(literal + 1) {
                    let id = if inst.opcode == Switch { pair.get(literal) } else { pair.get(1).and(pair.first()) };
                    visit(*id.ok_or(Malformed::TooFew)?, &own[own.len() - 2]);
                }
                return Ok(());
            }
            Phi if words.len() % 2 == 1 => return Err(Malformed::TooFew),
            _ => walk(own, &mut words, visit)?,
        }
        if words.is_empty() { Ok(()) } else { Err(Malformed::TooMany) }
    }

    /// For an instruction that names another, whose operands follow.
    fn walk_inner_operands(&self, inst: Inst<'_>, visit: Visit<'_>) -> Result<(), Malformed> {
        let skipped = if inst.opcode == SpecConstantOp { 1 } else { 2 };
        let number = *inst.operands().get(skipped - 1).ok_or(Malformed::TooFew)?;
        let inner = match (inst.opcode, self.import_of(inst)) {
            (SpecConstantOp, _) => u16::try_from(number).ok().and_then(Instruction::core),
            // Later versions of these sets add instructions and operands, and all of those are ids.
            (_, Some(import)) if import.is_non_semantic => {
                let known = self.extended_grammar(inst).map_or(&[][..], |grammar| grammar.operands());
                if operands_from(inst, 2).len() < known.iter().filter(|it| it.quantifier == Quantifier::One).count() {
                    return Err(Malformed::TooFew);
                }
                return walk(inst.grammar().operands(), &mut inst.operands(), visit);
            }
            (_, Some(import)) if import.known.is_some() => self.extended_grammar(inst),
            _ => return walk(&inst.grammar().operands()[..1], &mut inst.operands(), visit),
        };
        let mut words = operands_from(inst, skipped);
        walk(inner.ok_or(Malformed::UnknownInstruction(number))?.operands(), &mut words, visit)?;
        if words.is_empty() { Ok(()) } else { Err(Malformed::TooMany) }
    }

    /// Visits the ids that an instruction uses, its result type aside, as far as its words can be followed.
    pub fn for_each_id(&self, inst: Inst<'_>, visit: Visit<'_>) {
        _ = self.walk_operands(inst, &mut |word, operand| {
            if !matches!(operand.kind, OperandKind::Enum(_)) {
                visit(word, operand);
            }
        });
    }
}
