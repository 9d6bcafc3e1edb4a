//! Holds each built-in variable, and each member of a block of built-ins, to its row of `built_in_table`.

use super::built_in_table::{Row, Shape, row};
use super::entry_point;
use crate::faults::citing;
use crate::names::storage_name;
use crate::stages::*;
use crate::validator::{Applied, Validator, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::storage_class::{Input, Output, UniformConstant};
use spirula_ir::grammar::{EnumKind, built_in, capability, decoration, execution_mode as mode, opcode as op};
use spirula_ir::{Map, Set};

fn name_of(it: Applied<'_>) -> String {
    EnumKind::BuiltIn.describe(it.value)
}

impl<'a> Validator<'a> {
    /// The `BuiltIn` decorations of an id and of its members. A block with more than there are built-ins repeats one.
    fn built_ins_of(&self, id: u32) -> Vec<Applied<'a>> {
        self.decorations(id)
            .filter(|it| it.kind == decoration::BuiltIn)
            .take(EnumKind::BuiltIn.info().enumerants.len() + 1)
            .collect()
    }

    /// Completes a sentence that starts with the decorated variable or member.
    fn fail_built_in(&self, id: u32, it: Applied<'_>, number: u16, rest: String) {
        let subject = match it.member {
            Some(member) => self.member_name(id, member),
            None if is_variable(self.def(id)) => self.variable_name(id),
            None => self.name(id),
        };
        let name = name_of(it);
        let vuid = if number == 0 { String::new() } else { format!("VUID-{name}-{name}-{number:05}") };
        self.fail(it.inst, citing(format!("{subject} is the built-in {name}, {rest}"), &vuid));
    }

    pub(super) fn check_built_ins(&self) {
        let mut decorated = Map::default();
        for id in self.annotated_ids().filter(|&id| self.is_decorated(id, decoration::BuiltIn)) {
            let all = self.decorations(id).filter(|it| it.kind == decoration::BuiltIn);
            all.for_each(|it| self.check_built_in_type(0, id, it));
            decorated.insert(id, self.built_ins_of(id));
        }
        // The built-ins in a variable, each with the id that it decorates.
        let inside = |variable: Inst<'_>| {
            let ids = [variable.words[1], self.without_arrays(self.held_by(variable))];
            ids.into_iter().flat_map(|id| decorated.get(&id).into_iter().flatten().map(move |&it| (id, it)))
        };
        for variable in self.instructions().filter(|&inst| is_variable(inst)) {
            inside(variable).for_each(|(id, it)| self.check_built_in_use(variable, id, it));
            let block = self.held_by(variable);
            let is_loose = self.is_built_in_struct(block)
                && !self.is_decorated(block, decoration::Block)
                && matches!(operand(variable, 0), Input | Output);
            require_in_vulkan!(
                self,
                !is_loose,
                variable,
                "Location-04919",
                "{} holds built-ins, so it must be decorated Block",
                self.name(block)
            );
        }
        for entry in self.entry_points() {
            let (mut seen, mut listed) = (Set::default(), Set::default());
            let variables = entry_point(entry).2.iter().filter(|&&id| listed.insert(id)).map(|&id| self.def(id));
            for variable in variables.filter(|&inst| is_variable(inst)) {
                let storage = operand(variable, 0);
                for (id, it) in inside(variable) {
                    let vuid = if storage == Input { "OpEntryPoint-09658" } else { "OpEntryPoint-09659" };
                    let is_new = seen.insert((storage, it.value)) || !matches!(storage, Input | Output);
                    require_in_vulkan!(
                        self,
                        is_new,
                        entry,
                        vuid,
                        "its interface has the built-in {} twice",
                        name_of(it)
                    );
                    if operand(entry, 0) == spirula_ir::grammar::execution_model::MeshEXT {
                        self.check_mesh_built_in(entry, variable, id, it);
                    }
                }
            }
        }
    }

    /// `variable` is one that holds the built-in, or 0.
    fn check_built_in_type(&self, variable: u32, id: u32, it: Applied<'_>) {
        if it.value == built_in::VertexId {
            return self.fail_built_in(id, it, 0, "which Vulkan lacks; use VertexIndex".into());
        }
        if it.member.is_some() && matches!(it.value, built_in::SubgroupEqMask..=built_in::SubgroupLtMask) {
            return self.fail_built_in(id, it, 0, "which must be a variable of its own".into());
        }
        let Some(row) = row(it.value) else { return };
        let target = self.def(id);
        // Compilers declare these whether they are used or not.
        if row.arrayed_in != 0 && self.reached_from(variable, ALL).is_none() {
            return;
        }
        let may_be_arrayed =
            row.arrayed_in != 0 && it.member.is_none() && self.reached_from(variable, ALL & !row.arrayed_in).is_none();
        let ty = match it.member {
            Some(member) => operand(target, member as usize),
            None if is_variable(target) => self.held_by(target),
            None => self.type_id(id),
        };
        let element =
            |ty: u32| Some(self.def(ty)).filter(|ty| ty.opcode == op::TypeArray).map(|array| operand(array, 0));
        let fits = |ty: u32| match row.shape {
            Shape::Plain => self.fit(&row.ty, ty).is_some(),
            Shape::List => element(ty).is_some_and(|element| self.fit(&row.ty, element).is_some()),
        };
        if !(fits(ty) || may_be_arrayed && element(ty).is_some_and(fits)) {
            let each = if matches!(row.shape, Shape::List) { "an array, with each element " } else { "" };
            self.fail_built_in(
                id,
                it,
                row.vuids[3],
                format!("so it must be {each}{}, but is {}", row.ty.describe(), self.type_name(ty)),
            );
        }
    }

    fn check_built_in_use(&self, variable: Inst<'_>, id: u32, it: Applied<'_>) {
        let (storage, reached_from) = (operand(variable, 0), |stages| self.reached_from(variable.words[1], stages));
        self.check_built_in_type(variable.words[1], id, it);
        let fail = |number: u16, rest: String| self.fail_built_in(id, it, number, rest);
        if matches!(it.value, built_in::SamplerHeapEXT | built_in::ResourceHeapEXT)
            && variable.opcode != op::Variable
            && storage != UniformConstant
        {
            fail(
                if it.value == built_in::SamplerHeapEXT { 11239 } else { 11241 },
                "so it must be UniformConstant".into(),
            );
        }
        let Some(Row { read_by, written_by, vuids: [stage_rule, input_rule, output_rule, _], .. }) = row(it.value)
        else {
            return;
        };
        let (stages, rule) = match storage {
            Input => (read_by, input_rule),
            Output => (written_by, output_rule),
            _ => (0, output_rule),
        };
        if let Some(entry) = reached_from(ALL & !(read_by | written_by)) {
            let entry = self.entry_point_name(entry);
            return fail(
                stage_rule,
                format!("which is only for {}, but {entry} uses it", stage_names(read_by | written_by)),
            );
        }
        if stages == 0 {
            let wanted = [(read_by, "Input"), (written_by, "Output")]
                .into_iter()
                .filter(|way| way.0 != 0)
                .map(|way| way.1.into());
            return fail(
                rule,
                format!("so it must be {}, but is {}", crate::names::one_of(wanted), storage_name(storage)),
            );
        }
        if let Some(entry) = reached_from(ALL & !stages) {
            let wanted = if storage == Input { "Output" } else { "Input" };
            return fail(rule, format!("so for {} it must be {wanted}", self.entry_point_name(entry)));
        }
        match it.value {
            built_in::FragDepth if let Some(entry) = reached_from(LACKS_DEPTH_REPLACING) => {
                fail(4216, format!("so {} needs the execution mode DepthReplacing", self.entry_point_name(entry)));
            }
            built_in::Layer | built_in::ViewportIndex if reached_from(VERTEX | EVALUATION).is_some() => {
                let (own, rule) = if it.value == built_in::Layer {
                    (capability::ShaderLayer, 4273)
                } else {
                    (capability::ShaderViewportIndex, 4405)
                };
                if !self.has_any(&[own, capability::ShaderViewportIndexLayerEXT]) {
                    fail(
                        rule,
                        format!(
                            "which before the geometry stage needs the capability {}",
                            EnumKind::Capability.describe(own)
                        ),
                    );
                }
            }
            built_in::PrimitiveId if reached_from(FRAGMENT).is_some() => {
                use capability::{Geometry, MeshShadingEXT, MeshShadingNV, Tessellation};
                self.require_capability(
                    it.inst,
                    "PrimitiveId in a fragment shader",
                    &[Geometry, Tessellation, MeshShadingEXT, MeshShadingNV],
                );
            }
            built_in::TessLevelInner | built_in::TessLevelOuter => {
                let is_patch = self.applied(id, it.member, decoration::Patch).is_some();
                require_in_vulkan!(
                    self,
                    is_patch,
                    it.inst,
                    "TessLevelInner-10880",
                    "the built-in {} must be decorated Patch",
                    name_of(it)
                );
            }
            _ => {}
        }
    }

    /// A mesh shader has an element of these for each primitive.
    fn check_mesh_built_in(&self, entry: Inst<'_>, variable: Inst<'_>, id: u32, it: Applied<'_>) {
        use built_in::*;
        let function = operand(entry, 1);
        let (topology, first_rule, length_rule) = match it.value {
            PrimitivePointIndicesEXT => (Some(mode::OutputPoints), 7042, 7046),
            PrimitiveLineIndicesEXT => (Some(mode::OutputLinesEXT), 7048, 7052),
            PrimitiveTriangleIndicesEXT => (Some(mode::OutputTrianglesEXT), 7054, 7058),
            CullPrimitiveEXT => (None, 7038, 10589),
            Layer => (None, 7039, 10593),
            PrimitiveId => (None, 7040, 10596),
            PrimitiveShadingRateKHR => (None, 7059, 10599),
            ViewportIndex => (None, 7060, 10602),
            _ => return,
        };
        match topology {
            Some(mode) if !self.has_mode(function, mode) => {
                self.fail_built_in(
                    id,
                    it,
                    first_rule,
                    format!("which needs the execution mode {}", EnumKind::ExecutionMode.describe(mode)),
                );
            }
            None if !self.is_decorated(id, decoration::PerPrimitiveEXT) => {
                self.fail_built_in(id, it, first_rule, "so in a mesh shader it must be PerPrimitiveEXT".into());
            }
            None if it.member.map_or(self.array_element(self.held_by(variable)).is_none(), |_| !self.is_block(id)) => {
                self.fail_built_in(id, it, 0, "so in a mesh shader it must be an array, or a member of a Block".into());
            }
            _ => {}
        }
        let primitives = self.modes.get(&(function, mode::OutputPrimitivesEXT)).map(|&mode| operand(mode, 2));
        let length = Some(self.def(self.held_by(variable)))
            .filter(|ty| ty.opcode == op::TypeArray)
            .and_then(|array| self.word(operand(array, 1)));
        if let Some((primitives, length)) = primitives.zip(length).filter(|(primitives, length)| primitives != length) {
            let rule = length_rule + u16::from(it.member.is_some());
            self.fail_built_in(
                id,
                it,
                rule,
                format!("so its array must have the {primitives} elements of OutputPrimitivesEXT, but has {length}"),
            );
        }
    }
}
