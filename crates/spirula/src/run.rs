//! Running a compute shader on the CPU, as `spirula run` does. `docs/running.md` says what can run, and what it needs.
//!
//! A [`Dispatch`] borrows your data, and [`Module::dispatch`] leaves the results in it.
//!
//! ```no_run
//! # fn example(module: &spirula::Module) -> Result<(), spirula::Error> {
//! use spirula::run::Dispatch;
//!
//! let mut numbers = vec![-1.0f32; 256];
//! module.dispatch(Dispatch::new().groups([4, 1, 1]).buffer((0, 0), &mut numbers))?;
//! # Ok(()) }
//! ```

use crate::{Error, ErrorKind, Module};
use bytemuck::Pod;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// Past this, counting the workgroups could overflow. No such dispatch would ever end.
const MOST_GROUPS: u128 = 1 << 62;

/// Where a kernel finds a resource. It is made from `(set, binding)`, or parsed from `SET.BINDING`.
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
    },
}

impl From<(u32, u32)> for Slot {
    fn from((set, binding): (u32, u32)) -> Self {
        Self::Binding { set, binding }
    }
}

impl std::str::FromStr for Slot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('.').and_then(|(set, binding)| set.parse().ok().zip(binding.parse().ok()));
        numbers.map(Self::from).ok_or_else(|| Error::new(ErrorKind::Argument, "expected SET.BINDING, as in 0.1"))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Binding { set, binding } = self;
        write!(out, "binding {set}.{binding}")
    }
}

/// What to run, and on which data. Nothing is checked before [`Module::dispatch`].
#[must_use]
pub struct Dispatch<'data> {
    entry: Option<String>,
    groups: [u32; 3],
    push_constants: Option<&'data [u8]>,
    spec_constants: Vec<(String, String)>,
    buffers: Vec<(Slot, &'data mut [u8])>,
    repeat: u32,
}

impl Default for Dispatch<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Dispatch<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Dispatch").field("entry", &self.entry).field("groups", &self.groups).finish_non_exhaustive()
    }
}

impl<'data> Dispatch<'data> {
    /// One workgroup of `main`, or of the only entry point, with no data.
    pub fn new() -> Self {
        let (spec_constants, buffers) = (Vec::new(), Vec::new());
        Self { entry: None, groups: [1; 3], push_constants: None, spec_constants, buffers, repeat: 1 }
    }

    /// Chooses the entry point by its name.
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Sets how many workgroups run along each axis.
    pub fn groups(self, groups: [u32; 3]) -> Self {
        Self { groups, ..self }
    }

    /// Gives the push constants, laid out as the kernel declares them.
    pub fn push_constants<T: Pod>(self, data: &'data [T]) -> Self {
        Self { push_constants: Some(bytemuck::cast_slice(data)), ..self }
    }

    /// Sets a specialization constant, by its id or its name, to a number or a `bool`.
    pub fn spec_constant(mut self, key: impl fmt::Display, value: impl fmt::Display) -> Self {
        self.spec_constants.push((key.to_string(), value.to_string()));
        self
    }

    /// Binds a buffer, which the kernel reads and writes. Its elements are numbers, or any other plain data.
    pub fn buffer<T: Pod>(mut self, slot: impl Into<Slot>, data: &'data mut [T]) -> Self {
        self.buffers.push((slot.into(), bytemuck::cast_slice_mut(data)));
        self
    }

    /// Dispatches this many times, each time on what the last has left.
    pub fn repeat(self, repeat: u32) -> Self {
        Self { repeat, ..self }
    }
}

/// What a dispatch has to tell, beside the results in its buffers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The time of the fastest repetition, without that of compiling.
    pub time: Duration,
}

impl Module {
    /// Verifies the module, and runs one of its compute entry points. After an error, the buffers hold no result.
    pub fn dispatch(&self, dispatch: Dispatch<'_>) -> Result<Report, Error> {
        let Dispatch { entry, groups, push_constants, spec_constants, buffers: targets, repeat } = dispatch;
        self.verify()?;
        if groups.map(u128::from).iter().product::<u128>() > MOST_GROUPS {
            let [x, y, z] = groups;
            let message = format!("{x} by {y} by {z} workgroups are past the limit of {MOST_GROUPS} in all");
            return Err(Error::new(ErrorKind::Argument, message));
        }
        let key = |&Slot::Binding { set, binding }: &Slot| (set, binding);
        let mut buffers = BTreeMap::new();
        for (slot, data) in &targets {
            if buffers.insert(key(slot), data.to_vec()).is_some() {
                return Err(Error::new(ErrorKind::Argument, format!("{slot} is given twice")));
            }
        }
        let push_constants = push_constants.map(Vec::from);
        let mut work = spirula_llvm::Dispatch { entry, groups, push_constants, spec_constants, buffers, repeat };
        // The engine cuts its module down to the entry point.
        let mut copy = self.clone();
        let time = spirula_llvm::run(copy.ir_mut(), &mut work).map_err(|fault| copy.error(ErrorKind::Run, *fault))?;
        for (slot, data) in targets {
            data.copy_from_slice(&work.buffers[&key(&slot)]);
        }
        Ok(Report { time })
    }
}
