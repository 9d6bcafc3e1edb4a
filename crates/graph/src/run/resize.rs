//! `resize`: each place of the result lies between two rows and two columns of the input, and takes the nearest of the
//! four elements or a blend of them.

use super::tensor::{Data, Lane, Tensor, in_rows};
use crate::call::Call;
use crate::{Element, Outcome};
use spirula_ir::Enumeration;
use spirula_ir::tosa::attributes::BILINEAR;

/// The two places that one lies between along an axis, and their weights, whose sum is the scale's numerator.
#[derive(Clone, Copy)]
struct Between {
    places: [usize; 2],
    weights: [i64; 2],
}

fn places(call: Call<'_>, axis: usize) -> Outcome<Vec<Between>> {
    let (scale, offset) = (call.list("scale", 4)?, call.list("offset", 2)?[axis]);
    let (up, down, last) = (scale[2 * axis], scale[2 * axis + 1], call.input().shape[axis + 1] as i64 - 1);
    let between = |place: i64| {
        let (before, past) = ((place * down + offset).div_euclid(up), (place * down + offset).rem_euclid(up));
        Between { places: [before, before + 1].map(|place| place.clamp(0, last) as usize), weights: [up - past, past] }
    };
    Ok((0..call.result().shape[axis + 1] as i64).map(between).collect())
}

/// `blend` is given the four elements, row by row, and the weights of their rows and of their columns.
fn sample<A: Lane, T: Lane>(
    call: Call<'_>,
    input: &Tensor,
    blend: impl Fn([A; 4], [i64; 2], [i64; 2]) -> T + Sync,
) -> Outcome<Data> {
    let (rows, columns, from, input) = (places(call, 0)?, places(call, 1)?, &input.ty.shape, A::of(input));
    Ok(T::into_data(in_rows(call.result().count(), from[3], |first, chunk| {
        for (out, place) in chunk.chunks_exact_mut(from[3]).zip(first..) {
            let (line, column) = (place / columns.len(), columns[place % columns.len()]);
            let (batch, row) = (line / rows.len(), rows[line % rows.len()]);
            let starts = [0, 1, 2, 3].map(|corner| {
                ((batch * from[1] + row.places[corner / 2]) * from[2] + column.places[corner % 2]) * from[3]
            });
            for (channel, out) in out.iter_mut().enumerate() {
                *out = blend(starts.map(|start| input[start + channel]), row.weights, column.weights);
            }
        }
    })))
}

fn nearest<T: Lane>(corners: [T; 4], rows: [i64; 2], columns: [i64; 2]) -> T {
    corners[2 * usize::from(rows[1] >= rows[0]) + usize::from(columns[1] >= columns[0])]
}

/// Integers are not divided by the sum of the weights: the model rescales them.
fn blend_integers(corners: [i32; 4], rows: [i64; 2], columns: [i64; 2]) -> i64 {
    (0..4).map(|corner| i64::from(corners[corner]) * rows[corner / 2] * columns[corner % 2]).sum()
}

fn blend_floats(corners: [f32; 4], rows: [i64; 2], columns: [i64; 2]) -> f32 {
    let [rows, columns] =
        [rows, columns].map(|[near, far]| far as f32 / (near + far) as f32).map(|far| [1.0 - far, far]);
    (0..4).map(|corner| corners[corner] * rows[corner / 2] * columns[corner % 2]).sum()
}

pub fn resize(call: Call<'_>, input: &Tensor) -> Outcome<Data> {
    let is_bilinear = call.case("mode", Enumeration::ResizeMode)? == BILINEAR;
    match call.result().element {
        Element::I48 => sample(call, input, blend_integers),
        Element::I32 => sample(call, input, |corners, rows, columns| blend_integers(corners, rows, columns) as i32),
        Element::I8 | Element::I16 => sample(call, input, nearest::<i32>),
        _ if is_bilinear => sample(call, input, blend_floats),
        _ => sample(call, input, nearest::<f32>),
    }
}
