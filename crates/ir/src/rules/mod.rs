//! The means by which a dialect states the rules of its ops.
//!
//! [`check_alone`] tells what can be told from one op and the ops that define its operands: first what the op's shape
//! states, then its dialect's own rules. The reader of binaries uses it to choose between MLIR's op and the grammar op.
//! The `verify` crate walks a module, and adds the rules that need an op's [`Surroundings`].

pub mod function;
mod shape;
pub mod shaped;
mod surroundings;
mod violation;

pub(crate) use shape::check as check_shape;
pub use shape::is_of_class;
pub use surroundings::{Scope, Surroundings};
pub use violation::{Checked, Violation, broken, fail, require, require_type, require_types};

use crate::{OpView, Traits, names};

/// Checks one op, which need not be in a block. Success allocates nothing, except on a nested constant.
pub fn check_alone(op: &OpView<'_>) -> Checked {
    let def = op.kind.def();
    shape::check(op, def.shape)?;
    if def.traits.intersects(Traits::SYMBOL | Traits::IN_MODULE) {
        check_visibility(op)?;
    }
    def.dialect.check_alone(op)
}

fn check_visibility(op: &OpView<'_>) -> Checked {
    let Some(visibility) = op.attr(names::SYM_VISIBILITY) else { return Ok(()) };
    let name = visibility.as_string().map(|name| op.context.bytes(name));
    let is_known = matches!(name, Some(b"public" | b"private" | b"nested"));
    require(is_known, r#"the visibility must be "public", "private" or "nested""#, &[])
}
