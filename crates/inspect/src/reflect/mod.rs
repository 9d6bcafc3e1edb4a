//! Reflection: what a host program must know in order to use a module. The structs are the JSON of `spirula info`.

mod budget;
mod needs;
mod table;
mod types;

pub use needs::{Requirements, Triple};
pub use types::Field;

use budget::Budget;
use serde::Serialize;
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::entry_points::{self, WorkgroupSizes};
use spirula_analysis::globals;
use spirula_analysis::layout::explicit::Stored;
use spirula_ir::grammar::{EnumKind, decoration, dim, opcode, storage_class};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{
    Attr, AttrKind, Body, Container, Context, Diagnostic, Map, Op, Str, Type, TypeKind, limits, names, op,
};
use types::TypeDescriber;

#[derive(Serialize)]
pub struct Reflection {
    pub addressing_model: Option<String>,
    pub memory_model: Option<String>,
    pub entry_points: Vec<EntryPoint>,
    /// By set, then by binding.
    pub bindings: Vec<Binding>,
    pub push_constants: Vec<Variable>,
    pub inputs: Vec<Interface>,
    pub outputs: Vec<Interface>,
    pub spec_constants: Vec<SpecConstant>,
    pub graphs: Vec<Graph>,
    pub requirements: Requirements,
}

#[derive(Serialize)]
pub struct EntryPoint {
    pub name: String,
    pub execution_model: String,
    /// With specialization constants at their defaults.
    pub workgroup_size: Option<[u32; 3]>,
    /// The `SpecId` that sets each dimension.
    pub workgroup_size_spec_ids: [Option<u32>; 3],
    pub execution_modes: Vec<String>,
    /// The symbols of the variables that it lists.
    pub interface: Vec<String>,
}

#[derive(Serialize)]
pub struct Variable {
    pub symbol: String,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    pub size: Option<u64>,
    pub members: Vec<Field>,
}

#[derive(Serialize)]
pub struct Binding {
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub descriptor_type: &'static str,
    /// `None` if it is not known until the pipeline is made.
    pub count: Option<u64>,
    pub access: &'static str,
    #[serde(flatten)]
    pub variable: Variable,
}

#[derive(Serialize)]
pub struct Interface {
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub built_in: Option<String>,
    #[serde(flatten)]
    pub variable: Variable,
}

#[derive(Serialize)]
pub struct SpecConstant {
    pub id: Option<u32>,
    pub symbol: String,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    /// As the text writes it.
    pub default: String,
}

#[derive(Serialize)]
pub struct Graph {
    pub name: String,
    pub is_entry_point: bool,
    pub inputs: Vec<Tensor>,
    pub outputs: Vec<Tensor>,
    pub constants: Vec<Tensor>,
}

#[derive(Serialize)]
pub struct Tensor {
    /// An input's or an output's position, or a constant's id.
    pub index: u32,
    #[serde(rename = "type")]
    pub ty: String,
    pub element: Option<String>,
    pub shape: Option<Vec<Option<i64>>>,
}

struct Reflector<'a> {
    context: &'a Context,
    module: &'a Body,
    symbols: &'a SymbolTable,
    constants: &'a GlobalConstants<'a>,
    types: TypeDescriber<'a>,
    budget: &'a Budget,
    /// Whether all members of a struct have a decoration.
    shared_decorations: Map<(Type, u32), bool>,
}

