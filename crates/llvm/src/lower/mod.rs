//! The lowering of SPIR-V to the LLVM dialect. It builds a new body for each old one.
//!
//! Where MLIR has a lowering, this one gives the same ops in the same order. Instructions are told apart by
//! their opcode, so that MLIR's op and its grammar twin share one lowering.

mod arithmetic;
mod composite;
mod constants;
mod control_flow;
mod convert;
mod glsl;
mod groups;
mod layout;
mod memory;
mod module_names;
mod symbols;

use crate::dialect::Builder;
use crate::types::Types;
use layout::Place;
use module_names::ModuleNames;
use spirula_ir::grammar::{Class, InstructionSet, cl, opcode};
use spirula_ir::operands::{self, Word};
use spirula_ir::structured::ExitTargets;
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{
    Attr, Block, Body, Context, Diagnostic, Map, NamedAttr, NewOp, Op, OpKind, Origin, Str, Traits, Type, Value,
    builtin, grow_stack, limits, names, op,
};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    /// For MLIR's text. With `opencl`, storage classes become OpenCL's address spaces.
    Dialect { opencl: bool },
    /// For LLVM IR: aggregate constants stay whole, and the corner cases that MLIR's lowering misses are met.
    Exact,
}

/// What a declared function stands for.
#[derive(Clone, Copy)]
pub enum Builtin {
    /// An instruction that involves other invocations. The arguments are its operands.
    Instruction(u16),
    /// The number of bytes from a pointer to the end of its buffer.
    BytesAfter,
    /// A function of OpenCL's library.
    OpenCl,
}

/// What the lowering of one input shares, and leaves for the writers of LLVM IR.
pub struct Lowered {
    flavor: Flavor,
    pub types: Types,
    /// Of the module that is being lowered, or else of the outermost.
    pub names: ModuleNames,
    /// The new name of each global variable, and its old op.
    pub variables: Vec<(Str, Op)>,
    converted: Map<(Type, bool), Option<Type>>,
    natural: Map<Place, bool>,
    constants: Map<(Attr, Type), Attr>,
    /// How many more scalars the constants that repeat a value may come to.
    scalars_left: u64,
    /// What is left of [`limits::LLVM_GROWTH`].
    growth_left: usize,
}

/// The module that an op is in.
#[derive(Clone, Copy)]
struct Scope<'a> {
    body: &'a Body,
    symbols: &'a SymbolTable,
    name: Option<Str>,
}

/// The lowering of one body.
struct Lowering<'a> {
    context: &'a Context,
    shared: &'a mut Lowered,
    scope: Scope<'a>,
    old: &'a Body,
    new: Body,
    block: Block,
    origin: Origin,
    /// The kind of the old op at hand, for errors.
    kind: OpKind,
    /// By old value: what it has become, and where it points if a matrix's layout matters there.
    values: Vec<Option<Value>>,
    places: Map<Value, Place>,
    /// Values that were used before their definition, and what they turned out to be.
    late: Map<Value, Value>,
    /// By new value and wanted type.
    casts: Map<(Value, Type), Value>,
    blocks: Vec<Option<Block>>,
    exits: ExitTargets,
}

impl Lowered {
    pub fn new(flavor: Flavor) -> Self {
        let (types, names, converted, natural, constants) = Default::default();
        Self {
            flavor,
            types,
            names,
            variables: Vec::new(),
            converted,
            natural,
            constants,
            growth_left: limits::LLVM_GROWTH,
            scalars_left: constants::SCALARS,
        }
    }

    /// Lowers the body of a module of this name.
    pub fn module(&mut self, context: &Context, name: Option<Str>, body: &Body) -> Result<Body> {
        let symbols = SymbolTable::new(body);
        let outer = std::mem::replace(&mut self.names, ModuleNames::new(context, name, body));
        let lowered = Lowering::new(context, self, Scope { body, symbols: &symbols, name }, body).run(false);
        if self.flavor != Flavor::Exact {
            self.names = outer;
        }
        lowered
    }
}

impl<'a> Lowering<'a> {
    fn new(context: &'a Context, shared: &'a mut Lowered, scope: Scope<'a>, old: &'a Body) -> Self {
        Self {
            context,
            shared,
            scope,
            old,
            new: Body::new(),
            block: Block::from_index(0),
            origin: Origin::NONE,
            kind: op::Func,
            values: vec![None; old.value_count()],
            places: Map::default(),
            late: Map::default(),
            casts: Map::default(),
            blocks: vec![None; old.block_count()],
            exits: ExitTargets::default(),
        }
    }

    /// `converts_arguments` is false for the regions of ops that stay, such as `func.func`.
    fn run(mut self, converts_arguments: bool) -> Result<Body> {
        self.region(Body::ROOT, Body::ROOT, converts_arguments)?;
        if !self.late.is_empty() {
            self.new.map_operands(|value| {
                std::iter::successors(Some(value), |value| self.late.get(value).copied())
                    .take(self.late.len() + 1)
                    .last()
                    .unwrap_or(value)
            });
        }
        Ok(self.new)
    }

