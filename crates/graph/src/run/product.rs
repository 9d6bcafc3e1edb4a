//! The matrix product under `matmul` and the convolutions: blocked, vectorized and on all cores.
//!
//! The right matrix is packed once, in panels of 16 columns. Each thread fills a block of the left one's rows, and runs
//! it past the panels in tiles of 6 rows, whose sums stay in vector registers.
//!
//! Integers go the same way, as `f32`, and are exact. A factor is at most 255 in size, so a sum of 256 products is below
//! 2^24, and each such stretch is added to an integer. An `i16` is split into two bytes by its caller.

use super::tensor::Lane;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

const COLUMNS: usize = 16;
const ROWS: usize = 6;
pub const STRETCH: usize = 256;
/// A block of the left matrix has at most so many rows, and fewer if they are long.
const BLOCK_ROWS: usize = 16 * ROWS;
const BLOCK_ELEMENTS: usize = 1 << 20;

/// A whole number as an integer. The sum leaves it in the low bits of an `f64`; `as` would saturate, one lane at a time.
#[inline(always)]
fn to_integer(whole: f32) -> i32 {
    (f64::from(whole) + (3u64 << 51) as f64).to_bits() as i32
}

/// What the sums of stretches are added up in.
pub trait Total: Lane {
    fn plus(self, stretch: f32) -> Self;
}

impl Total for f32 {
    #[inline(always)]
    fn plus(self, stretch: f32) -> Self {
        self + stretch
    }
}

impl Total for i32 {
    #[inline(always)]
    fn plus(self, stretch: f32) -> Self {
        self.wrapping_add(to_integer(stretch))
    }
}

impl Total for i64 {
    #[inline(always)]
    fn plus(self, stretch: f32) -> Self {
        self + Self::from(to_integer(stretch))
    }
}

/// The right matrix of a product.
pub struct Panels {
    depth: usize,
    columns: usize,
    /// For each panel, its part of each row. The last panel is filled up with zeros.
    rows: Vec<[f32; COLUMNS]>,
}

#[inline(always)]
fn tile<S: Simd>(simd: S, left: &[f32], depth: usize, panel: &[[f32; COLUMNS]]) -> [[f32; COLUMNS]; ROWS] {
    let rows: [&[f32]; ROWS] = std::array::from_fn(|row| &left[row * depth..][..panel.len()]);
    let mut sums = [f32x16::splat(simd, 0.0); ROWS];
    for (step, right) in panel.iter().enumerate() {
        let right = f32x16::from_slice(simd, right);
        for row in 0..ROWS {
            sums[row] = f32x16::splat(simd, rows[row][step]).mul_add(right, sums[row]);
        }
    }
    let mut stored = [[0.0; COLUMNS]; ROWS];
    for row in 0..ROWS {
        sums[row].store_slice(&mut stored[row]);
    }
    stored
}

impl Panels {
    /// `element` is given a row and a column.
    pub fn new(depth: usize, columns: usize, element: impl Fn(usize, usize) -> f32 + Sync) -> Self {
        let mut rows = vec![[0.0; COLUMNS]; columns.div_ceil(COLUMNS) * depth];
        rows.par_chunks_mut(depth).with_min_len(1024 / depth + 1).enumerate().for_each(|(index, panel)| {
            let first = index * COLUMNS;
            for (row, part) in panel.iter_mut().enumerate() {
                part.iter_mut().zip(first..columns).for_each(|(out, column)| *out = element(row, column));
            }
        });
        Self { depth, columns, rows }
    }

    /// `left` has whole tiles of rows, of which `totals` may lack the last few.
    #[inline(always)]
    fn add_block<S: Simd, T: Total>(&self, simd: S, left: &[f32], totals: &mut [T]) {
        let Self { depth, columns, .. } = *self;
        for start in (0..depth).step_by(STRETCH) {
            for (panel, first) in self.rows.chunks_exact(depth).zip((0..columns).step_by(COLUMNS)) {
                let stretch = &panel[start..depth.min(start + STRETCH)];
                for (left, totals) in left.chunks_exact(ROWS * depth).zip(totals.chunks_mut(ROWS * columns)) {
                    let sums = tile(simd, &left[start..], depth, stretch);
                    for (row, sums) in totals.chunks_exact_mut(columns).zip(&sums) {
                        for (total, &sum) in row[first..].iter_mut().zip(sums) {
                            *total = total.plus(sum);
                        }
                    }
                }
            }
        }
    }

    /// Adds the product to `totals`. `fill` is given the number of a row of the left matrix, and writes all of that row.
    pub fn add_product<T: Total>(&self, totals: &mut [T], fill: impl Fn(usize, &mut [f32]) + Sync) {
        let share = (totals.len() / self.columns).div_ceil(rayon::current_num_threads());
        let (block, level) =
            (share.min(BLOCK_ROWS).min(BLOCK_ELEMENTS / self.depth + 1).next_multiple_of(ROWS), Level::new());
        let blocks = totals.par_chunks_mut(block * self.columns).enumerate();
        blocks.for_each_init(
            || vec![0.0; block * self.depth],
            |left, (index, totals)| {
                let rows = left.chunks_exact_mut(self.depth).take(totals.len() / self.columns);
                rows.zip(index * block..).for_each(|(row, number)| fill(number, row));
                dispatch!(level, simd => self.add_block(simd, left, totals));
            },
        );
    }
}
