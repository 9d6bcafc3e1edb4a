//! What a fold gives, and the questions that folds ask of operands.

use smallvec::{SmallVec, smallvec};
use spirula_analysis::constants::lanes::{self, Lanes};
use spirula_ir::{Attr, Body, Context, NamedAttr, OpKind, OpView, Type, TypeKind, Value, arith, index, names, op};

pub enum Folded {
    /// One for each result.
    Values(SmallVec<[Value; 4]>),
    Constant(Attr),
    /// The op stays, with these operands, and perhaps another value for one attribute.
    Edited(SmallVec<[Value; 4]>, Option<NamedAttr>),
}

pub(super) fn same(value: Value) -> Option<Folded> {
    Some(Folded::Values(smallvec![value]))
}

#[inline]
pub fn is_source_constant(kind: OpKind) -> bool {
    matches!(kind, arith::Constant | index::Constant | index::BoolConstant)
}

/// The attribute of the constant op that defines a value.
#[inline]
pub fn constant_of(body: &Body, value: Value) -> Option<Attr> {
    let definition = body.defining_op(value)?;
    (is_source_constant(body.kind(definition)) || body.kind(definition) == op::Constant)
        .then(|| body.attr(definition, names::VALUE))?
}

/// The value of an integer constant, with its sign.
pub fn integer_of(context: &Context, body: &Body, value: Value) -> Option<i64> {
    context.int_value(constant_of(body, value)?)
}

pub(super) fn lanes_of(op: &OpView<'_>, value: Value) -> Option<Lanes> {
    lanes::of(op.context, constant_of(op.body, value)?)
}

/// The bits of a scalar constant, or of a vector of one value.
pub(super) fn splat_of(op: &OpView<'_>, value: Value) -> Option<u64> {
    lanes_of(op, value).filter(|lanes| lanes.len() == 1).map(|lanes| lanes[0])
}

pub(super) fn defined_by<'a>(op: &OpView<'a>, value: Value, kind: OpKind) -> Option<OpView<'a>> {
    op.body.defining_op(value).filter(|&found| op.body.kind(found) == kind).map(|found| op.sibling(found))
}

/// The op's result as a constant with these lanes. One lane stands for all.
pub(super) fn giving(op: &OpView<'_>, lanes: &[u64]) -> Option<Folded> {
    let context = op.context;
    match context[op.result] {
        TypeKind::Index | TypeKind::Int { .. } | TypeKind::Float(_) => {
            Some(Folded::Constant(context.scalar(op.result, lanes[0])))
        }
        _ => {
            let is_static = context.sizes_of(op.result).is_some_and(|sizes| !sizes.contains(&Type::DYNAMIC));
            is_static.then(|| Folded::Constant(context.dense_from_bits(op.result, lanes.iter().copied())))
        }
    }
}

/// Computes each lane from the lanes of the first and the last operand, if both are constants.
pub(super) fn compute(op: &OpView<'_>, lane: impl Fn(u64, u64) -> Option<u64>) -> Option<Folded> {
    let (x, y) = (lanes_of(op, *op.operands.first()?)?, lanes_of(op, *op.operands.last()?)?);
    giving(op, &lanes::pairs(&x, &y).map(|(x, y)| lane(x, y)).collect::<Option<Lanes>>()?)
}
