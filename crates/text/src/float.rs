//! Floats as bits and as text. The digits are those that MLIR prints, which are not always the nearest.

use smallvec::{SmallVec, smallvec};
use spirula_ir::FloatKind;
use std::io::Write;

/// The number of bits in the exponent and in the fraction.
const fn layout(kind: FloatKind) -> (u32, u32) {
    match kind {
        FloatKind::F16 => (5, 10),
        FloatKind::BF16 => (8, 7),
        FloatKind::F32 => (8, 23),
        FloatKind::F64 => (11, 52),
        FloatKind::F8E4M3FN => (4, 3),
        FloatKind::F8E5M2 => (5, 2),
    }
}

/// The bits of the first magnitude that is not finite.
const fn first_non_finite(kind: FloatKind) -> u64 {
    let (exponent_bits, fraction_bits) = layout(kind);
    match kind {
        FloatKind::F8E4M3FN => 0x7F,
        _ => ((1 << exponent_bits) - 1) << fraction_bits,
    }
}

/// A finite magnitude as `mantissa * 2^exponent`.
#[inline]
fn decompose(kind: FloatKind, magnitude: u64) -> (u64, i32) {
    let (exponent_bits, fraction_bits) = layout(kind);
    let (field, fraction) = ((magnitude >> fraction_bits) as i32, magnitude & ((1 << fraction_bits) - 1));
    let bias = (1 << (exponent_bits - 1)) - 1;
    (fraction | u64::from(field != 0) << fraction_bits, field.max(1) - bias - fraction_bits as i32)
}

/// The bits of the float of this kind that is nearest to `value`, which is not a NaN.
#[inline]
pub fn narrow(kind: FloatKind, value: f64) -> u64 {
    match kind {
        FloatKind::F64 => value.to_bits(),
        FloatKind::F32 => (value as f32).to_bits().into(),
        _ => {
            let sign = u64::from(value.is_sign_negative()) << (kind.width() - 1);
            let (mantissa, exponent) = decompose(FloatKind::F64, value.abs().to_bits());
            let (fraction_bits, lowest) = (layout(kind).1, decompose(kind, 0).1);
            let last_place = (exponent + 52 - fraction_bits as i32).max(lowest);
            let dropped = (last_place - exponent).min(63) as u32;
            let rounded = (mantissa + (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped;
            sign | ((((last_place - lowest) as u64) << fraction_bits) + rounded).min(first_non_finite(kind))
        }
    }
}

/// `digits * 10^exponent`, if one multiplication or division gives it with correct rounding.
#[inline]
pub fn from_short_decimal(digits: u64, exponent: i32) -> Option<f64> {
    const POWERS: [f64; 23] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22,
    ];
    let power = POWERS.get(exponent.unsigned_abs() as usize).filter(|_| digits < 1 << 53)?;
    Some(if exponent < 0 { digits as f64 / power } else { digits as f64 * power })
}

/// `digits * 10^exponent`, where the digits do not end in a zero.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u64,
    exponent: i32,
}

/// An unsigned integer of any size, least significant word first.
struct Wide(SmallVec<[u64; 8]>);

impl Wide {
    fn multiply(&mut self, factor: u64) {
        let mut carry = 0;
        for word in &mut self.0 {
            (*word, carry) = word.carrying_mul(factor, carry);
        }
        self.0.extend((carry != 0).then_some(carry));
    }

    fn divide(&mut self, divisor: u64) {
        let mut rest = 0;
        for word in self.0.iter_mut().rev() {
            let both = rest << 64 | u128::from(*word);
            *word = (both / u128::from(divisor)) as u64;
            rest = both - u128::from(*word) * u128::from(divisor);
        }
        if self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    fn bit_length(&self) -> u32 {
        self.0.len() as u32 * 64 - self.0.last().map_or(0, |top| top.leading_zeros())
    }
}

/// The powers of a number that fit 64 bits.
const fn powers<const COUNT: usize>(base: u64) -> [u64; COUNT] {
    let (mut powers, mut index) = ([1; COUNT], 1);
    while index < COUNT {
        powers[index] = powers[index - 1] * base;
        index += 1;
    }
    powers
}

static TWOS: [u64; 64] = powers(2);
static FIVES: [u64; 28] = powers(5);
static TENS: [u64; 20] = powers(10);

/// Splits `count` into steps of at most `most`.
fn steps(count: u32, most: u32) -> impl Iterator<Item = u32> {
    (0..count).step_by(most as usize).map(move |done| most.min(count - done))
}

impl Decimal {
    /// `mantissa * 2^exponent` to `precision` digits. As in MLIR, the exact digits are first cut to about as
    /// many bits as the precision needs, and only what is left over then is rounded.
    #[inline(always)]
    fn new(mantissa: u64, exponent: i32, precision: u32) -> Self {
        let (mantissa, exponent) = (mantissa >> mantissa.trailing_zeros(), exponent + mantissa.trailing_zeros() as i32);
        let (powers, count) = (if exponent < 0 { &FIVES[..] } else { &TWOS }, exponent.unsigned_abs());
        let spare_digits = |bits: u32| bits.saturating_sub((precision * 196).div_ceil(59)) * 59 / 196;
        let (mut digits, cut) = match powers.get(count as usize).and_then(|power| power.checked_mul(mantissa)) {
            Some(exact) => match spare_digits(exact.ilog2() + 1) {
                0 => (exact, 0),
                cut => (exact / TENS[cut as usize], cut),
            },
            None => {
                let mut exact = Wide(smallvec![mantissa]);
                steps(count, 27).for_each(|step| exact.multiply(powers[step as usize]));
                let cut = spare_digits(exact.bit_length());
                steps(cut, 19).for_each(|step| exact.divide(TENS[step as usize]));
                (exact.0[0], cut)
            }
        };
        let mut exponent = exponent.min(0) + cut as i32;
        let (limit, mut last_dropped) = (TENS[precision as usize], 0);
        while digits >= limit {
            (digits, last_dropped, exponent) = (digits / 10, digits % 10, exponent + 1);
        }
        digits += u64::from(last_dropped >= 5);
        while digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Self { digits, exponent }
    }

