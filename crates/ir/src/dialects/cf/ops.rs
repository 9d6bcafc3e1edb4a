//! The op table of the cf dialect.

use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;

const ASSERT: &Shape = &format(&[condition("holds"), attr("msg", AttrClass::String)], " $holds, $msg{}");
const COND_BRANCH: &Shape = &format(
    &[condition("condition"), attr("branch_weights", AttrClass::DenseArray(Type::I32)).optional()],
    " $condition(? weights($branch_weights)?), successor(0), successor(1){}",
)
.with_successors(Some(2));

/// The default is the first successor. The values are a dense vector with an element for each of the others.
const SWITCH: &Shape =
    &custom(&[typed("flag", INTEGER), attr("case_values", AttrClass::Dense).optional()]).with_successors(None);

ops! {
    dialect Cf;
    Assert = "cf.assert", ASSERT, [];
    Branch = "cf.br", BRANCH, [PURE TERMINATOR];
    CondBranch = "cf.cond_br", COND_BRANCH, [PURE TERMINATOR];
    Switch = "cf.switch", SWITCH, [PURE TERMINATOR];
}
