//! The rules for the declarations of types: the widths and counts that each may have, what it may be made of, and which
//! types may be declared twice.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::Set;
use spirula_ir::grammar::capability::{Kernel, LongVectorEXT, Vector16, VectorAnyINTEL};
use spirula_ir::grammar::opcode::*;

impl Validator<'_> {
    /// Whether an id is a type that an object can have.
    fn is_object_type(&self, id: u32) -> bool {
        self.def(id).grammar().declares_type() && self.def(id).opcode != TypeVoid
    }

    pub fn check_type(&self, inst: Inst<'_>) {
        let first = operand(inst, 0);
        match inst.opcode {
            TypeInt => {
                self.require(first != 32 || operand(inst, 1) < 2, inst, "the signedness must be 0 or 1");
                let is_signed_word = inst.operands() == [32, 1];
                self.require(!is_signed_word || !self.has_any(&[Kernel]), inst, "a kernel has no signed types");
            }
            TypeVector => {
                let is_component = self.is_scalar(first) || self.def(first).opcode == TypePointer;
                self.require(is_component, inst, "the components must be scalars");
                let is_allowed = match operand(inst, 1) {
                    2..=4 => true,
                    8 | 16 => self.has_any(&[Vector16, LongVectorEXT, VectorAnyINTEL]),
                    count => count > 0 && self.has_any(&[LongVectorEXT, VectorAnyINTEL]),
                };
                self.require(is_allowed, inst, "the module's capabilities do not allow a vector of this length");
            }
            TypeMatrix => {
                let column = self.def(first);
                let is_column = column.opcode == TypeVector && self.def(operand(column, 0)).opcode == TypeFloat;
                self.require(is_column, inst, "a column must be a vector of floats");
                self.require((2..=4).contains(&operand(inst, 1)), inst, "a matrix has 2, 3 or 4 columns");
            }
            TypeArray | TypeRuntimeArray => {
                self.require(self.is_object_type(first), inst, "the element must be a type other than void");
                if inst.opcode == TypeArray {
                    self.require_count(inst, operand(inst, 1), "the length must be an integer constant of 1 or more");
                }
            }
            TypeStruct | TypeStructContinuedINTEL => {
                let are_types = inst.operands().iter().all(|&member| self.is_object_type(member));
                self.require(are_types, inst, "each member must be a type other than void");
            }
            TypeFunction => {
                self.require(self.def(first).grammar().declares_type(), inst, "the result must be a type");
                let are_types = operands_from(inst, 1).iter().all(|&parameter| self.is_object_type(parameter));
                self.require(are_types, inst, "each parameter must be a type other than void");
            }
            TypePointer => {
                self.require(self.def(operand(inst, 1)).grammar().declares_type(), inst, "it must point at a type");
            }
            TypeForwardPointer => {
                let pointer = self.def(first);
                let is_pointer = matches!(pointer.opcode, TypePointer | TypeUntypedPointerKHR);
                let agrees = is_pointer && operand(pointer, 0) == operand(inst, 1);
                self.require(agrees, inst, "it must name a pointer type of its storage class");
            }
            _ => {}
        }
    }

    /// Requires an integer constant that is positive, unless it can be specialized.
    pub fn require_count(&self, inst: Inst<'_>, id: u32, message: &str) {
        let ty = self.type_of(id);
        let is_positive = self.integer(id) != Some(0) && !self.is_negative(id);
        self.require(self.is_constant(id) && ty.opcode == TypeInt && is_positive, inst, message);
    }

    /// Only aggregates and pointers may be declared twice.
    pub fn check_types_differ(&self) {
        let is_waiver = |inst: Inst<'_>| {
            inst.string(inst.words).is_ok_and(|(name, _)| name == b"SPV_VALIDATOR_ignore_type_decl_unique")
        };
        if self.globals().filter(|inst| inst.opcode == Extension).any(is_waiver) {
            return;
        }
        let mut seen = Set::default();
        for inst in self.globals().filter(|inst| inst.grammar().declares_type()) {
            let may_repeat = inst.grammar().may_repeat();
            self.require(
                may_repeat || seen.insert((inst.opcode, inst.operands())),
                inst,
                "this type is declared twice",
            );
        }
    }
}