    /// Builds at the end of the current block.
    fn build<T>(&mut self, work: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        let mut builder = Builder {
            context: self.context,
            types: &mut self.shared.types,
            body: &mut self.new,
            block: self.block,
            origin: self.origin,
        };
        work(&mut builder)
    }

    fn is_exact(&self) -> bool {
        self.shared.flavor == Flavor::Exact
    }

    fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::new(self.origin, message)
    }

    fn unsupported(&self, op: Op) -> Box<Diagnostic> {
        self.error(format!("'{}' has no lowering to LLVM", self.old.kind(op).name()))
    }

    fn define(&mut self, old: Value, new: Value) {
        if let Some(placeholder) = self.values[old.index()].replace(new).filter(|&placeholder| placeholder != new) {
            self.late.insert(placeholder, new);
        }
    }

    /// What an old value has become, as a value of this type. Between an op that is lowered and one that
    /// stays, that takes a cast, which goes right after the definition.
    fn value_as(&mut self, old: Value, ty: Type) -> Value {
        let value = *self.values[old.index()].get_or_insert_with(|| self.new.placeholder(ty));
        if self.new.type_of(value) == ty {
            return value;
        }
        *self.casts.entry((value, ty)).or_insert_with(|| {
            let cast =
                self.new.create(NewOp::new(builtin::UnrealizedCast).operands(&[value]).results(&[ty]).at(self.origin));
            match self.new.defining_op(value) {
                Some(definition) => self.new.insert_after(definition, cast),
                None => self.new.prepend(self.new.defining_block(value).unwrap_or(self.block), cast),
            }
            Value::from_index(self.new.value_count() - 1)
        })
    }

    fn value(&mut self, old: Value) -> Result<Value> {
        let ty = self.convert(self.old.type_of(old))?;
        Ok(self.value_as(old, ty))
    }

    fn values(&mut self, old: &[Value]) -> Result<Vec<Value>> {
        old.iter().map(|&value| self.value(value)).collect()
    }

    /// The attributes of an op that are not its own.
    fn discardable(&self, op: Op) -> impl Iterator<Item = NamedAttr> + use<'a> {
        let def = self.old.def(op);
        self.old.attrs(op).iter().copied().filter(|entry| !def.is_inherent(entry.name))
    }

    /// As in MLIR, an op that becomes exactly one op hands on its attributes.
    fn inherit(&mut self, op: Op, heir: Option<Op>) {
        for entry in self.discardable(op) {
            heir.inspect(|&heir| self.new.set_attr(heir, entry.name, entry.value));
        }
    }

    fn is_debug(&self, op: Op) -> bool {
        let kind = self.old.kind(op);
        matches!(kind, op::Name | op::ExtInstImport | op::Decorate | op::ContinueTarget)
            || kind.def().instruction.is_some_and(|instruction| instruction.class == Class::Debug)
            || kind.extended().is_some_and(|(set, _)| set.is_descriptive())
            || spirula_ir::operands::is_non_semantic(self.context, self.old, op)
    }

    fn op(&mut self, op: Op) -> Result<()> {
        let (old, kind) = (self.old, self.old.kind(op));
        (self.origin, self.kind) = (old.origin(op), kind);
        let start = self.new.op_count();
        let result = match kind {
            _ if self.is_debug(op) => None,
            builtin::Module | op::Module => return self.nested_module(op),
            _ if !kind.name().starts_with("spirv.") => return self.keep(op),
            _ if kind.is(Traits::IN_MODULE) || old.symbol_name(op).is_some() => return self.symbol(op),
            op::Selection | op::Loop => return grow_stack(|| self.construct(op)),
            _ if kind.is(Traits::TERMINATOR) => return self.terminator(op),
            op::AddressOf => Some(self.address_of(old.attr(op, names::VARIABLE))?),
            op::Variable if self.is_hoisted(op) => None,
            op::Constant | op::Undef | op::ReferenceOf | op::EXTConstantCompositeReplicate => {
                Some(self.constant_op(op)?)
            }
            _ if kind.is(Traits::IRREGULAR) => return Err(self.unsupported(op)),
            _ => self.instruction(op)?,
        };
        old.result(op).zip(result).inspect(|&(old, new)| self.define(old, new));
        self.count_growth(start)?;
        self.declare_builtins();
        Ok(())
    }

    /// Counts the ops from `start` on, which one old op has become. Each will spell out its types.
    fn count_growth(&mut self, start: usize) -> Result<()> {
        let new = &self.new;
        let size = |op: Op| {
            let types = new.operands(op).iter().copied().chain(new.result(op)).map(|value| new.type_of(value));
            1 + types.map(|ty| Types::text_length(self.context, ty)).sum::<usize>() / 256
        };
        let growth: usize = (start..new.op_count()).map(Op::from_index).map(size).sum();
        let left = self.shared.growth_left.checked_sub(growth.saturating_sub(256));
        let message =
            || format!("copies of large values take the lowering past the limit of {} ops", limits::LLVM_GROWTH);
        self.shared.growth_left = left.ok_or_else(|| self.error(message()))?;
        Ok(())
    }

    fn instruction(&mut self, op: Op) -> Result<Option<Value>> {
        let (old, mut words) = (self.old, Vec::new());
        operands::walk(self.context, old, op, |word| words.push(word)).map_err(|why| self.error(why))?;
        let instruction = old.def(op).instruction.ok_or_else(|| self.unsupported(op))?;
        let is_hint = match instruction.set {
            None => matches!(
                instruction.opcode,
                opcode::Nop | opcode::LifetimeStart | opcode::LifetimeStop | opcode::AssumeTrueKHR
            ),
            Some(set) => set == InstructionSet::CL && instruction.opcode == cl::prefetch,
        };
        if is_hint {
            return Ok(None);
        }
        let ty = old.result_type(op).map(|ty| self.convert(ty)).transpose()?;
        match (instruction.set, instruction.class) {
            (None, Class::Memory | Class::Function) => return self.memory(op, instruction.opcode, &words, ty),
            (None, Class::Barrier | Class::Group | Class::NonUniform) => {
                return self.group_call(op, instruction, &words, ty);
            }
            _ if instruction.name().contains("Atomic") => return self.atomic(op, instruction.opcode, &words, ty),
            _ => {}
        }
        let ty = ty.ok_or_else(|| self.unsupported(op))?;
        let operands = self.values(old.operands(op))?;
        let lowered = match (instruction.set, instruction.class) {
            (Some(InstructionSet::GL), _) => self.glsl(op, instruction.opcode, &operands, ty)?,
            (Some(InstructionSet::CL), _) => match glsl::opencl_twin(instruction.opcode) {
                Some(twin) => self.glsl(op, twin, &operands, ty)?,
                None => self.opencl_call(op, instruction, &operands, ty),
            },
            (Some(_), _) => None,
            (None, Class::Composite) => {
                let literals: Vec<u32> = words
                    .iter()
                    .filter_map(|&word| if let Word::Literal(literal) = word { Some(literal) } else { None })
                    .collect();
                self.build(|builder| composite::lower(builder, instruction.opcode, &operands, &literals, ty))
            }
            (None, _) => self.arithmetic(op, instruction.opcode, &operands, ty),
        };
        // Only an invalid module has a grammar op whose types do not fit its instruction.
        let lowered = lowered.ok_or_else(|| self.unsupported(op))?;
        if self.new.type_of(lowered) == ty {
            Ok(Some(lowered))
        } else {
            Err(self.error(format!("the types of '{}' do not fit it", old.kind(op).name())))
        }
    }

    /// Copies an op of another dialect, and lowers what is inside it.
    fn keep(&mut self, op: Op) -> Result<()> {
        let old = self.old;
        let operands: Vec<Value> =
            old.operands(op).iter().map(|&value| self.value_as(value, old.type_of(value))).collect();
        let types: Vec<Type> = old.results(op).map(|value| old.type_of(value)).collect();
        let mut successors = old.successors(op).to_vec();
        for successor in &mut successors {
            successor.block = self.block_for(successor.block, false)?;
        }
        let new =
            NewOp::new(old.kind(op)).operands(&operands).results(&types).attrs(old.attrs(op)).successors(&successors);
        let copy = self.new.push(self.block, new.at(self.origin));
        old.results(op).zip(self.new.results(copy)).for_each(|(old, new)| self.define(old, new));
        let (block, regions): (_, Vec<_>) =
            (self.block, old.regions(op).iter().map(|_| self.new.create_region()).collect());
        self.new.set_regions(copy, &regions);
        for (&from, &to) in old.regions(op).iter().zip(&regions) {
            grow_stack(|| self.region(from, to, false))?;
        }
        self.block = block;
        if let Some(nested) = old.nested(op) {
            let body = grow_stack(|| Lowering::new(self.context, self.shared, self.scope, nested).run(false))?;
            self.new.set_nested(copy, body);
        }
        self.declare_builtins();
        Ok(())
    }

    fn nested_module(&mut self, op: Op) -> Result<()> {
        let (old, name) = (self.old, self.old.symbol_name(op));
        let attrs = old
            .attrs(op)
            .iter()
            .copied()
            .filter(|entry| old.kind(op) == builtin::Module || entry.name == names::SYM_NAME);
        let module =
            self.new.push(self.block, NewOp::new(builtin::Module).attrs(&attrs.collect::<Vec<_>>()).at(self.origin));
        let nested = old.nested(op).ok_or_else(|| self.unsupported(op))?;
        let body =
            grow_stack(|| self.shared.module(self.context, name.filter(|_| old.kind(op) == op::Module), nested))?;
        self.new.set_nested(module, body);
        Ok(())
    }
}
