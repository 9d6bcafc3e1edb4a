//! One dispatch on an open device: descriptor sets, a pipeline, the commands, and a wait for the result.

use super::device::{Device, Instance, Outcome, failed};
use super::objects::{Made, make};
use super::resources::{Descriptor, Resources};
use crate::Request;
use crate::data::Bound;
use crate::lanes::Source;
use crate::lower::Kernel;
use ash::vk;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::time::{Duration, Instant};

type Descriptors = BTreeMap<(u32, u32, u32), Descriptor>;

impl Made<'_> {
    fn sets(&mut self, descriptors: &Descriptors) -> Outcome<(Vec<vk::DescriptorSetLayout>, Vec<vk::DescriptorSet>)> {
        let (Some(&(last, ..)), mut layouts) = (descriptors.keys().next_back(), Vec::new()) else {
            return Ok(Default::default());
        };
        for set in 0..=last {
            let mut bindings = BTreeMap::new();
            for (&(_, binding, index), Descriptor { kind, .. }) in descriptors.iter().filter(|(key, _)| key.0 == set) {
                let own = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(*kind);
                bindings.insert(binding, own.descriptor_count(index + 1).stage_flags(vk::ShaderStageFlags::COMPUTE));
            }
            let bindings: Vec<_> = bindings.into_values().collect();
            layouts.push(make!(
                self,
                create_descriptor_set_layout,
                destroy_descriptor_set_layout,
                vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings)
            ));
        }
        let sizes: Vec<_> =
            descriptors.values().map(|it| vk::DescriptorPoolSize { ty: it.kind, descriptor_count: 1 }).collect();
        let pool = make!(
            self,
            create_descriptor_pool,
            destroy_descriptor_pool,
            vk::DescriptorPoolCreateInfo::default().max_sets(last + 1).pool_sizes(&sizes)
        );
        let (device, wanted) =
            (&self.device.raw, vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts));
        // SAFETY: the pool was made for these sets.
        let sets = unsafe { device.allocate_descriptor_sets(&wanted) }.map_err(failed("make descriptor sets"))?;
        for (&(set, binding, index), descriptor) in descriptors {
            let whole =
                [vk::DescriptorBufferInfo { buffer: descriptor.buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
            let (image_view, texels) =
                (descriptor.image.map(|image| image.view).unwrap_or_default(), [descriptor.texels]);
            let image = [vk::DescriptorImageInfo {
                sampler: descriptor.sampler,
                image_view,
                image_layout: vk::ImageLayout::GENERAL,
            }];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[set as usize])
                .dst_binding(binding)
                .dst_array_element(index);
            // SAFETY: the layout has this descriptor. Of the three descriptions, the device reads the one for its kind.
            unsafe {
                device.update_descriptor_sets(
                    &[write
                        .descriptor_type(descriptor.kind)
                        .buffer_info(&whole)
                        .image_info(&image)
                        .texel_buffer_view(&texels)],
                    &[],
                )
            };
        }
        Ok((layouts, sets))
    }

    fn pipeline(
        &mut self,
        layout: vk::PipelineLayout,
        name: &str,
        binary: &[u32],
        subgroup_size: Option<u32>,
    ) -> Outcome<vk::Pipeline> {
        let module = make!(
            self,
            create_shader_module,
            destroy_shader_module,
            vk::ShaderModuleCreateInfo::default().code(binary)
        );
        let name = CString::new(name).map_err(|error| error.to_string())?;
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
            .required_subgroup_size(subgroup_size.unwrap_or(0));
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&name);
        let stage = if subgroup_size.is_some() { stage.push_next(&mut size) } else { stage };
        let description = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the module is valid for Vulkan, and the layout has all that it uses.
        let made = unsafe { self.device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[description], None) };
        let pipeline = made.map_err(|(_, error)| failed("compile the kernel")(error))?[0];
        // SAFETY: nothing uses it by then.
        self.undo.push(Box::new(move |device| unsafe { device.destroy_pipeline(pipeline, None) }));
        Ok(pipeline)
    }
}

fn check_limits(
    limits: &vk::PhysicalDeviceLimits,
    kernel: &Kernel,
    descriptors: &Descriptors,

    push: usize,
) -> Outcome<()> {
    let program = &kernel.program;
    let shared = program
        .objects
        .values()
        .iter()
        .map(|info| if let Source::Workgroup(bytes) = info.source { bytes as usize } else { 0 });
    let mut all = vec![
        ("invocations in a workgroup", program.invocations() as usize, limits.max_compute_work_group_invocations),
        ("bytes of workgroup memory", shared.sum(), limits.max_compute_shared_memory_size),
        ("bytes of push constants", push, limits.max_push_constants_size),
    ];
    for axis in 0..3 {
        all.push(("workgroups along an axis", kernel.groups[axis] as usize, limits.max_compute_work_group_count[axis]));
        all.push((
            "invocations along an axis",
            program.workgroup_size[axis] as usize,
            limits.max_compute_work_group_size[axis],
        ));
    }
    for (&(set, binding, _), &Descriptor { kind, bytes, .. }) in descriptors {
        let most = match kind {
            vk::DescriptorType::STORAGE_BUFFER => limits.max_storage_buffer_range,
            vk::DescriptorType::UNIFORM_BUFFER => limits.max_uniform_buffer_range,
            _ => u32::MAX,
        };
        all.extend([
            ("descriptor sets", set as usize + 1, limits.max_bound_descriptor_sets),
            ("bytes in a buffer", bytes, most),
        ]);
        if bytes == 0 && matches!(kind, vk::DescriptorType::STORAGE_BUFFER | vk::DescriptorType::UNIFORM_BUFFER) {
            return Err(format!("binding {set}.{binding} is empty, which Vulkan does not allow"));
        }
    }
    let past = all.into_iter().find(|&(_, count, limit)| count > limit as usize);
    past.map_or(Ok(()), |(what, count, limit)| Err(format!("{count} {what} are past the device's limit of {limit}")))
}

