//! Functions and control flow. A callee is lowered where it is called, and each segment becomes a label.

use super::builder::{Leaf, Leaves};
use super::order;
use super::state::{Call, Form, Lowering, Operand};
use crate::Result;
use crate::lanes::{Function, Kind, Label};
use spirula_analysis::sources::{LineChange, line_change};
use spirula_analysis::{ControlFlow, Segment, call_graph};
use spirula_ir::grammar::{InstructionSet, opcode};
use spirula_ir::operands::{self, Word};
use spirula_ir::structured::ExitTargets;
use spirula_ir::{
    Block, Body, Loc, Op, OpView, Region, SideTable, Traits, Type, Value, grow_stack, limits, names, op, symbols,
};
use std::rc::Rc;

/// One call of a function.
struct Frame<'a> {
    body: &'a Body,
    values: SideTable<Value, Option<Rc<Operand>>>,
    labels: SideTable<Segment, Option<Label>>,
    exits: SideTable<Region, ExitTargets>,
    /// The segment that comes after the one that is being lowered.
    next: Option<Segment>,
    end: Label,
    results: Leaves,
    /// The place that the last `DebugLine` gave.
    line: Option<Loc>,
}

impl<'a> Lowering<'a> {
    fn fresh(&mut self, ty: Type) -> Result<Leaves> {
        Ok(self.leaf_types(ty)?.into_iter().map(|scalar| self.build.fresh(scalar)).collect())
    }

    fn label(&mut self, frame: &mut Frame, segment: Segment) -> Label {
        *frame.labels[segment].get_or_insert_with(|| self.build.program.labels.push(()))
    }

    fn value(&self, frame: &Frame, value: Value) -> Result<Rc<Operand>> {
        frame.values[value].clone().ok_or_else(|| self.error("a value is used where it has not been computed"))
    }

    /// The leaves of values that pass through a branch, where nothing else can be known of a pointer.
    fn carried(&self, frame: &Frame, values: &[Value]) -> Result<Leaves> {
        let mut leaves = Leaves::new();
        for &value in values {
            let operand = self.value(frame, value)?;
            if operand.form != Form::Plain {
                return self.refuse("a pointer to a built-in, or into a matrix of a buffer, that a branch passes on");
            }
            leaves.extend_from_slice(&operand.leaves);
        }
        Ok(leaves)
    }

    fn leave(
        &mut self,
        to: Label,
        condition: Option<(Leaf, bool)>,
        mut inputs: Leaves,
        outputs: &[Leaf],
    ) -> Result<()> {
        if inputs.len() != outputs.len() || inputs.iter().zip(outputs).any(|(x, y)| x.width() != y.width()) {
            return Err(self.error("the values do not have the types that their target takes"));
        }
        // The copies happen one by one, so none may read what another overwrites.
        let overwritten: spirula_ir::Set<_> = outputs.iter().map(|output| output.value).collect();
        for (input, output) in inputs.iter_mut().zip(outputs) {
            if input.value != output.value && overwritten.contains(&input.value) {
                let (copy, always) = (self.build.operation(Function::Select, input.ty, input.ty), self.build.word(1));
                *input = self.build.emit(Kind::Compute(copy), &[*input, *input, always], &[input.ty])[0];
            }
        }
        inputs.insert_many(0, condition.map(|(leaf, _)| leaf));
        self.build.emit_into(Kind::Leave { to, when: condition.map(|(_, when)| when) }, &inputs, outputs);
        Ok(())
    }

    fn jump(
        &mut self,
        frame: &mut Frame,
        (block, values): (Block, &[Value]),
        condition: Option<(Leaf, bool)>,
    ) -> Result<()> {
        let arguments = frame.body.arguments(block);
        for &argument in arguments {
            if frame.values[argument].is_none() {
                let ty = frame.body.type_of(argument);
                frame.values[argument] = Some(Rc::new(Operand::new(ty, self.fresh(ty)?)));
            }
        }
        let to = self.label(frame, Segment::of_block(block));
        self.leave(to, condition, self.carried(frame, values)?, &self.carried(frame, arguments)?)
    }

