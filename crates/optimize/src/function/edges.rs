//! Changing where branches lead, and moving ops between blocks.

use super::{Function, Values};
use smallvec::SmallVec;
use spirula_ir::{Block, NewOp, Op, OpKind, Origin, Region, Successor, Value, op};

/// Where a branch leads, and the values that it passes.
#[derive(Clone, PartialEq, Eq)]
pub struct Edge {
    pub to: Block,
    pub passed: Values,
}

pub type Edges = SmallVec<[Edge; 2]>;

impl Edge {
    pub fn bare(to: Block) -> Self {
        Self { to, passed: Values::new() }
    }
}

impl Function<'_> {
    pub fn edges(&self, branch: Op) -> Edges {
        let resolved = |passed: &[Value]| passed.iter().map(|&value| self.resolve(value)).collect();
        self.body.edges(branch).map(|(to, passed)| Edge { to, passed: resolved(passed) }).collect()
    }

    pub fn set_edges(&mut self, branch: Op, edges: &[Edge]) {
        let own: Values = self.body.own_operands(branch).into();
        self.write_branch(branch, &own, edges);
    }

    fn write_branch(&mut self, branch: Op, own: &[Value], edges: &[Edge]) {
        let operands: SmallVec<[Value; 8]> =
            own.iter().chain(edges.iter().flat_map(|it| &it.passed)).copied().collect();
        let successor = |edge: &Edge| Successor { block: edge.to, argument_count: edge.passed.len() as u32 };
        self.body.set_operands(branch, &operands);
        self.body.set_successors(branch, &edges.iter().map(successor).collect::<SmallVec<[_; 2]>>());
    }

    /// Makes a terminator a plain branch.
    pub fn make_jump(&mut self, terminator: Op, edge: Edge) {
        self.body.set_kind(terminator, op::Branch);
        self.body.set_attrs(terminator, &[]);
        self.write_branch(terminator, &[], &[edge]);
    }

    pub fn push_branch(&mut self, block: Block, kind: OpKind, own: &[Value], edges: &[Edge], origin: Origin) -> Op {
        let branch = self.body.push(block, NewOp::new(kind).at(origin));
        self.write_branch(branch, own, edges);
        branch
    }

    pub fn push_jump(&mut self, block: Block, edge: Edge, origin: Origin) -> Op {
        self.push_branch(block, op::Branch, &[], &[edge], origin)
    }

    /// Ends a block's arguments: they become the values that its one edge passes.
    pub fn bind_arguments(&mut self, block: Block, passed: &[Value]) {
        for (position, &value) in passed.iter().enumerate() {
            let argument = self.body.arguments(block)[position];
            let value = match self.is_pinned_argument(argument) {
                true => {
                    let (attrs, first) =
                        (self.body.attrs(self.decorations[&argument]).to_vec(), self.first_plain_op(block));
                    self.build_with(first, super::COPY_OBJECT, &[value], &attrs, self.type_of(value))
                }
                false => value,
            };
            self.replace(argument, value);
        }
        self.body.set_arguments(block, &[]);
    }

    /// The first op of a block but for the mark of a continue target.
    pub fn first_plain_op(&self, block: Block) -> Op {
        self.body.ops(block).find(|&op| self.body.kind(op) != op::ContinueTarget).expect("a block has a terminator")
    }

    /// Moves an op and those after it to the end of another block.
    pub fn move_tail(&mut self, mut next: Option<Op>, to: Block) {
        while let Some(op) = next {
            next = self.body.next_op(op);
            self.body.detach(op);
            self.body.append(to, op);
        }
    }

    /// Moves the ops of a block, but for its terminator, before an op.
    pub fn move_before(&mut self, block: Block, anchor: Op) {
        while let Some(op) = self.body.first_op(block).filter(|&op| self.body.next_op(op).is_some()) {
            self.body.detach(op);
            self.body.insert_before(anchor, op);
        }
    }

    /// Adds blocks to a region. A construct's merge block stays last.
    pub fn add_blocks(&mut self, region: Region, added: &[Block]) {
        if !added.is_empty() {
            let old = self.body.blocks(region);
            let (before, after) = old.split_at(old.len() - usize::from(self.body.owner(region).is_some()));
            self.body.set_blocks(region, &[before, added, after].concat());
        }
    }

    /// A selection with no blocks yet, before an op.
    pub fn add_selection(&mut self, anchor: Op) -> Region {
        let control = spirula_ir::Attr::enumerant(spirula_ir::grammar::EnumKind::SelectionControl, 0);
        let attrs = [spirula_ir::NamedAttr::new(spirula_ir::names::SELECTION_CONTROL, control)];
        let selection = self.body.create(NewOp::new(op::Selection).attrs(&attrs).at(self.body.origin(anchor)));
        let region = self.body.create_region();
        self.body.set_regions(selection, &[region]);
        self.body.insert_before(anchor, selection);
        region
    }

    /// Ends a construct's region with a merge block.
    pub fn add_merge_block(&mut self, region: Region) -> Block {
        let merge = self.body.add_block(region);
        self.body.push(merge, NewOp::new(op::Merge));
        merge
    }

    pub fn is_continue_target(&self, block: Block) -> bool {
        self.body.first_op(block).is_some_and(|first| self.body.kind(first) == op::ContinueTarget)
    }

    pub fn continue_target(&self, region: Region) -> Block {
        spirula_ir::spirv::continue_block(&self.body, region).expect("a loop has a continue target")
    }

    pub fn mark_continue_target(&mut self, block: Block) {
        let mark = self.body.create(NewOp::new(op::ContinueTarget));
        self.body.prepend(block, mark);
    }

    /// Whether a branch to a block leaves a construct or a turn of a loop, and so needs no selection around it.
    pub fn is_end(&self, block: Block) -> bool {
        self.body.first_op(block).is_some_and(|first| matches!(self.body.kind(first), op::Merge | op::ContinueTarget))
    }
}
