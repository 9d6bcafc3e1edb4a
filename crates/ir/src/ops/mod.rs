//! The op table. Each op has one [`OpDef`], which the parser, printer, verifier, reader and writer all use.
//!
//! The first rows are written by hand in `table.rs`: MLIR's ops and spirula's structural ones. They are
//! followed by one *grammar op* per instruction of the Khronos grammar, which takes whatever the grammar
//! allows. An instruction that does not fit MLIR's op of that name falls back to its grammar op.

mod grammar_ops;
mod shape;
pub mod shapes;
mod table;

pub use shape::{Arg, AttrClass, Derivation, Role, Shape, Syntax};
pub use table::op;

use crate::{Str, names};
use spirula_grammar::lookup::Index;
use spirula_grammar::{INSTRUCTIONS, Instruction, InstructionSet};

/// Which op something is. [`op`] has a constant for each hand-written row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OpKind(pub(crate) u16);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// No side effects, and the result depends on the operands alone.
        const PURE = 1;
        const COMMUTATIVE = 1 << 1;
        const TERMINATOR = 1 << 2;
        /// Its region is a nested [`crate::Body`].
        const ISOLATED = 1 << 3;
        const SYMBOL = 1 << 4;
        /// Its region is one block of symbols, with no terminator.
        const SYMBOL_TABLE = 1 << 5;
        const CONSTANT = 1 << 6;
        /// `spirv.SpecConstantOperation` may wrap it.
        const SPECIALIZABLE = 1 << 7;
        /// It reads its integer operands as signed.
        const SIGNED = 1 << 8;
        const UNSIGNED = 1 << 9;
        const IN_FUNCTION = 1 << 10;
        const IN_MODULE = 1 << 11;
        const IN_GRAPH = 1 << 12;
        /// Its operands and its result have the same number of components.
        const SAME_SHAPE = 1 << 13;
        /// MLIR 22 does not have it.
        const EXTENSION = 1 << 14;
        /// Its operands are the grammar's; see [`crate::operands`].
        const GRAMMAR = 1 << 15;
        /// Its instruction's operands are not a plain list that [`crate::operands`] can walk.
        const IRREGULAR = 1 << 16;
    }
}

#[derive(Clone, Copy)]
pub struct OpDef {
    /// With its dialect: `spirv.IAdd`. Empty for an instruction that is never an op, such as `OpLabel`.
    pub name: &'static str,
    /// The instruction that it is written as.
    pub instruction: Option<&'static Instruction>,
    pub shape: &'static Shape,
    pub traits: Traits,
}

const WRITTEN: usize = table::ROWS.len();
const COUNT: usize = WRITTEN + INSTRUCTIONS.len();

/// For each instruction, the first hand-written row that is written as it, or else its grammar op.
static PREFERRED: [OpKind; INSTRUCTIONS.len()] = {
    let mut preferred = [OpKind(0); INSTRUCTIONS.len()];
    let mut index = 0;
    while index < INSTRUCTIONS.len() {
        preferred[index] = OpKind::grammar_op(index);
        index += 1;
    }
    let mut row = WRITTEN;
    while row > 0 {
        row -= 1;
        if let Some(index) = table::ROWS[row].instruction {
            preferred[index] = OpKind(row as u16);
        }
    }
    preferred
};

static DEFS: [OpDef; COUNT] = {
    let mut defs = [table::ROWS[0].def(); COUNT];
    let mut index = 0;
    while index < COUNT {
        defs[index] = match index.checked_sub(WRITTEN) {
            None => table::ROWS[index].def(),
            Some(at) => grammar_ops::def(&INSTRUCTIONS[at], PREFERRED[at].0 as usize != index),
        };
        index += 1;
    }
    defs
};

static BY_NAME: Index<8192> = {
    let mut names = [""; COUNT];
    let mut index = 0;
    while index < COUNT {
        names[index] = DEFS[index].name;
        index += 1;
    }
    Index::new(&names)
};

impl OpKind {
    /// One more than the largest [`Self::index`].
    pub const COUNT: usize = COUNT;

    #[inline]
    pub fn def(self) -> &'static OpDef {
        &DEFS[self.index()]
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn name(self) -> &'static str {
        self.def().name
    }

    /// Whether the op has any of these traits.
    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.def().traits.intersects(traits)
    }

    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        BY_NAME.find(name, |index| DEFS[index].name).map(|index| Self(index as u16))
    }

    /// Every op that has a name.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COUNT as u16).map(Self).filter(|kind| !kind.name().is_empty())
    }

    /// The grammar op of an entry of `INSTRUCTIONS`.
    #[inline]
    pub const fn grammar_op(instruction: usize) -> Self {
        Self((WRITTEN + instruction) as u16)
    }

    /// The grammar op of a core instruction, which must exist.
    pub const fn of_opcode(opcode: u16) -> Self {
        Self::grammar_op(Instruction::core_index(opcode).expect("the grammar has this opcode"))
    }

    /// The op to try first for an entry of `INSTRUCTIONS`: MLIR's if there is one.
    #[inline]
    pub fn preferred(instruction: usize) -> Self {
        PREFERRED[instruction]
    }

    /// For the grammar op of an instruction that MLIR has too, MLIR's op; for any other op, itself.
    #[inline]
    pub fn twin(self) -> Self {
        self.index().checked_sub(WRITTEN).map_or(self, Self::preferred)
    }

    /// The core opcode that the op is written as. An op and its twin have the same.
    #[inline]
    pub fn opcode(self) -> Option<u16> {
        self.def().instruction.filter(|instruction| instruction.set.is_none()).map(|instruction| instruction.opcode)
    }

    /// The set and number of the extended instruction that the op is written as.
    #[inline]
    pub fn extended(self) -> Option<(InstructionSet, u16)> {
        self.def().instruction.and_then(|instruction| Some((instruction.set?, instruction.opcode)))
    }
}

impl std::fmt::Debug for OpKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

impl OpDef {
    /// Whether an attribute belongs to the op's definition, and so is a property in generic form.
    #[inline]
    pub fn is_inherent(&self, name: Str) -> bool {
        match self.instruction.filter(|_| self.traits.contains(Traits::GRAMMAR)) {
            Some(instruction) => {
                let mut named = instruction.operands.iter().flat_map(|operand| [operand.name, operand.parameters_name]);
                name == names::SYM_NAME
                    || name == names::RESULT_TYPE
                    || named.any(|index| Str::from_grammar(index) == name)
            }
            None => self.shape.args().iter().any(|arg| matches!(arg.role, Role::Attr(attr, _) if attr == name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use spirula_grammar::opcode;

    #[test]
    fn names_are_unique() {
        for kind in OpKind::all() {
            assert_eq!(OpKind::named(kind.name().as_bytes()), Some(kind));
        }
        assert_eq!(OpKind::named(b""), None);
        assert_eq!(OpKind::named(b"spirv.Label"), None);
    }

    #[test]
    fn a_grammar_op_yields_its_name_to_mlir() {
        assert_eq!(OpKind::of_opcode(opcode::IAdd).name(), "spirv.OpIAdd");
        assert_eq!(OpKind::of_opcode(opcode::IAdd).twin(), op::IAdd);
        assert_eq!(OpKind::of_opcode(opcode::ImageQuerySizeLod).name(), "spirv.ImageQuerySizeLod");
        assert!(OpKind::named(b"spirv.Tosa.Conv2D").is_some());
    }
}
