//! The needs that the specification states in prose, and the grammar does not.

use super::{Need, Source, Subject};
use spirula_grammar::capability::*;
use spirula_grammar::{Availability, Class, Instruction, InstructionSet, Version};

const fn any_of(capabilities: &'static [u32], extensions: &'static [&'static str]) -> Availability {
    Availability { min_version: None, max_version: None, capabilities, extensions }
}

/// A capability whose extension became a part of this version.
const fn since(minor: u8, capabilities: &'static [u32], extensions: &'static [&'static str]) -> Availability {
    Availability { min_version: Some(Version::new(1, minor)), ..any_of(capabilities, extensions) }
}

const fn feature(text: &'static str, source: Source, availability: &'static Availability) -> Need {
    Need { subject: Subject::Feature(text), source, availability, substitutes: None }
}

const fn of_type(text: &'static str, availability: &'static Availability) -> Need {
    feature(text, Source::Type, availability)
}

const fn or(need: Need, substitutes: &'static Availability) -> Need {
    Need { substitutes: Some(substitutes), ..need }
}

pub static ANY_MODULE: Availability = any_of(&[Shader, Kernel], &[]);
pub static AMD_BALLOT: Availability = any_of(&[], &["SPV_AMD_shader_ballot"]);

/// It takes an `OpTypeForwardPointer`. MLIR lets any shader have one.
pub const RECURSIVE_TYPE: Need = or(
    feature("a type that points to itself", Source::Detail, &any_of(&[Addresses, PhysicalStorageBufferAddresses], &[])),
    &ANY_MODULE,
);

// A narrow type may be declared as soon as a module can compute with it or store it anywhere.
const BYTES: &Availability = &any_of(
    &[
        Int8,
        StorageBuffer8BitAccess,
        StoragePushConstant8,
        WorkgroupMemoryExplicitLayout8BitAccessKHR,
        CooperativeVectorNV,
    ],
    &[],
);
const SHORTS: &Availability = &any_of(
    &[
        Int16,
        StorageBuffer16BitAccess,
        StoragePushConstant16,
        StorageInputOutput16,
        WorkgroupMemoryExplicitLayout16BitAccessKHR,
    ],
    &["SPV_AMD_gpu_shader_int16"],
);
const HALVES: &Availability = &any_of(
    &[
        Float16,
        Float16Buffer,
        StorageBuffer16BitAccess,
        StoragePushConstant16,
        StorageInputOutput16,
        WorkgroupMemoryExplicitLayout16BitAccessKHR,
    ],
    &["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"],
);

pub const INT_8: Need = or(of_type("an 8-bit integer", &any_of(&[Int8], &[])), BYTES);
pub const INT_16: Need = or(of_type("a 16-bit integer", &any_of(&[Int16], &[])), SHORTS);
pub const INT_64: Need = of_type("a 64-bit integer", &any_of(&[Int64], &[]));
pub const FLOAT_8: Need = of_type("an 8-bit float", &any_of(&[Float8EXT], &["SPV_EXT_float8"]));
pub const FLOAT_16: Need = or(of_type("a 16-bit float", &any_of(&[Float16], &[])), HALVES);
pub const FLOAT_64: Need = of_type("a 64-bit float", &any_of(&[Float64], &[]));
pub const BFLOAT: Need = of_type("bf16", &any_of(&[BFloat16TypeKHR], BFLOAT_16));
pub const BFLOAT_EXTENSION: Need = of_type("bf16", &any_of(&[], BFLOAT_16));
pub const LONG_VECTOR: Need =
    or(of_type("a vector of 8 or 16 components", &any_of(&[Vector16], &[])), &any_of(&[LongVectorEXT], &[]));

const BFLOAT_16: &[&str] = &["SPV_KHR_bfloat16"];
const STORAGE_8: &[&str] = &["SPV_KHR_8bit_storage"];
const STORAGE_16: &[&str] = &["SPV_KHR_16bit_storage"];

pub const BUFFER_8: Need = of_type("8-bit data in a storage buffer", &since(5, &[StorageBuffer8BitAccess], STORAGE_8));
pub const UNIFORM_8: Need = of_type("8-bit uniform data", &since(5, &[UniformAndStorageBuffer8BitAccess], STORAGE_8));
pub const PUSH_8: Need = of_type("an 8-bit push constant", &since(5, &[StoragePushConstant8], STORAGE_8));
pub const BUFFER_16: Need =
    of_type("16-bit data in a storage buffer", &since(3, &[StorageBuffer16BitAccess], STORAGE_16));
pub const UNIFORM_16: Need = of_type("16-bit uniform data", &since(3, &[StorageUniform16], STORAGE_16));
pub const PUSH_16: Need = of_type("a 16-bit push constant", &since(3, &[StoragePushConstant16], STORAGE_16));
pub const INTERFACE_16: Need = of_type("a 16-bit input or output", &since(3, &[StorageInputOutput16], STORAGE_16));

pub const PACKED_DOT: Need = feature("a packed dot product", Source::Op, &any_of(&[DotProductInput4x8BitPacked], &[]));
pub const BYTE_DOT: Need = or(
    feature("a dot product of four bytes", Source::Op, &any_of(&[DotProductInput4x8Bit], &[])),
    ANY_DOT.availability,
);
pub const ANY_DOT: Need = feature("a dot product of integer vectors", Source::Op, &any_of(&[DotProductInputAll], &[]));
pub const BFLOAT_DOT: Need = feature("a dot product of bf16", Source::Op, &any_of(&[BFloat16DotProductKHR], BFLOAT_16));
pub const WIDE_ATOMIC: Need = feature("a 64-bit atomic", Source::Detail, &any_of(&[Int64Atomics], &[]));
pub const REPLICATED: Need = feature("a replicated constant", Source::Detail, &any_of(&[ReplicatedCompositesEXT], &[]));

const GLSL: Need = or(feature("a GLSL function", Source::Op, &any_of(&[Shader], &[])), &ANY_MODULE);
const OPENCL: Need = or(feature("an OpenCL function", Source::Op, &any_of(&[Kernel], &[])), &ANY_MODULE);
const NON_SEMANTIC: Need =
    feature("a non-semantic instruction", Source::Detail, &since(6, &[], &["SPV_KHR_non_semantic_info"]));

/// What it takes to use any instruction of a set.
pub fn of_set(set: InstructionSet) -> Option<Need> {
    match set {
        InstructionSet::GL => Some(GLSL),
        InstructionSet::CL => Some(OPENCL),
        _ => InstructionSet::is_non_semantic(set.import_name().as_bytes()).then_some(NON_SEMANTIC),
    }
}

pub fn instruction_substitutes(instruction: &Instruction) -> Option<&'static Availability> {
    match instruction.set {
        None => (instruction.class == Class::Group && instruction.availability().capabilities == [Groups])
            .then_some(&AMD_BALLOT),
        // Validators do not hold a module to the capabilities that an extended set lists.
        Some(_) => Some(&ANY_MODULE),
    }
}
