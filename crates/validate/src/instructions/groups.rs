//! What the instructions of subgroups and workgroups ask beyond their signatures.

use super::signature::{INT, UNSIGNED};
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, group_operation as operation, storage_class};

impl Validator<'_> {
    pub(super) fn check_group(&self, inst: Inst<'_>, function: u32) {
        let is_scoped = inst.grammar().class == Class::NonUniform
            && !matches!(
                inst.opcode,
                GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR | GroupNonUniformPartitionEXT
            );
        if is_scoped || inst.opcode == GroupNonUniformRotateKHR {
            self.check_execution_scope(inst, operand(inst, 0), function);
        }
        match inst.opcode {
            GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast => {
                self.require(
                    self.is_since(5) || self.is_constant(operand(inst, 2)),
                    inst,
                    "before SPIR-V 1.5, its index must be a constant",
                );
            }
            GroupNonUniformQuadSwap => {
                self.require(self.is_constant(operand(inst, 2)), inst, "its direction must be a constant")
            }
            GroupNonUniformBallotBitCount => {
                let (is_plain, vuid) =
                    (operand(inst, 1) <= operation::ExclusiveScan, "OpGroupNonUniformBallotBitCount-04685");
                require_in_vulkan!(
                    self,
                    is_plain,
                    inst,
                    vuid,
                    "its operation must be Reduce, InclusiveScan or ExclusiveScan"
                );
            }
            GroupNonUniformIAdd..=GroupNonUniformLogicalXor => match (operand(inst, 1), inst.operands().get(3)) {
                (..=operation::ExclusiveScan, None) => {}
                (operation::ClusteredReduce, None) => self.fail(inst, "ClusteredReduce needs the size of a cluster"),
                (_, None) => self.fail(inst, "a partitioned operation needs a ballot"),
                (..=operation::ClusteredReduce, Some(&size)) => {
                    self.require_fit(inst, "its cluster size", size, UNSIGNED.constant())
                }
                (_, Some(&ballot)) => self.require_fit(inst, "its ballot", ballot, INT.vector(&[4])),
            },
            GroupNonUniformRotateKHR => {
                let size = self.integer(operand(inst, 3));
                self.require(size.is_none_or(u64::is_power_of_two), inst, "its cluster size must be a power of two");
            }
            GroupAsyncCopy => {
                let [target, source] = [operand(inst, 1), operand(inst, 2)];
                self.require(
                    self.pointee_of(target) == self.pointee_of(source),
                    inst,
                    "its pointers must point at the same type",
                );
                let classes = [target, source].map(|pointer| self.storage_of(pointer));
                let crosses = [storage_class::Workgroup, storage_class::CrossWorkgroup]
                    .iter()
                    .all(|&class| classes.contains(&Some(class)));
                self.require(crosses, inst, "it must copy between Workgroup and CrossWorkgroup storage");
                if self.address_width().is_some() {
                    self.require_size(inst, "its number of elements", operand(inst, 3));
                    self.require_size(inst, "its stride", operand(inst, 4));
                }
            }
            _ => {}
        }
    }
}
