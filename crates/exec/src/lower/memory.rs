//! Pointers, loads, stores, atomics and barriers.

use super::builder::{Leaf, Leaves};
use super::state::{Call, Form, Lowering, Operand};
use super::types::Shape;
use crate::Result;
use crate::lanes::math::Math;
use crate::lanes::*;
use smallvec::smallvec;
use spirula_analysis::layout::explicit::{MatrixLayout, Stored};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{memory_semantics as semantics, scope, storage_class};
use spirula_ir::{Attr, Type, TypeKind, names, op};

const ORDERS: u32 =
    semantics::Acquire | semantics::Release | semantics::AcquireRelease | semantics::SequentiallyConsistent;

fn small(bytes: u64) -> u32 {
    bytes.min(OUTSIDE.into()) as u32
}

impl Lowering<'_> {
    /// The object and the offset of an operand that is a pointer into memory.
    pub fn pointer(&self, call: &Call, index: usize) -> Result<[Leaf; 2]> {
        let operand = self.operand(call, index)?;
        match (operand.form, self.shape(operand.ty)?) {
            (Form::BuiltIn, _) => self.refuse(format_args!("'{}' on a pointer to a built-in", call.op.kind.name())),
            (_, Shape::Pointer(_)) => self.exactly(call, index),
            _ => Err(self.malformed(call)),
        }
    }

    /// How a value of a type lies behind a pointer.
    fn behind(pointer: &Operand, ty: Type) -> Stored {
        Stored {
            ty,
            matrices: if let Form::Matrices(layout) = pointer.form { layout } else { MatrixLayout::default() },
        }
    }

    pub fn pointee(&self, call: &Call, index: usize) -> Result<Type> {
        Ok(self.context.pointee(self.operand(call, index)?.ty).ok_or_else(|| self.malformed(call))?.0)
    }

    pub fn address_of(&mut self, pointer: &[Leaf]) -> Result<Leaf> {
        if self.pointer_bytes != 8 {
            return self.refuse("a 32-bit pointer that is stored, or used as an integer,");
        }
        let build = &mut self.build;
        let (object, offset) = (build.convert(pointer[0], I64, false), build.convert(pointer[1], I64, true));
        let start = build.with(op::ShiftLeftLogical, object, ADDRESS_SHIFT);
        Ok(build.binary(op::IAdd, start, offset))
    }

    pub fn pointer_at(&mut self, address: Leaf) -> Result<Leaves> {
        if self.pointer_bytes != 8 {
            return self.refuse("a 32-bit pointer that is loaded, or made from an integer,");
        }
        let address = self.build.convert(address, I64, false);
        Ok([Function::ObjectOf, Function::OffsetOf].map(|part| self.build.call_as(part, &[address], I32))[..].into())
    }

    pub fn load_scalar(&mut self, pointer: &[Leaf], displacement: u32, scalar: Scalar) -> Leaf {
        let access = Access { bytes: self.scalar_bytes(scalar), displacement, is_raw: false };
        let loaded = self.build.emit(Kind::Load(access), pointer, &[if scalar == BOOL { I32 } else { scalar }])[0];
        if scalar == BOOL { self.build.compare_with(op::INotEqual, loaded, 0) } else { loaded }
    }

    pub fn store_scalar(&mut self, pointer: &[Leaf], displacement: u32, value: Leaf) {
        let access = Access { bytes: self.scalar_bytes(value.ty), displacement, is_raw: false };
        self.build.emit(Kind::Store(access), &[pointer[0], pointer[1], value], &[]);
    }

    pub fn load(&mut self, pointer: &[Leaf], stored: Stored) -> Result<Leaves> {
        let mut leaves = Leaves::new();
        for part in self.parts(stored)? {
            let loaded = self.load_scalar(pointer, part.offset, part.scalar.unwrap_or(I64));
            leaves.extend(if part.scalar.is_some() { smallvec![loaded] } else { self.pointer_at(loaded)? });
        }
        Ok(leaves)
    }

    /// The scalars that a value has in memory, each with its offset.
    pub fn stored_leaves(&mut self, stored: Stored, mut leaves: &[Leaf]) -> Result<Vec<(u32, Leaf)>> {
        let mut all = Vec::new();
        for part in self.parts(stored)? {
            let own = leaves.split_off(..2 - part.scalar.iter().len());
            let own = own.ok_or_else(|| self.error("the value does not have the type that it is stored as"))?;
            all.push((part.offset, if part.scalar.is_some() { own[0] } else { self.address_of(own)? }));
        }
        Ok(all)
    }

    pub fn store(&mut self, pointer: &[Leaf], stored: Stored, leaves: &[Leaf]) -> Result<()> {
        self.stored_leaves(stored, leaves)?
            .into_iter()
            .for_each(|(offset, leaf)| self.store_scalar(pointer, offset, leaf));
        Ok(())
    }

    pub fn load_op(&mut self, call: &Call, index: usize, ty: Type) -> Result<Leaves> {
        let pointer = self.operand(call, index)?;
        match (self.shape(pointer.ty)?, self.shape(ty)?) {
            _ if pointer.form == Form::BuiltIn => Ok(pointer.leaves.clone()),
            (Shape::Pointer(storage_class::UniformConstant), Shape::Handle(count)) => {
                Ok(smallvec![self.pointer(call, index)?[0]; count as usize])
            }
            (Shape::Pointer(storage), _) if self.descriptor_in(ty, storage)?.is_some() => {
                self.refuse("a load of a whole array of descriptors")
            }
            _ => self.load(&self.pointer(call, index)?, Self::behind(pointer, ty)),
        }
    }

    /// `base` is the position of the pointer among the operands. With `has_element`, the first index moves it as a whole.
    pub fn access_chain(&mut self, call: &Call, base: usize, has_element: bool) -> Result<Operand> {
        let pointer = self.operand(call, base)?;
        let ty = if base == 0 { self.pointee(call, 0)? } else { self.type_operand(call, 0)? };
        let indices: Leaves =
            (base + 1..call.operands.len()).map(|index| self.scalar(call, index)).collect::<Result<_>>()?;
        let (element, mut indices) =
            indices.split_at_checked(has_element.into()).ok_or_else(|| self.malformed(call))?;
        if pointer.form == Form::BuiltIn && element.iter().all(|&element| self.build.known(element) == Some(0)) {
            let leaves =
                indices.iter().fold(pointer.leaves.clone(), |all, &index| smallvec![self.build.pick(index, &all)]);
            return Ok(Operand { form: Form::BuiltIn, ..Operand::new(call.op.result, leaves) });
        }
        let ([mut object, mut offset], mut stored) = (self.pointer(call, base)?, Self::behind(pointer, ty));
        let Shape::Pointer(storage) = self.shape(pointer.ty)? else { return Err(self.malformed(call)) };
        if let &[element] = element {
            let stride = self.pointer_stride(pointer.ty, stored)?;
            offset = self.build.advance(offset, element, stride);
        }
        if let Some((descriptor, _)) = self.descriptor_in(ty, storage)?
            && let Some(&index) = indices.split_off_first()
        {
            let build = &mut self.build;
            let index = build.narrow_index(index);
            let (is_past, chosen) =
                (build.compare(op::UGreaterThanEqual, index, offset), build.binary(op::IAdd, object, index));
            object = build.select_number(is_past, Object::EMPTY.index() as f64, chosen);
            (offset, stored) = (build.word(0), Stored::new(descriptor));
        }
        // C lets a pointer go past its array.
        let is_physical = self.is_kernel || storage == storage_class::PhysicalStorageBuffer;
        for &index in indices {
            let (inner, index, stride, count) = match (self.shape(stored.ty)?, self.build.known(index)) {
                (Shape::Struct, Some(member)) => {
                    let (inner, start, _) = self.member(stored.ty, member)?;
                    (inner, self.build.word(small(start)), 1, None)
                }
                (Shape::Sequence(element, count), _) => {
                    (Stored { ty: element, ..stored }, index, small(self.stride(stored, element)?), count)
                }
                _ => return Err(self.malformed(call)),
            };
            offset = if self.is_kernel || is_physical && count.is_none() {
                self.build.advance(offset, index, stride)
            } else {
                self.build.index(offset, index, stride, count.map_or(OUTSIDE, small))
            };
            stored = inner;
        }
        let is_plain = stored.matrices == MatrixLayout::default()
            || match self.context[stored.ty] {
                TypeKind::Vector { .. } => !stored.matrices.is_row_major,
                _ => matches!(self.shape(stored.ty)?, Shape::Scalar(_)),
            };
        let form = if is_plain { Form::Plain } else { Form::Matrices(stored.matrices) };
        Ok(Operand { form, ..Operand::new(call.op.result, smallvec![object, offset]) })
    }

    pub fn pointer_stride(&mut self, pointer: Type, pointee: Stored) -> Result<u32> {
        let declared = match self.context[pointer] {
            TypeKind::Pointer { stride, .. } => Some(stride).filter(|&stride| stride != 0),
            TypeKind::Grammar { extra: Some(extra), .. } => {
                let is_stride = |name| self.context.bytes(name) == b"array_stride";
                let entries = self.context.entries(extra).unwrap_or_default();
                entries.iter().find(|entry| is_stride(entry.name)).and_then(|entry| entry.value.as_u32())
            }
            _ => None,
        };
        declared.map_or_else(|| Ok(small(self.extent(pointee)?.bytes)), Ok)
    }

    fn array_length(&mut self, call: &Call, base: usize) -> Result<Leaves> {
        let ty = if base == 0 { self.pointee(call, 0)? } else { self.type_operand(call, 0)? };
        let ([object, offset], (array, start, _)) =
            (self.pointer(call, base)?, self.member(ty, self.number(call, base + 1)?.into())?);
        let Shape::Sequence(element, _) = self.shape(array.ty)? else { return Err(self.malformed(call)) };
        let (stride, to) = (small(self.stride(array, element)?).max(1), self.component(call.op.result)?);
        let build = &mut self.build;
        let (size, start) = (build.emit(Kind::Size, &[object], &[I32])[0], build.with(op::IAdd, offset, small(start)));
        let end = build.call(Function::UMax, &[size, start]);
        let bytes = build.binary(op::ISub, end, start);
        let count = build.with(op::UDiv, bytes, stride);
        Ok(smallvec![build.convert(count, to, false)])
    }

    /// Copies `count` items of `bytes` each, in a loop. Item `first` is the first, and `step` leads to the next.
    pub fn copy_loop(&mut self, ends: [([Leaf; 2], Leaf); 2], bytes: u32, [first, step, count]: [Leaf; 3]) {
        let build = &mut self.build;
        let [first, step, count] = [first, step, count].map(|number| build.convert(number, I64, false));
        let (again, done, item) = (build.program.labels.push(()), build.program.labels.push(()), build.fresh(I64));
        build.emit_into(Kind::Leave { to: again, when: None }, &[first], &[item]);
        build.emit(Kind::Label(again), &[], &[]);
        let is_left = build.compare(op::ULessThan, item, count);
        build.emit(Kind::Leave { to: done, when: Some(false) }, &[is_left], &[]);
        let [to, from] = ends.map(|([object, offset], stride)| {
            let stride = build.convert(stride, I64, false);
            let position = build.binary(op::IMul, item, stride);
            [object, build.advance(offset, position, bytes)]
        });
        let size = 1 << bytes.trailing_zeros().min(2);
        for displacement in (0..bytes).step_by(size as usize) {
            let access = Access { bytes: size, displacement, is_raw: true };
            let loaded = build.emit(Kind::Load(access), &from, &[I32])[0];
            build.emit(Kind::Store(access), &[to[0], to[1], loaded], &[]);
        }
        let next = build.binary(op::IAdd, item, step);
        build.emit_into(Kind::Leave { to: again, when: None }, &[next], &[item]);
        build.emit(Kind::Label(done), &[], &[]);
    }

    fn atomic(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let [object, offset] = self.pointer(call, 0)?;
        let mut ordering = Ordering { scope: self.number(call, 1)?, semantics: self.number(call, 2)? };
        // The relaxed atomics of OpenCL 1.2 hold for the whole device, yet clang gives them this scope.
        if self.is_kernel && ordering.scope == scope::Workgroup && ordering.semantics & ORDERS == 0 {
            ordering.scope = scope::Device;
        }
        let ty = match code {
            AtomicStore => self.leaves(call, 3)?[0].ty,
            AtomicFlagTestAndSet | AtomicFlagClear => I32,
            _ => self.component(call.op.result)?,
        };
        let update = |function| Atomic::Update(self.build.operation(function, ty, ty));
        let atomic = match code {
            AtomicLoad => Atomic::Load,
            AtomicStore | AtomicFlagClear => Atomic::Store,
            AtomicExchange | AtomicFlagTestAndSet => Atomic::Exchange,
            AtomicCompareExchange | AtomicCompareExchangeWeak => Atomic::CompareExchange,
            AtomicIAdd | AtomicIIncrement => update(Function::Core(op::IAdd)),
            AtomicISub | AtomicIDecrement => update(Function::Core(op::ISub)),
            AtomicAnd => update(Function::Core(op::BitwiseAnd)),
            AtomicOr => update(Function::Core(op::BitwiseOr)),
            AtomicXor => update(Function::Core(op::BitwiseXor)),
            AtomicSMin => update(Function::SMin),
            AtomicSMax => update(Function::SMax),
            AtomicUMin => update(Function::UMin),
            AtomicUMax => update(Function::UMax),
            AtomicFAddEXT => update(Function::Core(op::FAdd)),
            AtomicFMinEXT => update(Function::Math(Math::Min)),
            AtomicFMaxEXT => update(Function::Math(Math::Max)),
            _ => return self.refuse_op(call),
        };
        let [value, expected] = match code {
            AtomicLoad | AtomicFlagClear => [self.build.constant(ty, 0); 2],
            AtomicIIncrement | AtomicIDecrement | AtomicFlagTestAndSet => [self.build.constant(ty, 1); 2],
            AtomicCompareExchange | AtomicCompareExchangeWeak => [self.scalar(call, 4)?, self.scalar(call, 5)?],
            _ => [self.scalar(call, 3)?; 2],
        };
        let access = Access { bytes: self.scalar_bytes(ty), displacement: 0, is_raw: false };
        let old = self.build.emit(Kind::Atomic(atomic, access, ordering), &[object, offset, value, expected], &[ty]);
        Ok(match code {
            AtomicStore | AtomicFlagClear => Leaves::new(),
            AtomicFlagTestAndSet => smallvec![self.build.compare_with(op::INotEqual, old[0], 0)],
            _ => old,
        })
    }

    fn local_variable(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let (body, id) = (call.op.body, call.op.id);
        let first = if code == Variable { 1 } else { 2 };
        let ty = self.context.pointee(call.op.result).map_or_else(|| self.type_operand(call, 1), |(ty, _)| Ok(ty))?;
        let pointer = self.variable(storage_class::Function, ty, self.source_name(body, id))?;
        let object = Object::from_index(self.build.program.objects.len() - 1);
        if self.request.checks {
            self.build.emit(Kind::Declare(object), &[], &[]);
        }
        let named: Option<Attr> = body.attr(id, names::INITIAL_VALUE);
        let initial = call.operands.get(first).map(|initial| Ok(initial.leaves.clone()));
        if let Some(initial) = initial.or_else(|| named.map(|value| self.constant(value, ty))) {
            self.store(&pointer, Stored::new(ty), &initial?)?;
        }
        Ok(pointer)
    }

    pub fn memory_op(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        match code {
            Variable | UntypedVariableKHR => return self.local_variable(call, code),
            Load => return self.load_op(call, 0, call.op.result),
            ArrayLength => return self.array_length(call, 0),
            UntypedArrayLengthKHR => return self.array_length(call, 1),
            PtrEqual | PtrNotEqual | PtrDiff => return self.compare_pointers(call, code),
            Store => {
                let value = self.operand(call, 1)?;
                self.store(&self.pointer(call, 0)?, Self::behind(self.operand(call, 0)?, value.ty), &value.leaves)?;
            }
            CopyMemory => {
                let ty = self.pointee(call, 0).or_else(|_| self.pointee(call, 1))?;
                let value = self.load_op(call, 1, self.pointee(call, 1).unwrap_or(ty))?;
                self.store(&self.pointer(call, 0)?, Self::behind(self.operand(call, 0)?, ty), &value)?;
            }
            CopyMemorySized => {
                let (size, zero, one) = (self.scalar(call, 2)?, self.build.word(0), self.build.word(1));
                let bytes = if self.build.known(size).is_some_and(|size| size % 4 == 0) { 4 } else { 1 };
                let count = self.build.with(op::UDiv, size, bytes);
                self.copy_loop(
                    [(self.pointer(call, 0)?, one), (self.pointer(call, 1)?, one)],
                    bytes,
                    [zero, one, count],
                );
            }
            ControlBarrier | MemoryBarrier => {
                let first = usize::from(code == ControlBarrier);
                let ordering = Ordering { scope: self.number(call, first)?, semantics: self.number(call, first + 1)? };
                let execution = (code == ControlBarrier).then(|| self.number(call, 0)).transpose()?;
                self.build.emit(Kind::Barrier(execution, ordering), &[], &[]);
            }
            _ if call.op.kind.name().contains("Atomic") => return self.atomic(call, code),
            _ => return self.refuse_op(call),
        }
        Ok(Leaves::new())
    }

    fn compare_pointers(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let (x, y) = (self.pointer(call, 0)?, self.pointer(call, 1)?);
        if code == PtrDiff {
            let pointee = self.pointee(call, 0).unwrap_or(Type::I8);
            let stride = self.pointer_stride(self.operand(call, 0)?.ty, Stored::new(pointee))?.max(1);
            let (bytes, to) = (self.build.binary(op::ISub, x[1], y[1]), self.component(call.op.result)?);
            let count = self.build.with(op::SDiv, bytes, stride);
            return Ok(smallvec![self.build.convert(count, to, true)]);
        }
        let (test, join) = if code == PtrEqual { (op::IEqual, op::LogicalAnd) } else { (op::INotEqual, op::LogicalOr) };
        let parts = [0, 1].map(|part| self.build.compare(test, x[part], y[part]));
        Ok(smallvec![self.build.fold(join, &parts)])
    }
}
