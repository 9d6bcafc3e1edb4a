//! What `spirula check` and `spirula info` say of a module's graphs.

use crate::Module;
use serde_json::{Value, json};
use spirula_graph::{Graph, TensorId, cost, rules, vgf};
use spirula_ir::{Diagnostic, Origin, printable};
use std::fmt::Write;

/// TOSA's rules that the graphs of a verified module break. One that cannot be run here, such as one of unknown shapes,
/// may be valid all the same, and is not judged.
pub fn faults(module: &Module) -> Vec<Diagnostic> {
    let graphs = module.found_graphs().into_iter().filter_map(|found| found.read().ok());
    graphs.flat_map(|graph| rules::faults(&graph).map(|fault| *fault).collect::<Vec<_>>()).collect()
}

/// The specification's rules that the binaries in a VGF break.
pub fn faults_in_vgf(file: &[u8], options: spirula_validate::Options) -> Vec<Diagnostic> {
    let binaries = match vgf::binaries(file) {
        Ok(binaries) => binaries,
        Err(why) => return vec![*Diagnostic::new(Origin::NONE, why)],
    };
    let in_binary = |(index, binary): (usize, &[u8])| {
        let faults = spirula_decode::words(binary).map(|words| spirula_validate::validate(&words, options));
        faults.unwrap_or_else(|fault| vec![(*fault).into()]).into_iter().map(
            move |spirula_validate::Fault { error: fault, .. }| {
                *Diagnostic::new(Origin::NONE, format!("module {index}, word {}: {}", fault.word_offset, fault.message))
            },
        )
    };
    binaries.into_iter().enumerate().flat_map(in_binary).collect()
}

/// The operators of a module's graphs with their shapes and costs, as tables and as an object for each graph.
pub fn costs(module: &Module) -> (String, Vec<Value>) {
    let (mut costs, found) = (Costs::default(), module.found_graphs().into_iter());
    let readable = found.filter(|found| !found.is_tosa() || module.verify().is_ok());
    readable.filter_map(|found| found.read().ok()).for_each(|graph| costs.add(&graph));
    (costs.text, costs.json)
}

#[derive(Default)]
struct Costs {
    text: String,
    json: Vec<Value>,
}

impl Costs {
    fn add(&mut self, graph: &Graph<'_>) {
        let types = |tensors: &[TensorId]| tensors.iter().map(|&it| graph.type_of(it).to_string()).collect::<Vec<_>>();
        let multiply_adds =
            graph.nodes.iter().map(|node| cost::multiply_adds(graph, node)).fold(0, u64::saturating_add);
        let weights =
            cost::weight_bytes(graph, graph.nodes.iter().flat_map(|node| node.operands()).chain(&graph.outputs));
        let width = graph.nodes.iter().map(|node| graph.name_of(node).len()).max().unwrap_or(0);
        let (name, count, mut operators) = (printable(&graph.name), graph.nodes.len(), Vec::new());
        _ = writeln!(
            self.text,
            "\nGraph {name}: {count} operators, {multiply_adds} multiply-adds, {weights} bytes of weights"
        );
        _ = writeln!(self.text, "  {:>4}  {:width$}  {:>13}  {:>10}  Shapes", "#", "Op", "Multiply-adds", "Weights");
        for (position, node) in graph.nodes.iter().enumerate() {
            let (op, operands, results) = (graph.name_of(node), types(node.operands()), types(&node.results));
            let (products, bytes) = (cost::multiply_adds(graph, node), cost::weight_bytes(graph, node.operands()));
            let shapes = format!("{} -> {}", operands.join(", "), results.join(", "));
            _ = writeln!(self.text, "  {position:>4}  {op:width$}  {products:>13}  {bytes:>10}  {shapes}");
            operators.push(json!({"op": op, "operands": operands, "results": results, "multiply_adds": products, "weight_bytes": bytes}));
        }
        self.json.push(json!({
            "name": graph.name, "inputs": types(&graph.inputs), "outputs": types(&graph.outputs),
            "multiply_adds": multiply_adds, "weight_bytes": weights, "operators": operators,
        }));
    }
}
