//! GLSL.std.450, and the formulas that OpenCL.std shares with it.

use super::builder::{Builder, FLOAT_BOUNDS, Leaf, Leaves, SIGNED_BOUNDS, UNSIGNED_BOUNDS};
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::math::Math;
use crate::lanes::{F16, F32, F64, Function, I32, Scalar};
use smallvec::smallvec;
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::grammar::gl;
use spirula_ir::op;

fn function_of(code: u16) -> Option<Function> {
    Some(Function::Math(match code {
        gl::Round | gl::RoundEven => Math::RoundEven,
        gl::Trunc => Math::Trunc,
        gl::Floor => Math::Floor,
        gl::Ceil => Math::Ceil,
        gl::Sin => Math::Sin,
        gl::Cos => Math::Cos,
        gl::Tan => Math::Tan,
        gl::Asin => Math::Asin,
        gl::Acos => Math::Acos,
        gl::Atan => Math::Atan,
        gl::Sinh => Math::Sinh,
        gl::Cosh => Math::Cosh,
        gl::Tanh => Math::Tanh,
        gl::Asinh => Math::Asinh,
        gl::Acosh => Math::Acosh,
        gl::Atanh => Math::Atanh,
        gl::Atan2 => Math::Atan2,
        gl::Pow => Math::Pow,
        gl::Exp => Math::Exp,
        gl::Log => Math::Log,
        gl::Exp2 => Math::Exp2,
        gl::Log2 => Math::Log2,
        gl::Sqrt => Math::Sqrt,
        gl::InverseSqrt => Math::InverseSqrt,
        gl::FMin | gl::NMin => Math::Min,
        gl::FMax | gl::NMax => Math::Max,
        gl::UMin => return Some(Function::UMin),
        gl::UMax => return Some(Function::UMax),
        gl::SMin => return Some(Function::SMin),
        gl::SMax => return Some(Function::SMax),
        _ => return None,
    }))
}

/// A function of a float and an integer. Every such integer is exact in 64 bits.
pub fn with_integer(build: &mut Builder, function: Math, x: Leaf, n: Leaf) -> Leaf {
    let operands = [build.convert(x, F64, true), build.convert(n, F64, true)];
    build.call_as(Function::Math(function), &operands, x.ty)
}

/// A function of floats whose result is an integer.
pub fn as_integer(build: &mut Builder, function: Math, operands: &[Leaf], to: Scalar) -> Leaf {
    let whole = build.call_as(Function::Math(function), operands, F64);
    build.convert(whole, to, true)
}

fn smooth_step(build: &mut Builder, [low, high, x]: [Leaf; 3]) -> Leaf {
    let (part, whole) = (build.binary(op::FSub, x, low), build.binary(op::FSub, high, low));
    let ratio = build.binary(op::FDiv, part, whole);
    let t = build.clamp_float(ratio, 0.0, 1.0);
    let (square, falling) = (build.binary(op::FMul, t, t), build.with(op::FMul, t, -2));
    let falling = build.with(op::FAdd, falling, 3);
    build.binary(op::FMul, square, falling)
}

fn highest_bit(build: &mut Builder, x: Leaf) -> Leaf {
    let (zeros, last) = (build.call(Function::LeadingZeros, &[x]), build.like(x, (x.width() - 1).into()));
    build.binary(op::ISub, last, zeros)
}

fn scaled(build: &mut Builder, vector: &[Leaf], factor: Leaf) -> Leaves {
    vector.iter().map(|&x| build.binary(op::FMul, factor, x)).collect()
}

fn difference(build: &mut Builder, x: &[Leaf], y: &[Leaf]) -> Leaves {
    x.iter().zip(y).map(|(&x, &y)| build.binary(op::FSub, x, y)).collect()
}

fn length(build: &mut Builder, x: &[Leaf]) -> Leaf {
    if let &[only] = x {
        return build.magnitude(only);
    }
    let square = build.dot(x, x);
    build.math(Math::Sqrt, &[square])
}

/// The signed determinant of a square matrix without one column and one row.
fn cofactor(build: &mut Builder, matrix: &[Leaf], column: usize, row: usize) -> Leaf {
    let size = matrix.len().isqrt();
    let rest = matrix.iter().enumerate().filter(|(index, _)| index / size != column && index % size != row);
    let minor = determinant(build, &rest.map(|(_, &leaf)| leaf).collect::<Leaves>());
    if (column + row).is_multiple_of(2) { minor } else { build.unary(op::FNegate, minor) }
}

fn determinant(build: &mut Builder, matrix: &[Leaf]) -> Leaf {
    if let &[only] = matrix {
        return only;
    }
    let cofactors: Leaves = (0..matrix.len().isqrt()).map(|row| cofactor(build, matrix, 0, row)).collect();
    build.dot(matrix, &cofactors)
}

