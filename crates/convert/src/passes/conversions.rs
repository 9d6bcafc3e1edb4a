//! The passes that run the patterns: on the ops of some dialects, or on a copy of each `gpu.module`.

use super::storage_classes::map_spaces;
use super::unrolling::Unrolling;
use crate::bodies::{attached_target, convert_module, convert_ops};
use crate::device::Device;
use crate::state::{Scope, Sources, ToSpirv};
use crate::types::{TypeConverter, TypeOptions};
use spirula_ir::{
    Attr, Body, Context, NamedAttr, NewOp, Op, Traits, Type, builtin, func, gpu, grow_stack, names, symbols,
};
use spirula_passes::{Outcome, Pass, PassOptions, Target};
use spirula_rewrite::conversion::reconcile_casts;

type Created = Result<Box<dyn Pass>, String>;

const OF_KERNELS: Sources = Sources::GPU
    .union(Sources::ARITH)
    .union(Sources::MEMREF)
    .union(Sources::FUNC)
    .union(Sources::VECTOR)
    .union(Sources::SCF);

/// The options that a pass takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Options {
    None,
    Emulation,
    Index,
    Memory,
}

fn type_options(given: &mut PassOptions, known: Options) -> Result<TypeOptions, String> {
    let mut options = TypeOptions::default();
    if known == Options::Emulation {
        options.emulates_narrow_scalars = given.flag("emulate-lt-32-bit-scalar-types")?.unwrap_or(true);
        options.emulates_small_floats = given.flag("emulate-unsupported-float-types")?.unwrap_or(true);
    }
    if matches!(known, Options::Index | Options::Memory) && given.flag("use-64bit-index")? == Some(true) {
        options.index = Type::I64;
    }
    if known == Options::Memory {
        options.bool_bits = given.limit("bool-num-bits")?.map_or(8, |bits| bits.try_into().unwrap_or(u32::MAX));
    }
    Ok(options)
}

fn convert(target: &mut Target, options: TypeOptions, scope: Scope) -> Outcome {
    let device = Device::of_pass(target.context, target.around.target_env);
    let types = TypeConverter { context: target.context, device: &device, options };
    if !target.kind.is(Traits::FUNCTION) {
        return convert_module(types, scope, target.body);
    }
    match convert_ops(&mut ToSpirv::new(types, scope), target.body, false)?
        .iter()
        .find(|it| target.body.block_of(it.address).is_some())
    {
        Some(_) => Err(target.error("this function needs a global variable, so the pass must run on its module")),
        None => Ok(()),
    }
}

pub fn dialect_pass(given: &mut PassOptions, takes: Sources, known: Options) -> Created {
    let options = type_options(given, known)?;
    let must_take = if takes == Sources::ARITH || takes == Sources::INDEX { takes } else { Sources::empty() };
    Ok(Box::new(move |target: &mut Target| convert(target, options, Scope { takes, must_take })))
}

pub fn gpu_pass(given: &mut PassOptions) -> Created {
    let (options, scope) =
        (type_options(given, Options::Index)?, Scope { takes: OF_KERNELS, must_take: Sources::all() });
    let copier = KernelCopier { options, scope, nests: None };
    Ok(Box::new(move |target: &mut Target| copier.run(target.context, target.around.target_env, target.body)))
}

pub fn all_in_one_pass(given: &mut PassOptions) -> Created {
    let mut flag = |name, default| given.flag(name).map(|given| given.unwrap_or(default));
    let unrolling =
        Unrolling { signatures: flag("run-signature-conversion", true)?, bodies: flag("run-vector-unrolling", true)? };
    let (copies_modules, nests) = (flag("convert-gpu-modules", false)?, Some(flag("nest-in-gpu-module", false)?));
    let takes = OF_KERNELS | Sources::INDEX | Sources::UB | Sources::ROUNDED_DIVISIONS;
    let (options, scope) = (TypeOptions::default(), Scope { takes, must_take: Sources::empty() });
    Ok(Box::new(move |target: &mut Target| {
        unrolling.run(target)?;
        let (context, target_env) = (target.context, target.around.target_env);
        if copies_modules {
            return KernelCopier { options, scope, nests }.run(context, target_env, target.body);
        }
        map_spaces(context, target.body, Device::of_pass(context, target_env).is_opencl());
        convert(target, options, scope)
    }))
}

