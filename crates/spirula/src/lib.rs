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
//! Each part is a cargo feature: `text`, `verify`, `decode`, `encode`, `passes`, `llvm`, `reflect`, `check`,
//! `compile`, `inspect`, `graph` and
//! `run`. The default, `cli`, is all of them and the program, which is built on this API. Nothing here panics on bad
//! input: it gives an [`Error`] that says where the fault is. `docs/library.md` is the guide.

#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "each feature uses a part of what they share"))]

pub mod availability;
#[cfg(feature = "encode")]
pub mod builder;
#[cfg(feature = "check")]
mod check;
#[cfg(feature = "compile")]
mod compile;
#[cfg(feature = "decode")]
mod decode;
#[cfg(feature = "encode")]
mod encode;
mod error;
#[cfg(feature = "passes")]
mod function_editor;
#[cfg(feature = "graph")]
pub mod graph;
mod input;
#[cfg(feature = "inspect")]
mod inspect;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal;
pub mod ir;
mod lines;
#[cfg(feature = "passes")]
mod link;
#[cfg(feature = "llvm")]
mod llvm;
mod mistakes;
mod module;
mod owners;
#[cfg(feature = "passes")]
mod passes;
#[cfg(any(feature = "cli-entry", all(feature = "cli", clippy)))]
#[cfg_attr(not(feature = "cli-entry"), allow(dead_code, reason = "only the lints are wanted"))]
#[allow(clippy::field_reassign_with_default, reason = "it sets options as code outside this crate must")]
#[path = "bin/spirula/program.rs"]
mod program;
#[cfg(feature = "reflect")]
pub mod reflect;
#[cfg(feature = "run")]
pub mod run;
mod source;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "verify")]
mod verify;

#[cfg(feature = "check")]
pub use check::{CheckOptions, Relaxations, TargetEnv};
#[cfg(feature = "compile")]
pub use compile::{CompileOptions, Optimization};
#[cfg(feature = "decode")]
pub use decode::DecodeOptions;
#[cfg(feature = "encode")]
pub use encode::EncodeOptions;
pub use error::{Error, ErrorKind, Note, Position, SourceLocation};
#[cfg(feature = "passes")]
pub use function_editor::{FunctionEditor, OpId, ValueId};
pub use input::Input;
#[cfg(feature = "inspect")]
pub use inspect::{DiffOptions, Difference, Info, View};
#[cfg(feature = "passes")]
pub use link::LinkOptions;
pub use module::Module;
#[cfg(feature = "passes")]
pub use passes::{PassEvent, PassInfo, Passes, Snapshot};
#[cfg(feature = "text")]
#[doc(inline)]
pub use spirula_ir::MlirVersion;
#[cfg(feature = "text")]
pub use text::{ParseOptions, PrintOptions};

/// The limits that a caller can test before it reads or allocates. `docs/limits.md` has the rest.
pub mod limits {
    /// The most bytes of a text or a binary.
    pub const INPUT_BYTES: usize = spirula_ir::limits::INPUT_BYTES;
    /// The most bytes of a buffer that a kernel runs on.
    pub const BUFFER_BYTES: usize = spirula_ir::limits::BUFFER_BYTES;
}

/// Help with messages that quote what a user wrote.
pub mod messages {
    #[doc(inline)]
    pub use spirula_ir::{did_you_mean, printable};
}

/// Limits the threads that spirula uses in this process; 0 is one per core, and 1,024 is the most. Call it before any other work.
///
/// Only large modules use threads at all, and results never depend on their number.
pub fn set_threads(count: usize) {
    spirula_ir::parallel::set_threads(count.min(1024));
}

/// How many threads spirula uses at most.
pub fn thread_count() -> usize {
    spirula_ir::parallel::thread_count()
}

/// Tells spirula that this is the start of `main`, where the stack has 1 MB of room or more. It then need not ask the system
/// how much there is, which saves a program that handles one small shader a thirtieth of its time.
pub fn note_start_of_main() {
    spirula_ir::note_start_of_main();
}

// The program's files are written for a crate of their own. These give them the same paths here, and clippy
// checks that they do even without the feature.
#[cfg(any(feature = "cli-entry", all(feature = "cli", clippy)))]
extern crate self as spirula;
#[cfg(any(feature = "cli-entry", all(feature = "cli", clippy)))]
use program::*;

/// The whole `spirula` program, for a package that cannot install an executable. The first word is the program's name.
///
/// It handles signals and leaves memory unfreed, so the process must do nothing afterwards but exit.
#[cfg(feature = "cli-entry")]
pub fn run_program(words: Vec<std::ffi::OsString>) -> std::process::ExitCode {
    program::run(words).into()
}
