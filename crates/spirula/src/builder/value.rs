//! Typed values, and what can be computed from them.

use super::Kernel;
use spirula_ir::{NewOp, OpKind, op};
use std::marker::PhantomData;
use std::ops;

const UNSIGNED: usize = 0;
pub(super) const SIGNED: usize = 1;
pub(super) const FLOAT: usize = 2;
const BOOL: usize = 3;

mod sealed {
    pub trait Scalar: Copy {
        #[doc(hidden)]
        const WIDTH: u32;
        /// Its place in a list of ops for unsigned integers, signed ones, floats and `bool`.
        #[doc(hidden)]
        const COLUMN: usize;
        #[doc(hidden)]
        fn bits(self) -> u64;
    }

    pub trait Operand<T> {
        /// `None` if it belongs to another kernel.
        #[doc(hidden)]
        fn in_kernel(self, kernel: &super::Kernel) -> Option<spirula_ir::Value>;
    }
}

/// The types that a [`Value`] can have: a [`Number`] or `bool`. It is sealed.
pub trait Scalar: sealed::Scalar {}
/// An [`Integer`], `f32` or `f64`. Types of 64 bits need the device features `shaderInt64` and `shaderFloat64`.
pub trait Number: Scalar {}
/// `u32`, `i32`, `u64` and `i64`.
pub trait Integer: Number {}
/// A [`Value<T>`], or a plain `T`, which becomes a constant. It is sealed.
pub trait Operand<T>: sealed::Operand<T> {}

macro_rules! scalars {
    ($($rust:ty: $width:literal, $column:ident, $bits:expr, [$($class:ident),*];)*) => {$(
        impl sealed::Scalar for $rust {
            const WIDTH: u32 = $width;
            const COLUMN: usize = $column;
            fn bits(self) -> u64 {
                $bits(self).into()
            }
        }
        $(impl $class for $rust {})*
    )*};
}

scalars! {
    u32: 32, UNSIGNED, u32::from, [Scalar, Number, Integer];
    u64: 64, UNSIGNED, u64::from, [Scalar, Number, Integer];
    i32: 32, SIGNED, i32::cast_unsigned, [Scalar, Number, Integer];
    i64: 64, SIGNED, i64::cast_unsigned, [Scalar, Number, Integer];
    f32: 32, FLOAT, f32::to_bits, [Scalar, Number];
    f64: 64, FLOAT, f64::to_bits, [Scalar, Number];
    bool: 1, BOOL, u32::from, [Scalar];
}

/// A number or a truth value that each invocation computes.
///
/// Rust's operators append ops to the kernel. Integers wrap around. Dividing an integer by zero and shifting by its width
/// or more are undefined, and so, in Vulkan, is `%` with a negative integer. `&` and `|` of truth values evaluate both sides.
#[derive(Clone, Copy, Debug)]
pub struct Value<'k, T> {
    kernel: &'k Kernel,
    id: spirula_ir::Value,
    ty: PhantomData<T>,
}

impl<T: Scalar> Operand<T> for T {}
impl<T: Scalar> sealed::Operand<T> for T {
    #[track_caller]
    fn in_kernel(self, kernel: &Kernel) -> Option<spirula_ir::Value> {
        Some(kernel.constant(self).id)
    }
}

impl<T: Scalar> Operand<T> for Value<'_, T> {}
impl<T: Scalar> sealed::Operand<T> for Value<'_, T> {
    #[track_caller]
    fn in_kernel(self, kernel: &Kernel) -> Option<spirula_ir::Value> {
        std::ptr::eq(self.kernel, kernel).then_some(self.id)
    }
}

impl<'k, T: Scalar> Value<'k, T> {
    pub(super) fn new(kernel: &'k Kernel, id: spirula_ir::Value) -> Self {
        Self { kernel, id, ty: PhantomData }
    }

