//! Cuts a module down to one compute entry point, and reads what a dispatch of it needs.

use crate::lower::{Result, ToLlvm};
use crate::simd::{Resource, Variable};
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::entry_points::{WorkgroupSizes, entry_name};
use spirula_analysis::globals::{built_in, liveness};
use spirula_ir::grammar::{EnumKind, decoration, execution_model, storage_class};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Body, Context, Diagnostic, Map, Op, Origin, Str, TypeKind, limits, llvm, names, op};

/// The function of the compute entry point with this name; without a name, of `main` or of the only one.
pub fn find(context: &Context, module: &Body, origin: Origin, wanted: Option<&str>) -> Result<Str> {
    let describe = |entry: Op| {
        let function = module.attr(entry, names::FN)?.as_symbol()?;
        let name = context.text(entry_name(module, entry)?);
        Some((name, function, module.attr(entry, names::EXECUTION_MODEL)?.as_enum(EnumKind::ExecutionModel)?, entry))
    };
    let entries: Vec<_> =
        module.top_ops().filter(|&op| module.kind(op) == op::EntryPoint).filter_map(describe).collect();
    let chosen =
        entries.iter().filter(|entry| entry.0 == wanted.unwrap_or("main") || wanted.is_none() && entries.len() == 1);
    match chosen.min_by_key(|entry| entry.2 != execution_model::GLCompute) {
        Some(&(_, function, execution_model::GLCompute, _)) => Ok(function),
        Some((name, _, model, entry)) => {
            let model = EnumKind::ExecutionModel.describe(*model);
            Err(Diagnostic::new(
                module.origin(*entry),
                format!("'{name}' is a {model} entry point; only a compute shader (GLCompute) can be run"),
            ))
        }
        None => {
            let known: Vec<String> = entries.iter().map(|entry| format!("'{}'", entry.0)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            Err(Diagnostic::new(
                origin,
                format!("there is no entry point '{}'; the module has {known}", wanted.unwrap_or("main")),
            ))
        }
    }
}

/// The size of a workgroup, if it can be run. Specialization constants must be frozen.
pub fn workgroup_size(context: &Context, module: &Body, origin: Origin, function: Str) -> Result<[u32; 3]> {
    let symbols = SymbolTable::new(module);
    let sizes = WorkgroupSizes::new(&GlobalConstants::new(context, module, &symbols));
    let size = sizes.of(execution_model::GLCompute, Attr::symbol(function)).size;
    let size = size.ok_or_else(|| Diagnostic::new(origin, "the entry point has no workgroup size"))?;
    match size.into_iter().fold(1, u64::saturating_mul) {
        1..=limits::WORKGROUP_INVOCATIONS => Ok(size.map(|size| size as u32)),
        count => {
            let limit = limits::WORKGROUP_INVOCATIONS;
            Err(Diagnostic::new(
                origin,
                format!("a workgroup of {count} invocations is outside the limits of 1 and {limit}"),
            ))
        }
    }
}

/// Removes all that a function does not lead to, so that another entry point's images are no obstacle.
pub fn keep_reachable(context: &Context, module: &mut Body, function: Str) {
    let is_live = liveness(context, module, |op| module.symbol_name(op) == Some(function));
    module.top_ops().filter(|&op| !is_live[op]).collect::<Vec<_>>().into_iter().for_each(|op| module.detach(op));
}

/// Refuses a variable that is an image, a sampler or the like, by name.
pub fn require_buffers(context: &Context, module: &Body) -> Result<()> {
    let is_opaque = |&op: &Op| {
        module
            .attr(op, names::TYPE)
            .and_then(|ty| context.pointee(ty.as_type()?))
            .is_some_and(|(_, storage)| storage == storage_class::UniformConstant)
    };
    match module.top_ops().find(is_opaque).and_then(|op| Some((op, module.symbol_name(op)?))) {
        Some((op, name)) => Err(Diagnostic::new(
            module.origin(op),
            format!(
                "@{} is an image, a sampler or another opaque resource; only a kernel that uses buffers can be run",
                context.text(name)
            ),
        )),
        None => Ok(()),
    }
}

/// What each global of a lowered module is, as its old op tells, which can still be read.
pub fn variables(context: &Context, module: &Body, lowered: &ToLlvm) -> Map<Str, Variable> {
    let symbols = SymbolTable::new(module);
    let size_of = |name: Str| {
        let ty = symbols.get(name).and_then(|global| module.attr(global, llvm::names::GLOBAL_TYPE)?.as_type());
        ty.map_or(0, |ty| lowered.layouts.extent(context, ty).size)
    };
    let pointer = |op: Op| module.attr(op, names::TYPE).and_then(|ty| context.pointee(ty.as_type()?));
    let is_shared_block = |op: Op| {
        pointer(op).is_some_and(|(ty, storage)| {
            storage == storage_class::Workgroup
                && context.struct_body(ty).is_some_and(|body| body.has(decoration::Block))
        })
    };
    let has_aliased_blocks = lowered.variables.iter().filter(|&&(_, op)| is_shared_block(op)).count() > 1;
    let classify = |lowered_name: Str, op: Op| {
        let (name, (ty, storage)) = module.symbol_name(op).zip(pointer(op))?;
        let number = |name: Str| module.attr(op, name).and_then(Attr::as_u32).unwrap_or(0);
        let unsupported = |what: &str| Variable::Unsupported(format!("@{}, {what},", context.text(name)));
        Some(match (storage, built_in(context, module, op)) {
            (storage_class::Input, Some(kind)) => Variable::BuiltIn(kind),
            (storage_class::Private, _) => Variable::Private,
            (storage_class::Workgroup, _) if has_aliased_blocks && is_shared_block(op) => {
                unsupported("one of several blocks that share workgroup memory")
            }
            (storage_class::Workgroup, _) if size_of(lowered_name) > limits::WORKGROUP_BYTES => {
                unsupported("a variable past the limit on workgroup memory")
            }
            (storage_class::Workgroup, _) => Variable::Resource(Resource::Workgroup(name, size_of(lowered_name))),
            (storage_class::PushConstant, _) => Variable::Resource(Resource::PushConstants(name)),
            (storage_class::StorageBuffer | storage_class::Uniform, _) => match context[ty] {
                TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. }
                    if context.struct_body(element).is_some() =>
                {
                    unsupported("an array of buffers")
                }
                _ => Variable::Resource(Resource::Buffer(number(names::DESCRIPTOR_SET), number(names::BINDING), name)),
            },
            _ => unsupported(&format!("a variable in {}", EnumKind::StorageClass.describe(storage))),
        })
    };
    lowered.variables.iter().filter_map(|&(name, op)| Some((name, classify(name, op)?))).collect()
}
