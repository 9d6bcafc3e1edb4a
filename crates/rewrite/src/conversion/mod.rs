//! The conversion driver: it takes the ops of one body from some dialects to others, and their types with them.
//!
//! A [`Conversion`] says what each type becomes and which ops must go, and rewrites one op at a time through a
//! [`Rewriter`]. The driver visits the ops in the order of the text:
//!
//! 1. A pattern asks for the op's converted operands, builds new ops before it, and calls [`Rewriter::replace`]. The
//!    old op's users are not touched yet, so later patterns still see the input as it was, constants included.
//! 2. Each op that the pattern built is converted in turn, unless it is legal. If the pattern refuses, or one of those
//!    ops cannot be made legal, all that the pattern built is undone.
//! 3. At the end, the users that remain get the new values. Wherever a converted op and an unconverted one disagree on
//!    a value's type, a `builtin.unrealized_conversion_cast` stands between them, right after the value's definition.
//!
//! ```text
//! %0 = arith.addi %a, %a : index          %1 = builtin.unrealized_conversion_cast %a : index to i32
//! "other.use"(%0) : (index) -> ()    →    %2 = spirv.IAdd %1, %1 : i32
//!                                         %3 = builtin.unrealized_conversion_cast %2 : i32 to index
//!                                         "other.use"(%3) : (index) -> ()
//! ```
//!
//! The driver does not enter nested bodies. A caller converts each function with a rewriter of its own, on any thread.

mod casts;
mod driver;
mod rewriter;

pub use casts::reconcile_casts;
pub use driver::{Conversion, Failure, Standing};
pub use rewriter::{Point, Refusal, Rewriter, Rewritten, refuse};
