//! The ops of `vector` that read or write a memref, element by element.

use super::lowering::{Lowering, Parts};
use super::views::View;
use crate::emit::Emit;
use crate::row_major::{flat, positions};
use spirula_ir::vector::Transfer;
use spirula_ir::vector::attributes::{IN_BOUNDS, PERMUTATION_MAP};
use spirula_ir::{Attr, OpView, Type, Value, op, vector};
use spirula_rewrite::conversion::{Refusal, Rewritten};

/// One element of the memref, which is touched only if the condition holds.
struct Touch {
    indices: Parts,
    condition: Value,
}

impl<'a> Lowering<'a, '_> {
    pub fn lower_transfer(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let base = op
            .operands
            .iter()
            .position(|&operand| self.context.memref(op.type_of(operand)).is_some())
            .ok_or(Refusal::NoPattern)?;
        let view = self.view_of(op.operands[base])?;
        let Some((indices, rest)) =
            op.operands[base + 1..].split_at_checked(view.sizes.len()).filter(|_| op.kind != vector::TypeCast)
        else {
            return Err(Refusal::NoPattern);
        };
        // The vector that is written, or that stands in for what is not read.
        let data = match op.kind {
            vector::Load => None,
            vector::Store | vector::TransferWrite => Some(op.operands[0]),
            vector::TransferRead => rest.first().copied(),
            _ => rest.last().copied(),
        };
        let is_read = op.body.result(op.id).is_some();
        let ty = if is_read { op.result } else { op.type_of(data.ok_or(Refusal::NoPattern)?) };
        let ((_, count), (_, lanes), indices) =
            (self.lanes_of(ty)?, self.lanes_of(view.element)?, self.all_parts(indices));
        // The last dimensions of the vector are those of the memref's element.
        let mut sizes = self.shape(ty);
        sizes.truncate(sizes.len().saturating_sub(self.shape(view.element).len()));
        let touches = match Transfer::of(op).filter(|_| matches!(op.kind, vector::TransferRead | vector::TransferWrite))
        {
            Some(transfer) => self.permuted(op, &view, &indices, &sizes, transfer.mask)?,
            None => self.consecutive(op, &indices, &sizes, rest),
        };
        let data: Parts =
            data.map(|data| self.parts(data)).unwrap_or_default().into_iter().cycle().take(count).collect();
        let mut read = Parts::new();
        for (place, Touch { indices, condition }) in touches.into_iter().enumerate() {
            let own = data.get(place * lanes..(place + 1) * lanes).unwrap_or_default();
            match is_read {
                true => read.extend(self.either(condition, |this, holds| {
                    if holds { this.load_element(&view, &indices) } else { Ok(own.into()) }
                })?),
                false => self.only_if(condition, |this| this.store_element(&view, &indices, own))?,
            }
        }
        Ok(if is_read { vec![read] } else { Vec::new() })
    }

    fn advance(&mut self, index: &mut Value, step: i64) {
        let step = self.index(step);
        *index = self.add(*index, step);
    }

    /// What a load, a store, a gather or their like touch. `rest` are the operands after the indices.
    fn consecutive(&mut self, op: &OpView<'a>, indices: &[Value], sizes: &[i64], rest: &[Value]) -> Vec<Touch> {
        let (always, mut taken) = (self.int(Type::I1, 1), self.index(0));
        let touch = |(place, position): (usize, spirula_ir::builtin::shaped::Sizes)| {
            let condition = rest.iter().nth_back(1).map_or(always, |&mask| self.frame.values[mask][place]);
            let mut indices = Parts::from(indices);
            match (op.kind, indices.last_mut()) {
                (vector::Gather | vector::Scatter, Some(last)) => {
                    let step = self.widened(
                        self.frame.values[rest[0]][place],
                        self.context.scalar_of(op.type_of(rest[0])),
                        true,
                    );
                    let step = self.cast(op::SConvert, step, Type::I32);
                    *last = self.add(*last, step);
                }
                (vector::ExpandLoad | vector::CompressStore, Some(last)) => {
                    let step = self.bool_to_number(condition, Type::I32);
                    (*last, taken) = (self.add(*last, taken), self.add(taken, step));
                }
                _ => indices
                    .iter_mut()
                    .rev()
                    .zip(position.into_iter().rev())
                    .for_each(|(index, step)| self.advance(index, step)),
            }
            Touch { indices, condition }
        };
        positions(sizes).enumerate().map(touch).collect()
    }

    /// What a transfer touches. Its mask has the vector's dimensions that are not broadcast, in the memref's order.
    fn permuted(
        &mut self,
        op: &OpView<'a>,
        view: &View,
        indices: &[Value],
        sizes: &[i64],
        mask: Option<Value>,
    ) -> Rewritten<Vec<Touch>> {
        let map = op
            .attr(PERMUTATION_MAP)
            .and_then(|map| self.context.affine_map(map)?.projection(self.context))
            .ok_or(Refusal::NoPattern)?;
        let mut moving: Vec<(usize, usize)> =
            map.into_iter().enumerate().filter_map(|(own, in_memref)| Some((in_memref?, own))).collect();
        moving.sort_unstable();
        let (mask_sizes, always): (Vec<_>, _) =
            (moving.iter().map(|&(_, own)| sizes[own]).collect(), self.int(Type::I1, 1));
        let touch = |position: spirula_ir::builtin::shaped::Sizes| {
            let place = flat(&mask_sizes, moving.iter().map(|&(_, own)| position[own]));
            let (mut indices, mut condition) =
                (Parts::from(indices), mask.map_or(always, |mask| self.frame.values[mask][place]));
            for &(in_memref, own) in &moving {
                self.advance(&mut indices[in_memref], position[own]);
                if op.items(IN_BOUNDS).get(own) != Some(&Attr::bool(true)) {
                    let is_inside = self.compare(op::ULessThan, indices[in_memref], view.sizes[in_memref]);
                    condition = self.both(condition, is_inside);
                }
            }
            Touch { indices, condition }
        };
        Ok(positions(sizes).map(touch).collect())
    }
}
