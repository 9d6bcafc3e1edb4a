//! The rules for execution modes: the stages that each suits, those that a stage needs, and those that exclude each other.

use crate::names::any_enumerant;
use crate::stages::*;
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::Set;
use spirula_ir::grammar::execution_mode::*;
use spirula_ir::grammar::{EnumKind, OperandKind, built_in, capability, decoration, fp_fast_math_mode, opcode as op};

fn stages_of_mode(mode: u32) -> Stages {
    match mode {
        Invocations | InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => GEOMETRY,
        OutputLineStrip | OutputTriangleStrip => GEOMETRY,
        OutputPoints => GEOMETRY | MESH,
        SpacingEqual..=VertexOrderCcw | PointMode | Quads | Isolines => TESSELLATION,
        Triangles => GEOMETRY | TESSELLATION,
        OutputVertices => GEOMETRY | TESSELLATION | MESH,
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => MESH,
        PixelCenterInteger..=EarlyFragmentTests | DepthReplacing..=DepthUnchanged => FRAGMENT,
        NonCoherentColorAttachmentReadEXT..=NonCoherentStencilAttachmentReadEXT | NonCoherentTileAttachmentReadQCOM => {
            FRAGMENT
        }
        PixelInterlockOrderedEXT..=ShadingRateInterlockUnorderedEXT | EarlyAndLateFragmentTestsAMD => FRAGMENT,
        StencilRefUnchangedFrontAMD..=StencilRefLessBackAMD
        | RequireFullQuadsKHR
        | PostDepthCoverage
        | StencilRefReplacingEXT => FRAGMENT,
        QuadDerivativesKHR => FRAGMENT | COMPUTE,
        TileShadingRateQCOM => COMPUTE,
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => KERNEL,
        LocalSize | LocalSizeId => KERNEL | WORKGROUPS,
        _ => ALL,
    }
}

/// Stages, whether they need a mode of the group, and a group of which they may have only one.
const GROUPS: &[(Stages, bool, &[u32])] = &[
    (FRAGMENT, true, &[OriginUpperLeft, OriginLowerLeft]),
    (FRAGMENT, false, &[DepthGreater, DepthLess, DepthUnchanged]),
    (FRAGMENT, false, INTERLOCK_MODES),
    (FRAGMENT, false, &[StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD]),
    (FRAGMENT, false, &[StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD]),
    (TESSELLATION, false, &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd]),
    (TESSELLATION, false, &[Triangles, Quads, Isolines]),
    (TESSELLATION, false, &[VertexOrderCw, VertexOrderCcw]),
    (GEOMETRY, true, &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency]),
    (GEOMETRY, true, &[OutputPoints, OutputLineStrip, OutputTriangleStrip]),
    (MESH_EXT, true, &[OutputPoints, OutputLinesEXT, OutputTrianglesEXT]),
    (MESH_EXT, true, &[OutputVertices]),
    (MESH_EXT, true, &[OutputPrimitivesEXT]),
    (ALL, false, &[FPFastMathDefault, ContractionOff]),
    (ALL, false, &[FPFastMathDefault, SignedZeroInfNanPreserve]),
];

/// Whether an entry point may have a mode once for each width or type, which is its first parameter.
fn is_per_type(mode: u32) -> bool {
    matches!(mode, DenormPreserve..=RoundingModeRTZ | FPFastMathDefault | RoundingModeRTPINTEL..=FloatingPointModeIEEEINTEL)
}

