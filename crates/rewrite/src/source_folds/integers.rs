//! The folds of integer arithmetic, comparisons and casts.

use super::counterparts::{counterpart, predicate};
use super::outcome::{Folded, compute, constant_of, defined_by, giving, same, splat_of};
use smallvec::smallvec;
use spirula_analysis::constants::lanes::{self, ones, signed};
use spirula_analysis::constants::scalar;
use spirula_ir::{Attr, Dialect, Enumeration, NamedAttr, OpKind, OpView, Value, arith, index, math, op};

pub(super) fn fold(op: &OpView<'_>) -> Option<Folded> {
    let source = op.context.scalar_of(op.operand_type(0));
    let is_integer = !spirula_ir::builtin::type_tests::is_float(op.context, source);
    // A lane holds 64 bits.
    if !is_integer || op.width(source) > 64 || op.width(op.result) > 64 || op.body.results(op.id).len() != 1 {
        return None;
    }
    let width = lanes::width(op.context, source);
    match *op.operands {
        [x] => unary(op, x, width),
        [x, y] if op.kind.dialect() == Dialect::Index => on_index(op, x, y),
        [x, y] => on_right_constant(op, x, y, width)
            .or_else(|| on_related_operands(op, x, y))
            .or_else(|| compute(op, |x, y| lane(op, x, y, width)))
            .or_else(|| turn_comparison(op, x, y)),
        _ => None,
    }
}

fn lane(source: &OpView<'_>, x: u64, y: u64, width: u32) -> Option<u64> {
    let (left, right) = (i128::from(signed(x, width)), i128::from(signed(y, width)));
    let floor =
        |left: i128| Some(left.checked_div(right)? - i128::from(left % right != 0 && (left < 0) != (right < 0)));
    let fitting = |value: i128| (i128::from(signed(value as u64, width)) == value).then_some(value as u64);
    let bits = match (source.kind, counterpart(source)) {
        (arith::CeilDivUI | index::CeilDivU, _) => (y != 0).then(|| x.div_ceil(y))?,
        (arith::FloorDivSI | index::FloorDivS, _) => fitting(floor(left)?)?,
        (arith::CeilDivSI | index::CeilDivS, _) => fitting(-floor(-left)?)?,
        (_, Some(op::GLSMax)) => left.max(right) as u64,
        (_, Some(op::GLSMin)) => left.min(right) as u64,
        (_, Some(op::GLUMax)) => x.max(y),
        (_, Some(op::GLUMin)) => x.min(y),
        (_, kind) => scalar::integer(kind?, x, y, width).ok()?,
    };
    Some(bits & ones(width))
}

/// The `index` dialect does not know its width, and so folds only what 32 and 64 bits agree on.
fn on_index(op: &OpView<'_>, x: Value, y: Value) -> Option<Folded> {
    let agreed = |x: u64, y: u64| {
        lane(op, x, y, 64).filter(|&wide| lane(op, x & ones(32), y & ones(32), 32) == Some(wide & ones(32)))
    };
    compute(op, agreed).or_else(|| match (op.kind, splat_of(op, y)) {
        (index::Add | index::Sub, Some(0)) | (index::Mul, Some(1)) => same(x),
        (index::Mul, Some(0)) => same(y),
        (index::Cmp, _) => on_related_operands(op, x, y),
        _ => None,
    })
}

fn on_right_constant(op: &OpView<'_>, x: Value, y: Value, width: u32) -> Option<Folded> {
    let (bits, all) = (splat_of(op, y)?, ones(width));
    let (least, most) = (all ^ all >> 1, all >> 1);
    let (neutral, absorbing) = match op.kind {
        arith::AddI | arith::SubI | arith::XOrI | arith::ShLI | arith::ShRSI | arith::ShRUI => (0, None),
        arith::DivSI | arith::DivUI | arith::CeilDivSI | arith::CeilDivUI | arith::FloorDivSI => (1, None),
        arith::RemSI | arith::RemUI if bits == 1 => return giving(op, &[0]),
        arith::MulI => (1, Some(0)),
        arith::AndI | arith::MinUI => (all, Some(0)),
        arith::OrI | arith::MaxUI => (0, Some(all)),
        arith::MaxSI => (least, Some(most)),
        arith::MinSI => (most, Some(least)),
        arith::CmpI if bits == 0 && predicate(op) == Some(1) => {
            let extension = defined_by(op, x, arith::ExtSI).or_else(|| defined_by(op, x, arith::ExtUI))?;
            return same(extension.operands[0]).filter(|_| extension.operand_type(0) == op.result);
        }
        _ => return None,
    };
    if bits == neutral { same(x) } else { same(y).filter(|_| Some(bits) == absorbing) }
}

