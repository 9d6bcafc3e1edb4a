//! Merges blocks that differ only in the values that they use, and drops phis that are given one value.
//!
//! Loops and switches are left alone, as are flat constructs: SPIR-V restricts who may branch to their blocks.

use crate::editor::Editor;
use crate::{dead_code, unreachable};
use spirula_analysis::Incoming;
use spirula_analysis::effects;
use spirula_ir::target::Vce;
use spirula_ir::{
    Block, Body, Map, NamedAttr, Op, OpKind, Region, SideTable, Successor, Traits, Type, TypeClass, Value, builtin,
    func, op,
};

/// One piece of what a block does, with the values from outside left out.
#[derive(PartialEq, Eq, Hash)]
enum Feature {
    Op(OpKind),
    Attr(NamedAttr),
    Defines(Type),
    /// The value that the block defines at this position.
    Local(usize),
    /// A value from outside that a phi could choose.
    Input(Type),
    /// A value from outside that must be this one.
    Exactly(Value),
    Target(Successor),
}

/// Each operand that comes from outside: its op and position.
type Inputs = Vec<(Op, usize)>;

/// Whether an operand may become a phi: it need not be a constant, a pointer or an opaque object.
fn can_vary(editor: &Editor, op: Op, position: usize) -> bool {
    let (kind, value) = (editor.body.kind(op), editor.body.operands(op)[position]);
    let is_data =
        TypeClass::COMPOSITE.union(TypeClass::SCALAR).contains(editor.context.class_of(editor.body.type_of(value)));
    let is_chain = editor.body.result_type(op).is_some_and(|ty| editor.context.pointee(ty).is_some());
    let is_plain = kind.is(Traits::PURE) && !kind.is(Traits::EXTENSION) && !is_chain && kind != op::ImageDrefGather;
    is_data
        && (is_plain || matches!(kind, op::Store | func::Call))
        && editor.around.can_choose(editor.body.type_of(value))
}

/// `None` for a block that cannot be merged with any other.
fn describe(editor: &Editor, block: Block) -> Option<(Vec<Feature>, Inputs)> {
    let body = &*editor.body;
    let (mut tokens, mut inputs, mut locals) = (Vec::new(), Vec::new(), Map::default());
    let define = |value: Value, tokens: &mut Vec<Feature>, locals: &mut Map<Value, usize>| {
        locals.insert(value, locals.len());
        tokens.push(Feature::Defines(body.type_of(value)));
        editor.users(value).all(|user| body.block_of(user) == Some(block)).then_some(())
    };
    body.arguments(block).iter().try_for_each(|&argument| define(argument, &mut tokens, &mut locals))?;
    for op in body.ops(block) {
        let kind = body.kind(op);
        // What is not known to be local to one invocation may depend on which others take the same branch.
        let is_local = kind.is(Traits::PURE | Traits::TERMINATOR) || matches!(kind, op::Load | op::Store | func::Call);
        if !is_local || effects::is_convergent(kind) || !body.regions(op).is_empty() || effects::is_pinned(body, op) {
            return None;
        }
        tokens.push(Feature::Op(kind));
        tokens.extend(body.attrs(op).iter().copied().map(Feature::Attr));
        for (position, &operand) in body.operands(op).iter().enumerate() {
            tokens.push(match locals.get(&operand) {
                Some(&local) => Feature::Local(local),
                None if can_vary(editor, op, position) => {
                    inputs.push((op, position));
                    Feature::Input(body.type_of(operand))
                }
                None => Feature::Exactly(operand),
            });
        }
        tokens.extend(body.successors(op).iter().copied().map(Feature::Target));
        body.results(op).try_for_each(|result| define(result, &mut tokens, &mut locals))?;
    }
    Some((tokens, inputs))
}

fn is_mergeable(body: &Body, region: Region) -> bool {
    let mut ends = body.blocks(region).iter().filter_map(|&block| body.last_op(block)).map(|last| body.kind(last));
    let is_plain =
        body.owner(region).is_none_or(|owner| body.kind(owner) == op::Selection && body.block_of(owner).is_some());
    // Past a selection's header, one edge of a conditional branch leaves a construct, and has to stay as it is.
    let has_exit = body.owner(region).is_some() && ends.clone().skip(1).any(|end| end == op::BranchConditional);
    is_plain
        && !has_exit
        && !ends.any(|end| matches!(end, op::Switch | op::SelectionMerge | op::LoopMerge | builtin::Unregistered))
}

