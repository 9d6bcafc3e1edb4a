//! `--lower-host-to-llvm`: the host's functions become the llvm dialect, and each launch becomes a call of its kernel.
//!
//! With `--convert-spirv-to-llvm` on the kernels, the two halves link into a program that runs one invocation of each
//! launch on the CPU. They meet by name: in the kernel's function, and in one global for each buffer. An op that has no
//! lowering here stays, between casts.

mod functions;
mod launches;
mod memrefs;
mod scalars;

use super::Result;
use launches::Kernels;
use spirula_ir::llvm::{self, Form, Signature};
use spirula_ir::{Attr, Body, Context, Dialect, NamedAttr, NewOp, Op, OpKind, Set, Str, Type, func, gpu, names};
use spirula_passes::{Outcome, Target};
use spirula_rewrite::conversion::{Conversion, Refusal, Rewriter, Rewritten, Standing, refuse};

type Lowering<'a, 'm> = Rewriter<'a, &'m mut Host>;

/// What the functions of a module share.
struct Host {
    kernels: Kernels,
    /// The names of the module's symbols, with those in `undeclared`.
    symbols: Set<Str>,
    /// What the lowered code names and the module lacks.
    undeclared: Vec<(OpKind, Vec<NamedAttr>)>,
}

impl Host {
    fn declare(&mut self, kind: OpKind, name: Str, attrs: &[NamedAttr]) -> Attr {
        if self.symbols.insert(name) {
            self.undeclared.push((kind, [&[NamedAttr::new(names::SYM_NAME, Attr::string(name))], attrs].concat()));
        }
        Attr::symbol(name)
    }

    fn declare_function(&mut self, context: &Context, name: &[u8], inputs: &[Type], results: &[Type]) -> Attr {
        self.declare(llvm::Func, context.string(name), &[signature(context, inputs, results)])
    }
}

fn signature(context: &Context, inputs: &[Type], results: &[Type]) -> NamedAttr {
    let ty = llvm::function_type(context, Signature { inputs, results, is_variadic: false });
    NamedAttr::new(names::FUNCTION_TYPE, Attr::of_type(ty))
}

fn lowered_type(context: &Context, ty: Type) -> Rewritten<Type> {
    match context.memref(ty) {
        Some(memref) if memref.space.is_none() && (memref.shape.is_none() || memref.strides(context).is_some()) => {
            lowered_type(context, memref.element).map(|_| memrefs::descriptor_type(context, memref))
        }
        None if ty == Type::INDEX => Ok(Type::I64),
        None if Form::of(context, ty).is_value() => Ok(ty),
        _ => refuse("one of its types has no counterpart", &[]),
    }
}

impl Conversion for &mut Host {
    fn convert_type(&mut self, context: &Context, ty: Type) -> Rewritten<Type> {
        lowered_type(context, ty)
    }

    fn standing(lowering: &mut Rewriter<'_, Self>, op: Op) -> Rewritten<Standing> {
        let kind = lowering.body.kind(op);
        Ok(match kind.dialect() {
            Dialect::Arith | Dialect::Memref => Standing::Optional,
            Dialect::Func => Standing::Illegal,
            _ if kind == gpu::LaunchFunc => Standing::Illegal,
            _ => Standing::Legal,
        })
    }

    fn rewrite(lowering: &mut Rewriter<'_, Self>, op: Op) -> Rewritten {
        let kind = lowering.body.kind(op);
        let result = match (kind, kind.dialect()) {
            (func::Call, _) => functions::call(lowering, op)?,
            (func::Return, _) => {
                let operands = lowering.operands(op)?;
                lowering.create(NewOp::new(llvm::Return).operands(&operands));
                None
            }
            (gpu::LaunchFunc, _) => launches::launch(lowering, op).map(|()| None)?,
            (_, Dialect::Arith) => Some(scalars::lower(lowering, op)?),
            (_, Dialect::Memref) => memrefs::lower(lowering, op)?,
            _ => return Err(Refusal::NoPattern),
        };
        lowering.replace(op, result.as_slice());
        Ok(())
    }
}

fn failure(context: &Context, body: &Body, op: Op, refusal: Refusal) -> Box<spirula_ir::Diagnostic> {
    let reason = match refusal {
        Refusal::Because(reason) => format!(": {reason}"),
        Refusal::NoPattern => String::new(),
    };
    spirula_ir::Diagnostic::new(
        body.origin(op),
        format!("'{}' has no lowering to LLVM{reason}", body.op_name(context, op)),
    )
}

fn lower_module(context: &Context, module: &mut Body) -> Result<()> {
    let (ops, Some(block)) = (module.top_ops().collect::<Vec<_>>(), module.entry()) else { return Ok(()) };
    let symbols = module.top_ops().filter_map(|op| module.symbol_name(op)).collect();
    let mut host = Host { kernels: Kernels::of(context, module), symbols, undeclared: Vec::new() };
    for op in ops {
        match module.kind(op) {
            gpu::Module => module.detach(op),
            func::Func => functions::lower(context, &mut host, module, op)?,
            spirula_ir::op::Module => launches::qualify_entry_point(context, module, op)?,
            _ => {}
        }
    }
    for (kind, attrs) in host.undeclared {
        let declaration = module.create(NewOp::new(kind).attrs(&attrs));
        module.set_nested(declaration, Body::new());
        module.prepend(block, declaration);
    }
    Ok(())
}

pub fn run(target: &mut Target) -> Outcome {
    if target.kind != spirula_ir::builtin::Module {
        return Err(target.error("lower-host-to-llvm runs on a builtin.module"));
    }
    lower_module(target.context, target.body)
}
