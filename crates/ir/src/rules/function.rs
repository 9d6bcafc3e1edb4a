//! The rules that the functions, calls and returns of all dialects share.

use super::surroundings::Surroundings;
use super::violation::{Checked, broken, fail, require, require_types};
use crate::{Attr, Dialect, OpKind, OpView, Type, names, symbols};

/// The inputs and results of a function whose signature, and attributes for each, are well formed.
pub fn signature<'a>(function: &OpView<'a>) -> Checked<(&'a [Type], &'a [Type])> {
    let ty = function.attr(names::FUNCTION_TYPE).and_then(Attr::as_type).unwrap_or(Type::NONE);
    let wrong = || broken("function_type", "must be a function type, not {}", &[ty]);
    let (inputs, results) = function.context.signature(ty).ok_or_else(wrong)?;
    check_attribute_counts(function, inputs, results).map(|()| (inputs, results))
}

/// Checks that a function with attributes for its inputs or its results has them for each.
pub fn check_attribute_counts(function: &OpView<'_>, inputs: &[Type], results: &[Type]) -> Checked {
    for (name, types) in [(names::ARG_ATTRS, inputs), (names::RES_ATTRS, results)] {
        let fits = function.attr(name).is_none() || function.items(name).len() == types.len();
        require(fits, "there must be one dictionary of attributes for each argument or result", &[])?;
    }
    Ok(())
}

/// Has each attribute of an argument or a result checked by the dialect that its name starts with.
pub fn check_signature_attributes(function: &OpView<'_>) -> Checked {
    let (context, (inputs, results)) = (function.context, signature(function)?);
    for (list, types) in [(names::ARG_ATTRS, inputs), (names::RES_ATTRS, results)] {
        for (&dictionary, &ty) in function.items(list).iter().zip(types) {
            for &entry in context.entries(dictionary).unwrap_or_default() {
                let name = context.bytes(entry.name);
                if let Some((dialect, _)) = Dialect::split(name) {
                    dialect.check_signature_attribute(function, entry, ty, list == names::RES_ATTRS)?;
                } else if !name.contains(&b'.') {
                    return fail(format!("the attribute '{}' needs the prefix of a dialect", context.text(entry.name)));
                }
            }
        }
    }
    Ok(())
}

/// Checks the attributes of a function's signature, and that its body takes exactly its inputs.
pub fn check_header(function: &OpView<'_>) -> Checked {
    check_signature_attributes(function)?;
    let Some((body, entry)) = function.body.nested(function.id).and_then(|body| Some((body, body.entry()?))) else {
        return Ok(());
    };
    let arguments = body.arguments(entry).iter().map(|&argument| body.type_of(argument));
    require_types(("entry block argument", arguments), ("the signature", signature(function)?.0.iter().copied()))
}

/// Checks a call against the function of this kind that it names.
pub fn check_call(call: &OpView<'_>, around: &Surroundings<'_>, callee: OpKind) -> Checked {
    let callee = around.resolve(call.attr(names::CALLEE), "a function", |kind| kind == callee)?;
    let Some((inputs, results)) = symbols::signature(call.context, callee.body, callee.id) else { return Ok(()) };
    require_types(("argument", call.operand_types()), ("the callee", inputs.iter().copied()))?;
    require_types(("result", call.result_types()), ("the callee", results.iter().copied()))
}

/// Checks that an op's operands are the results of the function around it.
#[inline]
pub fn check_return(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    let results = around.scope.function.map_or(&[][..], |(_, results)| results);
    require_types(("operand", op.operand_types()), ("the signature", results.iter().copied()))
}
