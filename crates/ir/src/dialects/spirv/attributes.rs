//! The `#spirv.…` attributes that are a list of fields: MLIR's, and those that spirula adds for constants.
//!
//! Numbers are `i32` attributes, enumerants are enum attributes, and lists are arrays, unless noted.

use crate::define::{Record, RecordDef, definitions};

definitions! {
    Spirv, RECORDS: [RecordDef] as Record;
    /// The version is the enum `Version`, and the extensions are strings.
    Vce = RecordDef::new("vce", &["version", "capabilities", "extensions"]);
    /// A client API, vendor or device type that is `Unknown` is left out.
    TargetEnv = RecordDef::new("target_env",
        &["vce", "client_api", "vendor", "device_type", "device_id", "limits"]);
    /// A field that has its default value is left out.
    ResourceLimits = RecordDef::new("resource_limits", &[
        "max_compute_shared_memory_size", "max_compute_workgroup_invocations", "max_compute_workgroup_size",
        "subgroup_size", "min_subgroup_size", "max_subgroup_size", "cooperative_matrix_properties_khr",
        "cooperative_matrix_properties_nv"
    ]);
    CooperativeMatrixPropertiesKhr = RecordDef::new("coop_matrix_props_khr",
        &["m_size", "n_size", "k_size", "a_type", "b_type", "c_type", "result_type", "acc_sat", "scope"]);
    CooperativeMatrixPropertiesNv = RecordDef::new("coop_matrix_props_nv",
        &["m_size", "n_size", "k_size", "a_type", "b_type", "c_type", "result_type", "scope"]);
    /// The workgroup size is a dense array of `i32`.
    EntryPointAbi = RecordDef::new("entry_point_abi", &["workgroup_size", "subgroup_size", "target_width"]);
    InterfaceVarAbi = RecordDef::new("interface_var_abi", &["descriptor_set", "binding", "storage_class"]);
    Linkage = RecordDef::new("linkage_attributes", &["linkage_name", "linkage_type"]);
    CacheControlLoad = RecordDef::new("cache_control_load_intel", &["cache_level", "load_cache_control"]);
    CacheControlStore = RecordDef::new("cache_control_store_intel", &["cache_level", "store_cache_control"]);

    /// `#spirv.null`: `OpConstantNull` of the type that its place gives it.
    Null = RecordDef::new("null", &[]);
    /// `#spirv.undef`: `OpUndef` of the type that its place gives it.
    Undef = RecordDef::new("undef", &[]);
    /// `#spirv.replicate<VALUE>`: a composite whose elements are all this value.
    Replicate = RecordDef::new("replicate", &["value"]);
    /// `#spirv.constant<VALUE, TYPE>`: a constant whose attribute does not tell its type. The type is a type attribute.
    Constant = RecordDef::new("constant", &["value", "constant_type"]);
    /// `#spirv.anchor<"NAME">`: the value in a function or graph that has this `debug.anchor`, or the block whose
    /// terminator has it.
    Anchor = RecordDef::new("anchor", &["name"]);
    /// `#spirv.instruction_set<"NAME">`: the `OpExtInstImport` of this set.
    InstructionSet = RecordDef::new("instruction_set", &["name"]);
    /// `#spirv.decoration_group`: an `OpDecorationGroup`, which decorates nothing.
    DecorationGroup = RecordDef::new("decoration_group", &[]);
}
