//! Which ids at module scope become symbols, and what they are called.
//!
//! This is settled before any op is built, because an instruction may refer to one that comes after it.

use super::Globals;
use crate::Result;
use crate::constants::is_constant;
use crate::function::inline_spec_operation;
use crate::index::Inst;
use crate::reader::{Import, Reader};
use smallvec::SmallVec;
use spirula_ir::grammar::InstructionSet;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Attr, Record, Str};

impl<'a> Globals<'a> {
    /// Whether a module-level instruction with a result is a symbol even if nothing refers to it by name.
    pub(super) fn is_always_symbol(&self, inst: Inst<'a>) -> Result<bool> {
        let reader = &self.reader;
        let is_annotated = inst.result().is_some_and(|id| reader.is_annotated(id));
        Ok(match inst.opcode {
            opcode if is_constant(opcode) => is_annotated,
            SpecConstantOp => is_annotated || inline_spec_operation(reader, inst)?.is_none(),
            GraphConstantARM => {
                is_annotated || reader.context.class_of(reader.type_of(inst)?) != spirula_ir::TypeClass::TENSOR
            }
            ExtInst | ExtInstWithForwardRefsKHR => {
                reader.options.all_debug_info()
                    || !reader.resolve(inst)?.set.is_some_and(InstructionSet::is_descriptive)
            }
            _ => true,
        })
    }

    /// The first name of an id that is not empty.
    pub fn first_name(&self, id: u32) -> Result<Option<Str>> {
        Ok(self.reader.names_of(id)?.into_iter().find(|&name| !self.reader.context.bytes(name).is_empty()))
    }

    pub(super) fn name_symbol(&mut self, inst: Inst<'_>, id: u32) -> Result<Str> {
        let (context, is_compatible) = (self.reader.context, self.reader.options.mlir_compatible);
        let entry_name = self.entry_names.get(&id).copied().filter(|&name| !context.bytes(name).is_empty());
        let own_name = self.first_name(id)?.filter(|_| !(is_compatible && inst.opcode == GraphARM));
        let kind = match inst.opcode {
            Function => "fn",
            GraphARM => "graph",
            Variable | UntypedVariableKHR => "var",
            ExtInst | ExtInstWithForwardRefsKHR => "ext",
            _ if inst.grammar().name().starts_with("SpecConstant") => "spec_const",
            _ => "const",
        };
        let name = match if is_compatible { entry_name.or(own_name) } else { own_name.or(entry_name) } {
            Some(name) => self.symbols.unique(context, name),
            None => self.symbols.made_up(context, kind, is_compatible.then_some(id)),
        };
        self.reader.set_entity(id, Attr::symbol(name));
        Ok(name)
    }

    /// Makes sure that an attribute can stand for an id.
    pub(super) fn force(&mut self, id: u32, user: Inst<'_>) -> Result<()> {
        if self.reader.entity(id).is_some() {
            return Ok(());
        }
        let (context, inst) = (self.reader.context, self.reader.index.definition(id, user)?);
        if inst.grammar().declares_type() {
            self.type_with_id(id, user)?;
        } else if self.reader.index.is_local(inst) && (inst.result_type().is_some() || inst.opcode == Label) {
            let name =
                Attr::string(self.symbols.made_up(context, if inst.opcode == Label { "block" } else { "value" }, None));
            self.reader.set_entity(id, context.record(Record::Anchor, &[Some(name)]));
            self.reader.has_anchors = true;
        } else if is_constant(inst.opcode) && !self.reader.is_annotated(id) {
            self.type_with_id(inst.words[0], inst)?;
        } else if inst.opcode != Label {
            self.name_symbol(inst, id)?;
            self.overdue.extend((inst.offset < self.position).then_some(inst));
        }
        Ok(())
    }

    /// Gives an anchor to each label that a non-semantic instruction in a function names.
    pub(super) fn anchor_named_labels(&mut self) -> Result<()> {
        let (context, index) = (self.reader.context, self.reader.index);
        let may_name_any = |import: &Import| InstructionSet::is_non_semantic(context.bytes(import.name));
        if !self.reader.imports.values().any(may_name_any) {
            return Ok(());
        }
        for inst in index.routines.iter().flat_map(|routine| index.between(routine.start, routine.end)) {
            if let (ExtInst | ExtInstWithForwardRefsKHR, [_, _, import, _, ids @ ..]) = (inst.opcode, inst.words)
                && self.reader.imports.get(import).is_some_and(may_name_any)
            {
                for &id in ids {
                    if index.definition(id, inst)?.opcode == Label {
                        self.force(id, inst)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives symbols to the parts of a constant that would otherwise be repeated at each use.
    pub(super) fn force_parts(&mut self, inst: Inst<'a>) -> Result<()> {
        for &part in self.reader.index.continued_operands(inst).iter() {
            if matches!(self.reader.index.definition(part, inst)?.opcode, SpecConstantOp | GraphConstantARM) {
                self.force(part, inst)?;
            }
        }
        Ok(())
    }

    pub fn force_decoration_ids(&mut self, id: u32) -> Result<()> {
        let annotations = self.reader.annotations.of(id).map(|note| self.reader.note(note));
        let with_ids: SmallVec<[Inst<'a>; 2]> =
            annotations.filter(|&inst| !Reader::decoration_ids(inst).is_empty()).collect();
        with_ids
            .into_iter()
            .try_for_each(|inst| Reader::decoration_ids(inst).iter().try_for_each(|&id| self.force(id, inst)))
    }

    /// The attribute that stands for an id, which becomes a symbol if it must.
    pub fn id_attr(&mut self, id: u32, user: Inst<'_>) -> Result<Attr> {
        self.force(id, user)?;
        self.reader.id_attr(id, user, &mut self.constants)
    }
}
