//! One dispatch on an open device: buffers in memory that the host sees, a pipeline, and a wait for the result.

use super::device::{Device, Instance, Outcome, failed};
use crate::Request;
use crate::data::{Bound, Place};
use crate::lanes::{Key, Kind, Program, Role, Source};
use crate::lower::Kernel;
use ash::vk;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::time::{Duration, Instant};

type Undo = Box<dyn FnOnce(&ash::Device)>;

/// What has been made on a device. It is destroyed in reverse.
struct Made<'a> {
    device: &'a Device<'a>,
    undo: Vec<Undo>,
}

impl Drop for Made<'_> {
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|undo| undo(&self.device.raw));
    }
}

/// Makes an object, and notes how to destroy it.
macro_rules! make {
    ($made:expr, $create:ident, $destroy:ident, $description:expr) => {{
        // SAFETY: the description is whole, and names only living objects of this device.
        let handle = unsafe { $made.device.raw.$create(&$description, None) }.map_err(failed(stringify!($create)))?;
        // SAFETY: nothing uses it by then.
        $made.undo.push(Box::new(move |device| unsafe { device.$destroy(handle, None) }));
        handle
    }};
}

struct Descriptor {
    kind: vk::DescriptorType,
    place: Place,
}

/// By set, binding and index.
type Descriptors = BTreeMap<(u32, u32, u32), Descriptor>;

/// The descriptors, and the place of the push constants.
fn descriptors(program: &Program, bound: &Bound) -> Outcome<(Descriptors, Option<Place>)> {
    let refuse =
        |what: String| Err(format!("{what} cannot be run on a Vulkan device; only buffers that are bound can"));
    if program.code.iter().any(|instruction| matches!(instruction.kind, Kind::Print(..))) {
        return Err("printf cannot be run on a Vulkan device".into());
    }
    let (mut all, mut push) = (Descriptors::new(), None);
    for object in program.objects.keys() {
        let (info, place) = (&program.objects[object], bound.objects[object].place);
        match info.source {
            Source::Given(Key::PushConstants, _) if place != Place::Missing => push = push.or(Some(place)),
            Source::Given(_, Role::Parameters) if place == Place::Missing => {}
            Source::Given(..) if place == Place::Missing => {
                return Err(format!("a Vulkan device needs data for {}", info.describe()));
            }
            Source::Given(Key::Binding { set, binding, index }, role @ (Role::Buffer | Role::Parameters)) => {
                let kind = if role == Role::Buffer {
                    vk::DescriptorType::STORAGE_BUFFER
                } else {
                    vk::DescriptorType::UNIFORM_BUFFER
                };
                all.insert((set, binding, index), Descriptor { kind, place });
            }
            Source::Given(..) => return refuse(info.describe()),
            _ => {}
        }
    }
    Ok((all, push))
}

