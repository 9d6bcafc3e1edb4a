//! Builds blocks, regions and terminators as the plan says. Phis become block arguments.
//!
//! The code of a selection's header stands before its op, and that of a merge block after it, in one
//! block of the IR. Only the header's branch and the merge block's phis go inside the region.

use super::blocks::{NONE, selector};
use super::constructs::{Edge, ROOT};
use super::{FunctionReader, Local, Site};
use crate::Result;
use crate::annotations::Attrs;
use crate::index::Inst;
use smallvec::{SmallVec, smallvec};
use spirula_ir::grammar::EnumKind;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{
    Attr, Block, Body, Map, NamedAttr, NewOp, Op, OpKind, Origin, Region, Successor, Type, Value, names, op,
};

/// The IR of a construct.
#[derive(Clone, Copy)]
pub struct Built {
    pub region: Region,
    /// A selection's header, or a loop's entry block.
    first: Block,
    /// A loop's header.
    header: Block,
    pub merge: Block,
    /// The block that branches back to a loop's header.
    back_edge: Option<Block>,
    pub op: Option<Op>,
}

#[derive(Default)]
pub struct BuiltBlocks {
    /// By construct.
    pub built: Vec<Built>,
    /// By block of the binary: the block that its code goes into.
    pub starts: Vec<Option<Block>>,
    /// By block of the binary, for MLIR's layout: whether the selection that it heads has a block of its own.
    pub is_split: Vec<bool>,
    /// The origin of the current block's merge instruction.
    pub merge_origin: Origin,
    /// For a loop that follows its predecessor, the branch into it, which waits for the loop's region.
    entries: Map<u32, Op>,
}

type Values = SmallVec<[Value; 8]>;

