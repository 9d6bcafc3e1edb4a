//! The rules for atomics: the types and the storage that they work on, and the capabilities for those.

use super::signature::{BOOL, FLOAT, INT, NUMBER, POINTER};
use crate::Api;
use crate::names::storage_name;
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::availability::features;
use spirula_ir::grammar::capability::*;
use spirula_ir::grammar::{opcode as op, storage_class};

impl Validator<'_> {
    pub(super) fn check_atomic(&self, inst: Inst<'_>, function: u32) {
        let pointer = operand(inst, 0);
        let is_flag = matches!(inst.opcode, op::AtomicFlagTestAndSet | op::AtomicFlagClear);
        let is_comparison = matches!(inst.opcode, op::AtomicCompareExchange | op::AtomicCompareExchangeWeak);
        let values = operands_from(inst, 3 + usize::from(is_comparison));
        let data = inst
            .result_type()
            .filter(|_| !is_flag)
            .or(self.pointee_of(pointer))
            .unwrap_or(self.type_id(operand(inst, 3)));
        let numbers = self.numbers(data);
        let is_halves = self.has(AtomicFloat16VectorNV) && self.fit(&FLOAT.bits(&[16]).vector(&[2, 4]), data).is_some();
        match inst.opcode {
            op::AtomicFAddEXT | op::AtomicFMinEXT | op::AtomicFMaxEXT | op::AtomicExchange if is_halves => {}
            op::AtomicFAddEXT | op::AtomicFMinEXT | op::AtomicFMaxEXT => {
                self.require_result(inst, FLOAT);
                let by_width = match inst.opcode {
                    op::AtomicFAddEXT => [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT],
                    _ => [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT],
                };
                self.require_capability(
                    inst,
                    "an atomic on this float",
                    &[by_width[(numbers.width as usize / 32).min(2)]],
                );
            }
            op::AtomicLoad | op::AtomicExchange => self.require_result(inst, NUMBER),
            op::AtomicStore => self.require_fit(inst, "its value", operand(inst, 3), NUMBER),
            op::AtomicFlagTestAndSet => self.require_result(inst, BOOL),
            op::AtomicFlagClear => {}
            _ => self.require_result(inst, INT),
        }
        self.require_fit(inst, "its pointer", pointer, POINTER);
        self.require(!is_flag || numbers.is_word(), inst, "a flag must be a 32-bit integer");
        let agrees = self.pointee_of(pointer).is_none_or(|pointee| pointee == data);
        require!(
            self,
            agrees,
            inst,
            "its pointer must point at {}, but is {}",
            self.type_name(data),
            self.type_name(self.type_id(pointer))
        );
        values.iter().for_each(|&value| self.require_type(inst, "its value", value, data));
        if numbers.is_scalar_of(op::TypeInt) && numbers.width == 64 {
            self.require_need(inst, &features::WIDE_ATOMIC);
        }
        self.storage_of(pointer).into_iter().for_each(|storage| self.check_atomic_storage(inst, storage));
        self.check_memory_scope(inst, operand(inst, 1), function);
        let equal = self.check_semantics(inst, operand(inst, 2), operand(inst, 1));
        if is_comparison
            && let Some((equal, unequal)) = equal.zip(self.check_semantics(inst, operand(inst, 3), operand(inst, 1)))
        {
            self.check_unequal_semantics(inst, equal, unequal);
        }
    }

    fn check_atomic_storage(&self, inst: Inst<'_>, storage: u32) {
        use storage_class::*;
        let is_in_vulkan = matches!(
            storage,
            Uniform | StorageBuffer | Workgroup | Image | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT
        );
        let is_allowed = match (storage, self.options.target.api) {
            (Generic, Api::OpenCl { version, .. }) => version.major >= 2,
            (_, Api::OpenCl { .. }) => matches!(storage, Function | Workgroup | CrossWorkgroup),
            (Function, _) => !self.has(Shader),
            _ => is_in_vulkan || matches!(storage, CrossWorkgroup | Generic | AtomicCounter | NodePayloadAMDX),
        };
        let message = || format!("an atomic cannot work on this storage class, {}", storage_name(storage));
        require_in_vulkan!(self, is_in_vulkan, inst, "None-04686", "{}", message());
        require!(self, is_allowed, inst, "{}", message());
    }
}
