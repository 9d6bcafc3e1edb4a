//! Lists the Vulkan devices, and opens one for a module.

use ash::vk;
use spirula_ir::grammar::{EnumKind, execution_mode, opcode};
use std::ffi::CStr;

pub type Outcome<T> = Result<T, String>;

pub fn failed(step: &'static str) -> impl Fn(vk::Result) -> String {
    move |error| format!("Vulkan could not {step}: {error}")
}

#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub name: String,
    pub version: (u32, u32),
    pub is_software: bool,
    pub subgroup_size: u32,
}

pub struct Instance {
    pub raw: ash::Instance,
    _loader: ash::Entry,
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: a device borrows its instance, so none is left.
        unsafe { self.raw.destroy_instance(None) }
    }
}

impl Instance {
    pub fn new() -> Outcome<Self> {
        // SAFETY: this is the system's loader, and it outlives the instance.
        let loader = unsafe { ash::Entry::load() }.map_err(|error| format!("there is no Vulkan loader: {error}"))?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        // SAFETY: the description is whole, and outlives the call.
        let raw =
            unsafe { loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None) };
        Ok(Self { raw: raw.map_err(failed("find a driver"))?, _loader: loader })
    }

    fn list(&self) -> Outcome<Vec<(vk::PhysicalDevice, DeviceInfo)>> {
        let describe = |physical| {
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
            // SAFETY: the handle is this instance's.
            unsafe { self.raw.get_physical_device_properties2(physical, &mut all) };
            let own = all.properties;
            let name = own.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
            let version = (vk::api_version_major(own.api_version), vk::api_version_minor(own.api_version));
            let is_software = own.device_type == vk::PhysicalDeviceType::CPU;
            (physical, DeviceInfo { name, version, is_software, subgroup_size: subgroups.subgroup_size })
        };
        // SAFETY: the instance is alive.
        let all = unsafe { self.raw.enumerate_physical_devices() }.map_err(failed("list the devices"))?;
        let mut all: Vec<_> = all.into_iter().map(describe).collect();
        all.sort_by_key(|(_, info)| info.is_software);
        Ok(all)
    }
}

/// Hardware comes first.
pub fn devices() -> Outcome<Vec<DeviceInfo>> {
    Ok(Instance::new()?.list()?.into_iter().map(|(_, info)| info).collect())
}

#[derive(Default)]
struct Features {
    core: vk::PhysicalDeviceFeatures,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    v13: vk::PhysicalDeviceVulkan13Features<'static>,
    matrices: vk::PhysicalDeviceCooperativeMatrixFeaturesKHR<'static>,
    atomics: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    rotation: vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR<'static>,
    reconvergence: vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR<'static>,
}

/// The extensions of SPIR-V that Vulkan 1.3 lacks and that have a place in [`Features`], in its order.
const EXTENSIONS: [(&str, &CStr); 4] = [
    ("SPV_KHR_cooperative_matrix", ash::khr::cooperative_matrix::NAME),
    ("SPV_EXT_shader_atomic_float_add", ash::ext::shader_atomic_float::NAME),
    ("SPV_KHR_subgroup_rotate", ash::khr::shader_subgroup_rotate::NAME),
    ("SPV_KHR_maximal_reconvergence", ash::khr::shader_maximal_reconvergence::NAME),
];

