//! The op table of the gpu dialect.

use super::types::MmaMatrix;
use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;
use crate::{Enumeration, TypeName};

type_tests! {
    Gpu;
    TOKEN = "a token", |context, ty| context.parameters(ty, TypeName::AsyncToken).is_some();
    MATRIX = "a !gpu.mma_matrix", |context, ty| MmaMatrix::of(context, ty).is_some();
    NUMBERS = "an integer or a float, or a row of those",
        |context, ty| is_number(context, if let crate::TypeKind::Vector { element, .. } = context[ty] { element } else { ty });
    PRINTABLE = "an integer, an index or a float", |context, ty| ty == Type::INDEX || is_number(context, ty);
    LAUNCH_SIZE = "index, i32 or i64", |_, ty| [Type::INDEX, Type::I32, Type::I64].contains(&ty);
}

const THREE_SIZES: AttrClass = AttrClass::Test(&AttrTest {
    description: "an array<i32> of three sizes",
    holds: |context, attr| context.integers(attr).is_some_and(|sizes| sizes.len() == 3),
});

const HANDLER: Arg = attr("offloadingHandler", AttrClass::Any).optional();
const MODULE: &Shape = &custom(&[NAME, attr("targets", AttrClass::Array).optional(), HANDLER]).with_regions(Some(1));
const BINARY: &Shape = &custom(&[NAME, HANDLER, attr("objects", AttrClass::Array)]);

/// The entry block takes the inputs, then `workgroup_attributions` buffers that a workgroup shares, then private ones.
const FUNC: &Shape = &custom(&[
    SIGNATURE,
    ARG_ATTRS,
    RES_ATTRS,
    attr("workgroup_attrib_attrs", AttrClass::DictionaryArray).optional(),
    attr("private_attrib_attrs", AttrClass::DictionaryArray).optional(),
    attr("known_block_size", THREE_SIZES).optional(),
    attr("known_grid_size", THREE_SIZES).optional(),
    attr("known_cluster_size", THREE_SIZES).optional(),
])
.with_regions(Some(1))
.inside(&[op::Module]);
const RETURN: &Shape = &format(&[VALUES], "{}(? $values : type($values)?)").inside(&[op::Func]);

const BOUND: Arg = attr("upper_bound", AttrClass::Index).optional();
const PER_AXIS: &Shape = &format(
    &[case("dimension", Enumeration::Dimension), BOUND, INDEX_RESULT],
    "  $dimension(? upper_bound $upper_bound?){}",
);
const LANE: &Shape = &format(&[BOUND, INDEX_RESULT], "(? upper_bound $upper_bound?){}");
const PER_SUBGROUP: &Shape = &format(&[BOUND, INDEX_RESULT], "(? upper_bound $upper_bound?){} : type($result)");

const SHARED: Arg = typed("value", NUMBERS);
const VALID: Arg = result(ALL).named("valid").fixed(Type::I1);
const REDUCTION: Arg = case("op", Enumeration::GroupReduction);

const fn word(name: &'static str) -> Arg {
    operand(name, ALL).fixed(Type::I32)
}

const SHUFFLE: &Shape = &format(
    &[
        SHARED,
        word("offset"),
        word("width"),
        case("mode", Enumeration::ShuffleMode),
        result(ALL).named("shuffleResult").same_as("value"),
        VALID,
    ],
    "  $mode $*{} : type($value)",
);
const ROTATE: &Shape = &format(
    &[
        SHARED,
        attr("offset", AttrClass::I32),
        attr("width", AttrClass::Alignment),
        result(ALL).named("rotateResult").same_as("value"),
        VALID,
    ],
    " $value, $offset, $width{} : type($value)",
);
const BROADCAST: &Shape = &format(
    &[like_result("value"), word("lane").optional(), case("broadcast_type", Enumeration::BroadcastSource), result(ALL)],
    " $value,  $broadcast_type(? $lane?){} : type($result)",
);
const ALL_REDUCE: &Shape = &format(
    &[typed("value", NUMBER), REDUCTION.optional(), flag("uniform"), result(ALL).same_as("value")],
    " (? $op?) $value(? uniform$uniform?) region(0){} : signature($*)",
)
.with_regions(Some(1));
const SUBGROUP_REDUCE: &Shape = &format(
    &[
        SHARED,
        REDUCTION,
        flag("uniform"),
        attr("cluster_size", AttrClass::Alignment).optional(),
        attr("cluster_stride", AttrClass::Alignment).defaulting(Attr::i32(1)),
        result(ALL).same_as("value"),
    ],
    "  $op $value(? uniform$uniform?)(? cluster(size = $cluster_size(?, stride = $cluster_stride?))?){} : signature($*)",
);
const PRINTF: &Shape =
    &format(&[attr("format", AttrClass::String), VALUES.passing(PRINTABLE)], " $format{}(?, $values : type($values)?)");

