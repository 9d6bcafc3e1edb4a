//! ML graphs: compiling them from `tosa`, running them, and saving them as VGF. `docs/graphs.md` is the guide.
//!
//! ```
//! use spirula::Module;
//! use spirula::graph::Tensor;
//!
//! let text = "func.func @twice(%x: tensor<2xi32>) -> tensor<2xi32> {
//!     %0 = tosa.add %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
//!     return %0 : tensor<2xi32>
//! }";
//! let module = Module::from_text(text, &Default::default())?;
//! let graph = module.graph(None)?;
//! let input = Tensor::new(graph.inputs()[0].clone(), [3i32, -4].map(i32::to_le_bytes).concat())?;
//! assert_eq!(graph.run(&[input])?[0].bytes(), [6i32, -8].map(i32::to_le_bytes).concat());
//! # Ok::<(), spirula::Error>(())
//! ```

mod compile;
pub(crate) mod files;
pub(crate) mod reports;
mod tensor;

pub use tensor::{Element, Tensor, TensorType};

use crate::{Error, ErrorKind, Module};
use spirula_graph::read::{self, Found};
use spirula_graph::write::ModuleWriter;
use spirula_graph::{TensorId, rules, run};
use spirula_ir::grammar::Version;
use spirula_ir::{Context, Diagnostic};

/// A function of `tosa` ops or a `spirv.ARM.Graph` that keeps TOSA's rules. It borrows its weights from its module.
pub struct Graph<'a> {
    module: &'a Module,
    inner: spirula_graph::Graph<'a>,
}

/// A tensor that an operator has just computed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Intermediate {
    /// The operator's place among those of the graph, from 0, as `spirula info` lists them.
    pub position: usize,
    /// The name of its op.
    pub op: &'static str,
    /// Which of its results this is. Only the Fourier transforms have two.
    pub result: usize,
    /// The result.
    pub tensor: Tensor,
}

impl std::fmt::Debug for Graph<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Graph").field("name", &self.name()).finish_non_exhaustive()
    }
}

fn wrong_argument(message: String) -> Error {
    Error::new(ErrorKind::Argument, message)
}

impl Module {
    pub(crate) fn found_graphs(&self) -> Vec<Found<'_>> {
        read::find(&self.ir.context, &self.ir.top)
    }

    /// The names of its functions of `tosa` ops and of its `spirv.ARM.Graph`s.
    pub fn graph_names(&self) -> Vec<String> {
        self.found_graphs().into_iter().map(Found::name).collect()
    }

    /// Whether to run the entry point of this name, or the default one, is to run a graph and no kernel.
    #[cfg(feature = "reflect")]
    pub fn runs_as_graph(&self, entry: Option<&str>) -> bool {
        let names = self.graph_names();
        let has_shader =
            || self.reflect().is_ok_and(|it| it.entry_points.iter().any(|entry| !names.contains(&entry.name)));
        !names.is_empty() && (names.iter().any(|name| Some(name.as_str()) == entry) || !has_shader())
    }

    fn checked<'a>(&'a self, found: Found<'a>) -> Result<spirula_graph::Graph<'a>, Error> {
        self.verify()?;
        let checked = found.read().and_then(|graph| rules::check(&graph).map(|()| graph));
        checked.map_err(|fault| self.error(ErrorKind::Invalid, *fault))
    }

    /// The graph of this name; without one, `main` or the only graph. It fails at the first op that breaks a rule.
    pub fn graph(&self, name: Option<&str>) -> Result<Graph<'_>, Error> {
        let (found, names) = (self.found_graphs(), self.graph_names());
        let position = names.iter().position(|own| own == name.unwrap_or("main"));
        let Some(position) = position.or((name.is_none() && names.len() == 1).then_some(0)) else {
            return Err(wrong_argument(match name {
                _ if names.is_empty() => "the module has no graph".into(),
                Some(name) => format!("no graph is named '{name}'; there is '{}'", names.join("', '")),
                None => format!("name one of the graphs '{}'", names.join("', '")),
            }));
        };
        Ok(Graph { module: self, inner: self.checked(found[position])? })
    }
}

