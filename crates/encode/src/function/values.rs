//! The ids of values, and ordinary instructions.
//!
//! Constants and references to globals are ops of the function in the IR, but instructions at module scope in a binary.
//! They add nothing to the function's code: their values take the id of the global instruction.

use super::{FunctionWriter, Scratch};
use crate::Result;
use crate::instruction::Order;
use crate::writer::set_line;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Instruction, InstructionSet};
use spirula_ir::operands::{Word, are_all_values, is_non_semantic};
use spirula_ir::spirv::is_module_level;
use spirula_ir::{Attr, Body, NamedAttr, Op, OpKind, Record, Type, Value, constants, decorations, names, op};

/// A function with a constant of so many elements may well have more of them.
const LONG_LIST: usize = 256;

/// The last of the variables that open a function. The older sets of debug instructions may stand among them.
pub fn last_leading_variable(body: &Body) -> Option<Op> {
    let is_variable = |op: Op| {
        body.def(op)
            .instruction
            .is_some_and(|it| it.set.is_none() && matches!(it.opcode, Variable | UntypedVariableKHR))
    };
    let is_debug = |op: Op| {
        matches!(
            body.def(op).instruction.and_then(|it| it.set),
            Some(InstructionSet::DebugInfo | InstructionSet::CLDebug)
        )
    };
    let leading = body.ops(body.entry()?).take_while(|&op| {
        is_module_level(body.kind(op))
            || is_variable(op)
            || is_debug(op)
            || body.attr(op, names::BEFORE_BLOCKS).is_some()
    });
    leading.filter(|&op| is_variable(op)).last()
}

impl FunctionWriter<'_, '_> {
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Result<u32> {
        match self.scratch.ids[value] {
            0 => self.first_id(value),
            id => Ok(id),
        }
    }

    /// The id for an operand, which must be defined by now. Only code that never runs can use a later value.
    #[inline(always)]
    pub(super) fn operand(&mut self, value: Value) -> Result<u32> {
        match self.scratch.ids[value] {
            0 => self.later_operand(value),
            id => Ok(id),
        }
    }

    #[cold]
    fn later_operand(&mut self, value: Value) -> Result<u32> {
        match self.body.defining_op(value).is_some_and(|op| is_module_level(self.body.kind(op))) {
            true => self.first_id(value),
            false => self.undefined(self.body.type_of(value)),
        }
    }

    fn first_id(&mut self, value: Value) -> Result<u32> {
        let id = match self.body.defining_op(value).filter(|&op| is_module_level(self.body.kind(op))) {
            Some(op) => {
                let user = std::mem::replace(&mut self.writer.origin, self.body.origin(op));
                let id = self.module_level_id(op, self.body.type_of(value))?;
                self.writer.origin = user;
                id
            }
            None => self.writer.new_id(),
        };
        self.scratch.ids[value] = id;
        Ok(id)
    }

    /// The id of a value that is being defined, which an earlier use or its anchor may have chosen.
    #[inline(always)]
    pub(super) fn define(&mut self, value: Option<Value>, attrs: &[NamedAttr]) -> u32 {
        let used = value.map(|value| self.scratch.ids[value]).filter(|&id| id != 0);
        let anchored = || self.writer.anchors.claim(NamedAttr::find(attrs, names::DEBUG_ANCHOR)?);
        let id = used.or_else(anchored).unwrap_or_else(|| self.writer.new_id());
        value.inspect(|value| self.scratch.ids[*value] = id);
        id
    }

    fn is_annotated(&self, op: Op) -> bool {
        let is_annotation = |entry: &NamedAttr| {
            entry.name == names::DEBUG_NAME || decorations::named(self.writer.context, entry.name).is_some()
        };
        self.body.attrs(op).iter().any(is_annotation)
    }

