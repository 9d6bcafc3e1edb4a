//! What one lane computes from up to three scalars. [`Operation::evaluate`] is the definition: the lowering folds with
//! it, and whatever an engine does faster is tested against it.

use super::floats::{self, Rounding};
use super::math::Math;
use super::{ADDRESS_SHIFT, OUTSIDE, Scalar, bits_of};
use spirula_analysis::constants::scalar::{self, NoValue, ones, signed};
use spirula_ir::{FloatKind, OpKind, op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// An op that constant folding computes too.
    Core(OpKind),
    Math(Math),
    Fma,
    /// The condition comes last.
    Select,
    UMin,
    UMax,
    SMin,
    SMax,
    /// The high half of a product.
    UMulHigh,
    SMulHigh,
    /// `x * y + z`, clamped to the range of the type.
    UMulAddClamped,
    SMulAddClamped,
    BitCount,
    BitReverse,
    LeadingZeros,
    TrailingZeros,
    /// An offset plus so many elements, or `OUTSIDE` if the index is not below the limit. That keeps it below 2^32.
    Index {
        stride: u32,
        limit: u32,
    },
    /// An offset plus a signed 64-bit number of elements. It may leave its object, and come back.
    Advance {
        stride: u32,
    },
    /// The object of an address.
    ObjectOf,
    OffsetOf,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mode {
    /// `None` is to the nearest float, and toward zero for an integer.
    pub rounding: Option<Rounding>,
    pub flushes_operands: bool,
    pub flushes_result: bool,
    pub saturates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub function: Function,
    /// The type of the first operand.
    pub from: Scalar,
    pub to: Scalar,
    pub mode: Mode,
    /// The kernel itself asks for it, so an undefined result is the kernel's fault.
    pub is_written: bool,
}

impl Operation {
    pub fn new(function: Function, from: Scalar, to: Scalar) -> Self {
        Self { function, from, to, mode: Mode::default(), is_written: false }
    }

    /// Whether it has a meaning for its types.
    pub fn is_known(&self) -> bool {
        self.try_evaluate([1; 3]).is_some()
    }

    /// Whether SPIR-V leaves the result open. [`Self::evaluate`] gives one all the same.
    pub fn is_undefined(&self, x: u64, y: u64) -> bool {
        match (self.function, self.from) {
            (Function::Core(kind), Scalar::Int(width)) => scalar::integer(kind, x, y, width) == Err(NoValue::Undefined),
            _ => false,
        }
    }

    #[inline]
    pub fn evaluate(&self, operands: [u64; 3]) -> u64 {
        self.try_evaluate(operands).unwrap_or(0)
    }

    fn try_evaluate(&self, [x, y, z]: [u64; 3]) -> Option<u64> {
        match (self.function, self.from, self.to) {
            (Function::Select, ..) => Some(if z != 0 { x } else { y }),
            (_, Scalar::Int(width), Scalar::Int(to)) => Some(self.on_integers(x, y, z, width)? & ones(to)),
            (Function::Core(kind), Scalar::Int(width), Scalar::Float(to)) => {
                let exact = match kind {
                    op::ConvertSToF => i128::from(signed(x, width)),
                    op::ConvertUToF => i128::from(x),
                    _ => return None,
                };
                Some(self.round(to, exact as f64, (exact - exact as f64 as i128) as f64))
            }
            (_, Scalar::Int(_), _) => None,
            (_, Scalar::Float(from), _) => {
                let read = |bits| if self.mode.flushes_operands { floats::flush(from, bits) } else { bits };
                self.on_floats([x, y, z].map(|bits| floats::decode(from, read(bits))))
            }
        }
    }

    fn round(&self, kind: FloatKind, value: f64, error: f64) -> u64 {
        let bits = floats::encode(kind, value, error, self.mode.rounding.unwrap_or_default(), self.mode.saturates);
        if self.mode.flushes_result { floats::flush(kind, bits) } else { bits }
    }

    fn on_floats(&self, [a, b, c]: [f64; 3]) -> Option<u64> {
        let wide = Scalar::Float(FloatKind::F64);
        let core = |kind, to| scalar::evaluate(kind, a.to_bits(), b.to_bits(), wide, to).ok();
        let whole = || self.mode.rounding.unwrap_or(Rounding::TowardZero).to_integer(a) as i128;
        let Scalar::Float(to) = self.to else {
            let all = ones(bits_of(self.to));
            let half = i128::from(all >> 1);
            return match self.function {
                Function::Core(op::ConvertFToU) => Some(whole().clamp(0, all.into()) as u64),
                Function::Core(op::ConvertFToS) => Some(whole().clamp(-half - 1, half) as u64 & all),
                Function::Core(kind) => core(kind, self.to),
                _ => None,
            };
        };
        let (value, error) = match self.function {
            Function::Core(op::FAdd) => sum(a, b),
            Function::Core(op::FSub) => sum(a, -b),
            Function::Core(kind) => (f64::from_bits(core(kind, wide)?), 0.0),
            Function::Fma if to == FloatKind::F64 => (a.mul_add(b, c), 0.0),
            // The product of two narrower floats is exact.
            Function::Fma => sum(a * b, c),
            Function::Math(function) => (function.evaluate(a, b), 0.0),
            _ => return None,
        };
        Some(self.round(to, value, error))
    }

    fn on_integers(&self, x: u64, y: u64, z: u64, width: u32) -> Option<u64> {
        let (a, b, half) = (signed(x, width), signed(y, width), i128::from(ones(width) >> 1));
        Some(match self.function {
            Function::Core(kind) => match (scalar::integer(kind, x, y, width), kind) {
                (Ok(bits), _) => bits,
                (Err(NoValue::Unknown), _) => return None,
                // As on most hardware.
                (_, op::ShiftLeftLogical | op::ShiftRightLogical | op::ShiftRightArithmetic) => {
                    scalar::integer(kind, x, y % u64::from(width), width).ok()?
                }
                (_, op::SDiv) if y != 0 => x,
                _ => 0,
            },
            Function::UMin => x.min(y),
            Function::UMax => x.max(y),
            Function::SMin => a.min(b) as u64,
            Function::SMax => a.max(b) as u64,
            Function::UMulHigh => scalar::extended(op::UMulExtended, x, y, width)?[1],
            Function::SMulHigh => scalar::extended(op::SMulExtended, x, y, width)?[1],
            Function::UMulAddClamped => (u128::from(x) * u128::from(y) + u128::from(z)).min(ones(width).into()) as u64,
            Function::SMulAddClamped => {
                (i128::from(a) * i128::from(b) + i128::from(signed(z, width))).clamp(-half - 1, half) as u64
            }
            Function::BitCount => x.count_ones().into(),
            Function::BitReverse => x.reverse_bits() >> (64 - width),
            Function::LeadingZeros => (x.leading_zeros() + width).wrapping_sub(64).into(),
            Function::TrailingZeros => x.trailing_zeros().min(width).into(),
            Function::Index { stride, limit } => index(x as u32, y as u32, stride, limit).into(),
            Function::Advance { stride } => advance(x as u32, y as i64, stride).into(),
            Function::ObjectOf => x.wrapping_add(1 << (ADDRESS_SHIFT - 1)) >> ADDRESS_SHIFT,
            Function::OffsetOf => i32::try_from(signed(x, ADDRESS_SHIFT)).map_or(OUTSIDE, |near| near as u32).into(),
            Function::Math(_) | Function::Fma | Function::Select => return None,
        })
    }
}

#[inline(always)]
pub fn index(offset: u32, index: u32, stride: u32, limit: u32) -> u32 {
    if (index < limit) & (offset < OUTSIDE) { offset.wrapping_add(index.wrapping_mul(stride)) } else { OUTSIDE }
}

#[inline(always)]
pub fn advance(offset: u32, count: i64, stride: u32) -> u32 {
    let moved = i64::from(offset as i32) + i64::from(count as i32) * i64::from(stride);
    let fits = |number: i64| number == i64::from(number as i32);
    if fits(count) & fits(moved) & (offset != OUTSIDE) { moved as u32 } else { OUTSIDE }
}

/// The nearest sum, and what it lacks.
fn sum(a: f64, b: f64) -> (f64, f64) {
    let total = a + b;
    let from_b = total - a;
    (total, (a - (total - from_b)) + (b - from_b))
}
