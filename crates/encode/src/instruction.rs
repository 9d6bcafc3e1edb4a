//! The words of any op that has a plain list of operands, in a function or at module scope.

use crate::Result;
use crate::sections::Section;
use crate::writer::Writer;
use spirula_ir::grammar::opcode::{DecorationGroup, ExtInst, ExtInstWithForwardRefsKHR};
use spirula_ir::grammar::{InstructionSet, OperandKind, Version};
use spirula_ir::operands::{self, Word};
use spirula_ir::{Attr, AttrKind, Body, Op, Record, Traits, Type, names, op};

/// Where a symbol must be declared, with respect to an instruction that names it.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Before,
    /// Before, unless that would make a cycle.
    BeforeIfPossible,
    /// As above, and a debug instruction stays where the text has it.
    Any,
}

/// How an op's instruction starts.
pub struct Head {
    pub opcode: u16,
    pub has_type: bool,
    pub has_result: bool,
    pub order: Order,
}

impl Writer<'_> {
    /// The id of the module-level thing that an attribute stands for.
    pub fn id_of_attr(&mut self, attr: Attr, order: Order) -> Result<u32> {
        match self.context.attr(attr) {
            AttrKind::Symbol(name) => self.symbol_id(name, order),
            AttrKind::Type(ty) => self.type_id(ty),
            AttrKind::String(text) => self.string_id(text),
            AttrKind::Enum(_, value) => self.constant_id(Type::I32, Attr::i32(value)),
            AttrKind::Record(Record::Anchor, &[Some(name)]) => self.anchor_id(name),
            AttrKind::Record(Record::InstructionSet, &[Some(name)]) if let Some(name) = name.as_string() => {
                self.import_id(name)
            }
            AttrKind::Record(Record::DecorationGroup, _) => {
                let id = self.new_id();
                self.emit(Section::Annotations, DecorationGroup, &[id]).map(|()| id)
            }
            _ => {
                let ty = self
                    .context
                    .type_of_attr(attr)
                    .ok_or_else(|| self.error("an attribute that stands for an id must tell its type"))?;
                self.constant_id(ty, attr)
            }
        }
    }

    /// Appends an operand that is not an SSA value.
    #[inline]
    pub fn push_word(&mut self, words: &mut Vec<u32>, word: Word, order: Order) -> Result<()> {
        match word {
            Word::Literal(bits) | Word::Enum(_, bits) => words.push(bits),
            Word::Id(attr) => words.push(self.id_of_attr(attr, order)?),
            Word::String(text) => self.push_text(words, self.context.bytes(text))?,
            Word::Value(_) => return Err(self.error("an op at module scope cannot have SSA operands")),
        }
        Ok(())
    }

    #[cold]
    pub fn unwritable(&self, body: &Body, op: Op) -> Box<spirula_ir::Diagnostic> {
        let name = body
            .attr(op, names::OP_NAME)
            .and_then(Attr::as_string)
            .map_or(body.kind(op).name().into(), |name| self.context.text(name));
        self.error(format!("'{name}' cannot be written to a binary here"))
    }

    /// Lists what follows the result in an op's instruction: for an extended one, its set and number first.
    #[inline]
    pub fn operands_of(&mut self, body: &Body, op: Op, list: &mut Vec<Word>) -> Result<Head> {
        list.clear();
        let def = body.def(op);
        let is_unknown = body.kind(op) == op::ExtInst;
        let is_masked = matches!(body.kind(op), op::INTELMaskedGather | op::INTELMaskedScatter);
        let instruction =
            def.instruction.filter(|_| is_unknown || is_masked || !def.traits.contains(Traits::IRREGULAR));
        let instruction = instruction.ok_or_else(|| self.unwritable(body, op))?;
        if is_unknown {
            self.unknown_operands(body, op, list)?;
        } else if is_masked {
            self.masked_operands(body, op, list)?;
        } else {
            if let Some(set) = instruction.set {
                list.extend([Word::Literal(self.set_id(set)?), Word::Literal(instruction.opcode.into())]);
            }
            operands::walk(self.context, body, op, |word| list.push(word))
                .map_err(|why| self.error(format!("'{}': {why}", def.name)))?;
        }
        // Before 1.4 a copy has one set of memory operands, for both sides. MLIR prints that set twice.
        if body.kind(op) == op::CopyMemory
            && self.version < Version::new(1, 4)
            && let [_, _, masks @ ..] = &list[..]
        {
            let (target, source) = masks.split_at(masks.len() / 2);
            list.truncate(list.len() - if target == source { source.len() } else { 0 });
        }
        let mut head = Head {
            opcode: instruction.opcode,
            has_type: instruction.has_type,
            has_result: instruction.has_result,
            order: Order::Before,
        };
        if is_unknown || instruction.set.is_some() {
            let has_forward_refs = body.attr(op, names::FORWARD_REFS).is_some();
            head.opcode = if has_forward_refs { ExtInstWithForwardRefsKHR } else { ExtInst };
            // The sets that are older than `OpExtInstWithForwardRefsKHR` look ahead without it.
            if has_forward_refs || matches!(instruction.set, Some(InstructionSet::DebugInfo | InstructionSet::CLDebug))
            {
                head.order = Order::Any;
            }
        }
        Ok(head)
    }

    /// The op has its alignment as a value and the values to scatter last; the instruction, as a literal and first.
    fn masked_operands(&self, body: &Body, op: Op, list: &mut Vec<Word>) -> Result<()> {
        let &[pointers, alignment, mask, values] = body.operands(op) else { return Err(self.unwritable(body, op)) };
        let constant = body.defining_op(alignment).filter(|&source| body.kind(source) == op::Constant);
        let alignment = constant.and_then(|constant| body.attr(constant, names::VALUE)?.as_u32());
        let alignment = alignment.ok_or_else(|| self.error("in a binary, the alignment must be a constant"))?;
        list.extend([Word::Value(pointers), Word::Literal(alignment), Word::Value(mask), Word::Value(values)]);
        list.rotate_right(usize::from(body.kind(op) == op::INTELMaskedScatter));
        Ok(())
    }

    fn unknown_operands(&mut self, body: &Body, op: Op, list: &mut Vec<Word>) -> Result<()> {
        let set = body.attr(op, names::INSTRUCTION_SET).and_then(Attr::as_string);
        let (set, number) = set
            .zip(body.attr(op, names::INSTRUCTION).and_then(Attr::as_u32))
            .ok_or_else(|| self.unwritable(body, op))?;
        list.extend([Word::Literal(self.import_id(set)?), Word::Literal(number)]);
        let mut values = body.operands(op).iter().map(|&value| Word::Value(value));
        for &item in body.attr(op, names::OPERANDS).and_then(|items| self.context.items(items)).unwrap_or_default() {
            let word =
                if item == Attr::UNIT { values.next() } else { operands::word_of(self.context, OperandKind::Id, item) };
            list.push(word.ok_or_else(|| self.error("an element of 'operands' stands for no id"))?);
        }
        list.extend(values);
        Ok(())
    }
}
