//! The Fourier transforms of planes whose sizes are powers of two: each row, and then each column, in `f64`.

use super::tensor::{Data, Tensor};
use crate::Outcome;
use crate::call::Call;
use spirula_ir::tosa;

/// The real and the imaginary part.
type Complex = [f64; 2];

/// The first half of the roots of unity of this order.
fn roots(order: usize, is_inverse: bool) -> Vec<Complex> {
    let step = std::f64::consts::TAU / order as f64 * if is_inverse { 1.0 } else { -1.0 };
    (0..order / 2).map(|index| [libm::cos(step * index as f64), libm::sin(step * index as f64)]).collect()
}

fn transform_line(line: &mut [Complex], roots: &[Complex]) {
    let bits = line.len().ilog2();
    for index in 1..line.len() {
        line.swap(index, index.max(index.reverse_bits() >> (usize::BITS - bits)));
    }
    for half in (0..bits).map(|level| 1 << level) {
        for block in line.chunks_exact_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            for ((even, odd), root) in evens.iter_mut().zip(odds).zip(roots.iter().step_by(roots.len() / half)) {
                let turned = [odd[0] * root[0] - odd[1] * root[1], odd[0] * root[1] + odd[1] * root[0]];
                (*even, *odd) =
                    ([even[0] + turned[0], even[1] + turned[1]], [even[0] - turned[0], even[1] - turned[1]]);
            }
        }
    }
}

/// The inverse is not divided by the number of elements. A real input gives only the columns that do not mirror others.
pub fn transform(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Vec<Data>> {
    let (height, width, kept) = (call.input().shape[1], call.input().shape[2], call.result().shape[2]);
    let is_inverse = call.operator() == tosa::FFT2D && call.flag("inverse")?;
    let part = |operand: usize, index: usize| operands.get(operand).map_or(0.0, |tensor| tensor.floats()[index].into());
    let mut all: Vec<Complex> = (0..call.input().count()).map(|index| [part(0, index), part(1, index)]).collect();
    let (row_roots, column_roots) = (roots(width, is_inverse), roots(height, is_inverse));
    all.chunks_exact_mut(width).for_each(|row| transform_line(row, &row_roots));
    for plane in all.chunks_exact_mut(height * width) {
        for x in 0..kept {
            let mut column: Vec<_> = plane[x..].iter().step_by(width).copied().collect();
            transform_line(&mut column, &column_roots);
            plane[x..].iter_mut().step_by(width).zip(column).for_each(|(place, value)| *place = value);
        }
    }
    let results = || all.chunks_exact(width).flat_map(|row| &row[..kept]);
    Ok([0, 1].map(|part| Data::Floats(results().map(|value| value[part] as f32).collect())).into())
}
