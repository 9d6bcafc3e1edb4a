//! `--gpu-module-to-binary`: a `gpu.module` that holds a `spirv.module` becomes a `gpu.binary` of its words.

use super::targets::for_each_owner;
use spirula_ir::gpu::attributes::{OBJECTS, OFFLOADING_HANDLER, TARGETS};
use spirula_ir::{Attr, Body, Context, Diagnostic, NamedAttr, NewOp, Op, Record, gpu, names, op};
use spirula_passes::{Outcome, Pass, PassOptions, Target};

pub fn create(given: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    // The format that an object states. A fat binary is the default, and states none.
    let format = match given.text("format") {
        None | Some("fatbin" | "fatbinary") => None,
        Some("bin" | "binary") => Some("bin"),
        Some("isa" | "assembly") => Some("assembly"),
        Some("llvm" | "offloading") => Some("offload"),
        Some(other) => return Err(format!("'format' takes offloading, assembly, binary or fatbinary, not '{other}'")),
    };
    Ok(Box::new(move |target: &mut Target| {
        let format = format.map(|name| target.context.string_attr(name));
        for_each_owner(target.body, &mut |outer, op| match outer.kind(op) {
            gpu::Module => serialize(target.context, outer, op, format),
            _ => Ok(()),
        })
    }))
}

fn serialize(context: &Context, outer: &mut Body, module: Op, format: Option<Attr>) -> Outcome {
    let (origin, inner) = (outer.origin(module), outer.nested_mut(module).map(std::mem::take).unwrap_or_default());
    let targets = outer.attr(module, TARGETS).and_then(|targets| context.items(targets)).unwrap_or_default();
    let held: Vec<_> = inner.top_ops().filter(|&op| inner.kind(op) == op::Module).collect();
    let words = match held[..] {
        _ if targets.is_empty() => Err(Diagnostic::new(origin, "the module has no target attributes")),
        _ if targets.iter().any(|&target| context.fields(target, Record::TargetEnv).is_none()) => {
            Err(Diagnostic::new(origin, "only a #spirv.target_env can be serialized for"))
        }
        [only] => spirula_encode::encode(
            context,
            &inner,
            only,
            &spirula_encode::Options { debug_info: false, mlir_compatible: true, ..Default::default() },
        ),
        _ => Err(Diagnostic::new(origin, "the module must hold exactly one 'spirv.module'")),
    }?;
    let bytes = context.string_attr(words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    let objects: Vec<_> = targets
        .iter()
        .map(|&target| context.record(Record::GpuObject, &[Some(target), None, format, Some(bytes)]))
        .collect();
    let kept =
        outer.attrs(module).iter().copied().filter(|entry| [names::SYM_NAME, OFFLOADING_HANDLER].contains(&entry.name));
    let attrs: Vec<_> = kept.chain([NamedAttr::new(OBJECTS, context.array(&objects))]).collect();
    let binary = outer.create(NewOp::new(gpu::Binary).attrs(&attrs).at(origin));
    outer.insert_before(module, binary);
    outer.detach(module);
    Ok(())
}
