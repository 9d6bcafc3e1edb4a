//! Lists the needs of a module, one by one, each with the place that has it.

use super::usage::Usage;
use spirula_ir::availability::{Need, NeedFinder, Source, Subject};
use spirula_ir::grammar::{EnumKind, addressing_model, memory_model};
use spirula_ir::{Body, Context, NamedAttr, NewOp, Op, Origin, Set, names, op, parallel};

/// The needs that `search` reports, each at its first place.
fn distinct(search: impl FnOnce(&mut dyn FnMut(Origin, &Need))) -> Vec<(Origin, Need)> {
    let (mut needs, mut seen) = (Vec::new(), Set::default());
    search(&mut |origin, need| {
        let subject = match need.subject {
            Subject::Instruction(instruction) => instruction.name(),
            Subject::Enumerant(_, enumerant) => enumerant.name(),
            Subject::Feature(text) => text,
        };
        let demands = (std::ptr::from_ref(need.availability), need.substitutes.map(std::ptr::from_ref));
        needs.extend(seen.insert((subject, demands, need.source == Source::Detail)).then_some((origin, *need)));
    });
    needs
}

/// The needs of the `spirv.module` with these attributes, body and origin: those of its ops, then those of its own
/// attributes but for its triple, and last those that follow from how it uses things. Each comes at its first place.
pub fn needs_of(context: &Context, attrs: &[NamedAttr], module: &Body, origin: Origin) -> Vec<(Origin, Need)> {
    let of_ops = || {
        distinct(|visit| {
            let mut finder = NeedFinder::new(context);
            finder.in_body(module, &mut |body: &Body, op: Op, need| visit(body.origin(op), need));
            let attrs: Vec<_> = attrs.iter().copied().filter(|entry| entry.name != names::VCE_TRIPLE).collect();
            let mut outer = Body::new();
            let root = outer.create(NewOp::new(op::Module).attrs(&attrs));
            finder.of_op(&outer, root).iter().for_each(|need| visit(origin, need));
        })
    };
    let model = |name, kind| NamedAttr::find(attrs, name).and_then(|model| model.as_enum(kind));
    let physical = [addressing_model::Physical32, addressing_model::Physical64].map(Some);
    let usage = Usage {
        context,
        is_logical: !physical.contains(&model(names::ADDRESSING_MODEL, EnumKind::AddressingModel)),
        has_vulkan_model: model(names::MEMORY_MODEL, EnumKind::MemoryModel) == Some(memory_model::Vulkan),
    };
    let of_usage = || distinct(|visit| usage.in_module(module, visit));
    let size = module.top_ops().filter_map(|op| module.nested(op)).map(Body::op_count).sum();
    let (first, last) =
        if parallel::is_worthwhile(size) { rayon::join(of_ops, of_usage) } else { (of_ops(), of_usage()) };
    [first, last].concat()
}