/// The operands are one value, or one undoes what made the other.
fn on_related_operands(op: &OpView<'_>, x: Value, y: Value) -> Option<Folded> {
    let made = |value: Value, kind: OpKind| defined_by(op, value, kind).map(|it| [it.operands[0], it.operands[1]]);
    let left_of = |value, kind, right| made(value, kind).filter(|it| it[1] == right).map(|it| it[0]);
    let other_of = |value, kind, known| {
        left_of(value, kind, known).or_else(|| made(value, kind).filter(|it| it[0] == known).map(|it| it[1]))
    };
    match op.kind {
        arith::SubI | arith::XOrI if x == y => giving(op, &[0]),
        arith::AndI | arith::OrI | arith::MaxSI | arith::MaxUI | arith::MinSI | arith::MinUI if x == y => same(x),
        arith::CmpI | index::Cmp if x == y => giving(op, &[matches!(predicate(op)?, 0 | 3 | 5 | 7 | 9).into()]),
        arith::AddI => same(left_of(x, arith::SubI, y).or_else(|| left_of(y, arith::SubI, x))?),
        arith::SubI => {
            same(other_of(x, arith::AddI, y).or_else(|| made(y, arith::SubI).filter(|it| it[0] == x).map(|it| it[1]))?)
        }
        arith::XOrI => same(other_of(x, arith::XOrI, y).or_else(|| other_of(y, arith::XOrI, x))?),
        arith::AndI if other_of(x, arith::AndI, y).is_some() => same(x),
        arith::AndI if other_of(y, arith::AndI, x).is_some() => same(y),
        _ => None,
    }
}

/// Moves the constant of a comparison to the right.
fn turn_comparison(op: &OpView<'_>, x: Value, y: Value) -> Option<Folded> {
    const MIRRORED: [u32; 10] = [0, 1, 4, 5, 2, 3, 8, 9, 6, 7];
    if op.kind != arith::CmpI || constant_of(op.body, x).is_none() || constant_of(op.body, y).is_some() {
        return None;
    }
    let mirrored = Attr::case(Enumeration::IntegerPredicate, MIRRORED[predicate(op)? as usize]);
    Some(Folded::Edited(smallvec![y, x], Some(NamedAttr::new(arith::attributes::PREDICATE, mirrored))))
}

fn unary(op: &OpView<'_>, x: Value, width: u32) -> Option<Folded> {
    let inner = op.body.defining_op(x).map(|inner| op.sibling(inner));
    match (op.kind, inner.map(|inner| (inner.kind, inner))) {
        (arith::TruncI, Some((arith::ExtSI | arith::ExtUI, inner))) if inner.operand_type(0) == op.result => {
            return same(inner.operands[0]);
        }
        (arith::TruncI, Some((arith::ExtSI | arith::ExtUI | arith::TruncI, inner)))
            if op.width(inner.operand_type(0)) > op.width(op.result) =>
        {
            return Some(Folded::Edited(inner.operands.into(), None));
        }
        (arith::ExtSI | arith::ExtUI, Some((kind, inner))) if kind == op.kind => {
            return Some(Folded::Edited(inner.operands.into(), None));
        }
        _ => {}
    }
    let (context, wanted) = (op.context, ones(lanes::width(op.context, op.result)));
    let is_portable = |bits: u64| op.kind.dialect() != Dialect::Index || bits <= ones(31);
    compute(op, |bits, _| {
        Some(match (op.kind, counterpart(op)) {
            (_, Some(op::SConvert)) if is_portable(bits) => signed(bits, width) as u64 & wanted,
            (_, Some(op::UConvert)) if is_portable(bits) => bits & wanted,
            // A wider integer would be rounded twice.
            (_, Some(op::ConvertSToF)) if signed(bits, width).unsigned_abs() < 1 << 53 => {
                lanes::from_float(context, context.scalar_of(op.result), signed(bits, width) as f64)?
            }
            (_, Some(op::ConvertUToF)) if bits < 1 << 53 => {
                lanes::from_float(context, context.scalar_of(op.result), bits as f64)?
            }
            (math::AbsI, _) => signed(bits, width).unsigned_abs() & wanted,
            (math::CtPop, _) => bits.count_ones().into(),
            (math::CountLeadingZeros, _) => (bits.leading_zeros() - (64 - width)).into(),
            (math::CountTrailingZeros, _) => bits.trailing_zeros().min(width).into(),
            _ => return None,
        })
    })
}
