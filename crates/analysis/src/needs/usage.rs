//! What a module needs for the way in which it uses an op or a type, where the specification says so in prose.
//!
//! The grammar says what an instruction or an enumerant needs wherever it appears. Other needs follow from a
//! combination: a select needs SPIR-V 1.4 only if it chooses between composites, and an atomic needs a capability only
//! at some scopes.

#![allow(non_upper_case_globals)]

use crate::{effects, entry_points, globals};
use spirula_ir::availability::{Need, Source, Subject};
use spirula_ir::grammar::capability::*;
use spirula_ir::grammar::{
    Availability, Class, EnumKind, Instruction, InstructionSet, OperandKind, Version, decoration, dim, image_format,
    image_operands, opcode, scope, storage_class,
};
use spirula_ir::operands::{self, Word};
use spirula_ir::structured::is_exit;
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{Attr, Body, Context, Op, Origin, Str, Traits, Type, TypeClass, TypeKind, Value, names, op};

const DATA_TYPE: Str = names::name("data_type");
const NON_WRITABLE: Str = names::name("non_writable");
const NOTHING: Availability = Availability { min_version: None, max_version: None, capabilities: &[], extensions: &[] };

/// A need of a minor version or of a capability, which an extension may meet too.
macro_rules! need {
    ($text:literal, since $minor:literal $(or $extension:literal)?) => {
        feature($text, &const { Availability { min_version: Some(Version::new(1, $minor)), extensions: &[$($extension)?], ..NOTHING } })
    };
    ($text:literal, $capability:ident $(or $extension:literal)?) => {
        Need {
            substitutes: Some(&const { Availability { extensions: &[$($extension)?], ..NOTHING } }),
            ..feature($text, &const { Availability { capabilities: &[$capability], ..NOTHING } })
        }
    };
}

fn feature(text: &'static str, availability: &'static Availability) -> Need {
    Need { subject: Subject::Feature(text), source: Source::Detail, availability, substitutes: None }
}

/// A need to declare where the environment allows it, but that not every module is held to.
fn advised(need: Need) -> Need {
    Need { substitutes: Some(&Availability { capabilities: &[Shader, Kernel], ..NOTHING }), ..need }
}

pub struct Usage<'a> {
    pub context: &'a Context,
    /// Whether pointers are opaque, but for those to physical buffers.
    pub is_logical: bool,
    pub has_vulkan_model: bool,
}

