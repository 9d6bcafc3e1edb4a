//! Cooperative matrices. The lanes of a subgroup take turns at the elements, row by row, so all but loads, stores and
//! products work on each lane's share alone.

use super::builder::{Leaf, Leaves};
use super::state::{Call, Lowering};
use super::types::Cooperative;
use crate::Result;
use crate::lanes::{Function, I64, Kind, OUTSIDE, Product, Scalar};
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, cooperative_matrix_layout as layout, cooperative_matrix_operands as flags};
use spirula_ir::{Type, op};

impl Lowering<'_> {
    fn matrix(&self, call: &Call, ty: Type) -> Result<Cooperative> {
        let (invocations, lanes) = (self.build.program.invocations(), self.build.program.subgroup_size);
        if !invocations.is_multiple_of(lanes) {
            return self.refuse(format_args!(
                "a cooperative matrix in a workgroup of {invocations}, which is no multiple of the subgroup size {lanes},"
            ));
        }
        self.cooperative(ty)?.ok_or_else(|| self.malformed(call))
    }

    /// Accesses each element of a lane's share. `first` is the position of the layout among the operands.
    fn access_elements(&mut self, call: &Call, ty: Type, first: usize, stored: Option<&[Leaf]>) -> Result<Leaves> {
        let (Cooperative { element, rows, columns }, [object, start]) =
            (self.matrix(call, ty)?, self.pointer(call, 0)?);
        let (scalar, lanes, lane) = (self.component(element)?, self.build.program.subgroup_size, self.subgroup_lane());
        let unit = self.extent(Stored::new(self.pointee(call, 0).unwrap_or(element)))?.bytes.min(OUTSIDE.into()) as u32;
        let is_row_major = match self.number(call, first)? {
            layout::RowMajor => true,
            layout::ColumnMajor => false,
            other => {
                return self.refuse(format_args!("the layout {}", EnumKind::CooperativeMatrixLayout.describe(other)));
            }
        };
        let (stride, bytes) = (self.scalar(call, first + 1)?, self.scalar_bytes(scalar));
        let (stride, mut loaded) = (self.build.convert(stride, I64, false), Leaves::new());
        for index in 0..self.leaf_types(ty)?.len() {
            let build = &mut self.build;
            // A lane that has no element left loads the last again, and stores nothing.
            let (number, last) = (build.with(op::IAdd, lane, index as u32 * lanes), build.word(rows * columns - 1));
            let is_spare = build.compare(op::UGreaterThan, number, last);
            let number = build.call(Function::UMin, &[number, last]);
            let (row, column) = (build.with(op::UDiv, number, columns), build.with(op::UMod, number, columns));
            let (major, minor) = if is_row_major { (row, column) } else { (column, row) };
            let major = build.convert(major, I64, false);
            let units = build.binary(op::IMul, major, stride);
            let line = build.advance(start, units, unit);
            let pointer = [object, build.index(line, minor, bytes, OUTSIDE)];
            let Some(stored) = stored else {
                loaded.push(self.load_scalar(&pointer, 0, scalar));
                continue;
            };
            let after = build.program.labels.push(());
            build.emit(Kind::Leave { to: after, when: Some(true) }, &[is_spare], &[]);
            self.store_scalar(&pointer, 0, stored[index]);
            self.build.emit(Kind::Leave { to: after, when: None }, &[], &[]);
            self.build.emit(Kind::Label(after), &[], &[]);
        }
        Ok(loaded)
    }

    fn matrix_product(&mut self, call: &Call) -> Result<Leaves> {
        let [a, b, c] = [0, 1, 2].map(|index| self.matrix(call, self.operand(call, index)?.ty));
        let (a, b, c, to, given) = (a?, b?, c?, self.component(call.op.result)?, self.number_or(call, 3, 0)?);
        let signs = [flags::ASigned, flags::BSigned, flags::CSigned];
        if (a.rows, a.columns, b.columns) != (c.rows, b.rows, c.columns) || given >= 2 * flags::AccSat {
            return Err(self.malformed(call));
        }
        let (saturates, mut inputs) = (given & flags::AccSat != 0, Leaves::new());
        for (index, sign) in signs.into_iter().enumerate() {
            inputs
                .extend(self.leaves(call, index)?.iter().map(|&leaf| self.build.convert(leaf, to, given & sign != 0)));
        }
        let share = self.leaves(call, 2)?.len();
        let addends: Leaves = inputs[inputs.len() - share..].into();
        if saturates {
            let start = inputs.len() - share;
            inputs[start..].fill(self.build.constant(to, 0));
        }
        let kinds = if matches!(to, Scalar::Int(_)) { [op::IMul, op::IAdd] } else { [op::FMul, op::FAdd] };
        let [multiply, add] = kinds.map(|kind| self.build.operation(Function::Core(kind), to, to));
        let product = Product { rows: a.rows, inner: a.columns, columns: b.columns, multiply, add };
        let sums = self.build.emit(Kind::MatrixProduct(Box::new(product)), &inputs, &vec![to; share]);
        if !saturates {
            return Ok(sums);
        }
        let is_signed = given & flags::ResultSigned != 0;
        let (add, one) =
            (if is_signed { Function::SMulAddClamped } else { Function::UMulAddClamped }, self.build.constant(to, 1));
        Ok(sums.into_iter().zip(addends).map(|(sum, addend)| self.build.call(add, &[sum, one, addend])).collect())
    }

    pub fn matrix_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        match code {
            CooperativeMatrixLoadKHR => self.access_elements(call, call.op.result, 1, None),
            CooperativeMatrixStoreKHR => {
                self.access_elements(call, self.operand(call, 1)?.ty, 2, Some(self.leaves(call, 1)?))
            }
            CooperativeMatrixMulAddKHR => self.matrix_product(call),
            _ => {
                let share = self.leaf_types(self.type_operand(call, 0)?)?.len();
                Ok(smallvec::smallvec![self.build.word(share as u32)])
            }
        }
    }
}
