//! The op table of the func dialect.

use crate::define::ops;
use crate::define::prelude::*;
use crate::syntax::function::CALL_FORMAT;

const NO_INLINE: Arg = attr("no_inline", AttrClass::Any).optional();

const FUNC: &Shape = &custom(&[NAME, SIGNATURE, VISIBILITY, ARG_ATTRS, RES_ATTRS, NO_INLINE]).with_regions(Some(1));
const CALL: &Shape =
    &format(&[attr("callee", AttrClass::Symbol), VALUES, ARG_ATTRS, RES_ATTRS, NO_INLINE, RESULTS], CALL_FORMAT);
const RETURN: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)").inside(&[op::Func]);

ops! {
    dialect Func;
    Func = "func.func", FUNC, [ISOLATED FUNCTION SYMBOL DEFAULT_DIALECT];
    Call = "func.call", CALL, [CALL];
    Return = "func.return", RETURN, [PURE TERMINATOR RETURN];
}
