//! The limits past which input is refused. `docs/limits.md` explains each.

/// How deep regions may nest. SPIR-V allows 1,023 levels of control flow.
pub const REGION_DEPTH: usize = 2048;
/// How deep a type or an attribute may nest. SPIR-V allows 255 levels of structs.
pub const TYPE_DEPTH: usize = 1024;
/// How long a chain of declarations may be in which each needs one that the text has later.
pub const DECLARATION_DEPTH: usize = 1 << 16;
/// The id bound that any module may have: SPIR-V's universal limit. A larger module may have one id per word.
pub const ID_BOUND: u32 = 0x3F_FFFF;
/// How many elements constants may gain when shared or repeated parts are written out.
pub const CONSTANT_EXPANSION: u64 = 1 << 26;
/// How many words of decorations a module may gain when its decoration groups are applied.
pub const GROUP_WORDS: usize = 1 << 23;
/// How long a name may be that the text repeats at each use. A longer one is kept once, beside a shortened symbol.
pub const REPEATED_NAME: usize = 1024;
/// The length of a longer file name that a line names, times the instructions of the module. Each op spells it out.
pub const REPEATED_FILE_BYTES: usize = 1 << 28;
/// How many block arguments a function's branches may pass, beyond four per word of the function.
pub const BRANCH_ARGUMENTS: usize = 1 << 22;
/// How many attributes one op may have.
pub const ATTRIBUTES_PER_OP: usize = u16::MAX as usize;
/// The size of one input, in bytes.
pub const INPUT_BYTES: usize = u32::MAX as usize - 1;
/// How many ops inlining may add to any module.
pub const INLINING_OPS: usize = 1 << 19;
/// How many more it may add for each op that the module has.
pub const INLINING_FACTOR: usize = 8;
/// How many scalars one LLVM constant may have, and how many those of an input may gain by repeating values.
pub const LLVM_CONSTANT_SCALARS: u64 = CONSTANT_EXPANSION / 16;
/// How many scalars a value may have that is lowered, or run, scalar by scalar.
pub const LLVM_SCALARS: u64 = 1 << 16;
/// How many ops the lowering to LLVM may make in all, beyond 256 for any one op. A long type counts as several.
pub const LLVM_GROWTH: usize = 1 << 20;
/// How many parts of values may be copied one by one in a module, to change their layout.
pub const RELAID_PARTS: usize = 1 << 17;
/// How deep the calls of a kernel that is run may nest.
pub const CALL_DEPTH: usize = 1024;
/// How many ops a kernel that is run may have once its calls are inlined.
pub const RUN_OPS: usize = 1 << 19;
/// How many of those a call counts as.
pub const RUN_OPS_PER_CALL: usize = 16;
/// How many ops on scalars its ops may come to.
pub const RUN_SCALAR_OPS: usize = 1 << 20;
/// How many bytes the values and variables of all invocations of a workgroup may have.
pub const BATCH_BYTES: usize = 1 << 32;
/// How many bytes one thread of a dispatch may print.
pub const PRINTED_BYTES: usize = 1 << 28;
/// How many bytes an invocation's variables may have.
pub const INVOCATION_BYTES: u64 = 1 << 22;
/// How many bytes a workgroup variable may have.
pub const WORKGROUP_BYTES: u64 = 1 << 26;
/// How many invocations a workgroup may have.
pub const WORKGROUP_INVOCATIONS: u64 = 1 << 16;
/// How many bytes a buffer may have.
pub const BUFFER_BYTES: usize = i32::MAX as usize;
/// How many struct members reflection lists for one module. Structs past the limit are listed without theirs.
pub const REFLECTED_MEMBERS: usize = 1 << 18;
/// How many levels of structs reflection opens.
pub const REFLECTED_DEPTH: usize = 32;
/// How many bytes of names and lists the reflection of one module may have.
pub const REFLECTED_BYTES: usize = 1 << 26;
/// How many bytes of text a module may have that is viewed or compared.
pub const LISTED_TEXT: usize = 1 << 26;

/// How many elements of one vector or tensor are computed one by one.
pub const VECTOR_LANES: u64 = 1 << 14;

/// How many ops a kernel may gain by inlining and unrolling, beyond [`INLINING_FACTOR`] times those of its module.
pub const KERNEL_OPS: usize = 1 << 20;
/// How many elements a tensor of a graph may have.
pub const TENSOR_ELEMENTS: usize = 1 << 29;
/// How many dimensions it may have: TOSA's own limit when no level is chosen.
pub const TENSOR_RANK: usize = 32;
/// How many products one element of a convolution or a matrix product may sum when a graph is run.
pub const SUMMED_PRODUCTS: usize = 1 << 24;
/// How many times over the parts of a `.vgf` or a `.tosa` file may be read, where several tables share them.
pub const FLATBUFFER_REREADS: usize = 16;
