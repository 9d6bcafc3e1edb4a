//! Reading and rounding floats of every width, in every rounding mode. A float of any width is exact as an `f64`.

use spirula_ir::FloatKind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    #[default]
    NearestEven,
    TowardZero,
    Up,
    Down,
}

impl Rounding {
    /// From SPIR-V's `FPRoundingMode`.
    pub fn from_number(mode: u32) -> Option<Self> {
        [Self::NearestEven, Self::TowardZero, Self::Up, Self::Down].get(mode as usize).copied()
    }

    pub fn to_integer(self, value: f64) -> f64 {
        match self {
            Self::NearestEven => value.round_ties_even(),
            Self::TowardZero => value.trunc(),
            Self::Up => value.ceil(),
            Self::Down => value.floor(),
        }
    }
}

pub fn fraction_bits(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::F64 => 52,
        FloatKind::F32 => 23,
        FloatKind::F16 => 10,
        FloatKind::BF16 => 7,
        FloatKind::F8E4M3FN => 3,
        FloatKind::F8E5M2 => 2,
    }
}

pub fn sign_bit(kind: FloatKind) -> u64 {
    1 << (kind.width() - 1)
}

/// The exponent of the least normal number.
fn least_exponent(kind: FloatKind) -> i32 {
    2 - (1 << (kind.width() - fraction_bits(kind) - 2))
}

/// The bits of the largest finite number. The next are those of infinity, or of NaN in a type that has no infinity.
fn largest(kind: FloatKind) -> u64 {
    if kind == FloatKind::F8E4M3FN { 0x7e } else { sign_bit(kind) - (1 << fraction_bits(kind)) - 1 }
}

fn power_of_two(exponent: i32) -> f64 {
    debug_assert!((-1022..=1023).contains(&exponent));
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[inline]
pub fn decode(kind: FloatKind, bits: u64) -> f64 {
    match kind {
        FloatKind::F64 => return f64::from_bits(bits),
        FloatKind::F32 => return f32::from_bits(bits as u32).into(),
        _ => {}
    }
    let (magnitude, fraction) = (bits & (sign_bit(kind) - 1), fraction_bits(kind));
    let value = if magnitude <= largest(kind) {
        let steps = (magnitude >> fraction).saturating_sub(1);
        (magnitude - (steps << fraction)) as f64 * power_of_two(least_exponent(kind) + steps as i32 - fraction as i32)
    } else if magnitude == largest(kind) + 1 && kind != FloatKind::F8E4M3FN {
        f64::INFINITY
    } else {
        f64::NAN
    };
    if bits & sign_bit(kind) == 0 { value } else { -value }
}

/// A denormal number becomes a zero of its sign.
pub fn flush(kind: FloatKind, bits: u64) -> u64 {
    if bits & (sign_bit(kind) - 1) < 1 << fraction_bits(kind) { bits & sign_bit(kind) } else { bits }
}

/// Rounds the number `value + error`, where `value` is the `f64` nearest to it. Only the sign of `error` counts.
/// With `saturates`, what is too large becomes the largest finite number.
pub fn encode(kind: FloatKind, value: f64, error: f64, rounding: Rounding, saturates: bool) -> u64 {
    let is_inexact = error != 0.0 && error.is_finite() && value.is_finite();
    let beside = if error > 0.0 { value.next_up() } else { value.next_down() };
    if kind == FloatKind::F64 {
        let moves = match rounding {
            Rounding::NearestEven => false,
            Rounding::TowardZero => beside.abs() < value.abs(),
            Rounding::Up => error > 0.0,
            Rounding::Down => error < 0.0,
        };
        return if is_inexact && moves { beside } else { value }.to_bits();
    }
    // An odd last bit stands for what was lost, so the second rounding sees no false tie.
    let value = if is_inexact && value.to_bits() & 1 == 0 { beside } else { value };
    let (sign, fraction) = (if value.is_sign_negative() { sign_bit(kind) } else { 0 }, fraction_bits(kind));
    if value.is_nan() {
        return sign | (largest(kind) + 1) | 1 << (fraction - 1);
    }
    let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(least_exponent(kind));
    let units = rounding.to_integer(value * power_of_two(fraction as i32 - exponent)).abs() as u64;
    let magnitude = (((exponent - least_exponent(kind)) as u64) << fraction).saturating_add(units);
    let is_toward_zero =
        rounding == Rounding::TowardZero || rounding == if sign == 0 { Rounding::Down } else { Rounding::Up };
    sign | magnitude.min(largest(kind) + u64::from(!(saturates || is_toward_zero && value.is_finite())))
}

#[inline]
pub fn nearest(kind: FloatKind, value: f64) -> u64 {
    match kind {
        FloatKind::F32 => (value as f32).to_bits().into(),
        _ => encode(kind, value, 0.0, Rounding::NearestEven, false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use FloatKind::*;
    use spirula_analysis::constants::scalar;

    #[test]
    fn every_narrow_float_survives_and_rounds_as_in_folding() {
        for kind in [F16, BF16, F8E4M3FN, F8E5M2] {
            for bits in (0..2 * sign_bit(kind)).filter(|&bits| !decode(kind, bits).is_nan()) {
                let value = decode(kind, bits);
                assert_eq!(nearest(kind, value), bits);
                for near in [value * 1.0003, (value + decode(kind, bits + 1)) / 2.0] {
                    let folded = scalar::from_float(kind, near).filter(|_| !near.is_nan());
                    assert!(folded.is_none_or(|folded| folded == nearest(kind, near)), "{kind:?} {near}");
                }
            }
        }
    }

    #[test]
    fn directions_and_saturation() {
        let round = |value, error, rounding| encode(F16, value, error, rounding, false);
        assert_eq!(round(1e9, 0.0, Rounding::TowardZero), 0x7bff);
        assert_eq!(round(-1e9, 0.0, Rounding::Down), 0xfc00);
        assert_eq!(round(1.0, -1e-30, Rounding::TowardZero), 0x3bff);
        assert_eq!(round(1e-30, 0.0, Rounding::Up), 1);
        assert_eq!([nearest(F8E4M3FN, 448.0), nearest(F8E4M3FN, 500.0)], [0x7e, 0x7f]);
        assert_eq!(encode(F8E5M2, f64::INFINITY, 0.0, Rounding::NearestEven, true), 0x7b);
    }
}
