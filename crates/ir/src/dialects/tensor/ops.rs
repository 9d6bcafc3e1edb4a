//! The op table of the tensor dialect.

use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;

const SIZES: Arg = index("sizes").many();

const EXTRACT: &Shape = &format(
    &[typed("tensor", RANKED_TENSOR), INDICES, result(ALL).named("extracted").derived(Derivation::Scalar, "tensor")],
    " $tensor[$indices]{} : type($tensor)",
);
const INSERT: &Shape = &format(
    &[
        operand("scalar", ALL).derived(Derivation::Scalar, "dest"),
        typed("dest", RANKED_TENSOR),
        INDICES,
        result(ALL).named("inserted").same_as("dest"),
    ],
    " $scalar into $dest[$indices]{} : type($dest)",
);
const FROM_ELEMENTS: &Shape = &format(
    &[VALUES.derived(Derivation::Scalar, "from_elements"), giving(RANKED_TENSOR).named("from_elements")],
    " $values{} : type($from_elements)",
);
const SPLAT: &Shape = &format(
    &[operand("scalar", ALL).derived(Derivation::Scalar, "splat"), SIZES, giving(RANKED_TENSOR).named("splat")],
    " $scalar(?[$sizes]?){} : type($splat)",
);
const EMPTY: &Shape = &format(&[SIZES, giving(RANKED_TENSOR)], "($sizes){} : type($result)");
const DIM: &Shape = &format(
    &[typed("source", TENSOR), index("index"), result(ALL).named("dim").fixed(Type::INDEX)],
    "{} $source, $index : type($source)",
);
const CAST: &Shape =
    &format(&[typed("source", TENSOR), giving(TENSOR).named("cast")], " $source{} : type($source) to type($cast)");

ops! {
    dialect Tensor;
    Extract = "tensor.extract", EXTRACT, [PURE NAMES_RESULTS];
    Insert = "tensor.insert", INSERT, [PURE NAMES_RESULTS];
    FromElements = "tensor.from_elements", FROM_ELEMENTS, [PURE NAMES_RESULTS];
    Splat = "tensor.splat", SPLAT, [PURE NAMES_RESULTS];
    Empty = "tensor.empty", EMPTY, [PURE];
    Dim = "tensor.dim", DIM, [PURE NAMES_RESULTS];
    Cast = "tensor.cast", CAST, [PURE NAMES_RESULTS];
}
