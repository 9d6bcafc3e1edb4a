//! The LLVM type of a SPIR-V type.

use super::{Flavor, Lowering, Result};
use crate::types::{Form, Types};
use spirula_ir::grammar::{opcode, storage_class};
use spirula_ir::{FloatKind, Signedness, Type, TypeKind, grow_stack, limits};

impl Lowering<'_> {
    /// The type of a value. It follows MLIR's choice, and need not have the layout of the value in a buffer.
    pub(super) fn convert(&mut self, ty: Type) -> Result<Type> {
        self.converted(ty, false, 0).ok_or_else(|| self.no_such_type(ty))
    }

    /// The type of a variable. It differs in that a boolean vector is an array, whose elements have addresses.
    pub(super) fn stored(&mut self, ty: Type) -> Result<Type> {
        self.converted(ty, self.is_exact(), 0).ok_or_else(|| self.no_such_type(ty))
    }

    fn no_such_type(&self, mut ty: Type) -> Box<spirula_ir::Diagnostic> {
        let has_failed = |part: Type| {
            [false, true].iter().any(|&is_stored| self.shared.converted.get(&(part, is_stored)) == Some(&None))
        };
        for _ in 0..limits::TYPE_DEPTH {
            self.context.for_each_type_part(ty, |part| ty = if has_failed(part) { part } else { ty }, |_| {});
        }
        let what = match &self.context[ty] {
            TypeKind::Float(_) => "an 8-bit float".to_owned(),
            TypeKind::Shaped { .. } => "a tensor".to_owned(),
            TypeKind::Image(_) | TypeKind::SampledImage(_) => "an image".to_owned(),
            TypeKind::CooperativeMatrix { .. } => "a cooperative matrix".to_owned(),
            TypeKind::Grammar { opcode, .. } => {
                format!("an Op{}", spirula_ir::grammar::Instruction::core(*opcode).map_or("", |row| row.name()))
            }
            _ => {
                format!("a type of another dialect, or one past the limit of {} bytes of text", limits::LLVM_TYPE_TEXT)
            }
        };
        self.error(format!("'{}' has no lowering to LLVM: one of its types is or holds {what}", self.kind.name()))
    }

    pub(super) fn address_space(&self, storage: u32) -> u32 {
        match storage {
            _ if self.shared.flavor != (Flavor::Dialect { opencl: true }) => 0,
            storage_class::Input | storage_class::CrossWorkgroup => 1,
            storage_class::UniformConstant => 2,
            storage_class::Workgroup => 3,
            storage_class::Generic => 4,
            storage_class::DeviceOnlyINTEL => 5,
            storage_class::HostOnlyINTEL => 6,
            _ => 0,
        }
    }

    fn converted(&mut self, ty: Type, is_stored: bool, depth: usize) -> Option<Type> {
        if let Some(&known) = self.shared.converted.get(&(ty, is_stored)) {
            return known;
        }
        // This also ends a struct that holds itself.
        let converted = (depth <= limits::TYPE_DEPTH)
            .then(|| grow_stack(|| self.first_conversion(ty, is_stored, depth + 1)))
            .flatten();
        self.shared.converted.insert((ty, is_stored), converted);
        converted
    }

    fn first_conversion(&mut self, ty: Type, is_stored: bool, depth: usize) -> Option<Type> {
        let context = self.context;
        let form = match context[ty] {
            TypeKind::Int { width, .. } => return Some(context.int_type(width, Signedness::Signless)),
            TypeKind::Float(FloatKind::F8E4M3FN | FloatKind::F8E5M2) => return None,
            TypeKind::Float(_) => return Some(ty),
            TypeKind::Vector { element: Type::I1, count } if is_stored => Form::Array(Type::I1, count.into()),
            TypeKind::Vector { element, count } => {
                return Some(context.vector_type(self.converted(element, false, depth)?, count));
            }
            TypeKind::Pointer { storage, .. } => Form::Pointer(self.address_space(storage)),
            TypeKind::Grammar { opcode: opcode::TypeUntypedPointerKHR, .. } => Form::Pointer(0),
            TypeKind::RuntimeArray { element, .. } => Form::Array(self.converted(element, is_stored, depth)?, 0),
            TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. } => {
                Form::Array(self.converted(element, is_stored, depth)?, context.element_count(ty)?)
            }
            _ => {
                let members = &context.struct_body(ty)?.members;
                let types: Box<[Type]> =
                    members.iter().map(|member| self.converted(member.ty, is_stored, depth)).collect::<Option<_>>()?;
                let length: usize = types.iter().map(|&member| Types::text_length(context, member)).sum();
                (length <= limits::LLVM_TYPE_TEXT).then_some(())?;
                Form::Struct { members: types, is_packed: members.iter().all(|member| member.offset.is_none()) }
            }
        };
        Some(self.shared.types.intern(context, form))
    }
}
