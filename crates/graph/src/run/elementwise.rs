//! The operators that compute each element from the elements at the same place.

use super::strided::broadcast;
use super::tensor::{Data, Lane, Tensor, for_rows, in_rows, map};
use crate::call::Call;
use crate::{Element, Outcome};
use fearless_simd::{Level, dispatch};
use spirula_ir::tosa::*;
use std::sync::OnceLock;

/// Whether `new` takes the place of `best` in a search for the greatest, or else the least. The first of equals stays.
#[inline]
#[allow(clippy::eq_op, reason = "only a NaN differs from itself, and integers have no `is_nan`")]
pub fn beats<T: Lane>(new: T, best: T, seeks_greatest: bool, ignores_nan: bool) -> bool {
    match (new != new, best != best) {
        (false, false) if seeks_greatest => new > best,
        (false, false) => new < best,
        (true, false) => !ignores_nan,
        (false, true) => ignores_nan,
        (true, true) => false,
    }
}

fn zip<A: Lane, T: Lane>(call: Call<'_>, operands: &[&Tensor], function: impl Fn(A, A) -> T + Sync) -> Data {
    let [left, right] = [0, 1].map(|index| broadcast::<A>(operands[index], &call.result().shape));
    T::into_data(in_rows(left.len(), 1, |first, chunk| {
        let pairs = left[first..].iter().zip(&right[first..]);
        chunk.iter_mut().zip(pairs).for_each(|(out, (&a, &b))| *out = function(a, b));
    }))
}

/// The same for integers that may have no result, which is an error that says `why`.
fn try_zip(
    call: Call<'_>,
    operands: &[&Tensor],
    why: &str,
    function: impl Fn(i32, i32) -> Option<i32> + Sync,
) -> Outcome<Data> {
    let failed = OnceLock::new();
    let data = zip(call, operands, |a, b| function(a, b).unwrap_or_else(|| failed.get_or_init(|| (a, b)).0));
    failed.get().map_or(Ok(data), |(a, b)| Err(format!("{a} and {b} have no result: {why}")))
}

/// The operators that only compare, and so are the same for integers and floats.
fn ordered<T: Lane>(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    let (operator, ignores_nan) = (call.operator(), call.has("nan_mode") && call.ignores_nan()?);
    let pick = move |a: T, b: T, seeks_greatest| if beats(b, a, seeks_greatest, ignores_nan) { b } else { a };
    Ok(match operator {
        Equal => zip(call, operands, |a: T, b| i32::from(a == b)),
        Greater => zip(call, operands, |a: T, b| i32::from(a > b)),
        GreaterEqual => zip(call, operands, |a: T, b| i32::from(a >= b)),
        Maximum => zip(call, operands, |a, b| pick(a, b, true)),
        _ => zip(call, operands, |a, b| pick(a, b, false)),
    })
}

fn floats(call: Call<'_>, operands: &[&Tensor]) -> Data {
    let input = operands[0].floats();
    match call.operator() {
        Add => zip(call, operands, |a: f32, b| a + b),
        Sub => zip(call, operands, |a: f32, b| a - b),
        Mul => zip(call, operands, |a: f32, b| a * b),
        Pow => zip(call, operands, libm::powf),
        Abs => map(input, f32::abs),
        Negate => map(input, |x| -x),
        Ceil => map(input, f32::ceil),
        Floor => map(input, f32::floor),
        Cos => map(input, libm::cosf),
        Sin => map(input, libm::sinf),
        Exp => map(input, libm::expf),
        Log => map(input, libm::logf),
        Erf => map(input, libm::erff),
        Tanh => map(input, libm::tanhf),
        Sigmoid => map(input, |x| (1.0 / (1.0 + libm::exp(-f64::from(x)))) as f32),
        Reciprocal => map(input, f32::recip),
        Rsqrt => map(input, |x| f64::from(x).sqrt().recip() as f32),
        operator => unreachable!("{} takes no floats", operator.name()),
    }
}

