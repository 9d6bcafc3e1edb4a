//! A `spirv.ARM.Graph` as a graph. The module need not have been verified.

use super::{Found, constants};
use crate::graph::Source;
use crate::{Element, Graph, Located, Node, Outcome, TensorId, TensorType};
use smallvec::SmallVec;
use spirula_ir::grammar::{InstructionSet, opcode};
use spirula_ir::operands::{self, Word};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{Attr, Context, Diagnostic, Map, OpView, Record, SideTable, Type, TypeKind, Value, names, op, tosa};
use std::borrow::Cow;
use std::cell::OnceCell;

struct Reader<'a> {
    found: Found<'a>,
    /// Few graphs name a symbol, and a module may have many graphs.
    symbols: OnceCell<SymbolTable>,
    /// The elements of the constants that were not packed already.
    expanded: usize,
    graph: Graph<'a>,
    /// A struct, which a Fourier transform gives, is two tensors.
    tensors: SideTable<Value, SmallVec<[TensorId; 2]>>,
    /// A binary's constant is repeated at each use.
    constants: Map<(Type, Attr), TensorId>,
    externals: Map<(Type, u32), TensorId>,
    /// The outputs that are set one by one, by their index.
    set_outputs: Map<usize, TensorId>,
}

/// A scalar counts as a tensor of rank 0, and a vector or an array as one of rank 1.
fn tensor_type(context: &Context, ty: Type) -> Outcome<TensorType> {
    let (scalar, sizes) = match &context[ty] {
        TypeKind::Shaped { element, shape: Some(sizes), .. } => (*element, sizes.to_vec()),
        TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => {
            (*element, vec![context.element_count(ty).unwrap_or(0) as i64])
        }
        _ => (ty, Vec::new()),
    };
    TensorType::new(
        Element::of(context, scalar, 64).ok_or("is no tensor of a known shape and one of TOSA's element types")?,
        &sizes,
    )
}

impl<'a> Reader<'a> {
    fn constant(&mut self, ty: Type, value: Attr) -> Outcome<TensorId> {
        if let Some(&known) = self.constants.get(&(ty, value)) {
            return Ok(known);
        }
        let own = tensor_type(self.found.context, ty)?;
        let bytes = constants::bytes_of(self.found.context, value, &own)?;
        if let Cow::Owned(bytes) = &bytes {
            self.expanded += bytes.len() / own.element.bytes();
            constants::require_room(self.expanded)?;
        }
        let tensor = self.graph.declare(own, Source::Constant(bytes));
        self.constants.insert((ty, value), tensor);
        Ok(tensor)
    }

    /// A constant that tells its own type, or the symbol of one. A specialization constant has its default.
    fn attribute(&mut self, value: Attr) -> Outcome<TensorId> {
        let Found { context, parent, .. } = self.found;
        let known =
            match value.as_symbol().and_then(|name| self.symbols.get_or_init(|| SymbolTable::new(parent)).get(name)) {
                Some(symbol) => {
                    let value = parent.attr(symbol, names::VALUE).or(parent.attr(symbol, names::DEFAULT_VALUE));
                    symbols::value_type(context, parent, symbol).zip(value)
                }
                None => context.type_of_attr(value).map(|ty| (ty, value)),
            };
        let (ty, value) = known.ok_or("is no plain constant")?;
        self.constant(ty, value)
    }

    fn tensor(&self, value: Value) -> Outcome<TensorId> {
        match self.tensors[value][..] {
            [tensor] => Ok(tensor),
            _ => Err("is no tensor that is defined before it".into()),
        }
    }

    fn operator(&mut self, op: &OpView<'_>, number: u16) -> Outcome<SmallVec<[TensorId; 2]>> {
        let (context, mut words) = (op.context, Vec::new());
        operands::walk(context, op.body, op.id, |word| words.push(word))?;
        let operator = tosa::of_instruction(number).ok_or("TOSA 1.0 has no such operator")?;
        let mut node =
            Node { operator, arguments: SmallVec::new(), results: SmallVec::new(), origin: op.body.origin(op.id) };
        for (index, word) in words.into_iter().enumerate() {
            let tensor = match word {
                Word::Value(value) => self.tensor(value),
                Word::Id(value) => self.attribute(value),
                _ => Err("is no id".into()),
            };
            node.arguments.push(tensor.map_err(|why| format!("operand {index} {why}"))?);
        }
        if node.arguments.len() < node.instruction().operands().len() {
            return Err("it needs an operand".into());
        }
        let types = match (operator, context.struct_body(op.result).map(|body| &body.members[..])) {
            (tosa::FFT2D | tosa::RFFT2D, Some([real, imaginary])) => vec![real.ty, imaginary.ty],
            (tosa::FFT2D | tosa::RFFT2D, _) => return Err("its result must be a struct of two tensors".into()),
            _ => vec![op.result],
        };
        for ty in types {
            let ty = tensor_type(context, ty).map_err(|why| format!("its result {why}"))?;
            node.results.push(self.graph.declare(ty, Source::Node));
        }
        let results = node.results.clone();
        self.graph.nodes.push(node);
        Ok(results)
    }