impl Features {
    /// Whether the device has a capability. `None` for one that is not known here.
    fn allow(&self, capability: &str, subgroups: vk::SubgroupFeatureFlags) -> Option<bool> {
        use vk::SubgroupFeatureFlags as Subgroups;
        let feature = match capability {
            "Shader" | "Matrix" | "GroupNonUniform" | "ShaderNonUniform" | "DeviceGroup" => vk::TRUE,
            "Int8" => self.v12.shader_int8,
            "Int16" => self.core.shader_int16,
            "Int64" => self.core.shader_int64,
            "Float16" => self.v12.shader_float16,
            "Float64" => self.core.shader_float64,
            "Int64Atomics" => self.v12.shader_buffer_int64_atomics,
            "StorageBuffer16BitAccess" | "StorageUniformBufferBlock16" => self.v11.storage_buffer16_bit_access,
            "UniformAndStorageBuffer16BitAccess" | "StorageUniform16" => {
                self.v11.uniform_and_storage_buffer16_bit_access
            }
            "StoragePushConstant16" => self.v11.storage_push_constant16,
            "StorageBuffer8BitAccess" => self.v12.storage_buffer8_bit_access,
            "UniformAndStorageBuffer8BitAccess" => self.v12.uniform_and_storage_buffer8_bit_access,
            "StoragePushConstant8" => self.v12.storage_push_constant8,
            "VariablePointers" => self.v11.variable_pointers,
            "VariablePointersStorageBuffer" => self.v11.variable_pointers_storage_buffer,
            "VulkanMemoryModel" => self.v12.vulkan_memory_model,
            "VulkanMemoryModelDeviceScope" => self.v12.vulkan_memory_model_device_scope,
            "RuntimeDescriptorArray" => self.v12.runtime_descriptor_array,
            "StorageBufferArrayDynamicIndexing" => self.core.shader_storage_buffer_array_dynamic_indexing,
            "StorageBufferArrayNonUniformIndexing" => self.v12.shader_storage_buffer_array_non_uniform_indexing,
            "CooperativeMatrixKHR" => self.matrices.cooperative_matrix,
            "AtomicFloat32AddEXT" => self.atomics.shader_buffer_float32_atomic_add,
            "GroupNonUniformRotateKHR" => self.rotation.shader_subgroup_rotate,
            // These are checked for each width that an execution mode names.
            "SignedZeroInfNanPreserve"
            | "RoundingModeRTE"
            | "RoundingModeRTZ"
            | "DenormPreserve"
            | "DenormFlushToZero" => vk::TRUE,
            "Image1D"
            | "Sampled1D"
            | "ImageBuffer"
            | "SampledBuffer"
            | "ImageQuery"
            | "StorageImageExtendedFormats" => vk::TRUE,
            "ImageGatherExtended" => self.core.shader_image_gather_extended,
            "MinLod" => self.core.shader_resource_min_lod,
            "StorageImageReadWithoutFormat" => self.core.shader_storage_image_read_without_format,
            "StorageImageWriteWithoutFormat" => self.core.shader_storage_image_write_without_format,
            "SampledImageArrayDynamicIndexing" => self.core.shader_sampled_image_array_dynamic_indexing,
            "SampledImageArrayNonUniformIndexing" => self.v12.shader_sampled_image_array_non_uniform_indexing,
            "StorageImageArrayDynamicIndexing" => self.core.shader_storage_image_array_dynamic_indexing,
            "StorageImageArrayNonUniformIndexing" => self.v12.shader_storage_image_array_non_uniform_indexing,
            "PhysicalStorageBufferAddresses" => self.v12.buffer_device_address,
            "GroupNonUniformVote" => subgroups.contains(Subgroups::VOTE).into(),
            "GroupNonUniformArithmetic" => subgroups.contains(Subgroups::ARITHMETIC).into(),
            "GroupNonUniformBallot" => subgroups.contains(Subgroups::BALLOT).into(),
            "GroupNonUniformShuffle" => subgroups.contains(Subgroups::SHUFFLE).into(),
            "GroupNonUniformShuffleRelative" => subgroups.contains(Subgroups::SHUFFLE_RELATIVE).into(),
            "GroupNonUniformClustered" => subgroups.contains(Subgroups::CLUSTERED).into(),
            "GroupNonUniformQuad" => subgroups.contains(Subgroups::QUAD).into(),
            _ if capability.starts_with("DotProduct") => self.v13.shader_integer_dot_product,
            _ => return None,
        };
        Some(feature == vk::TRUE)
    }
}

/// Whether a device obeys an execution mode, if that is a control for floats of some width. It would ignore one that it lacks.
fn obeys(it: &vk::PhysicalDeviceFloatControlsProperties, mode: u32, width: u32) -> bool {
    let by_width = match mode {
        execution_mode::SignedZeroInfNanPreserve => [
            it.shader_signed_zero_inf_nan_preserve_float16,
            it.shader_signed_zero_inf_nan_preserve_float32,
            it.shader_signed_zero_inf_nan_preserve_float64,
        ],
        execution_mode::RoundingModeRTE => [
            it.shader_rounding_mode_rte_float16,
            it.shader_rounding_mode_rte_float32,
            it.shader_rounding_mode_rte_float64,
        ],
        execution_mode::RoundingModeRTZ => [
            it.shader_rounding_mode_rtz_float16,
            it.shader_rounding_mode_rtz_float32,
            it.shader_rounding_mode_rtz_float64,
        ],
        execution_mode::DenormPreserve => {
            [it.shader_denorm_preserve_float16, it.shader_denorm_preserve_float32, it.shader_denorm_preserve_float64]
        }
        execution_mode::DenormFlushToZero => [
            it.shader_denorm_flush_to_zero_float16,
            it.shader_denorm_flush_to_zero_float32,
            it.shader_denorm_flush_to_zero_float64,
        ],
        _ => return true,
    };
    [16, 32, 64].into_iter().zip(by_width).any(|offered| offered == (width, vk::TRUE))
}

/// The capabilities and the extensions that a binary declares, and each execution mode with its first number.
fn needs(binary: &[u32]) -> (Vec<String>, Vec<String>, Vec<[u32; 2]>) {
    let (mut rest, mut capabilities, mut extensions, mut modes) = (&binary[5..], Vec::new(), Vec::new(), Vec::new());
    while let Some([first, operands @ ..]) =
        rest.first().copied().and_then(|first| rest.split_off(..(first >> 16) as usize))
    {
        match *first as u16 {
            opcode::Capability => capabilities.push(EnumKind::Capability.describe(operands[0])),
            opcode::Extension => {
                let name = CStr::from_bytes_until_nul(bytemuck::cast_slice(operands)).unwrap_or_default();
                extensions.push(name.to_string_lossy().into_owned());
            }
            opcode::ExecutionMode => modes.extend(operands[1..].first_chunk()),
            opcode::Function => break,
            _ => {}
        }
    }
    (capabilities, extensions, modes)
}

