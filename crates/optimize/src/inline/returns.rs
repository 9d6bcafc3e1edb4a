//! Gives a function one return, at the end of its only block, so that its ops can stand in place of a call.
//!
//! Where it can, it moves the code after an early return into the other arm, which costs nothing:
//!
//! ```text
//! if (c) return a; rest; return b;        if (c) r = a; else { rest; r = b; } return r;
//! ```
//!
//! Otherwise the body goes into a switch with one case, and a return becomes a break. To get out of a loop, or out of
//! another switch, it sets a flag that is tested after each of them.

use crate::function::edges::Edge;
use crate::function::{Function, Values};
use spirula_analysis::{ControlFlow, Segment};
use spirula_ir::{Block, Body, Map, NewOp, Op, Origin, Region, SideTable, Traits, Type, Value, grow_stack, op};

/// How many selections deep the code after early returns may sink.
const DEPTH: usize = 12;

fn is_return(function: &Function, op: Op) -> bool {
    function.body.kind(op).is(Traits::RETURN)
}

fn holds_return(function: &Function, op: Op) -> bool {
    function.construct(op).is_some_and(|region| function.body.walk(region).any(|inner| is_return(function, inner)))
}

/// False if it cannot be done. The function then still means what it did.
pub fn unify(function: &mut Function, result: Option<Type>) -> bool {
    let entry = function.entry();
    let is_done = |function: &Function| {
        is_return(function, function.terminator(entry))
            && !function.body.ops(entry).any(|op| holds_return(function, op))
    };
    if is_done(function) {
        return true;
    }
    if result.is_some_and(|ty| !function.facts.is_plain_data(ty)) {
        return false;
    }
    if function.body.blocks(Body::ROOT).len() == 1 {
        sink(function, entry, result, 0);
        function.commit();
    }
    is_done(function) || Wrapper::wrap(function, result)
}

fn push_return(function: &mut Function, block: Block, values: &[Value], origin: Origin) {
    let kind = if values.is_empty() { op::Return } else { op::ReturnValue };
    function.body.push(block, NewOp::new(kind).operands(values).at(origin));
}

/// Leaves a block with no return but its terminator. `None` if it had to stop half way.
fn sink(function: &mut Function, block: Block, result: Option<Type>, depth: usize) -> Option<()> {
    let Some(selection) = function.body.ops(block).find(|&op| holds_return(function, op)) else { return Some(()) };
    let (body, end) = (&function.body, function.terminator(block));
    let (region, tail) = (body.regions(selection)[0], body.next_op(selection)?);
    let (merge, header) = (function.merge_block(region), function.terminator(body.blocks(region)[0]));
    let ways: Vec<_> = body
        .walk(region)
        .flat_map(|op| body.successors(op).iter().filter(|to| to.block == merge).map(move |_| op))
        .collect();
    let is_possible = depth < DEPTH
        && body.kind(selection) == op::Selection
        && (is_return(function, end) || ways.is_empty())
        && ways.iter().all(|&way| way == header || body.kind(way) == op::Branch && body.parent(way) == Some(selection))
        && (tail == end || ways.len() == 1 && body.kind(header) == op::BranchConditional)
        && body.arguments(merge).iter().all(|&argument| !function.is_pinned_argument(argument));
    is_possible.then_some(())?;

    let (returned, origin) = (function.operands(end), function.body.origin(end));
    for mut way in ways {
        if way == header {
            let (mut edges, arm) = (function.edges(header), function.body.create_block());
            let edge = edges.iter_mut().find(|edge| edge.to == merge)?;
            way = function.push_jump(arm, std::mem::replace(edge, Edge::bare(arm)), origin);
            function.set_edges(header, &edges);
            function.add_blocks(region, &[arm]);
        }
        let (arm, passed) = (function.body.block_of(way)?, function.operands(way));
        function.body.detach(way);
        if tail == end {
            let arguments = function.body.arguments(merge);
            let along = |&value: &Value| arguments.iter().position(|&it| it == value).map_or(value, |at| passed[at]);
            push_return(function, arm, &returned.iter().map(along).collect::<Values>(), origin);
        } else {
            function.bind_arguments(merge, &passed);
            function.move_tail(Some(tail), arm);
        }
    }
    function.erase_from(function.body.next_op(selection));
    function.body.set_arguments(merge, &[]);
    let dead_end = function.body.push(block, NewOp::new(op::Unreachable));

    let arms = function.body.blocks(region).to_vec();
    arms.iter().try_for_each(|&arm| sink(function, arm, result, depth + 1))?;
    for end in arms.into_iter().map(|arm| function.terminator(arm)).collect::<Vec<_>>() {
        if is_return(function, end) {
            function.make_jump(end, Edge { to: merge, passed: function.operands(end) });
        }
    }
    let values: Values = result.map(|ty| function.body.add_argument(merge, ty)).into_iter().collect();
    function.body.detach(dead_end);
    push_return(function, block, &values, origin);
    Some(())
}

