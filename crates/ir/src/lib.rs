//! The IR: MLIR's SPIR-V dialect, extended so that it holds any SPIR-V module.
//!
//! A [`Context`] interns strings, types and attributes, and is shared between threads. A [`Body`] is the
//! flat arena of one isolated region: a module's list of globals, or one function. [`op`] lists the ops,
//! and [`OpDef`] states each fact about one. `docs/architecture.md` gives the reasons.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod attributes;
pub mod availability;
mod body;
pub mod constants;
mod context;
pub mod decorations;
mod diagnostic;
mod dominators;
mod interner;
pub mod limits;
mod module;
pub mod names;
pub mod operands;
pub mod ops;
pub mod parallel;
mod record;
pub mod rules;
mod spelling;
pub mod structured;
pub mod symbols;
pub mod target;
mod type_class;
mod types;

pub use attributes::{Attr, AttrKind, NamedAttr};
pub use body::{Block, Body, NewOp, Op, Region, Successor, Value, ValueDef};
pub use context::{Context, Str};
pub use diagnostic::{Diagnostic, Loc, Origin};
pub use dominators::{Dominators, Graph};
pub use module::Module;
pub use ops::{OpDef, OpKind, Traits, op};
pub use record::Record;
pub use spelling::did_you_mean;
pub use spirula_grammar as grammar;
pub use type_class::TypeClass;
pub use types::{Container, Decoration, FloatKind, ImageType, Length, Member, Signedness, StructBody, Type, TypeKind};

/// A hash map with the hasher that the project uses. Its order must never reach the output.
pub type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub type Set<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;

/// Runs one step of a recursion whose depth the input decides, on a new stack segment if this one runs low.
#[inline]
pub fn grow_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, step)
}
