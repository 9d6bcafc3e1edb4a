//! Running a compute shader or an OpenCL kernel, as `spirula run` does. `docs/running.md` says what can run.
//!
//! A [`Dispatch`] borrows your data, and [`Module::dispatch`] leaves the results in it.
//!
//! ```no_run
//! # fn example(module: &spirula::Module) -> Result<(), spirula::Error> {
//! use spirula::run::Dispatch;
//!
//! let mut numbers = vec![-1.0f32; 256];
//! let report = module.dispatch(Dispatch::new().groups([4, 1, 1]).buffer((0, 0), &mut numbers).check(true))?;
//! assert!(report.findings.is_empty());
//! # Ok(()) }
//! ```

mod compare;
mod data;
mod findings;
mod last_kernel;
#[cfg(feature = "vulkan")]
mod vulkan;

pub use compare::{CompareError, CompareOptions, Comparison};
pub use data::{Addressing, Element, Filter, Slot};
pub use findings::{Finding, FindingKind, Site};
pub(crate) use last_kernel::LastKernel;
#[cfg(feature = "vulkan")]
pub use vulkan::{Device, devices};

use crate::{Error, ErrorKind, Module};
use bytemuck::Pod;
use spirula_exec::{Argument, Request, Resource};
use std::fmt;
use std::time::Duration;

/// Past this, counting the workgroups could overflow. No such dispatch would ever end.
const MOST_GROUPS: u128 = 1 << 62;

/// What runs a kernel on the CPU. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The embedded engine, with clang's help if the dispatch turns out to be long and there is a clang.
    #[default]
    Auto,
    /// It needs no other program, and starts at once.
    Embedded,
    /// The machine's clang compiles the kernel first.
    Clang,
}

/// What to run, and on which data. Nothing is checked before [`Module::dispatch`].
#[must_use]
pub struct Dispatch<'data> {
    request: Request<'data>,
    /// The number of a Vulkan device.
    device: Option<usize>,
}

impl Default for Dispatch<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Dispatch<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Request { entry, groups, .. } = &self.request;
        out.debug_struct("Dispatch").field("entry", entry).field("groups", groups).finish_non_exhaustive()
    }
}

/// Up to three sizes, and 1 for the other axes.
fn three(sizes: &[u32]) -> [u32; 3] {
    [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1))
}

impl<'data> Dispatch<'data> {
    /// One workgroup of `main`, or of the only entry point, with no data.
    pub fn new() -> Self {
        Self { request: Request { groups: [1; 3], ..Request::default() }, device: None }
    }

