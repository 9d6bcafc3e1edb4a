//! Functions and calls. A memref is passed as the fields of its descriptor.
//!
//! Each function gets a twin for C, `_mlir_ciface_NAME`, that takes the address of each descriptor instead. The twin
//! of a definition calls it, and a declaration becomes a call of its twin.

use super::memrefs::{field_types, fields, from_fields, on_stack};
use super::{Host, Lowering, failure, lowered_type, signature};
use crate::lower::Result;
use crate::lower::build::{Access, Build};
use spirula_ir::llvm::names::LINKAGE;
use spirula_ir::llvm::{self, Linkage};
use spirula_ir::{Attr, Body, Context, NewOp, Op, Origin, Type, Value, names, symbols};
use spirula_rewrite::conversion::{Failure, Refusal, Rewriter, Rewritten, refuse};

/// The types of a function: as they were, and lowered for each of the two conventions.
struct Types<'a> {
    inputs: &'a [Type],
    flat: Vec<Type>,
    for_c: Vec<Type>,
    result: Option<Type>,
}

fn lowered_result(context: &Context, results: &[Type]) -> Rewritten<Option<Type>> {
    match *results {
        [] => Ok(None),
        [only] if context.memref(only).is_none() => lowered_type(context, only).map(Some),
        _ => refuse("it returns a memref or several values", &[]),
    }
}

impl<'a> Types<'a> {
    fn of(context: &'a Context, module: &Body, function: Op) -> Rewritten<Self> {
        let (inputs, results) = symbols::signature(context, module, function).ok_or(Refusal::NoPattern)?;
        let mut types = Self { inputs, flat: Vec::new(), for_c: Vec::new(), result: lowered_result(context, results)? };
        for &input in inputs {
            let (lowered, memref) = (lowered_type(context, input)?, context.memref(input));
            types.flat.extend(memref.map_or(vec![lowered], |memref| field_types(context, memref)));
            types.for_c.push(if memref.is_some() { llvm::pointer_type(context, 0) } else { lowered });
        }
        Ok(types)
    }

    /// One value for each input, from the arguments of the flat convention.
    fn gather<'b>(&self, builder: &mut impl Build<'b>, mut arguments: &[Value]) -> Vec<Value> {
        let context = builder.context();
        let next = |&input: &Type| {
            let memref = context.memref(input);
            let own;
            (own, arguments) = arguments.split_at(memref.map_or(1, |memref| field_types(context, memref).len()));
            memref.map_or(own[0], |memref| from_fields(builder, memref, own))
        };
        self.inputs.iter().map(next).collect()
    }
}

/// The arguments of the flat convention, from a lowered value for each input.
fn scatter<'a>(builder: &mut impl Build<'a>, inputs: &[Type], values: &[Value]) -> Vec<Value> {
    let context = builder.context();
    let parts = |(&input, &value)| context.memref(input).map_or(vec![value], |memref| fields(builder, memref, value));
    inputs.iter().zip(values).flat_map(parts).collect()
}

pub fn call(lowering: &mut Lowering<'_, '_>, op: Op) -> Rewritten<Option<Value>> {
    let view = lowering.view(op);
    let (inputs, results): (Vec<_>, Vec<_>) = (view.operand_types().collect(), view.result_types().collect());
    let callee = view.attr(names::CALLEE).ok_or(Refusal::NoPattern)?;
    let (result, values) = (lowered_result(lowering.context, &results)?, lowering.operands(op)?);
    let arguments = scatter(lowering, &inputs, &values);
    let call = lowering.call(callee, &arguments, result, &[]);
    Ok(lowering.body.result(call))
}

/// A body that calls `callee` with what `pass` makes of its arguments.
fn forwarding(
    context: &Context,
    origin: Origin,
    (inputs, result): (&[Type], Option<Type>),
    callee: Attr,
    pass: impl FnOnce(&mut Rewriter<'_, ()>, &[Value]) -> Vec<Value>,
) -> Body {
    let (mut body, entry) = Body::with_block();
    let own: Vec<_> = inputs.iter().map(|&input| body.add_argument(entry, input)).collect();
    let mut builder = Rewriter::new(context, &mut body, ());
    builder.origin = origin;
    let arguments = pass(&mut builder, &own);
    let call = builder.call(callee, &arguments, result, &[]);
    let returned = builder.body.result(call);
    builder.create(NewOp::new(llvm::Return).operands(returned.as_slice()));
    body
}

fn lower_body(context: &Context, host: &mut Host, types: &Types, origin: Origin, body: &mut Body) -> Result<()> {
    let Some(entry) = body.entry() else { return Ok(()) };
    let old = body.arguments(entry).to_vec();
    let flat: Vec<_> = types.flat.iter().map(|&ty| body.add_argument(entry, ty)).collect();
    body.set_arguments(entry, &flat);
    let mut lowering = Rewriter::new(context, body, host);
    (lowering.point, lowering.origin) = (lowering.start_of(entry), origin);
    let new = types.gather(&mut lowering, &flat);
    old.into_iter().zip(new).for_each(|(old, new)| lowering.replace_value(old, new));
    let outcome = lowering.run().map(drop);
    outcome.map_err(|Failure { op, refusal }| failure(context, body, op, refusal))
}

pub fn lower(context: &Context, host: &mut Host, module: &mut Body, function: Op) -> Result<()> {
    let types = Types::of(context, module, function).map_err(|refusal| failure(context, module, function, refusal))?;
    let (Some(name), origin) = (module.symbol_name(function), module.origin(function)) else { return Ok(()) };
    let twin_name = context.string([b"_mlir_ciface_", context.bytes(name)].concat());
    let mut body = module.nested_mut(function).map(std::mem::take).unwrap_or_default();
    module.set_kind(function, llvm::Func);
    module.retain_attrs(function, |entry| !matches!(entry.name, names::ARG_ATTRS | names::RES_ATTRS));
    module.set_attr(function, context.string("llvm.emit_c_interface"), Attr::UNIT);
    let attrs = module.attrs(function).to_vec();
    let twin = module.create(NewOp::new(llvm::Func).attrs(&attrs).at(origin));
    module.insert_after(function, twin);
    module.set_attr(twin, names::SYM_NAME, Attr::string(twin_name));
    for (op, inputs) in [(function, &types.flat), (twin, &types.for_c)] {
        module.set_attr(op, names::FUNCTION_TYPE, signature(context, inputs, types.result.as_slice()).value);
    }
    let is_memref = |input: Type| context.memref(input).is_some();
    let twin_body = if body.entry().is_some() {
        lower_body(context, host, &types, origin, &mut body)?;
        forwarding(context, origin, (&types.for_c, types.result), Attr::symbol(name), |builder, own| {
            let pass = |(&input, &value): (&Type, &Value)| match lowered_type(context, input) {
                Ok(descriptor) if is_memref(input) => {
                    let loaded = builder.load(value, descriptor, Access::default());
                    scatter(builder, &[input], &[loaded])
                }
                _ => vec![value],
            };
            types.inputs.iter().zip(own).flat_map(pass).collect()
        })
    } else {
        module.set_attr(function, LINKAGE, Linkage::Private.attr());
        body = forwarding(context, origin, (&types.flat, types.result), Attr::symbol(twin_name), |builder, own| {
            let values = types.gather(builder, own);
            let pass = |(&input, value)| if is_memref(input) { on_stack(builder, value) } else { value };
            types.inputs.iter().zip(values).map(pass).collect()
        });
        Body::new()
    };
    module.set_nested(function, body);
    module.set_nested(twin, twin_body);
    Ok(())
}
