//! Convolutions and `matmul`.
//!
//! A convolution is a matrix product whose left matrix has a row for each place of the result: the window there, with
//! zeros for padding. That matrix is never whole in memory. A depthwise convolution shares too little for this to pay,
//! and runs over all channels at once instead.

use super::product::{Panels, STRETCH, Total};
use super::tensor::{Data, Lane, Tensor, for_rows};
use crate::call::Call;
use crate::rules::window::{self, Sweep};
use crate::{Element, Outcome};
use fearless_simd::{Level, dispatch};
use spirula_ir::limits::SUMMED_PRODUCTS;
use std::sync::Arc;

/// A tensor less its zero point, as a sum of factors that a product is exact for, each with the shift that it needs.
fn factors(tensor: Arc<Tensor>, zero_point: &Tensor) -> Vec<(Vec<f32>, u32)> {
    let (Tensor { ty, data }, zero) = (Arc::unwrap_or_clone(tensor), zero_point.zero_point());
    let converted = |ints: &[i32], convert: fn(i32) -> i32| ints.iter().map(|&x| convert(x) as f32).collect();
    match data {
        Data::Floats(floats) => vec![(floats, 0)],
        Data::Ints(ints) if ty.element == Element::I16 => {
            vec![(converted(&ints, |x| x & 0xFF), 0), (converted(&ints, |x| x >> 8), 8)]
        }
        // The floats take the integers' memory.
        Data::Ints(ints) => vec![(ints.into_iter().map(|x| (x - zero) as f32).collect(), 0)],
        Data::Wide(_) => unreachable!("the rules allow no i48"),
    }
}

/// Adds the product of a left and a right factor to some totals.
trait Product {
    fn add_to<T: Total>(&self, totals: &mut [T], left: &[f32], right: &[f32]);
}

fn biased<T: Lane>(count: usize, bias: Option<&Tensor>) -> Vec<T> {
    bias.map_or_else(|| vec![T::default(); count], |bias| T::of(bias).repeat(count / bias.ty.count()))
}

/// `operands` are the left tensor, the right one, the bias if there is one, and the zero points of the first two.
fn sum_products(call: Call<'_>, mut operands: Vec<Arc<Tensor>>, depth: usize, product: impl Product) -> Outcome<Data> {
    if depth > SUMMED_PRODUCTS {
        return Err(format!("each element sums more products than the limit of {SUMMED_PRODUCTS}"));
    }
    let (left, right, count) = (operands.remove(0), operands.remove(0), call.result().count());
    let [bias @ .., left_zero, right_zero] = &operands[..] else { unreachable!("each factor has a zero point") };
    let (lefts, rights, bias) =
        (factors(left, left_zero), factors(right, right_zero), bias.first().map(|bias| &**bias));
    fn at_once<T: Total>(mut totals: Vec<T>, product: impl Product, left: &[f32], right: &[f32]) -> Data {
        product.add_to(&mut totals, left, right);
        T::into_data(totals)
    }
    Ok(match call.result().element {
        Element::I32 => at_once(biased::<i32>(count, bias), product, &lefts[0].0, &rights[0].0),
        Element::I48 => {
            let mut totals = biased::<i64>(count, bias);
            for ((left, left_shift), (right, right_shift)) in
                lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)))
            {
                let mut part = vec![0i64; count];
                product.add_to(&mut part, left, right);
                totals.iter_mut().zip(part).for_each(|(total, part)| *total += part << (left_shift + right_shift));
            }
            if let Some(total) = totals.iter().find(|&&total| Element::I48.wrap(total) != total) {
                return Err(format!("the sum {total} does not fit 48 bits"));
            }
            Data::Wide(totals)
        }
        _ => at_once(biased::<f32>(count, bias), product, &lefts[0].0, &rights[0].0),
    })
}

struct Matrices {
    height: usize,
    depth: usize,
    width: usize,
}

impl Product for Matrices {
    fn add_to<T: Total>(&self, totals: &mut [T], left: &[f32], right: &[f32]) {
        let Self { height, depth, width } = *self;
        let batches = left.chunks_exact(height * depth).zip(right.chunks_exact(depth * width));
        for (totals, (left, right)) in totals.chunks_exact_mut(height * width).zip(batches) {
            let panels = Panels::new(depth, width, |row, column| right[row * width + column]);
            panels.add_product(totals, |number, row| row.copy_from_slice(&left[number * depth..][..depth]));
        }
    }
}

pub fn multiply_matrices(call: Call<'_>, operands: Vec<Arc<Tensor>>) -> Outcome<Data> {
    let (height, depth, width) = (call.input().shape[1], call.input().shape[2], call.result().shape[2]);
    sum_products(call, operands, depth, Matrices { height, depth, width })
}

