//! Reading the `!spirv.…` types.

use crate::syntax::{Parsed, Reader};
use crate::{Attr, Container, Decoration, ImageType, Length, Member, StructBody, Type, TypeClass, TypeKind};
use spirula_grammar::image_sampler_use_info;
use spirula_grammar::{EnumKind, Instruction, OperandKind, Quantifier, dim, opcode};

/// The rest of a type that starts at `start`, after its name.
pub fn parse<'a, R: Reader<'a>>(reader: &mut R, start: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
    let read: fn(&mut R) -> Parsed<TypeKind> = match mnemonic {
        b"struct" => return Some(reader.within(b"<>", struct_type)),
        b"sampler" => return parse(reader, start, b"Sampler"),
        b"named_barrier" => return parse(reader, start, b"NamedBarrier"),
        b"ptr" => pointer_type,
        b"array" => array_type,
        b"rtarray" => runtime_array_type,
        b"matrix" => matrix_type,
        b"image" => image_type,
        b"sampled_image" => sampled_image_type,
        b"coopmatrix" => cooperative_matrix_type,
        b"arm.tensor" => tensor_type,
        _ => {
            let instruction = Instruction::core_named(&[b"Type", mnemonic].concat());
            return Some(grammar_type(reader, start, instruction.filter(|found| found.declares_type())?));
        }
    };
    Some(reader.within(b"<>", read).map(|kind| reader.context().intern_type(kind)))
}

/// A type that can be a part of a SPIR-V type.
fn element<'a>(reader: &mut impl Reader<'a>) -> Parsed<Type> {
    let (position, ty) = (reader.position(), reader.ty()?);
    let is_foreign = match reader.context()[ty] {
        TypeKind::CooperativeMatrix { .. } | TypeKind::Matrix { .. } => false,
        // MLIR takes a vector of one here, though no binary can hold it.
        TypeKind::Vector { element, count: 1 } => reader.context().class_of(element) == TypeClass::FOREIGN,
        // A function is what a function pointer points at.
        TypeKind::Function { .. } => false,
        _ => reader.context().class_of(ty).intersects(TypeClass::FOREIGN | TypeClass::VOID),
    };
    if is_foreign {
        return reader.fail_at(position, format!("'{}' cannot be a part of a SPIR-V type", reader.describe(ty)));
    }
    Ok(ty)
}

fn next_enumerant<'a>(reader: &mut impl Reader<'a>, kind: EnumKind) -> Parsed<u32> {
    reader.expect(b',')?;
    reader.enumerant(kind)
}

/// `, stride=4` and `, {…}`, each if it is there.
fn stride_and_extra<'a>(reader: &mut impl Reader<'a>) -> Parsed<(u32, Option<Attr>)> {
    if !reader.eat(b',') {
        return Ok((0, None));
    }
    let mut stride = 0;
    if reader.peek() != b'{' {
        reader.expect_token("stride")?;
        reader.expect(b'=')?;
        let position = reader.position();
        stride = reader.word32()?;
        if stride == 0 {
            return reader.fail_at(position, "a stride cannot be 0");
        }
        if !reader.eat(b',') {
            return Ok((stride, None));
        }
    }
    Ok((stride, extra(reader)?))
}

fn extra<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Attr>> {
    let dictionary = reader.dictionary()?;
    Ok(Some(dictionary).filter(|&attr| reader.context().entries(attr).is_some_and(|entries| !entries.is_empty())))
}

fn pointer_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let (pointee, storage) = (element(reader)?, next_enumerant(reader, EnumKind::StorageClass)?);
    let (stride, extra) = stride_and_extra(reader)?;
    Ok(TypeKind::Pointer { pointee, storage, stride, extra })
}

/// Exactly `N` sizes of 32 bits, each with its `x`.
fn sizes<'a, const N: usize>(reader: &mut impl Reader<'a>, what: &str) -> Parsed<[u32; N]> {
    let position = reader.position();
    let sizes = reader.dimensions(false)?.into_iter().map(|size| size.try_into().ok()).collect::<Option<Vec<u32>>>();
    match sizes.and_then(|sizes| sizes.try_into().ok()) {
        Some(sizes) => Ok(sizes),
        None => reader.fail_at(position, format!("expected {what}, in 32 bits")),
    }
}

