//! The op table of the vector dialect.

use crate::arith::attributes::FAST_MATH;
use crate::builtin::shaped::Sizes;
use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;
use crate::memref::attributes::{ALIGNMENT, NON_TEMPORAL};
use crate::{Context, Enumeration, NamedAttr};
use smallvec::{SmallVec, smallvec};

const SOURCE: Arg = typed("source", VECTOR);
const GIVES_VECTOR: Arg = giving(VECTOR);
const POSITION: Arg = index("position").many();
const KIND: Arg = case("kind", Enumeration::Combining);
const ADDS_BY_DEFAULT: Arg = KIND.defaulting(Attr::case(Enumeration::Combining, 0));
const BASE: Arg = typed("base", RANKED_MEMREF);
const MASK: Arg = typed("mask", BOOL_LIKE);
const MAP: Arg = attr("permutation_map", AFFINE_MAP);
const IN_BOUNDS: Arg = attr("in_bounds", AttrClass::Array);
const OFFSETS: Arg = attr("offsets", AttrClass::Array);
const STRIDES: Arg = attr("strides", AttrClass::Array);

/// The vector with another last size. A vector of rank 0 counts as one of one element.
fn with_last(context: &Context, ty: Type, change: fn(i64) -> Option<i64>) -> Option<Type> {
    let mut sizes = context.vector_sizes(ty)?;
    let last = change(sizes.pop().unwrap_or(1))?;
    sizes.push(last);
    Some(context.vector_with_sizes(context.scalar_of(ty), &sizes))
}

const DOUBLED: Derivation = Derivation::By(|context, ty| with_last(context, ty, |size| size.checked_mul(2)));
const HALVED: Derivation =
    Derivation::By(|context, ty| with_last(context, ty, |size| (size % 2 == 0).then_some(size / 2)));

/// More would take an op of gigabytes.
const MOST_ELEMENTS: u64 = 1 << 20;

fn each_element(context: &Context, operands: &[Type], _: &[NamedAttr]) -> Option<SmallVec<[Type; 2]>> {
    let count = context.element_count(*operands.first()?).filter(|&count| count <= MOST_ELEMENTS)?;
    Some(smallvec![context.scalar_of(operands[0]); count as usize])
}

fn shuffled(context: &Context, operands: &[Type], attrs: &[NamedAttr]) -> Option<SmallVec<[Type; 2]>> {
    let count = context.integers(NamedAttr::find(attrs, super::attributes::MASK)?)?.len() as i64;
    let sizes: Sizes =
        [count].into_iter().chain(context.vector_sizes(*operands.first()?)?.into_iter().skip(1)).collect();
    (count > 0).then(|| smallvec![context.vector_with_sizes(context.scalar_of(operands[0]), &sizes)])
}

const RESHAPE: &Shape = &format(&[SOURCE, GIVES_VECTOR], CAST_FORMAT);
const BROADCAST: &Shape = &format(&[operand("source", ALL), GIVES_VECTOR], CAST_FORMAT);
const EXTRACT: &Shape = &format(
    &[SOURCE, POSITION, i64_list("static_position"), result(ALL)],
    " $source[mixed($position $static_position)]{} : type($result) from type($source)",
);
const INSERT: &Shape = &format(
    &[operand("value", ALL), typed("dest", VECTOR), POSITION, i64_list("static_position"), result(ALL).same_as("dest")],
    " $value, $dest [mixed($position $static_position)]{} : type($value) into type($dest)",
);
const EXTRACT_SLICE: &Shape =
    &format(&[SOURCE, OFFSETS, attr("sizes", AttrClass::Array), STRIDES, GIVES_VECTOR], CAST_FORMAT);
const INSERT_SLICE: &Shape = &format(
    &[SOURCE, typed("dest", VECTOR), OFFSETS, STRIDES, result(ALL).same_as("dest")],
    " $*{} : type($source) into type($dest)",
);
const FROM_ELEMENTS: &Shape =
    &format(&[VALUES.derived(Derivation::Scalar, "result"), GIVES_VECTOR], " $values{} : type($result)");
