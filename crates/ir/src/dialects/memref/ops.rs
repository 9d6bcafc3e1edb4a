//! The op table of the memref dialect.

use super::attributes::{ALIGNMENT, NON_TEMPORAL};
use crate::Enumeration;
use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;

const BUFFER: Arg = typed("memref", RANKED_MEMREF);
const ELEMENT: Arg = result(ALL).derived(Derivation::Scalar, "memref");
const STORED: Arg = operand("value", ALL).derived(Derivation::Scalar, "memref");
const SOURCE: Arg = typed("source", RANKED_MEMREF);
const ANY_SOURCE: Arg = typed("source", MEMREF);
const ANY_ALIGNMENT: Arg = attr("alignment", AttrClass::I64).optional();
const GROUPS: Arg = attr("reassociation", AttrClass::Array);

const LOAD: &Shape =
    &format(&[BUFFER, INDICES, NON_TEMPORAL, ALIGNMENT, ELEMENT], " $memref[$indices]{} : type($memref)");
const STORE: &Shape =
    &format(&[STORED, BUFFER, INDICES, NON_TEMPORAL, ALIGNMENT], " $value, $memref[$indices]{} : type($memref)");
const ATOMIC: &Shape = &format(
    &[case("kind", Enumeration::AtomicKind), STORED.passing(NUMBER), BUFFER, INDICES, ELEMENT],
    " $kind $value, $memref[$indices]{} : (type($value), type($memref)) -> type($result)",
);
const GENERIC_ATOMIC: &Shape = &custom(&[BUFFER, INDICES, ELEMENT.passing(NUMBER)]).with_regions(Some(1));
const ATOMIC_YIELD: &Shape =
    &format(&[operand("value", ALL)], " $value{} : type($value)").inside(&[op::GenericAtomicRmw]);
const COPY: &Shape = &format(&[ANY_SOURCE, typed("target", MEMREF)], " $*{} : type($source) to type($target)");

const fn allocation(name: &'static str) -> ShapeOf<4> {
    let args = [index("sizes").many(), index("symbols").many(), ANY_ALIGNMENT, giving(RANKED_MEMREF).named(name)];
    format(&args, "($sizes)(?[$symbols]?){} : type($result)")
}

const DEALLOC: &Shape = &format(&[ANY_SOURCE], " $source{} : type($source)");
const REALLOC: &Shape = &format(
    &[SOURCE, index("size").optional(), ANY_ALIGNMENT, giving(RANKED_MEMREF)],
    " $source(?($size)?){} : type($source) to type($result)",
);
const SCOPE: &Shape = &custom(&[RESULTS]).with_regions(Some(1));
const SCOPE_RETURN: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)").inside(&[op::AllocaScope]);

/// An initial value of `unit` is written `uninitialized`. Without one, the global is defined elsewhere.
const GLOBAL: &Shape = &custom(&[
    NAME,
    VISIBILITY,
    attr("type", AttrClass::Type),
    attr("initial_value", AttrClass::Any).optional(),
    flag("constant"),
    ALIGNMENT,
]);
const GET_GLOBAL: &Shape =
    &format(&[attr("name", AttrClass::Symbol), giving(RANKED_MEMREF)], " $name : type($result){}");

const DIM: &Shape = &format(
    &[ANY_SOURCE, index("index"), result(ALL).named("dim").fixed(Type::INDEX)],
    "{} $source, $index : type($source)",
);
const RANK: &Shape = &format(&[ANY_SOURCE, INDEX_RESULT], " $source{} : type($source)");
const ADDRESS: &Shape = &format(
    &[ANY_SOURCE, result(ALL).named("intptr").fixed(Type::INDEX)],
    " $source : type($source) -> type($result){}",
);
const METADATA: &Shape = &format(
    &[
        SOURCE,
        giving(RANKED_MEMREF).named("base_buffer"),
        result(ALL).named("offset").fixed(Type::INDEX),
        result(ALL).named("sizes").fixed(Type::INDEX).many(),
    ],
    " $source : type($source) -> type($base_buffer), type($offset)(?, type($sizes)?){}",
);

const fn cast(name: &'static str) -> ShapeOf<2> {
    format(&[ANY_SOURCE, giving(MEMREF).named(name)], CAST_FORMAT)
}

const fn strided_view(source: Arg, name: &'static str, text: &'static str) -> ShapeOf<8> {
    let [offsets, sizes, strides] = [index("offsets").many(), index("sizes").many(), index("strides").many()];
    let numbers = [i64_list("static_offsets"), i64_list("static_sizes"), i64_list("static_strides")];
    format(
        &[source, offsets, sizes, strides, numbers[0], numbers[1], numbers[2], giving(RANKED_MEMREF).named(name)],
        text,
    )
}

