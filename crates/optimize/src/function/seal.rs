//! Takes a function from the open form back to the IR's.

use super::edges::Edge;
use super::{COPY_OBJECT, Function};
use spirula_analysis::{ControlFlow, Incoming};
use spirula_ir::{Block, Body, Map, NewOp, Op, Origin, Region, SideTable, Value, grow_stack, op};
use spirula_rewrite::{SsaBuilder, indices, keep_sampled_images_local};

impl Function<'_> {
    pub fn seal(mut self) -> Body {
        self.commit();
        if self.body.region_count() > 1 {
            let incoming = Incoming::new(&self.body);
            for op in self.ops() {
                if self.body.kind(op) == op::Loop {
                    self.seal_loop(self.body.regions(op)[0], &incoming);
                }
            }
            self.commit();
            self.seal_exits(Body::ROOT);
            self.carry_out_of_regions();
        }
        self.place_decorations();
        self.place_pool();
        indices::hide_negative(self.context, &mut self.body);
        keep_sampled_images_local(&mut self.body);
        self.body
    }

    /// Joins a continue target to the one block that leads there, and drops a mark that says nothing.
    fn seal_loop(&mut self, region: Region, incoming: &Incoming) {
        let (header, mut target) = (self.body.blocks(region)[1], self.continue_target(region));
        let mut blocks = self.body.blocks(region).to_vec();
        let is_straight = |block: Block| {
            self.body.ops(block).all(|op| self.construct(op).is_none() && self.body.kind(op) != op::FunctionCall)
        };
        if let &[(jump, _)] = incoming.edges(target)
            && let Some(before) = self.body.block_of(jump).filter(|&block| self.body.region_of(block) == Some(region))
            && self.body.kind(jump) == op::Branch
            && !self.is_rigid
            && is_straight(before)
            && (before != header || blocks.len() == 4 && is_straight(target))
        {
            let passed = self.operands(jump);
            self.bind_arguments(target, &passed);
            self.body.detach(jump);
            self.body.detach(self.body.first_op(target).expect("it is marked"));
            self.move_tail(self.body.first_op(target), before);
            self.mark_continue_target(before);
            blocks.retain(|&block| block != target);
            self.body.set_blocks(region, &blocks);
            target = before;
        }
        let leads_back =
            |block: Block| self.body.successors(self.terminator(block)).iter().any(|to| to.block == header);
        if target != header && leads_back(target) && !blocks[1..].iter().any(|&it| it != target && leads_back(it)) {
            self.body.detach(self.body.first_op(target).expect("it is marked"));
            blocks.retain(|&block| block != target);
            blocks.insert(blocks.len() - 1, target);
            self.body.set_blocks(region, &blocks);
        }
    }

    /// Turns each edge that leaves its region into an exit.
    fn seal_exits(&mut self, region: Region) {
        let mut blocks = Vec::new();
        for index in 0..self.body.blocks(region).len() {
            let block = self.body.blocks(region)[index];
            let inner: Vec<_> = self.body.ops(block).filter_map(|op| self.construct(op)).collect();
            inner.into_iter().for_each(|inner| grow_stack(|| self.seal_exits(inner)));
            blocks.push(block);
            let branch = self.terminator(block);
            if self.body.successors(branch).iter().all(|to| self.body.region_of(to.block) == Some(region)) {
                continue;
            }
            let (mut edges, origin) = (self.edges(branch), self.body.origin(branch));
            if self.body.kind(branch) == op::Branch {
                self.body.detach(branch);
                self.push_exit(block, &edges[0], origin);
                continue;
            }
            // Cases that share an edge share its block.
            let mut doors: Map<(Block, super::Values), Block> = Map::default();
            for edge in &mut edges {
                if self.body.region_of(edge.to) != Some(region) {
                    *edge = Edge::bare(*doors.entry((edge.to, edge.passed.clone())).or_insert_with(|| {
                        let door = self.body.create_block();
                        self.push_exit(door, edge, origin);
                        blocks.push(door);
                        door
                    }));
                }
            }
            self.set_edges(branch, &edges);
        }
        if blocks.len() != self.body.blocks(region).len() {
            self.body.set_blocks(region, &blocks);
        }
    }

    fn push_exit(&mut self, block: Block, edge: &Edge, origin: Origin) {
        let region = self.body.region_of(edge.to).expect("an edge leads to a block that is in a region");
        let kind = match self.body.owner(region).map(|construct| self.body.kind(construct)) {
            Some(op::Loop) if edge.to == self.merge_block(region) => op::Break,
            Some(op::Loop) => op::Continue,
            _ => op::SwitchBreak,
        };
        self.body.push(block, NewOp::new(kind).operands(&edge.passed).at(origin));
    }

    /// Makes each value that is used outside its region a result of the constructs in between. The SSA builder does
    /// that for a variable that is written where the value is defined, and read where it is used.
    fn carry_out_of_regions(&mut self) {
        let (flow, mut ssa, mut carried) = (ControlFlow::new(&self.body), SsaBuilder::default(), Map::default());
        let segment = spirula_analysis::Segment::of_block;
        for user in self.ops() {
            let here = segment(self.body.block_of(user).expect("it was found in a block"));
            for position in 0..self.body.operands(user).len() {
                let value = self.body.operands(user)[position];
                let ty = self.type_of(value);
                let home = self.body.defining_block(value).filter(|&block| self.body.region_of(block).is_some());
                self.body.operands_mut(user)[position] = match home {
                    Some(home) if flow.is_visible(segment(home), here) => continue,
                    None if self.is_everywhere(value) => continue,
                    // Only code that never runs can still use what was erased.
                    None => self.undefined(ty),
                    Some(home) => {
                        let variable = *carried.entry(value).or_insert_with(|| {
                            let (variable, write) = (ssa.variable(ty), self.body.create(NewOp::new(COPY_OBJECT)));
                            match self.body.defining_op(value) {
                                Some(definition) => self.body.insert_after(definition, write),
                                None => self.body.insert_before(self.first_plain_op(home), write),
                            }
                            ssa.write(write, variable, value);
                            variable
                        });
                        let read = self.body.create(NewOp::new(COPY_OBJECT).results(&[ty]));
                        self.body.insert_before(user, read);
                        ssa.read(read, variable);
                        self.result(read)
                    }
                };
            }
        }
        ssa.finish(&mut self.body);
    }

    fn place_decorations(&mut self) {
        let mut decorations: Vec<_> = std::mem::take(&mut self.decorations).into_iter().collect();
        decorations.sort_unstable_by_key(|&(argument, _)| std::cmp::Reverse(argument));
        for (argument, op) in decorations {
            let home = self.body.defining_block(argument).filter(|&block| self.body.region_of(block).is_some());
            if let Some(block) = home.filter(|&block| self.body.arguments(block).contains(&argument)) {
                self.body.set_operands(op, &[argument]);
                self.body.insert_before(self.first_plain_op(block), op);
            }
        }
    }

    /// Puts the constants and variables that are used at the start of the function.
    fn place_pool(&mut self) {
        let mut is_used: SideTable<Value, bool> = spirula_analysis::uses::used_values(&self.body);
        self.make_initializers();
        let entry = self.entry();
        for op in std::mem::take(&mut self.pool).into_iter().chain(std::mem::take(&mut self.variables)).rev() {
            let is_anchored = self.body.attr(op, spirula_ir::names::DEBUG_ANCHOR).is_some();
            if is_used[self.result(op)] || is_anchored {
                self.body.prepend(entry, op);
                is_used[self.result(op)] = true;
            } else {
                let inner: Vec<_> = self.body.regions(op).iter().flat_map(|&region| self.body.walk(region)).collect();
                inner.into_iter().for_each(|inner| self.body.detach(inner));
            }
        }
    }

    /// A constant that is stored before anything else touches a variable becomes its initializer. So does the one
    /// value that a variable is ever given, since it was undefined until then.
    fn make_initializers(&mut self) {
        if self.variables.is_empty() {
            return;
        }
        // For each variable, the first op that uses it, and whether a later one may write to it.
        let mut uses: SideTable<Value, Option<(Op, bool)>> = SideTable::new(None);
        for op in
            self.body.walk(Body::ROOT).filter(|&op| !spirula_analysis::effects::is_descriptive(self.body.kind(op)))
        {
            let only_reads = matches!(self.kind(op), op::Load | op::AccessChain);
            for variable in self.body.operands(op).iter().filter_map(|&operand| self.variable_under(operand)) {
                uses[variable] = Some(uses[variable].map_or((op, false), |(first, is)| (first, is || !only_reads)));
            }
        }
        for variable in self.variables.clone() {
            let Some((store, is_rewritten)) = uses[self.result(variable)] else { continue };
            if let (op::Store, &[pointer, value]) = (self.kind(store), self.body.operands(store))
                && pointer == self.result(variable)
                && self.is_defined_by(value, op::Constant)
                && self.body.attrs(store).is_empty()
                && (!is_rewritten || self.body.block_of(store) == Some(self.entry()))
            {
                self.body.set_operands(variable, &[value]);
                self.body.detach(store);
            }
        }
    }
}
