//! Runs a compute shader on a Vulkan device. The loader is opened at run time, so the program needs none to start.
//!
//! The kernel is lowered all the same, which checks the caller's data as on the CPU. `device` opens a device with the
//! features that the module needs, `resources` puts the data there, and `dispatch` runs the binary.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

mod device;
mod dispatch;
mod formats;
mod objects;
mod resources;

pub use device::{DeviceInfo, devices};
pub use dispatch::run;
