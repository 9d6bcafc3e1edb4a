//! Variables, what loads and stores move, and where logical pointers may come from.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::{VariablePointers, VariablePointersStorageBuffer};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{addressing_model, storage_class};

impl Validator<'_> {
    pub fn check_memory(&self, inst: Inst<'_>) {
        match inst.opcode {
            Variable => self.check_variable(inst),
            Load => self.require_pointee(inst, inst.words[0]),
            Store => self.require_pointee(inst, self.type_id(operand(inst, 1))),
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => self.check_chain(inst),
            _ => {}
        }
        if matches!(inst.opcode, Select | Phi | FunctionCall | Load | PtrAccessChain | ConstantNull) {
            let fits = !self.is_logical_pointer(inst.words[0]) || self.has_variable_pointers();
            self.require(fits, inst, "it can give a logical pointer only with a VariablePointers capability");
        }
    }

    fn has_variable_pointers(&self) -> bool {
        self.has_any(&[VariablePointers, VariablePointersStorageBuffer])
    }

    fn is_logical_pointer(&self, ty: u32) -> bool {
        let pointer = self.def(ty);
        pointer.opcode == TypePointer
            && operand(pointer, 0) != storage_class::PhysicalStorageBuffer
            && !matches!(self.addressing_model, addressing_model::Physical32 | addressing_model::Physical64)
    }

    fn check_variable(&self, inst: Inst<'_>) {
        let (pointer, storage) = (self.def(inst.words[0]), operand(inst, 0));
        if pointer.opcode != TypePointer || operand(pointer, 0) != storage {
            return self.fail(inst, "its type must be a pointer of its storage class");
        }
        let is_placed = (storage == storage_class::Function) == self.index.is_local(inst);
        self.require(is_placed, inst, "the variables in a function, and no others, have Function storage");
        let can_be_declared = !matches!(storage, storage_class::Generic | storage_class::PhysicalStorageBuffer);
        self.require(can_be_declared, inst, "a variable cannot have this storage class");
        let fits = !self.is_logical_pointer(operand(pointer, 1)) || self.has_variable_pointers();
        self.require(fits, inst, "it can hold a logical pointer only with a VariablePointers capability");
        if let &[initializer] = operands_from(inst, 1) {
            let is_static = self.def(initializer).offset != 0 && !self.index.is_local(self.def(initializer));
            self.require(is_static, inst, "the initializer must be a constant or a global variable");
            self.require(self.type_id(initializer) == operand(pointer, 1), inst, "the initializer has another type");
            self.require(storage != storage_class::Input, inst, "an input cannot have an initializer");
        }
    }

    /// Requires that the first operand points at a type.
    fn require_pointee(&self, inst: Inst<'_>, ty: u32) {
        let pointer = self.type_of(operand(inst, 0));
        let fits =
            pointer.opcode == TypeUntypedPointerKHR || pointer.opcode == TypePointer && operand(pointer, 1) == ty;
        self.require(fits, inst, "its first operand must point at the type of the value");
    }

    fn check_chain(&self, inst: Inst<'_>) {
        let (base, result) = (self.type_of(operand(inst, 0)), self.def(inst.words[0]));
        let agree = [base.opcode, result.opcode] == [TypePointer; 2] && operand(base, 0) == operand(result, 0);
        self.require(agree, inst, "the base and the result must be pointers of one storage class");
        let mut reached = operand(base, 1);
        for &index in operands_from(inst, if matches!(inst.opcode, AccessChain | InBoundsAccessChain) { 1 } else { 2 })
        {
            let composite = self.def(reached);
            self.require(self.type_of(index).opcode == TypeInt, inst, "an index must be an integer");
            reached = match (composite.opcode, self.integer(index)) {
                (TypeStruct, Some(member)) if member < composite.operands().len() as u64 => {
                    operand(composite, member as usize)
                }
                // The member may be in an instruction that continues the struct.
                (TypeStruct, Some(_)) if self.index.is_continued(composite) => return,
                (TypeStruct, _) => {
                    return self.fail(inst, "an index into a struct must be a constant that names a member");
                }
                _ => operand(composite, 0),
            };
        }
        self.require(reached == operand(result, 1), inst, "the result must point at the type that the indices lead to");
    }
}
