//! A module that never changes, so that threads can share it. Each method is one call of the library.

use crate::errors::{self, raise};
use crate::graph::{self, Bytes, TensorType};
use crate::kernel;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use spirula::run::CompareOptions;
use spirula::{
    CheckOptions, CompileOptions, DiffOptions, Error, Input, LinkOptions, MlirVersion, Optimization, PrintOptions,
    Relaxations,
};
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;

#[pyclass(frozen, module = "spirula._native")]
pub struct Module {
    inner: spirula::Module,
    /// What its kernels compile to, once something has needed that.
    compiled: OnceLock<Option<spirula::Module>>,
}

/// The content of a `bytes`, which cannot change, and so needs no copy.
struct Content(AssertUnwindSafe<PyBackedBytes>);

impl AsRef<[u8]> for Content {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<spirula::Module> for Module {
    fn from(inner: spirula::Module) -> Self {
        Self { inner, compiled: OnceLock::new() }
    }
}

impl Module {
    /// Does a job without the GIL, and raises its error as one in this module.
    fn work<T: Send>(&self, py: Python<'_>, job: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
        py.detach(job).map_err(|error| raise(self.inner.input(), &error))
    }

    /// The module itself, or what it compiles to if it holds the source of kernels.
    fn spirv(&self) -> Result<&spirula::Module, Error> {
        if self.compiled.get().is_none() {
            _ = self.compiled.set(self.inner.is_source().then(|| self.inner.compile(&Default::default())).transpose()?);
        }
        Ok(self.compiled.get().and_then(Option::as_ref).unwrap_or(&self.inner))
    }
}

/// `target_env`, `workgroup_size`, `kernel` and `optimize`.
type Compiling = (Option<String>, Option<[u32; 3]>, Option<String>, Option<String>);

fn compile_options((target_env, workgroup_size, kernel, level): Compiling) -> Result<CompileOptions, Error> {
    let mut options = CompileOptions::default();
    options.target_env = target_env.as_deref().map(str::parse).transpose()?;
    options.optimization = level.as_deref().map_or(Ok(Optimization::None), str::parse)?;
    (options.workgroup_size, options.kernel) = (workgroup_size, kernel);
    Ok(options)
}

fn relaxations(names: &[String]) -> PyResult<Relaxations> {
    let mut all = Relaxations::default();
    for name in names {
        *match name.as_str() {
            "relax_block_layout" => &mut all.relax_block_layout,
            "uniform_buffer_standard_layout" => &mut all.uniform_buffer_standard_layout,
            "scalar_block_layout" => &mut all.scalar_block_layout,
            "workgroup_scalar_block_layout" => &mut all.workgroup_scalar_block_layout,
            "skip_block_layout" => &mut all.skip_block_layout,
            "allow_localsizeid" => &mut all.allow_localsizeid,
            "allow_offset_texture_operand" => &mut all.allow_offset_texture_operand,
            "allow_vulkan_32_bit_bitwise" => &mut all.allow_vulkan_32_bit_bitwise,
            _ => return Err(errors::wrong_argument(format!("check has no flag '{name}'"))),
        } = true;
    }
    Ok(all)
}

#[pymethods]
impl Module {
    #[staticmethod]
    fn read(py: Python<'_>, name: String, content: PyBackedBytes) -> PyResult<Self> {
        let input = Input::new(name, Content(AssertUnwindSafe(content)));
        let module = py.detach(|| spirula::Module::read_bare(&input, &Default::default()));
        module.map(Self::from).map_err(|error| raise(Some(&input), &error))
    }

    #[staticmethod]
    fn link(py: Python<'_>, modules: Vec<Py<Self>>, library: bool) -> PyResult<Self> {
        // Only a module itself knows which file its errors are in.
        let verified = |module: &Self| module.work(py, || module.inner.verify().and_then(|()| module.spirv().cloned()));
        let copies = modules.iter().map(|module| verified(module.get())).collect::<PyResult<_>>()?;
        let mut options = LinkOptions::default();
        options.library = library;
        py.detach(|| spirula::Module::link(copies, &options)).map(Self::from).map_err(|error| raise(None, &error))
    }

    fn name(&self) -> Option<&str> {
        self.inner.input().map(Input::name)
    }

    fn text(
        &self,
        py: Python<'_>,
        generic: bool,
        locations: bool,
        aliases: bool,
        mlir_version: i64,
    ) -> PyResult<String> {
        let mut options = PrintOptions::default();
        (options.generic, options.locations, options.aliases) = (generic, locations, aliases);
        options.mlir_version = match mlir_version {
            22 => MlirVersion::V22,
            24 => MlirVersion::V24,
            _ => return Err(errors::wrong_argument(format!("mlir_version must be 22 or 24, and not {mlir_version}"))),
        };
        Ok(py.detach(|| self.inner.to_text(&options)))
    }

