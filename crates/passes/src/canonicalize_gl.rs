//! `--spirv-canonicalize-gl`: two comparisons and two selects become a clamp.

use crate::pass::{Outcome, Target};
use crate::rewrite::{self, Config, Editor, lanes};
use spirula_ir::{Op, OpKind, Value, op};

pub fn run(target: &mut Target) -> Outcome {
    let pattern = |editor: &mut Editor, op: Op| make_clamp(editor, op).is_some();
    target.for_each_body(&|around, body| _ = rewrite::greedily(around, body, Config::PATTERNS, &pattern))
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
    let operands = nested.or(flat).filter(|&[_, low, high]| !are_reversed(editor, clamp, low, high))?;
    let clamped = editor.build(op, clamp, &operands, editor.body.type_of(yes));
    editor.replace(op, clamped);
    Some(())
}

/// A clamp whose minimum is above its maximum is undefined, while the selects are not.
fn are_reversed(editor: &Editor, clamp: OpKind, low: Value, high: Value) -> bool {
    let width = lanes::width(editor.context, editor.body.type_of(low));
    let rank = |bits: u64| match clamp {
        op::GLUClamp => i128::from(bits),
        op::GLFClamp if bits >> (width - 1) == 1 => -i128::from(bits & lanes::ones(width - 1)),
        _ => i128::from(lanes::signed(bits, width)),
    };
    let bounds = editor.lanes(low).zip(editor.lanes(high));
    bounds.is_some_and(|(low, high)| lanes::pairs(&low, &high).any(|(low, high)| rank(low) > rank(high)))
}
