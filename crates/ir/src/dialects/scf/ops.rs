//! The op table of the scf dialect.

use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;

const FOR: &Shape = &custom(&[
    typed("lower", SIGNLESS_OR_INDEX),
    operand("upper", ALL).same_as("lower"),
    operand("step", ALL).same_as("lower"),
    VALUES,
    flag("unsignedCmp"),
    RESULTS,
])
.with_regions(Some(1));

/// The second region has no block if there is no `else`.
const IF: &Shape = &custom(&[condition("condition"), RESULTS]).with_regions(Some(2));
const WHILE: &Shape = &custom(&[VALUES, RESULTS]).with_regions(Some(2));
/// The first region is the default.
const SWITCH: &Shape = &custom(&[index("selector"), i64_list("cases"), RESULTS]).with_regions(None);
const EXECUTE: &Shape = &custom(&[flag("no_inline"), RESULTS]).with_regions(Some(1));
const PARALLEL: &Shape =
    &custom(&[index("lower").many(), index("upper").many(), index("step").many(), VALUES, RESULTS])
        .with_regions(Some(1));
const REDUCE: &Shape = &custom(&[VALUES]).with_regions(None).inside(&[op::Parallel]);
const REDUCE_RETURN: &Shape = &format(&[operand("value", ALL)], " $value{} : type($value)").inside(&[op::Reduce]);

const CONDITION: &Shape =
    &format(&[condition("condition"), VALUES], "($condition){}(? $values : type($values)?)").inside(&[op::While]);
const YIELD: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)").inside(&[
    op::For,
    op::If,
    op::While,
    op::IndexSwitch,
    op::ExecuteRegion,
]);

ops! {
    dialect Scf;
    For = "scf.for", FOR, [REGION_EFFECTS];
    If = "scf.if", IF, [REGION_EFFECTS];
    While = "scf.while", WHILE, [REGION_EFFECTS];
    IndexSwitch = "scf.index_switch", SWITCH, [REGION_EFFECTS];
    ExecuteRegion = "scf.execute_region", EXECUTE, [REGION_EFFECTS];
    Parallel = "scf.parallel", PARALLEL, [REGION_EFFECTS];
    Reduce = "scf.reduce", REDUCE, [REGION_EFFECTS TERMINATOR];
    ReduceReturn = "scf.reduce.return", REDUCE_RETURN, [PURE TERMINATOR];
    Condition = "scf.condition", CONDITION, [PURE TERMINATOR];
    Yield = "scf.yield", YIELD, [PURE TERMINATOR];
}
