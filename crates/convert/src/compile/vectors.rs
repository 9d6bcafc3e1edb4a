//! The ops of `vector` and `tensor` that move and combine elements. A value's parts are its elements in row-major
//! order, so most of these ops build nothing.

use super::lowering::{Lowering, Parts};
use crate::emit::Emit;
use crate::row_major::{flat, positions};
use smallvec::smallvec;
use spirula_ir::builtin::shaped::Sizes;
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::vector::attributes::{
    INDEXING_MAPS, KIND, MASK, MASK_DIM_SIZES, OFFSETS, PERMUTATION, REDUCTION_DIMS, STATIC_POSITION,
};
use spirula_ir::{Enumeration, OpView, Type, Value, arith, math, op, tensor, vector};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::combiner;

impl<'a> Lowering<'a, '_> {
    /// None for a scalar.
    pub fn shape(&self, ty: Type) -> Sizes {
        self.context.sizes_of(ty).unwrap_or_default()
    }

    pub fn lower_vector(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let (context, is_memref) = (self.context, |ty| self.context.memref(ty).is_some());
        if op.operand_types().any(is_memref) {
            return self.lower_transfer(op);
        } else if op.body.result(op.id).is_none() {
            return Err(Refusal::NoPattern);
        }
        let ((scalar, count), sizes) = (self.lanes_of(op.result)?, self.shape(op.result));
        let first = op.operands.first().map(|&first| self.parts(first)).unwrap_or_default();
        let source = op.operands.first().map(|&first| self.shape(op.type_of(first))).unwrap_or_default();
        let offsets: Sizes = op.items(OFFSETS).iter().filter_map(|&offset| context.int_value(offset)).collect();
        let gather = |place: &dyn Fn(Sizes) -> usize| {
            positions(&sizes).map(|position| first[place(position)]).collect::<Parts>()
        };
        let parts = match op.kind {
            vector::ShapeCast | tensor::Cast => first,
            vector::FromElements | tensor::FromElements => self.all_parts(op.operands),
            vector::ToElements => return Ok(first.into_iter().map(|part| smallvec![part]).collect()),
            vector::Deinterleave => {
                return Ok([0, 1].map(|start| first.iter().copied().skip(start).step_by(2).collect()).into());
            }
            vector::Interleave => {
                first.into_iter().zip(self.parts(op.operands[1])).flat_map(<[Value; 2]>::from).collect()
            }
            vector::Broadcast | tensor::Splat => gather(&|position| {
                flat(
                    &source,
                    position[sizes.len() - source.len()..].iter().zip(&source).map(|(index, size)| index % size),
                )
            }),
            vector::ExtractStridedSlice => gather(&|position| {
                flat(
                    &source,
                    position
                        .iter()
                        .zip(offsets.iter().chain(std::iter::repeat(&0)))
                        .map(|(index, offset)| index + offset),
                )
            }),
            vector::Transpose => {
                let permutation = op.integers(PERMUTATION);
                let place_of =
                    |dimension: usize| permutation.iter().position(|&it| it as usize == dimension).unwrap_or(0);
                gather(&|position| flat(&source, (0..source.len()).map(|dimension| position[place_of(dimension)])))
            }
            vector::InsertStridedSlice => {
                let mut whole = self.parts(op.operands[1]);
                for (position, part) in positions(&source).zip(first) {
                    let padded = std::iter::repeat_n(0, sizes.len() - source.len()).chain(position);
                    whole[flat(&sizes, padded.zip(&offsets).map(|(index, offset)| index + offset))] = part;
                }
                whole
            }
            vector::Shuffle => {
                let (both, mask) = (self.all_parts(op.operands), op.integers(MASK));
                let row = count / mask.len();
                mask.into_iter().flat_map(|pick| &both[pick.max(0) as usize * row..][..row]).copied().collect()
            }
            vector::Extract | tensor::Extract => {
                let row = self.row_of(op, 1, &source)?;
                (0..count)
                    .map(|lane| self.pick(&first.iter().copied().skip(lane).step_by(count).collect::<Vec<_>>(), row))
                    .collect::<Rewritten<_>>()?
            }
            vector::Insert | tensor::Insert => {
                self.row_of(op, 2, &sizes).map(|row| self.insert_row(self.parts(op.operands[1]), &first, row))?
            }
            tensor::Empty => self.native(scalar).map(|ty| smallvec![self.out.build(op::Undef, &[], ty); count])?,
            tensor::Dim => {
                let sizes: Vec<_> = source.iter().map(|&size| self.index(size)).collect();
                smallvec![self.pick(&sizes, self.part(op.operands[1]))?]
            }
            vector::Step => (0..count as i64).map(|step| self.index(step)).collect(),
            vector::ConstantMask | vector::CreateMask => {
                let stated = op.integers(MASK_DIM_SIZES).into_iter().map(|size| self.index(size)).collect::<Parts>();
                let ends = if op.kind == vector::CreateMask { self.all_parts(op.operands) } else { stated };
                positions(&sizes).map(|position| self.is_before(&position, &ends)).collect()
            }
            vector::BitCast => self.bitcast(&first, context.scalar_of(op.operand_type(0)), scalar)?,
            vector::Fma => {
                let lane = |lane: usize| {
                    self.math(math::Fma, &[0, 1, 2].map(|index| self.frame.values[op.operands[index]][lane]), scalar)
                };
                (0..count).map(lane).collect::<Rewritten<_>>()?
            }
            _ => self.lower_reduction(op, &first, &source, scalar)?,
        };
        Ok(vec![parts])
    }

    fn is_before(&mut self, position: &[i64], ends: &[Value]) -> Value {
        let all = self.int(Type::I1, 1);
        ends.iter().zip(position.iter().chain([&0])).fold(all, |so_far, (&end, &index)| {
            let index = self.index(index);
            let is_inside = self.compare(op::SLessThan, index, end);
            self.both(so_far, is_inside)
        })
    }

    /// A comparison of two integers, or its result if they are constants.
    pub fn compare(&mut self, kind: spirula_ir::OpKind, x: Value, y: Value) -> Value {
        match self
            .known(x)
            .zip(self.known(y))
            .and_then(|(x, y)| spirula_analysis::constants::scalar::integer(kind, x, y, 32).ok())
        {
            Some(holds) => self.int(Type::I1, holds as i64),
            None => self.test(kind, &[x, y]),
        }
    }

    pub fn both(&mut self, x: Value, y: Value) -> Value {
        match (self.known(x), self.known(y)) {
            (Some(1), _) | (_, Some(0)) => y,
            (Some(_), _) | (_, Some(_)) => x,
            _ => self.apply(op::LogicalAnd, &[x, y]),
        }
    }

    /// The number of the row that an extract or an insert means. Its dynamic indices start at operand `start`.
    fn row_of(&mut self, op: &OpView<'a>, start: usize, sizes: &[i64]) -> Rewritten<Value> {
        let mut dynamic = self.all_parts(&op.operands[start..]).into_iter();
        let position = if op.attr(STATIC_POSITION).is_some() {
            op.integers(STATIC_POSITION)
        } else {
            smallvec![Type::DYNAMIC; sizes.len()]
        };
        let zero = self.index(0);
        position.into_iter().zip(sizes).try_fold(zero, |row, (index, &size)| {
            let index =
                if index == Type::DYNAMIC { dynamic.next().ok_or(Refusal::NoPattern)? } else { self.index(index) };
            let size = self.index(size);
            let start = self.multiply(row, size);
            Ok(self.add(start, index))
        })
    }

    fn insert_row(&mut self, mut whole: Parts, new: &[Value], row: Value) -> Parts {
        if let Some(known) = self.known(row) {
            whole.chunks_mut(new.len()).nth(known as usize).into_iter().for_each(|old| old.copy_from_slice(new));
            return whole;
        }
        for (place, old) in whole.chunks_mut(new.len()).enumerate() {
            let place = self.index(place as i64);
            let is_here = self.test(op::IEqual, &[row, place]);
            old.iter_mut().zip(new).for_each(|(old, &new)| *old = self.select(is_here, new, *old));
        }
        whole
    }

    /// Joins or splits elements. The first has the lowest bits.
    fn bitcast(&mut self, parts: &[Value], from: Type, to: Type) -> Rewritten<Parts> {
        let (from_width, to_width) = (self.width(from), self.width(to));
        let (wide, narrow) = (from_width.max(to_width), from_width.min(to_width));
        if !wide.is_multiple_of(narrow) {
            return refuse("the widths of {} and {} must divide each other", &[from, to]);
        }
        let [word, wanted] = [wide, to_width].map(|width| if width > 32 { Type::I64 } else { Type::I32 });
        let mut result = Parts::new();
        for group in parts.chunks((wide / from_width) as usize) {
            let mut joined = self.int(word, 0);
            for (place, &part) in group.iter().enumerate() {
                let (bits, shift) = (self.bits_of(part, from), self.int(word, place as i64 * i64::from(from_width)));
                let bits = self.cast(op::UConvert, bits, word);
                let raised = self.folded(op::ShiftLeftLogical, bits, shift);
                joined = self.add(joined, raised);
            }
            for place in 0..wide / to_width {
                let shift = self.int(word, (place * to_width).into());
                let lowered = self.folded(op::ShiftRightLogical, joined, shift);
                let bits = self.cast(op::UConvert, lowered, wanted);
                result.push(self.with_bits(bits, to)?);
            }
        }
        Ok(result)
    }

    /// The ops that combine terms into the elements of their result.
    fn lower_reduction(&mut self, op: &OpView<'a>, first: &[Value], source: &[i64], scalar: Type) -> Rewritten<Parts> {
        let start = match op.kind {
            vector::Reduction | vector::MultiReduction => op.operands.get(1),
            vector::Contract | vector::OuterProduct => op.operands.get(2),
            _ => return Err(Refusal::NoPattern),
        };
        let kind =
            combiner(self.context, op.case_name(KIND, Enumeration::Combining), scalar).ok_or(Refusal::NoPattern)?;
        let (sizes, count) = (self.shape(op.result), self.lanes_of(op.result)?.1);
        let mut totals: Vec<Option<Value>> =
            start.map_or(vec![None; count], |&start| self.parts(start).into_iter().map(Some).collect());
        let mut combine = |this: &mut Self, place: usize, term: Value| {
            totals[place] =
                Some(totals[place].map_or(Ok(term), |total| this.compute(kind, &[], &[total, term], scalar))?);
            this.spend(0)
        };
        if matches!(op.kind, vector::Reduction | vector::MultiReduction) {
            let reduced = op.integers(REDUCTION_DIMS);
            for (position, &term) in positions(source).zip(first) {
                let kept =
                    position.into_iter().enumerate().filter(|(dimension, _)| !reduced.contains(&(*dimension as i64)));
                combine(self, flat(&sizes, kept.map(|(_, index)| index)), term)?;
            }
            return Ok(totals.into_iter().flatten().collect());
        }
        let (multiply, extend) =
            if is_float(self.context, scalar) { (arith::MulF, arith::ExtF) } else { (arith::MulI, arith::ExtSI) };
        let mut factors = [0, 1].map(|side| self.parts(op.operands[side]));
        for (side, parts) in factors.iter_mut().enumerate() {
            let own = self.context.scalar_of(op.operand_type(side));
            for part in parts.iter_mut().filter(|_| own != scalar) {
                *part = self.convert_scalar(extend, *part, own, scalar)?;
            }
        }
        let shapes = [source.into(), self.shape(op.operand_type(1)), sizes];
        // The loops that index the left factor, the right one and the result.
        let mut loops: Vec<Vec<usize>> = vec![vec![0], (1..shapes[2].len()).collect(), (0..shapes[2].len()).collect()];
        for (own, &map) in loops.iter_mut().zip(op.items(INDEXING_MAPS)) {
            let projection =
                self.context.affine_map(map).and_then(|map| map.projection(self.context)?.into_iter().collect());
            *own = projection.ok_or(Refusal::NoPattern)?;
        }
        let mut space = vec![1; loops.iter().flatten().max().map_or(0, |last| last + 1)];
        loops
            .iter()
            .zip(&shapes)
            .flat_map(|(own, shape)| own.iter().zip(shape))
            .for_each(|(&dimension, &size)| space[dimension] = size);
        for position in positions(&space) {
            let [left, right, place] =
                [0, 1, 2].map(|side| flat(&shapes[side], loops[side].iter().map(|&dimension| position[dimension])));
            let product = self.compute(multiply, &[], &[factors[0][left], factors[1][right]], scalar)?;
            combine(self, place, product)?;
        }
        Ok(totals.into_iter().flatten().collect())
    }
}
