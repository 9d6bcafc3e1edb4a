//! What a host program must know in order to use a module: see [`Module::reflect`].

use crate::{Error, ErrorKind, Module};
use spirula_inspect::reflect as inner;

/// A module's entry points and resources.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// Every variable that has a binding, whether it is used or not, by set and then by binding.
    pub bindings: Vec<Binding>,
    /// The members of each block of push constants.
    pub push_constants: Vec<Vec<Member>>,
    /// The specialization constants that have an id, by id.
    pub spec_constants: Vec<SpecConstant>,
}

/// A function that a pipeline can start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name to give when making a pipeline.
    pub name: String,
    /// As the specification names it: `GLCompute`, `Fragment`.
    pub execution_model: String,
    /// With specialization constants at their defaults. `None` if there is none, or if an operation computes it.
    pub workgroup_size: Option<[u32; 3]>,
}

/// A variable that is bound through a descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The descriptor set; 0 if the variable names none.
    pub set: u32,
    /// The number within the set.
    pub binding: u32,
    /// The variable's debug name.
    pub name: Option<String>,
    /// Vulkan's descriptor type, in lower case: `uniform_buffer`, `storage_buffer`, `sampler`, `sampled_image`,
    /// `combined_image_sampler`, `storage_image`, `uniform_texel_buffer`, `storage_texel_buffer`, `input_attachment`,
    /// `acceleration_structure`, `tensor`, or else `other`. Later releases may know more.
    pub descriptor_type: &'static str,
    /// How many descriptors it takes. `None` for a runtime array, or a length that an operation computes.
    pub count: Option<u64>,
    /// The members of a buffer.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its debug name.
    pub name: Option<String>,
    /// In bytes from the start of its struct, if the layout is explicit.
    pub offset: Option<u32>,
    /// In bytes, if the layout is explicit. A runtime array counts as empty.
    pub size: Option<u64>,
    /// The bytes from one element to the next, if it is an array.
    pub array_stride: Option<u32>,
    /// Its own members, if it is a struct or an array of structs. At most 32 levels are opened.
    pub members: Vec<Member>,
}

/// A constant that can be set when a pipeline is made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Its debug name.
    pub name: Option<String>,
}

fn members(fields: Vec<inner::Field>) -> Vec<Member> {
    let member = |it: inner::Field| Member {
        name: it.name,
        offset: it.offset,
        size: it.size,
        array_stride: it.array_stride,
        members: members(it.members),
    };
    fields.into_iter().map(member).collect()
}

impl Module {
    pub(crate) fn full_reflection(&self) -> Result<inner::Reflection, Error> {
        let found = self.spirv_module().and_then(|(parent, op)| inner::reflect(&self.ir.context, parent, op));
        found.map_err(|fault| self.error(ErrorKind::Invalid, *fault))
    }

    /// Lists the module's entry points and resources. It fails only if this is not one `spirv.module`, or if
    /// the list would be over 64 MB.
    pub fn reflect(&self) -> Result<Reflection, Error> {
        let found = self.full_reflection()?;
        let entry_point = |it: inner::EntryPoint| EntryPoint {
            name: it.name,
            execution_model: it.execution_model,
            workgroup_size: it.workgroup_size,
        };
        let binding = |it: inner::Binding| {
            Some(Binding {
                set: it.set.unwrap_or(0),
                binding: it.binding?,
                name: it.variable.name,
                descriptor_type: it.descriptor_type,
                count: it.count,
                members: members(it.variable.members),
            })
        };
        let spec_constant = |it: inner::SpecConstant| Some(SpecConstant { id: it.id?, name: it.name });
        let mut bindings: Vec<_> = found.bindings.into_iter().filter_map(binding).collect();
        bindings.sort_by_key(|it| (it.set, it.binding));
        Ok(Reflection {
            entry_points: found.entry_points.into_iter().map(entry_point).collect(),
            bindings,
            push_constants: found.push_constants.into_iter().map(|block| members(block.members)).collect(),
            spec_constants: found.spec_constants.into_iter().filter_map(spec_constant).collect(),
        })
    }
}