    fn selector(&self, frame: &Frame, value: Value) -> Result<Leaf> {
        self.value(frame, value)?.leaves.first().copied().ok_or_else(|| self.error("a branch needs a scalar"))
    }

    /// Lowers an op that ends a segment.
    fn branch(&mut self, frame: &mut Frame, view: OpView) -> Result<()> {
        let (body, id) = (view.body, view.id);
        let edges: Vec<_> = body.edges(id).collect();
        let region = body.block_of(id).and_then(|block| body.region_of(block)).unwrap_or(Body::ROOT);
        match view.kind {
            op::Branch | op::SelectionMerge | op::LoopMerge => self.jump(frame, edges[0], None),
            op::BranchConditional => {
                // The edge to the next segment comes last, and may then need no instruction.
                let when = frame.next != Some(Segment::of_block(edges[0].0));
                let condition = self.selector(frame, view.operands[0])?;
                self.jump(frame, edges[usize::from(!when)], Some((condition, when)))?;
                self.jump(frame, edges[usize::from(when)], None)
            }
            op::Switch => {
                let selector = self.selector(frame, view.operands[0])?;
                let literals = view
                    .attr(names::LITERALS)
                    .and_then(|list| spirula_analysis::constants::lanes::of(self.context, list));
                for (&edge, &literal) in edges[1..].iter().zip(literals.unwrap_or_default().iter().cycle()) {
                    let literal = self.build.constant(selector.ty, literal);
                    let is_it = self.build.compare(op::IEqual, selector, literal);
                    self.jump(frame, edge, Some((is_it, true)))?;
                }
                self.jump(frame, edges[0], None)
            }
            op::Selection | op::Loop => {
                let inner = body.regions(id)[0];
                frame.exits[inner] = frame.exits[region].enter(body, id);
                let Some(&entry) = body.blocks(inner).first() else { return self.refuse("a construct without blocks") };
                self.jump(frame, (entry, &[]), None)
            }
            op::Merge => {
                let construct = body.owner(region).ok_or_else(|| self.error("a merge is in no construct"))?;
                for (result, &value) in body.results(construct).zip(view.operands) {
                    frame.values[result] = Some(self.value(frame, value)?);
                }
                let after = Segment::after(body, construct).ok_or_else(|| self.error("a merge is in no construct"))?;
                let to = self.label(frame, after);
                self.leave(to, None, Leaves::new(), &[])
            }
            op::Return | op::ReturnValue => {
                self.leave(frame.end, None, self.carried(frame, view.operands)?, &frame.results)
            }
            kind if self.is_graphics && matches!(kind.opcode(), Some(opcode::Kill | opcode::TerminateInvocation)) => {
                self.kill();
                Ok(())
            }
            op::Unreachable => {
                let zeros = frame.results.iter().map(|result| self.build.constant(result.ty, 0)).collect();
                self.leave(frame.end, None, zeros, &frame.results)
            }
            kind => match frame.exits[region].of(kind) {
                Some(target) => self.jump(frame, (target, view.operands), None),
                None => self.refuse(format_args!("'{}'", body.op_name(self.context, id))),
            },
        }
    }