impl Made<'_> {
    /// A buffer with a copy of the bytes, and where the host sees it.
    fn buffer(&mut self, bytes: &[u8]) -> Outcome<(vk::Buffer, *mut u8)> {
        use vk::MemoryPropertyFlags as Flags;
        let (usage, device) =
            (vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER, self.device);
        let buffer = make!(
            self,
            create_buffer,
            destroy_buffer,
            vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage)
        );
        // SAFETY: the buffer is alive.
        let needs = unsafe { device.raw.get_buffer_memory_requirements(buffer) };
        let flags = |index: u32| device.memory.memory_types[index as usize].property_flags;
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && flags(index).contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT)
        };
        let index =
            (0..device.memory.memory_type_count).find(fits).ok_or("the device has no memory that the host sees")?;
        let memory = make!(
            self,
            allocate_memory,
            free_memory,
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index)
        );
        // SAFETY: the memory is new, of a type that the buffer can have, and at least as large as the bytes.
        unsafe {
            device.raw.bind_buffer_memory(buffer, memory, 0).map_err(failed("bind memory"))?;
            let mapped = device
                .raw
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())
                .map_err(failed("map memory"))?;
            mapped.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped.cast()))
        }
    }

    fn sets(
        &mut self,
        descriptors: &Descriptors,
        buffers: &[(vk::Buffer, *mut u8)],
    ) -> Outcome<(Vec<vk::DescriptorSetLayout>, Vec<vk::DescriptorSet>)> {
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
        for ((&(set, binding, index), descriptor), &(buffer, _)) in descriptors.iter().zip(buffers) {
            let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[set as usize])
                .dst_binding(binding)
                .dst_array_element(index);
            // SAFETY: the layout has this descriptor.
            unsafe {
                device.update_descriptor_sets(&[write.descriptor_type(descriptor.kind).buffer_info(&whole)], &[])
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
    size_of: impl Fn(Place) -> usize,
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
    for (&(set, binding, _), &Descriptor { kind, place }) in descriptors {
        let most = if kind == vk::DescriptorType::STORAGE_BUFFER {
            limits.max_storage_buffer_range
        } else {
            limits.max_uniform_buffer_range
        };
        all.extend([
            ("descriptor sets", set as usize + 1, limits.max_bound_descriptor_sets),
            ("bytes in a buffer", size_of(place), most),
        ]);
        if size_of(place) == 0 {
            return Err(format!("binding {set}.{binding} is empty, which Vulkan does not allow"));
        }
    }
    let past = all.into_iter().find(|&(_, count, limit)| count > limit as usize);
    past.map_or(Ok(()), |(what, count, limit)| Err(format!("{count} {what} are past the device's limit of {limit}")))
}

/// Gives the time of the fastest repetition. The binary is the kernel's module, and valid for Vulkan 1.3.
pub fn run(kernel: &Kernel, bound: &Bound, request: &mut Request, number: usize, binary: &[u32]) -> Outcome<Duration> {
    let (descriptors, push) = descriptors(&kernel.program, bound)?;
    let bytes_at = |place: Place| match place {
        Place::Resource(index) => &*request.resources[index].bytes,
        Place::Owned(index) => &bound.owned[index][..],
        _ => &[],
    };
    let mut push = push.map_or(&[][..], bytes_at).to_vec();
    push.resize(push.len().next_multiple_of(4), 0);
    let instance = Instance::new()?;
    let device = Device::open(&instance, number, binary, request.subgroup_size)?;
    check_limits(&device.limits, kernel, &descriptors, |place| bytes_at(place).len(), push.len())?;
    let (mut made, raw, stages) =
        (Made { device: &device, undo: Vec::new() }, &device.raw, vk::ShaderStageFlags::COMPUTE);
    let buffers: Vec<_> = descriptors.values().map(|it| made.buffer(bytes_at(it.place))).collect::<Outcome<_>>()?;
    let (layouts, sets) = made.sets(&descriptors, &buffers)?;
    let ranges = [vk::PushConstantRange { stage_flags: stages, offset: 0, size: push.len() as u32 }];
    let description = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&layouts)
        .push_constant_ranges(&ranges[..push.len().min(1)]);
    let layout = make!(made, create_pipeline_layout, destroy_pipeline_layout, description);
    let pipeline = made.pipeline(layout, &kernel.name, binary, request.subgroup_size)?;
    let pool = make!(
        made,
        create_command_pool,
        destroy_command_pool,
        vk::CommandPoolCreateInfo::default().queue_family_index(device.family)
    );
    let fence = make!(made, create_fence, destroy_fence, vk::FenceCreateInfo::default());
    // SAFETY: all handles are alive, and the sizes are within the device's limits.
    let commands = unsafe {
        let wanted = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let (commands, [x, y, z]) = (raw.allocate_command_buffers(&wanted).map_err(failed("record"))?, kernel.groups);
        raw.begin_command_buffer(commands[0], &Default::default()).map_err(failed("record"))?;
        raw.cmd_bind_pipeline(commands[0], vk::PipelineBindPoint::COMPUTE, pipeline);
        if !sets.is_empty() {
            raw.cmd_bind_descriptor_sets(commands[0], vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
        }
        if !push.is_empty() {
            raw.cmd_push_constants(commands[0], layout, stages, 0, &push);
        }
        raw.cmd_dispatch(commands[0], x, y, z);
        let (from, access) =
            (vk::PipelineStageFlags::COMPUTE_SHADER, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let barrier =
            vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::SHADER_WRITE).dst_access_mask(access);
        raw.cmd_pipeline_barrier(
            commands[0],
            from,
            from | vk::PipelineStageFlags::HOST,
            Default::default(),
            &[barrier],
            &[],
            &[],
        );
        raw.end_command_buffer(commands[0]).map_err(failed("record"))?;
        commands
    };
    let (mut fastest, first) = (Duration::MAX, Instant::now());
    for _ in 0..request.repeat.max(1) {
        let (start, left) = (Instant::now(), request.timeout.unwrap_or(Duration::MAX).saturating_sub(first.elapsed()));
        // SAFETY: the commands are recorded, and neither they nor the fence are in use.
        let waited = unsafe {
            raw.reset_fences(&[fence]).map_err(failed("dispatch"))?;
            let work = vk::SubmitInfo::default().command_buffers(&commands);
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
        fastest = fastest.min(start.elapsed());
    }
    for (descriptor, (_, mapped)) in descriptors.values().zip(buffers) {
        if let Place::Resource(index) = descriptor.place {
            let bytes = &mut *request.resources[index].bytes;
            // SAFETY: the memory is still mapped, and was made for so many bytes.
            unsafe { mapped.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        }
    }
    Ok(fastest)
}
