//! A graph as plain data: tensors, and the operators between them in an order in which they can run.

use crate::{Element, Outcome};
use smallvec::SmallVec;
use spirula_ir::grammar::{INSTRUCTIONS, Instruction, InstructionSet};
use spirula_ir::{Arena, Diagnostic, OpKind, Origin, SideTable, Str, keys, limits, tosa};
use std::borrow::Cow;
use std::fmt;

keys! {
    /// A tensor of a [`Graph`].
    pub TensorId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    pub element: Element,
    pub shape: SmallVec<[usize; 6]>,
}

impl TensorType {
    /// Fails unless each size is known and positive, and the whole is within the limits.
    pub fn new(element: Element, sizes: &[i64]) -> Outcome<Self> {
        if sizes.len() > limits::TENSOR_RANK {
            return Err(format!("has more dimensions than the limit of {}", limits::TENSOR_RANK));
        }
        if sizes.iter().any(|&size| size < 1) {
            return Err("has a size that is not known, or is less than 1".into());
        }
        match sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size)) {
            Some(count) if count <= limits::TENSOR_ELEMENTS as i64 => {
                Ok(Self { element, shape: sizes.iter().map(|&size| size as usize).collect() })
            }
            _ => Err(format!("has more elements than the limit of {}", limits::TENSOR_ELEMENTS)),
        }
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn bytes(&self) -> usize {
        self.count() * self.element.bytes()
    }

    pub(crate) fn sizes(&self) -> Vec<i64> {
        self.shape.iter().map(|&size| size as i64).collect()
    }

    /// The type that SPIR-V has for it, which knows neither rank 0 nor `i4`.
    pub fn in_spirv(&self) -> Self {
        let element = if self.element == Element::I4 { Element::I8 } else { self.element };
        Self { element, shape: if self.shape.is_empty() { smallvec::smallvec![1] } else { self.shape.clone() } }
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shape.iter().try_for_each(|size| write!(out, "{size}x"))?;
        self.element.fmt(out)
    }
}

/// Where a tensor's elements come from.
#[derive(Clone, Debug)]
pub(crate) enum Source<'a> {
    Input,
    Node,
    /// Little-endian elements of [`Element::bytes`] each, or one that stands for all.
    Constant(Cow<'a, [u8]>),
    /// The graph constant of this id, which the module does not hold.
    External(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Declared<'a> {
    pub ty: TensorType,
    pub source: Source<'a>,
}

/// One use of an operator.
#[derive(Clone, Debug)]
pub struct Node {
    /// The `tosa` op, whichever dialect the graph was read from.
    pub(crate) operator: OpKind,
    /// The operands of its instruction: first its settings, as constants, and then its tensors.
    pub(crate) arguments: SmallVec<[TensorId; 10]>,
    pub results: SmallVec<[TensorId; 2]>,
    pub origin: Origin,
}

/// The index in the grammar of a `tosa` op's instruction.
pub(crate) fn instruction_index(operator: OpKind) -> Option<usize> {
    InstructionSet::Tosa.index_of(tosa::instruction_number(operator)?.into())
}

/// The names of an operator's settings: the operands of its instruction that the `tosa` op has as attributes.
pub(crate) fn setting_names(operator: OpKind) -> impl Iterator<Item = Str> {
    let operands = instruction_index(operator).map_or(&[][..], |index| INSTRUCTIONS[index].operands());
    let names = operands.iter().map(|operand| Str::from_grammar(operand.name));
    names.take_while(move |&name| operator.def().shape.arg_of(name).is_some())
}

impl Node {
    pub(crate) fn instruction_index(&self) -> usize {
        instruction_index(self.operator).expect("a node's operator has an instruction")
    }

    pub(crate) fn instruction(&self) -> &'static Instruction {
        &INSTRUCTIONS[self.instruction_index()]
    }

    /// Its arguments without its settings.
    pub fn operands(&self) -> &[TensorId] {
        &self.arguments[setting_names(self.operator).count()..]
    }
}

/// A graph, which borrows its weights from what it was read from.
#[derive(Clone, Debug)]
pub struct Graph<'a> {
    pub name: String,
    pub origin: Origin,
    /// Whether it was read from `tosa` ops, and not from SPIR-V.
    pub(crate) is_tosa: bool,
    pub(crate) tensors: Arena<TensorId, Declared<'a>>,
    pub nodes: Vec<Node>,
    pub inputs: Vec<TensorId>,
    pub outputs: Vec<TensorId>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(name: String, origin: Origin, is_tosa: bool) -> Self {
        let (tensors, nodes, inputs, outputs) = Default::default();
        Self { name, origin, is_tosa, tensors, nodes, inputs, outputs }
    }

    pub(crate) fn declare(&mut self, ty: TensorType, source: Source<'a>) -> TensorId {
        if let Source::Constant(bytes) = &source {
            debug_assert!(bytes.len() == ty.bytes() || bytes.len() == ty.element.bytes());
        }
        self.tensors.push(Declared { ty, source })
    }

    /// A constant list of `i32`, which may be empty.
    pub(crate) fn declare_list(&mut self, numbers: impl IntoIterator<Item = i64>) -> Outcome<TensorId> {
        let mut bytes = Vec::new();
        for number in numbers {
            bytes.extend(
                i32::try_from(number).map_err(|_| format!("has {number}, which does not fit 32 bits"))?.to_le_bytes(),
            );
        }
        let ty = TensorType { element: Element::I32, shape: smallvec::smallvec![bytes.len() / 4] };
        Ok(self.declare(ty, Source::Constant(bytes.into())))
    }

    pub fn type_of(&self, tensor: TensorId) -> &TensorType {
        &self.tensors[tensor].ty
    }

    pub(crate) fn constant(&self, tensor: TensorId) -> Option<&[u8]> {
        match &self.tensors[tensor].source {
            Source::Constant(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The name of a node's op, in the dialect that the graph was read from.
    pub fn name_of(&self, node: &Node) -> &'static str {
        if self.is_tosa { node.operator.name() } else { node.instruction().op_name() }
    }

    pub(crate) fn fault(&self, node: &Node, message: impl fmt::Display) -> Box<Diagnostic> {
        Diagnostic::new(node.origin, format!("'{}' op: {message}", self.name_of(node)))
    }

    /// The graph constants that it lacks, with their ids. An id may come several times.
    pub fn externals(&self) -> impl Iterator<Item = (u32, TensorId)> {
        self.tensors.keys().filter_map(|tensor| match self.tensors[tensor].source {
            Source::External(id) => Some((id, tensor)),
            _ => None,
        })
    }

    /// Gives one of the [`Self::externals`] its elements.
    pub fn bind(&mut self, tensor: TensorId, bytes: Cow<'a, [u8]>) -> Outcome {
        let Declared { ty, source } = &mut self.tensors[tensor];
        if bytes.len() != ty.bytes() {
            return Err(format!("has {} bytes, but its type {ty} has {}", bytes.len(), ty.bytes()));
        }
        *source = Source::Constant(bytes);
        Ok(())
    }

    /// The nodes that some output depends on, with their positions among all.
    pub(crate) fn live_nodes(&self) -> Vec<(usize, &Node)> {
        let (mut is_needed, mut live) = (SideTable::new(false), Vec::new());
        self.outputs.iter().for_each(|&output| is_needed[output] = true);
        for (position, node) in self.nodes.iter().enumerate().rev() {
            if node.results.iter().any(|&result| is_needed[result]) {
                node.arguments.iter().for_each(|&argument| is_needed[argument] = true);
                live.push((position, node));
            }
        }
        live.reverse();
        live
    }
}
