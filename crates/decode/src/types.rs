//! Type declarations.
//!
//! A declaration becomes one of MLIR's types if that can hold all that it says. Any other becomes a *grammar type*,
//! which keeps the opcode and the operands as they are, so that nothing is lost.

use crate::Result;
use crate::annotations::{Attrs, Spelling, in_struct};
use crate::globals::Globals;
use crate::index::Inst;
use crate::symbols::as_identifier;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, OperandKind, Quantifier, decoration, dim, fp_encoding};
use spirula_ir::{
    Attr, Container, Decoration, FloatKind, ImageType, Length, Member, NamedAttr, Signedness, StructBody, Type,
    TypeClass, TypeKind, grow_stack, limits, names, op,
};

fn too_deep(inst: Inst<'_>) -> Box<crate::Error> {
    inst.error(format!("the type contains itself, or nests past the limit of {}", limits::TYPE_DEPTH))
}

impl<'a> Globals<'a> {
    /// Notes the struct that an `OpTypeForwardPointer` leads to.
    pub fn expect_forward(&mut self, inst: Inst<'a>) -> Result<()> {
        let mut id = inst.exactly::<2>()?[0];
        for _ in 0..limits::TYPE_DEPTH {
            let definition = self.reader.index.definition(id, inst)?;
            id = match (definition.opcode, definition.words) {
                (TypePointer, &[_, _, inner]) | (TypeArray | TypeRuntimeArray, &[_, inner, ..]) => inner,
                (opcode, _) => {
                    self.types.forward.extend((opcode == TypeStruct).then_some(id));
                    break;
                }
            };
        }
        Ok(())
    }

    /// A struct that is used before it has its members hides their depth from the types around it.
    pub fn check_type_depth(&self) -> Result<()> {
        match self.types.forward.iter().min() {
            Some(&id) if self.reader.context.greatest_type_depth() > limits::TYPE_DEPTH => {
                Err(too_deep(self.reader.index.at(self.reader.index.offset_of(id))))
            }
            _ => Ok(()),
        }
    }

    /// The type with this id, which is read now if it stands later in the binary.
    pub fn type_with_id(&mut self, id: u32, user: Inst<'_>) -> Result<Type> {
        if self.reader.entity(id).is_none() {
            let definition = self.reader.index.definition(id, user)?;
            if self.types.forward.contains(&id) {
                return self.identify(id);
            }
            if definition.grammar().declares_type() {
                self.declare_type(definition)?;
            }
        }
        self.reader.ty(id, user)
    }

    pub fn declare_type(&mut self, inst: Inst<'a>) -> Result<()> {
        let (id, context) = (inst.words[0], self.reader.context);
        if self.reader.entity(id).is_some() && !self.types.forward.contains(&id) {
            return Ok(());
        }

        if self.types.depth >= limits::TYPE_DEPTH {
            return Err(too_deep(inst));
        }
        self.types.depth += 1;
        let ty = grow_stack(|| if inst.opcode == TypeStruct { self.struct_type(inst) } else { self.other_type(inst) })?;
        self.types.depth -= 1;
        if context.type_depth(ty) > limits::TYPE_DEPTH {
            return Err(too_deep(inst));
        }
        self.reader.set_entity(id, Attr::of_type(ty));
        self.keep_type_names(inst, ty)
    }

    fn keep_type_names(&mut self, inst: Inst<'a>, ty: Type) -> Result<()> {
        let (reader, id) = (&self.reader, inst.words[0]);
        if !reader.annotations.has_any(id) || !reader.options.all_debug_info() {
            return Ok(());
        }
        let mut members = vec![Vec::new(); reader.context.struct_body(ty).map_or(0, |body| body.members.len())];
        for note in reader.annotations.of(id).filter(|&note| reader.note(note).opcode == MemberName) {
            if let Some(names) = note.member.and_then(|member| members.get_mut(member as usize)) {
                names.push(reader.name_in(reader.note(note))?);
            }
        }
        let members: Vec<Attr> = members.iter().map(|names| reader.names_attr(names).unwrap_or(Attr::UNIT)).collect();
        let mut attrs = Attrs::new();
        attrs.extend(reader.debug_name(id)?.map(|name| NamedAttr::new(names::NAME, name)));
        if members.iter().any(|&name| name != Attr::UNIT) {
            attrs.push(NamedAttr::new(names::MEMBERS, reader.context.array(&members)));
        }
        if inst.opcode == TypeBool {
            self.push_inert_decorations(id, &mut attrs)?;
        }
        // A function has its signature as a builtin type, so only this op keeps the decorations of that.
        if !attrs.is_empty() || inst.opcode == TypeFunction {
            attrs.push(NamedAttr::new(names::TARGET, Attr::of_type(ty)));
            self.add(inst, op::Name, &attrs);
        }
        Ok(())
    }

