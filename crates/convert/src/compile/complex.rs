//! The ops of `complex`, on a real and an imaginary part.

use super::lowering::{Lowering, Parts};
use super::terms::Term;
use smallvec::smallvec;
use spirula_ir::{OpKind, OpView, complex, op};
use spirula_rewrite::conversion::{Refusal, Rewritten};

type Pair<'t> = [Term<'t>; 2];

fn product<'t>([a, b]: Pair<'t>, [c, d]: Pair<'t>) -> Pair<'t> {
    [a * c - b * d, a * d + b * c]
}

/// The divisor is scaled first, so that its square cannot overflow.
fn quotient<'t>([a, b]: Pair<'t>, [c, d]: Pair<'t>) -> Pair<'t> {
    let scale = c.abs().is_above(d.abs()).choose(c.abs(), d.abs());
    let (c, d) = (c / scale, d / scale);
    product([a, b], [c, -d]).map(|part| part / (c * c + d * d) / scale)
}

fn unary<'t>(kind: OpKind, [a, b]: Pair<'t>) -> Pair<'t> {
    let of = |kind| unary(kind, [a, b]);
    match kind {
        complex::Neg => [-a, -b],
        complex::Conj => [a, -b],
        complex::Exp => [a.exp() * b.sine(1.0), a.exp() * b.sine(0.0)],
        complex::Expm1 => {
            [a.expm1() * b.sine(1.0) - (b * 0.5).sine(0.0) * (b * 0.5).sine(0.0) * 2.0, a.exp() * b.sine(0.0)]
        }
        complex::Log => [a.hypot(b).log(), b.atan2(a)],
        complex::Log1p => [(a * (a + 2.0) + b * b).log1p() * 0.5, b.atan2(a + 1.0)],
        complex::Sin => [a.sine(0.0) * b.cosh(), a.sine(1.0) * b.sinh()],
        complex::Cos => [a.sine(1.0) * b.cosh(), -a.sine(0.0) * b.sinh()],
        complex::Tan => quotient(of(complex::Sin), of(complex::Cos)),
        complex::Tanh => {
            let tangent = b.sine(0.0) / b.sine(1.0);
            quotient([a.tanh(), tangent], [a.like(1.0), a.tanh() * tangent])
        }
        complex::Sign => [a, b].map(|part| a.hypot(b).is(0.0).choose(part, part / a.hypot(b))),
        complex::Rsqrt => quotient([a.like(1.0), a.like(0.0)], of(complex::Sqrt)),
        _ => {
            let large = ((a.abs() + a.hypot(b)) * 0.5).sqrt();
            let small = large.is(0.0).choose(0.0, b.abs() / (large * 2.0));
            [a.is_below(0.0).choose(small, large), a.is_below(0.0).choose(large, small).signed_as(b)]
        }
    }
}

impl<'a> Lowering<'a, '_> {
    pub fn lower_complex(&mut self, op: &OpView<'a>) -> Rewritten<Parts> {
        let (kind, parts) = (op.kind, self.all_parts(op.operands));
        match kind {
            complex::Create => return Ok(parts),
            complex::Re | complex::Im => return Ok(smallvec![parts[usize::from(kind == complex::Im)]]),
            complex::Bitcast | complex::PowI | complex::Atan2 => return Err(Refusal::NoPattern),
            _ => {}
        }
        let ((scalar, _), (result, count)) = (self.lanes_of(op.operand_type(0))?, self.lanes_of(op.result)?);
        let inputs = [0, 1, parts.len() - 2, parts.len() - 1].map(|index| self.widened(parts[index], scalar, false));
        let values = self.calculate(inputs, |[a, b, c, d]| match kind {
            complex::Add => [a + c, b + d],
            complex::Sub => [a - c, b - d],
            complex::Mul => product([a, b], [c, d]),
            complex::Div => quotient([a, b], [c, d]),
            complex::Pow => {
                let (power, is_zero) =
                    (unary(complex::Exp, product(unary(complex::Log, [a, b]), [c, d])), a.is(0.0) & b.is(0.0));
                [
                    is_zero.choose((c.is(0.0) & d.is(0.0)).choose(1.0, a.like(0.0)), power[0]),
                    is_zero.choose(0.0, power[1]),
                ]
            }
            complex::Abs => [a.hypot(b); 2],
            complex::Angle => [b.atan2(a); 2],
            complex::Equal => [a.is(c) & b.is(d); 2],
            complex::NotEqual => [a.compare(op::FUnordNotEqual, c) | b.compare(op::FUnordNotEqual, d); 2],
            _ => unary(kind, [a, b]),
        });
        values[..count].iter().map(|&value| self.narrowed(value, result)).collect()
    }
}
