//! The rules for entry points and their interfaces, and for the linkage of functions.
//!
//! An interface must list the global variables that the entry point's function names, and those that its callees name.
//! So each entry point follows the calls from its function.

use super::entry_point;
use crate::faults::citing;
use crate::names::storage_name;
use crate::stages::{MESH_EXT, TASK_EXT, stage_of};
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::HEADER_WORDS;
use spirula_ir::grammar::{capability, decoration, execution_model, linkage_type, storage_class};
use spirula_ir::{Map, Set};

/// How many steps beyond one per word may go into following calls. Entry points times functions is quadratic.
const STEPS: usize = 1 << 20;

/// The storage classes of which an interface may list one variable, and the id of that rule if it is Vulkan's alone.
const SINGLE: [(u32, &str); 5] = [
    (storage_class::PushConstant, "OpVariable-06673"),
    (storage_class::IncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"),
    (storage_class::HitAttributeKHR, "HitAttributeKHR-04702"),
    (storage_class::IncomingCallableDataKHR, "IncomingCallableDataKHR-04706"),
    (storage_class::TaskPayloadWorkgroupEXT, ""),
];

impl Validator<'_> {
    pub(super) fn check_entry_points(&self) {
        let is_entry = |inst: &Inst<'_>| matches!(inst.opcode, EntryPoint | ConditionalEntryPointINTEL);
        let functions: Set<u32> = self.globals().filter(is_entry).map(|inst| entry_point(inst).0).collect();
        if !self.options.is_unfinished && self.index.words.len() > HEADER_WORDS {
            let has_graphs = self.has(capability::GraphARM);
            let is_entered = match has_graphs {
                true => self.globals().any(|inst| inst.opcode == GraphEntryPointARM),
                false => !functions.is_empty() || self.has(capability::Linkage),
            };
            let lacks = if has_graphs { "no graph entry point" } else { "no entry point, and no Linkage capability" };
            require!(self, is_entered, self.index.at(HEADER_WORDS), "the module has {lacks}");
        }
        for inst in self.globals().filter(|inst| matches!(inst.opcode, ExecutionMode | ExecutionModeId)) {
            self.require(functions.contains(&operand(inst, 0)), inst, "its function is not an entry point");
        }
        self.check_linkage(&functions);
        let (mut names, mut steps, mut mesh_kind) = (Set::default(), STEPS + self.index.words.len(), None);
        for inst in self.entry_points() {
            let (model, (function, name, interface)) = (operand(inst, 0), entry_point(inst));
            self.require(self.def(function).opcode == Function, inst, "it must name a function");
            self.require(self.type_of(function).opcode == TypeVoid, inst, "its function must return nothing");
            let takes_nothing = model == execution_model::Kernel || self.parameters_of(function).is_empty();
            self.require(takes_nothing, inst, "the function of a shader cannot have parameters");
            self.require(names.insert((model, name)), inst, "another entry point has its name and execution model");
            if stage_of(model) & (crate::stages::TASK | crate::stages::MESH) != 0 {
                let is_ext = stage_of(model) & (TASK_EXT | MESH_EXT) != 0;
                let agrees = *mesh_kind.get_or_insert(is_ext) == is_ext;
                require_in_vulkan!(
                    self,
                    agrees,
                    inst,
                    "MeshEXT-07102",
                    "a module cannot have both the EXT and the NV stages for meshes"
                );
            }
            self.check_interface(inst, interface);
            self.check_used_variables(inst, function, interface, &mut steps);
        }
        if self.is_vulkan() {
            self.check_recursion();
        }
    }

    fn check_linkage(&self, entry_points: &Set<u32>) {
        for (header, body) in self.routines(Function) {
            let (id, mut has_body) = (header.words[1], false);
            for inst in body {
                has_body |= inst.opcode == Label;
                let calls_entry = inst.opcode == FunctionCall && entry_points.contains(&operand(inst, 0));
                self.require(!calls_entry, inst, "an entry point cannot be called");
            }
            let linkage = self.linkage(id);
            self.require(
                linkage.is_none() || !entry_points.contains(&id),
                header,
                "an entry point cannot have linkage",
            );
            let agrees = has_body != (linkage == Some(linkage_type::Import));
            self.require(agrees, header, "a function must have either a body or Import linkage");
        }
    }

    /// Whether an interface is to list a variable.
    fn is_for_interface(&self, id: u32) -> bool {
        let is_passed = matches!(operand(self.def(id), 0), storage_class::Input | storage_class::Output);
        self.is_global_variable(id) && (self.is_since(4) || is_passed)
    }

    fn check_interface(&self, inst: Inst<'_>, interface: &[u32]) {
        let (mut listed, mut built_in_structs, mut singles) = (Set::default(), Map::default(), Map::default());
        let (mut shared_blocks, mut shared_others, mut are_aliased) = (0, 0, true);
        for &id in interface {
            let (storage, held) = (operand(self.def(id), 0), self.held_by(self.def(id)));
            let kinds = if self.is_since(4) { "global variables" } else { "inputs and outputs before SPIR-V 1.4" };
            require!(
                self,
                self.is_for_interface(id),
                inst,
                "its interface can list only {kinds}, but lists {}",
                self.name(id)
            );
            require!(
                self,
                listed.insert(id) || !self.is_since(4),
                inst,
                "its interface lists {} twice",
                self.variable_name(id)
            );
            if self.is_built_in_struct(held) {
                let is_alone = *built_in_structs.entry(storage).or_insert(id) == id;
                self.require(is_alone, inst, "its interface has two structs of built-ins in one storage class");
            }
            if let Some(&(_, vuid)) = SINGLE.iter().find(|it| it.0 == storage && (self.is_vulkan() || it.1.is_empty()))
                && *singles.entry(storage).or_insert(id) != id
            {
                self.fail(
                    inst,
                    citing(format!("its interface can list only one {} variable", storage_name(storage)), vuid),
                );
            }
            if storage == storage_class::Workgroup {
                let is_block = self.def(held).opcode == TypeStruct && self.is_block(held);
                *(if is_block { &mut shared_blocks } else { &mut shared_others }) += 1;
                are_aliased &= self.is_decorated(id, decoration::Aliased);
            }
            let is_mesh_output = operand(inst, 0) == execution_model::MeshEXT && storage == storage_class::Output;
            let is_arrayed =
                !is_mesh_output || self.def(held).opcode == TypeArray || self.is_decorated(id, decoration::BuiltIn);
            require!(
                self,
                is_arrayed,
                inst,
                "{} is an output of a mesh shader, so it must be an array",
                self.variable_name(id)
            );
        }
        if self.has(capability::TileShadingQCOM) {
            let has_tiles = matches!(operand(inst, 0), execution_model::Fragment | execution_model::GLCompute);
            require_in_vulkan!(
                self,
                has_tiles,
                inst,
                "TileShadingQCOM-10686",
                "with TileShadingQCOM, it must be Fragment or GLCompute"
            );
        }
        if shared_blocks > 0 {
            self.require_capability(
                inst,
                "a Block in Workgroup storage",
                &[capability::WorkgroupMemoryExplicitLayoutKHR],
            );
            self.require(shared_others == 0, inst, "either all of its Workgroup variables are blocks, or none is");
            self.require(
                shared_blocks == 1 || are_aliased,
                inst,
                "its Workgroup blocks share their memory, so each must be Aliased",
            );
        }
    }

    fn check_used_variables(&self, inst: Inst<'_>, function: u32, interface: &[u32], steps: &mut usize) {
        let listed: Set<u32> = interface.iter().copied().collect();
        let (mut seen, mut pending, mut push_constants) = (Set::default(), vec![function], None);
        while let Some(id) = pending.pop().filter(|_| *steps > 0) {
            if self.is_for_interface(id) && !listed.contains(&id) && !self.has_failed(inst) {
                self.fail_also(inst, format!("its interface lacks {}, which it uses", self.variable_name(id)));
            }
            if self.is_global_variable(id)
                && operand(self.def(id), 0) == storage_class::PushConstant
                && let Some(other) = push_constants.replace(id)
            {
                let [one, other] = [id, other].map(|id| self.variable_name(id));
                require_in_vulkan!(
                    self,
                    false,
                    inst,
                    "OpEntryPoint-06674",
                    "it can use only one block of push constants, but uses {one} and {other}"
                );
            }
            let named = self.reach.named.get(&id).map_or(&[][..], Vec::as_slice);
            *steps = steps.saturating_sub(named.len());
            pending.extend(named.iter().filter(|&&next| seen.insert(next)));
        }
    }

    fn check_recursion(&self) {
        // A function is open while the search is among its callees.
        let mut is_open = Map::default();
        let mut pending: Vec<_> = self.entry_points().map(|entry| (operand(entry, 1), false)).collect();
        while let Some((function, is_leaving)) = pending.pop() {
            match is_open.get(&function) {
                _ if is_leaving => _ = is_open.insert(function, false),
                Some(&is_open) => {
                    require_in_vulkan!(
                        self,
                        !is_open,
                        self.def(function),
                        "None-04634",
                        "{} calls itself, and a shader cannot recurse",
                        self.name(function)
                    );
                }
                None => {
                    is_open.insert(function, true);
                    pending.push((function, true));
                    pending
                        .extend(self.reach.named.get(&function).into_iter().flatten().map(|&callee| (callee, false)));
                }
            }
        }
    }
}
