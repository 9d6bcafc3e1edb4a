//! From graphs to a `spirv.module`, with an entry point for each. A graph's inputs take the bindings of set 0 in order,
//! and its outputs follow them. Operators that no output depends on are left out, and so are source lines.

use crate::element::little_endian;
use crate::graph::{Source, setting_names};
use crate::{Element, Graph, Located, Node, TensorId, TensorType};
use smallvec::{SmallVec, smallvec};
use spirula_analysis::needs::Requirements;
use spirula_ir::grammar::{EnumKind, Version, addressing_model, capability, memory_model, storage_class};
use spirula_ir::target::Vce;
use spirula_ir::{
    Attr, Block, Body, Container, Context, Map, NamedAttr, NewOp, OpKind, Origin, Set, SideTable, StructBody,
};
use spirula_ir::{Diagnostic, Type, TypeKind, Value, limits, names, op, tosa};

/// The most constituents that one instruction can list.
const LONGEST_ROW: usize = 0xFFFF - 3;

/// The version that Vulkan 1.2 has.
pub const DEFAULT_VERSION: Version = Version::new(1, 5);

struct Writer<'g> {
    context: &'g Context,
    graph: &'g Graph<'g>,
    /// The constants that stay outside of the module, with their ids.
    outside: &'g SideTable<TensorId, Option<u32>>,
    body: Body,
    block: Block,
    values: SideTable<TensorId, Option<Value>>,
    /// Equal constants are written once.
    constants: Map<Attr, Value>,
    origin: Origin,
}

fn spirv_type(context: &Context, ty: &TensorType) -> Type {
    context.shaped_type(Container::ArmTensor, ty.element.spirv_type(context), &ty.in_spirv().sizes())
}

fn spirv_op(operator: OpKind) -> OpKind {
    OpKind::grammar_op(crate::graph::instruction_index(operator).expect("it is one of TOSA's operators"))
}

