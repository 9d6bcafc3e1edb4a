//! The shape of each operator's result, which follows from its operands, and what those must agree in.

use super::{require, window};
use crate::call::Call;
use crate::{Element, Outcome, TensorType};
use spirula_ir::tosa::*;

type Sizes = Vec<i64>;

fn spelled(sizes: &[i64]) -> String {
    if sizes.is_empty() { "of rank 0".into() } else { sizes.iter().map(i64::to_string).collect::<Vec<_>>().join("x") }
}

fn require_shape(name: &str, ty: &TensorType, wanted: &[i64]) -> Outcome {
    require(ty.sizes() == wanted, || format!("'{name}' must be {}, but is {}", spelled(wanted), spelled(&ty.sizes())))
}

/// Requires that two operands agree in `what`.
fn agree(call: Call<'_>, holds: bool, [first, second]: [&str; 2], what: &str) -> Outcome {
    require(holds, || {
        format!("'{first}' is {} and '{second}' is {}, which differ in {what}", call.ty(first), call.ty(second))
    })
}

fn broadcast(call: Call<'_>) -> Outcome<Sizes> {
    let mut sizes = call.input().sizes();
    for (name, ty) in call.operands().filter(|&(name, _)| matches!(name, "input2" | "input3")) {
        let own = ty.sizes();
        let fits = own.len() == sizes.len() && own.iter().zip(&sizes).all(|(&a, &b)| a == b || a == 1 || b == 1);
        require(fits, || format!("'{name}' is {}, which does not broadcast with {}", spelled(&own), spelled(&sizes)))?;
        sizes.iter_mut().zip(own).for_each(|(size, own)| *size = own.max(*size));
    }
    Ok(sizes)
}

fn windowed(call: Call<'_>) -> Outcome<Sizes> {
    let (sweeps, input) = (window::sweeps(call)?, call.input().sizes());
    let mut channels = input[input.len() - 1];
    if call.has("weight") {
        let weight = call.ty("weight").sizes();
        let (taken, given) = match call.operator() {
            DepthwiseConv2D => (weight[2], weight[2] * weight[3]),
            _ => (weight[weight.len() - 1], weight[0]),
        };
        agree(call, taken == channels, ["input", "weight"], "the input's channels")?;
        channels = given;
        if call.ty("bias").sizes() != [1] {
            require_shape("bias", call.ty("bias"), &[channels])?;
        }
    }
    Ok([input[0]].into_iter().chain(sweeps.iter().map(|sweep| sweep.output)).chain([channels]).collect())
}

fn fourier(call: Call<'_>) -> Outcome<Sizes> {
    let [batch, height, width] = call.sizes("input_real")?;
    let are_powers = height.count_ones() == 1 && width.count_ones() == 1;
    require(are_powers, || {
        format!("'input_real' is {}, but its height and width must be powers of two", call.input())
    })?;
    if call.operator() == RFFT2D {
        return Ok(vec![batch, height, width / 2 + 1]);
    }
    require_shape("input_imag", call.ty("input_imag"), &[batch, height, width])?;
    Ok(vec![batch, height, width])
}

fn concatenated(call: Call<'_>) -> Outcome<Sizes> {
    let (axis, mut sizes) = (call.axis()?, call.input().sizes());
    for (index, (_, ty)) in call.operands().enumerate().skip(1) {
        let (own, first) = (ty.sizes(), call.input());
        let fits = own.len() == sizes.len() && (0..own.len()).all(|other| other == axis || own[other] == sizes[other]);
        require(fits, || {
            format!("operand {index} is {ty} and operand 0 is {first}, which may differ only along the axis {axis}")
        })?;
        sizes[axis] += own[axis];
    }
    Ok(sizes)
}

fn resized(call: Call<'_>) -> Outcome<Sizes> {
    let mut sizes = call.sizes::<4>("input")?;
    let (scale, offsets, borders) = (call.list("scale", 4)?, call.list("offset", 2)?, call.list("border", 2)?);
    for axis in 0..2 {
        let (up, down, offset, border) = (scale[2 * axis], scale[2 * axis + 1], offsets[axis], borders[axis]);
        require((1..=2048).contains(&up) && (1..16 * up).contains(&down), || {
            format!(
                "'scale' is {scale:?}, but a numerator is 1 to 2048, and its denominator is positive and less than 16 times that"
            )
        })?;
        require((-up..16 * up).contains(&offset), || {
            format!("'offset' has {offset}, outside of {} to {}", -up, 16 * up - 1)
        })?;
        require((-16 * up..up).contains(&border), || {
            format!("'border' has {border}, outside of {} to {}", -16 * up, up - 1)
        })?;
        let reach = (sizes[axis + 1] - 1) * up - offset + border;
        require(reach % down == 0, || {
            format!("'input' is {}, and steps of {down} do not end at {reach} in dimension {}", call.input(), axis + 1)
        })?;
        require(sizes[axis + 1].max(reach / down + 1) < 16384, || {
            "a height or a width must be less than 16384".into()
        })?;
        sizes[axis + 1] = reach / down + 1;
    }
    Ok(sizes.into())
}

