//! The op table of the func dialect.

use crate::define::prelude::*;
use crate::define::{Mlir24, ops};
use crate::syntax::function::CALL_FORMAT;

const NO_INLINE: Arg = attr("no_inline", AttrClass::Any).optional();

const FUNC: &Shape = &custom(&[NAME, SIGNATURE, VISIBILITY, ARG_ATTRS, RES_ATTRS, NO_INLINE]).with_regions(Some(1));
const CALL_ARGS: [Arg; 6] = [attr("callee", AttrClass::Symbol), VALUES, ARG_ATTRS, RES_ATTRS, NO_INLINE, RESULTS];
const CALL: &Shape = &format(&CALL_ARGS, CALL_FORMAT);
const CALL_24: &Mlir24 = &Mlir24::new(&custom(&CALL_ARGS));
const RETURN: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)").inside(&[op::Func]);
const CONSTANT: &Shape = &format(&[attr("value", AttrClass::Symbol), result(ALL).named("f")], "{} $value : type($f)");
const CALL_INDIRECT: &Shape = &custom(&[operand("callee", ALL), VALUES, ARG_ATTRS, RES_ATTRS, RESULTS]);

ops! {
    dialect Func;
    Func = "func.func", FUNC, [ISOLATED FUNCTION SYMBOL DEFAULT_DIALECT];
    Call = "func.call", CALL, [CALL], mlir24 CALL_24;
    Constant = "func.constant", CONSTANT, [PURE CONSTANT NAMES_RESULTS];
    CallIndirect = "func.call_indirect", CALL_INDIRECT, [];
    Return = "func.return", RETURN, [PURE TERMINATOR RETURN];
}
