//! The enums and records of the gpu dialect, and the names of its attributes.

use crate::define::{Enumeration, EnumerationDef, Record, RecordDef, Spelling, definitions};
use crate::names::attribute_names;

attribute_names! {
    A_TRANSPOSE = "a_transpose",
    B_TRANSPOSE = "b_transpose",
    BROADCAST_TYPE = "broadcast_type",
    CLUSTER_SIZE = "cluster_size",
    CLUSTER_STRIDE = "cluster_stride",
    DIMENSION = "dimension",
    FUNCTION = "function",
    GPU_CONTAINER_MODULE = "gpu.container_module",
    GPU_KERNEL = "gpu.kernel",
    GPU_KNOWN_BLOCK_SIZE = "gpu.known_block_size",
    HOST_SHARED = "hostShared",
    KERNEL = "kernel",
    KNOWN_BLOCK_SIZE = "known_block_size",
    KNOWN_CLUSTER_SIZE = "known_cluster_size",
    KNOWN_GRID_SIZE = "known_grid_size",
    LEAD_DIMENSION = "leadDimension",
    MODE = "mode",
    MODULE = "module",
    OBJECTS = "objects",
    OFFLOADING_HANDLER = "offloadingHandler",
    OFFSET = "offset",
    OP = "op",
    OP_TYPE = "opType",
    PRIVATE_ATTRIB_ATTRS = "private_attrib_attrs",
    TARGETS = "targets",
    TRANSPOSE = "transpose",
    UNIFORM = "uniform",
    UPPER_BOUND = "upper_bound",
    WIDTH = "width",
    WORKGROUP_ATTRIB_ATTRS = "workgroup_attrib_attrs",
    WORKGROUP_ATTRIBUTIONS = "workgroup_attributions",
}

definitions! {
    Gpu, ENUMERATIONS: [EnumerationDef] as Enumeration;
    AddressSpace = EnumerationDef::new("address_space", Spelling::Bracketed, &[("global", 1), ("workgroup", 2), ("private", 3)]);
    Dimension = EnumerationDef::new("dim", Spelling::Keyword, &[("x", 0), ("y", 1), ("z", 2)]);
    ShuffleMode = EnumerationDef::new("shuffle_mode", Spelling::Keyword, &[("xor", 0), ("down", 1), ("up", 2), ("idx", 3)]);
    BroadcastSource = EnumerationDef::new("broadcast", Spelling::Keyword, &[("first_active_lane", 0), ("specific_lane", 1)]);
    GroupReduction = EnumerationDef::new("all_reduce_op", Spelling::Keyword, &[
        ("add", 0), ("mul", 1), ("minui", 2), ("minsi", 3), ("minnumf", 4), ("maxui", 5), ("maxsi", 6), ("maxnumf", 7),
        ("and", 8), ("or", 9), ("xor", 10), ("minimumf", 11), ("maximumf", 12),
    ]);
    MatrixElementwise = EnumerationDef::new("mma_element_wise", Spelling::Keyword, &[
        ("addf", 0), ("mulf", 1), ("subf", 2), ("maxf", 3), ("minf", 4), ("divf", 5), ("addi", 6), ("muli", 7), ("subi", 8),
        ("divs", 9), ("divu", 10), ("negatef", 11), ("negates", 12), ("extf", 13),
    ]);
}

definitions! {
    Gpu, RECORDS: [RecordDef] as Record;
    /// A compiled module. Its format is a string, and is left out if it is `fatbin`.
    GpuObject = RecordDef::new("object", &["target", "properties", "format", "object"]);
    /// Which object of a binary to use: its number or its target. Without either, the first.
    GpuSelectObject = RecordDef::new("select_object", &["target"]);
}
