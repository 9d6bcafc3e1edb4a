//! Which entry points reach each function and each global variable, through the call graph.
//!
//! Many rules allow something only in some stages, or only with an execution mode. Each such fact about an entry point is
//! a bit of [`Stages`], and the bits are handed down the calls once. A rule then takes one lookup, however many entry
//! points there are.

use crate::names::one_of;
use crate::tables::Reach;
pub use crate::tables::Stages;
use crate::validator::{Validator, is_variable, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, execution_mode as mode, execution_model as model, storage_class};

/// In the order of their bits.
const MODELS: [u32; 17] = {
    use model::*;
    [
        Vertex,
        TessellationControl,
        TessellationEvaluation,
        Geometry,
        Fragment,
        GLCompute,
        Kernel,
        TaskNV,
        MeshNV,
        RayGenerationKHR,
        IntersectionKHR,
        AnyHitKHR,
        ClosestHitKHR,
        MissKHR,
        CallableKHR,
        TaskEXT,
        MeshEXT,
    ]
};

pub const fn stage_of(model: u32) -> Stages {
    let mut bit = 0;
    while bit < MODELS.len() && MODELS[bit] != model {
        bit += 1;
    }
    (1 << bit) & ALL
}

pub const ALL: Stages = (1 << MODELS.len()) - 1;
pub const VERTEX: Stages = stage_of(model::Vertex);
pub const CONTROL: Stages = stage_of(model::TessellationControl);
pub const EVALUATION: Stages = stage_of(model::TessellationEvaluation);
pub const GEOMETRY: Stages = stage_of(model::Geometry);
pub const FRAGMENT: Stages = stage_of(model::Fragment);
pub const COMPUTE: Stages = stage_of(model::GLCompute);
pub const KERNEL: Stages = stage_of(model::Kernel);
pub const TASK_EXT: Stages = stage_of(model::TaskEXT);
pub const MESH_EXT: Stages = stage_of(model::MeshEXT);
pub const TASK: Stages = TASK_EXT | stage_of(model::TaskNV);
pub const MESH: Stages = MESH_EXT | stage_of(model::MeshNV);
pub const RAY_GENERATION: Stages = stage_of(model::RayGenerationKHR);
pub const INTERSECTION: Stages = stage_of(model::IntersectionKHR);
pub const ANY_HIT: Stages = stage_of(model::AnyHitKHR);
pub const CLOSEST_HIT: Stages = stage_of(model::ClosestHitKHR);
pub const MISS: Stages = stage_of(model::MissKHR);
pub const CALLABLE: Stages = stage_of(model::CallableKHR);

pub const TESSELLATION: Stages = CONTROL | EVALUATION;
pub const WORKGROUPS: Stages = COMPUTE | TASK | MESH;
pub const HITS: Stages = INTERSECTION | ANY_HIT | CLOSEST_HIT;
pub const TRACERS: Stages = RAY_GENERATION | CLOSEST_HIT | MISS;
pub const RAYS: Stages = HITS | TRACERS | CALLABLE;

// The further bits each say that an entry point has or lacks some execution modes.
pub const LACKS_DERIVATIVE_GROUPS: Stages = ALL + 1;
pub const LACKS_INTERLOCK: Stages = LACKS_DERIVATIVE_GROUPS << 1;
pub const LACKS_DEPTH_REPLACING: Stages = LACKS_INTERLOCK << 1;
pub const RECONVERGES_MAXIMALLY: Stages = LACKS_DEPTH_REPLACING << 1;
pub const HAS_FAST_MATH_DEFAULT: Stages = RECONVERGES_MAXIMALLY << 1;

pub const INTERLOCK_MODES: &[u32] = &[
    mode::PixelInterlockOrderedEXT,
    mode::PixelInterlockUnorderedEXT,
    mode::SampleInterlockOrderedEXT,
    mode::SampleInterlockUnorderedEXT,
    mode::ShadingRateInterlockOrderedEXT,
    mode::ShadingRateInterlockUnorderedEXT,
];

pub fn stage_names(stages: Stages) -> String {
    let models = MODELS.into_iter().filter(|&model| stages & stage_of(model) != 0);
    one_of(models.map(|model| EnumKind::ExecutionModel.describe(model)))
}

impl<'a> Validator<'a> {
    pub fn entry_points(&self) -> impl Iterator<Item = Inst<'a>> + use<'a> {
        self.globals().filter(|inst| inst.opcode == EntryPoint)
    }

    pub fn is_global_variable(&self, id: u32) -> bool {
        is_variable(self.def(id)) && operand(self.def(id), 0) != storage_class::Function
    }

    fn bits_of(&self, entry: Inst<'_>) -> Stages {
        let stage = stage_of(operand(entry, 0));
        let has = |modes: &[u32]| modes.iter().any(|&mode| self.has_mode(operand(entry, 1), mode));
        let has_groups = has(&[mode::DerivativeGroupQuadsNV, mode::DerivativeGroupLinearNV]);
        let facts = [
            (LACKS_DERIVATIVE_GROUPS, stage & (COMPUTE | TASK_EXT | MESH_EXT) != 0 && !has_groups),
            (LACKS_INTERLOCK, !has(INTERLOCK_MODES)),
            (LACKS_DEPTH_REPLACING, !has(&[mode::DepthReplacing])),
            (RECONVERGES_MAXIMALLY, has(&[mode::MaximallyReconvergesKHR])),
            (HAS_FAST_MATH_DEFAULT, has(&[mode::FPFastMathDefault])),
        ];
        facts.into_iter().filter(|fact| fact.1).fold(stage, |bits, fact| bits | fact.0)
    }

    pub fn find_reach(&self) -> Reach<'a> {
        let mut reach = Reach::default();
        for (header, body) in self.routines(Function) {
            let mut named = Vec::new();
            for inst in body {
                named.extend((inst.opcode == FunctionCall).then(|| operand(inst, 0)));
                self.for_each_id(inst, &mut |id, _| named.extend(self.is_global_variable(id).then_some(id)));
            }
            named.sort_unstable();
            named.dedup();
            reach.named.insert(header.words[1], named);
        }
        for entry in self.entry_points() {
            let (bits, mut pending) = (self.bits_of(entry), vec![operand(entry, 1)]);
            while let Some(id) = pending.pop() {
                let known = reach.stages.entry(id).or_default();
                let new = bits & !*known;
                if new != 0 {
                    *known |= new;
                    let each = (0..Stages::BITS).map(|bit| 1 << bit).filter(|bit| new & bit != 0);
                    reach.witnesses.extend(each.map(|bit| ((id, bit), entry)));
                    pending.extend(reach.named.get(&id).into_iter().flatten());
                }
            }
        }
        reach
    }

    /// An entry point that has one of these bits, and reaches a function or a global variable.
    pub fn reached_from(&self, id: u32, any: Stages) -> Option<Inst<'a>> {
        let bits = self.reach.stages.get(&id)? & any;
        self.reach.witnesses.get(&(id, bits & bits.wrapping_neg())).copied()
    }

    /// Requires that only entry points of some stages reach the function of an instruction.
    pub fn require_stages(&self, inst: Inst<'_>, function: u32, allowed: Stages, subject: &str, vuid: &str) {
        if let Some(entry) = self.reached_from(function, ALL & !allowed) {
            let (stages, entry) = (stage_names(allowed), self.entry_point_name(entry));
            let message = format!("{subject} is only for {stages}, but {entry} reaches it");
            self.fail(inst, crate::faults::citing(message, if self.is_vulkan() { vuid } else { "" }));
        }
    }
}
