//! What a graph costs: the multiply-adds of each operator, and the bytes of its weights.

use crate::call::Call;
use crate::graph::Source;
use crate::{Graph, Node, TensorId};
use spirula_ir::{Set, tosa};

/// The products that a convolution or a matrix product sums, those with padding included; 0 for any other operator.
/// The node need not keep TOSA's rules.
pub fn multiply_adds(graph: &Graph<'_>, node: &Node) -> u64 {
    let call = Call { graph, node };
    let product = |sizes: Option<&[usize]>| sizes.unwrap_or_default().iter().product::<usize>() as u64;
    let (inputs, outputs) = (call.input().count() as u64, call.result().count() as u64);
    match node.operator {
        tosa::Conv2D | tosa::Conv3D => outputs * product(call.ty("weight").shape.get(1..)),
        tosa::DepthwiseConv2D => outputs * product(call.ty("weight").shape.get(..2)),
        tosa::TransposeConv2D => inputs * product(call.ty("weight").shape.get(..3)),
        tosa::MatMul => outputs * product(call.input().shape.get(2..)),
        _ => 0,
    }
}

/// The bytes of the constants among some operands, each once.
pub fn weight_bytes<'g>(graph: &Graph<'_>, operands: impl IntoIterator<Item = &'g TensorId>) -> u64 {
    let mut seen = Set::default();
    let is_constant =
        |&&tensor: &&TensorId| matches!(graph.tensors[tensor].source, Source::Constant(_) | Source::External(_));
    let constants = operands.into_iter().filter(is_constant).filter(|&&tensor| seen.insert(tensor));
    constants.map(|&tensor| graph.type_of(tensor).bytes() as u64).sum()
}
