//! Where an instruction may run: in which stages, and with which execution modes.

use crate::names::storage_name;
use crate::stages::*;
use crate::validator::{Validator, is_pointer, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, execution_mode, storage_class as storage};

/// Whether it compares values with those of neighbouring invocations.
fn takes_derivatives(opcode: u16) -> bool {
    matches!(opcode, DPdx..=FwidthCoarse | ImageQueryLod) || super::images::has_implicit_lod(opcode)
}

fn stages_of_instruction(opcode: u16) -> Stages {
    match opcode {
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => FRAGMENT,
        BeginInvocationInterlockEXT | EndInvocationInterlockEXT => FRAGMENT,
        _ if takes_derivatives(opcode) => FRAGMENT | COMPUTE | TASK_EXT | MESH_EXT,
        EmitVertex..=EndStreamPrimitive => GEOMETRY,
        EmitMeshTasksEXT => TASK_EXT,
        SetMeshOutputsEXT => MESH_EXT,
        TraceRayKHR => TRACERS,
        ExecuteCallableKHR => TRACERS | CALLABLE,
        ReportIntersectionKHR => INTERSECTION,
        IgnoreIntersectionKHR | TerminateRayKHR => ANY_HIT,
        ReorderThreadWithHitObjectNV
        | ReorderThreadWithHintNV
        | ReorderThreadWithHintEXT
        | ReorderThreadWithHitObjectEXT => RAY_GENERATION,
        HitObjectReorderExecuteShaderEXT..=HitObjectTraceMotionReorderExecuteEXT => RAY_GENERATION,
        HitObjectRecordHitMotionNV..=HitObjectIsMissNV | HitObjectRecordFromQueryEXT..=HitObjectGetRayTMaxEXT => {
            TRACERS
        }
        HitObjectGetClusterIdNV..=HitObjectIsMissEXT | HitObjectGetSpherePositionNV..=HitObjectIsLSSHitNV => TRACERS,
        _ => ALL,
    }
}

/// The stages that may use a storage class, and the id of that rule.
fn stages_of_storage(class: u32, is_vulkan: bool) -> (Stages, &'static str) {
    match class {
        storage::Output if is_vulkan => (ALL & !(COMPUTE | RAYS), "None-04644"),
        storage::Workgroup if is_vulkan => (WORKGROUPS, "None-04645"),
        storage::TileImageEXT if is_vulkan => (FRAGMENT, "None-08720"),
        storage::RayPayloadKHR => (TRACERS, "RayPayloadKHR-04698"),
        storage::IncomingRayPayloadKHR => (ANY_HIT | CLOSEST_HIT | MISS, "IncomingRayPayloadKHR-04699"),
        storage::HitAttributeKHR => (HITS, "HitAttributeKHR-04701"),
        storage::CallableDataKHR => (TRACERS | CALLABLE, "CallableDataKHR-04704"),
        storage::IncomingCallableDataKHR => (CALLABLE, "IncomingCallableDataKHR-04705"),
        storage::ShaderRecordBufferKHR => (RAYS, "ShaderRecordBufferKHR-07119"),
        storage::TaskPayloadWorkgroupEXT => (TASK_EXT | MESH_EXT, ""),
        storage::HitObjectAttributeNV | storage::HitObjectAttributeEXT => (TRACERS, ""),
        _ => (ALL, ""),
    }
}

impl Validator<'_> {
    pub(super) fn check_placement(&self, inst: Inst<'_>, function: u32) {
        let allowed = stages_of_instruction(inst.opcode);
        if allowed != ALL {
            self.require_stages(inst, function, allowed, "it", "");
            let (lack, modes) = match inst.opcode {
                BeginInvocationInterlockEXT | EndInvocationInterlockEXT => {
                    (LACKS_INTERLOCK, "an execution mode for interlocks")
                }
                opcode if takes_derivatives(opcode) && !matches!(opcode, DPdx..=FwidthCoarse) => {
                    (LACKS_DERIVATIVE_GROUPS, "the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR")
                }
                _ => return,
            };
            if let Some(entry) = self.reached_from(function, lack) {
                self.fail(inst, format!("{} reaches it, and so needs {modes}", self.entry_point_name(entry)));
            }
        }
    }

    pub(super) fn check_mesh_counts(&self, inst: Inst<'_>, function: u32) {
        let Some(entry) = self.reached_from(function, MESH_EXT) else { return };
        for (&count, mode) in
            inst.operands().iter().zip([execution_mode::OutputVertices, execution_mode::OutputPrimitivesEXT])
        {
            let most = self.modes.get(&(operand(entry, 1), mode)).map(|&mode| operand(mode, 2));
            if let Some((count, most)) = self.word(count).zip(most) {
                require!(
                    self,
                    count <= most,
                    inst,
                    "its count {count} is more than the {most} of {}",
                    EnumKind::ExecutionMode.describe(mode)
                );
            }
        }
    }

    /// Checks the stage of an instruction that names a variable, or that gives a pointer.
    pub fn check_storage_stage(&self, inst: Inst<'_>, function: u32, pointer_type: Inst<'_>) {
        let class = operand(pointer_type, 0);
        let (allowed, vuid) = stages_of_storage(class, self.is_vulkan());
        if allowed != ALL && is_pointer(pointer_type) && self.reached_from(function, ALL & !allowed).is_some() {
            self.require_stages(inst, function, allowed, &format!("{} storage", storage_name(class)), vuid);
        }
    }
}
