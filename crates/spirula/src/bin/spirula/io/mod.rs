//! The files that the verbs read and write. Every verb goes through here, so all treat paths, pipes and failures alike.

pub mod batch;
pub mod files;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
pub mod input;
#[cfg(unix)]
mod interruption;
pub mod output;
mod staged;
