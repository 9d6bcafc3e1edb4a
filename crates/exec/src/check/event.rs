//! The terms in which the checker speaks of accesses: who made one and when, to which class of memory, and how far a
//! fence or an atomic reaches.

use spirula_ir::grammar::{memory_semantics as semantics, scope};

/// An access by one invocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Event {
    /// The first workgroup of the batch. A batch has more only if the kernel has no barrier and no atomic.
    pub group: u32,
    pub lane: u32,
    /// 0 for no access.
    pub time: u32,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Buffer,
    Workgroup,
    Image,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Buffer, Self::Workgroup, Self::Image];

    /// The bits of the memory semantics that name it.
    pub fn semantics(self) -> u32 {
        match self {
            Self::Buffer => semantics::UniformMemory | semantics::CrossWorkgroupMemory,
            Self::Workgroup => semantics::WorkgroupMemory,
            Self::Image => semantics::ImageMemory,
        }
    }
}

/// For each class of memory, a time before which accesses are released.
pub type Times = [u32; 3];

/// A scope, as far as one dispatch can tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Subgroup,
    Workgroup,
    Device,
}

impl Reach {
    pub const ALL: [Self; 3] = [Self::Subgroup, Self::Workgroup, Self::Device];

    /// `None` for a scope that holds no other invocation.
    pub fn of(scope: u32) -> Option<Self> {
        match scope {
            scope::Invocation => None,
            scope::Subgroup => Some(Self::Subgroup),
            scope::Workgroup => Some(Self::Workgroup),
            _ => Some(Self::Device),
        }
    }
}
