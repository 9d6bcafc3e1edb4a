//! Vulkan's rules for the inputs and outputs of a stage: each has a location, no two share a component of one, and
//! their interpolation suits the stage.

use super::entry_point;
use crate::faults::citing;
use crate::stages::*;
use crate::tables::Holds;
use crate::validator::{Validator, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::decoration::*;
use spirula_ir::grammar::storage_class::{Input, Output};
use spirula_ir::grammar::{EnumKind, capability, opcode as op};
use spirula_ir::{Map, Set};

/// Locations past this are not compared. No device has nearly as many.
const LOCATIONS: u32 = 4096;

/// How many steps beyond one per word may go into all interfaces, which may each list the same large variables.
const STEPS: usize = 1 << 22;

/// A variable, or a member of its block.
type Owner = (u32, Option<(u32, u32)>);

/// The locations of one entry point. Inputs, outputs, patches and second outputs for blending each have their own.
struct Assignment<'s> {
    /// By the storage class, whether it is a patch, the index, the location and the component.
    taken: Map<(u32, bool, u32, u32, u32), Owner>,
    steps: &'s mut usize,
}

impl Validator<'_> {
    pub(super) fn check_locations(&self) {
        let mut steps = STEPS + self.index.words.len();
        for entry in self.entry_points() {
            let (stage, mut seen) = (stage_of(operand(entry, 0)), Set::default());
            let mut assignment = Assignment { taken: Map::default(), steps: &mut steps };
            for variable in entry_point(entry).2.iter().filter(|&&id| seen.insert(id)).map(|&id| self.def(id)) {
                if !is_variable(variable) || !matches!(operand(variable, 0), Input | Output) || *assignment.steps == 0 {
                    continue;
                }
                self.check_qualifiers(variable, stage);
                if stage & (VERTEX | TESSELLATION | GEOMETRY | FRAGMENT) != 0 {
                    self.assign_locations(variable, stage, &mut assignment);
                }
            }
        }
    }

    fn check_qualifiers(&self, variable: Inst<'_>, stage: Stages) {
        let (id, storage, held) = (variable.words[1], operand(variable, 0), self.held_by(variable));
        let name = || self.variable_name(id);
        let is_built_in = self.is_decorated(id, BuiltIn) || self.is_built_in_struct(held);
        for it in [Location, Component].into_iter().filter_map(|kind| self.applied(id, None, kind)) {
            require_in_vulkan!(
                self,
                !is_built_in,
                it.inst,
                "Location-04915",
                "{} is a built-in, so it cannot have a Location or a Component",
                name()
            );
        }
        for it in [Flat, NoPerspective, Sample, Centroid].into_iter().filter_map(|kind| self.applied(id, None, kind)) {
            let kind = || EnumKind::Decoration.describe(it.kind);
            require_in_vulkan!(
                self,
                (stage, storage) != (VERTEX, Input),
                it.inst,
                "Flat-06202",
                "{} is an input of a vertex shader, so it cannot be {}",
                name(),
                kind()
            );
            require_in_vulkan!(
                self,
                (stage, storage) != (FRAGMENT, Output),
                it.inst,
                "Flat-06201",
                "{} is an output of a fragment shader, so it cannot be {}",
                name(),
                kind()
            );
        }
        if let Some(it) = self.applied(id, None, Index) {
            require!(
                self,
                (stage, storage) == (FRAGMENT, Output),
                it.inst,
                "{} is no output of a fragment shader, so it cannot have an Index",
                name()
            );
        }
        if let Some(it) = self.applied(id, None, PerVertexKHR) {
            require_in_vulkan!(
                self,
                stage == FRAGMENT,
                it.inst,
                "PerVertexKHR-06777",
                "PerVertexKHR is only for the inputs of a fragment shader"
            );
            require_in_vulkan!(
                self,
                self.array_element(held).is_some(),
                it.inst,
                "Input-06778",
                "{} is PerVertexKHR, so it must be an array",
                name()
            );
        }
        if let Some(it) = self.applied(id, None, PerPrimitiveEXT) {
            let fits = (stage, storage) != (MESH_EXT, Input);
            self.require(fits, it.inst, "in a mesh shader, only an output can be PerPrimitiveEXT");
        }
        if self.def(held).opcode == op::TypeStruct && self.is_decorated(held, Offset) {
            let is_captured = storage == Output && self.has(capability::TransformFeedback);
            let vuid = if storage == Input { "Offset-12509" } else { "Offset-04716" };
            require_in_vulkan!(
                self,
                is_captured,
                variable,
                vuid,
                "the members of {} can have offsets only as outputs for transform feedback",
                name()
            );
        }
        let numbers = self.numbers(held);
        let is_exact = numbers.is_numeric() && numbers.scalar == op::TypeInt
            || numbers.form == op::TypeFloat && numbers.width == 64;
        if is_exact && (stage, storage) == (FRAGMENT, Input) && !self.is_decorated(id, Flat) {
            let message =
                format!("{} holds {}, which cannot be interpolated, so it must be Flat", name(), self.type_name(held));
            self.fail_also(variable, citing(message, "Flat-04744"));
        }
        require_in_vulkan!(
            self,
            !self.holds(held, Holds::ADDRESS),
            variable,
            "Input-09557",
            "{} cannot pass a PhysicalStorageBuffer pointer between stages; pass its address",
            name()
        );
    }

    fn assign_locations(&self, variable: Inst<'_>, stage: Stages, assignment: &mut Assignment<'_>) {
        let (id, storage, mut ty) = (variable.words[1], operand(variable, 0), self.held_by(variable));
        let has = |kind: u32| self.is_decorated(id, kind);
        let is_per_vertex = match stage {
            CONTROL => !has(Patch),
            EVALUATION => storage == Input && !has(Patch),
            GEOMETRY => storage == Input,
            _ => stage == FRAGMENT && storage == Input && has(PerVertexKHR),
        };
        if is_per_vertex {
            ty = self.array_element(ty).unwrap_or(ty);
        }
        if has(BuiltIn) || self.is_built_in_struct(ty) || ty == 0 {
            return;
        }
        let (name, block) = (|| self.variable_name(id), self.def(ty));
        if let Some(location) = self.decoration(id, None, Location) {
            let is_located = self.holds(ty, Holds::LOCATED_MEMBER);
            require_in_vulkan!(
                self,
                !is_located,
                variable,
                "Location-04918",
                "{} has a Location, so its members cannot have their own",
                name()
            );
            return self.occupy(variable, (id, None), ty, location, self.decoration(id, None, Component), assignment);
        }
        if !self.is_decorated(ty, Block) {
            let vuid = if block.opcode == op::TypeStruct { "Location-04917" } else { "Location-04916" };
            let kind = if storage == Input { "input" } else { "output" };
            return self.fail_also(variable, citing(format!("{} is an {kind}, so it needs a Location", name()), vuid));
        }
        for (&member, position) in block.operands().iter().zip(0..) {
            *assignment.steps = assignment.steps.saturating_sub(1);
            let own = |kind: u32| self.decoration(ty, Some(position), kind);
            match own(Location) {
                Some(location) => {
                    self.occupy(variable, (id, Some((ty, position))), member, location, own(Component), assignment)
                }
                None => {
                    let message =
                        format!("{} needs a Location, as its variable has none", self.member_name(ty, position));
                    self.fail_also(block, citing(message, "Location-04919"));
                }
            }
        }
    }

    fn occupy(
        &self,
        variable: Inst<'_>,
        owner: Owner,
        ty: u32,
        first: u32,
        component: Option<u32>,
        assignment: &mut Assignment<'_>,
    ) {
        let (id, storage, element) = (variable.words[1], operand(variable, 0), self.without_arrays(ty));
        let (numbers, step) = (self.numbers(element), self.contents(element).locations);
        let is_passable = step > 0 || self.def(element).opcode == op::TypeStruct;
        require!(
            self,
            is_passable,
            variable,
            "{} holds {}, which cannot have a location",
            self.variable_name(id),
            self.type_name(ty)
        );
        // A scalar or a vector takes just its own components, and anything else whole locations.
        let (start, length) = match numbers.count.filter(|_| numbers.is_numeric()) {
            Some(count) => (component.unwrap_or(0).min(4), count.min(4) * numbers.width.div_ceil(32).min(2)),
            None => (0, step.min(LOCATIONS) * 4),
        };
        let (is_patch, index) =
            (self.is_decorated(id, Patch), self.decoration(id, None, Index).filter(|&index| index == 1).unwrap_or(0));
        let end = first.saturating_add(self.contents(ty).locations).min(LOCATIONS);
        for slot in (first..end)
            .step_by(step.max(1) as usize)
            .flat_map(|location| (start..start + length).map(move |at| location * 4 + at))
        {
            *assignment.steps = assignment.steps.saturating_sub(1);
            if let Some(other) = assignment.taken.insert((storage, is_patch, index, slot / 4, slot % 4), owner) {
                let name = |(id, member): Owner| {
                    member.map_or_else(|| self.variable_name(id), |(ty, at)| self.member_name(ty, at))
                };
                let message = format!(
                    "{} and {} both take location {}, component {}",
                    name(other),
                    name(owner),
                    slot / 4,
                    slot % 4
                );
                let vuid = if storage == Input { "OpEntryPoint-08721" } else { "OpEntryPoint-08722" };
                return self.fail_also(variable, citing(message, vuid));
            }
        }
    }
}
