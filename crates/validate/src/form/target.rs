//! What a target environment takes: its versions, capabilities, and models of addressing and memory.

use crate::Api;
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::*;
use spirula_ir::grammar::words::HEADER_WORDS;
use spirula_ir::grammar::{EnumKind, Version, addressing_model, memory_model, opcode};

/// The capabilities of SPIR-V's core that no Vulkan has.
const BEYOND_VULKAN: &[u32] = &[
    Addresses,
    Linkage,
    Kernel,
    Vector16,
    Float16Buffer,
    ImageBasic,
    ImageReadWrite,
    ImageMipmap,
    Pipes,
    DeviceEnqueue,
    LiteralSampler,
    AtomicStorage,
    ImageRect,
    SampledRect,
    GenericPointer,
    SubgroupDispatch,
    NamedBarrier,
    PipeStorage,
    UniformDecoration,
];

impl Validator<'_> {
    pub(super) fn check_target(&self) {
        let Some(first) = self.index.between(HEADER_WORDS, self.index.words.len()).next() else { return };
        let (version, target) = (self.index.version, self.options.target);
        if version > target.version && !self.options.skips_needs {
            self.fail_also(
                first,
                format!("the module is SPIR-V {version}, but {} takes {} at most", target.name, target.version),
            );
        }
        for inst in self.globals() {
            match inst.opcode {
                opcode::Capability if !self.options.skips_needs && !self.is_offered(operand(inst, 0)) => {
                    let name = EnumKind::Capability.describe(operand(inst, 0));
                    self.fail(inst, format!("the module declares the capability {name}, which {} lacks", target.name));
                }
                opcode::MemoryModel if !self.has_failed(inst) => self.check_models(inst),
                _ => {}
            }
        }
    }

    /// Whether the target has a capability, or an extension that the module declares brings it.
    fn is_offered(&self, capability: u32) -> bool {
        let Some(enumerant) = EnumKind::Capability.enumerant(capability) else { return true };
        let first = enumerant.availability().min_version;
        let is_own = match self.options.target.api {
            Api::Universal | Api::OpenGl => true,
            Api::Vulkan(vulkan) => {
                let core = Version::new(1, [0, 3, 5, 6, 6][usize::from(vulkan.minor)]);
                !BEYOND_VULKAN.contains(&capability) && first.is_none_or(|first| first <= core)
            }
            Api::OpenCl { version, is_embedded } => match capability {
                Addresses | Linkage | Kernel | Vector16 | Float16Buffer | Float16 | Float64 | ImageBasic | Int16
                | Int8 => true,
                Int64 => !is_embedded,
                LiteralSampler | Sampled1D | Image1D | SampledBuffer | ImageBuffer => self.has(ImageBasic),
                ImageReadWrite => version.major >= 2 && self.has(ImageBasic),
                Pipes | Groups | DeviceEnqueue | GenericPointer => version.major >= 2,
                SubgroupDispatch | PipeStorage => version >= Version::new(2, 2),
                _ => false,
            },
        };
        is_own || enumerant.availability().extensions.iter().any(|name| self.declared.has_extension(name))
    }

    fn check_models(&self, inst: Inst<'_>) {
        let is_addressed = || self.globals().any(|inst| inst.opcode == opcode::SamplerImageAddressingModeNV);
        self.require(
            !self.has(BindlessTextureNV) || is_addressed(),
            inst,
            "with BindlessTextureNV, an OpSamplerImageAddressingModeNV must follow it",
        );
        if self.has(Shader) && self.has(CooperativeMatrixKHR) {
            self.require_capability(inst, "a shader with cooperative matrices", &[VulkanMemoryModel]);
        }
        let agrees = self.memory_model == memory_model::Vulkan || !self.has(VulkanMemoryModel);
        self.require(agrees, inst, "with the capability VulkanMemoryModel, the memory model must be Vulkan");
        let is_logical =
            matches!(self.addressing_model, addressing_model::Logical | addressing_model::PhysicalStorageBuffer64);
        require_in_vulkan!(
            self,
            is_logical,
            inst,
            "None-04635",
            "the addressing model must be Logical or PhysicalStorageBuffer64"
        );
        if self.is_opencl() {
            self.require(!is_logical, inst, "for OpenCL, the addressing model must be Physical32 or Physical64");
            self.require(
                self.memory_model == memory_model::OpenCL,
                inst,
                "for OpenCL, the memory model must be OpenCL",
            );
        }
    }
}
