//! Takes the branches whose outcome is known, and erases the code that nothing reaches then.
//!
//! SPIR-V wants every construct to have its merge block, and every loop its continue target, so those stay even if
//! nothing leads there. Nor may a continue construct lose its way back to the header.

use crate::function::Function;
use crate::function::edges::Edge;
use smallvec::SmallVec;
use spirula_ir::{AttrKind, Block, Body, NewOp, Op, Origin, Region, SideTable, grow_stack, names, op};

/// How many edges lead to each block.
pub type Predecessors = SideTable<Block, u32>;

/// Where a block stands, as far as continue constructs go.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Free,
    Continuing,
    /// In a loop that is in a continue construct. It must not become endless.
    Looping,
}

struct Pruner<'f, 'a> {
    function: &'f mut Function<'a>,
    predecessors: Predecessors,
    /// The latest branch that leads to each block.
    sources: SideTable<Block, Option<Op>>,
    is_visited: SideTable<Block, bool>,
    changed: bool,
}

pub fn run(function: &mut Function) -> (Predecessors, bool) {
    let count = function.body.block_count();
    let (predecessors, sources) = (SideTable::sized(count, 0), SideTable::sized(count, None));
    let mut pruner =
        Pruner { function, predecessors, sources, is_visited: SideTable::sized(count, false), changed: false };
    pruner.region(Body::ROOT, Place::Free);
    (pruner.predecessors, pruner.changed)
}

impl Pruner<'_, '_> {
    fn region(&mut self, region: Region, place: Place) {
        let body = &self.function.body;
        let (old, owner): (SmallVec<[Block; 8]>, _) = (body.blocks(region).into(), body.owner(region));
        let is_loop = owner.is_some_and(|owner| body.kind(owner) == op::Loop);
        let place = if is_loop && place != Place::Free { Place::Looping } else { place };
        let ends = [is_loop.then(|| self.function.continue_target(region)), owner.map(|_| old[old.len() - 1])];
        ends.into_iter().flatten().for_each(|end| self.is_visited[end] = true);

        let mut order = SmallVec::new();
        self.search(old[0], place, &mut order);
        if let Some(target) = ends[0] {
            let inside = if place == Place::Free { Place::Continuing } else { place };
            let is_last_turn = place == Place::Free && self.ends_after_one_turn(target, old[1]);
            if self.predecessors[target] > 0 {
                self.search(target, if is_last_turn { place } else { inside }, &mut order);
            }
            if self.predecessors[target] == 0 || is_last_turn {
                order.push(self.idle_continue_target(target, old[1], is_last_turn));
            }
        }
        order.extend(ends[1]);
        if order != old {
            for &block in old.iter().filter(|&&block| !self.is_visited[block]) {
                self.function.erase_from(self.function.body.first_op(block));
                self.changed = true;
            }
            self.function.body.set_blocks(region, &order);
        }
    }

    /// Whether a continue target is a plain part of the loop's last turn, as in `do { … } while (false)`.
    fn ends_after_one_turn(&mut self, target: Block, header: Block) -> bool {
        let (function, body) = (&*self.function, &self.function.body);
        let is_plain_edge =
            |from: Op| body.kind(from) == op::Branch && body.parent(from) == body.parent(function.terminator(target));
        let latch = function.terminator(target);
        let is_last = self.predecessors[target] == 1
            && self.sources[target].is_some_and(is_plain_edge)
            && body.successors(latch).iter().any(|to| to.block == header)
            && self.known_edge(latch).is_some_and(|edge| body.successors(latch)[edge].block != header);
        if is_last {
            self.function.body.detach(self.function.body.first_op(target).expect("it is marked"));
        }
        is_last
    }

    /// The continue target of a loop that never repeats. It passes the header's arguments to themselves.
    fn idle_continue_target(&mut self, old: Block, header: Block, is_taken: bool) -> Block {
        let function = &mut *self.function;
        let block = if is_taken { function.body.create_block() } else { old };
        function.erase_from(function.body.first_op(block));
        function.body.set_arguments(block, &[]);
        function.push_jump(block, Edge { to: header, passed: function.body.arguments(header).into() }, Origin::NONE);
        function.mark_continue_target(block);
        self.predecessors[header] += 1;
        block
    }

