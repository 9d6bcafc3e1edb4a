//! Folds: an op becomes a value that is already there, or a constant.

use crate::editor::Editor;
use crate::identities::{self, Identity};
use crate::source_folds;
use smallvec::SmallVec;
use spirula_analysis::constants::lanes::{self, Lanes};
use spirula_analysis::constants::{element_of, scalar};
use spirula_ir::{
    Attr, AttrKind, Dialect, NamedAttr, Op, OpKind, OpView, Traits, Type, TypeClass, Value, builtin, names, op, rules,
    ub,
};

/// How many inserts an extract looks through. It keeps long chains linear.
const INSERTS: usize = 512;

enum Folded {
    Value(Value),
    Constant(Attr),
    Poison(Attr),
}

/// The attribute of the `ub.poison` that defines a value.
#[inline]
fn poison(editor: &Editor, value: Value) -> Option<Attr> {
    editor.body.attr(editor.defined_by(value, ub::Poison)?, names::VALUE)
}

/// Moves the constant of a commutative op to the right.
#[inline]
pub(crate) fn commute(editor: &mut Editor, op: Op) -> bool {
    let &[x, y] = editor.body.operands(op) else { return false };
    let is_constant = |value| editor.constant(value).is_some() || poison(editor, value).is_some();
    let swaps = editor.body.kind(op).is(Traits::COMMUTATIVE) && is_constant(x) && !is_constant(y);
    if swaps {
        editor.set_operands(op, &[y, x]);
    }
    swaps
}

#[inline]
pub(crate) fn fold(editor: &mut Editor, op: Op) -> bool {
    let kind = editor.body.kind(op);
    // The ops that fold are those that a specialization constant may compute, and the casts.
    if !kind.is(Traits::SPECIALIZABLE) {
        return match kind {
            op::Bitcast => fold_bitcast(editor, op),
            builtin::UnrealizedCast => fold_cast(editor, op),
            _ => kind.dialect() != Dialect::Spirv && fold_source(editor, op),
        };
    }
    let Some(ty) = editor.body.result_type(op) else { return false };
    let folded = match (kind, editor.body.operands(op)) {
        (op::CompositeExtract, &[composite]) => extract(editor, op, composite, ty),
        (op::Select, &[condition, x, y]) => select(editor, condition, x, y, ty),
        (op::SNegate | op::Not | op::LogicalNot, &[x]) => match editor.operands_of(x, kind) {
            Some([original]) => Some(Folded::Value(original)),
            None => compute(editor, kind, x, x, ty),
        },
        (op::CompositeInsert, _) => None,
        (_, &[x, y]) => by_identity(editor, kind, x, y, ty).or_else(|| compute(editor, kind, x, y, ty)),
        _ => None,
    };
    let value = match folded {
        // Code that nothing reaches may use its own result.
        Some(Folded::Value(value)) if editor.body.result(op) != Some(value) => value,
        Some(Folded::Constant(constant)) => editor.build_constant(op, constant, ty),
        Some(Folded::Poison(value)) => {
            editor.build_with(op, ub::Poison, &[], &[NamedAttr::new(names::VALUE, value)], ty)
        }
        _ => return false,
    };
    editor.replace(op, value);
    true
}

fn fold_source(editor: &mut Editor, op: Op) -> bool {
    let view = OpView::new(editor.context, editor.body, op);
    let (kind, ty) = (view.kind, view.result);
    match source_folds::fold(&view) {
        None => return false,
        Some(source_folds::Folded::Values(values)) => {
            editor.body.results(op).zip(values).for_each(|(old, new)| editor.replace_uses(old, new));
            editor.erase(op);
        }
        Some(source_folds::Folded::Constant(value)) => {
            let (kind, attrs) = source_folds::constant_op(kind, value, ty);
            let constant = editor.build_with(op, kind, &[], &attrs, ty);
            editor.replace(op, constant);
        }
        Some(source_folds::Folded::Edited(operands, attr)) => {
            editor.set_operands(op, &operands);
            attr.into_iter().for_each(|attr| editor.body.set_attr(op, attr.name, attr.value));
        }
    }
    true
}

impl Editor<'_> {
    #[inline]
    pub fn lanes(&self, value: Value) -> Option<Lanes> {
        lanes::of(self.context, self.constant(value)?)
    }

    /// The bits of a scalar constant, or of a vector of one value.
    #[inline]
    pub fn splat(&self, value: Value) -> Option<u64> {
        self.lanes(value).filter(|lanes| lanes.len() == 1).map(|lanes| lanes[0])
    }
}

