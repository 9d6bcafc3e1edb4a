//! What arithmetic asks beyond its signatures: the sizes of matrices, pairs of results, and dot products.

use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::availability::features;
use spirula_ir::grammar::fp_encoding;
use spirula_ir::grammar::opcode::*;

impl Validator<'_> {
    pub(super) fn check_arithmetic(&self, inst: Inst<'_>) {
        let result = || self.numbers(inst.words[0]);
        match inst.opcode {
            VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => self.check_product(inst),
            MatrixTimesScalar => {
                let is_matrix = result().form == TypeMatrix || result().is_cooperative_matrix();
                self.require(is_matrix, inst, "its result must be a matrix");
            }
            IAddCarry..=SMulExtended => {
                let part = self.type_id(operand(inst, 0));
                let fits = self.def(inst.words[0]).operands() == [part; 2];
                require!(self, fits, inst, "its result must be a struct of two {}", self.type_name(part));
            }
            Dot => match result().encoding() {
                Some(fp_encoding::BFloat16KHR) => self.require_need(inst, &features::BFLOAT_DOT),
                encoding => self.require(encoding.is_none(), inst, "it cannot work on 8-bit floats"),
            },
            SDot..=SUDotAccSat => self.check_integer_dot(inst),
            BitFieldInsert..=BitCount if !self.options.relaxations.allow_vulkan_32_bit_bitwise => {
                let is_word = self.numbers_of(operand(inst, 0)).width == 32;
                let message =
                    "its base must have 32 bits, unless the device has maintenance9 (--allow-vulkan-32-bit-bitwise)";
                require_in_vulkan!(self, is_word, inst, "VUID-RuntimeSpirv-None-10824", "{message}");
            }
            _ => {}
        }
    }

    fn check_product(&self, inst: Inst<'_>) {
        let types = [self.type_id(operand(inst, 0)), self.type_id(operand(inst, 1)), inst.words[0]];
        // Each as rows and columns. A vector on the left of a matrix is a row, as is the second of an outer product.
        let [left, right, result] = types.map(|ty| self.numbers(ty)).map(|it| [it.count.unwrap_or(0), it.columns]);
        let turned = |[rows, columns]: [u32; 2]| [columns, rows];
        let (left, right, result) = match inst.opcode {
            VectorTimesMatrix => (turned(left), right, turned(result)),
            OuterProduct => (left, turned(right), result),
            _ => (left, right, result),
        };
        if left[1] != right[0] || result != [left[0], right[1]] {
            let [left, right, result] = types.map(|ty| self.type_name(ty));
            self.fail(inst, format!("the sizes do not agree: {left} times {right} cannot give {result}"));
        }
    }

    fn check_integer_dot(&self, inst: Inst<'_>) {
        let [first, second] = [0, 1].map(|at| self.numbers_of(operand(inst, at)));
        let has_format = inst.operands().len() > if inst.opcode >= SDotAccSat { 3 } else { 2 };
        if !first.is_vector() {
            self.require(
                first.width == 32 && has_format,
                inst,
                "a scalar operand must have 32 bits and a packed format",
            );
            return self.require_need(inst, &features::PACKED_DOT);
        }
        self.require(
            self.numbers(inst.words[0]).width >= first.width,
            inst,
            "its result must be as wide as a component",
        );
        let needs_unsigned = !matches!(inst.opcode, SDot | SDotAccSat);
        self.require(!needs_unsigned || second.variant == Some(0), inst, "its second vector must be unsigned");
        self.require(
            !matches!(inst.opcode, UDot | UDotAccSat) || first.variant == Some(0),
            inst,
            "its first vector must be unsigned",
        );
        self.require_need(
            inst,
            if first.width == 8 && first.count == Some(4) { &features::BYTE_DOT } else { &features::ANY_DOT },
        );
    }
}
