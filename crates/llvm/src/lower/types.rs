//! The LLVM type of a SPIR-V type.

use spirula_ir::grammar::{Instruction, opcode, storage_class};
use spirula_ir::{Context, FloatKind, Map, Signedness, Type, TypeKind, grow_stack, limits, llvm};
use spirula_rewrite::conversion::{Rewritten, refuse};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Flavor {
    /// The ops that MLIR makes. With `opencl`, storage classes become OpenCL's address spaces.
    Mlir { opencl: bool },
    /// For LLVM IR: aggregate constants stay whole, and the corner cases that MLIR's lowering misses are met.
    #[default]
    Exact,
}

#[derive(Default)]
pub struct Types {
    pub flavor: Flavor,
    /// By the old type, and whether it is that of a variable. `None` if it has no counterpart.
    converted: Map<(Type, bool), Option<Type>>,
}

impl Types {
    /// The type of a value. It follows MLIR's choice, and need not have the layout of the value in a buffer.
    pub fn of_value(&mut self, context: &Context, ty: Type) -> Rewritten<Type> {
        self.converted(context, ty, false, 0).map_or_else(|| self.no_such_type(context, ty), Ok)
    }

    /// The type of a variable. It differs in that a boolean vector is an array, whose elements have addresses.
    pub fn stored(&mut self, context: &Context, ty: Type) -> Rewritten<Type> {
        self.converted(context, ty, self.flavor == Flavor::Exact, 0).map_or_else(|| self.no_such_type(context, ty), Ok)
    }

    /// Names the innermost part of a type that has no counterpart.
    fn no_such_type(&self, context: &Context, mut ty: Type) -> Rewritten<Type> {
        let has_failed = |part| [false, true].iter().any(|&stored| self.converted.get(&(part, stored)) == Some(&None));
        for _ in 0..limits::TYPE_DEPTH {
            context.for_each_type_part(ty, |part| ty = if has_failed(part) { part } else { ty }, |_| {});
        }
        let what = match &context[ty] {
            TypeKind::Float(_) => "an 8-bit float",
            TypeKind::Shaped { .. } => "a tensor",
            TypeKind::Image(_) | TypeKind::SampledImage(_) => "an image",
            TypeKind::CooperativeMatrix { .. } => "a cooperative matrix",
            TypeKind::Grammar { opcode, .. } => {
                &format!("an Op{}", Instruction::core(*opcode).map_or("", |row| row.name()))
            }
            TypeKind::Array { .. } => "an array of unknown length",
            TypeKind::Struct(_) | TypeKind::Identified(_) => "a struct that holds itself",
            _ => "a type of another dialect",
        };
        refuse(format!("one of its types is or holds {what}"), &[])
    }

    pub fn address_space(&self, storage: u32) -> u32 {
        match storage {
            _ if self.flavor != (Flavor::Mlir { opencl: true }) => 0,
            storage_class::Input | storage_class::CrossWorkgroup => 1,
            storage_class::UniformConstant => 2,
            storage_class::Workgroup => 3,
            storage_class::Generic => 4,
            storage_class::DeviceOnlyINTEL => 5,
            storage_class::HostOnlyINTEL => 6,
            _ => 0,
        }
    }

    fn converted(&mut self, context: &Context, ty: Type, is_stored: bool, depth: usize) -> Option<Type> {
        if let Some(&known) = self.converted.get(&(ty, is_stored)) {
            return known;
        }
        // This also ends a struct that holds itself.
        let converted = (depth <= limits::TYPE_DEPTH)
            .then(|| grow_stack(|| self.first_conversion(context, ty, is_stored, depth + 1)))
            .flatten();
        self.converted.insert((ty, is_stored), converted);
        converted
    }

    fn first_conversion(&mut self, context: &Context, ty: Type, is_stored: bool, depth: usize) -> Option<Type> {
        let mut part = |part| self.converted(context, part, is_stored, depth);
        Some(match context[ty] {
            TypeKind::Int { width, .. } => context.int_type(width, Signedness::Signless),
            TypeKind::Float(FloatKind::F8E4M3FN | FloatKind::F8E5M2) => return None,
            TypeKind::Float(_) => ty,
            TypeKind::Vector { element: Type::I1, count } if is_stored => {
                llvm::array_type(context, Type::I1, count.into())
            }
            TypeKind::Vector { element, count } => context.vector_type(part(element)?, count),
            TypeKind::Pointer { storage, .. } => llvm::pointer_type(context, self.address_space(storage)),
            TypeKind::Grammar { opcode: opcode::TypeUntypedPointerKHR, .. } => llvm::pointer_type(context, 0),
            TypeKind::RuntimeArray { element, .. } => llvm::array_type(context, part(element)?, 0),
            TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. } => {
                llvm::array_type(context, part(element)?, context.element_count(ty)?)
            }
            _ => {
                let members = &context.struct_body(ty)?.members;
                let types: Vec<Type> = members.iter().map(|member| part(member.ty)).collect::<Option<_>>()?;
                llvm::struct_type(context, types, members.iter().all(|member| member.offset.is_none()))
            }
        })
    }
}
