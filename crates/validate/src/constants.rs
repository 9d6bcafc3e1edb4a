//! The rules for composite constants: there is one constituent for each element or member, and it has that one's type.
//! A replicated composite has a single constituent that must suit them all.

use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;

impl Validator<'_> {
    pub fn check_constant(&self, inst: Inst<'_>) {
        let is_replicated = match inst.opcode {
            ConstantComposite | SpecConstantComposite => false,
            ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT | CompositeConstructReplicateEXT => true,
            _ => return,
        };
        let (ty, parts) = (self.def(inst.words[0]), self.index.continued_operands(inst));
        for part in parts.iter().filter(|_| inst.opcode != CompositeConstructReplicateEXT) {
            let definition = self.def(*part);
            let is_constant = self.is_constant(*part) || definition.opcode == Undef;
            // A kernel's constant may hold the address of a global.
            let is_address = matches!(definition.opcode, Variable | UntypedVariableKHR);
            self.require(is_constant || is_address, inst, "each constituent must be a constant");
            let is_fixed = matches!(inst.opcode, ConstantComposite | ConstantCompositeReplicateEXT);
            let is_specialized = definition.grammar().name().starts_with("SpecConstant");
            self.require(!(is_fixed && is_specialized), inst, "a constituent cannot be a specialization constant");
        }
        let count = match ty.opcode {
            TypeVector | TypeMatrix => Some(operand(ty, 1).into()),
            TypeArray | TypeVectorIdEXT => self.integer(operand(ty, 1)),
            TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => Some(1),
            TypeStruct => return self.check_members(inst, ty, &parts, is_replicated),
            TypeTensorARM if is_replicated => None,
            TypeTensorARM => return self.check_tensor_constant(inst, ty, &parts),
            _ => return self.fail(inst, "its type must be a composite"),
        };
        let is_whole = is_replicated || count.is_none_or(|count| count == parts.len() as u64);
        self.require(is_whole, inst, "the number of constituents does not suit its type");
        let fit = parts.iter().all(|&part| self.type_id(part) == operand(ty, 0));
        self.require(fit, inst, "each constituent must have the type of an element");
    }

    fn check_members(&self, inst: Inst<'_>, ty: Inst<'_>, parts: &[u32], is_replicated: bool) {
        if is_replicated {
            // Looking no further keeps many constants of one huge struct linear.
            let mut members = ty.operands().iter().take(1 << 8);
            let fits = members.all(|&member| member == self.type_id(operand(inst, 0)));
            return self.require(fits, inst, "each member must have the type of the value");
        }
        let members = self.index.continued_operands(self.index.at(ty.offset));
        let fit = parts.iter().map(|&part| self.type_id(part)).eq(members.iter().copied());
        self.require(fit, inst, "the constituents must have the number and the types of the members");
    }
}
