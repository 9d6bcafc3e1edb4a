//! Regions and branches as labels, merge instructions and terminators.
//!
//! The first block of a construct continues the block of the binary that its op is in, and the ops after
//! the construct continue its merge block.

use super::FunctionWriter;
use crate::Result;
use crate::writer::{Words, set_line};
use smallvec::{SmallVec, smallvec};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, Version};
use spirula_ir::spirv::continue_block;
use spirula_ir::spirv::is_module_level;
use spirula_ir::structured::is_exit;
use spirula_ir::{AttrKind, Block, Op, Region, Traits, grow_stack, names, op};

#[derive(Clone, Copy, Default)]
pub struct BlockState {
    label: u32,
    pub predecessors: u32,
    /// An index into the edges.
    pub latest_edge: Option<u32>,
    /// The range in the list of phis that holds the positions of its own.
    pub phis: (u32, u32),
    pub has_dropped_phis: bool,
    /// It is written, or needs no label of its own.
    is_done: bool,
    pub is_placed: bool,
    pub is_passed: bool,
    pub is_reached: bool,
}

/// A merge instruction: the op that holds its control, and the blocks that it names.
#[derive(Clone, Copy)]
pub struct Merge {
    op: Op,
    merge: Block,
    pub continue_target: Option<Block>,
}

impl FunctionWriter<'_, '_> {
    fn label_of(&mut self, block: Block) -> u32 {
        if self.scratch.blocks[block].label == 0 {
            self.scratch.blocks[block].label = self.writer.new_id();
        }
        self.scratch.blocks[block].label
    }

    fn start_block(&mut self, label: u32) -> Result<()> {
        (self.label, self.line) = (label, None);
        self.scratch.code.append(&mut self.scratch.after_terminator);
        self.emit(Label, &[label])
    }

    /// Writes a function's region, or that of a construct with its merge instruction.
    pub(super) fn write_region(&mut self, region: Region, construct: Option<Merge>) -> Result<()> {
        let continue_target = construct.and_then(|construct| construct.continue_target);
        // A loop's merge instruction goes in its second block.
        let header_position = usize::from(continue_target.is_some());
        let header = self.body.blocks(region).get(header_position).copied();
        for (position, block) in self.block_order(region, continue_target).into_iter().enumerate() {
            if std::mem::replace(&mut self.scratch.blocks[block].is_done, true) {
                continue;
            }
            if position > 0 {
                let label = self.label_of(block);
                self.start_block(label)?;
                let is_end = |construct: &Merge| {
                    block == construct.merge || Some(block) == continue_target && Some(block) != header
                };
                self.define_arguments(block, construct.filter(is_end))?;
            }
            self.merge = construct.filter(|_| Some(block) == header);
            self.write_block(block)?;
        }
        Ok(())
    }

    fn write_block(&mut self, mut block: Block) -> Result<()> {
        let body = self.body;
        let mut next = body.first_op(block);
        while let Some(op) = next {
            next = body.next_op(op);
            match body.kind(op) {
                op::Selection | op::Loop => grow_stack(|| self.write_construct(op))?,
                op::Merge => {}
                op::SelectionMerge | op::LoopMerge => {
                    self.writer.origin = body.origin(op);
                    let [branch, merge, rest @ ..] = body.successors(op) else {
                        return Err(self.writer.unwritable(body, op));
                    };
                    let state = &mut self.scratch.blocks[branch.block];
                    if std::mem::replace(&mut state.is_done, true) || state.predecessors != 1 || self.merge.is_some() {
                        return Err(self
                            .writer
                            .error("the block that holds a header's branch must follow that header alone"));
                    }
                    self.merge = Some(Merge {
                        op,
                        merge: merge.block,
                        continue_target: rest.first().map(|target| target.block),
                    });
                    block = branch.block;
                    for (argument, &passed) in body.arguments(block).iter().zip(body.operands(op)) {
                        self.scratch.ids[*argument] = self.operand(passed)?;
                    }
                    next = body.first_op(block);
                }
                kind if kind.is(Traits::TERMINATOR) => self.write_terminator(op)?,
                _ => self.write_op(op)?,
            }
        }
        Ok(())
    }

