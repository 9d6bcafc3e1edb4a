//! The common operations as tight loops over lanes, which the compiler turns into vector instructions.
//!
//! Each gives the bits of [`Operation::evaluate`], which computes all the others lane by lane. Only the payload of a NaN may differ.

use super::registers::{CHUNK, Register, vectorized};
use crate::lanes::math::Math;
use crate::lanes::{BOOL, F32, F64, Function, I32, I64, Mode, Operation, Scalar, advance, bits_of, index};
use spirula_ir::op;
use std::ops::Range;

/// A type of Rust that stands for a value's bits.
trait Word: Copy + Default {
    const IS_WIDE: bool;
    fn from_word(bits: u64) -> Self;
    fn to_word(self) -> u64;
}

macro_rules! words {
    ($($ty:ty, $is_wide:literal, |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Word for $ty {
            const IS_WIDE: bool = $is_wide;

            #[inline(always)]
            fn from_word($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_word(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

words! {
    bool, false, |bits| bits as u32 != 0, |value| value.into();
    u32, false, |bits| bits as u32, |value| value.into();
    i32, false, |bits| bits as i32, |value| (value as u32).into();
    f32, false, |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    u64, true, |bits| bits, |value| value;
    i64, true, |bits| bits as i64, |value| value as u64;
    f64, true, |bits| f64::from_bits(bits), |value| value.to_bits();
}

/// The low and the high words of some chunks. A narrow value has no high ones, and gives the low ones twice.
#[inline(always)]
fn planes<'a, T: Word>(register: &'a Register, chunks: &Range<usize>) -> [&'a [u32]; 2] {
    // All slices must visibly have one length, or the loop keeps its bounds checks and a long scalar tail.
    let (start, count) = (chunks.start * CHUNK, chunks.len() * CHUNK);
    let low = &register.low.as_flattened()[start..][..count];
    [low, if T::IS_WIDE { &register.high.as_flattened()[start..][..count] } else { low }]
}

#[inline(always)]
fn read<T: Word>([low, high]: [&[u32]; 2], lane: usize) -> T {
    T::from_word(u64::from(low[lane]) | if T::IS_WIDE { u64::from(high[lane]) << 32 } else { 0 })
}

#[inline(always)]
fn write<T: Word>(out: &mut Register, chunks: &Range<usize>, value_of: impl Fn(usize) -> T) {
    let (start, count) = (chunks.start * CHUNK, chunks.len() * CHUNK);
    let low = &mut out.low.as_flattened_mut()[start..][..count];
    let high = if T::IS_WIDE { &mut out.high.as_flattened_mut()[start..][..count] } else { &mut [] };
    for lane in 0..count {
        let bits = value_of(lane).to_word();
        low[lane] = bits as u32;
        if T::IS_WIDE {
            high[lane] = (bits >> 32) as u32;
        }
    }
}

/// An operation for one lane, and for some chunks. The numbers are those that its function holds.
#[derive(Clone, Copy)]
pub struct Fast {
    pub one: fn([u32; 2], [u64; 3]) -> u64,
    pub all: fn([u32; 2], [&Register; 3], &mut Register, Range<usize>),
    pub numbers: [u32; 2],
}

macro_rules! each {
    (|$($x:ident: $ty:ty),+| $value:expr) => { each!([0; 2] => _, |$($x: $ty),+| $value) };
    ($numbers:expr => $pattern:pat, |$($x:ident: $ty:ty),+| $value:expr) => {{
        #[inline(always)]
        fn value_of($pattern: [u32; 2], $($x: $ty),+) -> impl Word {
            $value
        }

        fn one(numbers: [u32; 2], [$($x,)+ ..]: [u64; 3]) -> u64 {
            value_of(numbers, $(<$ty>::from_word($x)),+).to_word()
        }

        vectorized! {
            fn all(numbers: [u32; 2], inputs: [&Register; 3], out: &mut Register, chunks: Range<usize>) {
                let [$($x,)+ ..] = inputs;
                $(let $x = planes::<$ty>($x, &chunks);)+
                write(out, &chunks, #[inline(always)] |lane| value_of(numbers, $(read::<$ty>($x, lane)),+));
            }
        }

        Fast { one, all, numbers: $numbers }
    }};
}

macro_rules! integers {
    ($function:expr, $unsigned:ty, $signed:ty) => {
        Some(match $function {
            Function::Core(op::IAdd) => each!(|x: $unsigned, y: $unsigned| x.wrapping_add(y)),
            Function::Core(op::ISub) => each!(|x: $unsigned, y: $unsigned| x.wrapping_sub(y)),
            Function::Core(op::IMul) => each!(|x: $unsigned, y: $unsigned| x.wrapping_mul(y)),
            Function::Core(op::UDiv) => each!(|x: $unsigned, y: $unsigned| x.checked_div(y).unwrap_or(0)),
            Function::Core(op::UMod) => each!(|x: $unsigned, y: $unsigned| x.checked_rem(y).unwrap_or(0)),
            Function::Core(op::SDiv) => each!(|x: $signed, y: $signed| if y == 0 { 0 } else { x.wrapping_div(y) }),
            Function::Core(op::SRem) => each!(|x: $signed, y: $signed| x.checked_rem(y).unwrap_or(0)),
            Function::Core(op::BitwiseAnd) => each!(|x: $unsigned, y: $unsigned| x & y),
            Function::Core(op::BitwiseOr) => each!(|x: $unsigned, y: $unsigned| x | y),
            Function::Core(op::BitwiseXor) => each!(|x: $unsigned, y: $unsigned| x ^ y),
            Function::Core(op::Not) => each!(|x: $unsigned| !x),
            Function::Core(op::ShiftLeftLogical) => each!(|x: $unsigned, y: u32| x.wrapping_shl(y)),
            Function::Core(op::ShiftRightLogical) => each!(|x: $unsigned, y: u32| x.wrapping_shr(y)),
            Function::Core(op::ShiftRightArithmetic) => each!(|x: $signed, y: u32| x.wrapping_shr(y)),
            Function::Core(op::IEqual) => each!(|x: $unsigned, y: $unsigned| x == y),
            Function::Core(op::INotEqual) => each!(|x: $unsigned, y: $unsigned| x != y),
            Function::Core(op::ULessThan) => each!(|x: $unsigned, y: $unsigned| x < y),
            Function::Core(op::ULessThanEqual) => each!(|x: $unsigned, y: $unsigned| x <= y),
            Function::Core(op::UGreaterThan) => each!(|x: $unsigned, y: $unsigned| x > y),
            Function::Core(op::UGreaterThanEqual) => each!(|x: $unsigned, y: $unsigned| x >= y),
            Function::Core(op::SLessThan) => each!(|x: $signed, y: $signed| x < y),
            Function::Core(op::SLessThanEqual) => each!(|x: $signed, y: $signed| x <= y),
            Function::Core(op::SGreaterThan) => each!(|x: $signed, y: $signed| x > y),
            Function::Core(op::SGreaterThanEqual) => each!(|x: $signed, y: $signed| x >= y),
            Function::UMin => each!(|x: $unsigned, y: $unsigned| x.min(y)),
            Function::UMax => each!(|x: $unsigned, y: $unsigned| x.max(y)),
            Function::SMin => each!(|x: $signed, y: $signed| x.min(y)),
            Function::SMax => each!(|x: $signed, y: $signed| x.max(y)),
            _ => return None,
        })
    };
}

macro_rules! floats {
    ($function:expr, $float:ty) => {
        Some(match $function {
            Function::Core(op::FAdd) => each!(|x: $float, y: $float| x + y),
            Function::Core(op::FSub) => each!(|x: $float, y: $float| x - y),
            Function::Core(op::FMul) => each!(|x: $float, y: $float| x * y),
            Function::Core(op::FDiv) => each!(|x: $float, y: $float| x / y),
            Function::Core(op::FNegate) => each!(|x: $float| -x),
            Function::Core(op::FOrdEqual) => each!(|x: $float, y: $float| x == y),
            Function::Core(op::FUnordNotEqual) => each!(|x: $float, y: $float| x != y),
            Function::Core(op::FOrdLessThan) => each!(|x: $float, y: $float| x < y),
            Function::Core(op::FOrdLessThanEqual) => each!(|x: $float, y: $float| x <= y),
            Function::Core(op::FOrdGreaterThan) => each!(|x: $float, y: $float| x > y),
            Function::Core(op::FOrdGreaterThanEqual) => each!(|x: $float, y: $float| x >= y),
            Function::Fma => each!(|x: $float, y: $float, z: $float| x.mul_add(y, z)),
            Function::Math(Math::Sqrt) => each!(|x: $float| x.sqrt()),
            Function::Math(Math::Floor) => each!(|x: $float| x.floor()),
            Function::Math(Math::Min) => {
                each!(|x: $float, y: $float| if (x < y) | y.is_nan() | (x == y) & x.is_sign_negative() { x } else { y })
            }
            Function::Math(Math::Max) => {
                each!(|x: $float, y: $float| if (x > y) | y.is_nan() | (x == y) & x.is_sign_positive() { x } else { y })
            }
            _ => return None,
        })
    };
}

pub fn fast(operation: &Operation) -> Option<Fast> {
    let &Operation { function, from, to, mode, .. } = operation;
    Some(match (function, from, to) {
        _ if mode != Mode::default() => return None,
        (Function::Select, ..) if bits_of(to) > 32 => each!(|x: u64, y: u64, z: bool| if z { x } else { y }),
        (Function::Select, ..) => each!(|x: u32, y: u32, z: bool| if z { x } else { y }),
        (Function::Index { stride, limit }, ..) => {
            each!([stride, limit] => [stride, limit], |x: u32, y: u32| index(x, y, stride, limit))
        }
        (Function::Advance { stride }, ..) => each!([stride, 0] => [stride, _], |x: u32, y: i64| advance(x, y, stride)),
        (Function::Core(op::LogicalAnd), BOOL, BOOL) => each!(|x: u32, y: u32| x & y),
        (Function::Core(op::LogicalOr), BOOL, BOOL) => each!(|x: u32, y: u32| x | y),
        (Function::Core(op::LogicalNot), BOOL, BOOL) => each!(|x: u32| x ^ 1),
        (Function::Core(op::UConvert), Scalar::Int(..=32), I64) => each!(|x: u32| u64::from(x)),
        (Function::Core(op::SConvert), I32, I64) => each!(|x: i32| i64::from(x)),
        (Function::Core(op::UConvert), _, I32) | (Function::Core(op::SConvert), I64, I32) => each!(|x: u32| x),
        (Function::Core(op::ConvertUToF), I32, F32) => each!(|x: u32| x as f32),
        (Function::Core(op::ConvertSToF), I32, F32) => each!(|x: i32| x as f32),
        (Function::Core(op::ConvertFToU), F32, I32) => each!(|x: f32| x as u32),
        (Function::Core(op::ConvertFToS), F32, I32) => each!(|x: f32| x as i32),
        (Function::Math(Math::InverseSqrt), F32, F32) => each!(|x: f32| (1.0 / f64::from(x).sqrt()) as f32),
        (Function::Math(Math::Exp), F32, F32) => each!(|x: f32| libm::exp(x.into()) as f32),
        (Function::Math(Math::Sin), F32, F32) => each!(|x: f32| libm::sin(x.into()) as f32),
        (Function::Math(Math::Cos), F32, F32) => each!(|x: f32| libm::cos(x.into()) as f32),
        _ if to != from && to != BOOL => return None,
        (_, I32, _) => return integers!(function, u32, i32),
        (_, I64, _) => return integers!(function, u64, i64),
        (_, F32, _) => return floats!(function, f32),
        (_, F64, _) => return floats!(function, f64),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::floats::decode;
    use spirula_analysis::constants::scalar::ones;

    /// Every operation on the common types that has a meaning.
    fn operations() -> Vec<Operation> {
        use Function::*;
        let core = (0..400)
            .filter_map(spirula_ir::grammar::Instruction::core)
            .map(|it| Core(spirula_ir::OpKind::of_opcode(it.opcode).twin()));
        use super::Math::*;
        let math = [Sqrt, InverseSqrt, Floor, Min, Max, Exp, Sin, Cos].map(Math);
        let functions = core.chain(math).chain([Fma, UMin, UMax, SMin, SMax]);
        let types = [BOOL, I32, I64, F32, F64];
        let typed = functions
            .flat_map(|function| types.map(|from| types.map(|to| Operation::new(function, from, to))))
            .flatten();
        let is_test = |function| matches!(function, Core(kind) if ["Equal", "Than", "Logical"].iter().any(|word| kind.name().contains(word)) && !kind.name().contains("Shift"));
        let pointers = [Index { stride: 12, limit: 1000 }, Advance { stride: 12 }]
            .map(|function| Operation::new(function, I32, I32));
        typed.filter(|it| it.is_known() && (it.to == BOOL) == is_test(it.function)).chain(pointers).collect()
    }

    #[test]
    fn every_loop_agrees_with_the_definition() {
        let floats = [0.0, -0.0, 1.5, -2.5, 1e-40, 3e9, -3e9, 1e30, f64::INFINITY, f64::NAN];
        let mut samples = vec![0, 1, 7, 31, 32, 65, 999, 1000, 1 << 31, u32::MAX.into(), 1 << 63, u64::MAX];
        samples.extend(floats.iter().flat_map(|&x| [x.to_bits(), (x as f32).to_bits().into()]));
        let loops: Vec<_> =
            operations().into_iter().filter_map(|operation| Some((operation, fast(&operation)?))).collect();
        assert!(loops.len() > 100);
        for (operation, fast) in loops {
            let widths = [0, 1, 2].map(|index| match operation.function {
                Function::Advance { .. } if index == 1 => 64,
                _ => bits_of(operation.from),
            });
            let operands = |turn: usize, lane: usize| {
                [0, 1, 2].map(|index| samples[[lane, turn, lane + turn][index] % 32] & ones(widths[index]))
            };
            for turn in 0..32 {
                let mut registers = [0, 1, 2, 3]
                    .map(|index| Register::new(2, *widths.get(index).unwrap_or(&bits_of(operation.to)) > 32));
                registers.iter_mut().for_each(Register::set_varying);
                (0..32)
                    .for_each(|lane| (0..3).for_each(|index| registers[index].set(lane, operands(turn, lane)[index])));
                let [x, y, z, out] = &mut registers;
                (fast.all)(fast.numbers, [x, y, z], out, 0..2);
                for lane in 0..32 {
                    let (given, is_nan) = (
                        operands(turn, lane),
                        |bits| matches!(operation.to, Scalar::Float(kind) if decode(kind, bits).is_nan()),
                    );
                    let expected = operation.evaluate(given);
                    for got in [out.get(lane), (fast.one)(fast.numbers, given)] {
                        assert!(
                            got == expected || is_nan(got) && is_nan(expected),
                            "{operation:?} of {given:x?} is {got:x}"
                        );
                    }
                }
            }
        }
    }
}
