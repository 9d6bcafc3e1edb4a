//! Functions, graphs, globals and specialization constants.

use crate::rules::{Checked, function, require};
use crate::{Attr, AttrKind, OpKind, OpView, Record, Type, TypeClass, names, op};
use spirula_grammar::{Instruction, storage_class};

pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let context = subject.context;
    let declared = subject.attr(names::TYPE).and_then(Attr::as_type).unwrap_or(Type::NONE);
    match kind {
        op::Func | op::GraphARM => check_signature(subject, kind),
        op::GlobalVariable => {
            let is_pointer = subject.has_any(declared, TypeClass::POINTER | TypeClass::GRAMMAR);
            require(is_pointer, "the type must be a pointer, not {}", &[declared])?;
            let storage = context.pointee(declared).unzip().1;
            let is_global = ![Some(storage_class::Generic), Some(storage_class::Function)].contains(&storage);
            require(is_global, "a global variable cannot be in Function or Generic storage", &[])?;
            match (subject.attr(names::INITIAL_VALUE), context.pointee(declared)) {
                (Some(value), Some((pointee, _))) => super::constant::check_constant(context, value, pointee),
                _ => Ok(()),
            }
        }
        op::SpecConstant => {
            let id = subject.attr(names::SPEC_ID).and_then(|id| context.int_value(id));
            require(id.is_none_or(|id| id >= 0), "the specialization id must be zero or more", &[])?;
            let is_scalar = match subject.attr(names::DEFAULT_VALUE).map(|value| context.attr(value)) {
                Some(AttrKind::Int { ty, .. } | AttrKind::Float { ty, .. }) => !subject.has_any(ty, TypeClass::FOREIGN),
                other => matches!(other, Some(AttrKind::Record(Record::Constant, _))),
            };
            require(is_scalar, "the default must be a boolean, an integer or a float of a SPIR-V type", &[])
        }
        op::SpecConstantComposite | op::EXTSpecConstantCompositeReplicate => {
            let is_composite = TypeClass::COMPOSITE.contains(context.class_of(declared))
                && !subject.has_any(declared, TypeClass::SCALAR);
            require(is_composite, "{} is not a composite", &[declared])?;
            let count = subject.items(names::CONSTITUENTS).len() as u64;
            let fits = kind != op::SpecConstantComposite || context.element_count(declared) == Some(count);
            require(fits, "the number of constituents does not suit {}", &[declared])
        }
        op::SpecConstantOp => {
            let opcode = subject.attr(names::OPCODE).and_then(Attr::as_string);
            let is_known = opcode.is_some_and(|name| Instruction::core_named(context.bytes(name)).is_some());
            require(is_known, "'opcode' does not name an instruction", &[])
        }
        op::EntryPoint | op::GraphEntryPointARM => require(
            subject.attr(names::NAME).is_none_or(|name| name.as_string().is_some()),
            "'name' must be a string",
            &[],
        ),
        _ => Ok(()),
    }
}

fn check_signature(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let context = subject.context;
    let (inputs, results) = function::signature(subject)?;
    require(kind != op::Func || results.len() <= 1, "a function has one result at most", &[])?;
    if kind != op::GraphARM {
        return Ok(());
    }
    require(!results.is_empty(), "a graph must have a result", &[])?;
    inputs.iter().chain(results).try_for_each(|&ty| {
        let element = context.element_type(ty, 0).filter(|_| subject.has_any(ty, TypeClass::ARRAY)).unwrap_or(ty);
        let is_tensor = subject.has_any(element, TypeClass::TENSOR | TypeClass::GRAMMAR);
        require(is_tensor, "a graph takes and gives tensors, not {}", &[ty])
    })
}