/// The windows of a convolution.
struct Windows {
    sweeps: Vec<Sweep>,
    /// Those of the input.
    channels: usize,
    /// Those of the result.
    columns: usize,
}

impl Windows {
    fn new(call: Call<'_>) -> Outcome<Self> {
        let channels = |shape: &[usize]| shape[shape.len() - 1];
        Ok(Self {
            sweeps: window::sweeps(call)?,
            channels: channels(&call.input().shape),
            columns: channels(&call.result().shape),
        })
    }

    fn taps(&self) -> usize {
        self.sweeps.iter().map(|sweep| sweep.kernel as usize).product()
    }

    /// For a place of the result, visits the number of each tap that reads no padding, and the channels that it reads.
    #[inline(always)]
    fn for_each_tap(&self, input: &[f32], place: usize, mut visit: impl FnMut(usize, &[f32])) {
        const FLAT: Sweep =
            Sweep { input: 1, output: 1, kernel: 1, stride: 1, dilation: 1, before: 0, is_transposed: false };
        let [deep, down, across] = match self.sweeps[..] {
            [deep, down, across] => [deep, down, across],
            _ => [FLAT, self.sweeps[0], self.sweeps[1]],
        };
        let split = |place: usize, sweep: Sweep| (place / sweep.output as usize, place % sweep.output as usize);
        let (line, x) = split(place, across);
        let (plane, y) = split(line, down);
        let (batch, z) = split(plane, deep);
        for tap_z in 0..deep.kernel as usize {
            let Some(z) = deep.source(z, tap_z) else { continue };
            for tap_y in 0..down.kernel as usize {
                let Some(y) = down.source(y, tap_y) else { continue };
                let line = ((batch * deep.input as usize + z) * down.input as usize + y) * across.input as usize;
                let first_tap = (tap_z * down.kernel as usize + tap_y) * across.kernel as usize;
                for tap_x in 0..across.kernel as usize {
                    let Some(x) = across.source(x, tap_x) else { continue };
                    visit(first_tap + tap_x, &input[(line + x) * self.channels..][..self.channels]);
                }
            }
        }
    }
}

impl Product for Windows {
    fn add_to<T: Total>(&self, totals: &mut [T], input: &[f32], weights: &[f32]) {
        let depth = self.taps() * self.channels;
        Panels::new(depth, self.columns, |row, column| weights[column * depth + row]).add_product(
            totals,
            |place, row| {
                row.fill(0.0);
                self.for_each_tap(input, place, |tap, read| {
                    row[tap * read.len()..][..read.len()].copy_from_slice(read)
                });
            },
        );
    }
}

pub fn convolve(call: Call<'_>, operands: Vec<Arc<Tensor>>) -> Outcome<Data> {
    let windows = Windows::new(call)?;
    sum_products(call, operands, windows.taps() * windows.channels, windows)
}

struct Depthwise(Windows);

impl Depthwise {
    #[inline(always)]
    fn add_places<T: Total>(&self, first: usize, totals: &mut [T], input: &[f32], weights: &[f32]) {
        let Windows { channels, columns, .. } = self.0;
        let mut sums = vec![0.0f32; columns];
        for (totals, place) in totals.chunks_exact_mut(columns).zip(first..) {
            let mut summed = 0;
            self.0.for_each_tap(
                input,
                place,
                #[inline(always)]
                |tap, read| {
                    let pairs = sums.iter_mut().zip(&weights[tap * columns..]);
                    if channels == columns {
                        pairs.zip(read).for_each(|((sum, weight), x)| *sum += x * weight);
                    } else {
                        pairs
                            .enumerate()
                            .for_each(|(column, (sum, weight))| *sum += read[column / (columns / channels)] * weight);
                    }
                    summed += 1;
                    if summed % STRETCH == 0 {
                        flush(totals, &mut sums);
                    }
                },
            );
            flush(totals, &mut sums);
        }
    }
}

#[inline(always)]
fn flush<T: Total>(totals: &mut [T], sums: &mut [f32]) {
    totals.iter_mut().zip(sums).for_each(|(total, sum)| *total = total.plus(std::mem::take(sum)));
}

impl Product for Depthwise {
    fn add_to<T: Total>(&self, totals: &mut [T], input: &[f32], weights: &[f32]) {
        let level = Level::new();
        for_rows(
            totals,
            self.0.columns,
            |first, totals| dispatch!(level, _simd => self.add_places(first, totals, input, weights)),
        );
    }
}

pub fn convolve_depthwise(call: Call<'_>, operands: Vec<Arc<Tensor>>) -> Outcome<Data> {
    let windows = Windows::new(call)?;
    sum_products(call, operands, windows.taps(), Depthwise(windows))
}
