//! Running a kernel on NumPy's memory.

use crate::errors::{place, raise, wrong_argument};
use crate::graph::Bytes;
use crate::interrupts::Interrupts;
use numpy::PyArrayMethods;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use spirula::run::{Addressing, Dispatch, Element, Engine, Filter, Finding, Slot};
use spirula::{Input, Module};
use std::time::Duration;

/// The dictionary that `spirula/_kernels.py` makes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request<'py> {
    entry: Option<String>,
    groups: [u32; 3],
    global_size: Option<Vec<u32>>,
    local_size: Option<Vec<u32>>,
    subgroup_size: Option<u32>,
    /// The key, the bytes, NumPy's name for the element, and the shape if it is an image.
    resources: Vec<Resource<'py>>,
    push_constants: Option<PyBackedBytes>,
    members: Vec<(String, String)>,
    spec_constants: Vec<(String, String)>,
    arguments: Vec<(u32, String)>,
    local_memory: Vec<(u32, usize)>,
    /// The key, the filter and the addressing.
    samplers: Vec<(String, String, String)>,
    engine: String,
    device: Option<usize>,
    timeout: Option<f64>,
    check: bool,
}

type Resource<'py> = (String, Bytes<'py>, String, Option<Vec<usize>>);

fn one_of<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        wrong_argument(format!("{what} must be one of {}, and not '{word}'", names.join(", ")))
    })
}

fn element(name: &str) -> PyResult<Element> {
    use Element::*;
    let integers =
        [("u1", U8), ("u2", U16), ("u4", U32), ("u8", U64), ("i1", I8), ("i2", I16), ("i4", I32), ("i8", I64)];
    one_of("an element", name, &[&integers[..], &[("f2", F16), ("f4", F32), ("f8", F64)]].concat())
}

fn slot(key: &str) -> PyResult<Slot> {
    key.parse().map_err(|error| wrong_argument(format!("the key '{key}': {error}")))
}

/// All of a request but its arrays.
fn settings<'a>(request: &'a Request<'_>) -> PyResult<Dispatch<'a>> {
    use Addressing::{Border, Clamp, Mirror, Repeat};
    let engines = [("auto", Engine::Auto), ("embedded", Engine::Embedded), ("clang", Engine::Clang)];
    let engine = one_of("the engine", &request.engine, &engines)?;
    let timeout = request.timeout.map(Duration::try_from_secs_f64).transpose();
    let timeout = timeout.map_err(|_| wrong_argument("the timeout must be a number of seconds"))?;

    let mut dispatch = Dispatch::new().groups(request.groups).engine(engine).check(request.check);
    dispatch = request.entry.iter().fold(dispatch, Dispatch::entry);
    dispatch = request.global_size.iter().fold(dispatch, |it, sizes| it.global_size(sizes));
    dispatch = request.local_size.iter().fold(dispatch, |it, sizes| it.local_size(sizes));
    dispatch = request.subgroup_size.into_iter().fold(dispatch, Dispatch::subgroup_size);
    dispatch = request.device.into_iter().fold(dispatch, Dispatch::vulkan_device);
    dispatch = timeout.into_iter().fold(dispatch, Dispatch::timeout);
    dispatch = request.push_constants.iter().fold(dispatch, |it, bytes| it.push_constants::<u8>(bytes));
    dispatch = request.members.iter().fold(dispatch, |it, (name, value)| it.member(name, value));
    dispatch = request.spec_constants.iter().fold(dispatch, |it, (key, value)| it.spec_constant(key, value));
    dispatch = request.arguments.iter().fold(dispatch, |it, (index, value)| it.argument(*index, value));
    dispatch = request.local_memory.iter().fold(dispatch, |it, &(index, bytes)| it.local_memory(index, bytes));
    request.samplers.iter().try_fold(dispatch, |it, (key, filter, addressing)| {
        let filter = one_of("a filter", filter, &[("nearest", Filter::Nearest), ("linear", Filter::Linear)])?;
        let modes = [("clamp", Clamp), ("repeat", Repeat), ("mirror", Mirror), ("border", Border)];
        Ok(it.sampler(slot(key)?, filter, one_of("the addressing", addressing, &modes)?))
    })
}

/// The fields of a `spirula.Finding`.
fn fields<'py>(py: Python<'py>, input: Option<&Input>, finding: Finding) -> PyResult<Bound<'py, PyDict>> {
    let (fields, nameless) = (PyDict::new(py), Input::new("<module>", ""));
    fields.set_item("text", finding.render(input.unwrap_or(&nameless)).trim_end())?;
    let (file, line) = match finding.site.location {
        Some(location) => (Some(location.file), Some(location.line as usize)),
        None => (input.map(|input| input.name().to_owned()), place(finding.site.position).0),
    };
    fields.set_item("kind", finding.kind.name())?;
    fields.set_item("message", finding.message)?;
    fields.set_item("resource", finding.resource)?;
    fields.set_item("file", file)?;
    fields.set_item("line", line)?;
    fields.set_item("invocations", finding.invocations.iter().map(|&[x, y, z]| (x, y, z)).collect::<Vec<_>>())?;
    fields.set_item("count", finding.count)?;
    Ok(fields)
}

/// Gives the findings, the printed bytes and the seconds. But if some arrays share memory with an earlier one, or
/// with one that another thread has lent to a run, nothing is run, and it gives the list of their positions.
pub fn dispatch<'py>(py: Python<'py>, module: &Module, request: Request<'py>) -> PyResult<Bound<'py, PyAny>> {
    let (mut borrowed, mut busy) = (Vec::new(), Vec::new());
    for (position, (_, array, ..)) in request.resources.iter().enumerate() {
        match array.try_readwrite() {
            Ok(array) => borrowed.push(array),
            Err(_) => busy.push(position),
        }
    }
    if !busy.is_empty() {
        return busy.into_bound_py_any(py);
    }
    let interrupts = Interrupts::new();
    let must_stop = || interrupts.must_stop();
    let mut dispatch = settings(&request)?.interrupt_when(&must_stop);
    for ((key, _, name, shape), array) in request.resources.iter().zip(&mut borrowed) {
        dispatch = match shape {
            Some(shape) => dispatch.image(slot(key)?, array.as_slice_mut()?, element(name)?, shape),
            None => dispatch.typed_buffer(slot(key)?, array.as_slice_mut()?, element(name)?),
        };
    }
    let outcome = py.detach(|| module.dispatch(dispatch));
    interrupts.finish()?;
    let report = outcome.map_err(|error| raise(module.input(), &error))?;
    let findings = report.findings.into_iter().map(|finding| fields(py, module.input(), finding));
    (findings.collect::<PyResult<Vec<_>>>()?, report.printed, report.time.as_secs_f64()).into_bound_py_any(py)
}
