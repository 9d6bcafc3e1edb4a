//! Which functions can be inlined, and what their copies need of the place of the call.

use spirula_ir::grammar::{EnumKind, decoration, function_parameter_attribute};
use spirula_ir::{
    Attr, Body, Context, Op, SideTable, Traits, TypeClass, builtin, decorations, func, names, op, structured, symbols,
};

#[derive(Clone, Copy)]
pub struct Summary {
    pub ops: usize,
    /// How deep its regions nest.
    pub depth: usize,
    /// Whether it has more than one block of its own, so that a copy splits the block of the call.
    pub splits: bool,
    /// Whether it has a variable with an initializer outside of its first block, where no store could replace that.
    pub initializes_late: bool,
    /// Whether a copy has a `spirv.Unreachable`, which would be a second way out of a continue construct.
    pub has_dead_end: bool,
}

/// Whether a function's constructs are plain blocks with merge instructions.
pub fn is_flat(body: &Body) -> bool {
    let mut ends = body.blocks(Body::ROOT).iter().filter_map(|&block| body.last_op(block));
    ends.any(|end| matches!(body.kind(end), op::SelectionMerge | op::LoopMerge))
}

/// Whether a parameter is more than a name for its argument. One that is passed by value is the callee's own copy.
pub fn has_special_parameter(context: &Context, module: &Body, function: Op) -> bool {
    let by_value = Attr::enumerant(EnumKind::FunctionParameterAttribute, function_parameter_attribute::ByVal);
    let arguments = module.attr(function, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
    let mut entries = arguments.iter().flat_map(|&dictionary| context.entries(dictionary).unwrap_or_default());
    let binding = [decoration::NonUniform, decoration::Volatile, decoration::Coherent];
    entries.any(|entry| {
        decorations::named(context, entry.name).is_some_and(|named| binding.contains(&named.kind))
            || context.items(entry.value).unwrap_or(&[entry.value]).iter().any(|&value| {
                value == by_value || value.as_enum(EnumKind::Decoration).is_some_and(|kind| binding.contains(&kind))
            })
    })
}

impl Summary {
    /// `None` if the function cannot be inlined anywhere.
    pub fn of(context: &Context, module: &Body, function: Op) -> Option<Self> {
        let body = module.nested(function).filter(|body| !is_flat(body))?;
        let entry = body.entry().filter(|_| !has_special_parameter(context, module, function))?;
        let (splits, results) = (body.blocks(Body::ROOT).len() > 1, symbols::signature(context, module, function)?.1);
        // The results of a callee with several blocks become phis, which cannot hold an image or a sampler.
        let opaque = TypeClass::IMAGE | TypeClass::SAMPLED_IMAGE | TypeClass::GRAMMAR;
        if splits && results.iter().any(|&ty| context.class_of(ty).intersects(opaque)) {
            return None;
        }
        let mut summary = Self { ops: 0, depth: 0, splits, initializes_late: false, has_dead_end: false };
        let mut depths = SideTable::sized(body.region_count(), 0);
        for op in body.walk(Body::ROOT) {
            let (kind, block) = (body.kind(op), body.block_of(op)?);
            let depth = depths[body.region_of(block)?];
            body.regions(op).iter().for_each(|region| depths[*region] = depth + 1);
            let is_legal = match kind {
                op::Return | op::ReturnValue | func::Return => depth == 0,
                op::Unreachable => {
                    summary.has_dead_end |= depth > 0 || splits;
                    summary.has_dead_end || results.is_empty()
                }
                op::Branch | op::BranchConditional | op::Switch | op::Merge | op::Yield => true,
                builtin::Unregistered | builtin::UnrealizedCast => false,
                // A terminator that ends the invocation may not stand in a loop's continue construct.
                _ => structured::is_exit(kind) || !kind.is(Traits::TERMINATOR | Traits::ISOLATED),
            };
            if !is_legal {
                return None;
            }
            summary.ops += 1;
            summary.depth = summary.depth.max(depth);
            summary.initializes_late |= kind == op::Variable && !body.operands(op).is_empty() && block != entry;
        }
        Some(summary)
    }
}