    fn with(mut self, change: impl FnOnce(&mut Request<'data>)) -> Self {
        change(&mut self.request);
        self
    }

    fn resource(self, slot: Slot, bytes: &'data mut [u8], element: Option<Element>, shape: Option<Vec<usize>>) -> Self {
        self.with(|it| {
            it.resources.push(Resource { key: slot.key(), bytes, element: element.map(Element::inner), shape })
        })
    }

    /// Chooses the entry point by its name.
    pub fn entry(self, name: impl Into<String>) -> Self {
        self.with(|it| it.entry = Some(name.into()))
    }

    /// Sets how many workgroups run along each axis.
    pub fn groups(self, groups: [u32; 3]) -> Self {
        self.with(|it| it.groups = groups)
    }

    /// Sets how many invocations run along each of one to three axes, as OpenCL does. It replaces [`Self::groups`].
    pub fn global_size(self, sizes: &[u32]) -> Self {
        self.with(|it| (it.global, it.axes) = (Some(three(sizes)), Some(sizes.len() as u32)))
    }

    /// Sets the size of a workgroup along one to three axes, for an entry point that declares none.
    pub fn local_size(self, sizes: &[u32]) -> Self {
        self.with(|it| it.local = Some(three(sizes)))
    }

    /// Sets the size of a subgroup: a power of two from 4 to 128.
    pub fn subgroup_size(self, size: u32) -> Self {
        self.with(|it| it.subgroup_size = Some(size))
    }

    /// Gives the push constants, laid out as the kernel declares them.
    pub fn push_constants<T: Pod>(self, data: &'data [T]) -> Self {
        self.with(|it| it.push_constants = Some(bytemuck::cast_slice(data)))
    }

    /// Sets a member of the push constants or of a uniform block, by its name. A vector is written as `1,2,3`.
    pub fn member(self, name: impl Into<String>, value: impl fmt::Display) -> Self {
        self.with(|it| it.members.push((name.into(), value.to_string())))
    }

    /// Sets an argument of an OpenCL kernel that is a number or a vector.
    pub fn argument(self, index: u32, value: impl fmt::Display) -> Self {
        self.with(|it| it.arguments.push((index, Argument::Value(value.to_string()))))
    }

    /// Sets the size of an argument of an OpenCL kernel that points to local memory.
    pub fn local_memory(self, index: u32, bytes: usize) -> Self {
        self.with(|it| it.arguments.push((index, Argument::Local(bytes))))
    }

    /// Sets a specialization constant, by its id or its name, to a number or a `bool`.
    pub fn spec_constant(self, key: impl fmt::Display, value: impl fmt::Display) -> Self {
        self.with(|it| it.spec_constants.push((key.to_string(), value.to_string())))
    }

    /// Binds a buffer, which the kernel reads and writes. Its elements are numbers, or any other plain data.
    pub fn buffer<T: Pod>(self, slot: impl Into<Slot>, data: &'data mut [T]) -> Self {
        self.resource(slot.into(), bytemuck::cast_slice_mut(data), None, None)
    }

    /// Binds a buffer of numbers. It is an error if the kernel declares none of their type there, unless that is `U8`.
    pub fn typed_buffer<T: Pod>(self, slot: impl Into<Slot>, data: &'data mut [T], element: Element) -> Self {
        self.resource(slot.into(), bytemuck::cast_slice_mut(data), Some(element), None)
    }

    /// Binds an image or a texel buffer. Its shape ends with the channels, as in `[height, width, 4]`.
    /// Where the kernel sees floats, elements of `U8` stand for 0 to 1. It also binds a tensor, with its shape.
    pub fn image<T: Pod>(self, slot: impl Into<Slot>, data: &'data mut [T], element: Element, shape: &[usize]) -> Self {
        self.resource(slot.into(), bytemuck::cast_slice_mut(data), Some(element), Some(shape.to_vec()))
    }

    /// Sets a sampler, or that of a combined image. One that is not set has the defaults.
    pub fn sampler(self, slot: impl Into<Slot>, filter: Filter, addressing: Addressing) -> Self {
        self.with(|it| it.samplers.push((slot.into().key(), data::sampler(filter, addressing))))
    }

    /// Dispatches this many times, each time on what the last has left.
    pub fn repeat(self, repeat: u32) -> Self {
        self.with(|it| it.repeat = repeat)
    }

    /// Stops the kernel with an error after this time.
    pub fn timeout(self, limit: Duration) -> Self {
        self.with(|it| it.timeout = Some(limit))
    }

    /// Tells a function now and then how many workgroups have started, and of how many.
    pub fn progress(self, tell: &'data (dyn Fn(u64, u64) + Sync)) -> Self {
        self.with(|it| it.progress = Some(tell))
    }

    /// Stops the kernel with an error once a function says so. A kernel on a Vulkan device cannot be stopped.
    ///
    /// Every thread of the dispatch asks it often, and the calling thread does so until the end. It must not panic.
    pub fn interrupt_when(self, must_stop: &'data (dyn Fn() -> bool + Sync)) -> Self {
        self.with(|it| it.interrupt = Some(must_stop))
    }

    /// Chooses what runs the kernel.
    pub fn engine(self, engine: Engine) -> Self {
        self.with(|it| {
            it.engine = match engine {
                Engine::Auto => spirula_exec::Engine::Auto,
                Engine::Embedded => spirula_exec::Engine::Embedded,
                Engine::Clang => spirula_exec::Engine::Clang,
            }
        })
    }

    /// Watches every access on the embedded engine, and reports what the kernel does wrong in [`Report::findings`].
    pub fn check(self, checks: bool) -> Self {
        self.with(|it| it.checks = checks)
    }
}

/// What a dispatch has to tell, beside the results in its buffers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The time of the fastest repetition, without that of compiling.
    pub time: Duration,
    /// What the kernel has printed, workgroup by workgroup.
    pub printed: Vec<u8>,
    /// What [`Dispatch::check`] has found, in the order in which it first happened.
    pub findings: Vec<Finding>,
}

impl Module {
    /// Verifies the module, and runs one of its compute entry points. After an error, the buffers hold no result.
    ///
    /// The module keeps the last kernel ready, so a second dispatch that differs only in its data starts at once.
    pub fn dispatch(&self, Dispatch { mut request, device }: Dispatch<'_>) -> Result<Report, Error> {
        self.verify()?;
        let wrong = |message: String| Err(Error::new(ErrorKind::Argument, message));
        let [x, y, z] = request.global.unwrap_or(request.groups);
        if [x, y, z].map(u128::from).iter().product::<u128>() > MOST_GROUPS {
            return wrong(format!("{x} by {y} by {z} workgroups are past the limit of {MOST_GROUPS} in all"));
        }
        let values = request.arguments.iter().map(|&(index, _)| spirula_exec::Key::Argument(index));
        let (keys, mut seen) =
            (request.resources.iter().map(|resource| resource.key.clone()), spirula_ir::Set::default());
        if let Some(key) = keys.chain(values).find_map(|key| seen.replace(key)) {
            return wrong(format!("{key} is given twice"));
        }
        let (outcome, kernel);
        let ran = match device {
            #[cfg(feature = "vulkan")]
            Some(number) => {
                outcome = vulkan::run(&mut self.clone(), &mut request, number)?;
                self
            }
            _ => {
                kernel = self.known.last_kernel.for_request(self, &request)?;
                let (copy, lowered) = &*kernel;
                let result = spirula_exec::run_lowered(&copy.ir.context, lowered, &mut request);
                outcome = result.map_err(|fault| copy.error(ErrorKind::Run, *fault))?;
                copy
            }
        };
        let findings = outcome.findings.into_iter().map(|found| Finding::new(ran, found)).collect();
        Ok(Report { time: outcome.time, printed: outcome.printed, findings })
    }
}