/// The construct that a break would leave: the innermost loop, or else the innermost switch.
#[derive(Clone, Copy)]
struct Way {
    region: Region,
    is_loop: bool,
}

/// A return, or a construct that a return must get out of, and the construct around it that a break leaves.
type Step = (Op, Option<Region>);

struct Wrapper<'f, 'a> {
    function: &'f mut Function<'a>,
    end: Block,
    /// The variables that hold the flag and the result.
    flag: Value,
    result: Option<Value>,
}

impl Wrapper<'_, '_> {
    fn wrap(function: &mut Function, result: Option<Type>) -> bool {
        let mut steps = Vec::new();
        find_steps(function, Body::ROOT, None, &mut steps);
        let is_nested = steps.iter().any(|&(op, _)| function.body.parent(op).is_some());
        let crossings = find_crossings(function, &steps);
        if !crossings
            .iter()
            .all(|&(user, at)| function.facts.is_plain_data(function.type_of(function.operand(user, at))))
        {
            return false;
        }
        through_variables(function, &crossings);

        let (old, parameters) =
            (function.body.blocks(Body::ROOT).to_vec(), function.body.arguments(function.entry()).to_vec());
        let (entry, header) = (function.body.create_block(), function.body.create_block());
        function.body.set_arguments(old[0], &[]);
        function.body.set_arguments(entry, &parameters);
        function.body.set_blocks(Body::ROOT, &[entry]);
        let anchor = function.body.push(entry, NewOp::new(op::Unreachable));
        let flag = function.add_variable(Type::I1);
        let no = function.make_lanes(&[0], Type::I1);
        function.store(anchor, flag, no);
        let region = function.add_selection(anchor);
        function.body.set_blocks(region, &[&[header][..], &old].concat());
        let end = function.add_merge_block(region);
        // Blocks that return by themselves need no construct. This one only holds them until they are in the caller.
        let (kind, selector) =
            if is_nested { (op::Switch, Some(function.make_lanes(&[0], Type::I32))) } else { (op::Branch, None) };
        function.push_branch(header, kind, selector.as_slice(), &[Edge::bare(old[0])], Origin::NONE);
        let values: Values = result.map(|ty| function.body.add_argument(end, ty)).into_iter().collect();
        function.body.detach(anchor);
        push_return(function, entry, &values, Origin::NONE);

        let result = result.map(|ty| function.add_variable(ty));
        let mut wrapper = Wrapper { function, end, flag, result };
        steps.into_iter().for_each(|step| wrapper.take(step));
        true
    }

    /// The edge that leaves a construct on the way out.
    fn break_edge(&mut self, region: Region) -> Edge {
        let to = self.function.merge_block(region);
        let arguments = Values::from(self.function.body.arguments(to));
        Edge { to, passed: arguments.iter().map(|&it| self.function.undefined(self.function.type_of(it))).collect() }
    }

