//! Turns a selection whose arms only compute a little into selects.

use crate::function::edges::Edge;
use crate::function::{Function, Values};
use spirula_analysis::effects;
use spirula_ir::grammar::{EnumKind, selection_control};
use spirula_ir::{Block, Op, Type, TypeClass, Value, names, op};

/// The most ops that the two arms may hold, since both will run. Four times as many if the source asks for it.
const OPS: usize = 8;

pub fn run(function: &mut Function) -> bool {
    if function.is_rigid || function.body.region_count() == 1 {
        return false;
    }
    let mut changed = false;
    // Inner selections come first.
    for op in function.ops().into_iter().rev() {
        changed |= function.body.kind(op) == op::Selection && flatten(function, op).is_some();
    }
    function.commit();
    changed
}

/// The block of an arm if it has one, and what it passes to the merge block.
fn arm(function: &Function, edge: Edge, merge: Block) -> Option<(Option<Block>, Values)> {
    if edge.to == merge {
        return Some((None, edge.passed));
    }
    let jump = function.terminator(edge.to);
    let is_arm = function.body.kind(jump) == op::Branch && function.body.successors(jump)[0].block == merge;
    (is_arm && edge.passed.is_empty()).then(|| (Some(edge.to), function.operands(jump)))
}

/// The last op of an arm, if that is a plain store, with its pointer and value.
fn final_store(function: &Function, arm: Option<Block>) -> Option<(Op, Value, Value)> {
    let store = function.body.previous_op(function.terminator(arm?))?;
    let is_plain = function.body.kind(store) == op::Store && function.body.attrs(store).is_empty();
    (is_plain && !function.effects(store).is_volatile)
        .then(|| (store, function.operand(store, 0), function.operand(store, 1)))
}

fn flatten(function: &mut Function, selection: Op) -> Option<()> {
    let region = function.body.regions(selection)[0];
    let (merge, branch) = (function.merge_block(region), function.terminator(function.body.blocks(region)[0]));
    let control = function.body.attr(selection, names::SELECTION_CONTROL);
    let control = control.and_then(|control| control.as_enum(EnumKind::SelectionControl)).unwrap_or(0);
    if function.body.kind(branch) != op::BranchConditional || control & selection_control::DontFlatten != 0 {
        return None;
    }
    let mut edges = function.edges(branch).into_iter();
    let ((yes, if_yes), (no, if_no)) = (arm(function, edges.next()?, merge)?, arm(function, edges.next()?, merge)?);
    let arms = || [yes, no].into_iter().flatten();
    if arms().count() + 2 != function.body.blocks(region).len() {
        return None;
    }
    let stores = final_store(function, yes).zip(final_store(function, no)).filter(|(one, other)| one.1 == other.1);
    let is_replaced = |op: Op| {
        function.body.next_op(op).is_none()
            || effects::is_descriptive(function.body.kind(op)) && function.body.result(op).is_none()
            || stores.is_some_and(|(one, other)| op == one.0 || op == other.0)
    };
    let limit = if control & selection_control::Flatten != 0 { 4 * OPS } else { OPS };
    let work: Vec<_> =
        arms().flat_map(|arm| function.body.ops(arm)).filter(|&op| !is_replaced(op)).take(limit + 1).collect();
    let arguments = Values::from(function.body.arguments(merge));
    let is_possible = work.len() <= limit
        && work.iter().all(|&op| function.is_cheap(op) && function.can_always_run(op))
        && arguments.iter().all(|&it| can_select(function, function.type_of(it)) && !function.is_pinned_argument(it))
        && stores.is_none_or(|((_, _, x), (_, _, y))| {
            let is_plain = |value| function.body.defining_op(value).is_none_or(|op| function.is_plain(op));
            can_select(function, function.type_of(x)) && is_plain(x) && is_plain(y)
        });
    if !is_possible {
        return None;
    }
    for op in work {
        function.body.detach(op);
        function.body.insert_before(selection, op);
    }
    let condition = function.operand(branch, 0);
    for (argument, (x, y)) in arguments.into_iter().zip(if_yes.into_iter().zip(if_no)) {
        let chosen = select(function, selection, condition, x, y);
        function.replace(argument, chosen);
    }
    if let Some(((_, pointer, x), (_, _, y))) = stores {
        let chosen = select(function, selection, condition, x, y);
        function.store(selection, pointer, chosen);
    }
    function.erase(selection);
    Some(())
}

fn can_select(function: &Function, ty: Type) -> bool {
    let class = function.context.class_of(ty);
    let is_composite = class.intersects(TypeClass::MATRIX | TypeClass::STRUCT) && function.facts.selects_composites;
    (class.intersects(TypeClass::SCALAR | TypeClass::VECTOR) || is_composite) && function.facts.is_plain_data(ty)
}

fn select(function: &mut Function, anchor: Op, mut condition: Value, x: Value, y: Value) -> Value {
    let (context, ty) = (function.context, function.type_of(x));
    if x == y {
        return x;
    }
    if !function.facts.selects_composites && context.class_of(ty).contains(TypeClass::VECTOR) {
        let copies: Values = smallvec::smallvec![condition; context.element_count(ty).unwrap_or(0) as usize];
        condition = function.build(anchor, op::CompositeConstruct, &copies, context.with_scalar(ty, Type::I1));
    }
    function.build(anchor, op::Select, &[condition, x, y], ty)
}
