//! What functions do: the types of each instruction's operands and result, and the stages that may run it.
//!
//! Most of that is data. `signature` is a small language for types, in which `core_signatures`, `rays`, `glsl` and
//! `opencl` are tables. The other files hold, for a family of instructions each, what a signature cannot say.

mod arithmetic;
mod atomics;
mod calls;
mod composites;
mod conversions;
mod cooperative;
mod core_signatures;
mod debug_info;
mod extended;
mod glsl;
mod graphs;
mod groups;
mod image_operands;
mod images;
mod memory;
mod opencl;
mod pipes;
mod placement;
mod pointers;
mod rays;
mod scopes;
pub mod signature;
mod tensors;
mod uses;

use crate::validator::{Validator, operand};
pub use images::ImageType;
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, Instruction};

impl Validator<'_> {
    /// Holds an `OpSpecConstantOp` to the rules of the instruction that it stands for, unless that one is about memory.
    fn check_specialized(&self, inst: Inst<'_>) {
        let [ty, id, opcode, operands @ ..] = inst.words else { return };
        let Some(grammar) = u16::try_from(*opcode).ok().and_then(Instruction::core) else { return };
        if matches!(
            grammar.class,
            Class::Arithmetic | Class::Bit | Class::Composite | Class::Conversion | Class::RelationalAndLogical
        ) {
            self.check_operation(
                Inst { opcode: grammar.opcode, words: &[&[*ty, *id], operands].concat(), ..inst },
                None,
            );
        }
    }

    /// `header` is the `OpFunction` of the function that the instruction is in.
    pub fn check_instruction(&self, inst: Inst<'_>, header: Option<Inst<'_>>) {
        match inst.opcode {
            ExtInst | ExtInstWithForwardRefsKHR => {
                self.check_extended(inst, header.map_or(0, |header| header.words[1]))
            }
            TypeTensorARM | TensorReadARM..=TensorQuerySizeARM => self.check_tensor(inst),
            SpecConstantOp => self.check_specialized(inst),
            Line => self.require(self.def(operand(inst, 0)).opcode == String, inst, "its file must be an OpString"),
            // A graph, too, can take a composite apart.
            _ if header.is_some() || inst.opcode == CompositeExtract => self.check_operation(inst, header),
            _ => {}
        }
    }

    fn check_operation(&self, inst: Inst<'_>, header: Option<Inst<'_>>) {
        let (grammar, function) = (inst.grammar(), header.map_or(0, |header| header.words[1]));
        let rules = match core_signatures::signature(inst.opcode) {
            [] => rays::signature(inst.opcode),
            rules => rules,
        };
        self.check_signature(inst, rules, grammar.operands(), inst.operands());
        self.check_placement(inst, function);
        self.check_reordering_hint(inst);
        match (inst.opcode, grammar.class) {
            (Function | FunctionCall | Return | ReturnValue, _) => self.check_call(inst, header),
            (CooperativeMatrixLoadKHR..=CooperativeMatrixLengthKHR, _)
            | (CooperativeVectorMatrixMulNV..=CooperativeMatrixConvertNV, _)
            | (CooperativeVectorLoadNV | CooperativeVectorStoreNV, _)
            | (CooperativeMatrixLoadNV..=CooperativeMatrixLengthNV, _)
            | (CooperativeMatrixReduceNV..=TensorViewSetStrideNV, _)
            | (TensorViewSetClipNV..=CooperativeMatrixTransposeNV, _) => self.check_cooperative(inst, function),
            (ImageTexelPointer | UntypedImageTexelPointerEXT, _) | (_, Class::Image) => {
                self.check_image(inst, function)
            }
            (Select, _) | (_, Class::Composite) => self.check_composite_instruction(inst),
            (_, Class::Arithmetic | Class::Bit) => self.check_arithmetic(inst),
            (_, Class::Conversion) => self.check_conversion(inst),
            (_, Class::Memory) => self.check_memory(inst, function),
            (_, Class::Atomic) => self.check_atomic(inst, function),
            (ReadClockKHR, _) | (_, Class::Barrier) => self.check_barrier(inst, function),
            (_, Class::Group | Class::NonUniform) => self.check_group(inst, function),
            (SetMeshOutputsEXT, _) => self.check_mesh_counts(inst, function),
            (_, Class::Pipe) => self.check_pipe(inst),
            _ => {}
        }
    }
}
