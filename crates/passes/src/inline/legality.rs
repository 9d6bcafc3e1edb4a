//! Which functions can be inlined, and what their copies need of the place of the call.

use spirula_ir::grammar::{EnumKind, function_parameter_attribute};
use spirula_ir::{Attr, Body, Context, Op, Traits, names, op, structured};

#[derive(Clone, Copy)]
pub struct Summary {
    pub ops: usize,
    /// How deep its regions nest.
    pub depth: usize,
    /// Whether it has more than one block of its own, so that a copy splits the block of the call.
    pub splits: bool,
    /// Whether it has a variable with an initializer outside of its first block, where no store could replace that.
    pub initializes_late: bool,
}

/// Whether a function's constructs are plain blocks with merge instructions.
pub fn is_flat(body: &Body) -> bool {
    let mut ends = body.blocks(Body::ROOT).iter().filter_map(|&block| body.last_op(block));
    ends.any(|end| matches!(body.kind(end), op::SelectionMerge | op::LoopMerge))
}

/// An argument that is passed by value is the callee's own copy.
fn copies_an_argument(context: &Context, module: &Body, function: Op) -> bool {
    let by_value = Attr::enumerant(EnumKind::FunctionParameterAttribute, function_parameter_attribute::ByVal);
    let arguments = module.attr(function, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
    let mut entries = arguments.iter().flat_map(|&dictionary| context.entries(dictionary).unwrap_or_default());
    entries
        .any(|entry| entry.value == by_value || context.items(entry.value).is_some_and(|all| all.contains(&by_value)))
}

impl Summary {
    /// `None` if the function cannot be inlined anywhere.
    pub fn of(context: &Context, module: &Body, function: Op) -> Option<Self> {
        let body = module.nested(function).filter(|body| !is_flat(body))?;
        let entry = body.entry().filter(|_| !copies_an_argument(context, module, function))?;
        let mut summary = Self { ops: 0, depth: 0, splits: body.blocks(Body::ROOT).len() > 1, initializes_late: false };
        let mut depths = vec![0; body.region_count()];
        for op in body.walk(Body::ROOT) {
            let (kind, block) = (body.kind(op), body.block_of(op)?);
            let depth = depths[body.region_of(block)?.index()];
            body.regions(op).iter().for_each(|region| depths[region.index()] = depth + 1);
            let is_legal = match kind {
                op::Return | op::ReturnValue | op::FuncReturn => depth == 0,
                op::Unreachable => {
                    depth > 0
                        || summary.splits
                        || spirula_ir::symbols::signature(context, module, function)?.1.is_empty()
                }
                op::Branch | op::BranchConditional | op::Switch | op::Merge | op::Yield => true,
                op::Unregistered | op::UnrealizedCast => false,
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
