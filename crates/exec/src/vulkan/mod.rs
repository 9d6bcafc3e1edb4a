//! Runs a compute shader on a Vulkan device. The loader is opened at run time, so the program needs none to start.
//!
//! The kernel is lowered all the same, which checks the caller's data as on the CPU. `device` opens a device with the
//! features that the module needs, and `dispatch` gives it the buffers and the binary.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

mod device;
mod dispatch;

pub use device::{DeviceInfo, devices};
pub use dispatch::run;
