//! The operators that make one element of many: those along an axis, and the pools.

use super::elementwise::beats;
use super::quantized::divider;
use super::tensor::{Data, Lane, Tensor, in_rows};
use crate::Outcome;
use crate::call::Call;
use crate::rules::window;
use spirula_ir::tosa::*;

/// Folds the elements along an axis, in order. `step` is also given each one's index.
fn fold<T: Lane, S: Copy>(
    input: &Tensor,
    axis: usize,
    start: impl Fn(T) -> S,
    step: impl Fn(S, T, usize) -> S,
) -> Vec<S> {
    let (inner, mut results) = (input.ty.shape[axis + 1..].iter().product::<usize>(), Vec::new());
    for block in T::of(input).chunks_exact(inner * input.ty.shape[axis]) {
        let done = results.len();
        results.extend(block[..inner].iter().map(|&first| start(first)));
        for (index, row) in block.chunks_exact(inner).enumerate().skip(1) {
            results[done..].iter_mut().zip(row).for_each(|(state, &element)| *state = step(*state, element, index));
        }
    }
    results
}

fn search<T: Lane>(call: Call<'_>, input: &Tensor) -> Outcome<Data> {
    let (seeks_greatest, ignores_nan) =
        (!matches!(call.operator(), ReduceMin | ReduceAll), call.has("nan_mode") && call.ignores_nan()?);
    let step = |best: (T, i32), new, index| {
        if beats(new, best.0, seeks_greatest, ignores_nan) { (new, index as i32) } else { best }
    };
    let found = fold(input, call.axis()?, |first| (first, 0), step).into_iter();
    Ok(match call.operator() {
        ArgMax => Data::Ints(found.map(|best| best.1).collect()),
        _ => T::into_data(found.map(|best| best.0).collect()),
    })
}

pub fn along_axis(call: Call<'_>, input: &Tensor) -> Outcome<Data> {
    match (call.operator(), input.ty.element.is_float()) {
        (ReduceProduct, _) => Ok(Data::Floats(fold(input, call.axis()?, |x: f32| x, |product, x, _| product * x))),
        (ReduceSum, true) => Ok(Data::Floats(fold(input, call.axis()?, |x: f32| x, |sum, x, _| sum + x))),
        (ReduceSum, false) => {
            let sums = fold(input, call.axis()?, |x: i32| i64::from(x), |sum, x, _| sum + i64::from(x)).into_iter();
            let narrow = |sum| i32::try_from(sum).map_err(|_| format!("the sum {sum} does not fit 32 bits"));
            sums.map(narrow).collect::<Outcome<_>>().map(Data::Ints)
        }
        (_, true) => search::<f32>(call, input),
        (_, false) => search::<i32>(call, input),
    }
}

/// Folds each window, for all channels at once. `finish` is given the results, and how many places the window covers.
fn fold_windows<T: Lane>(
    call: Call<'_>,
    input: &Tensor,
    step: impl Fn(T, T) -> T + Sync,
    finish: impl Fn(&mut [T], usize) + Sync,
) -> Outcome<Data> {
    let (sweeps, from, to) = (window::sweeps(call)?, &input.ty.shape, &call.result().shape);
    let (input, channels) = (T::of(input), from[3]);
    Ok(T::into_data(in_rows(call.result().count(), channels, |first, chunk| {
        for (out, place) in chunk.chunks_exact_mut(channels).zip(first..) {
            let (batch, rows, columns) =
                (place / to[2] / to[1], sweeps[0].covered(place / to[2] % to[1]), sweeps[1].covered(place % to[2]));
            let count = rows.len() * columns.len();
            let places = rows.flat_map(|y| columns.clone().map(move |x| (batch * from[1] + y) * from[2] + x));
            for (index, elements) in places.map(|place| &input[place * channels..][..channels]).enumerate() {
                match index {
                    0 => out.copy_from_slice(elements),
                    _ => out.iter_mut().zip(elements).for_each(|(state, &element)| *state = step(*state, element)),
                }
            }
            finish(out, count);
        }
    })))
}

fn max_pool<T: Lane>(call: Call<'_>, input: &Tensor) -> Outcome<Data> {
    let ignores_nan = call.ignores_nan()?;
    fold_windows(call, input, |best: T, new| if beats(new, best, true, ignores_nan) { new } else { best }, |_, _| {})
}

pub fn pool(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    let (input, element) = (operands[0], call.result().element);
    match (call.operator(), element.is_float()) {
        (MaxPool2D, true) => max_pool::<f32>(call, input),
        (MaxPool2D, false) => max_pool::<i32>(call, input),
        (_, true) => fold_windows(
            call,
            input,
            |sum: f32, x| sum + x,
            |sums, count| sums.iter_mut().for_each(|sum| *sum /= count as f32),
        ),
        (_, false) => {
            let ((low, high), [input_zero, output_zero]) =
                (element.range(), [1, 2].map(|index| i64::from(operands[index].zero_point())));
            fold_windows(call, input, i32::wrapping_add, |sums, count| {
                let divide = divider(count);
                for sum in sums {
                    *sum = (divide(i64::from(*sum) - input_zero * count as i64) + output_zero).clamp(low, high) as i32;
                }
            })
        }
    }
}
