//! The vocabulary in which a dialect states what it has.
//!
//! A dialect's folder lists its ops with `ops!`. Each row names a [`Shape`]: the op's operands, attributes and
//! results, how their types follow from each other, and its syntax. Its attributes, types and enums are listed with
//! `definitions!`. All of these tables are constants, so that start-up builds nothing.
//!
//! ```text
//! AddI = "arith.addi", &format(&[like_result("lhs", INT), like_result("rhs", INT), result(INT)],
//!                              " $lhs, $rhs{} : type($result)"), [PURE COMMUTATIVE];
//! ```

mod arg;
mod handles;
mod op;
pub(crate) mod outline;
mod shape;

pub use arg::{Arg, AttrClass, AttrTest, Derivation, Role, TypeTestDef};
pub(crate) use handles::definitions;
pub use handles::{Enumeration, EnumerationDef, Record, RecordDef, Spelling, TypeDef, TypeName, TypeTest};
pub use op::{Mlir24, OpDef, OpKind, Traits};
pub(crate) use op::{instruction, ops};
pub use shape::{InferResults, Shape, ShapeOf, Syntax};

/// What a file of shapes needs: `use crate::define::prelude::*`.
pub mod prelude {
    pub use super::arg::{attr, case, flag, operand, result};
    pub(crate) use super::handles::type_tests;
    pub use super::shape::{custom, format, generic};
    pub use super::{Arg, AttrClass, AttrTest, Derivation, Shape, ShapeOf, TypeTest};
    pub use crate::{Attr, Type, TypeClass};

    /// Any type, of any dialect.
    pub const ALL: TypeClass = TypeClass::all();
    /// Any number of operands of any types.
    pub const VALUES: Arg = operand("values", ALL).many();
    pub const RESULTS: Arg = result(ALL).many();
    pub const NAME: Arg = attr("sym_name", AttrClass::String);
    pub const VISIBILITY: Arg = attr("sym_visibility", AttrClass::String).optional();
    pub const SIGNATURE: Arg = attr("function_type", AttrClass::Type);
    pub const ARG_ATTRS: Arg = attr("arg_attrs", AttrClass::DictionaryArray).optional();
    pub const RES_ATTRS: Arg = attr("res_attrs", AttrClass::DictionaryArray).optional();
    pub const VALUE: Arg = attr("value", AttrClass::Any);

    /// No operands and no results.
    pub const NULLARY: &Shape = &format(&[], "{}");
    /// A terminator that hands any values to the op around it.
    pub const RETURN_LIKE: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)");
    /// A jump to one block.
    pub const BRANCH: &Shape = &format(&[], " successor(0){}").with_successors(Some(1));
}
