//! What conversions ask beyond their signatures: bitcasts, and the conversions of pointers.

use super::signature::{INT, INTS, POINTER, UNSIGNED};
use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{addressing_model, capability, storage_class};

impl Validator<'_> {
    pub(super) fn check_conversion(&self, inst: Inst<'_>) {
        let (Some(result), input) = (inst.result(), operand(inst, 0)) else { return };
        match inst.opcode {
            Bitcast => self.check_bitcast(inst),
            ConvertPtrToU => self.check_address(inst, input, result),
            ConvertUToPtr => self.check_address(inst, result, input),
            PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => {
                let agree = self.pointee_of(input) == self.pointee_of(result);
                self.require(agree, inst, "its operand and its result must point at the same type");
                let is_named =
                    inst.opcode != GenericCastToPtrExplicit || self.storage_of(result) == Some(operand(inst, 1));
                self.require(is_named, inst, "its result must have the storage class that it names");
            }
            _ => {}
        }
        let is_narrow =
            self.holds(inst.words[0], Holds::STORED_ONLY) && !matches!(inst.opcode, UConvert | SConvert | FConvert);
        self.require(
            !is_narrow,
            inst,
            "without Int8, Int16 or Float16, only a change of width can give 8-bit or 16-bit numbers",
        );
    }

    /// A conversion between a pointer and an integer, either way.
    fn check_address(&self, inst: Inst<'_>, pointer: u32, integer: u32) {
        if self.has(capability::MaskedGatherScatterINTEL) && self.numbers_of(pointer).is_vector() {
            return;
        }
        self.require_fit(inst, "its pointer", pointer, POINTER);
        self.require_fit(inst, "its integer", integer, if inst.opcode == ConvertPtrToU { UNSIGNED } else { INT });
        self.require(self.addressing_model != addressing_model::Logical, inst, "a Logical module has no addresses");
        if self.addressing_model == addressing_model::PhysicalStorageBuffer64 {
            let has_address = self.storage_of(pointer) == Some(storage_class::PhysicalStorageBuffer);
            self.require(has_address, inst, "only a PhysicalStorageBuffer pointer has an address");
            let is_long = self.numbers_of(integer).width == 64;
            require_in_vulkan!(self, is_long, inst, "PhysicalStorageBuffer64-04710", "its integer must have 64 bits");
        }
    }

    fn check_bitcast(&self, inst: Inst<'_>) {
        let types = [self.type_id(operand(inst, 0)), inst.words[0]];
        let [from, to] = types.map(|ty| self.numbers(ty));
        let takes_pairs = self.is_since(5) || self.declared.has_extension("SPV_KHR_physical_storage_buffer");
        let is_address = |ty: u32| match takes_pairs {
            true => self.fit(&INT, ty).or(self.fit(&INTS.bits(&[32]), ty)).is_some(),
            false => self.fit(&INT, ty).is_some(),
        };
        let bits = |it: crate::numbers::Numbers| it.count.map(|count| u64::from(count) * u64::from(it.width));
        let (fits, why) = match types.map(|ty| is_pointer(self.def(ty))) {
            [true, true] => (true, ""),
            [true, false] => (is_address(types[1]), "a pointer only becomes a pointer or an address"),
            [false, true] => (is_address(types[0]), "a pointer is only made of a pointer or an address"),
            _ if from.is_cooperative_matrix() || to.is_cooperative_matrix() => (
                self.cooperative_shapes_agree(types[0], types[1]) && from.width == to.width,
                "both must be cooperative matrices of one size",
            ),
            _ if !from.is_numeric() || !to.is_numeric() => {
                (false, "both must be numbers, vectors of numbers or pointers")
            }
            _ => (bits(from).zip(bits(to)).is_none_or(|(from, to)| from == to), "they must have as many bits"),
        };
        require!(
            self,
            fits,
            inst,
            "it cannot turn {} into {}: {why}",
            self.type_name(types[0]),
            self.type_name(types[1])
        );
    }
}
