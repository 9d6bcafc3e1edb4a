//! The `!spirv.…` types.

use super::{Parser, Result};
use spirula_grammar::{EnumKind, Instruction, OperandKind, Quantifier, dim, opcode};
use spirula_ir::{Attr, Container, Decoration, ImageType, Length, Member, StructBody, Type, TypeClass, TypeKind};

impl Parser<'_> {
    /// The rest of a type that starts at `start`, after its name.
    pub(super) fn spirv_type(&mut self, start: usize, mnemonic: &[u8]) -> Result<Type> {
        let read = match mnemonic {
            b"struct" => return self.within(b"<>", Self::struct_type),
            b"ptr" => Self::pointer_type,
            b"array" => Self::array_type,
            b"rtarray" => Self::runtime_array_type,
            b"matrix" => Self::matrix_type,
            b"image" => Self::image_type,
            b"sampled_image" => Self::sampled_image_type,
            b"coopmatrix" => Self::cooperative_matrix_type,
            b"arm.tensor" => Self::tensor_type,
            _ => return self.grammar_type(start, mnemonic),
        };
        let kind = self.within(b"<>", read)?;
        Ok(self.context.intern_type(kind))
    }

    /// A type that can be a part of a SPIR-V type.
    fn element(&mut self) -> Result<Type> {
        let (position, ty) = (self.position, self.ty()?);
        let is_foreign = match self.context[ty] {
            TypeKind::CooperativeMatrix { .. } | TypeKind::Matrix { .. } => false,
            // MLIR takes a vector of one here, though no binary can hold it.
            TypeKind::Vector { element, count: 1 } => self.context.class_of(element) == TypeClass::FOREIGN,
            // A function is what a function pointer points at.
            TypeKind::Function { .. } => false,
            _ => self.context.class_of(ty).intersects(TypeClass::FOREIGN | TypeClass::VOID),
        };
        if is_foreign {
            return self.fail_at(position, format!("'{}' cannot be a part of a SPIR-V type", self.describe(ty)));
        }
        Ok(ty)
    }

    fn next_enumerant(&mut self, kind: EnumKind) -> Result<u32> {
        self.expect(b',')?;
        self.enumerant(kind)
    }

    /// `, stride=4` and `, {…}`, each if it is there.
    fn stride_and_extra(&mut self) -> Result<(u32, Option<Attr>)> {
        if !self.eat(b',') {
            return Ok((0, None));
        }
        let mut stride = 0;
        if self.peek() != b'{' {
            self.expect_token("stride")?;
            self.expect(b'=')?;
            let position = self.position;
            stride = self.word32()?;
            if stride == 0 {
                return self.fail_at(position, "a stride cannot be 0");
            }
            if !self.eat(b',') {
                return Ok((stride, None));
            }
        }
        Ok((stride, self.extra()?))
    }

    fn extra(&mut self) -> Result<Option<Attr>> {
        let dictionary = self.dictionary()?;
        Ok(Some(dictionary).filter(|&attr| self.context.entries(attr).is_some_and(|entries| !entries.is_empty())))
    }

    fn pointer_type(&mut self) -> Result<TypeKind> {
        let (pointee, storage) = (self.element()?, self.next_enumerant(EnumKind::StorageClass)?);
        let (stride, extra) = self.stride_and_extra()?;
        Ok(TypeKind::Pointer { pointee, storage, stride, extra })
    }

    /// Exactly `N` sizes of 32 bits, each with its `x`.
    fn sizes<const N: usize>(&mut self, what: &str) -> Result<[u32; N]> {
        let position = self.position;
        let sizes = self.dimensions(false)?.into_iter().map(|size| size.try_into().ok()).collect::<Option<Vec<u32>>>();
        match sizes.and_then(|sizes| sizes.try_into().ok()) {
            Some(sizes) => Ok(sizes),
            None => self.fail_at(position, format!("expected {what}, in 32 bits")),
        }
    }

    fn array_type(&mut self) -> Result<TypeKind> {
        let position = self.position;
        let length = match self.peek() {
            b'@' => Length::Id(self.symbol_attr()?),
            b'(' => Length::Id(self.within(b"()", Self::attr)?),
            _ => Length::Fixed(self.sizes::<1>("one length")?[0]),
        };
        match length {
            Length::Fixed(0) => return self.fail_at(position, "an array cannot have a length of 0"),
            Length::Fixed(_) => {}
            Length::Id(_) => self.times()?,
        }
        let (element, (stride, extra)) = (self.element()?, self.stride_and_extra()?);
        Ok(TypeKind::Array { element, length, stride, extra })
    }

    fn runtime_array_type(&mut self) -> Result<TypeKind> {
        let (element, (stride, extra)) = (self.element()?, self.stride_and_extra()?);
        Ok(TypeKind::RuntimeArray { element, stride, extra })
    }

    fn matrix_type(&mut self) -> Result<TypeKind> {
        let (start, [count]) = (self.position, self.sizes("one number of columns")?);
        if !(2..=4).contains(&count) {
            return self.fail_at(start, "a matrix has 2, 3 or 4 columns");
        }
        let (position, column) = (self.position, self.ty()?);
        match self.context[column] {
            TypeKind::Vector { element, count: 2..=4 } if matches!(self.context[element], TypeKind::Float(_)) => {
                Ok(TypeKind::Matrix { column, count })
            }
            _ => self
                .fail_at(position, format!("a column is a vector of 2 to 4 floats, not '{}'", self.describe(column))),
        }
    }

    fn image_type(&mut self) -> Result<TypeKind> {
        Ok(TypeKind::Image(ImageType {
            element: self.ty()?,
            dim: self.next_enumerant(EnumKind::Dim)?,
            depth: self.next_enumerant(EnumKind::ImageDepthInfo)?,
            arrayed: self.next_enumerant(EnumKind::ImageArrayedInfo)?,
            multisampled: self.next_enumerant(EnumKind::ImageSamplingInfo)?,
            sampled: self.next_enumerant(EnumKind::ImageSamplerUseInfo)?,
            format: self.next_enumerant(EnumKind::ImageFormat)?,
        }))
    }

    fn sampled_image_type(&mut self) -> Result<TypeKind> {
        let (position, image) = (self.position, self.ty()?);
        match self.context[image] {
            TypeKind::Image(ImageType { dim: dim::SubpassData, .. }) => {
                self.fail_at(position, "subpass data cannot be sampled")
            }
            TypeKind::Image(_) | TypeKind::Grammar { opcode: opcode::TypeImage, .. } => {
                Ok(TypeKind::SampledImage(image))
            }
            _ => self.fail_at(position, format!("expected an image type, not '{}'", self.describe(image))),
        }
    }

    fn cooperative_matrix_type(&mut self) -> Result<TypeKind> {
        let ([rows, columns], element) = (self.sizes("the numbers of rows and columns")?, self.element()?);
        let (scope, usage) =
            (self.next_enumerant(EnumKind::Scope)?, self.next_enumerant(EnumKind::CooperativeMatrixUse)?);
        Ok(TypeKind::CooperativeMatrix { element, rows, columns, scope, usage })
    }

    fn tensor_type(&mut self) -> Result<TypeKind> {
        let (position, shape) = (self.position, self.shape()?);
        match shape.as_deref() {
            Some([]) => return self.fail_at(position, "a tensor has at least one dimension"),
            Some(sizes) if sizes.contains(&0) => return self.fail_at(position, "a tensor cannot have a size of 0"),
            Some(sizes) if sizes.contains(&Type::DYNAMIC) && sizes.iter().any(|&size| size != Type::DYNAMIC) => {
                return self.fail_at(position, "either all sizes of a tensor are known, or none is");
            }
            _ => {}
        }
        Ok(TypeKind::Shaped { container: Container::ArmTensor, element: self.element()?, shape, trailer: [].into() })
    }

    fn struct_type(&mut self) -> Result<Type> {
        if self.peek() == b'(' {
            // MLIR sorts the decorations only of a struct that has no name.
            let mut body = self.struct_body()?;
            let lists = body.members.iter_mut().map(|member| &mut member.decorations).chain([&mut body.decorations]);
            lists.for_each(|list| list.sort_by_key(|decoration| decoration.kind));
            return Ok(self.context.intern_type(TypeKind::Struct(body)));
        }
        let (position, name) = (self.position, self.name("'(' or the name of a struct")?);
        let ty = self.context.intern_type(TypeKind::Identified(name));
        let fail = |this: &Self, fault: &str| {
            this.fail_at(position, format!("the struct '{}' {fault}", this.context.text(name)))
        };
        match (self.peek() == b'>', self.open_structs.contains(&ty)) {
            (true, true) => return Ok(ty),
            (true, false) if self.is_in_alias => {
                self.struct_references.push((ty, position));
                return Ok(ty);
            }
            (true, false) => return fail(self, "needs its members here: only inside itself is its name enough"),
            (false, true) => return fail(self, "is defined again inside itself"),
            (false, false) => self.expect(b',')?,
        }
        self.open_structs.push(ty);
        let body = self.struct_body()?;
        self.open_structs.pop();
        if self.context.define_struct(ty, body) { Ok(ty) } else { fail(self, "has other members elsewhere") }
    }

    /// Checks that each struct that an alias only names has got its members, and that they do not nest too deep.
    pub(super) fn check_struct_references(&self) -> Result {
        match self.struct_references.iter().find(|&&(ty, _)| self.context.struct_body(ty).is_none()) {
            Some(&(_, position)) => self.fail_at(position, "the members of this struct are given nowhere"),
            None => self
                .struct_references
                .first()
                .map_or(Ok(()), |&(_, position)| self.check_nesting(position, self.context.greatest_type_depth())),
        }
    }

    fn struct_body(&mut self) -> Result<StructBody> {
        let mut members = Vec::<Member>::new();
        self.list(b"()", |this| {
            let (position, ty, mut offset, mut decorations) = (this.position, this.ty()?, None, Vec::new());
            if this.context.class_of(ty) == TypeClass::FOREIGN {
                return this.fail_at(position, format!("'{}' cannot be a member of a struct", this.describe(ty)));
            }
            if this.peek() == b'[' {
                this.list(b"[]", |this| {
                    match this.peek() {
                        b'0'..=b'9' | b'-' if offset.is_none() && decorations.is_empty() => {
                            offset = Some(this.word32()?)
                        }
                        _ => decorations.push(this.decoration()?),
                    }
                    Ok(())
                })?;
            }
            if members.first().is_some_and(|first| first.offset.is_some() != offset.is_some()) {
                return this.fail_at(position, "either all members have an offset, or none has");
            }
            members.push(Member { ty, offset, decorations: decorations.into() });
            Ok(())
        })?;
        let mut decorations = Vec::new();
        while self.eat(b',') {
            decorations.push(self.decoration()?);
        }
        Ok(StructBody { members: members.into(), decorations: decorations.into() })
    }

    fn decoration(&mut self) -> Result<Decoration> {
        let kind = if self.rest().starts_with(b"decoration_") {
            self.position += "decoration_".len();
            self.word32()?
        } else {
            self.enumerant(EnumKind::Decoration)?
        };
        Ok(Decoration { kind, value: if self.eat(b'=') { Some(self.attr()?) } else { None } })
    }

    fn grammar_type(&mut self, start: usize, mnemonic: &[u8]) -> Result<Type> {
        let Some(instruction) =
            Instruction::core_named(&[b"Type", mnemonic].concat()).filter(|found| found.declares_type())
        else {
            return self.fail_at(start, format!("unknown type '!spirv.{}'", mnemonic.escape_ascii()));
        };
        let (mut operands, mut extra) = (Vec::new(), None);
        if self.peek() == b'<' {
            self.list(b"<>", |this| {
                match instruction.operands.get(operands.len()).map(|operand| operand.kind) {
                    _ if extra.is_some() => return this.fail("the dictionary comes last"),
                    _ if this.peek() == b'{' => extra = this.extra()?,
                    Some(OperandKind::Enum(kind)) => operands.push(this.bare_enum(kind)?),
                    Some(OperandKind::Integer) => operands.push(this.i32_attr()?),
                    _ => operands.push(this.attr()?),
                }
                Ok(())
            })?;
        }
        let count = |quantifier| instruction.operands.iter().filter(|operand| operand.quantifier == quantifier).count();
        if operands.len() < count(Quantifier::One)
            || count(Quantifier::Many) == 0 && operands.len() > instruction.operands.len()
        {
            return self.fail_at(start, format!("'Op{}' cannot have {} operands", instruction.name(), operands.len()));
        }
        Ok(self.context.intern_type(TypeKind::Grammar { opcode: instruction.opcode, operands: operands.into(), extra }))
    }
}
