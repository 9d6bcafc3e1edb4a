//! Building ops of the llvm dialect, and the short sequences of them that many patterns need.

use spirula_analysis::constants::lanes;
use spirula_ir::llvm::names::{ELEM_TYPE, GLOBAL_NAME, NONTEMPORAL, ORDERING, POSITION, PREDICATE};
use spirula_ir::llvm::names::{OP_BUNDLE_SIZES, RAW_CONSTANT_INDICES, VOLATILE};
use spirula_ir::llvm::{self, FloatPredicate, Form, Index, IntPredicate, Ordering};
use spirula_ir::{Attr, Context, NamedAttr, NewOp, Op, OpKind, Type, Value, names};
use spirula_rewrite::conversion::Rewriter;

/// What a comparison asks of integers or of floats.
#[derive(Clone, Copy)]
pub struct Comparison(OpKind, Attr);

impl From<IntPredicate> for Comparison {
    fn from(predicate: IntPredicate) -> Self {
        Self(llvm::ICmp, predicate.attr())
    }
}

impl From<FloatPredicate> for Comparison {
    fn from(predicate: FloatPredicate) -> Self {
        Self(llvm::FCmp, predicate.attr())
    }
}

/// How a load or a store touches memory.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub is_volatile: bool,
    pub is_atomic: bool,
    pub is_nontemporal: bool,
    /// Without one, LLVM assumes that of the type.
    pub alignment: Option<u32>,
}

impl Access {
    fn attrs(self) -> Vec<NamedAttr> {
        let alignment = self.alignment.map(|bytes| Attr::i64(if bytes.is_power_of_two() { bytes } else { 1 }));
        let all = [
            (names::ALIGNMENT, alignment),
            (VOLATILE, self.is_volatile.then_some(Attr::UNIT)),
            (NONTEMPORAL, self.is_nontemporal.then_some(Attr::UNIT)),
            (ORDERING, self.is_atomic.then_some(Ordering::Sequential.attr())),
        ];
        all.into_iter().filter_map(|(name, value)| Some(NamedAttr::new(name, value?))).collect()
    }
}

impl<'a, C> Build<'a> for Rewriter<'a, C> {
    fn context(&self) -> &'a Context {
        self.context
    }

    fn ty(&self, value: Value) -> Type {
        self.type_of(value)
    }

    fn effect(&mut self, new: NewOp<'_>) -> Op {
        self.create(new)
    }

    fn value(&mut self, kind: OpKind, operands: &[Value], attrs: &[NamedAttr], ty: Type) -> Value {
        self.build_with(kind, operands, attrs, ty)
    }
}