    fn module_level_id(&mut self, op: Op, ty: Type) -> Result<u32> {
        let (body, context) = (self.body, self.writer.context);
        let attr = |name| body.attr(op, name).ok_or_else(|| self.writer.unwritable(body, op));
        let value = match body.kind(op) {
            op::AddressOf => return self.writer.id_of_attr(attr(names::VARIABLE)?, Order::Before),
            op::ReferenceOf => return self.writer.id_of_attr(attr(names::SPEC_CONST)?, Order::Before),
            op::SpecConstantOperation => return self.spec_operation(op, ty),
            op::GraphConstantARM => {
                let number = attr(names::GRAPH_CONSTANT_ID)?.as_u32().unwrap_or(0);
                let mut words = [self.writer.type_id(ty)?, 0, number];
                if *self.writer.constants.graph_types.entry(number).or_insert(words[0]) != words[0] {
                    return Err(self.writer.error(format!("the graph constant {number} has another type elsewhere")));
                }
                return self.writer.emit_shared(GraphConstantARM, &mut words, 1);
            }
            op::Undef => context.record(Record::Undef, &[]),
            op::EXTConstantCompositeReplicate if self.writer.is_zero_tensor(ty, attr(names::VALUE)?) => {
                context.record(Record::Null, &[])
            }
            op::EXTConstantCompositeReplicate => {
                constants::replicated(context, ty, attr(names::VALUE)?).ok_or_else(|| self.writer.misfit())?
            }
            _ => attr(names::VALUE)?,
        };
        if !self.has_reserved && context.items(value).is_some_and(|items| items.len() >= LONG_LIST) {
            self.has_reserved = true;
            self.writer.reserve_for_lists(body);
        }
        if !self.is_annotated(op) {
            return self.writer.constant_id(ty, value);
        }
        let (opcode, mut words) = self.writer.constant_words(ty, value)?;
        self.declare_alone(op, opcode, &mut words)
    }

    /// Declares an annotated constant, which therefore shares its id with no other.
    fn declare_alone(&mut self, op: Op, opcode: u16, words: &mut [u32]) -> Result<u32> {
        words[1] = self.writer.new_id();
        self.writer.annotate(words[1], self.body.attrs(op).iter().copied(), false)?;
        self.writer.emit_continued(opcode, words)?;
        Ok(words[1])
    }

    fn spec_operation(&mut self, op: Op, ty: Type) -> Result<u32> {
        let body = self.body;
        let wrapped = body.regions(op).first().and_then(|&region| body.walk(region).next());
        let wrapped = wrapped.ok_or_else(|| self.writer.unwritable(body, op))?;
        let mut list = Vec::new();
        let head = self.writer.operands_of(body, wrapped, &mut list)?;
        let mut words = vec![self.writer.type_id(ty)?, 0, head.opcode.into()];
        for word in list {
            match word {
                Word::Value(value) => {
                    // An operation that has no id yet stands later, and following it could lead back here.
                    let is_ready = |kind: OpKind| {
                        is_module_level(kind) && (kind != op::SpecConstantOperation || self.scratch.ids[value] != 0)
                    };
                    if !body.defining_op(value).is_some_and(|source| is_ready(body.kind(source))) {
                        return Err(self
                            .writer
                            .error("the operands of a specialization constant operation must be earlier constants"));
                    }
                    words.push(self.id(value)?);
                }
                word => self.writer.push_word(&mut words, word, Order::Before)?,
            }
        }
        match [op, wrapped].into_iter().find(|&op| self.is_annotated(op)) {
            Some(annotated) => self.declare_alone(annotated, SpecConstantOp, &mut words),
            None => self.writer.emit_shared(SpecConstantOp, &mut words, 1),
        }
    }

    /// Writes an op that is not a branch and has no blocks of its own.
    #[inline]
    pub(super) fn write_op(&mut self, op: Op) -> Result<()> {
        let (body, kind) = (self.body, self.body.kind(op));
        self.writer.origin = body.origin(op);
        match kind {
            op::Constant
                if let (&[NamedAttr { name: names::VALUE, value }], Some(result)) =
                    (body.attrs(op), body.result(op))
                    && value.small_scalar().is_some()
                    && self.scratch.ids[result] == 0 =>
            {
                self.scratch.ids[result] = self.writer.constant_id(body.type_of(result), value)?;
                Ok(())
            }
            _ if is_module_level(kind) => body.results(op).try_for_each(|value| self.id(value).map(drop)),
            op::ContinueTarget => Ok(()),
            op::ExtInst if self.is_unused_remark(op) && self.writer.names_lost_anchor(body, op) => Ok(()),
            op::Decorate => body.operands(op).iter().try_for_each(|&value| {
                let id = self.id(value)?;
                self.writer.annotate_op(id, body, op)
            }),
            _ if let Some(instruction) = self.plain_instruction(op) => self.write_plain(op, instruction),
            _ => self.write_instruction(op),
        }
    }

