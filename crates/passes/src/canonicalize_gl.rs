//! `--spirv-canonicalize-gl`: two comparisons and two selects become a clamp.

use crate::pass::{Outcome, Target};
use spirula_ir::{Op, OpKind, Traits, Value, op};
use spirula_rewrite::{Config, Editor, lanes};

pub fn run(target: &mut Target) -> Outcome {
    let pattern = |editor: &mut Editor, op: Op| make_clamp(editor, op).is_some();
    target.for_each_body(&|around, body| _ = spirula_rewrite::greedily(around, body, Config::PATTERNS, &pattern))
}

fn make_clamp(editor: &mut Editor, op: Op) -> Option<()> {
    let [outer_test, yes, no] = editor.operands_of(editor.body.result(op)?, op::Select)?;
    let comparison = editor.body.kind(editor.body.defining_op(outer_test)?);
    let clamp = match comparison {
        op::FOrdLessThan | op::FOrdLessThanEqual => op::GLFClamp,
        op::SLessThan | op::SLessThanEqual => op::GLSClamp,
        op::ULessThan | op::ULessThanEqual => op::GLUClamp,
        _ => return None,
    };
    let outer = editor.operands_of(outer_test, comparison)?;
    let inner = |value: Value| {
        let [test, yes, no] = editor.operands_of(value, op::Select)?;
        Some((editor.operands_of::<2>(test, comparison)?, yes, no))
    };
    // min(max(x, low), high), or else: high if x is above it, else max(x, low).
    let nested =
        inner(yes).filter(|&(test, x, low)| test == [low, x] && outer == [yes, no]).map(|(_, x, low)| [x, low, no]);
    let flat =
        inner(no).filter(|&(test, low, x)| test == [x, low] && outer == [yes, x]).map(|(_, low, x)| [x, low, yes]);
    let operands = nested.or(flat).filter(|&[_, low, high]| !may_be_reversed(editor, clamp, low, high))?;
    let clamped = editor.build(op, clamp, &operands, editor.body.type_of(yes));
    editor.replace(op, clamped);
    Some(())
}

/// Whether a value is made of constants alone, as far as a few steps show.
fn is_fixed(editor: &Editor, value: Value, steps: &mut u32) -> bool {
    let Some(op) = editor.body.defining_op(value).filter(|_| *steps > 0) else { return false };
    *steps -= 1;
    let (kind, operands) = (editor.body.kind(op), editor.body.operands(op));
    kind.is(Traits::CONSTANT)
        || kind.is(Traits::PURE) && !operands.is_empty() && operands.iter().all(|&part| is_fixed(editor, part, steps))
}

/// A clamp whose minimum is not at most its maximum is undefined, while the selects are not. Fixed bounds must
/// show that they are in order: those that are still to be folded get another turn afterwards.
fn may_be_reversed(editor: &Editor, clamp: OpKind, low: Value, high: Value) -> bool {
    let (context, ty) = (editor.context, editor.body.type_of(low));
    let signed = |bits: u64| lanes::signed(bits, lanes::width(context, ty));
    let is_ordered = |(low, high): (u64, u64)| match clamp {
        op::GLUClamp => low <= high,
        op::GLSClamp => signed(low) <= signed(high),
        _ => lanes::to_float(context, ty, low) <= lanes::to_float(context, ty, high),
    };
    match editor.lanes(low).zip(editor.lanes(high)) {
        Some((low, high)) => !lanes::pairs(&low, &high).all(is_ordered),
        None => [low, high].into_iter().all(|bound| is_fixed(editor, bound, &mut 64)),
    }
}
