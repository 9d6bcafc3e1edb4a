//! The folds of vectors, tensors, complex numbers and memrefs.

use super::outcome::{Folded, constant_of, defined_by, giving, integer_of, lanes_of, same, splat_of};
use smallvec::SmallVec;
use spirula_ir::vector::attributes::{MASK, PERMUTATION, STATIC_POSITION};
use spirula_ir::{AttrKind, NamedAttr, OpView, Type, Value, complex, gpu, memref, names, tensor, vector};

/// How many inserts an extract looks through. It keeps long chains linear.
const INSERTS: usize = 512;

pub(super) fn fold(op: &OpView<'_>) -> Option<Folded> {
    let (context, &first) = (op.context, op.operands.first()?);
    let keeps_type = op.type_of(first) == op.result;
    match op.kind {
        vector::BitCast | vector::ShapeCast | vector::Broadcast | vector::ExtractStridedSlice if keeps_type => {
            same(first)
        }
        vector::InsertStridedSlice | memref::Cast | memref::MemorySpaceCast | tensor::Cast if keeps_type => same(first),
        vector::Transpose if op.integers(PERMUTATION).is_sorted() => same(first),
        vector::ShapeCast | vector::BitCast if let Some(inner) = defined_by(op, first, op.kind) => {
            Some(Folded::Edited(inner.operands.into(), None))
        }
        vector::Broadcast | vector::ShapeCast | vector::ExtractStridedSlice | vector::Transpose => {
            giving(op, &[splat_of(op, first)?])
        }
        vector::Extract => fix_position(op, 1).or_else(|| extract(op, first)),
        vector::Insert if keeps_type => same(first),
        vector::Insert => fix_position(op, 2).or_else(|| insert_constant(op)),
        vector::FromElements => {
            giving(op, &op.operands.iter().map(|&it| splat_of(op, it)).collect::<Option<Vec<_>>>()?)
        }
        vector::ToElements => Some(Folded::Values(defined_by(op, first, vector::FromElements)?.operands.into())),
        vector::Shuffle => {
            let (mask, count) = (op.integers(MASK), *context.vector_sizes(op.type_of(first))?.first()?);
            let whole = |(&source, start): (&Value, i64)| {
                let is_whole =
                    op.type_of(source) == op.result && mask.iter().copied().eq(start..start + mask.len() as i64);
                same(source).filter(|_| is_whole)
            };
            op.operands.iter().zip([0, count]).find_map(whole)
        }
        tensor::Extract => {
            let position = op.operands[1..].iter().map(|&index| integer_of(context, op.body, index));
            element_of_constant(op, first, &position.collect::<Option<Vec<_>>>().unwrap_or_default())
        }
        complex::Re | complex::Im => {
            let part = usize::from(op.kind == complex::Im);
            let written = || context.items(defined_by(op, first, complex::Constant)?.attr(names::VALUE)?)?.get(part);
            let created = defined_by(op, first, complex::Create).and_then(|create| same(create.operands[part]));
            created.or_else(|| written().copied().map(Folded::Constant))
        }
        complex::Create => {
            let whole = defined_by(op, first, complex::Re)?.operands[0];
            same(whole)
                .filter(|_| defined_by(op, op.operands[1], complex::Im).is_some_and(|it| it.operands[0] == whole))
        }
        memref::Dim | tensor::Dim => {
            let dimension = usize::try_from(integer_of(context, op.body, op.operands[1])?).ok()?;
            let size = *context.sizes_of(op.type_of(first))?.get(dimension)?;
            giving(op, &[u64::try_from(size).ok()?])
        }
        memref::Load | memref::Store | memref::AtomicRmw | memref::Dealloc | vector::Load | vector::Store => {
            let uncast = |&operand: &Value| {
                let source = defined_by(op, operand, memref::Cast).map(|cast| cast.operands[0]);
                source.filter(|&source| context.sizes_of(op.type_of(source)).is_some()).unwrap_or(operand)
            };
            Some(Folded::Edited(op.operands.iter().map(uncast).collect(), None))
        }
        gpu::SubgroupReduce if op.attr(gpu::attributes::CLUSTER_SIZE)?.as_u32() == Some(1) => same(first),
        _ => None,
    }
}

