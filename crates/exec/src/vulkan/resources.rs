//! Puts the caller's data on the device, and says which descriptor each part of it is.

use super::device::Outcome;
use super::objects::{DeviceImage, HostBuffer, Made};
use crate::Request;
use crate::data::{Bound, Place};
use crate::lanes::{ADDRESS_SHIFT, I64, ImageType, Key, Kind, Object, Program, Role, Source};
use ash::vk::{self, DescriptorType};
use std::collections::BTreeMap;

pub struct Descriptor {
    pub kind: DescriptorType,
    pub bytes: usize,
    pub buffer: HostBuffer,
    pub texels: vk::BufferView,
    pub image: Option<DeviceImage>,
    pub sampler: vk::Sampler,
}

#[derive(Default)]
pub struct Resources {
    /// By set, binding and index.
    pub descriptors: BTreeMap<(u32, u32, u32), Descriptor>,
    pub push_constants: Vec<u8>,
    /// The buffer of each of the caller's resources that the kernel has.
    pub results: BTreeMap<usize, HostBuffer>,
}

fn descriptor_type(role: Role) -> Option<DescriptorType> {
    Some(match role {
        Role::Buffer => DescriptorType::STORAGE_BUFFER,
        Role::Parameters => DescriptorType::UNIFORM_BUFFER,
        Role::Sampler => DescriptorType::SAMPLER,
        Role::Image(ImageType { is_buffer: true, is_storage: true, .. }) => DescriptorType::STORAGE_TEXEL_BUFFER,
        Role::Image(ImageType { is_buffer: true, .. }) => DescriptorType::UNIFORM_TEXEL_BUFFER,
        Role::Image(ImageType { is_storage: true, .. }) => DescriptorType::STORAGE_IMAGE,
        Role::Image(ImageType { has_sampler: true, .. }) => DescriptorType::COMBINED_IMAGE_SAMPLER,
        Role::Image(_) => DescriptorType::SAMPLED_IMAGE,
        Role::Local | Role::Tensor => return None,
    })
}

impl Resources {
    pub fn new(made: &mut Made, program: &Program, bound: &Bound, request: &Request) -> Outcome<Self> {
        if program.code.iter().any(|instruction| matches!(instruction.kind, Kind::Print(..))) {
            return Err("printf cannot be run on a Vulkan device".into());
        }
        let (mut all, mut addresses) = (Self::default(), BTreeMap::new());
        // The buffers that are given by their addresses come last, and the blocks need those.
        for object in program.objects.keys().rev() {
            let (info, binding) = (&program.objects[object], bound.objects[object]);
            let Source::Given(key, role) = &info.source else { continue };
            let bytes = match binding.place {
                Place::Resource(index) => (&*request.resources[index].bytes).into(),
                Place::Owned(index) => {
                    std::borrow::Cow::Owned(with_addresses(program, object, &bound.owned[index], &addresses))
                }
                _ if *role == Role::Parameters => continue,
                _ => return Err(format!("a Vulkan device needs data for {}", info.describe())),
            };
            if *key == Key::PushConstants {
                all.push_constants = bytes.into_owned();
                all.push_constants.resize(all.push_constants.len().next_multiple_of(4), 0);
                continue;
            }
            let buffer = match binding.place {
                Place::Resource(index) if let Some(&shared) = all.results.get(&index) => shared,
                Place::Resource(index) => *all.results.entry(index).or_insert(made.buffer(&bytes)?),
                _ => made.buffer(&bytes)?,
            };
            let (slot, kind) = match (key, descriptor_type(*role)) {
                (&Key::Binding { set, binding, index }, Some(kind)) => ((set, binding, index), kind),
                (Key::Member(_), _) => {
                    addresses.insert((object.index() as u64) << ADDRESS_SHIFT, made.address(buffer));
                    continue;
                }
                _ => return Err(format!("{} cannot be run on a Vulkan device", info.describe())),
            };
            let empty = Descriptor {
                kind,
                bytes: bytes.len(),
                buffer,
                texels: vk::BufferView::null(),
                image: None,
                sampler: made.sampler(binding.sampler)?,
            };
            let descriptor = all.descriptors.entry(slot).or_insert(empty);
            // An image and a sampler that share a binding are one combined descriptor.
            let combines = |kind| {
                matches!(
                    kind,
                    DescriptorType::SAMPLER | DescriptorType::SAMPLED_IMAGE | DescriptorType::COMBINED_IMAGE_SAMPLER
                )
            };
            descriptor.kind = match descriptor.kind {
                same if same == kind => kind,
                other if combines(other) && combines(kind) => DescriptorType::COMBINED_IMAGE_SAMPLER,
                _ => {
                    return Err(format!("{} is two kinds of descriptor, which Vulkan does not allow", info.describe()));
                }
            };
            if let (&Role::Image(ty), Some(image)) = (role, binding.image) {
                let about = |why: String| format!("the image of {} {why}", info.describe());
                descriptor.buffer = buffer;
                match ty.is_buffer {
                    true => descriptor.texels = made.texel_buffer(buffer, ty, image).map_err(about)?,
                    false => descriptor.image = Some(made.image(ty, image).map_err(about)?),
                }
            }
        }
        Ok(all)
    }
}

/// A block in which the CPU's addresses of buffers have become the device's.
fn with_addresses(program: &Program, block: Object, bytes: &[u8], addresses: &BTreeMap<u64, u64>) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for field in program.objects[block].members.iter().flat_map(|member| &member.fields).filter(|it| it.scalar == I64) {
        if let Some(place) = bytes.get_mut(field.offset as usize..).and_then(|rest| rest.first_chunk_mut()) {
            *place = addresses.get(&u64::from_le_bytes(*place)).map_or(*place, |address| address.to_le_bytes());
        }
    }
    bytes
}
