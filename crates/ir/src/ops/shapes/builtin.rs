//! The ops of other dialects that surround SPIR-V in real files.

use super::*;

const VALUES: Arg = operand("values", ALL).many();
const RESULTS: Arg = result(ALL).many();
const VISIBILITY: Arg = attr("sym_visibility", AttrClass::String).optional();
const NO_INLINE: Arg = attr("no_inline", AttrClass::Any).optional();

pub const BUILTIN_MODULE: &Shape = &custom(&[NAME.optional(), VISIBILITY]).with_regions(Some(1));
pub const UNREALIZED_CAST: &Shape = &format(&[VALUES, RESULTS], "(? $values : type($values)?) to type($result){}");
pub const FUNC_FUNC: &Shape =
    &custom(&[NAME, SIGNATURE, VISIBILITY, ARG_ATTRS, RES_ATTRS, NO_INLINE]).with_regions(Some(1));
pub const FUNC_CALL: &Shape =
    &custom(&[attr("callee", AttrClass::Symbol), VALUES, ARG_ATTRS, RES_ATTRS, NO_INLINE, RESULTS]);
pub const ARITH_CONSTANT: &Shape = &custom(&[VALUE, result(ALL)]);

/// An op of an unknown dialect. Its name is the attribute `names::OP_NAME`.
pub const UNREGISTERED: &Shape = &generic(&[VALUES, RESULTS]).with_regions(None).with_successors(None);