/// The blocks that are alike, in groups of two or more.
fn groups_in(editor: &Editor, region: Region) -> Vec<Vec<(Block, Inputs)>> {
    let fixed: Vec<_> = unreachable::fixed_blocks(editor.body, region).collect();
    let (mut groups, mut by_tokens) = (Vec::<Vec<_>>::new(), Map::default());
    for &block in editor.body.blocks(region).iter().filter(|block| !fixed.contains(block)) {
        let Some((tokens, inputs)) = describe(editor, block) else { continue };
        let group = *by_tokens.entry(tokens).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push((block, inputs));
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// Makes the first block of each group do the work of all.
fn merge(body: &mut Body, region: Region, groups: &[Vec<(Block, Inputs)>]) {
    let mut redirects: Map<Block, (Block, Vec<Value>)> = Map::default();
    for group in groups {
        let (leader, inputs) = &group[0];
        let mut phis: Map<Vec<Value>, Value> = Map::default();
        redirects.extend(group.iter().map(|member| (member.0, (*leader, Vec::new()))));
        for (index, &(op, position)) in inputs.iter().enumerate() {
            let given: Vec<_> =
                group.iter().map(|(_, inputs)| body.operands(inputs[index].0)[inputs[index].1]).collect();
            if given.iter().all(|&value| value == given[0]) {
                continue;
            }
            body.operands_mut(op)[position] = *phis.entry(given).or_insert_with_key(|given| {
                for (member, &value) in group.iter().zip(given) {
                    redirects.entry(member.0).and_modify(|redirect| redirect.1.push(value));
                }
                body.add_argument(*leader, body.type_of(given[0]))
            });
        }
    }
    let is_kept = |block: &Block| redirects.get(block).is_none_or(|redirect| redirect.0 == *block);
    let (kept, merged): (Vec<_>, Vec<_>) = body.blocks(region).iter().copied().partition(is_kept);
    for branch in kept.iter().filter_map(|&block| body.last_op(block)).collect::<Vec<_>>() {
        let (mut operands, mut successors) = (body.own_operands(branch).to_vec(), Vec::new());
        for (block, passed) in body.edges(branch) {
            let (block, added) = redirects.get(&block).map_or((block, &[][..]), |(leader, added)| (*leader, added));
            operands.extend(passed.iter().chain(added));
            successors.push(Successor { block, argument_count: (passed.len() + added.len()) as u32 });
        }
        body.set_operands(branch, &operands);
        body.set_successors(branch, &successors);
    }
    body.set_blocks(region, &kept);
    for block in merged {
        while let Some(op) = body.last_op(block) {
            body.detach(op);
        }
    }
}

fn drop_redundant_arguments(editor: &mut Editor) -> bool {
    if dead_code::phis(editor.body).next().is_none() {
        return false;
    }
    let incoming = Incoming::new(editor.body);
    let mut is_dropped = SideTable::sized(editor.body.value_count(), false);
    for block in (0..editor.body.block_count()).map(Block::from_index).filter(|&block| !incoming.is_fixed(block)) {
        for position in 0..editor.body.arguments(block).len() {
            let argument = editor.body.arguments(block)[position];
            let first = incoming.values(editor.body, block, position).next();
            let only = first.filter(|&first| incoming.values(editor.body, block, position).all(|value| value == first));
            let is_decorated = || editor.users(argument).any(|user| editor.body.kind(user) == op::Decorate);
            if let Some(only) = only.filter(|&only| only != argument && !is_decorated()) {
                editor.replace_uses(argument, only);
                is_dropped[argument] = true;
            }
        }
    }
    let changed = is_dropped.iter().any(|(_, &is_dropped)| is_dropped);
    if changed {
        dead_code::drop_arguments(editor.body, |argument| !is_dropped[argument]);
        editor.recount();
    }
    changed
}

pub(crate) fn run(editor: &mut Editor) -> bool {
    let regions = (0..editor.body.region_count()).map(Region::from_index);
    let regions = regions.filter(|&region| editor.body.blocks(region).len() > 2 && is_mergeable(editor.body, region));
    let mut plans: Vec<_> = regions.map(|region| (region, groups_in(editor, region))).collect();
    // Under maximal reconvergence, paths may join at merge blocks only.
    let is_maximal = |triple: Vce| triple.extensions.iter().any(|name| name == "SPV_KHR_maximal_reconvergence");
    plans.retain(|(_, groups)| !groups.is_empty() && !editor.around.available().is_some_and(is_maximal));
    plans.iter().for_each(|(region, groups)| merge(editor.body, *region, groups));
    if !plans.is_empty() {
        editor.recount();
    }
    drop_redundant_arguments(editor) || !plans.is_empty()
}
