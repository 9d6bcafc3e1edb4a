//! `--tosa-to-spirv-tosa`: puts one `spirv.module` of graphs in the place of a module's functions of `tosa` ops.

use crate::write::{DEFAULT_VERSION, ModuleWriter};
use crate::{Located, read, rules};
use spirula_ir::{Op, builtin, grow_stack};
use spirula_passes::{Registration, Target};

pub const TOSA_TO_SPIRV_TOSA: Registration = Registration {
    name: "tosa-to-spirv-tosa",
    summary: "Turn functions of tosa ops into ARM graphs",
    create: |_| Ok(Box::new(run)),
};

fn run(target: &mut Target) -> Located {
    target.for_each_child(|kind| kind == builtin::Module, |inner| grow_stack(|| run(inner)))?;
    let mut found = read::find(target.context, target.body);
    found.retain(|found| found.is_tosa() && std::ptr::eq(found.parent, target.body));
    let graphs = found.iter().map(|found| found.read().and_then(|graph| rules::check(&graph).map(|()| graph)));
    let (graphs, functions): (Vec<_>, Vec<Op>) =
        (graphs.collect::<Located<_>>()?, found.iter().map(|it| it.op).collect());
    let (Some(origin), Some(block)) = (graphs.first().map(|graph| graph.origin), target.body.entry()) else {
        return Ok(());
    };
    let mut writer = ModuleWriter::new(target.context);
    writer.add_all(&graphs);
    drop(graphs);
    writer.append_to(target.body, block, DEFAULT_VERSION, origin);
    functions.into_iter().for_each(|function| target.body.detach(function));
    Ok(())
}