/// Makes what the commands so far have written visible to those that follow, and to the host.
///
/// # Safety
/// The commands are being recorded.
unsafe fn barrier(raw: &ash::Device, commands: vk::CommandBuffer, images: &[vk::ImageMemoryBarrier]) {
    let (stages, all) =
        (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let memory = [vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(all)];
    // SAFETY: the caller's promise.
    unsafe {
        raw.cmd_pipeline_barrier(
            commands,
            stages,
            stages | vk::PipelineStageFlags::HOST,
            Default::default(),
            &memory,
            &[],
            images,
        )
    }
}

/// Records three command buffers: one fills the images, one dispatches, and one reads the images back.
fn record(
    made: &mut Made,
    kernel: &Kernel,
    resources: &Resources,
    binary: &[u32],
    subgroup_size: Option<u32>,
) -> Outcome<Vec<vk::CommandBuffer>> {
    let (device, push, stages) = (made.device, &resources.push_constants, vk::ShaderStageFlags::COMPUTE);
    let ((layouts, sets), raw) = (made.sets(&resources.descriptors)?, &device.raw);
    let ranges = [vk::PushConstantRange { stage_flags: stages, offset: 0, size: push.len() as u32 }];
    let description = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&layouts)
        .push_constant_ranges(&ranges[..push.len().min(1)]);
    let layout = make!(made, create_pipeline_layout, destroy_pipeline_layout, description);
    let pipeline = made.pipeline(layout, &kernel.name, binary, subgroup_size)?;
    let pool = make!(
        made,
        create_command_pool,
        destroy_command_pool,
        vk::CommandPoolCreateInfo::default().queue_family_index(device.family)
    );
    let (images, general) =
        (resources.descriptors.values().filter_map(|it| Some((it.image?, it.buffer.handle))), vk::ImageLayout::GENERAL);
    // SAFETY: all handles are alive, and the sizes are within the device's limits.
    unsafe {
        let wanted = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(3);
        let (all, [x, y, z]) = (raw.allocate_command_buffers(&wanted).map_err(failed("record"))?, kernel.groups);
        all.iter().try_for_each(|&it| raw.begin_command_buffer(it, &Default::default())).map_err(failed("record"))?;
        for (image, buffer) in images {
            let first_use = vk::ImageMemoryBarrier::default()
                .image(image.handle)
                .subresource_range(image.whole)
                .new_layout(general);
            barrier(raw, all[0], &[first_use.dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
            raw.cmd_copy_buffer_to_image(all[0], buffer, image.handle, general, &[image.copy]);
            raw.cmd_copy_image_to_buffer(all[2], image.handle, general, buffer, &[image.copy]);
        }
        raw.cmd_bind_pipeline(all[1], vk::PipelineBindPoint::COMPUTE, pipeline);
        if !sets.is_empty() {
            raw.cmd_bind_descriptor_sets(all[1], vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
        }
        if !push.is_empty() {
            raw.cmd_push_constants(all[1], layout, stages, 0, push);
        }
        raw.cmd_dispatch(all[1], x, y, z);
        for &commands in &all {
            barrier(raw, commands, &[]);
            raw.end_command_buffer(commands).map_err(failed("record"))?;
        }
        Ok(all)
    }
}

/// Gives the time of the fastest repetition. The binary is the kernel's module, and valid for Vulkan 1.3.
pub fn run(kernel: &Kernel, bound: &Bound, request: &mut Request, number: usize, binary: &[u32]) -> Outcome<Duration> {
    let instance = Instance::new()?;
    let device = Device::open(&instance, number, binary, request.subgroup_size)?;
    let (mut made, raw) = (Made { device: &device, undo: Vec::new() }, &device.raw);
    let resources = Resources::new(&mut made, &kernel.program, bound, request)?;
    check_limits(&device.limits, kernel, &resources.descriptors, resources.push_constants.len())?;
    let commands = record(&mut made, kernel, &resources, binary, request.subgroup_size)?;
    let fence = make!(made, create_fence, destroy_fence, vk::FenceCreateInfo::default());
    let (mut fastest, first) = (Duration::MAX, Instant::now());
    for step in [0].into_iter().chain(std::iter::repeat_n(1, request.repeat.max(1) as usize)).chain([2]) {
        let (start, left) = (Instant::now(), request.timeout.unwrap_or(Duration::MAX).saturating_sub(first.elapsed()));
        // SAFETY: the commands are recorded, and neither they nor the fence are in use.
        let waited = unsafe {
            raw.reset_fences(&[fence]).map_err(failed("dispatch"))?;
            let work = vk::SubmitInfo::default().command_buffers(&commands[step..=step]);
            raw.queue_submit(raw.get_device_queue(device.family, 0), &[work], fence).map_err(failed("dispatch"))?;
            raw.wait_for_fences(&[fence], true, left.as_nanos().try_into().unwrap_or(u64::MAX))
        };
        if waited == Err(vk::Result::TIMEOUT) {
            // Vulkan cannot stop a kernel, and what that uses must not be destroyed.
            std::mem::forget(made);
            std::mem::forget(device);
            std::mem::forget(instance);
            return Err("the time ran out before the device had finished".into());
        }
        waited.map_err(failed("finish the dispatch"))?;
        fastest = if step == 1 { fastest.min(start.elapsed()) } else { fastest };
    }
    for (index, buffer) in resources.results {
        let bytes = &mut *request.resources[index].bytes;
        // SAFETY: the memory is still mapped, and was made for so many bytes.
        unsafe { buffer.mapped.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
    }
    Ok(fastest)
}
