//! MLIR's SPIR-V dialect without LLVM: any SPIR-V module to MLIR text and back, losing nothing.
//!
//! ```
//! # #[cfg(all(feature = "text", feature = "decode", feature = "encode"))] {
//! use spirula::Module;
//!
//! let text = r#"
//!     spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
//!       spirv.func @main() "None" { spirv.Return }
//!       spirv.EntryPoint "Vertex" @main
//!     }"#;
//! let binary = Module::from_text(text, &Default::default())?.to_binary(&Default::default())?;
//! let again = Module::from_binary(&binary, &Default::default())?;
//! assert!(again.to_text(&Default::default()).contains("spirv.func @main()"));
//! # }
//! # Ok::<(), spirula::Error>(())
//! ```
//!
//! Each part is a cargo feature: `text`, `verify`, `decode`, `encode`, `passes`, `llvm` and `reflect`. The default, `cli`, is all of
//! them and the program. Nothing here panics on bad input: it gives an [`Error`] that says where the fault is.

#![warn(missing_docs)]

pub mod availability;
#[cfg(feature = "encode")]
pub mod builder;
#[cfg(feature = "decode")]
mod decode;
#[cfg(feature = "encode")]
mod encode;
mod error;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "llvm")]
mod llvm;
#[cfg(feature = "passes")]
mod passes;
#[cfg(feature = "reflect")]
pub mod reflect;
#[cfg(feature = "text")]
mod text;

#[cfg(feature = "decode")]
pub use decode::DecodeOptions;
#[cfg(feature = "encode")]
pub use encode::EncodeOptions;
pub use error::{Error, ErrorKind, Position};
#[cfg(feature = "passes")]
pub use passes::{FunctionEditor, LinkOptions, OpId, Passes, ValueId};
#[cfg(feature = "text")]
pub use text::{ParseOptions, PrintOptions};

/// A module in memory: a `spirv.module`, or any other top-level op of a text.
#[cfg_attr(not(feature = "verify"), allow(dead_code))]
pub struct Module {
    ir: spirula_ir::Module,
    source: error::Source,
}

impl std::fmt::Debug for Module {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Module").field("root", &self.ir.top.kind(self.ir.root())).finish_non_exhaustive()
    }
}

#[cfg(feature = "verify")]
impl Module {
    /// Checks symbols, dominance, terminators, and each op's operands, attributes and types.
    pub fn verify(&self) -> Result<(), Error> {
        match internal::verify(&self.ir, false).into_iter().next() {
            Some(first) => Err(self.source.error(ErrorKind::Invalid, first)),
            None => Ok(()),
        }
    }
}

/// Limits the threads that spirula uses in this process; 0 is one per core, and 1,024 is the most. Call it before any other work.
///
/// Only large modules use threads at all, and results never depend on their number.
pub fn set_threads(count: usize) {
    spirula_ir::parallel::set_threads(count.min(1024));
}
