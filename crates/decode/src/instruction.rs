//! Sorts the operands of any instruction into SSA operands and attributes, as an op's slots say.

use crate::Result;
use crate::annotations::Attrs;
use crate::index::Inst;
use crate::reader::Reader;
use smallvec::SmallVec;
use spirula_ir::define::AttrClass;
use spirula_ir::grammar::opcode::{ExtInst, ExtInstWithForwardRefsKHR};
use spirula_ir::grammar::{EnumKind, InstructionSet, OperandKind, Quantifier};
use spirula_ir::operands::{Binding, Slot, slots};
use spirula_ir::{Attr, NamedAttr, OpKind, Type, names, op};

/// An op in the making.
#[derive(Default)]
pub struct Parts {
    /// The ids that become SSA operands.
    pub ids: Vec<u32>,
    pub attrs: Attrs,
}

/// What an instruction is, once an extended one is looked up.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub inst: Inst<'a>,
    /// Its index in `INSTRUCTIONS`; `None` for an extended instruction that the grammar lacks.
    pub row: Option<usize>,
    pub set: Option<InstructionSet>,
    pub operands: &'a [u32],
}

/// Gives the attribute for an id, or `None` to make it an SSA operand.
pub trait Ids: FnMut(&Slot, u32) -> Result<Option<Attr>> {}
impl<F: FnMut(&Slot, u32) -> Result<Option<Attr>>> Ids for F {}

struct Cursor<'r, 'w, F> {
    reader: &'r Reader<'r>,
    inst: Inst<'r>,
    words: &'w [u32],
    parts: &'r mut Parts,
    as_attr: F,
}

/// What one operand became.
enum Taken {
    Operand,
    Attr(Attr),
    /// The op cannot hold it.
    Misfit,
}

impl<F: Ids> Cursor<'_, '_, F> {
    #[inline]
    fn id(&mut self, slot: &Slot, id: u32) -> Result<Taken> {
        let enumerant = |kind: EnumKind| {
            self.reader.u32_constant(id).filter(|&value| kind.is_known(value)).map(|value| Attr::enumerant(kind, value))
        };
        let attr = match (slot.binding, slot.kind) {
            (Binding::Operand, _) => None,
            (Binding::Attr(class), _) => {
                let attr = match class {
                    AttrClass::Enum(kind) => enumerant(kind),
                    AttrClass::Type => self.reader.entity(id).filter(|entity| entity.as_type().is_some()),
                    _ => self.reader.entity(id).filter(|entity| entity.as_symbol().is_some()),
                };
                return Ok(attr.map_or(Taken::Misfit, Taken::Attr));
            }
            (_, OperandKind::EnumId(kind)) if enumerant(kind).is_some() => enumerant(kind),
            _ => (self.as_attr)(slot, id)?,
        };
        Ok(match attr {
            Some(attr) => Taken::Attr(attr),
            None => {
                self.parts.ids.push(id);
                Taken::Operand
            }
        })
    }

    /// Takes the parameters that follow an enum. False if some are missing, or the grammar cannot tell them.
    fn parameters(&mut self, slot: &Slot, kind: EnumKind, value: u32) -> Result<bool> {
        let (mut items, mut has_id_attr) = (SmallVec::<[Attr; 2]>::new(), false);
        for parameter in kind.parameters_of(value) {
            items.push(match (self.words.split_off_first(), parameter.kind) {
                (Some(&id), OperandKind::Id | OperandKind::EnumId(_)) => {
                    let attr = (self.as_attr)(slot, id)?;
                    self.parts.ids.extend(attr.is_none().then_some(id));
                    has_id_attr |= attr.is_some();
                    attr.unwrap_or(Attr::UNIT)
                }
                (Some(&literal), OperandKind::Integer) => Attr::i32(literal),
                _ => return Ok(false),
            });
        }
        items.retain(|item| has_id_attr || *item != Attr::UNIT);
        match *items {
            [] => {}
            [only] if !has_id_attr => self.parts.attrs.push(NamedAttr::new(slot.parameters, only)),
            _ => self.parts.attrs.push(NamedAttr::new(slot.parameters, self.reader.context.array(&items))),
        }
        Ok(true)
    }

    /// Takes one operand; there is at least a word left.
    #[inline]
    fn take(&mut self, slot: &Slot) -> Result<Taken> {
        let (all, word) = (self.words, self.words[0]);
        self.words = &all[1..];
        Ok(match slot.kind {
            OperandKind::Id | OperandKind::EnumId(_) => return self.id(slot, word),
            OperandKind::Integer | OperandKind::Special => Taken::Attr(Attr::i32(word)),
            OperandKind::Float => Taken::Attr(self.reader.context.scalar(Type::F32, word.into())),
            OperandKind::Enum(kind) if self.parameters(slot, kind, word)? => Taken::Attr(Attr::enumerant(kind, word)),
            OperandKind::Enum(_) => Taken::Misfit,
            OperandKind::String => {
                let text;
                (text, self.words) = self.inst.string(all)?;
                Taken::Attr(self.reader.context.string_attr(text))
            }
        })
    }

