//! `spirula compile`: from the kernels of a text to one valid `spirv.module` for Vulkan.
//!
//! Each kernel is *lowered* into a new function, in one walk over its ops. That walk inlines calls, and takes every
//! value apart into scalars of types that the target has: a vector into its elements, a memref into an offset, sizes and
//! strides. What it leaves of `arith` and `scf` is plain enough for the patterns of the passes. Then variables become
//! values, and the module declares what it needs.

mod access;
mod branches;
mod buffers;
mod complex;
mod flow;
mod functions;
mod groups;
mod kernel;
mod lowering;
mod math;
mod scalars;
mod terms;
mod transfers;
mod vectors;
mod views;
mod walk;

use crate::bodies::attached_target;
use crate::device::{Device, Judge};
use crate::emit::enumerant;
use crate::globals::Globals;
use kernel::{Kernel, Lowered};
use rayon::prelude::*;
use spirula_analysis::entry_points::InterfaceFinder;
use spirula_analysis::needs::Requirements;
use spirula_ir::grammar::{
    EnumKind, Version, addressing_model, capability, execution_mode, execution_model, memory_model,
};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::target::Vce;
use spirula_ir::{
    Attr, Body, Context, Diagnostic, Module, NamedAttr, NewOp, Op, Origin, Record, Set, Traits, gpu, grow_stack,
    limits, names, op, parallel,
};
use spirula_passes::Pipeline;

type Compiled<T> = Result<T, Box<Diagnostic>>;

/// Where the kernels will run.
#[derive(Clone, Debug)]
pub enum Platform {
    /// Vulkan with this version of SPIR-V, and any optional capability.
    Vulkan(Version),
    /// A device with only what is listed.
    Listed(Vce),
}

#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    /// It goes before the `spirv.target_env` of the text.
    pub platform: Option<Platform>,
    /// For the kernels that state none.
    pub workgroup_size: Option<[u32; 3]>,
    /// The one kernel to compile.
    pub kernel: Option<String>,
    /// The optimizer's pass to run, `O` or `Os`.
    pub level: Option<&'static str>,
}

/// A `gpu.module`, and the target that it or a module around it names.
struct Unit<'a> {
    body: &'a Body,
    target_env: Option<Attr>,
}

fn find_units<'a>(context: &Context, outer: &'a Body, target_env: Option<Attr>, units: &mut Vec<Unit<'a>>) {
    for op in outer.top_ops().filter(|&op| outer.kind(op).is(Traits::SYMBOL_TABLE)) {
        let Some(body) = outer.nested(op) else { continue };
        let target_env = attached_target(context, outer, op).or(outer.attr(op, names::SPIRV_TARGET_ENV)).or(target_env);
        match outer.kind(op) {
            gpu::Module => units.push(Unit { body, target_env }),
            _ => grow_stack(|| find_units(context, body, target_env, units)),
        }
    }
}

fn kernels_in(unit: &Body) -> impl Iterator<Item = Op> {
    unit.top_ops().filter(|&op| unit.kind(op) == gpu::Func && unit.attr(op, gpu::attributes::GPU_KERNEL).is_some())
}

/// Whether there is anything to compile.
pub fn has_kernels(module: &Module) -> bool {
    let mut units = Vec::new();
    find_units(&module.context, &module.top, None, &mut units);
    units.iter().any(|unit| kernels_in(unit.body).next().is_some())
}

