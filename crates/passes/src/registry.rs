//! The list of passes, by the names that flags and pipelines use. `--help` prints their summaries in this order.

use crate::pass::{OnModule, OnRequirements, Pass};
use crate::*;

/// Defines `PASSES` from a name, a summary and a constructor for each pass.
#[macro_export]
macro_rules! passes {
    ($($name:literal, $summary:literal, $create:expr;)*) => {
        pub const PASSES: &[$crate::Registration] = &[$($crate::Registration { name: $name, summary: $summary, create: $create }),*];
    };
}

fn plain(pass: impl Pass + 'static) -> Result<Box<dyn Pass>, String> {
    Ok(Box::new(pass))
}

passes! {
    "canonicalize", "Fold constants, simplify ops and erase dead code", canonicalize::create;
    "cse", "Share equal pure ops", |_| plain(cse::Cse);
    "inline", "Copy callees into their callers", |options| inline::create(options, PASSES);
    "symbol-dce", "Erase unused private symbols", |_| plain(symbol_dce::run);
    "remove-dead-values", "Erase unused pure ops, block arguments and parameters", |_| plain(remove_dead_values::run);
    "strip-debuginfo", "Drop locations and other debug information", |_| plain(strip_debuginfo::run);
    "strip-all", "Drop names and non-semantic instructions too", |_| plain(strip_all::run);
    "decorate-spirv-composite-type-layout", "Give the structs of buffers offsets and strides", |_| plain(decorate_layout::run);
    "spirv-canonicalize-gl", "Turn pairs of selects into GLSL clamps", |_| plain(canonicalize_gl::run);
    "spirv-lower-abi-attrs", "Turn ABI attributes into globals and entry points", |_| plain(OnModule(lower_abi::run));
    "spirv-promote-to-replicated-constants", "Write splats as replicated composites", |_| plain(OnModule(promote_replicated::run));
    "spirv-rewrite-inserts", "Turn chains of inserts into constructs", |_| plain(OnModule(rewrite_inserts::run));
    "spirv-unify-aliased-resource", "Make the aliased buffers of a binding one", |_| plain(OnModule(unify_aliased::run));
    "spirv-update-vce", "Deduce the version, capabilities and extensions", |_| plain(OnRequirements(update_vce::run));
    "spirv-webgpu-prepare", "Expand the ops that WebGPU lacks", |_| plain(OnModule(webgpu_prepare::run));
    "test-spirv-module-combiner", "Join the spirv.modules of a file", |_| plain(combine_modules::run);
    "spirv-set-spec-constants", "Set specialization constants: ID=VALUE,... and optionally freeze", set_spec_constants::create;
    "spirv-extract-entry-point", "Keep the entry point NAME and what it needs", extract_entry_point::create;
    "spirv-promote-variables", "Turn the variables of functions into values", |_| plain(OnModule(promote_variables::run));
    "spirv-rebind", "Move resources: SET.BINDING=SET.BINDING,...", rebind::create;
    "spirv-trim-capabilities", "Drop the capabilities and extensions that nothing needs", |_| plain(OnRequirements(trim_capabilities::run));
    "spirv-repair", "Add missing capabilities, extensions and interface variables", |_| plain(OnModule(repair::run));
}