impl Writer<'_> {
    fn push(&mut self, kind: OpKind, operands: &[Value], attrs: &[NamedAttr], ty: Type) -> Value {
        let op =
            self.body.push(self.block, NewOp::new(kind).operands(operands).attrs(attrs).results(&[ty]).at(self.origin));
        self.body.result(op).expect("it was given a result")
    }

    fn dense(&mut self, ty: &TensorType, bytes: Vec<u8>) -> Value {
        let ty = spirv_type(self.context, ty);
        let dense = self.context.dense(ty, bytes);
        let value = self.constants.get(&dense).copied();
        let value = value.unwrap_or_else(|| self.push(op::Constant, &[], &[NamedAttr::new(names::VALUE, dense)], ty));
        self.constants.insert(dense, value);
        value
    }

    fn list(&mut self, numbers: &[usize]) -> Value {
        let bytes = numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect();
        self.dense(&TensorType { element: Element::I32, shape: smallvec![numbers.len()] }, bytes)
    }

    fn reshape(&mut self, value: Value, ty: &TensorType) -> Value {
        let shape = self.list(&ty.in_spirv().shape);
        self.push(spirv_op(tosa::Reshape), &[value, shape], &[], spirv_type(self.context, ty))
    }

    fn constant(&mut self, ty: &TensorType, bytes: &[u8]) -> Value {
        // The shape of rank 0 is empty, and SPIR-V has rank 1 in its place.
        if ty.count() == 0 {
            return self.list(&[1]);
        }
        if ty.shape.iter().all(|&size| size <= LONGEST_ROW) {
            return self.dense(ty, bytes.into());
        }
        // No instruction can list such a row, so the elements are cut out of a matrix.
        let (count, rows) = (ty.count(), ty.count().div_ceil(LONGEST_ROW));
        let shaped = |shape: &[usize]| TensorType { element: ty.element, shape: shape.into() };
        let (matrix, mut padded) = (shaped(&[rows, count.div_ceil(rows)]), bytes.to_vec());
        if bytes.len() > ty.element.bytes() {
            padded.resize(matrix.bytes(), 0);
        }
        let mut value = self.dense(&matrix, padded);
        if matrix.count() != count {
            let operands = [self.reshape(value, &shaped(&[matrix.count()])), self.list(&[0]), self.list(&[count])];
            value = self.push(spirv_op(tosa::Slice), &operands, &[], spirv_type(self.context, &shaped(&[count])));
        }
        self.reshape(value, ty)
    }

    fn value(&mut self, tensor: TensorId) -> Value {
        let declared = &self.graph.tensors[tensor];
        let value = match (self.values[tensor], self.outside[tensor], &declared.source) {
            (Some(value), ..) => value,
            (_, Some(id), _) | (_, _, &Source::External(id)) => {
                let id = NamedAttr::new(names::GRAPH_CONSTANT_ID, Attr::i32(id));
                self.push(op::GraphConstantARM, &[], &[id], spirv_type(self.context, &declared.ty))
            }
            (_, _, Source::Constant(bytes)) => self.constant(&declared.ty, bytes),
            _ => unreachable!("inputs and nodes come before their uses"),
        };
        self.values[tensor] = Some(value);
        value
    }

    fn node(&mut self, node: &Node) {
        let (context, graph) = (self.context, self.graph);
        let (mut attrs, mut operands, mut settings) = (Vec::new(), Vec::new(), setting_names(node.operator));
        self.origin = node.origin.with_loc(None);
        for &argument in &node.arguments {
            match (settings.next(), graph.constant(argument), graph.type_of(argument)) {
                (Some(name), Some(bytes), ty) if ty.shape.is_empty() => {
                    attrs.push(NamedAttr::new(
                        name,
                        context.scalar(ty.element.spirv_type(context), little_endian(bytes)),
                    ));
                }
                (Some(name), Some(bytes), ty) => {
                    attrs.push(NamedAttr::new(name, context.dense(spirv_type(context, ty), bytes.into())))
                }
                _ => operands.push(self.value(argument)),
            }
        }
        let types: SmallVec<[Type; 2]> =
            node.results.iter().map(|&result| spirv_type(context, graph.type_of(result))).collect();
        if let [result] = node.results[..] {
            self.values[result] = Some(self.push(spirv_op(node.operator), &operands, &attrs, types[0]));
            return;
        }
        let pair = context.intern_type(TypeKind::Struct(StructBody::plain(types.iter().copied())));
        let pair = self.push(spirv_op(node.operator), &operands, &attrs, pair);
        for (index, (&result, ty)) in node.results.iter().zip(types).enumerate() {
            let indices = NamedAttr::new(names::INDICES, context.i32_array(&[index as u32]));
            self.values[result] = Some(self.push(op::CompositeExtract, &[pair], &[indices], ty));
        }
    }

    fn finish(mut self) -> Body {
        let graph = self.graph;
        for &input in &graph.inputs {
            self.values[input] =
                Some(self.body.add_argument(self.block, spirv_type(self.context, graph.type_of(input))));
        }
        graph.live_nodes().into_iter().for_each(|(_, node)| self.node(node));
        self.origin = graph.origin.with_loc(None);
        let (mut outputs, mut taken) = (Vec::new(), Set::default());
        for &output in &graph.outputs {
            // A driver writes an output as an operator's result, so each needs an operator of its own. None moves an i48.
            let (value, ty) = (self.value(output), graph.type_of(output));
            let is_own = matches!(graph.tensors[output].source, Source::Node) && taken.insert(output);
            outputs.push(if is_own || ty.element == Element::I48 { value } else { self.reshape(value, ty) });
        }
        self.body.push(self.block, NewOp::new(op::GraphOutputsARM).operands(&outputs).at(self.origin));
        self.body
    }
}

/// Fails if the graphs' weights have more distinct values than a binary has ids. Writing them takes long to find that.
pub fn check_room_for_weights(graphs: &[Graph<'_>]) -> Located {
    let tensors = || graphs.iter().flat_map(|graph| graph.tensors.values());
    let words = tensors().filter_map(|declared| match &declared.source {
        Source::Constant(bytes) if declared.ty.element.bytes() == 4 => Some(bytes.as_chunks::<4>().0),
        _ => None,
    });
    let (words, bound, mut distinct) = (words.collect::<Vec<_>>(), limits::ID_BOUND as usize, Set::default());
    let mut is_past_bound = |&word: &[u8; 4]| distinct.insert(u32::from_le_bytes(word)) && distinct.len() > bound;
    if words.iter().map(|all| all.len()).sum::<usize>() > bound && words.into_iter().flatten().any(&mut is_past_bound) {
        let message = format!("the weights have more distinct values than a binary's {bound} ids; compile to a .vgf");
        return Err(Diagnostic::new(graphs[0].origin, message));
    }
    Ok(())
}

/// A `spirv.module` that is being written.
pub struct ModuleWriter<'c> {
    context: &'c Context,
    body: Body,
    block: Block,
    symbols: Set<String>,
}

