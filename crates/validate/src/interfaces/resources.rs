//! Vulkan's rules for resources: a buffer is a block, and each resource has a set and a binding.

use crate::faults::citing;
use crate::names::storage_name;
use crate::tables::Holds;
use crate::validator::{Validator, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::storage_class::*;
use spirula_ir::grammar::{decoration, opcode};

impl Validator<'_> {
    pub(super) fn check_resources(&self) {
        for variable in self.globals().filter(|&inst| is_variable(inst)) {
            let (id, storage) = (variable.words[1], operand(variable, 0));
            if matches!(storage, Uniform | StorageBuffer | PushConstant) {
                self.check_block_decoration(variable);
            }
            let is_bound = matches!(storage, Uniform | StorageBuffer | UniformConstant | TileAttachmentQCOM)
                && !self.is_decorated(id, decoration::BuiltIn);
            if is_bound {
                let lacks =
                    match [decoration::DescriptorSet, decoration::Binding].map(|kind| self.is_decorated(id, kind)) {
                        [true, true] => continue,
                        [true, false] => "a Binding",
                        [false, true] => "a DescriptorSet",
                        [false, false] => "a DescriptorSet and a Binding",
                    };
                let message = format!("{} is a resource, so it needs {lacks}", self.variable_name(id));
                self.fail_also(variable, citing(message, "UniformConstant-06677"));
            }
        }
    }

    fn check_block_decoration(&self, variable: Inst<'_>) {
        let (storage, held) = (operand(variable, 0), self.held_by(variable));
        let block = self.array_element(held).unwrap_or(held);
        let (fits, wanted, vuid) = match storage {
            Uniform => (self.holds(block, Holds::BLOCK), "Block or BufferBlock", "Uniform-06676"),
            _ => (
                self.holds(block, Holds::BLOCK) && !self.is_decorated(block, decoration::BufferBlock),
                "Block",
                "PushConstant-06675",
            ),
        };
        let (is_struct, name) =
            (self.def(block).opcode == opcode::TypeStruct, || self.variable_name(variable.words[1]));
        require_in_vulkan!(
            self,
            fits || !is_struct,
            variable,
            vuid,
            "{} is {}, so its struct {} must be decorated {wanted}",
            name(),
            storage_name(storage),
            self.name(block)
        );
    }
}
