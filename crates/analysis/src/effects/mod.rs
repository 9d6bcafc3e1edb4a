//! What an op does besides computing its results, and so what a pass may do with it.
//!
//! [`Effects`] says which kinds of [`Memory`] an op reads and writes, and what else ties it to its place.
//! [`EffectFinder`] works that out for any op of a module, through regions and calls. The free functions answer simpler
//! questions without looking at the module.

mod finder;
mod predicates;
mod summary;

pub use finder::EffectFinder;
pub use predicates::{is_convergent, is_descriptive, is_marked_volatile, is_pinned, is_removable};
pub use summary::{Effects, Memory};
