//! Lists the needs of a module, one by one, each with the place that has it.

use super::usage::Usage;
use spirula_ir::availability::{Need, NeedFinder};
use spirula_ir::grammar::{EnumKind, addressing_model, memory_model};
use spirula_ir::{Body, Context, NamedAttr, NewOp, Op, Origin, names, op};

/// Visits the needs of the `spirv.module` with these attributes, body and origin: those of its ops, then those of its
/// own attributes but for its triple, and last those that follow from how it uses things. A need may come many times.
pub fn for_each_need(
    context: &Context,
    attrs: &[NamedAttr],
    module: &Body,
    origin: Origin,
    visit: &mut dyn FnMut(Origin, &Need),
) {
    let mut finder = NeedFinder::new(context);
    finder.in_body(module, &mut |body: &Body, op: Op, need| visit(body.origin(op), need));
    let model = |name, kind| NamedAttr::find(attrs, name).and_then(|model| model.as_enum(kind));
    let physical = [addressing_model::Physical32, addressing_model::Physical64].map(Some);
    let usage = Usage {
        context,
        is_logical: !physical.contains(&model(names::ADDRESSING_MODEL, EnumKind::AddressingModel)),
        has_vulkan_model: model(names::MEMORY_MODEL, EnumKind::MemoryModel) == Some(memory_model::Vulkan),
    };
    let attrs: Vec<_> = attrs.iter().copied().filter(|entry| entry.name != names::VCE_TRIPLE).collect();
    let mut outer = Body::new();
    let root = outer.create(NewOp::new(op::Module).attrs(&attrs));
    finder.of_op(&outer, root).iter().for_each(|need| visit(origin, need));
    usage.in_module(module, visit);
}
