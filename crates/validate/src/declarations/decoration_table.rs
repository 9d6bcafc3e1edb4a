//! What each decoration may be applied to. One that has no row may stand on anything, once.

use spirula_ir::grammar::decoration::*;
use spirula_ir::grammar::storage_class as storage;

/// What a decoration of a whole id needs that id to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Anything,
    /// It is for members only.
    Nothing,
    Struct,
    ArrayOrPointer,
    SpecializationConstant,
    Variable,
    /// A variable, or a parameter that is a pointer.
    MemoryObject,
    VariableOrConstant,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub subject: Subject,
    pub suits_members: bool,
    pub may_repeat: bool,
    /// In Vulkan, the storage classes that its variable may have, and the id of that rule.
    pub storage: Option<(&'static [u32], &'static str)>,
}

const fn on(subject: Subject) -> Row {
    Row { subject, suits_members: false, may_repeat: false, storage: None }
}

impl Row {
    const fn or_member(self) -> Self {
        Self { suits_members: true, ..self }
    }

    const fn repeated(self) -> Self {
        Self { may_repeat: true, ..self }
    }

    const fn stored_in(self, classes: &'static [u32], vuid: &'static str) -> Self {
        Self { storage: Some((classes, vuid)), ..self }
    }
}

const LOCATED: &[u32] = &[
    storage::Input,
    storage::Output,
    storage::RayPayloadKHR,
    storage::IncomingRayPayloadKHR,
    storage::HitAttributeKHR,
    storage::CallableDataKHR,
    storage::IncomingCallableDataKHR,
    storage::ShaderRecordBufferKHR,
    storage::HitObjectAttributeNV,
    storage::HitObjectAttributeEXT,
    storage::TileImageEXT,
];
const BOUND: &[u32] =
    &[storage::StorageBuffer, storage::Uniform, storage::UniformConstant, storage::TileAttachmentQCOM];
const PASSED: &[u32] = &[storage::Input, storage::Output];

pub fn row(decoration: u32) -> Row {
    use Subject::*;
    match decoration {
        SpecId => on(SpecializationConstant),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => on(Struct),
        ArrayStride => on(ArrayOrPointer),
        RowMajor | ColMajor | MatrixStride | OffsetIdEXT => on(Nothing).or_member(),
        BuiltIn => on(VariableOrConstant).or_member(),
        Flat | NoPerspective | Centroid | Sample => on(MemoryObject).or_member().stored_in(PASSED, "Flat-04670"),
        Component => on(MemoryObject).or_member().stored_in(LOCATED, "Location-06672"),
        Patch | Restrict | Volatile | Coherent | NonWritable | NonReadable => on(MemoryObject).or_member(),
        XfbBuffer | XfbStride | Stream | PerPrimitiveEXT => on(MemoryObject).or_member(),
        Aliased | RestrictPointer | AliasedPointer => on(MemoryObject),
        Invariant => on(Variable).or_member(),
        Location => on(Variable).or_member().stored_in(LOCATED, "Location-06672"),
        Constant => on(Variable),
        Index => on(Variable).stored_in(&[storage::Output], ""),
        Binding | DescriptorSet => on(Variable).stored_in(BOUND, "DescriptorSet-06491"),
        InputAttachmentIndex => on(Variable).stored_in(&[storage::UniformConstant], "InputAttachmentIndex-06678"),
        PerVertexKHR => on(Variable).or_member().stored_in(&[storage::Input], "PerVertexKHR-06777"),
        Uniform | SaturatedConversion | FPRoundingMode | FPFastMathMode | LinkageAttributes => on(Anything),
        NoContraction | Alignment | MaxByteOffset => on(Anything),
        NoSignedWrap | NoUnsignedWrap | NonUniform => on(Anything),
        FuncParamAttr | UniformId | AlignmentId | MaxByteOffsetId | CounterBuffer => on(Anything).repeated(),
        UserSemantic | CacheControlLoadINTEL | CacheControlStoreINTEL => on(Anything).or_member().repeated(),
        _ => on(Anything).or_member(),
    }
}

/// Of each pair, an id or a member may have one.
pub const RIVALS: [[u32; 2]; 5] = [
    [Block, BufferBlock],
    [Restrict, Aliased],
    [RestrictPointer, AliasedPointer],
    [RowMajor, ColMajor],
    [NoContraction, FPFastMathMode],
];
