//! The words in which data is given to a kernel: where it goes, and what its numbers are.

use crate::{Error, ErrorKind};
use spirula_exec::{Key, Number};
use std::fmt;

/// Where a kernel finds a resource. It is made from `(set, binding)`, or parsed from `SET.BINDING`,
/// `SET.BINDING[INDEX]`, an argument's number or a member's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Slot {
    /// A descriptor.
    #[non_exhaustive]
    Binding {
        /// The descriptor set.
        set: u32,
        /// The number within the set.
        binding: u32,
        /// The position in an array of descriptors; else 0.
        index: u32,
    },
    /// An argument of an OpenCL kernel. The first is 0.
    Argument(u32),
    /// The buffer whose address is the member of this name, in the push constants or a uniform block.
    Member(String),
}

impl Slot {
    /// An element of an array of descriptors.
    pub fn element(set: u32, binding: u32, index: u32) -> Self {
        Self::Binding { set, binding, index }
    }

    pub(super) fn key(&self) -> Key {
        match *self {
            Self::Binding { set, binding, index } => Key::Binding { set, binding, index },
            Self::Argument(index) => Key::Argument(index),
            Self::Member(ref name) => Key::Member(name.clone()),
        }
    }
}

impl From<(u32, u32)> for Slot {
    fn from((set, binding): (u32, u32)) -> Self {
        Self::element(set, binding, 0)
    }
}

impl std::str::FromStr for Slot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return Ok(Self::Member(text.to_owned()));
        }
        let (both, index) = text.strip_suffix(']').and_then(|rest| rest.split_once('[')).unwrap_or((text, "0"));
        let binding = |(set, binding): (&str, &str)| {
            Some(Self::element(set.parse().ok()?, binding.parse().ok()?, index.parse().ok()?))
        };
        let slot = text.parse().ok().map(Self::Argument).or_else(|| binding(both.split_once('.')?));
        slot.ok_or_else(|| Error::new(ErrorKind::Argument, "expected SET.BINDING, as in 0.1"))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key().fmt(out)
    }
}

/// The type of the numbers in a buffer or an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are Rust's own types")]
pub enum Element {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Element {
    pub(super) fn inner(self) -> spirula_exec::Element {
        let number = match self {
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => Number::Unsigned,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Number::Signed,
            Self::F16 | Self::F32 | Self::F64 => Number::Float,
        };
        let bytes = match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        };
        spirula_exec::Element { number, bytes }
    }
}

/// How a sampler reads between texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// It takes the texel that the point is in.
    #[default]
    Nearest,
    /// It blends the texels around the point.
    Linear,
}

/// What a sampler reads outside its image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Addressing {
    /// The texel at the edge.
    #[default]
    Clamp,
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// Transparent black.
    Border,
}

pub(super) fn sampler(filter: Filter, addressing: Addressing) -> spirula_exec::Sampler {
    let addressing = match addressing {
        Addressing::Clamp => spirula_exec::Addressing::Clamp,
        Addressing::Repeat => spirula_exec::Addressing::Repeat,
        Addressing::Mirror => spirula_exec::Addressing::Mirror,
        Addressing::Border => spirula_exec::Addressing::Border,
    };
    spirula_exec::Sampler { is_linear: filter == Filter::Linear, addressing, counts_texels: false }
}