impl Usage<'_> {
    pub fn in_module(&self, module: &Body, visit: &mut dyn FnMut(Origin, &Need)) {
        let symbols = SymbolTable::new(module);
        let is_runnable =
            |op| entry_points::is_entry_point(module, op) || module.attr(op, names::SPIRV_ENTRY_POINT_ABI).is_some();
        if !module.top_ops().any(is_runnable) {
            visit(Origin::NONE, &advised(need!("a module without an entry point", Linkage)));
        }
        let has_several_buffers = self.is_logical && self.has_several_buffers(module);
        for op in module.top_ops() {
            self.of_declaration(module, &symbols, op, &mut |need| visit(module.origin(op), &need));
            let Some(body) = module.nested(op) else { continue };
            body.fetch();
            for op in body.walk(Body::ROOT) {
                self.of_instruction(body, op, &mut |need| visit(body.origin(op), &need));
                if has_several_buffers && self.chooses_buffer(body, op) {
                    visit(body.origin(op), &advised(need!("a choice among buffers", VariablePointers)));
                }
            }
        }
    }

    fn of_declaration(&self, module: &Body, symbols: &SymbolTable, op: Op, add: &mut dyn FnMut(Need)) {
        let context = self.context;
        let is_resource = |&name: &Attr| {
            let storage =
                symbols.resolve(Some(name)).and_then(|variable| globals::storage_of(context, module, variable));
            storage.is_some_and(|storage| !entry_points::is_stage_interface(storage))
        };
        let interface = module.attr(op, names::INTERFACE).and_then(|list| context.items(list)).unwrap_or_default();
        if module.kind(op) == op::EntryPoint && interface.iter().any(is_resource) {
            add(need!("an interface variable that is neither an input nor an output", since 4));
        }
        if self.has_text(module, op, names::OPCODE, b"UConvert") {
            add(need!("UConvert as a specialization operation", since 4 or "SPV_AMD_gpu_shader_int16"));
        }
        self.of_set(module, op, add);
        // Only the writer knows whether one will name a later one.
        if effects::is_descriptive(module.kind(op)) {
            let relaxed = &const { Availability { extensions: &["SPV_KHR_relaxed_extended_instruction"], ..NOTHING } };
            add(advised(feature("debug information that may refer ahead", relaxed)));
        }
        let value = module.attr(op, names::DEFAULT_VALUE).and_then(|value| context.type_of_attr(value));
        value.into_iter().for_each(|ty| self.of_arithmetic(ty, add));
        let pointer = symbols::value_type(context, module, op).unwrap_or(Type::NONE);
        let Some((mut ty, storage)) = self.held_by(module, op, pointer) else { return };
        self.of_variable(module, op, ty, storage, add);
        if storage == storage_class::Workgroup
            && context.struct_body(ty).is_some_and(|body| body.has(decoration::Block))
        {
            add(advised(need!("a block in workgroup memory", WorkgroupMemoryExplicitLayoutKHR)));
        }
        if let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } = context[ty] {
            ty = element;
        }
        if matches!(context[ty], TypeKind::Image(image) if (image.multisampled, image.sampled) == (1, 2) && image.dim == dim::Dim2D)
        {
            add(need!("a multisampled storage image", StorageImageMultisample));
        }
    }

    /// The type in a variable, typed or not, and its storage class.
    fn held_by(&self, body: &Body, op: Op, pointer: Type) -> Option<(Type, u32)> {
        let untyped = || body.attr(op, DATA_TYPE)?.as_type().zip(globals::storage_of_pointer(self.context, pointer));
        self.context.pointee(pointer).or_else(untyped)
    }

    fn of_variable(&self, body: &Body, op: Op, held: Type, storage: u32, add: &mut dyn FnMut(Need)) {
        self.of_variable_pointer(held).into_iter().for_each(&mut *add);
        if matches!(storage, storage_class::Function | storage_class::Private | storage_class::Workgroup) {
            let is_array = |&ty: &Type| matches!(self.context[ty], TypeKind::Array { .. });
            let element =
                std::iter::successors(Some(held), |ty| self.context.element_type(*ty, 0).filter(|_| is_array(ty)))
                    .last();
            self.of_arithmetic(element.unwrap_or(held), add);
        }
        if matches!(storage, storage_class::Function | storage_class::Private) && body.attr(op, NON_WRITABLE).is_some()
        {
            add(need!("a function's or a private variable that is NonWritable", since 4));
        }
    }

    fn is_buffer_pointer(&self, ty: Type) -> bool {
        globals::storage_of_pointer(self.context, ty) == Some(storage_class::StorageBuffer)
    }

    /// Whether a pointer that is chosen at run time could be into more than one buffer.
    fn has_several_buffers(&self, module: &Body) -> bool {
        let types = module.top_ops().filter_map(|op| symbols::value_type(self.context, module, op));
        let is_array =
            |ty: Type| self.context.pointee(ty).is_some_and(|(held, _)| self.context.struct_body(held).is_none());
        types.filter(|&ty| self.is_buffer_pointer(ty)).enumerate().any(|(earlier, ty)| earlier > 0 || is_array(ty))
    }

    fn chooses_buffer(&self, body: &Body, op: Op) -> bool {
        (body.kind(op).twin() == op::Select || !body.successors(op).is_empty() || is_exit(body.kind(op)))
            && body.operands(op).iter().any(|&value| self.is_buffer_pointer(body.type_of(value)))
    }

    fn has_text(&self, body: &Body, op: Op, name: Str, start: &[u8]) -> bool {
        body.attr(op, name).and_then(Attr::as_string).is_some_and(|text| self.context.bytes(text).starts_with(start))
    }

    fn of_set(&self, body: &Body, op: Op, add: &mut dyn FnMut(Need)) {
        let set = body.attr(op, names::INSTRUCTION_SET).and_then(Attr::as_string);
        if set.is_some_and(|set| InstructionSet::is_non_semantic(self.context.bytes(set))) {
            add(need!("a non-semantic instruction set", since 6 or "SPV_KHR_non_semantic_info"));
        }
    }

    fn of_instruction(&self, body: &Body, op: Op, add: &mut dyn FnMut(Need)) {
        let (context, operands) = (self.context, body.operands(op));
        let Some(instruction) = body.def(op).instruction else { return };
        let (result, first) =
            (body.result_type(op).unwrap_or(Type::NONE), operands.first().map_or(Type::NONE, |&x| body.type_of(x)));
        self.of_set(body, op, add);
        if self.has_vulkan_model && self.has_device_scope(body, op, instruction) {
            add(need!("the scope Device under the Vulkan memory model", VulkanMemoryModelDeviceScope));
        }
        // A type that may only be kept in buffers can be moved and changed in width, and no more.
        let is_move = instruction.set.is_none()
            && matches!(
                instruction.opcode,
                opcode::Load
                    | opcode::Store
                    | opcode::CopyObject
                    | opcode::FConvert
                    | opcode::SConvert
                    | opcode::UConvert
            );
        if !is_move && !effects::is_descriptive(body.kind(op)) && instruction.class != Class::Atomic {
            operands
                .iter()
                .map(|&operand| body.type_of(operand))
                .chain([result])
                .for_each(|ty| self.of_arithmetic(ty, add));
        }
        if context.class_of(result).contains(TypeClass::COOPERATIVE | TypeClass::BF16) {
            add(need!("a cooperative matrix of bf16", BFloat16CooperativeMatrixKHR));
        }
        if context.class_of(result).contains(TypeClass::COOPERATIVE | TypeClass::F8) {
            add(need!("a cooperative matrix of 8-bit floats", Float8CooperativeMatrixEXT));
        }
        let is_constant = |value: &Value| {
            let kind = body.defining_op(*value).map(|source| body.kind(source));
            kind.is_some_and(|kind| {
                kind.is(Traits::CONSTANT) || matches!(kind, op::ReferenceOf | op::SpecConstantOperation)
            })
        };
        let has_image_operand = |bits: u32| {
            body.attr(op, names::IMAGE_OPERANDS)
                .and_then(|mask| mask.as_enum(EnumKind::ImageOperands))
                .is_some_and(|mask| mask & bits != 0)
        };
        match (body.kind(op).opcode().unwrap_or(opcode::Nop), context.bit_width(result)) {
            (opcode::Select, _) => {
                let is_grammar_composite = matches!(
                    context[result],
                    TypeKind::Grammar { opcode: opcode::TypeVector | opcode::TypeMatrix, .. }
                );
                let composites = TypeClass::VECTOR | TypeClass::MATRIX | TypeClass::ARRAY | TypeClass::STRUCT;
                if first == Type::I1 && (context.class_of(result).intersects(composites) || is_grammar_composite) {
                    add(need!("a select between composites on one condition", since 4));
                }
                self.of_variable_pointer(result).into_iter().for_each(add);
            }
            (opcode::PtrAccessChain | opcode::UntypedPtrAccessChainKHR | opcode::Load | opcode::Constant, _) => {
                self.of_variable_pointer(result).into_iter().for_each(add)
            }
            (opcode::ReturnValue | opcode::PtrEqual | opcode::PtrNotEqual | opcode::PtrDiff, _) => {
                self.of_variable_pointer(first).into_iter().for_each(add)
            }
            (opcode::Variable | opcode::UntypedVariableKHR, _) => {
                if let Some((held, storage)) = self.held_by(body, op, result) {
                    self.of_variable(body, op, held, storage, add);
                }
            }
            (opcode::FunctionCall, _) => {
                let buffer =
                    operands.iter().map(|&argument| body.type_of(argument)).find(|&ty| self.is_buffer_pointer(ty));
                buffer.and_then(|ty| self.of_variable_pointer(ty)).map(advised).into_iter().for_each(add);
            }
            // The writer spares the phis that always have one value.
            (opcode::Branch | opcode::BranchConditional | opcode::Switch, _) => {
                operands
                    .iter()
                    .filter_map(|&passed| self.of_variable_pointer(body.type_of(passed)))
                    .map(advised)
                    .for_each(add);
            }
            (opcode::Bitcast, _)
                if [first, result].iter().any(|&ty| context.pointee(ty).is_some())
                    && context.element_count(first).or(context.element_count(result)).is_some() =>
            {
                add(need!("a cast between a pointer and a vector", since 5 or "SPV_KHR_physical_storage_buffer"));
            }
            (opcode::CopyMemory | opcode::CopyMemorySized, _) => {
                let mut masks = 0;
                _ = operands::walk(context, body, op, |word| masks += u32::from(matches!(word, Word::Enum(..))));
                if masks > 1 {
                    add(need!("a copy with memory operands for its source", since 4));
                }
            }
            (opcode::GroupNonUniformBroadcast | opcode::GroupNonUniformQuadBroadcast, _)
                if !operands.last().is_some_and(is_constant) && operands.len() > 1 =>
            {
                add(need!("a broadcast from a lane that is not a constant", since 5));
            }
            (opcode::AtomicFAddEXT, Some(16)) => add(need!("a 16-bit atomic sum", AtomicFloat16AddEXT)),
            (opcode::AtomicFAddEXT, Some(32)) => add(need!("a 32-bit atomic sum", AtomicFloat32AddEXT)),
            (opcode::AtomicFAddEXT, Some(64)) => add(need!("a 64-bit atomic sum", AtomicFloat64AddEXT)),
            (opcode::AtomicFMinEXT | opcode::AtomicFMaxEXT, Some(width)) => add(match width {
                16 => need!("a 16-bit atomic extreme", AtomicFloat16MinMaxEXT),
                32 => need!("a 32-bit atomic extreme", AtomicFloat32MinMaxEXT),
                _ => need!("a 64-bit atomic extreme", AtomicFloat64MinMaxEXT),
            }),
            (code @ (opcode::ImageRead | opcode::ImageSparseRead | opcode::ImageWrite), _) => {
                if has_image_operand(image_operands::Lod) {
                    add(advised(need!("a read or a write at a level of detail", ImageReadWriteLodAMD)));
                }
                self.of_storage_image(first, code == opcode::ImageWrite, add);
            }
            (opcode::ImageGather | opcode::ImageSparseGather, _)
                if has_image_operand(image_operands::Lod | image_operands::Bias) =>
            {
                add(need!("a gather with a bias or a level of detail", ImageGatherBiasLodAMD));
            }
            _ => {}
        }
    }

    /// A scope is an attribute, or else an operand that a constant gives.
    fn has_device_scope(&self, body: &Body, op: Op, instruction: &Instruction) -> bool {
        let device = Attr::enumerant(EnumKind::Scope, scope::Device);
        let (mut kinds, mut is_after_mask, mut found) =
            (instruction.operands().iter().map(|operand| operand.kind), false, false);
        _ = operands::walk(self.context, body, op, |word| {
            // The only ids among memory operands are scopes.
            let is_scope = kinds.next() == Some(OperandKind::EnumId(EnumKind::Scope)) || is_after_mask;
            let constant = match word {
                Word::Value(value) => body.defining_op(value).and_then(|source| body.attr(source, names::VALUE)),
                Word::Id(constant) => Some(constant),
                _ => None,
            };
            is_after_mask |= matches!(word, Word::Enum(EnumKind::MemoryAccess, _));
            found |= is_scope
                && constant
                    .is_some_and(|given| given == device || self.context.int_bits(given) == Some(scope::Device.into()));
        });
        found || body.attrs(op).iter().any(|entry| entry.value == device)
    }

    /// The capabilities for storing a narrow type do not allow computing with it.
    fn of_arithmetic(&self, ty: Type, add: &mut dyn FnMut(Need)) {
        match self.context.class_of(ty) {
            class if !class.intersects(TypeClass::SCALAR | TypeClass::VECTOR | TypeClass::COOPERATIVE) => {}
            class if class.contains(TypeClass::I8) => add(need!("arithmetic on 8-bit integers", Int8)),
            class if class.contains(TypeClass::I16) => {
                add(need!("arithmetic on 16-bit integers", Int16 or "SPV_AMD_gpu_shader_int16"))
            }
            class if class.contains(TypeClass::F16) => {
                add(need!("arithmetic on 16-bit floats", Float16 or "SPV_AMD_gpu_shader_half_float"))
            }
            _ => {}
        }
    }

    /// What it takes to choose a pointer of this type at run time.
    fn of_variable_pointer(&self, ty: Type) -> Option<Need> {
        match globals::storage_of_pointer(self.context, ty).filter(|_| self.is_logical)? {
            storage_class::StorageBuffer => {
                Some(need!("a variable pointer to a buffer", VariablePointersStorageBuffer))
            }
            storage_class::Workgroup => Some(need!("a variable pointer to workgroup memory", VariablePointers)),
            _ => None,
        }
    }

    fn of_storage_image(&self, ty: Type, is_written: bool, add: &mut dyn FnMut(Need)) {
        let TypeKind::Image(image) = self.context[ty] else { return };
        match (image.format, is_written) {
            _ if image.sampled != 2 || image.dim == dim::SubpassData => {}
            (image_format::Unknown, true) => {
                add(advised(need!("a write without a format", StorageImageWriteWithoutFormat)))
            }
            (image_format::Unknown, false) => {
                add(advised(need!("a read without a format", StorageImageReadWithoutFormat)))
            }
            _ => {}
        }
    }
}
