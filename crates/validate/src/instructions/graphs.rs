//! The rules of `SPV_ARM_graph`: a graph's entry point must list variables that suit its signature, and each input and
//! output of the graph must be used with its own type.

use crate::interfaces::entry_point;
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::storage_class::UniformConstant;
use spirula_ir::{Map, Set};

/// The types of a graph type's inputs, and those of its outputs.
fn signature<'a>(ty: Inst<'a>) -> (&'a [u32], &'a [u32]) {
    operands_from(ty, 1).split_at_checked(operand(ty, 0) as usize).unwrap_or_default()
}

/// For each input or output, the elements that are taken. `None` stands for the whole.
type UsedPorts = Map<u64, Set<Option<u64>>>;

impl Validator<'_> {
    pub fn check_graphs(&self) {
        let (mut constants, mut names) = (Set::default(), Set::default());
        for inst in self.globals() {
            match inst.opcode {
                TypeGraphARM => {
                    self.require(!signature(inst).1.is_empty(), inst, "a graph must have an output");
                    let is_tensor = |&ty: &u32| self.def(self.array_element(ty).unwrap_or(ty)).opcode == TypeTensorARM;
                    let are_tensors = operands_from(inst, 1).iter().all(is_tensor);
                    self.require(are_tensors, inst, "a graph takes and gives tensors and arrays of them");
                }
                GraphConstantARM => {
                    self.require(self.def(inst.words[0]).opcode == TypeTensorARM, inst, "it must be a tensor");
                    self.require(constants.insert(operand(inst, 0)), inst, "another graph constant has its number");
                }
                GraphEntryPointARM => {
                    self.require(names.insert(entry_point(inst).1), inst, "another graph entry point has its name");
                    self.check_graph_interface(inst);
                }
                _ => {}
            }
        }
        self.routines(GraphARM).for_each(|(header, body)| self.check_graph(header, body));
    }

    fn check_graph_interface(&self, inst: Inst<'_>) {
        let (graph, _, interface) = entry_point(inst);
        if self.def(graph).opcode != GraphARM {
            return self.fail(inst, "it must name a graph");
        }
        let held =
            interface.iter().map(|&variable| match (self.def(variable).opcode, self.type_of(variable).operands()) {
                (Variable, &[UniformConstant, pointee]) => pointee,
                _ => 0,
            });
        let fits = held.eq(operands_from(self.type_of(graph), 1).iter().copied());
        self.require(fits, inst, "it must list a UniformConstant variable of the right type for each input and output");
    }

    fn check_graph<'a>(&self, header: Inst<'_>, body: impl Iterator<Item = Inst<'a>>) {
        let (inputs, outputs) = signature(self.def(header.words[0]));
        let (mut read, mut written, mut previous) = (UsedPorts::default(), UsedPorts::default(), GraphInputARM);
        for inst in body {
            match inst.opcode {
                GraphInputARM => {
                    self.require(previous == GraphInputARM, inst, "a graph's inputs must come first in it");
                    self.check_port(inst, inst.words[0], inst.operands(), inputs, &mut read);
                }
                GraphSetOutputARM => {
                    let ty = self.type_id(operand(inst, 0));
                    self.check_port(inst, ty, operands_from(inst, 1), outputs, &mut written);
                }
                ExtInst | CompositeExtract => {
                    self.require(previous != GraphSetOutputARM, inst, "a graph's outputs must be set last in it");
                }
                _ => self.fail(inst, "it cannot stand in a graph"),
            }
            previous = inst.opcode;
        }
        self.require(previous == GraphSetOutputARM, header, "a graph must end by setting its outputs");
    }

    /// Checks that a value of type `ty` is the input or output, or the element of one, that `indices` choose.
    fn check_port(&self, inst: Inst<'_>, ty: u32, indices: &[u32], ports: &[u32], taken: &mut UsedPorts) {
        let is_index = |&id: &u32| self.type_of(id).opcode == TypeInt && operand(self.type_of(id), 0) == 32;
        self.require(indices.iter().all(is_index), inst, "an index must be a 32-bit integer");
        let vuid = if inst.opcode == GraphInputARM { "OpGraphInputARM-09931" } else { "OpGraphSetOutputARM-09932" };
        require_in_vulkan!(
            self,
            indices.iter().all(|&id| self.is_constant(id)),
            inst,
            vuid,
            "an index must be a constant"
        );
        let Some(position) = indices.first().and_then(|&id| self.integer(id)) else { return };
        let Some(&port) = ports.get(position as usize) else { return self.fail(inst, "its index is past the last") };
        let wanted = if indices.len() > 1 { self.array_element(port) } else { Some(port) };
        self.require(wanted == Some(ty), inst, "the value's type is not the one in the graph's type");
        let element = match indices.get(1).map(|&id| self.integer(id)) {
            Some(None) => return,
            known => known.flatten(),
        };
        let length = Some(self.def(port)).filter(|port| port.opcode == TypeArray).map(|array| operand(array, 1));
        let is_inside = element.zip(length.and_then(|id| self.integer(id))).is_none_or(|(at, length)| at < length);
        self.require(is_inside, inst, "its element is past the last");
        let others = taken.entry(position).or_default();
        let overlaps = others.contains(&None) || element.is_none() && !others.is_empty() || !others.insert(element);
        self.require(!overlaps, inst, "an earlier instruction has the same index");
    }
}
