//! The decorations that the lowering knows. Any other is an error, since it could change what the kernel computes.

use super::state::Lowering;
use crate::Result;
use spirula_ir::grammar::EnumKind;
use spirula_ir::grammar::decoration::*;
use spirula_ir::{Body, NamedAttr, Op, decorations};

/// These only promise something, allow something, or speak to other tools.
const WITHOUT_EFFECT: &[u32] = &[
    RelaxedPrecision,
    GLSLShared,
    GLSLPacked,
    Invariant,
    Restrict,
    Aliased,
    Constant,
    NonWritable,
    NonReadable,
    Uniform,
    UniformId,
    FuncParamAttr,
    FPFastMathMode,
    LinkageAttributes,
    NoContraction,
    Alignment,
    MaxByteOffset,
    AlignmentId,
    MaxByteOffsetId,
    NoSignedWrap,
    NoUnsignedWrap,
    NonUniform,
    RestrictPointer,
    AliasedPointer,
    CounterBuffer,
    UserSemantic,
    UserTypeGOOGLE,
    Location,
    Flat,
    UTFEncodedKHR,
];

/// These are read where types and variables are lowered.
const OF_MEMORY: &[u32] = &[
    SpecId,
    Block,
    BufferBlock,
    RowMajor,
    ColMajor,
    ArrayStride,
    MatrixStride,
    CPacked,
    BuiltIn,
    Binding,
    DescriptorSet,
    Offset,
];

/// These say how a stage's inputs and outputs get to it and from it.
const OF_STAGES: &[u32] = &[
    NoPerspective,
    Centroid,
    Sample,
    Component,
    Index,
    InputAttachmentIndex,
    PerVertexKHR,
    PerPrimitiveEXT,
    XfbBuffer,
    XfbStride,
];

pub const OF_CONVERSIONS: &[u32] = &[FPRoundingMode, SaturatedConversion, SaturatedToLargestFloat8NormalConversionEXT];

impl Lowering<'_> {
    /// `handled` are those that the caller sees to.
    pub fn check_decoration(&mut self, kind: u32, handled: &[u32]) -> Result<()> {
        if kind == Volatile || kind == Coherent {
            self.build.program.is_volatile = true;
        } else if ![WITHOUT_EFFECT, OF_MEMORY, if self.is_graphics { OF_STAGES } else { &[] }, handled]
            .iter()
            .any(|known| known.contains(&kind))
        {
            return self.refuse(format_args!("the decoration {} here", EnumKind::Decoration.describe(kind)));
        }
        Ok(())
    }

    pub fn check_decorations<'n>(&mut self, attrs: impl Iterator<Item = &'n NamedAttr>, handled: &[u32]) -> Result<()> {
        let context = self.context;
        let mut named = attrs.filter_map(|entry| decorations::named(context, entry.name));
        named.try_for_each(|named| self.check_decoration(named.kind, handled))
    }

    pub fn check_op(&mut self, body: &Body, op: Op, handled: &[u32]) -> Result<()> {
        self.check_decorations(body.attrs(op).iter().filter(|entry| !body.def(op).is_inherent(entry.name)), handled)
    }
}
