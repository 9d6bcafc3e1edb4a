//! Every op of `math`. One on a 16-bit float is computed in `f32`.

use super::lowering::{Lowering, Parts};
use crate::emit::Emit;
use smallvec::smallvec;
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::{OpKind, Type, Value, arith, math, op};
use spirula_rewrite::conversion::Rewritten;
use std::f64::consts::LOG10_E;

impl Lowering<'_, '_> {
    pub fn math(&mut self, kind: OpKind, operands: &[Value], scalar: Type) -> Rewritten<Value> {
        let is_signed = matches!(kind, math::AbsI | math::IPowI);
        let mut wide: Parts = operands.iter().map(|&operand| self.widened(operand, scalar, is_signed)).collect();
        let (x, y) = (wide[0], wide[wide.len() - 1]);
        let value = match kind {
            math::IsNaN | math::IsInf => {
                return Ok(self.test(if kind == math::IsNaN { op::IsNan } else { op::IsInf }, &[x]));
            }
            math::IsFinite | math::IsNormal => {
                let least = match scalar {
                    _ if kind == math::IsFinite => 0.0,
                    Type::F16 => 2f64.powi(-14),
                    Type::F64 => f64::MIN_POSITIVE,
                    _ => f32::MIN_POSITIVE.into(),
                };
                return Ok(
                    self.calculate([x], |[x]| [x.abs().compare(op::FOrdGreaterThanEqual, least) & !x.is_infinite()])[0]
                );
            }
            math::ClampF => {
                wide[0] = self.apply(arith::MinimumF, &[x, y]);
                self.apply(arith::MaximumF, &wide[..2])
            }
            math::IPowI | math::FPowI => self.whole_power(x, y)?,
            math::CtPop | math::CountLeadingZeros | math::CountTrailingZeros => {
                self.count_bits(kind, x, self.width(scalar))
            }
            // The patterns do these as they are.
            math::AbsF
            | math::AbsI
            | math::Ceil
            | math::Floor
            | math::RoundEven
            | math::Fma
            | math::Sqrt
            | math::Rsqrt => self.apply(kind, &wide),
            _ => self.function(kind, x, y),
        };
        self.narrowed(value, scalar)
    }

    fn function(&mut self, kind: OpKind, x: Value, y: Value) -> Value {
        let [value] = self.calculate([x, y], |[x, y]| {
            [match kind {
                math::Acos => x.other_leg().atan2(x),
                math::Acosh => x.acosh(),
                math::Asin => x.atan2(x.other_leg()),
                math::Asinh => x.asinh(),
                math::Atan => x.atan2(x.like(1.0)),
                math::Atan2 => x.atan2(y),
                math::Atanh => x.atanh(),
                math::Cbrt => x.cbrt(),
                math::CopySign => x.abs().signed_as(y),
                math::Cos => x.sine(1.0),
                math::Cosh => x.cosh(),
                math::Erf => x.erf(),
                math::Erfc => x.erfc(),
                math::Exp => x.exp(),
                math::Exp2 => x.exp2(),
                math::ExpM1 => x.expm1(),
                math::Log => x.log(),
                math::Log10 => x.log() * LOG10_E,
                math::Log1p => x.log1p(),
                math::Log2 => x.log2(),
                math::PowF => x.pow(y),
                math::Round => {
                    let whole = x.abs().apply(op::GLFloor);
                    (x.abs() - whole).is_below(0.5).choose(whole, whole + 1.0).signed_as(x)
                }
                math::Sin => x.sine(0.0),
                math::Sinh => x.sinh(),
                math::Tan => x.sine(0.0) / x.sine(1.0),
                math::Tanh => x.tanh(),
                math::Trunc => x.abs().apply(op::GLFloor).signed_as(x),
                _ => unreachable!("'{}' has no formula", kind.name()),
            }]
        });
        value
    }

    /// A power with an integer exponent, by squaring.
    fn whole_power(&mut self, base: Value, exponent: Value) -> Rewritten<Value> {
        let (ty, counter) = (self.value_type(base), self.value_type(exponent));
        let times = if is_float(self.context, ty) { op::FMul } else { op::IMul };
        let (one, zero, count) = (self.small(ty, 1), self.int(counter, 0), self.apply(op::GLSAbs, &[exponent]));
        let test = |this: &mut Self, carried: &[Value]| {
            Ok([&[this.test(op::INotEqual, &[carried[2], zero])], carried].concat().into())
        };
        let step = |this: &mut Self, carried: &[Value]| {
            let next = this.calculate([carried[0], carried[1], carried[2]], |[power, square, count]| {
                let is_odd = count.masked(1).compare(op::INotEqual, count.integer(0));
                [is_odd.choose(power.with(times, square), power), square.with(times, square), count.shifted_right(1)]
            });
            Ok(smallvec![next[0], next[1], next[2]])
        };
        let power = self.repeat(&[one, base, count], test, step)?[0];
        let [value] = self.calculate([power, base, exponent], |[power, base, exponent]| {
            // Of the integers, only 1 and -1 have an inverse.
            let is_unit = || base.apply(op::GLSAbs).compare(op::IEqual, base.integer(1));
            let inverse =
                if times == op::FMul { power.like(1.0) / power } else { is_unit().choose(power, power.integer(0)) };
            [exponent.compare(op::SLessThan, exponent.integer(0)).choose(inverse, power)]
        });
        Ok(value)
    }

    /// Vulkan counts the bits of 32-bit integers only, so a longer one is counted by halves.
    fn count_bits(&mut self, kind: OpKind, x: Value, width: u32) -> Value {
        let ty = self.value_type(x);
        let [count] = self.calculate([x], |[x]| {
            let halves = if ty == Type::I64 { x.pair(op::Bitcast).to_vec() } else { vec![x] };
            let number = |value: i64| halves[0].integer(value);
            let search = |so_far, (half, start): (_, i64)| {
                let half: super::terms::Term<'_> = half;
                let found = match kind {
                    math::CountTrailingZeros => half.apply(op::GLFindILsb).plus(number(start)),
                    _ => number(i64::from(width) - 1 - start).with(op::ISub, half.apply(op::GLFindUMsb)),
                };
                half.compare(op::INotEqual, number(0)).choose(found, so_far)
            };
            let places = halves.iter().copied().zip([0, 32].into_iter().take(halves.len()));
            [match kind {
                math::CtPop => halves[1..]
                    .iter()
                    .fold(halves[0].apply(op::BitCount), |sum, half| sum.plus(half.apply(op::BitCount))),
                math::CountTrailingZeros => places.rev().fold(number(width.into()), search),
                _ => places.fold(number(width.into()), search),
            }]
        });
        self.cast(op::UConvert, count, ty)
    }
}
