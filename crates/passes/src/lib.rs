//! The pass manager, the passes and the linker. `docs/passes.md` describes each pass.
//!
//! A pass is one file, and one line of [`PASSES`].
//!
//! This crate is a part of `spirula`, whose API is the stable one.

// The machinery.
mod freeze;
mod interface;
mod layout;
mod link;
mod options;
mod pass;
mod pipeline;
mod registry;
mod remap;
mod spec_constants;

// The passes.
mod canonicalize;
mod canonicalize_gl;
mod combine_modules;
mod cse;
mod decorate_layout;
mod extract_entry_point;
mod inline;
mod lower_abi;
mod promote_replicated;
mod promote_variables;
mod rebind;
mod remove_dead_values;
mod repair;
mod rewrite_inserts;
mod set_spec_constants;
mod strip_all;
mod strip_debuginfo;
mod symbol_dce;
mod trim_capabilities;
mod unify_aliased;
mod update_vce;
mod webgpu_prepare;

pub use freeze::{freeze_operations, freeze_spec_constants, frozen_module};
pub use inline::has_special_parameter;
pub use link::{LinkOptions, link};
pub use options::PassOptions;
pub use pass::{Message, OnModule, Outcome, Pass, Registration, Target};
pub use pipeline::{Event, Pipeline};
pub use registry::PASSES;
pub use remap::{identified_like, numbered, rename_symbols};
pub use spirula_rewrite::{self as rewrite, Environment, fold_once};
