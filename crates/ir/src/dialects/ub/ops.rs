//! The op table of the ub dialect.

use crate::Record;
use crate::define::ops;
use crate::define::prelude::*;

ops! {
    dialect Ub;
    Poison = "ub.poison", &custom(&[attr("value", AttrClass::Record(Record::Poison)), result(ALL)]), [PURE CONSTANT];
    Unreachable = "ub.unreachable", NULLARY, [TERMINATOR];
}
