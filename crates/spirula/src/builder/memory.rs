//! Buffers, shared memory, push constants and variables.

use super::draft::enumerant;
use super::{Kernel, Number, Operand, Scalar, Value};
use spirula_ir::grammar::{EnumKind, memory_semantics, opcode, scope, storage_class};
use spirula_ir::{Attr, NamedAttr, NewOp, OpKind, Type, TypeKind, names, op};
use std::marker::PhantomData;

/// A storage buffer, or an array that a workgroup shares.
#[derive(Clone, Copy, Debug)]
pub struct Array<'k, T> {
    kernel: &'k Kernel,
    variable: Attr,
    pointer: Type,
    /// `None` for a buffer.
    length: Option<u32>,
    element: PhantomData<T>,
}

/// Where one `T` is stored: a variable, or an element of an [`Array`].
#[derive(Clone, Copy, Debug)]
pub struct Place<'k, T> {
    kernel: &'k Kernel,
    pointer: spirula_ir::Value,
    content: PhantomData<T>,
}

impl Kernel {
    /// Declares a storage buffer that is a tightly packed array of any length.
    #[track_caller]
    pub fn buffer<T: Number>(&self, name: &str, set: u32, binding: u32) -> Array<'_, T> {
        let mut draft = self.draft();
        let element = draft.type_of::<T>();
        let array = draft.context.intern_type(TypeKind::RuntimeArray { element, stride: T::WIDTH / 8, extra: None });
        let pointer = draft.context.pointer_type(draft.block_type([array]), storage_class::StorageBuffer);
        let attrs = [(names::BINDING, binding), (names::DESCRIPTOR_SET, set)]
            .map(|(name, number)| NamedAttr::new(name, Attr::i32(number)));
        let variable = draft.declare_variable(name, pointer, &attrs);
        Array { kernel: self, variable, pointer, length: None, element: PhantomData }
    }

    /// Declares an array that the invocations of a workgroup share. It starts with undefined contents.
    #[track_caller]
    pub fn shared<T: Number>(&self, name: &str, length: u32) -> Array<'_, T> {
        let mut draft = self.draft();
        if length == 0 {
            draft.fail("a shared array has at least one element");
        }
        let element = draft.type_of::<T>();
        let array = draft.context.array_type(element, length, 0);
        let pointer = draft.context.pointer_type(array, storage_class::Workgroup);
        let variable = draft.declare_variable(name, pointer, &[]);
        Array { kernel: self, variable, pointer, length: Some(length), element: PhantomData }
    }

    /// Declares the next push constant, and gives its value. The first is at offset 0, and each is aligned to its size.
    #[track_caller]
    pub fn push_constant<T: Number>(&self, name: &str) -> Value<'_, T> {
        let ty = self.draft().type_of::<T>();
        let (block, index) = self.draft().add_push_constant(name, ty);
        self.element(&[block, self.take(index)], storage_class::PushConstant).load()
    }

    /// Declares a variable of each invocation, and stores its first value. Variables carry values out of branches
    /// and around loops.
    #[track_caller]
    pub fn variable<T: Scalar>(&self, initial: impl Operand<T>) -> Place<'_, T> {
        let pointer = {
            let draft = &mut *self.draft();
            let content = draft.type_of::<T>();
            let ty = draft.context.pointer_type(content, storage_class::Function);
            let storage = enumerant(names::STORAGE_CLASS, EnumKind::StorageClass, storage_class::Function);
            let variable = draft.function.create(NewOp::new(op::Variable).attrs(&[storage]).results(&[ty]));
            draft.function.prepend(draft.entry, variable);
            draft.function.result(variable).expect("it was given a result")
        };
        let place = Place { kernel: self, pointer, content: PhantomData };
        place.store(initial);
        place
    }

    /// Waits for the whole workgroup, and makes its writes to shared arrays visible. All of its invocations must get here.
    #[track_caller]
    pub fn barrier(&self) {
        let semantics = memory_semantics::AcquireRelease | memory_semantics::WorkgroupMemory;
        self.draft().append(NewOp::new(op::ControlBarrier).attrs(&[
            enumerant(names::EXECUTION_SCOPE, EnumKind::Scope, scope::Workgroup),
            enumerant(names::MEMORY_SCOPE, EnumKind::Scope, scope::Workgroup),
            enumerant(names::MEMORY_SEMANTICS, EnumKind::MemorySemantics, semantics),
        ]));
    }

    /// `path` is a pointer, then the indices that lead from it to a `T`.
    #[track_caller]
    fn element<T: Scalar>(&self, path: &[spirula_ir::Value], storage: u32) -> Place<'_, T> {
        let mut draft = self.draft();
        let content = draft.type_of::<T>();
        let ty = draft.context.pointer_type(content, storage);
        Place {
            kernel: self,
            pointer: draft.compute(NewOp::new(op::AccessChain).operands(path), ty),
            content: PhantomData,
        }
    }
}

impl<'k, T: Number> Array<'k, T> {
    /// An element. Nothing checks that the index is in bounds.
    #[track_caller]
    pub fn at(self, index: impl Operand<u32>) -> Place<'k, T> {
        let (kernel, index) = (self.kernel, self.kernel.take(index));
        match self.length {
            Some(_) => kernel.element(&[self.address(), index], storage_class::Workgroup),
            None => kernel.element(&[self.address(), kernel.take(0_u32), index], storage_class::StorageBuffer),
        }
    }

    /// How many elements it has. For a buffer, that depends on what is bound.
    #[track_caller]
    pub fn length(self) -> Value<'k, u32> {
        if let Some(length) = self.length {
            return self.kernel.constant(length);
        }
        let member = NamedAttr::new(const { names::name("array_member") }, Attr::i32(0));
        let kind = OpKind::of_opcode(opcode::ArrayLength);
        self.kernel.compute(NewOp::new(kind).operands(&[self.address()]).attrs(&[member]))
    }

    #[track_caller]
    fn address(self) -> spirula_ir::Value {
        self.kernel.draft().address_of(self.variable, self.pointer)
    }
}

impl<'k, T: Scalar> Place<'k, T> {
    /// Reads it.
    #[track_caller]
    pub fn load(self) -> Value<'k, T> {
        self.kernel.compute(NewOp::new(op::Load).operands(&[self.pointer]))
    }

    /// Writes it.
    #[track_caller]
    pub fn store(self, value: impl Operand<T>) {
        let operands = [self.pointer, self.kernel.take(value)];
        self.kernel.draft().append(NewOp::new(op::Store).operands(&operands));
    }
}