    fn write_construct(&mut self, op: Op) -> Result<()> {
        let body = self.body;
        self.writer.origin = body.origin(op);
        let Some((region, &merge)) =
            body.regions(op).first().and_then(|&region| Some((region, body.blocks(region).last()?)))
        else {
            return Ok(());
        };
        let is_loop_header = self.merge.is_some_and(|merge| merge.continue_target.is_some());
        self.end_loop_header()?;
        // MLIR gives each selection a block, and cannot read a function whose first block only tests a parameter.
        let tests_parameter = || {
            let tested = body.last_op(body.blocks(region)[0]).and_then(|branch| body.own_operands(branch).first());
            tested.is_some_and(|&tested| body.defining_op(tested).is_none())
        };
        let is_first = self.scratch.code.is_empty() && self.scratch.variables.is_empty() && tests_parameter();
        if body.kind(op) == op::Selection && !is_loop_header && (self.writer.options.mlir_compatible || is_first) {
            self.continue_in_new_block()?;
        }
        let continue_target = (body.kind(op) == op::Loop).then(|| continue_block(body, region)).flatten();
        let outside = (self.merge.take(), self.exits);
        self.exits = self.exits.enter(body, op);
        self.write_region(region, Some(Merge { op, merge, continue_target }))?;
        (self.merge, self.exits) = outside;
        for (result, &yielded) in body.results(op).zip(body.last_op(merge).map_or(&[][..], |last| body.operands(last)))
        {
            let id = self.id(yielded)?;
            match std::mem::replace(&mut self.scratch.ids[result], id) {
                0 => {}
                // Unreachable code has already used it.
                used => {
                    let words = [self.writer.type_id(body.type_of(result))?, used, id];
                    self.emit(CopyObject, &words)?;
                }
            }
        }
        Ok(())
    }

    fn write_merge(&mut self, Merge { op, merge, continue_target }: Merge) -> Result<()> {
        let (body, line) = (self.body, self.writer.line_of(self.body.origin(op))?);
        set_line(&mut self.scratch.code, &mut self.line, line);
        let control = |name, kind| body.attr(op, name).and_then(|control| control.as_enum(kind)).unwrap_or(0);
        let Some(continue_target) = continue_target else {
            let words = [self.label_of(merge), control(names::SELECTION_CONTROL, EnumKind::SelectionControl)];
            return self.emit(SelectionMerge, &words);
        };
        let control = control(names::LOOP_CONTROL, EnumKind::LoopControl);
        let mut words: Words = smallvec![self.label_of(merge), self.label_of(continue_target), control];
        let parameters =
            body.attr(op, names::LOOP_PARAMETERS).and_then(|list| self.writer.context.items(list)).unwrap_or_default();
        words.extend(parameters.iter().filter_map(|parameter| parameter.as_u32()));
        if words.len() - 3 < EnumKind::LoopControl.parameters_of(control).count() {
            let name = EnumKind::LoopControl.describe(control);
            return Err(spirula_ir::Diagnostic::new(
                body.origin(op),
                format!("the loop control {name} needs more 'loop_parameters'"),
            ));
        }
        self.emit(LoopMerge, &words)
    }

    /// Ends a loop's header here, if it is still open: it can hold no other construct, and must end in a plain branch.
    fn end_loop_header(&mut self) -> Result<()> {
        let Some(merge) = self.merge.take_if(|merge| merge.continue_target.is_some()) else { return Ok(()) };
        self.write_merge(merge)?;
        self.continue_in_new_block()
    }

    fn continue_in_new_block(&mut self) -> Result<()> {
        let rest = self.writer.new_id();
        self.emit(Branch, &[rest])?;
        self.start_block(rest)
    }

    /// The exit that is all there is to a block. A conditional branch that is no header must go straight to
    /// that exit's target, or it would count as an unstructured selection.
    fn lone_exit(&self, block: Block) -> Option<Op> {
        let body = self.body;
        let exit = body.ops(block).find(|&op| !is_module_level(body.kind(op)))?;
        let is_alone = body.arguments(block).is_empty() && self.scratch.blocks[block].predecessors == 1;
        (is_alone && is_exit(body.kind(exit)) && body.attrs(exit).is_empty()).then_some(exit)
    }

    fn exit_target(&self, exit: Op) -> Result<Block> {
        self.exits
            .of(self.body.kind(exit))
            .ok_or_else(|| self.writer.error("nothing encloses this exit that it could leave"))
    }

    /// From SPIR-V 1.6 on, the two labels of a conditional branch must differ.
    fn must_differ(&self, branch: Op) -> bool {
        self.body.kind(branch) == op::BranchConditional && self.writer.version >= Version::new(1, 6)
    }

