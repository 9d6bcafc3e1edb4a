//! OpenCL.std. The `half_` and `native_` functions are as exact as the others.

use super::arithmetic::merge_bits;
use super::builder::{Builder, Leaf, Leaves};
use super::glsl::{as_integer, with_integer};
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::floats::{self, Rounding};
use crate::lanes::math::Math;
use crate::lanes::{F16, F64, Function, I32, Scalar};
use spirula_ir::grammar::{cl, gl};
use spirula_ir::op;

/// The instruction of GLSL.std.450 that is lowered in the same way.
fn twin_of(code: u16) -> Option<u16> {
    Some(match code {
        cl::acos => gl::Acos,
        cl::acosh => gl::Acosh,
        cl::asin => gl::Asin,
        cl::asinh => gl::Asinh,
        cl::atan => gl::Atan,
        cl::atan2 => gl::Atan2,
        cl::atanh => gl::Atanh,
        cl::ceil => gl::Ceil,
        cl::cos | cl::half_cos | cl::native_cos => gl::Cos,
        cl::cosh => gl::Cosh,
        cl::exp | cl::half_exp | cl::native_exp => gl::Exp,
        cl::exp2 | cl::half_exp2 | cl::native_exp2 => gl::Exp2,
        cl::fabs => gl::FAbs,
        cl::floor => gl::Floor,
        cl::fma | cl::mad => gl::Fma,
        cl::fmax | cl::fmax_common => gl::NMax,
        cl::fmin | cl::fmin_common => gl::NMin,
        cl::frexp => gl::Frexp,
        cl::ldexp => gl::Ldexp,
        cl::log | cl::half_log | cl::native_log => gl::Log,
        cl::log2 | cl::half_log2 | cl::native_log2 => gl::Log2,
        cl::modf => gl::Modf,
        cl::pow => gl::Pow,
        cl::rint => gl::RoundEven,
        cl::rsqrt | cl::half_rsqrt | cl::native_rsqrt => gl::InverseSqrt,
        cl::sin | cl::half_sin | cl::native_sin => gl::Sin,
        cl::sinh => gl::Sinh,
        cl::sqrt | cl::half_sqrt | cl::native_sqrt => gl::Sqrt,
        cl::tan | cl::half_tan | cl::native_tan => gl::Tan,
        cl::tanh => gl::Tanh,
        cl::trunc => gl::Trunc,
        cl::fclamp => gl::NClamp,
        cl::degrees => gl::Degrees,
        cl::radians => gl::Radians,
        cl::step => gl::Step,
        cl::smoothstep => gl::SmoothStep,
        cl::sign => gl::FSign,
        cl::cross => gl::Cross,
        cl::fast_distance => gl::Distance,
        cl::fast_length => gl::Length,
        cl::s_abs => gl::SAbs,
        cl::s_clamp => gl::SClamp,
        cl::u_clamp => gl::UClamp,
        cl::s_max => gl::SMax,
        cl::u_max => gl::UMax,
        cl::s_min => gl::SMin,
        cl::u_min => gl::UMin,
        _ => return None,
    })
}

fn function_of(code: u16) -> Option<Function> {
    Some(Function::Math(match code {
        cl::acospi => Math::AcosPi,
        cl::asinpi => Math::AsinPi,
        cl::atanpi => Math::AtanPi,
        cl::atan2pi => Math::Atan2Pi,
        cl::cbrt => Math::Cbrt,
        cl::cospi => Math::CosPi,
        cl::sinpi => Math::SinPi,
        cl::tanpi => Math::TanPi,
        cl::erfc => Math::Erfc,
        cl::erf => Math::Erf,
        cl::exp10 | cl::half_exp10 | cl::native_exp10 => Math::Exp10,
        cl::expm1 => Math::Expm1,
        cl::fdim => Math::Difference,
        cl::hypot => Math::Hypot,
        cl::lgamma => Math::LogGamma,
        cl::log10 | cl::half_log10 | cl::native_log10 => Math::Log10,
        cl::log1p => Math::Log1p,
        cl::logb => Math::LogB,
        cl::powr | cl::half_powr | cl::native_powr => Math::PowPositive,
        cl::remainder => Math::Remainder,
        cl::round => Math::Round,
        cl::tgamma => Math::Gamma,
        cl::fmod => return Some(Function::Core(op::FRem)),
        cl::half_divide | cl::native_divide => return Some(Function::Core(op::FDiv)),
        cl::s_mul24 | cl::u_mul24 => return Some(Function::Core(op::IMul)),
        cl::s_mul_hi => return Some(Function::SMulHigh),
        cl::u_mul_hi => return Some(Function::UMulHigh),
        cl::clz => return Some(Function::LeadingZeros),
        cl::ctz => return Some(Function::TrailingZeros),
        cl::popcount => return Some(Function::BitCount),
        _ => return None,
    }))
}

