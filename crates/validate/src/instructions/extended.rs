//! The instructions of extended sets: each is held to the signatures of its set, and to the few rules beyond those.

use super::signature::{INTS, VOID};
use super::{glsl, opencl};
use crate::stages::FRAGMENT;
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::{self, TypeInt};
use spirula_ir::grammar::{Instruction, InstructionSet, cl, gl};

impl Validator<'_> {
    pub(super) fn check_extended(&self, inst: Inst<'_>, function: u32) {
        let Some(grammar) = self.extended_grammar(inst) else { return self.check_graph_debug_info(inst) };
        let values = operands_from(inst, 2);
        match grammar.set {
            Some(InstructionSet::GL) => {
                self.check_signature(inst, glsl::signature(grammar.opcode), grammar.operands(), values);
                self.check_glsl(inst, grammar, function);
            }
            Some(InstructionSet::CL) => {
                self.check_signature(inst, opencl::signature(grammar.opcode), grammar.operands(), values);
                self.check_opencl(inst, grammar.opcode);
            }
            Some(InstructionSet::ShaderDebug | InstructionSet::CLDebug) => {
                self.require_result(inst, VOID);
                self.check_debug_info(inst, grammar, function);
            }
            Some(InstructionSet::Printf) => {
                self.require_result(inst, VOID);
                self.require(
                    self.def(operand(inst, 2)).opcode == opcode::String,
                    inst,
                    "its format must be an OpString",
                );
            }
            _ => {}
        }
    }

    fn check_glsl(&self, inst: Inst<'_>, grammar: &Instruction, function: u32) {
        let first = self.type_id(operand(inst, 2));
        match grammar.opcode {
            gl::Determinant | gl::MatrixInverse => {
                let matrix = self.numbers(first);
                require!(
                    self,
                    matrix.may_count(matrix.columns),
                    inst,
                    "its matrix must be square, but is {}",
                    self.type_name(first)
                );
                self.require(
                    self.is_scalar(inst.words[0]) || grammar.opcode != gl::Determinant,
                    inst,
                    "its result must be a scalar",
                );
            }
            gl::ModfStruct => {
                let fits = self.def(inst.words[0]).operands() == [first; 2];
                require!(self, fits, inst, "its result must be a struct of two {}", self.type_name(first));
            }
            gl::FrexpStruct => {
                let is_exponent = |ty| {
                    self.fit(&INTS.bits(&[16, 32]), ty).is_some() && self.numbers(ty).count == self.numbers(first).count
                };
                let fits = matches!(*self.def(inst.words[0]).operands(), [fraction, exponent] if fraction == first && is_exponent(exponent));
                require!(
                    self,
                    fits,
                    inst,
                    "its result must be a struct of {} and as many 32-bit integers",
                    self.type_name(first)
                );
            }
            gl::IMix => self.fail(inst, "IMix is reserved"),
            gl::InterpolateAtCentroid..=gl::InterpolateAtOffset => {
                self.require_stages(inst, function, FRAGMENT, grammar.name(), "")
            }
            _ => {}
        }
    }

    fn check_opencl(&self, inst: Inst<'_>, number: u16) {
        let result = self.numbers(inst.words[0]);
        match number {
            cl::vloadn | cl::vload_half | cl::vload_halfn | cl::vloada_halfn => {
                self.require_size(inst, "its offset", operand(inst, 2));
                let agrees = number == cl::vload_half || result.may_count(operand(inst, 4));
                self.require(agrees, inst, "its operand 'n' must be the length of its result");
            }
            cl::vstoren
            | cl::vstore_half..=cl::vstore_halfn_r
            | cl::vstorea_halfn
            | cl::vstorea_halfn_r
            | cl::prefetch => {
                self.require_size(inst, "its offset or count", operand(inst, 3));
            }
            cl::u_upsample | cl::s_upsample => {
                let is_half = self.numbers_of(operand(inst, 2)).width.checked_mul(2) == Some(result.width);
                self.require(is_half, inst, "its operands must be half as wide as its result");
            }
            cl::printf => {
                let letters =
                    self.pointee_of(operand(inst, 2)).map(|ty| self.numbers(self.array_element(ty).unwrap_or(ty)));
                self.require(
                    letters.is_none_or(|it| it.form == TypeInt && it.width == 8),
                    inst,
                    "its format must point at 8-bit integers",
                );
            }
            _ => {}
        }
    }

    /// Requires a `size_t`.
    pub(super) fn require_size(&self, inst: Inst<'_>, what: &str, value: u32) {
        match self.address_width() {
            Some(width) => require!(
                self,
                self.numbers_of(value).width == width,
                inst,
                "{what} must have {width} bits, as an address has"
            ),
            None => self.fail(inst, "it needs the addressing model Physical32 or Physical64"),
        }
    }
}
