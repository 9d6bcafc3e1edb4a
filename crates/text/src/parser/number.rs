//! Integer and float literals.

use super::{Parser, Result};
use crate::float;
use spirula_ir::syntax::Reader;
use spirula_ir::{Signedness, Type, TypeKind};

#[derive(Clone, Copy)]
pub(super) enum Magnitude {
    Decimal(u64),
    Hexadecimal(u64),
    /// An integer that does not fit 64 bits.
    Huge,
    Float(f64),
}

/// A literal whose type is not known yet.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub position: usize,
    pub is_negative: bool,
    pub magnitude: Magnitude,
}

impl Parser<'_> {
    /// Appends the digits at an offset to `value`, which wraps, and gives the offset after them.
    #[inline(always)]
    pub(super) fn digits(&self, mut at: usize, value: &mut u64) -> usize {
        while let digit @ 0..=9 = self.byte_at(at).wrapping_sub(b'0') {
            *value = value.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        at
    }

    fn ascii(&self, start: usize, end: usize) -> &str {
        std::str::from_utf8(&self.text[start..end]).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn number(&mut self) -> Result<Number> {
        let (position, is_negative) = (self.position, self.eat(b'-'));
        let (start, mut digits) = (self.position, 0);
        let mut end = self.digits(start, &mut digits);
        let magnitude = match self.byte_at(end) {
            _ if end == start => return self.fail("expected a number"),
            b'x' if &self.text[start..end] == b"0" && self.byte_at(end + 1).is_ascii_hexdigit() => {
                end = self.end_of(end + 1, |byte| byte.is_ascii_hexdigit());
                u64::from_str_radix(self.ascii(start + 2, end), 16).map_or(Magnitude::Huge, Magnitude::Hexadecimal)
            }
            b'.' => {
                let point = end;
                end = self.digits(point + 1, &mut digits);
                let (mut exponent, mut is_short) = (-((end - point - 1) as i64), end - start <= 20);
                let sign = self.byte_at(end + 1);
                let first = end + 1 + usize::from(matches!(sign, b'+' | b'-'));
                if self.byte_at(end) | 0x20 == b'e' && self.byte_at(first).is_ascii_digit() {
                    let mut written = 0;
                    end = self.digits(first, &mut written);
                    is_short &= end - first < 6;
                    exponent += i64::from(written as u32) * if sign == b'-' { -1 } else { 1 };
                }
                let short = float::from_short_decimal(digits, exponent as i32).filter(|_| is_short);
                short.or_else(|| self.ascii(start, end).parse().ok()).map_or(Magnitude::Huge, Magnitude::Float)
            }
            _ if end - start < 20 => Magnitude::Decimal(digits),
            _ => self.ascii(start, end).parse().map_or(Magnitude::Huge, Magnitude::Decimal),
        };
        self.seek(end);
        Ok(Number { position, is_negative, magnitude })
    }

    /// The bits that a literal has in a type. Those above the type's width are not cleared.
    #[inline]
    pub(super) fn bits_of(&self, number: Number, ty: Type, kind: &TypeKind) -> Result<u64> {
        let Number { position, is_negative, magnitude } = number;
        let (width, signedness) = match *kind {
            TypeKind::Int { width, signedness } => (width.min(64), signedness),
            TypeKind::Index => (64, Signedness::Signed),
            TypeKind::Float(kind) => {
                return match magnitude {
                    Magnitude::Float(value) => Ok(float::narrow(kind, if is_negative { -value } else { value })),
                    Magnitude::Hexadecimal(bits) if !is_negative && bits >> (kind.width() - 1) <= 1 => Ok(bits),
                    Magnitude::Decimal(_) => self.fail_at(position, "a float needs a decimal point"),
                    _ => self.fail_at(position, format!("these are not the bits of an '{}'", self.describe(ty))),
                };
            }
            _ => return self.fail_at(position, format!("a number cannot have the type '{}'", self.describe(ty))),
        };
        let size = match magnitude {
            Magnitude::Decimal(size) | Magnitude::Hexadecimal(size) => u128::from(size),
            Magnitude::Huge => u128::MAX,
            Magnitude::Float(_) => {
                return self.fail_at(position, format!("a float cannot have the type '{}'", self.describe(ty)));
            }
        };
        let values = 1u128 << width;
        let fits = match (is_negative, signedness) {
            (true, Signedness::Unsigned) => false,
            (true, _) => (1..=values / 2).contains(&size),
            (false, Signedness::Signed) => size < values.div_ceil(2),
            (false, _) => size < values,
        };
        if !fits {
            return self.fail_at(position, format!("the integer is out of range for '{}'", self.describe(ty)));
        }
        Ok(if is_negative { (size as u64).wrapping_neg() } else { size as u64 })
    }

    /// An integer that fits a signed or an unsigned number of this many bits.
    fn integer(&mut self, width: u32) -> Result<u64> {
        let Number { position, is_negative, magnitude } = self.number()?;
        match magnitude {
            Magnitude::Float(_) => self.fail_at(position, "expected an integer"),
            Magnitude::Decimal(size) | Magnitude::Hexadecimal(size) if is_negative && size <= 1 << (width - 1) => {
                Ok(size.wrapping_neg())
            }
            Magnitude::Decimal(size) | Magnitude::Hexadecimal(size) if !is_negative && size >> (width - 1) <= 1 => {
                Ok(size)
            }
            _ => self.fail_at(position, format!("the integer does not fit {width} bits")),
        }
    }

    pub fn word32(&mut self) -> Result<u32> {
        self.integer(32).map(|bits| bits as u32)
    }

    pub fn word64(&mut self) -> Result<u64> {
        self.integer(64)
    }
}
