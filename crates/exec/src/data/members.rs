//! Fills the blocks that a kernel only reads: push constants, uniform blocks and arguments that are passed by value.

use crate::lanes::{Field, Key, Member, ObjectInfo, Scalar, bits_of, floats};
use crate::{Argument, Request};
use spirula_analysis::constants::scalar::ones;
use spirula_ir::FloatKind;

fn parse(text: &str, scalar: Scalar) -> Option<u64> {
    let all = ones(bits_of(scalar));
    match (scalar, text) {
        (Scalar::Int(_), "false" | "true") => Some((text == "true").into()),
        (_, _) if text.starts_with("0x") => u64::from_str_radix(&text[2..], 16).ok().filter(|&bits| bits <= all),
        (Scalar::Int(_), _) => {
            let range = -i128::from(all >> 1) - 1..=all.into();
            text.parse().ok().filter(|number: &i128| range.contains(number)).map(|number| number as u64 & all)
        }
        (Scalar::Float(FloatKind::F32), _) => text.parse().ok().map(|number: f32| number.to_bits().into()),
        (Scalar::Float(kind), _) => text.parse().ok().map(|number| floats::nearest(kind, number)),
    }
}

pub fn type_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Int(width) => format!("i{width}"),
        Scalar::Float(kind) => kind.name().to_owned(),
    }
}

fn write(bytes: &mut [u8], fields: &[Field], text: &str, what: &str) -> Result<(), String> {
    let numbers: Vec<&str> = text.split(',').map(str::trim).collect();
    if numbers.len() != fields.len() {
        return Err(format!("{what} takes {} numbers, and '{text}' has {}", fields.len(), numbers.len()));
    }
    for (field, number) in fields.iter().zip(numbers) {
        let bits = parse(number, field.scalar);
        let bits = bits.ok_or_else(|| format!("'{number}' is no {}, as {what} needs", type_name(field.scalar)))?;
        let size = bits_of(field.scalar).div_ceil(8) as usize;
        bytes[field.offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
    Ok(())
}

/// A member answers to its own name, and to that with its block's in front.
pub fn is_named(block: &ObjectInfo, member: &Member, name: &str) -> bool {
    let short = block.name.as_ref().and_then(|block| name.strip_prefix(block)?.strip_prefix('.'));
    member.name.as_deref().is_some_and(|own| own == name || Some(own) == short)
}

fn end(member: &Member) -> usize {
    let ends = member.fields.iter().map(|field| field.offset as usize + bits_of(field.scalar).div_ceil(8) as usize);
    ends.max().unwrap_or(member.offset as usize)
}

/// The bytes of a block, from the data that is `given` for all of it and the values of its members. `None` if there is neither.
pub fn fill(
    block: &ObjectInfo,
    key: &Key,
    given: Option<&[u8]>,
    values: &[(String, String)],
    request: &Request,
) -> Result<Option<Vec<u8>>, String> {
    let size = block.members.iter().map(end).max().unwrap_or(0);
    let size = if block.members.iter().any(|member| member.fields.is_empty()) {
        size.max(block.least_bytes as usize)
    } else {
        size
    };
    let value_of = |member: &Member| values.iter().rev().find(|(name, _)| is_named(block, member, name));
    let whole = request.arguments.iter().find(|(index, _)| *key == Key::Argument(*index));
    if given.is_none() && whole.is_none() && !block.members.iter().any(|member| value_of(member).is_some()) {
        return Ok(None);
    }
    if size > spirula_ir::limits::BUFFER_BYTES {
        return Err(format!("{} is past the limit of {} bytes", block.describe(), spirula_ir::limits::BUFFER_BYTES));
    }
    let mut bytes = given.unwrap_or_default().to_vec();
    let had = bytes.len();
    bytes.resize(had.max(size), 0);
    match whole {
        Some((_, Argument::Local(_))) => return Err(format!("{} is a value, and not local memory", block.describe())),
        Some((_, Argument::Value(text))) => {
            let fields: Vec<Field> = block.members.iter().flat_map(|member| member.fields.iter().copied()).collect();
            return write(&mut bytes, &fields, text, &block.describe()).map(|()| Some(bytes));
        }
        None => {}
    }
    for member in &block.members {
        let name = member.name.as_ref().map_or(format!("at offset {}", member.offset), |name| format!("'{name}'"));
        match value_of(member) {
            Some((_, text)) => write(&mut bytes, &member.fields, text, &format!("the member {name}"))?,
            None if !block.is_required || end(member) <= had && (had >= size || !member.fields.is_empty()) => {}
            None if given.is_none() => return Err(format!("the member {name} of {} is left out", block.describe())),
            None => {
                return Err(format!(
                    "{had} bytes are given for {}, and {size} are needed: the member {name} is left out",
                    block.describe()
                ));
            }
        }
    }
    Ok(Some(bytes))
}
