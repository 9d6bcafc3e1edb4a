//! The steps that remove what a module declares and does not use.

pub mod members;
pub mod unused;
