//! Launches. Each buffer is copied to the global of its binding, the kernel is called, and the buffer is copied back.

use super::Lowering;
use super::memrefs::{ALLOCATED, extent_of};
use crate::lower::Result;
use crate::lower::build::Build;
use crate::lower::types::{Flavor, Types};
use spirula_ir::llvm::names::{ADDR_SPACE, GLOBAL_TYPE, IS_VOLATILE, LINKAGE};
use spirula_ir::llvm::{self, Linkage};
use spirula_ir::{Attr, Body, Context, Diagnostic, Map, NamedAttr, NewOp, Op, Record, Str, Type, gpu, names, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

/// What the name of a kernel's `spirv.module` starts with.
const PREFIX: &[u8] = b"__spv__";

pub struct Kernels {
    /// For each `spirv.module`, by binding: the name that its variable gets in the llvm dialect, and what that holds.
    buffers: Map<Str, Map<u32, (Str, Type)>>,
    types: Types,
}

impl Kernels {
    pub fn of(context: &Context, outer: &Body) -> Self {
        let of_module = |op: Op| {
            let (name, module) = (outer.symbol_name(op)?, outer.nested(op).filter(|_| outer.kind(op) == op::Module)?);
            let buffer = |variable: Op| {
                let [set, binding] =
                    [names::DESCRIPTOR_SET, names::BINDING].map(|name| module.attr(variable, name)?.as_u32());
                let (set, binding, own) = (set?, binding?, context.bytes(module.symbol_name(variable)?));
                let full =
                    [context.bytes(name), b"_", own, format!("_descriptor_set{set}_binding{binding}").as_bytes()]
                        .concat();
                Some((
                    binding,
                    (context.string(full), context.pointee(module.attr(variable, names::TYPE)?.as_type()?)?.0),
                ))
            };
            Some((name, module.top_ops().filter_map(buffer).collect()))
        };
        let mut types = Types::default();
        types.flavor = Flavor::Mlir { opencl: false };
        Self { buffers: outer.top_ops().filter_map(of_module).collect(), types }
    }
}

/// Puts the name of a `spirv.module` before that of its kernel.
pub fn qualify_entry_point(context: &Context, outer: &mut Body, op: Op) -> Result<()> {
    let (prefix, origin) = (outer.symbol_name(op).map_or(PREFIX, |name| context.bytes(name)), outer.origin(op));
    let Some(module) = outer.nested_mut(op) else { return Ok(()) };
    let entry_points = module.top_ops().filter(|&op| module.kind(op) == op::EntryPoint);
    let [kernel] = entry_points.filter_map(|op| module.attr(op, names::FN)?.as_symbol()).collect::<Vec<_>>()[..] else {
        return Err(Diagnostic::new(origin, "the module must have exactly one entry point"));
    };
    let qualified = context.string([prefix, b"_", context.bytes(kernel)].concat());
    spirula_passes::rename_symbols(context, module, [(kernel, qualified)].into_iter().collect());
    for function in module.top_ops().filter(|&op| module.symbol_name(op) == Some(kernel)).collect::<Vec<_>>() {
        module.set_attr(function, names::SYM_NAME, Attr::string(qualified));
    }
    Ok(())
}

pub fn launch(lowering: &mut Lowering<'_, '_>, op: Op) -> Rewritten {
    let (context, view) = (lowering.context, lowering.view(op));
    let path = view
        .attr(gpu::attributes::KERNEL)
        .and_then(|path| context.items(context.fields(path, Record::NestedSymbol)?[0]?));
    let path = path.and_then(|path| path.first()?.as_symbol().zip(path.get(1)?.as_symbol()));
    let ((module, kernel), [.., arguments, _]) = path.zip(view.groups::<13>()).ok_or(Refusal::NoPattern)?;
    let (module, arguments) = (context.string([PREFIX, context.bytes(module)].concat()), arguments.to_vec());
    if lowering.body.result(op).is_some() {
        return refuse("it is asynchronous", &[]);
    }
    if !lowering.conversion.kernels.buffers.contains_key(&module) {
        return refuse(format!("there is no spirv.module '{}'", context.text(module)), &[]);
    }
    let name = [context.bytes(module), b"_", context.bytes(kernel)].concat();
    let callee = lowering.conversion.declare_function(context, &name, &[], &[]);
    let copy = |lowering: &mut Lowering<'_, '_>, operands: [_; 3]| {
        lowering.create(
            NewOp::new(llvm::Memcpy).operands(&operands).attrs(&[NamedAttr::new(IS_VOLATILE, Attr::bool(false))]),
        );
    };
    let mut copies_back = Vec::new();
    for (argument, binding) in arguments.into_iter().zip(0..) {
        let memref = context
            .memref(lowering.type_of(argument))
            .filter(|memref| memref.shape.is_some() && memref.layout.is_none());
        let Some(memref) = memref else { return refuse(format!("its argument {binding} is not a plain memref"), &[]) };
        let Kernels { buffers, types } = &mut lowering.conversion.kernels;
        let Some(&(name, pointee)) = buffers[&module].get(&binding) else {
            return refuse(format!("'{}' has no variable with the binding {binding}", context.text(module)), &[]);
        };
        let attrs = [
            NamedAttr::new(GLOBAL_TYPE, Attr::of_type(types.of_value(context, pointee)?)),
            NamedAttr::new(ADDR_SPACE, Attr::i32(0)),
            NamedAttr::new(LINKAGE, Linkage::LinkOnce.attr()),
        ];
        let (global, descriptor) =
            (lowering.conversion.declare(llvm::Global, name, &attrs), lowering.converted(argument)?);
        let bytes = extent_of(lowering, memref, descriptor)?.bytes;
        let buffer = lowering.extract_value(descriptor, &[ALLOCATED]);
        let global = lowering.address_of(global, llvm::pointer_type(context, 0));
        copy(lowering, [global, buffer, bytes]);
        copies_back.push([buffer, global, bytes]);
    }
    lowering.call(callee, &[], None, &[]);
    copies_back.into_iter().for_each(|operands| copy(lowering, operands));
    Ok(())
}
