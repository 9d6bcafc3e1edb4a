//! Ordinary instructions, and the values that their ids stand for.
//!
//! An id may be used before it is defined, or outside the construct that defines it. Such a use gets a placeholder,
//! which `escapes` replaces once the whole function has been read.

use super::{FunctionReader, Local, global_pointee};
use crate::Result;

use crate::constants::is_constant;
use crate::index::Inst;
use crate::instruction::{Parts, Resolved};
use crate::reader::Reader;
use smallvec::SmallVec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Instruction, InstructionSet, OperandKind};
use spirula_ir::operands::{Slot, are_all_values};
use spirula_ir::{Attr, Body, NamedAttr, NewOp, Op, OpKind, Origin, Str, Traits, Type, Value, names, op, rules};

/// How many other operations one may need, and still be repeated at each use. A chain can double at each step.
const REPEATED_OPERATIONS: usize = 7;

/// Whether an instruction is a constant, or a tree of operations on constants that fits in `room`.
fn is_short(reader: &Reader<'_>, inst: Inst<'_>, room: &mut usize) -> bool {
    let (SpecConstantOp, &[_, _, wrapped, ref operands @ ..]) = (inst.opcode, inst.words) else {
        return matches!(inst.opcode, ConstantTrue..=SpecConstantComposite);
    };
    let Some(left) = room.checked_sub(1) else { return false };
    *room = left;
    operands[..spec_operand_count(wrapped, operands)]
        .iter()
        .all(|&id| reader.index.definition(id, inst).is_ok_and(|operand| is_short(reader, operand, room)))
}

/// How many of the words after the opcode of an `OpSpecConstantOp` are ids. Literals follow them.
pub fn spec_operand_count(wrapped: u32, words: &[u32]) -> usize {
    let operands = u16::try_from(wrapped).ok().and_then(Instruction::core).map_or(&[][..], |found| found.operands());
    let first_literal = operands.iter().position(|it| !matches!(it.kind, OperandKind::Id | OperandKind::EnumId(_)));
    first_literal.unwrap_or(usize::MAX).min(words.len())
}

/// The op that `spirv.SpecConstantOperation` would wrap for an `OpSpecConstantOp`, if MLIR has one that fits.
pub fn inline_spec_operation(reader: &Reader<'_>, inst: Inst<'_>) -> Result<Option<(OpKind, Parts)>> {
    let ([opcode], operands) = inst.split()?;
    let row = u16::try_from(opcode).ok().and_then(Instruction::core_index);
    let Some(kind) = row.map(OpKind::preferred).filter(|kind| kind.is(Traits::SPECIALIZABLE)) else { return Ok(None) };
    let (mut parts, mut trial, mut values) = (Parts::default(), Body::new(), Vec::new());
    if !reader.read_as(kind, Resolved { inst, row, set: None, operands }, &mut parts, |_: &_, _| Ok(None))? {
        return Ok(None);
    }
    let mut room = REPEATED_OPERATIONS;
    for &id in &parts.ids {
        let operand = reader.index.definition(id, inst)?;
        if operand.offset >= inst.offset || !is_short(reader, operand, &mut room) {
            return Ok(None);
        }
        values.push(trial.placeholder(reader.type_of(operand)?));
    }
    let op = trial.create(NewOp::new(kind).operands(&values).attrs(&parts.attrs).results(&[reader.type_of(inst)?]));
    Ok(rules::check_alone(&spirula_ir::OpView::new(reader.context, &trial, op)).is_ok().then_some((kind, parts)))
}

/// Whether an operand of a TOSA instruction is one of its attributes: those come before its tensors.
fn is_tosa_attribute(resolved: Resolved<'_>, name: Str) -> bool {
    let operands = resolved.row.map_or(&[][..], |row| spirula_ir::grammar::INSTRUCTIONS[row].operands());
    let is_tensor = |text: &str| matches!(text, "a" | "values" | "values_in" | "input" | "input1" | "input_real");
    let names = operands.iter().map(|operand| Str::from_grammar(operand.name));
    names.take_while(|name| !name.well_known().is_some_and(is_tensor)).any(|attribute| attribute == name)
}

impl<'a> FunctionReader<'a> {
    /// Appends an op that gives a module-level value again.
    #[inline(always)]
    pub(super) fn repeat(&mut self, kind: OpKind, attrs: &[NamedAttr], ty: Type, user: Inst<'_>) -> Value {
        self.body
            .create_in(Some(self.current), NewOp::new(kind).attrs(attrs).results(&[ty]).at(Origin::at(user.offset)));
        Value::from_index(self.body.value_count() - 1)
    }

