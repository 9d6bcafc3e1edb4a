//! The attributes that are a fixed list of fields: the dialect's own, locations, and spirula's constants.

macro_rules! records {
    ($($(#[$doc:meta])* $record:ident $mnemonic:literal [$($field:ident),*],)*) => {
        /// Which attribute a record is. A field that is left out is `None`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Record {
            $($(#[$doc])* $record,)*
        }

        impl Record {
            pub const ALL: &[Self] = &[$(Self::$record),*];

            /// What follows `#spirv.`; empty for a builtin attribute.
            pub const fn mnemonic(self) -> &'static str {
                match self { $(Self::$record => $mnemonic,)* }
            }

            pub const fn fields(self) -> &'static [&'static str] {
                match self { $(Self::$record => &[$(stringify!($field)),*],)* }
            }
        }
    };
}

// Numbers are `i32` attributes, enumerants are enum attributes, and lists are arrays, unless noted.
records! {
    /// The version is the enum `Version`, and the extensions are strings.
    Vce "vce" [version, capabilities, extensions],
    /// A client API, vendor or device type that is `Unknown` is left out.
    TargetEnv "target_env" [vce, client_api, vendor, device_type, device_id, limits],
    /// A field that has its default value is left out.
    ResourceLimits "resource_limits" [
        max_compute_shared_memory_size, max_compute_workgroup_invocations, max_compute_workgroup_size, subgroup_size,
        min_subgroup_size, max_subgroup_size, cooperative_matrix_properties_khr, cooperative_matrix_properties_nv
    ],
    CooperativeMatrixPropertiesKhr "coop_matrix_props_khr"
        [m_size, n_size, k_size, a_type, b_type, c_type, result_type, acc_sat, scope],
    CooperativeMatrixPropertiesNv "coop_matrix_props_nv"
        [m_size, n_size, k_size, a_type, b_type, c_type, result_type, scope],
    /// The workgroup size is a dense array of `i32`.
    EntryPointAbi "entry_point_abi" [workgroup_size, subgroup_size, target_width],
    InterfaceVarAbi "interface_var_abi" [descriptor_set, binding, storage_class],
    Linkage "linkage_attributes" [linkage_name, linkage_type],
    CacheControlLoad "cache_control_load_intel" [cache_level, load_cache_control],
    CacheControlStore "cache_control_store_intel" [cache_level, store_cache_control],

    /// `#spirv.null`: `OpConstantNull` of the type that its place gives it.
    Null "null" [],
    /// `#spirv.undef`: `OpUndef` of the type that its place gives it.
    Undef "undef" [],
    /// `#spirv.replicate<VALUE>`: a composite whose elements are all this value.
    Replicate "replicate" [value],
    /// `#spirv.constant<VALUE, TYPE>`: a constant whose attribute does not tell its type. The type is a type attribute.
    Constant "constant" [value, constant_type],
    /// `#spirv.anchor<"NAME">`: the value in a function or graph that has this `debug.anchor`, or the block whose
    /// terminator has it.
    Anchor "anchor" [name],
    /// `#spirv.instruction_set<"NAME">`: the `OpExtInstImport` of this set.
    InstructionSet "instruction_set" [name],
    /// `#spirv.decoration_group`: an `OpDecorationGroup`, which decorates nothing.
    DecorationGroup "decoration_group" [],

    /// `@root::@nested`; the path is an array of symbols.
    NestedSymbol "" [path],
    /// `dense_resource<NAME> : TYPE`; the data is a dense array of `i8` that starts with the alignment.
    DenseResource "" [name, resource_type, data],
    /// An attribute that spirula does not interpret: its text as a string, and its type if it has one.
    Opaque "" [text, opaque_type],
    UnknownLoc "" [],
    FileLoc "" [file, line, column, end_line, end_column],
    NameLoc "" [name, child],
    CallSiteLoc "" [callee, caller],
    FusedLoc "" [locations, metadata],
}