    fn take(&mut self, (op, around): Step) {
        let onward = around.map(|region| self.break_edge(region));
        let function = &mut *self.function;
        if is_return(function, op) {
            let returned = function.operands(op);
            if onward.is_some() {
                let yes = function.make_lanes(&[1], Type::I1);
                function.store(op, self.flag, yes);
                self.result.into_iter().for_each(|result| function.store(op, result, returned[0]));
            }
            return function.make_jump(op, onward.unwrap_or(Edge { to: self.end, passed: returned }));
        }
        let after = function.body.next_op(op).expect("a construct is no terminator");
        let has_returned = function.load(after, self.flag);
        let onward = onward.unwrap_or_else(|| Edge {
            to: self.end,
            passed: self.result.iter().map(|&it| function.load(after, it)).collect(),
        });
        let test = function.add_selection(after);
        let (header, merge) = (function.body.add_block(test), function.add_merge_block(test));
        function.push_branch(
            header,
            op::BranchConditional,
            &[has_returned],
            &[onward, Edge::bare(merge)],
            function.body.origin(op),
        );
    }
}

/// Says whether a return in the region breaks out of `way`.
fn find_steps(function: &Function, region: Region, way: Option<Way>, steps: &mut Vec<Step>) -> bool {
    let (body, mut breaks) = (&function.body, false);
    for op in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
        let is_step = match function.construct(op) {
            None => is_return(function, op),
            Some(inner) => {
                let is_loop = body.kind(op) == op::Loop;
                let is_switch = body.kind(function.terminator(body.blocks(inner)[0])) == op::Switch;
                let is_own = is_loop || is_switch && way.is_none_or(|way| !way.is_loop);
                let inside = if is_own { Some(Way { region: inner, is_loop }) } else { way };
                let returns = grow_stack(|| find_steps(function, inner, inside, steps));
                breaks |= returns;
                returns && is_own
            }
        };
        steps.extend(is_step.then_some((op, way.map(|way| way.region))));
        breaks |= is_step;
    }
    breaks
}

/// The uses, after a construct that a return will break out of, of the values that are defined in it. With one more way
/// out, such a value may no longer dominate its use.
fn find_crossings(function: &Function, steps: &[Step]) -> Vec<(Op, usize)> {
    let (body, mut innermost) = (&function.body, SideTable::<Region, Option<Region>>::new(None));
    steps.iter().filter_map(|&(op, _)| function.construct(op)).for_each(|region| innermost[region] = Some(region));
    let (flow, mut crossings) = (ControlFlow::new(body), Vec::new());
    for op in body.walk(Body::ROOT) {
        let block = body.block_of(op).expect("it was found in a block");
        let around = body.region_of(block).and_then(|region| innermost[region]);
        function.construct(op).into_iter().for_each(|inner| innermost[inner] = innermost[inner].or(around));
        for (position, &operand) in body.operands(op).iter().enumerate() {
            let home = body.defining_block(operand).and_then(|home| innermost[body.region_of(home)?]);
            let is_outside =
                |home: Region| !flow.is_visible(Segment::of_block(body.blocks(home)[0]), Segment::of_block(block));
            crossings.extend(home.is_some_and(is_outside).then_some((op, position)));
        }
    }
    crossings
}

fn through_variables(function: &mut Function, crossings: &[(Op, usize)]) {
    let mut variables: Map<Value, Value> = Map::default();
    for &(user, position) in crossings {
        let value = function.operand(user, position);
        let variable = *variables.entry(value).or_insert_with(|| {
            let home = function.body.defining_block(value).expect("it is defined in a construct");
            let mut anchor = function
                .body
                .defining_op(value)
                .and_then(|op| function.body.next_op(op))
                .unwrap_or(function.first_plain_op(home));
            if function.body.kind(anchor) == op::Merge {
                anchor = function
                    .body
                    .parent(anchor)
                    .and_then(|construct| function.body.next_op(construct))
                    .expect("ops follow a construct");
            }
            let variable = function.add_variable(function.type_of(value));
            function.store(anchor, variable, value);
            variable
        });
        // A construct's first block holds nothing but its branch.
        let is_header = function.body.parent(user).filter(|&parent| {
            function.body.first_op(function.body.blocks(function.body.regions(parent)[0])[0]) == Some(user)
        });
        function.body.operands_mut(user)[position] = function.load(is_header.unwrap_or(user), variable);
    }
}