fn written(graphs: &[spirula_graph::Graph<'_>], version: Version) -> spirula_ir::Module {
    let context = Context::new();
    let mut writer = ModuleWriter::new(&context);
    writer.add_all(graphs);
    let top = writer.into_top(version);
    spirula_ir::Module { context, top }
}

impl Graph<'_> {
    /// The name of its entry point.
    pub fn name(&self) -> &str {
        &self.inner.name
    }

    fn type_of(&self, tensor: TensorId) -> TensorType {
        TensorType::of(self.inner.type_of(tensor))
    }

    /// The types that it takes.
    pub fn inputs(&self) -> Vec<TensorType> {
        self.inner.inputs.iter().map(|&input| self.type_of(input)).collect()
    }

    /// The types that it gives.
    pub fn outputs(&self) -> Vec<TensorType> {
        self.inner.outputs.iter().map(|&output| self.type_of(output)).collect()
    }

    /// The id and the type of each graph constant that the module does not hold, and that has not been set.
    pub fn missing_constants(&self) -> Vec<(u32, TensorType)> {
        self.inner.externals().map(|(id, tensor)| (id, self.type_of(tensor))).collect()
    }

    /// Gives one of the [`Self::missing_constants`] its value.
    pub fn set_constant(&mut self, id: u32, value: Tensor) -> Result<(), Error> {
        let found = self.inner.externals().find(|external| external.0 == id);
        let (_, tensor) = found.ok_or_else(|| wrong_argument(format!("the graph lacks no constant {id}")))?;
        value.require_type(&format!("graph constant {id}"), &self.type_of(tensor))?;
        self.inner.bind(tensor, value.into_bytes().into()).map_err(wrong_argument)
    }

    /// Runs it on the CPU, and gives its outputs.
    pub fn run(&self, inputs: &[Tensor]) -> Result<Vec<Tensor>, Error> {
        self.run_observed(&self.bytes_of(inputs)?, &mut |_, _, _| Ok(()))
    }

    /// The same on borrowed inputs, each laid out as a [`Tensor`] of its type. It ends with an error after the first
    /// operator at which `must_stop` says so.
    pub fn run_borrowed(&self, inputs: &[&[u8]], must_stop: &(dyn Fn() -> bool + Sync)) -> Result<Vec<Tensor>, Error> {
        self.require_count(inputs.len())?;
        self.inputs().iter().zip(inputs).try_for_each(|(ty, bytes)| ty.require_length(bytes.len()))?;
        self.run_observed(inputs, &mut |_, _, _| {
            if must_stop() { Err("the graph was interrupted".into()) } else { Ok(()) }
        })
    }

    /// The same as [`Self::run`], and shows each operator's results to `watch`. An error from that ends the run at the operator.
    pub fn run_watched(
        &self,
        inputs: &[Tensor],
        mut watch: impl FnMut(Intermediate) -> Result<(), String> + Send,
    ) -> Result<Vec<Tensor>, Error> {
        let graph = &self.inner;
        self.run_observed(&self.bytes_of(inputs)?, &mut |position, result, tensor| {
            watch(Intermediate {
                position,
                op: graph.name_of(&graph.nodes[position]),
                result,
                tensor: Tensor::of(tensor),
            })
        })
    }

    fn require_count(&self, given: usize) -> Result<(), Error> {
        let wanted = self.inner.inputs.len();
        if given == wanted {
            Ok(())
        } else {
            Err(wrong_argument(format!("the graph takes {wanted} inputs, not {given}")))
        }
    }

    fn bytes_of<'t>(&self, inputs: &'t [Tensor]) -> Result<Vec<&'t [u8]>, Error> {
        self.require_count(inputs.len())?;
        for (index, (input, ty)) in inputs.iter().zip(self.inputs()).enumerate() {
            input.require_type(&format!("input {index}"), &ty)?;
        }
        Ok(inputs.iter().map(Tensor::bytes).collect())
    }

    fn run_observed(&self, inputs: &[&[u8]], observer: run::Observer<'_>) -> Result<Vec<Tensor>, Error> {
        let graph = &self.inner;
        let decode = |(bytes, &id): (&&[u8], &TensorId)| run::Tensor::decode(graph.type_of(id).clone(), bytes);
        let decoded = inputs.iter().zip(&graph.inputs).map(decode).collect();
        let failure = |fault: Box<Diagnostic>| self.module.error(ErrorKind::Run, *fault);
        Ok(run::run(graph, decoded, observer).map_err(failure)?.iter().map(|output| Tensor::of(output)).collect())
    }
}
