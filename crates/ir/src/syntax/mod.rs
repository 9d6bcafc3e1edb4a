//! The means by which a dialect states syntax that no format can.
//!
//! A dialect reads through a [`Reader`] and prints through a [`Writer`]. The `text` crate implements both, so a
//! dialect's folder holds its own syntax without depending on that crate. Each form is a pair of functions:
//!
//! ```text
//! fn parse_undef<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
//!     state.results.push(reader.colon_type()?);
//!     Ok(())
//! }
//!
//! fn print_undef(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
//!     let (([], [ty]), ()) = (op.parts()?, op.has_only(&[])?);
//!     out.put(" : ").ty(ty);
//!     Some(())
//! }
//! ```
//!
//! `function`, `module`, `switch` and `pieces` hold the forms that several dialects share.

pub mod function;
pub mod module;
pub mod pieces;
mod reader;
pub mod result_names;
mod state;
pub mod switch;
mod writer;

pub use reader::Reader;
pub use state::{Argument, OpState, Parsed, Types, Use, Uses};
pub use writer::{MlirVersion, RegionStyle, Writer};

/// For a printer: `None`, which asks for the generic form, unless a condition holds.
#[inline]
pub fn only_if(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The error for an op that is written in a custom form which it does not have.
pub fn only_generic<'a>(reader: &mut impl Reader<'a>, state: &OpState) -> Parsed {
    let name = state.kind.name();
    reader.fail_at(state.position, format!("'{name}' has only the generic form, \"{name}\"(…)"))
}

/// The printer of such an op.
pub fn print_generic(_: &mut impl Writer, _: &crate::OpView<'_>) -> Option<()> {
    None
}

/// Implements `parse_op` and `print_op` of a dialect's `Definition`, from lines of `Op | Op => parser, printer;`.
/// A first line of `else parser, printer;` is for the ops that no other lists.
macro_rules! custom_forms {
    (else $parse_other:path, $print_other:path; $($($kind:path)|+ => $parse:path, $print:path;)*) => {
        #[inline]
        fn parse_op<'a>(
            reader: &mut impl $crate::syntax::Reader<'a>,
            state: &mut $crate::syntax::OpState,
        ) -> $crate::syntax::Parsed {
            match state.kind {
                $($($kind)|+ => $parse(reader, state),)*
                _ => $parse_other(reader, state),
            }
        }

        #[inline]
        fn print_op(out: &mut impl $crate::syntax::Writer, op: &$crate::OpView<'_>) -> Option<()> {
            match op.kind {
                $($($kind)|+ => $print(out, op),)*
                _ => $print_other(out, op),
            }
        }
    };
    ($($lines:tt)*) => {
        $crate::syntax::custom_forms! { else $crate::syntax::only_generic, $crate::syntax::print_generic; $($lines)* }
    };
}
pub(crate) use custom_forms;
