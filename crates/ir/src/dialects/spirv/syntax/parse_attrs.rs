//! Reading the `#spirv.…` attributes.

use super::fields::{self, Field};
use crate::syntax::{Parsed, Reader};
use crate::{Attr, Dialect, Record, Type};
use smallvec::{SmallVec, smallvec};
use spirula_grammar::{EnumKind, Instruction};

type Fields = SmallVec<[Option<Attr>; 9]>;

/// The rest of an attribute that starts at `start`, after its name.
pub fn parse<'a>(reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
    let context = reader.context();
    if let Some(kind) = EnumKind::with_mnemonic(mnemonic) {
        return Some(reader.within(b"<>", |reader| reader.bare_or_quoted_enum(kind)));
    }
    Some(match Record::with_mnemonic(Dialect::Spirv, mnemonic) {
        Some(record) if record.def().fields.is_empty() => Ok(context.record(record, &[])),
        Some(record) => {
            reader.within(b"<>", |reader| record_fields(reader, record)).map(|fields| context.record(record, &fields))
        }
        None if matches!(mnemonic, b"ext" | b"opcode") => extension_or_opcode(reader, start, mnemonic),
        None => return None,
    })
}

/// These two mean nothing to any op, so they are checked and kept as text.
fn extension_or_opcode<'a>(reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Parsed<Attr> {
    let (context, name) = (reader.context(), reader.within(b"<>", |reader| reader.word("a name"))?);
    let is_known = match mnemonic {
        b"ext" => spirula_grammar::is_known_extension(name),
        _ => name.strip_prefix(b"Op").and_then(Instruction::core_named).is_some(),
    };
    if !is_known {
        return reader.fail_at(start, format!("unknown name '{}'", name.escape_ascii()));
    }
    let text = context.string_attr([b"#spirv.", mnemonic, b"<", name, b">"].concat());
    Ok(context.record(Record::Opaque, &[Some(text), None]))
}

fn record_fields<'a>(reader: &mut impl Reader<'a>, record: Record) -> Parsed<Fields> {
    if let Some((syntax, are_optional)) = fields::keyed_fields(record) {
        return keyed_fields(reader, record, syntax, are_optional);
    }
    Ok(match record {
        Record::Vce => vce_fields(reader)?,
        Record::TargetEnv => target_env_fields(reader)?,
        Record::InterfaceVarAbi => {
            let (set, (), binding) =
                reader.within(b"()", |reader| Ok((reader.i32_attr()?, reader.expect(b',')?, reader.i32_attr()?)))?;
            let storage = if reader.eat(b',') { Some(reader.bare_enum(EnumKind::StorageClass)?) } else { None };
            smallvec![Some(set), Some(binding), storage]
        }
        Record::Constant => {
            let (value, (), ty) = (reader.attr()?, reader.expect(b',')?, reader.ty()?);
            smallvec![Some(value), Some(Attr::of_type(ty))]
        }
        Record::Anchor | Record::InstructionSet => smallvec![Some(Attr::string(reader.interned_string()?))],
        _ => smallvec![Some(reader.attr()?)],
    })
}

fn vce_fields<'a>(reader: &mut impl Reader<'a>) -> Parsed<Fields> {
    let (version, mut capabilities, mut extensions) = (reader.bare_enum(EnumKind::Version)?, Vec::new(), Vec::new());
    reader.expect(b',')?;
    reader
        .list(b"[]", |reader| reader.bare_enum(EnumKind::Capability).map(|capability| capabilities.push(capability)))?;
    reader.expect(b',')?;
    reader.list(b"[]", |reader| {
        let word = reader.peek_word();
        if !word.is_empty() && !spirula_grammar::is_known_extension(word) {
            let hint = crate::did_you_mean(word, spirula_grammar::EXTENSIONS.iter().copied());
            let hint = if hint.is_empty() { "; in quotes, any name is taken" } else { &hint };
            return reader.fail(format!("unknown extension '{}'{hint}", word.escape_ascii()));
        }
        reader.name("an extension").map(|name| extensions.push(Attr::string(name)))
    })?;
    Ok(smallvec![Some(version), Some(reader.context().array(&capabilities)), Some(reader.context().array(&extensions))])
}

fn target_env_fields<'a, R: Reader<'a>>(reader: &mut R) -> Parsed<Fields> {
    let known = |reader: &mut R, kind| {
        reader.bare_enum(kind).map(|attr| Some(attr).filter(|attr| attr.as_enum(kind) != Some(u32::MAX)))
    };
    let (vce, mut api, mut vendor, mut device, mut id) = (reader.record_attr(Record::Vce)?, None, None, None, None);
    reader.expect(b',')?;
    if reader.eat_token("api") {
        reader.expect(b'=')?;
        api = known(reader, EnumKind::ClientAPI)?;
        reader.expect(b',')?;
    }
    if !reader.peek_word().is_empty() {
        vendor = known(reader, EnumKind::Vendor)?;
        if reader.eat(b':') {
            device = known(reader, EnumKind::DeviceType)?;
            if reader.eat(b':') {
                id = Some(reader.i32_attr()?).filter(|&id| id != Attr::i32(i32::MAX as u32));
            }
        }
        reader.expect(b',')?;
    }
    Ok(smallvec![Some(vce), api, vendor, device, id, Some(reader.record_attr(Record::ResourceLimits)?)])
}

fn keyed_fields<'a>(
    reader: &mut impl Reader<'a>,
    record: Record,
    syntax: &[Field],
    are_optional: bool,
) -> Parsed<Fields> {
    let mut fields: Fields = smallvec![None; syntax.len()];
    if reader.peek() != b'>' {
        reader.comma_separated(|reader| {
            let (position, key) = (reader.position(), reader.word("the name of a field")?);
            match record.def().fields.iter().position(|name| name.as_bytes() == key) {
                Some(index) if fields[index].is_none() => {
                    reader.expect(b'=')?;
                    field(reader, syntax[index]).map(|value| fields[index] = Some(value))
                }
                Some(_) => reader.fail_at(position, format!("the field '{}' is given twice", key.escape_ascii())),
                None => reader.fail_at(
                    position,
                    format!("'#spirv.{}' has no field '{}'", record.def().mnemonic, key.escape_ascii()),
                ),
            }
        })?;
    }
    if let Some(index) = fields.iter().position(Option::is_none).filter(|_| !are_optional) {
        return Err(reader.missing(&format!("the field '{}'", record.def().fields[index])));
    }
    if record == Record::ResourceLimits {
        for (field, default) in fields.iter_mut().zip(fields::default_limits(reader.context())) {
            field.take_if(|value| *value == default);
        }
    }
    Ok(fields)
}

fn field<'a>(reader: &mut impl Reader<'a>, syntax: Field) -> Parsed<Attr> {
    match syntax {
        Field::Signed | Field::Unsigned => reader.i32_attr(),
        Field::Numbers => reader.integer_array(Type::I32),
        Field::Bool => reader.checked_attr("'true' or 'false'", |_, attr| attr.as_bool().is_some()),
        Field::Array => reader.checked_attr("an array", |context, attr| context.items(attr).is_some()),
        Field::String => reader.checked_attr("a string", |_, attr| attr.as_string().is_some()),
        Field::Type => reader.ty().map(Attr::of_type),
        Field::Enum(kind) => reader.bracketed_enum(kind),
        Field::BareEnum(kind) => reader.bare_or_quoted_enum(kind),
    }
}
