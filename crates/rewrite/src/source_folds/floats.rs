//! The folds of float arithmetic, of casts from floats, and of bit casts.

use super::counterparts::predicate;
use super::outcome::{Folded, compute, defined_by, same, splat_of};
use spirula_analysis::constants::lanes;
use spirula_ir::{OpView, arith, math};

pub(super) fn fold(op: &OpView<'_>) -> Option<Folded> {
    let (context, x) = (op.context, op.operands[0]);
    let (from, to) = (context.scalar_of(op.operand_type(0)), context.scalar_of(op.result));
    if op.kind == arith::Bitcast {
        let skipping = defined_by(op, x, arith::Bitcast).map(|inner| Folded::Edited(inner.operands.into(), None));
        return same(x).filter(|_| from == to).or(skipping).or_else(|| compute(op, |bits, _| Some(bits)));
    }
    let read = |bits| lanes::to_float(context, from, bits);
    read(0)?;
    let right = op.operands.get(1).and_then(|&y| read(splat_of(op, y)?)).map(f64::to_bits);
    let is = |value: f64| right == Some(value.to_bits());
    match op.kind {
        arith::AddF if is(-0.0) => return same(x),
        arith::SubF if is(0.0) => return same(x),
        arith::MulF | arith::DivF if is(1.0) => return same(x),
        arith::MaximumF if is(f64::NEG_INFINITY) => return same(x),
        arith::MinimumF if is(f64::INFINITY) => return same(x),
        arith::MaximumF | arith::MinimumF | arith::MaxNumF | arith::MinNumF if op.operands[1] == x => return same(x),
        arith::NegF if let Some(inner) = defined_by(op, x, arith::NegF) => return same(inner.operands[0]),
        arith::TruncF
            if let Some(inner) = defined_by(op, x, arith::ExtF).filter(|it| it.operand_type(0) == op.result) =>
        {
            return same(inner.operands[0]);
        }
        _ => {}
    }
    let span = 2f64.powi(op.width(to) as i32);
    compute(op, |x, y| {
        let (x, y) = (read(x)?, read(y)?);
        let value = match op.kind {
            arith::CmpF => return Some(compare(predicate(op)?, x, y).into()),
            // The bits of a NaN would not survive the trip through `f64`.
            _ if x.is_nan() || y.is_nan() => return None,
            arith::FPToSI | arith::FPToUI if op.width(to) > 64 => return None,
            arith::FPToSI => return (-span / 2.0..span / 2.0).contains(&x.trunc()).then_some(x as i64 as u64),
            arith::FPToUI => return (0.0..span).contains(&x.trunc()).then_some(x as u64),
            arith::ExtF | arith::TruncF => {
                return lanes::from_float(context, to, x).filter(|&bits| lanes::to_float(context, to, bits) == Some(x));
            }
            arith::AddF => x + y,
            arith::SubF => x - y,
            arith::MulF => x * y,
            arith::DivF => x / y,
            arith::RemF => x % y,
            arith::NegF => -x,
            arith::MaximumF | arith::MaxNumF => std::cmp::max_by(x, y, f64::total_cmp),
            arith::MinimumF | arith::MinNumF => std::cmp::min_by(x, y, f64::total_cmp),
            math::AbsF => x.abs(),
            math::Ceil => x.ceil(),
            math::Floor => x.floor(),
            math::Round => x.round(),
            math::RoundEven => x.round_ties_even(),
            math::Trunc => x.trunc(),
            math::Sqrt => x.sqrt(),
            math::CopySign => x.copysign(y),
            _ => return None,
        };
        lanes::from_float(context, to, value).filter(|_| !value.is_nan())
    })
}

/// The predicates after `ord` are those before it, but true of a NaN.
fn compare(predicate: u32, x: f64, y: f64) -> bool {
    if x.is_nan() || y.is_nan() {
        return predicate >= 8;
    }
    let ordered = [x == y, x > y, x >= y, x < y, x <= y, x != y];
    match predicate {
        1..=6 => ordered[predicate as usize - 1],
        8..=13 => ordered[predicate as usize - 8],
        _ => matches!(predicate, 7 | 15),
    }
}
