//! Stack variables, addresses, loads, stores and atomics.

use crate::llvm::attributes::{AtomicOperation, Ordering};
use crate::llvm::names::{BIN_OP, ELEM_TYPE, FAILURE_ORDERING, ORDERING, SUCCESS_ORDERING, SYNCSCOPE};
use crate::llvm::operands::{Index, indices};
use crate::llvm::ops::op;
use crate::llvm::types::Form;
use crate::rules::{Checked, broken, fail, require};
use crate::{Attr, OpView, Str, Type, names};

pub(super) fn check_alignment(op: &OpView<'_>) -> Checked {
    let bytes = op.attr(names::ALIGNMENT).and_then(|bytes| op.context.int_bits(bytes)).unwrap_or(1);
    require(bytes.is_power_of_two() && bytes <= 1 << 32, "the alignment must be a power of two, up to 2^32", &[])
}

fn element_type(op: &OpView<'_>) -> Checked<Type> {
    let ty = op.attr(ELEM_TYPE).and_then(Attr::as_type).unwrap_or(Type::NONE);
    require(Form::of(op.context, ty).is_value(), "LLVM's memory cannot hold {}", &[ty]).map(|()| ty)
}

pub(super) fn check_alloca(op: &OpView<'_>) -> Checked {
    element_type(op).and_then(|_| check_alignment(op))
}

pub(super) fn check_address(op: &OpView<'_>) -> Checked {
    let (context, base, mut ty) = (op.context, op.operand_type(0), element_type(op)?);
    let spaces = [base, op.result].map(|ty| Form::of_scalar(context, ty));
    let is_alike = spaces[0] == spaces[1] || spaces.contains(&Form::Unknown);
    require(is_alike, "{} and {} must have the same address space", &[base, op.result])?;
    let Some(indices) = indices(op) else { return fail("it needs one operand for each index that is not constant") };
    // The first index steps over whole elements, and the others into them.
    for (position, index) in indices.into_iter().enumerate().skip(1) {
        let wrong = |problem: &str| broken("", format!("index {position} {problem} {{}}"), &[ty]);
        ty = match (Form::of(context, ty), index) {
            (Form::Unknown, _) => break,
            (Form::Array(element, _) | Form::Vector(element, _), _) => element,
            (form @ Form::Struct { .. }, Index::Constant(member)) => {
                form.element(member as u64).ok_or_else(|| wrong("is no member of"))?
            }
            (Form::Struct { .. }, _) => return Err(wrong("must be a constant, to pick a member of")),
            _ => return Err(wrong("cannot lead into")),
        };
    }
    Ok(())
}

fn check_ordering(op: &OpView<'_>, name: Str, wrong: &[Ordering]) -> Checked {
    match Ordering::of(op.attr(name)).filter(|ordering| wrong.contains(ordering)) {
        Some(ordering) => fail(format!("its '{}' cannot be {}", op.context.text(name), ordering.keyword())),
        None => Ok(()),
    }
}

/// Requires that hardware can access a type in one piece.
fn check_atomic_type(op: &OpView<'_>, ty: Type) -> Checked {
    let is_whole = match Form::of_scalar(op.context, ty) {
        Form::Int(bits) | Form::Float(bits) => {
            bits >= 8 && bits.is_power_of_two() && op.components(ty).is_power_of_two()
        }
        form => matches!(form, Form::Pointer(_) | Form::Unknown),
    };
    require(is_whole, "{} cannot be accessed atomically", &[ty])
}

pub(super) fn check_access(op: &OpView<'_>) -> Checked {
    check_alignment(op)?;
    if op.attr(ORDERING).is_none() {
        return require(op.attr(SYNCSCOPE).is_none(), "only an atomic access has a 'syncscope'", &[]);
    }
    let (ty, wrong) =
        if op.kind == op::Load { (op.result, Ordering::Release) } else { (op.operand_type(0), Ordering::Acquire) };
    check_ordering(op, ORDERING, &[wrong, Ordering::AcquireRelease])?;
    require(op.attr(names::ALIGNMENT).is_some(), "an atomic access needs an alignment", &[])?;
    check_atomic_type(op, ty)
}

const TOO_WEAK: [Ordering; 2] = [Ordering::NotAtomic, Ordering::Unordered];

pub(super) fn check_update(op: &OpView<'_>) -> Checked {
    use AtomicOperation::{Exchange, FAdd, FMax, FMaximum, FMin, FMinimum, FSub};
    let suits = match (AtomicOperation::of(op.attr(BIN_OP)), Form::of_scalar(op.context, op.result)) {
        (_, Form::Unknown) | (Some(Exchange), _) => true,
        (Some(FAdd | FSub | FMax | FMin | FMaximum | FMinimum), form) => matches!(form, Form::Float(_)),
        _ => matches!(Form::of(op.context, op.result), Form::Int(_)),
    };
    require(suits, "the operation does not work on {}", &[op.result])?;
    check_alignment(op)?;
    check_ordering(op, ORDERING, &TOO_WEAK)?;
    check_atomic_type(op, op.result)
}

pub(super) fn check_exchange(op: &OpView<'_>) -> Checked {
    check_alignment(op)?;
    check_ordering(op, SUCCESS_ORDERING, &TOO_WEAK)?;
    check_ordering(op, FAILURE_ORDERING, &TOO_WEAK)?;
    check_ordering(op, FAILURE_ORDERING, &[Ordering::Release, Ordering::AcquireRelease])?;
    check_atomic_type(op, op.operand_type(2))
}