const ELEMENT: Derivation = Derivation::By(|context, ty| Some(MmaMatrix::of(context, ty)?.element));
const LEADING: Arg = attr("leadDimension", AttrClass::Index);
const BUFFER: Arg = typed("memref", RANKED_MEMREF);

const MATRIX_LOAD: &Shape = &format(
    &[BUFFER, INDICES, LEADING, flag("transpose"), giving(MATRIX)],
    " $memref[$indices]{} : type($memref) -> type($result)",
);
const MATRIX_STORE: &Shape = &format(
    &[typed("matrix", MATRIX), BUFFER, INDICES, LEADING, flag("transpose")],
    " $matrix, $memref[$indices]{} : type($matrix), type($memref)",
);
const MATRIX_PRODUCT: &Shape = &format(
    &[
        typed("a", MATRIX),
        typed("b", MATRIX),
        like_result("c"),
        flag("a_transpose"),
        flag("b_transpose"),
        giving(MATRIX),
    ],
    " $*{} : type($a), type($b) -> type($result)",
);
const MATRIX_SPLAT: &Shape =
    &format(&[operand("value", ALL).derived(ELEMENT, "result"), giving(MATRIX)], " $value{} : type($result)");
const MATRIX_ELEMENTWISE: &Shape = &format(
    &[VALUES.passing(MATRIX), case("opType", Enumeration::MatrixElementwise), giving(MATRIX)],
    "  $opType $*{} : signature($*)",
);
const MATRIX_EXTRACT: &Shape = &format(
    &[typed("matrix", MATRIX), INDICES, result(ALL).derived(ELEMENT, "matrix")],
    " $matrix[$indices]{} : type($matrix) -> type($result)",
);
const MATRIX_INSERT: &Shape = &format(
    &[
        operand("value", ALL).derived(ELEMENT, "matrix"),
        typed("matrix", MATRIX),
        INDICES,
        result(ALL).same_as("matrix"),
    ],
    " $value, $matrix[$indices]{} : type($value), type($matrix) -> type($result)",
);

// A host op waits for the tokens that it is given. If it is `async`, it gives one in place of blocking.
const AFTER: Arg = typed("tokens", TOKEN).many();
const DONE: Arg = giving(TOKEN).named("asyncToken").optional();
const SHARED_BYTES: Arg = word("shared_bytes").optional();

const fn size(name: &'static str) -> Arg {
    typed(name, LAUNCH_SIZE)
}

const ALLOC: &Shape = &custom(&[
    AFTER,
    index("sizes").many(),
    index("symbols").many(),
    flag("hostShared"),
    giving(RANKED_MEMREF).named("memref"),
    DONE,
]);
const MEMCPY: &Shape = &custom(&[AFTER, BUFFER, typed("source", RANKED_MEMREF), DONE]);
const MEMSET: &Shape = &custom(&[AFTER, BUFFER, operand("value", ALL).derived(Derivation::Scalar, "memref"), DONE]);
const REGISTER: &Shape = &format(&[typed("memref", MEMREF)], " $memref{} : type($memref)");

const LAUNCH_FUNC: &Shape = &custom(&[
    AFTER,
    size("grid_x"),
    size("grid_y").same_as("grid_x"),
    size("grid_z").same_as("grid_x"),
    size("block_x").same_as("grid_x"),
    size("block_y").same_as("grid_x"),
    size("block_z").same_as("grid_x"),
    size("cluster_x").optional(),
    size("cluster_y").optional(),
    size("cluster_z").optional(),
    SHARED_BYTES,
    VALUES,
    operand("stream", ALL).optional(),
    attr("kernel", AttrClass::Any),
    DONE,
]);
const LAUNCH: &Shape = &custom(&[
    AFTER,
    index("grid_x"),
    index("grid_y"),
    index("grid_z"),
    index("block_x"),
    index("block_y"),
    index("block_z"),
    index("cluster_x").optional(),
    index("cluster_y").optional(),
    index("cluster_z").optional(),
    SHARED_BYTES,
    attr("module", AttrClass::Symbol).optional(),
    attr("function", AttrClass::Symbol).optional(),
    DONE,
])
.with_regions(Some(1));