fn by_identity(editor: &Editor, kind: OpKind, x: Value, y: Value, ty: Type) -> Option<Folded> {
    let ones_of = |value: Value| lanes::ones(lanes::width(editor.context, editor.body.type_of(value)));
    let with_constant = editor.splat(y).and_then(|bits| {
        let covers_source = || editor.operands_of(x, op::UConvert).is_some_and(|[narrow]| !bits & ones_of(narrow) == 0);
        let is_idle_mask = || (kind == op::BitwiseAnd && covers_source()).then_some(Identity::Left);
        identities::with_constant(kind, bits, ones_of(y)).or_else(is_idle_mask)
    });
    let are_equal = || x == y && !editor.context.class_of(ty).contains(TypeClass::COOPERATIVE);
    Some(match with_constant.or_else(|| identities::of_equal_operands(kind).filter(|_| are_equal()))? {
        Identity::Left => Folded::Value(x),
        Identity::Right => Folded::Value(y),
        Identity::Bits(bits) => Folded::Constant(lanes::splat(editor.context, ty, bits)),
    })
}

fn compute(editor: &Editor, kind: OpKind, x: Value, y: Value, ty: Type) -> Option<Folded> {
    let source = editor.body.type_of(x);
    // MLIR leaves these alone.
    if source != editor.body.type_of(y) || matches!(kind, op::LogicalAnd | op::LogicalOr) {
        return None;
    }
    if let Some(value) = poison(editor, x).or_else(|| poison(editor, y)) {
        return scalar::integer(kind, 1, 1, 32).is_ok().then_some(Folded::Poison(value));
    }
    let (left, right, width) = (editor.lanes(x)?, editor.lanes(y)?, lanes::width(editor.context, source));
    let result: Lanes =
        lanes::pairs(&left, &right).map(|(x, y)| scalar::integer(kind, x, y, width).ok()).collect::<Option<_>>()?;
    Some(Folded::Constant(lanes::to_attr(editor.context, ty, &result)))
}

fn select(editor: &Editor, condition: Value, x: Value, y: Value, ty: Type) -> Option<Folded> {
    if x == y {
        return Some(Folded::Value(x));
    }
    let choices = editor.lanes(condition)?;
    if let [only] = choices[..] {
        return Some(Folded::Value(if only != 0 { x } else { y }));
    }
    let result = lanes::select(&choices, &editor.lanes(x)?, &editor.lanes(y)?);
    Some(Folded::Constant(lanes::to_attr(editor.context, ty, &result)))
}

fn extract(editor: &Editor, op: Op, composite: Value, ty: Type) -> Option<Folded> {
    let (context, body) = (editor.context, &*editor.body);
    let indices_of = |op: Op| context.items(body.attr(op, names::INDICES)?);
    let (indices, mut source) = (indices_of(op)?, composite);
    for _ in 0..INSERTS {
        let Some(insert) = editor.defined_by(source, op::CompositeInsert) else { break };
        let (written, operands) = (indices_of(insert)?, body.operands(insert));
        // If one path starts with the other, the insert changes what is read.
        if written.iter().zip(indices).all(|(x, y)| x == y) {
            return (written.len() == indices.len()).then_some(Folded::Value(operands[0]));
        }
        source = operands[1];
    }
    if let (Some(construct), &[index]) = (editor.defined_by(source, op::CompositeConstruct), indices) {
        let parts = body.operands(construct);
        let is_one_each = context.element_count(body.type_of(source)) == Some(parts.len() as u64);
        return parts.get(index.as_u32()? as usize).filter(|_| is_one_each).map(|&part| Folded::Value(part));
    }
    let element = element_of(context, editor.constant(composite)?, body.type_of(composite), indices)?;
    let is_plain = !matches!(context.attr(element), AttrKind::Symbol(_) | AttrKind::Record(..));
    (is_plain && spirula_ir::spirv::check_constant(context, element, ty).is_ok()).then_some(Folded::Constant(element))
}

fn fold_bitcast(editor: &mut Editor, op: Op) -> bool {
    let middle = editor.body.operands(op)[0];
    let Some(source) = editor.previous_link(op).map(|link| editor.body.operands(link)[0]) else { return false };
    if editor.body.result_type(op) == Some(editor.body.type_of(source)) {
        editor.replace(op, source);
        return true;
    }
    editor.body.operands_mut(op)[0] = source;
    let is_castable = rules::check_alone(&OpView::new(editor.context, editor.body, op)).is_ok();
    editor.body.operands_mut(op)[0] = middle;
    if is_castable {
        editor.set_operands(op, &[source]);
    }
    is_castable
}

/// A cast to the same types, or one that undoes another.
fn fold_cast(editor: &mut Editor, op: Op) -> bool {
    let body = &*editor.body;
    let fits = |values: &&[Value]| {
        values.iter().map(|&value| body.type_of(value)).eq(body.results(op).map(|result| body.type_of(result)))
    };
    let operands = body.operands(op);
    let undone = operands.first().and_then(|&first| editor.defined_by(first, builtin::UnrealizedCast));
    let undone = undone.filter(|&cast| body.results(cast).eq(operands.iter().copied())).map(|cast| body.operands(cast));
    let Some(sources) = Some(operands).filter(fits).or(undone.filter(fits)) else { return false };
    let pairs: SmallVec<[_; 2]> = body.results(op).zip(sources.iter().copied()).collect();
    if sources.iter().any(|&source| body.defining_op(source) == Some(op)) {
        return false;
    }
    pairs.into_iter().for_each(|(old, new)| editor.replace_uses(old, new));
    editor.erase(op);
    true
}