    fn value(self) -> Option<f64> {
        let Self { digits, exponent } = self;
        from_short_decimal(digits, exponent).or_else(|| format!("{digits}e{exponent}").parse().ok())
    }

    /// Writes `1.250000e+01`.
    fn write_short(self, out: &mut Vec<u8>) {
        let count = self.digits.ilog10() + 1;
        let (mut rest, exponent) =
            (self.digits as u32 * TENS[6 - count as usize] as u32, self.exponent + count as i32 - 1);
        let mut text = *b"0.000000e+00";
        for place in [6, 5, 4, 3, 2, 0] {
            (text[place], rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        let size = exponent.unsigned_abs();
        text[9] = if exponent < 0 { b'-' } else { b'+' };
        (text[10], text[11]) = (b'0' + (size / 10 % 10) as u8, b'0' + (size % 10) as u8);
        out.extend_from_slice(&text);
        if size >= 100 {
            out.insert(out.len() - 2, b'0' + (size / 100) as u8);
        }
    }

    /// Writes `12.5`, `0.00125` or `1.25E+30`. False for a whole number that would have no point.
    fn write_long(self, precision: u32, out: &mut Vec<u8>) -> bool {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.digits);
        let before_point = self.exponent + digits.len() as i32;
        let parts = match self.exponent {
            0..=3 if before_point <= precision as i32 => return false,
            ..0 if before_point > 0 => [&digits[..before_point as usize], ".", &digits[before_point as usize..]],
            ..0 if before_point > -3 => ["0.", &"00"[..-before_point as usize], digits],
            _ => return write!(out, "{}.{:0<1}E{:+}", &digits[..1], &digits[1..], before_point - 1).is_ok(),
        };
        parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
        true
    }
}

/// Appends a float: six digits if they read back the same, else all digits, else its bits. False if bits.
pub fn write(kind: FloatKind, bits: u64, out: &mut Vec<u8>) -> bool {
    // The usual kind gets a copy of its own, in which the layout is constant.
    if kind == FloatKind::F32 { write_as(FloatKind::F32, bits, out) } else { write_as(kind, bits, out) }
}

#[inline(always)]
fn write_as(kind: FloatKind, bits: u64, out: &mut Vec<u8>) -> bool {
    let (start, magnitude) = (out.len(), bits & !(u64::MAX << (kind.width() - 1)));
    if magnitude != bits {
        out.push(b'-');
    }
    if magnitude == 0 {
        out.extend_from_slice(b"0.000000e+00");
        return true;
    }
    if magnitude < first_non_finite(kind) {
        let (mantissa, exponent) = decompose(kind, magnitude);
        let short = Decimal::new(mantissa, exponent, 6);
        if short.value().is_some_and(|value| narrow(kind, value) == magnitude) {
            short.write_short(out);
            return true;
        }
        let precision = 2 + (layout(kind).1 + 1) * 59 / 196;
        if Decimal::new(mantissa, exponent, precision).write_long(precision, out) {
            return true;
        }
    }
    out.truncate(start);
    out.extend_from_slice(b"0x");
    out.extend((0..=bits.ilog2() / 4).rev().map(|place| crate::chars::to_hex((bits >> (place * 4)) as u8)[1]));
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use FloatKind::*;

    fn text(kind: FloatKind, bits: u64) -> String {
        let mut out = Vec::new();
        write(kind, bits, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn digits_are_mlirs() {
        for (kind, value, expected) in [
            (F32, 0.1, "1.000000e-01"),
            (F32, 0.7, "0.699999988"),
            (F32, 1234567.0, "0x4996B438"),
            (F32, 3.4028235e38, "3.40282347E+38"),
            (F32, 1e-45, "1.401300e-45"),
            (F64, 1e100, "1.000000e+100"),
            (F64, 1.23456789e-4, "1.23456789E-4"),
            (F16, 1e9, "0x7C00"),
        ] {
            assert_eq!(text(kind, narrow(kind, value)), expected);
        }
    }

    #[test]
    fn every_text_reads_back() {
        for kind in [F8E4M3FN, F8E5M2, F16, BF16, F32, F64] {
            for index in 0..1u64 << kind.width().min(16) {
                let scrambled = index.wrapping_mul(0x9E37_79B9_7F4A_7C15);
                let bits = if kind.width() > 16 { scrambled >> (64 - kind.width()) } else { index };
                let text = text(kind, bits);
                let read = match text.strip_prefix("0x") {
                    Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
                    None => narrow(kind, text.parse().unwrap()),
                };
                assert_eq!(read, bits, "{text} as {kind:?}");
            }
        }
    }
}
