//! The rules for logical pointers, which have no address and so cannot be handled as data.
//!
//! Only some instructions may make such a pointer or take one. The capabilities for variable pointers allow more of
//! both, in some storage classes.

use crate::tables::Holds;
use crate::validator::{Validator, is_pointer, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::{VariablePointers, VariablePointersStorageBuffer};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, addressing_model, storage_class};
use spirula_ir::{Map, Set};

/// Whether an instruction computes with its operands. Extensions add too many users of pointers to list those.
fn computes(inst: Inst<'_>) -> bool {
    use Class::*;
    let class = inst.grammar().class;
    let is_copy = matches!(inst.opcode, GroupAsyncCopy | GroupWaitEvents | SubgroupShuffleINTEL..GroupIMulKHR);
    (matches!(class, Arithmetic | Bit | Composite | Conversion | RelationalAndLogical | Image | NonUniform)
        || class == Group && !is_copy)
        && !matches!(inst.opcode, CopyObject | Select)
}

impl Validator<'_> {
    pub fn has_logical_pointers(&self) -> bool {
        !matches!(self.addressing_model, addressing_model::Physical32 | addressing_model::Physical64)
    }

    /// The storage class of a type that is a logical pointer.
    fn logical_storage(&self, ty: u32) -> Option<u32> {
        let pointer = Some(self.def(ty)).filter(|&pointer| is_pointer(pointer))?;
        Some(operand(pointer, 0)).filter(|&storage| storage != storage_class::PhysicalStorageBuffer)
    }

    /// Whether the capabilities let a pointer to this storage be chosen at run time.
    fn may_vary(&self, storage: u32) -> bool {
        match storage {
            storage_class::StorageBuffer => self.has_any(&[VariablePointersStorageBuffer]),
            storage_class::Workgroup => self.has_any(&[VariablePointers]),
            _ => false,
        }
    }

    fn require_may_vary(&self, inst: Inst<'_>, ty: u32, verb: &str) {
        if self.logical_storage(ty).is_some_and(|storage| !self.may_vary(storage)) {
            let only = "to StorageBuffer or Workgroup storage, and with the VariablePointers capability for it";
            self.fail(inst, format!("it can {verb} a logical pointer only {only}"));
        }
    }

    pub fn check_pointers(&self) {
        if !self.has_logical_pointers() {
            return;
        }
        // For each pointer into a storage buffer, the variable that it is known to lead into.
        let (mut buffers, may_mix) = (Map::default(), self.has_any(&[VariablePointers]));
        let mut in_matrices = Set::default();
        for inst in self.instructions() {
            self.check_pointer_result(inst);
            self.check_pointer_operands(inst);
            if self.held_anywhere.contains(Holds::MATRIX) && self.has(VariablePointersStorageBuffer) {
                self.check_matrix_parts(inst, &mut in_matrices);
            }
            if may_mix
                || inst.result_type().and_then(|ty| self.logical_storage(ty)) != Some(storage_class::StorageBuffer)
            {
                continue;
            }
            let (sources, stride) = match inst.opcode {
                Variable => {
                    buffers.insert(inst.words[1], inst.words[1]);
                    continue;
                }
                AccessChain | InBoundsAccessChain | PtrAccessChain | CopyObject => (inst.operands(), usize::MAX),
                Select => (operands_from(inst, 1), 1),
                Phi => (inst.operands(), 2),
                _ => continue,
            };
            let mut known = sources.iter().step_by(stride).filter_map(|source| buffers.get(source).copied());
            if let Some(buffer) = known.next() {
                let is_one = known.all(|other| other == buffer);
                self.require(is_one, inst, "choosing among pointers into several buffers needs VariablePointers");
                buffers.insert(inst.words[1], buffer);
            }
        }
    }

    /// A pointer to a column of a matrix, or into one, cannot vary. `found` gathers such pointers.
    fn check_matrix_parts(&self, inst: Inst<'_>, found: &mut Set<u32>) {
        match inst.opcode {
            AccessChain | InBoundsAccessChain | CopyObject => {
                let (base, indices) = (operand(inst, 0), operands_from(inst, 1));
                let mut passed = indices.iter().scan(self.pointee_of(base), |reached, &index| {
                    let ty = self.def((*reached)?);
                    *reached = self.part_of(ty, self.integer(index).unwrap_or(0));
                    Some(ty.opcode)
                });
                if (found.contains(&base) || passed.any(|opcode| opcode == TypeMatrix))
                    && self.logical_storage(inst.words[0]).is_some()
                {
                    found.insert(inst.words[1]);
                }
            }
            Select | Phi | PtrAccessChain | ReturnValue => {
                let is_clear = inst.operands().iter().all(|id| !found.contains(id));
                self.require(is_clear, inst, "a variable pointer cannot point into a matrix");
            }
            _ => {}
        }
    }

    fn check_pointer_result(&self, inst: Inst<'_>) {
        let Some(ty) = inst.result_type().filter(|&ty| is_pointer(self.def(ty))) else { return };
        let pointee = operand(self.def(ty), 1);
        match inst.opcode {
            Variable if self.logical_storage(pointee).is_some() => {
                self.require_may_vary(inst, pointee, "hold");
                let is_own = matches!(operand(inst, 0), storage_class::Function | storage_class::Private);
                self.require(is_own, inst, "only a Function or a Private variable can hold a logical pointer");
            }
            _ if self.logical_storage(ty).is_none() => {}
            Select | Phi | Function | FunctionCall | Load | PtrAccessChain | ConstantNull => {
                self.require_may_vary(inst, ty, "give");
                let has_matrix = inst.opcode != Function && self.holds(pointee, Holds::MATRIX);
                self.require(!has_matrix, inst, "a variable pointer cannot point at what is or holds a matrix");
                let is_descriptors = self.array_element(pointee).is_some_and(|element| self.is_block(element));
                self.require(
                    !is_descriptors || inst.opcode == Function,
                    inst,
                    "a variable pointer cannot point at an array of blocks",
                );
            }
            _ => self.require(!computes(inst) && inst.opcode != ExtInst, inst, "it cannot give a logical pointer"),
        }
    }

    fn check_pointer_operands(&self, inst: Inst<'_>) {
        match inst.opcode {
            ReturnValue | PtrEqual | PtrNotEqual | PtrDiff => {
                self.require_may_vary(inst, self.type_id(operand(inst, 0)), "take");
            }
            FunctionCall => operands_from(inst, 1).iter().for_each(|&argument| self.check_argument(inst, argument)),
            _ if computes(inst) => self.for_each_id(inst, &mut |id, _| {
                self.require(
                    self.logical_storage(self.type_id(id)).is_none(),
                    inst,
                    "it cannot take a logical pointer",
                );
            }),
            _ => {}
        }
    }

    fn check_argument(&self, call: Inst<'_>, argument: u32) {
        use storage_class::{Image, Input, Output, PushConstant, StorageBuffer, Uniform, UniformConstant};
        let Some(storage) = self.logical_storage(self.type_id(argument)) else { return };
        if storage == UniformConstant || self.may_vary(storage) {
            return;
        }
        let is_refused = matches!(storage, Input | Output | Uniform | PushConstant | StorageBuffer | Image);
        self.require(!is_refused, call, "it cannot pass a pointer of this storage class");
        let is_whole = matches!(self.def(argument).opcode, Variable | FunctionParameter);
        self.require(is_whole, call, "a pointer that it passes must be a variable or a parameter, not a part of one");
    }
}
