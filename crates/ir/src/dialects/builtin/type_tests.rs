//! Sets of builtin types that the ops of several dialects take.
//!
//! A type that spirula keeps as text, such as `f80` or a scalable vector, passes the tests of numbers and vectors.

use crate::define::prelude::*;
use crate::{Container, Context, Signedness, TypeKind};

pub fn is_signless(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Int { signedness: Signedness::Signless, .. })
}

pub fn is_float(context: &Context, ty: Type) -> bool {
    match context[ty] {
        TypeKind::Float(_) => true,
        TypeKind::Opaque(text) => matches!(context.bytes(text), [b'f', ..] | b"tf32"),
        _ => false,
    }
}

pub fn is_number(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Int { .. }) || is_float(context, ty)
}

fn is_scalable(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Opaque(text) if context.bytes(text).starts_with(b"vector"))
}

/// Whether a type passes a test, or is a vector or a tensor of what does.
#[inline]
pub fn is_like(context: &Context, ty: Type, is_scalar: impl Fn(Type) -> bool) -> bool {
    match context[ty] {
        TypeKind::Vector { element, .. }
        | TypeKind::Shaped { container: Container::Vector | Container::Tensor, element, .. } => is_scalar(element),
        _ => is_scalar(ty) || is_scalable(context, ty),
    }
}

const fn test(description: &'static str, holds: fn(&Context, Type) -> bool) -> TypeTest {
    TypeTest { description, holds }
}

pub const INTEGER_LIKE: &TypeTest =
    &test("a signless integer or an index, or a vector or a tensor of those", |context, ty| {
        is_like(context, ty, |scalar| scalar == Type::INDEX || is_signless(context, scalar))
    });
pub const FIXED_INTEGER_LIKE: &TypeTest =
    &test("a signless integer, or a vector or a tensor of those", |context, ty| {
        is_like(context, ty, |scalar| is_signless(context, scalar))
    });
pub const FLOAT_LIKE: &TypeTest = &test("a float, or a vector or a tensor of those", |context, ty| {
    is_like(context, ty, |scalar| is_float(context, scalar))
});
pub const BOOL_LIKE: &TypeTest =
    &test("i1, or a vector or a tensor of i1", |context, ty| is_like(context, ty, |scalar| scalar == Type::I1));
pub const SIGNLESS_OR_INDEX: &TypeTest =
    &test("a signless integer or an index", |context, ty| ty == Type::INDEX || is_signless(context, ty));
pub const INTEGER: &TypeTest = &test("an integer", |context, ty| matches!(context[ty], TypeKind::Int { .. }));
pub const NUMBER: &TypeTest = &test("an integer or a float", is_number);
pub const VECTOR: &TypeTest =
    &test("a vector", |context, ty| context.container_of(ty) == Some(Container::Vector) || is_scalable(context, ty));
pub const RANKED_TENSOR: &TypeTest = &test("a tensor whose rank is known", |context, ty| {
    matches!(context[ty], TypeKind::Shaped { container: Container::Tensor, shape: Some(_), .. })
});
pub const TENSOR: &TypeTest = &test("a tensor", |context, ty| context.container_of(ty) == Some(Container::Tensor));
pub const RANKED_MEMREF: &TypeTest = &test("a memref whose rank is known", |context, ty| {
    matches!(context[ty], TypeKind::Shaped { container: Container::MemRef, shape: Some(_), .. })
});
pub const MEMREF: &TypeTest = &test("a memref", |context, ty| context.container_of(ty) == Some(Container::MemRef));

pub const AFFINE_MAP: AttrClass = AttrClass::Test(&AttrTest {
    description: "an affine map",
    holds: |context, attr| context.affine_map(attr).is_some(),
});

/// An operand that passes a test.
pub const fn typed(name: &'static str, test: &'static TypeTest) -> Arg {
    operand(name, ALL).passing(test)
}

/// A result that passes a test.
pub const fn giving(test: &'static TypeTest) -> Arg {
    result(ALL).passing(test)
}

/// An operand with the type of the result.
pub const fn like_result(name: &'static str) -> Arg {
    operand(name, ALL).same_as("result")
}

pub const fn index(name: &'static str) -> Arg {
    operand(name, ALL).fixed(Type::INDEX)
}

pub const fn condition(name: &'static str) -> Arg {
    operand(name, ALL).fixed(Type::I1)
}

/// `array<i64: …>`
pub const fn i64_list(name: &'static str) -> Arg {
    attr(name, AttrClass::DenseArray(Type::I64))
}

pub const INDICES: Arg = index("indices").many();
pub const INDEX_RESULT: Arg = result(ALL).fixed(Type::INDEX);
/// The format of an op that turns one value into another type.
pub const CAST_FORMAT: &str = " $source{} : type($source) to type($result)";