/// Makes the constants among the operands of a position part of the op. `start` operands come before them.
fn fix_position(op: &OpView<'_>, start: usize) -> Option<Folded> {
    let (mut position, sizes) = (op.integers(STATIC_POSITION), op.context.vector_sizes(op.operand_type(start - 1))?);
    let mut kept: SmallVec<[Value; 4]> = op.operands[..start].into();
    let dynamic = position.iter_mut().zip(sizes).filter(|(place, _)| **place == Type::DYNAMIC);
    for ((place, size), &index) in dynamic.zip(&op.operands[start..]) {
        match integer_of(op.context, op.body, index).filter(|known| (0..size).contains(known)) {
            Some(known) => *place = known,
            None => kept.push(index),
        }
    }
    let position = || NamedAttr::new(STATIC_POSITION, op.context.integer_array(Type::I64, position));
    (kept.len() < op.operands.len()).then(|| Folded::Edited(kept, Some(position())))
}

/// The place of an element among all, in row-major order.
fn flat_index(op: &OpView<'_>, composite: Value, position: &[i64]) -> Option<usize> {
    let sizes = op.context.sizes_of(op.type_of(composite)).filter(|sizes| sizes.len() == position.len())?;
    let step = |flat: i64, (&index, size): (&i64, i64)| {
        (0..size).contains(&index).then(|| flat.checked_mul(size)?.checked_add(index))?
    };
    position.iter().zip(sizes).try_fold(0, step).map(|flat| flat as usize)
}

fn element_of_constant(op: &OpView<'_>, composite: Value, position: &[i64]) -> Option<Folded> {
    let AttrKind::Dense { ty, data } = op.context.attr(constant_of(op.body, composite)?) else { return None };
    let (mut elements, is_scalar) = (op.context.dense_bits(ty, data), op.context.scalar_of(op.result) == op.result);
    let is_number = op.context.scalar_of(op.result) == Type::INDEX || (1..=64).contains(&op.width(op.result));
    let index = if elements.len() == 1 { 0 } else { flat_index(op, composite, position).filter(|_| is_scalar)? };
    giving(op, &[elements.nth(index).filter(|_| is_number)?])
}

fn extract(op: &OpView<'_>, mut source: Value) -> Option<Folded> {
    let position = op.integers(STATIC_POSITION);
    if op.type_of(source) == op.result {
        return same(source);
    } else if let Some(broadcast) =
        defined_by(op, source, vector::Broadcast).filter(|it| it.operand_type(0) == op.result)
    {
        return same(broadcast.operands[0]);
    } else if let Some(elements) = defined_by(op, source, vector::FromElements) {
        return same(*elements.operands.get(flat_index(op, source, &position)?)?);
    } else if position.iter().any(|&index| index < 0) {
        return element_of_constant(op, source, &position);
    }
    for _ in 0..INSERTS {
        let Some(insert) = defined_by(op, source, vector::Insert) else { break };
        let written = insert.integers(STATIC_POSITION);
        if written == position {
            return same(insert.operands[0]).filter(|_| insert.operand_type(0) == op.result);
        } else if written.iter().zip(&position).all(|(&written, &read)| written == read || written < 0) {
            break;
        }
        source = insert.operands[1];
    }
    element_of_constant(op, source, &position).or_else(|| Some(Folded::Edited([source][..].into(), None)))
}

fn insert_constant(op: &OpView<'_>) -> Option<Folded> {
    let &[value, target] = op.operands else { return None };
    let count = op.context.element_count(op.result).filter(|&count| count <= 16)?;
    let mut lanes: Vec<u64> = lanes_of(op, target)?.into_iter().cycle().take(count as usize).collect();
    lanes[flat_index(op, target, &op.integers(STATIC_POSITION))?] = splat_of(op, value)?;
    giving(op, &lanes)
}