    /// Gives a struct its identifier, unless it has one.
    fn identify(&mut self, id: u32) -> Result<Type> {
        if let Some(ty) = self.reader.entity(id).and_then(Attr::as_type) {
            return Ok(ty);
        }
        let context = self.reader.context;
        let identifier = match self.first_name(id)? {
            Some(name) => self.types.identifiers.unique(context, context.string(as_identifier(context.bytes(name)))),
            None => self.types.identifiers.made_up(context, "struct", None),
        };
        let ty = context.intern_type(TypeKind::Identified(identifier));
        self.reader.set_entity(id, Attr::of_type(ty));
        Ok(ty)
    }

    /// Whether types that look alike must stay apart. Merging them only breaks `OpCopyLogical`.
    fn keeps_look_alikes(&self) -> bool {
        !self.reader.options.mlir_compatible || self.reader.index.has_copy_logical
    }

    fn members(&mut self, inst: Inst<'a>) -> Result<Box<[Member]>> {
        let types = self.reader.index.continued_operands(inst);
        let mut decorations: Vec<Vec<Decoration>> = vec![Vec::new(); types.len()];
        for note in self.reader.annotations.of(inst.words[0]) {
            let annotation = self.reader.note(note);
            let Some(member) = note.member.filter(|_| annotation.opcode != MemberName) else { continue };
            let list = decorations
                .get_mut(member as usize)
                .ok_or_else(|| annotation.error(format!("the struct has no member {member}")))?;
            list.extend(self.reader.decoration(annotation, Spelling::Struct, &mut self.constants)?.map(in_struct));
        }
        for list in &mut decorations {
            list.sort_by_key(|found| found.kind);
            list.dedup();
        }
        let is_offset = |found: &Decoration| found.kind == decoration::Offset;
        let has_offsets = decorations.iter().all(|list| list.iter().filter(|found| is_offset(found)).count() == 1);
        let members = types.iter().zip(decorations).map(|(&ty, mut list)| {
            let offset =
                list.iter().position(is_offset).filter(|_| has_offsets).and_then(|at| list.remove(at).value?.as_u32());
            Ok(Member { ty: self.type_with_id(ty, inst)?, offset, decorations: list.into() })
        });
        members.collect()
    }

    fn struct_type(&mut self, inst: Inst<'a>) -> Result<Type> {
        let (id, context) = (inst.words[0], self.reader.context);
        self.force_decoration_ids(id)?;
        let decorations = self.reader.decorations_of(id, Spelling::Struct, &mut self.constants)?;
        let mut body =
            StructBody { members: self.members(inst)?, decorations: decorations.into_iter().map(in_struct).collect() };
        let reader = &self.reader;
        if reader.options.mlir_compatible && body.members.is_empty() {
            // MLIR cannot read it on an empty struct, and both writers add it to the struct of a buffer.
            body.decorations = body.decorations.into_iter().filter(|found| found.kind != decoration::Block).collect();
        }
        let is_name = |note| matches!(reader.note(note).opcode, Name | MemberName);
        let is_named =
            reader.options.all_debug_info() && reader.annotations.of(id).any(is_name) || self.first_name(id)?.is_some();
        let body = if is_named || self.types.forward.contains(&id) {
            if self.reader.options.mlir_compatible {
                // MLIR leaves an identified struct's decorations in the order of its hash table.
                body.members
                    .iter_mut()
                    .for_each(|member| member.decorations.sort_by_key(|found| found.kind.wrapping_mul(37) % 64));
            }
            body
        } else {
            let literal = context.intern_type(TypeKind::Struct(body));
            if self.types.seen.insert(literal, (0, false)).is_none() || !self.keeps_look_alikes() {
                return Ok(literal);
            }
            context.struct_body(literal).cloned().unwrap_or_default()
        };
        let ty = self.identify(id)?;
        context.define_struct(ty, body);
        Ok(ty)
    }

