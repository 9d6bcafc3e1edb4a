//! Integer divisions that round up or down, and the remainder that takes the dividend's sign.

use crate::emit::Emit;
use spirula_ir::{OpKind, Value, arith, index, op};

/// `None` if the op is no such division.
pub fn rounded<'a, 'b>(out: &mut impl Emit<'a, 'b>, kind: OpKind, x: Value, y: Value) -> Option<Value> {
    Some(match kind {
        arith::CeilDivUI | index::CeilDivU => unsigned_up(out, x, y, kind == index::CeilDivU),
        arith::CeilDivSI | arith::FloorDivSI => corrected(out, x, y, kind == arith::CeilDivSI),
        index::CeilDivS => signed_up(out, x, y),
        index::FloorDivS => signed_down(out, x, y),
        _ => return None,
    })
}

/// `x == 0 ? 0 : (x - 1) / y + 1`. The two dialects test at different times.
fn unsigned_up<'a, 'b>(out: &mut impl Emit<'a, 'b>, x: Value, y: Value, tests_last: bool) -> Value {
    let ty = out.value_type(x);
    let zero = out.int(ty, 0);
    let early = (!tests_last).then(|| out.test(op::IEqual, &[x, zero]));
    let one = out.int(ty, 1);
    let less = out.apply(op::ISub, &[x, one]);
    let quotient = out.apply(op::UDiv, &[less, y]);
    let raised = out.apply(op::IAdd, &[quotient, one]);
    let is_zero = early.unwrap_or_else(|| out.test(op::IEqual, &[x, zero]));
    out.select(is_zero, zero, raised)
}

/// Divides towards zero, and takes one more step if that went the wrong way.
fn corrected<'a, 'b>(out: &mut impl Emit<'a, 'b>, x: Value, y: Value, rounds_up: bool) -> Value {
    let ty = out.value_type(x);
    let early = rounds_up.then(|| (out.int(ty, 0), out.int(ty, 1)));
    let quotient = out.apply(op::SDiv, &[x, y]);
    let product = out.apply(op::IMul, &[quotient, y]);
    let is_inexact = out.test(op::INotEqual, &[x, product]);
    let zero = early.map_or_else(|| out.int(ty, 0), |constants| constants.0);
    let signs = [x, y].map(|value| out.test(op::SLessThan, &[value, zero]));
    let is_wrong_way = out.apply(if rounds_up { op::LogicalEqual } else { op::LogicalNotEqual }, &signs);
    let needs_step = out.apply(op::LogicalAnd, &[is_inexact, is_wrong_way]);
    let step = early.map_or_else(|| out.int(ty, -1), |constants| constants.1);
    let stepped = out.apply(op::IAdd, &[quotient, step]);
    out.select(needs_step, stepped, quotient)
}

fn signed_up<'a, 'b>(out: &mut impl Emit<'a, 'b>, x: Value, y: Value) -> Value {
    let ty = out.value_type(x);
    let [zero, one, minus_one] = [0, 1, -1].map(|value| out.int(ty, value));
    let y_is_positive = out.test(op::SGreaterThan, &[y, zero]);
    let inwards = out.select(y_is_positive, minus_one, one);
    let nearer = out.apply(op::IAdd, &[x, inwards]);
    let quotient = out.apply(op::SDiv, &[nearer, y]);
    let if_positive = out.apply(op::IAdd, &[quotient, one]);
    let negated = out.apply(op::ISub, &[zero, x]);
    let quotient = out.apply(op::SDiv, &[negated, y]);
    let otherwise = out.apply(op::ISub, &[zero, quotient]);
    let x_is_positive = out.test(op::SGreaterThan, &[x, zero]);
    let signs_agree = out.apply(op::LogicalEqual, &[x_is_positive, y_is_positive]);
    let is_not_zero = out.test(op::INotEqual, &[x, zero]);
    let is_positive = out.apply(op::LogicalAnd, &[signs_agree, is_not_zero]);
    out.select(is_positive, if_positive, otherwise)
}

fn signed_down<'a, 'b>(out: &mut impl Emit<'a, 'b>, x: Value, y: Value) -> Value {
    let ty = out.value_type(x);
    let [zero, one, minus_one] = [0, 1, -1].map(|value| out.int(ty, value));
    let y_is_negative = out.test(op::SLessThan, &[y, zero]);
    let outwards = out.select(y_is_negative, one, minus_one);
    let mirrored = out.apply(op::ISub, &[outwards, x]);
    let quotient = out.apply(op::SDiv, &[mirrored, y]);
    let if_negative = out.apply(op::ISub, &[minus_one, quotient]);
    let otherwise = out.apply(op::SDiv, &[x, y]);
    let x_is_negative = out.test(op::SLessThan, &[x, zero]);
    let signs_differ = out.apply(op::LogicalNotEqual, &[x_is_negative, y_is_negative]);
    let is_not_zero = out.test(op::INotEqual, &[x, zero]);
    let is_negative = out.apply(op::LogicalAnd, &[signs_differ, is_not_zero]);
    out.select(is_negative, if_negative, otherwise)
}

/// Vulkan leaves `OpSRem` undefined for negative operands, so this divides their magnitudes.
pub fn signed_remainder<'a, 'b>(out: &mut impl Emit<'a, 'b>, magnitude: OpKind, x: Value, y: Value) -> Value {
    let magnitudes = [x, y].map(|value| out.apply(magnitude, &[value]));
    let remainder = out.apply(op::UMod, &magnitudes);
    let is_positive = out.test(op::IEqual, &[x, magnitudes[0]]);
    let negated = out.apply(op::SNegate, &[remainder]);
    out.select(is_positive, remainder, negated)
}
