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

const fn enumerant(name: &'static str, kind: EnumKind) -> Arg {
    attr(name, AttrClass::Enum(kind))
}

/// Any operands and results: a grammar op, whose instruction says the rest.
pub const ANYTHING: &Shape = &generic(&[operand("operands", ANY).many(), result(ANY).optional()]);