/// Reflects a `spirv.module`, which need not be valid.
pub fn reflect(context: &Context, parent: &Body, root: Op) -> Result<Reflection, Box<Diagnostic>> {
    let empty = Body::new();
    let module = parent.nested(root).unwrap_or(&empty);
    let (symbols, budget) = (&SymbolTable::new(module), &Budget::default());
    let constants = &GlobalConstants::new(context, module, symbols);
    let types = TypeDescriber::new(constants, budget);
    let mut reflector =
        Reflector { context, module, symbols, constants, types, budget, shared_decorations: Map::default() };
    let mut found = Reflection {
        addressing_model: parent.attr(root, names::ADDRESSING_MODEL).map(|model| reflector.word(model)),
        memory_model: parent.attr(root, names::MEMORY_MODEL).map(|model| reflector.word(model)),
        entry_points: reflector.entry_points(),
        bindings: Vec::new(),
        push_constants: Vec::new(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        spec_constants: module.top_ops().filter_map(|op| reflector.spec_constant(op)).collect(),
        graphs: reflector.graphs(),
        requirements: needs::requirements(context, parent.attrs(root), module),
    };
    module.top_ops().for_each(|op| _ = reflector.add_variable(op, &mut found));
    found.bindings.sort_by_key(|found| (found.set, found.binding));
    for list in [&mut found.inputs, &mut found.outputs] {
        list.sort_by_key(|found| (found.location.is_none(), found.location, found.component));
    }
    found.spec_constants.sort_by_key(|found| (found.id.is_none(), found.id));
    if budget.is_spent() {
        let message = format!("the module's reflection exceeds the limit of {} bytes", limits::REFLECTED_BYTES);
        return Err(Diagnostic::new(parent.origin(root), message));
    }
    Ok(found)
}

impl Reflector<'_> {
    /// An enumerant, a string or a constant, without quotes or a type.
    fn word(&self, attr: Attr) -> String {
        match self.context.attr(attr) {
            AttrKind::Enum(kind, value) => kind.describe(value),
            AttrKind::String(text) => self.budget.text(self.context, text),
            _ if self.budget.is_spent() => String::new(),
            _ => {
                let text = spirula_text::attr_to_string(self.context, attr);
                self.budget.copy(text.rsplit_once(" : ").map_or(&*text, |(value, _)| value))
            }
        }
    }

    fn list(&self, op: Op, name: Str) -> &[Attr] {
        let items = self.module.attr(op, name).and_then(|list| self.context.items(list));
        items.filter(|items| self.budget.allows(items.len())).unwrap_or_default()
    }

    fn decoration(&self, op: Op, kind: u32) -> Option<Attr> {
        globals::decoration(self.context, self.module, op, kind)
    }

    fn number(&self, op: Op, kind: u32) -> Option<u32> {
        self.decoration(op, kind)?.as_u32()
    }

    fn symbol(&self, op: Op) -> String {
        self.module.symbol_name(op).map(|name| self.budget.text(self.context, name)).unwrap_or_default()
    }

    /// Its `OpName`.
    fn name(&self, op: Op) -> Option<String> {
        match self.module.attr(op, names::DEBUG_NAME) {
            Some(given) => types::first_name(self.context, self.budget, given),
            None if self.module.attr(op, names::DEBUG_UNNAMED).is_some() => None,
            None => Some(self.symbol(op)).filter(|symbol| !names::is_made_up(symbol.as_bytes())),
        }
    }

    fn entry_name(&self, entry: Op) -> String {
        entry_points::entry_name(self.module, entry)
            .map(|name| self.budget.text(self.context, name))
            .unwrap_or_default()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        let module = self.module;
        let mut modes: Map<Option<Attr>, Vec<(u32, Op)>> = Map::default();
        for op in module.top_ops().filter(|&op| matches!(module.kind(op), op::ExecutionMode | op::ExecutionModeId)) {
            let mode = module.attr(op, names::EXECUTION_MODE).and_then(|mode| mode.as_enum(EnumKind::ExecutionMode));
            modes.entry(module.attr(op, names::FN)).or_default().extend(mode.map(|mode| (mode, op)));
        }
        let sizes = WorkgroupSizes::new(self.constants);
        let entry_point = |entry: Op| {
            let modes = modes
                .get(&module.attr(entry, names::FN))
                .filter(|modes| self.budget.allows(modes.len() * size_of::<String>()));
            let modes = modes.map_or(&[][..], Vec::as_slice);
            let execution_model =
                module.attr(entry, names::EXECUTION_MODEL).map(|model| self.word(model)).unwrap_or_default();
            let model =
                module.attr(entry, names::EXECUTION_MODEL).and_then(|model| model.as_enum(EnumKind::ExecutionModel));
            let workgroup = model.zip(module.attr(entry, names::FN)).map(|(model, function)| sizes.of(model, function));
            let workgroup = workgroup.unwrap_or_default();
            let describe = |&(mode, op): &(u32, Op)| {
                let values = self.list(op, names::VALUES).iter().map(|&value| format!(" {}", self.word(value)));
                EnumKind::ExecutionMode.describe(mode) + &values.collect::<String>()
            };
            let interface = self.list(entry, names::INTERFACE).iter().filter_map(|variable| variable.as_symbol());
            EntryPoint {
                name: self.entry_name(entry),
                execution_model,
                workgroup_size: workgroup
                    .size
                    .and_then(|[x, y, z]| Some([x.try_into().ok()?, y.try_into().ok()?, z.try_into().ok()?])),
                workgroup_size_spec_ids: workgroup.spec_ids,
                execution_modes: modes.iter().map(describe).collect(),
                interface: interface.map(|name| self.budget.text(self.context, name)).collect(),
            }
        };
        module.top_ops().filter(|&op| module.kind(op) == op::EntryPoint).map(entry_point).collect()
    }

    fn spec_constant(&self, op: Op) -> Option<SpecConstant> {
        let (default, id) = (self.module.attr(op, names::DEFAULT_VALUE), self.number(op, decoration::SpecId));
        (default.is_some() || id.is_some()).then_some(())?;
        Some(SpecConstant {
            id,
            symbol: self.symbol(op),
            name: self.name(op),
            ty: self.types.name(symbols::value_type(self.context, self.module, op)?),
            default: default.or(self.module.attr(op, names::VALUE)).map(|value| self.word(value)).unwrap_or_default(),
        })
    }

    fn tensor(&self, index: u32, ty: Type) -> Tensor {
        let (element, shape) = match &self.context[ty] {
            TypeKind::Shaped { element, shape, .. } => (Some(self.types.name(*element)), shape.as_deref()),
            _ => (None, None),
        };
        let shape = shape
            .filter(|shape| self.budget.allows(size_of_val(*shape)))
            .map(|shape| shape.iter().map(|&size| (size != Type::DYNAMIC).then_some(size)).collect());
        Tensor { index, ty: self.types.name(ty), element, shape }
    }

    fn graphs(&self) -> Vec<Graph> {
        let module = self.module;
        let entries = module.top_ops().filter(|&op| module.kind(op) == op::GraphEntryPointARM);
        let entries: Map<_, _> =
            entries.map(|entry| (self.symbols.resolve(module.attr(entry, names::FN)), entry)).collect();
        let tensors = |types: &[Type]| {
            (0..)
                .zip(types)
                .take_while(|_| self.budget.allows(size_of::<Tensor>()))
                .map(|(index, &ty)| self.tensor(index, ty))
                .collect()
        };
        let graph = |op: Op| {
            let ((inputs, outputs), body) = (symbols::signature(self.context, module, op)?, module.nested(op)?);
            let constant = |op: Op| {
                let named =
                    || module.attr(self.symbols.resolve(body.attr(op, names::SPEC_CONST))?, names::GRAPH_CONSTANT_ID);
                Some(
                    self.tensor(
                        body.attr(op, names::GRAPH_CONSTANT_ID).or_else(named)?.as_u32()?,
                        body.result_type(op)?,
                    ),
                )
            };
            let mut constants: Vec<_> = body.top_ops().filter_map(constant).collect();
            constants.sort_by_key(|constant| constant.index);
            constants.dedup_by_key(|constant| constant.index);
            let entry = entries.get(&Some(op));
            Some(Graph {
                name: entry.map_or_else(|| self.symbol(op), |&entry| self.entry_name(entry)),
                is_entry_point: entry.is_some() || module.attr(op, names::ENTRY_POINT) == Some(Attr::bool(true)),
                inputs: tensors(inputs),
                outputs: tensors(outputs),
                constants,
            })
        };
        module.top_ops().filter(|&op| module.kind(op) == op::GraphARM).filter_map(graph).collect()
    }

    /// Vulkan's name for the kind of descriptor, in lower case.
    fn descriptor_type(&self, variable: Op, ty: Type, storage: u32) -> &'static str {
        let is_texel_buffer =
            |image: Type| matches!(self.context[image], TypeKind::Image(image) if image.dim == dim::Buffer);
        match (storage, &self.context[ty]) {
            (storage_class::StorageBuffer, _) => "storage_buffer",
            (storage_class::Uniform, _) => match self.context.struct_body(ty) {
                Some(body) if body.has(decoration::BufferBlock) => "storage_buffer",
                _ => "uniform_buffer",
            },
            (_, TypeKind::Image(_)) if self.decoration(variable, decoration::WeightTextureQCOM).is_some() => {
                "sample_weight_image_qcom"
            }
            (_, TypeKind::Image(_)) if self.decoration(variable, decoration::BlockMatchTextureQCOM).is_some() => {
                "block_match_image_qcom"
            }
            (_, TypeKind::Image(image)) => match (image.dim, image.sampled) {
                (dim::SubpassData, _) => "input_attachment",
                (dim::Buffer, 2) => "storage_texel_buffer",
                (dim::Buffer, _) => "uniform_texel_buffer",
                (_, 2) => "storage_image",
                _ => "sampled_image",
            },
            (_, &TypeKind::SampledImage(image)) if is_texel_buffer(image) => "uniform_texel_buffer",
            (_, TypeKind::Grammar { opcode: opcode::TypeSampledImage, operands, .. })
                if operands.first().and_then(|image| image.as_type()).is_some_and(is_texel_buffer) =>
            {
                "uniform_texel_buffer"
            }
            (_, TypeKind::SampledImage(_) | TypeKind::Grammar { opcode: opcode::TypeSampledImage, .. }) => {
                "combined_image_sampler"
            }
            (_, TypeKind::Grammar { opcode: opcode::TypeSampler, .. }) => "sampler",
            (_, TypeKind::Grammar { opcode: opcode::TypeAccelerationStructureKHR, .. }) => "acceleration_structure",
            (
                _,
                TypeKind::Shaped { container: Container::ArmTensor, .. }
                | TypeKind::Grammar { opcode: opcode::TypeTensorARM, .. },
            ) => "tensor",
            _ => "other",
        }
    }

    /// A decoration counts if it is on the variable, or on every member of its block.
    fn access(&mut self, op: Op, element: Type, descriptor_type: &str) -> &'static str {
        let mut has = |kind: u32| {
            let on_member = |member: &spirula_ir::Member| member.decorations.iter().any(|found| found.kind == kind);
            let members = self.context.struct_body(element).map(|body| &body.members);
            let on_all = || members.is_some_and(|members| members.iter().all(on_member));
            self.decoration(op, kind).is_some()
                || *self.shared_decorations.entry((element, kind)).or_insert_with(on_all)
        };
        let can_write = descriptor_type.starts_with("storage") || ["tensor", "other"].contains(&descriptor_type);
        match (!can_write || has(decoration::NonWritable), has(decoration::NonReadable)) {
            (true, _) => "read",
            (false, true) => "write",
            (false, false) => "read_write",
        }
    }

    fn variable(&mut self, op: Op, ty: Type, sized: Option<Type>) -> Variable {
        let (size, members) = (sized.and_then(|ty| self.types.sizes.of(Stored::new(ty))), self.types.fields(ty, 0));
        Variable { symbol: self.symbol(op), name: self.name(op), ty: self.types.name(ty), size, members }
    }

    fn add_variable(&mut self, op: Op, found: &mut Reflection) -> Option<()> {
        let (context, module) = (self.context, self.module);
        module.kind(op).opcode().filter(|&code| code == opcode::Variable || code == opcode::UntypedVariableKHR)?;
        let (ty, storage) = context.pointee(symbols::value_type(context, module, op)?).or_else(|| {
            let data = module.attr(op, context.string("data_type")).and_then(Attr::as_type);
            Some((data.unwrap_or(Type::VOID), module.attr(op, names::STORAGE_CLASS)?.as_enum(EnumKind::StorageClass)?))
        })?;
        let (set, binding) = (self.number(op, decoration::DescriptorSet), self.number(op, decoration::Binding));
        if set.is_some() || binding.is_some() {
            let (mut element, mut count) = (ty, Some(1u64));
            loop {
                (element, count) = match context[element] {
                    TypeKind::Array { element, length, .. } => (
                        element,
                        count.zip(self.constants.length(length)).and_then(|(outer, own)| outer.checked_mul(own)),
                    ),
                    TypeKind::RuntimeArray { element, .. } => (element, None),
                    _ => break,
                };
            }
            let descriptor_type = self.descriptor_type(op, element, storage);
            let access = self.access(op, element, descriptor_type);
            found.bindings.push(Binding {
                set,
                binding,
                descriptor_type,
                count,
                access,
                variable: self.variable(op, ty, Some(element)),
            });
        }
        match storage {
            storage_class::PushConstant => found.push_constants.push(self.variable(op, ty, Some(ty))),
            storage_class::Input | storage_class::Output => {
                let list = if storage == storage_class::Input { &mut found.inputs } else { &mut found.outputs };
                list.push(Interface {
                    location: self.number(op, decoration::Location),
                    component: self.number(op, decoration::Component),
                    built_in: self.decoration(op, decoration::BuiltIn).map(|name| self.word(name)),
                    variable: self.variable(op, ty, None),
                });
            }
            _ => {}
        }
        Some(())
    }
}
