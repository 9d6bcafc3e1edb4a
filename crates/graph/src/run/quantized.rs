//! The arithmetic of quantized models: scaling by a multiplier and a shift, and tables.

use super::tensor::{Data, Tensor, for_rows, map};
use crate::call::Call;
use crate::{Element, Outcome};
use fearless_simd::{Level, dispatch};
use spirula_ir::Enumeration;
use spirula_ir::tosa::attributes::DOUBLE_ROUND;

/// `value * multiplier / 2^shift`, with a half rounded up. Double rounding first adds `nudge`, away from zero.
/// It cannot overflow for 32 bits by 31, nor for 48 bits by 15.
#[inline(always)]
fn scaled(value: i64, multiplier: i32, shift: u32, nudge: i64) -> i64 {
    let sign = value >> 63;
    (value * i64::from(multiplier) + (1 << (shift - 1)) + ((nudge ^ sign) - sign)) >> shift
}

/// Divides by a count as TOSA does, with a reciprocal of 31 bits.
pub fn divider(count: usize) -> impl Fn(i64) -> i64 {
    let bits = count.next_power_of_two().ilog2();
    let multiplier = (((1i64 << 30) + 1) << bits) / count as i64;
    move |value| scaled(value.clamp(i32::MIN.into(), i32::MAX.into()), multiplier as i32, 30 + bits, 0)
}

/// The settings of a rescale. The lists have an item for each element of a row, so that a row is one vector loop.
struct Rescale {
    multipliers: Vec<i32>,
    shifts: Vec<u32>,
    /// What double rounding adds where the shift is over 31.
    nudge: i64,
    input_mask: i32,
    input_zero: i32,
    output_zero: i32,
    range: (i32, i32),
    /// How many of 32 bits the result lacks.
    unused_bits: u32,
}

impl Rescale {
    /// `INEXACT_ROUND` leaves the rounding open, and gets the single one.
    fn new(call: Call<'_>, &[multipliers, shifts, input_zero, output_zero]: &[&Tensor; 4]) -> Outcome<Self> {
        const SHORTEST_ROW: usize = 256;
        if let Some(shift) = shifts.ints().iter().find(|shift| !(2..=62).contains(*shift)) {
            return Err(format!("the shift {shift} is outside of 2 to 62"));
        }
        if let Some(multiplier) = multipliers.ints().iter().find(|&&multiplier| multiplier < 0) {
            return Err(format!("the multiplier {multiplier} is negative"));
        }
        let (from, to) = (call.input().element, call.result().element);
        let mask = |element: Element, is_unsigned| if is_unsigned { (1 << element.bits()) - 1 } else { -1 };
        let (input_mask, output_mask) =
            (mask(from, call.flag("input_unsigned")?), mask(to, call.flag("output_unsigned")?));
        let rounds_twice = call.case("rounding_mode", Enumeration::RescaleRounding)? == DOUBLE_ROUND;
        let repeats = SHORTEST_ROW.div_ceil(shifts.ints().len());
        let shifts: Vec<_> = shifts.ints().repeat(repeats).into_iter().map(|shift| shift as u32).collect();
        Ok(Self {
            multipliers: multipliers.ints().repeat(repeats),
            nudge: i64::from(rounds_twice) << 30,
            shifts,
            input_mask,
            input_zero: input_zero.zero_point() & input_mask,
            output_zero: output_zero.zero_point() & output_mask,
            range: if output_mask < 0 { (to.range().0 as i32, to.range().1 as i32) } else { (0, output_mask) },
            unused_bits: 32 - to.bits(),
        })
    }

    #[inline(always)]
    fn apply(&self, value: i64, multiplier: i32, shift: u32) -> i32 {
        let result =
            scaled(value, multiplier, shift, if shift > 31 { self.nudge } else { 0 }) + i64::from(self.output_zero);
        (result.max(self.range.0.into()).min(self.range.1.into()) as i32) << self.unused_bits >> self.unused_bits
    }

    /// The same for a shift of 32 or more, which is what follows a convolution. Only the product needs 64 bits.
    #[inline(always)]
    fn apply_long_shift(&self, value: i32, multiplier: i32, shift: u32) -> i32 {
        let nudge = if value < 0 { -self.nudge } else { self.nudge };
        let halves = ((i64::from(value) * i64::from(multiplier) + nudge) as u64 >> 31) as i32 >> (shift - 32);
        let result = (halves >> 1) + (halves & 1) + self.output_zero;
        result.max(self.range.0).min(self.range.1) << self.unused_bits >> self.unused_bits
    }

    #[inline(always)]
    fn for_each(&self, rows: &mut [i32], apply: impl Fn(i32, i32, u32) -> i32) {
        for row in rows.chunks_mut(self.shifts.len()) {
            for (element, (&multiplier, &shift)) in row.iter_mut().zip(self.multipliers.iter().zip(&self.shifts)) {
                *element = apply((*element & self.input_mask) - self.input_zero, multiplier, shift);
            }
        }
    }

    fn apply_in_place(&self, values: &mut [i32]) {
        let (level, are_long) = (Level::new(), self.shifts.iter().all(|&shift| shift >= 32));
        for_rows(values, self.shifts.len(), |_, rows| match are_long {
            true => dispatch!(level, _simd => self.for_each(rows, |x, by, shift| self.apply_long_shift(x, by, shift))),
            false => dispatch!(level, _simd => self.for_each(rows, |x, by, shift| self.apply(x.into(), by, shift))),
        });
    }
}

/// `others` are the operands after the input.
pub fn rescale(call: Call<'_>, input: Data, others: &[&Tensor]) -> Outcome<Data> {
    let rescale = Rescale::new(call, others.try_into().expect("the instruction has five tensors"))?;
    Ok(Data::Ints(match input {
        Data::Ints(mut values) => {
            rescale.apply_in_place(&mut values);
            values
        }
        Data::Wide(values) => {
            let scales = rescale.multipliers.iter().zip(&rescale.shifts).cycle();
            values
                .iter()
                .zip(scales)
                .map(|(&value, (&multiplier, &shift))| rescale.apply(value, multiplier, shift))
                .collect()
        }
        Data::Floats(_) => unreachable!("the rules allow no floats"),
    }))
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
