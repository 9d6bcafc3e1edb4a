//! Lowers SPIR-V to the LLVM dialect and to LLVM IR. Nothing here links LLVM.
//!
//! One lowering (`lower`) makes ops of the llvm dialect. They are printed as MLIR text, or written as LLVM IR
//! (`ir_text`).
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "opcodes are matched by the grammar's names")]

mod ir_text;
mod layouts;
mod lower;
mod syntax;

use lower::{Flavor, Result, lower_module};
use spirula_analysis::constants::is_specialized;
use spirula_ir::{Attr, Body, Dialect, Module, builtin, names, op};
use spirula_passes::{
    Message, Outcome, Pass, PassOptions, Registration, Target, fold_once, freeze_operations, freeze_spec_constants,
    frozen_module,
};

/// `--convert-spirv-to-llvm`.
pub const CONVERT_TO_LLVM: Registration = Registration {
    name: "convert-spirv-to-llvm",
    summary: "Lower to the LLVM dialect (client-api=OpenCL maps address spaces)",
    create: create_pass,
};

/// `--lower-host-to-llvm`.
pub const LOWER_HOST: Registration = Registration {
    name: "lower-host-to-llvm",
    summary: "Lower host code to the LLVM dialect, and launches to calls",
    create: |_| Ok(Box::new(lower::host::run)),
};

fn create_pass(options: &mut PassOptions) -> std::result::Result<Box<dyn Pass>, String> {
    let unmapped = |client| format!("{client} has no address space mapping, so all pointers are in address space 0");
    let (opencl, warning) = match options.text("client-api") {
        Some("OpenCL") => (true, None),
        None | Some("Unknown") => (false, None),
        Some(client @ ("Metal" | "Vulkan" | "WebGPU")) => (false, Some(unmapped(client))),
        Some(other) => return Err(format!("client-api is Unknown, Metal, OpenCL, Vulkan or WebGPU, not '{other}'")),
    };
    Ok(Box::new(move |target: &mut Target| {
        target.messages.extend(warning.clone().map(|text| Message::Warning(target.origin, text)));
        convert(target, Flavor::Mlir { opencl })
    }))
}

/// The LLVM dialect has no specialization constants, so they take their defaults.
fn freeze_all(target: &mut Target) -> Outcome {
    if target.kind == op::Module && target.body.top_ops().any(|op| is_specialized(target.body.kind(op))) {
        return freeze_spec_constants(target, &[]);
    }
    target.for_each_child(
        |kind| kind == op::Module || kind == builtin::Module,
        |inner| spirula_ir::grow_stack(|| freeze_all(inner)),
    )
}

fn convert(target: &mut Target, flavor: Flavor) -> Outcome {
    if !matches!(target.kind, op::Module | builtin::Module) {
        return Err(target.error("convert-spirv-to-llvm runs on a module"));
    }
    freeze_all(target)?;
    target.for_each_body(&|around, body| {
        freeze_operations(around.context, body);
        fold_once(around, body);
    })?;
    let name = target.attr(names::SYM_NAME).and_then(Attr::as_string).filter(|_| target.kind == op::Module);
    lower_module(target.context, flavor, name, target.body)?;
    if std::mem::replace(&mut target.kind, builtin::Module) == op::Module {
        target.attrs.retain(|entry| entry.name == names::SYM_NAME);
    }
    Ok(())
}

/// The body of the one module of an input, if that is in the llvm dialect already.
fn lowered_body(module: &Module) -> Option<&Body> {
    let (mut body, mut depth) = (&module.top, 0);
    while let Some(only) =
        body.top_ops().next().filter(|&op| body.next_op(op).is_none() && body.kind(op) == builtin::Module)
    {
        (body, depth) = (body.nested(only)?, depth + 1);
    }
    // An empty `spirv.module` is lowered to an empty module inside the input's own.
    body.top_ops().next().map_or(depth > 1, |first| body.kind(first).dialect() == Dialect::Llvm).then_some(body)
}

/// LLVM IR for a module that verifies. One in the spirv dialect is lowered in place, with its specialization constants
/// at their defaults, and is of no further use.
pub fn to_llvm_ir(module: &mut Module) -> Result<String> {
    if let Some(body) = lowered_body(module) {
        return ir_text::write(&module.context, body);
    }
    let target = frozen_module(module, &[])?;
    lower_module(target.context, Flavor::Exact, target.attr(names::SYM_NAME).and_then(Attr::as_string), target.body)?;
    ir_text::write(target.context, target.body)
}
