//! The element types that each operator takes and gives, in all profiles and extensions of TOSA 1.0 together.

use super::require;
use crate::Element::{self, *};
use crate::Outcome;
use crate::call::Call;
use spirula_ir::Enumeration;
use spirula_ir::tosa::{self, attributes::BILINEAR};

const FLOATS: &[Element] = &[F16, BF16, F32];
const INTEGERS: &[Element] = &[I8, I16, I32];
const ARITHMETIC: &[Element] = &[I32, F16, BF16, F32];
const NUMBERS: &[Element] = &[I8, I16, I32, F16, BF16, F32];
const ACTIVATIONS: &[Element] = &[I8, I16, F16, BF16, F32];
const WINDOWED: &[Element] = &[I8, I16, F8E4M3, F8E5M2, F16, BF16, F32];
const INDEXED: &[Element] = &[I8, I16, I32, F8E4M3, F8E5M2, F16, BF16, F32];
const MOVED: &[Element] = &[Bool, I8, I16, I32, F8E4M3, F8E5M2, F16, BF16, F32];

fn one_of(name: &str, found: Element, allowed: &[Element]) -> Outcome {
    require(allowed.contains(&found), || {
        let names: Vec<_> = allowed.iter().map(Element::to_string).collect();
        let list = match names.split_last() {
            Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
            _ => names.concat(),
        };
        format!("'{name}' must be of {list}, not {found}")
    })
}

/// What the first operand may be.
fn inputs(call: Call<'_>) -> &'static [Element] {
    use tosa::*;
    match call.operator() {
        ArgMax | AvgPool2D | MaxPool2D | Conv2D | Conv3D | DepthwiseConv2D | TransposeConv2D | MatMul => WINDOWED,
        FFT2D | RFFT2D => &[F32],
        Clamp | Resize => ACTIVATIONS,
        Add | Sub | Maximum | Minimum | Abs | Equal | Greater | GreaterEqual | ReduceSum => ARITHMETIC,
        ArithmeticRightShift | LogicalLeftShift | LogicalRightShift => INTEGERS,
        BitwiseAnd | BitwiseOr | BitwiseXor | BitwiseNot => INTEGERS,
        IntDiv | Clz => &[I32],
        LogicalAnd | LogicalOr | LogicalXor | LogicalNot | ReduceAll | ReduceAny | Select => &[Bool],
        Mul | Negate | ReduceMax | ReduceMin => NUMBERS,
        Table => &[I8, I16],
        Gather | Scatter => INDEXED,
        Concat | Pad | Reshape | Reverse | Slice | Tile | Transpose | Cast => MOVED,
        Rescale => &[I8, I16, I32, I48],
        _ => FLOATS,
    }
}

/// What the sums of a convolution or a pool over such elements may be kept in.
fn accumulators(input: Element, is_pool: bool) -> &'static [Element] {
    match input {
        I16 if !is_pool => &[I48],
        I8 | I16 => &[I32],
        F8E4M3 | F8E5M2 => &[F16],
        F16 => &[F16, F32],
        _ => &[F32],
    }
}

fn casts(input: Element) -> &'static [Element] {
    match input {
        Bool => INTEGERS,
        I8 => &[Bool, I16, I32, F16, BF16, F32],
        I16 => &[Bool, I8, I32, F16, BF16, F32],
        I32 => &[Bool, I8, I16, F16, BF16, F32],
        F16 | BF16 => &[I8, I16, I32, F8E4M3, F8E5M2, F32],
        F32 => &[I8, I16, I32, F8E4M3, F8E5M2, F16, BF16],
        _ => FLOATS,
    }
}

/// What the results may be, given the first operand.
fn results(call: Call<'_>, input: Element) -> Outcome<Vec<Element>> {
    use tosa::*;
    let is_convolution = matches!(call.operator(), Conv2D | Conv3D | DepthwiseConv2D | TransposeConv2D);
    Ok(match call.operator() {
        ArgMax => vec![I32],
        Equal | Greater | GreaterEqual => vec![Bool],
        MatMul => accumulators(input, false).into(),
        _ if is_convolution && !FLOATS.contains(&input) => accumulators(input, false).into(),
        Mul if !input.is_float() => vec![I32],
        Table if input == I16 => vec![I32],
        Resize if !input.is_float() && call.case("mode", Enumeration::ResizeMode)? == BILINEAR => {
            accumulators(input, false).into()
        }
        Select => vec![call.ty("input2").element],
        Cast => casts(input).into(),
        Rescale => INTEGERS.into(),
        _ => vec![input],
    })
}

pub fn check(call: Call<'_>) -> Outcome {
    let (input, result) = (call.input().element, call.result().element);
    for (index, (name, ty)) in call.operands().enumerate() {
        let allowed: &[Element] = match name {
            _ if index == 0 => inputs(call),
            "input2" if call.operator() == tosa::Select => &[Bool, I8, I16, I32, F16, BF16, F32],
            "input3" => &[call.ty("input2").element],
            "weight" if input == I8 => &[I4, I8],
            "weight" if input == I16 => &[I8],
            "weight_zp" => &[call.ty("weight").element],
            "bias" | "output_zp" => {
                one_of("output", result, &results(call, input)?)?;
                &[result]
            }
            "multiplier" => &[if call.flag("scale32")? { I32 } else { I16 }],
            "shift" => &[I8],
            "indices" | "padding" | "shape" | "start" | "size" | "multiples" | "scale" | "offset" | "border" => &[I32],
            _ => &[input],
        };
        one_of(name, ty.element, allowed)?;
    }
    if call.has("acc_type") {
        one_of("acc_type", call.accumulator()?, accumulators(input, call.operator() == tosa::AvgPool2D))?;
    }
    for bound in ["min_val", "max_val"].into_iter().filter(|name| call.has(name)) {
        one_of(bound, call.ty(bound).element, &[input])?;
    }
    let allowed = results(call, input)?;
    call.node.results.iter().try_for_each(|&result| one_of("output", call.graph.type_of(result).element, &allowed))
}
