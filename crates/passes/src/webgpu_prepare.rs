//! `--spirv-webgpu-prepare`: expands the ops that WGSL lacks.

use crate::pass::{Outcome, Target};
use spirula_ir::define::Derivation;
use spirula_ir::{Op, Type, Value, op};
use spirula_rewrite::{Config, Editor, lanes};

pub fn run(target: &mut Target) -> Outcome {
    let pattern = |editor: &mut Editor, op: Op| expand(editor, op).map(|value| editor.replace(op, value)).is_some();
    target.for_each_body(&|around, body| _ = spirula_rewrite::greedily(around, body, Config::PATTERNS, &pattern))
}

fn expand(editor: &mut Editor, op: Op) -> Option<Value> {
    let (kind, result) = (editor.body.kind(op), editor.body.result_type(op)?);
    if matches!(kind, op::IsNan | op::IsInf) {
        return Some(editor.build_splat(op, 0, result));
    }
    let &[x, y] = editor.body.operands(op) else { return None };
    let ty = editor.body.type_of(x);
    let halves = match kind {
        _ if lanes::width(editor.context, ty) != 32 => return None,
        op::UMulExtended | op::SMulExtended => multiply(editor, op, [x, y], ty, kind == op::SMulExtended),
        op::IAddCarry => {
            let [one, zero] = [1, 0].map(|bits| editor.build_splat(op, bits, ty));
            let sum = editor.build(op, op::IAdd, &[x, y], ty);
            let wrapped = editor.build(op, op::ULessThan, &[sum, x], Derivation::Boolean.apply(editor.context, ty)?);
            [sum, editor.build(op, op::Select, &[wrapped, one, zero], ty)]
        }
        _ => return None,
    };
    Some(editor.build(op, op::CompositeConstruct, &halves, result))
}

/// Long multiplication in four digits of 16 bits, so that no product overflows.
fn multiply(editor: &mut Editor, op: Op, factors: [Value; 2], ty: Type, is_signed: bool) -> [Value; 2] {
    let [mask, sixteen, zero] = [0xFFFF, 16, 0].map(|bits| editor.build_splat(op, bits, ty));
    let mut apply = |kind, x, y| if kind == op::IAdd && x == zero { y } else { editor.build(op, kind, &[x, y], ty) };
    let [left, right] = factors.map(|factor| {
        let (low, high) = (apply(op::BitwiseAnd, factor, mask), apply(op::ShiftRightLogical, factor, sixteen));
        let sign = is_signed.then(|| apply(op::ShiftRightArithmetic, factor, sixteen));
        let extension = sign.map(|sign| apply(op::ShiftRightLogical, sign, sixteen));
        [Some(low), Some(high), extension, extension]
    });
    let mut digits = [zero; 4];
    for (row, x) in left.into_iter().flatten().enumerate() {
        for (place, y) in (row..4).zip(right.into_iter().flatten()) {
            let product = apply(op::IMul, x, y);
            let total = apply(op::IAdd, digits[place], product);
            digits[place] = apply(op::BitwiseAnd, total, mask);
            if let Some(next) = digits.get_mut(place + 1) {
                let carry = apply(op::ShiftRightLogical, total, sixteen);
                *next = apply(op::IAdd, *next, carry);
            }
        }
    }
    [0, 2].map(|low| {
        let shifted = apply(op::ShiftLeftLogical, digits[low + 1], sixteen);
        apply(op::BitwiseOr, digits[low], shifted)
    })
}
