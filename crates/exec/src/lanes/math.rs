//! The functions on floats that no few plain operations make up. Each is computed in 64 bits by the `libm` crate and
//! rounded once, so it gives the same bits on every machine.

use std::f64::consts::PI;

macro_rules! functions {
    ($x:ident, $y:ident; $($name:ident => $value:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math {
            $($name,)*
        }

        impl Math {
            /// A function of one operand ignores the second.
            #[inline]
            pub fn evaluate(self, $x: f64, $y: f64) -> f64 {
                match self {
                    $(Self::$name => $value,)*
                }
            }
        }
    };
}

functions! { x, y;
    Floor => x.floor(),
    Ceil => x.ceil(),
    Trunc => x.trunc(),
    Round => x.round(),
    RoundEven => x.round_ties_even(),
    Sqrt => x.sqrt(),
    InverseSqrt => 1.0 / x.sqrt(),
    Min => if x < y || y.is_nan() || x == y && x.is_sign_negative() { x } else { y },
    Max => if x > y || y.is_nan() || x == y && x.is_sign_positive() { x } else { y },
    Sin => libm::sin(x),
    Cos => libm::cos(x),
    Tan => libm::tan(x),
    Asin => libm::asin(x),
    Acos => libm::acos(x),
    Atan => libm::atan(x),
    Atan2 => libm::atan2(x, y),
    Sinh => libm::sinh(x),
    Cosh => libm::cosh(x),
    Tanh => libm::tanh(x),
    Asinh => libm::asinh(x),
    Acosh => if x < 1.0 { f64::NAN } else { libm::acosh(x) },
    Atanh => libm::atanh(x),
    SinPi => sin_pi(x),
    CosPi => cos_pi(x),
    TanPi => sin_pi(x) / cos_pi(x),
    AsinPi => libm::asin(x) / PI,
    AcosPi => libm::acos(x) / PI,
    AtanPi => libm::atan(x) / PI,
    Atan2Pi => libm::atan2(x, y) / PI,
    Exp => libm::exp(x),
    Exp2 => libm::exp2(x),
    Exp10 => libm::exp10(x),
    Expm1 => libm::expm1(x),
    Log => libm::log(x),
    Log2 => libm::log2(x),
    Log10 => libm::log10(x),
    Log1p => libm::log1p(x),
    Pow => libm::pow(x, y),
    PowPositive => pow_positive(x, y),
    Root => root(x, y),
    Cbrt => libm::cbrt(x),
    Hypot => libm::hypot(x, y),
    Erf => libm::erf(x),
    Erfc => libm::erfc(x),
    Gamma => libm::tgamma(x),
    LogGamma => libm::lgamma(x),
    GammaSign => libm::lgamma_r(x).1.into(),
    Difference => libm::fdim(x, y),
    Remainder => libm::remainder(x, y),
    Quotient => (libm::remquo(x, y).1 % 128).into(),
    Scale => libm::scalbn(x, y as i32),
    Significand => libm::frexp(x).0,
    Exponent => libm::frexp(x).1.into(),
    LogB => if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { libm::log(x.abs()) },
    Fraction => libm::modf(x).0,
}

fn sin_pi(x: f64) -> f64 {
    let turn = libm::remainder(x, 2.0);
    let folded = if turn.abs() > 0.5 { 1f64.copysign(turn) - turn } else { turn };
    if folded == 0.0 { 0f64.copysign(x) } else { libm::sin(PI * folded) }
}

fn cos_pi(x: f64) -> f64 {
    libm::sin(PI * (0.5 - libm::remainder(x, 2.0).abs()))
}

/// OpenCL's `powr`, which is `exp(y * log(x))` in its special cases too.
fn pow_positive(x: f64, y: f64) -> f64 {
    if (y * libm::log(x)).is_nan() { f64::NAN } else { libm::pow(x.abs(), y) }
}

fn root(x: f64, degree: f64) -> f64 {
    let (magnitude, is_odd) = (libm::pow(x.abs(), 1.0 / degree), degree % 2.0 != 0.0);
    if degree == 0.0 || x < 0.0 && !is_odd {
        f64::NAN
    } else if is_odd {
        magnitude.copysign(x)
    } else {
        magnitude
    }
}
