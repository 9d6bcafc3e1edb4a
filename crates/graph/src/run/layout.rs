//! The operators that move elements and compute nothing.

use super::strided::{View, broadcast};
use super::tensor::{Data, Lane, Tensor};
use crate::Outcome;
use crate::call::Call;
use spirula_ir::tosa::*;

/// For each index, the number of its row among those of all batches.
fn rows(indices: &Tensor, rows_per_batch: usize) -> Outcome<Vec<usize>> {
    let row = |(position, &index): (usize, &i32)| match usize::try_from(index) {
        Ok(index) if index < rows_per_batch => Ok(position / indices.ty.shape[1] * rows_per_batch + index),
        _ => Err(format!("the index {index} is outside of 0 to {}", rows_per_batch - 1)),
    };
    indices.ints().iter().enumerate().map(row).collect()
}

fn scatter<T: Lane>(operands: &[&Tensor]) -> Outcome<Vec<T>> {
    let (mut result, shape) = (T::of(operands[0]).to_vec(), &operands[0].ty.shape);
    let mut is_written = vec![false; shape[0] * shape[1]];
    for (row, values) in rows(operands[1], shape[1])?.into_iter().zip(T::of(operands[2]).chunks_exact(shape[2])) {
        if std::mem::replace(&mut is_written[row], true) {
            return Err(format!("the index {} comes twice", row % shape[1]));
        }
        result[row * shape[2]..][..shape[2]].copy_from_slice(values);
    }
    Ok(result)
}

fn moved<T: Lane>(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Vec<T>> {
    let (from, to) = (&operands[0].ty.shape, call.result());
    let mut view = View::row_major(from);
    match call.operator() {
        Select => {
            let [chosen, other] = [1, 2].map(|index| broadcast::<T>(operands[index], &to.shape));
            let (conditions, pairs) = (broadcast::<i32>(operands[0], &to.shape), chosen.iter().zip(other.iter()));
            return Ok(conditions.iter().zip(pairs).map(|(&holds, (&a, &b))| if holds != 0 { a } else { b }).collect());
        }
        Concat => {
            let (axis, mut result, mut start) = (call.axis()?, vec![T::default(); to.count()], vec![0; from.len()]);
            for part in operands {
                View::row_major(&to.shape).part(start.iter().copied(), &part.ty.shape).write(&mut result, T::of(part));
                start[axis] += part.ty.shape[axis] as i64;
            }
            return Ok(result);
        }
        Pad => {
            let (mut result, padding) =
                (vec![T::of(operands[2])[0]; to.count()], call.list("padding", 2 * from.len())?);
            View::row_major(&to.shape)
                .part(padding.into_iter().step_by(2), from)
                .write(&mut result, T::of(operands[0]));
            return Ok(result);
        }
        Gather => {
            let row = |row: usize| &T::of(operands[0])[row * from[2]..][..from[2]];
            return Ok(rows(operands[1], from[1])?.into_iter().flat_map(row).copied().collect());
        }
        Scatter => return scatter(operands),
        Reverse => {
            let (size, stride) = &mut view.axes[call.axis()?];
            (view.offset, *stride) = (*stride * (*size as isize - 1), -*stride);
        }
        Slice => view = view.part(call.list("start", from.len())?, &to.shape),
        Tile => {
            view.axes = view.axes.iter().zip(&to.shape).flat_map(|(&axis, size)| [(size / axis.0, 0), axis]).collect()
        }
        Transpose => view.axes = call.list("perms", from.len())?.iter().map(|&axis| view.axes[axis as usize]).collect(),
        operator => unreachable!("{} does not move elements", operator.name()),
    }
    Ok(view.read(T::of(operands[0])))
}

pub fn rearrange(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    if call.result().element.is_float() {
        moved(call, operands).map(Data::Floats)
    } else {
        moved(call, operands).map(Data::Ints)
    }
}
