//! What a module is held to: a target environment, and the device features that lift some of its rules.

use spirula_ir::grammar::Version;

/// The client API of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// None: only SPIR-V's own rules apply.
    Universal,
    Vulkan(Version),
    OpenCl {
        version: Version,
        is_embedded: bool,
    },
    OpenGl,
}

/// A target environment that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub name: &'static str,
    pub api: Api,
    /// The last version of SPIR-V that it takes.
    pub version: Version,
}

const fn target(name: &'static str, api: Api, minor: u8) -> Target {
    Target { name, api, version: Version::new(1, minor) }
}

const fn vulkan(minor: u8) -> Api {
    Api::Vulkan(Version::new(1, minor))
}

const fn opencl(major: u8, minor: u8, is_embedded: bool) -> Api {
    Api::OpenCl { version: Version::new(major, minor), is_embedded }
}

const TARGETS: &[Target] = &[
    target("spv1.0", Api::Universal, 0),
    target("spv1.1", Api::Universal, 1),
    target("spv1.2", Api::Universal, 2),
    target("spv1.3", Api::Universal, 3),
    target("spv1.4", Api::Universal, 4),
    target("spv1.5", Api::Universal, 5),
    target("spv1.6", Api::Universal, 6),
    target("vulkan1.0", vulkan(0), 0),
    target("vulkan1.1", vulkan(1), 3),
    target("vulkan1.1spv1.4", vulkan(1), 4),
    target("vulkan1.2", vulkan(2), 5),
    target("vulkan1.3", vulkan(3), 6),
    target("vulkan1.4", vulkan(4), 6),
    target("opencl1.2", opencl(1, 2, false), 0),
    target("opencl1.2embedded", opencl(1, 2, true), 0),
    target("opencl2.0", opencl(2, 0, false), 0),
    target("opencl2.0embedded", opencl(2, 0, true), 0),
    target("opencl2.1", opencl(2, 1, false), 0),
    target("opencl2.1embedded", opencl(2, 1, true), 0),
    target("opencl2.2", opencl(2, 2, false), 2),
    target("opencl2.2embedded", opencl(2, 2, true), 2),
    target("opengl4.0", Api::OpenGl, 0),
    target("opengl4.1", Api::OpenGl, 0),
    target("opengl4.2", Api::OpenGl, 0),
    target("opengl4.3", Api::OpenGl, 0),
    target("opengl4.5", Api::OpenGl, 0),
];

impl Target {
    pub fn named(name: &str) -> Option<Self> {
        TARGETS.iter().find(|target| target.name == name).copied()
    }

    /// The first Vulkan that takes a version of SPIR-V.
    pub fn vulkan_for(version: Version) -> Option<Self> {
        TARGETS.iter().find(|target| matches!(target.api, Api::Vulkan(_)) && target.version >= version).copied()
    }
}

impl Default for Target {
    fn default() -> Self {
        target("spv1.6", Api::Universal, 6)
    }
}

/// Rules of Vulkan that a device feature lifts. Each is named after the flag of `spirula check`, and is off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relaxations {
    /// A vector in a block need only be aligned as its components are. Vulkan 1.1 and later always allow that.
    pub relax_block_layout: bool,
    /// Uniform buffers are laid out as storage buffers are.
    pub uniform_buffer_standard_layout: bool,
    /// Everything in a buffer need only be aligned as its scalars are.
    pub scalar_block_layout: bool,
    /// The same, for blocks in workgroup memory.
    pub workgroup_scalar_block_layout: bool,
    /// Offsets and strides must be there, but may be anything.
    pub skip_block_layout: bool,
    /// `LocalSizeId` may be used before Vulkan 1.3.
    pub allow_localsizeid: bool,
    /// Any image instruction may have an `Offset` that is not constant.
    pub allow_offset_texture_operand: bool,
    /// Bit counts, reversals and fields may work on integers of any width.
    pub allow_vulkan_32_bit_bitwise: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub target: Target,
    pub relaxations: Relaxations,
    /// Accept a module without an entry point, as one that is still being written.
    pub is_unfinished: bool,
    /// The caller reports what the module fails to declare, and what of that the target lacks.
    pub skips_needs: bool,
}
