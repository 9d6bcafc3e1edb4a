//! Values that only some instructions may use: sampled images, narrow numbers and rounded conversions.

use crate::stages::WORKGROUPS;
use crate::tables::Holds;
use crate::validator::{Validator, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, capability, decoration, storage_class};

fn takes_sampled_image(user: Inst<'_>) -> bool {
    let takes_image = matches!(user.opcode, ImageFetch | ImageRead | ImageWrite | ImageSparseFetch | ImageSparseRead)
        || matches!(user.opcode, ImageQueryFormat..=ImageQuerySize | ImageQueryLevels | ImageQuerySamples);
    user.grammar().class == Class::Image && !takes_image
        || matches!(user.opcode, CopyObject | Store | ConvertSampledImageToUNV)
}

impl Validator<'_> {
    /// Checks one use of a value, in the block that starts at an offset.
    pub fn check_use(&self, user: Inst<'_>, definition: Inst<'_>, function: u32, block_start: usize) {
        let (Some(ty), Some(id)) = (definition.result_type(), definition.result()) else { return };
        if is_variable(definition) {
            return self.check_storage_stage(user, function, self.def(ty));
        }
        match definition.opcode {
            Function => return,
            _ if self.is_debug(user) => return,
            ConstantComposite | SpecConstantComposite
                if self.is_vulkan() && self.is_decorated(id, decoration::BuiltIn) =>
            {
                self.require_stages(
                    user,
                    function,
                    WORKGROUPS,
                    "the built-in WorkgroupSize",
                    "VUID-WorkgroupSize-WorkgroupSize-04425",
                );
            }
            SampledImage => {
                let is_near = definition.offset > block_start && definition.offset < user.offset;
                self.require(is_near, user, "it must be in the block of the OpSampledImage that it uses");
                self.require(takes_sampled_image(user), user, "it cannot take the result of an OpSampledImage");
            }
            FConvert if self.has(capability::Shader) && self.is_decorated(id, decoration::FPRoundingMode) => {
                use storage_class::*;
                let is_outside = |class| {
                    matches!(class, StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant | Input | Output)
                };
                let is_stored = user.opcode == Store && self.storage_of(operand(user, 0)).is_some_and(is_outside);
                let fits = user.opcode == FConvert || is_stored && self.numbers(ty).width == 16;
                self.require(fits, user, "in a shader, a conversion with an FPRoundingMode can only be stored, as 16-bit floats in a buffer or an output");
            }
            _ => {}
        }
        let is_narrow = self.holds(ty, Holds::STORED_ONLY)
            && !matches!(user.opcode, Store | CopyObject | FConvert | SConvert | UConvert);
        self.require(!is_narrow, user, "using 8-bit or 16-bit numbers here needs Int8, Int16 or Float16");
    }
}