    /// Visits the blocks of a region that `start` reaches, and appends them in reverse postorder.
    fn search(&mut self, start: Block, place: Place, order: &mut SmallVec<[Block; 8]>) {
        let first = order.len();
        let mut path: SmallVec<[(Block, usize); 8]> = smallvec::smallvec![(start, self.visit(start, place))];
        while let Some((block, edges_left)) = path.last_mut() {
            let Some(edge) = edges_left.checked_sub(1) else {
                order.push(*block);
                path.pop();
                continue;
            };
            *edges_left = edge;
            let next = self.function.body.successors(self.function.terminator(*block))[edge].block;
            if !self.is_visited[next] {
                path.push((next, self.visit(next, place)));
            }
        }
        order[first..].reverse();
    }

    /// Gives how many edges leave the block.
    fn visit(&mut self, block: Block, place: Place) -> usize {
        self.is_visited[block] = true;
        let mut next = self.function.body.first_op(block).filter(|_| self.function.body.region_count() > 1);
        while let Some(op) = next {
            next = self.function.body.next_op(op);
            let Some(inner) = self.function.construct(op) else { continue };
            grow_stack(|| self.region(inner, place));
            let merge = self.function.merge_block(inner);
            if self.predecessors[merge] == 0 && place == Place::Free {
                self.function.body.set_arguments(merge, &[]);
                if next.is_some_and(|next| self.function.body.kind(next) != op::Unreachable) {
                    self.function.erase_from(next);
                    self.function.body.push(block, NewOp::new(op::Unreachable));
                    self.changed = true;
                }
                break;
            }
        }
        let branch = self.function.terminator(block);
        if place != Place::Looping {
            self.take_known_edge(branch, place);
        }
        for to in self.function.body.successors(branch) {
            self.predecessors[to.block] += 1;
            self.sources[to.block] = Some(branch);
        }
        self.function.body.successors(branch).len()
    }

    /// Which of a branch's edges is taken, if there is a choice and it is known.
    fn known_edge(&self, branch: Op) -> Option<usize> {
        let (function, body) = (&*self.function, &self.function.body);
        let (successors, &[choice]) = (body.successors(branch), body.own_operands(branch)) else { return None };
        if successors.len() > 1 && successors.iter().all(|to| to.block == successors[0].block) {
            let edges = function.edges(branch);
            if edges.iter().all(|edge| *edge == edges[0]) {
                return Some(0);
            }
        }
        taken_edge(function, branch, function.splat(function.resolve(choice))?).filter(|_| successors.len() > 1)
    }

    fn take_known_edge(&mut self, branch: Op, place: Place) {
        let Some(edge) = self.known_edge(branch) else { return };
        let (edge, function) = (self.function.edges(branch).swap_remove(edge), &mut *self.function);
        let construct = function.body.parent(branch).and_then(|parent| function.construct(parent));
        let is_header = |region: &Region| function.body.block_of(branch) == Some(function.body.blocks(*region)[0]);
        if function.body.kind(branch) == op::Switch {
            // Its cases may break out of it, so it stays a switch until that has been looked at.
            function.body.remove_attr(branch, names::LITERALS);
            function.set_edges(branch, &[edge]);
        } else {
            let loses_back_edge =
                place == Place::Continuing && !construct.as_ref().is_some_and(is_header) && function.is_end(edge.to);
            if loses_back_edge || construct.filter(is_header).is_some_and(|region| leaves_early(function, region)) {
                return;
            }
            function.make_jump(branch, edge);
        }
        self.changed = true;
    }
}

/// Which edge a conditional branch or a switch takes on a value.
pub fn taken_edge(function: &Function, branch: Op, choice: u64) -> Option<usize> {
    let literals = function.body.attr(branch, names::LITERALS).map(|literals| function.context.attr(literals));
    match (function.body.kind(branch), literals) {
        (op::BranchConditional, _) => Some(usize::from(choice == 0)),
        (op::Switch, Some(AttrKind::Dense { ty, data })) => {
            let case = function.context.dense_bits(ty, data).position(|literal| literal == choice);
            Some(case.map_or(0, |case| case + 1))
        }
        (op::Switch, None) => Some(0),
        _ => None,
    }
}

/// Whether an arm of a selection goes to the merge block on a condition, which it could not do without the selection.
fn leaves_early(function: &Function, selection: Region) -> bool {
    let (body, merge) = (&function.body, function.merge_block(selection));
    body.blocks(selection)[1..].iter().any(|&block| {
        let successors = body.successors(function.terminator(block));
        successors.len() > 1
            && successors.iter().any(|to| to.block == merge)
            && successors.iter().all(|to| body.region_of(to.block) == Some(selection))
    })
}