fn array_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let position = reader.position();
    let length = match reader.peek() {
        b'@' => Length::Id(reader.symbol_attr()?),
        b'(' => Length::Id(reader.within(b"()", Reader::attr)?),
        _ => Length::Fixed(sizes::<1>(reader, "one length")?[0]),
    };
    match length {
        Length::Fixed(0) => return reader.fail_at(position, "an array cannot have a length of 0"),
        Length::Fixed(_) => {}
        Length::Id(_) => reader.times()?,
    }
    let (element, (stride, extra)) = (element(reader)?, stride_and_extra(reader)?);
    Ok(TypeKind::Array { element, length, stride, extra })
}

fn runtime_array_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let (element, (stride, extra)) = (element(reader)?, stride_and_extra(reader)?);
    Ok(TypeKind::RuntimeArray { element, stride, extra })
}

fn matrix_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let (start, [count]) = (reader.position(), sizes(reader, "one number of columns")?);
    if !(2..=4).contains(&count) {
        return reader.fail_at(start, "a matrix has 2, 3 or 4 columns");
    }
    let (position, column) = (reader.position(), reader.ty()?);
    match reader.context()[column] {
        TypeKind::Vector { element, count: 2..=4 } if matches!(reader.context()[element], TypeKind::Float(_)) => {
            Ok(TypeKind::Matrix { column, count })
        }
        _ => reader
            .fail_at(position, format!("a column is a vector of 2 to 4 floats, not '{}'", reader.describe(column))),
    }
}

fn image_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    Ok(TypeKind::Image(ImageType {
        element: reader.ty()?,
        dim: next_enumerant(reader, EnumKind::Dim)?,
        depth: next_enumerant(reader, EnumKind::ImageDepthInfo)?,
        arrayed: next_enumerant(reader, EnumKind::ImageArrayedInfo)?,
        multisampled: next_enumerant(reader, EnumKind::ImageSamplingInfo)?,
        sampled: next_enumerant(reader, EnumKind::ImageSamplerUseInfo)?,
        format: next_enumerant(reader, EnumKind::ImageFormat)?,
    }))
}

fn sampled_image_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let (position, image) = (reader.position(), reader.ty()?);
    match reader.context()[image] {
        TypeKind::Image(ImageType { dim: dim::SubpassData, .. }) => {
            reader.fail_at(position, "subpass data cannot be sampled")
        }
        TypeKind::Image(ImageType { dim: dim::Buffer, sampled: image_sampler_use_info::NoSampler, .. }) => {
            reader.fail_at(position, "a buffer image that takes no sampler cannot be sampled")
        }
        TypeKind::Image(_) | TypeKind::Grammar { opcode: opcode::TypeImage, .. } => Ok(TypeKind::SampledImage(image)),
        _ => reader.fail_at(position, format!("expected an image type, not '{}'", reader.describe(image))),
    }
}

fn cooperative_matrix_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let ([rows, columns], element) = (sizes(reader, "the numbers of rows and columns")?, element(reader)?);
    let (scope, usage) =
        (next_enumerant(reader, EnumKind::Scope)?, next_enumerant(reader, EnumKind::CooperativeMatrixUse)?);
    Ok(TypeKind::CooperativeMatrix { element, rows, columns, scope, usage })
}

fn tensor_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<TypeKind> {
    let (position, shape) = (reader.position(), reader.shape()?);
    match shape.as_deref() {
        Some([]) => return reader.fail_at(position, "a tensor has at least one dimension"),
        Some(sizes) if sizes.contains(&0) => return reader.fail_at(position, "a tensor cannot have a size of 0"),
        Some(sizes) if sizes.contains(&Type::DYNAMIC) && sizes.iter().any(|&size| size != Type::DYNAMIC) => {
            return reader.fail_at(position, "either all sizes of a tensor are known, or none is");
        }
        _ => {}
    }
    Ok(TypeKind::Shaped { container: Container::ArmTensor, element: element(reader)?, shape, trailer: [].into() })
}

