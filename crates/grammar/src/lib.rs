//! The SPIR-V grammar as static tables, and the word-level utilities that the reader and the writer share.
//!
//! The tables are generated from the Khronos grammar files by `cargo xtask`. This crate is a part of
//! `spirula`, whose API is the stable one.

mod enumeration;
mod instruction;
pub mod lookup;
pub mod packed;
pub mod words;

#[rustfmt::skip]
mod generated {
    pub mod availability;
    pub mod constants;
    pub mod enums;
    pub mod instructions;
    pub mod names;
    pub mod pools;
}

pub use enumeration::{EnumInfo, Enumerant, decoration_name, decoration_named};
pub use generated::constants::*;
pub use generated::enums::EnumKind;
pub use generated::instructions::{Class, INSTRUCTIONS, InstructionSet};
pub use generated::names::{EXTENSIONS, NAMES};
pub use instruction::{Instruction, Operand, OperandKind, Quantifier};

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Version {
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Reads the version word of a module's header.
    pub const fn from_word(word: u32) -> Self {
        Self::new((word >> 16) as u8, (word >> 8) as u8)
    }

    pub const fn to_word(self) -> u32 {
        (self.major as u32) << 16 | (self.minor as u32) << 8
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}.{}", self.major, self.minor)
    }
}

/// What a module must declare in order to use an instruction or an enumerant.
#[derive(Debug)]
pub struct Availability {
    /// The first version that has it in its core; `None` if only extensions provide it.
    pub min_version: Option<Version>,
    pub max_version: Option<Version>,
    /// Any one of these enables it. For a capability, the capabilities that it implies.
    pub capabilities: &'static [u32],
    /// Any one of these provides it before `min_version`.
    pub extensions: &'static [&'static str],
}

/// Whether the grammar mentions this extension.
pub fn is_known_extension(name: &[u8]) -> bool {
    EXTENSIONS.binary_search_by(|known| known.as_bytes().cmp(name)).is_ok()
}
