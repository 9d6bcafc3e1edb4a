//! Building and taking apart composites, and cooperative matrices.

use crate::rules::{Checked, broken, require, require_type};
use crate::{OpKind, OpView, Type, TypeClass, TypeKind, names, op};
use spirula_grammar::cooperative_matrix_use::{MatrixA, MatrixAcc, MatrixB};

#[inline]
pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let &OpView { context, result, .. } = subject;
    match kind {
        op::CompositeConstruct => check_construct(subject),
        op::CompositeExtract => require_type("result", result, indexed(subject, subject.operand_type(0))?),
        op::CompositeInsert => {
            require_type("object", subject.operand_type(0), indexed(subject, subject.operand_type(1))?)?;
            require_type("result", result, subject.operand_type(1))
        }
        op::VectorShuffle => check_shuffle(subject),
        op::Transpose => {
            let form = |ty: Type| (context.element_count(ty), context.element_type(ty, 0), context.scalar_of(ty));
            let ((columns, column, scalar), (rows, row, other)) = (form(subject.operand_type(0)), form(result));
            let length = |vector: Option<Type>| context.element_count(vector?);
            let fits = columns == length(row) && rows == length(column) && scalar == other;
            require(fits, "the transpose of {} is not a {}", &[subject.operand_type(0), result])
        }
        op::KHRCooperativeMatrixLength => {
            let ty = subject.attr(names::COOPERATIVE_MATRIX_TYPE).and_then(|ty| ty.as_type()).unwrap_or(Type::NONE);
            require(subject.has_any(ty, TypeClass::COOPERATIVE), "{} is not a cooperative matrix", &[ty])
        }
        op::KHRCooperativeMatrixMulAdd => check_multiply_add(subject),
        _ => Ok(()),
    }
}

/// The type that the op's `indices` lead to.
fn indexed(subject: &OpView<'_>, mut ty: Type) -> Checked<Type> {
    let indices = subject.items(names::INDICES);
    require(!indices.is_empty(), "there must be an index", &[])?;
    for index in indices.iter().filter_map(|index| index.as_u32()) {
        let is_inside = subject.context.element_count(ty).is_none_or(|count| u64::from(index) < count);
        let element = subject.context.element_type(ty, index as usize).filter(|_| is_inside);
        ty = element.ok_or_else(|| broken("", format!("{{}} has no element {}", index as i32), &[ty]))?;
    }
    Ok(ty)
}

fn check_construct(subject: &OpView<'_>) -> Checked {
    let &OpView { context, result, operands, .. } = subject;
    let mut types = operands.iter().map(|&operand| subject.body.type_of(operand));
    let count = match context[result] {
        TypeKind::Vector { element, count } => {
            let mut given = 0u64;
            for ty in types {
                let fits =
                    ty == element || matches!(context[ty], TypeKind::Vector { element: own, .. } if own == element);
                require(fits, "{} cannot be a part of {}", &[ty, result])?;
                given += u64::from(subject.components(ty));
            }
            return require(given == count.into(), "the constituents do not add up to {}", &[result]);
        }
        TypeKind::CooperativeMatrix { .. } => Some(1),
        _ => context.element_count(result),
    };
    require(count == Some(operands.len() as u64), "the number of constituents does not suit {}", &[result])?;
    (0..).zip(&mut types).try_for_each(|(index, ty)| {
        require_type("constituents", ty, context.element_type(result, index).unwrap_or(Type::NONE))
    })
}

fn check_shuffle(subject: &OpView<'_>) -> Checked {
    let (x, y, result) = (subject.operand_type(0), subject.operand_type(1), subject.result);
    for ty in [x, y] {
        let fits = subject.context.scalar_of(ty) == subject.context.scalar_of(result);
        require(fits, "{} and {} must have the same component type", &[ty, result])?;
    }
    let components = subject.items(names::COMPONENTS);
    require(components.len() == subject.components(result) as usize, "{} needs an index per component", &[result])?;
    let total = subject.components(x) + subject.components(y);
    let are_inside =
        components.iter().filter_map(|index| index.as_u32()).all(|index| index < total || index == u32::MAX);
    require(are_inside, "an index is past the components of {} and {}", &[x, y])
}

fn check_multiply_add(subject: &OpView<'_>) -> Checked {
    let types = [0, 1, 2].map(|index| subject.operand_type(index));
    let [a, b, c] = types.map(|ty| match subject.context[ty] {
        TypeKind::CooperativeMatrix { rows, columns, scope, usage, .. } => (rows, columns, scope, usage),
        _ => Default::default(),
    });
    let roles = (a.3, b.3, c.3) == (MatrixA, MatrixB, MatrixAcc);
    require(roles, "the operands must be a MatrixA, a MatrixB and a MatrixAcc, in that order", &[])?;
    require(a.2 == b.2 && b.2 == c.2, "the matrices must have one scope", &[])?;
    require(a.1 == b.0, "{} cannot be multiplied by {}", &types)?;
    require((a.0, b.1) == (c.0, c.1), "the product does not have the size of {}", &[types[2]])?;
    let has_flags = subject.attr(names::MATRIX_OPERANDS).is_some();
    let are_integers = types.iter().all(|&ty| subject.has_any(ty, TypeClass::UNSIGNED));
    require(!has_flags || are_integers, "only integer matrices take matrix operands", &[])
}