impl Validator<'_> {
    pub(super) fn check_modes(&self) {
        let (mut seen, size) = (Set::default(), self.workgroup_size_constant());
        let has_size = size.is_some();
        for inst in self.globals().filter(|inst| matches!(inst.opcode, op::ExecutionMode | op::ExecutionModeId)) {
            let (function, mode) = (operand(inst, 0), operand(inst, 1));
            let name = || EnumKind::ExecutionMode.describe(mode);
            let is_new = seen.insert((function, mode, is_per_type(mode).then(|| operand(inst, 2))));
            require!(self, is_new, inst, "its entry point already has a {}", name());
            if self.reached_from(function, ALL & !stages_of_mode(mode)).is_some() {
                self.require_stages(inst, function, stages_of_mode(mode), &name(), "");
            }
            self.check_mode(inst, function, mode, size);
            let is_empty = match mode {
                LocalSize => {
                    operands_from(inst, 2).iter().fold(1, |product: u32, &size| product.wrapping_mul(size)) == 0
                }
                LocalSizeId => self.fixed_workgroup_size(function, None).is_some_and(|sizes| sizes.contains(&0)),
                _ => false,
            };
            // A WorkgroupSize constant takes the place of the mode.
            self.require(!is_empty || has_size, inst, "a workgroup cannot have a size of 0, or of a multiple of 2^32");
        }
        for entry in self.entry_points() {
            let (stage, has) = (stage_of(operand(entry, 0)), |mode: u32| self.has_mode(operand(entry, 1), mode));
            for &(_, is_needed, group) in GROUPS.iter().filter(|group| group.0 & stage != 0) {
                let count = group.iter().filter(|&&mode| has(mode)).count();
                let (how_many, list) =
                    (if is_needed { "exactly" } else { "at most" }, || any_enumerant(EnumKind::ExecutionMode, group));
                require!(
                    self,
                    count == 1 || count == 0 && !is_needed,
                    entry,
                    "it must have {how_many} one of the execution modes {}",
                    list()
                );
            }
            let is_sized =
                stage & WORKGROUPS == 0 || has_size || has(LocalSize) || has(LocalSizeId) || has(TileShadingRateQCOM);
            require_in_vulkan!(
                self,
                is_sized,
                entry,
                "None-10685",
                "{} needs a workgroup size, such as the execution mode LocalSize",
                self.entry_point_name(entry)
            );
        }
        if self.entry_points().any(|entry| self.has_mode(operand(entry, 1), FPFastMathDefault)) {
            self.check_fast_math_decorations();
        }
    }

    /// `size` is the constant that is decorated as the `WorkgroupSize`.
    fn check_mode(&self, inst: Inst<'_>, function: u32, mode: u32, size: Option<u32>) {
        let parameters = operands_from(inst, 2);
        let takes_ids = EnumKind::ExecutionMode.parameters_of(mode).any(|it| it.kind == OperandKind::Id);
        self.require(
            takes_ids == (inst.opcode == op::ExecutionModeId),
            inst,
            "OpExecutionModeId, and nothing else, is for the modes that take ids",
        );
        match mode {
            LocalSizeId | LocalSizeHintId | SubgroupsPerWorkgroupId => {
                self.require(parameters.iter().all(|&id| self.is_constant(id)), inst, "its operands must be constants");
                let is_early =
                    mode == LocalSizeId && self.is_vulkan_before(3) && !self.options.relaxations.allow_localsizeid;
                self.require(
                    !is_early,
                    inst,
                    "LocalSizeId needs Vulkan 1.3, or a device with maintenance4 (--allow-localsizeid)",
                );
            }
            OriginLowerLeft => require_in_vulkan!(
                self,
                false,
                inst,
                "OriginLowerLeft-04653",
                "Vulkan has no OriginLowerLeft; use OriginUpperLeft"
            ),
            PixelCenterInteger => {
                require_in_vulkan!(self, false, inst, "PixelCenterInteger-04654", "Vulkan has no PixelCenterInteger")
            }
            OutputVertices | OutputPrimitivesEXT if self.has(capability::MeshShadingEXT) => {
                let vuid = if mode == OutputVertices { "MeshEXT-07330" } else { "MeshEXT-07331" };
                require_in_vulkan!(self, operand(inst, 2) > 0, inst, vuid, "its count must be at least 1");
            }
            DerivativeGroupQuadsNV | DerivativeGroupLinearNV => {
                let Some([x, y, z]) = self.fixed_workgroup_size(function, size) else { return };
                let (fits, vuid, what) = match mode {
                    DerivativeGroupQuadsNV => {
                        (x % 2 == 0 && y % 2 == 0, "DerivativeGroupQuadsKHR-10151", "an even width and height")
                    }
                    _ => (
                        x.wrapping_mul(y).wrapping_mul(z) % 4 == 0,
                        "DerivativeGroupLinearKHR-10152",
                        "a multiple of 4 invocations",
                    ),
                };
                require_in_vulkan!(self, fits, inst, vuid, "the workgroup must have {what}, but is {x} x {y} x {z}");
            }
            TileShadingRateQCOM => {
                let is_sized = self.has_mode(function, LocalSize) || self.has_mode(function, LocalSizeId);
                require_in_vulkan!(
                    self,
                    !is_sized,
                    inst,
                    "TileShadingRateQCOM-10692",
                    "it excludes LocalSize and LocalSizeId"
                );
            }
            FPFastMathDefault => {
                self.require(self.def(operand(inst, 2)).opcode == op::TypeFloat, inst, "its type must be a float");
                let mask = self.word(operand(inst, 3)).filter(|_| self.numbers_of(operand(inst, 3)).is_word());
                let is_mask = mask
                    .is_some_and(|mask| EnumKind::FPFastMathMode.is_known(mask) && mask & fp_fast_math_mode::Fast == 0);
                self.require(is_mask, inst, "its mode must be a 32-bit constant of FPFastMathMode bits, without Fast");
                self.check_fast_math(inst, mask.unwrap_or(0));
            }
            _ => {}
        }
    }

    /// The constant that is decorated as the `WorkgroupSize`.
    fn workgroup_size_constant(&self) -> Option<u32> {
        let names_it = |inst: &Inst<'_>| {
            inst.opcode == op::Decorate && operands_from(*inst, 1) == [decoration::BuiltIn, built_in::WorkgroupSize]
        };
        self.annotations().find(names_it).map(|inst| operand(inst, 0))
    }

    fn fixed_workgroup_size(&self, function: u32, constant: Option<u32>) -> Option<[u32; 3]> {
        let sizes =
            |mode| self.modes.get(&(function, mode)).and_then(|&inst| operands_from(inst, 2).first_chunk().copied());
        let [x, y, z]: [u32; 3] = match (constant, sizes(LocalSize)) {
            (Some(constant), _) => {
                *Some(self.def(constant)).filter(|it| it.opcode == op::ConstantComposite)?.operands().first_chunk()?
            }
            (None, None) => sizes(LocalSizeId)?,
            (None, literal) => return literal,
        };
        Some([self.word(x)?, self.word(y)?, self.word(z)?])
    }

    pub(super) fn check_workgroup_size(&self) {
        if let Some(size) =
            self.workgroup_size_constant().map(|id| self.def(id)).filter(|it| it.opcode == op::ConstantComposite)
        {
            self.require(
                size.operands().iter().all(|&it| self.integer(it) != Some(0)),
                size,
                "a workgroup cannot have a size of 0",
            );
        }
    }

    /// A default for fast math takes the place of the older decorations.
    fn check_fast_math_decorations(&self) {
        for (header, body) in self.routines(op::Function) {
            let Some(entry) = self.reached_from(header.words[1], HAS_FAST_MATH_DEFAULT) else { continue };
            for (inst, id) in body.filter_map(|inst| Some((inst, inst.result()?))) {
                let is_fast = self
                    .decoration(id, None, decoration::FPFastMathMode)
                    .is_some_and(|mask| mask & fp_fast_math_mode::Fast != 0);
                let is_older = is_fast || self.is_decorated(id, decoration::NoContraction);
                require!(
                    self,
                    !is_older,
                    inst,
                    "{} has FPFastMathDefault, which excludes NoContraction and Fast",
                    self.entry_point_name(entry)
                );
            }
        }
    }
}
