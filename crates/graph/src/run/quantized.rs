//! The arithmetic of quantized models: scaling by a multiplier and a shift, and tables.

use super::tensor::{Data, Lane, Tensor, in_rows, map};
use crate::call::Call;
use crate::{Element, Outcome};
use spirula_ir::Enumeration;
use spirula_ir::tosa::attributes::DOUBLE_ROUND;

/// Multiplies by `multiplier / 2^shift`, and rounds a half up.
#[derive(Clone, Copy)]
pub struct Scale {
    multiplier: i64,
    half: i64,
    /// What double rounding adds, away from zero.
    nudge: i64,
    shift: u32,
}

impl Scale {
    fn new(multiplier: i64, shift: u32, rounds_twice: bool) -> Self {
        Self { multiplier, half: 1 << (shift - 1), nudge: i64::from(rounds_twice && shift > 31) << 30, shift }
    }

    /// What TOSA divides by a count with.
    pub fn reciprocal(count: usize) -> Self {
        let bits = count.next_power_of_two().ilog2();
        Self::new((((1 << 30) + 1) << bits) / count as i64, 30 + bits, false)
    }

    /// It cannot overflow for 32 bits by 31, nor for 48 bits by 15.
    #[inline]
    pub fn apply(self, value: i64) -> i64 {
        let nudge = if value < 0 { -self.nudge } else { self.nudge };
        value.wrapping_mul(self.multiplier).wrapping_add(self.half + nudge) >> self.shift
    }
}

fn rescale_lanes<T: Lane + Into<i64>>(call: Call<'_>, operands: &[&Tensor], scales: &[Scale]) -> Outcome<Data> {
    let (input, to) = (T::of(operands[0]), call.result().element);
    let mask = |element: Element, is_unsigned| if is_unsigned { (1 << element.bits()) - 1 } else { -1i64 };
    let (input_mask, output_mask) =
        (mask(call.input().element, call.flag("input_unsigned")?), mask(to, call.flag("output_unsigned")?));
    let (input_zero, output_zero) =
        (i64::from(operands[3].zero_point()) & input_mask, i64::from(operands[4].zero_point()) & output_mask);
    let ((low, high), unused) = (if output_mask < 0 { to.range() } else { (0, output_mask) }, 32 - to.bits());
    let one = move |value: T, scale: Scale| {
        let scaled = scale.apply((value.into() & input_mask) - input_zero) + output_zero;
        (scaled.max(low).min(high) as i32) << unused >> unused
    };
    if let [scale] = *scales {
        return Ok(map(input, move |value| one(value, scale)));
    }
    Ok(Data::Ints(in_rows(input.len(), scales.len(), |first, chunk| {
        let inputs = input[first * scales.len()..].chunks_exact(scales.len());
        for (row, values) in chunk.chunks_exact_mut(scales.len()).zip(inputs) {
            row.iter_mut().zip(values).zip(scales).for_each(|((out, &value), &scale)| *out = one(value, scale));
        }
    })))
}

/// `INEXACT_ROUND` leaves the rounding open, and gets the single one.
pub fn rescale(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Data> {
    let rounds_twice = call.case("rounding_mode", Enumeration::RescaleRounding)? == DOUBLE_ROUND;
    let scale = |(&multiplier, &shift): (&i32, &i32)| match (multiplier, shift) {
        (0.., 2..=62) => Ok(Scale::new(multiplier.into(), shift as u32, rounds_twice)),
        (0.., _) => Err(format!("the shift {shift} is outside of 2 to 62")),
        _ => Err(format!("the multiplier {multiplier} is negative")),
    };
    let scales = operands[1].ints().iter().zip(operands[2].ints()).map(scale).collect::<Outcome<Vec<_>>>()?;
    match call.input().element {
        Element::I48 => rescale_lanes::<i64>(call, operands, &scales),
        _ => rescale_lanes::<i32>(call, operands, &scales),
    }
}

/// A table for 16 bits has an entry for every 128th value, and is interpolated between them.
pub fn look_up(input: &Tensor, table: &Tensor) -> Data {
    let table = table.ints();
    match input.ty.element {
        Element::I8 => map(input.ints(), |x| table[(x + 128) as usize]),
        _ => map(input.ints(), |x| {
            let index = ((x + 32768) >> 7) as usize;
            (table[index] << 7) + (table[index + 1] - table[index]) * (x & 0x7F)
        }),
    }
}
