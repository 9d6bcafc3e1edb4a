//! The images that a shader only reads, when two modules are compared.
//!
//! Such an image has no texels. Each channel is a smooth wave over all that the op is given: coordinates, level, offsets,
//! reference and sample. So every kind of image can be read, every operand matters, and a difference in the last bit of
//! a coordinate does not land on another texel. An image or a sampler is a few seeded floats that shift the waves.

use super::builder::{Leaf, Leaves};
use super::images::STORAGE;
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::math::Math;
use crate::lanes::*;
use spirula_ir::grammar::dim;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Type, TypeKind, op};

/// A shift for each channel, and one for the code of a sparse image.
const SHIFTS: u32 = 5;

impl Lowering<'_> {
    /// Whether a handle's type is that of a sampler, or of an image that is made up.
    pub fn is_made_up(&self, ty: Type) -> bool {
        self.interface.is_some()
            && match self.context[ty] {
                TypeKind::Image(image) => image.sampled != STORAGE || image.dim == dim::SubpassData,
                TypeKind::SampledImage(_) | TypeKind::Grammar { opcode: TypeSampler, .. } => true,
                _ => false,
            }
    }

    pub fn made_up_handle(&mut self, key: Key, name: Option<String>) -> ObjectInfo {
        let shifts = (0..SHIFTS).map(|index| Field { offset: 4 * index, scalar: F32 });
        self.interface.iter_mut().for_each(|it| it.blocks.entry(key.clone()).or_default().extend(shifts.clone()));
        ObjectInfo::new(Source::Given(key, Role::Buffer), name)
    }

    pub fn made_up_image_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let (handles, types) = (self.leaves(call, 0)?, self.leaf_types(call.op.result)?);
        let constants = |this: &mut Self, value: fn(u64) -> u64| {
            (0..).zip(&types).map(|(at, &ty)| this.build.constant(ty, value(at))).collect()
        };
        match code {
            SampledImage => return Ok([handles[0], self.scalar(call, 1)?][..].into()),
            Image => return Ok(handles[..1].into()),
            ImageQuerySize | ImageQuerySizeLod => return Ok(constants(self, |axis| 16 + 8 * axis)),
            ImageQueryLevels | ImageQuerySamples => return Ok(constants(self, |_| 4)),
            _ => {}
        }
        let given = call.operands[1..].iter().flat_map(|operand| &operand.leaves);
        let mut terms: Leaves = given.map(|&leaf| self.build.convert(leaf, F32, true)).collect();
        // The level of detail comes from the neighbours, so it matters which of them run.
        if let Some(&first) =
            terms.first().filter(|_| call.op.kind.name().contains("Implicit") || code == ImageQueryLod)
        {
            terms.extend([0, 1].map(|axis| self.derivative(first, axis, true)));
        }
        Ok((0..).zip(types).map(|(channel, ty)| self.wave(handles, &terms, code, channel, ty)).collect())
    }

    fn wave(&mut self, handles: &[Leaf], terms: &[Leaf], code: u16, channel: u32, ty: Scalar) -> Leaf {
        let (zero, mut angle) = (self.build.word(0), self.build.constant(F32, f32::from(code).to_bits().into()));
        for (&handle, weight) in handles.iter().zip([7.0, 3.0]) {
            let shift = self.load_scalar(&[handle, zero], 4 * (channel % SHIFTS), F32);
            let shift = self.build.with(op::FMul, shift, weight);
            angle = self.build.binary(op::FAdd, angle, shift);
        }
        for (position, &term) in (0u32..).zip(terms) {
            // Multiples of the golden ratio, so that no two weights are alike.
            let weight = 0.5 + 2.0 * (f64::from(position * SHIFTS + channel + 1) * 0.618_034).fract();
            let term = self.build.with(op::FMul, term, weight);
            angle = self.build.binary(op::FAdd, angle, term);
        }
        let height = if matches!(ty, Scalar::Float(_)) { 0.5 } else { 4.0 };
        let wave = self.build.math(Math::Sin, &[angle]);
        let wave = self.build.with(op::FAdd, wave, 1.0);
        let wave = self.build.with(op::FMul, wave, height);
        self.build.convert(wave, ty, true)
    }
}