    fn binary(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.work(py, || self.inner.to_binary(&Default::default()))
    }

    fn llvm_ir(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, || self.spirv()?.clone().into_llvm_ir())
    }

    fn compile(&self, py: Python<'_>, options: Compiling) -> PyResult<Self> {
        self.work(py, || self.inner.compile(&compile_options(options)?).map(Self::from))
    }

    fn vgf(&self, py: Python<'_>, options: Compiling) -> PyResult<Vec<u8>> {
        self.work(py, || self.inner.compile_to_vgf(&compile_options(options)?))
    }

    fn optimize(&self, py: Python<'_>, pipeline: &str) -> PyResult<Self> {
        self.work(py, || {
            let (passes, mut copy) = (pipeline.parse()?, self.inner.clone());
            copy.run(&passes).map(|_| copy.into())
        })
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        target_env: Option<&str>,
        allow: Vec<String>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut options = CheckOptions::default();
        options.relaxations = relaxations(&allow)?;
        let faults = self.work(py, || {
            options.target_env = target_env.map(str::parse).transpose()?;
            Ok(self.inner.check(&options))
        })?;
        faults.iter().map(|fault| errors::value(py, self.inner.input(), fault)).collect()
    }

    fn info(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, || Ok(self.spirv()?.info()?.to_json()))
    }

    fn diff(&self, py: Python<'_>, new: &Self, ignore_debug: bool, context_lines: u16) -> PyResult<Option<String>> {
        let mut options = DiffOptions::default();
        (options.ignore_debug, options.context_lines) = (ignore_debug, context_lines);
        self.work(py, || Ok(self.inner.diff(&new.inner, &options)?.map(|difference| difference.to_string())))
    }

    /// The name, the stage, the seeds that agree and the first difference of each entry point.
    fn compare_runs(&self, py: Python<'_>, other: &Self, tolerance: f64, seeds: u64) -> PyResult<Vec<Compared>> {
        let (own, others, mut options) =
            (self.work(py, || self.spirv())?, other.work(py, || other.spirv())?, CompareOptions::default());
        (options.tolerance, options.seeds) = (tolerance, 0..seeds);
        match py.detach(|| own.compare_runs(others, &options)) {
            Ok(all) => Ok(all.into_iter().map(|it| (it.entry, it.stage, it.agreed, it.difference)).collect()),
            Err(trouble) => Err(raise(if trouble.is_about_other { others } else { own }.input(), &trouble.error)),
        }
    }

    fn html(&self, py: Python<'_>, title: &str) -> PyResult<String> {
        self.work(py, || Ok(self.spirv()?.view()?.html(title).to_string()))
    }

    fn runs_as_graph(&self, py: Python<'_>, entry: Option<&str>) -> bool {
        py.detach(|| self.inner.runs_as_graph(entry))
    }

    /// The set and the binding of each ARM tensor.
    fn tensor_bindings(&self, py: Python<'_>) -> PyResult<Vec<(u32, u32)>> {
        let bindings = self.work(py, || Ok(self.spirv()?.reflect().map(|it| it.bindings).unwrap_or_default()))?;
        Ok(bindings.iter().filter(|it| it.descriptor_type == "tensor").map(|it| (it.set, it.binding)).collect())
    }

    fn dispatch<'py>(&self, py: Python<'py>, request: kernel::Request<'py>) -> PyResult<Bound<'py, PyAny>> {
        kernel::dispatch(py, self.work(py, || self.spirv())?, request)
    }

    /// The types of a graph's inputs, of its outputs, and of the constants that it lacks.
    fn graph_types(&self, py: Python<'_>, name: Option<&str>) -> PyResult<GraphTypes> {
        let all = |types: Vec<_>| types.into_iter().map(TensorType).collect();
        self.work(py, || {
            let graph = self.inner.graph(name)?;
            let constants = graph.missing_constants().into_iter().map(|(id, ty)| (id, TensorType(ty)));
            Ok((all(graph.inputs()), all(graph.outputs()), constants.collect()))
        })
    }

    fn run_graph<'py>(
        &self,
        py: Python<'py>,
        name: Option<&str>,
        inputs: Vec<Bytes<'py>>,
        constants: BTreeMap<u32, Bytes<'py>>,
    ) -> PyResult<Vec<Bound<'py, PyArray1<u8>>>> {
        graph::run(py, &self.inner, name, &inputs, &constants)
    }
}

type Compared = (String, String, u64, Option<String>);
type GraphTypes = (Vec<TensorType>, Vec<TensorType>, BTreeMap<u32, TensorType>);
