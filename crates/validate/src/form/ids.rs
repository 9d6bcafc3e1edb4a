//! The rules for the ids among an instruction's operands. Each must be defined, before its use unless the instruction
//! may refer ahead, and as the sort of thing that the operand is for, such as a type or a value.

use super::sections::is_preamble;
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, Operand, capability};

/// Whether an instruction may name a function, other than to describe it.
fn takes_function(user: Inst<'_>) -> bool {
    matches!(user.opcode, FunctionCall | ConstantFunctionPointerINTEL | TaskSequenceCreateALTERA)
        || matches!(
            user.opcode,
            CooperativeMatrixReduceNV | CooperativeMatrixLoadTensorNV | CooperativeMatrixPerElementOpNV
        )
        || user.grammar().class == Class::DeviceSideEnqueue
}

impl Validator<'_> {
    fn may_look_ahead(&self, user: Inst<'_>, id: u32, definition: Inst<'_>) -> bool {
        match user.opcode {
            Source | DecorateId | MemberDecorateIdEXT => user.opcode != Source,
            Phi | ExtInstWithForwardRefsKHR | TypeForwardPointer | GraphEntryPointARM => true,
            ExtInst => self.is_debug(user) && self.import_of(user).is_some_and(|import| !import.is_non_semantic),
            _ if self.forward_pointers.contains(&id) => user.grammar().declares_type() || is_preamble(user),
            _ => is_preamble(user) || matches!(definition.opcode, Function | Label),
        }
    }

    /// False if the id has no definition.
    fn check_order(&self, user: Inst<'_>, id: u32, definition: Inst<'_>) -> bool {
        if definition.offset == 0 {
            self.fail(user, format!("it uses the id {id}, which nothing defines"));
        } else if definition.offset >= user.offset && !self.may_look_ahead(user, id, definition) {
            self.fail(user, format!("it uses the id {id} before its definition"));
        }
        definition.offset != 0
    }

    pub(super) fn check_result_type(&self, inst: Inst<'_>) {
        let Some(id) = inst.result_type() else { return };
        let ty = self.def(id);
        if self.check_order(inst, id, ty) {
            self.require(self.is_type(id), inst, "its result type is not a type");
            let is_allowed = ty.opcode != TypeFunction || self.is_debug(inst) || inst.opcode == AsmINTEL;
            self.require(is_allowed, inst, "only a function can have a function type");
        }
    }

    pub(super) fn check_id(&self, user: Inst<'_>, id: u32, role: &Operand) {
        let definition = self.def(id);
        if !self.check_order(user, id, definition) {
            return;
        }
        let is_plain_value = definition.grammar().has_type
            && !matches!(definition.opcode, Function | ExtInst | ExtInstWithForwardRefsKHR);
        if is_plain_value || is_preamble(user) || user.grammar().class == Class::Debug || self.is_debug(user) {
            return;
        }
        match definition.opcode {
            Function => {
                require!(self, takes_function(user), user, "{} is a function, where a value is needed", self.name(id))
            }
            ExtInst | ExtInstWithForwardRefsKHR => {
                let is_non_semantic = self.import_of(definition).is_some_and(|import| import.is_non_semantic);
                self.require(!is_non_semantic, user, "it cannot use the result of a non-semantic instruction");
            }
            TypeFunction => {
                let is_pointed_at = user.opcode == TypePointer && self.has(capability::FunctionPointersINTEL);
                let is_allowed = is_pointed_at || matches!(user.opcode, Function | AsmINTEL);
                self.require(is_allowed, user, "only a function can have a function type");
            }
            _ if self.is_type(id) => {
                let takes_type = user.grammar().class == Class::TypeDeclaration
                    || user.grammar().declares_type()
                    || role.role().contains("type")
                    || user.opcode == UntypedArrayLengthKHR && operand(user, 0) == id;
                require!(self, takes_type, user, "the id {id} is a type, where a value is needed");
            }
            Label => {
                let takes_label =
                    matches!(user.opcode, Phi | LoopMerge | SelectionMerge | Branch | BranchConditional | Switch);
                require!(self, takes_label, user, "the id {id} is a label, where a value is needed");
            }
            ExtInstImport if matches!(user.opcode, ExtInst | ExtInstWithForwardRefsKHR) => {}
            AliasDomainDeclINTEL..=AliasScopeListDeclINTEL | AsmTargetINTEL => {}
            _ => {
                self.fail(user, format!("the id {id} is an Op{}, where a value is needed", definition.grammar().name()))
            }
        }
    }
}
