//! The op table of the arith dialect.

use crate::define::ops;
use crate::define::prelude::*;

ops! {
    dialect Arith;
    Constant = "arith.constant", &custom(&[VALUE, result(ALL)]), [PURE CONSTANT NAMES_RESULTS];
}
