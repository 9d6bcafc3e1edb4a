//! The rules for variables and for the instructions that reach memory: loads, stores, copies, atomics and access
//! chains. Most of them are about what a storage class allows.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::Shader;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, memory_access, storage_class};

/// The global storage through which invocations cannot talk to each other.
const UNSHARED: [u32; 5] = {
    use storage_class::*;
    [Input, Output, Private, PushConstant, UniformConstant]
};

impl Validator<'_> {
    pub fn check_memory(&self, inst: Inst<'_>) {
        match inst.opcode {
            Variable => self.check_variable(inst),
            Load => {
                self.require_pointee(inst, inst.words[0]);
                self.check_memory_operands(inst, 1);
            }
            Store => {
                self.require_pointee(inst, self.type_id(operand(inst, 1)));
                self.check_memory_operands(inst, 2);
            }
            CopyMemory => self.check_memory_operands(inst, 2),
            ConstantNull | PtrEqual | PtrNotEqual | PtrDiff => {
                let pointer = if inst.opcode == ConstantNull { inst.words[1] } else { operand(inst, 0) };
                let is_physical = self.storage_of(pointer) == Some(storage_class::PhysicalStorageBuffer);
                self.require(!is_physical, inst, "it does not apply to a PhysicalStorageBuffer pointer");
            }
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => self.check_chain(inst),
            _ if inst.grammar().class == Class::Atomic => self.check_atomic(inst),
            _ => {}
        }
    }

    /// The storage class of a value that is a pointer.
    fn storage_of(&self, value: u32) -> Option<u32> {
        let pointer = self.type_of(value);
        matches!(pointer.opcode, TypePointer | TypeUntypedPointerKHR).then(|| operand(pointer, 0))
    }

    /// Checks the memory operands that start at a position against the pointer that is the first operand.
    fn check_memory_operands(&self, inst: Inst<'_>, position: usize) {
        let (mask, Some(storage)) = (operand(inst, position), self.storage_of(operand(inst, 0))) else { return };
        let is_private = storage == storage_class::Function || UNSHARED.contains(&storage);
        let fits = mask & memory_access::NonPrivatePointer == 0 || !is_private;
        self.require(fits, inst, "NonPrivatePointer needs a pointer to memory that invocations share");
        let fits = mask & memory_access::Aligned != 0 || storage != storage_class::PhysicalStorageBuffer;
        self.require(fits, inst, "an access to a PhysicalStorageBuffer must be Aligned");
    }

    fn check_atomic(&self, inst: Inst<'_>) {
        let is_refused = self.storage_of(operand(inst, 0)).is_some_and(|storage| {
            UNSHARED.contains(&storage) || storage == storage_class::Function && self.has_any(&[Shader])
        });
        self.require(!is_refused, inst, "an atomic cannot work on this storage class");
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
            let is_logical = self.has_logical_pointers() && operand(base, 0) != storage_class::PhysicalStorageBuffer;
            self.require(!(is_logical && self.is_negative(index)), inst, "an index cannot be negative");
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