const SUBVIEW: &Shape = &strided_view(
    SOURCE,
    "subview",
    " $source[mixed($offsets $static_offsets)] [mixed($sizes $static_sizes)] [mixed($strides $static_strides)]\
     {} : type($source) to type($result)",
);
const REINTERPRET: &Shape = &strided_view(
    ANY_SOURCE,
    "reinterpret_cast",
    " $source to offset: [mixed($offsets $static_offsets)], sizes: [mixed($sizes $static_sizes)], \
     strides: [mixed($strides $static_strides)]{} : type($source) to type($result)",
);
const COLLAPSE: &Shape = &format(
    &[SOURCE, GROUPS, giving(RANKED_MEMREF).named("collapse_shape")],
    " $source $reassociation{} : type($source) into type($result)",
);
const EXPAND: &Shape = &format(
    &[
        SOURCE,
        index("sizes").many(),
        GROUPS,
        i64_list("static_output_shape"),
        giving(RANKED_MEMREF).named("expand_shape"),
    ],
    " $source $reassociation output_shape [mixed($sizes $static_output_shape)]{} : type($source) into type($result)",
);
const VIEW: &Shape = &format(
    &[SOURCE, index("shift"), index("sizes").many(), giving(RANKED_MEMREF).named("view")],
    " $source[$shift][$sizes]{} : type($source) to type($result)",
);
const RESHAPE: &Shape = &format(
    &[ANY_SOURCE, typed("shape", RANKED_MEMREF), giving(MEMREF).named("reshape")],
    " $source($shape){} : signature($*)",
);
const TRANSPOSE: &Shape = &custom(&[SOURCE, attr("permutation", AFFINE_MAP), giving(RANKED_MEMREF).named("transpose")]);
const ASSUME_ALIGNMENT: &Shape = &format(
    &[SOURCE, attr("alignment", AttrClass::Alignment), result(ALL).named("assume_align").same_as("source")],
    " $source, $alignment{} : type($source)",
);

ops! {
    dialect Memref;
    Load = "memref.load", LOAD, [READS];
    Store = "memref.store", STORE, [WRITES];
    AtomicRmw = "memref.atomic_rmw", ATOMIC, [READS WRITES];
    GenericAtomicRmw = "memref.generic_atomic_rmw", GENERIC_ATOMIC, [READS WRITES];
    AtomicYield = "memref.atomic_yield", ATOMIC_YIELD, [PURE TERMINATOR];
    Copy = "memref.copy", COPY, [READS WRITES];

    Alloc = "memref.alloc", &allocation("alloc"), [NAMES_RESULTS];
    Alloca = "memref.alloca", &allocation("alloca"), [NAMES_RESULTS IN_FUNCTION];
    Realloc = "memref.realloc", REALLOC, [];
    Dealloc = "memref.dealloc", DEALLOC, [];
    AllocaScope = "memref.alloca_scope", SCOPE, [REGION_EFFECTS];
    AllocaScopeReturn = "memref.alloca_scope.return", SCOPE_RETURN, [PURE TERMINATOR];
    Global = "memref.global", GLOBAL, [SYMBOL];
    GetGlobal = "memref.get_global", GET_GLOBAL, [PURE];

    Dim = "memref.dim", DIM, [PURE NAMES_RESULTS];
    Rank = "memref.rank", RANK, [PURE];
    ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index", ADDRESS, [PURE NAMES_RESULTS];
    ExtractStridedMetadata = "memref.extract_strided_metadata", METADATA, [PURE NAMES_RESULTS];

    Cast = "memref.cast", &cast("cast"), [PURE NAMES_RESULTS];
    MemorySpaceCast = "memref.memory_space_cast", &cast("memspacecast"), [PURE NAMES_RESULTS];
    SubView = "memref.subview", SUBVIEW, [PURE NAMES_RESULTS];
    ReinterpretCast = "memref.reinterpret_cast", REINTERPRET, [PURE NAMES_RESULTS];
    CollapseShape = "memref.collapse_shape", COLLAPSE, [PURE NAMES_RESULTS];
    ExpandShape = "memref.expand_shape", EXPAND, [PURE NAMES_RESULTS];
    View = "memref.view", VIEW, [PURE NAMES_RESULTS];
    Reshape = "memref.reshape", RESHAPE, [PURE NAMES_RESULTS];
    Transpose = "memref.transpose", TRANSPOSE, [PURE NAMES_RESULTS];
    AssumeAlignment = "memref.assume_alignment", ASSUME_ALIGNMENT, [PURE NAMES_RESULTS];
}
