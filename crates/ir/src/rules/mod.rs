//! What can be told about an op from the op itself, and from the ops that define its operands.
//!
//! The reader uses [`check`] to choose between MLIR's op and the grammar op. The verifier adds what needs
//! parents or symbols.

mod arithmetic;
mod composite;
mod constant;
mod control_flow;
mod grammar;
mod group;
mod image;
mod memory;
mod shape;
mod structure;

pub use constant::check_constant;

use crate::{Attr, Body, Context, Op, Str, Traits, Type, TypeClass, TypeKind, Value, op};
use spirula_grammar::{Class, EnumKind};
use std::borrow::Cow;

/// A rule that an op breaks.
#[derive(Clone, Debug)]
pub struct Violation {
    /// The operand, result or attribute that the message is about, if any.
    subject: &'static str,
    /// Each `{}` stands for the next of the types.
    message: Cow<'static, str>,
    types: [Option<Type>; 2],
}

impl Violation {
    /// The types that the message mentions.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.types.into_iter().flatten()
    }

    /// The message, with each type as `describe` spells it.
    pub fn describe(&self, describe: impl Fn(Type) -> String) -> String {
        let mut text = if self.subject.is_empty() { String::new() } else { format!("'{}' ", self.subject) };
        let mut parts = self.message.splitn(self.types().count() + 1, "{}");
        text.push_str(parts.next().unwrap_or_default());
        for (ty, part) in self.types().zip(parts) {
            text.push_str(&describe(ty));
            text.push_str(part);
        }
        text
    }
}

impl std::fmt::Display for Violation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.describe(|_| "this type".into()))
    }
}

type Checked<T = ()> = Result<T, Violation>;

#[cold]
fn broken(subject: &'static str, message: impl Into<Cow<'static, str>>, types: &[Type]) -> Violation {
    Violation { subject, message: message.into(), types: [types.first().copied(), types.get(1).copied()] }
}

#[inline]
fn require(holds: bool, message: &'static str, types: &[Type]) -> Checked {
    if holds { Ok(()) } else { Err(broken("", message, types)) }
}

#[inline]
fn require_type(subject: &'static str, found: Type, wanted: Type) -> Checked {
    if found == wanted { Ok(()) } else { Err(broken(subject, "must be {}, not {}", &[wanted, found])) }
}

/// The op under test. Once its shape is checked, its required operands and attributes are known to be there.
struct Subject<'a> {
    context: &'a Context,
    body: &'a Body,
    op: Op,
    operands: &'a [Value],
    /// The first result's type, or `none`.
    result: Type,
}

impl Subject<'_> {
    #[inline]
    fn operand(&self, index: usize) -> Type {
        self.body.type_of(self.operands[index])
    }

    #[inline]
    fn attr(&self, name: Str) -> Option<Attr> {
        self.body.attr(self.op, name)
    }

    #[inline]
    fn enumerant(&self, name: Str, kind: EnumKind) -> Option<u32> {
        self.attr(name)?.as_enum(kind)
    }

    #[inline]
    fn items(&self, name: Str) -> &[Attr] {
        self.attr(name).and_then(|list| self.context.items(list)).unwrap_or_default()
    }

    #[inline]
    fn has_any(&self, ty: Type, features: TypeClass) -> bool {
        self.context.class_of(ty).intersects(features)
    }

    /// The length of a vector; 1 for any other type.
    #[inline]
    fn components(&self, ty: Type) -> u32 {
        match self.context[ty] {
            TypeKind::Vector { count, .. } => count,
            _ => 1,
        }
    }

    /// The width of a type's scalar.
    fn width(&self, ty: Type) -> u32 {
        self.context.bit_width(self.context.scalar_of(ty)).unwrap_or(0)
    }

    /// The value of an integer `spirv.Constant`.
    #[inline]
    fn integer(&self, value: Value) -> Option<i64> {
        let definition = self.body.defining_op(value).filter(|&found| self.body.kind(found) == op::Constant)?;
        self.context.int_value(self.body.attr(definition, crate::names::VALUE)?)
    }

    /// Whether a constant instruction gives the value. It may be a specialization constant.
    fn is_constant(&self, value: Value) -> bool {
        self.body.defining_op(value).is_some_and(|found| {
            let kinds = [op::Constant, op::ReferenceOf, op::SpecConstantOperation, op::EXTConstantCompositeReplicate];
            kinds.contains(&self.body.kind(found))
        })
    }
}

/// Checks one op, which need not be in a block. Success allocates nothing, except on a nested constant.
pub fn check(context: &Context, body: &Body, op: Op) -> Result<(), Violation> {
    let (kind, result) = (body.kind(op), body.result_type(op).unwrap_or(Type::NONE));
    let subject = &Subject { context, body, op, operands: body.own_operands(op), result };
    let def = kind.def();
    shape::check(subject, def)?;
    if def.traits.contains(Traits::GRAMMAR) {
        return grammar::check(subject, kind);
    }
    match (kind, def.instruction.map(|instruction| instruction.class)) {
        (op::Constant | op::EXTConstantCompositeReplicate | op::GlobalConstant | op::ArithConstant, _) => {
            constant::check(subject, kind)
        }
        (op::BranchConditional | op::Switch | op::Decorate, _) => control_flow::check(subject, kind),
        (op::KHRCooperativeMatrixLength | op::KHRCooperativeMatrixMulAdd, _) => composite::check(subject, kind),
        (op::INTELSubgroupBlockRead | op::INTELSubgroupBlockWrite | op::EXTEmitMeshTasks, _) => {
            memory::check(subject, kind)
        }
        _ if def.traits.intersects(Traits::SYMBOL | Traits::IN_MODULE) => structure::check(subject, kind),
        (_, Some(Class::Memory | Class::Atomic | Class::Barrier)) => memory::check(subject, kind),
        (_, Some(Class::Composite)) => composite::check(subject, kind),
        (_, Some(Class::Image)) => image::check(subject, kind),
        (_, Some(Class::Group | Class::NonUniform)) => group::check(subject, kind),
        _ => arithmetic::check(subject, kind),
    }
}
