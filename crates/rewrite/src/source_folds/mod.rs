//! The folds of the dialects above SPIR-V: `x + 0` is `x`, and an op on constants is a constant.
//!
//! A fold only reads. It says what an op can become, and the greedy driver or a conversion carries that out. The folds
//! are those that MLIR applies before it converts an op, so that both give the same ops.

mod composites;
mod counterparts;
mod floats;
mod integers;
mod outcome;

pub use counterparts::{combiner, counterpart, predicate};
pub use outcome::{Folded, constant_of, integer_of, is_source_constant};

use outcome::same;
use smallvec::smallvec;
use spirula_ir::{Attr, Dialect, NamedAttr, OpKind, OpView, Traits, Type, arith, index, names};

pub fn fold(op: &OpView<'_>) -> Option<Folded> {
    let folded = match op.kind.dialect() {
        Dialect::Arith | Dialect::Index | Dialect::Math if op.operands.is_empty() => return None,
        Dialect::Arith | Dialect::Index | Dialect::Math => match op.kind {
            arith::Select => select(op),
            _ => integers::fold(op).or_else(|| floats::fold(op)),
        },
        _ => composites::fold(op),
    };
    // Code that nothing reaches may use its own result.
    let is_sound = |folded: &Folded| match folded {
        Folded::Values(values) => values.iter().all(|&value| op.body.defining_op(value) != Some(op.id)),
        Folded::Edited(operands, attr) => operands[..] != *op.operands || attr.is_some(),
        Folded::Constant(_) => true,
    };
    folded.filter(is_sound).or_else(|| commute(op))
}

/// The op that holds the constant which an op of this kind has folded to.
pub fn constant_op(folded: OpKind, value: Attr, ty: Type) -> (OpKind, [NamedAttr; 1]) {
    let kind = match (folded.dialect(), ty) {
        (Dialect::Index, Type::INDEX) => index::Constant,
        (Dialect::Index, Type::I1) => index::BoolConstant,
        _ => arith::Constant,
    };
    (kind, [NamedAttr::new(names::VALUE, value)])
}

fn commute(op: &OpView<'_>) -> Option<Folded> {
    let &[x, y] = op.operands else { return None };
    let swaps =
        op.kind.is(Traits::COMMUTATIVE) && constant_of(op.body, x).is_some() && constant_of(op.body, y).is_none();
    swaps.then(|| Folded::Edited(smallvec![y, x], None))
}

fn select(op: &OpView<'_>) -> Option<Folded> {
    let &[condition, x, y] = op.operands else { return None };
    let splat = |value| outcome::splat_of(op, value);
    match splat(condition) {
        _ if x == y => return same(x),
        Some(bit) => return same(if bit != 0 { x } else { y }),
        None if op.result == Type::I1 && (splat(x), splat(y)) == (Some(1), Some(0)) => return same(condition),
        None => {}
    }
    let comparison = outcome::defined_by(op, condition, arith::CmpI)?;
    match predicate(&comparison)? {
        found @ (0 | 1) if comparison.operands == [x, y] || comparison.operands == [y, x] => {
            same(if found == 0 { y } else { x })
        }
        _ => None,
    }
}
