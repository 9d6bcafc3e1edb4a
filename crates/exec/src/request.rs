//! What the caller asks for: which entry point to run, how, and on which data.

use crate::lanes::{Key, Sampler};
use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Embedded,
    Clang,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Unsigned,
    Signed,
    Float,
}

/// The type of the numbers in the caller's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub number: Number,
    pub bytes: u32,
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.number {
            Number::Unsigned => 'u',
            Number::Signed => 'i',
            Number::Float => 'f',
        };
        write!(out, "{letter}{}", 8 * self.bytes)
    }
}

/// A buffer or an image.
#[derive(Debug)]
pub struct Resource<'a> {
    pub key: Key,
    pub bytes: &'a mut [u8],
    /// `None` for plain bytes.
    pub element: Option<Element>,
    /// Of an image: its sizes from the outermost on, and then its channels.
    pub shape: Option<Vec<usize>>,
}

/// An argument of an OpenCL kernel that is no resource.
#[derive(Clone, Debug)]
pub enum Argument {
    /// Numbers, with commas between them.
    Value(String),
    /// So many bytes of workgroup memory.
    Local(usize),
}

/// It is told how many workgroups have started, and of how many.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// It is asked often, by every thread, whether to stop.
pub type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

/// A field that lowering reads must also be among the premises in `lowered.rs`.
#[derive(Default)]
pub struct Request<'a> {
    /// Without a name it is `main`, or the only one.
    pub entry: Option<String>,
    /// Their product must be far below 2^64, and so must that of `global`.
    pub groups: [u32; 3],
    /// The invocations along each axis. It replaces `groups`.
    pub global: Option<[u32; 3]>,
    pub local: Option<[u32; 3]>,
    /// How many axes the caller spoke of, if that is known.
    pub axes: Option<u32>,
    pub subgroup_size: Option<u32>,
    /// Each constant's id or name, and its value.
    pub spec_constants: Vec<(String, String)>,
    pub push_constants: Option<&'a [u8]>,
    /// Members of the push constants and of uniform blocks, by name, with their values.
    pub members: Vec<(String, String)>,
    pub arguments: Vec<(u32, Argument)>,
    pub resources: Vec<Resource<'a>>,
    pub samplers: Vec<(Key, Sampler)>,
    /// How many times to dispatch, each time on what the last has left.
    pub repeat: u32,
    pub timeout: Option<Duration>,
    pub progress: Option<Progress<'a>>,
    pub interrupt: Option<Interrupt<'a>>,
    pub engine: Engine,
    pub checks: bool,
    pub comparison: Option<Comparison>,
}

/// Says that a run is one side of a comparison. Its workgroups then run one by one, so that both sides take one order.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The execution model of the entry point.
    pub model: u32,
    /// How often it may go around its loops.
    pub rounds: u32,
}

impl Request<'_> {
    /// One more than the highest index that is given for a binding.
    pub(crate) fn descriptor_count(&self, wanted_set: u32, wanted: u32) -> u64 {
        let keys = self.resources.iter().map(|resource| &resource.key).chain(self.samplers.iter().map(|(key, _)| key));
        let count = |key: &Key| match *key {
            Key::Binding { set, binding, index } if (set, binding) == (wanted_set, wanted) => u64::from(index) + 1,
            _ => 0,
        };
        self.comparison.map_or(keys.map(count).max().unwrap_or(0), |_| crate::lower::DESCRIPTORS)
    }

    pub(crate) fn names_members(&self) -> bool {
        !self.members.is_empty() || self.resources.iter().any(|resource| matches!(resource.key, Key::Member(_)))
    }

    pub(crate) fn dimensions(&self) -> u32 {
        let last = self.global.unwrap_or(self.groups).iter().rposition(|&size| size > 1);
        self.axes.unwrap_or(last.unwrap_or(0) as u32 + 1)
    }
}