/// Converts a copy of each `gpu.module`. The original stays, since launches name its kernels.
#[derive(Clone, Copy)]
struct KernelCopier {
    options: TypeOptions,
    scope: Scope,
    /// Whether the copy goes inside the original. `None` is for OpenCL alone, and replaces the kernels by stubs.
    nests: Option<bool>,
}

impl KernelCopier {
    fn run(self, context: &Context, target_env: Option<Attr>, outer: &mut Body) -> Outcome {
        for op in outer.top_ops().collect::<Vec<_>>() {
            let target_env = outer.attr(op, names::SPIRV_TARGET_ENV).or(target_env);
            match outer.kind(op) {
                gpu::Module => self.copy(context, attached_target(context, outer, op).or(target_env), outer, op)?,
                builtin::Module if let Some(inner) = outer.nested_mut(op) => {
                    grow_stack(|| self.run(context, target_env, inner))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn copy(self, context: &Context, target_env: Option<Attr>, outer: &mut Body, module: Op) -> Outcome {
        let (device, origin) = (Device::of_pass(context, target_env), outer.origin(module));
        // It is converted in a module of its own, so that the time does not grow with the number of its neighbours.
        let (mut holder, block) = Body::with_block();
        let copy = holder.push(block, NewOp::new(gpu::Module).attrs(outer.attrs(module)).at(origin));
        holder.set_nested(copy, outer.nested(module).cloned().unwrap_or_default());
        map_spaces(context, &mut holder, device.is_opencl());
        convert_module(TypeConverter { context, device: &device, options: self.options }, self.scope, &mut holder)?;

        let content = holder.nested_mut(copy).map(std::mem::take).unwrap_or_default();
        let converted = NewOp::new(holder.kind(copy)).attrs(holder.attrs(copy)).at(origin);
        match outer.nested_mut(module).filter(|_| self.nests.unwrap_or(device.is_opencl())) {
            Some(inner) => {
                if self.nests.is_none() {
                    leave_stubs(context, inner);
                }
                let (converted, entry) = (inner.create(converted), inner.entry().expect("a module has a block"));
                inner.set_nested(converted, content);
                inner.prepend(entry, converted);
            }
            None => {
                let converted = outer.create(converted);
                outer.set_nested(converted, content);
                outer.insert_before(module, converted);
            }
        }
        Ok(())
    }
}

/// Replaces each `gpu.func` by an empty function that launches can still name.
fn leave_stubs(context: &Context, module: &mut Body) {
    for kernel in module.top_ops().filter(|&op| module.kind(op) == gpu::Func).collect::<Vec<_>>() {
        let (mut stub, block) = Body::with_block();
        let (inputs, _) = symbols::signature(context, module, kernel).unwrap_or_default();
        inputs.iter().for_each(|&ty| _ = stub.add_argument(block, ty));
        stub.push(block, NewOp::new(func::Return).at(module.origin(kernel)));
        let kept = [names::SYM_NAME, names::FUNCTION_TYPE, gpu::attributes::GPU_KERNEL];
        module.retain_attrs(kernel, |entry: NamedAttr| kept.contains(&entry.name));
        module.set_kind(kernel, func::Func);
        module.set_nested(kernel, stub);
    }
}

pub fn reconcile(target: &mut Target) -> Outcome {
    target.for_each_body(&|_, body| {
        let casts: Vec<_> = body.walk(Body::ROOT).filter(|&op| body.kind(op) == builtin::UnrealizedCast).collect();
        if !casts.is_empty() {
            reconcile_casts(body, &casts);
        }
    })
}
