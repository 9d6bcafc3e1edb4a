//! Type declarations.
//!
//! A type is declared when it is first needed, after its parts. A struct may hold a pointer to itself: such a pointer
//! is announced with `OpTypeForwardPointer`, and declared once the struct is.

use crate::Result;
use crate::instruction::Order;
use crate::sections::Section;
use crate::tables::TypeState;
use crate::writer::{Words, Writer};
use smallvec::smallvec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{
    Instruction, OperandKind, Quantifier, addressing_model, decoration, fp_encoding, storage_class,
};
use spirula_ir::operands::word_of;
use spirula_ir::{
    Attr, Container, Decoration, FloatKind, Length, Set, Signedness, StructBody, Type, TypeKind, decorations, names,
};

impl Writer<'_> {
    fn entry(&mut self, ty: Type) -> &mut (TypeState, u32) {
        &mut self.types.entries[ty]
    }

    #[inline(always)]
    pub fn type_id(&mut self, ty: Type) -> Result<u32> {
        match self.types.entries[ty] {
            (TypeState::Declared | TypeState::Forward, id) => Ok(id),
            _ => self.new_type_id(ty),
        }
    }

    #[cold]
    fn new_type_id(&mut self, ty: Type) -> Result<u32> {
        let (state, mut id) = *self.entry(ty);
        if state == TypeState::Absent {
            id = self.new_id();
        }
        if let Some((pointee, storage)) = self.context.pointee(ty)
            && (state == TypeState::Started || self.must_wait(pointee, storage))
        {
            self.types.postponed.extend((state == TypeState::Absent).then_some(ty));
            *self.entry(ty) = (TypeState::Forward, id);
            self.emit(Section::Globals, TypeForwardPointer, &[id, storage])?;
            return Ok(id);
        }
        if state == TypeState::Started {
            return Err(self.error("a type contains itself other than through a pointer"));
        }
        *self.entry(ty) = (TypeState::Started, id);
        let id = self.declare(ty, id)?;
        while self.types.open == 0
            && let Some(pointer) = self.types.postponed.pop()
        {
            let id = self.entry(pointer).1;
            self.declare(pointer, id)?;
        }
        Ok(id)
    }

    /// Whether a pointer inside another type should be declared after it, since its struct may lead back there.
    fn must_wait(&mut self, pointee: Type, storage: u32) -> bool {
        let is_physical = storage == storage_class::PhysicalStorageBuffer
            || matches!(self.addressing_model, addressing_model::Physical32 | addressing_model::Physical64);
        let state = self.entry(pointee).0;
        let may_recur = matches!(self.context[pointee], TypeKind::Identified(_));
        self.types.open > 0 && (state == TypeState::Started || state == TypeState::Absent && is_physical && may_recur)
    }

    fn declare(&mut self, ty: Type, id: u32) -> Result<u32> {
        self.types.open += 1;
        let id = self.nested(|writer| writer.write_type(ty, id))?;
        self.types.open -= 1;
        *self.entry(ty) = (TypeState::Declared, id);
        for op in self.types.names.remove(&ty).unwrap_or_default() {
            let user = std::mem::replace(&mut self.origin, self.module.origin(op));
            self.name_with(op, id)?;
            self.origin = user;
        }
        Ok(id)
    }

    fn u32_id(&mut self, value: u32) -> Result<u32> {
        self.constant_id(Type::I32, Attr::i32(value))
    }

    fn with_types(&mut self, mut words: Words, types: impl IntoIterator<Item = Type>) -> Result<Words> {
        for ty in types {
            words.push(self.type_id(ty)?);
        }
        Ok(words)
    }

    fn write_type(&mut self, ty: Type, id: u32) -> Result<u32> {
        let context = self.context;
        let (opcode, mut words): (u16, Words) = match context[ty] {
            TypeKind::None => (TypeVoid, smallvec![id]),
            TypeKind::Int { width: 1, .. } => (TypeBool, smallvec![id]),
            TypeKind::Int { width, signedness } => {
                (TypeInt, smallvec![id, width, (signedness == Signedness::Signed).into()])
            }
            TypeKind::Float(kind) => {
                let encoding = match kind {
                    FloatKind::BF16 => Some(fp_encoding::BFloat16KHR),
                    FloatKind::F8E4M3FN => Some(fp_encoding::Float8E4M3EXT),
                    FloatKind::F8E5M2 => Some(fp_encoding::Float8E5M2EXT),
                    FloatKind::F16 | FloatKind::F32 | FloatKind::F64 => None,
                };
                (TypeFloat, [id, kind.width()].into_iter().chain(encoding).collect())
            }
            TypeKind::Vector { element, count: count @ 2.. } => {
                (TypeVector, smallvec![id, self.type_id(element)?, count])
            }
            TypeKind::Matrix { column, count } => (TypeMatrix, smallvec![id, self.type_id(column)?, count]),
            TypeKind::Image(image) => {
                let element = self.type_id(image.element)?;
                (
                    TypeImage,
                    smallvec![
                        id,
                        element,
                        image.dim,
                        image.depth,
                        image.arrayed,
                        image.multisampled,
                        image.sampled,
                        image.format
                    ],
                )
            }
            TypeKind::SampledImage(image) => (TypeSampledImage, smallvec![id, self.type_id(image)?]),
            TypeKind::CooperativeMatrix { element, rows, columns, scope, usage } => {
                let mut words = smallvec![id, self.type_id(element)?];
                for value in [scope, rows, columns, usage] {
                    words.push(self.u32_id(value)?);
                }
                (TypeCooperativeMatrixKHR, words)
            }
            TypeKind::Shaped { container: Container::ArmTensor, element, ref shape, .. } => {
                (TypeTensorARM, self.tensor_operands(id, element, shape.as_deref())?)
            }
            TypeKind::Function { ref inputs, ref results } if results.len() < 2 => {
                let result = results.first().copied().unwrap_or(Type::VOID);
                (TypeFunction, self.with_types(smallvec![id], [result].into_iter().chain(inputs.iter().copied()))?)
            }
            TypeKind::Graph { ref inputs, ref results } => (
                TypeGraphARM,
                self.with_types(smallvec![id, inputs.len() as u32], inputs.iter().chain(results).copied())?,
            ),
            TypeKind::Pointer { pointee, storage, stride, extra } => {
                if self.options.mlir_compatible {
                    self.require_block(ty, false);
                }
                let words = [id, storage, self.type_id(pointee)?];
                return self.write_distinct(TypePointer, &words, stride, extra);
            }
            TypeKind::Array { element, length, stride, extra } => {
                let element = self.type_id(element)?;
                let length = match length {
                    Length::Fixed(count) => self.u32_id(count)?,
                    Length::Id(attr) => self.id_of_attr(attr, Order::Before)?,
                };
                return self.write_distinct(TypeArray, &[id, element, length], stride, extra);
            }
            TypeKind::RuntimeArray { element, stride, extra } => {
                let words = [id, self.type_id(element)?];
                return self.write_distinct(TypeRuntimeArray, &words, stride, extra);
            }
            TypeKind::Struct(_) | TypeKind::Identified(_) => {
                let body = context.struct_body(ty).ok_or_else(|| self.error("a struct's members are never given"))?;
                return self.write_struct(ty, id, body);
            }
            TypeKind::Grammar { opcode, ref operands, extra } => {
                let words = self.grammar_operands(id, opcode, operands)?;
                if extra.is_some() {
                    return self.write_distinct(opcode, &words, 0, extra);
                }
                (opcode, words.into())
            }
            _ => return Err(self.error("a type here is not a SPIR-V type, so it cannot be written to a binary")),
        };
        // SPIR-V forbids declaring these twice, and types such as `i32` and `ui32` are one there.
        self.emit_shared(opcode, &mut words, 0)
    }

    /// Writes a type that has decorations, or may have look-alikes. `words` starts with its id.
    fn write_distinct(&mut self, opcode: u16, words: &[u32], stride: u32, extra: Option<Attr>) -> Result<u32> {
        let may_repeat = Instruction::core(opcode).is_some_and(Instruction::may_repeat);
        let id = if may_repeat { words[0] } else { self.emit_shared(opcode, &mut Words::from(words), 0)? };
        if stride != 0 {
            self.emit(Section::Annotations, Decorate, &[id, decoration::ArrayStride, stride])?;
        }
        if let Some(entries) = extra.and_then(|extra| self.context.entries(extra)) {
            self.annotate(id, entries.iter().copied(), true)?;
        }
        if may_repeat {
            self.emit(Section::Globals, opcode, words)?;
        }
        Ok(id)
    }

    fn write_struct(&mut self, ty: Type, id: u32, body: &StructBody) -> Result<u32> {
        let words = self.with_types(smallvec![id], body.members.iter().map(|member| member.ty))?;
        let mut name_ops = self.types.names.get(&ty).into_iter().flatten();
        if let TypeKind::Identified(name) = self.context[ty]
            && !name_ops.any(|&op| self.module.attr(op, names::NAME).is_some())
        {
            self.name_after(id, name)?;
        }
        body.decorations.iter().try_for_each(|&decoration| self.decorate(id, None, decoration))?;
        for (member, position) in body.members.iter().zip(0..) {
            if let Some(offset) = member.offset {
                self.emit(Section::Annotations, MemberDecorate, &[id, position, decoration::Offset, offset])?;
            }
            member.decorations.iter().try_for_each(|&decoration| self.decorate(id, Some(position), decoration))?;
            let mut inner = member.ty;
            while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } = self.context[inner] {
                inner = element;
            }
            self.types.members.extend(self.context.struct_body(inner).map(|_| inner));
        }
        self.emit_continued(TypeStruct, &words)?;
        Ok(id)
    }

    fn tensor_operands(&mut self, id: u32, element: Type, shape: Option<&[i64]>) -> Result<Words> {
        let mut words = smallvec![id, self.type_id(element)?];
        let Some(shape) = shape else { return Ok(words) };
        words.push(self.u32_id(shape.len() as u32)?);
        if shape.iter().any(|&size| size != Type::DYNAMIC) {
            let sizes: Option<Vec<u32>> = shape.iter().map(|&size| u32::try_from(size).ok()).collect();
            let sizes =
                sizes.ok_or_else(|| self.error("a tensor's sizes must be all dynamic, or all fit in 32 bits"))?;
            words.push(self.constant_id(
                self.context.array_type(Type::I32, sizes.len() as u32, 0),
                self.context.i32_array(&sizes),
            )?);
        }
        Ok(words)
    }

    fn grammar_operands(&mut self, id: u32, opcode: u16, operands: &[Attr]) -> Result<Vec<u32>> {
        let declared = Instruction::core(opcode).map_or(&[][..], |instruction| instruction.operands());
        let repeated = declared.last().filter(|last| last.quantifier == Quantifier::Many);
        let misfit = |writer: &Self| {
            writer.error(format!(
                "the operands of a type are not what Op{} takes",
                Instruction::core(opcode).map_or("", Instruction::name)
            ))
        };
        if declared.get(operands.len()).is_some_and(|missing| missing.quantifier == Quantifier::One) {
            return Err(misfit(self));
        }
        let mut words = vec![id];
        for (position, &attr) in operands.iter().enumerate() {
            let kind: Option<OperandKind> = declared.get(position).or(repeated).map(|operand| operand.kind);
            let word = kind.and_then(|kind| word_of(self.context, kind, attr)).ok_or_else(|| misfit(self))?;
            self.push_word(&mut words, word, Order::Before)?;
        }
        Ok(words)
    }

    /// Notes that the struct behind a pointer gains `Block` if it needs it. Unless `always`, a struct that is
    /// a member of another does not, since blocks cannot nest.
    pub fn require_block(&mut self, pointer: Type, always: bool) {
        if let Some((pointee, storage)) = self.context.pointee(pointer)
            && decorations::gains_block(self.context, pointee, storage)
        {
            self.types.blocks.push((pointee, always));
        }
    }

    pub fn add_missing_blocks(&mut self) -> Result<()> {
        let mut done = Set::default();
        for (ty, always) in std::mem::take(&mut self.types.blocks) {
            if (always || !self.types.members.contains(&ty)) && done.insert(ty) {
                let id = self.type_id(ty)?;
                self.decorate(id, None, Decoration { kind: decoration::Block, value: None })?;
            }
        }
        Ok(())
    }
}
