//! Typed values, and what can be computed from them.

use super::Kernel;
use spirula_ir::{NewOp, OpKind, Type, op};
use std::marker::PhantomData;
use std::ops;

mod sealed {
    pub trait Scalar: Copy {
        const TYPE: spirula_ir::Type;
        /// Its place in a list of ops for `u32`, `i32`, `f32` and `bool`.
        const COLUMN: usize;
        fn bits(self) -> u32;
    }

    pub trait Operand<T> {
        /// `None` if it belongs to another kernel.
        fn in_kernel(self, kernel: &super::Kernel) -> Option<spirula_ir::Value>;
    }
}

/// The types that a [`Value`] can have: `u32`, `i32`, `f32` and `bool`. It is sealed.
pub trait Scalar: sealed::Scalar {}
/// `u32`, `i32` and `f32`.
pub trait Number: Scalar {}
/// `u32` and `i32`.
pub trait Integer: Number {}
/// A [`Value<T>`], or a plain `T`, which becomes a constant. It is sealed.
pub trait Operand<T>: sealed::Operand<T> {}

macro_rules! scalars {
    ($($rust:ty: $ty:ident, $column:literal, $bits:expr, [$($class:ident),*];)*) => {$(
        impl sealed::Scalar for $rust {
            const TYPE: Type = Type::$ty;
            const COLUMN: usize = $column;
            fn bits(self) -> u32 {
                $bits(self)
            }
        }
        $(impl $class for $rust {})*
    )*};
}

scalars! {
    u32: I32, 0, u32::from, [Scalar, Number, Integer];
    i32: SI32, 1, i32::cast_unsigned, [Scalar, Number, Integer];
    f32: F32, 2, f32::to_bits, [Scalar, Number];
    bool: I1, 3, u32::from, [Scalar];
}

/// A number or a truth value that each invocation computes.
///
/// Rust's operators append ops to the kernel. Integers wrap around. Dividing an integer by zero and shifting by 32
/// or more are undefined, and so, in Vulkan, is `%` with a negative integer. `&` and `|` of truth values evaluate both sides.
#[derive(Clone, Copy, Debug)]
pub struct Value<'k, T> {
    kernel: &'k Kernel,
    id: spirula_ir::Value,
    ty: PhantomData<T>,
}

impl<T: Scalar> Operand<T> for T {}
impl<T: Scalar> sealed::Operand<T> for T {
    fn in_kernel(self, kernel: &Kernel) -> Option<spirula_ir::Value> {
        Some(kernel.constant(self).id)
    }
}

impl<T: Scalar> Operand<T> for Value<'_, T> {}
impl<T: Scalar> sealed::Operand<T> for Value<'_, T> {
    fn in_kernel(self, kernel: &Kernel) -> Option<spirula_ir::Value> {
        std::ptr::eq(self.kernel, kernel).then_some(self.id)
    }
}

impl<'k, T: Scalar> Value<'k, T> {
    pub(super) fn new(kernel: &'k Kernel, id: spirula_ir::Value) -> Self {
        Self { kernel, id, ty: PhantomData }
    }

    fn unary<R: Scalar>(self, kind: OpKind) -> Value<'k, R> {
        self.kernel.compute(NewOp::new(kind).operands(&[self.id]))
    }

    fn binary<R: Scalar>(self, kind: OpKind, other: impl Operand<T>) -> Value<'k, R> {
        self.kernel.compute(NewOp::new(kind).operands(&[self.id, self.kernel.take(other)]))
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident -> $result:ty = [$($kind:ident),*];)*) => {$(
        $(#[$doc])*
        pub fn $name(self, other: impl Operand<T>) -> Value<'k, $result> {
            self.binary([$(op::$kind),*][T::COLUMN], other)
        }
    )*};
}