    #[track_caller]
    fn unary<R: Scalar>(self, kind: OpKind) -> Value<'k, R> {
        self.kernel.compute(NewOp::new(kind).operands(&[self.id]))
    }

    #[track_caller]
    fn binary<R: Scalar>(self, kind: OpKind, other: impl Operand<T>) -> Value<'k, R> {
        self.kernel.compute(NewOp::new(kind).operands(&[self.id, self.kernel.take(other)]))
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident -> $result:ty = [$($kind:ident),*];)*) => {$(
        $(#[$doc])*
        #[track_caller]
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
    #[track_caller]
    pub fn cast<R: Number>(self) -> Value<'k, R> {
        match (T::COLUMN, R::COLUMN, T::WIDTH == R::WIDTH) {
            (from, to, true) if from == to => Value::new(self.kernel, self.id),
            (FLOAT, to, _) => self.unary([op::ConvertFToU, op::ConvertFToS, op::FConvert][to]),
            (from, FLOAT, _) => self.unary([op::ConvertUToF, op::ConvertSToF][from]),
            (_, _, true) => self.unary(op::Bitcast),
            // A shader's `UConvert` gives only unsigned integers.
            (UNSIGNED, SIGNED, _) if R::WIDTH == 64 => self.unary::<u64>(op::UConvert).unary(op::Bitcast),
            (UNSIGNED, UNSIGNED, _) => self.unary(op::UConvert),
            _ => self.unary(op::SConvert),
        }
    }
}

macro_rules! float_methods {
    ($($ty:ty),*) => {$(
        impl Value<'_, $ty> {
            /// The absolute value.
            #[track_caller]
            pub fn abs(self) -> Self {
                self.unary(op::GLFAbs)
            }

            /// The square root.
            #[track_caller]
            pub fn sqrt(self) -> Self {
                self.unary(op::GLSqrt)
            }
        }
    )*};
}

float_methods!(f32, f64);

impl Value<'_, f32> {
    /// e to this power.
    #[track_caller]
    pub fn exp(self) -> Self {
        self.unary(op::GLExp)
    }

    /// The natural logarithm.
    #[track_caller]
    pub fn ln(self) -> Self {
        self.unary(op::GLLog)
    }
}

impl<'k> Value<'k, bool> {
    /// `then` if this is true, and else `otherwise`.
    #[track_caller]
    pub fn select<T: Scalar>(self, then: impl Operand<T>, otherwise: impl Operand<T>) -> Value<'k, T> {
        let operands = [self.id, self.kernel.take(then), self.kernel.take(otherwise)];
        self.kernel.compute(NewOp::new(op::Select).operands(&operands))
    }
}

macro_rules! binary_operators {
    ($($operator:ident $name:ident for $class:ident = $kind:expr;)*) => {$(
        impl<T: $class, R: Operand<T>> ops::$operator<R> for Value<'_, T> {
            type Output = Self;
            #[track_caller]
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
            #[track_caller]
            fn $name(self, other: R) -> Self {
                self.binary(op::$kind, other)
            }
        })*
        $(impl ops::$unary for Value<'_, $ty> {
            type Output = Self;
            #[track_caller]
            fn $unary_name(self) -> Self {
                self.unary(op::$unary_kind)
            }
        })*
    )*};
}

operators_of! {
    u32: BitAnd bitand BitwiseAnd, BitOr bitor BitwiseOr, BitXor bitxor BitwiseXor; Not not Not;
    i32: BitAnd bitand BitwiseAnd, BitOr bitor BitwiseOr, BitXor bitxor BitwiseXor; Not not Not, Neg neg SNegate;
    u64: BitAnd bitand BitwiseAnd, BitOr bitor BitwiseOr, BitXor bitxor BitwiseXor; Not not Not;
    i64: BitAnd bitand BitwiseAnd, BitOr bitor BitwiseOr, BitXor bitxor BitwiseXor; Not not Not, Neg neg SNegate;
    bool: BitAnd bitand LogicalAnd, BitOr bitor LogicalOr, BitXor bitxor LogicalNotEqual; Not not LogicalNot;
    f32: ; Neg neg FNegate;
    f64: ; Neg neg FNegate;
}
