//! Memrefs as numbers, and the ops of `memref`. A cast or a subview only computes other numbers.

use super::lowering::{Lowering, Parts};
use crate::emit::Emit;
use smallvec::smallvec;
use spirula_ir::memref::attributes::{
    KIND, PERMUTATION, REASSOCIATION, STATIC_OFFSETS, STATIC_OUTPUT_SHAPE, STATIC_SIZES, STATIC_STRIDES,
};
use spirula_ir::{Enumeration, OpView, Str, Type, Value, memref, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::combiner;

/// A memref. Its offset and its strides count elements.
#[derive(Clone)]
pub struct View {
    /// The number of its buffer, which is a constant unless control flow has chosen among several.
    pub buffer: Value,
    pub offset: Value,
    pub sizes: Vec<Value>,
    pub strides: Vec<Value>,
    pub element: Type,
    pub storage: u32,
}

impl View {
    pub fn into_parts(self) -> Parts {
        [self.buffer, self.offset].into_iter().chain(self.sizes).chain(self.strides).collect()
    }
}

impl<'a> Lowering<'a, '_> {
    pub fn view_of(&mut self, value: Value) -> Rewritten<View> {
        let (ty, parts) = (self.frame.body.type_of(value), self.parts(value));
        let Some(memref) = self.context.memref(ty) else { return refuse("{} is no memref", &[ty]) };
        let (sizes, strides) = parts[2..].split_at(memref.rank());
        let storage = self.storage_of(memref.space)?;
        Ok(View {
            buffer: parts[0],
            offset: parts[1],
            sizes: sizes.into(),
            strides: strides.into(),
            element: memref.element,
            storage,
        })
    }

    /// Makes constants again of the parts that a memref's type states.
    pub fn with_static_layout(&mut self, ty: Type, mut parts: Parts) -> Parts {
        let Some((memref, layout)) =
            self.context.memref(ty).and_then(|memref| Some((memref, memref.strides(self.context)?)))
        else {
            return parts;
        };
        let stated =
            [layout.offset].into_iter().chain(memref.shape.unwrap_or_default().iter().copied()).chain(layout.strides);
        parts[1..]
            .iter_mut()
            .zip(stated)
            .filter(|(_, number)| *number != Type::DYNAMIC)
            .for_each(|(part, number)| *part = self.index(number));
        parts
    }

    /// How many elements lie before one in the buffer.
    pub fn place_of(&mut self, view: &View, indices: &[Value]) -> Value {
        indices.iter().zip(&view.strides).fold(view.offset, |place, (&index, &stride)| {
            let step = self.multiply(index, stride);
            self.add(place, step)
        })
    }

    /// A list whose dynamic items are operands.
    fn mixed(
        &mut self,
        op: &OpView<'a>,
        name: Str,
        dynamic: &mut std::slice::Iter<'_, Value>,
    ) -> Rewritten<Vec<Value>> {
        let item = |number: i64| match number {
            Type::DYNAMIC => dynamic.next().map(|&value| self.part(value)).ok_or(Refusal::NoPattern),
            _ => self.number(Type::INDEX, number as u64),
        };
        op.integers(name).into_iter().map(item).collect()
    }

    pub fn lower_memref(&mut self, op: &OpView<'a>) -> Rewritten<Vec<Parts>> {
        let indices = |this: &Self, start: usize| this.all_parts(&op.operands[start..]);
        let parts = match op.kind {
            memref::Alloc | memref::Alloca => self.allocate(op.result, false)?,
            memref::GetGlobal => self.get_global(op)?,
            memref::Dealloc => return Ok(Vec::new()),
            memref::Load => {
                self.view_of(op.operands[0]).and_then(|view| self.load_element(&view, &indices(self, 1)))?
            }
            memref::Store => {
                let view = self.view_of(op.operands[1])?;
                return self.store_element(&view, &indices(self, 2), &self.parts(op.operands[0])).map(|()| Vec::new());
            }
            memref::AtomicRmw => {
                let (view, value, name) = (
                    self.view_of(op.operands[1])?,
                    self.part(op.operands[0]),
                    op.case_name(KIND, Enumeration::AtomicKind),
                );
                let kind = combiner(self.context, name, op.result);
                let update = &mut |this: &mut Self, old| {
                    kind.map_or(Ok(value), |kind| this.compute(kind, &[], &[old, value], op.result))
                };
                self.update_element(&view, &indices(self, 2), Some((name, value)), update)?
            }
            memref::GenericAtomicRmw => {
                let (view, region) = (self.view_of(op.operands[0])?, op.body.regions(op.id)[0]);
                let update =
                    &mut |this: &mut Self, old| Ok(this.lower_region(region, vec![smallvec![old]], &[op.result])?[0]);
                self.update_element(&view, &indices(self, 1), None, update)?
            }
            memref::Copy => {
                let (source, target) = (self.view_of(op.operands[0])?, self.view_of(op.operands[1])?);
                return self.copy(&source, &target, &[]).map(|_| Vec::new());
            }
            memref::Dim => {
                let sizes = self.view_of(op.operands[0])?.sizes;
                smallvec![self.pick(&sizes, self.part(op.operands[1]))?]
            }
            memref::Rank => self.view_of(op.operands[0]).map(|view| smallvec![self.index(view.sizes.len() as i64)])?,
            memref::ExtractStridedMetadata => {
                let (parts, zero) = (self.parts(op.operands[0]), self.index(0));
                return Ok([smallvec![parts[0], zero]]
                    .into_iter()
                    .chain(parts[1..].iter().map(|&part| smallvec![part]))
                    .collect());
            }
            _ if self.context.memref(op.result).is_some_and(|it| it.shape.is_none()) => {
                return refuse("the rank of {} must be known", &[op.result]);
            }
            _ => self.lower_view(op).map(|view| self.with_static_layout(op.result, view.into_parts()))?,
        };
        Ok(vec![parts])
    }

    fn lower_view(&mut self, op: &OpView<'a>) -> Rewritten<View> {
        let (context, mut view) = (self.context, self.view_of(*op.operands.first().ok_or(Refusal::NoPattern)?)?);
        let dynamic = &mut op.operands[1..].iter();
        let groups = op.items(REASSOCIATION).iter().map(|&group| context.items(group).unwrap_or_default().len());
        match op.kind {
            memref::Cast | memref::AssumeAlignment => {}
            memref::MemorySpaceCast => self.mixes_spaces = true,
            memref::ReinterpretCast => {
                view.offset = self.mixed(op, STATIC_OFFSETS, dynamic)?[0];
                (view.sizes, view.strides) =
                    (self.mixed(op, STATIC_SIZES, dynamic)?, self.mixed(op, STATIC_STRIDES, dynamic)?);
            }
            memref::SubView => {
                let offsets = self.mixed(op, STATIC_OFFSETS, dynamic)?;
                let (sizes, steps) = (self.mixed(op, STATIC_SIZES, dynamic)?, self.mixed(op, STATIC_STRIDES, dynamic)?);
                let dropped = memref::dropped_dimensions(op).ok_or(Refusal::NoPattern)?;
                view.offset = self.place_of(&view, &offsets);
                let kept = (0..sizes.len()).filter(|&dimension| !dropped[dimension]);
                (view.sizes, view.strides) =
                    kept.map(|at| (sizes[at], self.multiply(view.strides[at], steps[at]))).unzip();
            }
            memref::Transpose => {
                let order = op
                    .attr(PERMUTATION)
                    .and_then(|map| context.affine_map(map)?.projection(context))
                    .ok_or(Refusal::NoPattern)?;
                (view.sizes, view.strides) =
                    order.into_iter().flatten().map(|at| (view.sizes[at], view.strides[at])).unzip();
            }
            memref::CollapseShape => {
                let (mut start, one) = (0, self.index(1));
                let merge = |count: usize| {
                    let group = start..start + count;
                    start += count;
                    // The stride of a dimension of size 1 means nothing.
                    let inner =
                        group.clone().rev().find(|&at| self.known(view.sizes[at]) != Some(1)).unwrap_or(group.start);
                    (
                        view.sizes[group].iter().fold(one, |product, &size| self.multiply(product, size)),
                        view.strides[inner],
                    )
                };
                (view.sizes, view.strides) = groups.map(merge).unzip();
            }
            memref::ExpandShape => {
                let sizes = self.mixed(op, STATIC_OUTPUT_SHAPE, dynamic)?;
                let (mut strides, mut start) = (vec![self.index(1); sizes.len()], 0);
                for (count, mut stride) in groups.zip(view.strides) {
                    for at in (start..start + count).rev() {
                        (strides[at], stride) = (stride, self.multiply(stride, sizes[at]));
                    }
                    start += count;
                }
                (view.sizes, view.strides) = (sizes, strides);
            }
            _ => return Err(Refusal::NoPattern),
        }
        Ok(view)
    }

    fn copy(&mut self, source: &View, target: &View, outer: &[Value]) -> Rewritten<Parts> {
        let Some(&size) = source.sizes.get(outer.len()) else {
            let element = self.load_element(source, outer)?;
            return self.store_element(target, outer, &element).map(|()| Parts::new());
        };
        let bounds = [self.index(0), size, self.index(1)];
        self.counted(bounds, &[], &[], |this, index, _| this.copy(source, target, &[outer, &[index]].concat()))
    }

    /// The value at an index, which may be known only when the kernel runs.
    pub fn pick(&mut self, values: &[Value], index: Value) -> Rewritten<Value> {
        /// From this many on, an array costs less than a chain of selects.
        const MANY: usize = 16;
        let ty = self.value_type(*values.first().ok_or(Refusal::NoPattern)?);
        if let Some(known) = self.known(index) {
            return Ok(values.get(known as usize).copied().unwrap_or_else(|| self.out.build(op::Undef, &[], ty)));
        } else if values.len() >= MANY {
            self.spend(values.len())?;
            let array = self.context.array_type(ty, values.len() as u32, 0);
            let (table, content) =
                (self.hoisted(|this| this.variable(array)), self.out.build(op::CompositeConstruct, values, array));
            self.store(table, content, &[]);
            let last = self.index(values.len() as i64 - 1);
            let index = self.apply(op::GLUMin, &[index, last]);
            let pointer = self.access(table, &[index]);
            return Ok(self.load(pointer, &[]));
        }
        Ok(values.iter().enumerate().skip(1).fold(values[0], |so_far, (place, &value)| {
            let place = self.index(place as i64);
            let is_here = self.test(op::IEqual, &[index, place]);
            self.select(is_here, value, so_far)
        }))
    }
}
