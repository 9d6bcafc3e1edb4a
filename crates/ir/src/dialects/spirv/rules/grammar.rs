//! Grammar ops: that they make an instruction, and the few type rules that no extension of SPIR-V relaxes.

use crate::define::{Derivation, Role, Shape};
use crate::rules::{Checked, broken, require};
use crate::{OpKind, OpView, Type, TypeClass, names, op, operands};
use spirula_grammar::{Class, InstructionSet};

pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let Some(instruction) = kind.def().instruction else { return Ok(()) };
    operands::walk(subject.context, subject.body, subject.id, |_| {}).map_err(|why| broken("", why, &[]))?;
    let (name, ty) = (subject.attr(names::SYM_NAME), subject.attr(names::RESULT_TYPE));
    let has_result = subject.body.result(subject.id).is_some();
    require(name.is_none_or(|name| name.as_string().is_some()), "'sym_name' must be a string", &[])?;
    require(ty.is_none_or(|ty| ty.as_type().is_some()), "'result_type' must be a type", &[])?;
    require(instruction.has_result || !has_result && name.is_none(), "the instruction has no result", &[])?;
    let is_computation = instruction.set == Some(InstructionSet::GL)
        || instruction.set.is_none()
            && matches!(
                instruction.class,
                Class::Arithmetic | Class::Bit | Class::RelationalAndLogical | Class::Conversion
            );
    // Cooperative matrices and vectors of integers are scaled by these two as well.
    let scales = matches!(kind.twin(), op::MatrixTimesScalar | op::VectorTimesScalar);
    let twin = Some(kind.twin()).filter(|&twin| twin != kind && !scales).map(|twin| twin.def().shape);
    if let Some(shape) = twin.or(kind.def().mlir24.map(|form| form.shape)).filter(|_| is_computation && name.is_none())
    {
        require(has_result, "the instruction needs a result", &[])?;
        check_against_twin(subject, shape)?;
    }
    Ok(())
}

/// Signs and widths aside, scalars and vectors must be what MLIR's op takes.
fn check_against_twin(subject: &OpView<'_>, twin: &'static Shape) -> Checked {
    let args = twin.args();
    let wanted = args.iter().filter(|arg| matches!(arg.role, Role::Operand(_))).count();
    if wanted != subject.operands.len() {
        return Ok(());
    }
    let type_at = |index: usize| if index < wanted { subject.operand_type(index) } else { subject.result };
    let is_plain = |ty: Type| subject.has_any(ty, TypeClass::SCALAR | TypeClass::VECTOR);
    let floats = TypeClass::FLOAT | TypeClass::BF16 | TypeClass::F8;
    for (index, arg) in args.iter().enumerate() {
        let (Role::Operand(allowed) | Role::Result(allowed)) = arg.role else { continue };
        let ty = type_at(index);
        let is_barred = |family: &TypeClass| subject.has_any(ty, *family) && !allowed.intersects(*family);
        if is_plain(ty) && [TypeClass::BOOL, TypeClass::UNSIGNED, floats].iter().any(is_barred) {
            return Err(broken(arg.name.text(), format!("must be {allowed}, not {{}}"), &[ty]));
        }
        if let Some((Derivation::Same | Derivation::Boolean, source)) = arg.derived {
            let other = type_at(source);
            let fits = !is_plain(ty) || !is_plain(other) || subject.components(ty) == subject.components(other);
            require(fits, "{} and {} must have the same number of components", &[ty, other])?;
        }
    }
    Ok(())
}
