//! A function of `tosa` ops as a graph. Its attributes and its `!tosa.shape`s become small constant tensors, as SPIR-V
//! has them.

use super::{Found, constants};
use crate::call::{ACCUMULATORS, Call};
use crate::graph::{Source, setting_names};
use crate::{Element, Graph, Located, Node, Outcome, TensorId, TensorType};
use spirula_ir::tosa;
use spirula_ir::{
    Attr, AttrKind, Container, Context, Diagnostic, OpView, SideTable, Signedness, Type, TypeKind, Value,
};
use spirula_ir::{func, limits, names, quant};

struct Reader<'a> {
    context: &'a Context,
    graph: Graph<'a>,
    tensors: SideTable<Value, Option<TensorId>>,
}

fn element(context: &Context, ty: Type) -> Outcome<Element> {
    Element::of(context, quant::storage_type(context, ty), 48)
        .ok_or_else(|| "has an element type that TOSA 1.0 lacks".into())
}

fn tensor_type(context: &Context, ty: Type) -> Outcome<TensorType> {
    match &context[ty] {
        TypeKind::Shaped { container: Container::Tensor, element: scalar, shape: Some(sizes), .. } => {
            TensorType::new(element(context, *scalar)?, sizes)
        }
        _ => Err("is no tensor of a known rank".into()),
    }
}

/// A graph's integers have no sign. An unsigned type is fine where the op reads it so, or only moves it.
fn check_signs(op: &OpView<'_>) -> Outcome {
    use tosa::*;
    let is_unsigned = |ty| {
        let storage = quant::storage_type(op.context, op.context.scalar_of(ty));
        matches!(op.context[storage], TypeKind::Int { signedness: Signedness::Unsigned, .. })
    };
    let says = |name| op.attr(op.context.string(name)) == Some(Attr::bool(true));
    let is_misread = match op.kind {
        Concat | Pad | Reshape | Reverse | Slice | Tile | Transpose | Gather | Scatter | Select => false,
        Rescale => {
            is_unsigned(op.operand_type(0)) && !says("input_unsigned")
                || is_unsigned(op.result) && !says("output_unsigned")
        }
        _ => {
            op.operand_types().chain(op.result_types()).any(is_unsigned)
                || op.attr(attributes::INPUT_UNSIGNED) == Some(Attr::bool(true))
        }
    };
    if is_misread { Err("integers are unsigned only where a 'tosa.rescale' says so".into()) } else { Ok(()) }
}

impl<'a> Reader<'a> {
    fn scalar(&mut self, element: Element, value: Attr) -> Outcome<TensorId> {
        let ty = TensorType::new(element, &[])?;
        let bytes = constants::bytes_of(self.context, value, &ty)?;
        Ok(self.graph.declare(ty, Source::Constant(bytes)))
    }

    fn setting(&mut self, value: Attr) -> Outcome<TensorId> {
        let context = self.context;
        match context.attr(value) {
            AttrKind::Int { ty, .. } | AttrKind::Float { ty, .. } => self.scalar(element(context, ty)?, value),
            AttrKind::Case(_, case) => self.scalar(Element::I32, Attr::i32(case)),
            AttrKind::Type(ty) => {
                let position = ACCUMULATORS.iter().position(|&known| element(context, ty) == Ok(known));
                self.scalar(Element::I32, Attr::i32(position.ok_or("must be i32, i48, f16 or f32")? as u32 + 1))
            }
            _ => self.graph.declare_list(context.integers(value).ok_or("must be a number")?),
        }
    }

    fn operands(&self, op: &OpView<'_>) -> Outcome<Vec<TensorId>> {
        let tensors = op.operands.iter().map(|&operand| self.tensors[operand]).collect::<Option<_>>();
        tensors.ok_or_else(|| "an operand is defined after it".into())
    }

    fn result_type(&self, ty: Type) -> Outcome<TensorType> {
        tensor_type(self.context, ty).map_err(|why| format!("its result {why}"))
    }

