//! The steps that setting and freezing specialization constants share: giving one a new default, turning one into a
//! plain constant, and putting its value where it was named.

use crate::pass::{Outcome, Target};
use spirula_analysis::globals;
use spirula_ir::{Attr, Body, Context, Diagnostic, FloatKind, Map, Op, Signedness, Str, Type, TypeKind, names, op};
use spirula_rewrite::lanes;

/// A float's bits are given in hexadecimal, as in the text format.
fn parse(context: &Context, ty: Type, text: &str) -> Option<u64> {
    let width = lanes::width(context, ty);
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= lanes::ones(width));
    }
    match context[ty] {
        _ if ty == Type::I1 => {
            ["false", "true", "0", "1"].iter().position(|&word| word == text).map(|index| index as u64 % 2)
        }
        TypeKind::Int { signedness, .. } => {
            let lowest = if signedness == Signedness::Unsigned { 0 } else { -1i128 << (width - 1) };
            let past = 1i128 << (width - u32::from(signedness == Signedness::Signed));
            text.parse::<i128>().ok().filter(|value| (lowest..past).contains(value)).map(|value| value as u64)
        }
        TypeKind::Float(FloatKind::F32) => text.parse().ok().map(|value: f32| value.to_bits().into()),
        _ => lanes::from_float(context, ty, text.parse().ok()?),
    }
}

/// Sets the default of the constants that have this id, or else this name, and lists them.
///
/// One list of values may serve all the shaders of a pipeline, so an id that the module lacks is no error. A name is.
pub fn set_default(target: &mut Target, key: &str, text: &str) -> Result<Vec<Op>, Box<Diagnostic>> {
    let (context, module) = (target.context, &mut *target.body);
    let id_of = |op: Op| module.attr(op, names::SPEC_ID).and_then(Attr::as_u32);
    let is_named = |&op: &Op| module.symbol_name(op).is_some_and(|name| context.bytes(name) == key.as_bytes());
    // A pipeline sets an id, so no device can give two constants of one id different values.
    let id = key.parse().ok().or_else(|| id_of(module.top_ops().find(is_named)?));
    let is_meant = |op: Op| if id.is_some() { id_of(op) == id } else { is_named(&op) };
    let constants: Vec<_> =
        module.top_ops().filter(|&op| module.kind(op) == op::SpecConstant && is_meant(op)).collect();
    if constants.is_empty() && key.parse::<u32>().is_err() {
        return Err(Diagnostic::new(target.origin, format!("there is no specialization constant '{key}'")));
    }
    for &constant in &constants {
        let ty = spirula_ir::symbols::value_type(context, module, constant).unwrap_or(Type::NONE);
        let message = || format!("'{text}' is not a value of the type of the specialization constant '{key}'");
        let bits = parse(context, ty, text).ok_or_else(|| Diagnostic::new(module.origin(constant), message()))?;
        module.set_attr(constant, names::DEFAULT_VALUE, context.scalar(ty, bits));
    }
    Ok(constants)
}

/// Turns a module-level op into a `spirv.GlobalConstant` of the same name and decorations.
pub fn make_constant(module: &mut Body, op: Op, value: Attr, ty: Type) {
    let old = module.def(op);
    module.retain_attrs(op, |entry| {
        entry.name == names::SYM_NAME || entry.name != names::SPEC_ID && !old.is_inherent(entry.name)
    });
    module.set_kind(op, op::GlobalConstant);
    module.set_attr(op, names::VALUE, value);
    module.set_attr(op, names::RESULT_TYPE, Attr::of_type(ty));
}

/// Puts the values of symbols in place of the references to them, where they can fold.
pub fn inline_references(target: &mut Target, values: &Map<Str, Attr>) -> Outcome {
    target.for_each_body(&|around, body| {
        for op in body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::ReferenceOf).collect::<Vec<_>>() {
            if let Some(&value) = body.attr(op, names::SPEC_CONST).and_then(|name| values.get(&name.as_symbol()?)) {
                body.set_kind(op, op::Constant);
                body.remove_attr(op, names::SPEC_CONST);
                body.set_attr(op, names::VALUE, value);
            }
        }
        spirula_rewrite::indices::hide_negative(around.context, body);
    })
}

/// A frozen constant stays a symbol only for the types and the ops that name it.
pub fn erase_unused(context: &Context, module: &mut Body, frozen: &Map<Str, Attr>) {
    let is_frozen = |op: Op| module.symbol_name(op).is_some_and(|name| frozen.contains_key(&name));
    let is_live = globals::liveness(context, module, |op| !is_frozen(op) || globals::acts_by_itself(module, op));
    module.top_ops().filter(|op| !is_live[*op]).collect::<Vec<_>>().into_iter().for_each(|op| module.detach(op));
}
