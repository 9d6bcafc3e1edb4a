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

type_tests! {
    Builtin;
    pub INTEGER_LIKE = "a signless integer or an index, or a vector or a tensor of those",
        |context, ty| is_like(context, ty, |scalar| scalar == Type::INDEX || is_signless(context, scalar));
    pub FIXED_INTEGER_LIKE = "a signless integer, or a vector or a tensor of those",
        |context, ty| is_like(context, ty, |scalar| is_signless(context, scalar));
    pub FLOAT_LIKE = "a float, or a vector or a tensor of those",
        |context, ty| is_like(context, ty, |scalar| is_float(context, scalar));
    pub BOOL_LIKE = "i1, or a vector or a tensor of i1",
        |context, ty| is_like(context, ty, |scalar| scalar == Type::I1);
    pub SIGNLESS_OR_INDEX = "a signless integer or an index",
        |context, ty| ty == Type::INDEX || is_signless(context, ty);
    pub INTEGER = "an integer", |context, ty| matches!(context[ty], TypeKind::Int { .. });
    pub NUMBER = "an integer or a float", is_number;
    pub VECTOR = "a vector",
        |context, ty| context.container_of(ty) == Some(Container::Vector) || is_scalable(context, ty);
    pub RANKED_TENSOR = "a tensor whose rank is known",
        |context, ty| matches!(context[ty], TypeKind::Shaped { container: Container::Tensor, shape: Some(_), .. });
    pub TENSOR = "a tensor", |context, ty| context.container_of(ty) == Some(Container::Tensor);
    pub RANKED_MEMREF = "a memref whose rank is known",
        |context, ty| matches!(context[ty], TypeKind::Shaped { container: Container::MemRef, shape: Some(_), .. });
    pub MEMREF = "a memref", |context, ty| context.container_of(ty) == Some(Container::MemRef);
}

pub const AFFINE_MAP: AttrClass = AttrClass::Test(&AttrTest {
    description: "an affine map",
    holds: |context, attr| context.affine_map(attr).is_some(),
});

/// An operand that passes a test.
pub const fn typed(name: &'static str, test: TypeTest) -> Arg {
    operand(name, ALL).passing(test)
}

/// A result that passes a test.
pub const fn giving(test: TypeTest) -> Arg {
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
