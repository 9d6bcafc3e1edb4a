//! The steps that take work away from memory.

mod access;
pub mod copies;
pub mod dead_stores;
pub mod localize;
pub mod scalarize;