fn refract(build: &mut Builder, incident: &[Leaf], normal: &[Leaf], eta: Leaf) -> Leaves {
    let (cosine, eta) = (build.dot(normal, incident), build.convert(eta, incident[0].ty, true));
    let (one, square) = (build.like(eta, 1.0), build.binary(op::FMul, cosine, cosine));
    let sine = build.binary(op::FSub, one, square);
    let bent = build.fold(op::FMul, &[eta, eta, sine]);
    let k = build.binary(op::FSub, one, bent);
    let terms = [build.binary(op::FMul, eta, cosine), build.math(Math::Sqrt, &[k])];
    let factor = build.fold(op::FAdd, &terms);
    let (along, across) = (scaled(build, incident, eta), scaled(build, normal, factor));
    let is_reflected = build.compare_with(op::FOrdLessThan, k, 0);
    difference(build, &along, &across).into_iter().map(|x| build.select_number(is_reflected, 0.0, x)).collect()
}

impl Lowering<'_> {
    /// A function of one or two operands, on each component.
    pub fn componentwise(&mut self, call: &Call, function: Function) -> Result<Leaves> {
        match call.operands.len() {
            1 => self.each(call, |build, [x]| build.call(function, &[x])),
            _ => self.each(call, |build, [x, y]| build.call(function, &[x, y])),
        }
    }

    /// Stores the second result of an op through its last operand, or else puts it after the first.
    pub fn two_results(&mut self, call: &Call, mut first: Leaves, second: Leaves) -> Result<Leaves> {
        let last = call.operands.len() - 1;
        let (ty, start) = match self.pointee(call, last) {
            Ok(ty) => (ty, None),
            Err(_) => (self.member(call.op.result, 1)?.0.ty, Some(first.len())),
        };
        let to = self.component(ty)?;
        let second: Leaves = second.into_iter().map(|leaf| self.build.convert(leaf, to, true)).collect();
        match start {
            Some(start) => first.insert_from_slice(start, &second),
            None => self.store(&self.pointer(call, last)?, Stored::new(ty), &second)?,
        }
        Ok(first)
    }

    fn normalized(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let is_signed = matches!(code, gl::PackSnorm4x8 | gl::PackSnorm2x16 | gl::UnpackSnorm4x8 | gl::UnpackSnorm2x16);
        let is_narrow = matches!(code, gl::PackSnorm4x8 | gl::PackUnorm4x8 | gl::UnpackSnorm4x8 | gl::UnpackUnorm4x8);
        let width = if is_narrow { 8 } else { 16 };
        let (most, least) = ((1u32 << (width - u32::from(is_signed))) - 1, if is_signed { -1.0 } else { 0.0 });
        if code <= gl::PackUnorm2x16 {
            let parts = self.each(call, |build, [x]| {
                let clamped = build.clamp_float(x, least, 1.0);
                let scaled = build.with(op::FMul, clamped, most);
                let rounded = build.math(Math::RoundEven, &[scaled]);
                build.convert(rounded, Scalar::Int(width), is_signed)
            })?;
            return Ok(self.build.repack(&parts, I32));
        }
        let (packed, build) = (self.leaves(call, 0)?, &mut self.build);
        let parts = build.repack(packed, Scalar::Int(width)).into_iter().map(|part| {
            let whole = build.convert(part, F32, is_signed);
            let ratio = build.with(op::FDiv, whole, most);
            build.clamp_float(ratio, least, 1.0)
        });
        Ok(parts.collect())
    }

    /// The functions of whole vectors and matrices.
    fn geometry(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let x = self.leaves(call, 0)?;
        let (y, z) = (self.leaves(call, 1).unwrap_or(x), self.leaves(call, 2).unwrap_or(x));
        let (build, size) = (&mut self.build, x.len().isqrt());
        Ok(match code {
            gl::Length => smallvec![length(build, x)],
            gl::Distance => {
                let between = difference(build, x, y);
                smallvec![length(build, &between)]
            }
            gl::Normalize => {
                let length = length(build, x);
                x.iter().map(|&x| build.binary(op::FDiv, x, length)).collect()
            }
            gl::Cross if x.len() >= 3 && y.len() == x.len() => {
                let mut products = |left: usize, right: usize| -> Leaves {
                    (0..3).map(|axis| build.binary(op::FMul, x[(axis + left) % 3], y[(axis + right) % 3])).collect()
                };
                let (forward, backward) = (products(1, 2), products(2, 1));
                let mut cross = difference(build, &forward, &backward);
                cross.resize(x.len(), build.like(x[0], 0.0));
                cross
            }
            gl::FaceForward => {
                let facing = build.dot(z, y);
                let is_kept = build.compare_with(op::FOrdLessThan, facing, 0);
                let mut turn = |x: Leaf| {
                    let negated = build.unary(op::FNegate, x);
                    build.select(is_kept, x, negated)
                };
                x.iter().map(|&x| turn(x)).collect()
            }
            gl::Reflect => {
                let cosine = build.dot(y, x);
                let twice = build.with(op::FMul, cosine, 2);
                let across = scaled(build, y, twice);
                difference(build, x, &across)
            }
            gl::Refract => refract(build, x, y, z[0]),
            gl::Determinant if matches!(x.len(), 4 | 9 | 16) => smallvec![determinant(build, x)],
            gl::MatrixInverse if matches!(x.len(), 4 | 9 | 16) => {
                let whole = determinant(build, x);
                let mut element = |index: usize| {
                    let cofactor = cofactor(build, x, index % size, index / size);
                    build.binary(op::FDiv, cofactor, whole)
                };
                (0..x.len()).map(&mut element).collect()
            }
            gl::PackHalf2x16 => {
                let halves: Leaves = x.iter().map(|&x| build.convert(x, F16, true)).collect();
                build.repack(&halves, I32)
            }
            gl::UnpackHalf2x16 => build.repack(x, F16).into_iter().map(|half| build.convert(half, F32, true)).collect(),
            gl::PackDouble2x32 => build.repack(x, F64),
            gl::UnpackDouble2x32 => build.repack(x, I32),
            _ => return self.refuse_op(call),
        })
    }

    pub fn glsl(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        if let Some(function) = function_of(code) {
            return self.componentwise(call, function);
        }
        match code {
            // A made-up input is the same throughout its fragment.
            gl::InterpolateAtCentroid | gl::InterpolateAtSample | gl::InterpolateAtOffset if self.is_graphics => {
                self.load_op(call, 0, call.op.result)
            }
            gl::FAbs => self.each(call, |build, [x]| build.magnitude(x)),
            gl::SAbs => self.each(call, |build, [x]| {
                let negated = build.unary(op::SNegate, x);
                build.call(Function::SMax, &[x, negated])
            }),
            gl::FSign => self.each(call, |build, [x]| {
                let (one, zero) = (build.like(x, 1.0), build.like(x, 0.0));
                let is_other = build.compare(op::FOrdNotEqual, x, zero);
                let magnitude = build.select(is_other, one, zero);
                build.copy_sign(magnitude, x)
            }),
            gl::SSign => self.each(call, |build, [x]| {
                let (low, high) = (build.like(x, -1.0), build.like(x, 1.0));
                build.clamp(SIGNED_BOUNDS, x, low, high)
            }),
            gl::Fract => self.each(call, |build, [x]| {
                let floor = build.math(Math::Floor, &[x]);
                build.binary(op::FSub, x, floor)
            }),
            gl::Radians => self.each(call, |build, [x]| build.with(op::FMul, x, 1f64.to_radians())),
            gl::Degrees => self.each(call, |build, [x]| build.with(op::FMul, x, 1f64.to_degrees())),
            gl::FClamp | gl::NClamp => self.each(call, |build, [x, low, high]| build.clamp(FLOAT_BOUNDS, x, low, high)),
            gl::UClamp => self.each(call, |build, [x, low, high]| build.clamp(UNSIGNED_BOUNDS, x, low, high)),
            gl::SClamp => self.each(call, |build, [x, low, high]| build.clamp(SIGNED_BOUNDS, x, low, high)),
            gl::FMix => self.each(call, |build, [x, y, share]| {
                let one = build.like(x, 1.0);
                let rest = build.binary(op::FSub, one, share);
                build.dot(&[x, y], &[rest, share])
            }),
            gl::Step => self.each(call, |build, [edge, x]| {
                let (is_below, one) = (build.compare(op::FOrdLessThan, x, edge), build.like(x, 1.0));
                build.select_number(is_below, 0.0, one)
            }),
            gl::SmoothStep => self.each(call, smooth_step),
            gl::Fma => self.each(call, |build, operands: [_; 3]| build.call(Function::Fma, &operands)),
            gl::Ldexp => self.each(call, |build, [x, n]| with_integer(build, Math::Scale, x, n)),
            gl::Modf | gl::ModfStruct => {
                let fraction = self.each(call, |build, [x]| build.math(Math::Fraction, &[x]))?;
                let whole = self.each(call, |build, [x]| build.math(Math::Trunc, &[x]))?;
                self.two_results(call, fraction, whole)
            }
            gl::Frexp | gl::FrexpStruct => {
                let significand = self.each(call, |build, [x]| build.math(Math::Significand, &[x]))?;
                let exponent = self.each(call, |build, [x]| as_integer(build, Math::Exponent, &[x], I32))?;
                self.two_results(call, significand, exponent)
            }
            gl::FindILsb => self.each(call, |build, [x]| {
                let (zeros, is_zero) =
                    (build.call(Function::TrailingZeros, &[x]), build.compare_with(op::IEqual, x, 0));
                build.select_number(is_zero, -1.0, zeros)
            }),
            gl::FindUMsb => self.each(call, |build, [x]| highest_bit(build, x)),
            gl::FindSMsb => self.each(call, |build, [x]| {
                let sign = build.with(op::ShiftRightArithmetic, x, x.width() - 1);
                let unlike_sign = build.binary(op::BitwiseXor, x, sign);
                highest_bit(build, unlike_sign)
            }),
            gl::PackSnorm4x8..=gl::PackUnorm2x16 => self.normalized(call, code),
            gl::UnpackSnorm2x16 | gl::UnpackUnorm2x16 | gl::UnpackSnorm4x8 | gl::UnpackUnorm4x8 => {
                self.normalized(call, code)
            }
            _ => self.geometry(call, code),
        }
    }
}