pub trait Build<'a> {
    fn context(&self) -> &'a Context;
    fn ty(&self, value: Value) -> Type;
    fn effect(&mut self, new: NewOp<'_>) -> Op;
    fn value(&mut self, kind: OpKind, operands: &[Value], attrs: &[NamedAttr], ty: Type) -> Value;

    fn form(&self, ty: Type) -> Form<'a> {
        Form::of(self.context(), ty)
    }

    fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.form(ty), Form::Pointer(_))
    }

    fn is_vector(&self, ty: Type) -> bool {
        matches!(self.form(ty), Form::Vector(..))
    }

    /// The type of an element. A scalar is its own.
    fn element_type(&self, ty: Type, index: u64) -> Type {
        self.form(ty).element(index).unwrap_or(ty)
    }

    /// The type with the shape of `like` and this scalar.
    fn shaped(&self, like: Type, scalar: Type) -> Type {
        self.context().with_scalar(like, scalar)
    }

    fn width(&self, ty: Type) -> u32 {
        self.context().bit_width(self.context().scalar_of(ty)).unwrap_or(64)
    }

    /// How many components a vector has; 1 for a scalar.
    fn lanes(&self, ty: Type) -> u32 {
        self.context().element_count(ty).unwrap_or(1) as u32
    }

    fn constant(&mut self, value: Attr, ty: Type) -> Value {
        self.value(llvm::Constant, &[], &[NamedAttr::new(names::VALUE, value)], ty)
    }

    fn address_of(&mut self, symbol: Attr, ty: Type) -> Value {
        self.value(llvm::AddressOf, &[], &[NamedAttr::new(GLOBAL_NAME, symbol)], ty)
    }

    /// An undefined, a poison or a zero value, as `kind` says.
    fn filler(&mut self, kind: OpKind, ty: Type) -> Value {
        self.value(kind, &[], &[], ty)
    }

    /// A scalar, or a vector of equal components, from its bits.
    fn int(&mut self, ty: Type, bits: u64) -> Value {
        let context = self.context();
        self.constant(
            if self.is_vector(ty) { context.dense_from_bits(ty, [bits]) } else { context.scalar(ty, bits) },
            ty,
        )
    }

    fn float(&mut self, ty: Type, value: f64) -> Value {
        let bits = lanes::from_float(self.context(), ty, value).unwrap_or(0);
        self.int(ty, bits)
    }

    /// An op whose result has the type of its first operand.
    fn apply(&mut self, kind: OpKind, operands: &[Value]) -> Value {
        self.value(kind, operands, &[], self.ty(operands[0]))
    }

    fn binary(&mut self, kind: OpKind, x: Value, y: Value) -> Value {
        self.apply(kind, &[x, y])
    }

    /// With a constant on the right.
    fn with_int(&mut self, kind: OpKind, x: Value, bits: u64) -> Value {
        let y = self.int(self.ty(x), bits);
        self.binary(kind, x, y)
    }

    fn with_float(&mut self, kind: OpKind, x: Value, value: f64) -> Value {
        let y = self.float(self.ty(x), value);
        self.binary(kind, x, y)
    }

    fn negate(&mut self, x: Value) -> Value {
        self.apply(llvm::FNeg, &[x])
    }

    fn compare(&mut self, comparison: impl Into<Comparison>, x: Value, y: Value) -> Value {
        let Comparison(kind, predicate) = comparison.into();
        self.value(kind, &[x, y], &[NamedAttr::new(PREDICATE, predicate)], self.shaped(self.ty(x), Type::I1))
    }

    /// Compares with the zero of any type.
    fn compare_zero(&mut self, comparison: impl Into<Comparison>, x: Value) -> Value {
        let zero = self.int(self.ty(x), 0);
        self.compare(comparison, x, zero)
    }

    fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        self.value(llvm::Select, &[condition, x, y], &[], self.ty(x))
    }

    fn convert(&mut self, kind: OpKind, x: Value, ty: Type) -> Value {
        self.value(kind, &[x], &[], ty)
    }

    /// Gives an integer or a float another width. `extension` is how it grows.
    fn resize(&mut self, extension: OpKind, x: Value, ty: Type) -> Value {
        match self.width(self.ty(x)).cmp(&self.width(ty)) {
            std::cmp::Ordering::Less => self.convert(extension, x, ty),
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater if extension == llvm::FPExt => self.convert(llvm::FPTrunc, x, ty),
            std::cmp::Ordering::Greater => self.convert(llvm::Trunc, x, ty),
        }
    }

    fn extract_at(&mut self, vector: Value, index: Value) -> Value {
        self.value(llvm::ExtractElement, &[vector, index], &[], self.context().scalar_of(self.ty(vector)))
    }

    fn insert_at(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.apply(llvm::InsertElement, &[vector, element, index])
    }

    /// The part of an array or a struct at a path.
    fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Value {
        let ty = path.iter().fold(self.ty(aggregate), |ty, &index| self.element_type(ty, index.into()));
        self.value(llvm::ExtractValue, &[aggregate], &[position(self.context(), path)], ty)
    }

    fn insert_value(&mut self, aggregate: Value, part: Value, path: &[u32]) -> Value {
        self.value(llvm::InsertValue, &[aggregate, part], &[position(self.context(), path)], self.ty(aggregate))
    }

    /// An element of a vector, an array or a struct; a scalar is its own.
    fn element(&mut self, composite: Value, index: u32) -> Value {
        match self.form(self.ty(composite)) {
            Form::Vector(..) => {
                let index = self.int(Type::I32, index.into());
                self.extract_at(composite, index)
            }
            form if form.is_aggregate() => self.extract_value(composite, &[index]),
            _ => composite,
        }
    }

    fn with_element(&mut self, composite: Value, index: u32, element: Value) -> Value {
        if !self.is_vector(self.ty(composite)) {
            return self.insert_value(composite, element, &[index]);
        }
        let index = self.int(Type::I32, index.into());
        self.insert_at(composite, element, index)
    }

    fn elements(&mut self, composite: Value) -> Vec<Value> {
        let form = self.form(self.ty(composite));
        let count = if form.is_aggregate() { form.count() } else { form.count().max(1) };
        (0..count as u32).map(|index| self.element(composite, index)).collect()
    }

    fn compose(&mut self, ty: Type, elements: &[Value]) -> Value {
        let start = self.filler(llvm::Poison, ty);
        elements.iter().zip(0..).fold(start, |whole, (&element, index)| self.with_element(whole, index, element))
    }

    /// A scalar in each component of the shape of `like`.
    fn broadcast(&mut self, scalar: Value, like: Type) -> Value {
        match self.shaped(like, self.ty(scalar)) {
            ty if ty == self.ty(scalar) => scalar,
            ty => self.compose(ty, &vec![scalar; self.lanes(ty) as usize]),
        }
    }

    /// Combines a vector's components, first to last.
    fn reduce(&mut self, kind: OpKind, vector: Value) -> Value {
        self.elements(vector).into_iter().reduce(|total, next| self.binary(kind, total, next)).unwrap_or(vector)
    }

    fn dot(&mut self, x: Value, y: Value) -> Value {
        let products = self.binary(llvm::FMul, x, y);
        self.reduce(llvm::FAdd, products)
    }

    /// A vector times a scalar.
    fn scale(&mut self, vector: Value, scalar: Value) -> Value {
        let factors = self.broadcast(scalar, self.ty(vector));
        self.binary(llvm::FMul, vector, factors)
    }

    /// The address that the indices lead to, in an array of `ty` at `base`.
    fn address(&mut self, base: Value, ty: Type, indices: &[Index]) -> Value {
        let mut operands = vec![base];
        let raw = indices.iter().map(|&index| match index {
            Index::Constant(number) => i64::from(number),
            Index::Value(value) => {
                operands.push(value);
                llvm::DYNAMIC_INDEX.into()
            }
        });
        let raw = NamedAttr::new(RAW_CONSTANT_INDICES, self.context().integer_array(Type::I32, raw));
        self.value(llvm::GetElementPtr, &operands, &[raw, NamedAttr::new(ELEM_TYPE, Attr::of_type(ty))], self.ty(base))
    }

    fn load(&mut self, pointer: Value, ty: Type, access: Access) -> Value {
        self.value(llvm::Load, &[pointer], &access.attrs(), ty)
    }

    fn store(&mut self, value: Value, pointer: Value, access: Access) {
        self.effect(NewOp::new(llvm::Store).operands(&[value, pointer]).attrs(&access.attrs()));
    }

    fn call(&mut self, callee: Attr, arguments: &[Value], ty: Option<Type>, attrs: &[NamedAttr]) -> Op {
        let own = [
            NamedAttr::new(names::CALLEE, callee),
            NamedAttr::new(OP_BUNDLE_SIZES, self.context().integer_array(Type::I32, [])),
            self.context().segment_sizes([arguments.len(), 0]),
        ];
        self.effect(NewOp::new(llvm::Call).operands(arguments).results(ty.as_slice()).attrs(&[&own, attrs].concat()))
    }
}

fn position(context: &Context, path: &[u32]) -> NamedAttr {
    NamedAttr::new(POSITION, context.integer_array(Type::I64, path.iter().map(|&index| index.into())))
}