    fn other_type(&mut self, inst: Inst<'a>) -> Result<Type> {
        let (id, context) = (inst.words[0], self.reader.context);
        // Branches need `i1`, however it is decorated.
        if inst.opcode == TypeBool {
            return inst.exactly::<0>().map(|_| Type::I1);
        }
        self.force_decoration_ids(id)?;
        let mut decorations = self.reader.decorations_of(id, Spelling::Attribute, &mut self.constants)?;
        let mut stride = 0;
        if matches!(inst.opcode, TypeArray | TypeRuntimeArray | TypePointer)
            && let Some(at) = decorations
                .iter()
                .position(|(named, value)| named.kind == decoration::ArrayStride && *value != Attr::i32(0))
        {
            stride = decorations.remove(at).1.as_u32().unwrap_or(0);
        }
        let mut extra = Attrs::new();
        self.reader.push_decorations(&decorations, |_| false, &mut extra);
        let ty = context.intern_type(self.type_kind(inst, stride, &mut extra)?);
        if !matches!(inst.opcode, TypeArray | TypeRuntimeArray | TypePointer) || !self.keeps_look_alikes() {
            return Ok(ty);
        }
        let is_named = self.reader.debug_name(id)?.is_some();
        let Some((count, was_named)) = self.types.seen.get_mut(&ty) else {
            self.types.seen.insert(ty, (0, is_named));
            return Ok(ty);
        };
        // Nothing but a name tells equal pointer types apart.
        if inst.opcode == TypePointer && !is_named && !*was_named {
            return Ok(ty);
        }
        *count += 1;
        extra.push(NamedAttr::new(names::DISTINCT, Attr::i32(*count)));
        Ok(context.intern_type(self.type_kind(inst, stride, &mut extra)?))
    }

    fn type_kind(&mut self, inst: Inst<'a>, stride: u32, extra: &mut [NamedAttr]) -> Result<TypeKind> {
        let extra = (!extra.is_empty()).then(|| self.reader.context.dictionary(extra));
        let own = match (inst.opcode, inst.operands()) {
            (TypePointer, &[storage, pointee]) => {
                Some(TypeKind::Pointer { pointee: self.type_with_id(pointee, inst)?, storage, stride, extra })
            }
            (TypeRuntimeArray, &[element]) => {
                Some(TypeKind::RuntimeArray { element: self.type_with_id(element, inst)?, stride, extra })
            }
            (TypeArray, &[element, length]) => {
                let length = self.id_attr(length, inst)?;
                let fixed = length.as_u32().filter(|&count| count != 0 && length == Attr::i32(count));
                let length = fixed.map_or(Length::Id(length), Length::Fixed);
                Some(TypeKind::Array { element: self.type_with_id(element, inst)?, length, stride, extra })
            }
            _ => None,
        };
        if let Some(kind) = own {
            return Ok(kind);
        }
        let operands = self.type_operands(inst)?;
        let own = extra.is_none().then(|| self.mlir_type(inst.opcode, &operands)).flatten();
        Ok(own.unwrap_or_else(|| TypeKind::Grammar { opcode: inst.opcode, operands: operands.into(), extra }))
    }

    /// The operands of a declaration, as a grammar type holds them.
    fn type_operands(&mut self, inst: Inst<'a>) -> Result<Vec<Attr>> {
        let (mut words, mut operands) = (inst.operands(), Vec::new());
        for operand in inst.grammar().operands() {
            if words.is_empty() && operand.quantifier == Quantifier::One {
                return Err(inst.error("it has too few operands"));
            }
            while let [word, rest @ ..] = words {
                let all = std::mem::replace(&mut words, rest);
                operands.push(match operand.kind {
                    OperandKind::Id | OperandKind::EnumId(_) => self.id_attr(*word, inst)?,
                    OperandKind::Enum(kind) => Attr::enumerant(kind, *word),
                    OperandKind::String => {
                        let text;
                        (text, words) = inst.string(all)?;
                        self.reader.context.string_attr(text)
                    }
                    _ => Attr::i32(*word),
                });
                if operand.quantifier != Quantifier::Many {
                    break;
                }
            }
        }
        if words.is_empty() { Ok(operands) } else { Err(inst.error("it has too many operands")) }
    }