    fn op(&mut self, frame: &mut Frame, view: OpView, depth: usize) -> Result<()> {
        let (context, body, id) = (self.context, view.body, view.id);
        self.ops += if view.kind.is(Traits::CALL) { limits::RUN_OPS_PER_CALL } else { 1 };
        if self.ops > limits::RUN_OPS || self.scalars + self.build.program.code.len() > limits::RUN_SCALAR_OPS {
            let (ops, scalars) = (limits::RUN_OPS, limits::RUN_SCALAR_OPS);
            return Err(self.error(format!(
                "with its calls inlined, the kernel is past the limit of {ops} ops, or of {scalars} ops on scalars"
            )));
        }
        let origin = body.origin(id);
        self.build.origin = origin.with_loc(origin.loc.or(frame.line));
        if let Some(LineChange(line)) = line_change(self.constants, body, id) {
            frame.line = line;
        }
        if view.kind.is(Traits::TERMINATOR) || view.kind.is(Traits::CONSTRUCT) {
            return self.branch(frame, view);
        }
        let is_descriptive = match view.kind.extended() {
            Some((set, _)) => set.is_descriptive() || set == InstructionSet::Breakpoint,
            None => view.kind == op::ContinueTarget || operands::is_non_semantic(context, body, id),
        };
        let result = if is_descriptive {
            Rc::new(Operand::new(Type::NONE, Leaves::new()))
        } else if let Some(callee) = call_graph::callee(self.constants.symbols, body, id) {
            self.check_op(body, id, &[])?;
            let arguments: Vec<_> =
                view.operands.iter().map(|&value| self.value(frame, value)).collect::<Result<_>>()?;
            Rc::new(Operand::new(view.result, grow_stack(|| self.function(callee, arguments, depth + 1))?))
        } else if view.kind.is(Traits::IRREGULAR) || view.kind.def().instruction.is_none() {
            self.irregular(view)?
        } else {
            let mut call = Call { op: view, operands: Default::default() };
            for word in self.words(body, id)? {
                call.operands.push(if let Word::Value(value) = word {
                    self.value(frame, value)?
                } else {
                    self.fixed_operand(word)?
                });
            }
            Rc::new(self.instruction(&call)?)
        };
        self.scalars += result.leaves.len().saturating_sub(4);
        if let Some(value) = body.result(id) {
            frame.values[value] = Some(result);
        }
        Ok(())
    }

    /// Lowers a call of a function for the active lanes, and gives its result.
    pub fn function(&mut self, function: Op, arguments: Vec<Rc<Operand>>, depth: usize) -> Result<Leaves> {
        let (context, module) = (self.context, self.module);
        let name = module.symbol_name(function).map(|name| context.text(name)).unwrap_or_default();
        let Some((body, entry)) = module.nested(function).and_then(|body| Some((body, body.entry()?))) else {
            return self.refuse(format_args!("a call of @{name}, which has no body,"));
        };
        if depth > limits::CALL_DEPTH {
            let limit = limits::CALL_DEPTH;
            return Err(self.error(format!("@{name} is recursive, or calls nest past the limit of {limit}")));
        }
        if arguments.len() != body.arguments(entry).len() {
            return Err(self.error(format!("@{name} takes {} arguments", body.arguments(entry).len())));
        }
        self.check_op(module, function, &[])?;
        for attrs in module.attr(function, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default() {
            let attrs = context.entries(*attrs).unwrap_or_default();
            self.check_decorations(attrs.iter(), &[])?;
            self.note_coherent_parameter(attrs);
        }
        let result = symbols::signature(context, module, function).and_then(|(_, results)| results.first().copied());
        let (results, end) = (self.fresh(result.unwrap_or(Type::NONE))?, self.build.program.labels.push(()));
        let (values, labels, exits) = (SideTable::new(None), SideTable::new(None), SideTable::default());
        let mut frame = Frame { body, values, labels, exits, next: None, end, results, line: None };
        body.arguments(entry).iter().zip(arguments).for_each(|(&value, given)| frame.values[value] = Some(given));

        let flow = ControlFlow::new(body);
        let order = order::of_segments(body, &flow);
        for (position, &segment) in order.iter().enumerate() {
            if position > 0 {
                let label = self.label(&mut frame, segment);
                self.build.emit(Kind::Label(label), &[], &[]);
            }
            frame.next = order.get(position + 1).copied();
            flow.ops(body, segment).try_for_each(|op| self.op(&mut frame, OpView::new(context, body, op), depth))?;
        }
        self.build.emit(Kind::Label(end), &[], &[]);
        Ok(frame.results)
    }
}
