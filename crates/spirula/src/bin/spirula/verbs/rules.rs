//! The flags that say what a module is held to, for `check` and for the verbs that take `--check`.

use spirula::{CheckOptions, Error, Module, TargetEnv};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct Rules {
    /// vulkan1.0 to vulkan1.4, opencl1.2 to opencl2.2, opengl4.0 to opengl4.5, spv1.0 to spv1.6, or a #spirv.target_env
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
    /// A vector in a block need only be aligned as its components are, as always since Vulkan 1.1
    #[arg(long)]
    relax_block_layout: bool,
    /// Uniform buffers are laid out as storage buffers are
    #[arg(long)]
    uniform_buffer_standard_layout: bool,
    /// Everything in a buffer need only be aligned as its scalars are
    #[arg(long)]
    scalar_block_layout: bool,
    /// The same, for blocks in workgroup memory
    #[arg(long)]
    workgroup_scalar_block_layout: bool,
    /// Offsets and strides may be anything
    #[arg(long)]
    skip_block_layout: bool,
    /// Allow LocalSizeId before Vulkan 1.3
    #[arg(long)]
    allow_localsizeid: bool,
    /// Allow an Offset that is not constant in any image instruction
    #[arg(long)]
    allow_offset_texture_operand: bool,
    /// Allow bit counts, reversals and fields of any width
    #[arg(long)]
    allow_vulkan_32_bit_bitwise: bool,
}

impl Rules {
    pub fn options(&self) -> CheckOptions {
        let mut options = CheckOptions::default();
        options.target_env = self.target_env.clone();
        let relaxed = &mut options.relaxations;
        relaxed.relax_block_layout = self.relax_block_layout;
        relaxed.uniform_buffer_standard_layout = self.uniform_buffer_standard_layout;
        relaxed.scalar_block_layout = self.scalar_block_layout;
        relaxed.workgroup_scalar_block_layout = self.workgroup_scalar_block_layout;
        relaxed.skip_block_layout = self.skip_block_layout;
        relaxed.allow_localsizeid = self.allow_localsizeid;
        relaxed.allow_offset_texture_operand = self.allow_offset_texture_operand;
        relaxed.allow_vulkan_32_bit_bitwise = self.allow_vulkan_32_bit_bitwise;
        options
    }
}

#[derive(Debug, Default, clap::Args)]
#[command(mut_group("Rules", |rules| rules.requires("check")))]
pub struct Checking {
    /// Check the result as 'spirula check' does, and write nothing if it is not valid
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    rules: Rules,
}

impl Checking {
    /// Checks a verb's result, if that was asked for.
    pub fn check(&self, result: &Module, is_written_as_binary: bool) -> Result<(), Error> {
        if !self.check {
            return Ok(());
        }
        let mut options = self.rules.options();
        options.needs_entry_point = is_written_as_binary;
        let mut errors = result.check(&options).into_iter();
        errors.next().map_or(Ok(()), |first| Err(first.with_others(errors.collect())))
    }
}