    /// MLIR's type for a declaration, if it has one that says all of it.
    fn mlir_type(&self, opcode: u16, operands: &[Attr]) -> Option<TypeKind> {
        let context = self.reader.context;
        let number = |attr: Attr| attr.as_u32().filter(|&value| attr == Attr::i32(value));
        let known = |kind: EnumKind, attr: Attr| number(attr).filter(|&value| kind.is_known(value));
        let of_class = |attr: Attr, class: TypeClass| attr.as_type().filter(|&ty| class.contains(context.class_of(ty)));
        let scalar = |attr: Attr| of_class(attr, TypeClass::SCALAR | TypeClass::ANY_ELEMENT);
        let float = |kind: FloatKind| Some(TypeKind::Float(kind));
        match (opcode, operands) {
            (TypeInt, &[width, sign]) => {
                let signedness = *[Signedness::Signless, Signedness::Signed].get(number(sign)? as usize)?;
                number(width)
                    .filter(|width| matches!(width, 8 | 16 | 32 | 64))
                    .map(|width| TypeKind::Int { width, signedness })
            }
            (TypeFloat, &[width, ref encoding @ ..]) => {
                match (number(width)?, encoding.first().and_then(|encoding| encoding.as_enum(EnumKind::FPEncoding))) {
                    (16, None) => float(FloatKind::F16),
                    (32, None) => float(FloatKind::F32),
                    (64, None) => float(FloatKind::F64),
                    (16, Some(fp_encoding::BFloat16KHR)) => float(FloatKind::BF16),
                    (8, Some(fp_encoding::Float8E4M3EXT)) => float(FloatKind::F8E4M3FN),
                    (8, Some(fp_encoding::Float8E5M2EXT)) => float(FloatKind::F8E5M2),
                    _ => None,
                }
            }
            (TypeVector, &[element, count]) => {
                let count = number(count).filter(|count| matches!(count, 2..=4 | 8 | 16))?;
                Some(TypeKind::Vector { element: scalar(element)?, count })
            }
            (TypeMatrix, &[column, count]) => {
                let short_vector = TypeClass::ANY_VECTOR.difference(TypeClass::LENGTH_8_OR_16);
                let column = of_class(column, short_vector | TypeClass::FLOAT | TypeClass::BF16)?;
                Some(TypeKind::Matrix { column, count: number(count).filter(|count| (2..=4).contains(count))? })
            }
            (TypeImage, &[element, dim, depth, arrayed, multisampled, sampled, format]) => {
                Some(TypeKind::Image(ImageType {
                    element: scalar(element)?,
                    dim: dim.as_enum(EnumKind::Dim).filter(|&dim| EnumKind::Dim.is_known(dim))?,
                    depth: known(EnumKind::ImageDepthInfo, depth)?,
                    arrayed: known(EnumKind::ImageArrayedInfo, arrayed)?,
                    multisampled: known(EnumKind::ImageSamplingInfo, multisampled)?,
                    sampled: known(EnumKind::ImageSamplerUseInfo, sampled)?,
                    format: format
                        .as_enum(EnumKind::ImageFormat)
                        .filter(|&format| EnumKind::ImageFormat.is_known(format))?,
                }))
            }
            (TypeSampledImage, &[image]) => {
                let is_allowed = |ty: &Type| matches!(context[*ty], TypeKind::Image(image) if !matches!(image.dim, dim::Buffer | dim::SubpassData));
                image.as_type().filter(is_allowed).map(TypeKind::SampledImage)
            }
            (TypeCooperativeMatrixKHR, &[element, scope, rows, columns, usage]) => Some(TypeKind::CooperativeMatrix {
                element: scalar(element)?,
                rows: number(rows).filter(|&rows| rows != 0)?,
                columns: number(columns).filter(|&columns| columns != 0)?,
                scope: known(EnumKind::Scope, scope)?,
                usage: known(EnumKind::CooperativeMatrixUse, usage)?,
            }),
            (TypeTensorARM, &[element, ref rest @ ..]) => {
                let rank = |attr: Attr| number(attr).filter(|&rank| (1..=limits::TYPE_DEPTH as u32).contains(&rank));
                let shape = match *rest {
                    [] => None,
                    [only] => Some(vec![Type::DYNAMIC; rank(only)? as usize].into()),
                    [count, sizes, ..] => Some(self.tensor_shape(rank(count)?, sizes)?),
                };
                Some(TypeKind::Shaped {
                    container: Container::ArmTensor,
                    element: scalar(element)?,
                    shape,
                    trailer: Box::default(),
                })
            }
            _ => None,
        }
    }

    /// The sizes in a constant array, if writing them again gives that same constant.
    fn tensor_shape(&self, rank: u32, sizes: Attr) -> Option<Box<[i64]>> {
        let context = self.reader.context;
        let &[value, ty] = context.fields(sizes, spirula_ir::Record::Constant)? else { return None };
        let is_plain = match context[ty?.as_type()?] {
            TypeKind::Array { element: Type::I32, length, stride: 0, extra } => {
                // The writer declares this array itself, so which of its look-alikes it is does not matter.
                length == Length::Fixed(rank)
                    && extra.is_none_or(|extra| {
                        context
                            .entries(extra)
                            .is_some_and(|entries| entries.iter().all(|entry| entry.name == names::DISTINCT))
                    })
            }
            _ => false,
        };
        let sizes = context.items(value?).filter(|sizes| is_plain && sizes.len() == rank as usize)?;
        sizes.iter().map(|size| size.as_u32().filter(|&size| size != 0).map(i64::from)).collect()
    }
}
