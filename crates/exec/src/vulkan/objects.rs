//! Makes the buffers, images and samplers of a dispatch, and destroys all that was made at the end.
//!
//! Each resource has a buffer in memory that the host sees. An image is copied from its buffer before the dispatch,
//! and back afterwards.

use super::device::{Device, Outcome, failed};
use super::formats;
use crate::data::Image;
use crate::lanes::{Addressing, ImageType, Sampler};
use ash::vk;

pub type Undo = Box<dyn FnOnce(&ash::Device)>;

/// What has been made on a device. It is destroyed in reverse.
pub struct Made<'a> {
    pub device: &'a Device<'a>,
    pub undo: Vec<Undo>,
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
pub(super) use make;

#[derive(Clone, Copy)]
pub struct HostBuffer {
    pub handle: vk::Buffer,
    pub mapped: *mut u8,
}

/// An image, and the copy between it and its buffer.
#[derive(Clone, Copy)]
pub struct DeviceImage {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub whole: vk::ImageSubresourceRange,
    pub copy: vk::BufferImageCopy,
}

impl Made<'_> {
    fn memory(&mut self, needs: vk::MemoryRequirements, wanted: vk::MemoryPropertyFlags) -> Outcome<vk::DeviceMemory> {
        let types = &self.device.memory;
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && types.memory_types[index as usize].property_flags.contains(wanted)
        };
        let index = (0..types.memory_type_count).find(fits).ok_or("the device has no memory that the host sees")?;
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let description = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(make!(self, allocate_memory, free_memory, description.push_next(&mut addressed)))
    }

    /// A buffer with a copy of the bytes.
    pub fn buffer(&mut self, bytes: &[u8]) -> Outcome<HostBuffer> {
        use vk::BufferUsageFlags as Usage;
        let usage =
            Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::STORAGE_TEXEL_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SHADER_DEVICE_ADDRESS;
        let (raw, description) =
            (&self.device.raw, vk::BufferCreateInfo::default().size(bytes.len().max(1) as u64).usage(usage));
        let handle = make!(self, create_buffer, destroy_buffer, description);
        // SAFETY: the buffer is alive.
        let needs = unsafe { raw.get_buffer_memory_requirements(handle) };
        let memory =
            self.memory(needs, vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT)?;
        // SAFETY: the memory is new, of a type that the buffer can have, and at least as large as the bytes.
        unsafe {
            raw.bind_buffer_memory(handle, memory, 0).map_err(failed("bind memory"))?;
            let mapped =
                raw.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()).map_err(failed("map memory"))?;
            mapped.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Ok(HostBuffer { handle, mapped: mapped.cast() })
        }
    }

    pub fn address(&self, buffer: HostBuffer) -> u64 {
        // SAFETY: every buffer is made to have an address.
        unsafe {
            self.device.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer.handle))
        }
    }

    pub fn texel_buffer(&mut self, buffer: HostBuffer, ty: ImageType, image: Image) -> Outcome<vk::BufferView> {
        use vk::FormatFeatureFlags as Features;
        let (format, wanted) = (
            formats::of(ty, image)?,
            if ty.is_storage { Features::STORAGE_TEXEL_BUFFER } else { Features::UNIFORM_TEXEL_BUFFER },
        );
        if !self.device.features_of(format).buffer_features.contains(wanted)
            || image.size[0] > self.device.limits.max_texel_buffer_elements
        {
            return Err("has a format or a size that the device lacks".into());
        }
        let description =
            vk::BufferViewCreateInfo::default().buffer(buffer.handle).format(format).range(vk::WHOLE_SIZE);
        Ok(make!(self, create_buffer_view, destroy_buffer_view, description))
    }

    pub fn image(&mut self, ty: ImageType, image: Image) -> Outcome<DeviceImage> {
        use vk::{ImageType as Kind, ImageUsageFlags as Usage, ImageViewType as View};
        let ([width, height, last], format, raw) = (image.size, formats::of(ty, image)?, &self.device.raw);
        let (extent, layers) = (
            vk::Extent3D { width, height, depth: if ty.axes == 3 { last } else { 1 } },
            if ty.axes == 3 { 1 } else { last },
        );
        let (kind, view) = match (ty.axes, ty.is_arrayed) {
            (1, false) => (Kind::TYPE_1D, View::TYPE_1D),
            (1, true) => (Kind::TYPE_1D, View::TYPE_1D_ARRAY),
            (2, false) => (Kind::TYPE_2D, View::TYPE_2D),
            (2, true) => (Kind::TYPE_2D, View::TYPE_2D_ARRAY),
            _ => (Kind::TYPE_3D, View::TYPE_3D),
        };
        let usage =
            Usage::TRANSFER_SRC | Usage::TRANSFER_DST | if ty.is_storage { Usage::STORAGE } else { Usage::SAMPLED };
        let fits = |most: vk::ImageFormatProperties| {
            let vk::Extent3D { width, height, depth } = most.max_extent;
            extent.width <= width && extent.height <= height && extent.depth <= depth && layers <= most.max_array_layers
        };
        if !self.device.image_limits(format, kind, usage).is_some_and(fits) {
            return Err("has a format or a size that the device lacks".into());
        }
        let description = vk::ImageCreateInfo::default().image_type(kind).format(format).extent(extent).usage(usage);
        let handle = make!(
            self,
            create_image,
            destroy_image,
            description.mip_levels(1).array_layers(layers).samples(vk::SampleCountFlags::TYPE_1)
        );
        // SAFETY: the image is alive.
        let memory =
            self.memory(unsafe { raw.get_image_memory_requirements(handle) }, vk::MemoryPropertyFlags::empty())?;
        // SAFETY: the memory is new, and made for this image.
        unsafe { raw.bind_image_memory(handle, memory, 0) }.map_err(failed("bind memory"))?;
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(layers);
        let description =
            vk::ImageViewCreateInfo::default().image(handle).view_type(view).format(format).subresource_range(whole);
        let all_layers = vk::ImageSubresourceLayers::default().aspect_mask(whole.aspect_mask).layer_count(layers);
        let copy = vk::BufferImageCopy::default().image_subresource(all_layers).image_extent(extent);
        Ok(DeviceImage { handle, view: make!(self, create_image_view, destroy_image_view, description), whole, copy })
    }

    pub fn sampler(&mut self, sampler: Sampler) -> Outcome<vk::Sampler> {
        let filter = if sampler.is_linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let mode = match sampler.addressing {
            Addressing::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Addressing::Repeat => vk::SamplerAddressMode::REPEAT,
            Addressing::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Addressing::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
        };
        let description = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
        Ok(make!(
            self,
            create_sampler,
            destroy_sampler,
            description.address_mode_u(mode).address_mode_v(mode).address_mode_w(mode)
        ))
    }
}
