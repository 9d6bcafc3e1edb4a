//! The rows that come from the grammar, and the few facts about them that the grammar does not state.

#![allow(non_upper_case_globals)]

use super::ops::{ROW_COUNT, ROWS};
use super::shapes;
use crate::{Dialect, OpDef, OpKind, Traits};
use spirula_grammar::opcode::*;
use spirula_grammar::{Class, INSTRUCTIONS, Instruction, InstructionSet, cl, gl};

/// Instructions that the IR holds as types, attributes, blocks, or ops with rules of their own.
const fn is_structural(instruction: &Instruction) -> bool {
    instruction.declares_type()
        || matches!(instruction.class, Class::Annotation)
        || instruction.set.is_none()
            && matches!(
                instruction.opcode,
                SourceContinued
                    | Name
                    | MemberName
                    | String
                    | Line
                    | NoLine
                    | Extension
                    | ExtInstImport
                    | ExtInst
                    | ExtInstWithForwardRefsKHR
                    | MemoryModel
                    | EntryPoint
                    | ExecutionMode
                    | ExecutionModeId
                    | Capability
                    | TypeForwardPointer
                    | TypeStructContinuedINTEL
                    | ConstantCompositeContinuedINTEL
                    | SpecConstantCompositeContinuedINTEL
                    | ConstantTrue
                    | ConstantFalse
                    | Constant
                    | ConstantNull
                    | ConstantComposite
                    | ConstantCompositeReplicateEXT
                    | SpecConstantTrue
                    | SpecConstantFalse
                    | SpecConstant
                    | SpecConstantOp
                    | Undef
                    | Function
                    | FunctionParameter
                    | FunctionEnd
                    | Phi
                    | LoopMerge
                    | SelectionMerge
                    | Label
                    | Branch
                    | BranchConditional
                    | Switch
                    | Return
                    | ReturnValue
                    | Kill
                    | Unreachable
                    | GraphARM
                    | GraphEntryPointARM
            )
}

const fn is_pure(instruction: &Instruction) -> bool {
    match instruction.set {
        None => {
            matches!(
                instruction.class,
                Class::Arithmetic | Class::Bit | Class::RelationalAndLogical | Class::Conversion | Class::Composite
            ) || matches!(
                instruction.opcode,
                AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain
            )
        }
        // The others write through a pointer, or read an input at run time.
        Some(InstructionSet::GL) => !matches!(
            instruction.opcode,
            gl::Modf | gl::Frexp | gl::InterpolateAtCentroid | gl::InterpolateAtSample | gl::InterpolateAtOffset
        ),
        Some(InstructionSet::CL) => !matches!(
            instruction.opcode,
            cl::fract | cl::frexp | cl::lgamma_r | cl::modf | cl::remquo | cl::sincos | cl::vloadn
                ..=cl::vstorea_halfn_r | cl::printf | cl::prefetch
        ),
        Some(InstructionSet::Tosa | InstructionSet::AMDMinMax) => true,
        Some(_) => false,
    }
}

const fn ends_block(instruction: &Instruction) -> bool {
    instruction.set.is_none()
        && matches!(
            instruction.opcode,
            TerminateInvocation | IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT | AbortKHR | GraphEndARM
        )
}

/// The grammar op of an instruction. `is_taken` says that a hand-written row is written as it too.
const fn def(instruction: &'static Instruction, is_taken: bool) -> OpDef {
    let mut traits = Traits::GRAMMAR.union(Traits::EXTENSION);
    if is_pure(instruction) {
        traits = traits.union(Traits::PURE);
    }
    if ends_block(instruction) {
        traits = traits.union(Traits::TERMINATOR);
    }
    let name = match is_taken {
        _ if is_structural(instruction) => "",
        true => instruction.spare_op_name(),
        false => instruction.op_name(),
    };
    let (shape, mlir24) = (shapes::ANYTHING, super::mlir24::forms::of(instruction));
    OpDef { name, dialect: Dialect::Spirv, instruction: Some(instruction), shape, traits, mlir24 }
}

pub(super) const COUNT: usize = ROW_COUNT + INSTRUCTIONS.len();

/// For each instruction, the first hand-written row that is written as it, or else its grammar op.
static PREFERRED: [OpKind; INSTRUCTIONS.len()] = {
    let mut preferred = [OpKind::grammar_op(0); INSTRUCTIONS.len()];
    let mut index = 0;
    while index < INSTRUCTIONS.len() {
        preferred[index] = OpKind::grammar_op(index);
        index += 1;
    }
    let mut row = ROW_COUNT;
    while row > 0 {
        row -= 1;
        if let Some(instruction) = ROWS[row].instruction
            && !ROWS[row].traits.contains(Traits::TEXT_ONLY)
        {
            preferred[instruction.index()] = OpKind::in_table(Dialect::Spirv, row);
        }
    }
    preferred
};

/// The hand-written rows, and then a grammar op for each instruction.
#[allow(clippy::large_const_arrays, reason = "it is only read at compile time")]
pub(super) const ALL_ROWS: [OpDef; COUNT] = {
    let mut rows = [ROWS[0]; COUNT];
    rows.split_at_mut(ROW_COUNT).0.copy_from_slice(ROWS);
    let mut index = 0;
    while index < INSTRUCTIONS.len() {
        rows[ROW_COUNT + index] = def(&INSTRUCTIONS[index], PREFERRED[index].index() < ROW_COUNT);
        index += 1;
    }
    rows
};

const _: () = assert!(Dialect::Spirv as usize == 0, "the numbers of grammar ops count from the start of the op table");

impl OpKind {
    /// The grammar op of an entry of `INSTRUCTIONS`.
    #[inline]
    pub const fn grammar_op(instruction: usize) -> Self {
        Self((ROW_COUNT + instruction) as u16)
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
        PREFERRED.get(self.index().wrapping_sub(ROW_COUNT)).copied().unwrap_or(self)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grammar_op_yields_its_name_to_mlir() {
        assert_eq!(OpKind::of_opcode(IAdd).name(), "spirv.OpIAdd");
        assert_eq!(OpKind::of_opcode(IAdd).twin(), crate::op::IAdd);
        assert_eq!(OpKind::of_opcode(ImageQuerySizeLod).name(), "spirv.ImageQuerySizeLod");
        assert!(OpKind::named(b"spirv.Tosa.Conv2D").is_some());
    }
}
