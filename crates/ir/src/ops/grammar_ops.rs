//! The rows that come from the grammar, and the few facts about them that the grammar does not state.

#![allow(non_upper_case_globals)]

use super::{OpDef, Traits, shapes};
use spirula_grammar::opcode::*;
use spirula_grammar::{Class, Instruction, InstructionSet, cl, gl};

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
pub(super) const fn def(instruction: &'static Instruction, is_taken: bool) -> OpDef {
    let mut traits = Traits::GRAMMAR.union(Traits::EXTENSION);
    if is_pure(instruction) {
        traits = traits.union(Traits::PURE);
    }
    if ends_block(instruction) {
        traits = traits.union(Traits::TERMINATOR);
    }
    let name = if is_structural(instruction) { "" } else { instruction.op_names[is_taken as usize] };
    OpDef { name, instruction: Some(instruction), shape: shapes::ANYTHING, traits }
}
