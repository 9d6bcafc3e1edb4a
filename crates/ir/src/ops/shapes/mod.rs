//! The shapes of the hand-written ops, a file per family, and the type classes that they share.

mod arithmetic;
mod builtin;
mod composite;
mod control_flow;
mod group;
mod image;
mod memory;
mod structure;

pub use {arithmetic::*, builtin::*, composite::*, control_flow::*, group::*, image::*, memory::*, structure::*};

use super::{Arg, AttrClass, Derivation, Shape, Syntax};
use crate::type_class::class;
use crate::{Type, TypeClass};
use spirula_grammar::EnumKind;

const ALL: TypeClass = TypeClass::all();
const ANY: TypeClass = TypeClass::SPIRV;
const BOOL: TypeClass = class!(SCALAR | BOOL);
const BOOLS: TypeClass = class!(SCALAR_OR_VECTOR | BOOL);
const INT: TypeClass = class!(SCALAR | INT);
const INTS: TypeClass = class!(SCALAR_OR_VECTOR | INT);
const INT32: TypeClass = class!(SCALAR | I32 | SIGNED);
const UNSIGNED: TypeClass = class!(SCALAR | UNSIGNED);
const FLOAT: TypeClass = class!(SCALAR | FLOAT);
const FLOATS: TypeClass = class!(SCALAR_OR_VECTOR | FLOAT);
const NUMBER: TypeClass = class!(SCALAR | INT | FLOAT);
const NUMBERS: TypeClass = class!(SCALAR_OR_VECTOR | INT | FLOAT);
const SCALARS: TypeClass = class!(SCALAR_OR_VECTOR | ANY_ELEMENT);
const COOPERATIVE: TypeClass = class!(COOPERATIVE | ANY_ELEMENT);
const POINTER: TypeClass = TypeClass::POINTER;

const fn operand(name: &'static str, class: TypeClass) -> Arg {
    Arg::operand(name, class)
}

const fn result(class: TypeClass) -> Arg {
    Arg::result(class)
}

const fn attr(name: &'static str, class: AttrClass) -> Arg {
    Arg::attr(name, class)
}

const fn enumerant(name: &'static str, kind: EnumKind) -> Arg {
    Arg::attr(name, AttrClass::Enum(kind))
}

const fn format(args: &[Arg], text: &'static str) -> Shape {
    Shape::new(args, Syntax::Format(text))
}

const fn custom(args: &[Arg]) -> Shape {
    Shape::new(args, Syntax::Custom)
}

const fn generic(args: &[Arg]) -> Shape {
    Shape::new(args, Syntax::Generic)
}

/// No operands and no results.
pub const NULLARY: &Shape = &format(&[], "{}");

/// Any operands and results: a grammar op, whose instruction says the rest.
pub const ANYTHING: &Shape = &generic(&[operand("operands", ANY).many(), result(ANY).optional()]);
