//! Branches.

use crate::rules::{Checked, require, require_type};
use crate::{Attr, OpKind, OpView, TypeClass, ValueDef, names, op};

pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let context = subject.context;
    match kind {
        op::BranchConditional if subject.attr(names::BRANCH_WEIGHTS).is_some() => {
            let weights = subject.items(names::BRANCH_WEIGHTS);
            require(weights.len() == 2, "there must be a weight for each of the two targets", &[])?;
            require(weights != [Attr::i32(0); 2], "one of the weights must be above zero", &[])
        }
        op::Switch => {
            let literals = subject.attr(names::LITERALS).and_then(|literals| context.type_of_attr(literals));
            if let Some(literals) = literals.filter(|_| !subject.has_any(subject.operand_type(0), TypeClass::GRAMMAR)) {
                require_type("literals", context.scalar_of(literals), subject.operand_type(0))?;
            }
            let cases = literals.and_then(|literals| context.element_count(literals)).unwrap_or(0);
            let targets = subject.body.successors(subject.id).len() as u64;
            require(
                targets.checked_sub(1) == Some(cases),
                "there must be a default, and a target for each literal",
                &[],
            )
        }
        op::Decorate => {
            let is_argument = !matches!(subject.body.value_def(subject.operands[0]), ValueDef::Result(_));
            require(is_argument, "the operand must be a block argument", &[])
        }
        _ => Ok(()),
    }
}