const TO_ELEMENTS: &Shape = &format(&[SOURCE, RESULTS], " $source{} : type($source)").inferring(each_element);
const SHUFFLE: &Shape =
    &format(&[SOURCE, typed("second", VECTOR), i64_list("mask"), GIVES_VECTOR], " $* $mask{} : type($*)")
        .inferring(shuffled);
const INTERLEAVE: &Shape = &format(
    &[SOURCE, operand("second", ALL).same_as("source"), result(ALL).derived(DOUBLED, "source")],
    " $*{} : type($source) -> type($result)",
);
const DEINTERLEAVE: &Shape = &format(
    &[SOURCE, result(ALL).named("res1").derived(HALVED, "source"), result(ALL).named("res2").same_as("res1")],
    " $source{} : type($source) -> type($res1)",
);
const TRANSPOSE: &Shape = &format(
    &[SOURCE, i64_list("permutation"), GIVES_VECTOR],
    " $source, $permutation{} : type($source) to type($result)",
);
const STEP: &Shape = &format(&[GIVES_VECTOR], "{} : type($result)");
const CONSTANT_MASK: &Shape =
    &format(&[i64_list("mask_dim_sizes"), giving(BOOL_LIKE)], " $mask_dim_sizes{} : type($result)");
const CREATE_MASK: &Shape = &format(&[INDICES, giving(BOOL_LIKE)], " $indices{} : type($result)");

const FMA: &Shape =
    &format(&[like_result("x"), like_result("y"), like_result("z"), giving(FLOAT_LIKE)], " $*{} : type($result)");
const REDUCTION: &Shape = &format(
    &[KIND, SOURCE, like_result("acc").optional(), FAST_MATH, result(ALL).derived(Derivation::Scalar, "source")],
    " $kind, $source(?, $acc?)(? fastmath$fastmath?){} : type($source) into type($result)",
);
const MULTI_REDUCTION: &Shape = &format(
    &[KIND, SOURCE, like_result("acc"), i64_list("reduction_dims"), result(ALL)],
    " $kind, $source, $acc{} $reduction_dims : type($source) to type($result)",
);
const CONTRACT: &Shape = &custom(&[
    typed("lhs", VECTOR),
    typed("rhs", VECTOR),
    like_result("acc"),
    attr("indexing_maps", AttrClass::Array),
    attr("iterator_types", AttrClass::Array),
    ADDS_BY_DEFAULT,
    result(ALL),
]);
const OUTER_PRODUCT: &Shape =
    &custom(&[typed("lhs", VECTOR), operand("rhs", ALL), like_result("acc").optional(), ADDS_BY_DEFAULT, GIVES_VECTOR]);

const LOAD: &Shape =
    &format(&[BASE, INDICES, NON_TEMPORAL, ALIGNMENT, GIVES_VECTOR], " $base[$indices]{} : type($base), type($result)");
const STORE: &Shape = &format(
    &[SOURCE, BASE, INDICES, NON_TEMPORAL, ALIGNMENT],
    " $source, $base[$indices]{} : type($base), type($source)",
);
const MASKED_LOAD: &Shape = &format(
    &[BASE, INDICES, MASK, like_result("otherwise"), ALIGNMENT, GIVES_VECTOR],
    " $base[$indices], $mask, $otherwise{} : type($base), type($mask), type($otherwise) into type($result)",
);
const MASKED_STORE: &Shape = &format(
    &[BASE, INDICES, MASK, SOURCE, ALIGNMENT],
    " $base[$indices], $mask, $source{} : type($base), type($mask), type($source)",
);
const GATHER: &Shape = &format(
    &[operand("base", ALL), INDICES, typed("steps", VECTOR), MASK, like_result("otherwise"), ALIGNMENT, GIVES_VECTOR],
    " $base[$indices] [$steps], $mask, $otherwise{} : type($base), type($steps), type($mask), type($otherwise) into type($result)",
);
const SCATTER: &Shape = &format(
    &[operand("base", ALL), INDICES, typed("steps", VECTOR), MASK, SOURCE, ALIGNMENT, giving(RANKED_TENSOR).optional()],
    " $base[$indices] [$steps], $mask, $source{} : type($base), type($steps), type($mask), type($source)(? -> type($result)?)",
);
const TRANSFER_READ: &Shape =
    &custom(&[operand("base", ALL), INDICES, operand("padding", ALL), MASK.optional(), MAP, IN_BOUNDS, GIVES_VECTOR]);
