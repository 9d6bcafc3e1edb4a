//! The shapes of the hand-written ops, a file per family, and the type classes that they share.

mod arithmetic;
mod composite;
mod control_flow;
mod group;
mod image;
mod memory;
mod structure;

pub use {arithmetic::*, composite::*, control_flow::*, group::*, image::*, memory::*, structure::*};

use crate::define::prelude::*;
use crate::type_class::class;
use spirula_grammar::EnumKind;

pub(super) const ANY: TypeClass = TypeClass::SPIRV;
pub(super) const BOOL: TypeClass = class!(SCALAR | BOOL);
pub(super) const BOOLS: TypeClass = class!(SCALAR_OR_VECTOR | BOOL);
const INT: TypeClass = class!(SCALAR | INT);
pub(super) const INTS: TypeClass = class!(SCALAR_OR_VECTOR | INT);
const INT32: TypeClass = class!(SCALAR | I32 | SIGNED);
const UNSIGNED: TypeClass = class!(SCALAR | UNSIGNED);
const FLOAT: TypeClass = class!(SCALAR | FLOAT);
pub(super) const FLOATS: TypeClass = class!(SCALAR_OR_VECTOR | FLOAT);
pub(super) const NUMBER: TypeClass = class!(SCALAR | INT | FLOAT);
pub(super) const NUMBERS: TypeClass = class!(SCALAR_OR_VECTOR | INT | FLOAT);
const SCALARS: TypeClass = class!(SCALAR_OR_VECTOR | ANY_ELEMENT);
const COOPERATIVE: TypeClass = class!(COOPERATIVE | ANY_ELEMENT);
pub(super) const POINTER: TypeClass = TypeClass::POINTER;

pub(super) const fn enumerant(name: &'static str, kind: EnumKind) -> Arg {
    attr(name, AttrClass::Enum(kind))
}

/// Any operands and results: a grammar op, whose instruction says the rest.
pub const ANYTHING: &Shape = &generic(&[operand("operands", ANY).many(), result(ANY).optional()]);