    /// The labels that a branch goes to. An edge that needs a block of its own is added to `split`.
    fn targets(&mut self, op: Op, split: &mut SmallVec<[(u32, Block, Op, usize); 1]>) -> Result<Words> {
        let body = self.body;
        let mut edges: SmallVec<[(Block, Op, usize); 2]> = SmallVec::new();
        if is_exit(body.kind(op)) {
            edges.push((self.exit_target(op)?, op, 0));
        }
        let mut start = body.own_operands(op).len();
        for successor in body.successors(op) {
            let is_unheaded = body.kind(op) != op::Branch && self.merge.is_none();
            match is_unheaded.then(|| self.lone_exit(successor.block)).flatten() {
                Some(exit) if !std::mem::replace(&mut self.scratch.blocks[successor.block].is_done, true) => {
                    edges.push((self.exit_target(exit)?, exit, 0));
                }
                _ => edges.push((successor.block, op, start)),
            }
            start += successor.argument_count as usize;
        }
        let mut labels = Words::new();
        let splits_last = self.must_differ(op)
            && self.merge.is_some_and(|merge| merge.continue_target.is_none())
            && edges[0].0 == edges[1].0;
        for (target, source, start) in edges {
            let is_direct = !splits_last || labels.is_empty();
            labels.push(match is_direct && self.add_edge(self.label, target, source, start)? {
                true => self.label_of(target),
                false => {
                    split.push((self.writer.new_id(), target, source, start));
                    split[split.len() - 1].0
                }
            });
        }
        Ok(labels)
    }

    fn switch_operands(&mut self, op: Op, labels: &[u32]) -> Result<Words> {
        let (context, selector) = (self.writer.context, self.body.operands(op)[0]);
        let mut words: Words = smallvec![self.operand(selector)?, labels[0]];
        if let Some(AttrKind::Dense { ty, data }) =
            self.body.attr(op, names::LITERALS).map(|literals| context.attr(literals))
        {
            let selector_type = Some(self.body.type_of(selector)).filter(|&own| context.bit_width(own).is_some());
            for (&label, bits) in labels[1..].iter().zip(context.dense_bits(ty, data).cycle()) {
                let (literal, count) = self.writer.literal(selector_type.unwrap_or(context.scalar_of(ty)), bits);
                words.extend_from_slice(&literal[..count]);
                words.push(label);
            }
        }
        Ok(words)
    }

    fn write_terminator(&mut self, op: Op) -> Result<()> {
        let (body, kind) = (self.body, self.body.kind(op));
        self.writer.origin = body.origin(op);
        body.attr(op, names::DEBUG_BLOCK).map_or(Ok(()), |name| self.writer.name(self.label, None, name))?;
        body.attr(op, names::DEBUG_ANCHOR).inspect(|&name| self.writer.anchors.place_label(name, self.label));
        if !matches!(kind, op::Branch | op::BranchConditional) {
            self.end_loop_header()?;
        }
        if !matches!(kind, op::Branch | op::BranchConditional | op::Switch) && !is_exit(kind) {
            return self.write_op(op);
        }
        // Most branches are plain ones, with no merge instruction before them.
        if let (op::Branch, None, &[edge]) = (kind, self.merge, body.successors(op))
            && self.add_edge(self.label, edge.block, op, 0)?
        {
            let (label, line) = (self.label_of(edge.block), self.writer.line_of(body.origin(op))?);
            set_line(&mut self.scratch.code, &mut self.line, line);
            return self.emit(Branch, &[label]);
        }
        let mut split = SmallVec::new();
        let labels = self.targets(op, &mut split)?;
        let (opcode, words) = match (kind, body.own_operands(op), &*labels) {
            (_, _, &[on_true, on_false]) if on_true == on_false && self.must_differ(op) => (Branch, smallvec![on_true]),
            (op::BranchConditional, &[condition], &[on_true, on_false]) => {
                let mut words: Words = smallvec![self.operand(condition)?, on_true, on_false];
                let weights =
                    body.attr(op, names::BRANCH_WEIGHTS).and_then(|weights| self.writer.context.items(weights));
                words.extend(weights.unwrap_or_default().iter().filter_map(|weight| weight.as_u32()));
                (BranchConditional, words)
            }
            (op::Switch, [_], [_, ..]) => (Switch, self.switch_operands(op, &labels)?),
            (op::BranchConditional | op::Switch, ..) => return Err(self.writer.unwritable(body, op)),
            _ => (Branch, labels),
        };
        // A selection that does not choose is just a branch.
        if let Some(merge) = self.merge.take().filter(|merge| opcode != Branch || merge.continue_target.is_some()) {
            self.write_merge(merge)?;
        }
        let line = self.writer.line_of(body.origin(op))?;
        set_line(&mut self.scratch.code, &mut self.line, line);
        self.emit(opcode, &words)?;
        for (label, target, source, start) in split {
            self.start_block(label)?;
            self.add_edge(label, target, source, start)?;
            let words = [self.label_of(target)];
            self.emit(Branch, &words)?;
        }
        Ok(())
    }
}