const TRANSFER_WRITE: &Shape = &custom(&[
    SOURCE,
    operand("base", ALL),
    INDICES,
    MASK.optional(),
    MAP,
    IN_BOUNDS,
    result(ALL).same_as("base").optional(),
]);
const TYPE_CAST: &Shape = &format(&[typed("source", RANKED_MEMREF), giving(RANKED_MEMREF)], CAST_FORMAT);

const PRINT: &Shape = &format(
    &[
        operand("value", ALL).optional(),
        attr("stringLiteral", AttrClass::String).optional(),
        case("punctuation", Enumeration::Punctuation).defaulting(Attr::case(Enumeration::Punctuation, 1)),
    ],
    "(? $value : type($value)?)(? str $stringLiteral?)(? punctuation $punctuation?){}",
);

ops! {
    dialect Vector;
    BitCast = "vector.bitcast", RESHAPE, [PURE];
    ShapeCast = "vector.shape_cast", RESHAPE, [PURE];
    Broadcast = "vector.broadcast", BROADCAST, [PURE];
    Extract = "vector.extract", EXTRACT, [PURE];
    Insert = "vector.insert", INSERT, [PURE];
    ExtractStridedSlice = "vector.extract_strided_slice", EXTRACT_SLICE, [PURE];
    InsertStridedSlice = "vector.insert_strided_slice", INSERT_SLICE, [PURE];
    FromElements = "vector.from_elements", FROM_ELEMENTS, [PURE];
    ToElements = "vector.to_elements", TO_ELEMENTS, [PURE];
    Shuffle = "vector.shuffle", SHUFFLE, [PURE];
    Interleave = "vector.interleave", INTERLEAVE, [PURE];
    Deinterleave = "vector.deinterleave", DEINTERLEAVE, [PURE NAMES_RESULTS];
    Transpose = "vector.transpose", TRANSPOSE, [PURE];
    Step = "vector.step", STEP, [PURE];
    ConstantMask = "vector.constant_mask", CONSTANT_MASK, [PURE];
    CreateMask = "vector.create_mask", CREATE_MASK, [PURE];

    Fma = "vector.fma", FMA, [PURE];
    Reduction = "vector.reduction", REDUCTION, [PURE];
    MultiReduction = "vector.multi_reduction", MULTI_REDUCTION, [PURE];
    Contract = "vector.contract", CONTRACT, [PURE];
    OuterProduct = "vector.outerproduct", OUTER_PRODUCT, [PURE];

    Load = "vector.load", LOAD, [READS];
    Store = "vector.store", STORE, [WRITES];
    MaskedLoad = "vector.maskedload", MASKED_LOAD, [READS];
    MaskedStore = "vector.maskedstore", MASKED_STORE, [WRITES];
    ExpandLoad = "vector.expandload", MASKED_LOAD, [READS];
    CompressStore = "vector.compressstore", MASKED_STORE, [WRITES];
    Gather = "vector.gather", GATHER, [READS];
    Scatter = "vector.scatter", SCATTER, [WRITES];
    TransferRead = "vector.transfer_read", TRANSFER_READ, [READS];
    TransferWrite = "vector.transfer_write", TRANSFER_WRITE, [WRITES];
    TypeCast = "vector.type_cast", TYPE_CAST, [PURE];
    Print = "vector.print", PRINT, [];
}
