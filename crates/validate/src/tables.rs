//! What the validator remembers while it goes through a module. Each table is filled by the file of its name.

use spirula_decode::Error;
use spirula_decode::index::Inst;
use spirula_ir::{Map, Set};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Holds: u32 {
        const BOOL = 1;
        const MATRIX = 1 << 1;
        const RUNTIME_ARRAY = 1 << 2;
        const COOPERATIVE_MATRIX = 1 << 3;
        /// A vector whose length is an id, or is more than four.
        const LONG_VECTOR = 1 << 4;
        /// An image, a sampler, or another type that has no bytes.
        const OPAQUE = 1 << 5;
        /// Numbers whose width the capabilities allow in memory, and not in computations.
        const STORED_8 = 1 << 6;
        const STORED_16 = 1 << 7;
        const STORED_ONLY = Self::STORED_8.bits() | Self::STORED_16.bits();
        const BFLOAT = 1 << 8;
        const FLOAT_8 = 1 << 9;
        const ADDRESS = 1 << 10;
        /// Something of which there is no `OpConstantNull`.
        const NO_NULL = 1 << 11;
        /// A type that is decorated as a block, or with offsets or strides.
        const LAYOUT = 1 << 12;
        const BLOCK = 1 << 13;
        const BUILT_IN = 1 << 14;
        const DESCRIPTOR = 1 << 15;
        const LOCATED_MEMBER = 1 << 16;
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Contents {
    pub holds: Holds,
    /// How many structs are members of each other.
    pub struct_depth: usize,
    /// The bytes of its widest scalar.
    pub widest: u32,
    /// The locations that it takes as an input or an output.
    pub locations: u32,
    /// What is left without the arrays around it.
    pub element: u32,
}

/// The offset of the name of each id and member.
pub type Names = Map<(u32, Option<u32>), usize>;

#[derive(Default)]
pub struct Reach<'a> {
    /// For each function, the functions that it calls and the global variables that it names.
    pub named: Map<u32, Vec<u32>>,
    /// For each function and global variable, the bits of the entry points that reach it.
    pub stages: Map<u32, Stages>,
    /// By such an id and one bit, the first entry point that brings the bit there.
    pub witnesses: Map<(u32, Stages), Inst<'a>>,
}

#[derive(Default)]
pub struct Faults {
    pub errors: Vec<Error>,
    /// The offsets of the instructions that have given their one fault.
    pub faulty: Set<usize>,
    /// The faults that stand alone, which several entry points or variables may lead to.
    pub alone: Set<(usize, String)>,
}

/// A set of bits. The first ones are execution models.
pub type Stages = u32;
