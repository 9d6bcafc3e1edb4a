//! Running a graph on NumPy's memory.

use crate::errors::raise;
use crate::interrupts::Interrupts;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use spirula::Module;
use spirula::graph::Tensor;
use std::collections::BTreeMap;

pub type Bytes<'py> = Bound<'py, PyArray1<u8>>;

#[pyclass(frozen, module = "spirula._native")]
pub struct TensorType(pub spirula::graph::TensorType);

#[pymethods]
impl TensorType {
    #[getter]
    fn element(&self) -> String {
        self.0.element.to_string()
    }

    #[getter]
    fn shape(&self) -> Vec<usize> {
        self.0.shape.clone()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    /// The bytes of the elements that are nearest to these floats.
    fn narrow<'py>(&self, py: Python<'py>, floats: PyReadonlyArray1<'py, f32>) -> Bytes<'py> {
        let element = self.0.element;
        let bytes = |&value: &f32| element.float_to_bits(value).to_le_bytes().into_iter().take(element.bytes());
        PyArray1::from_iter(py, floats.as_array().iter().flat_map(bytes))
    }

    /// The floats that these bytes of elements stand for.
    fn widen<'py>(&self, py: Python<'py>, bytes: PyReadonlyArray1<'py, u8>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let element = self.0.element;
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let elements = bytes.as_slice()?.chunks_exact(element.bytes());
        Ok(PyArray1::from_iter(py, elements.map(|bytes| element.float_from_bits(bits(bytes)))))
    }
}

/// Borrows an array, or a copy of it while a kernel on another thread has it.
fn borrow<'py>(array: &Bytes<'py>) -> PyResult<PyReadonlyArray1<'py, u8>> {
    array.try_readonly().or_else(|_| array.call_method0("copy")?.extract())
}

/// The outputs own the memory that the library has filled.
pub fn run<'py>(
    py: Python<'py>,
    module: &Module,
    name: Option<&str>,
    inputs: &[Bytes<'py>],
    constants: &BTreeMap<u32, Bytes<'py>>,
) -> PyResult<Vec<Bytes<'py>>> {
    let borrowed = inputs.iter().map(borrow).collect::<PyResult<Vec<_>>>()?;
    let inputs = borrowed.iter().map(|array| array.as_slice()).collect::<Result<Vec<_>, _>>()?;
    let owned = |(&id, array)| Ok((id, borrow(array)?.as_slice()?.to_vec()));
    let mut constants = constants.iter().map(owned).collect::<PyResult<BTreeMap<_, _>>>()?;
    let interrupts = Interrupts::new();
    let job = || {
        let mut graph = module.graph(name)?;
        for (id, ty) in graph.missing_constants() {
            if let Some(bytes) = constants.remove(&id) {
                graph.set_constant(id, Tensor::new(ty, bytes)?)?;
            }
        }
        graph.run_borrowed(&inputs, &|| interrupts.must_stop())
    };
    let outcome = py.detach(|| interrupts.watch(job))?;
    interrupts.finish()?;
    let outputs = outcome.map_err(|error| raise(module.input(), &error))?;
    Ok(outputs.into_iter().map(|tensor| PyArray1::from_vec(py, tensor.into_bytes())).collect())
}
