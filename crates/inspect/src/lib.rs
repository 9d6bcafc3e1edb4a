//! Looking at modules: what they need, what their interface is, how two differ, and a page to read one in.
//! `docs/inspecting.md` describes the verbs that are built on it.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

#![allow(non_upper_case_globals, reason = "enumerants are matched by the grammar's names")]

#[cfg(feature = "compare")]
pub mod compare;
pub mod environment;
#[cfg(any(feature = "compare", feature = "view"))]
mod listing;
mod printable;
pub mod reflect;
#[cfg(feature = "view")]
pub mod view;

pub use printable::printable;

use spirula_ir::{Body, Op, grow_stack, op};

/// Visits each `spirv.module` in a body, however deep in other modules, with the body that it is in.
pub fn for_each_module<'a>(body: &'a Body, visit: &mut dyn FnMut(&'a Body, Op)) {
    for op in body.top_ops() {
        match body.nested(op) {
            Some(_) if body.kind(op) == op::Module => visit(body, op),
            Some(inner) => grow_stack(|| for_each_module(inner, visit)),
            None => {}
        }
    }
}
