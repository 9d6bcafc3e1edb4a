//! Arithmetic, matrices, conversions and the GLSL functions.

use crate::rules::{Checked, broken, require, require_type};
use crate::{OpKind, OpView, Type, TypeClass, TypeKind, names, op};
use spirula_grammar::storage_class::{CrossWorkgroup, Function, Generic, PhysicalStorageBuffer, Workgroup};

#[inline]
pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let &OpView { context, result, .. } = subject;
    match kind {
        op::Dot => require_type("result", result, context.scalar_of(subject.operand_type(0))),
        op::VectorTimesScalar | op::MatrixTimesScalar => {
            require_type("result", result, subject.operand_type(0))?;
            require_type("scalar", subject.operand_type(1), context.scalar_of(result))
        }
        op::MatrixTimesMatrix | op::MatrixTimesVector | op::VectorTimesMatrix => check_product(subject, kind),
        op::IAddCarry | op::ISubBorrow | op::SMulExtended | op::UMulExtended => {
            let [first, second] = pair(subject)?;
            [second, subject.operand_type(0), subject.operand_type(1)].into_iter().try_for_each(|other| {
                require(
                    other == first,
                    "the operands and both members must have one type, not {} and {}",
                    &[first, other],
                )
            })
        }
        op::SDot | op::UDot | op::SUDot | op::SDotAccSat | op::UDotAccSat | op::SUDotAccSat => check_dot(subject),
        op::Select => {
            let condition = subject.operand_type(0);
            let fits = condition == Type::I1 || subject.components(condition) == subject.components(result);
            require(fits, "a condition of {} cannot choose between values of {}", &[condition, result])
        }
        op::FConvert => {
            let from = subject.operand_type(0);
            require(context.scalar_of(from) != context.scalar_of(result), "{} is already that format", &[from])
        }
        op::SConvert | op::UConvert => {
            let from = subject.operand_type(0);
            require(subject.width(from) != subject.width(result), "{} and {} must differ in width", &[from, result])
        }
        op::Bitcast => check_bitcast(subject),
        op::ConvertPtrToU => {
            require(!subject.has_any(result, TypeClass::SIGNED), "the result must be unsigned, not {}", &[result])
        }
        op::ConvertUToPtr => {
            let from = subject.operand_type(0);
            require(!subject.has_any(from, TypeClass::SIGNED), "the address must be unsigned, not {}", &[from])
        }
        op::PtrCastToGeneric => check_generic_cast(subject, result, subject.operand_type(0)),
        op::GenericCastToPtr | op::GenericCastToPtrExplicit => {
            check_generic_cast(subject, subject.operand_type(0), result)
        }
        op::GLLdexp => check_exponent(subject, subject.operand_type(1)),
        op::GLFrexpStruct => {
            let [fraction, exponent] = pair(subject)?;
            require(fraction == subject.operand_type(0), "the first member must be {}", &[subject.operand_type(0)])?;
            let allowed = TypeClass::SCALAR_OR_VECTOR | TypeClass::I32 | TypeClass::SIGNED;
            require(
                allowed.contains(context.class_of(exponent)),
                "an exponent has 32-bit integers, not {}",
                &[exponent],
            )?;
            check_exponent(subject, exponent)
        }
        _ => Ok(()),
    }
}

/// The members of a result that must have two.
fn pair(subject: &OpView<'_>) -> Checked<[Type; 2]> {
    match subject.context.struct_body(subject.result).map(|body| &*body.members) {
        Some([first, second]) => Ok([first.ty, second.ty]),
        _ => Err(broken("result", "must be a struct of two members, not {}", &[subject.result])),
    }
}

pub fn check_exponent(subject: &OpView<'_>, exponent: Type) -> Checked {
    let fits = subject.components(exponent) == subject.components(subject.operand_type(0));
    require(fits, "{} needs an exponent for each component, not {}", &[subject.operand_type(0), exponent])
}

fn check_product(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let (left, right, result) = (subject.operand_type(0), subject.operand_type(1), subject.result);
    let rows_and_columns = |ty: Type| match subject.context[ty] {
        TypeKind::Matrix { column, count } => (subject.components(column), count),
        _ if kind == op::VectorTimesMatrix => (1, subject.components(ty)),
        _ => (subject.components(ty), 1),
    };
    let [a, b, product] = [left, right, result].map(rows_and_columns);
    let [x, y, z] = [left, right, result].map(|ty| subject.context.scalar_of(ty));
    require(a.1 == b.0 && x == y, "{} cannot be multiplied by {}", &[left, right])?;
    require(product == (a.0, b.1) && x == z, "the product is not a {}", &[result])
}

fn check_dot(subject: &OpView<'_>) -> Checked {
    let (factor, is_packed) = (subject.operand_type(0), subject.attr(names::FORMAT).is_some());
    if subject.has_any(factor, TypeClass::SCALAR) {
        require(is_packed, "scalar operands need a packed vector format", &[])?;
        require(subject.width(factor) == 32, "packed operands must have 32 bits, unlike {}", &[factor])?;
    } else {
        require(!is_packed, "vector operands take no packed vector format", &[])?;
    }
    let fits = subject.width(factor) * subject.components(factor) <= subject.width(subject.result);
    require(fits, "{} is too narrow for the product of {}", &[subject.result, factor])
}

fn check_bitcast(subject: &OpView<'_>) -> Checked {
    let (from, to) = (subject.operand_type(0), subject.result);
    require(from != to, "{} is cast to itself", &[from])?;
    let bits = |ty: Type| subject.width(ty) * subject.components(ty);
    let is_address = |ty: Type| subject.has_any(ty, TypeClass::UNSIGNED) && bits(ty) == 64;
    let fits = match (subject.context.pointee(from), subject.context.pointee(to)) {
        (Some(_), Some(_)) => true,
        (Some((_, storage)), None) => storage == PhysicalStorageBuffer && is_address(to),
        (None, Some((_, storage))) => storage == PhysicalStorageBuffer && is_address(from),
        (None, None) => bits(from) == bits(to),
    };
    require(fits, "the bits of {} do not make a {}", &[from, to])
}

fn check_generic_cast(subject: &OpView<'_>, generic: Type, specific: Type) -> Checked {
    let (wide, narrow) = (subject.context.pointee(generic), subject.context.pointee(specific));
    require(wide.unzip().1 == Some(Generic), "{} must be in Generic storage", &[generic])?;
    let is_castable = matches!(narrow, Some((_, storage)) if [Workgroup, CrossWorkgroup, Function].contains(&storage));
    require(is_castable, "{} must be in Workgroup, CrossWorkgroup or Function storage", &[specific])?;
    require(wide.unzip().0 == narrow.unzip().0, "{} and {} must point at the same type", &[generic, specific])
}