fn next_after(build: &mut Builder, [x, y]: [Leaf; 2]) -> Leaf {
    let (rises, is_positive) = (build.compare(op::FOrdLessThan, x, y), build.compare_with(op::FOrdGreaterThan, x, 0));
    let (grows, back) = (build.compare(op::LogicalEqual, rises, is_positive), build.like(x.bits(), -1.0));
    let step = build.select_number(grows, 1.0, back);
    let (moved, least) = (build.binary(op::IAdd, x.bits(), step).cast(x.ty), build.constant(x.ty, 1));
    let (from_zero, is_zero) = (build.copy_sign(least, y), build.compare_with(op::FOrdEqual, x, 0));
    let (next, differs) = (build.select(is_zero, from_zero, moved), build.compare(op::FOrdNotEqual, x, y));
    let (result, is_nan) = (build.select(differs, next, y), build.compare(op::IsNan, x, x));
    build.select(is_nan, x, result)
}

/// The operand of the larger magnitude, or of the smaller.
fn by_magnitude(build: &mut Builder, [x, y]: [Leaf; 2], is_larger: bool) -> Leaf {
    let (test, tie) = if is_larger { (op::FOrdGreaterThan, Math::Max) } else { (op::FOrdLessThan, Math::Min) };
    let (a, b, tie) = (build.magnitude(x), build.magnitude(y), build.math(tie, &[x, y]));
    let (is_x, is_y) = (build.compare(test, a, b), build.compare(test, b, a));
    let other = build.select(is_y, y, tie);
    build.select(is_x, x, other)
}

/// Half of a sum, without overflow.
fn average(build: &mut Builder, [x, y]: [Leaf; 2], is_signed: bool, rounds_up: bool) -> Leaf {
    let differing = build.binary(op::BitwiseXor, x, y);
    let half = build.with(if is_signed { op::ShiftRightArithmetic } else { op::ShiftRightLogical }, differing, 1);
    let common = build.binary(if rounds_up { op::BitwiseOr } else { op::BitwiseAnd }, x, y);
    build.binary(if rounds_up { op::ISub } else { op::IAdd }, common, half)
}

fn fraction(build: &mut Builder, [x]: [Leaf; 1]) -> Leaf {
    let one = if let Scalar::Float(kind) = x.ty { floats::nearest(kind, 1.0) } else { 1 };
    let (floor, most) = (build.math(Math::Floor, &[x]), build.constant(x.ty, one - 1));
    let (part, special) = (build.binary(op::FSub, x, floor), build.math(Math::Fraction, &[x]));
    let (part, is_plain) = (build.math(Math::Min, &[part, most]), build.compare(op::FOrdNotEqual, x, floor));
    let is_finite_whole = build.compare_with(op::FOrdGreaterThan, x, f64::NEG_INFINITY);
    let is_below_zero = build.compare_with(op::FOrdLessThan, x, 0);
    let is_negative_whole = build.binary(op::LogicalAnd, is_finite_whole, is_below_zero);
    let special = build.select_number(is_negative_whole, 0.0, special);
    build.select(is_plain, part, special)
}

