//! The op table of the builtin dialect.

use crate::define::ops;
use crate::define::prelude::*;

const MODULE: &Shape = &custom(&[NAME.optional(), VISIBILITY]).with_regions(Some(1));
const CAST: &Shape = &format(&[VALUES, RESULTS], "(? $values : type($values)?) to type($result){}");

/// An op of an unknown dialect. Its name is the attribute `names::OP_NAME`.
const UNREGISTERED: &Shape = &generic(&[VALUES, RESULTS]).with_regions(None).with_successors(None);

ops! {
    dialect Builtin;
    Module = "builtin.module", MODULE, [ISOLATED SYMBOL SYMBOL_TABLE UNORDERED DEFAULT_DIALECT];
    UnrealizedCast = "builtin.unrealized_conversion_cast", CAST, [PURE];
    Unregistered = "", UNREGISTERED, [];
}