/// The operators that move elements as a list with a number or two for each dimension says.
fn rearranged(call: Call<'_>) -> Outcome<Sizes> {
    let (ty, input) = (call.input(), call.input().sizes());
    let (rank, axes) = (input.len(), 0..input.len());
    require(rank > 0, || "'input1' must have a rank of at least 1".into())?;
    match call.operator() {
        Pad => {
            let padding = call.list("padding", 2 * rank)?;
            require(padding.iter().all(|&pad| pad >= 0), || {
                format!("'padding' must not be negative, but is {padding:?}")
            })?;
            Ok(axes.map(|axis| padding[2 * axis] + input[axis] + padding[2 * axis + 1]).collect())
        }
        Slice => {
            let (start, size) = (call.list("start", rank)?, call.list("size", rank)?);
            let is_inside = axes
                .into_iter()
                .all(|axis| start[axis] >= 0 && size[axis] > 0 && start[axis] + size[axis] <= input[axis]);
            require(is_inside, || {
                format!("'start' {start:?} and 'size' {size:?} are no part of 'input1', which is {ty}")
            })?;
            Ok(size)
        }
        Tile => Ok(call.list("multiples", rank)?.iter().zip(input).map(|(times, size)| times * size).collect()),
        _ => {
            let perms = call.list("perms", rank)?;
            let is_whole = axes.into_iter().all(|axis| perms.contains(&(axis as i64)));
            require(is_whole, || format!("'perms' is {perms:?}, but must name each dimension of {ty} once"))?;
            Ok(perms.iter().map(|&axis| input[axis as usize]).collect())
        }
    }
}

fn result_sizes(call: Call<'_>) -> Outcome<Sizes> {
    let mut input = call.input().sizes();
    match call.operator() {
        AvgPool2D | MaxPool2D | Conv2D | Conv3D | DepthwiseConv2D | TransposeConv2D => return windowed(call),
        FFT2D | RFFT2D => return fourier(call),
        Concat => return concatenated(call),
        Resize => return resized(call),
        Pad | Slice | Tile | Transpose => return rearranged(call),
        // SPIR-V has no rank 0.
        ArgMax if input.len() > 1 || call.graph.is_tosa => _ = input.remove(call.axis()?),
        ArgMax | ReduceAll | ReduceAny | ReduceMax | ReduceMin | ReduceProduct | ReduceSum => input[call.axis()?] = 1,
        Reverse => _ = call.axis()?,
        MatMul => {
            let ([batch, height, inner], b @ [.., width]) = (call.sizes::<3>("a")?, call.sizes::<3>("b")?);
            agree(call, b[..2] == [batch, inner], ["a", "b"], "the batch or the inner size")?;
            return Ok(vec![batch, height, width]);
        }
        Table => {
            require_shape("table", call.ty("table"), &[if call.input().element == Element::I8 { 256 } else { 513 }])?
        }
        Reshape => {
            let (from, to) = (call.input(), call.result());
            require(from.count() == to.count(), || {
                format!("'input1' is {from} and 'output' is {to}, which differ in their number of elements")
            })?;
            return call.list("shape", to.shape.len());
        }
        Gather => {
            let ([batch, _, channels], [own, count]) = (call.sizes("values")?, call.sizes("indices")?);
            agree(call, own == batch, ["values", "indices"], "the batch")?;
            return Ok(vec![batch, count, channels]);
        }
        Scatter => {
            let ([batch, rows, channels], [own, count]) = (call.sizes("values_in")?, call.sizes("indices")?);
            agree(call, own == batch, ["values_in", "indices"], "the batch")?;
            require(count <= rows, || {
                format!("'indices' is {}, and so names a row of {} twice", call.ty("indices"), call.input())
            })?;
            require_shape("input", call.ty("input"), &[batch, count, channels])?;
        }
        Rescale => {
            let channels = if call.flag("per_channel")? { input.last().copied() } else { Some(1) };
            let channels = channels.ok_or("'input' has rank 0, and so no channels")?;
            ["multiplier", "shift"].into_iter().try_for_each(|name| require_shape(name, call.ty(name), &[channels]))?;
        }
        _ => return broadcast(call),
    }
    Ok(input)
}

pub fn check(call: Call<'_>) -> Outcome {
    for (name, ty) in call.operands() {
        if name.ends_with("_zp") || name == "pad_const" || name == "shift" && call.operator() == Mul {
            require_shape(name, ty, &[1])?;
        }
    }
    let sizes = result_sizes(call)?;
    call.node.results.iter().try_for_each(|&result| require_shape("output", call.graph.type_of(result), &sizes))
}