/// Compiles the kernels of a module that verifies.
pub fn compile(source: &Module, options: &CompileOptions) -> Compiled<Module> {
    let (context, origin) = (source.context.clone(), source.top.origin(source.root()));
    let mut units = Vec::new();
    find_units(&context, &source.top, None, &mut units);
    let tables: Vec<_> = units.iter().map(|unit| SymbolTable::new(unit.body)).collect();
    let chosen = choose(&context, &units, options.kernel.as_deref(), origin)?;
    let platform = platform_of(&context, &units, &chosen, options)?;
    let device = match &platform {
        Platform::Vulkan(version) => Device::new(&Vce { version: *version, ..Vce::default() }, Judge::Permissive),
        Platform::Listed(triple) => Device::new(triple, Judge::Specification),
    };
    if !device.has(capability::Shader) || device.is_opencl() {
        return Err(Diagnostic::new(
            origin,
            "the target must have Shader and not Kernel; for OpenCL, use --convert-gpu-to-spirv",
        ));
    }
    let size_of = |unit: &Body| unit.top_ops().filter_map(|op| unit.nested(op)).map(Body::op_count).sum::<usize>();
    let source_ops: usize = units.iter().map(|unit| size_of(unit.body)).sum();
    let budget = (limits::KERNEL_OPS + limits::INLINING_FACTOR * source_ops).into();
    let lower_all = |has_vulkan_model: bool| {
        let lower = |&(unit, function): &(usize, Op)| {
            let (module, symbols, workgroup_size) = (units[unit].body, &tables[unit], options.workgroup_size);
            Kernel {
                context: &context,
                device: &device,
                module,
                symbols,
                function,
                workgroup_size,
                has_vulkan_model,
                budget: &budget,
            }
            .lower()
        };
        let lowered: Vec<_> = match parallel::is_worthwhile(source_ops) {
            true => chosen.par_iter().map(lower).collect(),
            false => chosen.iter().map(lower).collect(),
        };
        lowered.into_iter().collect::<Compiled<Vec<Lowered>>>()
    };
    // Matrices need Vulkan's memory model, which changes how every kernel of the module accesses memory.
    let mut lowered = lower_all(false)?;
    let has_vulkan_model = lowered.iter().any(|kernel| kernel.has_matrices);
    if has_vulkan_model {
        lowered = lower_all(true)?;
    }
    let capabilities: Vec<_> = lowered.iter().flat_map(|kernel| kernel.capabilities.iter().copied()).collect();
    let body = assemble(&context, lowered);
    let memory = if has_vulkan_model { memory_model::Vulkan } else { memory_model::GLSL450 };
    let attrs = [
        enumerant(names::ADDRESSING_MODEL, EnumKind::AddressingModel, addressing_model::Logical),
        enumerant(names::MEMORY_MODEL, EnumKind::MemoryModel, memory),
    ];
    let mut module = Module::new(context, NewOp::new(op::Module).attrs(&attrs).at(origin), body);
    if let Platform::Listed(triple) = &platform {
        // The passes then make no op that the target lacks.
        let (root, triple) = (module.root(), triple.to_attr(&module.context));
        module.top.set_attr(root, names::VCE_TRIPLE, triple);
    }
    simplify(&mut module, options)?;
    declare_needs(&mut module, &platform, &capabilities)?;
    Ok(module)
}

