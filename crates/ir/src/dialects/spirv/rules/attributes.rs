//! The attributes whose names start with `spirv.`, on ops, arguments and results.

use crate::rules::{Checked, fail};
use crate::{Attr, NamedAttr, OpView, Record, Type, TypeClass, decorations, names, op};
use spirula_grammar::EnumKind;

pub fn check_on_op(op: &OpView<'_>, NamedAttr { name, value }: NamedAttr) -> Checked {
    let record = match name {
        names::SPIRV_ENTRY_POINT_ABI => Record::EntryPointAbi,
        names::SPIRV_TARGET_ENV => Record::TargetEnv,
        names::SPIRV_LOOP_CONTROL => return check_control(value, EnumKind::LoopControl),
        names::SPIRV_SELECTION_CONTROL => return check_control(value, EnumKind::SelectionControl),
        _ => return fail(format!("an op cannot have the attribute '{}'", op.context.text(name))),
    };
    match op.context.fields(value, record) {
        Some(_) => Ok(()),
        None => fail(format!("'spirv.{0}' must be a #spirv.{0} attribute", record.def().mnemonic)),
    }
}

fn check_control(value: Attr, kind: EnumKind) -> Checked {
    match value.as_enum(kind) {
        Some(_) => Ok(()),
        None => fail(format!("'spirv.{0}' must be a #spirv.{0} attribute", kind.info().mnemonic)),
    }
}

/// Checks an attribute of an argument or a result of this type.
pub fn check_in_signature(function: &OpView<'_>, entry: NamedAttr, ty: Type, is_result: bool) -> Checked {
    let context = function.context;
    let all = |test: fn(&Attr) -> bool| {
        let items = context.items(entry.value).unwrap_or(std::slice::from_ref(&entry.value));
        !items.is_empty() && items.iter().all(test)
    };
    let problem = match entry.name {
        names::SPIRV_FUNC_PARAM_ATTR if all(|item| item.as_enum(EnumKind::FunctionParameterAttribute).is_some()) => {
            return Ok(());
        }
        names::SPIRV_FUNC_PARAM_ATTR => "must be one #spirv.function_parameter_attribute or more",
        _ if is_result && function.kind != op::GraphARM => "is not allowed on a result, except a graph's",
        names::SPIRV_INTERFACE_VAR_ABI => match context.fields(entry.value, Record::InterfaceVarAbi) {
            Some([_, _, Some(_)]) if context.bit_width(ty).is_none() => "may give a storage class to a scalar only",
            Some(_) => return Ok(()),
            None => "must be a #spirv.interface_var_abi attribute",
        },
        names::SPIRV_ALIGNMENT if !all(|item| item.as_i32().is_some()) => "must be an i32",
        names::SPIRV_ALIGNMENT if !function.has_any(ty, TypeClass::POINTER | TypeClass::GRAMMAR) => "is for a pointer",
        names::SPIRV_DECORATION => match entry.value.as_enum(EnumKind::Decoration) {
            Some(_) => return Ok(()),
            None => "must be a #spirv.decoration attribute",
        },
        name if decorations::named(context, name).is_some() => return Ok(()),
        _ => "is not known",
    };
    fail(format!("the attribute '{}' {problem}", context.text(entry.name)))
}