    /// The tensor of an op that computes nothing.
    fn given(&mut self, op: &OpView<'_>) -> Outcome<TensorId> {
        let attr = |name| op.attr(name).ok_or("lacks an attribute");
        match op.kind {
            op::Constant => self.constant(op.result, attr(names::VALUE)?),
            op::EXTConstantCompositeReplicate => {
                self.constant(op.result, op.context.record(Record::Replicate, &[Some(attr(names::VALUE)?)]))
            }
            op::ReferenceOf => self.attribute(attr(names::SPEC_CONST)?),
            op::GraphConstantARM => {
                let (id, ty) =
                    (attr(names::GRAPH_CONSTANT_ID)?.as_u32().ok_or("has no id")?, tensor_type(op.context, op.result)?);
                Ok(*self
                    .externals
                    .entry((op.result, id))
                    .or_insert_with(|| self.graph.declare(ty, Source::External(id))))
            }
            op::CompositeExtract if let (&[pair], &[index]) = (op.operands, op.items(names::INDICES)) => {
                let parts = Some(&self.tensors[pair]).filter(|parts| parts.len() == 2);
                let part = parts.zip(index.as_u32()).and_then(|(parts, index)| parts.get(index as usize));
                part.copied().ok_or_else(|| "takes apart what is no result of a Fourier transform".into())
            }
            _ => Err("is no TOSA operator".into()),
        }
    }

    /// The index of the input or the output that an op names last. A graph that leaves an input unread has such ops.
    fn port(&self, op: &OpView<'_>, operands: usize) -> Outcome<usize> {
        let last = op.operands.last().filter(|_| op.operands.len() == operands);
        let index = last.and_then(|&index| self.graph.constant(self.tensor(index).ok()?)?.try_into().ok());
        Ok(u32::from_le_bytes(index.ok_or("it must name a whole tensor, by a constant index")?) as usize)
    }

    fn op(&mut self, op: &OpView<'_>) -> Outcome {
        let tensors = match op.kind.extended() {
            Some((InstructionSet::Tosa, number)) => self.operator(op, number)?,
            _ if op.kind == op::GraphOutputsARM => {
                let outputs = op.operands.iter().map(|&value| self.tensor(value)).collect::<Outcome<_>>();
                return outputs.map(|outputs| self.graph.outputs = outputs).map_err(|why| format!("an output {why}"));
            }
            _ if op.kind.opcode() == Some(opcode::GraphInputARM) => {
                smallvec::smallvec![*self.graph.inputs.get(self.port(op, 1)?).ok_or("the graph has no such input")?]
            }
            _ if op.kind.opcode() == Some(opcode::GraphSetOutputARM) => {
                let (index, tensor) =
                    (self.port(op, 2)?, self.tensor(op.operands[0]).map_err(|why| format!("its value {why}"))?);
                return self
                    .set_outputs
                    .insert(index, tensor)
                    .map_or(Ok(()), |_| Err(format!("output {index} is set twice")));
            }
            _ if op.kind.opcode() == Some(opcode::GraphEndARM) => {
                let count = symbols::signature(op.context, self.found.parent, self.found.op).map_or(0, |it| it.1.len());
                let output = |index| self.set_outputs.get(&index).copied().ok_or(format!("output {index} is not set"));
                return (0..count).map(output).collect::<Outcome<_>>().map(|outputs| self.graph.outputs = outputs);
            }
            _ if operands::is_non_semantic(op.context, op.body, op.id) => return Ok(()),
            _ => smallvec::smallvec![self.given(op).map_err(|why| format!("it {why}"))?],
        };
        op.body.results(op.id).for_each(|value| self.tensors[value] = tensors.clone());
        Ok(())
    }
}

pub fn read(found: Found<'_>) -> Located<Graph<'_>> {
    let (context, origin) = (found.context, found.parent.origin(found.op));
    let body = found.parent.nested(found.op).expect("a graph that is found has a body");
    let (graph, symbols) = (Graph::new(found.name(), origin, false), OnceCell::new());
    let mut reader = Reader {
        found,
        symbols,
        expanded: 0,
        graph,
        tensors: SideTable::default(),
        constants: Map::default(),
        externals: Map::default(),
        set_outputs: Map::default(),
    };
    let entry = body.entry().expect("a graph that is found has a block");
    for (index, &argument) in body.arguments(entry).iter().enumerate() {
        let ty = tensor_type(context, body.type_of(argument));
        let tensor = reader
            .graph
            .declare(ty.map_err(|why| Diagnostic::new(origin, format!("input {index} {why}")))?, Source::Input);
        reader.graph.inputs.push(tensor);
        reader.tensors[argument].push(tensor);
    }
    for op in body.ops(entry) {
        let fault = |why| Diagnostic::new(body.origin(op), format!("'{}' op: {why}", body.op_name(context, op)));
        reader.op(&OpView::new(context, body, op)).map_err(fault)?;
    }
    match reader.graph.outputs[..] {
        [] => Err(Diagnostic::new(origin, "a graph needs an output")),
        _ => Ok(reader.graph),
    }
}