    /// The value for an id where the current block ends so far.
    #[inline(always)]
    pub(super) fn value(&mut self, id: u32, user: Inst<'_>) -> Result<Value> {
        let offset = self.reader.index.offset_of(id);
        if offset > self.routine.start && offset < self.routine.end
            && let Local::Value(value, defined) = self.locals[(offset - self.routine.start) / 3]
            // A label has two words, and so may share its slot with a value.
            && self.reader.index.words[offset] >> 16 >= 3
            && self.plan.encloses(defined.construct, self.place.construct)
        {
            return Ok(value);
        }
        self.other_value(id, user)
    }

    #[inline(never)]
    fn other_value(&mut self, id: u32, user: Inst<'_>) -> Result<Value> {
        let (reader, definition) = (self.reader, self.reader.index.definition(id, user)?);
        let not_a_value =
            || user.error(format!("the id {id} is an Op{}, where a value is needed", definition.grammar().name()));
        let ty = definition
            .result_type()
            .filter(|_| !matches!(definition.opcode, Function | GraphARM))
            .ok_or_else(not_a_value)?;
        let ty = reader.ty(ty, definition)?;
        let attr = |name: Str, value: Attr| [NamedAttr::new(name, value)];
        if definition.offset > self.routine.start && definition.offset < self.routine.end && definition.opcode != Undef
        {
            // It is defined later, or inside a construct that has ended.
            let placeholder = self.body.placeholder(ty);
            self.escapes.note_use(placeholder, definition.offset, self.place);
            return Ok(placeholder);
        }
        if let Some(symbol) = reader.entity(id).filter(|entity| entity.as_symbol().is_some()) {
            return Ok(match global_pointee(self.context, definition, ty) {
                Some(_) => self.repeat(op::AddressOf, &attr(names::VARIABLE, symbol), ty, user),
                None => self.repeat(op::ReferenceOf, &attr(names::SPEC_CONST, symbol), ty, user),
            });
        }
        Ok(match definition.opcode {
            Undef => self.repeat(op::Undef, &[], ty, user),
            ConstantCompositeReplicateEXT if spirula_ir::TypeClass::COMPOSITE.contains(self.context.class_of(ty)) => {
                let value = reader.replicated_value(reader.constant(definition, &mut self.constants)?);
                self.repeat(op::EXTConstantCompositeReplicate, &attr(names::VALUE, value), ty, user)
            }
            opcode if is_constant(opcode) => {
                let value = reader.constant(definition, &mut self.constants)?;
                self.repeat(op::Constant, &attr(names::VALUE, value), ty, user)
            }
            GraphConstantARM => {
                let number = Attr::i32(definition.exactly::<1>()?[0]);
                self.repeat(op::GraphConstantARM, &attr(names::GRAPH_CONSTANT_ID, number), ty, user)
            }
            SpecConstantOp if let Some((kind, parts)) = inline_spec_operation(reader, definition)? => {
                self.wrap_spec_operation(kind, &parts, ty, user)?
            }
            _ => return Err(user.error(format!("the id {id} belongs to another function"))),
        })
    }

    fn wrap_spec_operation(&mut self, kind: OpKind, parts: &Parts, ty: Type, user: Inst<'_>) -> Result<Value> {
        let operands: SmallVec<[Value; 4]> = parts.ids.iter().map(|&id| self.value(id, user)).collect::<Result<_>>()?;
        let region = self.body.create_region();
        let block = self.body.add_block(region);
        let origin = Origin::at(user.offset);
        let wrapped =
            self.body.push(block, NewOp::new(kind).operands(&operands).attrs(&parts.attrs).results(&[ty]).at(origin));
        let result: SmallVec<[Value; 1]> = self.body.results(wrapped).collect();
        self.body.push(block, NewOp::new(op::Yield).operands(&result).at(origin));
        let value = self.repeat(op::SpecConstantOperation, &[], ty, user);
        self.body.defining_op(value).inspect(|&wrapper| self.body.set_regions(wrapper, &[region]));
        Ok(value)
    }

