//! Runs the conversion on one body: that of a module, of a function, or of an op that stays.

use super::flatten::{flatten, hoist_variables};
use super::globals::Globals;
use super::state::{CurrentBody, Lowering, ToLlvm};
use spirula_ir::rules::broken;
use spirula_ir::{Block, Body, Context, Dialect, Op, OpView, SideTable, Str, grow_stack};
use spirula_rewrite::conversion::{Failure, Refusal, Rewriter, Rewritten};

/// What owns a body.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// With the name of a `spirv.module`.
    Module(Option<Str>),
    /// A `spirv.func`, whose arguments are converted.
    Function,
    /// An op that stays, such as `func.func`.
    Other,
}

/// A refusal blames the op that it is about.
pub fn lower_body(context: &Context, mut conversion: ToLlvm, owner: Owner, body: &mut Body) -> Rewritten<ToLlvm> {
    if let Owner::Module(name) = owner {
        conversion.globals = Globals::new(context, name, body);
    }
    let yielded = flatten(body);
    if conversion.is_exact() {
        hoist_variables(body);
    }
    let is_module = matches!(owner, Owner::Module(_));
    let current = CurrentBody { is_module, old_ops: body.op_count(), ..CurrentBody::default() };
    let outer = std::mem::replace(&mut conversion.current, current);
    let blocks = blocks_to_convert(body, owner);
    let mut lowering = Rewriter::new(context, body, conversion);
    yielded.into_iter().for_each(|(result, value)| lowering.replace_value(result, value));
    blocks.into_iter().try_for_each(|block| lowering.convert_arguments(block))?;
    let converted = lowering.run().map(|conversion| ToLlvm { current: outer, ..conversion });
    converted.map_err(|Failure { op, refusal }| {
        let reason = if let Refusal::Because(reason) = refusal { reason } else { broken("", "", &[]) };
        reason.blaming(&OpView::new(context, body, op)).into()
    })
}

/// A block that a branch of another dialect leads to keeps its types. So does one in a region that stays, unless
/// SPIR-V's branches lead to it.
fn blocks_to_convert(body: &Body, owner: Owner) -> Vec<Block> {
    let (mut is_kept, mut blocks) = (SideTable::sized(body.block_count(), false), Vec::new());
    if owner == Owner::Function {
        blocks.extend(body.blocks(Body::ROOT));
    }
    for op in body.walk(Body::ROOT) {
        for successor in body.successors(op) {
            is_kept[successor.block] |= body.kind(op).dialect() != Dialect::Spirv;
            blocks.push(successor.block);
        }
    }
    // Marking each block as it is taken leaves out its repeats.
    blocks.retain(|&block| !is_kept.replace(block, true));
    blocks
}

/// Lowers the body of an isolated op in place.
pub fn lower_nested(lowering: &mut Lowering<'_>, op: Op, owner: Owner) -> Rewritten {
    lowering.commit();
    let (context, nested) = (lowering.context, lowering.body.nested_mut(op).ok_or(Refusal::NoPattern)?);
    let mut conversion = std::mem::take(&mut lowering.conversion);
    let outer = matches!(owner, Owner::Module(_)).then(|| std::mem::take(&mut conversion.globals));
    lowering.conversion = grow_stack(|| lower_body(context, conversion, owner, nested))?;
    if let Some(outer) = outer {
        lowering.conversion.globals = outer;
    }
    Ok(())
}
