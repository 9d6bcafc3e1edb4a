//! The IR: the data that every other crate reads or changes, and the dialects that give it meaning.
//!
//! A [`Context`] interns strings, types and attributes, and is shared between threads. A [`Body`] is the flat arena of
//! one isolated region: a module's list of globals, or one function. An op in a body has an [`OpKind`], which is a row
//! in the table of one of the [`dialects`].
//!
//! A dialect is written in the terms of three modules: [`define`] for its tables, [`rules`] for its checks, and
//! [`syntax`] for its custom forms. `docs/architecture.md` gives the reasons.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod attributes;
mod body;
mod context;
pub mod define;
mod diagnostic;
pub mod dialects;
mod interner;
pub mod limits;
mod module;
pub mod names;
pub mod parallel;
mod printable;
pub mod rules;
mod side_table;
mod spelling;
mod stack;
pub mod structured;
pub mod symbols;
pub mod syntax;
mod type_class;
mod types;
mod view;

pub use attributes::{Attr, AttrKind, NamedAttr};
pub use body::{Appended, Block, Body, NewOp, Op, Region, Successor, Value, ValueDef};
pub use context::{Context, Str};
pub use define::{Enumeration, OpDef, OpKind, Record, Traits, TypeName};
pub use diagnostic::{Diagnostic, Loc, Origin};
// Nearly every crate works on SPIR-V, so the parts of that dialect have short paths: `op::IAdd`.
pub use dialects::spirv::{availability, constants, decorations, op, operands, target};
pub use dialects::*;
pub use module::Module;
pub use printable::printable;
pub use side_table::{Arena, Key, SideTable};
pub use spelling::did_you_mean;
pub use spirula_grammar as grammar;
pub use stack::{grow_stack, note_start_of_main};
pub use syntax::MlirVersion;
pub use type_class::TypeClass;
pub use types::{Container, Decoration, FloatKind, ImageType, Length, Member, Signedness, StructBody, Type, TypeKind};
pub use view::OpView;

/// A hash map with the hasher that the project uses. Its order must never reach the output.
pub type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub type Set<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;
