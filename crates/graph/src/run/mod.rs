//! Runs a graph on the CPU, one operator after another.
//!
//! Integers are exact. Floats are computed in `f32`, and rounded to their type after each operator. Where TOSA calls a
//! result unpredictable, as for a division by zero or an index out of range, the run stops with an error at that
//! operator. A tensor, a constant too, is in memory from its first use to its last.

mod convolution;
mod elementwise;
mod fourier;
mod layout;
mod product;
mod quantized;
mod reduce;
mod resize;
mod strided;
mod tensor;

pub use tensor::Tensor;

use crate::call::Call;
use crate::graph::Source;
use crate::{Graph, Located, Outcome, TensorId, rules};
use spirula_ir::{Diagnostic, SideTable, tosa::*};
use std::sync::Arc;
use tensor::Data;

fn compute(call: Call<'_>, operands: &[&Tensor]) -> Outcome<Vec<Data>> {
    let data = match call.operator() {
        FFT2D | RFFT2D => return fourier::transform(call, operands),
        AvgPool2D | MaxPool2D => reduce::pool(call, operands)?,
        ArgMax | ReduceAll | ReduceAny | ReduceMax | ReduceMin | ReduceProduct | ReduceSum => {
            reduce::along_axis(call, operands[0])?
        }
        Concat | Pad | Reverse | Slice | Tile | Transpose | Gather | Scatter | Select => {
            layout::rearrange(call, operands)?
        }
        Resize => resize::resize(call, operands[0])?,
        Table => quantized::look_up(operands[0], operands[1]),
        Cast => elementwise::cast(operands[0], call.result().element),
        _ => elementwise::compute(call, operands)?,
    };
    Ok(vec![data])
}

fn borrowed(tensors: &[Arc<Tensor>]) -> Vec<&Tensor> {
    tensors.iter().map(|tensor| &**tensor).collect()
}

/// The operators that a network spends its time in own their operands, and reuse the memory of those that end here.
fn apply(call: Call<'_>, mut operands: Vec<Arc<Tensor>>) -> Outcome<Vec<Data>> {
    rules::check_zero_points(call, |position| operands[position].first())?;
    let take_input = |operands: &mut Vec<Arc<Tensor>>| Arc::unwrap_or_clone(operands.remove(0)).data;
    Ok(vec![match call.operator() {
        Conv2D | Conv3D | TransposeConv2D => convolution::convolve(call, operands)?,
        DepthwiseConv2D => convolution::convolve_depthwise(call, operands)?,
        MatMul => convolution::multiply_matrices(call, operands)?,
        Clamp => elementwise::clamp(call, take_input(&mut operands))?,
        Rescale => quantized::rescale(call, take_input(&mut operands), &borrowed(&operands))?,
        Reshape => take_input(&mut operands),
        _ => return compute(call, &borrowed(&operands)),
    }])
}

struct Memory<'g> {
    graph: &'g Graph<'g>,
    held: SideTable<TensorId, Option<Arc<Tensor>>>,
    uses_left: SideTable<TensorId, usize>,
}

impl Memory<'_> {
    fn put(&mut self, id: TensorId, tensor: Tensor) {
        self.held[id] = (self.uses_left[id] > 0).then(|| Arc::new(tensor));
    }

    /// One use of a tensor. After the last, only the caller has it.
    fn take(&mut self, id: TensorId) -> Outcome<Arc<Tensor>> {
        let declared = &self.graph.tensors[id];
        let tensor = match (self.held[id].take(), &declared.source) {
            (Some(tensor), _) => tensor,
            (None, Source::Constant(bytes)) => Arc::new(Tensor::decode(declared.ty.clone(), bytes)),
            (None, Source::External(id)) => {
                return Err(format!("graph constant {id}, of {}, is not given", declared.ty));
            }
            _ => unreachable!("inputs and nodes come before their uses"),
        };
        self.uses_left[id] -= 1;
        self.held[id] = (self.uses_left[id] > 0).then(|| tensor.clone());
        Ok(tensor)
    }
}

/// Told of each result: the position of its node, its index among that node's results, and itself.
pub type Observer<'o> = &'o mut (dyn FnMut(usize, usize, &Tensor) -> Outcome + Send);

/// Checks a graph and gives its outputs. Each input has the type of the graph's own.
pub fn run(graph: &Graph<'_>, inputs: Vec<Tensor>, observer: Observer<'_>) -> Located<Vec<Arc<Tensor>>> {
    assert!(inputs.iter().map(Tensor::ty).eq(graph.inputs.iter().map(|&input| graph.type_of(input))));
    rules::check(graph)?;
    // A limit of one thread leaves rayon's own pool as it is.
    let alone =
        (spirula_ir::parallel::thread_count() == 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(1).build());
    match alone {
        Some(Ok(pool)) => pool.install(|| run_nodes(graph, inputs, observer)),
        _ => run_nodes(graph, inputs, observer),
    }
}

fn run_nodes(graph: &Graph<'_>, inputs: Vec<Tensor>, observer: Observer<'_>) -> Located<Vec<Arc<Tensor>>> {
    let (nodes, mut memory) =
        (graph.live_nodes(), Memory { graph, held: SideTable::new(None), uses_left: SideTable::new(0) });
    nodes.iter().flat_map(|(_, node)| node.operands()).chain(&graph.outputs).for_each(|&id| memory.uses_left[id] += 1);
    graph.inputs.iter().zip(inputs).for_each(|(&id, tensor)| memory.put(id, tensor));
    for (position, node) in nodes {
        let mut step = || {
            let operands = node.operands().iter().map(|&id| memory.take(id)).collect::<Outcome<Vec<_>>>()?;
            let results = apply(Call { graph, node }, operands)?;
            for (index, (&id, data)) in node.results.iter().zip(results).enumerate() {
                let tensor = Tensor::rounded(graph.type_of(id).clone(), data);
                observer(position, index, &tensor)?;
                memory.put(id, tensor);
            }
            Outcome::Ok(())
        };
        step().map_err(|why| graph.fault(node, why))?;
    }
    graph.outputs.iter().map(|&id| memory.take(id).map_err(|why| Diagnostic::new(graph.origin, why))).collect()
}
