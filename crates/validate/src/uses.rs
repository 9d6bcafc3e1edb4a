//! Values that only some instructions may use: images, narrow numbers, rounded conversions, and scopes.

use crate::layout::needs_block;
use crate::validator::Validator;
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::{
    BindlessTextureNV, CooperativeMatrixNV, Shader, VulkanMemoryModel, VulkanMemoryModelDeviceScope,
};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, EnumKind, NAMES, Operand, OperandKind, decoration, scope};

impl Validator<'_> {
    pub fn check_uses(&self) {
        let mut block_start = 0;
        for inst in self.routines(Function).flat_map(|(_, body)| body).filter(|&inst| needs_block(inst)) {
            match inst.opcode {
                Label => block_start = inst.offset,
                Phi | Select if !self.has_any(&[BindlessTextureNV]) => {
                    let is_opaque =
                        matches!(self.def(inst.words[0]).opcode, TypeImage | TypeSampler | TypeSampledImage);
                    self.require(!is_opaque, inst, "it cannot choose among images or samplers");
                }
                _ => {}
            }
            self.for_each_id(inst, &mut |id, operand| {
                self.check_use(inst, id, block_start);
                self.check_scope(inst, id, operand);
            });
        }
    }

    fn check_use(&self, user: Inst<'_>, id: u32, block_start: usize) {
        let definition = self.def(id);
        match definition.opcode {
            Function => return,
            SampledImage => {
                let is_near = definition.offset > block_start;
                self.require(is_near, user, "it must be in the block of the OpSampledImage that it uses");
            }
            FConvert if self.has_any(&[Shader]) && self.is_decorated(id, decoration::FPRoundingMode) => {
                let fits = matches!(user.opcode, Store | FConvert);
                self.require(fits, user, "in a shader, a conversion with an FPRoundingMode can only be stored");
            }
            _ => {}
        }
        if !matches!(user.opcode, Store | CopyObject | FConvert | SConvert | UConvert) {
            let is_narrow = self.contents(self.type_id(id)).is_for_storage_only;
            self.require(!is_narrow, user, "using 8-bit or 16-bit numbers here needs Int8, Int16 or Float16");
        }
    }

    /// Checks an operand that is a scope or memory semantics.
    fn check_scope(&self, user: Inst<'_>, id: u32, operand: &Operand) {
        let OperandKind::EnumId(kind) = operand.kind else { return };
        if !matches!(user.grammar().class, Class::Atomic | Class::Barrier | Class::Memory | Class::NonUniform) {
            return;
        }
        let value = self.integer(id);
        let may_vary = !self.has_any(&[Shader]) || self.has_any(&[CooperativeMatrixNV]);
        self.require(value.is_some() || may_vary, user, "in a shader, scopes and memory semantics must be constants");
        let is_device = kind == EnumKind::Scope
            && value == Some(scope::Device.into())
            && NAMES[usize::from(operand.name)] != "execution";
        let is_allowed = !self.has_any(&[VulkanMemoryModel]) || self.has_any(&[VulkanMemoryModelDeviceScope]);
        self.require(!is_device || is_allowed, user, "Device scope needs the VulkanMemoryModelDeviceScope capability");
    }
}
