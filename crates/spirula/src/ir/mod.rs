//! Reading a module's IR: ops, the values between them, and their types and attributes.
//!
//! The IR has MLIR's shape. An [`Op`] takes and gives [`Value`]s, and has named [`Attribute`]s. It may hold
//! [`Region`]s, which are lists of [`Block`]s, which are lists of ops. A module and a function are ops too.
//! Start at [`Module::root`](crate::Module::root).
//!
//! Every handle here is small, is `Copy`, and borrows its module. None of them needs a module that verifies. To change
//! a module, write a pass.
//!
//! ```
//! # #[cfg(feature = "text")] {
//! let text = r#"
//!     spirv.func @twice(%x: f32) -> f32 "None" {
//!       %sum = spirv.FAdd %x, %x : f32
//!       spirv.ReturnValue %sum : f32
//!     }"#;
//! let module = spirula::Module::from_text(text, &Default::default())?;
//! let sum = module.root().walk().find(|op| op.name() == "spirv.FAdd").unwrap();
//! let x = sum.operands().next().unwrap();
//! assert_eq!(x.ty().to_string(), "f32");
//! assert_eq!(module.root().uses().of(x).len(), 2);
//! assert_eq!(sum.parent().unwrap().symbol_name().unwrap(), "twice");
//! # }
//! # Ok::<(), spirula::Error>(())
//! ```

mod data;
mod indexes;
mod structure;

pub use data::{Attribute, AttributeKind, Member, Type, TypeKind};
pub use indexes::{Symbols, Use, Uses};
pub use structure::{Block, Op, Region, Value};
