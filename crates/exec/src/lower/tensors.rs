//! The tensors of `SPV_ARM_tensors`. A tensor is a buffer of elements in row-major order, and its sizes are in a table
//! that has a row for each object, so that a kernel may choose among tensors as it runs.

use super::builder::{Leaf, Leaves};
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::*;
use smallvec::smallvec;
use spirula_ir::grammar::opcode::{TensorQuerySizeARM, TensorReadARM, TensorWriteARM};
use spirula_ir::grammar::tensor_operands::OutOfBoundsValueARM;
use spirula_ir::{Container, Type, TypeKind, limits, op};

/// A boolean takes a byte.
fn stored(element: Scalar) -> Scalar {
    if element == BOOL { Scalar::Int(8) } else { element }
}

impl<'a> Lowering<'a> {
    /// The element and the sizes of a tensor type; `None` for any other type.
    pub fn tensor_type(&self, ty: Type) -> Result<Option<(Scalar, &'a [i64])>> {
        let TypeKind::Shaped { container: Container::ArmTensor, element, shape, .. } = &self.context[ty] else {
            return Ok(None);
        };
        match shape.as_deref() {
            Some(sizes) if (1..=limits::TENSOR_RANK).contains(&sizes.len()) => {
                Ok(Some((self.component(*element)?, sizes)))
            }
            _ => self.refuse(format_args!("a tensor whose rank is not known, or is over {},", limits::TENSOR_RANK)),
        }
    }

    /// Says what the caller must give, if the type is a tensor.
    pub fn describe_tensor(&self, ty: Type, info: &mut ObjectInfo) -> Result<()> {
        if let Some((element, sizes)) = self.tensor_type(ty)? {
            (info.scalars, info.tensor_sizes) = (vec![stored(element)], sizes.into());
            info.stride = Some(self.scalar_bytes(stored(element)));
        }
        Ok(())
    }

    fn table_of_sizes(&mut self) -> Leaf {
        let objects = &mut self.build.program.objects;
        let table = *self.tensor_sizes.get_or_insert_with(|| objects.push(ObjectInfo::new(Source::TensorSizes, None)));
        self.pointer_to(table)[0]
    }

    fn tensor_size(&mut self, tensor: Leaf, axis: u32) -> Leaf {
        let (table, row) = (self.table_of_sizes(), self.build.with(op::IMul, tensor, TENSOR_SIZES_BYTES as u32));
        self.load_scalar(&[table, row], 4 * axis, I32)
    }

    /// For `count` elements along the innermost dimension, the offset of each, and whether it is outside.
    fn tensor_places(&mut self, call: &Call, rank: usize, bytes: u32, count: usize) -> Result<Vec<[Leaf; 2]>> {
        let (tensor, coordinates) = (self.scalar(call, 0)?, self.leaves(call, 1)?);
        if coordinates.len() != rank {
            return Err(self.malformed(call));
        }
        let (mut first, mut is_outside, mut room) =
            (self.build.word(0), self.build.constant(BOOL, 0), self.build.word(0));
        for (axis, &coordinate) in (0..).zip(coordinates) {
            let (size, build) = (self.tensor_size(tensor, axis), &mut self.build);
            let index = build.narrow_index(coordinate);
            let (start, is_past) =
                (build.binary(op::IMul, first, size), build.compare(op::UGreaterThanEqual, index, size));
            first = build.binary(op::IAdd, start, index);
            is_outside = build.binary(op::LogicalOr, is_outside, is_past);
            room = build.binary(op::ISub, size, index);
        }
        let build = &mut self.build;
        let place = |step: u32| {
            let (element, is_past) =
                (build.with(op::IAdd, first, step), build.compare_with(op::ULessThanEqual, room, step));
            [build.with(op::IMul, element, bytes), build.binary(op::LogicalOr, is_outside, is_past)]
        };
        Ok((0..count as u32).map(place).collect())
    }

    fn read_tensor(&mut self, call: &Call, element: Scalar, rank: usize) -> Result<Leaves> {
        let (tensor, count, mut read) = (self.scalar(call, 0)?, self.leaf_count(call.op.result)?, Leaves::new());
        let has_fallback = self.number_or(call, 2, 0)? & OutOfBoundsValueARM != 0;
        let fallback = has_fallback.then(|| self.scalar(call, 3)).transpose()?;
        if fallback.is_some_and(|fallback| fallback.width() != bits_of(element)) {
            return Err(self.malformed(call));
        }
        for [offset, is_outside] in self.tensor_places(call, rank, self.scalar_bytes(stored(element)), count)? {
            // With a value for it, a read outside is no fault. It goes to the table, which nothing writes.
            let (elsewhere, at) = if has_fallback { (self.table_of_sizes(), 0) } else { (tensor, OUTSIDE) };
            let pointer = [
                self.build.select(is_outside, elsewhere, tensor),
                self.build.select_number(is_outside, at.into(), offset),
            ];
            let loaded = self.load_scalar(&pointer, 0, stored(element));
            let loaded = if element == BOOL { self.build.compare_with(op::INotEqual, loaded, 0) } else { loaded };
            read.push(fallback.map_or(loaded, |fallback| self.build.select(is_outside, fallback, loaded)));
        }
        Ok(read)
    }

    fn write_tensor(&mut self, call: &Call, element: Scalar, rank: usize) -> Result<Leaves> {
        let (tensor, values) = (self.scalar(call, 0)?, self.leaves(call, 2)?);
        if values.iter().any(|value| value.width() != bits_of(element)) {
            return Err(self.malformed(call));
        }
        let places = self.tensor_places(call, rank, self.scalar_bytes(stored(element)), values.len())?;
        for (&value, [offset, is_outside]) in values.iter().zip(places) {
            let value = if element == BOOL { self.build.convert(value, stored(element), false) } else { value };
            let offset = self.build.select_number(is_outside, OUTSIDE.into(), offset);
            self.store_scalar(&[tensor, offset], 0, value);
        }
        Ok(Leaves::new())
    }

    pub fn tensor_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let (element, sizes) = self.tensor_type(self.operand(call, 0)?.ty)?.ok_or_else(|| self.malformed(call))?;
        match code {
            TensorReadARM => self.read_tensor(call, element, sizes.len()),
            TensorWriteARM => self.write_tensor(call, element, sizes.len()),
            TensorQuerySizeARM if (self.number(call, 1)? as usize) < sizes.len() => {
                let (size, to) =
                    (self.tensor_size(self.scalar(call, 0)?, self.number(call, 1)?), self.component(call.op.result)?);
                Ok(smallvec![self.build.convert(size, to, false)])
            }
            _ => Err(self.malformed(call)),
        }
    }
}
