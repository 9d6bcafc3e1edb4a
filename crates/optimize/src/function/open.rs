//! Takes a function from the IR's form to the open one.

use super::Function;
use super::edges::Edge;
use crate::facts::Facts;
use spirula_ir::structured::{self, ExitTargets};
use spirula_ir::{Block, Body, Dialect, Map, NamedAttr, NewOp, Op, OpKind, Origin, Region, SideTable, Traits};
use spirula_ir::{grow_stack, names, op, spirv};

impl<'a> Function<'a> {
    /// Whether a body has blocks, and ops of SPIR-V alone.
    pub fn can_open(body: &Body) -> bool {
        let is_known = |op: Op| {
            let is_hollow = body.kind(op).is(Traits::CONSTRUCT) && body.blocks(body.regions(op)[0]).is_empty();
            body.def(op).dialect == Dialect::Spirv && !is_hollow
        };
        body.entry().is_some() && body.walk(Body::ROOT).all(is_known)
    }

    pub fn open(facts: &'a Facts<'a>, body: Body, kind: OpKind) -> Self {
        let mut function = Self {
            facts,
            context: facts.context,
            is_rigid: kind != op::Func,
            pool: Vec::new(),
            pooled: Map::default(),
            variables: Vec::new(),
            decorations: Map::default(),
            replacements: SideTable::sized(body.value_count(), None),
            has_replacements: false,
            body,
        };
        function.open_region(Body::ROOT, ExitTargets::default());
        function.commit();
        function
    }

    fn open_region(&mut self, region: Region, exits: ExitTargets) {
        for index in 0..self.body.blocks(region).len() {
            let mut next = self.body.first_op(self.body.blocks(region)[index]);
            while let Some(op) = next {
                next = self.body.next_op(op);
                // Debug information at module scope refers to such an op, and could not refer to its copies.
                self.is_rigid |= self.body.attr(op, names::DEBUG_ANCHOR).is_some();
                match self.body.kind(op) {
                    op::Selection | op::Loop => grow_stack(|| self.open_construct(op, exits)),
                    op::SelectionMerge | op::LoopMerge => self.is_rigid = true,
                    op::Variable => self.open_variable(op),
                    op::Decorate => {
                        self.decorations.insert(self.body.operands(op)[0], op);
                        self.body.detach(op);
                    }
                    kind if structured::is_exit(kind) => {
                        let to = exits.of(kind).expect("an exit that verifies has a target");
                        self.make_jump(op, Edge { to, passed: self.operands(op) });
                    }
                    kind if spirv::is_module_level(kind) => self.open_constant(op),
                    _ => {}
                }
            }
        }
    }

    fn open_constant(&mut self, op: Op) {
        self.body.detach(op);
        let (kind, result) = (self.body.kind(op), self.result(op));
        let symbol = self.body.attr(op, names::SPEC_CONST).and_then(|name| name.as_symbol());
        if let Some(&value) = symbol.and_then(|name| self.facts.named_constants.get(&name)) {
            let constant = self.intern(op::Constant, &[NamedAttr::new(names::VALUE, value)], self.type_of(result));
            return self.replace(result, constant);
        }
        if !is_shareable(&self.body, op) {
            return self.pool.push(op);
        }
        let attr = self.body.attrs(op).first().map_or(spirula_ir::Attr::UNIT, |entry| entry.value);
        match *self.pooled.entry((kind, attr, self.body.type_of(result))).or_insert(result) {
            first if first == result => {
                self.body.set_origin(op, self.body.origin(op).with_loc(None));
                self.pool.push(op);
            }
            first => self.replace(result, first),
        }
    }

    fn open_variable(&mut self, variable: Op) {
        if let &[initial] = self.body.operands(variable) {
            let operands = [self.result(variable), initial];
            let store = self.body.create(NewOp::new(op::Store).operands(&operands).at(self.body.origin(variable)));
            // Wherever the text has it, a variable is initialized when its function is entered.
            match self.body.block_of(variable) == self.body.entry() {
                true => self.body.insert_before(variable, store),
                false => self.body.prepend(self.entry(), store),
            }
            self.loosen(store);
            self.body.set_operands(variable, &[]);
        }
        self.body.detach(variable);
        self.variables.push(variable);
    }

    fn open_construct(&mut self, construct: Op, exits: ExitTargets) {
        let region = self.body.regions(construct)[0];
        if self.body.kind(construct) == op::Loop {
            self.open_loop(region);
        }
        self.open_region(region, exits.enter(&self.body, construct));
        if self.body.kind(construct) == op::Selection {
            self.move_before(self.body.blocks(region)[0], construct);
        }
        let end = self.terminator(self.merge_block(region));
        for (result, yielded) in self.body.results(construct).zip(self.operands(end)) {
            self.replace(result, yielded);
        }
        self.body.set_operands(end, &[]);
        self.body.set_results(construct, &[]);
    }

    /// Gives a loop a marked continue target that is not its header.
    fn open_loop(&mut self, region: Region) {
        let (header, target) = (self.body.blocks(region)[1], self.continue_target(region));
        let (branch, merge) = (self.terminator(header), self.merge_block(region));
        if target == header && self.body.blocks(region).len() == 3 {
            self.body.detach(self.body.first_op(header).expect("a header that is a continue target is marked"));
            let latch = self.body.create_block();
            self.add_blocks(region, &[latch]);
            self.move_tail(Some(branch), latch);
            self.push_jump(header, Edge::bare(latch), Origin::NONE);
            return self.mark_continue_target(latch);
        }
        if !self.is_continue_target(target) {
            self.mark_continue_target(target);
        }
        // A header may choose between two blocks of the body, with no selection that says where they meet. It could
        // not do so anywhere else.
        let stays = |block: Block| block != merge && block != target;
        let successors = self.body.successors(branch);
        self.is_rigid |= target == header || successors.len() > 1 && successors.iter().all(|to| stays(to.block));
    }
}

/// Whether an op at module scope says all that it is in its one attribute, if it has any.
pub(super) fn is_shareable(body: &Body, op: Op) -> bool {
    match body.attrs(op) {
        [] => body.kind(op) == op::Undef,
        [only] => body.def(op).is_inherent(only.name),
        _ => false,
    }
}
