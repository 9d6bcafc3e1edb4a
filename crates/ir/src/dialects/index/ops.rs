//! The op table of the index dialect.

use crate::Enumeration;
use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;

const TRUTH: Arg = result(ALL).fixed(Type::I1);

const BINARY: &Shape = &format(&[index("lhs"), index("rhs"), INDEX_RESULT], " $lhs, $rhs{}");
const CAST: &Shape = &format(&[operand("source", ALL), result(ALL)], CAST_FORMAT);
const COMPARE: &Shape =
    &format(&[case("pred", Enumeration::IndexPredicate), index("lhs"), index("rhs"), TRUTH], " $pred($lhs, $rhs){}");

ops! {
    dialect Index;
    Constant = "index.constant", &format(&[attr("value", AttrClass::Index), INDEX_RESULT], "{} $value"), [PURE CONSTANT NAMES_RESULTS];
    BoolConstant = "index.bool.constant", &format(&[attr("value", AttrClass::Bool), TRUTH], "{} $value"), [PURE CONSTANT NAMES_RESULTS];
    SizeOf = "index.sizeof", &format(&[INDEX_RESULT], "{}"), [PURE];
    Cmp = "index.cmp", COMPARE, [PURE];
    CastS = "index.casts", CAST, [PURE];
    CastU = "index.castu", CAST, [PURE];
    Add = "index.add", BINARY, [PURE COMMUTATIVE];
    Mul = "index.mul", BINARY, [PURE COMMUTATIVE];
    And = "index.and", BINARY, [PURE COMMUTATIVE];
    Or = "index.or", BINARY, [PURE COMMUTATIVE];
    XOr = "index.xor", BINARY, [PURE COMMUTATIVE];
    MaxS = "index.maxs", BINARY, [PURE COMMUTATIVE];
    MaxU = "index.maxu", BINARY, [PURE COMMUTATIVE];
    MinS = "index.mins", BINARY, [PURE COMMUTATIVE];
    MinU = "index.minu", BINARY, [PURE COMMUTATIVE];
    Sub = "index.sub", BINARY, [PURE];
    DivS = "index.divs", BINARY, [PURE];
    DivU = "index.divu", BINARY, [PURE];
    CeilDivS = "index.ceildivs", BINARY, [PURE];
    CeilDivU = "index.ceildivu", BINARY, [PURE];
    FloorDivS = "index.floordivs", BINARY, [PURE];
    RemS = "index.rems", BINARY, [PURE];
    RemU = "index.remu", BINARY, [PURE];
    Shl = "index.shl", BINARY, [PURE];
    ShrS = "index.shrs", BINARY, [PURE];
    ShrU = "index.shru", BINARY, [PURE];
}
