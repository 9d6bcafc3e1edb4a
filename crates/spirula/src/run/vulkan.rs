//! Running on a Vulkan device.

use super::Dispatch;
use crate::{CheckOptions, EncodeOptions, Error, ErrorKind, Module};
use spirula_exec::{Outcome, Request};

/// A device that a Vulkan driver offers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// As its driver gives it.
    pub name: String,
    /// The major and the minor version of Vulkan that it has.
    pub version: (u32, u32),
    /// It is a driver that runs on the CPU.
    pub is_software: bool,
    /// The size of its subgroups, unless another is asked for.
    pub subgroup_size: u32,
}

/// The machine's Vulkan devices, with hardware first. It is an error if there is no loader or no driver.
pub fn devices() -> Result<Vec<Device>, Error> {
    let all = spirula_exec::devices().map_err(|why| Error::new(ErrorKind::Run, why))?.into_iter();
    Ok(all
        .map(|it| Device {
            name: it.name,
            version: it.version,
            is_software: it.is_software,
            subgroup_size: it.subgroup_size,
        })
        .collect())
}

impl Dispatch<'_> {
    /// Runs on the Vulkan device at this position among [`devices`], and not on the CPU.
    pub fn vulkan_device(self, number: usize) -> Self {
        Self { device: Some(number), ..self }
    }
}

/// A driver may do anything with a module that is not valid, so it gets none.
pub(super) fn run(module: &mut Module, request: &mut Request<'_>, number: usize) -> Result<Outcome, Error> {
    spirula_exec::freeze(module.ir_mut(), request).map(drop).map_err(|fault| module.error(ErrorKind::Run, *fault))?;
    let mut options = CheckOptions { target_env: Some("vulkan1.3".parse()?), ..CheckOptions::default() };
    // What a feature allows is for the device to say.
    let relaxed = &mut options.relaxations;
    (relaxed.scalar_block_layout, relaxed.workgroup_scalar_block_layout) = (true, true);
    (relaxed.allow_offset_texture_operand, relaxed.allow_vulkan_32_bit_bitwise) = (true, true);
    module.check(&options).into_iter().next().map_or(Ok(()), Err)?;
    let binary = module.to_words(&EncodeOptions::default())?;
    spirula_exec::run_on_device(module.ir_mut(), request, number, &binary)
        .map_err(|fault| module.error(ErrorKind::Run, *fault))
}