pub struct Device<'a> {
    pub raw: ash::Device,
    pub family: u32,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub limits: vk::PhysicalDeviceLimits,
    physical: vk::PhysicalDevice,
    instance: &'a Instance,
}

impl Drop for Device<'_> {
    fn drop(&mut self) {
        // SAFETY: what was made on it borrows it, and so is gone.
        unsafe { self.raw.destroy_device(None) }
    }
}

impl<'a> Device<'a> {
    pub fn features_of(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the handle is this instance's.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.physical, format) }
    }

    /// How large such an image can be. `None` if the device has none.
    pub fn image_limits(
        &self,
        format: vk::Format,
        kind: vk::ImageType,
        usage: vk::ImageUsageFlags,
    ) -> Option<vk::ImageFormatProperties> {
        let (raw, tiling, flags) = (&self.instance.raw, vk::ImageTiling::OPTIMAL, vk::ImageCreateFlags::empty());
        // SAFETY: the handle is this instance's.
        unsafe { raw.get_physical_device_image_format_properties(self.physical, format, kind, tiling, usage, flags) }
            .ok()
    }

    /// It gets every feature that it has, robust buffer access included.
    pub fn open(instance: &'a Instance, number: usize, binary: &[u32], subgroup_size: Option<u32>) -> Outcome<Self> {
        let (all, raw) = (instance.list()?, &instance.raw);
        let count = all.len();
        let (physical, info) = all
            .into_iter()
            .nth(number)
            .ok_or(format!("there is no Vulkan device {number}: the machine has {count}"))?;
        let lacks = |what: &str| Err(format!("the device '{}' lacks {what}", info.name));
        if info.version < (1, 3) {
            return lacks("Vulkan 1.3");
        }
        let (capabilities, declared, modes) = needs(binary);
        let is_wanted = EXTENSIONS.map(|(name, _)| declared.iter().any(|own| own == name));
        let wanted: Vec<_> = EXTENSIONS.iter().zip(is_wanted).filter(|it| it.1).map(|((_, name), _)| *name).collect();
        // SAFETY: the handle is this instance's.
        let offered =
            unsafe { raw.enumerate_device_extension_properties(physical) }.map_err(failed("list the extensions"))?;
        if let Some(name) =
            wanted.iter().find(|&&name| !offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name)))
        {
            return lacks(&name.to_string_lossy());
        }
        let mut features = Features::default();
        let Features { v11, v12, v13, matrices, atomics, rotation, reconvergence, .. } = &mut features;
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(v11).push_next(v12).push_next(v13);
        let optional: [&mut dyn vk::ExtendsPhysicalDeviceFeatures2; 4] = [matrices, atomics, rotation, reconvergence];
        for (more, _) in optional.into_iter().zip(is_wanted).filter(|it| it.1) {
            chain = chain.push_next(more);
        }
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let (mut sizes, mut floats) = (
            vk::PhysicalDeviceSubgroupSizeControlProperties::default(),
            vk::PhysicalDeviceFloatControlsProperties::default(),
        );
        let mut properties = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut subgroups)
            .push_next(&mut sizes)
            .push_next(&mut floats);
        // SAFETY: the device knows each structure of both chains.
        let (families, memory) = unsafe {
            raw.get_physical_device_features2(physical, &mut chain);
            raw.get_physical_device_properties2(physical, &mut properties);
            (
                raw.get_physical_device_queue_family_properties(physical),
                raw.get_physical_device_memory_properties(physical),
            )
        };
        let Some(family) = families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE)) else {
            return lacks("a compute queue");
        };
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family as u32).queue_priorities(&[1.0])];
        let (names, core): (Vec<_>, _) = (wanted.iter().map(|name| name.as_ptr()).collect(), chain.features);
        let description = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        // SAFETY: it asks only for what the device has said that it has.
        let made = unsafe { raw.create_device(physical, &description, None) }.map_err(failed("open the device"))?;
        let device =
            Self { raw: made, family: family as u32, memory, limits: properties.properties.limits, physical, instance };
        features.core = core;
        for capability in capabilities {
            match features.allow(&capability, subgroups.supported_operations) {
                Some(true) => {}
                Some(false) => return lacks(&format!("the feature for the capability {capability}")),
                None => return Err(format!("the capability {capability} cannot be run on a Vulkan device")),
            }
        }
        if let Some([mode, width]) = modes.into_iter().find(|&[mode, width]| !obeys(&floats, mode, width)) {
            return lacks(&format!("{} for floats of {width} bits", EnumKind::ExecutionMode.describe(mode)));
        }
        let can_choose = sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
        match subgroup_size
            .filter(|size| !can_choose || !(sizes.min_subgroup_size..=sizes.max_subgroup_size).contains(size))
        {
            Some(size) => lacks(&format!("the subgroup size {size}")),
            None => Ok(device),
        }
    }
}
