//! Runs the patterns over a module: each function's signature, then its ops, on all cores if that pays.

use crate::emit::enumerant;
use crate::globals::{Globals, Request};
use crate::state::{Scope, Sources, ToSpirv};
use crate::types::TypeConverter;
use rayon::prelude::*;
use spirula_ir::grammar::{EnumKind, addressing_model, capability, memory_model, storage_class};
use spirula_ir::{
    Attr, Body, Context, Diagnostic, NamedAttr, Op, OpKind, Origin, Record, Traits, Type, builtin, func, gpu,
    grow_stack, names, op, parallel, symbols,
};
use spirula_passes::Outcome;
use spirula_rewrite::conversion::{Refusal, Rewriter, Rewritten, refuse};

/// The error for an op that had to be converted.
pub fn unconverted(context: &Context, name: &str, origin: Origin, refusal: &Refusal) -> Box<Diagnostic> {
    let reason = match refusal {
        Refusal::NoPattern => "this conversion has no SPIR-V for it".into(),
        Refusal::Because(reason) => reason.describe(|ty| spirula_text::type_to_string(context, ty)),
    };
    Diagnostic::new(origin, format!("failed to legalize operation '{name}': {reason}"))
}

/// Converts the ops of one body, and gives back the globals that they ask for.
pub fn convert_ops(
    state: &mut ToSpirv<'_>,
    body: &mut Body,
    converts_arguments: bool,
) -> Result<Vec<Request>, Box<Diagnostic>> {
    let context = state.types.context;
    let mut rewriter = Rewriter::new(context, body, state.take_for_body());
    if let Some(entry) = rewriter.body.entry().filter(|_| converts_arguments) {
        rewriter.convert_arguments(entry).expect("the signature has been converted");
    }
    *state = rewriter
        .run()
        .map_err(|it| unconverted(context, &body.op_name(context, it.op), body.origin(it.op), &it.refusal))?;
    Ok(std::mem::take(&mut state.requests))
}

/// What has become of an op that has a body.
struct Converted {
    op: Op,
    header: Option<(OpKind, Vec<NamedAttr>)>,
    requests: Vec<Request>,
}

/// Converts what a module holds.
pub fn convert_module(types: TypeConverter<'_>, scope: Scope, module: &mut Body) -> Outcome {
    let context = types.context;
    let outcomes: Vec<_> = module.with_nested(|outer, nested| {
        let fresh = || (ToSpirv::new(types, scope), Body::new());
        let convert = |(state, scratch): &mut (ToSpirv<'_>, Body), (op, body): &mut (Op, Body)| {
            outer.block_of(*op)?;
            Some(body.change_in(scratch, |body| grow_stack(|| convert_nested(state, outer, *op, body))))
        };
        if nested.len() > 1 && parallel::is_worthwhile(nested.iter().map(|(_, body)| body.op_count()).sum()) {
            return parallel::in_batches(nested).map_init(fresh, convert).flatten().collect();
        }
        let mut state = fresh();
        nested.iter_mut().filter_map(|entry| convert(&mut state, entry)).collect()
    });
    let mut globals = None;
    for outcome in outcomes {
        let Converted { op, header, requests } = outcome?;
        if let Some((kind, attrs)) = header {
            module.set_kind(op, kind);
            module.set_attrs(op, &attrs);
        }
        if !requests.is_empty() {
            globals.get_or_insert_with(|| Globals::new(context, module)).meet(module, op, &requests);
        }
    }
    if module.top_ops().any(|op| module.nested(op).is_none() && module.kind(op).dialect() != spirula_ir::Dialect::Spirv)
    {
        let mut state = ToSpirv::new(types, scope);
        if let Some(request) = convert_ops(&mut state, module, false)?.first() {
            return Err(Diagnostic::new(
                module.origin(request.address),
                "only an op in a function can use a global variable",
            ));
        }
    }
    Ok(())
}

fn convert_nested(
    state: &mut ToSpirv<'_>,
    outer: &Body,
    op: Op,
    body: &mut Body,
) -> Result<Converted, Box<Diagnostic>> {
    let (context, kind, scope) = (state.types.context, outer.kind(op), state.scope);
    let header = match kind {
        func::Func if scope.takes.contains(Sources::FUNC) => function_header(state, outer, op),
        gpu::Func if scope.takes.contains(Sources::GPU) => kernel_header(state, outer, op, body),
        gpu::Module if scope.takes.contains(Sources::GPU) => module_header(state.types, outer, op),
        _ => Err(Refusal::NoPattern),
    };
    let header = match header {
        Err(refusal) if scope.must_take.is_all() && !matches!(kind, op::Module | op::Func | builtin::Module) => {
            return Err(unconverted(context, kind.name(), outer.origin(op), &refusal));
        }
        header => header.ok(),
    };
    let requests = if kind.is(Traits::FUNCTION) {
        let abi =
            outer.attr(op, names::SPIRV_ENTRY_POINT_ABI).and_then(|abi| context.fields(abi, Record::EntryPointAbi));
        state.workgroup_size = abi.and_then(|abi| abi[0]);
        convert_ops(state, body, header.is_some())?
    } else {
        convert_module(state.types, scope, body).map(|()| Vec::new())?
    };
    Ok(Converted { op, header, requests })
}

