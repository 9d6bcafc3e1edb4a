//! The ops of `gpu`: ids, barriers, and what the invocations of a subgroup or a workgroup compute together.

use super::lowering::{Lowering, Parts};
use crate::emit::{Emit, enumerant};
use crate::patterns::gpu::{position, reduce_in, reduction_kinds, shuffle_kind};
use crate::patterns::matrices::layout_of;
use smallvec::smallvec;
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::gpu::MmaMatrix;
use spirula_ir::gpu::attributes::{CLUSTER_SIZE, CLUSTER_STRIDE, DIMENSION, MODE, OFFSET, OP, WIDTH};
use spirula_ir::grammar::{EnumKind, built_in, capability, memory_semantics, scope};
use spirula_ir::{
    Attr, Container, Enumeration, NamedAttr, NewOp, OpKind, OpView, Signedness, Type, TypeKind, Value, gpu, names, op,
};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::combiner;

impl<'a> Lowering<'a, '_> {
    pub fn lower_gpu(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let parts = match op.kind {
            gpu::Barrier => {
                self.has_barrier = true;
                self.wait(memory_semantics::UniformMemory);
                return Ok(Vec::new());
            }
            gpu::Shuffle | gpu::Rotate => return self.exchange(op),
            gpu::SubgroupBroadcast => self.broadcast(op)?,
            gpu::SubgroupReduce => self.each_widened(op, |this, value| this.reduce_subgroup(op, value))?,
            gpu::AllReduce => smallvec![self.reduce_workgroup(op)?],
            gpu::Printf => return self.print(op).map(|()| Vec::new()),
            kind if kind.name().contains("_mma_") => return self.lower_matrix(op),
            kind => {
                smallvec![position(self, kind, op.case(DIMENSION, Enumeration::Dimension)).ok_or(Refusal::NoPattern)?]
            }
        };
        Ok(vec![parts])
    }

    /// A barrier that orders workgroup memory, and any other that is named.
    fn wait(&mut self, other_memory: u32) {
        let flush = if self.setting.has_vulkan_model {
            memory_semantics::MakeAvailable | memory_semantics::MakeVisible
        } else {
            0
        };
        self.barrier(memory_semantics::AcquireRelease | memory_semantics::WorkgroupMemory | other_memory | flush);
    }

    /// Changes each scalar of an op's first operand. Few devices pass narrow types between lanes, so it is widened.
    fn each_widened(
        &mut self,
        op: &OpView<'a>,
        mut change: impl FnMut(&mut Self, Value) -> Rewritten<Value>,
    ) -> Rewritten<Parts> {
        let (scalar, _) = self.lanes_of(op.result)?;
        let is_signed = op.kind == gpu::SubgroupReduce && op.case_name(OP, Enumeration::GroupReduction).ends_with("si");
        let parts = self.parts(op.operands[0]);
        let one = |part: Value| {
            let wide = self.widened(part, scalar, is_signed);
            change(self, wide).and_then(|changed| self.narrowed(changed, scalar))
        };
        parts.into_iter().map(one).collect()
    }

    /// A shuffle or a rotation. A lane whose source lies outside the width keeps its value.
    fn exchange(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let lane = self.built_in(built_in::SubgroupLocalInvocationId, Type::I32);
        let [offset, width] = match *op.operands {
            [_, offset, width] => [self.part(offset), self.part(width)],
            _ => [OFFSET, WIDTH].map(|name| self.index(op.attr(name).and_then(Attr::as_u32).unwrap_or(0).into())),
        };
        let (kind, is_rotation) = (shuffle_kind(op.case_name(MODE, Enumeration::ShuffleMode)), op.kind == gpu::Rotate);
        let [source, is_valid] = self.calculate([lane, offset, width], |[lane, offset, width]| {
            let source = match kind {
                _ if is_rotation => {
                    return [lane.plus(offset).with(op::UMod, width), lane.compare(op::ULessThan, width)];
                }
                op::GroupNonUniformShuffleXor => lane.with(op::BitwiseXor, offset),
                op::GroupNonUniformShuffleDown => lane.plus(offset),
                op::GroupNonUniformShuffleUp => lane.with(op::ISub, offset),
                _ => offset,
            };
            [source, source.compare(op::ULessThan, width)]
        });
        let operand = if is_rotation { source } else { offset };
        let shuffled = self.each_widened(op, |this, value| {
            let other = this.in_subgroup(kind, &[value, operand]);
            Ok(this.select(is_valid, other, value))
        })?;
        Ok(vec![shuffled, smallvec![is_valid]])
    }

    fn broadcast(&mut self, op: &OpView<'a>) -> Rewritten<Parts> {
        let lane = op.operands.get(1).map(|&lane| self.part(lane));
        let first = OpKind::named(b"spirv.GroupNonUniformBroadcastFirst").expect("the grammar has it");
        self.each_widened(op, |this, value| {
            let (subgroup, ty) = (this.index(scope::Subgroup.into()), this.value_type(value));
            Ok(match lane {
                Some(lane) => this.in_subgroup(op::GroupNonUniformShuffle, &[value, lane]),
                None => this.out.build(first, &[subgroup, value], ty),
            })
        })
    }

    fn reduce_subgroup(&mut self, op: &OpView<'a>, value: Value) -> Rewritten<Value> {
        let (name, ty) = (op.case_name(OP, Enumeration::GroupReduction), self.value_type(value));
        let [cluster, stride] = [CLUSTER_SIZE, CLUSTER_STRIDE].map(|name| op.attr(name).and_then(Attr::as_u32));
        if let (Some(size), Some(stride @ 2..)) = (cluster, stride) {
            let kind = combiner(self.context, name, ty).ok_or(Refusal::NoPattern)?;
            return (0..size.ilog2()).try_fold(value, |total, step| {
                let distance = self.index(i64::from(stride) << step);
                let other = self.in_subgroup(op::GroupNonUniformShuffleXor, &[total, distance]);
                self.compute(kind, &[], &[total, other], ty)
            });
        }
        let (kind, _) = reduction_kinds(self.context, name, ty).ok_or(Refusal::NoPattern)?;
        let total = reduce_in(self, scope::Subgroup, kind, value, cluster);
        if !matches!(name, "minimumf" | "maximumf") {
            return Ok(total);
        }
        // The instructions pass over a NaN.
        let is_nan = self.test(op::IsNan, &[value]);
        let (has_nan, nan) =
            (reduce_in(self, scope::Subgroup, op::GroupNonUniformLogicalOr, is_nan, cluster), self.float(ty, f64::NAN));
        Ok(self.select(has_nan, nan, total))
    }

    /// Combines neighbours in workgroup memory, then neighbouring pairs, and so on. That needs no capability, and the
    /// result does not depend on the size of a subgroup.
    fn reduce_workgroup(&mut self, op: &OpView<'a>) -> Rewritten<Value> {
        let (scalar, count) = (op.result, i64::from(self.setting.workgroup_size.iter().product::<u32>()));
        let ty = self.context.shaped_type(Container::MemRef, scalar, &[count]);
        let parts = self.allocate(ty, true)?;
        let storage = spirula_ir::grammar::storage_class::Workgroup;
        let slots = super::views::View {
            buffer: parts[0],
            offset: parts[1],
            sizes: vec![parts[2]],
            strides: vec![parts[3]],
            element: scalar,
            storage,
        };
        let (own, kind) = (
            self.built_in(built_in::LocalInvocationIndex, Type::I32),
            combiner(self.context, op.case_name(OP, Enumeration::GroupReduction), scalar),
        );
        self.store_element(&slots, &[own], &self.parts(op.operands[0]))?;
        for distance in (0..).map(|step| 1 << step).take_while(|&distance| distance < count) {
            self.wait(0);
            let [other, takes_part] = self.calculate([own], |[own]| {
                let other = own.plus(own.integer(distance));
                [
                    other,
                    own.masked(2 * distance - 1).compare(op::IEqual, own.integer(0))
                        & other.compare(op::ULessThan, own.integer(count)),
                ]
            });
            self.only_if(takes_part, |this| {
                let (x, y) = (this.load_element(&slots, &[own])?, this.load_element(&slots, &[other])?);
                let total = match kind {
                    Some(kind) => smallvec![this.compute(kind, &[], &[x[0], y[0]], scalar)?],
                    None => this.lower_region(op.body.regions(op.id)[0], vec![x, y], &[scalar])?,
                };
                this.store_element(&slots, &[own], &total)
            })?;
        }
        self.wait(0);
        let total = self.load_element(&slots, &[slots.offset])?[0];
        // In a loop, the next round must not overwrite the total before all have read it.
        self.wait(0);
        Ok(total)
    }

    fn print(&mut self, op: &OpView<'a>) -> Rewritten {
        let kind = OpKind::named(b"spirv.Printf.DebugPrintf").expect("the grammar has it");
        let values: Parts =
            op.operands.iter().map(|&value| self.widened(self.part(value), op.type_of(value), true)).collect();
        let format = op.attr(names::FORMAT).map(|format| NamedAttr::new(names::FORMAT, format));
        self.out.create(NewOp::new(kind).operands(&values).attrs(format.as_slice()));
        Ok(())
    }

    pub fn matrix_type(&mut self, matrix: MmaMatrix) -> Rewritten<Type> {
        let element = self.native(matrix.element)?;
        if !self.has(capability::CooperativeMatrixKHR) || !self.has(capability::VulkanMemoryModel) {
            return refuse(
                "a matrix needs the capabilities CooperativeMatrixKHR and VulkanMemoryModel, which the target lacks",
                &[],
            );
        } else if self.width(element) != self.width(matrix.element) {
            return refuse("the target cannot compute with {}, and a matrix of it is not emulated", &[matrix.element]);
        }
        self.has_matrices = true;
        Ok(crate::types::matrix_type(self.context, MmaMatrix { element, ..matrix }))
    }

    fn lower_matrix(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let result = op.body.result(op.id).map(|_| self.part_types(op.result)).transpose()?.unwrap_or_default();
        if matches!(op.kind, gpu::MatrixLoad | gpu::MatrixStore) {
            let base = usize::from(op.kind == gpu::MatrixStore);
            let (view, indices) = (self.view_of(op.operands[base])?, self.all_parts(&op.operands[base + 1..]));
            let (stored, (stride, layout)) = (self.all_parts(&op.operands[..base]), layout_of(op));
            let loaded = self.with_cells(&view, &indices, &mut |this, cells| {
                if this.width(cells[0].buffer.stored) != this.width(cells[0].buffer.scalar) {
                    return refuse("the target cannot keep {} in this memory as it is", &[cells[0].buffer.scalar]);
                }
                this.buffers[cells[0].number].is_written |= base == 1;
                let operands = [&[cells[0].pointer], &stored[..], &[this.index(stride * cells.len() as i64)]].concat();
                let attrs: Vec<_> =
                    [layout].into_iter().chain(this.access_attrs(names::MEMORY_OPERAND, &cells[0])).collect();
                let kind = [op::KHRCooperativeMatrixLoad, op::KHRCooperativeMatrixStore][base];
                let access = this.out.create(NewOp::new(kind).operands(&operands).attrs(&attrs).results(&result));
                Ok(this.out.body.results(access).collect())
            })?;
            return Ok(if base == 1 { Vec::new() } else { vec![loaded] });
        }
        let (operands, mut attrs) = (self.all_parts(op.operands), op.body.attrs(op.id).to_vec());
        let has_sign = |ty: Type| {
            let element = MmaMatrix::of(self.context, ty).map_or(ty, |matrix| matrix.element);
            !is_float(self.context, element)
                && !matches!(self.context[element], TypeKind::Int { signedness: Signedness::Unsigned, .. })
        };
        // A bit for each of the three operands, and one for the result.
        let signs = op
            .operand_types()
            .chain([op.result])
            .enumerate()
            .fold(0, |mask, (bit, ty)| mask | u32::from(has_sign(ty)) << bit);
        let kind = if op.kind == gpu::MatrixCompute && signs != 0 && attrs.is_empty() {
            attrs.push(enumerant(names::MATRIX_OPERANDS, EnumKind::CooperativeMatrixOperands, signs));
            op::KHRCooperativeMatrixMulAdd
        } else {
            op.kind
        };
        Ok(vec![smallvec![self.out.build_with(kind, &operands, &attrs, result[0])]])
    }
}