fn shift(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    let (operator, element) = (call.operator(), call.result().element);
    let rounds = operator == ArithmeticRightShift && call.flag("round")?;
    try_zip(call, operands, "the shift is negative, or as long as the integer", |value, by| {
        let (value, by) = (i64::from(value), u32::try_from(by).ok().filter(|&by| by < element.bits())?);
        let shifted = match operator {
            LogicalLeftShift => value << by,
            LogicalRightShift => (value & ((1 << element.bits()) - 1)) >> by,
            _ => (value + (i64::from(rounds) << by >> 1)) >> by,
        };
        Some(element.wrap(shifted) as i32)
    })
}

fn integers(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    const OVERFLOW: &str = "it does not fit 32 bits";
    let input = operands[0].ints();
    Ok(match call.operator() {
        Add => try_zip(call, operands, OVERFLOW, i32::checked_add)?,
        Sub => try_zip(call, operands, OVERFLOW, i32::checked_sub)?,
        IntDiv => try_zip(call, operands, "the divisor is 0, or the quotient does not fit 32 bits", i32::checked_div)?,
        Mul => match operands[2].ints()[0] {
            0 => zip(call, operands, i32::wrapping_mul),
            by @ 1..=63 if call.input().element == Element::I32 => try_zip(call, operands, OVERFLOW, |a, b| {
                ((((i64::from(a) * i64::from(b)) >> (by - 1)) + 1) >> 1).try_into().ok()
            })?,
            by => return Err(format!("'shift' cannot be {by}")),
        },
        ArithmeticRightShift | LogicalLeftShift | LogicalRightShift => shift(call, operands)?,
        BitwiseAnd | LogicalAnd => zip(call, operands, |a: i32, b| a & b),
        BitwiseOr | LogicalOr => zip(call, operands, |a: i32, b| a | b),
        BitwiseXor | LogicalXor => zip(call, operands, |a: i32, b| a ^ b),
        BitwiseNot => map(input, |x| !x),
        LogicalNot => map(input, |x| x ^ 1),
        Abs | Negate if input.contains(&i32::MIN) => return Err(format!("{} has no result: {OVERFLOW}", i32::MIN)),
        Abs => map(input, i32::abs),
        Clz => map(input, |x| x.leading_zeros() as i32),
        Negate => {
            let (low, high) = call.result().element.range();
            let sum = i64::from(operands[1].zero_point()) + i64::from(operands[2].zero_point());
            map(input, |x| (sum - i64::from(x)).clamp(low, high) as i32)
        }
        operator => unreachable!("{} takes no integers", operator.name()),
    })
}

pub fn compute(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    let is_ordered = matches!(call.operator(), Equal | Greater | GreaterEqual | Maximum | Minimum);
    match (call.input().element.is_float(), is_ordered) {
        (true, true) => ordered::<f32>(call, operands),
        (false, true) => ordered::<i32>(call, operands),
        (true, false) => Ok(floats(call, operands)),
        (false, false) => integers(call, operands),
    }
}

pub fn cast(input: &Tensor, to: Element) -> Data {
    let (low, high) = to.range();
    match (input.ty.element.is_float(), to.is_float()) {
        (true, true) => input.data.clone(),
        (true, false) => map(input.floats(), |x| (x.round_ties_even() as i64).clamp(low, high) as i32),
        (false, true) => map(input.ints(), |x| x as f32),
        (false, false) if to == Element::Bool => map(input.ints(), |x| i32::from(x != 0)),
        (false, false) => map(input.ints(), |x| to.wrap(x.into()) as i32),
    }
}

pub fn clamp(call: Call<'_>, mut data: Data) -> Outcome<Data> {
    fn rewrite<T: Lane>(elements: &mut [T], function: impl Fn(T) -> T + Sync + Copy) {
        let level = Level::new();
        for_rows(
            elements,
            1,
            |_, part| dispatch!(level, _simd => for element in part { *element = function(*element) }),
        );
    }
    let [low, high] = ["min_val", "max_val"].map(|name| call.scalar(name).expect("the rules require it"));
    let (ints, floats) = ((low as i32, high as i32), (low as f32, high as f32));
    match &mut data {
        Data::Floats(all) if call.ignores_nan()? => rewrite(all, move |x| x.max(floats.0).min(floats.1)),
        Data::Floats(all) => rewrite(all, move |x| x.clamp(floats.0, floats.1)),
        Data::Ints(all) => rewrite(all, move |x| x.max(ints.0).min(ints.1)),
        Data::Wide(_) => unreachable!("the rules allow no i48"),
    }
    Ok(data)
}