/// The kernels to compile, each with the index of its unit.
fn choose(context: &Context, units: &[Unit<'_>], wanted: Option<&str>, origin: Origin) -> Compiled<Vec<(usize, Op)>> {
    let all = units.iter().enumerate().flat_map(|(index, unit)| kernels_in(unit.body).map(move |op| (index, op)));
    let all: Vec<_> = all.collect();
    let name_of =
        |&(unit, op): &(usize, Op)| units[unit].body.symbol_name(op).map(|name| context.text(name)).unwrap_or_default();
    let chosen: Vec<_> =
        all.iter().copied().filter(|kernel| wanted.is_none_or(|wanted| name_of(kernel) == wanted)).collect();
    let mut seen = Set::default();
    if let Some(twin) = chosen.iter().find(|kernel| !seen.insert(name_of(kernel))) {
        let message = format!("another kernel is named '{}' too, and entry points must differ in name", name_of(twin));
        return Err(Diagnostic::new(units[twin.0].body.origin(twin.1), message));
    }
    match wanted {
        _ if !chosen.is_empty() => Ok(chosen),
        Some(wanted) if !all.is_empty() => {
            let names: Vec<_> = all.iter().map(name_of).collect();
            let hint = spirula_ir::did_you_mean(wanted, names.iter().map(|name| &**name));
            Err(Diagnostic::new(origin, format!("there is no kernel '{wanted}'{hint}")))
        }
        _ => Err(Diagnostic::new(
            origin,
            "there is nothing to compile: expected a 'gpu.func ... kernel' in a 'gpu.module'",
        )),
    }
}

fn platform_of(
    context: &Context,
    units: &[Unit<'_>],
    chosen: &[(usize, Op)],
    options: &CompileOptions,
) -> Compiled<Platform> {
    let triple_of = |unit: usize| units[unit].target_env.and_then(|env| Vce::from_attr(context, env));
    let first = chosen[0].0;
    if let Some(platform) = &options.platform {
        return Ok(platform.clone());
    } else if let Some(&(unit, kernel)) =
        chosen.iter().find(|(unit, _)| *unit != first && triple_of(*unit) != triple_of(first))
    {
        let message = "this kernel has another target than the first; choose one with --kernel or --target-env";
        return Err(Diagnostic::new(units[unit].body.origin(kernel), message));
    }
    Ok(triple_of(first).map_or(Platform::Vulkan(Version::new(1, 5)), Platform::Listed))
}

/// The body of the module: the functions, their globals, and their entry points, whose interfaces are still empty.
fn assemble(context: &Context, kernels: Vec<Lowered>) -> Body {
    let (mut module, block) = Body::with_block();
    let signature = NamedAttr::new(names::FUNCTION_TYPE, Attr::of_type(context.function_type(&[], &[])));
    let control = enumerant(names::FUNCTION_CONTROL, EnumKind::FunctionControl, 0);
    let header = |kernel: &Lowered| [NamedAttr::new(names::SYM_NAME, Attr::string(kernel.name)), signature, control];
    let functions: Vec<_> =
        kernels.iter().map(|it| module.push(block, NewOp::new(op::Func).attrs(&header(it)).at(it.origin))).collect();
    let mut globals = Globals::new(context, &module);
    for (function, Lowered { name, origin, mut body, variables, requests, workgroup_size, subgroup_size, .. }) in
        functions.into_iter().zip(kernels)
    {
        for variable in variables {
            let wanted = format!("{}_{}", context.text(name), variable.role);
            let name = globals.add_variable(&mut module, function, &wanted, &variable.attrs);
            body.set_attr(variable.address, names::VARIABLE, Attr::symbol(name));
        }
        module.set_nested(function, body);
        globals.meet(&mut module, function, &requests);
        let about = NamedAttr::new(names::FN, Attr::symbol(name));
        let model = enumerant(names::EXECUTION_MODEL, EnumKind::ExecutionModel, execution_model::GLCompute);
        module.push(
            block,
            NewOp::new(op::EntryPoint)
                .attrs(&[about, model, NamedAttr::new(names::INTERFACE, context.array(&[]))])
                .at(origin),
        );
        let mode = enumerant(names::EXECUTION_MODE, EnumKind::ExecutionMode, execution_mode::LocalSize);
        module.push(
            block,
            NewOp::new(op::ExecutionMode)
                .attrs(&[about, mode, NamedAttr::new(names::VALUES, context.i32_array(&workgroup_size))])
                .at(origin),
        );
        // Vulkan takes a subgroup size from the pipeline, so only the text can keep it.
        if subgroup_size.is_some() {
            module.set_attr(
                function,
                names::SPIRV_ENTRY_POINT_ABI,
                context.record(Record::EntryPointAbi, &[None, subgroup_size, None]),
            );
        }
    }
    module
}

fn simplify(module: &mut Module, options: &CompileOptions) -> Compiled<()> {
    let mut pipeline = Pipeline::default();
    let (registry, passes) = match options.level {
        Some(level) => (spirula_optimize::PASSES, level),
        None => (spirula_passes::PASSES, "spirv-promote-variables,canonicalize"),
    };
    pipeline.add_list(registry, passes).expect("these passes exist");
    pipeline.run(module, None, &mut |_| {}).map_err(|mut errors| Box::new(errors.remove(0)))
}

/// Fills in the interfaces, and declares the capabilities and extensions that the module needs and no others.
fn declare_needs(module: &mut Module, platform: &Platform, capabilities: &[u32]) -> Compiled<()> {
    let (root, Module { context, top }) = (module.root(), module);
    top.remove_attr(root, names::VCE_TRIPLE);
    let (attrs, origin) = (top.attrs(root).to_vec(), top.origin(root));
    let body = top.nested_mut(root).expect("a module has a body");
    let offered = match platform {
        Platform::Vulkan(version) => {
            &Vce { version: *version, capabilities: vec![capability::Shader], extensions: Vec::new() }
        }
        Platform::Listed(triple) => triple,
    };
    let mut finder = InterfaceFinder::new(context, body, offered.version);
    for entry in body.top_ops().filter(|&op| body.kind(op) == op::EntryPoint).collect::<Vec<_>>() {
        let interface: Vec<_> = finder.of_entry_point(body, entry).into_iter().map(Attr::symbol).collect();
        body.set_attr(entry, names::INTERFACE, context.array(&interface));
    }
    let against = |triple: &Vce| {
        Requirements::new(
            context,
            &[&attrs[..], &[NamedAttr::new(names::VCE_TRIPLE, triple.to_attr(context))]].concat(),
            body,
        )
    };
    let requirements = against(offered);
    let is_unmet = matches!(platform, Platform::Listed(_)) || requirements.completed.version > offered.version;
    if let Some(remark) = requirements.remarks.first().filter(|_| is_unmet) {
        return Err(Diagnostic::new(
            origin,
            format!("the target lacks something; a module that ran would have {remark}"),
        ));
    }
    // An extension that the version includes is left out.
    let mut least = Vce { version: offered.version, extensions: Vec::new(), ..requirements.least() };
    capabilities.iter().for_each(|&capability| _ = least.add_capability(capability));
    let needed = against(&least);
    top.set_attr(root, names::VCE_TRIPLE, needed.completed.to_attr(context));
    Ok(())
}
