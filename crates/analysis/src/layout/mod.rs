//! Where the parts of a value lie in memory. All figures are bytes.
//!
//! In a buffer, decorations say so: `Offset` on each member, `ArrayStride` on each array, and `MatrixStride` and
//! `RowMajor` on each member that holds matrices. [`explicit`] reads them. [`standard`] has Vulkan's rules for choosing
//! them where they are not given.

pub mod explicit;
pub mod standard;
