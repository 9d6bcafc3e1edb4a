//! The attributes whose names start with `spirv.`, on ops, arguments and results.

use crate::rules::{Checked, fail};
use crate::{NamedAttr, OpView, Record, Type, decorations, names, op};
use spirula_grammar::EnumKind;

pub fn check_on_op(op: &OpView<'_>, NamedAttr { name, value }: NamedAttr) -> Checked {
    let record = match name {
        names::SPIRV_ENTRY_POINT_ABI => Record::EntryPointAbi,
        names::SPIRV_TARGET_ENV => Record::TargetEnv,
        _ => return fail(format!("an op cannot have the attribute '{}'", op.context.text(name))),
    };
    match op.context.fields(value, record) {
        Some(_) => Ok(()),
        None => fail(format!("'spirv.{0}' must be a #spirv.{0} attribute", record.def().mnemonic)),
    }
}

/// Checks an attribute of an argument or a result of this type.
pub fn check_in_signature(function: &OpView<'_>, entry: NamedAttr, ty: Type, is_result: bool) -> Checked {
    let context = function.context;
    let problem = match entry.name {
        _ if is_result && function.kind != op::GraphARM => "is not allowed on a result, except a graph's",
        names::SPIRV_INTERFACE_VAR_ABI => match context.fields(entry.value, Record::InterfaceVarAbi) {
            Some([_, _, Some(_)]) if context.bit_width(ty).is_none() => "may give a storage class to a scalar only",
            Some(_) => return Ok(()),
            None => "must be a #spirv.interface_var_abi attribute",
        },
        names::SPIRV_DECORATION => match entry.value.as_enum(EnumKind::Decoration) {
            Some(_) => return Ok(()),
            None => "must be a #spirv.decoration attribute",
        },
        name if decorations::named(context, name).is_some() => return Ok(()),
        _ => "is not known",
    };
    fail(format!("the attribute '{}' {problem}", context.text(entry.name)))
}