ops! {
    dialect Gpu;
    Module = "gpu.module", MODULE, [ISOLATED SYMBOL SYMBOL_TABLE UNORDERED];
    Binary = "gpu.binary", BINARY, [SYMBOL];
    Func = "gpu.func", FUNC, [ISOLATED FUNCTION SYMBOL];
    Return = "gpu.return", RETURN, [PURE TERMINATOR RETURN];
    Yield = "gpu.yield", RETURN_LIKE, [PURE TERMINATOR];
    Terminator = "gpu.terminator", &format(&[], "{}").inside(&[op::Launch]), [PURE TERMINATOR];

    ThreadId = "gpu.thread_id", PER_AXIS, [PURE NAMES_RESULTS];
    BlockId = "gpu.block_id", PER_AXIS, [PURE NAMES_RESULTS];
    BlockDim = "gpu.block_dim", PER_AXIS, [PURE NAMES_RESULTS];
    GridDim = "gpu.grid_dim", PER_AXIS, [PURE NAMES_RESULTS];
    GlobalId = "gpu.global_id", PER_AXIS, [PURE NAMES_RESULTS];
    ClusterId = "gpu.cluster_id", PER_AXIS, [PURE NAMES_RESULTS];
    ClusterDim = "gpu.cluster_dim", PER_AXIS, [PURE NAMES_RESULTS];
    ClusterBlockId = "gpu.cluster_block_id", PER_AXIS, [PURE NAMES_RESULTS];
    ClusterDimBlocks = "gpu.cluster_dim_blocks", PER_AXIS, [PURE NAMES_RESULTS];
    LaneId = "gpu.lane_id", LANE, [PURE];
    SubgroupId = "gpu.subgroup_id", PER_SUBGROUP, [PURE];
    SubgroupSize = "gpu.subgroup_size", PER_SUBGROUP, [PURE];
    NumSubgroups = "gpu.num_subgroups", PER_SUBGROUP, [PURE];

    Barrier = "gpu.barrier", NULLARY, [];
    Shuffle = "gpu.shuffle", SHUFFLE, [NAMES_RESULTS];
    Rotate = "gpu.rotate", ROTATE, [NAMES_RESULTS];
    SubgroupBroadcast = "gpu.subgroup_broadcast", BROADCAST, [];
    AllReduce = "gpu.all_reduce", ALL_REDUCE, [];
    SubgroupReduce = "gpu.subgroup_reduce", SUBGROUP_REDUCE, [];
    Printf = "gpu.printf", PRINTF, [];
    DynamicSharedMemory = "gpu.dynamic_shared_memory", &format(&[giving(RANKED_MEMREF)], "{} : type($result)"), [PURE];

    MatrixLoad = "gpu.subgroup_mma_load_matrix", MATRIX_LOAD, [READS];
    MatrixStore = "gpu.subgroup_mma_store_matrix", MATRIX_STORE, [WRITES];
    MatrixCompute = "gpu.subgroup_mma_compute", MATRIX_PRODUCT, [PURE];
    MatrixConstant = "gpu.subgroup_mma_constant_matrix", MATRIX_SPLAT, [PURE];
    MatrixElementwise = "gpu.subgroup_mma_elementwise", MATRIX_ELEMENTWISE, [PURE];
    MatrixExtract = "gpu.subgroup_mma_extract_thread_local", MATRIX_EXTRACT, [PURE];
    MatrixInsert = "gpu.subgroup_mma_insert_thread_local", MATRIX_INSERT, [PURE];

    Wait = "gpu.wait", &custom(&[AFTER, DONE]), [];
    Alloc = "gpu.alloc", ALLOC, [NAMES_RESULTS];
    Dealloc = "gpu.dealloc", &custom(&[AFTER, BUFFER, DONE]), [];
    Memcpy = "gpu.memcpy", MEMCPY, [];
    Memset = "gpu.memset", MEMSET, [];
    HostRegister = "gpu.host_register", REGISTER, [];
    HostUnregister = "gpu.host_unregister", REGISTER, [];
    SetDefaultDevice = "gpu.set_default_device", &format(&[word("device")], "{} $device"), [];
    LaunchFunc = "gpu.launch_func", LAUNCH_FUNC, [];
    Launch = "gpu.launch", LAUNCH, [];
}
