//! The functions of `math` on `f32` and `f64`, from the few that GLSL has.
//!
//! GLSL has no `exp`, `log`, `sin` or `cos` of `f64`, and lets its inverse and hyperbolic functions be far off. These
//! formulas reduce the argument, and then sum a Taylor series for as long as the type can show a difference.

use super::terms::Term;
use spirula_ir::{Type, op};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_2_SQRT_PI, FRAC_PI_2, LN_2, LOG2_E, PI};

/// What remains of ln 2 and of π/2 beyond the nearest `f64`.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
const HALF_PI_REST: f64 = 6.123_233_995_736_766e-17;

fn factorial(n: u32) -> f64 {
    (1..=n).map(f64::from).product()
}

fn alternating(n: u32) -> f64 {
    if n.is_multiple_of(2) { 1.0 } else { -1.0 }
}

impl Term<'_> {
    fn is_double(self) -> bool {
        self.ty() == Type::F64
    }

    /// The power series with these coefficients, up to the degree for `f32` or that for `f64`.
    fn series(self, degrees: [u32; 2], coefficient: impl Fn(u32) -> f64) -> Self {
        let degree = degrees[usize::from(self.is_double())];
        (0..degree).rev().fold(self.like(coefficient(degree)), |sum, n| sum.fused(self, coefficient(n)))
    }

    /// A NaN stays.
    fn at_most(self, limit: f64) -> Self {
        self.is_above(limit).choose(limit, self)
    }

    pub fn exp(self) -> Self {
        if !self.is_double() {
            return self.apply(op::GLExp);
        }
        let x = self.is_below(-746.0).choose(-746.0, self.at_most(710.0));
        let twos = (x * LOG2_E).apply(op::GLRoundEven);
        let rest = twos.fused(-LN_2_REST, twos.fused(-LN_2, x));
        // In two steps, so that neither power of two is out of range.
        let half = (twos * 0.5).apply(op::GLFloor);
        let scale = |twos: Self| self.like(1.0).with(op::GLLdexp, twos.to(op::ConvertFToS, Type::I32));
        rest.series([7, 13], |n| 1.0 / factorial(n)) * scale(half) * scale(twos - half)
    }

    /// `2 atanh(s)`, for `s` up to 0.2.
    fn twice_atanh(self) -> Self {
        self * (self * self).series([4, 11], |n| 2.0 / f64::from(2 * n + 1))
    }

    pub fn log(self) -> Self {
        if !self.is_double() {
            return self.apply(op::GLLog);
        }
        let is_tiny = self.is_below(1e-290);
        let [fraction, exponent] = is_tiny.choose(self * 2f64.powi(100), self).pair(op::GLFrexpStruct);
        let is_low = fraction.is_below(FRAC_1_SQRT_2);
        let near_one = is_low.choose(fraction * 2.0, fraction);
        let twos = exponent.to(op::ConvertSToF, self.ty())
            - is_low.choose(1.0, self.like(0.0))
            - is_tiny.choose(100.0, self.like(0.0));
        let finite = twos.fused(LN_2, ((near_one - 1.0) / (near_one + 1.0)).twice_atanh());
        let outside = self.is(0.0).choose(f64::NEG_INFINITY, self.like(f64::NAN));
        self.is_above(0.0).choose(self.is_infinite().choose(self, finite), outside)
    }

    pub fn exp2(self) -> Self {
        if !self.is_double() {
            return self.apply(op::GLExp2);
        }
        let x = self.is_below(-1100.0).choose(-1100.0, self.at_most(1100.0));
        let half = (x * 0.5).apply(op::GLRoundEven);
        let scale = self.like(1.0).with(op::GLLdexp, half.to(op::ConvertFToS, Type::I32));
        let rest = x - half * 2.0;
        rest.abs().is(1.0).choose(rest.is(1.0).choose(2.0, self.like(0.5)), (rest * LN_2).exp()) * scale * scale
    }

    pub fn log2(self) -> Self {
        if self.is_double() { self.log() * LOG2_E } else { self.apply(op::GLLog2) }
    }

    pub fn expm1(self) -> Self {
        self.abs().is_below(0.4).choose(self * self.series([6, 13], |n| 1.0 / factorial(n + 1)), self.exp() - 1.0)
    }

    pub fn log1p(self) -> Self {
        self.abs().is_below(0.3).choose((self / (self + 2.0)).twice_atanh(), (self + 1.0).log())
    }

    /// The sine of this angle and so many quarter turns.
    pub fn sine(self, quarters: f64) -> Self {
        if !self.is_double() {
            return self.apply(if quarters == 0.0 { op::GLSin } else { op::GLCos });
        }
        let turns = (self * FRAC_2_PI).apply(op::GLRoundEven);
        let rest = turns.fused(-HALF_PI_REST, turns.fused(-FRAC_PI_2, self));
        let sin = rest * (rest * rest).series([4, 8], |n| alternating(n) / factorial(2 * n + 1));
        let cos = (rest * rest).series([4, 8], |n| alternating(n) / factorial(2 * n));
        let quadrant = (turns + quarters) - ((turns + quarters) * 0.25).apply(op::GLFloor) * 4.0;
        let value = (quadrant.is(1.0) | quadrant.is(3.0)).choose(cos, sin);
        quadrant.is_above(1.5).choose(-value, value)
    }

    /// The angle of the point (`x`, this).
    pub fn atan2(self, x: Self) -> Self {
        let (rise, run) = (self.abs(), x.abs());
        let is_steep = rise.is_above(run);
        let slope = is_steep.choose(run, rise) / is_steep.choose(rise, run);
        let slope = rise.is(run).choose(rise.is(0.0).choose(0.0, self.like(1.0)), slope);
        // Each step halves the angle.
        let small = (0..2).fold(slope, |slope, _| slope / (slope.fused(slope, 1.0).sqrt() + 1.0));
        let angle = small * (small * small).series([4, 11], |n| 4.0 * alternating(n) / f64::from(2 * n + 1));
        let angle = is_steep.choose(-angle + FRAC_PI_2, angle);
        x.has_sign().choose(-angle + PI, angle).signed_as(self)
    }

    /// The cosine of the angle that has this sine.
    pub fn other_leg(self) -> Self {
        let square = (-self + 1.0) * (self + 1.0);
        square.is_below(0.0).choose(f64::NAN, square.sqrt())
    }

    /// `e^|x| / 2`, which overflows no sooner than it must.
    fn half_exp(self) -> Self {
        let root = (self.abs() * 0.5).exp();
        root * 0.5 * root
    }

    pub fn sinh(self) -> Self {
        let grown = self.abs().expm1();
        self.abs().is_below(20.0).choose((grown + grown / (grown + 1.0)) * 0.5, self.half_exp()).signed_as(self)
    }

    pub fn cosh(self) -> Self {
        let half = self.half_exp();
        half + self.like(0.25) / half
    }

    pub fn tanh(self) -> Self {
        let grown = (self.abs().at_most(20.0) * 2.0).expm1();
        (grown / (grown + 2.0)).signed_as(self)
    }

    pub fn asinh(self) -> Self {
        let x = self.abs();
        x.is_above(1e9).choose(x.log() + LN_2, (x + x * x / (x.fused(x, 1.0).sqrt() + 1.0)).log1p()).signed_as(self)
    }

    pub fn acosh(self) -> Self {
        let over = self - 1.0;
        let value = self.is_above(1e9).choose(self.log() + LN_2, (over + (over * (self + 1.0)).sqrt()).log1p());
        self.is_below(1.0).choose(f64::NAN, value)
    }

    pub fn atanh(self) -> Self {
        let x = self.abs();
        x.is_above(1.0).choose(f64::NAN, (x * 2.0 / (-x + 1.0)).log1p() * 0.5).signed_as(self)
    }

    pub fn cbrt(self) -> Self {
        let x = self.abs();
        let guess = (x.log() / 3.0).exp();
        let root = guess - (guess - x / (guess * guess)) / 3.0;
        (x.is(0.0) | x.is_infinite()).choose(x, root).signed_as(self)
    }

    pub fn pow(self, y: Self) -> Self {
        let x = self.abs();
        let magnitude = if self.is_double() { (y * x.log()).exp() } else { x.with(op::GLPow, y) };
        let at_edge = x.is(0.0).compare(op::LogicalEqual, y.is_above(0.0)).choose(0.0, self.like(f64::INFINITY));
        let magnitude = x.is(1.0).choose(1.0, ((x.is(0.0) | x.is_infinite()) & !y.is_nan()).choose(at_edge, magnitude));
        let is_whole = |value: Self| value.apply(op::GLFloor).is(value);
        let signed = (self.has_sign() & is_whole(y) & !is_whole(y * 0.5)).choose(-magnitude, magnitude);
        let is_complex = self.is_below(0.0) & !self.is_infinite() & !is_whole(y);
        y.is(0.0).choose(1.0, is_complex.choose(f64::NAN, signed))
    }

    /// `erf` by its Taylor series, for arguments up to 1.
    fn erf_near_zero(self) -> Self {
        self * (self * self)
            .series([9, 17], |n| FRAC_2_SQRT_PI * alternating(n) / (factorial(n) * f64::from(2 * n + 1)))
    }

    /// `erfc` of an argument from 1 on, by the even part of Laplace's continued fraction.
    fn erfc_far_out(self) -> Self {
        let x = self.at_most(30.0);
        let (square, depth) = (x * x, if self.is_double() { 100 } else { 18 });
        let level = |n: u32| square + (f64::from(2 * n) + 0.5);
        let fraction = (0..depth)
            .rev()
            .fold(level(depth), |deeper, n| level(n) - x.like(f64::from((n + 1) * (2 * n + 1)) / 2.0) / deeper);
        (-square).exp() * x * (FRAC_2_SQRT_PI / 2.0) / fraction
    }

    pub fn erf(self) -> Self {
        let x = self.abs();
        let tail = if self.is_double() {
            x.erfc_far_out()
        } else {
            // Formula 7.1.26 of Abramowitz and Stegun is within 1.5e-7.
            const FIT: [f64; 5] = [0.254_829_592, -0.284_496_736, 1.421_413_741, -1.453_152_027, 1.061_405_429];
            let t = x.like(1.0) / x.fused(0.327_591_1, 1.0);
            t * t.series([4, 4], |n| FIT[n as usize]) * (-(x * x)).exp()
        };
        x.is_below(1.0).choose(self.erf_near_zero(), (-tail + 1.0).signed_as(self))
    }

    pub fn erfc(self) -> Self {
        let tail = self.abs().erfc_far_out();
        self.abs().is_below(1.0).choose(-self.erf_near_zero() + 1.0, self.is_below(0.0).choose(-tail + 2.0, tail))
    }

    /// The length of the vector (this, `y`), with no overflow on the way.
    pub fn hypot(self, y: Self) -> Self {
        let (x, y) = (self.abs(), y.abs());
        let (long, short) = (x.is_above(y).choose(x, y), x.is_above(y).choose(y, x));
        let ratio = long.is(short).choose(1.0, short / long);
        long * ratio.fused(ratio, 1.0).sqrt()
    }
}
