//! Reading, writing and sampling images, by Vulkan's rules. A texel outside its image reads as zeros.

use super::state::{State, View};
use crate::Result;
use crate::data::Image;
use crate::lanes::{Addressing, ImageOp, Instruction, OUTSIDE, Sampler, Sampling, Scalar, floats};

/// The texel that a coordinate comes to. One that is outside stands for the border.
fn wrap(coordinate: i64, size: u32, addressing: Addressing) -> u32 {
    let size = i64::from(size);
    let wrapped = match addressing {
        Addressing::Clamp => coordinate.clamp(0, size - 1),
        Addressing::Repeat => coordinate.rem_euclid(size),
        Addressing::Mirror => coordinate.rem_euclid(2 * size).min(2 * size - 1 - coordinate.rem_euclid(2 * size)),
        Addressing::Border => coordinate.clamp(-1, size),
    };
    wrapped as u32
}

fn texel(view: &View, image: &Image, offset: u32, ty: Scalar) -> [u64; 4] {
    let is_inside = view.holds(offset as usize, image.texel_bytes());
    [0, 1, 2, 3].map(|channel| if is_inside { image.read(view.bytes, offset, channel, ty) } else { 0 })
}

fn sample(view: &View, image: &Image, sampler: Sampler, how: &Sampling, at: [f32; 3], offset: [i32; 3]) -> [u64; 4] {
    let is_between = how.gathered.is_some() || sampler.is_linear && matches!(how.texel, Scalar::Float(_));
    // For each axis, the texels on both sides of the point, and the weight of the second.
    let axes = [0, 1, 2].map(|axis| {
        let size = image.size[axis];
        if axis >= how.axes {
            return ([wrap(at[axis].round_ties_even() as i64, size, Addressing::Clamp); 2], 0.0);
        }
        let scaled = f64::from(if sampler.counts_texels { at[axis] } else { at[axis] * size as f32 });
        let position = if is_between { scaled - 0.5 } else { scaled };
        let first = i64::from(position.floor() as i32) + i64::from(offset[axis]);
        ([first, first + 1].map(|coordinate| wrap(coordinate, size, sampler.addressing)), position - position.floor())
    });
    let corner = |corner: usize| match image.locate([0, 1, 2].map(|axis| axes[axis].0[corner >> axis & 1])) {
        // The border takes the place of the channels that the image has.
        OUTSIDE => [0, 1, 2, 3]
            .map(|channel| if channel < image.channels { 0 } else { image.read(view.bytes, 0, channel, how.texel) }),
        offset => texel(view, image, offset, how.texel),
    };
    match (how.gathered, how.texel) {
        (Some(channel), _) => [2, 3, 1, 0].map(|which| corner(which)[channel]),
        (None, Scalar::Float(kind)) if is_between => {
            let mut sums = [0.0; 4];
            for which in 0..1 << how.axes {
                let share = |axis: usize| if which >> axis & 1 == 1 { axes[axis].1 } else { 1.0 - axes[axis].1 };
                let weight: f64 = (0..how.axes).map(share).product();
                if weight != 0.0 {
                    sums.iter_mut()
                        .zip(corner(which))
                        .for_each(|(sum, bits)| *sum += weight * floats::decode(kind, bits));
                }
            }
            sums.map(|sum| floats::nearest(kind, sum))
        }
        _ => corner(0),
    }
}

impl<'a> State<'a> {
    /// `None` if the object is past the end of an array of images.
    fn image_of(&self, instruction: &Instruction, lane: usize) -> Result<Option<(&View<'a>, &Image)>> {
        let view = self.view(self.object(instruction.inputs[0], lane), instruction)?;
        Ok(view.image.as_ref().map(|image| (view, image)))
    }

    pub fn image(&mut self, instruction: &Instruction, op: &ImageOp) -> Result<()> {
        let Instruction { inputs, outputs, .. } = instruction;
        let three =
            |this: &Self, first: usize, lane| [0, 1, 2].map(|axis| this.registers[inputs[first + axis]].word(lane));
        match *op {
            ImageOp::Size => self.for_each_lane(outputs, |this, lane| {
                Ok(this.image_of(instruction, lane)?.map_or([0; 3], |(_, image)| image.size.map(u64::from)))
            }),
            ImageOp::Locate => self.for_each_lane(outputs, |this, lane| {
                Ok([this
                    .image_of(instruction, lane)?
                    .map_or(OUTSIDE, |(_, image)| image.locate(three(this, 1, lane)))
                    .into()])
            }),
            ImageOp::Read(ty) => self.for_each_lane(outputs, |this, lane| {
                let offset = this.registers[inputs[1]].word(lane);
                Ok(this.image_of(instruction, lane)?.map_or([0; 4], |(view, image)| texel(view, image, offset, ty)))
            }),
            ImageOp::Write(ty) => self.for_each_lane(outputs, |this, lane| {
                let offset = this.registers[inputs[1]].word(lane);
                if let Some((view, image)) = this.image_of(instruction, lane)?.filter(|_| offset < OUTSIDE) {
                    for (channel, &value) in (0..image.channels).zip(&inputs[2..]) {
                        image.write(view.bytes, offset, channel, ty, this.registers[value].get(lane));
                    }
                }
                Ok([])
            }),
            ImageOp::Sample(how) => self.for_each_lane(outputs, |this, lane| {
                let sampler = this.views[this.object(inputs[1], lane)].sampler;
                let (at, offset) =
                    (three(this, 2, lane).map(f32::from_bits), three(this, 5, lane).map(u32::cast_signed));
                Ok(this
                    .image_of(instruction, lane)?
                    .map_or([0; 4], |(view, image)| sample(view, image, sampler, &how, at, offset)))
            }),
        }
    }
}
