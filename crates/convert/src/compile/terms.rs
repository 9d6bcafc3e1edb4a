//! Formulas that read like formulas: arithmetic on a [`Term`] builds the ops that compute it.

use super::lowering::Lowering;
use crate::emit::Emit;
use spirula_ir::{OpKind, StructBody, Type, TypeKind, Value, op};
use std::cell::RefCell;

/// A [`Lowering`] without its lifetimes.
trait Sheet {
    /// The result has the type of the last operand, unless one is given.
    fn op(&self, kind: OpKind, operands: &[Value], ty: Option<Type>) -> Value;
    fn constant(&self, ty: Type, float: Option<f64>, integer: i64) -> Value;
    fn type_of(&self, value: Value) -> Type;
    /// An op on `value` that gives two results in one composite.
    fn pair(&self, kind: OpKind, value: Value) -> [Value; 2];
}

impl Sheet for RefCell<&mut Lowering<'_, '_>> {
    fn op(&self, kind: OpKind, operands: &[Value], ty: Option<Type>) -> Value {
        let ty = ty.unwrap_or_else(|| self.type_of(operands[operands.len() - 1]));
        self.borrow_mut().out.build(kind, operands, ty)
    }

    fn constant(&self, ty: Type, float: Option<f64>, integer: i64) -> Value {
        let mut out = self.borrow_mut();
        if let Some(value) = float { out.float(ty, value) } else { out.int(ty, integer) }
    }

    fn type_of(&self, value: Value) -> Type {
        self.borrow().out.type_of(value)
    }

    fn pair(&self, kind: OpKind, value: Value) -> [Value; 2] {
        let (context, ty) = (self.borrow().context, self.type_of(value));
        let both = match kind {
            op::Bitcast => context.vector_type(Type::I32, 2),
            _ => context.intern_type(TypeKind::Struct(StructBody::plain([ty, Type::I32]))),
        };
        let both = self.op(kind, &[value], Some(both));
        [0, 1].map(|index| self.borrow_mut().extract(both, index))
    }
}

impl Lowering<'_, '_> {
    pub fn calculate<const IN: usize, const OUT: usize>(
        &mut self,
        inputs: [Value; IN],
        formula: impl for<'t> FnOnce([Term<'t>; IN]) -> [Term<'t>; OUT],
    ) -> [Value; OUT] {
        let sheet = RefCell::new(self);
        formula(inputs.map(|value| Term { value, sheet: &sheet })).map(|term| term.value)
    }
}

/// A float, an integer or a boolean.
#[derive(Clone, Copy)]
pub struct Term<'t> {
    value: Value,
    sheet: &'t dyn Sheet,
}

/// A term, or a number that takes the type of the term that it meets.
pub trait Operand<'t> {
    fn beside(self, other: Term<'t>) -> Term<'t>;
}

impl<'t> Operand<'t> for Term<'t> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

impl<'t> Operand<'t> for f64 {
    fn beside(self, other: Term<'t>) -> Term<'t> {
        other.like(self)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $kind:ident,)*) => {$(
        impl<'t, T: Operand<'t>> std::ops::$name<T> for Term<'t> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.with(op::$kind, other.beside(self))
            }
        }
    )*};
}

operators! { Add add FAdd, Sub sub FSub, Mul mul FMul, Div div FDiv, BitAnd bitand LogicalAnd, BitOr bitor LogicalOr, }

impl std::ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply(op::FNegate)
    }
}

impl std::ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.apply(op::LogicalNot)
    }
}

impl<'t> Term<'t> {
    fn term(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub fn ty(self) -> Type {
        self.sheet.type_of(self.value)
    }

    /// A float constant of this term's type.
    pub fn like(self, value: f64) -> Self {
        self.term(self.sheet.constant(self.ty(), Some(value), 0))
    }

    /// An integer constant of this term's type.
    pub fn integer(self, value: i64) -> Self {
        self.term(self.sheet.constant(self.ty(), None, value))
    }

    pub fn apply(self, kind: OpKind) -> Self {
        self.term(self.sheet.op(kind, &[self.value], None))
    }

    pub fn to(self, kind: OpKind, ty: Type) -> Self {
        self.term(self.sheet.op(kind, &[self.value], Some(ty)))
    }

    pub fn with(self, kind: OpKind, other: Self) -> Self {
        self.term(self.sheet.op(kind, &[self.value, other.value], Some(self.ty())))
    }

    pub fn compare(self, kind: OpKind, other: impl Operand<'t>) -> Self {
        self.term(self.sheet.op(kind, &[self.value, other.beside(self).value], Some(Type::I1)))
    }

    pub fn pair(self, kind: OpKind) -> [Self; 2] {
        self.sheet.pair(kind, self.value).map(|value| self.term(value))
    }

    /// `x` if this boolean holds, else `y`.
    pub fn choose(self, x: impl Operand<'t>, y: Self) -> Self {
        self.term(self.sheet.op(op::Select, &[self.value, x.beside(y).value, y.value], None))
    }

    pub fn fused(self, factor: impl Operand<'t>, addend: impl Operand<'t>) -> Self {
        self.term(self.sheet.op(op::GLFma, &[self.value, factor.beside(self).value, addend.beside(self).value], None))
    }

    pub fn abs(self) -> Self {
        self.apply(op::GLFAbs)
    }

    pub fn sqrt(self) -> Self {
        self.apply(op::GLSqrt)
    }

    pub fn is_nan(self) -> Self {
        self.to(op::IsNan, Type::I1)
    }

    pub fn is_infinite(self) -> Self {
        self.to(op::IsInf, Type::I1)
    }

    pub fn is(self, other: impl Operand<'t>) -> Self {
        self.compare(op::FOrdEqual, other)
    }

    pub fn is_below(self, other: impl Operand<'t>) -> Self {
        self.compare(op::FOrdLessThan, other)
    }

    pub fn is_above(self, other: impl Operand<'t>) -> Self {
        self.compare(op::FOrdGreaterThan, other)
    }

    /// Whether the sign bit is set, as it is for -0.
    pub fn has_sign(self) -> Self {
        let high = if self.ty() == Type::F64 { self.pair(op::Bitcast)[1] } else { self.bits() };
        high.compare(op::SLessThan, high.integer(0))
    }

    /// This magnitude with the sign of another term.
    pub fn signed_as(self, other: Self) -> Self {
        other.has_sign().choose(-self, self)
    }

    /// The bits of an `f32`.
    pub fn bits(self) -> Self {
        self.to(op::Bitcast, Type::I32)
    }

    pub fn as_float(self) -> Self {
        self.to(op::Bitcast, Type::F32)
    }

    pub fn plus(self, other: Self) -> Self {
        self.with(op::IAdd, other)
    }

    pub fn masked(self, mask: i64) -> Self {
        self.with(op::BitwiseAnd, self.integer(mask))
    }

    pub fn shifted_right(self, amount: i64) -> Self {
        self.with(op::ShiftRightLogical, self.integer(amount))
    }
}
