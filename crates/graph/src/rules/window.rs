//! How the window of a convolution or a pool moves over its input. The rules take the result's sizes from this, and
//! the executor the places that it reads.

use super::require;
use crate::Outcome;
use crate::call::Call;
use spirula_ir::tosa;

/// The window along one dimension of space.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub input: i64,
    pub output: i64,
    pub kernel: i64,
    pub stride: i64,
    pub dilation: i64,
    pub before: i64,
    pub is_transposed: bool,
}

impl Sweep {
    /// The place in the input that one tap of the kernel reads for a place in the output, unless that is padding.
    #[inline]
    pub fn source(&self, place: usize, tap: usize) -> Option<usize> {
        let (place, tap) = (place as i64, tap as i64);
        let source = match place - self.before - tap {
            _ if !self.is_transposed => place * self.stride - self.before + tap * self.dilation,
            spread if spread % self.stride == 0 => spread / self.stride,
            _ => return None,
        };
        (0..self.input).contains(&source).then_some(source as usize)
    }

    /// The places in the input that a pool reads for a place in the output. There is at least one.
    pub fn covered(&self, place: usize) -> std::ops::Range<usize> {
        let start = place as i64 * self.stride - self.before;
        start.max(0) as usize..(start + self.kernel).min(self.input) as usize
    }
}

/// A sweep for each dimension between the batch and the channels.
pub fn sweeps(call: Call<'_>) -> Outcome<Vec<Sweep>> {
    let (operator, is_pool) = (call.operator(), call.has("kernel"));
    let is_transposed = operator == tosa::TransposeConv2D;
    let (input, kernel) = match operator {
        tosa::Conv3D => (call.sizes::<5>("input")?[1..4].to_vec(), call.sizes::<5>("weight")?[1..4].to_vec()),
        _ if is_pool => (call.sizes::<4>("input")?[1..3].to_vec(), call.list("kernel", 2)?),
        tosa::DepthwiseConv2D => (call.sizes::<4>("input")?[1..3].to_vec(), call.sizes::<4>("weight")?[..2].to_vec()),
        _ => (call.sizes::<4>("input")?[1..3].to_vec(), call.sizes::<4>("weight")?[1..3].to_vec()),
    };
    let (rank, pad_name) = (input.len(), if is_transposed { "out_pad" } else { "pad" });
    let (pad, stride) = (call.list(pad_name, 2 * rank)?, call.list("stride", rank)?);
    let dilation = if call.has("dilation") { call.list("dilation", rank)? } else { vec![1; rank] };
    for (name, list) in [("kernel", &kernel), ("stride", &stride), ("dilation", &dilation)] {
        require(list.iter().all(|&step| step >= 1), || format!("'{name}' must be at least 1, but is {list:?}"))?;
    }
    let sweep = |axis: usize| {
        let (input, kernel, stride, dilation) = (input[axis], kernel[axis], stride[axis], dilation[axis]);
        let (before, after) = (pad[2 * axis], pad[2 * axis + 1]);
        let least = if is_transposed { 1 - kernel } else { 0 };
        require(before.min(after) >= least, || format!("'{pad_name}' must be at least {least}, but is {pad:?}"))?;
        require(!is_pool || before.max(after) < kernel, || {
            format!("'pad' is {pad:?}, and must be less than the kernel's {kernel}")
        })?;
        let (padded, span) = (input + before + after, (kernel - 1) * dilation + 1);
        require(is_transposed || padded >= span && (padded - span) % stride == 0, || {
            let (ty, dimension) = (call.input(), axis + 1);
            format!(
                "'input' is {ty}: in dimension {dimension}, a window of {span} at a stride of {stride} does not end where its {padded} padded elements do"
            )
        })?;
        let output =
            if is_transposed { (input - 1) * stride + before + after + kernel } else { (padded - span) / stride + 1 };
        Ok(Sweep { input, output, kernel, stride, dilation, before, is_transposed })
    };
    (0..rank).map(sweep).collect()
}