    fn repeated(&mut self, slot: &Slot) -> Result<bool> {
        if matches!(slot.binding, Binding::Operand) {
            self.parts.ids.extend_from_slice(std::mem::take(&mut self.words));
            return Ok(true);
        }
        let mut items: SmallVec<[Attr; 8]> = SmallVec::new();
        while !self.words.is_empty() {
            match self.take(slot)? {
                Taken::Operand => items.push(Attr::UNIT),
                Taken::Attr(attr) => items.push(attr),
                Taken::Misfit => return Ok(false),
            }
        }
        if !matches!(slot.binding, Binding::Either) || items.iter().any(|&item| item != Attr::UNIT) {
            self.parts.attrs.push(NamedAttr::new(slot.name, self.reader.context.array(&items)));
        }
        Ok(true)
    }

    #[inline]
    fn slot(&mut self, slot: &Slot) -> Result<bool> {
        if slot.quantifier == Quantifier::Many {
            return self.repeated(slot);
        }
        if self.words.is_empty() {
            return Ok(slot.quantifier == Quantifier::Optional);
        }
        if matches!(slot.binding, Binding::ResultStorage) {
            let storage = self.reader.context.pointee(self.reader.type_of(self.inst)?).map(|(_, storage)| storage);
            return Ok(self.words.split_off_first().copied() == storage);
        }
        Ok(match self.take(slot)? {
            Taken::Operand => true,
            Taken::Attr(attr) => {
                self.parts.attrs.push(NamedAttr::new(slot.name, attr));
                true
            }
            Taken::Misfit => false,
        })
    }
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn resolve(&self, inst: Inst<'a>) -> Result<Resolved<'a>> {
        if !matches!(inst.opcode, ExtInst | ExtInstWithForwardRefsKHR) {
            return Ok(Resolved { inst, row: Some(inst.row()), set: None, operands: inst.operands() });
        }
        let ([import, number], operands) = inst.split()?;
        let set = self.import(import, inst)?.known;
        Ok(Resolved { inst, row: set.and_then(|set| set.index_of(number)), set, operands })
    }

    /// Fills `parts` for an op of this kind. False if the operands are not what that op takes.
    #[inline]
    pub fn read_as(&self, kind: OpKind, resolved: Resolved<'_>, parts: &mut Parts, as_attr: impl Ids) -> Result<bool> {
        parts.ids.clear();
        parts.attrs.clear();
        if resolved.inst.opcode == ExtInstWithForwardRefsKHR {
            parts.attrs.push(NamedAttr::new(names::FORWARD_REFS, Attr::UNIT));
        }
        let mut cursor = Cursor { reader: self, inst: resolved.inst, words: resolved.operands, parts, as_attr };
        if kind == op::ExtInst {
            let ([import, number], _) = resolved.inst.split()?;
            let set = Attr::string(self.import(import, resolved.inst)?.name);
            cursor.parts.attrs.extend([
                NamedAttr::new(names::INSTRUCTION_SET, set),
                NamedAttr::new(names::INSTRUCTION, Attr::i32(number)),
            ]);
            let name = names::OPERANDS;
            return cursor.slot(&Slot {
                kind: OperandKind::Id,
                quantifier: Quantifier::Many,
                binding: Binding::Either,
                name,
                parameters: name,
            });
        }
        for slot in slots(kind) {
            if !cursor.slot(&slot)? {
                return Ok(false);
            }
        }
        Ok(cursor.words.is_empty())
    }

    /// Fills `parts` for the op that can hold any well-formed use of an instruction, and gives its kind.
    pub fn read_as_grammar_op(
        &self,
        resolved: Resolved<'_>,
        parts: &mut Parts,
        mut as_attr: impl Ids,
    ) -> Result<OpKind> {
        let inst = resolved.inst;
        if let Some(kind) = resolved.row.map(OpKind::grammar_op) {
            if !kind.name().is_empty() && self.read_as(kind, resolved, parts, &mut as_attr)? {
                return Ok(kind);
            }
            if resolved.set.is_none() {
                let is_structural = kind.name().is_empty();
                return Err(inst.error(if is_structural {
                    "it cannot stand here"
                } else {
                    "its operands are not what the grammar says"
                }));
            }
        }
        self.read_as(op::ExtInst, resolved, parts, as_attr)?;
        Ok(op::ExtInst)
    }
}