    /// The instruction of an op that has nothing but values, and goes into the code of a block.
    #[inline]
    fn plain_instruction(&self, op: Op) -> Option<&'static Instruction> {
        let (body, is_in_code) = (self.body, self.label != 0 && self.last_variable.is_none());
        let is_plain =
            is_in_code && body.attrs(op).is_empty() && are_all_values(body.kind(op), body.operands(op).len());
        body.def(op).instruction.filter(|_| is_plain)
    }

    /// Writes what [`Self::write_instruction`] would, and takes ids in the same order.
    #[inline]
    fn write_plain(&mut self, op: Op, instruction: &Instruction) -> Result<()> {
        let (body, result) = (self.body, self.body.result(op));
        let set = instruction.set.map(|set| self.writer.set_id(set)).transpose()?;
        let line = self.writer.line_of(body.origin(op))?;
        set_line(&mut self.scratch.code, &mut self.line, line);
        let start = self.scratch.code.len();
        self.scratch.code.push(0);
        if instruction.has_type {
            let ty = self.writer.type_id(result.map_or(Type::VOID, |result| body.type_of(result)))?;
            self.scratch.code.push(ty);
        }
        if instruction.has_result {
            let id = self.define(result, &[]);
            self.scratch.code.push(id);
        }
        if let Some(set) = set {
            self.scratch.code.extend([set, instruction.opcode.into()]);
        }
        for &operand in body.operands(op) {
            let id = self.operand(operand)?;
            self.scratch.code.push(id);
        }
        let (opcode, words) =
            (if set.is_some() { ExtInst } else { instruction.opcode }, &mut self.scratch.code[start..]);
        words[0] = self.writer.first_word(opcode, words.len() - 1)?;
        self.writer.trace(opcode, &words[1..]);
        Ok(())
    }

    /// Whether an instruction of an unknown set is non-semantic, and nothing can need it.
    fn is_unused_remark(&self, op: Op) -> bool {
        self.body.result(op).is_none()
            && self.body.attr(op, names::DEBUG_ANCHOR).is_none()
            && is_non_semantic(self.writer.context, self.body, op)
    }

    #[inline(never)]
    fn write_instruction(&mut self, op: Op) -> Result<()> {
        let body = self.body;
        let mut list = std::mem::take(&mut self.scratch.operands);
        let head = self.writer.operands_of(body, op, &mut list)?;
        let is_marked = |mark| head.opcode == ExtInst && body.attr(op, mark).is_some();
        let line = self.writer.line_of(body.origin(op))?;
        let (buffer, line_in_effect): (fn(&mut Scratch) -> &mut Vec<u32>, _) = match head.opcode {
            // A graph has no blocks, and may have no lines.
            _ if self.label == 0 => (|scratch| &mut scratch.code, None),
            Variable | UntypedVariableKHR => (|scratch| &mut scratch.variables, Some(&mut self.variable_line)),
            _ if is_marked(names::BEFORE_BLOCKS) => (|scratch| &mut scratch.before_blocks, None),
            _ if is_marked(names::AFTER_TERMINATOR) => (|scratch| &mut scratch.after_terminator, None),
            _ if self.last_variable.is_some() => (|scratch| &mut scratch.variables, Some(&mut self.variable_line)),
            _ => (|scratch| &mut scratch.code, Some(&mut self.line)),
        };
        let mut words = std::mem::take(buffer(self.scratch));
        line_in_effect.into_iter().for_each(|in_effect| set_line(&mut words, in_effect, line));
        let start = words.len();
        words.push(0);
        if head.has_type {
            words.push(self.writer.type_id(body.result_type(op).unwrap_or(Type::VOID))?);
        }
        if head.has_result {
            let id = self.define(body.result(op), body.attrs(op));
            words.push(id);
            self.writer.annotate_op(id, body, op)?;
        }
        for &word in &list {
            match word {
                Word::Value(value) if head.order == Order::Any => words.push(self.id(value)?),
                Word::Value(value) => words.push(self.operand(value)?),
                Word::Id(attr) if self.writer.is_label(attr) && !is_non_semantic(self.writer.context, body, op) => {
                    return Err(self.writer.error("only a non-semantic instruction can name a block by its anchor"));
                }
                word => self.writer.push_word(&mut words, word, Order::Before)?,
            }
        }
        words[start] = self.writer.first_word(head.opcode, words.len() - start - 1)?;
        self.writer.trace(head.opcode, &words[start + 1..]);
        *buffer(self.scratch) = words;
        self.scratch.operands = list;
        self.last_variable.take_if(|last| *last == op);
        Ok(())
    }

    pub(super) fn undefined(&mut self, ty: Type) -> Result<u32> {
        let undef: Attr = self.writer.context.record(Record::Undef, &[]);
        self.writer.constant_id(ty, undef)
    }
}
