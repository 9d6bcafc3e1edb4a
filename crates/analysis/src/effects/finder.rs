//! The effects of the ops of one module.
//!
//! A SPIR-V op's effects follow from its instruction and the storage classes of its pointers. An op of another dialect
//! states them in its traits. A call has the effects of its callee's ops. Whatever is not known may do anything.
//!
//! Pointers are not traced to their variables. So if anything in a kind of memory is decorated as volatile or coherent,
//! every access to that kind counts as volatile.

use super::predicates::{is_convergent, is_descriptive, is_marked_volatile};
use super::summary::{Effects, Memory};
use crate::{call_graph, globals};
use spirula_ir::grammar::{Class, EnumKind, Instruction, built_in, decoration, memory_access, opcode, storage_class};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{
    Body, Context, Key, NamedAttr, Op, SideTable, Traits, Type, TypeClass, Value, decorations, names, op,
};

pub struct EffectFinder<'a> {
    context: &'a Context,
    symbols: SymbolTable,
    volatile: Memory,
    of_functions: SideTable<Op, Effects>,
}

impl<'a> EffectFinder<'a> {
    pub fn new(context: &'a Context, module: &Body) -> Self {
        let (symbols, volatile) = (SymbolTable::new(module), volatile_memory(context, module));
        let mut finder = Self { context, symbols, volatile, of_functions: SideTable::new(Effects::ANY) };
        // A function that is only declared, or that takes part in a recursion, may do anything.
        for (function, is_recursive) in call_graph::callees_first(&finder.symbols, module) {
            if let Some(body) = module.nested(function).filter(|body| body.entry().is_some() && !is_recursive) {
                let all = body.walk(Body::ROOT).map(|op| finder.without_regions(body, op));
                finder.of_functions[function] = all.fold(Effects::default(), Effects::union);
            }
        }
        finder
    }

    /// Of an op of one of the module's functions, with all that its regions hold, which it walks.
    pub fn of(&self, body: &Body, op: Op) -> Effects {
        let inside = body.regions(op).iter().flat_map(|&region| body.walk(region));
        inside.chain([op]).map(|op| self.without_regions(body, op)).fold(Effects::default(), Effects::union)
    }

    /// Of the op itself. Passing control on, by a branch, an exit or a return, is no effect.
    pub fn without_regions(&self, body: &Body, op: Op) -> Effects {
        let (kind, none) = (body.kind(op), Effects::default());
        let all_if = |traits: Traits| if kind.is(traits) { Memory::all() } else { Memory::empty() };
        let passes_control = Traits::CONSTRUCT | Traits::EXIT | Traits::ONE_EDGE | Traits::RETURN;
        match body.def(op).instruction {
            _ if kind.is(Traits::CALL) => {
                call_graph::callee(&self.symbols, body, op).map_or(Effects::ANY, |callee| self.of_functions[callee])
            }
            _ if kind.is(Traits::READS | Traits::WRITES) => {
                Effects { reads: all_if(Traits::READS), writes: all_if(Traits::WRITES), ..none }
            }
            _ if kind.is(Traits::PURE) => {
                let is_cooperative =
                    |value| self.context.class_of(body.type_of(value)).contains(TypeClass::COOPERATIVE);
                Effects { is_convergent: is_convergent(kind) || body.results(op).any(is_cooperative), ..none }
            }
            _ if kind.is(passes_control | Traits::REGION_EFFECTS) || is_descriptive(kind) => none,
            Some(instruction) if instruction.set.is_none() => self.of_instruction(body, op, instruction),
            _ if matches!(kind, op::ContinueTarget | op::Decorate) => none,
            _ => Effects::ANY,
        }
    }

