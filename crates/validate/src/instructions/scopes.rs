//! The rules for scopes and memory semantics, and for the barriers that consist of them.

use super::signature::{I32, U32, UNSIGNED};
use crate::stages::*;
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::memory_semantics::*;
use spirula_ir::grammar::{Class, EnumKind, capability, memory_model, opcode as op, scope};

const ORDERS: u32 = Acquire | Release | AcquireRelease | SequentiallyConsistent;
const VULKAN_STORAGE: u32 = UniformMemory | WorkgroupMemory | ImageMemory | OutputMemory;

impl Validator<'_> {
    /// The value of a scope or of memory semantics, if it is known.
    fn enumerant_in(&self, inst: Inst<'_>, what: &str, id: u32) -> Option<u32> {
        self.require_fit(inst, what, id, I32);
        let value = self.word(id);
        if value.is_none() && self.has(capability::Shader) {
            let may_specialize = self.has_any(&[capability::CooperativeMatrixNV, capability::CooperativeMatrixKHR]);
            let fits = may_specialize && self.is_constant(id);
            self.require(fits, inst, "in a shader, scopes and memory semantics must be constants");
        }
        value
    }

    fn scope_in(&self, inst: Inst<'_>, id: u32) -> Option<u32> {
        let value = self.enumerant_in(inst, "a scope", id)?;
        require!(self, EnumKind::Scope.is_known(value), inst, "{value} is not a scope");
        Some(value)
    }

    pub fn check_execution_scope(&self, inst: Inst<'_>, id: u32, function: u32) {
        let Some(scope) = self.scope_in(inst, id) else { return };
        let (is_subgroup, name) = (scope == scope::Subgroup, || EnumKind::Scope.describe(scope));
        if inst.grammar().class == Class::NonUniform || inst.opcode == op::GroupNonUniformRotateKHR {
            require_in_vulkan!(
                self,
                is_subgroup,
                inst,
                "None-04642",
                "its execution scope must be Subgroup, not {}",
                name()
            );
            require!(self, is_subgroup, inst, "its execution scope must be Subgroup, not {}", name());
        }
        if self.is_vulkan() && !is_subgroup {
            let is_workgroup = scope == scope::Workgroup;
            require_in_vulkan!(
                self,
                is_workgroup,
                inst,
                "None-04636",
                "its execution scope must be Workgroup or Subgroup, not {}",
                name()
            );
            self.require_stages(inst, function, WORKGROUPS | CONTROL, "the execution scope Workgroup", "None-04637");
        }
    }

    pub(super) fn check_memory_scope(&self, inst: Inst<'_>, id: u32, function: u32) {
        let Some(scope) = self.scope_in(inst, id) else { return };
        match scope {
            scope::QueueFamily => {
                self.require_capability(inst, "the scope QueueFamily", &[capability::VulkanMemoryModel])
            }
            scope::Device if self.has(capability::VulkanMemoryModel) => {
                self.require_capability(inst, "the scope Device", &[capability::VulkanMemoryModelDeviceScope]);
            }
            _ if !self.is_vulkan() => {}
            scope::CrossDevice => require_in_vulkan!(
                self,
                false,
                inst,
                "None-04638",
                "Vulkan has no CrossDevice scope; the widest is Device"
            ),
            scope::Subgroup if self.is_vulkan_before(1) => {
                let has_subgroups = self.has_any(&[
                    capability::SubgroupBallotKHR,
                    capability::SubgroupVoteKHR,
                    capability::GroupNonUniform,
                ]);
                require_in_vulkan!(
                    self,
                    has_subgroups,
                    inst,
                    "SubgroupVoteKHR-07951",
                    "the memory scope Subgroup needs a capability for subgroups"
                );
            }
            scope::ShaderCallKHR => {
                self.require_stages(inst, function, RAYS, "the memory scope ShaderCallKHR", "None-04640")
            }
            scope::Workgroup => {
                self.require_stages(inst, function, WORKGROUPS | CONTROL, "the memory scope Workgroup", "None-07321");
                if self.memory_model == memory_model::GLSL450 {
                    let subject = "in the GLSL450 memory model, the memory scope Workgroup";
                    self.require_stages(inst, function, WORKGROUPS, subject, "ExecutionModel-07320");
                }
            }
            _ => {}
        }
    }

    /// Checks memory semantics that go with a scope, and gives their value.
    pub(super) fn check_semantics(&self, inst: Inst<'_>, id: u32, scope: u32) -> Option<u32> {
        let bits = self.enumerant_in(inst, "memory semantics", id)?;
        let (has, is_ordered) = (|any: u32| bits & any != 0, bits & ORDERS != 0);
        let rule = |holds: bool, vuid: &str, message: &str| {
            require_in_vulkan!(self, holds, inst, vuid, "{message}");
            self.require(holds, inst, message);
        };
        rule((bits & ORDERS).count_ones() < 2, "MemorySemantics-10865", "its semantics can have only one memory order");
        for bit in [MakeAvailable, MakeVisible, OutputMemory, Volatile].into_iter().filter(|&bit| has(bit)) {
            self.require_capability(inst, &EnumKind::MemorySemantics.describe(bit), &[capability::VulkanMemoryModel]);
        }
        if has(UniformMemory) {
            self.require_capability(inst, "UniformMemory", &[capability::Shader]);
        }
        let is_consistent = has(SequentiallyConsistent);
        require_in_vulkan!(
            self,
            !is_consistent,
            inst,
            "MemorySemantics-10866",
            "Vulkan has no SequentiallyConsistent; use AcquireRelease"
        );
        self.require(
            !is_consistent || self.memory_model != memory_model::Vulkan,
            inst,
            "the Vulkan memory model has no SequentiallyConsistent",
        );
        match inst.opcode {
            op::AtomicStore | op::AtomicFlagClear => {
                rule(!has(Acquire | AcquireRelease), "MemorySemantics-10867", "a store cannot acquire")
            }
            op::AtomicLoad => rule(!has(Release | AcquireRelease), "MemorySemantics-10868", "a load cannot release"),
            op::MemoryBarrier => require_in_vulkan!(
                self,
                is_ordered,
                inst,
                "MemorySemantics-10869",
                "its semantics must acquire or release"
            ),
            _ => {}
        }
        let storage = "UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory";
        if is_ordered != has(VULKAN_STORAGE) && (self.is_vulkan() || self.memory_model == memory_model::Vulkan) {
            rule(
                !is_ordered,
                "MemorySemantics-10870",
                &format!("semantics that acquire or release must name {storage}"),
            );
            rule(
                is_ordered,
                "MemorySemantics-10871",
                &format!("semantics that name {storage} must acquire or release"),
            );
        }
        rule(
            !has(MakeAvailable) || has(Release | AcquireRelease),
            "MemorySemantics-10872",
            "MakeAvailable needs Release or AcquireRelease",
        );
        rule(
            !has(MakeVisible) || has(Acquire | AcquireRelease),
            "MemorySemantics-10873",
            "MakeVisible needs Acquire or AcquireRelease",
        );
        rule(
            !has(Volatile) || inst.grammar().class == Class::Atomic,
            "MemorySemantics-10874",
            "only the semantics of an atomic can be Volatile",
        );
        let is_alone = self.word(scope) == Some(scope::Invocation);
        require_in_vulkan!(
            self,
            !is_alone || !is_ordered,
            inst,
            "None-04641",
            "with the memory scope Invocation, its semantics must be None"
        );
        Some(bits)
    }

    /// The semantics of a comparison that fails cannot ask for more than those of one that succeeds.
    pub(super) fn check_unequal_semantics(&self, inst: Inst<'_>, equal: u32, unequal: u32) {
        self.require(
            unequal & (Release | AcquireRelease) == 0,
            inst,
            "its semantics for unequal values cannot release",
        );
        self.require((equal ^ unequal) & Volatile == 0, inst, "both of its semantics must be Volatile, or neither");
        let is_stronger = unequal & Acquire != 0 && equal & (Acquire | AcquireRelease | SequentiallyConsistent) == 0
            || unequal & !equal & SequentiallyConsistent != 0;
        require_in_vulkan!(
            self,
            !is_stronger,
            inst,
            "UnequalMemorySemantics-10876",
            "its semantics for unequal values cannot be the stronger"
        );
        self.require(!is_stronger, inst, "its semantics for unequal values cannot be the stronger");
        let extra = unequal & !equal;
        require_in_vulkan!(
            self,
            extra & VULKAN_STORAGE == 0,
            inst,
            "UnequalMemorySemantics-10877",
            "its semantics for unequal values cannot name more storage"
        );
        require_in_vulkan!(
            self,
            extra & MakeVisible == 0,
            inst,
            "UnequalMemorySemantics-10878",
            "its semantics for unequal values cannot alone have MakeVisible"
        );
    }

    pub(super) fn check_barrier(&self, inst: Inst<'_>, function: u32) {
        let memory = match inst.opcode {
            op::ReadClockKHR => return self.check_clock(inst),
            op::ControlBarrier => {
                if !self.is_since(3) {
                    self.require_stages(
                        inst,
                        function,
                        WORKGROUPS | CONTROL | KERNEL,
                        "before SPIR-V 1.3, a control barrier",
                        "",
                    );
                }
                self.check_execution_scope(inst, operand(inst, 0), function);
                1
            }
            op::MemoryNamedBarrier => 1,
            op::MemoryBarrier => 0,
            _ => return,
        };
        self.check_memory_scope(inst, operand(inst, memory), function);
        self.check_semantics(inst, operand(inst, memory + 1), operand(inst, memory));
    }

    fn check_clock(&self, inst: Inst<'_>) {
        let is_time =
            self.fit(&UNSIGNED.bits(&[64]), inst.words[0]).or(self.fit(&U32.vector(&[2]), inst.words[0])).is_some();
        self.require(is_time, inst, "its result must be u64, or a vector of two u32");
        let Some(scope) = self.scope_in(inst, operand(inst, 0)) else { return };
        let has_clock = matches!(scope, scope::Subgroup | scope::Device);
        require_in_vulkan!(self, has_clock, inst, "OpReadClockKHR-04652", "its scope must be Subgroup or Device");
        let has_clock = has_clock || scope == scope::Workgroup;
        self.require(
            has_clock || !self.is_opencl(),
            inst,
            "for OpenCL, its scope must be Subgroup, Workgroup or Device",
        );
    }
}
