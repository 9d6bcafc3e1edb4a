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

use crate::validator::Validator;
pub use images::ImageType;
use spirula_decode::index::Inst;
use spirula_ir::grammar::Class;
use spirula_ir::grammar::opcode::*;

impl Validator<'_> {
    /// `header` is the `OpFunction` of the function that the instruction is in.
    pub fn check_instruction(&self, inst: Inst<'_>, header: Option<Inst<'_>>) {
        let (grammar, function) = (inst.grammar(), header.map_or(0, |header| header.words[1]));
        match inst.opcode {
            ExtInst | ExtInstWithForwardRefsKHR => return self.check_extended(inst, function),
            TypeTensorARM | TensorReadARM..=TensorQuerySizeARM => return self.check_tensor(inst),
            Line => {
                let is_string = self.def(crate::validator::operand(inst, 0)).opcode == String;
                return self.require(is_string, inst, "its file must be an OpString");
            }
            _ if header.is_none() && inst.opcode != CompositeExtract => return,
            _ => {}
        }
        let rules = match core_signatures::signature(inst.opcode) {
            [] => rays::signature(inst.opcode),
            rules => rules,
        };
        self.check_signature(inst, rules, grammar.operands, inst.operands());
        self.check_placement(inst, function);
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
            (_, Class::Pipe) => self.check_pipe(inst),
            _ => {}
        }
    }
}
