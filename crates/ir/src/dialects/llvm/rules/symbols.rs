//! Globals and functions, and the ops that refer to them.

use super::constants;
use crate::define::Enumeration;
use crate::llvm::attributes::Linkage;
use crate::llvm::names::{ADDR_SPACE, CCONV, GLOBAL_NAME, GLOBAL_TYPE, LINKAGE, OP_BUNDLE_SIZES, VAR_CALLEE_TYPE};
use crate::llvm::ops::op;
use crate::llvm::types::{Form, Signature};
use crate::rules::{Checked, Surroundings, broken, require, require_types};
use crate::{Attr, Body, OpKind, OpView, Str, Traits, Type, builtin, names};

fn type_in(op: &OpView<'_>, name: Str) -> Type {
    op.attr(name).and_then(Attr::as_type).unwrap_or(Type::NONE)
}

pub(super) fn check_global(global: &OpView<'_>) -> Checked {
    let (context, ty, value) = (global.context, type_in(global, GLOBAL_TYPE), global.attr(names::VALUE));
    require(Form::of(context, ty).is_value(), "LLVM's memory cannot hold {}", &[ty])?;
    value.map_or(Ok(()), |value| constants::check(context, value, ty))?;
    let Some((body, block)) = global.body.nested(global.id).and_then(|body| Some((body, body.entry()?))) else {
        return Ok(());
    };
    require(value.is_none(), "it cannot have both a value and a region that computes one", &[])?;
    let is_plain = body.blocks(Body::ROOT).len() == 1 && body.arguments(block).is_empty();
    require(is_plain, "its initializer must be one block, without arguments", &[])?;
    let has_effect = |kind: OpKind| !kind.is(Traits::PURE) && kind != builtin::Unregistered;
    if let Some(culprit) = body.ops(block).find(|&inner| has_effect(body.kind(inner))) {
        let violation = broken("", "it has an effect, and so cannot be a part of a global's initializer", &[]);
        return Err(violation.blaming(&OpView::new(context, body, culprit)));
    }
    let last = body.last_op(block).filter(|&last| body.kind(last) == op::Return);
    let returned = last.map_or(&[][..], |last| body.operands(last)).iter().map(|&value| body.type_of(value));
    require_types(("initializer's result", returned), ("the global", [ty].into_iter()))
}

pub(super) fn check_function(function: &OpView<'_>) -> Checked {
    let (context, ty) = (function.context, type_in(function, names::FUNCTION_TYPE));
    let entry = function.body.nested(function.id).and_then(|body| Some((body, body.entry()?)));
    let is_linkable = match Linkage::of(function.attr(LINKAGE)) {
        Some(Linkage::Common | Linkage::Appending) => false,
        Some(Linkage::ExternWeak) => entry.is_none(),
        Some(Linkage::External) | None => true,
        _ => entry.is_some(),
    };
    let what = if entry.is_some() {
        "a definition cannot have this linkage"
    } else {
        "a declaration cannot have this linkage"
    };
    require(is_linkable, what, &[])?;
    let Signature { inputs, results, .. } = match Form::of(context, ty) {
        Form::Function(signature) => signature,
        Form::Unknown => return Ok(()),
        _ => return Err(broken("function_type", "must be an !llvm.func, not {}", &[ty])),
    };
    for &part in inputs.iter().chain(results) {
        require(Form::of(context, part).is_value(), "an LLVM function cannot take or give {}", &[part])?;
    }
    crate::rules::function::check_attribute_counts(function, inputs, results)?;
    let Some((body, entry)) = entry else { return Ok(()) };
    let arguments = body.arguments(entry).iter().map(|&argument| body.type_of(argument));
    require_types(("entry block argument", arguments), ("the signature", inputs.iter().copied()))
}

/// The op that an attribute names. `None` inside an unregistered op, which may be a symbol table of its own.
fn resolve<'a>(
    op: &OpView<'_>,
    name: Str,
    around: &Surroundings<'a>,
    (what, kinds): (&str, &[OpKind]),
) -> Checked<Option<OpView<'a>>> {
    let is_inside_unknown = |(function, _): (&OpView<'_>, _)| function.body.parent(function.id).is_some();
    match around.resolve(op.attr(name), what, |kind| kinds.contains(&kind)) {
        _ if around.scope.function.is_some_and(is_inside_unknown) => Ok(None),
        found => found.map(Some),
    }
}

pub(super) fn check_address_of(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    let wanted = ("an LLVM global or function", &[op::Global, op::Func, op::Alias, op::IFunc][..]);
    let global = resolve(op, GLOBAL_NAME, around, wanted)?;
    match (global.and_then(|global| global.attr(ADDR_SPACE)?.as_u32()), Form::of(op.context, op.result)) {
        (Some(wanted), Form::Pointer(found)) if wanted != found => Err(broken(
            "",
            format!("the global is in address space {wanted}, which {{}} does not point to"),
            &[op.result],
        )),
        _ => Ok(()),
    }
}

pub(super) fn check_call(call: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    let (context, [mut arguments, bundled]) = (call.context, call.groups().unwrap_or_default());
    let sizes = call.attr(OP_BUNDLE_SIZES).and_then(|sizes| context.integers(sizes)).into_iter().flatten();
    require(sizes.sum::<i64>() == bundled.len() as i64, "the sizes of its bundles must add up to their operands", &[])?;
    let stated = Signature::of(context, call.attr(VAR_CALLEE_TYPE));
    let signature = if call.attr(names::CALLEE).is_some() {
        let Some(callee) =
            resolve(call, names::CALLEE, around, ("an LLVM function", &[op::Func, op::Alias, op::IFunc]))?
        else {
            return Ok(());
        };
        let convention = |op: &OpView<'_>| op.case(CCONV, Enumeration::LlvmConvention);
        let agrees = callee.kind != op::Func || convention(&callee) == convention(call);
        require(agrees, "it must have the calling convention of its callee", &[])?;
        let declared = Signature::of(context, callee.attr(names::FUNCTION_TYPE));
        let is_stated = declared.is_none_or(|declared| !declared.is_variadic || stated == Some(declared));
        require(is_stated, "a call of a variadic function must state its type, as vararg(…)", &[])?;
        declared
    } else {
        let address = arguments.split_off_first().map(|&first| Form::of(context, call.type_of(first)));
        let is_address = matches!(address, Some(Form::Pointer(_) | Form::Unknown));
        require(is_address, "without a callee, its first operand must be a pointer", &[])?;
        stated
    };
    let Some(Signature { inputs, results, is_variadic }) = signature else { return Ok(()) };
    let fixed = arguments.get(..inputs.len()).filter(|_| is_variadic).unwrap_or(arguments);
    require_types(("argument", call.types_of(fixed)), ("the callee", inputs.iter().copied()))?;
    require_types(("result", call.result_types()), ("the callee", results.iter().copied()))
}

/// Halfway through a lowering, it may end a function of another dialect, whose types are not LLVM's yet.
pub(super) fn check_return(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    let signature =
        around.scope.function.and_then(|(function, _)| Signature::of(op.context, function.attr(names::FUNCTION_TYPE)));
    let Some(Signature { results, .. }) = signature else { return Ok(()) };
    require_types(("operand", op.operand_types()), ("the signature", results.iter().copied()))
}
