//! The rules of `SPV_ARM_tensors`: for a tensor type's rank and shape, for the operands of reads and writes, and for
//! the constituents of a constant tensor.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::tensor_operands::*;

impl Validator<'_> {
    pub(super) fn check_tensor(&self, inst: Inst<'_>) {
        match inst.opcode {
            TypeTensorARM => self.check_tensor_type(inst),
            TensorReadARM => self.check_access(inst, inst.words[0], operand(inst, 2), MakeElementAvailableARM),
            TensorWriteARM => {
                let barred = OutOfBoundsValueARM | MakeElementVisibleARM;
                self.check_access(inst, self.type_id(operand(inst, 2)), operand(inst, 3), barred);
            }
            TensorQuerySizeARM => {
                let (rank, dimension) = (self.rank_of_operand(inst), operand(inst, 1));
                self.require(self.def(inst.words[0]).opcode == TypeInt, inst, "the result must be an integer");
                let is_inside = self.integer(dimension).zip(rank).is_none_or(|(dimension, rank)| dimension < rank);
                let fits = self.is_constant(dimension) && self.type_of(dimension).opcode == TypeInt && is_inside;
                self.require(fits, inst, "the dimension must be an integer constant below the tensor's rank");
            }
            _ => {}
        }
    }

    /// Whether a type is an array of integers of this length, as far as constants tell.
    fn is_index_list(&self, ty: Inst<'_>, length: Option<u64>) -> bool {
        let agrees = self.integer(operand(ty, 1)).zip(length).is_none_or(|(own, wanted)| own == wanted);
        ty.opcode == TypeArray && self.def(operand(ty, 0)).opcode == TypeInt && agrees
    }

    fn check_tensor_type(&self, inst: Inst<'_>) {
        self.require(self.is_scalar(operand(inst, 0)), inst, "the elements must be scalars");
        let [rank, rest @ ..] = operands_from(inst, 1) else { return };
        self.require_count(inst, *rank, "the rank");
        let &[shape] = rest else { return };
        let fits = self.is_constant(shape) && self.is_index_list(self.type_of(shape), self.integer(*rank));
        self.require(fits, inst, "the shape must be a constant array with an integer for each dimension");
        let has_zero = self.sizes(inst).any(|size| size == Some(0));
        self.require(!has_zero, inst, "a tensor cannot have a size of 0");
    }

    /// The sizes of a tensor type that lists them. Those past the limit on nesting are left out.
    fn sizes(&self, tensor: Inst<'_>) -> impl Iterator<Item = Option<u64>> {
        let shape = Some(self.def(operand(tensor, 2))).filter(|shape| shape.opcode == ConstantComposite);
        let ids = shape.map_or(&[][..], Inst::operands).iter().take(spirula_ir::limits::TYPE_DEPTH);
        ids.map(|&size| self.integer(size))
    }

    /// The rank of the tensor that an instruction uses, unless it can be specialized.
    fn rank_of_operand(&self, inst: Inst<'_>) -> Option<u64> {
        let tensor = self.type_of(operand(inst, 0));
        let is_ranked = tensor.opcode == TypeTensorARM && tensor.operands().len() > 1;
        self.require(is_ranked, inst, "its first operand must be a tensor with a rank");
        self.integer(operand(tensor, 1))
    }

    /// Checks a read or a write of `data`, whose tensor operands are `mask`.
    fn check_access(&self, inst: Inst<'_>, data: u32, mask: u32, barred: u32) {
        let (rank, element) = (self.rank_of_operand(inst), operand(self.type_of(operand(inst, 0)), 0));
        let fits = self.array_element(data).unwrap_or(data) == element;
        self.require(fits, inst, "the data must be an element of the tensor, or an array of them");
        let has_coordinates = self.is_index_list(self.type_of(operand(inst, 1)), rank);
        self.require(has_coordinates, inst, "the coordinates must be an array with an integer for each dimension");
        self.require(mask & barred == 0, inst, "one of its tensor operands is only for the opposite access");
        let is_private = mask & NonPrivateElementARM == 0;
        let is_shared = mask & (MakeElementAvailableARM | MakeElementVisibleARM) != 0;
        self.require(!(is_private && is_shared), inst, "an element that is made available or visible is not private");
        let fits = mask & OutOfBoundsValueARM == 0 || self.type_id(operand(inst, 3)) == element;
        self.require(fits, inst, "the value for reads out of bounds must have the type of an element");
    }

    /// The constituents of a tensor are its rows: tensors of one dimension fewer, or else scalars.
    pub fn check_tensor_constant(&self, inst: Inst<'_>, tensor: Inst<'_>, parts: &[u32]) {
        self.require(tensor.operands().len() == 3, inst, "its type must be a tensor with a shape");
        let is_whole = self.sizes(tensor).next().flatten().is_none_or(|rows| rows == parts.len() as u64);
        self.require(is_whole, inst, "the number of constituents does not suit its type");
        let Some(rank) = self.integer(operand(tensor, 1)) else { return };
        let is_row = |ty: u32| {
            let row = self.def(ty);
            let mut sizes = self.sizes(row).zip(self.sizes(tensor).skip(1));
            row.opcode == TypeTensorARM
                && operand(row, 0) == operand(tensor, 0)
                && self.integer(operand(row, 1)).is_none_or(|own| own == rank.wrapping_sub(1))
                && sizes.all(|(own, wanted)| own.zip(wanted).is_none_or(|(own, wanted)| own == wanted))
        };
        let mut runs = parts.chunk_by(|&one, &next| self.type_id(one) == self.type_id(next));
        let fit = runs.all(|run| match self.type_id(run[0]) {
            ty if rank == 1 => ty == operand(tensor, 0),
            ty => is_row(ty),
        });
        self.require(fit, inst, "each constituent must be a row of the tensor");
    }
}