impl<'k, T: Number> Value<'k, T> {
    methods! {
        /// `==`
        eq -> bool = [IEqual, IEqual, FOrdEqual];
        /// `!=`. As in Rust, it is the one comparison that holds for a NaN.
        ne -> bool = [INotEqual, INotEqual, FUnordNotEqual];
        /// `<`
        lt -> bool = [ULessThan, SLessThan, FOrdLessThan];
        /// `<=`
        le -> bool = [ULessThanEqual, SLessThanEqual, FOrdLessThanEqual];
        /// `>`
        gt -> bool = [UGreaterThan, SGreaterThan, FOrdGreaterThan];
        /// `>=`
        ge -> bool = [UGreaterThanEqual, SGreaterThanEqual, FOrdGreaterThanEqual];
        /// The smaller of the two; either, if one is a NaN.
        min -> T = [GLUMin, GLSMin, GLFMin];
        /// The larger of the two; either, if one is a NaN.
        max -> T = [GLUMax, GLSMax, GLFMax];
    }

    /// Converts it as `as` does, but the result is undefined for a float that the integer type cannot hold.
    pub fn cast<R: Number>(self) -> Value<'k, R> {
        match (T::TYPE, R::TYPE) {
            (from, to) if from == to => Value::new(self.kernel, self.id),
            (Type::F32, _) => self.unary([op::ConvertFToU, op::ConvertFToS][R::COLUMN]),
            (_, Type::F32) => self.unary([op::ConvertUToF, op::ConvertSToF][T::COLUMN]),
            _ => self.unary(op::Bitcast),
        }
    }
}

impl Value<'_, f32> {
    /// The absolute value.
    pub fn abs(self) -> Self {
        self.unary(op::GLFAbs)
    }

    /// The square root.
    pub fn sqrt(self) -> Self {
        self.unary(op::GLSqrt)
    }

    /// e to this power.
    pub fn exp(self) -> Self {
        self.unary(op::GLExp)
    }

    /// The natural logarithm.
    pub fn ln(self) -> Self {
        self.unary(op::GLLog)
    }
}

impl<'k> Value<'k, bool> {
    /// `then` if this is true, and else `otherwise`.
    pub fn select<T: Scalar>(self, then: impl Operand<T>, otherwise: impl Operand<T>) -> Value<'k, T> {
        let operands = [self.id, self.kernel.take(then), self.kernel.take(otherwise)];
        self.kernel.compute(NewOp::new(op::Select).operands(&operands))
    }
}

macro_rules! binary_operators {
    ($($operator:ident $name:ident for $class:ident = $kind:expr;)*) => {$(
        impl<T: $class, R: Operand<T>> ops::$operator<R> for Value<'_, T> {
            type Output = Self;
            fn $name(self, other: R) -> Self {
                self.binary($kind, other)
            }
        }
    )*};
}

binary_operators! {
    Add add for Number = [op::IAdd, op::IAdd, op::FAdd][T::COLUMN];
    Sub sub for Number = [op::ISub, op::ISub, op::FSub][T::COLUMN];
    Mul mul for Number = [op::IMul, op::IMul, op::FMul][T::COLUMN];
    Div div for Number = [op::UDiv, op::SDiv, op::FDiv][T::COLUMN];
    Rem rem for Number = [op::UMod, op::SRem, op::FRem][T::COLUMN];
    Shl shl for Integer = op::ShiftLeftLogical;
    Shr shr for Integer = [op::ShiftRightLogical, op::ShiftRightArithmetic][T::COLUMN];
}

macro_rules! operators_of {
    ($($ty:ty: $($operator:ident $name:ident $kind:ident),*; $($unary:ident $unary_name:ident $unary_kind:ident),*;)*) => {$(
        $(impl<R: Operand<$ty>> ops::$operator<R> for Value<'_, $ty> {
            type Output = Self;
            fn $name(self, other: R) -> Self {
                self.binary(op::$kind, other)
            }
        })*
        $(impl ops::$unary for Value<'_, $ty> {
            type Output = Self;
            fn $unary_name(self) -> Self {
                self.unary(op::$unary_kind)
            }
        })*
    )*};
}

operators_of! {
    u32: BitAnd bitand BitwiseAnd, BitOr bitor BitwiseOr, BitXor bitxor BitwiseXor; Not not Not;
    i32: BitAnd bitand BitwiseAnd, BitOr bitor BitwiseOr, BitXor bitxor BitwiseXor; Not not Not, Neg neg SNegate;
    bool: BitAnd bitand LogicalAnd, BitOr bitor LogicalOr, BitXor bitxor LogicalNotEqual; Not not LogicalNot;
    f32: ; Neg neg FNegate;
}
