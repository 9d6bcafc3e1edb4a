//! Instructions, their operands, and the extended instruction sets.

use crate::generated::availability::AVAILABILITIES;
use crate::generated::instructions::{CORE_COUNT, SETS};
use crate::generated::pools::{OPERANDS, TEXT};
use crate::packed::{Span, Texts};
use crate::{Availability, Class, EnumKind, INSTRUCTIONS, InstructionSet};

/// A core or extended instruction.
#[derive(Debug)]
pub struct Instruction {
    op_names: [Span; 2],
    pub set: Option<InstructionSet>,
    /// The opcode, or the number within the set.
    pub opcode: u16,
    pub class: Class,
    pub has_type: bool,
    pub has_result: bool,
    operands: Span,
    availability: u16,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// An index into [`crate::NAMES`].
    pub name: u16,
    /// For an enum, the name under which its literal parameters are kept.
    pub parameters_name: u16,
    pub kind: OperandKind,
    pub quantifier: Quantifier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Id,
    /// The id of an integer constant whose value is an enumerant.
    EnumId(EnumKind),
    Enum(EnumKind),
    Integer,
    Float,
    String,
    /// A number whose size depends on a type, or a pair. Only instructions with handling of their own have one.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    Many,
}

pub(crate) struct SetInfo {
    pub set: InstructionSet,
    pub import: &'static str,
    /// The start that the import names of all versions share.
    pub family: Option<&'static str>,
    pub first: usize,
    pub count: usize,
}

pub(crate) const fn instruction(
    op_names: [Span; 2],
    set: Option<InstructionSet>,
    opcode: u16,
    class: Class,
    [has_type, has_result]: [bool; 2],
    operands: Span,
    availability: u16,
) -> Instruction {
    Instruction { op_names, set, opcode, class, has_type, has_result, operands, availability }
}

pub(crate) const fn operand(name: u16, parameters_name: u16, kind: OperandKind, quantifier: Quantifier) -> Operand {
    Operand { name, parameters_name, kind, quantifier }
}

impl Operand {
    /// The text of its name.
    pub fn role(&self) -> &'static str {
        static TEXTS: Texts = crate::texts!(crate::NAMES);
        TEXTS.get(self.name.into()).unwrap_or_default()
    }
}

const ABSENT: u16 = u16::MAX;
const OPCODE_LIMIT: usize = INSTRUCTIONS[CORE_COUNT - 1].opcode as usize + 1;

static CORE_INDEX: [u16; OPCODE_LIMIT] = {
    let mut table = [ABSENT; OPCODE_LIMIT];
    let mut index = 0;
    while index < CORE_COUNT {
        table[INSTRUCTIONS[index].opcode as usize] = index as u16;
        index += 1;
    }
    table
};

impl Instruction {
    /// Where a core instruction stands in [`INSTRUCTIONS`].
    #[inline]
    pub const fn core_index(opcode: u16) -> Option<usize> {
        if opcode as usize >= OPCODE_LIMIT || CORE_INDEX[opcode as usize] == ABSENT {
            return None;
        }
        Some(CORE_INDEX[opcode as usize] as usize)
    }

    #[inline]
    pub fn core(opcode: u16) -> Option<&'static Self> {
        Self::core_index(opcode).map(|index| &INSTRUCTIONS[index])
    }

    /// Where it stands in [`INSTRUCTIONS`].
    pub const fn index(&self) -> usize {
        let index = match self.set {
            None => Self::core_index(self.opcode),
            Some(set) => set.index_of(self.opcode as u32),
        };
        index.expect("an instruction is in the grammar")
    }

    /// Its op's name, as `spirv.GL.Sin`.
    #[inline]
    pub const fn op_name(&self) -> &'static str {
        self.op_names[0].of_text(TEXT)
    }

    /// The name to use when the dialect has taken that one: `spirv.GL.OpSin`.
    pub const fn spare_op_name(&self) -> &'static str {
        self.op_names[1].of_text(TEXT)
    }

    /// The operands after the result type and the result.
    #[inline]
    pub const fn operands(&self) -> &'static [Operand] {
        self.operands.of(&OPERANDS)
    }

    #[inline]
    pub const fn availability(&self) -> &'static Availability {
        &AVAILABILITIES[self.availability as usize]
    }

    /// The grammar's name without `Op`, after the set's prefix if there is one: `IAdd`, `GL.Sin`.
    pub fn name(&self) -> &'static str {
        &self.op_name()["spirv.".len()..]
    }

    /// The core instruction that [`Self::name`] calls so. This is a linear search.
    pub fn core_named(name: &[u8]) -> Option<&'static Self> {
        INSTRUCTIONS[..CORE_COUNT].iter().find(|instruction| instruction.name().as_bytes() == name)
    }

    /// Whether it declares a type: it has a result, and is named so.
    pub const fn declares_type(&self) -> bool {
        self.set.is_none() && self.has_result && crate::lookup::starts_with(self.op_name(), "spirv.Type")
    }

    /// Whether a module may declare the same type with it twice: it is an aggregate or a pointer.
    pub const fn may_repeat(&self) -> bool {
        use crate::opcode::*;
        #[allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]
        return matches!(
            self.opcode,
            TypeArray | TypeRuntimeArray | TypeStruct | TypePointer | TypeUntypedPointerKHR | TypeNodePayloadArrayAMDX
        );
    }
}

impl InstructionSet {
    /// How many sets there are.
    pub const COUNT: usize = SETS.len();

    /// The set that `OpExtInstImport` names so, in any of its versions.
    pub fn imported_as(name: &[u8]) -> Option<Self> {
        let is_version = |family: &str| name.starts_with(family.as_bytes());
        SETS.iter()
            .find(|info| info.import.as_bytes() == name || info.family.is_some_and(is_version))
            .map(|info| info.set)
    }

    /// The name to import it under, unless the module asks for another version.
    pub fn import_name(self) -> &'static str {
        SETS[self as usize].import
    }

    /// Whether the set that is imported under this name, known or not, changes nothing that a module computes.
    pub fn is_non_semantic(name: &[u8]) -> bool {
        name.starts_with(b"NonSemantic.")
    }

    /// Whether its instructions only describe the module, and can be removed without changing what it computes.
    pub fn is_descriptive(self) -> bool {
        matches!(self, Self::DebugInfo | Self::CLDebug | Self::ShaderDebug)
    }

    /// Where an instruction of this set stands in [`INSTRUCTIONS`].
    pub const fn index_of(self, number: u32) -> Option<usize> {
        let info = &SETS[self as usize];
        let (mut low, mut high) = (info.first, info.first + info.count);
        while low < high {
            let middle = (low + high) / 2;
            let found = INSTRUCTIONS[middle].opcode as u32;
            if found == number {
                return Some(middle);
            }
            (low, high) = if found < number { (middle + 1, high) } else { (low, middle) };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_is_found_by_its_number() {
        for (index, row) in INSTRUCTIONS.iter().enumerate() {
            assert_eq!(row.index(), index, "{}", row.name());
        }
        assert!(Instruction::core(9).is_none());
    }

    #[test]
    fn versions_of_a_set_share_its_instructions() {
        assert_eq!(InstructionSet::imported_as(b"NonSemantic.Shader.DebugInfo.102"), Some(InstructionSet::ShaderDebug));
        assert_eq!(InstructionSet::imported_as(b"GLSL.std.451"), None);
    }
}
