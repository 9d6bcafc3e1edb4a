//! What cooperative matrices and vectors ask beyond their signatures: sizes that agree, and memory that they can use.

use super::memory::{Access, memory_operand_words};
use super::signature::{ANY, I32, NUMBERS, declared_by};
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::storage_class::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
use spirula_ir::grammar::{capability, component_type, cooperative_matrix_layout, cooperative_matrix_reduce};
use spirula_ir::grammar::{cooperative_matrix_use as role, tensor_addressing_operands};

/// What a cooperative matrix type says, where it cannot be specialized.
#[derive(Clone, Copy)]
struct Tile {
    scope: Option<u32>,
    rows: Option<u32>,
    columns: Option<u32>,
    role: Option<u32>,
}

fn agree(one: Option<u32>, other: Option<u32>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

impl Validator<'_> {
    fn tile(&self, ty: u32) -> Tile {
        let [scope, rows, columns, role] = [1, 2, 3, 4].map(|at| self.word(operand(self.def(ty), at)));
        Tile { scope, rows, columns, role }
    }

    /// Whether two types are cooperative matrices that differ at most in their components. A conversion may also make
    /// an operand of a product from an accumulator.
    pub fn cooperative_shapes_agree(&self, from: u32, to: u32) -> bool {
        let (one, other) = (self.tile(from), self.tile(to));
        let may_change_role = one.role == Some(role::MatrixAcc)
            && self.has_any(&[capability::CooperativeMatrixConversionsNV, capability::CooperativeMatrixConversionsEXT]);
        self.def(from).opcode == self.def(to).opcode
            && agree(one.scope, other.scope)
            && agree(one.rows, other.rows)
            && agree(one.columns, other.columns)
            && (agree(one.role, other.role) || may_change_role)
    }

    pub(super) fn check_cooperative(&self, inst: Inst<'_>, function: u32) {
        let (ty, first) = (inst.result_type().unwrap_or(0), self.type_id(operand(inst, 0)));
        match inst.opcode {
            CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => {
                let layout = 1 + usize::from(inst.opcode == CooperativeMatrixStoreKHR);
                let is_strided =
                    self.word(operand(inst, layout)).is_some_and(|it| it <= cooperative_matrix_layout::ColumnMajor);
                self.require(!is_strided || inst.operands().len() > layout + 1, inst, "its layout needs a stride");
                self.check_interleaved_layout(inst, layout);
                self.check_tile_memory(inst, layout + 2, function);
            }
            CooperativeMatrixLoadNV => self.check_tile_memory(inst, 3, function),
            CooperativeMatrixStoreNV => self.check_tile_memory(inst, 4, function),
            CooperativeMatrixLoadTensorNV | CooperativeMatrixStoreTensorNV => {
                self.check_tile_memory(inst, 3, function);
                self.check_tensor_addressing(inst);
            }
            CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => {
                let wanted = if inst.opcode == CooperativeMatrixLengthKHR {
                    TypeCooperativeMatrixKHR
                } else {
                    TypeCooperativeMatrixNV
                };
                self.require(
                    self.def(operand(inst, 0)).opcode == wanted,
                    inst,
                    "its operand must be a cooperative matrix type",
                );
            }
            CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV => self.check_tile_product(inst),
            CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV => self.check_tile_conversion(inst, first),
            CooperativeMatrixReduceNV => self.check_tile_reduction(inst, first),
            CooperativeMatrixPerElementOpNV => {
                let (callee, component) = (operand(inst, 1), self.numbers(ty).component);
                let takes = matches!(*self.parameters_of(callee), [row, column, element, ..]
                    if self.numbers(row).is_word() && self.numbers(column).is_word() && element == component);
                let is_whole = self.parameters_of(callee).len() == inst.operands().len() + 1;
                self.require(
                    is_whole,
                    inst,
                    "its function must take three parameters, and one for each further operand",
                );
                let fits = self.def(callee).opcode == Function && takes && self.type_id(callee) == component;
                self.require(
                    fits,
                    inst,
                    "its function must take a row, a column and a component, and return a component",
                );
            }
            TensorLayoutSetDimensionNV..=TensorLayoutSetClampValueNV
            | TensorViewSetDimensionNV..=TensorLayoutSetBlockSizeNV => {
                let (rank, values) = (self.word(operand(self.def(ty), 0)), operands_from(inst, 1));
                let wanted = match inst.opcode {
                    TensorLayoutSetClampValueNV => Some(1),
                    TensorViewSetClipNV => Some(4),
                    TensorLayoutSliceNV => rank.map(|rank| rank.saturating_mul(2)),
                    _ => rank,
                };
                require!(
                    self,
                    agree(wanted, Some(values.len() as u32)),
                    inst,
                    "it must be given {} values",
                    wanted.unwrap_or(0)
                );
                values.iter().for_each(|&value| self.require_fit(inst, "each value", value, I32));
            }
            CooperativeVectorLoadNV | CooperativeVectorStoreNV => {
                self.check_vector_memory(inst, 0);
                let (masks, access) =
                    if inst.opcode == CooperativeVectorLoadNV { (2, Access::Read) } else { (3, Access::Write) };
                self.check_memory_operands(inst, function, &[operand(inst, 0)], operands_from(inst, masks), access);
            }
            CooperativeVectorOuterProductAccumulateNV | CooperativeVectorReduceSumAccumulateNV => {
                self.check_vector_memory(inst, 0)
            }
            CooperativeVectorMatrixMulNV | CooperativeVectorMatrixMulAddNV => self.check_vector_product(inst, first),
            _ => {}
        }
    }

    /// Arm's layouts hold a matrix in blocks of 4 rows and 16 bytes, and interleave as many of those as the stride says.
    fn check_interleaved_layout(&self, inst: Inst<'_>, position: usize) {
        use cooperative_matrix_layout::{ColumnBlockedInterleavedARM, RowBlockedInterleavedARM};
        let Some(layout @ (RowBlockedInterleavedARM | ColumnBlockedInterleavedARM)) =
            self.word(operand(inst, position))
        else {
            return;
        };
        self.require_capability(inst, "an interleaved layout", &[capability::CooperativeMatrixLayoutsARM]);
        let stride = self.word(operand(inst, position + 1)).unwrap_or(1);
        if !self.is_constant(operand(inst, position + 1)) || !matches!(stride, 1 | 2 | 4) {
            return self.fail(inst, "an interleaved layout needs a constant stride of 1, 2 or 4");
        }
        let ty = inst.result_type().unwrap_or(self.type_id(operand(inst, 1)));
        let (tile, across) = (self.tile(ty), 128 / self.numbers(ty).width.clamp(1, 128));
        let [rows, columns] =
            if layout == RowBlockedInterleavedARM { [4, across * stride] } else { [4 * stride, across] };
        let fits = tile.rows.is_none_or(|it| it % rows == 0) && tile.columns.is_none_or(|it| it % columns == 0);
        require!(
            self,
            fits,
            inst,
            "in this layout, its matrix must have a multiple of {rows} rows and of {columns} columns"
        );
    }

    /// `masks` is the position of the memory operands.
    fn check_tile_memory(&self, inst: Inst<'_>, masks: usize, function: u32) {
        let (pointer, is_khr) = (operand(inst, 0), inst.opcode <= CooperativeMatrixStoreKHR);
        let is_shared = matches!(self.storage_of(pointer), Some(Workgroup | StorageBuffer | PhysicalStorageBuffer));
        let message = "its pointer must be in Workgroup, StorageBuffer or PhysicalStorageBuffer";
        require_in_vulkan!(self, is_shared, inst, "Pointer-08973", "{message}");
        self.require(is_shared || is_khr, inst, message);
        if inst.opcode < CooperativeMatrixLoadTensorNV {
            self.require_fit(inst, "its pointer", pointer, NUMBERS.or_encoded().behind_pointer(&[]));
        }
        let access = if inst.grammar().has_result { Access::Read } else { Access::Write };
        if inst.operands().len() > masks {
            self.check_memory_operands(inst, function, &[pointer], operands_from(inst, masks), access);
        }
    }

    fn check_tensor_addressing(&self, inst: Inst<'_>) {
        let words = operands_from(inst, 3 + memory_operand_words(operands_from(inst, 3)));
        let (mask, mut ids) = (words.first().copied().unwrap_or(0), words.iter().copied().skip(1));
        if mask & tensor_addressing_operands::TensorView != 0 {
            self.require_fit(inst, "its view", ids.next().unwrap_or(0), declared_by(TypeTensorViewNV));
        }
        if mask & tensor_addressing_operands::DecodeFunc != 0 {
            let (decoder, component) =
                (ids.next().unwrap_or(0), inst.result_type().map(|ty| self.numbers(ty).component));
            let rank = self.word(operand(self.type_of(operand(inst, 2)), 0));
            let is_coordinate = |ty: u32| rank.is_none_or(|rank| self.fit(&I32.in_array(rank), ty).is_some());
            let takes = matches!(*self.parameters_of(decoder), [block, outer, inner, ..]
                if self.fit(&ANY.behind_pointer(&[PhysicalStorageBuffer]), block).is_some() && is_coordinate(outer) && is_coordinate(inner));
            let fits = self.def(decoder).opcode == Function && takes && Some(self.type_id(decoder)) == component;
            self.require(
                fits,
                inst,
                "only a load can decode, with a function from an address and two coordinates to a component",
            );
        }
    }

    fn check_tile_product(&self, inst: Inst<'_>) {
        let types = [
            self.type_id(operand(inst, 0)),
            self.type_id(operand(inst, 1)),
            self.type_id(operand(inst, 2)),
            inst.words[0],
        ];
        let tiles @ [a, b, c, d] = types.map(|ty| self.tile(ty));
        let roles = [role::MatrixA, role::MatrixB, role::MatrixAcc];
        let are_cast = inst.opcode == CooperativeMatrixMulAddNV
            || tiles.iter().zip(roles).all(|(tile, role)| agree(tile.role, Some(role)));
        self.require(are_cast, inst, "its matrices must have the uses A, B and Accumulator");
        self.require(
            tiles.iter().all(|one| tiles.iter().all(|other| agree(one.scope, other.scope))),
            inst,
            "its matrices must have one scope",
        );
        let are_equal = |[one, two, three]: [Option<u32>; 3]| agree(one, two) && agree(one, three) && agree(two, three);
        let fit = are_equal([a.rows, c.rows, d.rows])
            && are_equal([b.columns, c.columns, d.columns])
            && agree(a.columns, b.rows);
        self.require(fit, inst, "its matrices must be M x K, K x N and M x N, and its result M x N");
    }

    fn check_tile_conversion(&self, inst: Inst<'_>, from: u32) {
        let (source, result, is_turned) =
            (self.tile(from), self.tile(inst.words[0]), inst.opcode == CooperativeMatrixTransposeNV);
        let [rows, columns] = if is_turned { [source.columns, source.rows] } else { [source.rows, source.columns] };
        let fits = agree(source.scope, result.scope) && agree(rows, result.rows) && agree(columns, result.columns);
        self.require(fits, inst, "its result does not have the size and the scope that its matrix gives");
        let is_same = self.numbers(from).component == self.numbers(inst.words[0]).component;
        self.require(is_same || is_turned, inst, "its result must have the components of its matrix");
        let is_sum = |tile: Tile| tile.role.map(|it| it == role::MatrixAcc);
        let changes_use = match is_turned {
            true => is_sum(source) != Some(false) && agree(result.role, Some(role::MatrixB)),
            false => is_sum(source).zip(is_sum(result)).is_none_or(|(from, to)| from != to),
        };
        self.require(changes_use, inst, "it must convert between an accumulator and an operand of a product");
    }

    fn check_tile_reduction(&self, inst: Inst<'_>, from: u32) {
        use cooperative_matrix_reduce::{_2x2, Column, Row};
        let (source, result, component) = (self.tile(from), self.tile(inst.words[0]), self.numbers(from).component);
        let are_sums = [source, result].iter().all(|tile| agree(tile.role, Some(role::MatrixAcc)));
        let is_alike = agree(source.scope, result.scope) && component == self.numbers(inst.words[0]).component;
        self.require(
            are_sums && is_alike,
            inst,
            "its matrix and its result must be accumulators of one scope and component type",
        );
        let is_half = |whole: Option<u32>, half: Option<u32>| agree(whole.map(|it| it / 2), half);
        let fits = match operand(inst, 1) {
            _2x2 => is_half(source.rows, result.rows) && is_half(source.columns, result.columns),
            Row => agree(source.rows, result.rows),
            Column => agree(source.columns, result.columns),
            mask => mask & _2x2 == 0,
        };
        self.require(fits, inst, "its result does not have the size that this reduction gives");
        let callee = operand(inst, 2);
        let combines = self.def(callee).opcode == Function
            && self.type_id(callee) == component
            && self.parameters_of(callee) == [component; 2];
        self.require(combines, inst, "its function must combine two components into one");
    }

    fn check_vector_memory(&self, inst: Inst<'_>, position: usize) {
        let pointer = operand(inst, position);
        self.require_fit(
            inst,
            "its pointer",
            pointer,
            ANY.behind_pointer(&[Workgroup, StorageBuffer, PhysicalStorageBuffer]),
        );
        let is_numbers = |ty: u32| self.array_element(ty).is_some_and(|element| self.numbers(element).is_numeric());
        self.require(
            self.pointee_of(pointer).is_none_or(is_numbers),
            inst,
            "its pointer must point at an array of numbers",
        );
    }

    fn check_vector_product(&self, inst: Inst<'_>, input: u32) {
        self.check_vector_memory(inst, 2);
        let sizes = if inst.opcode == CooperativeVectorMatrixMulAddNV { 8 } else { 5 };
        if inst.opcode == CooperativeVectorMatrixMulAddNV {
            self.check_vector_memory(inst, 5);
        }
        let result = self.numbers(inst.words[0]);
        let is_sum = matches!((result.scalar, result.width), (TypeInt, 32) | (TypeFloat, 16 | 32));
        self.require(is_sum, inst, "its result must be made of 32-bit integers, or of floats of 16 or 32 bits");
        self.require(agree(result.count, self.word(operand(inst, sizes))), inst, "its result must have M components");
        let is_packed = matches!(
            self.word(operand(inst, 1)),
            None | Some(component_type::SignedInt8PackedNV | component_type::UnsignedInt8PackedNV)
        );
        self.require(
            is_packed || agree(self.numbers(input).count, self.word(operand(inst, sizes + 1))),
            inst,
            "its input must have K components",
        );
    }
}