fn struct_type<'a, R: Reader<'a>>(reader: &mut R) -> Parsed<Type> {
    if reader.peek() == b'(' {
        // MLIR sorts the decorations only of a struct that has no name.
        let mut body = struct_body(reader)?;
        let lists = body.members.iter_mut().map(|member| &mut member.decorations).chain([&mut body.decorations]);
        lists.for_each(|list| list.sort_by_key(|decoration| decoration.kind));
        return Ok(reader.context().intern_type(TypeKind::Struct(body)));
    }
    let (position, name) = (reader.position(), reader.name("'(' or the name of a struct")?);
    let ty = reader.context().intern_type(TypeKind::Identified(name));
    let fail = |reader: &R, fault: &str| {
        reader.fail_at(position, format!("the struct '{}' {fault}", reader.context().text(name)))
    };
    match (reader.peek() == b'>', reader.is_open(ty)) {
        (true, true) => return Ok(ty),
        (true, false) if reader.refer_ahead(ty, position) => return Ok(ty),
        (true, false) => return fail(reader, "needs its members here: only inside itself is its name enough"),
        (false, true) => return fail(reader, "is defined again inside itself"),
        (false, false) => reader.expect(b',')?,
    }
    let body = reader.with_open(ty, struct_body)?;
    if reader.context().define_struct(ty, body) { Ok(ty) } else { fail(reader, "has other members elsewhere") }
}

fn struct_body<'a>(reader: &mut impl Reader<'a>) -> Parsed<StructBody> {
    let mut members = Vec::<Member>::new();
    reader.list(b"()", |reader| {
        let (position, ty, mut offset, mut decorations) = (reader.position(), reader.ty()?, None, Vec::new());
        if reader.context().class_of(ty) == TypeClass::FOREIGN {
            return reader.fail_at(position, format!("'{}' cannot be a member of a struct", reader.describe(ty)));
        }
        if reader.peek() == b'[' {
            reader.list(b"[]", |reader| {
                match reader.peek() {
                    b'0'..=b'9' | b'-' if offset.is_none() && decorations.is_empty() => offset = Some(reader.word32()?),
                    _ => decorations.push(decoration(reader)?),
                }
                Ok(())
            })?;
        }
        if members.first().is_some_and(|first| first.offset.is_some() != offset.is_some()) {
            return reader.fail_at(position, "either all members have an offset, or none has");
        }
        members.push(Member { ty, offset, decorations: decorations.into() });
        Ok(())
    })?;
    let mut decorations = Vec::new();
    while reader.eat(b',') {
        decorations.push(decoration(reader)?);
    }
    Ok(StructBody { members: members.into(), decorations: decorations.into() })
}

fn decoration<'a>(reader: &mut impl Reader<'a>) -> Parsed<Decoration> {
    let kind = if reader.peek_word().starts_with(b"decoration_") {
        reader.seek(reader.position() + "decoration_".len());
        reader.word32()?
    } else {
        reader.enumerant(EnumKind::Decoration)?
    };
    Ok(Decoration { kind, value: if reader.eat(b'=') { Some(reader.attr()?) } else { None } })
}

fn grammar_type<'a>(reader: &mut impl Reader<'a>, start: usize, instruction: &Instruction) -> Parsed<Type> {
    let (mut operands, mut dictionary) = (Vec::new(), None);
    if reader.peek() == b'<' {
        reader.list(b"<>", |reader| {
            match instruction.operands().get(operands.len()).map(|operand| operand.kind) {
                _ if dictionary.is_some() => return reader.fail("the dictionary comes last"),
                _ if reader.peek() == b'{' => dictionary = extra(reader)?,
                Some(OperandKind::Enum(kind)) => operands.push(reader.bare_enum(kind)?),
                Some(OperandKind::Integer) => operands.push(reader.i32_attr()?),
                _ => operands.push(reader.attr()?),
            }
            Ok(())
        })?;
    }
    let count = |quantifier| instruction.operands().iter().filter(|operand| operand.quantifier == quantifier).count();
    if operands.len() < count(Quantifier::One)
        || count(Quantifier::Many) == 0 && operands.len() > instruction.operands().len()
    {
        return reader.fail_at(start, format!("'Op{}' cannot have {} operands", instruction.name(), operands.len()));
    }
    let kind = TypeKind::Grammar { opcode: instruction.opcode, operands: operands.into(), extra: dictionary };
    Ok(reader.context().intern_type(kind))
}