    /// Reads an instruction as its grammar op. The values that `earlier` pairs with ids are used again.
    #[inline(never)]
    fn read_as_grammar_op(&mut self, resolved: Resolved<'a>, earlier: &[(u32, Value)]) -> Result<OpKind> {
        let (reader, constants, inst) = (self.reader, &mut self.constants, resolved.inst);
        // Debug instructions are mostly constants and other debug instructions, which read best in place.
        let is_descriptive = resolved.set.is_some_and(InstructionSet::is_descriptive);
        let kind = reader.read_as_grammar_op(resolved, &mut self.parts, |slot: &Slot, id| {
            let definition = reader.index.definition(id, inst)?;
            let is_symbol = reader.entity(id).is_some_and(|entity| entity.as_symbol().is_some());
            let prefers =
                is_descriptive || resolved.set == Some(InstructionSet::Tosa) && is_tosa_attribute(resolved, slot.name);
            let is_value = definition
                .result_type()
                .is_some_and(|ty| reader.entity(ty) != Some(Attr::of_type(Type::VOID)) || !is_symbol)
                && !matches!(definition.opcode, Function | GraphARM);
            let is_attribute = !is_value || prefers && (is_symbol || is_constant(definition.opcode));
            is_attribute.then(|| reader.id_attr(id, inst, constants)).transpose()
        })?;
        let mut earlier = earlier.iter().peekable();
        self.operands.clear();
        for position in 0..self.parts.ids.len() {
            let id = self.parts.ids[position];
            let value = match earlier.next_if(|&&(known, _)| known == id) {
                Some(&(_, value)) => value,
                None => self.value(id, inst)?,
            };
            self.operands.push(value);
        }
        Ok(kind)
    }

    /// Reads an instruction as MLIR's op, if its operands line up and each id is a value.
    #[inline]
    fn read_as_mlir_op(&mut self, kind: OpKind, resolved: Resolved<'a>) -> Result<bool> {
        self.operands.clear();
        if are_all_values(kind, resolved.operands.len()) && resolved.inst.opcode != ExtInstWithForwardRefsKHR {
            self.parts.attrs.clear();
            self.parts.ids.clear();
            resolved.operands.iter().for_each(|&id| self.parts.ids.push(id));
        } else if kind.is(Traits::GRAMMAR | Traits::IRREGULAR)
            || !self.reader.read_as(kind, resolved, &mut self.parts, |_: &_, _| Ok(None))?
        {
            return Ok(false);
        }
        for position in 0..self.parts.ids.len() {
            let Ok(value) = self.value(self.parts.ids[position], resolved.inst) else { return Ok(false) };
            self.operands.push(value);
        }
        Ok(true)
    }

    /// Makes an op of the operands and attributes that were just read, and of its result's annotations.
    #[inline(always)]
    fn create(&mut self, new: NewOp<'_>, inst: Inst<'a>) -> Result<Op> {
        if let Some(id) = inst.result().filter(|&id| !self.reader.is_plain_value(id)) {
            let is_taken = |name| new.kind.def().is_inherent(name);
            self.reader.annotate_value(id, is_taken, &mut self.constants, &mut self.parts.attrs)?;
        }
        Ok(self.body.create_in(None, new.operands(&self.operands).attrs(&self.parts.attrs)))
    }

    /// Appends the op for an instruction, unless it is debug information that is not kept.
    #[inline]
    pub(super) fn instruction(&mut self, inst: Inst<'a>) -> Result<Option<Op>> {
        let (reader, resolved) = (self.reader, self.reader.resolve(inst)?);
        if !reader.options.all_debug_info() && resolved.set.is_some_and(InstructionSet::is_descriptive) {
            return Ok(None);
        }
        let ty = inst.result_type().map(|ty| reader.ty(ty, inst)).transpose()?;
        let result = ty.filter(|&ty| ty != Type::VOID);
        let new = NewOp::new(op::ExtInst).results(result.as_slice()).at(self.origin(inst));
        let mut fitting = None;
        self.operands.clear();
        if let Some(kind) = resolved.row.map(OpKind::preferred)
            && self.read_as_mlir_op(kind, resolved)?
        {
            let op = self.create(NewOp { kind, ..new }, inst)?;
            let has_no_other = resolved.row.is_some_and(|row| OpKind::grammar_op(row).name().is_empty());
            fitting = (rules::check_alone(&spirula_ir::OpView::new(self.context, &self.body, op)).is_ok()
                || has_no_other)
                .then_some(op);
        }
        let op = match fitting {
            Some(op) => op,
            None => {
                let earlier: SmallVec<[_; 8]> =
                    self.parts.ids.iter().copied().zip(self.operands.iter().copied()).collect();
                let kind = self.read_as_grammar_op(resolved, &earlier)?;
                self.create(NewOp { kind, ..new }, inst)?
            }
        };
        self.body.append(self.current, op);
        if inst.grammar().has_result {
            if ty.is_none() {
                return Err(inst.error("it cannot stand in a function"));
            }
            let local =
                self.body.result(op).map_or(Local::Void(op, self.place), |value| Local::Value(value, self.place));
            self.define(inst, local);
        }
        Ok(Some(op))
    }
}