impl<'c> ModuleWriter<'c> {
    pub fn new(context: &'c Context) -> Self {
        let (body, block) = Body::with_block();
        Self { context, body, block, symbols: Set::default() }
    }

    fn fresh_symbol(&mut self, mut name: String) -> spirula_ir::Str {
        while !self.symbols.insert(name.clone()) {
            name.push('_');
        }
        self.context.string(name)
    }

    /// Adds graphs with their constants inside the module.
    pub fn add_all(&mut self, graphs: &[Graph<'_>]) {
        self.symbols.extend(graphs.iter().map(|graph| graph.name.clone()));
        graphs.iter().for_each(|graph| self.add(graph, &SideTable::new(None)));
    }

    pub(crate) fn add(&mut self, graph: &Graph<'_>, outside: &SideTable<TensorId, Option<u32>>) {
        let (context, origin, name) = (self.context, graph.origin.with_loc(None), self.context.string(&graph.name));
        let types = |tensors: &[TensorId]| {
            tensors.iter().map(|&it| spirv_type(context, graph.type_of(it))).collect::<Box<[_]>>()
        };
        let (inputs, results, mut interface) = (types(&graph.inputs), types(&graph.outputs), Vec::new());
        for (role, types) in [("arg", &inputs), ("res", &results)] {
            for (index, &ty) in types.iter().enumerate() {
                let variable = self.fresh_symbol(format!("{}_{role}_{index}", graph.name));
                let attrs = [
                    NamedAttr::new(names::SYM_NAME, Attr::string(variable)),
                    NamedAttr::new(
                        names::TYPE,
                        Attr::of_type(context.pointer_type(ty, storage_class::UniformConstant)),
                    ),
                    NamedAttr::new(names::DESCRIPTOR_SET, Attr::i32(0)),
                    NamedAttr::new(names::BINDING, Attr::i32(interface.len() as u32)),
                ];
                self.body.push(self.block, NewOp::new(op::GlobalVariable).attrs(&attrs).at(origin));
                interface.push(Attr::symbol(variable));
            }
        }
        let attrs = [
            NamedAttr::new(names::FN, Attr::symbol(name)),
            NamedAttr::new(names::INTERFACE, context.array(&interface)),
        ];
        self.body.push(self.block, NewOp::new(op::GraphEntryPointARM).attrs(&attrs).at(origin));
        let attrs = [
            NamedAttr::new(names::SYM_NAME, Attr::string(name)),
            NamedAttr::new(
                names::FUNCTION_TYPE,
                Attr::of_type(context.intern_type(TypeKind::Graph { inputs, results })),
            ),
            NamedAttr::new(names::ENTRY_POINT, Attr::bool(true)),
        ];
        let op = self.body.push(self.block, NewOp::new(op::GraphARM).attrs(&attrs).at(origin));
        let ((body, block), values, constants) = (Body::with_block(), SideTable::new(None), Map::default());
        self.body.set_nested(op, Writer { context, graph, outside, body, block, values, constants, origin }.finish());
    }

    /// The module's op, at the end of a block. It declares what its graphs need.
    pub fn append_to(self, parent: &mut Body, block: Block, version: Version, origin: Origin) {
        let capabilities = vec![capability::Shader, capability::VulkanMemoryModel];
        let mut attrs = [
            NamedAttr::new(
                names::ADDRESSING_MODEL,
                Attr::enumerant(EnumKind::AddressingModel, addressing_model::Logical),
            ),
            NamedAttr::new(names::MEMORY_MODEL, Attr::enumerant(EnumKind::MemoryModel, memory_model::Vulkan)),
            NamedAttr::new(
                names::VCE_TRIPLE,
                Vce { version, capabilities, extensions: Vec::new() }.to_attr(self.context),
            ),
        ];
        attrs[2].value = Requirements::new(self.context, &attrs, &self.body).completed.to_attr(self.context);
        let module = parent.push(block, NewOp::new(op::Module).attrs(&attrs).at(origin));
        parent.set_nested(module, self.body);
    }

    /// A body that holds the module alone.
    pub fn into_top(self, version: Version) -> Body {
        let (mut top, block) = Body::with_block();
        self.append_to(&mut top, block, version, Origin::NONE);
        top
    }
}