impl<'a> FunctionReader<'a> {
    pub(super) fn phis(&self, block: u32) -> impl Iterator<Item = Inst<'a>> {
        self.cfg.phis(block).iter().map(|&offset| self.reader.index.at(offset as usize))
    }

    /// A block with an argument for each phi.
    fn block_for_phis(&mut self, block: u32) -> Result<Block> {
        let created = self.body.create_block();
        for &offset in self.cfg.phis(block) {
            self.body.add_argument(created, self.reader.type_of(self.reader.index.at(offset as usize))?);
        }
        Ok(created)
    }

    /// MLIR gives each construct a block of its own. In a loop's continue block that may need a marker, which it lacks.
    fn keeps_constructs_apart(&self) -> bool {
        let continue_target = self.plan.constructs[self.place.construct as usize].continue_target;
        let is_in_target = || self.layout.starts.get(continue_target as usize) == Some(&Some(self.current));
        self.reader.options.mlir_compatible
            && (!is_in_target() || self.plan.can_move_continue_target(&self.cfg, self.place.construct))
    }

    /// Whether the current block is an empty first one before a test of a parameter, which the writer adds for MLIR.
    fn is_padding(&self, next: u32) -> bool {
        let (index, role, header) =
            (self.reader.index, self.plan.roles[next as usize], &self.cfg.blocks[next as usize]);
        let is_first = Some(self.current) == self.body.entry() && self.body.first_op(self.current).is_none();
        if !is_first
            || self.reader.options.mlir_compatible
            || role.heads == NONE
            || role.entries != 1
            || header.continue_target != NONE
        {
            return false;
        }
        let mut code = index.between(index.at(header.label as usize).end(), header.terminator as usize);
        let tested = index.offset_of(index.at(header.terminator as usize).words[0]) as u32;
        code.all(|inst| matches!(inst.opcode, Line | NoLine | SelectionMerge)) && self.cfg.parameters.contains(&tested)
    }

    /// Ends the current block with a branch to a new one, where the selection that it heads will stand.
    fn split_header(&mut self, branch: Inst<'a>) {
        let rest = self.body.add_block(self.layout.built[self.place.construct as usize].region);
        let successors = [Successor { block: rest, argument_count: 0 }];
        self.body.push(self.current, NewOp::new(op::Branch).successors(&successors).at(self.origin(branch)));
        (self.current, self.layout.is_split[self.place.block as usize]) = (rest, true);
    }

    fn start_of(&mut self, block: u32) -> Result<Block> {
        if let Some(start) = self.layout.starts[block as usize] {
            return Ok(start);
        }
        let start = self.block_for_phis(block)?;
        self.layout.starts[block as usize] = Some(start);
        Ok(start)
    }

    pub(super) fn start_layout(&mut self) -> Result<()> {
        self.layout.starts.clear();
        self.layout.starts.resize(self.cfg.blocks.len(), None);
        self.layout.is_split.clear();
        self.layout.is_split.resize(self.cfg.blocks.len(), false);
        self.layout.built.clear();
        self.layout.entries.clear();
        let entry = self.body.add_block(Body::ROOT);
        for position in 0..self.cfg.parameters.len() {
            let parameter = self.reader.index.at(self.cfg.parameters[position] as usize);
            let value = self.body.add_argument(entry, self.reader.type_of(parameter)?);
            self.define(parameter, Local::Value(value, Site::default()));
        }
        // A region's first block cannot be branched to. Only an invalid module needs that.
        let is_first = |block: &super::blocks::BinaryBlock| block.merge == 0 || block.continue_target == 0;
        if (0..self.cfg.blocks.len() as u32).any(|block| self.cfg.successors(block).contains(&0))
            || self.cfg.blocks.iter().any(is_first)
        {
            let successors = [Successor { block: self.start_of(0)?, argument_count: 0 }];
            self.body.push(entry, NewOp::new(op::Branch).successors(&successors).at(Origin::at(self.routine.start)));
        } else {
            self.layout.starts[0] = Some(entry);
        }
        self.layout.built.push(Built {
            region: Body::ROOT,
            first: entry,
            header: entry,
            merge: entry,
            back_edge: None,
            op: None,
        });
        for index in 1..self.plan.constructs.len() {
            let construct = self.plan.constructs[index];
            let region = self.body.create_region();
            let first = self.body.add_block(region);
            let mut header = first;
            if construct.is_loop() {
                header = self.block_for_phis(construct.header)?;
                self.body.append_block(region, header);
            }
            let merge = self.block_for_phis(construct.merge)?;
            self.layout.built.push(Built { region, first, header, merge, back_edge: None, op: None });
        }
        Ok(())
    }

    /// The attributes of a selection or a loop, from its merge instruction.
    fn control_attrs(&self, merge: Inst<'_>) -> Attrs {
        if merge.opcode == SelectionMerge {
            return smallvec![NamedAttr::new(
                names::SELECTION_CONTROL,
                Attr::enumerant(EnumKind::SelectionControl, merge.words[1])
            )];
        }
        let mut attrs: Attrs =
            smallvec![NamedAttr::new(names::LOOP_CONTROL, Attr::enumerant(EnumKind::LoopControl, merge.words[2]))];
        if let parameters @ [_, ..] = &merge.words[3..] {
            attrs.push(NamedAttr::new(names::LOOP_PARAMETERS, self.context.i32_array(parameters)));
        }
        attrs
    }

    /// Appends the op of the construct that the current block heads, and moves into its first block.
    fn open_construct(&mut self, index: u32) {
        let (construct, built) = (self.plan.constructs[index as usize], self.layout.built[index as usize]);
        let merge = self.reader.index.at(self.cfg.blocks[construct.header as usize].merge_instruction as usize);
        let yielded: Values = self.body.arguments(built.merge).into();
        let types: SmallVec<[Type; 8]> = yielded.iter().map(|&value| self.body.type_of(value)).collect();
        let (kind, attrs) = (if construct.is_loop() { op::Loop } else { op::Selection }, self.control_attrs(merge));
        let op =
            self.body.push(self.current, NewOp::new(kind).results(&types).attrs(&attrs).at(Origin::at(merge.offset)));
        self.body.set_regions(op, &[built.region]);
        self.body.push(built.merge, NewOp::new(op::Merge).operands(&yielded).at(Origin::at(merge.offset)));
        self.layout.built[index as usize].op = Some(op);
        self.layout.starts[construct.merge as usize] = Some(self.current);
        (self.current, self.place.construct) = (built.first, index);
    }

    pub(super) fn enter_block(&mut self, block: u32, label: Inst<'a>) -> Result<()> {
        let role = self.plan.roles[block as usize];
        self.place = Site { block, construct: role.owner };
        self.current = self.start_of(block)?;
        if self.body.region_of(self.current).is_none() {
            self.body.append_block(self.layout.built[role.owner as usize].region, self.current);
        }
        let ended = self.layout.built.get(role.merges as usize).copied();
        let mut arguments: Values = match ended.and_then(|ended| ended.op) {
            Some(op) => self.body.results(op).collect(),
            None => self.body.arguments(self.current).into(),
        };
        let mut holder = ended.map_or(self.current, |ended| ended.merge);
        if self.cfg.blocks[block as usize].continue_target != NONE && role.heads != NONE {
            self.open_construct(role.heads);
            holder = self.layout.built[role.heads as usize].header;
            let argument_count = self.cfg.phis(block).len() as u32;
            let branch = match self.layout.entries.remove(&block) {
                Some(branch) => branch,
                None => self.body.create(NewOp::new(op::Branch).operands(&arguments).at(Origin::at(label.offset))),
            };
            self.body.set_successors(branch, &[Successor { block: holder, argument_count }]);
            self.body.append(self.current, branch);
            self.current = holder;
            arguments = self.body.arguments(holder).into();
        }
        for (position, &value) in (0..self.cfg.phis(block).len()).zip(&arguments) {
            self.define(self.reader.index.at(self.cfg.phis(block)[position] as usize), Local::Value(value, self.place));
        }
        self.decorate_phis(block, holder)
    }

    /// Puts a `spirv.mlir.decorate` at the start of the block that has an annotated phi as its argument.
    fn decorate_phis(&mut self, block: u32, holder: Block) -> Result<()> {
        let annotated: Vec<_> =
            self.phis(block).enumerate().filter(|(_, phi)| !self.reader.is_plain_value(phi.words[1])).collect();
        for (position, phi) in annotated.into_iter().rev() {
            let mut attrs = Attrs::new();
            self.reader.annotate_value(phi.words[1], |_| false, &mut self.constants, &mut attrs)?;
            if !attrs.is_empty() {
                let operands = [self.body.arguments(holder)[position]];
                let op = self
                    .body
                    .create(NewOp::new(op::Decorate).operands(&operands).attrs(&attrs).at(Origin::at(phi.offset)));
                self.body.prepend(holder, op);
            }
        }
        Ok(())
    }

    /// Appends the values that the phis of `target` take from the current block.
    fn push_arguments(&mut self, target: u32, branch: Inst<'a>, values: &mut Values) -> Result<u32> {
        let count = self.cfg.phis(target).len();
        if count > 0 {
            let ids: SmallVec<[u32; 8]> = (0..count).map(self.cfg.incoming(self.place.block, target)).collect();
            for (position, id) in ids.into_iter().enumerate() {
                let phi = self.reader.index.at(self.cfg.phis(target)[position] as usize);
                values.push(if id == 0 {
                    self.repeat(op::Undef, &[], self.reader.type_of(phi)?, branch)
                } else {
                    self.value(id, phi)?
                });
            }
        }
        Ok(count as u32)
    }

    /// The block that an edge leads to in the end.
    fn destination(&mut self, edge: Edge, target: u32) -> Result<Block> {
        Ok(match edge {
            Edge::Back => self.layout.built[self.place.construct as usize].header,
            Edge::Plain | Edge::Exit(op::Continue) => self.start_of(target)?,
            Edge::Merge | Edge::Exit(_) => self.layout.built[self.plan.roles[target as usize].merges as usize].merge,
        })
    }

    /// Ends the current block with an exit.
    fn exit(&mut self, kind: OpKind, target: u32, branch: Inst<'a>, attrs: &[NamedAttr]) -> Result<()> {
        let mut values = Values::new();
        self.push_arguments(target, branch, &mut values)?;
        let op = self.body.push(self.current, NewOp::new(kind).operands(&values).attrs(attrs).at(self.origin(branch)));
        let destination = self.destination(Edge::Exit(kind), target)?;
        self.escapes.note_edge(destination, op, None, self.place);
        Ok(())
    }

    /// The attributes that a branch has of its own.
    fn branch_attrs(&self, inst: Inst<'_>, attrs: &mut Attrs) -> Result<()> {
        match (inst.opcode, inst.words) {
            (BranchConditional, &[_, _, _]) => {}
            (BranchConditional, &[_, _, _, on_true, on_false]) => {
                attrs.push(NamedAttr::new(names::BRANCH_WEIGHTS, self.context.i32_array(&[on_true, on_false])));
            }
            (BranchConditional, _) => return Err(inst.error("it must have two weights or none")),
            (Switch, [_, _, cases @ ..]) if !cases.is_empty() => {
                let (ty, words) = selector(self.reader, inst)?;
                let stand_in = if words == 1 { Type::I32 } else { Type::I64 };
                let element = if self.context.bit_width(ty).is_some() { ty } else { stand_in };
                let literals = cases
                    .chunks(words + 1)
                    .map(|case| case[..words].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word)));
                let vector = self.context.vector_type(element, literals.len() as u32);
                attrs.push(NamedAttr::new(names::LITERALS, self.context.dense_from_bits(vector, literals)));
            }
            _ => {}
        }
        Ok(())
    }

    /// In a function without regions, ends the block with its merge instruction, and starts one for its branch.
    fn flat_merge(&mut self) -> Result<()> {
        let block = self.cfg.blocks[self.place.block as usize].clone();
        let merge = self.reader.index.at(block.merge_instruction as usize);
        let branch = self.body.add_block(Body::ROOT);
        let mut successors: SmallVec<[Successor; 3]> = smallvec![Successor { block: branch, argument_count: 0 }];
        for named in [block.merge, block.continue_target].into_iter().filter(|&named| named != NONE) {
            successors.push(Successor { block: self.start_of(named)?, argument_count: 0 });
        }
        let (kind, attrs) =
            (if merge.opcode == LoopMerge { op::LoopMerge } else { op::SelectionMerge }, self.control_attrs(merge));
        self.body
            .push(self.current, NewOp::new(kind).attrs(&attrs).successors(&successors).at(self.layout.merge_origin));
        self.current = branch;
        Ok(())
    }

    pub(super) fn leave_block(&mut self, inst: Inst<'a>) -> Result<()> {
        let block = self.place.block;
        let label = self.reader.index.at(self.cfg.blocks[block as usize].label as usize);
        let mut attrs = Attrs::new();
        if !self.reader.is_plain_value(label.words[0]) {
            self.reader.push_debug(label.words[0], names::DEBUG_BLOCK, &mut attrs)?;
        }
        if matches!(inst.opcode, Branch | BranchConditional | Switch) {
            self.branch_attrs(inst, &mut attrs)?;
            return self.branch(inst, &attrs);
        }
        if self.cfg.blocks[block as usize].merge != NONE {
            return Err(inst.error("only a branch can follow a merge instruction"));
        }
        if let Some(op) = self.instruction(inst)? {
            attrs.into_iter().for_each(|entry| self.body.set_attr(op, entry.name, entry.value));
        }
        Ok(())
    }

    fn branch(&mut self, inst: Inst<'a>, attrs: &[NamedAttr]) -> Result<()> {
        let (block, first) = (self.place.block, self.cfg.successors(self.place.block)[0]);
        let heads = self.plan.roles[block as usize].heads;
        let from = if heads == NONE { self.place.construct } else { heads };
        let mut values = Values::new();
        if inst.opcode != Branch {
            values.push(self.value(inst.words[0], inst)?);
        } else if let Edge::Exit(kind) = self.plan.edge(from, first) {
            return self.exit(kind, first, inst, attrs);
        } else if self.plan.edge(from, first) == Edge::Plain
            && self.plan.follows_predecessor(&self.cfg, first)
            && !self.keeps_constructs_apart()
        {
            self.push_arguments(first, inst, &mut values)?;
            let branch = self.body.create(NewOp::new(op::Branch).operands(&values).attrs(attrs).at(self.origin(inst)));
            self.layout.entries.insert(first, branch);
            self.layout.starts[first as usize] = Some(self.current);
            return Ok(());
        } else if block == 0 && heads == NONE && attrs.is_empty() && self.is_padding(first) {
            self.layout.starts[first as usize] = Some(self.current);
            return Ok(());
        }

        let mut successors: SmallVec<[Successor; 2]> = SmallVec::new();
        let mut exits: SmallVec<[(u32, Block); 3]> = SmallVec::new();
        for position in 0..self.cfg.successors(block).len() {
            let target = self.cfg.successors(block)[position];
            let edge = self.plan.edge(from, target);
            successors.push(if let Edge::Exit(kind) = edge {
                if !exits.iter().any(|&(known, _)| known == target) {
                    exits.push((target, self.exit_block(from, kind, target, inst)?));
                }
                let exit = exits.iter().find(|&&(known, _)| known == target).map_or(self.current, |&(_, exit)| exit);
                Successor { block: exit, argument_count: 0 }
            } else {
                let argument_count = self.push_arguments(target, inst, &mut values)?;
                let outside = std::mem::replace(&mut self.place.construct, from);
                let block = self.destination(edge, target)?;
                self.place.construct = outside;
                Successor { block, argument_count }
            });
        }

        if heads != NONE {
            if !self.plan.constructs[heads as usize].is_loop() {
                if self.keeps_constructs_apart() && self.body.first_op(self.current).is_some() {
                    self.split_header(inst);
                }
                self.open_construct(heads);
            }
            self.layout.built[heads as usize].op.inspect(|&op| self.body.set_origin(op, self.layout.merge_origin));
        } else if self.cfg.blocks[block as usize].merge != NONE && self.reader.options.structurize {
            self.flat_merge()?;
        }
        let kind = OpKind::preferred(inst.row());
        let op = self.body.push(
            self.current,
            NewOp::new(kind).operands(&values).attrs(attrs).successors(&successors).at(self.origin(inst)),
        );
        if from != ROOT {
            for (position, successor) in successors.iter().enumerate() {
                self.escapes.note_edge(successor.block, op, Some(position as u32), self.place);
            }
            if self.plan.constructs[from as usize].back_edge == block {
                self.layout.built[from as usize].back_edge = Some(self.current);
            }
        }
        Ok(())
    }

    /// A block that holds just an exit, for an edge of a branch that has several.
    fn exit_block(&mut self, from: u32, kind: OpKind, target: u32, branch: Inst<'a>) -> Result<Block> {
        let exit = self.body.add_block(self.layout.built[from as usize].region);
        let outside = (std::mem::replace(&mut self.current, exit), std::mem::replace(&mut self.place.construct, from));
        self.exit(kind, target, branch, &[])?;
        (self.current, self.place.construct) = outside;
        Ok(exit)
    }

    /// Puts each region's last blocks in their places.
    pub(super) fn finish_layout(&mut self) {
        for ((construct, built), index) in self.plan.constructs.iter().zip(&self.layout.built).zip(0..).skip(1) {
            if let Some(back_edge) = built.back_edge {
                if self.body.blocks(built.region).last() != Some(&back_edge) {
                    let others = self.body.blocks(built.region).iter().copied().filter(|&block| block != back_edge);
                    let blocks: Vec<Block> = others.chain([back_edge]).collect();
                    self.body.set_blocks(built.region, &blocks);
                }
                let is_header = construct.continue_target == construct.header;
                let target =
                    if is_header { Some(built.header) } else { self.layout.starts[construct.continue_target as usize] };
                let is_moved =
                    self.reader.options.mlir_compatible && self.plan.can_move_continue_target(&self.cfg, index);
                if let Some(target) = target.filter(|&target| is_header || target != back_edge && !is_moved) {
                    let origin = built.op.map_or(Origin::NONE, |op| self.body.origin(op).with_loc(None));
                    let marker = self.body.create(NewOp::new(op::ContinueTarget).at(origin));
                    self.body.prepend(target, marker);
                }
            }
            self.body.append_block(built.region, built.merge);
        }
    }
}