fn function_header(state: &mut ToSpirv<'_>, outer: &Body, function: Op) -> Rewritten<(OpKind, Vec<NamedAttr>)> {
    let context = state.types.context;
    let (inputs, results) = symbols::signature(context, outer, function).unwrap_or_default();
    if results.len() > 1 {
        return refuse("a SPIR-V function has one result at most", &[]);
    }
    let mut convert = |types: &[Type]| types.iter().map(|&ty| state.convert(ty)).collect::<Rewritten<Vec<_>>>();
    let signature = Attr::of_type(context.function_type(&convert(inputs)?, &convert(results)?));
    let is_kept = |entry: &NamedAttr| ![names::FUNCTION_TYPE, gpu::attributes::GPU_KERNEL].contains(&entry.name);
    let own = [
        NamedAttr::new(names::FUNCTION_TYPE, signature),
        enumerant(names::FUNCTION_CONTROL, EnumKind::FunctionControl, 0),
    ];
    Ok((op::Func, outer.attrs(function).iter().copied().filter(is_kept).chain(own).collect()))
}

/// In a shader, each argument gets a binding unless the kernel gives them itself.
fn kernel_header(
    state: &mut ToSpirv<'_>,
    outer: &Body,
    kernel: Op,
    body: &Body,
) -> Rewritten<(OpKind, Vec<NamedAttr>)> {
    let (context, device) = (state.types.context, state.types.device);
    let (inputs, _) = symbols::signature(context, outer, kernel).unwrap_or_default();
    if outer.attr(kernel, gpu::attributes::GPU_KERNEL).is_none() {
        return refuse("it is no kernel; a helper must be a 'func.func'", &[]);
    } else if outer.attr(kernel, names::SPIRV_ENTRY_POINT_ABI).is_none() {
        return refuse("it is missing the 'spirv.entry_point_abi' attribute", &[]);
    } else if body.entry().is_some_and(|entry| body.arguments(entry).len() > inputs.len()) {
        return refuse("its workgroup and private attributions are not converted; 'spirula compile' takes them", &[]);
    }
    let (kind, mut attrs) = function_header(state, outer, kernel)?;
    if device.is_opencl() || !device.has(capability::Shader) || inputs.is_empty() {
        return Ok((kind, attrs));
    }
    let given = outer.attr(kernel, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
    let entries =
        |index: usize| given.get(index).and_then(|&dictionary| context.entries(dictionary)).unwrap_or_default();
    let bound = (0..inputs.len())
        .filter(|&index| NamedAttr::find(entries(index), names::SPIRV_INTERFACE_VAR_ABI).is_some())
        .count();
    if bound == 0 {
        let bind = |(index, &ty): (usize, &Type)| {
            let is_scalar = ty == Type::INDEX || builtin::type_tests::is_number(context, ty);
            let storage = is_scalar.then_some(Attr::enumerant(EnumKind::StorageClass, storage_class::StorageBuffer));
            let abi =
                context.record(Record::InterfaceVarAbi, &[Some(Attr::i32(0)), Some(Attr::i32(index as u32)), storage]);
            context.dictionary(&mut [entries(index), &[NamedAttr::new(names::SPIRV_INTERFACE_VAR_ABI, abi)]].concat())
        };
        attrs.retain(|entry| entry.name != names::ARG_ATTRS);
        attrs.push(NamedAttr::new(
            names::ARG_ATTRS,
            context.array(&inputs.iter().enumerate().map(bind).collect::<Vec<_>>()),
        ));
    } else if bound < inputs.len() {
        return refuse("some of its arguments are missing the 'spirv.interface_var_abi' attribute", &[]);
    }
    Ok((kind, attrs))
}

/// The `#spirv.target_env` among the targets of a `gpu.module`.
pub fn attached_target(context: &Context, outer: &Body, module: Op) -> Option<Attr> {
    let targets = context.items(outer.attr(module, gpu::attributes::TARGETS)?)?;
    targets.iter().copied().find(|&target| context.fields(target, Record::TargetEnv).is_some())
}

fn module_header(types: TypeConverter<'_>, outer: &Body, module: Op) -> Rewritten<(OpKind, Vec<NamedAttr>)> {
    let (context, device) = (types.context, types.device);
    let (addressing, memory) = match types.options.index {
        Type::I64 if device.is_opencl() => (addressing_model::Physical64, memory_model::OpenCL),
        _ if device.is_opencl() => (addressing_model::Physical32, memory_model::OpenCL),
        _ if !device.has(capability::Shader) => return refuse("the target has neither Shader nor Kernel", &[]),
        _ if device.has(capability::PhysicalStorageBufferAddresses) => {
            (addressing_model::PhysicalStorageBuffer64, memory_model::GLSL450)
        }
        _ => (addressing_model::Logical, memory_model::GLSL450),
    };
    let name = [&b"__spv__"[..], outer.symbol_name(module).map_or(&[][..], |name| context.bytes(name))].concat();
    let mut attrs = vec![
        NamedAttr::new(names::SYM_NAME, context.string_attr(name)),
        enumerant(names::ADDRESSING_MODEL, EnumKind::AddressingModel, addressing),
        enumerant(names::MEMORY_MODEL, EnumKind::MemoryModel, memory),
    ];
    let target = attached_target(context, outer, module).or(outer.attr(module, names::SPIRV_TARGET_ENV));
    attrs.extend(target.map(|target| NamedAttr::new(names::SPIRV_TARGET_ENV, target)));
    Ok((op::Module, attrs))
}