impl Lowering<'_> {
    /// `vloadn`, `vstoren` and their kin for halves.
    fn vector_access(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let is_load = matches!(code, cl::vloadn | cl::vload_half | cl::vload_halfn | cl::vloada_halfn);
        let (first, ty) = if is_load { (0, call.op.result) } else { (1, self.operand(call, 0)?.ty) };
        let (scalar, count) = (self.component(ty)?, self.leaf_count(ty)? as u32);
        let stored = if matches!(code, cl::vloadn | cl::vstoren) { scalar } else { F16 };
        let is_aligned = matches!(code, cl::vloada_halfn | cl::vstorea_halfn | cl::vstorea_halfn_r);
        let (bytes, [object, start], index) =
            (self.scalar_bytes(stored), self.pointer(call, first + 1)?, self.scalar(call, first)?);
        let pointer = [
            object,
            self.build.advance(start, index, bytes * if is_aligned { count.next_power_of_two() } else { count }),
        ];
        if is_load {
            let loaded: Leaves = (0..count).map(|index| self.load_scalar(&pointer, index * bytes, stored)).collect();
            return Ok(loaded.into_iter().map(|leaf| self.build.convert(leaf, scalar, true)).collect());
        }
        let mut narrow = self.build.operation(Function::Core(op::FConvert), scalar, stored);
        narrow.mode.rounding = Rounding::from_number(self.number_or(call, 3, u32::MAX)?).or(narrow.mode.rounding);
        for (&leaf, index) in self.leaves(call, 0)?.iter().zip(0..) {
            let leaf = if stored == scalar { leaf } else { self.build.apply(narrow, &[leaf]) };
            self.store_scalar(&pointer, index * bytes, leaf);
        }
        Ok(Leaves::new())
    }

    /// Lengths, which must not overflow on the way.
    fn exact_geometry(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let mut vector = self.each(call, |build, [x]| build.convert(x, F64, true))?;
        if code == cl::distance {
            for (x, &y) in vector.iter_mut().zip(self.leaves(call, 1)?) {
                let y = self.build.convert(y, F64, true);
                *x = self.build.binary(op::FSub, *x, y);
            }
        }
        let (to, build) = (self.component(call.op.result)?, &mut self.build);
        let length = vector.iter().fold(build.constant(F64, 0), |length, &x| build.math(Math::Hypot, &[length, x]));
        if matches!(code, cl::length | cl::distance) {
            return Ok(smallvec::smallvec![build.convert(length, to, true)]);
        }
        let is_zero = build.compare_with(op::FOrdEqual, length, 0);
        let divisor = build.select_number(is_zero, 1.0, length);
        Ok(vector.into_iter().map(|x| build.call_as(Function::Core(op::FDiv), &[x, divisor], to)).collect())
    }

    fn opencl_integers(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let is_signed =
            matches!(code, cl::s_abs_diff | cl::s_add_sat | cl::s_sub_sat | cl::s_mad_sat | cl::s_hadd | cl::s_rhadd);
        let clamped = if is_signed { Function::SMulAddClamped } else { Function::UMulAddClamped };
        let [max, min] = if is_signed { super::builder::SIGNED_BOUNDS } else { super::builder::UNSIGNED_BOUNDS };
        match code {
            cl::u_abs => Ok(self.leaves(call, 0)?.into()),
            cl::s_abs_diff | cl::u_abs_diff | cl::u_sub_sat => self.each(call, |build, [x, y]| {
                let larger = if code == cl::u_sub_sat { x } else { build.call(max, &[x, y]) };
                let smaller = build.call(min, &[x, y]);
                build.binary(op::ISub, larger, smaller)
            }),
            cl::s_add_sat | cl::u_add_sat | cl::s_sub_sat => self.each(call, |build, [x, y]| {
                let sign = build.like(x, if code == cl::s_sub_sat { -1.0 } else { 1.0 });
                build.call(clamped, &[y, sign, x])
            }),
            cl::s_mad_sat | cl::u_mad_sat => self.each(call, |build, operands: [_; 3]| build.call(clamped, &operands)),
            cl::s_hadd | cl::u_hadd => self.each(call, |build, operands| average(build, operands, is_signed, false)),
            cl::s_rhadd | cl::u_rhadd => self.each(call, |build, operands| average(build, operands, is_signed, true)),
            cl::s_mad_hi | cl::u_mad_hi | cl::s_mad24 | cl::u_mad24 => self.each(call, |build, [x, y, z]| {
                let multiply = match code {
                    cl::s_mad_hi => Function::SMulHigh,
                    cl::u_mad_hi => Function::UMulHigh,
                    _ => Function::Core(op::IMul),
                };
                let product = build.call(multiply, &[x, y]);
                build.binary(op::IAdd, product, z)
            }),
            // The lane IR takes a shift's count modulo the width.
            cl::rotate => self.each(call, |build, [x, count]| {
                let back = build.unary(op::SNegate, count);
                let parts =
                    [build.binary(op::ShiftLeftLogical, x, count), build.binary(op::ShiftRightLogical, x, back)];
                build.fold(op::BitwiseOr, &parts)
            }),
            cl::u_upsample | cl::s_upsample => self
                .each(call, |build, [high, low]| build.repack(&[low, high], Scalar::Int((2 * low.width()).min(64)))[0]),
            cl::bitselect => self.each(call, |build, [x, y, mask]| merge_bits(build, x.bits(), y.bits(), mask.bits())),
            cl::select => {
                let test = if self.leaves(call, 2)?.len() == 1 { op::INotEqual } else { op::SLessThan };
                self.each(call, |build, [x, y, choice]| {
                    let is_y = build.compare_with(test, choice, 0);
                    build.select(is_y, y, x)
                })
            }
            cl::shuffle | cl::shuffle2 => {
                let second = if code == cl::shuffle2 { self.leaves(call, 1)? } else { &[] };
                let (all, mask) =
                    ([self.leaves(call, 0)?, second].concat(), self.leaves(call, call.operands.len() - 1)?);
                let indices: Leaves =
                    mask.iter().map(|&index| self.build.with(op::UMod, index, all.len() as u32)).collect();
                Ok(indices.into_iter().map(|index| self.build.pick(index, &all)).collect())
            }
            _ => self.refuse_op(call),
        }
    }

    pub fn opencl(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        if let Some(twin) = twin_of(code) {
            return self.glsl(call, twin);
        }
        if let Some(function) = function_of(code) {
            return self.componentwise(call, function);
        }
        let (first, second) = match code {
            cl::fract => (self.each(call, fraction)?, self.each(call, |build, [x]| build.math(Math::Floor, &[x]))?),
            cl::sincos => (
                self.each(call, |build, [x]| build.math(Math::Sin, &[x]))?,
                self.each(call, |build, [x]| build.math(Math::Cos, &[x]))?,
            ),
            cl::lgamma_r => (
                self.each(call, |build, [x]| build.math(Math::LogGamma, &[x]))?,
                self.each(call, |build, [x]| as_integer(build, Math::GammaSign, &[x], I32))?,
            ),
            cl::remquo => (
                self.each(call, |build, [x, y]| build.math(Math::Remainder, &[x, y]))?,
                self.each(call, |build, [x, y]| as_integer(build, Math::Quotient, &[x, y], I32))?,
            ),
            _ => return self.opencl_with_one_result(call, code),
        };
        self.two_results(call, first, second)
    }

    fn opencl_with_one_result(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        match code {
            cl::printf => self.print(call),
            cl::prefetch => Ok(Leaves::new()),
            cl::vloadn..=cl::vstorea_halfn_r => self.vector_access(call, code),
            cl::length | cl::distance | cl::normalize | cl::fast_normalize => self.exact_geometry(call, code),
            cl::copysign => self.each(call, |build, [x, y]| build.copy_sign(x, y)),
            cl::pown => self.each(call, |build, [x, n]| with_integer(build, Math::Pow, x, n)),
            cl::rootn => self.each(call, |build, [x, n]| with_integer(build, Math::Root, x, n)),
            cl::nextafter => self.each(call, next_after),
            cl::maxmag | cl::minmag => {
                self.each(call, |build, operands| by_magnitude(build, operands, code == cl::maxmag))
            }
            cl::ilogb => self.each(call, |build, [x]| {
                let (exponent, is_nan) = (as_integer(build, Math::LogB, &[x], I32), build.compare(op::IsNan, x, x));
                build.select_number(is_nan, i32::MAX.into(), exponent)
            }),
            cl::nan => {
                let to = self.component(call.op.result)?;
                self.each(call, |build, [x]| build.like(x.cast(to), f64::NAN))
            }
            cl::half_recip | cl::native_recip => self.each(call, |build, [x]| {
                let one = build.like(x, 1.0);
                build.binary(op::FDiv, one, x)
            }),
            cl::mix => self.each(call, |build, [x, y, share]| {
                let span = build.binary(op::FSub, y, x);
                let part = build.binary(op::FMul, span, share);
                build.binary(op::FAdd, x, part)
            }),
            _ => self.opencl_integers(call, code),
        }
    }
}
