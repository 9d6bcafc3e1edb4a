//! Constant evaluation, in four layers that each build on the one before.
//!
//! [`scalar`] says what an op computes on the bits of one component. [`lanes`] takes scalar and vector attributes apart
//! into such bits. [`compute`] applies an op to whole [`Constant`]s. [`GlobalConstants`] follows symbols, and so gives
//! the values of specialization constants and of the expressions on them. Beside them, [`functions`] computes what
//! only an optimizer folds.

pub mod functions;
pub mod lanes;
pub mod scalar;
mod specialization;
mod value;

pub use specialization::{GlobalConstants, is_specialized};
pub use value::{Constant, compute, element_of};