    fn constant(&mut self, op: &OpView<'_>) -> Outcome<TensorId> {
        let (context, values) = (self.context, op.attr(names::VALUES).ok_or("it has no 'values'")?);
        if let (Some(length), AttrKind::Dense { ty, data }) =
            (tosa::shape_length(context, op.result), context.attr(values))
        {
            if length as usize > 2 * limits::TENSOR_RANK {
                return Err(format!("a shape has at most {} numbers", 2 * limits::TENSOR_RANK));
            }
            let numbers = context.dense_bits(ty, data).cycle().take(length as usize).map(|bits| bits as i64);
            return self.graph.declare_list(numbers).map_err(|why| format!("'values' {why}"));
        }
        let ty = self.result_type(op.result)?;
        let bytes = constants::bytes_of(context, values, &ty).map_err(|why| format!("it {why}"))?;
        Ok(self.graph.declare(ty, Source::Constant(bytes)))
    }

    /// MLIR lets a -1 stand for the one size of a reshape that follows from the others.
    fn complete_shape(&mut self, node: &mut Node) -> Outcome {
        let call = Call { graph: &self.graph, node };
        let (sizes, mut given) = (call.result().sizes(), call.list("shape", call.result().shape.len())?);
        if let Some(open) = given.iter().position(|&size| size == -1) {
            given[open] = sizes[open];
            node.arguments[1] = self.graph.declare_list(given)?;
        }
        Ok(())
    }

    fn operator(&mut self, op: &OpView<'_>) -> Outcome {
        let mut node = Node {
            operator: op.kind,
            arguments: Default::default(),
            results: Default::default(),
            origin: op.body.origin(op.id),
        };
        if op.operands.is_empty() {
            return Err("it needs an operand".into());
        }
        check_signs(op)?;
        for name in setting_names(op.kind) {
            let setting = op.attr_or_default(name).ok_or("is missing".into()).and_then(|value| self.setting(value));
            node.arguments.push(setting.map_err(|why| format!("'{}' {why}", self.context.text(name)))?);
        }
        node.arguments.extend(self.operands(op)?);
        for value in op.body.results(op.id) {
            let tensor = self.graph.declare(self.result_type(op.type_of(value))?, Source::Node);
            self.tensors[value] = Some(tensor);
            node.results.push(tensor);
        }
        if op.kind == tosa::Reshape {
            self.complete_shape(&mut node)?;
        }
        self.graph.nodes.push(node);
        Ok(())
    }

    fn op(&mut self, op: &OpView<'_>) -> Outcome {
        let tensor = match op.kind {
            tosa::Const | tosa::ConstShape => self.constant(op)?,
            tosa::Identity => {
                let (input, ty) = (self.operands(op)?[0], self.result_type(op.result)?);
                if *self.graph.type_of(input) != ty {
                    return Err(format!("'output' must be {}, but is {ty}", self.graph.type_of(input)));
                }
                input
            }
            func::Return if op.operands.is_empty() => return Err("a graph needs a result".into()),
            func::Return => {
                op.operand_types().try_for_each(|ty| self.result_type(ty).map(drop))?;
                return self.operands(op).map(|outputs| self.graph.outputs = outputs);
            }
            kind if tosa::instruction_number(kind).is_some() => return self.operator(op),
            _ => return Err("a graph has no instruction for it".into()),
        };
        op.body.results(op.id).for_each(|value| self.tensors[value] = Some(tensor));
        Ok(())
    }
}

pub fn read(found: Found<'_>) -> Located<Graph<'_>> {
    let (context, origin) = (found.context, found.parent.origin(found.op));
    let body = found.parent.nested(found.op).expect("a function that is found has a body");
    let mut reader = Reader { context, graph: Graph::new(found.name(), origin, true), tensors: SideTable::new(None) };
    let entry = body.entry().expect("a function that is found has an op");
    for (index, &argument) in body.arguments(entry).iter().enumerate() {
        let ty = tensor_type(context, body.type_of(argument));
        let tensor = reader
            .graph
            .declare(ty.map_err(|why| Diagnostic::new(origin, format!("argument {index} {why}")))?, Source::Input);
        reader.graph.inputs.push(tensor);
        reader.tensors[argument] = Some(tensor);
    }
    for op in body.ops(entry) {
        if let Err(why) = reader.op(&OpView::new(context, body, op)) {
            // An earlier op may break a rule, and the first fault is the one to show.
            crate::rules::check(&reader.graph)?;
            return Err(Diagnostic::new(body.origin(op), format!("'{}' op: {why}", body.op_name(context, op))));
        }
    }
    Ok(reader.graph)
}
