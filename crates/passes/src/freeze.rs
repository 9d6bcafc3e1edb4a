//! Turns every specialization constant and operation of a module into the constant that it comes to.
//!
//! The `analysis` crate computes the values. This module puts them wherever the constants were named: in functions, in
//! the lengths of arrays, and in execution modes.

use crate::pass::{Outcome, Target};
use crate::remap::Remap;
use crate::spec_constants::{erase_unused, inline_references, make_constant, set_default};
use spirula_analysis::constants::{Constant, GlobalConstants, compute, is_specialized};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Body, Context, Diagnostic, Map, Module, NamedAttr, Type, names, op};
use spirula_rewrite::Environment;

/// The one `spirv.module` of an input, with its specialization constants given these values, and the others their defaults.
pub fn frozen_module<'a>(module: &'a mut Module, values: &[(&str, &str)]) -> Result<Target<'a>, Box<Diagnostic>> {
    let (mut op, Module { context, top }) = (module.root(), module);
    let (context, mut parent) = (&*context, top);
    while parent.kind(op) != op::Module {
        let error = Diagnostic::new(parent.origin(op), "this needs an input with exactly one spirv.module");
        let Some(inner) = parent.nested_mut(op) else { return Err(error) };
        let only = inner.top_ops().next().filter(|&only| inner.next_op(only).is_none());
        (parent, op) = (inner, only.ok_or(error)?);
    }
    let (origin, attrs): (_, Vec<NamedAttr>) = (parent.origin(op), parent.attrs(op).to_vec());
    let body = parent.nested_mut(op).ok_or_else(|| Diagnostic::new(origin, "the module has no body"))?;
    let mut target = Target {
        context,
        around: Environment::new(context),
        kind: op::Module,
        origin,
        attrs,
        body,
        messages: Vec::new(),
    };
    freeze_spec_constants(&mut target, values)?;
    Ok(target)
}

/// Freezes a `spirv.module`. Each key is a specialization id, which the module need not have, or a symbol's name.
/// The other constants keep their defaults.
pub fn freeze_spec_constants(target: &mut Target, values: &[(&str, &str)]) -> Outcome {
    let context = target.context;
    for &(key, text) in values {
        set_default(target, key, text)?;
    }
    let module = &*target.body;
    let symbols = SymbolTable::new(module);
    let constants = GlobalConstants::new(context, module, &symbols);
    let (mut specialized, mut frozen) = (Vec::new(), Map::default());
    for op in module.top_ops().filter(|&op| is_specialized(module.kind(op)) || module.kind(op) == op::GlobalConstant) {
        // What only the device knows, such as the size of a descriptor, is left for it to compute.
        if let Some((constant, name)) = constants.symbol(op).zip(module.symbol_name(op)) {
            frozen.insert(name, constant.value);
            specialized.push((op, constant));
        }
    }
    specialized.iter().for_each(|&(op, constant)| make_constant(target.body, op, constant.value, constant.ty));
    inline_references(target, &frozen)?;
    target.for_each_body(&|_, body| {
        freeze_operations(context, body);
        spirula_rewrite::indices::hide_negative(context, body);
    })?;
    let mut remap = Remap::new(context, context);
    remap.constants = frozen
        .iter()
        .map(|(&name, &value)| (name, value))
        .filter(|&(_, value)| context.int_bits(value).is_some())
        .collect();
    for mode in target.body.top_ops().filter(|&op| target.body.kind(op) == op::ExecutionModeId).collect::<Vec<_>>() {
        let ids = target.body.attr(mode, names::VALUES).and_then(|list| context.items(list)).unwrap_or_default();
        target.body.set_attr(mode, names::VALUES, context.array(&remap.ids(ids)));
    }
    if context.types_have_symbols() {
        remap.body(target.body);
    }
    erase_unused(context, target.body, &frozen);
    Ok(())
}

/// A specialization operation becomes its value, or else the op that it wraps.
pub fn freeze_operations(context: &Context, body: &mut Body) {
    let mut unwrapped = Map::default();
    for operation in body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::SpecConstantOperation).collect::<Vec<_>>()
    {
        let inner: Vec<_> = body.walk(body.regions(operation)[0]).collect();
        let (wrapped, ty) = (inner[0], body.result_type(operation).unwrap_or(Type::NONE));
        let constant = |&operand: &spirula_ir::Value| {
            let source = body.defining_op(operand).filter(|&source| body.kind(source) == op::Constant)?;
            Some(Constant::new(context, body.attr(source, names::VALUE)?, body.type_of(operand)))
        };
        let operands: Option<Vec<_>> = body.operands(wrapped).iter().map(constant).collect();
        let value = operands.and_then(|operands| {
            compute(context, body.kind(wrapped), &operands, body.attr(wrapped, names::INDICES), ty)
        });
        inner.into_iter().for_each(|op| body.detach(op));
        if let Some(Constant { value, .. }) = value {
            body.set_kind(operation, op::Constant);
            body.set_regions(operation, &[]);
            body.set_attr(operation, names::VALUE, value);
        } else {
            body.insert_before(operation, wrapped);
            body.detach(operation);
            unwrapped.extend(body.result(operation).zip(body.result(wrapped)));
        }
    }
    if !unwrapped.is_empty() {
        body.map_operands(|value| unwrapped.get(&value).copied().unwrap_or(value));
    }
}