    fn of_instruction(&self, body: &Body, op: Op, instruction: &Instruction) -> Effects {
        let (operands, none, nothing) = (body.operands(op), Effects::default(), Memory::empty());
        let storage = |value: &Value| globals::storage_of_pointer(self.context, body.type_of(*value));
        let at = |position: usize| operands.get(position).and_then(storage).map_or(Memory::all(), Memory::of_storage);
        let has_pointer = operands.iter().any(|operand| storage(operand).is_some());
        // Under the Vulkan memory model, operands say for each access what `Coherent` says for a variable.
        let is_coherent = body.attrs(op).iter().any(|entry| {
            let has = |kind, bit: u32| entry.value.as_enum(kind).is_some_and(|mask| mask & bit != 0);
            has(EnumKind::MemoryAccess, memory_access::NonPrivatePointer)
                || has(EnumKind::ImageOperands, spirula_ir::grammar::image_operands::NonPrivateTexel)
        });
        let access = |reads: Memory, writes: Memory| {
            let is_volatile = self.volatile.intersects(reads | writes) || is_coherent || is_marked_volatile(body, op);
            Effects { reads, writes, is_volatile, ..none }
        };
        let convergent = |effects: Effects| Effects { is_convergent: true, ..effects };
        // An atomic's semantics may be a specialization constant, so each counts as a barrier.
        let atomic = |effects: Effects| Effects { is_volatile: true, is_barrier: true, ..effects };
        match (instruction.opcode, instruction.class) {
            (opcode::Variable, _) if !operands.is_empty() => access(nothing, Memory::FUNCTION),
            (opcode::Variable | opcode::Nop | opcode::Unreachable | opcode::ArrayLength, _) => none,
            (opcode::ImageTexelPointer | opcode::SampledImage | opcode::PtrEqual | opcode::PtrNotEqual, _) => none,
            (opcode::Load, _) => access(at(0), nothing),
            (opcode::Store, _) => access(nothing, at(0)),
            (opcode::CopyMemory | opcode::CopyMemorySized, _) => access(at(1), at(0)),
            (opcode::CooperativeMatrixLoadKHR, _) => convergent(access(at(0), nothing)),
            (opcode::CooperativeMatrixStoreKHR, _) => convergent(access(nothing, at(0))),
            (opcode::AtomicLoad, _) => atomic(access(at(0), nothing)),
            (opcode::AtomicStore, _) => atomic(access(nothing, at(0))),
            (_, Class::Atomic) => atomic(access(at(0), at(0))),
            (opcode::MemoryBarrier, _) => Effects { is_barrier: true, ..none },
            (opcode::ControlBarrier, _) => convergent(Effects { is_barrier: true, ..none }),
            (opcode::ImageWrite, _) => access(nothing, Memory::DEVICE),
            (opcode::ImageRead | opcode::ImageSparseRead | opcode::ImageFetch, _) => access(Memory::DEVICE, nothing),
            (opcode::ImageSampleExplicitLod | opcode::ImageSampleDrefExplicitLod, _) => access(Memory::DEVICE, nothing),
            // The others that give a value may take derivatives, which come from the neighbouring invocations.
            (_, Class::Image) if !has_pointer && body.result(op).is_some() => {
                convergent(access(Memory::DEVICE, nothing))
            }
            (_, Class::Derivative | Class::NonUniform) if !has_pointer => convergent(none),
            (_, Class::Conversion) => none,
            _ => Effects::ANY,
        }
    }
}

/// The kinds of memory in which something may change, or be seen, without the invocation's own doing.
fn volatile_memory(context: &Context, module: &Body) -> Memory {
    let is_mark = |kind: u32| kind == decoration::Volatile || kind == decoration::Coherent;
    let is_marked = |attrs: &[NamedAttr]| {
        attrs.iter().any(|entry| decorations::named(context, entry.name).is_some_and(|named| is_mark(named.kind)))
    };
    let behind = |ty: Option<Type>| match ty.and_then(|ty| globals::storage_of_pointer(context, ty)) {
        // The decoration of an image's variable is about its texels.
        Some(storage_class::UniformConstant) => Memory::DEVICE,
        storage => storage.map_or(Memory::all(), Memory::of_storage),
    };
    let mut found = Memory::empty();
    for op in module.top_ops() {
        // An invocation can be demoted to a helper at any time.
        if is_marked(module.attrs(op)) || globals::built_in(context, module, op) == Some(built_in::HelperInvocation) {
            found |= behind(symbols::value_type(context, module, op));
        }
        let parameters = module.attr(op, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
        if parameters.iter().filter_map(|&attrs| context.entries(attrs)).any(is_marked) {
            return Memory::all();
        }
        let Some(body) = module.nested(op) else { continue };
        found.extend(
            body.walk(Body::ROOT).filter(|&op| is_marked(body.attrs(op))).map(|op| behind(body.result_type(op))),
        );
    }
    let structs = (0..context.type_count()).filter_map(|index| context.struct_body(Key::from_index(index)));
    if structs.flat_map(|body| &body.members).flat_map(|member| &member.decorations).any(|given| is_mark(given.kind)) {
        found |= Memory::all().difference(Memory::FUNCTION | Memory::PRIVATE | Memory::UNIFORM_CONSTANT);
    }
    found
}
