//! What types need. The parts of a type come before the type itself.

use super::{Need, NeedFinder, Source, features};
use crate::{Attr, AttrKind, Container, FloatKind, Type, TypeKind, decorations, grow_stack};
use spirula_grammar::{EnumKind, Instruction, opcode, storage_class};

impl NeedFinder<'_> {
    /// The needs of a type that has not been reported yet. `storage` is where its values lie, if in memory.
    pub fn of_type(&mut self, ty: Type, storage: Option<u32>) -> &[Need] {
        self.needs.clear();
        self.add_type(ty, storage);
        &self.needs
    }

    /// `storage` is that of the pointer that the type is reached through.
    pub(super) fn add_type(&mut self, ty: Type, storage: Option<u32>) {
        if matches!(ty, Type::I1 | Type::I32 | Type::SI32 | Type::F32) {
            return;
        }
        let is_new = self.seen.insert((ty, storage));
        if self.open.contains(&ty) {
            self.add(features::RECURSIVE_TYPE);
        }
        if is_new {
            let is_opened = self.open.insert(ty);
            self.add_new_type(ty, storage);
            is_opened.then(|| self.open.remove(&ty));
        }
    }

    fn add_new_type(&mut self, ty: Type, storage: Option<u32>) {
        let context = self.context;
        let declaration = match context[ty] {
            TypeKind::Int { .. } | TypeKind::Float(_) => return self.add_scalar(ty, storage),
            TypeKind::Pointer { pointee, storage, .. } => {
                grow_stack(|| self.add_type(pointee, Some(storage)));
                return self.add_enumerants(EnumKind::StorageClass, storage, Source::Type);
            }
            TypeKind::Image(image) => {
                // It is listed even if it needs nothing, since MLIR picks a capability for each dimension.
                let dimension = EnumKind::Dim.enumerant(image.dim);
                self.needs.extend(dimension.map(|found| Need::of_enumerant(EnumKind::Dim, found, Source::Type)));
                self.add_enumerants(EnumKind::ImageFormat, image.format, Source::Type);
                None
            }
            TypeKind::RuntimeArray { .. } => Some(opcode::TypeRuntimeArray),
            TypeKind::Matrix { .. } => Some(opcode::TypeMatrix),
            TypeKind::CooperativeMatrix { .. } => Some(opcode::TypeCooperativeMatrixKHR),
            TypeKind::Shaped { container: Container::ArmTensor, .. } => Some(opcode::TypeTensorARM),
            TypeKind::Grammar { opcode, .. } => Some(opcode),
            _ => None,
        };
        // The attributes of these are constants, whose types are declared too.
        let has_ids = matches!(context[ty], TypeKind::Array { .. } | TypeKind::Grammar { .. });
        let (mut types, mut attrs) = (Vec::new(), Vec::new());
        context.for_each_type_part(ty, |part| types.push(part), |attr| attrs.push(attr));
        for part in types
            .into_iter()
            .chain(attrs.iter().filter_map(|&attr| attr.as_type().or(context.type_of_attr(attr).filter(|_| has_ids))))
        {
            grow_stack(|| self.add_type(part, storage));
        }
        if let Some(instruction) = declaration.and_then(Instruction::core) {
            self.add(Need::of_instruction(instruction, Source::Type));
        }
        if matches!(context[ty], TypeKind::Vector { count: 8 | 16, .. }) {
            self.add(features::LONG_VECTOR);
        }
        for attr in attrs {
            if let AttrKind::Enum(kind, value) = context.attr(attr) {
                self.add_enumerants(kind, value, Source::Detail);
            }
        }
        let Some(body) = context.struct_body(ty) else { return };
        for decoration in body.members.iter().flat_map(|member| &member.decorations).chain(&body.decorations) {
            let named = decorations::Named { kind: decoration.kind, takes_ids: false };
            self.add_decoration(named, decoration.value.unwrap_or(Attr::UNIT));
        }
    }

    fn add_scalar(&mut self, ty: Type, storage: Option<u32>) {
        let width = self.context.bit_width(ty).unwrap_or(32);
        let computed = match (&self.context[ty], width) {
            (TypeKind::Float(FloatKind::BF16), _) => features::BFLOAT,
            (TypeKind::Float(_), 8) => features::FLOAT_8,
            (TypeKind::Float(_), 16) => features::FLOAT_16,
            (TypeKind::Float(_), 64) => features::FLOAT_64,
            (_, 8) => features::INT_8,
            (_, 16) => features::INT_16,
            (_, 64) => features::INT_64,
            _ => return,
        };
        let stored = match (storage.unwrap_or(storage_class::Function), width) {
            (storage_class::StorageBuffer, 8) => features::BUFFER_8,
            (storage_class::Uniform, 8) => features::UNIFORM_8,
            (storage_class::PushConstant, 8) => features::PUSH_8,
            (storage_class::StorageBuffer, 16) => features::BUFFER_16,
            (storage_class::Uniform, 16) => features::UNIFORM_16,
            (storage_class::PushConstant, 16) => features::PUSH_16,
            (storage_class::Input | storage_class::Output, 16) => features::INTERFACE_16,
            _ => return self.add(computed),
        };
        if ty == Type::BF16 {
            self.add(features::BFLOAT_EXTENSION);
        }
        self.add(Need { substitutes: computed.substitutes.or(Some(computed.availability)), ..stored });
        // Storing a type of an extension does not spare a module that extension's capability.
        if computed.substitutes.is_none() {
            self.add(Need { source: Source::Detail, ..computed });
        }
    }
}
